//! Removes from a validated unit what only validation needed.

use crate::analysis::call_graph::CallGraph;
use crate::ast::{
    Ast, BaseType, ExprId, ExprKind, FnId, Parent, StmtId, StmtKind, SyntaxStmt, UnitId, VarId,
};
use crate::constant::evaluate;
use crate::language::LayoutKey;
use crate::types::{Constant, Direction, Opaque, QualifierFlags, Storage, Type};

/// Leaves one declaration of each variable, no `Syntax` statements, and `case` labels as constants.
pub(super) fn lower_statements(ast: &mut Ast, unit: UnitId) {
    place_atomic_counters(ast, unit);
    let affected = |stmt: &StmtId| match ast[*stmt].kind {
        StmtKind::Declare(variable) => {
            ast[variable].redeclares.is_some() || only_declares_reference(ast, variable)
        }
        kind => matches!(kind, StmtKind::Syntax(_) | StmtKind::Case(Some(_))),
    };
    let statements: Vec<StmtId> = ast.all_statements(ast[unit].root).filter(affected).collect();
    // Backwards, so that a chain of redeclarations collapses into its first.
    for stmt in statements.into_iter().rev() {
        match ast[stmt].kind {
            StmtKind::Case(Some(label)) => fold_label(ast, stmt, label),
            StmtKind::Declare(variable) if ast[variable].builtin.is_some() => {}
            StmtKind::Declare(variable) => {
                if let Some(first) = ast[variable].redeclares {
                    merge_redeclaration(ast, stmt, first, variable);
                }
                ast.delete_stmt(stmt);
            }
            _ => ast.delete_stmt(stmt),
        }
    }
    merge_builtin_redeclarations(ast, unit);
}

fn only_declares_reference(ast: &Ast, variable: VarId) -> bool {
    let layout = &ast[variable].qualifiers.layout;
    ast[variable].name.is_none()
        && (layout.has(LayoutKey::BufferReference) || layout.has(LayoutKey::BufferType))
}

fn fold_label(ast: &mut Ast, stmt: StmtId, label: ExprId) {
    let switch = ast.outer_stmt(stmt).map(|outer| ast[outer].kind);
    if let Some(StmtKind::Switch { selector, .. }) = switch
        && let (Some(scalar), Some(value)) = (ast.ty(selector).scalar(), evaluate(ast, label))
    {
        let constant = ast.literal(Constant::scalar(scalar, value.components[0]), ast[label].origin);
        ast.replace_expr(label, constant);
    }
}

fn merge_redeclaration(ast: &mut Ast, stmt: StmtId, first: VarId, second: VarId) {
    if ast.types.length(ast.type_of(second)).is_some() {
        ast.retype_variable(first, ast.type_of(second));
    }
    let flags = ast[second].flags;
    ast[first].flags |= flags;
    ast.redirect_uses(second, first);
    match ast[second].initializer {
        Some(value) if ast[first].qualifiers.storage == Storage::Local => {
            let store = ast.store(first, value);
            ast.insert_before(stmt, store);
        }
        Some(value) => ast.set_initializer(first, Some(value)),
        None => {}
    }
}

/// The last declaration of a built-in stands for all its uses.
fn merge_builtin_redeclarations(ast: &mut Ast, unit: UnitId) {
    for variable in ast[unit].builtins.clone() {
        let Some(earlier) =
            ast[variable].redeclares.take().filter(|earlier| ast.variables.contains_key(*earlier))
        else {
            continue;
        };
        if ast.types.length(ast.type_of(variable)).is_none() {
            ast.retype_variable(variable, ast.type_of(earlier));
        }
        replace_builtin(ast, unit, earlier, variable);
    }
}

/// Makes `kept` stand for `dropped`, a built-in of `unit`, which goes.
pub(super) fn replace_builtin(ast: &mut Ast, unit: UnitId, dropped: VarId, kept: VarId) {
    let (flags, qualifiers) = (ast[dropped].flags, ast[dropped].qualifiers.flags);
    ast[kept].flags |= flags;
    ast[kept].qualifiers.flags |= qualifiers & (QualifierFlags::INVARIANT | QualifierFlags::PRECISE);
    ast.redirect_uses(dropped, kept);
    ast[dropped].declaration.into_iter().for_each(|declaration| ast.delete_stmt(declaration));
    ast[unit].builtins.retain(|builtin| *builtin != dropped);
    for size in ast.variables.remove(dropped).into_iter().flat_map(|variable| variable.dimensions) {
        size.size.into_iter().for_each(|size| ast.delete_expr(size));
    }
}

