//! Gives a way out to each loop that may make no progress. DXC and WGSL reject a loop that they find to be endless,
//! and MSL may assume that there is none. No device runs long enough to take it.
//!
//! ```glsl
//! while (busy) {}                                                      // before
//! uint rounds = 0u; while (busy) { rounds++; if (rounds == 0u) break; }   // after
//! ```

use rustc_hash::FxHashSet;

use crate::analysis::exits::Exits;
use crate::ast::Loop;
use crate::lower::prelude::*;
use crate::types::Value;

pub(crate) fn bound_endless_loops(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let stalling = |(stmt, node): (StmtId, &crate::ast::Stmt)| match node.kind {
        StmtKind::Loop(header) if !makes_progress(ast, stmt, header) => Some((stmt, header.body)),
        _ => None,
    };
    let loops: Vec<_> = ast.stmts.iter().filter_map(stalling).collect();
    for &(stmt, body) in &loops {
        let [start, end] =
            [(); 2].map(|()| ast.literal(Constant::scalar(Scalar::Uint, Value::Uint(0)), Origin::NONE));
        let rounds = add_local(ast, "rounds", Type::UINT, Some(start), stmt);
        let (counted, tested, leave) =
            (read(ast, rounds), read(ast, rounds), ast.add_stmt(StmtKind::Break, Origin::NONE));
        let (step, has_wrapped) =
            (ast.unary(UnaryOp::PostIncrement, counted), ast.binary(BinaryOp::Equal, tested, end));
        for added in [ast.if_stmt(has_wrapped, &[leave]), ast.expr_stmt(step)] {
            ast.prepend(body, added);
        }
    }
    changed_if(!loops.is_empty(), Changes::STATEMENTS)
}

/// Whether each round changes something that a test of the loop reads.
fn makes_progress(ast: &Ast, stmt: StmtId, header: Loop) -> bool {
    let condition = header.condition.filter(|it| ast[*it].constness != Constness::Constant);
    let leaves = |exits: Exits| exits.intersects(Exits::BREAK | Exits::RETURN);
    let runs_once =
        header.condition.is_some_and(|it| constant_value(ast, it).and_then(|it| it.as_bool()) == Some(false));
    let scales = |expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Assign(Some(BinaryOp::Multiply | BinaryOp::Divide)))
    };
    let counts = ast.loop_counter(header).is_some() && !header.step.is_some_and(scales);
    if runs_once || counts || !ast.block_exits(header.body).intersects(Exits::NEXT | Exits::CONTINUE) {
        return true;
    } else if condition.is_none() && !leaves(ast.block_exits(header.body)) {
        return false;
    }
    let inside = |stmt: StmtId| ast.inner_blocks(stmt).flat_map(|it| ast.all_statements(it)).chain([stmt]);
    let exprs = |stmt: StmtId| ast.root_exprs(stmt).flat_map(|root| ast.post_order(root));
    // A test may read a local of the body, and so what that is made of.
    let tests = inside(stmt).filter(|it| {
        !matches!(ast[*it].kind, StmtKind::Expr(_))
            && (*it == stmt || matches!(ast[*it].kind, StmtKind::Declare(_)) || leaves(ast.exits(*it)))
    });
    let roots = tests.flat_map(|it| ast.root_exprs(it)).filter(|root| Some(*root) != header.step);
    let tested: FxHashSet<VarId> =
        roots.flat_map(|root| ast.post_order(root)).filter_map(|it| ast.root_variable(it)).collect();
    let targets = inside(stmt).flat_map(exprs).flat_map(|it| ast.written_operands(it));
    let written: FxHashSet<VarId> = targets.filter_map(|it| ast.root_variable(it)).collect();
    // A store that every round makes, of the same value.
    let is_idle = |expr: ExprId| {
        let is_steady = |part: ExprId| match ast[part].kind {
            ExprKind::Variable(it) => ast[it].qualifiers.storage == Storage::Local && !written.contains(&it),
            kind => !matches!(kind, ExprKind::Call(_) | ExprKind::Builtin(_)),
        };
        ast[expr].kind == ExprKind::Assign(None)
            && ast.enclosing_stmt(expr).is_some_and(|it| ast[it].parent == Some(header.body))
            && ast.subexpressions(ast[expr].operands[1]).all(is_steady)
    };
    let always = ast.statements(header.body).take_while(|it| !ast.exits(*it).contains(Exits::CONTINUE));
    always.flat_map(inside).chain([stmt]).flat_map(exprs).any(|expr| match ast[expr].kind {
        ExprKind::Call(_) => true,
        _ if scales(expr) || is_idle(expr) => false,
        ExprKind::Builtin(_) if ast.has_side_effects(expr) => true,
        _ => ast.written_operands(expr).filter_map(|it| ast.root_variable(it)).any(|it| tested.contains(&it)),
    })
}
