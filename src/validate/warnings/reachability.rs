//! The walk over statements, which finds code that cannot run and functions that can end without a value.

use super::Linter;
use crate::ast::{BlockId, FnId, Loop, LoopKind, StmtId, StmtKind, deeper};
use crate::diagnostic::Report;
use crate::diagnostic::codes::warnings::{MISSING_RETURN, UNREACHABLE_CODE};
use crate::source::Origin;
use crate::types::{Constant, Type};

bitflags::bitflags! {
    /// The ways in which control can leave a statement and stay in its function.
    #[derive(Clone, Copy, PartialEq)]
    struct Exits: u8 {
        const NEXT = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
    }
}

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
        if self.lint_block(body).contains(Exits::NEXT) && function.result != Some(Type::Void) {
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
                (StmtKind::Case(_), _) => (exits, barrier) = (exits | Exits::NEXT, None),
                // People write these after a jump out of habit, and to satisfy compilers that look less hard.
                (StmtKind::Break | StmtKind::Return(_), _) | (_, None) => {}
                (_, Some(jump)) => {
                    let report = Report::new(UNREACHABLE_CODE, ast[stmt].origin, "this code can never run");
                    self.report(report.related(jump, "control never gets past this"));
                    barrier = None;
                }
            }
            let own = deeper(|| self.lint_statement(stmt));
            if exits.contains(Exits::NEXT) {
                exits = (exits - Exits::NEXT) | own;
                barrier = (!own.contains(Exits::NEXT)).then_some(ast[stmt].origin);
            }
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
        match ast[stmt].kind {
            StmtKind::Declare(variable) => {
                self.lint_local(variable);
                Exits::NEXT
            }
            StmtKind::Block(block) => self.lint_block(block),
            StmtKind::If { then, otherwise, .. } => {
                self.lint_block(then) | otherwise.map_or(Exits::NEXT, |block| self.lint_block(block))
            }
            StmtKind::Loop(parts) => self.lint_loop(parts),
            StmtKind::Switch { body, .. } => {
                let exits = self.lint_block(body);
                let has_default = ast.statements(body).any(|label| ast[label].kind == StmtKind::Case(None));
                let goes_on = exits.intersects(Exits::NEXT | Exits::BREAK) || !has_default;
                (exits & Exits::CONTINUE) | if goes_on { Exits::NEXT } else { Exits::empty() }
            }
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) | StmtKind::Discard | StmtKind::TerminateInvocation => Exits::empty(),
            _ => Exits::NEXT,
        }
    }

    fn lint_loop(&mut self, parts: Loop) -> Exits {
        parts.init.into_iter().for_each(|init| _ = self.lint_block(init));
        let exits = self.lint_block(parts.body);
        let is_endless = parts
            .condition
            .is_none_or(|test| self.ast.constant(test).and_then(Constant::as_bool) == Some(true));
        let reaches_test = parts.kind != LoopKind::DoWhile || exits.intersects(Exits::NEXT | Exits::CONTINUE);
        if exits.contains(Exits::BREAK) || reaches_test && !is_endless { Exits::NEXT } else { Exits::empty() }
    }
}
