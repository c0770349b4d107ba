//! Takes constant branches, and removes control flow that does nothing or cannot be reached.
//!
//! ```glsl
//! if (false) a(); else { b(); }  if (c) {} else d();  return;  e();   // before
//! b();  if (!c) d();                                                  // after
//! ```

use super::context::Context;
use crate::analysis::exits::Exits;
use crate::ast::{Ast, BlockId, Changes, ExprId, FnId, Loop, LoopKind, StmtId, StmtKind, UnaryOp};
use crate::rewrite::changed_if;
use crate::support::deeper;
use crate::types::{Constant, QualifierFlags, Type};

struct Simplifier {
    /// Whether the function returns nothing. One that returns a value must keep a `return` after a `discard`.
    is_void: bool,
    changed: bool,
}

pub(super) fn simplify_branches(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut changed = false;
    for function in &context.functions {
        let Some(body) = ast[*function].body else { continue };
        let mut simplifier =
            Simplifier { is_void: ast[*function].result == Some(Type::Void), changed: false };
        simplifier.block(ast, body, Some(StmtKind::Return(None)));
        changed |= simplifier.changed || !simplifier.is_void && keep_a_return(ast, *function, body);
    }
    changed_if(changed, Changes::STATEMENTS)
}

impl Simplifier {
    /// `implied` is the jump that the end of the block amounts to. Gives the exits of what is left.
    fn block(&mut self, ast: &mut Ast, block: BlockId, implied: Option<StmtKind>) -> Exits {
        let mut next = ast[block].first;
        let mut exits = Exits::NEXT;
        while let Some(stmt) = next {
            let previous = ast[stmt].previous;
            let implied = implied.filter(|_| ast[stmt].next.is_none());
            if Some(ast[stmt].kind) == implied {
                ast.delete_stmt(stmt);
                self.changed = true;
                return exits | Exits::NEXT;
            }
            if take_constant_branch(ast, stmt) {
                self.changed = true;
                next = previous.map_or(ast[block].first, |previous| ast[previous].next);
                continue;
            }
            let own = deeper(|| self.statement(ast, stmt, implied));
            exits = exits.followed_by(ast[stmt].kind, own);
            if !exits.goes_on() {
                let end = std::iter::successors(ast[stmt].next, |later| ast[*later].next)
                    .find(|later| matches!(ast[*later].kind, StmtKind::Case(_)));
                self.changed |= delete_between(ast, block, Some(stmt), end);
                next = end;
            } else {
                next = ast[stmt].next;
            }
        }
        exits
    }

    fn statement(&mut self, ast: &mut Ast, stmt: StmtId, implied: Option<StmtKind>) -> Exits {
        let kind = ast[stmt].kind;
        let inner_end = match kind {
            StmtKind::Loop(_) => Some(StmtKind::Continue),
            StmtKind::Switch { .. } => None,
            _ => implied,
        };
        let mut inner = [Exits::NEXT; 2];
        for (exits, block) in inner.iter_mut().zip(kind.blocks()) {
            *exits = self.block(ast, block, inner_end);
        }
        let mut inner = inner.into_iter();
        let exits = ast.exits_given(stmt, |_| inner.next().unwrap_or(Exits::NEXT));
        match kind {
            StmtKind::Discard | StmtKind::TerminateInvocation if !self.is_void => exits | Exits::NEXT,
            StmtKind::If { condition, then, otherwise: Some(otherwise) } => {
                let (condition, then) = match (ast[then].first, ast[otherwise].first) {
                    (_, None) => (condition, then),
                    (None, _) => (ast.unary(UnaryOp::Not, condition), otherwise),
                    _ => return exits,
                };
                ast.rewrite_stmt(stmt, StmtKind::If { condition, then, otherwise: None });
                self.changed = true;
                exits
            }
            // What follows a loop or a `switch` stays, for drivers that look for a `return` there.
            StmtKind::Loop(_) => exits | Exits::NEXT,
            StmtKind::Switch { body, .. } => {
                // A label must be followed by a statement.
                if ast[body].last.is_some_and(|last| matches!(ast[last].kind, StmtKind::Case(_))) {
                    let exit = ast.add_stmt(StmtKind::Break, ast[stmt].origin);
                    ast.append(body, exit);
                }
                exits | Exits::NEXT
            }
            _ => exits,
        }
    }
}

