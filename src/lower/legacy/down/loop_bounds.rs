//! Proves how many rounds a loop can take, by running it on ranges of values until no run is left.
//!
//! A run ends when the loop's condition must fail, when it must leave by a jump, or when it must index past
//! the end of an array, which no valid program does. The range of a float holds every result that a device may
//! compute at the operation's precision, so `int(0.9 * 10.0)` is 8 or 9.

use std::mem::{replace, take};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranges::{Cell, Range, State};
use crate::ast::{BlockId, Loop, LoopKind};
use crate::lower::prelude::*;
use crate::support::deeper;

/// The most that an `int` is sure to hold in ES 1.00.
const MOST_ROUNDS: u32 = 65_535;

/// The error that GLSL ES allows a division, in units of the last place, rounded up.
const DIVISION_ERROR: f64 = 3.0;

/// Operations that the proofs for one function may evaluate.
const FUEL: u32 = 4_000_000;

/// The bounds of those of `wanted` that stand in a function and have one.
pub(super) fn prove_bounds(
    ast: &Ast,
    function: FnId,
    wanted: &FxHashSet<StmtId>,
    bounds: &mut FxHashMap<StmtId, u32>,
) {
    let mut state = State::entry();
    for (index, parameter) in
        ast[function].parameters.iter().enumerate().filter(|it| ast.type_of(*it.1).is_scalar())
    {
        let passed = ast.calls(function).map(|call| constant_range(ast, ast[call].operands[index]));
        state.set((*parameter, 0), passed.reduce(Range::hull).unwrap_or(Range::ANY));
    }
    let mut prover = Prover {
        ast,
        wanted,
        bounds,
        fuel: FUEL,
        trial: None,
        broke: State::default(),
        continued: State::default(),
    };
    ast[function].body.into_iter().for_each(|body| prover.block(body, &mut state));
}

fn constant_range(ast: &Ast, expr: ExprId) -> Range {
    let value = constant_value(ast, expr).filter(|value| value.ty.is_scalar());
    value.map_or(Range::ANY, |value| as_computed(ast, expr, Range::exactly(as_number(value.components[0]))))
}

/// What `expr` may be on a device, if exact arithmetic gives `exact`.
fn as_computed(ast: &Ast, expr: ExprId, exact: Range) -> Range {
    match ast.ty(expr) {
        Type::FLOAT => exact.rounded(precision_of(ast, expr)),
        ty => exact.convert(ty),
    }
}

/// What has no precision takes that of the other operands, or of what consumes it. In the end it is `highp`.
fn precision_of(ast: &Ast, expr: ExprId) -> Precision {
    /// Constants, and numbers made of a `bool`, are seldom further from something that has one.
    const MOST_LEVELS: usize = 6;
    let beside = |inner: ExprId| match ast[inner].parent {
        Parent::Expr(parent, index) => match ast[parent].kind {
            ExprKind::Call(function) => ast[ast[function].parameters[index as usize]].qualifiers.precision,
            _ => ast[parent].operands.iter().filter_map(|operand| ast[*operand].precision).max(),
        },
        Parent::Initializer(variable) => ast[variable].qualifiers.precision,
        _ => None,
    };
    let outwards = std::iter::successors(Some(expr), |inner| ast.parent_expr(*inner));
    ast[expr].precision.or_else(|| outwards.take(MOST_LEVELS).find_map(beside)).unwrap_or(Precision::High)
}

/// What one round of a trial run has met.
#[derive(Clone, Copy, Default)]
struct Round {
    /// A test that a later round could decide otherwise.
    has_measure: bool,
    /// A way out other than the condition.
    has_exit: bool,
    overran: bool,
    compares_floats: bool,
}

struct Prover<'a> {
    ast: &'a Ast,
    wanted: &'a FxHashSet<StmtId>,
    bounds: &'a mut FxHashMap<StmtId, u32>,
    fuel: u32,
    trial: Option<Round>,
    broke: State,
    continued: State,
}

