//! Copies `out` arguments as GLSL does, where the target passes a reference.
//!
//! ```glsl
//! swap(v.x, total);                                                        // before
//! float a = v.x; float b = total; swap(a, b); v.x = a; total = b;          // after
//! ```
//!
//! A whole local that the call names once is passed as it is, since nothing else can see it meanwhile.

use crate::lower::prelude::*;
use crate::types::Direction;

pub(crate) fn copy_arguments(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let has_copies = |ast: &Ast, call: ExprId| {
        matches!(ast[call].kind, ExprKind::Call(_))
            && ast.written_operands(call).any(|argument| needs_copy(ast, call, argument))
    };
    let changes = rewrite_rare(ast, has_copies, |ast, call| {
        copy(ast, call);
        true
    });
    changes | changed_if(to.lacks(Ability::MutableParameters) && copy_parameters(ast), Changes::VARIABLES)
}

fn needs_copy(ast: &Ast, call: ExprId, argument: ExprId) -> bool {
    let ExprKind::Variable(variable) = ast[argument].kind else { return true };
    !matches!(ast[variable].qualifiers.storage, Storage::Local | Storage::Parameter(_))
        || ast
            .written_operands(call)
            .any(|other| other != argument && ast.root_variable(other) == Some(variable))
}

fn copy(ast: &mut Ast, call: ExprId) {
    let ExprKind::Call(function) = ast[call].kind else { return };
    let copied: Vec<ExprId> =
        ast.written_operands(call).filter(|argument| needs_copy(ast, call, *argument)).collect();
    let has_effects = ast[call].operands.iter().any(|argument| ast.has_side_effects(*argument));
    let mut anchor = ast.expose(call, &Summaries::default());
    let mut stores = Vec::new();
    for (index, argument) in ast[call].operands.clone().into_iter().enumerate() {
        let direction = ast.operand_direction(call, index);
        let inputs = match direction {
            Direction::In if !has_effects => continue,
            Direction::In if !ast.is_opaque_value(argument) => smallvec::smallvec![argument],
            _ => ast.path_inputs(argument),
        };
        for input in
            inputs.into_iter().filter(|it| ast[*it].constness != Constness::Constant).collect::<Vec<ExprId>>()
        {
            ast.spill(input, if input == argument { "value" } else { "index" }, anchor);
        }
        if copied.contains(&argument) {
            let name = ast.names[ast[ast[function].parameters[index]].name].to_owned();
            let initial = (direction == Direction::InOut).then(|| ast.copy_expr(argument));
            let local = add_local(ast, &name, ast.ty(argument), initial, anchor);
            let (standin, value) = (read(ast, local), read(ast, local));
            extract(ast, argument, Some(standin));
            stores.push(assignment(ast, argument, value));
        }
    }
    resolve(ast);
    if !is_statement(ast, call, anchor) {
        let result = ast.spill(call, "result", anchor);
        anchor = ast[result].declaration.unwrap_or(anchor);
    }
    stores.into_iter().rev().for_each(|store| ast.insert_after(anchor, store));
}

/// Gives a parameter that is assigned to a local of its own.
fn copy_parameters(ast: &mut Ast) -> bool {
    let all = ast
        .functions
        .values()
        .flat_map(|function| function.parameters.iter().filter_map(|it| Some((*it, function.body?))));
    let is_assigned =
        |it: VarId| ast[it].qualifiers.storage == Storage::Parameter(Direction::In) && ast.is_written(it);
    let assigned: Vec<_> = all.filter(|(parameter, _)| is_assigned(*parameter)).collect();
    for (parameter, body) in assigned.iter().rev().copied() {
        let local = ast.copy_variable(parameter);
        ast[local].qualifiers.storage = Storage::Local;
        ast.redirect_uses(parameter, local);
        let name = format!("{}_in", &ast.names[ast[parameter].name]);
        ast[parameter].name = ast.names.intern(&name);
        let value = read(ast, parameter);
        let declaration = ast.declare(local, Some(value));
        ast.prepend(body, declaration);
    }
    !assigned.is_empty()
}
