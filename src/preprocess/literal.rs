//! The values of numbers and strings.

use std::num::IntErrorKind;

use super::keywords::{ALWAYS, since};
use super::type_names::{DOUBLE, FLOAT_16, INT_16, INT_64, UNSIGNED, small_float_row};
use crate::language::Availability;
use crate::types::{Scalar, Value};

/// Enough for every digit of any `double`.
const LONGEST_NUMBER: usize = 2048;

pub(super) struct Number<'a> {
    pub scalar: Scalar,
    /// An integer is its bits, as a `Uint`.
    pub value: Value,
    pub suffix: &'a str,
    /// Where the suffix may be used.
    pub availability: &'static Availability,
}

/// Reads a number, or says what is wrong with it.
pub(super) fn number(text: &str) -> Result<Number<'_>, String> {
    if text.len() > LONGEST_NUMBER {
        return Err(format!("this number is longer than {LONGEST_NUMBER} characters"));
    }
    if let Some(rest) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
        return integer(text, digits, 16, suffix);
    }
    let is_suffix = |byte: &u8| byte.is_ascii_alphabetic() && !matches!(byte, b'e' | b'E') || *byte == b'_';
    let (digits, suffix) = text.split_at(text.bytes().take_while(|byte| !is_suffix(byte)).count());
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return integer(text, digits, if digits.starts_with('0') { 8 } else { 10 }, suffix);
    }
    let (scalar, availability) = match suffix {
        "" => (Scalar::Float, &ALWAYS),
        "f" | "F" => (Scalar::Float, &const { since(120, 300) }),
        "lf" | "LF" | "Lf" | "lF" => (Scalar::Double, &DOUBLE),
        "hf" | "HF" | "Hf" | "hF" => (Scalar::Float16, &FLOAT_16),
        _ => {
            let mut small = Scalar::ALL.into_iter().filter(|scalar| scalar.is_microscaling());
            let scalar = small.find(|scalar| scalar.prefix().eq_ignore_ascii_case(suffix));
            let scalar =
                scalar.ok_or_else(|| format!("`{suffix}` is not a suffix of floating-point numbers"))?;
            (scalar, small_float_row(scalar).0)
        }
    };
    // A `float` that went through `f64` would be rounded twice.
    let value = if scalar == Scalar::Float { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
    let value = value.map_err(|_| format!("the exponent of `{text}` is not a whole number"))?;
    Ok(Number { scalar, value: Value::Float(value), suffix, availability })
}

fn integer<'a>(text: &str, digits: &str, radix: u32, suffix: &'a str) -> Result<Number<'a>, String> {
    let (scalar, availability) = match suffix {
        "" => (Scalar::Int, &ALWAYS),
        "u" | "U" => (Scalar::Uint, &UNSIGNED),
        "l" | "L" => (Scalar::Int64, &INT_64),
        "ul" | "UL" | "uL" | "Ul" => (Scalar::Uint64, &INT_64),
        "s" | "S" => (Scalar::Int16, &INT_16),
        "us" | "US" | "uS" | "Us" => (Scalar::Uint16, &INT_16),
        "f" | "F" | "lf" | "LF" | "hf" | "HF" => {
            return Err(format!("`{text}` needs a decimal point: write `{digits}.0{suffix}`"));
        }
        _ => return Err(format!("`{text}` is not a number, and a name cannot start with a digit")),
    };
    let bits = scalar.bits();
    match u64::from_str_radix(digits, radix).map_err(|error| *error.kind()) {
        Ok(value) if value <= u64::MAX >> (64 - bits) => {
            Ok(Number { scalar, value: Value::Uint(value), suffix, availability })
        }
        Err(IntErrorKind::Empty) => Err(format!("`{text}` has no hexadecimal digits")),
        Err(IntErrorKind::InvalidDigit) => {
            Err(format!("`{text}` starts with 0, so its digits must be octal"))
        }
        _ => Err(format!("`{text}` does not fit in {bits} bits")),
    }
}

/// The text between a string's quotes, with its escapes undone. An unknown escape stays as it is.
pub(super) fn unescape(quoted: &str) -> String {
    let mut text = String::new();
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let numeric = |skip: usize, radix: u32, most: usize| {
            let digits = escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
            let code = u8::from_str_radix(&escape[skip..skip + digits], radix).ok()?;
            Some((char::from(code), skip + digits))
        };
        let meant = match escape.chars().next() {
            Some('x') => numeric(1, 16, 2),
            Some('0'..='7') => numeric(0, 8, 3),
            Some(literal @ ('\\' | '"' | '\'' | '?')) => Some((literal, 1)),
            letter => {
                letter.and_then(|letter| "abtnvfr".find(letter)).map(|index| (char::from(7 + index as u8), 1))
            }
        };
        let (character, length) = meant.unwrap_or(('\\', 0));
        text.push(character);
        rest = &escape[length..];
    }
    text + rest
}
