//! Whether each axis is a macro or a specialisation constant. The front end decides.
//!
//! An axis is a constant wherever the sources, read without a macro of its name, declare one. That may depend on
//! the other axes, so a plan starts from a reading with none of them, and each parse then corrects the guess.

use super::Variant;
use super::manifest::Settings;
use crate::api::Declared;
use crate::diagnostic::codes::driver::UNMATCHED_KEEP;
use crate::target::InputOptions;

/// How an axis reaches the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Macro,
    Constant,
}

/// One for each axis of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Ways(pub Vec<Way>);

impl Ways {
    /// The ways for sources that declare these constants.
    pub fn given(variant: Variant<'_>, constants: &[String]) -> Ways {
        let way =
            |name| if constants.iter().any(|constant| constant == name) { Way::Constant } else { Way::Macro };
        Ways(variant.values().map(|(name, _)| way(name)).collect())
    }

    /// The ways for sources that have errors with these. `read` finds what they declare.
    pub fn declared(&self, variant: Variant<'_>, read: impl Fn(&Ways) -> Declared) -> Ways {
        let declared = read(self);
        let mut found = Ways::given(variant, &declared.constants);
        // A macro garbles the declaration of a constant of its name, so each is left out in turn.
        for axis in (0..self.0.len()).filter(|axis| declared.has_errors && self.0[*axis] == Way::Macro) {
            found.0[axis] = Ways::given(variant, &read(&self.with(axis, Way::Constant)).constants).0[axis];
        }
        found
    }

    pub fn with(&self, axis: usize, way: Way) -> Ways {
        let mut ways = self.clone();
        ways.0[axis] = way;
        ways
    }

    /// Variants with one number here differ only in specialisation constants, and share a parse.
    pub fn macro_set(&self, variant: Variant<'_>) -> u32 {
        variant.number_among(self.0.iter().map(|way| *way == Way::Macro))
    }

    pub fn input_options(&self, settings: &Settings, variant: Variant<'_>) -> InputOptions {
        let mut options = settings.input.clone();
        // The plan has looked at all variants together.
        options.warnings.deny.retain(|name| Some(&**name) != UNMATCHED_KEEP.warning);
        options.warnings.allow.extend(UNMATCHED_KEEP.warning.map(str::to_owned));
        for ((name, value), way) in variant.values().zip(&self.0) {
            options.defines.retain(|(known, _)| known != name);
            options.defines.extend((*way == Way::Macro).then(|| (name.to_owned(), value.macro_text())));
        }
        options
    }

    /// The names and values of the variant's specialisation constants.
    pub fn constants<'v>(&self, variant: Variant<'v>) -> impl Iterator<Item = (&'v str, String)> {
        let constants = variant.values().zip(&self.0).filter(|(_, way)| **way == Way::Constant);
        constants.map(|((name, value), _)| (name, value.to_string()))
    }
}
