//! Diagnostics as the library's users see them.

use super::Report;
use crate::source::{Interner, SourceMap};

/// An error or a warning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable code, such as `E0312`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
}

impl Diagnostic {
    pub(crate) fn new(report: &Report, _sources: &SourceMap, _names: &Interner) -> Diagnostic {
        Diagnostic { code: report.code.id, message: report.message.clone() }
    }
}
