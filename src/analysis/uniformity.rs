//! Whether all the invocations of a work group reach each barrier, as section 15.2 of WGSL decides it.
//!
//! The specification builds a graph of what depends on what. This walks the code with the same rules, and knows
//! at each point which variables may differ between invocations, and why. Globals that belong to one invocation
//! are followed as locals are, since the writer passes them as pointers in a stage that has barriers.

use rustc_hash::FxHashMap;

use super::exits::Exits;
use super::reach::Reach;
use crate::ast::{
    Ast, BlockId, ExprFlags, ExprId, ExprKind, FnId, Loop, LoopKind, StmtId, StmtKind, UnitId, VarId,
};
use crate::builtins::{BuiltinVariable, Op, OpFlags};
use crate::support::deeper;
use crate::types::{Direction, QualifierFlags, Storage};

/// Why a value, or control, may differ between invocations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// This load of writable memory, which all invocations make together at one address.
    Load(ExprId),
    /// This, which really has a value for each invocation.
    Invocation(ExprId),
}

/// `None` for what is uniform.
type Taint = Option<Cause>;

fn rank(taint: Taint) -> u8 {
    match taint {
        None => 0,
        Some(Cause::Load(_)) => 1,
        Some(Cause::Invocation(_)) => 2,
    }
}

fn join(first: Taint, second: Taint) -> Taint {
    if rank(second) > rank(first) { second } else { first }
}

#[derive(Clone, Default)]
struct State {
    control: Taint,
    variables: FxHashMap<VarId, Cause>,
}

impl State {
    fn get(&self, variable: VarId) -> Taint {
        self.variables.get(&variable).copied()
    }

    fn set(&mut self, variable: VarId, taint: Taint) {
        match taint {
            Some(cause) => self.variables.insert(variable, cause),
            None => self.variables.remove(&variable),
        };
    }

    /// Says whether anything changed.
    fn absorb(&mut self, other: &State) -> bool {
        let mut grew = rank(other.control) > rank(self.control);
        self.control = join(self.control, other.control);
        for (variable, cause) in &other.variables {
            if rank(Some(*cause)) > rank(self.get(*variable)) {
                self.variables.insert(*variable, *cause);
                grew = true;
            }
        }
        grew
    }
}

/// Adds a path to those that meet at one point.
fn meet(point: &mut Option<State>, state: &State) {
    match point {
        Some(known) => _ = known.absorb(state),
        None => *point = Some(state.clone()),
    }
}

/// Where the jumps of the function that is being walked lead.
#[derive(Default)]
struct Frame {
    broken: Option<State>,
    continued: Option<State>,
    returned: Option<State>,
    result: Taint,
    /// What each loop has started a round with so far, which keeps nested loops from multiplying.
    rounds: FxHashMap<BlockId, State>,
}

struct Analysis<'a> {
    ast: &'a Ast,
    reach: Reach,
    memory_barriers_wait: bool,
    frame: Frame,
    /// The result and the final state of a function, by how tainted its inputs are.
    calls: FxHashMap<(FnId, Vec<u8>), (Taint, State)>,
    fault: Option<(ExprId, Cause)>,
}

impl Op {
    /// Whether it orders memory and nothing else.
    pub fn is_memory_barrier(self) -> bool {
        use Op::*;
        matches!(
            self,
            MemoryBarrier
                | MemoryBarrierAtomicCounter
                | MemoryBarrierBuffer
                | MemoryBarrierShared
                | MemoryBarrierImage
                | GroupMemoryBarrier
        )
    }
}

fn waits(op: Op, memory_barriers_wait: bool) -> bool {
    matches!(op, Op::Barrier | Op::ControlBarrier) || memory_barriers_wait && op.is_memory_barrier()
}

/// Whether any stage has something that makes a work group wait.
pub(crate) fn has_barriers(ast: &Ast, memory_barriers_wait: bool) -> bool {
    ast.exprs
        .values()
        .any(|expr| matches!(expr.kind, ExprKind::Builtin(op) if waits(op, memory_barriers_wait)))
}

/// A barrier that cannot be proved to be in uniform control flow, and the reason.
pub(crate) fn first_unproved_barrier(
    ast: &Ast,
    unit: UnitId,
    memory_barriers_wait: bool,
) -> Option<(ExprId, Cause)> {
    let body = ast.main_body(unit).filter(|_| has_barriers(ast, memory_barriers_wait))?;
    let (frame, calls) = Default::default();
    let mut analysis =
        Analysis { ast, reach: Reach::new(ast, unit), memory_barriers_wait, frame, calls, fault: None };
    analysis.block(body, &mut State::default());
    analysis.fault
}

