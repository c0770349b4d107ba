//! Gives loops the one form that Appendix A of the ES 1.00 specification allows.
//!
//! ```glsl
//! for (int i = 0; i < min(n, 8); i++) body;                                  // before
//! for (int i = 0; i < 8; i++) { if (!(i < min(n, 8))) break; body; }         // after
//!
//! do body; while (more);                                                     // before
//! for (int turn = 0; turn < BOUND; turn++) { body; if (!more) break; }       // after
//! ```
//!
//! The bound is one that `loop_bounds.rs` proves, or else `--loop-cap`. A `continue` must still reach the step
//! and the test, so in a loop that has one they run at the top of every round but the first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::loop_bounds::prove_bounds;
use crate::ast::{Loop, LoopKind};
use crate::lower::prelude::*;

pub(crate) fn bound_loops(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();
    for function in ast.unit_ids().flat_map(|unit| ast.definitions(unit)).collect::<Vec<FnId>>() {
        let Some(body) = ast[function].body else { continue };
        let is_unfit = |ast: &Ast, stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Loop(header) if loop_index(ast, header).is_none());
        let mut unfit: Vec<StmtId> = ast.all_statements(body).filter(|stmt| is_unfit(ast, *stmt)).collect();
        for stmt in &unfit {
            changes |=
                changed_if(declare_counter(ast, *stmt) | shorten_step(ast, *stmt), Changes::STATEMENTS);
        }
        resolve(ast);
        unfit.retain(|stmt| is_unfit(ast, *stmt));
        let mut bounds = FxHashMap::default();
        if !unfit.is_empty() {
            prove_bounds(ast, function, &unfit.iter().copied().collect::<FxHashSet<StmtId>>(), &mut bounds);
        }
        for stmt in unfit {
            let rounds = bounds.get(&stmt).copied().or(to.options.approximations.loop_cap);
            if let (Some(rounds), StmtKind::Loop(header)) = (rounds, ast[stmt].kind) {
                let rounds = rounds.min(i32::MAX as u32 - 1);
                let header = limit_counter(ast, header, rounds)
                    .unwrap_or_else(|| count_rounds(ast, stmt, header, rounds));
                ast.rewrite_stmt(stmt, StmtKind::Loop(header));
                changes = Changes::STATEMENTS;
            }
        }
        resolve(ast);
    }
    changes
}

/// The index of a loop that has the form of Appendix A.
pub(crate) fn loop_index(ast: &Ast, header: Loop) -> Option<VarId> {
    let (index, condition) = (counter(ast, header)?, &ast[header.condition?]);
    let is_comparison = matches!(condition.kind, ExprKind::Binary(op) if op.is_comparison());
    (is_comparison
        && ast[condition.operands[0]].kind == ExprKind::Variable(index)
        && is_constant(ast, condition.operands[1]))
    .then_some(index)
}

fn is_constant(ast: &Ast, expr: ExprId) -> bool {
    ast[expr].constness == Constness::Constant
}

/// The variable that a loop declares with a constant, and that only its step changes, by a constant.
fn counter(ast: &Ast, header: Loop) -> Option<VarId> {
    let (init, step) = (&ast[header.init?], header.step?);
    let StmtKind::Declare(variable) = ast[init.first.filter(|_| init.first == init.last)?].kind else {
        return None;
    };
    let steps = match ast[step].kind {
        ExprKind::Unary(op) => op.is_postfix(),
        ExprKind::Assign(Some(BinaryOp::Add | BinaryOp::Subtract)) => is_constant(ast, ast[step].operands[1]),
        _ => false,
    };
    let fits = steps
        && matches!(ast.type_of(variable), Type::INT | Type::FLOAT)
        && is_constant(ast, ast[variable].initializer?)
        && ast[ast[step].operands[0]].kind == ExprKind::Variable(variable)
        && ast.uses(variable).all(|used| used == ast[step].operands[0] || !ast.access(used).writes());
    fits.then_some(variable)
}

/// `int i; for (i = 0; ...)` becomes `for (int i = 0; ...)`, if each use of `i` is in one such loop.
fn declare_counter(ast: &mut Ast, stmt: StmtId) -> bool {
    let first_store = |ast: &Ast, stmt: StmtId| {
        let StmtKind::Loop(Loop { init: Some(init), .. }) = ast[stmt].kind else { return None };
        let first = ast[init].first.filter(|_| ast[init].first == ast[init].last)?;
        let StmtKind::Expr(store) = ast[first].kind else { return None };
        let (ExprKind::Assign(None), [target, value]) = (ast[store].kind, &ast[store].operands[..]) else {
            return None;
        };
        let ExprKind::Variable(variable) = ast[*target].kind else { return None };
        (is_constant(ast, *value) && ast[variable].qualifiers.storage == Storage::Local)
            .then_some((variable, first, *value))
    };
    let Some((old, store, value)) = first_store(ast, stmt) else { return false };
    let mut inside = Vec::new();
    for used in ast.uses(old) {
        let around = ast.outwards(ast.enclosing_stmt(used));
        match around
            .filter(|outer| first_store(ast, *outer).is_some_and(|it| it.0 == old))
            .collect::<Vec<StmtId>>()[..]
        {
            [only] => inside.extend((only == stmt).then_some(used)),
            _ => return false,
        }
    }
    let new = ast.copy_variable(old);
    inside.into_iter().for_each(|used| ast.set_kind(used, ExprKind::Variable(new)));
    ast.set_initializer(new, Some(value));
    ast.rewrite_stmt(store, StmtKind::Declare(new));
    let is_idle = ast[old].uses.is_empty() && ast[old].initializer.is_none();
    ast[old].declaration.filter(|_| is_idle).into_iter().for_each(|declaration| ast.delete_stmt(declaration));
    true
}

