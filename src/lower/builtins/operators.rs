//! Rewrites the operators that GLSL has on matrices, structs and arrays as those on their parts.
//!
//! ```glsl
//! m + 1.0;                        a == b;                      // before
//! mat2(m[0] + 1.0, m[1] + 1.0);   a.x == b.x && a.y == b.y;    // after
//! ```

use crate::lower::legacy::down::compare_parts;
use crate::lower::prelude::*;

pub(crate) fn rewrite_operators(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    rewrite_rare(ast, is_lacked, |ast, expr| {
        let kind = ast[expr].kind;
        match kind {
            _ if fold(ast, expr) => {}
            ExprKind::Unary(UnaryOp::Plus) => ast.replace_expr(expr, ast[expr].operands[0]),
            ExprKind::Binary(op) if op.is_comparison() => compare_parts(ast, expr, op),
            ExprKind::Assign(Some(op)) => expand_compound(ast, expr, op),
            _ => by_columns(ast, expr),
        }
        true
    })
}

fn is_lacked(ast: &Ast, expr: ExprId) -> bool {
    let ty = |index: usize| ast.ty(ast[expr].operands[index]);
    match ast[expr].kind {
        ExprKind::Unary(op) => op == UnaryOp::Plus || op == UnaryOp::Negate && ty(0).is_matrix(),
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual) => {
            ty(0).width().is_none() && !matches!(ty(0), Type::Reference(_))
        }
        ExprKind::Assign(Some(BinaryOp::Multiply)) => ty(1).is_matrix(),
        ExprKind::Binary(op) | ExprKind::Assign(Some(op)) if ast.ty(expr).is_matrix() => {
            op == BinaryOp::Divide || op != BinaryOp::Multiply && ty(0) != ty(1)
        }
        _ => false,
    }
}

pub(crate) fn by_columns(ast: &mut Ast, expr: ExprId) {
    let ty = ast.ty(expr);
    let count = ast[expr].operands.len();
    // A later operand must not change an earlier one that is only named.
    if count == 2 && ast.has_side_effects(ast[expr].operands[1]) {
        ast.hoist(ast[expr].operands[1], "value", &Summaries::default());
    }
    let operands: Vec<ExprId> = (0..count).map(|index| repeatable(ast, expr, index)).collect();
    let column = |index: u32| {
        let part = |operand: &ExprId| match ast.copy_expr(*operand) {
            matrix if ast.ty(matrix).is_matrix() => ast.element(matrix, index),
            scalar => scalar,
        };
        let parts: Vec<ExprId> = operands.iter().map(part).collect();
        ast.add_expr(ast[expr].kind, &parts, ast[expr].origin)
    };
    let Type::Matrix(_, columns, _) = ty else { return };
    let columns: Vec<ExprId> = (0..columns.into()).map(column).collect();
    let exact = ast[expr].flags & ExprFlags::PRECISE;
    columns.iter().for_each(|column| ast[*column].flags |= exact);
    ast.rewrite_expr(expr, ExprKind::Construct(ty), &columns);
}
