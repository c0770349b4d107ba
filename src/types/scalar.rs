//! Scalar types.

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
}

impl Scalar {
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, Int8, Uint8, Int16, Uint16, Int, Uint, Int64, Uint64, Float16, Float, Double]
    };

    /// The integer type of 8, 16, 32 or 64 bits.
pub const fn integer(signed: bool, bits: u32) -> Scalar {
Scalar::ALL[2 * bits.ilog2() as usize - 4 - signed as usize]
}

pub const fn is_float(self) -> bool {
        matches!(self, Scalar::Float16 | Scalar::Float | Scalar::Double)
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
        [32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64][self as usize]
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
        ][self as usize]
    }

    /// What stands before `vec`, `mat`, `sampler` or `image`.
    pub const fn prefix(self) -> &'static str {
        ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"][self as usize]
    }
}
