//! Features of the language, and where each exists.

use super::Availability;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Switch,
}

impl Feature {
    pub fn availability(self) -> &'static Availability {
        &const { Availability::since(130, 300) }
    }

    /// A noun phrase for messages, such as "a `switch` statement".
    pub fn description(self) -> &'static str {
        "a `switch` statement"
    }
}
