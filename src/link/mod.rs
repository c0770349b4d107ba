//! From validated units to one program.

pub(crate) mod assign;
pub(crate) mod checks;
mod claims;
pub(crate) mod matching;
mod specialize;

pub(crate) use specialize::{OpenConstant, Settings, has_constants, open_constants, specialize};

use crate::ast::{Ast, FnId, UnitId};
use crate::diagnostic::Reports;

pub(crate) fn generate_interface(_: &mut crate::resolve::Resolution<'_>) {}
pub(crate) fn drop_uncalled_shared_functions(_: &mut Ast) {}
pub(crate) fn link_units(_: &mut Ast, _: &mut Reports) {}
pub(crate) fn adopt_functions(_: &mut Ast, _from: UnitId, _into: UnitId) -> Vec<FnId> {
    Vec::new()
}
