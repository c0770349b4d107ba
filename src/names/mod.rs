//! Legal, readable spellings for a target.

use crate::ast::Ast;
use crate::target::OutputOptions;

/// The spelling of every variable, function, struct and member of a program.
pub(crate) struct Names {}

pub(crate) fn choose_names(_ast: &Ast, _options: &OutputOptions) -> Names {
    Names {}
}
