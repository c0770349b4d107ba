//! Scalar types.

use crate::language::Extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Float16,
    Float,
    Double,
    // These only hold values: no operator takes them.
    BFloat16,
    E5m2,
    E4m3,
    E3m2,
    E2m3,
    E2m1,
    Ue8m0,
    Mxint8,
}

impl Scalar {
    pub const ALL: [Scalar; 20] = {
        use Scalar::*;
        [
            Bool, Int8, Uint8, Int16, Uint16, Int, Uint, Int64, Uint64, Float16, Float, Double, BFloat16,
            E5m2, E4m3, E3m2, E2m3, E2m1, Ue8m0, Mxint8,
        ]
    };

    /// The integer type of 8, 16, 32 or 64 bits.
    pub const fn integer(signed: bool, bits: u32) -> Scalar {
        Scalar::ALL[2 * bits.ilog2() as usize - 4 - signed as usize]
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Scalar::Float16 as u8
    }

    /// `bfloat16_t`, or a float of 8 bits or fewer.
    pub const fn is_small_float(self) -> bool {
        self as u8 >= Scalar::BFloat16 as u8
    }

    /// The extension that adds a small float.
    pub const fn extension(self) -> Option<Extension> {
        Some(match self {
            Scalar::BFloat16 => Extension::EXT_bfloat16,
            Scalar::E5m2 => Extension::EXT_float_e5m2,
            Scalar::E4m3 => Extension::EXT_float_e4m3,
            Scalar::E3m2 => Extension::EXT_float_e3m2,
            Scalar::E2m3 => Extension::EXT_float_e2m3,
            Scalar::E2m1 => Extension::EXT_float_e2m1,
            Scalar::Ue8m0 => Extension::EXT_float_ue8m0,
            Scalar::Mxint8 => Extension::EXT_float_mxint8,
            _ => return None,
        })
    }

    /// One of the Open Compute Project's microscaling formats, to which nothing converts at run time.
    pub const fn is_microscaling(self) -> bool {
        self as u8 >= Scalar::E3m2 as u8
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::Int8 | Scalar::Int16 | Scalar::Int | Scalar::Int64)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Scalar::Uint8 | Scalar::Uint16 | Scalar::Uint | Scalar::Uint64)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// A `bool` takes 32 bits in a block.
    pub const fn bits(self) -> u32 {
        [32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 8, 8, 6, 6, 4, 8, 8][self as usize]
    }

    pub const fn name(self) -> &'static str {
        [
            "bool",
            "int8_t",
            "uint8_t",
            "int16_t",
            "uint16_t",
            "int",
            "uint",
            "int64_t",
            "uint64_t",
            "float16_t",
            "float",
            "double",
            "bfloat16_t",
            "floate5m2_t",
            "floate4m3_t",
            "floate3m2_t",
            "floate2m3_t",
            "floate2m1_t",
            "floatue8m0_t",
            "floatmxint8_t",
        ][self as usize]
    }

    /// What stands before `vec`, `mat`, `sampler` or `image`.
    pub const fn prefix(self) -> &'static str {
        [
            "b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d", "bf16", "fe5m2", "fe4m3",
            "fe3m2", "fe2m3", "fe2m1", "fue8m0", "fmxint8",
        ][self as usize]
    }
}
