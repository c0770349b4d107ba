//! Axes, their values, and the numbering of variants.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

/// One value of a variant axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`, which a macro takes as 1 or 0.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Float(f64),
    /// GLSL text, such as a macro's replacement.
    Text(String),
}

impl Value {
    pub(super) fn macro_text(&self) -> String {
        match self {
            Value::Bool(value) => u8::from(*value).to_string(),
            _ => self.to_string(),
        }
    }

    /// Equality in which `true` is 1 and 1 is 1.0, as they are to a shader.
    pub(super) fn means(&self, other: &Value) -> bool {
        let number = |value: &Value| match *value {
            Value::Bool(value) => Some(f64::from(value)),
            Value::Integer(value) => Some(value as f64),
            Value::Float(value) => Some(value),
            Value::Text(_) => None,
        };
        match (self, other) {
            (Value::Text(_), _) | (Value::Integer(_), Value::Integer(_)) => self == other,
            _ => number(self) == number(other),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => write!(f, "{value}"),
            Value::Integer(value) => write!(f, "{value}"),
            Value::Float(value) => write!(f, "{value:?}"),
            Value::Text(value) => f.write_str(value),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {
        $(impl From<$from> for Value {
            fn from(value: $from) -> Value {
                Value::$variant(value.into())
            }
        })*
    };
}
value_from!(bool => Bool, i32 => Integer, u32 => Integer, i64 => Integer, f64 => Float, &str => Text);

/// A macro or specialisation constant, and the values that it is cooked with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Axis {
    /// Its name in the sources.
    pub name: String,
    /// Its values, in the manifest's order.
    pub values: Vec<Value>,
}

impl Axis {
    /// Values are found by search, so this bounds the time to read a manifest or an index.
    pub(super) const MOST_VALUES: usize = 4096;

    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        self.values.iter().position(|known| known.means(value))
    }
}

/// One value for each axis of a program. It prints as `SKINNED = 1, use_fog = false`.
///
/// Variants are numbered as digits are, with the last axis the fastest, so a large cook holds only numbers.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub(super) axes: &'a [Axis],
    pub(super) number: u32,
}

impl<'a> Variant<'a> {
    /// How many variants the axes span, if they can be numbered.
    pub(super) fn count(axes: &[Axis]) -> Option<u32> {
        axes.iter().try_fold(1u32, |count, axis| count.checked_mul(axis.values.len().try_into().ok()?))
    }

    /// The variant in which each axis has the value that `value_of` gives for its name.
    pub(super) fn find<'v>(
        axes: &'a [Axis],
        value_of: impl Fn(&str) -> Option<&'v Value>,
    ) -> Option<Variant<'a>> {
        let number = axes.iter().try_fold(0, |number, axis| {
            Some(number * axis.values.len() + axis.position(value_of(&axis.name)?)?)
        })?;
        Some(Variant { axes, number: number as u32 })
    }

    /// For each axis, the position of this variant's value.
    pub(super) fn positions(self) -> impl Iterator<Item = usize> + 'a {
        let mut step = Variant::count(self.axes).unwrap_or(u32::MAX) as usize;
        self.axes.iter().map(move |axis| {
            step /= axis.values.len();
            self.number as usize / step % axis.values.len()
        })
    }

    /// A number that variants share if they agree on the `chosen` axes.
    pub(super) fn number_among(self, chosen: impl Iterator<Item = bool>) -> u32 {
        let axes = self.axes.iter().zip(self.positions()).zip(chosen).filter(|(_, is_chosen)| *is_chosen);
        axes.fold(0, |number, ((axis, position), _)| number * axis.values.len() + position) as u32
    }

    /// Each axis's name and value.
    pub fn values(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.axes.iter().zip(self.positions()).map(|(axis, position)| (&*axis.name, &axis.values[position]))
    }
}

impl fmt::Display for Variant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}",
            self.values().format_with(", ", |(name, value), f| f(&format_args!("{name} = {value}")))
        )
    }
}

impl Serialize for Variant<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values())
    }
}
