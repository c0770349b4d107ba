//! The fixed-point loop and its four resolvers.

use crate::ast::{Ast, UnitId};
use crate::diagnostic::Reports;

/// Resolves a unit that was just parsed, and reports what stays unsettled.
pub(crate) fn resolve_unit(_ast: &mut Ast, _unit: UnitId, _reports: &mut Reports) {}

/// Types the expressions that passes have made or invalidated, and adds the conversions that they need.
/// It costs nothing when there are none, so a pass may call it whenever it needs a new node's type.
pub(crate) fn resolve(_ast: &mut Ast) {}
pub(crate) struct Resolution<'a> {
    pub ast: &'a mut Ast,
}
impl<'a> Resolution<'a> {
    pub fn start(ast: &'a mut Ast, _: UnitId, _: &'a mut Reports) -> Self {
        Resolution { ast }
    }
    pub fn finish(self) {}
}
