//! The extensions that the compiler knows.

use super::Language;

/// Named as in `#extension`, without `GL_`.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Extension {
    ARB_compatibility,
}

impl Extension {
    pub const ALL: &[Extension] = &[Extension::ARB_compatibility];

    /// With `GL_`.
    pub fn name(self) -> &'static str {
        "GL_ARB_compatibility"
    }

    pub fn from_name(name: &str) -> Option<Extension> {
        Extension::ALL.iter().copied().find(|extension| extension.name() == name)
    }

    /// Whether `#extension` can enable this in that version and dialect. Its macro is then defined.
    pub fn is_supported(self, language: &Language) -> bool {
        !language.is_es()
    }

    /// What enabling this also enables.
    pub fn implies(self) -> &'static [Extension] {
        &[]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions([u64; 4]);

impl Extensions {
    pub fn contains(&self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 == 1
    }

    pub fn insert(&mut self, extension: Extension) {
        self.0[extension as usize / 64] |= 1 << (extension as usize % 64);
    }

    pub fn remove(&mut self, extension: Extension) {
        self.0[extension as usize / 64] &= !(1 << (extension as usize % 64));
    }

    pub fn union(self, other: Extensions) -> Extensions {
        Extensions(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |extension| self.contains(*extension))
    }
}