/// `i = i + 1` becomes `i += 1`, and `++i` becomes `i++`.
fn shorten_step(ast: &mut Ast, stmt: StmtId) -> bool {
    let StmtKind::Loop(Loop { step: Some(step), .. }) = ast[stmt].kind else { return false };
    for (before, after) in
        [(UnaryOp::PreIncrement, UnaryOp::PostIncrement), (UnaryOp::PreDecrement, UnaryOp::PostDecrement)]
    {
        if ast[step].kind == ExprKind::Unary(before) {
            ast.set_kind(step, ExprKind::Unary(after));
            return true;
        }
    }
    let (ExprKind::Assign(None), &[target, sum]) = (ast[step].kind, &ast[step].operands[..]) else {
        return false;
    };
    let (ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), &[old, amount]) =
        (ast[sum].kind, &ast[sum].operands[..])
    else {
        return false;
    };
    let is_same = matches!(ast[target].kind, ExprKind::Variable(_)) && ast[target].kind == ast[old].kind;
    if is_same {
        ast.rewrite_expr(step, ExprKind::Assign(Some(op)), &[target, amount]);
    }
    is_same
}

fn exit_unless(ast: &mut Ast, condition: ExprId) -> StmtId {
    let (failed, exit) =
        (ast.unary(UnaryOp::Not, condition), ast.add_stmt(StmtKind::Break, ast[condition].origin));
    ast.if_stmt(failed, &[exit])
}

/// Keeps an `int` counter as the loop's index, so that the body may still index by it.
fn limit_counter(ast: &mut Ast, header: Loop, rounds: u32) -> Option<Loop> {
    let (index, step) = (counter(ast, header)?, header.step?);
    let stride = match ast[step].kind {
        ExprKind::Unary(UnaryOp::PostIncrement) => 1,
        ExprKind::Unary(_) => -1,
        ExprKind::Assign(Some(BinaryOp::Add)) => constant_integer(ast, ast[step].operands[1])?,
        _ => -constant_integer(ast, ast[step].operands[1])?,
    };
    let end =
        i32::try_from(constant_integer(ast, ast[index].initializer?)? + stride * i128::from(rounds)).ok()?;
    if stride == 0 || header.condition.is_some_and(|condition| ast.has_side_effects(condition)) {
        return None;
    }
    if let Some(condition) = header.condition {
        let test = exit_unless(ast, condition);
        ast.prepend(header.body, test);
    }
    let (index, end) = (read(ast, index), int(ast, end));
    let op = if stride > 0 { BinaryOp::Less } else { BinaryOp::Greater };
    Some(Loop { condition: Some(ast.binary(op, index, end)), ..header })
}

fn count_rounds(ast: &mut Ast, stmt: StmtId, header: Loop, rounds: u32) -> Loop {
    let turn = ast.temporary("turn", Type::INT, None, ast[stmt].origin);
    header.init.into_iter().for_each(|init| ast.splice_before(stmt, init));
    let tests_last = header.kind == LoopKind::DoWhile;
    let has_continue = ast.continues(header.body).next().is_some();
    // What runs at the top must run once more than the body, if it can be noticed.
    let is_noticed = |expr: Option<ExprId>| expr.is_some_and(|expr| ast.has_side_effects(expr));
    let runs_again = is_noticed(header.condition) && (has_continue || !tests_last)
        || has_continue && is_noticed(header.step);
    let test = header.condition.map(|condition| exit_unless(ast, condition));
    let (first, last) =
        if tests_last { (None, test) } else { (test, header.step.map(|step| ast.expr_stmt(step))) };
    if runs_again {
        // Under a cap, that is where the loop ends.
        let (index, bound) = (read(ast, turn), int(ast, rounds as i32));
        let remains = ast.binary(BinaryOp::Less, index, bound);
        let exit = exit_unless(ast, remains);
        ast.prepend(header.body, exit);
    }
    first.into_iter().for_each(|test| ast.prepend(header.body, test));
    match last {
        Some(last) if has_continue => {
            let (index, zero) = (read(ast, turn), int(ast, 0));
            let is_later = ast.binary(BinaryOp::Greater, index, zero);
            let guarded = ast.if_stmt(is_later, &[last]);
            ast.prepend(header.body, guarded);
        }
        Some(last) => ast.append(header.body, last),
        None => {}
    }
    counted_loop(ast, turn, rounds + u32::from(runs_again), header.body)
}
