//! Legal, readable spellings for a target.

use crate::ast::{Ast, FnId, VarId};
use crate::target::OutputOptions;
use crate::types::StructId;

/// The spelling of every variable, function, struct and member of a program.
pub(crate) struct Names {}

impl Names {
    /// Empty for a block with no instance name.
    pub fn variable<'a>(&'a self, ast: &'a Ast, variable: VarId) -> &'a str {
        &ast.names[ast[variable].name]
    }

    pub fn function<'a>(&'a self, ast: &'a Ast, function: FnId) -> &'a str {
        &ast.names[ast[function].name]
    }

    /// The name of a struct or of an interface block.
    pub fn structure<'a>(&'a self, ast: &'a Ast, id: StructId) -> &'a str {
        &ast.names[ast.types[id].name]
    }

    pub fn member<'a>(&'a self, ast: &'a Ast, id: StructId, index: usize) -> &'a str {
        &ast.names[ast.types[id].members[index].name]
    }
}

pub(crate) fn choose_names(_ast: &Ast, _options: &OutputOptions) -> Names {
    Names {}
}
