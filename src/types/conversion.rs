//! Implicit conversions.

use super::{Scalar, Type};
use crate::language::Extension::*;
use crate::language::{Availability, Language};

bitflags::bitflags! {
    /// The families of implicit conversion that a language has.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Conversions: u8 {
        /// To a wider or floating-point type, from one of 32 bits or more.
        const WIDENING = 1;
        const INT_TO_UINT = 1 << 1;
        /// From types of 8 and 16 bits.
        const SMALL = 1 << 2;
        /// Of several overloads that need conversions, the best is chosen. Without it they are ambiguous.
        const RANKED = 1 << 3;
    }
}

const FAMILIES: [(Conversions, Availability); 4] = [
    (Conversions::WIDENING, Availability::desktop(120).or(&[EXT_shader_implicit_conversions])),
    (
        Conversions::INT_TO_UINT,
        Availability::desktop(400).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions]),
    ),
    (
        Conversions::RANKED,
        Availability::desktop(400).or(&[
            ARB_gpu_shader5,
            ARB_gpu_shader_fp64,
            EXT_shader_implicit_conversions,
        ]),
    ),
    (
        Conversions::all(),
        Availability::with(&[
            EXT_shader_explicit_arithmetic_types_int8,
            EXT_shader_explicit_arithmetic_types_int16,
            EXT_shader_explicit_arithmetic_types_int32,
            EXT_shader_explicit_arithmetic_types_int64,
            EXT_shader_explicit_arithmetic_types_float16,
            EXT_shader_explicit_arithmetic_types_float32,
            EXT_shader_explicit_arithmetic_types_float64,
        ]),
    ),
];

impl Conversions {
    pub fn of(language: &Language) -> Conversions {
        FAMILIES.iter().filter(|family| family.1.allows(language)).map(|family| family.0).collect()
    }

    pub fn allows(self, from: Type, to: Type) -> bool {
        let converts = |(a, b)| from.with_scalar(b) == to && self.converts(a, b);
        from == to
            || !from.is_cooperative_matrix() && from.component().zip(to.component()).is_some_and(converts)
    }

    fn converts(self, from: Scalar, to: Scalar) -> bool {
        let possible = match (from, to) {
            _ if from == to => return true,
            (Scalar::Bool, _) | (_, Scalar::Bool) => false,
            _ if from.is_small_float() || to.is_small_float() => return holds_small_float(from, to),
            _ if from.is_float() => to.is_float() && to > from,
            _ if to.is_float() => to.bits() >= from.bits(),
            _ => to > from,
        };
        let family = match (from, to) {
            _ if from.bits() < 32 => Conversions::SMALL,
            (Scalar::Int, Scalar::Uint) => Conversions::INT_TO_UINT,
            _ => Conversions::WIDENING,
        };
        possible && self.contains(family)
    }

    /// The component type in which an operator works on these two.
    pub fn common(self, left: Scalar, right: Scalar) -> Option<Scalar> {
        let shared = |to: &Scalar| self.converts(left, *to) && self.converts(right, *to);
        // Only the explicitly sized types meet in a third, as `int` and `float16_t` do in `float`.
        let sized = [left, right].iter().any(|scalar| scalar.bits() != 32);
        [left, right]
            .into_iter()
            .find(shared)
            .or_else(|| Scalar::ALL.into_iter().find(shared).filter(|_| sized))
    }

    /// Whether converting `from` to `first` is a better match than converting it to `second`.
    pub fn is_better(from: Type, first: Type, second: Type) -> bool {
        let (Some(source), Some(a), Some(b)) = (from.component(), first.component(), second.component())
        else {
            return false;
        };
        let promotes = |to: Scalar| match to {
            Scalar::Double => source.is_float(),
            Scalar::Int => source.bits() < 32,
            _ => false,
        };
        let nearer_float = a == Scalar::Float && b == Scalar::Double;
        a != b
            && b != source
            && (a == source || nearer_float || promotes(a) && !promotes(b) && b != Scalar::Float)
    }
}

/// The extension of each small float lets it convert to the floats that have all its values.
fn holds_small_float(from: Scalar, to: Scalar) -> bool {
    use Scalar::*;
    match from {
        BFloat16 => matches!(to, Float | Double),
        E2m1 if matches!(to, E5m2 | E4m3) => true,
        E5m2 | E4m3 | E3m2 | E2m3 | E2m1 | Mxint8 => matches!(to, Float16 | BFloat16 | Float | Double),
        _ => false,
    }
}
