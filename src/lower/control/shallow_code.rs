//! Keeps code shallow, for compilers that stop at a depth: long sums, and long chains of `else if`.
//!
//! ```glsl
//! if (a) x(); else if (b) y(); else if (c) z();   // before
//!
//! bool undecided = false;                         // after, were two a long chain
//! if (a) x(); else if (b) y(); else undecided = true;
//! if (undecided) { if (c) z(); }
//! ```

use crate::ast::BlockId;
use crate::lower::prelude::*;

/// Browsers give up at a depth of 256 nodes in GLSL, and of 127 statements in WGSL.
const LONGEST_CHAIN: usize = 24;
const DEEPEST_EXPRESSION: u32 = 64;
pub(crate) const WEBGL_DEPTH: usize = 184;
pub(crate) const WGSL_DEPTH: usize = 124;

pub(crate) fn make_shallow(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let heads = ast.all_statements(ast[unit].root).filter(|stmt| next_link(ast, *stmt).is_some());
        let is_head =
            |stmt: &StmtId| ast.outer_stmt(*stmt).and_then(|outer| next_link(ast, outer)) != Some(*stmt);
        for head in heads.filter(is_head).collect::<Vec<StmtId>>() {
            any |= split_chain(ast, head);
        }
        any |= split_expressions(ast, unit);
    }
    changed_if(any, Changes::STATEMENTS)
}

/// The `if` of an `else if`.
fn next_link(ast: &Ast, stmt: StmtId) -> Option<StmtId> {
    let StmtKind::If { otherwise: Some(block), .. } = ast[stmt].kind else { return None };
    ast[block]
        .first
        .filter(|only| ast[block].last == Some(*only) && matches!(ast[*only].kind, StmtKind::If { .. }))
}

fn split_chain(ast: &mut Ast, head: StmtId) -> bool {
    let links: Vec<StmtId> = std::iter::successors(Some(head), |link| next_link(ast, *link)).collect();
    if links.len() <= LONGEST_CHAIN {
        return false;
    }
    let no = boolean(ast, false);
    let undecided = add_local(ast, "undecided", Type::BOOL, Some(no), head);
    let mut previous = head;
    for start in links.into_iter().step_by(LONGEST_CHAIN).skip(1) {
        let [no, yes] = [false, true].map(|value| {
            let value = boolean(ast, value);
            ast.store(undecided, value)
        });
        ast.insert_before(start, yes);
        let test = read(ast, undecided);
        let rest = ast.if_stmt(test, &[no, start]);
        ast.insert_after(previous, rest);
        previous = rest;
    }
    true
}

fn split_expressions(ast: &mut Ast, unit: UnitId) -> bool {
    // The heights of the operands that wait for their operation.
    let (mut heights, mut deep) = (Vec::<u32>::new(), Vec::new());
    if ast.exprs.len() > DEEPEST_EXPRESSION as usize {
        ast.all_exprs(ast[unit].root).for_each(|expr| {
            let height = 1 + heights.drain(heights.len() - ast[expr].operands.len()..).max().unwrap_or(0);
            let is_value =
                || ast.ty(expr).scalar().is_some() && !ast[expr].flags.contains(ExprFlags::L_VALUE);
            let splits = height >= DEEPEST_EXPRESSION && is_value() && ast.parent_expr(expr).is_some();
            deep.extend(splits.then_some(expr));
            heights.extend(ast.parent_expr(expr).map(|_| if splits { 1 } else { height }));
        });
    }
    // Outermost first, so that each is found at the top of a short statement.
    for expr in deep.iter().rev() {
        if ast.exprs.contains_key(*expr) && !fold(ast, *expr) && ast.can_hoist(*expr) {
            ast.hoist(*expr, "part", &Summaries::default());
        }
    }
    !deep.is_empty()
}

/// The first statement that no rewrite can bring within a browser's depth.
/// A statement and its block count as two levels.
pub(crate) fn too_deep(ast: &Ast, unit: UnitId, deepest: usize) -> Option<Origin> {
    let mut blocks: Vec<(BlockId, usize)> = vec![(ast[unit].root, 0)];
    while let Some((block, depth)) = blocks.pop() {
        for stmt in ast.statements(block) {
            if depth > deepest {
                return Some(ast[stmt].origin);
            }
            blocks.extend(ast.inner_blocks(stmt).map(|inner| (inner, depth + 2)));
        }
    }
    None
}
