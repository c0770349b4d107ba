//! From validated units to one program, in the linked form that `ast` describes.

pub(crate) mod checks;
pub(crate) mod claims;
mod implicit_sizes;
mod interface_generator;
mod linked_form;
pub(crate) mod matching;
mod merge;
mod precise;
mod program_file;
mod specialize;

pub(crate) use interface_generator::generate_interface;
pub(crate) use program_file::complete_stage;
pub(crate) use specialize::{OpenConstant, Settings, has_constants, open_constants, specialize};

use crate::ast::{Ast, FnId, UnitId};
use crate::resolve::resolve;

/// Makes one unit of each stage. The units are valid, and agree with each other.
pub(crate) fn link_units(ast: &mut Ast) {
    ast.units.sort_by_key(|unit| unit.stage);
    ast.unit_ids().for_each(|unit| linked_form::lower_statements(ast, unit));
    linked_form::drop_syntax(ast);
    merge::merge_units(ast);
    ast.unit_ids().for_each(|unit| linked_form::drop_prototypes(ast, unit));
    implicit_sizes::fix_implicit_sizes(ast);
    resolve(ast);
    linked_form::lower_expressions(ast);
    resolve(ast);
    precise::mark_precise(ast);
}

/// Moves the functions of `from`, the last unit, into a linked stage, and removes that unit.
pub(crate) fn adopt_functions(ast: &mut Ast, from: UnitId, into: UnitId) -> Vec<FnId> {
    linked_form::lower_statements(ast, from);
    linked_form::drop_syntax(ast);
    linked_form::drop_prototypes(ast, from);
    linked_form::lower_expressions(ast);
    let functions = ast.definitions(from).collect();
    merge::move_contents(ast, from, into);
    ast.units.pop();
    resolve(ast);
    functions
}
