//! From validated units to one program, in the linked form that `ast` describes.

pub(crate) mod assign;
pub(crate) mod checks;
mod claims;
mod implicit_sizes;
mod interface_generator;
mod lower;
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
    ast.unit_ids().for_each(|unit| lower::lower_statements(ast, unit));
    lower::drop_syntax(ast);
    merge::merge_units(ast);
    ast.unit_ids().for_each(|unit| lower::drop_prototypes(ast, unit));
    implicit_sizes::fix_implicit_sizes(ast);
    resolve(ast);
    lower::lower_expressions(ast);
    resolve(ast);
    precise::mark_precise(ast);
}

/// Moves the functions of `from`, the last unit, into a linked stage, and removes that unit.
pub(crate) fn adopt_functions(ast: &mut Ast, from: UnitId, into: UnitId) -> Vec<FnId> {
    lower::lower_statements(ast, from);
    lower::drop_syntax(ast);
    lower::drop_prototypes(ast, from);
    lower::lower_expressions(ast);
    let functions = ast.definitions(from).collect();
    merge::move_contents(ast, from, into);
    ast.units.pop();
    resolve(ast);
    functions
}
