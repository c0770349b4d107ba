//! `switch`.
//!
//! naga has no fall-through, so for it a `switch` that has one first finds where to start:
//!
//! ```glsl
//! switch (x) { case 4: a(); default: b(); break; case 2: c(); }   // as written
//!
//! switch (x) { case 4: start = 0u; break; default: start = 1u; break; case 2: start = 2u; break; }
//! switch (0) { default: if (start <= 0u) { a(); } if (start <= 1u) { b(); break; } if (start <= 2u) { c(); } }
//! ```

use spirv::Op as Opcode;

use super::constant::literal_words;
use super::module::{Id, Words};
use super::statement::{Exit, selection_control};
use super::writer::Writer;
use crate::analysis::exits::Exits;
use crate::ast::{BlockId, ExprId, Hints, StmtId, StmtKind};
use crate::types::{Scalar, Type, Value};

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
        let ast = self.ast;
        let mut cases = self.cases(body);
        let falls_through = |case: &Case| {
            let jump = case.statements.last().and_then(|last| ast.final_jump(*last));
            // A `discard` may be written as a `demote`.
            jump.is_none_or(|jump| ast.exits(jump) == Exits::DISCARD)
        };
        let searches = self.bridged && cases.iter().rev().skip(1).any(falls_through);
        // If no label matches, the start is past the last case.
        if searches && !cases.iter().any(|case| case.is_default) {
            cases.push(Case { block: self.module.id(), is_default: true, ..Case::default() });
        }
        let mut merge = self.dispatch(selector, &cases, hints);
        if !searches {
            return self.breakable(merge, |writer| {
                for case in &cases {
                    writer.branch(case.block);
                    writer.start_block(case.block);
                    writer.case_statements(case);
                }
            });
        }
        let mut start = self.temporary(Type::UINT);
        self.name(start.base, "start");
        for (index, case) in (0..).zip(&cases) {
            self.start_block(case.block);
            let index = self.uint(index);
            self.store(&mut start, index);
            self.branch(merge.label);
        }
        self.start_block(merge.label);
        let (only, zero) = (self.module.id(), self.int(0));
        merge = self.exit();
        self.effect(Opcode::SelectionMerge, &[merge.label, selection_control(hints)]);
        self.end_block(Opcode::Switch, &[zero, only]);
        self.start_block(only);
        self.breakable(merge, |writer| {
            for (index, case) in (0..).zip(&cases) {
                let operands = [writer.load(&mut start), writer.uint(index)];
                let runs = writer.op(Opcode::ULessThanEqual, Type::BOOL, &operands);
                writer.when(runs, |writer| writer.case_statements(case));
            }
        });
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
        let scalar = self.ast.ty(selector).scalar().unwrap_or(Scalar::Int);
        if self.bridged && scalar.bits() != 32 {
            self.refuse("a `switch` on an integer that is not of 32 bits", "convert the selector to `int`");
        }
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
        self.end_block(Opcode::Switch, &operands);
        merge
    }

    /// Writes code in which `break` leads to `merge`, and goes on from there.
    fn breakable(&mut self, merge: Exit, write: impl FnOnce(&mut Self)) {
        self.body.exits.breaks.push(merge);
        self.body.exits.depth += 1;
        write(self);
        self.body.exits.depth -= 1;
        let mut merge = self.body.exits.breaks.pop().unwrap_or(merge);
        merge.reached |= self.branch(merge.label);
        self.start_merge(merge);
    }

    fn case_statements(&mut self, case: &Case) {
        for stmt in &case.statements {
            if self.is_open() {
                self.statement(*stmt);
            }
        }
    }
}
