//! The optimiser: one pass a file, repeated across all stages until nothing changes.

use crate::ast::Ast;
use crate::pass::Passes;
use crate::target::OutputOptions;

/// Optimises a linked program. `converted` is set for the run after legacy conversion, which must make
/// nothing that the units' language lacks.
pub(crate) fn optimize(_ast: &mut Ast, _options: &OutputOptions, _converted: bool, _passes: &mut Passes<'_>) {
}
