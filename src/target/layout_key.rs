//! The keys of `layout(...)`.

/// Named as in GLSL, in PascalCase: `RowMajor`, `LocalSizeXId`, `Rgba32f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LayoutKey {
    Location,
    ConstantId,
}

impl LayoutKey {
    /// Ignores case. The versions in which case matters are checked by validation.
    pub fn from_name(name: &str) -> Option<LayoutKey> {
        name.eq_ignore_ascii_case("location").then_some(LayoutKey::Location)
    }

    pub fn name(self) -> &'static str {
        "location"
    }

    /// Whether it is written `key = value`.
    pub fn takes_value(self) -> bool {
        true
    }

    /// Whether the two are alternatives of which the later wins, as `std140` and `std430` are.
    pub fn displaces(self, other: LayoutKey) -> bool {
        self == other
    }
}
