//! `switch`.
use spirv::Op as Opcode;

use super::constant::literal_words;
use super::module::{Id, Words};
use super::statement::{Exit, selection_control};
use super::writer::Writer;
use crate::ast::{BlockId, ExprId, Hints, StmtId, StmtKind};
use crate::types::{Scalar, Value};

/// A run of labels, and the statements up to the next.
#[derive(Default)]
struct Case {
    block: Id,
    labels: Vec<ExprId>,
    is_default: bool,
    statements: Vec<StmtId>,
}

impl Writer<'_> {
    pub fn switch(&mut self, selector: ExprId, body: BlockId, hints: Hints) {
        let cases = self.cases(body);
        let merge = self.dispatch(selector, &cases, hints);
        self.body.exits.breaks.push(merge);
        let outer = self.body.registers.count();
        self.body.exits.depth += 1;
        for case in &cases {
            self.branch(case.block);
            self.start_block(case.block);
            for stmt in &case.statements {
                if self.is_open() {
                    self.statement(*stmt);
                }
            }
        }
        self.body.exits.depth -= 1;
        let mut merge = self.body.exits.breaks.pop().unwrap_or(merge);
        merge.reached |= self.branch(merge.label);
        self.body.registers.truncate(outer);
        self.start_merge(merge);
    }

    fn cases(&mut self, body: BlockId) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        for stmt in self.ast.statements(body) {
            let kind = self.ast[stmt].kind;
            if matches!(kind, StmtKind::Case(_))
                && cases.last().is_none_or(|case| !case.statements.is_empty())
            {
                cases.push(Case { block: self.module.id(), ..Case::default() });
            }
            match (cases.last_mut(), kind) {
                (Some(case), StmtKind::Case(Some(label))) => case.labels.push(label),
                (Some(case), StmtKind::Case(None)) => case.is_default = true,
                (Some(case), _) => case.statements.push(stmt),
                (None, _) => {}
            }
        }
        cases
    }

    /// Branches to the case that `selector` chooses, and returns where the `switch` ends.
    fn dispatch(&mut self, selector: ExprId, cases: &[Case], hints: Hints) -> Exit {
        let scalar = self.ast.ty(selector).component().unwrap_or(Scalar::Int);
        self.limit(cases.iter().map(|case| case.labels.len()).sum(), 16383, "cases in a `switch`");
        let default = cases.iter().find(|case| case.is_default).map(|case| case.block);
        let merge = Exit { reached: default.is_none(), ..self.exit() };
        let mut operands = Words::from_slice(&[self.value(selector), default.unwrap_or(merge.label)]);
        for case in cases.iter().filter(|case| !case.is_default) {
            for label in &case.labels {
                operands.extend(literal_words(
                    scalar,
                    Value::Int(self.folded_integer(*label).unwrap_or(0) as i64),
                ));
                operands.push(case.block);
            }
        }
        self.effect(Opcode::SelectionMerge, &[merge.label, selection_control(hints)]);
        let targets = cases.iter().map(|case| case.block).chain(merge.reached.then_some(merge.label));
        self.body.registers.note_branch(self.body.label, targets);
        self.end_block(Opcode::Switch, &operands);
        merge
    }
}
