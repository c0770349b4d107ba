//! The editor's second half: moving, replacing and deleting nodes.
//!
//! Deleting a node deletes what it still owns, and spares any part that another node has taken.

use smallvec::SmallVec;

use super::declaration::UseList;
use super::{
    Ast, BlockId, BlockOwner, Constness, Expr, ExprFlags, ExprId, ExprKind, FnId, Operands, Parent, StmtId,
    StmtKind, VarId,
};
use crate::support::deeper;
use crate::types::Type;

impl Ast {
    /// Puts `new`, which may be a part of `old`, in the place of `old`, and deletes the rest of `old`.
    ///
    /// The two must have one type, or the parent must be [invalidated](Ast::invalidate). `new` inherits the
    /// precision of `old` if it has none.
    pub fn replace_expr(&mut self, old: ExprId, new: ExprId) {
        if old == new {
            return;
        }
        let Expr { parent, precision, .. } = self[old];
        self[new].precision = self[new].precision.or(precision);
        self.fill(parent, old, new);
        self.delete_expr(old);
    }

    /// Puts what `build` makes in the place of `expr`, which it may use as an operand or move elsewhere.
    pub fn wrap_expr(&mut self, expr: ExprId, build: impl FnOnce(&mut Ast, ExprId) -> ExprId) -> ExprId {
        let parent = std::mem::replace(&mut self[expr].parent, Parent::Detached);
        let new = build(self, expr);
        self.fill(parent, expr, new);
        new
    }

    /// Changes an expression where it stands, deletes the operands that it no longer has, and queues it
    /// and those around it to be typed again.
    pub fn rewrite_expr(&mut self, expr: ExprId, kind: ExprKind, operands: &[ExprId]) {
        self.reshape(expr, kind, Operands::from_slice(operands));
        self.invalidate(expr);
    }

    /// [`Ast::rewrite_expr`] for the resolver, which types the node itself.
    pub fn reshape(&mut self, expr: ExprId, kind: ExprKind, operands: Operands) {
        let old = std::mem::take(&mut self[expr].operands);
        for (index, operand) in old.iter().enumerate() {
            if self.owns(expr, index, *operand) {
                self[*operand].parent = Parent::Detached;
            }
        }
        for (index, operand) in operands.iter().enumerate() {
            self[*operand].parent = Parent::Expr(expr, index as u32);
        }
        self[expr].operands = operands;
        self.set_kind(expr, kind);
        for operand in old {
            if self.exprs.get(operand).is_some_and(|operand| operand.parent == Parent::Detached) {
                self.delete_expr(operand);
            }
        }
    }

    /// Changes what an expression does, and leaves its operands and its type.
    #[inline]
    pub fn set_kind(&mut self, expr: ExprId, kind: ExprKind) {
        let old = std::mem::replace(&mut self[expr].kind, kind);
        if let Some(list) = self.use_list(old) {
            list.live -= 1;
            // Searched from the end, and not kept in order, so that renaming every use is linear.
            if let Some(index) = list.entries.iter().rposition(|entry| *entry == expr) {
                list.entries.swap_remove(index);
            }
        }
        self.record_use(expr);
    }

    /// Forgets the type of an expression and of those around it, for the resolver to find again.
    /// An initialiser list keeps its own, which came from its variable.
    pub fn invalidate(&mut self, expr: ExprId) {
        let mut next = Some(expr);
        while let Some(id) = next.filter(|id| *id == expr || self[*id].ty.is_some()) {
            let node = &mut self[id];
            node.ty = None;
            node.constness = Constness::Runtime;
            node.flags |= ExprFlags::GENERATED;
            self.pending.push(id);
            next = self.parent_expr(id).filter(|parent| self[*parent].kind != ExprKind::InitializerList);
        }
    }

    /// Changes a variable's type, and invalidates its uses.
    pub fn retype_variable(&mut self, variable: VarId, ty: Type) {
        self[variable].ty = Some(ty);
        for expr in self.uses(variable).collect::<Vec<ExprId>>() {
            self.invalidate(expr);
        }
    }

