//! Spells out operations on whole arrays, and on structs that hold them.
//!
//! ```glsl
//! const float TAPS[2] = float[2](0.25, 0.75);   // before
//! float copy[2] = TAPS;
//!
//! float TAPS[2];                                // after, filled as `main` starts
//! float copy[2];
//! copy[0] = TAPS[0]; copy[1] = TAPS[1];
//! ```
//!
//! Each rewrite peels one level, and the pass goes on until none is left. An array can still be an argument, so
//! a function that returned one gets an `out` parameter.

use super::array_parameters::pass_through_globals;
use super::comparison::{SPELLED_OUT, compare_parts, element_at, is_path, loop_over, pin_path};
use crate::lower::prelude::*;
use crate::types::Direction;

fn holds_array(ast: &Ast, ty: Type) -> bool {
    matches!(ty, Type::Array(_) | Type::Struct(_)) && ast.types.contains(ty, &Type::is_array)
}

pub(crate) fn split_whole_arrays(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let reads_constant = |ast: &Ast, expr: ExprId| {
        let takes_array = ast[expr].operands.iter().any(|operand| holds_array(ast, ast.ty(*operand)));
        ast[expr].constness == Constness::Constant && takes_array && !holds_array(ast, ast.ty(expr))
    };
    let mut changes = rewrite_rare(ast, reads_constant, fold);
    for unit in ast.unit_ids() {
        changes |= changed_if(demote_constants(ast, unit), Changes::VARIABLES);
        for function in ast.definitions(unit).collect::<Vec<FnId>>() {
            if let Some(result) = ast[function].result.filter(|result| holds_array(ast, *result)) {
                return_through_parameter(ast, function, result);
                changes |= Changes::FUNCTIONS;
            }
            changes |= changed_if(
                !to.language.is_es() && pass_through_globals(ast, unit, function),
                Changes::FUNCTIONS,
            );
        }
    }
    changes | rewrite_rare(ast, is_whole_operation, split)
}

/// Only the assignments to an array or struct in a global. DXC hangs on `a = b; b = a;`, or takes one of them for unset.
pub(crate) fn split_global_copies(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let is_global = |ast: &Ast, target: ExprId| {
        let storage = ast.root_variable(target).map(|it| ast[it].qualifiers.storage);
        matches!(storage, Some(Storage::Global | Storage::Shared))
    };
    let picks = |ast: &Ast, expr: ExprId| {
        ast[expr].kind == ExprKind::Assign(None)
            && matches!(ast.ty(expr), Type::Array(_) | Type::Struct(_))
            && is_global(ast, ast[expr].operands[0])
    };
    rewrite_rare(ast, picks, split_assignment)
}

/// Makes constant arrays variables, and moves the initialisers of global arrays into `main`.
fn demote_constants(ast: &mut Ast, unit: UnitId) -> bool {
    let declared = ast.all_statements(ast[unit].root).filter_map(|stmt| match ast[stmt].kind {
        StmtKind::Declare(variable) => Some((variable, ast[variable].initializer?)),
        _ => None,
    });
    let arrays: Vec<(VarId, ExprId)> = declared.filter(|it| holds_array(ast, ast.type_of(it.0))).collect();
    for &(variable, value) in arrays.iter().rev() {
        let is_constant = ast[variable].value.take().is_some();
        if let Some(declaration) =
            ast[variable].declaration.filter(|_| is_constant && ast[variable].uses.is_empty())
        {
            ast.delete_stmt(declaration);
            continue;
        }
        ast[variable].qualifiers.flags -= QualifierFlags::CONST;
        ast.retype_variable(variable, ast.type_of(variable));
        if ast[variable].qualifiers.storage == Storage::Global {
            let store = ast.store(variable, value);
            ast.set_initializer(variable, None);
            at_entry(ast, unit, &[store]);
        }
    }
    resolve(ast);
    !arrays.is_empty()
}

fn return_through_parameter(ast: &mut Ast, function: FnId, ty: Type) {
    let precision = ast[function].result_precision;
    // All calls stand alone before any changes, since the resolver holds each to the function's parameters.
    let mut calls = Vec::new();
    for call in ast.calls(function).collect::<Vec<ExprId>>() {
        let anchor = ast.expose(call, &Summaries::default());
        let result = add_local(ast, "result", ty, None, anchor);
        ast[result].qualifiers.precision = precision;
        let (is_whole, standin) = (is_statement(ast, call, anchor), read(ast, result));
        extract(ast, call, Some(standin));
        let alone = ast.expr_stmt(call);
        ast.insert_before(anchor, alone);
        resolve(ast);
        if is_whole {
            ast.delete_stmt(anchor);
        }
        calls.push((call, result));
    }
    let parameter = add_parameter(ast, "result", ty, precision, Direction::Out);
    ast[function].parameters.push(parameter);
    (ast[function].result, ast[function].result_precision) = (Some(Type::Void), None);
    for (call, result) in calls {
        let mut arguments = ast[call].operands.clone();
        arguments.push(read(ast, result));
        ast.rewrite_expr(call, ExprKind::Call(function), &arguments);
    }
    for stmt in
        ast[function].body.into_iter().flat_map(|body| ast.all_statements(body)).collect::<Vec<StmtId>>()
    {
        if let StmtKind::Return(Some(value)) = ast[stmt].kind {
            let store = ast.store(parameter, value);
            ast.insert_before(stmt, store);
            ast.rewrite_stmt(stmt, StmtKind::Return(None));
        }
    }
    resolve(ast);
}