impl Analysis<'_> {
    fn block(&mut self, block: BlockId, state: &mut State) -> Exits {
        self.sequence(self.ast.statements(block), state)
    }

    fn sequence(&mut self, statements: impl Iterator<Item = StmtId>, state: &mut State) -> Exits {
        let mut exits = Exits::NEXT;
        for stmt in statements {
            if exits.goes_on() {
                exits = (exits - Exits::NEXT) | deeper(|| self.statement(stmt, state));
            }
        }
        exits
    }

    fn statement(&mut self, stmt: StmtId, state: &mut State) -> Exits {
        let (ast, entry) = (self.ast, state.control);
        let exits = match ast[stmt].kind {
            StmtKind::Declare(variable) => {
                let value = ast[variable].initializer.map_or(entry, |value| self.value(value, state));
                state.set(variable, value);
                Exits::NEXT
            }
            StmtKind::Expr(expr) => {
                self.value(expr, state);
                Exits::NEXT
            }
            StmtKind::Block(block) => self.block(block, state),
            StmtKind::If { condition, then, otherwise } => {
                state.control = self.value(condition, state);
                let mut other = state.clone();
                let exits = [
                    self.block(then, state),
                    otherwise.map_or(Exits::NEXT, |block| self.block(block, &mut other)),
                ];
                let control = join(state.control, other.control);
                match exits.map(Exits::goes_on) {
                    [true, true] => _ = state.absorb(&other),
                    [false, true] => *state = other,
                    _ => {}
                }
                state.control = control;
                exits[0] | exits[1]
            }
            StmtKind::Loop(header) => self.repeat(header, state),
            StmtKind::Switch { selector, body } => self.switch(selector, body, state),
            StmtKind::Return(value) => {
                let value = value.map_or(entry, |value| self.value(value, state));
                self.frame.result = join(self.frame.result, value);
                meet(&mut self.frame.returned, state);
                Exits::RETURN
            }
            StmtKind::Break => {
                meet(&mut self.frame.broken, state);
                Exits::BREAK
            }
            StmtKind::Continue => {
                meet(&mut self.frame.continued, state);
                Exits::CONTINUE
            }
            _ => Exits::NEXT,
        };
        // Invocations meet again after a statement that all of them leave at its end.
        if exits == Exits::NEXT {
            state.control = entry;
        }
        exits
    }

    fn repeat(&mut self, header: Loop, state: &mut State) -> Exits {
        header.init.into_iter().for_each(|init| _ = self.block(init, state));
        let outer = (self.frame.broken.take(), self.frame.continued.take());
        let mut start = self.frame.rounds.remove(&header.body).unwrap_or_default();
        start.absorb(state);
        let test = |this: &mut Self, state: &mut State| {
            if let Some(condition) = header.condition {
                state.control = this.value(condition, state);
                meet(&mut this.frame.broken, state);
            }
        };
        let exits = loop {
            let mut round = start.clone();
            if header.kind != LoopKind::DoWhile {
                test(self, &mut round);
            }
            let exits = self.block(header.body, &mut round);
            if exits.goes_on() {
                meet(&mut self.frame.continued, &round);
            }
            let Some(mut next) = self.frame.continued.take() else { break exits };
            next.control = join(next.control, round.control);
            header.step.into_iter().for_each(|step| _ = self.value(step, &mut next));
            if header.kind == LoopKind::DoWhile {
                test(self, &mut next);
            }
            if !start.absorb(&next) {
                break exits;
            }
        };
        let left = std::mem::replace(&mut self.frame.broken, outer.0);
        self.frame.continued = outer.1;
        let ends = if left.is_some() { Exits::NEXT } else { Exits::empty() };
        *state = left.unwrap_or_default();
        state.control = join(state.control, start.control);
        self.frame.rounds.insert(header.body, start);
        (exits & Exits::RETURN) | ends
    }

    /// By now no case falls through.
    fn switch(&mut self, selector: ExprId, body: BlockId, state: &mut State) -> Exits {
        let ast = self.ast;
        state.control = self.value(selector, state);
        let has_default = ast.statements(body).any(|label| ast[label].kind == StmtKind::Case(None));
        let outer = std::mem::replace(&mut self.frame.broken, (!has_default).then(|| state.clone()));
        let is_label = |stmt: &StmtId| matches!(ast[*stmt].kind, StmtKind::Case(_));
        let (mut exits, mut control) = (Exits::empty(), state.control);
        for first in ast
            .statements(body)
            .filter(is_label)
            .filter_map(|label| ast[label].next.filter(|it| !is_label(it)))
        {
            let mut case = state.clone();
            exits |= self.sequence(
                std::iter::successors(Some(first), |it| ast[*it].next).take_while(|it| !is_label(it)),
                &mut case,
            );
            control = join(control, case.control);
        }
        let left = std::mem::replace(&mut self.frame.broken, outer);
        exits.set(Exits::NEXT, left.is_some());
        *state = State { control, ..left.unwrap_or_default() };
        exits - Exits::BREAK
    }

    fn require_uniform(&mut self, barrier: ExprId, control: Taint) {
        // One that no repair can cure is the one to report.
        if rank(control) > rank(self.fault.map(|fault| fault.1)) {
            self.fault = control.map(|cause| (barrier, cause));
        }
    }

    fn all(&mut self, exprs: &[ExprId], state: &mut State) -> Taint {
        exprs.iter().fold(state.control, |taint, expr| join(taint, deeper(|| self.value(*expr, state))))
    }

    fn value(&mut self, expr: ExprId, state: &mut State) -> Taint {
        let (ast, operands) = (self.ast, &self.ast[expr].operands[..]);
        match ast[expr].kind {
            ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_)
                if ast.root_variable(expr).is_some() =>
            {
                self.load(expr, state)
            }
            ExprKind::Length => self.address(operands[0], state),
            ExprKind::Binary(op) if op.short_circuits() => {
                let left = deeper(|| self.value(operands[0], state));
                let entry = std::mem::replace(&mut state.control, left);
                let both = self.value(operands[1], state);
                state.control = entry;
                both
            }
            ExprKind::Assign(op) => {
                let value = self.all(&operands[1..], state);
                self.store(operands[0], value, op.is_some(), state);
                value
            }
            ExprKind::Unary(op) if op.writes() => {
                self.store(operands[0], state.control, true, state);
                state.control
            }
            ExprKind::Call(function) => self.call(expr, function, state),
            ExprKind::Builtin(Op::AtomicLoad) => {
                let address = self.address(operands[0], state);
                self.loaded(expr, address)
            }
            ExprKind::Builtin(op) => {
                if waits(op, self.memory_barriers_wait) {
                    self.require_uniform(expr, state.control);
                }
                let arguments = self.all(operands, state);
                let is_fixed = op == Op::ImageLoad
                    && ast
                        .root_variable(operands[0])
                        .is_some_and(|it| ast[it].qualifiers.has(QualifierFlags::READONLY));
                let varies =
                    op.flags().intersects(OpFlags::READS_MEMORY | OpFlags::CONVERGENT | OpFlags::DERIVATIVES);
                join(arguments, (varies && !is_fixed).then_some(Cause::Invocation(expr)))
            }
            _ => self.all(operands, state),
        }
    }

    /// Of the indices in a path.
    fn address(&mut self, mut path: ExprId, state: &mut State) -> Taint {
        let mut taint = state.control;
        while let Some((base, index)) = self.ast[path].operands.split_first() {
            (taint, path) = (join(taint, self.all(index, state)), *base);
        }
        taint
    }

    fn load(&mut self, path: ExprId, state: &mut State) -> Taint {
        use BuiltinVariable::{NumSubgroups, NumWorkGroups, SubgroupSize, WorkGroupID};
        let ast = self.ast;
        let Some(root) = ast.root_variable(path) else { return state.control };
        // A pointer cannot reach into a vector, so the vector is what is loaded.
        let is_component = ast[path].operands.first().is_some_and(|base| ast.ty(*base).is_vector());
        if is_component {
            return self.all(&ast[path].operands, state);
        }
        let address = self.address(path, state);
        match ast[root].qualifiers.storage {
            Storage::In
                if matches!(
                    ast[root].builtin,
                    Some(WorkGroupID | NumWorkGroups | SubgroupSize | NumSubgroups)
                ) =>
            {
                address
            }
            Storage::In | Storage::Out => join(address, Some(Cause::Invocation(path))),
            Storage::Buffer if ast.is_read_only(root) => address,
            Storage::Buffer | Storage::Shared => self.loaded(path, address),
            _ => join(address, state.get(root)),
        }
    }

    fn loaded(&mut self, load: ExprId, address: Taint) -> Taint {
        if self.ast[load].flags.contains(ExprFlags::UNIFORM_LOAD) {
            self.require_uniform(load, address);
            return address;
        }
        join(address, Some(Cause::Load(load)))
    }

    fn store(&mut self, target: ExprId, value: Taint, keeps_old: bool, state: &mut State) {
        let address = self.address(target, state);
        if let Some(root) = self.ast.root_variable(target) {
            let old = state.get(root).filter(|_| keeps_old || !self.ast[target].operands.is_empty());
            state.set(root, join(join(value, address), old));
        }
    }

    fn call(&mut self, call: ExprId, function: FnId, state: &mut State) -> Taint {
        let (ast, arguments) = (self.ast, &self.ast[call].operands);
        let mut inner = State { control: state.control, ..State::default() };
        for (argument, parameter) in arguments.iter().zip(&ast[function].parameters) {
            inner.set(*parameter, self.value(*argument, state));
        }
        let globals = self.reach.globals(function).to_vec();
        globals.iter().for_each(|global| inner.set(*global, state.get(*global)));
        let inputs = ast[function].parameters.iter().chain(&globals).map(|input| inner.get(*input));
        let key = (function, inputs.chain([inner.control]).map(rank).collect());
        if !self.calls.contains_key(&key) {
            let outer = std::mem::take(&mut self.frame);
            if ast[function].body.is_some_and(|body| deeper(|| self.block(body, &mut inner)).goes_on()) {
                meet(&mut self.frame.returned, &inner);
            }
            let own = std::mem::replace(&mut self.frame, outer);
            self.calls.insert(key.clone(), (own.result, own.returned.unwrap_or_default()));
        }
        let (result, last) = self.calls[&key].clone();
        globals.iter().for_each(|global| state.set(*global, last.get(*global)));
        for (index, parameter) in ast[function].parameters.iter().enumerate() {
            if ast.operand_direction(call, index) != Direction::In {
                self.store(arguments[index], last.get(*parameter), false, state);
            }
        }
        join(state.control, result)
    }
}
