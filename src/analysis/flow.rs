//! Where control can go from a statement.

use smallvec::{SmallVec, smallvec};

use crate::ast::{Ast, BlockId, StmtId, StmtKind};

impl Ast {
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
