//! Reading the tree. The iterators here use no recursion, so they are safe at any depth.

use smallvec::SmallVec;

use super::stmt::Parts;
use super::{Access, Ast, BlockId, BlockOwner, ExprId, ExprKind, FnId, Parent, StmtId, StmtKind, VarId};
use crate::types::{Direction, Storage, Type};

/// A type of its own, since a closure's step is not inlined into the loops that use it.
struct PostOrder<'a> {
    ast: &'a Ast,
    root: ExprId,
    next: Option<ExprId>,
}

impl Iterator for PostOrder<'_> {
    type Item = ExprId;

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn next(&mut self) -> Option<ExprId> {
        let expr = self.next?;
        self.next = self.ast.next_in_post_order(expr, self.root);
        Some(expr)
    }
}

impl Ast {
    /// The statements of a block itself.
    pub fn statements(&self, block: BlockId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(self[block].first, |stmt| self[*stmt].next)
            .inspect(|stmt| self.focus.set(self[*stmt].origin))
    }

    /// Every statement under a block, each before those inside it. It enters function bodies.
    pub fn all_statements(&self, block: BlockId) -> impl Iterator<Item = StmtId> {
        let mut next = self[block].first;
        let mut later: SmallVec<[StmtId; 16]> = SmallVec::new();
        std::iter::from_fn(move || {
            let stmt = next.or_else(|| later.pop())?;
            let node = &self[stmt];
            self.focus.set(node.origin);
            next = node.next;
            if matches!(node.kind, StmtKind::Declare(_) | StmtKind::Expr(_)) {
                return Some(stmt);
            }
            for inner in self.inner_blocks(stmt).rev() {
                if let Some(displaced) = self[inner].first.and_then(|first| next.replace(first)) {
                    later.push(displaced);
                }
            }
            Some(stmt)
        })
    }

    /// The blocks directly inside a statement, a function's body among them.
    #[inline]
    pub fn inner_blocks(&self, stmt: StmtId) -> Parts<BlockId> {
        match self[stmt].kind {
            StmtKind::Function(function) => Parts(self[function].body, None),
            ref kind => kind.blocks(),
        }
    }

    /// The whole expressions directly in a statement, an initialiser among them.
    #[inline]
    pub fn root_exprs(&self, stmt: StmtId) -> Parts<ExprId> {
        match self[stmt].kind {
            StmtKind::Declare(variable) => Parts(self[variable].initializer, None),
            ref kind => kind.exprs(),
        }
    }

    /// An expression and all under it, each before its operands.
    pub fn subexpressions(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        let mut next = Some(root);
        let mut later: SmallVec<[ExprId; 16]> = SmallVec::new();
        std::iter::from_fn(move || {
            let expr = next.take().or_else(|| later.pop())?;
            if let Some((first, rest)) = self[expr].operands.split_first() {
                next = Some(*first);
                rest.iter().rev().for_each(|operand| later.push(*operand));
            }
            Some(expr)
        })
    }

    /// An expression and all under it, each after its operands: the order of evaluation.
    pub fn post_order(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        PostOrder { ast: self, root, next: Some(self.first_leaf(root)) }
    }

    /// Where a post-order walk of `expr` starts.
    #[inline]
    pub fn first_leaf(&self, mut expr: ExprId) -> ExprId {
        while let Some(operand) = self[expr].operands.first() {
            expr = *operand;
        }
        expr
    }

