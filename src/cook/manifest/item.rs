//! TOML values with their places, and the reports for those that are not what was wanted.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use toml::Spanned;
use toml::de::DeValue;

use crate::cook::Value;
use crate::diagnostic::codes::cook::{BAD_VALUE, UNKNOWN_KEY};
use crate::diagnostic::{Report, nearest_name};
use crate::source::{FileId, Span};

/// Reports are large, and the rare case.
pub(super) type Parsed<T> = Result<T, Box<Report>>;

/// The manifest is the only file of its source map.
pub(super) fn span(range: Range<usize>) -> Span {
    Span { file: FileId(0), start: range.start as u32, end: range.end as u32 }
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub key: &'a str,
    pub key_span: Span,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>) -> Item<'a> {
        Item { key: "", key_span: span(0..0), value }
    }

    pub fn span(self) -> Span {
        span(self.value.span())
    }

    pub fn mistake(self, message: impl Into<String>) -> Report {
        Report::new(BAD_VALUE, self.span(), message)
    }

    pub fn expected(self, what: &str) -> Report {
        let found = self.value.get_ref().type_str();
        self.mistake(format!("`{}` takes {what}", self.key)).label(format!("this is a TOML {found}"))
    }

    pub fn bad_key(self, message: impl Display) -> Report {
        Report::new(UNKNOWN_KEY, self.key_span, message.to_string())
    }

    pub fn unknown_key(self, kind: &str, known: &[&str]) -> Report {
        let report = self.bad_key(format!("unknown {kind} `{}`", self.key));
        match nearest_name(self.key, known.iter().copied()) {
            None if known.is_empty() => report,
            None => report.help(format!("expected one of: {}", known.join(", "))),
            near => report.suggest(near),
        }
    }

    /// A table's entries, in the order that they were written.
    pub fn entries(self) -> Parsed<Vec<Item<'a>>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| {
            let example = match self.key {
                "programs" | "target" => format!("[{}.NAME]", self.key),
                key => format!("{key} = {{ NAME = ... }}"),
            };
            self.expected("a table").help(format!("write `{example}`"))
        })?;
        let items =
            table.iter().map(|(key, value)| Item { key: key.get_ref(), key_span: span(key.span()), value });
        Ok(items.sorted_by_key(|item| item.key_span.start).collect())
    }

    pub fn list<T>(self, element: impl FnMut(Item<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        let array = self.value.get_ref().as_array();
        let array = array.ok_or_else(|| self.expected("a list").help("put it in square brackets"))?;
        array.iter().map(|value| Item { value, ..self }).map(element).collect()
    }

    pub fn text(self) -> Parsed<String> {
        Ok(self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))?.to_owned())
    }

    pub fn flag(self) -> Parsed<bool> {
        Ok(self.value.get_ref().as_bool().ok_or_else(|| self.expected("`true` or `false`"))?)
    }

    pub fn integer<T: TryFrom<i64>>(self) -> Parsed<T> {
        let digits = self.value.get_ref().as_integer().ok_or_else(|| self.expected("a whole number"))?;
        let value =
            i64::from_str_radix(digits.as_str(), digits.radix()).ok().and_then(|value| value.try_into().ok());
        Ok(value.ok_or_else(|| self.mistake(format!("this number is out of range for `{}`", self.key)))?)
    }

    pub fn value(self) -> Parsed<Value> {
        match self.value.get_ref() {
            DeValue::Boolean(value) => Ok(Value::Bool(*value)),
            DeValue::Integer(_) => self.integer().map(Value::Integer),
            DeValue::Float(digits) => {
                let value = digits.as_str().parse().ok().filter(|value: &f64| value.is_finite());
                Ok(Value::Float(value.ok_or_else(|| self.mistake("GLSL has no literal for this number"))?))
            }
            DeValue::String(text) if text.contains(['\n', '\r']) => {
                Err(self.mistake("a value must be one line").into())
            }
            DeValue::String(text) => Ok(Value::Text(text.to_string())),
            _ => Err(self.expected("a number, `true`, `false` or text").into()),
        }
    }

    /// A name that `T` parses from. `known` supplies the suggestion.
    pub fn name<T: FromStr<Err: Display>>(self, known: &[&str]) -> Parsed<T> {
        let text = self.value()?.to_string();
        text.parse().map_err(|error: T::Err| self.misspelled(&text, error.to_string(), known).into())
    }

    pub fn misspelled(self, text: &str, message: String, known: &[&str]) -> Report {
        let near = nearest_name(text, known.iter().copied()).map(|name| format!("\"{name}\""));
        self.mistake(message).suggest(near.as_deref())
    }

    /// The key, which must be a GLSL identifier.
    pub fn identifier(self) -> Parsed<String> {
        let is_word = self.key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_word || !self.key.starts_with(|c: char| !c.is_ascii_digit()) {
            return Err(self.bad_key(format!("`{}` is not a GLSL name", self.key)).into());
        }
        Ok(self.key.to_owned())
    }
}
