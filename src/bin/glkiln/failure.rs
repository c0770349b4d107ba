//! How a command fails.

use std::fmt::Display;

use crate::terminal;

/// Why the command did not finish its work.
pub(crate) enum Failure {
    /// Exit 1. The reason, most often an error in a shader, has been shown.
    Refused,
    /// Exit 2, with this message.
    Usage(String),
    /// Exit 2, with nothing left to say.
    Told,
}

impl Failure {
    pub(crate) fn usage(message: impl Display) -> Failure {
        Failure::Usage(message.to_string())
    }

    /// Says what is left to say.
    pub(crate) fn told(self) -> Failure {
        let Failure::Usage(message) = self else { return self };
        terminal::note(format!("error: {message}"));
        Failure::Told
    }
}
