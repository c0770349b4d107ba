//! Copies of subtrees, for inlining and unrolling. A copy keeps the types of its original.

use rustc_hash::FxHashMap;

use super::{Ast, BlockId, Expr, ExprId, ExprKind, Operands, Parent, StmtId, StmtKind, VarId, Variable};
use crate::source::Origin;
use crate::support::deeper;

/// How a copy differs from its original.
#[derive(Debug, Default)]
pub(crate) struct Substitution {
    /// Uses of a key become uses of its value, which has the same type. A variable that is declared in
    /// the copied statements is entered here with its copy.
    pub variables: FxHashMap<VarId, VarId>,
    /// Uses of a key become copies of its expression.
    pub values: FxHashMap<VarId, ExprId>,
    /// The call that the copy is inlined into, as `Origin::inlined_at`.
    pub inlined_at: u32,
}

impl Substitution {
    fn place(&self, origin: Origin) -> Origin {
        if self.inlined_at == 0 { origin } else { Origin { inlined_at: self.inlined_at, ..origin } }
    }
}

impl Ast {
    pub fn copy_expr(&mut self, expr: ExprId) -> ExprId {
        self.copy_expr_with(expr, &Substitution::default())
    }

    pub fn copy_expr_with(&mut self, expr: ExprId, with: &Substitution) -> ExprId {
        let Expr { mut kind, ty, precision, constness, flags, origin, .. } = self[expr];
        if let ExprKind::Variable(variable) = &mut kind {
            if let Some(value) = with.values.get(variable) {
                let copy = self.copy_expr(*value);
                self[copy].precision = self[copy].precision.or(precision);
                return copy;
            }
            *variable = with.variables.get(variable).copied().unwrap_or(*variable);
        }
        let mut operands: Operands = Operands::from_slice(&self[expr].operands);
        for operand in &mut operands {
            *operand = deeper(|| self.copy_expr_with(*operand, with));
        }
        let copy = self.parsed_expr(kind, operands, with.place(origin));
        let node = &mut self[copy];
        (node.ty, node.precision, node.constness, node.flags, node.parent) =
            (ty, precision, constness, flags, Parent::Detached);
        if ty.is_none() {
            self.pending.push(copy);
        }
        copy
    }

    /// A variable like this one, with no declaration, initialiser or uses.
    pub fn copy_variable(&mut self, variable: VarId) -> VarId {
        let Variable { name, ty, ref qualifiers, flags, value, origin, .. } = self[variable];
        let copy = Variable {
            name,
            ty,
            qualifiers: qualifiers.clone(),
            flags,
            value,
            origin,
            ..Variable::default()
        };
        self.variables.insert(copy)
    }

    /// Copies a statement of a function's body. The copy is in no block.
    pub fn copy_stmt(&mut self, stmt: StmtId, with: &mut Substitution) -> StmtId {
        let mut kind = self[stmt].kind;
        if let StmtKind::Declare(variable) = &mut kind {
            let initializer = self[*variable].initializer.map(|expr| self.copy_expr_with(expr, with));
            let copy = self.copy_variable(*variable);
            self.set_initializer(copy, initializer);
            with.variables.insert(std::mem::replace(variable, copy), copy);
        }
        // Blocks first, since a loop's condition names what its first clause declares.
        for block in kind.block_slots().into_iter().flatten() {
            *block = deeper(|| self.copy_block(*block, with));
        }
        for expr in kind.expr_slots().into_iter().flatten() {
            *expr = self.copy_expr_with(*expr, with);
        }
        let copy = self.add_stmt(kind, with.place(self[stmt].origin));
        self[copy].hints = self[stmt].hints;
        if self[stmt].hints.contains(super::Hints::COUNTS) {
            self.loop_counts.insert(copy, self.loop_counts[&stmt].clone());
        }
        copy
    }

    pub fn copy_block(&mut self, block: BlockId, with: &mut Substitution) -> BlockId {
        let copy = self.add_block(&[]);
        let mut next = self[block].first;
        while let Some(stmt) = next {
            next = self[stmt].next;
            let stmt = self.copy_stmt(stmt, with);
            self.append(copy, stmt);
        }
        copy
    }
}
