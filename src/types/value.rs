//! Constant values. `constant/` computes with them.

use smallvec::SmallVec;

use super::{Scalar, Type};

/// One scalar, already wrapped or rounded to the width of its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
}

impl Value {
    /// The value of an integer of either sign.
    pub fn as_integer(self) -> Option<i128> {
        match self {
            Value::Int(value) => Some(value.into()),
            Value::Uint(value) => Some(value.into()),
            Value::Bool(_) | Value::Float(_) => None,
        }
    }

    /// As a GLSL constructor converts it.
    pub fn convert(self, to: Scalar) -> Value {
        let (integer, float) = match self {
            Value::Bool(value) => (value.into(), f64::from(u8::from(value))),
            Value::Int(value) if to == Scalar::Float => (value, f64::from(value as f32)),
            Value::Int(value) => (value, value as f64),
            Value::Uint(value) if to == Scalar::Float => (value as i64, f64::from(value as f32)),
            Value::Uint(value) => (value as i64, value as f64),
            Value::Float(value) => (value as i128 as i64, value),
        };
        let unused = 64 - to.bits();
        match to {
            Scalar::Bool => Value::Bool(float != 0.0),
            Scalar::Float16 => Value::Float(nearest_half(float)),
            Scalar::Float => Value::Float(f64::from(float as f32)),
            Scalar::Double => Value::Float(float),
            _ if to.is_small_float() => Value::Float(super::small_floats::nearest(to, float)),
            _ if to.is_signed() => Value::Int(integer << unused >> unused),
            _ => Value::Uint((integer as u64) << unused >> unused),
        }
    }
}

/// `half` rounds through a 32-bit float on some processors, and so rounds twice.
fn nearest_half(value: f64) -> f64 {
    let (_, exponent) = libm::frexp(value);
    let step = libm::ldexp(1.0, exponent.max(-13) - 11);
    half::f16::from_f64(libm::rint(value / step) * step).to_f64()
}

/// A value of any transparent type.
#[derive(Debug, PartialEq)]
pub(crate) struct Constant {
    pub ty: Type,
    /// Every scalar, flat: matrices by column, arrays and structs in order.
    pub components: SmallVec<[Value; 1]>,
}

/// `SmallVec`'s own `clone` goes element by element.
impl Clone for Constant {
    #[inline]
    fn clone(&self) -> Constant {
        Constant { ty: self.ty, components: SmallVec::from_slice(&self.components) }
    }
}

impl Constant {
    /// Whether it holds no infinity and no NaN.
    pub fn is_finite(&self) -> bool {
        !self.components.iter().any(|value| matches!(value, Value::Float(float) if !float.is_finite()))
    }

    /// `value`, converted to `scalar`.
    pub fn scalar(scalar: Scalar, value: Value) -> Constant {
        Constant { ty: Type::Scalar(scalar), components: SmallVec::from_buf([value.convert(scalar)]) }
    }

    /// For a scalar, a vector or a matrix.
    pub fn zero(types: &super::Types, ty: Type) -> Option<Constant> {
        let zero = Value::Int(0).convert(ty.scalar()?);
        Some(Constant { ty, components: smallvec::smallvec![zero; types.component_count(ty)] })
    }

    pub fn bool(value: bool) -> Constant {
        Constant::scalar(Scalar::Bool, Value::Bool(value))
    }

    pub fn int(value: i32) -> Constant {
        Constant::scalar(Scalar::Int, Value::Int(value.into()))
    }

    pub fn float(value: f64) -> Constant {
        Constant::scalar(Scalar::Float, Value::Float(value))
    }

    /// The value of a scalar integer.
    pub fn as_integer(&self) -> Option<i128> {
        self.components.first().filter(|_| self.ty.is_scalar())?.as_integer()
    }

    pub fn as_bool(&self) -> Option<bool> {
        (self.ty == Type::BOOL).then(|| self.components[0] == Value::Bool(true))
    }
}