    /// Makes every use of `old` a use of `new`.
    pub fn redirect_uses(&mut self, old: VarId, new: VarId) {
        let retyped = self[old].ty != self[new].ty;
        for expr in std::mem::take(&mut self[old].uses).entries {
            if let Some(node) = self.exprs.get_mut(expr) {
                node.kind = ExprKind::Variable(new);
                self.record_use(expr);
                if retyped {
                    self.invalidate(expr);
                }
            }
        }
    }

    /// Makes every call of `old` a call of `new`.
    pub fn redirect_calls(&mut self, old: FnId, new: FnId) {
        if self[old].is_callback {
            self[new].is_callback = true;
            let mentions = self.exprs.values_mut().filter(|node| node.kind == ExprKind::Callback(old));
            mentions.for_each(|node| node.kind = ExprKind::Callback(new));
        }
        for expr in std::mem::take(&mut self[old].calls).entries {
            if let Some(node) = self.exprs.get_mut(expr) {
                node.kind = ExprKind::Call(new);
                self.record_use(expr);
            }
        }
    }

    /// Deletes an expression that nothing holds any more.
    pub fn delete_expr(&mut self, expr: ExprId) {
        let mut next = Some(expr);
        let mut later: SmallVec<[ExprId; 8]> = SmallVec::new();
        while let Some(expr) = next.take().or_else(|| later.pop()) {
            let Some(node) = self.exprs.remove(expr) else { continue };
            if let Some(list) = self.use_list(node.kind) {
                list.live -= 1;
                if list.live == 0 {
                    list.entries.clear();
                }
            }
            for (index, operand) in node.operands.iter().enumerate() {
                if self.owns(expr, index, *operand) {
                    later.push(*operand);
                }
            }
        }
    }

    /// Sets or clears an initialiser. The old one is deleted, unless something has taken it.
    pub fn set_initializer(&mut self, variable: VarId, initializer: Option<ExprId>) {
        let old = std::mem::replace(&mut self[variable].initializer, initializer);
        if let Some(new) = initializer {
            self[new].parent = Parent::Initializer(variable);
        }
        if let Some(old) = old.filter(|old| Some(*old) != initializer) {
            self.delete_if_held(old, Parent::Initializer(variable));
        }
    }

    pub fn set_body(&mut self, function: FnId, body: BlockId) {
        self[function].body = Some(body);
        self[body].owner = BlockOwner::Function(function);
    }

    /// Changes a statement where it stands, and deletes the parts that it no longer has.
    pub fn rewrite_stmt(&mut self, stmt: StmtId, kind: StmtKind) {
        let old = std::mem::replace(&mut self[stmt].kind, kind);
        self.adopt_parts(stmt);
        self.delete_parts(stmt, old, kind);
    }

    /// Takes a statement out of its block, if it is in one, and keeps it.
    pub fn detach(&mut self, stmt: StmtId) {
        let node = &mut self[stmt];
        let (Some(block), previous, next) = (node.parent.take(), node.previous.take(), node.next.take())
        else {
            return;
        };
        self.join(block, previous, next);
    }

    /// Moves `stmt`, from wherever it is, to the end of a block.
    pub fn append(&mut self, block: BlockId, stmt: StmtId) {
        self.detach(stmt);
        self.link(stmt, block, self[block].last, None);
    }

    pub fn prepend(&mut self, block: BlockId, stmt: StmtId) {
        self.detach(stmt);
        self.link(stmt, block, None, self[block].first);
    }

    /// Moves `stmt`, from wherever it is, to just before `anchor`, which must be in a block.
    pub fn insert_before(&mut self, anchor: StmtId, stmt: StmtId) {
        self.detach(stmt);
        self.link(stmt, self.block_of(anchor), self[anchor].previous, Some(anchor));
    }

    pub fn insert_after(&mut self, anchor: StmtId, stmt: StmtId) {
        self.detach(stmt);
        self.link(stmt, self.block_of(anchor), Some(anchor), self[anchor].next);
    }

    /// Moves all the statements of `block` to just before `anchor`.
    pub fn splice_before(&mut self, anchor: StmtId, block: BlockId) {
        while let Some(stmt) = self[block].first {
            self.insert_before(anchor, stmt);
        }
    }

    /// Deletes a statement with its expressions and blocks, and the variable or function that it declares.
    pub fn delete_stmt(&mut self, stmt: StmtId) {
        self.detach(stmt);
        self.delete_parts(stmt, self[stmt].kind, StmtKind::Break);
        self.stmts.remove(stmt);
    }

