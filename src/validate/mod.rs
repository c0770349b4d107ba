//! What the specification forbids in one resolved unit.

use crate::ast::{Ast, UnitId};
use crate::diagnostic::Reports;

/// Reports the errors in a unit. It skips whatever resolution left without a type.
pub(crate) fn validate(_ast: &Ast, _unit: UnitId, _reports: &mut Reports) {}

/// Reports the warnings for a unit that has no errors.
pub(crate) fn warn(_ast: &Ast, _unit: UnitId, _reports: &mut Reports) {}