fn is_whole_operation(ast: &Ast, expr: ExprId) -> bool {
    let parent = ast.parent_expr(expr).map(|parent| ast[parent].kind);
    match ast[expr].kind {
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual) => {
            holds_array(ast, ast.ty(ast[expr].operands[0]))
        }
        _ if !holds_array(ast, ast.ty(expr)) => false,
        ExprKind::Construct(_) if ast[expr].operands.is_empty() => false,
        _ if matches!(ast[expr].parent, Parent::Initializer(_)) => true,
        ExprKind::Constant(_) | ExprKind::Construct(_) => {
            !matches!(parent, Some(ExprKind::Assign(None) | ExprKind::Construct(_)))
        }
        kind => matches!(kind, ExprKind::Assign(None) | ExprKind::Select | ExprKind::Sequence),
    }
}

fn split(ast: &mut Ast, expr: ExprId) -> bool {
    let summaries = Summaries::default();
    match (ast[expr].kind, ast[expr].parent) {
        _ if !ast.can_hoist(expr) => return false,
        (ExprKind::Binary(op), _) => compare_parts(ast, expr, op),
        (ExprKind::Select | ExprKind::Sequence, _) => _ = ast.expose(ast[expr].operands[1], &summaries),
        (ExprKind::Assign(_), _) => return split_assignment(ast, expr),
        (_, Parent::Initializer(variable)) => {
            let declaration = ast.expose(expr, &summaries);
            let end = ast.add_stmt(StmtKind::Break, ast[declaration].origin);
            ast.insert_after(declaration, end);
            let target = read(ast, variable);
            resolve(ast);
            store_parts(ast, target, expr, end);
            ast.delete_expr(target);
            ast.set_initializer(variable, None);
            ast.delete_stmt(end);
        }
        _ => _ = ast.hoist(expr, "array", &summaries),
    }
    true
}

fn split_assignment(ast: &mut Ast, expr: ExprId) -> bool {
    let (summaries, value) = (Summaries::default(), ast[expr].operands[1]);
    let root = ast.root_variable(ast[expr].operands[0]);
    let reads_target = || {
        ast.subexpressions(value)
            .any(|part| matches!(ast[part].kind, ExprKind::Variable(it) if Some(it) == root))
    };
    if matches!(ast[value].kind, ExprKind::Construct(_)) && ast[value].operands.is_empty() {
        return false;
    }
    let is_direct =
        matches!(ast[value].kind, ExprKind::Constant(_) | ExprKind::Construct(_)) || is_path(ast, value);
    if !is_direct || ast.has_side_effects(value) || !is_path(ast, value) && reads_target() {
        ast.hoist(value, "array", &summaries);
        return true;
    }
    let anchor = ast.expose(expr, &summaries);
    pin_path(ast, ast[expr].operands[0], anchor);
    let target = ast[expr].operands[0];
    store_parts(ast, target, value, anchor);
    if is_statement(ast, expr, anchor) {
        ast.delete_stmt(anchor);
    } else {
        ast.replace_expr(expr, target);
    }
    true
}

/// Puts a store to each part of `target` before `anchor`. It takes the operands of a constructor.
fn store_parts(ast: &mut Ast, target: ExprId, value: ExprId, anchor: StmtId) {
    let (ty, kind) = (ast.ty(target), ast[value].kind);
    if is_path(ast, value) {
        pin_path(ast, value, anchor);
        if let Some(length) = ast.types.length(ty).filter(|length| *length as usize > SPELLED_OUT) {
            return loop_over(ast, length as usize, anchor, |ast, index| {
                let [target, value] = [target, value].map(|array| element_at(ast, array, index));
                assignment(ast, target, value)
            });
        }
    }
    let mut start = 0;
    for (index, part_ty) in (0..).zip(part_types(ast, ty)) {
        let source = match kind {
            ExprKind::Constant(constant) => {
                let range = start..start + ast.types.component_count(part_ty);
                start = range.end;
                ast.literal(
                    Constant { ty: part_ty, components: ast[constant].components[range].into() },
                    ast[value].origin,
                )
            }
            ExprKind::Construct(_) => ast[value].operands[index as usize],
            _ => {
                let whole = ast.copy_expr(value);
                part(ast, whole, ty, index)
            }
        };
        let whole = ast.copy_expr(target);
        let destination = part(ast, whole, ty, index);
        let store = assignment(ast, destination, source);
        ast.insert_before(anchor, store);
    }
}
