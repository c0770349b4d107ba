//! Rewrites `switch` for targets that lack it.
//!
//! ```glsl
//! switch (k) { case 1: a(); break; default: b(); }   // before
//! if (k == 1) { a(); } else { b(); }                 // after
//! ```
//!
//! Where a case falls through, a flag carries it into the next. Where one breaks early, the cases stand in a
//! loop of one round, and another flag carries a `continue` out of that loop.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::BlockId;
use crate::lower::prelude::*;

/// Labels that stand together, and the statements up to the next.
#[derive(Default)]
struct Case {
    labels: Vec<Constant>,
    is_default: bool,
    statements: Vec<StmtId>,
}

pub(crate) fn rewrite_switches(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    rewrite_picked(ast, |ast, stmt, selector, body| {
        to.lacks(Feature::Switch) || !close_cases(ast, to, stmt, selector, body)
    })
}

/// Chromium's GPU process crashes on such a `switch` in a loop that has a `continue`.
pub(crate) fn rewrite_constant_switches(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    rewrite_picked(ast, |ast, _, selector, _| ast[selector].constness == Constness::Constant)
}

fn rewrite_picked(ast: &mut Ast, picks: impl Fn(&mut Ast, StmtId, ExprId, BlockId) -> bool) -> Changes {
    if !ast.stmts.values().any(|stmt| matches!(stmt.kind, StmtKind::Switch { .. })) {
        return Changes::empty();
    }
    for unit in ast.unit_ids() {
        let switches = ast
            .all_statements(ast[unit].root)
            .filter(|stmt| matches!(ast[*stmt].kind, StmtKind::Switch { .. }));
        for stmt in switches.collect::<Vec<StmtId>>().into_iter().rev() {
            if let StmtKind::Switch { selector, body } = ast[stmt].kind
                && picks(ast, stmt, selector, body)
            {
                rewrite(ast, stmt, selector, body);
            }
        }
    }
    Changes::STATEMENTS
}

/// Keeps a `switch` whose cases stand apart, and ends each with a jump. False if it cannot be kept.
fn close_cases(ast: &mut Ast, to: &Converter<'_>, switch: StmtId, selector: ExprId, body: BlockId) -> bool {
    let mut cases = cases(ast, body);
    let falls = |case: &Case| ast.sequence_exits(case.statements.iter().copied()).goes_on();
    if cases.is_empty()
        || cases.iter().rev().skip(1).any(falls)
        || ast.ty(selector).scalar().is_some_and(|scalar| scalar.bits() != 32)
        || to.lacks(Ability::ContinueInSwitch) && ast.continues(body).next().is_some()
    {
        return false;
    }
    share_declarations(ast, switch, &mut cases);
    let is_label =
        |ast: &Ast, stmt: Option<StmtId>| stmt.is_none_or(|stmt| matches!(ast[stmt].kind, StmtKind::Case(_)));
    for last in ast.statements(body).filter(|stmt| is_label(ast, ast[*stmt].next)).collect::<Vec<StmtId>>() {
        let is_closed = matches!(ast[last].kind, StmtKind::Break | StmtKind::Continue | StmtKind::Return(_));
        if !is_closed && (!is_label(ast, Some(last)) || ast[last].next.is_none()) {
            let jump = ast.add_stmt(StmtKind::Break, ast[last].origin);
            ast.insert_after(last, jump);
        }
    }
    true
}

fn rewrite(ast: &mut Ast, stmt: StmtId, selector: ExprId, body: BlockId) {
    let value = ast.spill(selector, "selector", stmt);
    let mut cases = cases(ast, body);
    share_declarations(ast, stmt, &mut cases);
    let ends = |ast: &Ast, case: &Case| case.statements.last().and_then(|last| ast.final_jump(*last));
    let falls = cases.iter().rev().skip(1).any(|case| ends(ast, case).is_none());
    let closing: FxHashSet<StmtId> = cases
        .iter()
        .filter_map(|case| ends(ast, case))
        .filter(|it| ast[*it].kind == StmtKind::Break)
        .collect();
    if !falls && ast.breaks(body).all(|jump| closing.contains(&jump)) {
        for case in &mut cases {
            let jump = ends(ast, case).filter(|jump| closing.contains(jump));
            case.statements.retain(|kept| Some(*kept) != jump);
            jump.into_iter().for_each(|jump| ast.delete_stmt(jump));
        }
        chain(ast, stmt, value, &cases);
    } else {
        run_once(ast, stmt, body, value, &cases);
    }
    ast.delete_stmt(stmt);
}

fn cases(ast: &Ast, body: BlockId) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for stmt in ast.statements(body) {
        let starts = matches!(ast[stmt].kind, StmtKind::Case(_))
            && cases.last().is_some_and(|last| !last.statements.is_empty());
        if starts || cases.is_empty() {
            cases.push(Case::default());
        }
        let last = cases.len() - 1;
        match ast[stmt].kind {
            StmtKind::Case(Some(label)) => cases[last].labels.extend(crate::constant::evaluate(ast, label)),
            StmtKind::Case(None) => cases[last].is_default = true,
            _ => cases[last].statements.push(stmt),
        }
    }
    cases
}

