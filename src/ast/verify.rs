//! Checks the invariants of a linked, resolved tree. Debug builds run it after every pass.

use slotmap::SecondaryMap;

use super::{Ast, BlockId, BlockOwner, ExprId, ExprKind, FnId, Parent, StmtKind, UnitId, VarId};
use crate::support::deeper;

type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(format!($($message)+));
        }
    };
}

struct Verifier<'a> {
    ast: &'a Ast,
    unit: UnitId,
    in_scope: SecondaryMap<VarId, ()>,
    uses: SecondaryMap<VarId, usize>,
    calls: SecondaryMap<FnId, usize>,
}

impl Ast {
    /// Says which invariant is broken, if one is: each node has one parent and a type, each name is in
    /// scope where it is used, and use lists count exactly the uses that stand in the tree.
    pub fn verify(&self) -> Verdict {
        let mut verifier = Verifier {
            ast: self,
            unit: UnitId(0),
            in_scope: SecondaryMap::new(),
            uses: SecondaryMap::new(),
            calls: SecondaryMap::new(),
        };
        for unit in self.unit_ids() {
            verifier.unit = unit;
            verifier.in_scope =
                self.globals(unit).chain(self[unit].builtins.iter().copied()).map(|v| (v, ())).collect();
            verifier.block(self[unit].root, BlockOwner::Nothing, &mut Vec::new())?;
        }
        verifier.in_scope = self.variables.keys().map(|variable| (variable, ())).collect();
        for size in &self.size_expressions {
            verifier.expr(*size, Parent::Syntax)?;
        }
        for (id, variable) in &self.variables {
            let (found, listed) = (verifier.uses.get(id).copied().unwrap_or(0), variable.uses.count());
            let name = &self.names[variable.name];
            require!(found == listed, "`{name}` has {found} uses in the tree and {listed} in its list");
        }
        for (id, function) in &self.functions {
            let (found, listed) = (verifier.calls.get(id).copied().unwrap_or(0), function.calls.count());
            let name = &self.names[function.name];
            require!(found == listed, "`{name}` has {found} calls in the tree and {listed} in its list");
        }
        Ok(())
    }
}

impl Verifier<'_> {
    /// Leaves what the block declares in scope, and lists it in `declared`.
    fn block(&mut self, block: BlockId, owner: BlockOwner, declared: &mut Vec<VarId>) -> Verdict {
        let ast = self.ast;
        require!(
            ast.blocks.get(block).is_some_and(|node| node.owner == owner),
            "a block of {owner:?} is lost"
        );
        let mut previous = None;
        for stmt in ast.statements(block) {
            let node = &ast[stmt];
            require!(
                node.parent == Some(block) && node.previous == previous,
                "{:?} is linked wrongly",
                node.kind
            );
            previous = Some(stmt);
            let mut inner: Vec<VarId> = Vec::new();
            match node.kind {
                StmtKind::Declare(variable) => {
                    require!(ast[variable].declaration == Some(stmt), "a variable has two declarations");
                    if let Some(initializer) = ast[variable].initializer {
                        self.expr(initializer, Parent::Initializer(variable))?;
                        self.same_type(initializer, ast.type_of(variable), "an initialiser")?;
                    }
                    self.in_scope.insert(variable, ());
                    declared.push(variable);
                }
                StmtKind::Function(function) => {
                    inner.extend(&ast[function].parameters);
                    self.in_scope.extend(inner.iter().map(|parameter| (*parameter, ())));
                    let body = ast[function].body.ok_or("a prototype remains")?;
                    self.block(body, BlockOwner::Function(function), &mut inner)?;
                }
                StmtKind::Syntax(_) => return Err("a syntax statement remains".to_owned()),
                _ => {}
            }
            for part in node.kind.blocks() {
                let outer = inner.len();
                deeper(|| self.block(part, BlockOwner::Stmt(stmt), &mut inner))?;
                if !matches!(node.kind, StmtKind::Loop(header) if header.init == Some(part)) {
                    self.leave(inner.drain(outer..));
                }
            }
            for expr in node.kind.exprs() {
                self.expr(expr, Parent::Stmt(stmt))?;
            }
            self.leave(inner);
        }
        require!(ast[block].last == previous, "a block's last statement is wrong");
        Ok(())
    }

    fn leave(&mut self, variables: impl IntoIterator<Item = VarId>) {
        for variable in variables {
            self.in_scope.remove(variable);
        }
    }

    fn same_type(&self, expr: ExprId, ty: crate::types::Type, what: &str) -> Verdict {
        let found = self.ast.ty(expr);
        require!(found == ty, "{what} is `{}`, not `{}`", self.ast.type_name(found), self.ast.type_name(ty));
        Ok(())
    }

    fn expr(&mut self, expr: ExprId, parent: Parent) -> Verdict {
        let ast = self.ast;
        let node = ast.exprs.get(expr).ok_or_else(|| format!("{parent:?} holds a deleted expression"))?;
        require!(node.parent == parent, "{:?} was taken from a parent that remains", node.kind);
        for (index, operand) in node.operands.iter().enumerate() {
            deeper(|| self.expr(*operand, Parent::Expr(expr, index as u32)))?;
        }
        let operand_types = || node.operands.iter().map(|operand| ast.type_name(ast.ty(*operand)));
        require!(
            node.ty.is_some(),
            "{:?} of {:?} has no type",
            node.kind,
            operand_types().collect::<Vec<String>>()
        );
        match node.kind {
            ExprKind::Variable(variable) => {
                let name = &ast.names[ast.variables.get(variable).ok_or("a deleted variable is used")?.name];
                require!(self.in_scope.contains_key(variable), "`{name}` is used out of its scope");
                self.same_type(expr, ast.type_of(variable), name)?;
                *self.uses.entry(variable).ok_or("a stale key")?.or_default() += 1;
            }
            ExprKind::Call(function) => {
                let callee = ast.functions.get(function).ok_or("a deleted function is called")?;
                let home = callee.declaration.and_then(|stmt| ast[stmt].parent);
                require!(
                    home == Some(ast[self.unit].root),
                    "`{}` is not in this stage",
                    &ast.names[callee.name]
                );
                require!(
                    callee.parameters.len() == node.operands.len(),
                    "a call has the wrong number of arguments"
                );
                for (argument, parameter) in node.operands.iter().zip(&callee.parameters) {
                    self.same_type(*argument, ast.type_of(*parameter), "an argument")?;
                }
                *self.calls.entry(function).ok_or("a stale key")?.or_default() += 1;
            }
            ExprKind::Assign(None) => {
                self.same_type(node.operands[1], ast.ty(node.operands[0]), "an assigned value")?
            }
            _ => {}
        }
        Ok(())
    }
}
