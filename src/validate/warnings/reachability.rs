//! The walk over statements, which finds code that cannot run and functions that can end without a value.

use super::Linter;
use crate::analysis::exits::Exits;
use crate::ast::{BlockId, FnId, StmtId, StmtKind};
use crate::diagnostic::Report;
use crate::diagnostic::codes::warnings::{MISSING_RETURN, UNREACHABLE_CODE};
use crate::source::Origin;
use crate::support::deeper;
use crate::types::Type;

impl Linter<'_> {
    pub fn lint_file_scope(&mut self) {
        let ast = self.ast;
        for stmt in ast.statements(self.unit.root) {
            match ast[stmt].kind {
                StmtKind::Declare(variable) => self.lint_global(variable),
                StmtKind::Function(function) => self.lint_function(function),
                _ => {}
            }
        }
    }

    fn lint_function(&mut self, id: FnId) {
        let ast = self.ast;
        let function = &ast[id];
        let Some(body) = function.body else { return };
        self.lint_unused_function(function);
        function.parameters.iter().for_each(|parameter| self.lint_first_read(*parameter));
        if self.lint_block(body).goes_on() && function.result != Some(Type::Void) {
            let message = format!("`{}` can end without returning a value", &ast.names[function.name]);
            let report = Report::new(MISSING_RETURN, Origin::token(ast[body].origin.last), message);
            self.report(report.label("control can reach here").related(function.origin, "declared here"));
        }
    }

    fn lint_block(&mut self, block: BlockId) -> Exits {
        let ast = self.ast;
        let mut exits = Exits::NEXT;
        // The statement that control cannot pass, until what follows it has been reported.
        let mut barrier = None;
        for stmt in ast.statements(block) {
            match (ast[stmt].kind, barrier) {
                (StmtKind::Case(_), _) => barrier = None,
                // People write these after a jump out of habit, and to satisfy compilers that look less hard.
                (StmtKind::Break | StmtKind::Return(_), _) | (_, None) => {}
                (_, Some(jump)) => {
                    let report = Report::new(UNREACHABLE_CODE, ast[stmt].origin, "this code can never run");
                    self.report(report.related(jump, "control never gets past this"));
                    barrier = None;
                }
            }
            let own = deeper(|| self.lint_statement(stmt));
            if exits.goes_on() {
                barrier = (!own.goes_on()).then_some(ast[stmt].origin);
            }
            exits = exits.followed_by(ast[stmt].kind, own);
        }
        exits
    }

    fn lint_statement(&mut self, stmt: StmtId) -> Exits {
        let ast = self.ast;
        let origin = ast[stmt].origin;
        if matches!(ast[stmt].kind, StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Switch { .. })
            && !self.conditionals.last().is_some_and(|outer| outer.contains(origin.first))
        {
            self.conditionals.push(origin);
        }
        if let StmtKind::Declare(variable) = ast[stmt].kind {
            self.lint_local(variable);
        }
        ast.exits_given(stmt, |block| self.lint_block(block))
    }
}
