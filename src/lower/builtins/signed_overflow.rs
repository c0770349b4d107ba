//! Computes in unsigned integers, where a signed one that overflows is undefined. In GLSL it wraps round.
//!
//! ```glsl
//! hash = hash * 31 + x;                    // before
//! hash = int(uint(hash) * 31u + uint(x));  // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn wrap_signed(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    rewrite_rare(ast, may_overflow, |ast, expr| {
        let (ty, kind) = (ast.ty(expr), ast[expr].kind);
        match kind {
            _ if fold(ast, expr) => {}
            ExprKind::Unary(op) if op.writes() => _ = expand_step(ast, expr, op),
            ExprKind::Assign(Some(op)) => expand_compound(ast, expr, op),
            kind => {
                let count = if kind == ExprKind::Binary(BinaryOp::ShiftLeft) { 1 } else { 2 };
                ast.wrap_expr(expr, |ast, expr| ast.construct(ty, &[expr]));
                ast[expr]
                    .operands
                    .clone()
                    .into_iter()
                    .take(count)
                    .for_each(|operand| make_unsigned(ast, operand));
                ast.invalidate(expr);
            }
        }
        true
    })
}

fn make_unsigned(ast: &mut Ast, operand: ExprId) {
    let ty = ast.ty(operand);
    let unsigned =
        ty.with_scalar(if ty.scalar() == Some(Scalar::Int) { Scalar::Uint } else { Scalar::Uint64 });
    match (ast[operand].kind, &ast[operand].operands[..]) {
        (ExprKind::Construct(_), &[inner]) if ast.ty(inner) == unsigned => ast.replace_expr(operand, inner),
        _ => {
            let converted = convert(ast, operand, unsigned);
            resolve(ast);
            fold(ast, converted);
        }
    }
}

/// Narrower types are computed as `int`, which holds their results.
fn may_overflow(ast: &Ast, expr: ExprId) -> bool {
    use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
    let wraps = match ast[expr].kind {
        ExprKind::Binary(op) | ExprKind::Assign(Some(op)) => {
            matches!(op, Add | Subtract | Multiply | ShiftLeft)
        }
        ExprKind::Unary(op) => op == UnaryOp::Negate || op.writes() && !is_tested_counter(ast, expr, op),
        _ => false,
    };
    // The difference of two buffer references is an integer too.
    let is_signed = |it: ExprId| matches!(ast.ty(it).scalar(), Some(Scalar::Int | Scalar::Int64));
    wraps && is_signed(expr) && is_signed(ast[expr].operands[0])
}

/// The step of `for (...; i < n; i++)`, which cannot pass `n`.
fn is_tested_counter(ast: &Ast, step: ExprId, op: UnaryOp) -> bool {
    let Parent::Stmt(stmt) = ast[step].parent else { return false };
    let StmtKind::Loop(header) = ast[stmt].kind else { return false };
    let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
    let test = ExprKind::Binary(if rises { BinaryOp::Less } else { BinaryOp::Greater });
    ast.loop_counter(header).is_some()
        && header.condition.is_some_and(|condition| ast[condition].kind == test)
}
