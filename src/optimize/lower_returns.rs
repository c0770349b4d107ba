//! Removes the `return` statements of a body that is being inlined.
//!
//! ```glsl
//! if (a) return x; for (...) { if (b) return y; } return z;   // before
//!
//! bool done = false;                                          // after
//! if (a) { result = x; } else {
//!     for (...) { if (b) { result = y; done = true; break; } }
//!     if (!done) { result = z; }
//! }
//! ```

use rustc_hash::FxHashSet;

use crate::analysis::exits::Exits;
use crate::ast::{Ast, BlockId, ExprId, StmtId, StmtKind, UnaryOp, VarId};
use crate::source::Origin;
use crate::support::deeper;
use crate::types::{Constant, Type};

/// What a `return` in a block must skip.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// Only the rest of the block.
    Last,
    /// Also statements after the block, which test the flag.
    Flagged,
    /// Also the loop or `switch` that the block is in.
    Breaking,
}

struct Lowerer {
    result: Option<VarId>,
    done: Option<VarId>,
    /// The statements that hold a `return`.
    returning: FxHashSet<StmtId>,
}

/// Makes each `return` a store to `result`, which the caller declares.
pub(super) fn lower_returns(ast: &mut Ast, body: BlockId, result: Option<VarId>) {
    let mut returning = FxHashSet::default();
    for stmt in ast.all_statements(body).filter(|stmt| matches!(ast[*stmt].kind, StmtKind::Return(_))) {
        returning.extend(ast.outwards(stmt));
    }
    let mut lowerer = Lowerer { result, done: None, returning };
    lowerer.block(ast, body, Exit::Last);
    if let Some(done) = lowerer.done {
        let no = ast.literal(Constant::bool(false), ast[done].origin);
        let declaration = ast.declare(done, Some(no));
        ast.prepend(body, declaration);
    }
}

impl Lowerer {
    fn block(&mut self, ast: &mut Ast, block: BlockId, exit: Exit) {
        let mut next = ast[block].first;
        while let Some(stmt) = next {
            next = ast[stmt].next;
            if !self.returning.contains(&stmt) {
                continue;
            }
            let kind = ast[stmt].kind;
            let breaks = matches!(kind, StmtKind::Loop(_) | StmtKind::Switch { .. });
            if let StmtKind::Return(value) = kind {
                if exit != Exit::Breaking {
                    let unreachable = take_rest(ast, stmt);
                    ast.delete_block(unreachable);
                    next = None;
                }
                self.lower(ast, stmt, value, exit);
            } else if exit == Exit::Breaking {
                self.inner(ast, stmt, exit);
                if breaks {
                    let (done, leave) =
                        (self.done(ast, ast[stmt].origin), ast.add_stmt(StmtKind::Break, ast[stmt].origin));
                    let test = ast.if_stmt(done, &[leave]);
                    ast.insert_after(stmt, test);
                }
            } else if next.is_none() || move_rest_into_branch(ast, stmt) {
                return self.inner(ast, stmt, if breaks { Exit::Breaking } else { exit });
            } else {
                self.inner(ast, stmt, if breaks { Exit::Breaking } else { Exit::Flagged });
                let (done, then) = (self.done(ast, ast[stmt].origin), take_rest(ast, stmt));
                let condition = ast.unary(UnaryOp::Not, done);
                let test = ast.add_stmt(StmtKind::If { condition, then, otherwise: None }, ast[stmt].origin);
                ast.append(block, test);
                return deeper(|| self.block(ast, then, exit));
            }
        }
    }

    fn inner(&mut self, ast: &mut Ast, stmt: StmtId, exit: Exit) {
        ast[stmt].kind.blocks().for_each(|inner| deeper(|| self.block(ast, inner, exit)));
    }

    fn lower(&mut self, ast: &mut Ast, stmt: StmtId, value: Option<ExprId>, exit: Exit) {
        let origin = ast[stmt].origin;
        if let Some(value) = value {
            let store = match self.result {
                Some(result) => ast.store(result, value),
                None => ast.expr_stmt(value),
            };
            ast.insert_before(stmt, store);
        }
        if exit != Exit::Last {
            let (done, yes) = (self.done(ast, origin), ast.literal(Constant::bool(true), origin));
            let set = ast.assign(done, yes);
            let set = ast.expr_stmt(set);
            ast.insert_before(stmt, set);
        }
        if exit == Exit::Breaking { ast.rewrite_stmt(stmt, StmtKind::Break) } else { ast.delete_stmt(stmt) }
    }

    /// A use of the flag.
    fn done(&mut self, ast: &mut Ast, origin: Origin) -> ExprId {
        let done = *self.done.get_or_insert_with(|| ast.temporary("done", Type::BOOL, None, origin));
        ast.variable(done, origin)
    }
}

/// Moves the statements after `stmt` to a new block.
fn take_rest(ast: &mut Ast, stmt: StmtId) -> BlockId {
    let rest = ast.add_block(&[]);
    move_rest(ast, stmt, rest);
    rest
}

fn move_rest(ast: &mut Ast, stmt: StmtId, block: BlockId) {
    while let Some(later) = ast[stmt].next {
        ast.append(block, later);
    }
}

/// Where one branch of an `if` always returns, what follows the `if` belongs to the other.
fn move_rest_into_branch(ast: &mut Ast, stmt: StmtId) -> bool {
    match ast[stmt].kind {
        StmtKind::Block(block) => move_rest(ast, stmt, block),
        StmtKind::If { condition, then, otherwise } if always_returns(ast, then) => {
            let otherwise = otherwise.unwrap_or_else(|| ast.add_block(&[]));
            move_rest(ast, stmt, otherwise);
            ast.rewrite_stmt(stmt, StmtKind::If { condition, then, otherwise: Some(otherwise) });
        }
        StmtKind::If { then, otherwise: Some(otherwise), .. } if always_returns(ast, otherwise) => {
            move_rest(ast, stmt, then)
        }
        _ => return false,
    }
    true
}

fn always_returns(ast: &Ast, block: BlockId) -> bool {
    ast.block_exits(block) == Exits::RETURN
}