    /// Deletes a block that nothing holds any more.
    pub fn delete_block(&mut self, block: BlockId) {
        while let Some(stmt) = self[block].last {
            deeper(|| self.delete_stmt(stmt));
        }
        self.blocks.remove(block);
    }

    pub fn block_of(&self, stmt: StmtId) -> BlockId {
        self[stmt].parent.expect("the statement is in a block")
    }

    fn delete_parts(&mut self, stmt: StmtId, old: StmtKind, kept: StmtKind) {
        for expr in old.exprs().filter(|expr| !kept.exprs().any(|other| other == *expr)) {
            self.delete_if_held(expr, Parent::Stmt(stmt));
        }
        for block in old.blocks().filter(|block| !kept.blocks().any(|other| other == *block)) {
            if self.blocks.get(block).is_some_and(|block| block.owner == BlockOwner::Stmt(stmt)) {
                self.delete_block(block);
            }
        }
        match old {
            _ if old == kept => {}
            StmtKind::Declare(variable) if self[variable].declaration == Some(stmt) => {
                self.set_initializer(variable, None);
                self[variable].declaration = None;
                // A built-in outlives its redeclaration.
                if self[variable].builtin.is_none() {
                    self.variables.remove(variable);
                }
            }
            StmtKind::Function(function) if self[function].declaration == Some(stmt) => {
                let held = |body: &BlockId| {
                    self.blocks.get(*body).is_some_and(|b| b.owner == BlockOwner::Function(function))
                };
                if let Some(body) = self[function].body.filter(held) {
                    self.delete_block(body);
                }
                for parameter in
                    self.functions.remove(function).into_iter().flat_map(|removed| removed.parameters)
                {
                    // One that became a local of an inlined body has a declaration.
                    if self.variables.get(parameter).is_some_and(|variable| variable.declaration.is_none()) {
                        self.variables.remove(parameter);
                    }
                }
            }
            _ => {}
        }
    }

    fn delete_if_held(&mut self, expr: ExprId, holder: Parent) {
        if self.exprs.get(expr).is_some_and(|node| node.parent == holder) {
            self.delete_expr(expr);
        }
    }

    fn owns(&self, parent: ExprId, index: usize, operand: ExprId) -> bool {
        self.exprs.get(operand).is_some_and(|node| node.parent == Parent::Expr(parent, index as u32))
    }

    fn fill(&mut self, parent: Parent, old: ExprId, new: ExprId) {
        self[new].parent = parent;
        let slot = match parent {
            Parent::Detached => None,
            Parent::Expr(parent, index) => self[parent].operands.get_mut(index as usize),
            Parent::Stmt(stmt) => {
                self[stmt].kind.expr_slots().into_iter().flatten().find(|slot| **slot == old)
            }
            Parent::Initializer(variable) => self[variable].initializer.as_mut(),
            Parent::Syntax => self.size_expressions.iter_mut().find(|slot| **slot == old),
        };
        if let Some(slot) = slot {
            *slot = new;
        }
    }

    fn link(&mut self, stmt: StmtId, block: BlockId, previous: Option<StmtId>, next: Option<StmtId>) {
        self[stmt].parent = Some(block);
        self.join(block, previous, Some(stmt));
        self.join(block, Some(stmt), next);
    }

    fn join(&mut self, block: BlockId, previous: Option<StmtId>, next: Option<StmtId>) {
        match previous {
            Some(previous) => self[previous].next = next,
            None => self[block].first = next,
        }
        match next {
            Some(next) => self[next].previous = previous,
            None => self[block].last = previous,
        }
    }

    #[inline]
    fn use_list(&mut self, kind: ExprKind) -> Option<&mut UseList> {
        match kind {
            ExprKind::Variable(variable) => {
                self.variables.get_mut(variable).map(|variable| &mut variable.uses)
            }
            ExprKind::Call(function) => self.functions.get_mut(function).map(|function| &mut function.calls),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn record_use(&mut self, expr: ExprId) {
        if let Some(list) = self.use_list(self[expr].kind) {
            list.entries.push(expr);
            list.live += 1;
        }
    }
}
