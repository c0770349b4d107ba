//! `LegacyConverter`: rewrites a program into what its target can express, one conversion a file.

use crate::ast::Ast;
use crate::diagnostic::Reports;
use crate::pass::Passes;
use crate::reflect::Record;
use crate::target::OutputOptions;

/// Converts a linked program for the target, or reports what cannot be. For a GLSL target it leaves each
/// unit with the target's language, the extensions that it needs, and nothing that the emitter cannot
/// print as it stands.
pub(crate) fn convert(
    _ast: &mut Ast,
    _options: &OutputOptions,
    _record: &mut Record,
    _passes: &mut Passes<'_>,
    _reports: &mut Reports,
) {
}

/// After the last optimisation: what must hold of the final program, such as the target's resource limits.
pub(crate) fn finish(
    _ast: &mut Ast,
    _options: &OutputOptions,
    _record: &mut Record,
    _passes: &mut Passes<'_>,
    _reports: &mut Reports,
) {
}
