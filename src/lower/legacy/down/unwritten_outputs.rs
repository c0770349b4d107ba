//! Writes each fragment output that nothing does. WebGL refuses the whole draw if an attachment has no such output.
//!
//! ```glsl
//! void main() { color = lit; }                          // before, once `if (false) motion = ...` has gone
//! void main() { motion = vec2(0.0); color = lit; }      // after
//! ```
//!
//! A browser removes dead code before it looks, so where a stage still has some, no store counts.

use super::layouts::fragment_outputs;
use crate::lower::prelude::*;

pub(crate) fn write_every_output(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let Some(unit) = ast.unit_of(Stage::Fragment) else {
        return Changes::empty();
    };
    let trusts_stores = !has_dead_code(ast, unit);
    let unwritten: Vec<(VarId, u32)> = if to.lacks(Feature::FragmentOutputs) {
        unwritten_builtin(ast, to, unit, trusts_stores).into_iter().collect()
    } else {
        let outputs = fragment_outputs(ast, unit).into_iter().map(|(output, _)| (output, 0));
        outputs.filter(|(output, _)| !trusts_stores || ast[*output].uses.is_empty()).collect()
    };
    let store = |&(output, index): &(VarId, u32)| {
        let (ty, whole) = (ast.type_of(output), read(ast, output));
        let target = if ty.is_array() { ast.element(whole, index) } else { whole };
        let zero = ast.literal(Constant::zero(&ast.types, ast.types.innermost(ty))?, Origin::NONE);
        Some(assignment(ast, target, zero))
    };
    let stores: Vec<StmtId> = unwritten.iter().filter_map(store).collect();
    at_entry(ast, unit, &stores);
    changed_if(!stores.is_empty(), Changes::STATEMENTS)
}

/// Whether a statement follows a jump, or a constant may decide what runs.
fn has_dead_code(ast: &Ast, unit: UnitId) -> bool {
    let is_constant = |expr: ExprId| ast[expr].constness == Constness::Constant;
    let has_fixed_test =
        |root: ExprId| ast.subexpressions(root).any(|part| ast.ty(part) == Type::BOOL && is_constant(part));
    let leaves_dead_code = |stmt: StmtId| match ast[stmt].kind {
        StmtKind::If { condition, .. } if has_fixed_test(condition) => true,
        StmtKind::Switch { selector, .. } if is_constant(selector) => true,
        StmtKind::Loop(header)
            if header.condition.is_some_and(|it| constant_value(ast, it) == Some(Constant::bool(false))) =>
        {
            header.kind != crate::ast::LoopKind::DoWhile
        }
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard => {
            let in_braces = |inner: &StmtId| {
                ast.outer_stmt(*inner).filter(|it| matches!(ast[*it].kind, StmtKind::Block(_)))
            };
            let next = std::iter::successors(Some(stmt), in_braces).find_map(|it| ast[it].next);
            next.is_some_and(|next| !matches!(ast[next].kind, StmtKind::Case(_)))
        }
        _ => false,
    };
    let chooses = |expr: &crate::ast::Expr| match expr.kind {
        ExprKind::Select => true,
        kind => matches!(kind, ExprKind::Binary(op) if op.short_circuits()),
    };
    let root = ast[unit].root;
    ast.all_statements(root).any(leaves_dead_code)
        || ast
            .all_exprs(root)
            .any(|expr| chooses(&ast[expr]) && is_constant(ast[expr].operands[0]) && !is_constant(expr))
}

/// With the element to write. A use of any element but the first counts for them all.
fn unwritten_builtin(
    ast: &mut Ast,
    to: &Converter<'_>,
    unit: UnitId,
    trusts_stores: bool,
) -> Option<(VarId, u32)> {
    let uses = |builtin| ast.find_builtin(unit, builtin).into_iter().flat_map(|it| ast.uses(it));
    let last = to
        .record
        .replaced_outputs
        .iter()
        .map(|output| output.location)
        .fold(ast[unit].draw_buffers.saturating_sub(1), u32::max);
    let is_first = |name| constant_index(ast, name) == Some(0);
    let has_data = uses(BuiltinVariable::FragData).next().is_some();
    let builtin = match last {
        0 if trusts_stores && (has_data || uses(BuiltinVariable::FragColor).next().is_some()) => return None,
        0 if !has_data => BuiltinVariable::FragColor,
        1.. if trusts_stores && !uses(BuiltinVariable::FragData).all(is_first) => return None,
        _ => BuiltinVariable::FragData,
    };
    Some((ast.builtin_variable(unit, builtin)?, last))
}