/// Drivers refuse a function that has a result and no `return`, even if the only one could never run.
fn keep_a_return(ast: &mut Ast, function: FnId, body: BlockId) -> bool {
    let returns = |stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Return(_));
    if ast[body].last.is_some_and(returns) || ast.all_statements(body).any(returns) {
        return false;
    }
    let (ty, precision, origin) =
        (ast[function].result.unwrap_or(Type::Void), ast[function].result_precision, ast[function].origin);
    let undefined = ast.temporary("undefined", ty, precision, origin);
    let value = ast.variable(undefined, origin);
    for stmt in [ast.declare(undefined, None), ast.add_stmt(StmtKind::Return(Some(value)), origin)] {
        ast.append(body, stmt);
    }
    true
}

/// Replaces a statement whose course is known by the statements that it would run. True if it did.
pub(super) fn take_constant_branch(ast: &mut Ast, stmt: StmtId) -> bool {
    let truth = |condition: ExprId| ast.constant(condition).and_then(Constant::as_bool);
    let taken = match ast[stmt].kind {
        StmtKind::Block(block) => [Some(block), None],
        StmtKind::If { condition, then, otherwise } => match truth(condition) {
            Some(holds) => [if holds { Some(then) } else { otherwise }, None],
            None => return false,
        },
        StmtKind::Loop(Loop { kind, init, condition: Some(condition), body, .. })
            if truth(condition) == Some(false) =>
        {
            let runs = kind == LoopKind::DoWhile;
            if runs && ast.breaks(body).chain(ast.continues(body)).next().is_some() {
                return false;
            }
            [init, runs.then_some(body)]
        }
        StmtKind::Switch { selector, body } if ast.constant(selector).is_some() => {
            if !keep_taken_case(ast, selector, body) {
                return false;
            }
            [Some(body), None]
        }
        _ => return false,
    };
    for block in taken.into_iter().flatten() {
        ast.splice_before(stmt, block);
    }
    ast.delete_stmt(stmt);
    true
}

/// Cuts the body of a `switch` on a constant down to what runs, unless a `break` inside that needs the `switch`.
fn keep_taken_case(ast: &mut Ast, selector: ExprId, body: BlockId) -> bool {
    let value = |expr: ExprId| ast.constant(expr).and_then(Constant::as_integer);
    let label = |test: &dyn Fn(Option<ExprId>) -> bool| {
        ast.statements(body).find(|stmt| matches!(ast[*stmt].kind, StmtKind::Case(label) if test(label)))
    };
    // A label may be a specialisation constant.
    if label(&|label| label.is_some_and(|label| value(label).is_none())).is_some() {
        return false;
    }
    let start = label(&|label| label.is_some_and(|label| value(label) == value(selector)))
        .or_else(|| label(&|label| label.is_none()));
    let taken = || std::iter::successors(start, |stmt| ast[*stmt].next);
    let exit = taken().find(|stmt| {
        (Exits::BREAK | Exits::CONTINUE | Exits::RETURN).contains(Exits::of_jump(ast[*stmt].kind))
    });
    let taken: Vec<StmtId> = taken().take_while(|stmt| Some(*stmt) != exit).collect();
    let branches =
        taken.iter().filter(|stmt| matches!(ast[**stmt].kind, StmtKind::If { .. } | StmtKind::Block(_)));
    if branches.flat_map(|stmt| ast[*stmt].kind.blocks()).any(|block| ast.breaks(block).next().is_some()) {
        return false;
    }
    if let Some(exit) = exit {
        delete_between(ast, body, Some(exit), None);
        if ast[exit].kind == StmtKind::Break {
            ast.delete_stmt(exit);
        }
    }
    delete_between(ast, body, None, start);
    for stmt in taken {
        if let StmtKind::Case(_) = ast[stmt].kind {
            ast.delete_stmt(stmt);
        }
    }
    true
}

/// Deletes the statements between two of a block. A variable that a later `case` uses stays declared.
fn delete_between(ast: &mut Ast, block: BlockId, after: Option<StmtId>, before: Option<StmtId>) -> bool {
    let mut changed = false;
    let mut previous = before.map_or(ast[block].last, |before| ast[before].previous);
    while let Some(stmt) = previous.filter(|stmt| Some(*stmt) != after) {
        previous = ast[stmt].previous;
        match ast[stmt].kind {
            StmtKind::Declare(variable) if !ast[variable].uses.is_empty() => {
                if ast[variable].value.is_none() && ast[variable].initializer.is_some() {
                    ast[variable].qualifiers.flags -= QualifierFlags::CONST;
                    ast.set_initializer(variable, None);
                    changed = true;
                }
            }
            _ => {
                ast.delete_stmt(stmt);
                changed = true;
            }
        }
    }
    changed
}
