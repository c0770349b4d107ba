//! Constants, written so that they read back with the same bits.

use super::Writer;
use super::expr::Level;
use crate::ast::{BinaryOp, deeper};
use crate::types::{Scalar, Type, Value};

fn same_bits(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        _ => a == b,
    }
}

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
        let mut rest = components;
        if let Some(scalar) = ty.scalar() {
            let (own, rest) = components.split_at(types.component_count(ty).min(components.len()));
            let zero = [Value::Int(0).convert(scalar)];
            self.numbers(ty, scalar, if own.is_empty() { &zero } else { own });
            return rest;
        }
        let count = match ty {
            Type::Struct(id) => types[id].members.len(),
            Type::Reference(_) => 1,
            _ => types.length(ty).unwrap_or(0) as usize,
        };
        self.constructor(ty, count, |writer, index| {
            let part = match ty {
                Type::Struct(id) => types[id].members[index].ty,
                _ => types.element(ty).unwrap_or(Type::Scalar(Scalar::Uint64)),
            };
            rest = deeper(|| writer.constant(part, rest));
        });
        rest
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
                if value < 0 {
                    self.out.prefix("-");
                }
                self.out.number(value.unsigned_abs());
                self.out.push(long);
            }
            Value::Uint(value) => {
                let is_mask = value >= 0xffff
                    && value.leading_zeros() + value.count_ones() + value.trailing_zeros() == 64;
                if is_mask {
                    self.out.format(format_args!("{value:#x}"))
                } else {
                    self.out.number(value)
                }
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
        let out = &mut self.out;
        if value.is_sign_negative() {
            out.prefix("-");
        }
        let (value, start) = (value.abs(), out.len());
        if value < 1e7 && value == f64::from(value as u32) {
            out.number(value as u64);
            out.push(if out.minify { "." } else { ".0" });
        } else if scalar == Scalar::Double {
            out.format(format_args!("{value:?}"));
        } else {
            out.format(format_args!("{:?}", value as f32));
            // Compilers read a literal as a double first, and rounding twice can miss by one bit.
            let text = out.since(start);
            if text.contains('e') && text.parse::<f64>().is_ok_and(|read| read as f32 != value as f32) {
                out.split_off(start);
                out.format(format_args!("{value:?}"));
            }
        }
        if out.minify && value != 0.0 && out.since(start).starts_with("0.") {
            out.remove(start);
        }
        if scalar == Scalar::Double {
            out.push("lf");
        }
    }
}
