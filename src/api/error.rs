//! How a compile fails.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::compiler::Run;
use crate::diagnostic::codes::driver::INTERNAL;
use crate::diagnostic::{Diagnostic, Report};
use crate::source::{Interner, Origin, SourceMap};

/// Why a compile failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader has errors, or the target cannot express it.
    Shader,
    /// The request makes no sense, whatever the shader says.
    Usage,
    /// A fault in glkiln.
    Internal,
}

/// A failed compile. It prints as its diagnostics.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    trace: String,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The errors, of which there is at least one, with the warnings found before them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What the resolvers settled, if [`InputOptions::trace_resolve`](crate::InputOptions) asked.
    pub fn resolver_trace(&self) -> &str {
        &self.trace
    }

    pub(crate) fn new(diagnostics: Vec<Diagnostic>, trace: String) -> Error {
        Error { kind: ErrorKind::Shader, diagnostics, trace }
    }

    pub(crate) fn placeless(kind: ErrorKind, report: &Report) -> Error {
        let diagnostic = Diagnostic::new(report, &SourceMap::default(), &Interner::default());
        Error { kind, diagnostics: vec![diagnostic], trace: String::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and turns a panic inside it into an error that says where the compiler was.
pub(super) fn guarded<T>(run: &mut Run, work: impl FnOnce(&mut Run) -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(|| work(run))).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message =
            format!("glkiln failed in `{}`, on `{}`: {}", run.pass, run.file, cause.unwrap_or("no message"));
        let report = Report::new(INTERNAL, Origin::NONE, message)
            .help("this is a fault in glkiln: please report it with the shader and the options");
        Err(Error::placeless(ErrorKind::Internal, &report))
    })
}