impl Prover<'_> {
    fn note(&mut self, change: impl FnOnce(&mut Round)) {
        if let Some(round) = &mut self.trial {
            change(round);
        }
    }

    fn block(&mut self, block: BlockId, state: &mut State) {
        for stmt in self.ast.statements(block) {
            deeper(|| self.stmt(stmt, state));
        }
    }

    fn stmt(&mut self, stmt: StmtId, state: &mut State) {
        let ast = self.ast;
        if !state.is_reached && self.trial.is_some() {
            return;
        }
        match ast[stmt].kind {
            StmtKind::Declare(variable) => {
                state.forget(|other| other == variable);
                ast[variable]
                    .initializer
                    .into_iter()
                    .for_each(|value| _ = self.store(variable, value, state));
            }
            StmtKind::Expr(expr) => _ = self.value(expr, state),
            StmtKind::Block(block) => self.block(block, state),
            StmtKind::If { condition, then, otherwise } => {
                let mut other = self.branch(condition, state);
                self.block(then, state);
                otherwise.into_iter().for_each(|block| self.block(block, &mut other));
                state.join(other);
            }
            StmtKind::Loop(header) => self.nested_loop(stmt, header, state),
            StmtKind::Switch { selector, body } => {
                self.value(selector, state);
                let (entry, outer) = (take(state), take(&mut self.broke));
                for inner in ast.statements(body) {
                    match ast[inner].kind {
                        StmtKind::Case(_) => state.join(entry.clone()),
                        _ => self.stmt(inner, state),
                    }
                }
                state.join(replace(&mut self.broke, outer));
                if !ast.statements(body).any(|inner| ast[inner].kind == StmtKind::Case(None)) {
                    state.join(entry);
                }
            }
            StmtKind::Continue => self.continued.join(take(state)),
            StmtKind::Break | StmtKind::Return(_) | StmtKind::Discard => {
                self.note(|round| round.has_exit = true);
                let left = take(state);
                if ast[stmt].kind == StmtKind::Break {
                    self.broke.join(left);
                }
            }
            _ => {}
        }
    }

    /// Proves the loop's own bound, looks for loops inside it, and forgets what it changes.
    fn nested_loop(&mut self, stmt: StmtId, header: Loop, state: &mut State) {
        let ast = self.ast;
        header.init.into_iter().for_each(|init| self.block(init, state));
        let outer = (take(&mut self.broke), take(&mut self.continued));
        let mut seen = None;
        if self.trial.is_none()
            && ast.all_statements(header.body).chain([stmt]).any(|it| self.wanted.contains(&it))
        {
            seen = self.count_rounds(header, state.clone()).map(|(rounds, starts)| {
                self.bounds.insert(stmt, rounds);
                starts
            });
            self.trial = None;
        }
        let roots = ast[stmt].kind.exprs().flat_map(|root| ast.post_order(root));
        let (mut written, mut calls) = (FxHashSet::default(), false);
        for expr in roots.chain(ast.all_exprs(header.body)) {
            self.fuel = self.fuel.saturating_sub(1);
            calls |= matches!(ast[expr].kind, ExprKind::Call(_));
            written.extend(ast.written_operands(expr).filter_map(|target| ast.root_variable(target)));
        }
        state.forget(|variable| written.contains(&variable) || calls && is_global(ast, variable));
        if self.trial.is_none() {
            self.block(header.body, &mut seen.unwrap_or_else(|| state.clone()));
        }
        self.note(|round| round.has_exit = true);
        (self.broke, self.continued) = outer;
    }

    /// The most rounds, and what holds at the start of every one.
    fn count_rounds(&mut self, header: Loop, mut state: State) -> Option<(u32, State)> {
        let (mut rounds, mut compares_floats, mut starts) = (0, false, State::default());
        while state.is_reached {
            self.trial = Some(Round::default());
            let before = state.clone();
            if let Some(condition) = header.condition.filter(|_| header.kind != LoopKind::DoWhile) {
                self.branch(condition, &mut state);
            }
            let is_entered = state.is_reached;
            starts.join(state.clone());
            self.block(header.body, &mut state);
            state.join(take(&mut self.continued));
            let round = self.trial?;
            let is_undefined = round.overran && !round.has_exit && !state.is_reached;
            rounds += u32::from(is_entered && !is_undefined);
            header.step.into_iter().for_each(|step| _ = self.value(step, &mut state));
            if let Some(condition) = header.condition.filter(|_| header.kind == LoopKind::DoWhile) {
                self.branch(condition, &mut state);
            }
            compares_floats |= self.trial?.compares_floats;
            let is_stuck = state == before || rounds > 2 && !self.trial?.has_measure;
            if state.is_reached && (is_stuck || rounds >= MOST_ROUNDS || self.fuel == 0) {
                return None;
            }
        }
        // A driver may also regroup a sum of floats. The loop's own tests still end it.
        if compares_floats {
            starts.forget(|_| true);
            rounds = (rounds + rounds / 8 + 2).min(MOST_ROUNDS);
        }
        Some((rounds, starts))
    }

    /// Leaves in `state` the runs in which the condition holds, and gives the others.
    fn branch(&mut self, condition: ExprId, state: &mut State) -> State {
        let (ast, operands) = (self.ast, &self.ast[condition].operands);
        match ast[condition].kind {
            ExprKind::Unary(UnaryOp::Not) => {
                let failed = deeper(|| self.branch(operands[0], state));
                return replace(state, failed);
            }
            ExprKind::Binary(BinaryOp::And) => {
                let mut failed = deeper(|| self.branch(operands[0], state));
                failed.join(deeper(|| self.branch(operands[1], state)));
                return failed;
            }
            ExprKind::Binary(BinaryOp::Or) => {
                let mut rest = deeper(|| self.branch(operands[0], state));
                let failed = deeper(|| self.branch(operands[1], &mut rest));
                state.join(rest);
                return failed;
            }
            _ => {}
        }
        let truth = self.value(condition, state);
        let mut failed = state.clone();
        state.is_reached &= truth.may_be(true);
        failed.is_reached &= truth.may_be(false);
        // `if (n > 8) n = 8;` leaves `n` at most 8.
        if let ExprKind::Binary(op) = ast[condition].kind
            && let (Some(cell), limit) = (cell_of(ast, operands[0]), constant_range(ast, operands[1]))
            && let BinaryOp::Less | BinaryOp::LessEqual | BinaryOp::Greater | BinaryOp::GreaterEqual = op
        {
            // The comparison may round a value that a later use does not.
            let is_rounded = ast.ty(operands[0]) == Type::FLOAT;
            let limit = if is_rounded { limit.widened(1.0, precision_of(ast, operands[0])) } else { limit };
            let (below, above) = if matches!(op, BinaryOp::Less | BinaryOp::LessEqual) {
                (state, &mut failed)
            } else {
                (&mut failed, state)
            };
            below.narrow(cell, Range { high: limit.high, ..Range::ANY });
            above.narrow(cell, Range { low: limit.low, ..Range::ANY });
        }
        failed
    }

    fn store(&mut self, variable: VarId, value: ExprId, state: &mut State) -> Range {
        let range = self.value(value, state);
        state.forget(|other| other == variable);
        if self.ast.type_of(variable).is_scalar() {
            state.set((variable, 0), range);
            let is_exact = self.ast.ty(value) != Type::FLOAT
                || self.ast[value].precision == self.ast[variable].qualifiers.precision;
            if let Some(source) = cell_of(self.ast, value).filter(|_| is_exact) {
                state.note_copy([source, (variable, 0)]);
            }
        } else if let Some(constant) =
            self.ast.ty(value).width().and_then(|_| constant_value(self.ast, value))
        {
            (0..)
                .zip(constant.components)
                .for_each(|(index, it)| state.set((variable, index), Range::exactly(as_number(it))));
        }
        range
    }

    fn value(&mut self, expr: ExprId, state: &mut State) -> Range {
        self.fuel = self.fuel.saturating_sub(1);
        if !state.is_reached || self.ast[expr].constness == Constness::Constant {
            return constant_range(self.ast, expr);
        }
        as_computed(self.ast, expr, deeper(|| self.operation(expr, state)))
    }

    fn operation(&mut self, expr: ExprId, state: &mut State) -> Range {
        let ast = self.ast;
        let (kind, operands) = (ast[expr].kind, &ast[expr].operands);
        if let Some(cell) = cell_of(ast, expr) {
            return state
                .get(cell)
                .filter(|it| it.low == it.high)
                .or_else(|| fixed_range(ast, cell.0))
                .or(state.get(cell))
                .unwrap_or(Range::ANY);
        }
        match kind {
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or) => {
                let failed = self.branch(expr, state);
                let truth = Range::truth(failed.is_reached, state.is_reached);
                state.join(failed);
                return truth;
            }
            ExprKind::Select => {
                let mut other = self.branch(operands[0], state);
                let then = Some(self.value(operands[1], state)).filter(|_| state.is_reached);
                let otherwise = Some(self.value(operands[2], &mut other)).filter(|_| other.is_reached);
                state.join(other);
                return then.into_iter().chain(otherwise).reduce(Range::hull).unwrap_or(Range::ANY);
            }
            ExprKind::Assign(None) => {
                if let ExprKind::Variable(variable) = ast[operands[0]].kind {
                    return self.store(variable, operands[1], state);
                }
            }
            _ => {}
        }
        let values: smallvec::SmallVec<[Range; 4]> =
            operands.iter().map(|operand| self.value(*operand, state)).collect();
        let result = self.apply(expr, &values, state);
        for target in ast.written_operands(expr) {
            match (cell_of(ast, target), kind) {
                (Some(cell), ExprKind::Assign(_) | ExprKind::Unary(_)) => {
                    state.set(cell, as_computed(ast, target, result))
                }
                _ => state.forget(|variable| Some(variable) == ast.root_variable(target)),
            }
        }
        match kind {
            ExprKind::Unary(op) if op.is_postfix() => values[0],
            _ => result,
        }
    }

    fn apply(&mut self, expr: ExprId, values: &[Range], state: &mut State) -> Range {
        let (ast, one) = (self.ast, Range::exactly(1.0));
        let first = ast[expr].operands.first().map_or(Type::Void, |first| ast.ty(*first));
        match (ast[expr].kind, values) {
            (ExprKind::Index, [_, index]) => {
                let length = ast.types.length(first).map_or(f64::INFINITY, f64::from);
                let overran = index.low >= length || index.high < 0.0;
                self.note(|round| {
                    *round = Round {
                        has_measure: round.has_measure || *index != Range::ANY,
                        overran: round.overran || overran,
                        ..*round
                    }
                });
                state.is_reached &= !overran;
                Range::ANY
            }
            (ExprKind::Call(_), _) => {
                // It may discard.
                self.note(|round| round.has_exit |= state.is_reached);
                state.forget(|variable| is_global(ast, variable));
                Range::ANY
            }
            (ExprKind::Sequence | ExprKind::Assign(None), [.., last]) => *last,
            _ if !first.is_scalar() => Range::ANY,
            (ExprKind::Binary(op) | ExprKind::Assign(Some(op)), [a, b]) => {
                if op.is_comparison() && *a != Range::ANY && *b != Range::ANY {
                    self.note(|round| {
                        (round.has_measure, round.compares_floats) =
                            (true, round.compares_floats || first == Type::FLOAT)
                    });
                }
                let exact = a.binary(op, *b);
                let is_inexact =
                    op == BinaryOp::Divide && ast.ty(expr) == Type::FLOAT && !b.is_power_of_two();
                if is_inexact { exact.widened(DIVISION_ERROR, precision_of(ast, expr)) } else { exact }
            }
            (ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement), [a]) => {
                a.binary(BinaryOp::Add, one)
            }
            (ExprKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement), [a]) => {
                a.binary(BinaryOp::Subtract, one)
            }
            (ExprKind::Unary(UnaryOp::Not), [a]) => Range::truth(a.may_be(true), a.may_be(false)),
            (ExprKind::Unary(UnaryOp::Negate), [a]) => a.map(|value| -value),
            (ExprKind::Unary(UnaryOp::Plus) | ExprKind::Construct(_) | ExprKind::Convert(_), [a]) => *a,
            (ExprKind::Builtin(Op::Abs), [a]) => a.abs(),
            (ExprKind::Builtin(Op::Floor), [a]) => a.map(f64::floor),
            (ExprKind::Builtin(Op::Ceil), [a]) => a.map(f64::ceil),
            (ExprKind::Builtin(Op::Min), [a, b]) => a.min(*b),
            (ExprKind::Builtin(Op::Max), [a, b]) => a.max(*b),
            (ExprKind::Builtin(Op::Clamp), [a, low, high]) => a.max(*low).min(*high),
            _ => Range::ANY,
        }
    }
}

fn is_global(ast: &Ast, variable: VarId) -> bool {
    !matches!(ast[variable].qualifiers.storage, Storage::Local | Storage::Parameter(_))
}

fn cell_of(ast: &Ast, expr: ExprId) -> Option<Cell> {
    match (ast[expr].kind, ast[expr].operands.first().map(|base| ast[*base].kind)) {
        _ if !ast.ty(expr).is_scalar() => None,
        (ExprKind::Variable(variable), _) => Some((variable, 0)),
        (ExprKind::Swizzle(swizzle), Some(ExprKind::Variable(variable))) => {
            Some((variable, swizzle.components()[0]))
        }
        _ => None,
    }
}

/// The value of a variable that starts as a constant and is never written.
fn fixed_range(ast: &Ast, variable: VarId) -> Option<Range> {
    let is_fixed = || ast[variable].qualifiers.storage != Storage::Uniform && !ast.is_written(variable);
    let value =
        ast[variable].initializer.filter(|value| ast[*value].constness == Constness::Constant && is_fixed());
    value.map(|value| constant_range(ast, value))
}