/// A variable that one case declares and a later one uses is declared before them all.
fn share_declarations(ast: &mut Ast, switch: StmtId, cases: &mut [Case]) {
    let homes: FxHashMap<StmtId, usize> = cases
        .iter()
        .enumerate()
        .flat_map(|(index, case)| case.statements.iter().map(move |stmt| (*stmt, index)))
        .collect();
    for (index, case) in cases.iter_mut().enumerate() {
        let mut kept = Vec::new();
        for stmt in std::mem::take(&mut case.statements) {
            let home = |used| ast.outwards(ast.enclosing_stmt(used)).find_map(|it| homes.get(&it));
            match ast[stmt].kind {
                StmtKind::Declare(variable) if ast.uses(variable).any(|used| home(used) != Some(&index)) => {
                    if let Some(value) = ast[variable].initializer.filter(|_| ast[variable].value.is_none()) {
                        let store = ast.store(variable, value);
                        ast.set_initializer(variable, None);
                        ast[variable].qualifiers.flags -= QualifierFlags::CONST;
                        ast.insert_before(stmt, store);
                        kept.push(store);
                    }
                    ast.insert_before(switch, stmt);
                }
                _ => kept.push(stmt),
            }
        }
        case.statements = kept;
    }
}

/// `value op label`, for each label, joined by `join`.
fn compare<'a>(
    ast: &mut Ast,
    value: VarId,
    labels: impl Iterator<Item = &'a Constant>,
    op: BinaryOp,
    join: BinaryOp,
) -> Option<ExprId> {
    labels.fold(None, |earlier, label| {
        let (value, label) = (read(ast, value), ast.literal(label.clone(), Origin::NONE));
        let test = ast.binary(op, value, label);
        Some(earlier.map_or(test, |earlier| ast.binary(join, earlier, test)))
    })
}

fn chain(ast: &mut Ast, switch: StmtId, value: VarId, cases: &[Case]) {
    let origin = ast[switch].origin;
    let mut otherwise = cases.iter().find(|case| case.is_default).map(|case| ast.add_block(&case.statements));
    let mut first = None;
    for case in cases.iter().rev().filter(|case| !case.is_default) {
        let Some(condition) = compare(ast, value, case.labels.iter(), BinaryOp::Equal, BinaryOp::Or) else {
            continue;
        };
        if let Some(next) = first {
            otherwise = Some(ast.add_block(&[next]));
        }
        let then = ast.add_block(&case.statements);
        first = Some(ast.add_stmt(StmtKind::If { condition, then, otherwise }, origin));
    }
    if let Some(first) = first.or_else(|| Some(ast.add_stmt(StmtKind::Block(otherwise?), origin))) {
        ast.insert_before(switch, first);
    }
}

fn run_once(ast: &mut Ast, switch: StmtId, body: BlockId, value: VarId, cases: &[Case]) {
    let flag = |ast: &mut Ast, name: &str| {
        let no = boolean(ast, false);
        add_local(ast, name, Type::BOOL, Some(no), switch)
    };
    let raise = |ast: &mut Ast, flag: VarId| {
        let yes = boolean(ast, true);
        ast.store(flag, yes)
    };
    let jumps: Vec<StmtId> = ast.continues(body).collect();
    let continued = (!jumps.is_empty()).then(|| flag(ast, "continued"));
    let falls =
        |ast: &Ast, case: &Case| case.statements.last().and_then(|last| ast.final_jump(*last)).is_none();
    let entered = cases.iter().rev().skip(1).any(|case| falls(ast, case)).then(|| flag(ast, "entered"));
    let round = ast.add_block(&[]);
    let mut is_reached = false;
    for (index, case) in cases.iter().enumerate() {
        // A label before `default` has been seen to by now.
        let mut condition = if case.is_default {
            compare(
                ast,
                value,
                cases[index + 1..].iter().flat_map(|later| &later.labels),
                BinaryOp::NotEqual,
                BinaryOp::And,
            )
        } else {
            compare(ast, value, case.labels.iter(), BinaryOp::Equal, BinaryOp::Or)
                .or_else(|| Some(boolean(ast, false)))
        };
        if let (Some(test), Some(entered), true) = (condition, entered, is_reached) {
            let entered = read(ast, entered);
            condition = Some(ast.binary(BinaryOp::Or, entered, test));
        }
        is_reached = falls(ast, case) && index + 1 < cases.len();
        let then = ast.add_block(&case.statements);
        if let Some(entered) = entered.filter(|_| is_reached) {
            let store = raise(ast, entered);
            ast.append(then, store);
        }
        let kind = condition.map_or(StmtKind::Block(then), |condition| StmtKind::If {
            condition,
            then,
            otherwise: None,
        });
        let guarded = ast.add_stmt(kind, ast[switch].origin);
        ast.append(round, guarded);
    }
    let once = ast.temporary("once", Type::INT, None, ast[switch].origin);
    let header = counted_loop(ast, once, 1, round);
    let repeat = ast.add_stmt(StmtKind::Loop(header), ast[switch].origin);
    ast.insert_before(switch, repeat);
    let Some(continued) = continued else { return };
    for jump in jumps {
        let store = raise(ast, continued);
        ast.insert_before(jump, store);
        ast.rewrite_stmt(jump, StmtKind::Break);
    }
    let (test, jump) = (read(ast, continued), ast.add_stmt(StmtKind::Continue, ast[switch].origin));
    let resume = ast.if_stmt(test, &[jump]);
    ast.insert_before(switch, resume);
}
