//! Makes a statement of whatever writes, so that the order of evaluation no longer matters.
//!
//! ```glsl
//! x = a[i++] + (ok ? next() : 0);                                           // before
//!
//! int old = i; i++; int chosen; if (ok) chosen = next(); else chosen = 0;   // after
//! x = a[old] + chosen;
//! ```
//!
//! A choice becomes an `if` where the target would evaluate both arms, and that could be noticed or be slow.

use super::super::builtins::operators::by_columns;
use crate::analysis::call_graph::CallGraph;
use crate::analysis::effects::Effects;
use crate::lower::prelude::*;

struct Sequencer<'a, 'b> {
    to: &'a Converter<'b>,
    summaries: Summaries,
}

pub(crate) fn sequence_effects(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let has_calls = ast.functions.len() > ast.units.len();
    let functions: Vec<FnId> =
        ast.unit_ids().filter(|_| has_calls).flat_map(|unit| CallGraph::new(ast, unit).reachable()).collect();
    let sequencer = Sequencer { to, summaries: Summaries::new(ast, &functions) };
    let moved = rewrite_rare(
        ast,
        |ast, expr| sequencer.is_misplaced(ast, expr),
        |ast, expr| sequencer.place(ast, expr),
    );
    // An arm of `?:` may be left as `a * b;`, which some compilers read as a declaration.
    let is_idle = |(stmt, node): (StmtId, &crate::ast::Stmt)| match node.kind {
        StmtKind::Expr(root) if matches!(ast[root].kind, ExprKind::Binary(_)) => {
            (!sequencer.summaries.has_side_effects(ast, root)).then_some(stmt)
        }
        _ => None,
    };
    let idle: Vec<StmtId> = ast.stmts.iter().filter_map(is_idle).collect();
    idle.iter().for_each(|stmt| ast.delete_stmt(*stmt));
    let is_odd_step = |ast: &Ast, expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Unary(op) if op.writes())
            && !matches!(ast.ty(expr), Type::INT | Type::UINT)
    };
    moved
        | changed_if(!idle.is_empty(), Changes::STATEMENTS)
        | rewrite_rare(ast, is_odd_step, |ast, expr| {
            let ExprKind::Unary(op) = ast[expr].kind else { return false };
            let op = expand_step(ast, expr, op);
            if ast.ty(expr).is_matrix() {
                expand_compound(ast, expr, op);
                resolve(ast);
                by_columns(ast, ast[expr].operands[1]);
            }
            true
        })
}

/// Whether its value is unused: it is a statement, or one of a loop's steps.
pub(super) fn stands_alone(ast: &Ast, expr: ExprId) -> bool {
    let is_step = |expr: ExprId| match ast[expr].parent {
        Parent::Stmt(stmt) => matches!(ast[stmt].kind, StmtKind::Loop(header) if header.step == Some(expr)),
        _ => false,
    };
    match ast[expr].parent {
        Parent::Stmt(stmt) => is_statement(ast, expr, stmt) || is_step(expr),
        Parent::Expr(parent, _) => ast[parent].kind == ExprKind::Sequence && is_step(parent),
        _ => false,
    }
}

/// Whether nothing is evaluated beside it.
fn is_whole_value(ast: &Ast, expr: ExprId) -> bool {
    match ast[expr].parent {
        Parent::Expr(parent, 1) if ast[parent].kind == ExprKind::Assign(None) => {
            let is_fixed = |input: &ExprId| ast[*input].constness == Constness::Constant;
            stands_alone(ast, parent) && ast.path_inputs(ast[parent].operands[0]).iter().all(is_fixed)
        }
        Parent::Expr(..) => stands_alone(ast, expr),
        _ => true,
    }
}

/// Whether it is all of a statement or of an initialiser, outside any loop's header.
fn has_own_statement(ast: &Ast, expr: ExprId) -> bool {
    let Some(stmt) = ast.enclosing_stmt(expr).filter(|_| ast.parent_expr(expr).is_none()) else {
        return false;
    };
    matches!(ast[stmt].kind, StmtKind::Expr(_) | StmtKind::Declare(_)) && !ast.is_loop_init(stmt)
}