/// An atomic counter with no offset follows the one before it at its binding.
fn place_atomic_counters(ast: &mut Ast, unit: UnitId) {
    const COUNTER: BaseType = BaseType::Builtin(Type::Opaque(Opaque::AtomicCounter));
    let counters = ast.statements(ast[unit].root).filter_map(|stmt| match ast[stmt].kind {
        StmtKind::Declare(variable) => Some((ast[variable].specifier?, Some(variable))),
        StmtKind::Syntax(SyntaxStmt::Type(specifier)) => Some((specifier, None)),
        _ => None,
    });
    let counters: Vec<_> = counters.filter(|(specifier, _)| ast[*specifier].base == COUNTER).collect();
    let mut next: rustc_hash::FxHashMap<Option<u32>, u32> = Default::default();
    let mut previous = None;
    for (specifier, variable) in counters {
        let layout = &ast[specifier].qualifiers.layout;
        let offset = next.entry(layout.get(LayoutKey::Binding)).or_default();
        if previous.replace(specifier) != Some(specifier) {
            *offset = layout.get(LayoutKey::Offset).unwrap_or(*offset);
        }
        if let Some(variable) = variable {
            ast[variable].qualifiers.layout.set(LayoutKey::Offset, *offset);
            *offset = offset
                .saturating_add((ast.types.component_count(ast.type_of(variable)) as u32).saturating_mul(4));
        }
    }
}

/// Frees specifiers, records, and the expressions that gave sizes and layout values.
pub(super) fn drop_syntax(ast: &mut Ast) {
    let mut loops = std::mem::take(&mut ast.loop_counts);
    for count in loops.values_mut().flatten().filter(|count| ast.exprs.contains_key(count.written)) {
        count.value = evaluate(ast, count.written).and_then(|value| value.as_integer()).unwrap_or(0) as u32;
    }
    ast.loop_counts = loops;
    for member in std::mem::take(&mut ast.records).into_iter().flat_map(|(_, record)| record.members) {
        if ast.variables.get(member).is_some_and(|member| member.builtin.is_none()) {
            ast.variables.remove(member);
        }
    }
    ast.specifiers = Default::default();
    ast.builtin_calls = Vec::new();
    for variable in ast.variables.values_mut() {
        (variable.specifier, variable.redeclares) = (None, None);
        variable.dimensions = Vec::new();
    }
    ast.functions.values_mut().for_each(|function| (function.specifier, function.redeclares) = (None, None));
    let written = ast
        .exprs
        .iter()
        .filter(|(id, expr)| expr.parent == Parent::Syntax && !ast.size_expressions.contains(id));
    for expr in written.map(|(id, _)| id).collect::<Vec<ExprId>>() {
        ast.delete_expr(expr);
    }
}

/// Removes prototypes. One that is still called has no body anywhere, so its callers never run, and go too.
pub(super) fn drop_prototypes(ast: &mut Ast, unit: UnitId) {
    if ast.functions.values().all(|function| function.body.is_some() || function.declaration.is_none()) {
        return;
    }
    let prototypes = prototypes(ast, unit);
    if prototypes.iter().any(|(_, function)| !ast[*function].calls.is_empty()) {
        let reachable: rustc_hash::FxHashSet<FnId> =
            CallGraph::new(ast, unit).reachable().into_iter().collect();
        let unreachable = ast.definitions(unit).filter(|function| !reachable.contains(function));
        for stmt in unreachable.filter_map(|function| ast[function].declaration).collect::<Vec<StmtId>>() {
            ast.delete_stmt(stmt);
        }
    }
    for (stmt, function) in prototypes {
        // A subroutine type outlives its statement.
        if ast.subroutine_types.contains(&function) {
            ast[function].declaration = None;
        }
        if ast.stmts.contains_key(stmt) {
            ast.delete_stmt(stmt);
        }
    }
}

pub(super) fn prototypes(ast: &Ast, unit: UnitId) -> Vec<(StmtId, FnId)> {
    let prototype = |stmt: StmtId| match ast[stmt].kind {
        StmtKind::Function(function) if ast[function].body.is_none() => Some((stmt, function)),
        _ => None,
    };
    ast.all_statements(ast[unit].root).filter_map(prototype).collect()
}

