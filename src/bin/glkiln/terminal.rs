//! Standard output and standard error. Nothing here panics when a pipe closes.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::Args;
use glkiln::{Diagnostic, ErrorKind, MessageFormat};

use crate::Failure;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Messages")]
pub(crate) struct Messages {
    /// How diagnostics are written to standard error: human, short or json
    #[arg(long = "message-format", value_name = "FORMAT", default_value = "human")]
    pub(crate) format: MessageFormat,
    /// Whether to colour them. `auto` follows the terminal and NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

impl Messages {
    pub(crate) fn new(format: MessageFormat) -> Messages {
        Messages { format, color: clap::ColorChoice::Auto }
    }

    pub(crate) fn show(self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let choice = match self.color {
            clap::ColorChoice::Auto => AutoStream::choice(&io::stderr()),
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        let end = if self.format == MessageFormat::Human { "\n\n" } else { "\n" };
        let text: String = diagnostics
            .iter()
            .map(|one| one.render(self.format, choice != ColorChoice::Never) + end)
            .collect();
        // With standard error gone there is nobody to tell, and the exit code still says what happened.
        let _ = AutoStream::new(io::stderr(), choice).write_all(text.as_bytes());
    }

    /// Shows why a compile failed.
    pub(crate) fn fail(self, error: &glkiln::Error) -> Failure {
        // The errors matter more than a trace that nobody is reading.
        let _ = print(error.resolver_trace());
        self.show(error.diagnostics());
        if error.kind() == ErrorKind::Usage { Failure::Told } else { Failure::Refused }
    }

    /// A line for people, which would be in the way of a program that reads JSON.
    pub(crate) fn status(self, line: impl Display) {
        if self.format != MessageFormat::Json {
            note(line);
        }
    }
}

/// Writes a line to standard error.
pub(crate) fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes to standard output.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(output_failure)
}

pub(crate) fn output_failure(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Told,
        _ => Failure::usage(format!("cannot write to standard output: {error}")),
    }
}
