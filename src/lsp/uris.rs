//! Editors send URIs with raw spaces, brackets and accents, which the protocol's types refuse.
//!
//! Such a URI is escaped as it comes in, and given back as the editor spelled it, since editors compare the text.

use std::collections::HashMap;

use lsp_types::Uri;
use serde_json::Value;

/// The editor's own spelling of each URI that had to be escaped.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn escape(&mut self, message: &mut Value) {
        each_uri(message, &mut |uri| {
            if uri.parse::<Uri>().is_err() {
                let written = std::mem::replace(uri, escape(uri));
                self.0.insert(uri.clone(), written);
            } else {
                self.0.remove(uri);
            }
        });
    }

    pub fn restore(&self, message: &mut Value) {
        if !self.0.is_empty() {
            each_uri(message, &mut |uri| {
                self.0.get(uri).into_iter().for_each(|written| uri.clone_from(written))
            });
        }
    }
}

/// Escapes what RFC 3986 allows in no path or query.
pub(super) fn escape(uri: &str) -> String {
    let bytes = uri.as_bytes();
    let spell = |(at, byte): (usize, &u8)| {
        let is_escape =
            || bytes.get(at + 1..at + 3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
        match byte.is_ascii_alphanumeric()
            || b"-._~!$&'()*+,;=:@/?".contains(byte)
            || *byte == b'%' && is_escape()
        {
            true => char::from(*byte).to_string(),
            false => format!("%{byte:02X}"),
        }
    };
    bytes.iter().enumerate().map(spell).collect()
}

fn each_uri(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_uri(item, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| match (&**key, field) {
            ("uri", Value::String(uri)) => visit(uri),
            // The edits of a rename or a fix, by document.
            ("changes", Value::Object(edits)) => {
                for (mut uri, list) in std::mem::take(edits) {
                    visit(&mut uri);
                    edits.insert(uri, list);
                }
            }
            (_, field) => each_uri(field, visit),
        }),
        _ => {}
    }
}
