//! What the specification forbids in one resolved unit, and what it allows but is likely a mistake.
//!
//! [`validate`] is one walk over the unit. `statements` drives it, and each other file adds the rules of one
//! topic to the [`Checker`]. Which versions have a feature or a layout key is not decided here, but by the
//! tables in `language/`.

mod arrays;
mod calls;
mod checker;
mod contents;
mod expressions;
mod feedback;
mod functions;
mod interface;
mod l_values;
mod layout;
mod locations;
mod narrow;
mod offsets;
mod opaque;
mod precision;
mod qualifiers;
mod records;
mod redeclarations;
mod semantics;
mod special;
mod stage;
mod statements;
mod subroutines;
mod switch;
mod variables;
mod vulkan;
mod warnings;

use checker::{Checker, Declaration, Scope};
use contents::Contents;
pub(crate) use warnings::warn;

use crate::ast::{Ast, UnitId};
use crate::diagnostic::Reports;

/// Reports the errors in a unit. It skips whatever resolution left without a type.
pub(crate) fn validate(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let mut checker = Checker::new(ast, unit, reports);
    checker.check_stage_exists();
    checker.check_block(ast[unit].root);
    checker.check_recursion();
    checker.check_subroutine_names();
    checker.check_feedback_buffers();
    checker.check_outputs();
    checker.check_tile_images();
}
