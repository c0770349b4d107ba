//! Makes literals, and reads and folds constant expressions.

use crate::ast::{Ast, Constness, ExprId, ExprKind};
use crate::constant::evaluate;
use crate::source::Origin;
use crate::types::{Constant, Scalar, Value};

pub(crate) fn int(ast: &mut Ast, value: i32) -> ExprId {
    ast.literal(Constant::int(value), Origin::NONE)
}

pub(crate) fn float(ast: &mut Ast, value: f64) -> ExprId {
    ast.literal(Constant::float(value), Origin::NONE)
}

pub(crate) fn boolean(ast: &mut Ast, value: bool) -> ExprId {
    ast.literal(Constant::bool(value), Origin::NONE)
}

/// The value of an expression that the source may use as a constant.
pub(crate) fn constant_value(ast: &Ast, expr: ExprId) -> Option<Constant> {
    (ast[expr].constness == Constness::Constant).then(|| evaluate(ast, expr))?
}

pub(crate) fn constant_integer(ast: &Ast, expr: ExprId) -> Option<i128> {
    constant_value(ast, expr)?.as_integer()
}

pub(crate) fn as_number(value: Value) -> f64 {
    match value.convert(Scalar::Double) {
        Value::Float(number) => number,
        _ => f64::NAN,
    }
}

/// Replaces a constant expression by its value, so that it stays one in the target.
pub(crate) fn fold(ast: &mut Ast, expr: ExprId) -> bool {
    let Some(value) = constant_value(ast, expr) else { return false };
    let literal = ast.literal(value, ast[expr].origin);
    ast.replace_expr(expr, literal);
    true
}

/// The constant that an array is indexed by where it stands, if it is.
pub(crate) fn constant_index(ast: &Ast, array: ExprId) -> Option<u32> {
    let element = ast.parent_expr(array).filter(|parent| ast[*parent].kind == ExprKind::Index)?;
    constant_integer(ast, ast[element].operands[1])?.try_into().ok()
}
