//! Reads of a variable that no write can come before.

use super::Linter;
use crate::ast::{ExprId, ExprKind, StmtKind, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::warnings::UNINITIALIZED_READ;
use crate::types::{Direction, Storage};

impl Linter<'_> {
    pub fn lint_first_read(&mut self, id: VarId) {
        let (ast, variable) = (self.ast, &self.ast[id]);
        if variable.initializer.is_some()
            || !matches!(variable.qualifiers.storage, Storage::Local | Storage::Parameter(Direction::Out))
            || ast.types.innermost(ast.type_of(id)).is_opaque()
        {
            return;
        }
        let (mut first_read, mut first_write) = (None::<ExprId>, u32::MAX);
        for used in ast.uses(id) {
            let operation = ast.parent_expr(ast.whole_path(used)).map(|parent| &ast[parent]);
            let access = ast.access(used);
            if let Some(operation) = operation.filter(|_| access.writes()) {
                // A write happens as its operation ends: `x = x + 1.0` reads first.
                first_write = first_write.min(operation.origin.last);
            }
            // An `inout` parameter is often only written.
            let is_read = match operation.map(|operation| operation.kind) {
                Some(ExprKind::Length) => false,
                Some(ExprKind::Call(_) | ExprKind::SubroutineCall) => !access.writes(),
                _ => access.reads(),
            };
            if is_read && first_read.is_none_or(|first| ast[used].origin.first < ast[first].origin.first) {
                first_read = Some(used);
            }
        }
        let Some(read) = first_read.filter(|read| ast[*read].origin.first <= first_write && self.spend())
        else {
            return;
        };
        // In a loop, a later write comes before the next round's read.
        let may_follow_write = ast.outwards(ast.enclosing_stmt(read)).any(|stmt| {
            matches!(ast[stmt].kind, StmtKind::Loop(_))
                && ast[stmt].origin.contains(first_write)
                && !ast[stmt].origin.contains(variable.origin.first)
        });
        if !may_follow_write {
            let message = format!("`{}` is read before anything is written to it", &ast.names[variable.name]);
            self.report(
                Report::new(UNINITIALIZED_READ, ast[read].origin, message)
                    .related(variable.origin, "declared here, with no value"),
            );
        }
    }
}