impl Sequencer<'_, '_> {
    fn is_misplaced(&self, ast: &Ast, expr: ExprId) -> bool {
        let operands = &ast[expr].operands;
        match ast[expr].kind {
            ExprKind::Sequence => {
                !matches!(ast[expr].parent, Parent::Stmt(stmt) if matches!(ast[stmt].kind, StmtKind::Loop(header) if header.step == Some(expr)))
            }
            ExprKind::Assign(_) => !stands_alone(ast, expr),
            ExprKind::Unary(op) => op.writes() && !stands_alone(ast, expr),
            ExprKind::Select => {
                ast.ty(expr).width().is_none()
                    || self.to.lacks(Ability::LazyChoices) && !self.can_run_anyway(ast, &operands[1..])
            }
            ExprKind::Binary(op) => {
                op.short_circuits()
                    && self.to.lacks(Ability::ShortCircuits)
                    && !self.can_run_anyway(ast, &operands[1..])
            }
            ExprKind::Builtin(op) if self.is_statement_there(op) => !has_own_statement(ast, expr),
            ExprKind::Call(_) | ExprKind::Builtin(_) => {
                self.summaries.of_operation(ast, expr).has_side_effects() && !is_whole_value(ast, expr)
            }
            _ => false,
        }
    }

    fn is_statement_there(&self, op: Op) -> bool {
        (op.is_memory_atomic() || op.is_image_atomic()) && self.to.lacks(Ability::AtomicExpressions)
            || op == Op::AtomicCompSwap && self.to.lacks(Ability::StrongExchange)
    }

    /// A call may hold a loop that ends only where the source lets it run.
    fn can_run_anyway(&self, ast: &Ast, arms: &[ExprId]) -> bool {
        let noticed = Effects::WRITES | Effects::CONVERGENT | Effects::READS_TEXTURE | Effects::CALLS;
        arms.iter().all(|arm| !self.summaries.of(ast, *arm).intersects(noticed))
    }

    fn place(&self, ast: &mut Ast, expr: ExprId) -> bool {
        if fold(ast, expr) {
            return true;
        } else if !ast.can_hoist(expr) || ast.is_opaque_value(expr) {
            return false;
        }
        match ast[expr].kind {
            ExprKind::Sequence | ExprKind::Select | ExprKind::Binary(_) => {
                _ = ast.expose(ast[expr].operands[1], &self.summaries)
            }
            _ => {
                let anchor = ast.expose(expr, &self.summaries);
                match ast[expr].kind {
                    _ if !self.is_misplaced(ast, expr) => {}
                    ExprKind::Assign(_) | ExprKind::Unary(_) => store_first(ast, expr, anchor),
                    // Only `return f();` has a `void` that is no statement.
                    _ if ast.ty(expr) == Type::Void => return false,
                    _ => _ = ast.spill(expr, "result", anchor),
                }
            }
        }
        true
    }
}

/// Moves an exposed assignment or step to before `anchor`, and leaves its value in its place.
fn store_first(ast: &mut Ast, expr: ExprId, anchor: StmtId) {
    let target = ast[expr].operands[0];
    let root = ast.root_variable(target);
    for input in ast.path_inputs(target) {
        let names_target = |part: ExprId| Some(ast[part].kind) == root.map(ExprKind::Variable);
        if ast.subexpressions(input).any(|part| names_target(part) || ast.may_write(part)) {
            ast.spill(input, "index", anchor);
        }
    }
    let is_private =
        root.is_some_and(|root| !matches!(ast[root].qualifiers.storage, Storage::Buffer | Storage::Shared));
    let standin = match ast[expr].kind {
        ExprKind::Unary(op) if op.is_postfix() => {
            let old = ast.copy_expr(target);
            let old = add_local(ast, "old", ast.ty(target), Some(old), anchor);
            read(ast, old)
        }
        ExprKind::Assign(None) if !is_private => {
            let value = ast.spill(ast[expr].operands[1], "value", anchor);
            read(ast, value)
        }
        _ => ast.copy_expr(target),
    };
    extract(ast, expr, Some(standin));
    let store = ast.expr_stmt(expr);
    ast.insert_before(anchor, store);
}
