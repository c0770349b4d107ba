//! Built-in functions. Those of floats come from `libm`, so that every host gives the same bits.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::operators::{compare, holds};
use super::{Components, Folder, wrapped};
use crate::ast::BinaryOp;
use crate::builtins::{Op, OpFlags};
use crate::types::{Constant, Scalar, Type, Value};

impl Folder<'_> {
    pub(super) fn call(&self, op: Op, arguments: &[&Constant]) -> Option<Components> {
        if !op.flags().contains(OpFlags::FOLDS) {
            return None;
        }
        if op.flags().contains(OpFlags::DERIVATIVES) {
            return self.each(|_| Some(Value::Int(0)));
        }
        (self.each(|index| self.of_any_type(op, arguments, index)))
            .or_else(|| self.each(|index| self.of_floats(op, arguments, index).map(Value::Float)))
            .or_else(|| self.each(|index| self.of_vectors(op, arguments, index).map(Value::Float)))
            .or_else(|| self.of_bits(op, arguments))
    }

    /// One component of a function that integers or booleans have too.
    fn of_any_type(&self, op: Op, arguments: &[&Constant], index: usize) -> Option<Value> {
        let lane = |argument: usize| arguments.get(argument)?.lane(index);
        let relation = |op| Some(Value::Bool(holds(op, lane(0)?, lane(1)?)));
        let pick = |x, y, when| {
            let order = compare(y, x);
            self.undefined_if(order.is_none());
            if order == Some(when) { y } else { x }
        };
        let truths = || arguments[0].components.iter().map(|value| *value == Value::Bool(true));
        match op {
            Op::LessThan => relation(BinaryOp::Less),
            Op::LessThanEqual => relation(BinaryOp::LessEqual),
            Op::GreaterThan => relation(BinaryOp::Greater),
            Op::GreaterThanEqual => relation(BinaryOp::GreaterEqual),
            Op::Equal => relation(BinaryOp::Equal),
            Op::NotEqual => relation(BinaryOp::NotEqual),
            Op::Any => Some(Value::Bool(truths().any(|it| it))),
            Op::All => Some(Value::Bool(truths().all(|it| it))),
            Op::Not => Some(Value::Bool(lane(0)? == Value::Bool(false))),
            Op::Isnan => Some(Value::Bool(arguments[0].float_lane(index)?.is_nan())),
            Op::Isinf => Some(Value::Bool(arguments[0].float_lane(index)?.is_infinite())),
            Op::Abs => Some(wrapped(lane(0)?.as_integer()?.abs())),
            Op::Sign => Some(wrapped(lane(0)?.as_integer()?.signum())),
            Op::Min => Some(pick(lane(0)?, lane(1)?, Ordering::Less)),
            Op::Max => Some(pick(lane(0)?, lane(1)?, Ordering::Greater)),
            Op::Clamp => {
                self.undefined_if(holds(BinaryOp::Greater, lane(1)?, lane(2)?));
                Some(pick(pick(lane(0)?, lane(1)?, Ordering::Greater), lane(2)?, Ordering::Less))
            }
            Op::Mix => match lane(2)? {
                Value::Bool(second) => lane(usize::from(second)),
                _ => None,
            },
            _ => None,
        }
    }

    /// One component of a function that works on each component alone.
    fn of_floats(&self, op: Op, arguments: &[&Constant], index: usize) -> Option<f64> {
        let lanes: SmallVec<[f64; 4]> =
            arguments.iter().map(|it| it.float_lane(index)).collect::<Option<_>>()?;
        Some(match (op, &lanes[..]) {
            (Op::Radians, &[x]) => x.to_radians(),
            (Op::Degrees, &[x]) => x.to_degrees(),
            (Op::Sin, &[x]) => libm::sin(x),
            (Op::Cos, &[x]) => libm::cos(x),
            (Op::Tan, &[x]) => libm::tan(x),
            (Op::Asin, &[x]) => libm::asin(x),
            (Op::Acos, &[x]) => libm::acos(x),
            (Op::Atan, &[x]) => libm::atan(x),
            (Op::Sinh, &[x]) => libm::sinh(x),
            (Op::Cosh, &[x]) => libm::cosh(x),
            (Op::Tanh, &[x]) => libm::tanh(x),
            (Op::Asinh, &[x]) => libm::asinh(x),
            (Op::Acosh, &[x]) => libm::acosh(x),
            (Op::Atanh, &[x]) => libm::atanh(x),
            (Op::Exp, &[x]) => libm::exp(x),
            (Op::Log, &[x]) => libm::log(x),
            (Op::Exp2, &[x]) => libm::exp2(x),
            (Op::Log2, &[x]) => libm::log2(x),
            (Op::Sqrt, &[x]) => libm::sqrt(x),
            (Op::Inversesqrt, &[x]) => 1.0 / libm::sqrt(x),
            (Op::Abs, &[x]) => x.abs(),
            (Op::Sign, &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
            (Op::Floor, &[x]) => libm::floor(x),
            (Op::Ceil, &[x]) => libm::ceil(x),
            (Op::Trunc, &[x]) => libm::trunc(x),
            (Op::RoundEven, &[x]) => libm::rint(x),
            (Op::Round, &[x]) => {
                // The device chooses which way a half goes.
                self.undefined_if(x - libm::floor(x) == 0.5);
                libm::rint(x)
            }
            (Op::Fract, &[x]) => x - libm::floor(x),
            (Op::Atan, &[y, x]) => {
                self.undefined_if(x == 0.0 && y == 0.0);
                libm::atan2(y, x)
            }
            (Op::Pow, &[x, y]) => {
                self.undefined_if(x < 0.0 || x == 0.0 && y <= 0.0);
                libm::pow(x, y)
            }
            (Op::Mod, &[x, y]) => x - self.round(y * libm::floor(self.round(x / y))),
            (Op::Step, &[edge, x]) => f64::from(u8::from(x >= edge)),
            (Op::Ldexp, &[x, exponent]) => {
                // Drivers flush a subnormal result to zero, as the specification lets them.
                let scaled = libm::ldexp(x, exponent as i32);
                let is_single = self.result.scalar() == Some(Scalar::Float);
                let is_subnormal = scaled.is_subnormal() || is_single && (scaled as f32).is_subnormal();
                if is_subnormal { 0f64.copysign(x) } else { scaled }
            }
            (Op::MatrixCompMult, &[x, y]) => x * y,
            (Op::Mix, &[x, y, a]) => x * (1.0 - a) + y * a,
            (Op::Fma, &[a, b, c]) => libm::fma(a, b, c),
            (Op::Smoothstep, &[low, high, x]) => {
                self.undefined_if(low >= high);
                let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            _ => return None,
        })
    }

    /// One component of a geometric or matrix function.
    fn of_vectors(&self, op: Op, arguments: &[&Constant], index: usize) -> Option<f64> {
        let at = |argument: usize, index: usize| arguments.get(argument)?.float_lane(index);
        let lanes = || 0..arguments[0].components.len();
        let dot = |a, b| self.sum(lanes().map(|lane| Some(at(a, lane)? * at(b, lane)?)));
        let (columns, rows) = match (arguments[0].ty, self.result) {
            (Type::Matrix(_, columns, rows), _) | (_, Type::Matrix(_, columns, rows)) => {
                (columns.into(), rows.into())
            }
            _ => (1usize, 1usize),
        };
        Some(match op {
            Op::Dot => dot(0, 1)?,
            Op::Length => libm::sqrt(dot(0, 0)?),
            Op::Distance => {
                let difference = |lane| Some(self.round(at(0, lane)? - at(1, lane)?));
                libm::sqrt(self.sum(lanes().map(|lane| difference(lane).map(|it| it * it)))?)
            }
            Op::Normalize => at(0, index)? / libm::sqrt(dot(0, 0)?),
            Op::Cross => {
                let (next, last) = ((index + 1) % 3, (index + 2) % 3);
                at(0, next)? * at(1, last)? - at(1, next)? * at(0, last)?
            }
            Op::Faceforward if dot(2, 1)? < 0.0 => at(0, index)?,
            Op::Faceforward => -at(0, index)?,
            Op::Reflect => at(0, index)? - 2.0 * dot(1, 0)? * at(1, index)?,
            Op::Refract => {
                let (eta, cosine) = (at(2, 0)?, dot(1, 0)?);
                let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
                if k < 0.0 {
                    0.0
                } else {
                    eta * at(0, index)? - (eta * cosine + libm::sqrt(k)) * at(1, index)?
                }
            }
            Op::OuterProduct => at(0, index % rows)? * at(1, index / rows)?,
            Op::Transpose => at(0, index % columns * rows + index / columns)?,
            Op::Determinant => minor(arguments[0], rows, 0, 0)?,
            Op::Inverse => {
                let (column, row) = (index / rows, index % rows);
                let sign = if (column + row) % 2 == 0 { 1.0 } else { -1.0 };
                sign * minor(arguments[0], rows, 1 << row, 1 << column)? / minor(arguments[0], rows, 0, 0)?
            }
            _ => return None,
        })
    }
}

/// The determinant of a square matrix without the columns and rows whose bits are set.
fn minor(matrix: &Constant, size: usize, struck_columns: u8, struck_rows: u8) -> Option<f64> {
    let Some(column) = (0..size).find(|column| struck_columns >> column & 1 == 0) else { return Some(1.0) };
    let rows = (0..size).filter(|row| struck_rows >> row & 1 == 0);
    let terms = rows.zip([1.0, -1.0, 1.0, -1.0]).map(|(row, sign)| {
        let rest = minor(matrix, size, struck_columns | 1 << column, struck_rows | 1 << row)?;
        Some(sign * matrix.float_lane(column * size + row)? * rest)
    });
    terms.sum()
}
