//! Writes SPIR-V.

use crate::ast::Ast;
use crate::diagnostic::Reports;
use crate::names::Names;
use crate::pass::Passes;
use crate::reflect::{Record, Reflection};
use crate::target::OutputOptions;

/// Rewrites a program into what SPIR-V, and for the bridged targets naga, can take. It runs after
/// `legacy::convert` and before the last optimisation.
pub(crate) fn prepare(
    _ast: &mut Ast,
    _options: &OutputOptions,
    _record: &mut Record,
    _passes: &mut Passes<'_>,
    _reports: &mut Reports,
) {
}

/// The bytes of each unit's output: a module, or the UTF-8 text that naga writes from it.
pub(crate) fn emit(
    _ast: &Ast,
    _names: &Names,
    _options: &OutputOptions,
    _reflection: Option<&mut Reflection>,
    _reports: &mut Reports,
) -> Vec<Vec<u8>> {
    Vec::new()
}