/// Rewrites initialiser lists, `.length()`, and `out` arguments that need a conversion.
pub(super) fn lower_expressions(ast: &mut Ast) {
    let affected = ast.exprs.iter().filter(|(id, expr)| match expr.kind {
        ExprKind::InitializerList | ExprKind::Length => true,
        ExprKind::Call(_) => converted_outputs(ast, *id).next().is_some(),
        _ => false,
    });
    for expr in affected.map(|(id, _)| id).collect::<Vec<ExprId>>() {
        match ast.exprs.get(expr).map(|node| node.kind) {
            Some(ExprKind::InitializerList) => ast.set_kind(expr, ExprKind::Construct(ast.ty(expr))),
            Some(ExprKind::Length) => fold_length(ast, expr),
            Some(_) => convert_outputs(ast, expr),
            None => {}
        }
    }
}

fn fold_length(ast: &mut Ast, expr: ExprId) {
    let (operand, origin) = (ast[expr].operands[0], ast[expr].origin);
    let ty = ast.ty(operand);
    let Some(length) = ast.types.fixed_length(ty) else { return };
    let mut folded = ast.literal(Constant::int(length as i32), origin);
    let in_constant = ast.enclosing_stmt(expr).is_none_or(|stmt| {
        matches!(ast[stmt].kind, StmtKind::Declare(variable) if ast[variable].value.is_some() || ast.enclosing_function(stmt).is_none())
    });
    if ast.has_side_effects(operand) && !in_constant {
        folded = ast.add_expr(ExprKind::Sequence, &[operand, folded], origin);
    }
    ast.replace_expr(expr, folded);
}

/// The `out` arguments of a call whose types differ from their parameters'.
fn converted_outputs(ast: &Ast, call: ExprId) -> impl Iterator<Item = (ExprId, VarId)> {
    let parameters: &[VarId] =
        if let ExprKind::Call(function) = ast[call].kind { &ast[function].parameters } else { &[] };
    ast[call].operands.iter().copied().zip(parameters.iter().copied()).filter(|(argument, parameter)| {
        ast[*parameter].qualifiers.storage == Storage::Parameter(Direction::Out)
            && ast.ty(*argument) != ast.type_of(*parameter)
    })
}

/// `f(x)` becomes `(result = f(t), x = float(t), result)`.
fn convert_outputs(ast: &mut Ast, call: ExprId) {
    let Some(anchor) = ast.enclosing_stmt(call).map(|stmt| ast.declaration_anchor(stmt)) else { return };
    let origin = ast[call].origin;
    let storage = if ast.enclosing_function(anchor).is_some() { Storage::Local } else { Storage::Global };
    let temporary = |ast: &mut Ast, name: &str, ty: Type, precision| {
        let variable = ast.temporary(name, ty, precision, origin);
        ast[variable].qualifiers.storage = storage;
        let declaration = ast.declare(variable, None);
        ast.insert_before(anchor, declaration);
        variable
    };
    let (mut before, mut after): (Vec<ExprId>, Vec<ExprId>) = Default::default();
    for (argument, parameter) in converted_outputs(ast, call).collect::<Vec<(ExprId, VarId)>>() {
        // The argument's indices are evaluated before the call, which may change what they read.
        for index in ast.path_inputs(argument) {
            if ast.constant(index).is_some() {
                continue;
            }
            let saved = temporary(ast, "index", ast.ty(index), ast[index].precision);
            ast.wrap_expr(index, |ast, index| {
                let target = ast.variable(saved, origin);
                before.push(ast.assign(target, index));
                ast.variable(saved, origin)
            });
        }
        let output = temporary(ast, "converted", ast.type_of(parameter), ast[parameter].qualifiers.precision);
        ast.wrap_expr(argument, |ast, argument| {
            let value = ast.variable(output, origin);
            after.push(ast.assign(argument, value));
            ast.variable(output, origin)
        });
    }
    let result =
        (ast.ty(call) != Type::Void).then(|| temporary(ast, "result", ast.ty(call), ast[call].precision));
    ast.wrap_expr(call, |ast, mut call| {
        if let Some(result) = result {
            let target = ast.variable(result, origin);
            call = ast.assign(target, call);
            after.push(ast.variable(result, origin));
        }
        ast.add_expr(ExprKind::Sequence, &[before, vec![call], after].concat(), origin)
    });
}