    /// The step of a post-order walk. Take it before replacing `expr`, and a pass can edit as it goes.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next_in_post_order(&self, expr: ExprId, root: ExprId) -> Option<ExprId> {
        match self[expr].parent {
            Parent::Expr(parent, index) if expr != root => Some(
                self[parent]
                    .operands
                    .get(index as usize + 1)
                    .map_or(parent, |sibling| self.first_leaf(*sibling)),
            ),
            _ => None,
        }
    }

    /// Every expression under a block, operands first.
    pub fn all_exprs(&self, block: BlockId) -> impl Iterator<Item = ExprId> {
        let (mut statements, mut roots) = (self.all_statements(block), Parts(None, None));
        let mut walk = PostOrder { ast: self, root: ExprId::default(), next: None };
        // One loop, where `flat_map` would leave its callers a call for each node.
        std::iter::from_fn(
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            move || {
                while walk.next.is_none() {
                    match roots.next() {
                        Some(root) => (walk.root, walk.next) = (root, Some(self.first_leaf(root))),
                        None => roots = self.root_exprs(statements.next()?),
                    }
                }
                walk.next()
            },
        )
    }

    /// The expressions that name a variable.
    pub fn uses(&self, variable: VarId) -> impl Iterator<Item = ExprId> {
        self[variable].uses.entries.iter().copied().filter(|expr| self.exprs.contains_key(*expr))
    }

    pub fn is_written(&self, variable: VarId) -> bool {
        self.uses(variable).any(|expr| self.access(expr).writes())
    }

    pub fn named_variable(&self, expr: ExprId) -> Option<VarId> {
        match self[expr].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn only_statement(&self, block: BlockId) -> Option<StmtId> {
        self[block].first.filter(|first| self[*first].next.is_none())
    }

    /// The variables and parameters that are declared in a block, at any depth.
    pub fn all_declared(&self, block: BlockId) -> impl Iterator<Item = VarId> {
        let declared = self.all_statements(block).flat_map(|stmt| match &self[stmt].kind {
            StmtKind::Declare(variable) => std::slice::from_ref(variable),
            StmtKind::Function(function) => &self[*function].parameters,
            _ => &[],
        });
        declared.copied()
    }

    pub fn calls(&self, function: FnId) -> impl Iterator<Item = ExprId> {
        self[function].calls.entries.iter().copied().filter(|expr| self.exprs.contains_key(*expr))
    }

    pub fn parent_expr(&self, expr: ExprId) -> Option<ExprId> {
        match self[expr].parent {
            Parent::Expr(parent, _) => Some(parent),
            _ => None,
        }
    }

    /// The statement that an expression stands in. An array size stands in none.
    pub fn enclosing_stmt(&self, mut expr: ExprId) -> Option<StmtId> {
        loop {
            match self[expr].parent {
                Parent::Expr(parent, _) => expr = parent,
                Parent::Stmt(stmt) => return Some(stmt),
                Parent::Initializer(variable) => return self[variable].declaration,
                Parent::Detached | Parent::Syntax => return None,
            }
        }
    }

    /// The statement whose block holds this one, within one function.
    pub fn outer_stmt(&self, stmt: StmtId) -> Option<StmtId> {
        match self[self[stmt].parent?].owner {
            BlockOwner::Stmt(outer) => Some(outer),
            _ => None,
        }
    }

    /// `first`, and then each statement around it.
    pub fn outwards(&self, first: impl Into<Option<StmtId>>) -> impl Iterator<Item = StmtId> {
        std::iter::successors(first.into(), |stmt| self.outer_stmt(*stmt))
    }

    /// Whether a statement is the first clause of a `for`, which has room for no other statement.
    pub fn is_loop_init(&self, stmt: StmtId) -> bool {
        self.outer_stmt(stmt).is_some_and(
            |outer| matches!(self[outer].kind, StmtKind::Loop(header) if header.init == self[stmt].parent),
        )
    }

    /// The statement before which a declaration can go: for the first clause of a loop, the loop.
    pub fn declaration_anchor(&self, stmt: StmtId) -> StmtId {
        self.outer_stmt(stmt).filter(|_| self.is_loop_init(stmt)).unwrap_or(stmt)
    }

    pub fn enclosing_function(&self, stmt: StmtId) -> Option<FnId> {
        let outermost = self.outwards(stmt).last()?;
        match self[self[outermost].parent?].owner {
            BlockOwner::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The variable that `v`, `v.field`, `v[i]` or `v.xy` is part of. Memory behind a reference is part
    /// of no variable.
    pub fn root_variable(&self, mut expr: ExprId) -> Option<VarId> {
        loop {
            match self[expr].kind {
                ExprKind::Variable(variable) => return Some(variable),
                _ if self.selects_part(expr) => expr = self[expr].operands[0],
                _ => return None,
            }
        }
    }

    /// The largest `v.field[i].xy` that `expr` is the start of.
    pub fn whole_path(&self, mut expr: ExprId) -> ExprId {
        while let Some(parent) = self.selection_from(expr) {
            expr = parent;
        }
        expr
    }

    /// The next step of a path. One that reaches a reference ends there.
    #[inline]
    pub fn selection_from(&self, expr: ExprId) -> Option<ExprId> {
        let Parent::Expr(parent, 0) = self[expr].parent else { return None };
        self.selects_part(parent).then_some(parent)
    }

    fn selects_part(&self, expr: ExprId) -> bool {
        matches!(self[expr].kind, ExprKind::Field(_) | ExprKind::Swizzle(_) | ExprKind::Index)
            && !matches!(self[self[expr].operands[0]].ty, Some(Type::Reference(_)))
    }

    /// What is done with `expr`, or with the part of it that is selected.
    pub fn access(&self, expr: ExprId) -> Access {
        let Parent::Expr(parent, index) = self[self.whole_path(expr)].parent else { return Access::Read };
        match self.operand_direction(parent, index as usize) {
            Direction::In => Access::Read,
            Direction::Out => Access::Write,
            Direction::InOut => Access::ReadWrite,
        }
    }

    /// Whether an operation reads one of its operands, writes it, or does both.
    #[inline]
    pub fn operand_direction(&self, expr: ExprId, index: usize) -> Direction {
        match self[expr].kind {
            ExprKind::Assign(None) if index == 0 => Direction::Out,
            ExprKind::Assign(Some(_)) if index == 0 => Direction::InOut,
            ExprKind::Unary(op) if op.writes() => Direction::InOut,
            ExprKind::Call(_) | ExprKind::Builtin(_) | ExprKind::SubroutineCall => {
                self.argument_direction(expr, index)
            }
            _ => Direction::In,
        }
    }

    #[inline(never)]
    fn argument_direction(&self, expr: ExprId, index: usize) -> Direction {
        let parameter = |function: FnId, index: usize| match self[function].parameters.get(index) {
            Some(parameter) => match self[*parameter].qualifiers.storage {
                Storage::Parameter(direction) => direction,
                _ => Direction::In,
            },
            None => Direction::In,
        };
        let operands = &self[expr].operands;
        match self[expr].kind {
            ExprKind::Call(function) => parameter(function, index),
            ExprKind::Builtin(_) if index > 0 && self.instruction_of(expr).is_some() => {
                let passing =
                    self.instruction_of(expr).map(|(_, prototype)| prototype.parameters[index - 1].1);
                if passing == Some(super::Passing::Reference) { Direction::InOut } else { Direction::In }
            }
            ExprKind::Builtin(op) => op.direction(index, operands.len(), self.ty(operands[0])),
            ExprKind::SubroutineCall => match self.ty(operands[0]) {
                Type::Subroutine(id) if index > 0 => {
                    parameter(self.subroutine_types[id.0 as usize], index - 1)
                }
                _ => Direction::In,
            },
            _ => Direction::In,
        }
    }
}
