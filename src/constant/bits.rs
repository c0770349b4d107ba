//! Built-in functions that work on the bits of a value: casts, packing and bit fields.

use half::f16;

use super::{Components, Folder, wrapped};
use crate::builtins::Op;
use crate::types::{Constant, Scalar, Value};

fn to_bits(value: Value, scalar: Scalar) -> u64 {
    match (value, scalar) {
        (Value::Float(float), Scalar::Float16) => f16::from_f64(float).to_bits().into(),
        (Value::Float(float), Scalar::Float) => (float as f32).to_bits().into(),
        (Value::Float(float), _) => float.to_bits(),
        _ => value.as_integer().unwrap_or(0) as u64 & mask(scalar.bits()),
    }
}

/// Ignores the bits above the type's width.
fn from_bits(bits: u64, scalar: Scalar) -> Value {
    match scalar {
        Scalar::Float16 => Value::Float(f16::from_bits(bits as u16).to_f64()),
        Scalar::Float => Value::Float(f32::from_bits(bits as u32).into()),
        Scalar::Double => Value::Float(f64::from_bits(bits)),
        _ => Value::Uint(bits).convert(scalar),
    }
}

fn mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

/// For the functions that store floats in a `uint`: how each is stored.
fn storage(op: Op) -> Option<Scalar> {
    Some(match op {
        Op::PackUnorm2x16 | Op::UnpackUnorm2x16 => Scalar::Uint16,
        Op::PackSnorm2x16 | Op::UnpackSnorm2x16 => Scalar::Int16,
        Op::PackUnorm4x8 | Op::UnpackUnorm4x8 => Scalar::Uint8,
        Op::PackSnorm4x8 | Op::UnpackSnorm4x8 => Scalar::Int8,
        Op::PackHalf2x16 | Op::UnpackHalf2x16 => Scalar::Float16,
        _ => return None,
    })
}

/// The stored integer that stands for 1.0.
fn scale(stored: Scalar) -> f64 {
    mask(stored.bits() - u32::from(stored.is_signed())) as f64
}

impl Folder<'_> {
    pub(super) fn of_bits(&self, op: Op, arguments: &[&Constant]) -> Option<Components> {
        let first = arguments[0];
        let scalar = first.ty.scalar()?;
        let bits = |index| Some(to_bits(first.lane(index)?, scalar));
        match op {
            Op::BitCount => self.each(|index| Some(wrapped(bits(index)?.count_ones().into()))),
            Op::BitfieldReverse => {
                self.each(|index| Some(Value::Uint(bits(index)?.reverse_bits() >> (64 - scalar.bits()))))
            }
            Op::FindLSB => self.each(|index| {
                let bits = bits(index)?;
                Some(wrapped(if bits == 0 { -1 } else { bits.trailing_zeros().into() }))
            }),
            Op::FindMSB => self.each(|index| {
                let value = first.integer_lane(index)?;
                Some(wrapped(value.max(!value).checked_ilog2().map_or(-1, i128::from)))
            }),
            Op::BitfieldExtract => self.each(|index| {
                let (offset, count) = self.bit_field(arguments.get(1..)?)?;
                let field = i128::from(bits(index)? >> offset & mask(count));
                let is_negative = scalar.is_signed() && count > 0 && field >> (count - 1) == 1;
                Some(wrapped(field - (i128::from(is_negative) << count)))
            }),
            Op::BitfieldInsert => self.each(|index| {
                let (offset, count) = self.bit_field(arguments.get(2..)?)?;
                let (field, inserted) =
                    (mask(count) << offset, to_bits(arguments[1].lane(index)?, scalar) << offset);
                Some(Value::Uint(bits(index)? & !field | inserted & field))
            }),
            _ => match storage(op) {
                Some(stored) if scalar.is_float() => self.pack(first, stored),
                Some(stored) => self.unpack(bits(0)?, stored),
                None if op.is_bit_cast() => self.cast(first, scalar),
                None => None,
            },
        }
    }

    /// The offset and the number of bits.
    fn bit_field(&self, arguments: &[&Constant]) -> Option<(u32, u32)> {
        let [offset, count] = arguments else { return None };
        let (offset, count) = (offset.as_integer()?, count.as_integer()?);
        let fits = offset >= 0 && count >= 0 && offset + count <= self.result.scalar()?.bits().into();
        self.undefined_if(!fits);
        Some(if fits { (offset as u32, count as u32) } else { (0, 0) })
    }

    /// The same bits as another type, the first component lowest.
    fn cast(&self, source: &Constant, from: Scalar) -> Option<Components> {
        let to = self.result.scalar()?;
        self.each(|index| {
            let start = index as u32 * to.bits();
            let lane = |at: u32| {
                Some(to_bits(source.lane((at / from.bits()) as usize)?, from) >> (at % from.bits()))
            };
            let parts = (0..to.bits()).step_by(from.bits() as usize).map(|at| Some(lane(start + at)? << at));
            let value = from_bits(parts.sum::<Option<u64>>()?, to);
            // Printed as a number, a subnormal could be flushed to zero, and lose the bits that it carries.
            self.undefined_if(match value {
                Value::Float(float) if to == Scalar::Float => (float as f32).is_subnormal(),
                Value::Float(float) => float.is_subnormal(),
                _ => false,
            });
            Some(value)
        })
    }

    fn pack(&self, source: &Constant, stored: Scalar) -> Option<Components> {
        let fields = (0..source.components.len()).map(|index| {
            let float = source.float_lane(index)?;
            let lowest = if stored.is_signed() { -1.0 } else { 0.0 };
            let scaled = f64::from((float.clamp(lowest, 1.0) * scale(stored)) as f32);
            let number = if stored.is_float() { float } else { libm::rint(scaled) };
            Some(to_bits(Value::Float(number).convert(stored), stored) << (index as u32 * stored.bits()))
        });
        let packed = fields.sum::<Option<u64>>()?;
        self.each(|_| Some(Value::Uint(packed)))
    }

    fn unpack(&self, packed: u64, stored: Scalar) -> Option<Components> {
        self.each(|index| {
            let field = from_bits(packed >> (index as u32 * stored.bits()), stored);
            Some(
                field
                    .as_integer()
                    .map_or(field, |number| Value::Float((number as f64 / scale(stored)).max(-1.0))),
            )
        })
    }
}
