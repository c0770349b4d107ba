//! Compares structs and arrays part by part, for the conversions that need to reach their parts.

use super::indices::is_index_expression;
use crate::lower::prelude::*;

/// Up to this many elements, they are spelled out. Past it, a loop goes over them.
pub(super) const SPELLED_OUT: usize = 4;

pub(super) fn is_path(ast: &Ast, expr: ExprId) -> bool {
    matches!(ast[expr].kind, ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Index)
}

/// Evaluates before `anchor` what decides which object a path is, unless no store to an array can change it.
pub(super) fn pin_path(ast: &mut Ast, path: ExprId, anchor: StmtId) {
    for input in ast.path_inputs(path) {
        let is_scalar_variable =
            matches!(ast[input].kind, ExprKind::Variable(_)) && ast.ty(input).is_scalar();
        if !(is_scalar_variable || ast.ty(input).is_scalar() && is_index_expression(ast, input)) {
            ast.spill(input, "value", anchor);
        }
    }
}

/// Puts `for (int k = 0; k < length; k++) body` before `anchor`. `body` takes `k`.
pub(super) fn loop_over(
    ast: &mut Ast,
    length: usize,
    anchor: StmtId,
    body: impl FnOnce(&mut Ast, VarId) -> StmtId,
) {
    let index = ast.temporary("k", Type::INT, None, ast[anchor].origin);
    let body = body(ast, index);
    let body = ast.add_block(&[body]);
    let header = counted_loop(ast, index, length as u32, body);
    let repeat = ast.add_stmt(StmtKind::Loop(header), ast[anchor].origin);
    ast.insert_before(anchor, repeat);
}

/// `array[index]`, for a copy of `array`.
pub(super) fn element_at(ast: &mut Ast, array: ExprId, index: VarId) -> ExprId {
    let (array, index) = (ast.copy_expr(array), read(ast, index));
    ast.subscript(array, index)
}

/// Rewrites `a == b` or `a != b` as comparisons of the elements or members.
pub(crate) fn compare_parts(ast: &mut Ast, expr: ExprId, op: BinaryOp) {
    let summaries = Summaries::default();
    let anchor = ast.expose(expr, &summaries);
    if ast.has_side_effects(ast[expr].operands[1]) {
        ast.spill(ast[expr].operands[0], "value", anchor);
    }
    for side in 0..2 {
        pin_path(ast, ast[expr].operands[side], anchor);
    }
    let (sides, ty) = ([ast[expr].operands[0], ast[expr].operands[1]], ast.ty(ast[expr].operands[0]));
    let (is_equal, count) = (
        op == BinaryOp::Equal,
        ast.types.length(ty).map_or_else(|| part_types(ast, ty).len(), |it| it as usize),
    );
    let join = if is_equal { BinaryOp::And } else { BinaryOp::Or };
    let result = if ty.is_array() && count > SPELLED_OUT {
        let start = boolean(ast, is_equal);
        let result =
            add_local(ast, if is_equal { "equal" } else { "unequal" }, Type::BOOL, Some(start), anchor);
        loop_over(ast, count, anchor, |ast, index| {
            let [left, right] = sides.map(|side| element_at(ast, side, index));
            let (so_far, test) = (read(ast, result), ast.binary(op, left, right));
            let both = ast.binary(join, so_far, test);
            ast.store(result, both)
        });
        read(ast, result)
    } else {
        let joined = (0..count as u32).fold(None, |earlier, index| {
            let [left, right] = sides.map(|side| {
                let whole = ast.copy_expr(side);
                part(ast, whole, ty, index)
            });
            let test = ast.binary(op, left, right);
            Some(earlier.map_or(test, |earlier| ast.binary(join, earlier, test)))
        });
        joined.unwrap_or_else(|| boolean(ast, is_equal))
    };
    ast.replace_expr(expr, result);
}
