//! How control can leave a statement.
//!
//! ```glsl
//! if (a) return; else if (b) break;   // RETURN | BREAK | NEXT
//! for (;;) { if (a) discard; }        // DISCARD
//! ```

use smallvec::{SmallVec, smallvec};

use crate::ast::{Ast, BlockId, LoopKind, StmtId, StmtKind};
use crate::support::deeper;
use crate::types::Constant;

bitflags::bitflags! {
    /// The ways out of a statement or a block. A loop that never ends has none.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Exits: u8 {
        /// On to the statement after it.
        const NEXT = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
        const RETURN = 1 << 3;
        /// `discard` or `terminateInvocation`. After `demote`, control goes on.
        const DISCARD = 1 << 4;
    }
}

impl Exits {
    /// The way out that a statement is, and `NEXT` if it is no jump.
    pub fn of_jump(kind: StmtKind) -> Exits {
        match kind {
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) => Exits::RETURN,
            StmtKind::Discard | StmtKind::TerminateInvocation => Exits::DISCARD,
            _ => Exits::NEXT,
        }
    }

    pub fn goes_on(self) -> bool {
        self.contains(Exits::NEXT)
    }

    /// The exits of some statements, with one more after them that has the exits `own`.
    pub fn followed_by(self, kind: StmtKind, own: Exits) -> Exits {
        match kind {
            // Control enters at a label, whatever stands before it.
            StmtKind::Case(_) => self | Exits::NEXT,
            _ if self.goes_on() => (self - Exits::NEXT) | own,
            _ => self,
        }
    }
}

impl Ast {
    /// It walks all under the statement. A walk that asks at every level uses [`Ast::exits_given`].
    pub fn exits(&self, stmt: StmtId) -> Exits {
        self.exits_given(stmt, |block| deeper(|| self.block_exits(block)))
    }

    pub fn block_exits(&self, block: BlockId) -> Exits {
        self.sequence_exits(self.statements(block))
    }

    /// The exits of statements that follow each other, such as those of one `case`.
    pub fn sequence_exits(&self, statements: impl IntoIterator<Item = StmtId>) -> Exits {
        (statements.into_iter())
            .fold(Exits::NEXT, |so_far, stmt| so_far.followed_by(self[stmt].kind, self.exits(stmt)))
    }

    /// The exits of a statement, from those of its blocks. `inner` is asked once about each, in order.
    pub fn exits_given(&self, stmt: StmtId, mut inner: impl FnMut(BlockId) -> Exits) -> Exits {
        let next_if = |goes_on: bool| if goes_on { Exits::NEXT } else { Exits::empty() };
        match self[stmt].kind {
            StmtKind::Block(block) => inner(block),
            StmtKind::If { then, otherwise, .. } => inner(then) | otherwise.map_or(Exits::NEXT, inner),
            StmtKind::Loop(header) => {
                header.init.into_iter().for_each(|init| _ = inner(init));
                let body = inner(header.body);
                let always_holds = |test| self.constant(test).and_then(Constant::as_bool) == Some(true);
                let reaches_test =
                    header.kind != LoopKind::DoWhile || body.intersects(Exits::NEXT | Exits::CONTINUE);
                let ends = reaches_test && !header.condition.is_none_or(always_holds);
                (body & (Exits::RETURN | Exits::DISCARD)) | next_if(ends || body.contains(Exits::BREAK))
            }
            StmtKind::Switch { body, .. } => {
                let (cases, onwards) = (inner(body), Exits::NEXT | Exits::BREAK);
                let has_default = self.statements(body).any(|label| self[label].kind == StmtKind::Case(None));
                (cases - onwards) | next_if(cases.intersects(onwards) || !has_default)
            }
            kind => Exits::of_jump(kind),
        }
    }

    /// The jump that a statement is, or that it ends in behind nothing but braces.
    pub fn final_jump(&self, mut stmt: StmtId) -> Option<StmtId> {
        while let StmtKind::Block(inner) = self[stmt].kind {
            stmt = self[inner].last?;
        }
        (!Exits::of_jump(self[stmt].kind).goes_on()).then_some(stmt)
    }

    /// The `continue` statements that belong to the loop with this body.
    pub fn continues(&self, body: BlockId) -> impl Iterator<Item = StmtId> {
        self.statements_outside(body, |kind| matches!(kind, StmtKind::Loop(_)))
            .filter(|stmt| self[*stmt].kind == StmtKind::Continue)
    }

    /// The `break` statements that belong to the loop or `switch` with this body.
    pub fn breaks(&self, body: BlockId) -> impl Iterator<Item = StmtId> {
        self.statements_outside(body, |kind| matches!(kind, StmtKind::Loop(_) | StmtKind::Switch { .. }))
            .filter(|stmt| self[*stmt].kind == StmtKind::Break)
    }

    /// The statements under a block, without those inside the ones that `closed` picks.
    fn statements_outside(
        &self,
        block: BlockId,
        closed: fn(StmtKind) -> bool,
    ) -> impl Iterator<Item = StmtId> {
        let mut stack: SmallVec<[Option<StmtId>; 16]> = smallvec![self[block].first];
        std::iter::from_fn(move || {
            let stmt = std::iter::from_fn(|| stack.pop()).flatten().next()?;
            stack.push(self[stmt].next);
            if !closed(self[stmt].kind) {
                stack.extend(self[stmt].kind.blocks().map(|inner| self[inner].first));
            }
            Some(stmt)
        })
    }
}
