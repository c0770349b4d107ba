//! Does `%`, `~`, constant shifts and constant masks by arithmetic.
//!
//! ```glsl
//! x << 2;   x >> 4;                x & 7;                          // before
//! x * 4;    floor_divide(x, 16);   x - floor_divide(x, 8) * 8;     // after
//! ```
//!
//! `floor_divide(x, 2^k) * 2^k` is `x` without its low `k` bits. A mask adds that where one of its runs of ones
//! starts, and subtracts it where the run ends. `x | c` is `x + c - (x & c)`, and `x ^ c` subtracts the mask twice.

use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;
use crate::types::Value;

pub(crate) fn rewrite_integer_operators(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let picks = |ast: &Ast, _, expr: ExprId| match ast[expr].kind {
        ExprKind::Unary(op) => op == UnaryOp::BitNot,
        ExprKind::Binary(op) | ExprKind::Assign(Some(op)) => is_integer_operator(op),
        _ => false,
    };
    let mut polyfills = Polyfills::default();
    rewrite_exprs(ast, picks, |ast, unit, expr| {
        fold(ast, expr)
            || ast.ty(expr).scalar() == Some(Scalar::Int)
                && rewrite(ast, unit, expr, &mut polyfills).is_some()
    })
}

/// The components of a constant operand, as many as the result has.
fn components(ast: &Ast, operand: ExprId, ty: Type) -> Option<Vec<i32>> {
    let constant = constant_value(ast, operand)?;
    let values = constant.components.iter().cycle().take(ty.width()?.into());
    values.map(|value| value.as_integer().map(|value| value as i32)).collect()
}

/// A scalar, if all the components are alike.
fn literal(ast: &mut Ast, values: &[i32]) -> ExprId {
    let values = if values.iter().all(|value| *value == values[0]) { &values[..1] } else { values };
    let components = values.iter().map(|value| Value::Int((*value).into())).collect();
    ast.literal(Constant { ty: Type::vector(Scalar::Int, values.len() as u8), components }, Origin::NONE)
}

fn rewrite(ast: &mut Ast, unit: UnitId, expr: ExprId, polyfills: &mut Polyfills) -> Option<()> {
    let (ty, operands) = (ast.ty(expr), ast[expr].operands.clone());
    match ast[expr].kind {
        ExprKind::Assign(Some(op))
            if op == BinaryOp::Remainder || ast[operands[1]].constness == Constness::Constant =>
        {
            expand_compound(ast, expr, op);
        }
        ExprKind::Unary(_) => {
            let ones = int(ast, -1);
            ast.rewrite_expr(expr, ExprKind::Binary(BinaryOp::Subtract), &[ones, operands[0]]);
        }
        ExprKind::Binary(BinaryOp::Remainder) => {
            let function = polyfills.get(ast, unit, "%", ty, &operand_types(ast, expr))?;
            change_kind(ast, expr, ExprKind::Call(function));
        }
        ExprKind::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) => {
            let powers = components(ast, operands[1], ty)?
                .into_iter()
                .map(|bits| (0..31).contains(&bits).then(|| 1 << bits));
            let power = literal(ast, &powers.collect::<Option<Vec<i32>>>()?);
            let kind = match op {
                BinaryOp::ShiftLeft => ExprKind::Binary(BinaryOp::Multiply),
                _ => ExprKind::Call(polyfills.get(ast, unit, ">>", ty, &[ty, ast.ty(power)])?),
            };
            ast.rewrite_expr(expr, kind, &[operands[0], power]);
        }
        ExprKind::Binary(op) => {
            let (side, mask) = [(0, 1), (1, 0)]
                .into_iter()
                .find_map(|(side, other)| Some((side, components(ast, operands[other], ty)?)))?;
            apply_mask(ast, unit, expr, op, side, &mask, polyfills)?;
        }
        _ => return None,
    }
    Some(())
}

fn apply_mask(
    ast: &mut Ast,
    unit: UnitId,
    expr: ExprId,
    op: BinaryOp,
    side: usize,
    mask: &[i32],
    polyfills: &mut Polyfills,
) -> Option<()> {
    // For each component, the powers of two at which runs of ones start and end, in turn.
    let edges = |mask: &i32| {
        let changes = mask ^ mask << 1;
        let edge = |bit: i32| (changes >> bit & 1 == 1).then_some(1 << bit);
        (changes >= 0).then(|| (0..31).filter_map(edge).collect::<Vec<i32>>())
    };
    let edges: Vec<Vec<i32>> = mask.iter().map(edges).collect::<Option<_>>()?;
    let (ty, value) = (ast.ty(expr), repeatable(ast, expr, side));
    let whole = |ast: &mut Ast| {
        let copy = ast.copy_expr(value);
        if ast.ty(value) == ty { copy } else { ast.construct(ty, &[copy]) }
    };
    let mut masked: Option<ExprId> = None;
    for term in 0..edges.iter().map(Vec::len).max().unwrap_or(0).max(1) {
        let factors: Vec<i32> = edges.iter().map(|edges| edges.get(term).copied().unwrap_or(0)).collect();
        let divisors: Vec<i32> = factors.iter().map(|factor| 1.max(*factor)).collect();
        let subtracts = term % 2 == 1;
        let mut part = whole(ast);
        if divisors.iter().any(|divisor| *divisor != 1) {
            let divisor = literal(ast, &divisors);
            let function = polyfills.get(ast, unit, ">>", ty, &[ty, ast.ty(divisor)])?;
            part = ast.call(function, &[part, divisor]);
        }
        if factors.iter().any(|factor| *factor != 1) {
            let factor = literal(ast, &factors);
            part = ast.binary(BinaryOp::Multiply, part, factor);
        }
        masked = Some(masked.map_or(part, |sum| {
            ast.binary(if subtracts { BinaryOp::Subtract } else { BinaryOp::Add }, sum, part)
        }));
    }
    let mut result = masked?;
    if op != BinaryOp::BitAnd {
        if op == BinaryOp::BitXor {
            let two = int(ast, 2);
            result = ast.binary(BinaryOp::Multiply, result, two);
        }
        let (value, mask) = (whole(ast), literal(ast, mask));
        let sum = ast.binary(BinaryOp::Add, value, mask);
        result = ast.binary(BinaryOp::Subtract, sum, result);
    }
    ast.replace_expr(expr, result);
    Some(())
}
