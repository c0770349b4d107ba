//! The values and encodings of `bfloat16_t` and the floats of 8 bits or fewer.

use super::Scalar;

/// A format with a sign, an exponent and a fraction.
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    largest: f64,
    /// What a larger magnitude becomes.
    overflow: f64,
}

impl Format {
    fn of(scalar: Scalar) -> Format {
        let (exponent_bits, fraction_bits, largest, overflow) = match scalar {
            Scalar::BFloat16 => (8, 7, half::bf16::MAX.to_f64(), f64::INFINITY),
            Scalar::E5m2 => (5, 2, 57344.0, f64::INFINITY),
            Scalar::E4m3 => (4, 3, 448.0, f64::NAN),
            Scalar::E3m2 => (3, 2, 28.0, 28.0),
            Scalar::E2m3 => (2, 3, 7.5, 7.5),
            _ => (2, 1, 6.0, 6.0),
        };
        Format { exponent_bits, fraction_bits, largest, overflow }
    }

    fn lowest_exponent(&self) -> i32 {
        2 - (1 << (self.exponent_bits - 1))
    }

    /// The exponent that a magnitude is stored with, and the distance between its neighbours.
    fn scale(&self, magnitude: f64) -> (i32, f64) {
        let exponent = libm::ilogb(magnitude).max(self.lowest_exponent());
        (exponent, libm::ldexp(1.0, exponent - self.fraction_bits as i32))
    }
}

/// The nearest value that the type has. A tie goes to the even one.
pub(super) fn nearest(scalar: Scalar, value: f64) -> f64 {
    match scalar {
        Scalar::Ue8m0 if value.is_nan() => value,
        Scalar::Ue8m0 => {
            let value = value.clamp(libm::ldexp(1.0, -127), libm::ldexp(1.0, 127));
            let below = libm::ldexp(1.0, libm::ilogb(value));
            below * libm::rint(value / below)
        }
        _ if value.is_nan() && scalar.is_microscaling() => 0.0,
        Scalar::Mxint8 => libm::rint(value * 64.0).clamp(-128.0, 127.0) / 64.0 + 0.0,
        _ if value.is_nan() => value,
        _ => {
            let format = Format::of(scalar);
            let magnitude = value.abs().min(2.0 * format.largest);
            let (_, step) = format.scale(magnitude);
            let rounded = libm::rint(magnitude / step) * step;
            if rounded > format.largest { format.overflow } else { rounded }.copysign(value)
        }
    }
}

/// The bits of a value that the type has.
pub(crate) fn encode(scalar: Scalar, value: f64) -> u32 {
    match scalar {
        Scalar::Ue8m0 if value.is_nan() => 0xff,
        Scalar::Ue8m0 => (libm::ilogb(value) + 127) as u32,
        Scalar::Mxint8 => (value * 64.0) as i8 as u8 as u32,
        _ => {
            let format = Format::of(scalar);
            let sign = 1 << (scalar.bits() - 1);
            let magnitude = if value.is_nan() {
                sign - 1
            } else if value.is_infinite() {
                sign - (1 << format.fraction_bits)
            } else {
                // The fraction's leading 1 carries into the exponent, and a subnormal has none.
                let (exponent, step) = format.scale(value.abs());
                (((exponent - format.lowest_exponent()) as u32) << format.fraction_bits)
                    + (value.abs() / step) as u32
            };
            magnitude | if value.is_sign_negative() { sign } else { 0 }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bfloat16_keeps_its_bits() {
        for bits in (0..=u16::MAX).filter(|bits| !half::bf16::from_bits(*bits).is_nan()) {
            let value = half::bf16::from_bits(bits).to_f64();
            assert_eq!(encode(Scalar::BFloat16, nearest(Scalar::BFloat16, value)), u32::from(bits));
        }
    }

    #[test]
    fn the_limits_of_each_format_have_the_published_bits() {
        let cases = [
            (Scalar::E5m2, 57344.0, 0x7b),
            (Scalar::E5m2, 1e6, 0x7c),
            (Scalar::E4m3, 448.0, 0x7e),
            (Scalar::E4m3, 500.0, 0x7f),
            (Scalar::E4m3, 0.001953125, 0x01),
            (Scalar::E3m2, -100.0, 0x3f),
            (Scalar::E2m3, 0.125, 0x01),
            (Scalar::E2m1, 2.5, 0x4),
            (Scalar::E2m1, -6.0, 0xf),
            (Scalar::Ue8m0, 1.0, 0x7f),
            (Scalar::Mxint8, -1.0, 0xc0),
        ];
        for (scalar, value, bits) in cases {
            assert_eq!(encode(scalar, nearest(scalar, value)), bits, "{value} as {scalar:?}");
        }
    }
}
