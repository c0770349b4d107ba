//! Passes `out` and `inout` arrays through a global, for GLSL 1.10, in which an array is no l-value.
//!
//! ```glsl
//! void fill(out float taps[3]) { ... }    // before
//! fill(mine);
//!
//! float taps[3];                          // after
//! void fill() { ... }
//! fill(); mine = taps;
//! ```
//!
//! GLSL has no recursion, so one global serves every call.

use crate::lower::prelude::*;
use crate::types::Direction;

pub(super) fn pass_through_globals(ast: &mut Ast, unit: UnitId, function: FnId) -> bool {
    let direction = |ast: &Ast, parameter: VarId| match ast[parameter].qualifiers.storage {
        Storage::Parameter(direction) if direction != Direction::In && ast.type_of(parameter).is_array() => {
            Some(direction)
        }
        _ => None,
    };
    let parameters = ast[function].parameters.clone();
    let moved: Vec<Option<Direction>> =
        parameters.iter().map(|parameter| direction(ast, *parameter)).collect();
    if moved.iter().all(Option::is_none) {
        return false;
    }
    let mut calls = Vec::new();
    for call in find_exprs(ast, unit, |expr| ast[expr].kind == ExprKind::Call(function)) {
        let mut anchor = ast.expose(call, &Summaries::default());
        // Another call of the function among the arguments must be over before the globals are filled.
        for (argument, moved) in ast[call].operands.clone().into_iter().zip(&moved) {
            for input in ast.path_inputs(argument) {
                if moved.is_some() && ast[input].constness != Constness::Constant
                    || ast.has_side_effects(input)
                {
                    ast.spill(input, "value", anchor);
                }
            }
        }
        if !is_statement(ast, call, anchor) {
            let result = ast.spill(call, "result", anchor);
            anchor = ast[result].declaration.unwrap_or(anchor);
        }
        calls.push((call, anchor));
    }
    for (parameter, _) in parameters.iter().zip(&moved).filter(|it| it.1.is_some()) {
        make_private(ast, *parameter);
        let declaration = ast.declare(*parameter, None);
        ast.prepend(ast[unit].root, declaration);
    }
    ast[function]
        .parameters
        .retain(|parameter| parameters.iter().zip(&moved).any(|it| it.0 == parameter && it.1.is_none()));
    for (call, anchor) in calls {
        let mut kept = Vec::new();
        for ((argument, parameter), moved) in
            ast[call].operands.clone().into_iter().zip(&parameters).zip(&moved)
        {
            if *moved == Some(Direction::InOut) {
                let value = ast.copy_expr(argument);
                let copy_in = ast.store(*parameter, value);
                ast.insert_before(anchor, copy_in);
            }
            if moved.is_none() {
                kept.push(argument);
                continue;
            }
            let (target, value) = (ast.copy_expr(argument), read(ast, *parameter));
            let copy_out = assignment(ast, target, value);
            ast.insert_after(anchor, copy_out);
        }
        ast.rewrite_expr(call, ExprKind::Call(function), &kept);
    }
    resolve(ast);
    true
}
