//! The walk over statements, and the rules of control flow.

use super::{Checker, Scope};
use crate::ast::{BlockId, ExprId, FnId, StmtId, StmtKind, SyntaxStmt, VariableFlags};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{RETURN_VALUE, STRAY_JUMP, WRONG_STAGE};
use crate::language::{Feature, Stage};
use crate::source::Origin;
use crate::support::deeper;
use crate::types::Type;

/// Where the walk stands in a function.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    pub function: Option<FnId>,
    pub loops: u32,
    pub switches: u32,
    pub branches: u32,
    /// The last `return` so far.
    pub returned: Option<Origin>,
    /// The calls so far that begin and end the fragment interlock.
    pub interlock: [Option<Origin>; 2],
}

impl Checker<'_> {
    pub fn check_block(&mut self, block: BlockId) {
        deeper(|| self.ast.statements(block).for_each(|stmt| self.check_statement(stmt)));
    }

    fn check_statement(&mut self, stmt: StmtId) {
        let ast = self.ast;
        let origin = ast[stmt].origin;
        self.move_to(origin);
        if !ast[stmt].hints.is_empty() {
            self.check_hints(stmt);
        }
        let scope = if self.flow.function.is_some() { Scope::Local } else { Scope::Global };
        match ast[stmt].kind {
            StmtKind::Declare(variable) if ast[variable].flags.contains(VariableFlags::DECLARED_IN_PLACE) => {
                if self.stage == Stage::Mesh {
                    self.error(
                        WRONG_STAGE,
                        origin,
                        "an output of a mesh stage is an array, and belongs at file scope",
                    );
                }
                self.check_variable(variable, Scope::Global);
            }
            StmtKind::Declare(variable) => self.check_variable(variable, scope),
            StmtKind::Function(function) => self.check_function(function),
            StmtKind::Expr(expr) => self.check_expression(expr),
            StmtKind::Block(block) => self.check_block(block),
            StmtKind::If { condition, .. } => {
                self.check_expression(condition);
                self.flow.branches += 1;
                ast[stmt].kind.blocks().for_each(|block| self.check_block(block));
                self.flow.branches -= 1;
            }
            StmtKind::Loop(parts) => {
                parts.init.into_iter().for_each(|block| self.check_block(block));
                self.flow.loops += 1;
                ast[stmt].kind.exprs().for_each(|expr| self.check_expression(expr));
                self.check_block(parts.body);
                self.flow.loops -= 1;
            }
            StmtKind::Switch { selector, body } => {
                self.check_expression(selector);
                self.check_switch(selector, body);
                self.flow.switches += 1;
                self.check_block(body);
                self.flow.switches -= 1;
            }
            StmtKind::Case(value) => {
                value.into_iter().for_each(|expr| self.check_expression(expr));
                self.check_label_place(stmt);
            }
            StmtKind::Break if self.flow.loops + self.flow.switches == 0 => {
                self.error(STRAY_JUMP, origin, "`break` is outside any loop or `switch`");
            }
            StmtKind::Continue if self.flow.loops == 0 => {
                self.error(STRAY_JUMP, origin, "`continue` is outside any loop");
            }
            StmtKind::Break | StmtKind::Continue => {}
            StmtKind::Return(value) => self.check_return(value, origin),
            StmtKind::Discard => self.check_in_fragment_stage("discard", origin),
            StmtKind::Demote => {
                self.require(Feature::Demote, origin);
                self.check_in_fragment_stage("demote", origin);
            }
            StmtKind::TerminateInvocation => {
                self.require(Feature::TerminateInvocation, origin);
                self.check_in_fragment_stage("terminateInvocation", origin);
            }
            StmtKind::Syntax(SyntaxStmt::Precision(id)) => self.check_default_precision(&ast[id]),
            StmtKind::Syntax(SyntaxStmt::Type(id)) => self.check_lone_type(id, scope),
            StmtKind::Syntax(SyntaxStmt::Defaults(id)) => self.check_defaults(&ast[id], scope),
            StmtKind::Syntax(SyntaxStmt::Requalify(id)) => self.check_requalification(stmt, &ast[id]),
        }
    }

    fn check_in_fragment_stage(&mut self, keyword: &str, origin: Origin) {
        if self.stage != Stage::Fragment {
            let message =
                format!("`{keyword}` belongs in a fragment stage, and this is a {} stage", self.stage);
            self.error(WRONG_STAGE, origin, message);
        }
    }

    fn check_return(&mut self, value: Option<ExprId>, origin: Origin) {
        let ast = self.ast;
        value.into_iter().for_each(|expr| self.check_expression(expr));
        self.flow.returned = Some(origin);
        let Some(function) = self.flow.function.map(|function| &ast[function]) else { return };
        let name = &ast.names[function.name];
        let message = match (function.result, value) {
            // Resolution reports a value of any other type.
            (Some(Type::Void), Some(value)) if ast[value].ty == Some(Type::Void) => {
                format!("`{name}` is `void`, so its `return` takes no value")
            }
            (Some(result), None) if result != Type::Void => {
                format!("`return` needs a value, since `{name}` returns `{}`", ast.type_name(result))
            }
            _ => return,
        };
        self.report(Report::new(RETURN_VALUE, origin, message).related(function.origin, "declared here"));
    }
}
