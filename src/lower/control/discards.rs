//! Stops what must not go on after `discard`, where the invocation lives on as a helper.
//!
//! ```glsl
//! if (pace <= 0.0) discard;                            // before
//! while (far > 0.0) far -= pace;
//!
//! if (pace <= 0.0) { discarded = true; discard; }      // after
//! while (far > 0.0) { if (discarded) break; far -= pace; }
//! ```
//!
//! A helper's results are thrown away, and its neighbours need it for their derivatives. So it goes on, except
//! into a loop that might not end for it. Where it could be noticed, by a subgroup operation or a store, it returns.
//! GLSL itself promises that control leaves the shader only from 1.30.

use crate::builtins::OpFlags;
use crate::lower::prelude::*;

fn terminates(kind: StmtKind) -> bool {
    matches!(kind, StmtKind::Discard | StmtKind::TerminateInvocation)
}

pub(crate) fn stop_after_discard(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let fragment = ast.unit_of(Stage::Fragment);
    let Some(unit) = fragment.filter(|_| ast.stmts.values().any(|stmt| terminates(stmt.kind))) else {
        return Changes::empty();
    };
    let jumps: Vec<StmtId> =
        ast.all_statements(ast[unit].root).filter(|stmt| terminates(ast[*stmt].kind)).collect();
    let is_in_main = jumps.iter().all(|jump| ast.enclosing_function(*jump) == ast.main(unit));
    let later = later_statements(ast, unit, jumps.first().copied().filter(|_| is_in_main));
    let exprs = || later.iter().flat_map(|stmt| ast.root_exprs(*stmt)).flat_map(|root| ast.post_order(root));
    let has = |flags: OpFlags| {
        exprs().any(|expr| matches!(ast[expr].kind, ExprKind::Builtin(op) if op.flags().intersects(flags)))
    };
    let is_shared = |target: ExprId| {
        ast.root_variable(target).is_none_or(|root| ast[root].qualifiers.storage == Storage::Buffer)
    };
    let stores =
        || has(OpFlags::SIDE_EFFECTS) || exprs().any(|expr| ast.written_operands(expr).any(is_shared));
    let is_open =
        |stmt: &StmtId| matches!(ast[*stmt].kind, StmtKind::Loop(header) if !ast.has_uniform_bound(header));
    let loops: Vec<StmtId> = later.iter().copied().filter(is_open).collect();
    let is_noticed = has(OpFlags::CONVERGENT) || to.lacks(Ability::SilencingDiscard) && stores();
    if !is_noticed && loops.is_empty() {
        return Changes::empty();
    }
    // Not every GLSL can spell the values that a function would have to return.
    let returns = to.lacks(Ability::GlslOrder) && (is_noticed || !has(OpFlags::DERIVATIVES));
    let flag = (!returns || !is_in_main).then(|| raise_flag(ast, unit, &jumps));
    if returns {
        return_from(ast, &jumps, flag);
    } else if let Some(flag) = flag {
        for stmt in loops {
            let (StmtKind::Loop(header), origin) = (ast[stmt].kind, ast[stmt].origin) else { continue };
            let (test, jump) = (read(ast, flag), ast.add_stmt(StmtKind::Break, origin));
            let guard = ast.if_stmt(test, &[jump]);
            ast.prepend(header.body, guard);
        }
    }
    Changes::STATEMENTS
}

/// The statements that may run after a `discard`. `first` is the first one, if all are in `main`.
fn later_statements(ast: &Ast, unit: UnitId, first: Option<StmtId>) -> Vec<StmtId> {
    let all = ast.all_statements(ast[unit].root);
    let (Some(first), Some(body)) = (first, ast.main_body(unit)) else { return all.collect() };
    let around = ast.outwards(first);
    let start = around.filter(|stmt| matches!(ast[*stmt].kind, StmtKind::Loop(_))).last().unwrap_or(first);
    let before: rustc_hash::FxHashSet<StmtId> =
        ast.all_statements(body).take_while(|stmt| *stmt != start).collect();
    all.filter(|stmt| !before.contains(stmt)).collect()
}

fn raise_flag(ast: &mut Ast, unit: UnitId, jumps: &[StmtId]) -> VarId {
    let name = ast.names.intern("discarded");
    let flag = add_global(ast, unit, name, Type::BOOL, Qualifiers::new(Storage::Global), Origin::NONE);
    let no = boolean(ast, false);
    ast.set_initializer(flag, Some(no));
    for jump in jumps {
        let yes = boolean(ast, true);
        let store = ast.store(flag, yes);
        ast.insert_before(*jump, store);
    }
    flag
}

/// Leaves each function after a jump, and each caller after the call.
fn return_from(ast: &mut Ast, jumps: &[StmtId], flag: Option<VarId>) {
    let leave = |ast: &mut Ast, function: FnId| {
        let result = ast[function].result.filter(|ty| *ty != Type::Void);
        let value = result.map(|ty| ast.construct(ty, &[]));
        ast.add_stmt(StmtKind::Return(value), Origin::NONE)
    };
    let mut waiting = Vec::new();
    for jump in jumps {
        let Some(function) = ast.enclosing_function(*jump) else { continue };
        let exit = leave(ast, function);
        ast.insert_after(*jump, exit);
        waiting.push(function);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    while let (Some(callee), Some(flag)) = (waiting.pop(), flag) {
        for call in ast.calls(callee).filter(|_| !seen.contains(&callee)).collect::<Vec<ExprId>>() {
            let mut anchor = ast.expose(call, &Summaries::default());
            if !is_statement(ast, call, anchor) && !matches!(ast[call].parent, Parent::Initializer(_)) {
                let result = ast.spill(call, "result", anchor);
                anchor = ast[result].declaration.unwrap_or(anchor);
            }
            let Some(caller) = ast.enclosing_function(anchor) else { continue };
            let (test, exit) = (read(ast, flag), leave(ast, caller));
            let guard = ast.if_stmt(test, &[exit]);
            ast.insert_after(anchor, guard);
            waiting.push(caller);
        }
        seen.insert(callee);
    }
    resolve(ast);
    let is_zero = |ast: &Ast, expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Construct(_)) && ast[expr].operands.is_empty()
    };
    rewrite_rare(ast, is_zero, fold);
}
