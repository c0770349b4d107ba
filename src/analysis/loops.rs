//! Loops that count.

use crate::ast::{Ast, BinaryOp, Constness, ExprId, ExprKind, Loop, StmtKind, VarId};
use crate::types::Storage;

impl Ast {
    /// The variable that a loop declares, compares on the left of its condition, and changes only in its step.
    pub fn loop_counter(&self, header: Loop) -> Option<VarId> {
        let (condition, step) = (&self[header.condition?], &self[header.step?]);
        let StmtKind::Declare(counter) = self[self[header.init?].first?].kind else { return None };
        let names = |expr: ExprId| self[expr].kind == ExprKind::Variable(counter);
        let counts = matches!(condition.kind, ExprKind::Binary(op) if op.is_comparison())
            && names(condition.operands[0])
            && step.operands.first().is_some_and(|target| names(*target))
            && self.uses(counter).all(|name| name == step.operands[0] || !self.access(name).writes());
        counts.then_some(counter)
    }

    /// Whether a loop ends after a number of rounds that no input of the invocation can raise.
    pub fn has_uniform_bound(&self, header: Loop) -> bool {
        let (Some(counter), Some(condition), Some(step)) =
            (self.loop_counter(header), header.condition, header.step)
        else {
            return false;
        };
        let is_uniform = |part: ExprId| match self[part].kind {
            ExprKind::Variable(variable) => {
                variable == counter
                    || self[part].constness != Constness::Runtime
                    || self[variable].qualifiers.storage == Storage::Uniform
            }
            ExprKind::Call(_) => false,
            _ => true,
        };
        let advances = matches!(
            self[step].kind,
            ExprKind::Unary(_) | ExprKind::Assign(Some(BinaryOp::Add | BinaryOp::Subtract))
        );
        let roots = [self[counter].initializer, Some(condition), Some(step)];
        advances
            && roots
                .into_iter()
                .all(|root| root.is_some_and(|root| self.subexpressions(root).all(is_uniform)))
    }
}
