//! Writes GLSL.

use crate::ast::{Ast, Changes, UnitId};
use crate::names::Names;
use crate::target::OutputOptions;

/// Prints one stage of a linked program in the unit's language.
pub(crate) fn emit(_ast: &Ast, _unit: UnitId, _names: &Names, _options: &OutputOptions) -> String {
    String::new()
}

/// Adds qualified temporaries where the text would compute at less than the recorded precision.
pub(crate) fn restore_precision(_ast: &mut Ast) -> Changes {
    Changes::empty()
}
