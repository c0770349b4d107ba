//! Numbers, written so that they read back with the same bits.

use super::Text;
use crate::types::{Scalar, Value};

pub(crate) fn same_bits(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        _ => a == b,
    }
}

impl Text<'_> {
    pub fn signed(&mut self, value: i64) {
        if value < 0 {
            self.prefix("-");
        }
        self.number(value.unsigned_abs());
    }

    /// With no suffix. A long run of set bits is written in hexadecimal.
    pub fn unsigned(&mut self, value: u64) {
        if value >= 0xffff && value.leading_zeros() + value.count_ones() + value.trailing_zeros() == 64 {
            self.format(format_args!("{value:#x}"));
        } else {
            self.number(value);
        }
    }

    /// The digits of a finite number, with no suffix.
    pub fn float(&mut self, scalar: Scalar, value: f64) {
        if value.is_sign_negative() {
            self.prefix("-");
        }
        let (value, start) = (value.abs(), self.len());
        if value < 1e7 && value == f64::from(value as u32) {
            self.number(value as u64);
            self.push(if self.minify { "." } else { ".0" });
        } else if scalar == Scalar::Double {
            self.format(format_args!("{value:?}"));
        } else {
            self.format(format_args!("{:?}", value as f32));
            // Compilers read a literal as a double first. Rounding twice can miss by one bit, and WGSL refuses
            // a double that lies past the largest float.
            let is_misread = |read: f64| read as f32 != value as f32 || read > f64::from(f32::MAX);
            let text = self.since(start);
            if text.contains('e') && text.parse::<f64>().is_ok_and(is_misread) {
                self.split_off(start);
                self.format(format_args!("{value:?}"));
            }
        }
        if self.minify && value != 0.0 && self.since(start).starts_with("0.") {
            self.remove(start);
        }
    }
}
