//! Statements, as structured control flow.

use smallvec::SmallVec;
use spirv::{Capability, LoopControl, Op as Opcode, SelectionControl};

use super::module::{Id, Words};
use super::place::{Place, Source};
use super::writer::Writer;
use crate::ast::{BlockId, Hints, LOOP_COUNTS, Loop, LoopKind, StmtId, StmtKind, VarId, VariableFlags};
use crate::support::deeper;
use crate::types::{Type, Value};

/// How many `else if` nest before the rest of the chain starts again outside them. SPIR-V allows 1,023
/// levels.
const CHAIN_DEPTH: usize = 32;

/// A block that statements may branch to.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub label: Id,
    pub reached: bool,
}

/// Where `break` and `continue` lead, innermost last.
#[derive(Default)]
pub(super) struct Exits {
    pub breaks: Vec<Exit>,
    continues: Vec<Exit>,
    pub depth: usize,
}

pub(super) fn selection_control(hints: Hints) -> u32 {
    match hints {
        _ if hints.contains(Hints::FLATTEN) => SelectionControl::FLATTEN.bits(),
        _ if hints.contains(Hints::DONT_FLATTEN) => SelectionControl::DONT_FLATTEN.bits(),
        _ => SelectionControl::NONE.bits(),
    }
}

