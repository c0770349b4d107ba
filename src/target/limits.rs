//! Bounds on the compiler's own work.

use crate::language::UnknownName;

/// How much input the compiler takes on. Past a limit it gives an error at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of source in one compilation unit, with its includes.
    pub source_bytes: usize,
    /// Files open at once through `#include`.
    pub include_depth: usize,
    /// Tokens that macros may produce in one compilation unit.
    pub macro_tokens: usize,
    /// Depth of brackets, braces, nested statements and nested types.
    pub nesting: usize,
    /// Elements in one dimension of an array.
    pub array_size: u32,
    /// Scalars in one constant value, and members in one struct with those of the structs in it.
    pub constant_size: usize,
    /// Nodes that inlining and unrolling may add to one stage.
    pub inlining_growth: usize,
    /// Variants of one program in a manifest.
    pub variants: usize,
    /// Diagnostics reported by one run.
    pub diagnostics: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            source_bytes: 8 << 20,
            include_depth: 64,
            macro_tokens: 2 << 20,
            nesting: 256,
            array_size: 1 << 24,
            constant_size: 1 << 18,
            inlining_growth: 100_000,
            variants: 1 << 20,
            diagnostics: 100,
        }
    }
}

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
