//! Statements, and the blocks that hold them.

use super::{BlockId, ExprId, FnId, StmtId, SyntaxStmt, VarId};
use crate::source::Origin;

/// Statements form a linked list, so that an edit in a long function costs no more than one in a short.
#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub hints: Hints,
    pub origin: Origin,
    pub parent: Option<BlockId>,
    pub previous: Option<StmtId>,
    pub next: Option<StmtId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StmtKind {
    /// One declarator, with its initialiser. An interface block is one variable, perhaps with no name.
    Declare(VarId),
    /// A definition or a prototype.
    Function(FnId),
    Expr(ExprId),
    Block(BlockId),
    /// The branches are blocks, braces or not. `else if` is a block that holds one `If`.
    If {
        condition: ExprId,
        then: BlockId,
        otherwise: Option<BlockId>,
    },
    Loop(Loop),
    /// The labels stand among the other statements of `body`.
    Switch {
        selector: ExprId,
        body: BlockId,
    },
    /// `case value:`, or `default:`.
    Case(Option<ExprId>),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    Demote,
    TerminateInvocation,
    /// A declaration of no variable or function. Linking removes these.
    Syntax(SyntaxStmt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKind {
    For,
    While,
    DoWhile,
}

/// A condition that declares a variable, `while (bool b = c)`, is parsed as no condition and a body that
/// starts `bool b = c; if (!b) break;`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Loop {
    pub kind: LoopKind,
    /// The first clause of a `for`. What it declares is in scope for the rest of the loop.
    pub init: Option<BlockId>,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: BlockId,
}

/// The expressions or the blocks of a statement, of which there are at most two.
#[derive(Clone, Copy)]
pub(crate) struct Parts<T>(pub(super) Option<T>, pub(super) Option<T>);

impl<T> Iterator for Parts<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.take().or_else(|| self.1.take())
    }
}

impl<T> DoubleEndedIterator for Parts<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.1.take().or_else(|| self.0.take())
    }
}

impl StmtKind {
    /// The expressions that the statement itself holds. An initialiser is held by its variable.
    #[inline]
    pub fn exprs(mut self) -> Parts<ExprId> {
        let [first, second] = self.expr_slots();
        Parts(first.copied(), second.copied())
    }

    /// The blocks that the statement itself holds, in order. A body is held by its function.
    #[inline]
    pub fn blocks(mut self) -> Parts<BlockId> {
        let [first, second] = self.block_slots();
        Parts(first.copied(), second.copied())
    }

    #[inline]
    pub(super) fn expr_slots(&mut self) -> [Option<&mut ExprId>; 2] {
        match self {
            StmtKind::Expr(expr)
            | StmtKind::If { condition: expr, .. }
            | StmtKind::Switch { selector: expr, .. } => [Some(expr), None],
            StmtKind::Case(expr) | StmtKind::Return(expr) => [expr.as_mut(), None],
            StmtKind::Loop(Loop { condition, step, .. }) => [condition.as_mut(), step.as_mut()],
            _ => [None, None],
        }
    }

    #[inline]
    pub(super) fn block_slots(&mut self) -> [Option<&mut BlockId>; 2] {
        match self {
            StmtKind::Block(block) | StmtKind::Switch { body: block, .. } => [Some(block), None],
            StmtKind::If { then, otherwise, .. } => [Some(then), otherwise.as_mut()],
            StmtKind::Loop(Loop { init, body, .. }) => [init.as_mut(), Some(body)],
            _ => [None, None],
        }
    }
}

bitflags::bitflags! {
    /// The attributes of `GL_EXT_control_flow_attributes`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Hints: u8 {
        const UNROLL = 1;
        const DONT_UNROLL = 1 << 1;
        const FLATTEN = 1 << 2;
        const DONT_FLATTEN = 1 << 3;
        const DEPENDENCY_INFINITE = 1 << 4;
        /// It has attributes with values, in `Ast::loop_counts`.
        const COUNTS = 1 << 5;
    }
}

/// The attributes of a loop that take a number, in the order of their bits in SPIR-V's loop control.
pub(crate) const LOOP_COUNTS: [&str; 6] = [
    "dependency_length",
    "min_iterations",
    "max_iterations",
    "iteration_multiple",
    "peel_count",
    "partial_count",
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopCount {
    /// An index into [`LOOP_COUNTS`].
    pub attribute: usize,
    /// Linking folds it into `value`.
    pub written: ExprId,
    pub value: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub first: Option<StmtId>,
    pub last: Option<StmtId>,
    pub owner: BlockOwner,
    /// With its braces. It is `NONE` for a block that had none, or that a pass made.
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BlockOwner {
    /// The root of a unit, or a block that is still being built.
    #[default]
    Nothing,
    Stmt(StmtId),
    Function(FnId),
}
