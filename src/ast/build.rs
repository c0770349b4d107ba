//! The editor's first half: making nodes.
//!
//! A new expression has no type until the resolver has run. It *takes* the operands that it is given: one
//! that stood elsewhere leaves a hole there, so its old parent must be replaced or deleted next. To put a
//! node inside its own replacement, use [`Ast::wrap_expr`].

use super::{
    Ast, BinaryOp, Block, BlockId, BlockOwner, Constness, Expr, ExprFlags, ExprId, ExprKind, FnId, Hints,
    Operands, Parent, Stmt, StmtId, StmtKind, Swizzle, UnaryOp, VarId, Variable, VariableFlags,
};
use crate::builtins::Op;
use crate::source::{Name, Origin};
use crate::types::{Constant, Precision, Qualifiers, Storage, Type};

impl Ast {
    /// For the parser, whose nodes the resolver finds by itself.
    #[inline]
    pub fn parsed_expr(&mut self, kind: ExprKind, operands: Operands, origin: Origin) -> ExprId {
        self.focus.set(origin);
        let count = operands.len();
        let (ty, constness) = match kind {
            ExprKind::Constant(constant) => (Some(self[constant].ty), Constness::Constant),
            _ => (None, Constness::Runtime),
        };
        let flags = ExprFlags::empty();
        let parent = Parent::Detached;
        let expr =
            self.exprs.insert(Expr { kind, operands, ty, precision: None, constness, flags, parent, origin });
        for index in 0..count {
            let operand = self[expr].operands[index];
            self[operand].parent = Parent::Expr(expr, index as u32);
        }
        self.record_use(expr);
        expr
    }

    pub fn add_expr(&mut self, kind: ExprKind, operands: &[ExprId], origin: Origin) -> ExprId {
        let expr = self.parsed_expr(kind, Operands::from_slice(operands), origin);
        self[expr].flags = ExprFlags::GENERATED;
        if self[expr].ty.is_none() {
            self.pending.push(expr);
        }
        expr
    }

    /// An operation that takes its origin from its first operand.
    fn operation(&mut self, kind: ExprKind, operands: &[ExprId]) -> ExprId {
        let origin = operands.first().map_or(Origin::NONE, |first| self[*first].origin);
        self.add_expr(kind, operands, origin)
    }

    pub fn literal(&mut self, constant: Constant, origin: Origin) -> ExprId {
        let constant = self.add_constant(constant);
        self.add_expr(ExprKind::Constant(constant), &[], origin)
    }

    pub fn variable(&mut self, variable: VarId, origin: Origin) -> ExprId {
        self.add_expr(ExprKind::Variable(variable), &[], origin)
    }

    pub fn field(&mut self, base: ExprId, index: u32) -> ExprId {
        self.operation(ExprKind::Field(index), &[base])
    }

    pub fn swizzle(&mut self, base: ExprId, components: &[u8]) -> ExprId {
        self.operation(ExprKind::Swizzle(Swizzle::new(components)), &[base])
    }

    pub fn subscript(&mut self, base: ExprId, index: ExprId) -> ExprId {
        self.operation(ExprKind::Index, &[base, index])
    }

    /// `base[index]`, for a constant index.
    pub fn element(&mut self, base: ExprId, index: u32) -> ExprId {
        let index = self.literal(Constant::int(index as i32), self[base].origin);
        self.subscript(base, index)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: ExprId) -> ExprId {
        self.operation(ExprKind::Unary(op), &[operand])
    }

    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        self.operation(ExprKind::Binary(op), &[left, right])
    }

    pub fn assign(&mut self, target: ExprId, value: ExprId) -> ExprId {
        self.operation(ExprKind::Assign(None), &[target, value])
    }

    pub fn construct(&mut self, ty: Type, arguments: &[ExprId]) -> ExprId {
        self.operation(ExprKind::Construct(ty), arguments)
    }

    pub fn call(&mut self, function: FnId, arguments: &[ExprId]) -> ExprId {
        self.operation(ExprKind::Call(function), arguments)
    }

    pub fn builtin(&mut self, op: Op, arguments: &[ExprId]) -> ExprId {
        self.operation(ExprKind::Builtin(op), arguments)
    }

    /// A statement that is in no block yet. It takes the expressions, blocks, variable or function in `kind`.
    pub fn add_stmt(&mut self, kind: StmtKind, origin: Origin) -> StmtId {
        let stmt = self.stmts.insert(Stmt {
            kind,
            hints: Hints::empty(),
            origin,
            parent: None,
            previous: None,
            next: None,
        });
        self.adopt_parts(stmt);
        stmt
    }

    pub fn expr_stmt(&mut self, expr: ExprId) -> StmtId {
        self.add_stmt(StmtKind::Expr(expr), self[expr].origin)
    }

    /// `variable = value;`
    pub fn store(&mut self, variable: VarId, value: ExprId) -> StmtId {
        let target = self.variable(variable, self[value].origin);
        let assignment = self.assign(target, value);
        self.expr_stmt(assignment)
    }

    /// `if (condition) { then }`
    pub fn if_stmt(&mut self, condition: ExprId, then: &[StmtId]) -> StmtId {
        let then = self.add_block(then);
        self.add_stmt(StmtKind::If { condition, then, otherwise: None }, self[condition].origin)
    }

    /// A block that takes these statements, from wherever they are.
    pub fn add_block(&mut self, statements: &[StmtId]) -> BlockId {
        let block = self.blocks.insert(Block::default());
        for stmt in statements {
            self.append(block, *stmt);
        }
        block
    }

    /// A local variable that is not declared yet: see [`Ast::declare`].
    pub fn temporary(&mut self, name: &str, ty: Type, precision: Option<Precision>, origin: Origin) -> VarId {
        let name: Name = self.names.intern(name);
        let qualifiers = Qualifiers { precision, ..Qualifiers::new(Storage::Local) };
        self.variables.insert(Variable {
            flags: VariableFlags::GENERATED,
            ..Variable::new(name, ty, qualifiers, origin)
        })
    }

    /// The statement that declares a variable, in no block yet.
    pub fn declare(&mut self, variable: VarId, initializer: Option<ExprId>) -> StmtId {
        self.set_initializer(variable, initializer);
        self.add_stmt(StmtKind::Declare(variable), self[variable].origin)
    }

    pub(super) fn adopt_parts(&mut self, stmt: StmtId) {
        let kind = self[stmt].kind;
        for expr in kind.exprs() {
            self[expr].parent = Parent::Stmt(stmt);
        }
        for block in kind.blocks() {
            self[block].owner = BlockOwner::Stmt(stmt);
        }
        match kind {
            StmtKind::Declare(variable) => self[variable].declaration = Some(stmt),
            StmtKind::Function(function) => self[function].declaration = Some(stmt),
            _ => {}
        }
    }
}
