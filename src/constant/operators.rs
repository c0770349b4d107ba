//! Unary and binary operators.

use std::cmp::Ordering;

use super::{Components, Folder, wrapped};
use crate::ast::{BinaryOp, UnaryOp};
use crate::types::{Constant, Type, Value};

/// `None` where either is not a number.
pub(super) fn compare(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(&right),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(&right)),
        _ => Some(left.as_integer()?.cmp(&right.as_integer()?)),
    }
}

/// Whether a comparison holds of two scalars.
pub(super) fn holds(op: BinaryOp, left: Value, right: Value) -> bool {
    let order = compare(left, right);
    match op {
        BinaryOp::Less => order.is_some_and(Ordering::is_lt),
        BinaryOp::Greater => order.is_some_and(Ordering::is_gt),
        BinaryOp::LessEqual => order.is_some_and(Ordering::is_le),
        BinaryOp::GreaterEqual => order.is_some_and(Ordering::is_ge),
        BinaryOp::NotEqual => order != Some(Ordering::Equal),
        _ => order == Some(Ordering::Equal),
    }
}

impl Folder<'_> {
    pub(super) fn unary(&self, op: UnaryOp, operand: &Constant) -> Option<Components> {
        self.each(|index| match (op, operand.lane(index)?) {
            (UnaryOp::Plus, value) => Some(value),
            (UnaryOp::Not, Value::Bool(value)) => Some(Value::Bool(!value)),
            (UnaryOp::Negate, Value::Float(value)) => Some(Value::Float(-value)),
            (UnaryOp::Negate, value) => Some(wrapped(-value.as_integer()?)),
            (UnaryOp::BitNot, value) => Some(wrapped(!value.as_integer()?)),
            _ => None,
        })
    }

    pub(super) fn binary(&self, op: BinaryOp, left: &Constant, right: &Constant) -> Option<Components> {
        if op.is_comparison() {
            let mut pairs = left.components.iter().zip(&right.components).map(|(a, b)| holds(op, *a, *b));
            let outcome = if op == BinaryOp::NotEqual { pairs.any(|it| it) } else { pairs.all(|it| it) };
            return Some(Constant::bool(outcome).components);
        }
        let is_product =
            (left.ty.is_matrix() || right.ty.is_matrix()) && !left.ty.is_scalar() && !right.ty.is_scalar();
        if op == BinaryOp::Multiply && is_product {
            return self.matrix_product(left, right);
        }
        self.each(|index| match (left.lane(index)?, right.lane(index)?) {
            (Value::Float(a), Value::Float(b)) => Some(Value::Float(match op {
                // A `double` has enough digits that rounding twice gives what the narrower type would.
                BinaryOp::Add => a + b,
                BinaryOp::Subtract => a - b,
                BinaryOp::Multiply => a * b,
                BinaryOp::Divide => a / b,
                _ => return None,
            })),
            (Value::Bool(a), Value::Bool(b)) => Some(Value::Bool(match op {
                BinaryOp::And => a && b,
                BinaryOp::Or => a || b,
                BinaryOp::Xor => a != b,
                _ => return None,
            })),
            (a, b) => self.integers(op, a.as_integer()?, b.as_integer()?).map(wrapped),
        })
    }

    fn integers(&self, op: BinaryOp, a: i128, b: i128) -> Option<i128> {
        let bits = i128::from(self.result.component()?.bits());
        let shift = || {
            self.undefined_if(!(0..bits).contains(&b));
            b.rem_euclid(bits)
        };
        Some(match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a.wrapping_mul(b),
            BinaryOp::Divide => {
                self.undefined_if(b == 0 || b == -1 && a == -1 << (bits - 1));
                a.checked_div(b).unwrap_or(0)
            }
            BinaryOp::Remainder => {
                self.undefined_if(a < 0 || b <= 0);
                a.checked_rem(b).unwrap_or(0)
            }
            BinaryOp::ShiftLeft => a << shift(),
            BinaryOp::ShiftRight => a >> shift(),
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            _ => return None,
        })
    }

    /// A vector is one row on the left, and one column on the right.
    fn matrix_product(&self, left: &Constant, right: &Constant) -> Option<Components> {
        let (inner, rows) = match left.ty {
            Type::Matrix(_, columns, rows) => (usize::from(columns), usize::from(rows)),
            vector => (usize::from(vector.width()?), 1),
        };
        self.each(|index| {
            let (column, row) = (index / rows, index % rows);
            let term =
                |k: usize| Some(left.float_lane(k * rows + row)? * right.float_lane(column * inner + k)?);
            self.sum((0..inner).map(term)).map(Value::Float)
        })
    }

    /// Adds from the left, and rounds each term and each partial sum as the device would.
    pub(super) fn sum(&self, mut terms: impl Iterator<Item = Option<f64>>) -> Option<f64> {
        terms.try_fold(0.0, |sum, term| Some(self.round(sum + self.round(term?))))
    }

    /// Rounds a step of a longer formula to the result's width.
    pub(super) fn round(&self, value: f64) -> f64 {
        match self.result.component().map(|scalar| Value::Float(value).convert(scalar)) {
            Some(Value::Float(rounded)) => rounded,
            _ => value,
        }
    }
}