impl Writer<'_> {
    /// Writes the statements of a block, up to the first that cannot be reached.
    pub fn statements(&mut self, block: BlockId) {
        let outer = self.body.registers.count();
        self.statements_in_scope(block);
        self.body.registers.truncate(outer);
    }

    /// What they declare stays in scope.
    fn statements_in_scope(&mut self, block: BlockId) {
        self.body.exits.depth += 1;
        for stmt in self.ast.statements(block) {
            if !self.is_open() {
                break;
            }
            self.statement(stmt);
        }
        self.body.exits.depth -= 1;
    }

    pub fn statement(&mut self, stmt: StmtId) {
        let node = &self.ast[stmt];
        if !node.origin.is_none() {
            self.origin = node.origin;
        }
        self.limit(self.body.exits.depth, 900, "levels of control flow");
        match node.kind {
            StmtKind::Declare(variable) => {
                self.try_register(variable, None);
                self.initialize(variable);
            }
            StmtKind::Expr(expr) => drop(self.stored_value(expr)),
            StmtKind::Block(block) => deeper(|| self.statements(block)),
            StmtKind::If { .. } => deeper(|| self.if_chain(stmt)),
            StmtKind::Loop(header) => deeper(|| self.write_loop(header, stmt)),
            StmtKind::Switch { selector, body } => deeper(|| self.switch(selector, body, node.hints)),
            StmtKind::Break | StmtKind::Continue => {
                let exits = &mut self.body.exits;
                let stack =
                    if node.kind == StmtKind::Break { &mut exits.breaks } else { &mut exits.continues };
                if let Some(exit) = stack.last_mut() {
                    exit.reached = true;
                    let label = exit.label;
                    self.leave(Opcode::Branch, &[label]);
                }
            }
            StmtKind::Return(value) => match value.map(|value| (self.value(value), self.ast.ty(value))) {
                None | Some((_, Type::Void)) => self.leave(Opcode::Return, &[]),
                Some((value, _)) => self.leave(Opcode::ReturnValue, &[value]),
            },
            StmtKind::Discard if self.module.minor < 6 => self.leave(Opcode::Kill, &[]),
            StmtKind::Discard | StmtKind::TerminateInvocation => {
                self.module.extension("SPV_KHR_terminate_invocation", 6);
                self.leave(Opcode::TerminateInvocation, &[]);
            }
            StmtKind::Demote => {
                self.module.require(Capability::DemoteToHelperInvocation);
                self.effect(Opcode::DemoteToHelperInvocation, &[]);
            }
            StmtKind::Function(_) | StmtKind::Case(_) | StmtKind::Syntax(_) => {}
        }
    }

    fn leave(&mut self, opcode: Opcode, operands: &[u32]) {
        self.mark_line();
        self.end_block(opcode, operands);
    }

    pub fn initialize(&mut self, variable: VarId) {
        let declared = &self.ast[variable];
        // A constant is declared where it is used.
        let is_constant = declared.value.is_some() && !declared.flags.contains(VariableFlags::SPECIALIZATION);
        if let Some(initializer) = declared.initializer.filter(|_| !is_constant)
            && let Source::Place(mut place) = self.variable(variable)
        {
            let value = self.value(initializer);
            self.store(&mut place, value);
        }
    }

    /// Starts the block where a construct ends.
    pub fn start_merge(&mut self, merge: Exit) {
        self.start_block(merge.label);
        if !merge.reached {
            self.end_block(Opcode::Unreachable, &[]);
        }
    }

    pub fn exit(&mut self) -> Exit {
        Exit { label: self.module.id(), reached: false }
    }

    /// Ends the block with a choice, and starts the block for `true`.
    pub fn choose(&mut self, condition: Id, otherwise: Id, merge: Id, hints: Hints) -> Id {
        let then = self.module.id();
        self.effect(Opcode::SelectionMerge, &[merge, selection_control(hints)]);
        let from = self.end_block(Opcode::BranchConditional, &[condition, then, otherwise]);
        self.start_block(then);
        from
    }

    pub fn when(&mut self, condition: Id, then: impl FnOnce(&mut Self)) {
        let merge = self.module.id();
        self.choose(condition, merge, merge, Hints::empty());
        then(self);
        self.branch(merge);
        self.start_block(merge);
    }

    fn if_chain(&mut self, first: StmtId) {
        let flag = self.chain_flag(first);
        let mut rest = self.nested_ifs(first, flag);
        while let Some((next, mut pending)) = rest.take() {
            let condition = self.load(&mut pending);
            let mut later = None;
            // The flag of the next part must be clear even if this part is skipped.
            let flag = self.chain_flag(next);
            self.when(condition, |writer| later = writer.nested_ifs(next, flag));
            rest = later;
        }
    }

    /// The `if` that is all of a statement's `else`.
    fn else_if(&self, stmt: StmtId) -> Option<StmtId> {
        let StmtKind::If { otherwise: Some(block), .. } = self.ast[stmt].kind else { return None };
        let only = self.ast.only_statement(block)?;
        matches!(self.ast[only].kind, StmtKind::If { .. }).then_some(only)
    }

    /// For a chain that is too long to nest, a cleared flag that says that its first part chose nothing.
    fn chain_flag(&mut self, first: StmtId) -> Option<Place> {
        std::iter::successors(Some(first), |stmt| self.else_if(*stmt)).nth(CHAIN_DEPTH)?;
        let clear = self.zero(Type::BOOL);
        Some(self.spill(clear, Type::BOOL))
    }

    /// Writes the first part of a chain of `else if`, and returns the rest with its flag.
    fn nested_ifs(&mut self, first: StmtId, flag: Option<Place>) -> Option<(StmtId, Place)> {
        let mut merges: SmallVec<[Exit; 4]> = SmallVec::new();
        let mut next = Some(first);
        while merges.len() < CHAIN_DEPTH
            && let Some(stmt) = next
            && let StmtKind::If { condition, then, otherwise } = self.ast[stmt].kind
        {
            let condition = self.value(condition);
            let mut merge = self.exit();
            let other = if otherwise.is_some() { self.module.id() } else { merge.label };
            self.choose(condition, other, merge.label, self.ast[stmt].hints);
            self.body.exits.depth += merges.len();
            self.statements(then);
            merge.reached = self.branch(merge.label) || otherwise.is_none();
            next = self.else_if(stmt);
            if let Some(otherwise) = otherwise {
                self.start_block(other);
                if next.is_none() {
                    self.statements(otherwise);
                }
            }
            self.body.exits.depth -= merges.len();
            merges.push(merge);
        }
        let mut rest = next.zip(flag);
        if let Some((_, flag)) = &mut rest {
            let set = self.filled(Type::BOOL, Value::Bool(true));
            self.store(flag, set);
        }
        for mut merge in merges.into_iter().rev() {
            merge.reached |= self.branch(merge.label);
            self.start_merge(merge);
        }
        rest
    }

    /// The operands of `OpLoopMerge` after its labels. A hint that the version lacks is left out.
    fn loop_control(&self, stmt: StmtId) -> Words {
        let hints = self.ast[stmt].hints;
        let mut control = LoopControl::NONE;
        control.set(LoopControl::UNROLL, hints.contains(Hints::UNROLL));
        control.set(
            LoopControl::DONT_UNROLL,
            hints.contains(Hints::DONT_UNROLL) && !hints.contains(Hints::UNROLL),
        );
        control.set(
            LoopControl::DEPENDENCY_INFINITE,
            hints.contains(Hints::DEPENDENCY_INFINITE) && self.module.minor >= 1,
        );
        let mut words = Words::from_slice(&[control.bits()]);
        if hints.contains(Hints::COUNTS) {
            for (attribute, name) in LOOP_COUNTS.into_iter().enumerate() {
                let applies = match name {
                    "dependency_length" => {
                        self.module.minor >= 1 && !hints.contains(Hints::DEPENDENCY_INFINITE)
                    }
                    "peel_count" | "partial_count" if control.contains(LoopControl::DONT_UNROLL) => false,
                    _ => self.module.minor >= 4,
                };
                if let Some(count) =
                    self.ast.loop_counts[&stmt].iter().rfind(|it| applies && it.attribute == attribute)
                {
                    words[0] |= LoopControl::DEPENDENCY_LENGTH.bits() << attribute;
                    words.push(count.value);
                }
            }
        }
        words
    }

    fn write_loop(&mut self, header: Loop, stmt: StmtId) {
        let Loop { kind, init, condition, step, body } = header;
        let outer = self.body.registers.count();
        if let Some(init) = init {
            self.statements_in_scope(init);
        }
        let (start, first, mut merge, next) = (self.module.id(), self.module.id(), self.exit(), self.exit());
        let mut operands = self.loop_control(stmt);
        operands.insert_from_slice(0, &[merge.label, next.label]);
        let from = self.body.label;
        self.branch(start);
        self.start_block(start);
        let phis = self.open_phis(from, header);
        self.effect(Opcode::LoopMerge, &operands);
        self.branch(first);
        self.start_block(first);
        if let Some(condition) = condition.filter(|_| kind != LoopKind::DoWhile) {
            let (more, inside) = (self.value(condition), self.module.id());
            self.end_block(Opcode::BranchConditional, &[more, inside, merge.label]);
            merge.reached = true;
            self.start_block(inside);
        }
        self.body.exits.breaks.push(merge);
        self.body.exits.continues.push(next);
        self.statements(body);
        merge = self.body.exits.breaks.pop().unwrap_or(merge);
        let continues = self.body.exits.continues.pop().is_some_and(|next| next.reached);
        let repeats = self.branch(next.label) || continues;
        self.start_block(next.label);
        if let Some(step) = step.filter(|_| repeats) {
            self.stored_value(step);
        }
        let more =
            condition.filter(|_| repeats && kind == LoopKind::DoWhile).map(|condition| self.value(condition));
        self.close_phis(phis);
        if let Some(more) = more {
            self.end_block(Opcode::BranchConditional, &[more, start, merge.label]);
            merge.reached = true;
        }
        self.branch(start);
        self.body.registers.truncate(outer);
        self.start_merge(merge);
    }
}
