//! Constants, written so that they read back with the same bits.

use super::Writer;
use crate::ast::BinaryOp;
use crate::back::text::{Level, Printer, same_bits};
use crate::types::{Scalar, Type, Value};

/// The most negative integer has no literal: its digits alone are out of range.
fn is_most_negative(scalar: Scalar, value: i64) -> bool {
    value == if scalar.bits() == 64 { i64::MIN } else { i32::MIN.into() }
}

/// How tightly the text of a constant binds.
pub(super) fn level(ty: Type, components: &[Value]) -> Level {
    match (ty, components.first()) {
        (Type::Scalar(scalar), _) if scalar.bits() < 32 => Level::POSTFIX,
        (Type::Scalar(_), Some(Value::Float(value))) if !value.is_finite() => Level::of(BinaryOp::Divide),
        (Type::Scalar(_), Some(Value::Float(value))) if value.is_sign_negative() => Level::UNARY,
        (Type::Scalar(scalar), Some(Value::Int(value))) if is_most_negative(scalar, *value) => {
            Level::of(BinaryOp::Subtract)
        }
        (Type::Scalar(_), Some(Value::Int(..0))) => Level::UNARY,
        (Type::Scalar(_), _) => Level::LITERAL,
        _ => Level::POSTFIX,
    }
}

impl Writer<'_> {
    /// Components that `components` lacks are zero. Returns those that it did not need.
    pub(super) fn constant<'v>(&mut self, ty: Type, components: &'v [Value]) -> &'v [Value] {
        let types = &self.ast.types;
        if let Some(scalar) = ty.scalar() {
            let (own, rest) = components.split_at(types.component_count(ty).min(components.len()));
            let zero = [Value::Int(0).convert(scalar)];
            self.numbers(ty, scalar, if own.is_empty() { &zero } else { own });
            return rest;
        }
        self.whole_type(ty);
        self.constant_parts(ty, components, ['(', ')'], Self::constant)
    }

    fn numbers(&mut self, ty: Type, scalar: Scalar, values: &[Value]) {
        // Literals of 8 and 16 bits need an extension that their storage does not.
        if ty.is_scalar() && scalar.bits() >= 32 {
            return self.literal(scalar, values[0]);
        }
        // Some drivers fill the diagonal of a matrix that is not square wrongly.
        let one_is_enough = match ty {
            Type::Matrix(_, columns, rows) => {
                let diagonal = |index: usize| index.is_multiple_of(usize::from(rows) + 1);
                let expected = |index| if diagonal(index) { values[0] } else { Value::Float(0.0) };
                columns == rows
                    && values.iter().enumerate().all(|(index, value)| same_bits(*value, expected(index)))
            }
            _ => values.iter().all(|value| same_bits(*value, values[0])),
        };
        let count = if one_is_enough { 1 } else { values.len() };
        self.constructor(ty, count, |writer, index| writer.literal(scalar, values[index]));
    }

    fn literal(&mut self, scalar: Scalar, value: Value) {
        let long = if scalar.bits() == 64 { "l" } else { "" };
        match value {
            Value::Bool(value) => self.out.push(if value { "true" } else { "false" }),
            Value::Int(value) if is_most_negative(scalar, value) => {
                self.literal(scalar, Value::Int(value + 1));
                self.out.infix("-");
                self.literal(scalar, Value::Int(1));
            }
            Value::Int(value) => {
                self.out.signed(value);
                self.out.push(long);
            }
            Value::Uint(value) => {
                self.out.unsigned(value);
                self.out.char('u');
                self.out.push(long);
            }
            Value::Float(value) if !value.is_finite() => {
                self.float(scalar, if value.is_nan() { 0.0 } else { value.signum() });
                self.out.infix("/");
                self.float(scalar, 0.0);
            }
            Value::Float(value) => self.float(scalar, value),
        }
    }

    fn float(&mut self, scalar: Scalar, value: f64) {
        self.out.float(if scalar.is_small_float() { Scalar::Float } else { scalar }, value);
        if scalar == Scalar::Double {
            self.out.push("lf");
        }
    }
}
