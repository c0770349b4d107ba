//! What the manifest and the command line share.

use crate::reflect::Reflection;
use crate::target::{Limits, UnknownName};

impl Limits {
    /// Sets a limit by the name of its field.
    pub fn set(&mut self, name: &str, value: usize) -> Result<(), UnknownName> {
        match name {
            "source_bytes" => self.source_bytes = value,
            "include_depth" => self.include_depth = value,
            "macro_tokens" => self.macro_tokens = value,
            "nesting" => self.nesting = value,
            "array_size" => self.array_size = value.try_into().unwrap_or(u32::MAX),
            "constant_size" => self.constant_size = value,
            "inlining_growth" => self.inlining_growth = value,
            "variants" => self.variants = value,
            "diagnostics" => self.diagnostics = value,
            _ => {
                let known = "source_bytes, include_depth, macro_tokens, nesting, array_size, constant_size, \
                             inlining_growth, variants or diagnostics";
                return Err(UnknownName::new("limit", name, known));
            }
        }
        Ok(())
    }
}

impl Reflection {
    /// The text of the file that `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reflection holds only text and numbers") + "\n"
    }
}
