//! How a compile fails.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::ast::Ast;
use crate::compiler::Run;
use crate::diagnostic::codes::driver::INTERNAL;
use crate::diagnostic::{Diagnostic, Report};
use crate::source::{Interner, SourceMap};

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

impl Run {
    /// The warnings of a run that succeeded, or all the diagnostics of one that failed.
    pub(super) fn conclude(&mut self, ast: &mut Ast) -> Result<Vec<Diagnostic>, Error> {
        let diagnostics = self.take_diagnostics(ast);
        match diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(Error::new(diagnostics, std::mem::take(&mut ast.trace))),
            false => Ok(diagnostics),
        }
    }
}

/// Runs `work`, and turns a panic inside it into an error that says where the compiler was.
pub(super) fn guarded<T>(
    ast: &mut Ast,
    run: &mut Run,
    work: impl FnOnce(&mut Ast, &mut Run) -> Result<T, Error>,
) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(|| work(ast, run))).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message =
            format!("glkiln failed in `{}`, on `{}`: {}", run.pass, run.file, cause.unwrap_or("no message"));
        let report = Report::new(INTERNAL, ast.focus.get(), message)
            .label("it was last working on this")
            .help("this is a fault in glkiln: please report it with the shader and the options");
        let diagnostics = vec![Diagnostic::new(&report, &ast.sources, &ast.names)];
        Err(Error { kind: ErrorKind::Internal, diagnostics, trace: String::new() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Compiler, Source};

    #[test]
    fn a_panic_becomes_an_error_with_the_pass_the_file_and_the_construct() {
        let source = Source::new("a.frag", "void main() {\n    discard;\n}");
        let (mut ast, _) = Compiler::default().analyze(&[source]).unwrap();
        let mut run = Run::new(&ast);
        let error = guarded::<()>(&mut ast, &mut run, |ast, run| {
            run.phase("planted", |_| panic!("{} statements", ast.all_statements(ast.units[0].root).count()))
        })
        .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        let text = error.to_string();
        assert!(text.contains("glkiln failed in `planted`, on `a.frag`: 2 statements"), "{text}");
        assert!(text.contains("a.frag:2:5"), "{text}");
    }
}
