//! The rules between units and between stages.

use crate::ast::Ast;
use crate::diagnostic::Reports;

/// Checks that the units of each stage agree. The tree is resolved and valid, and not yet linked.
pub(crate) fn check_units(_ast: &Ast, _reports: &mut Reports) {}

/// Checks that the stages of a linked tree agree, and what only a whole stage can show.
pub(crate) fn check_stages(_ast: &Ast, _reports: &mut Reports) {}
