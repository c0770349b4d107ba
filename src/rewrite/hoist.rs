//! Moves an expression out to a statement before its own, and keeps the order of evaluation.
//!
//! ```glsl
//! x = i + (ok && f(i++) ? 1 : 0);   // before, hoisting the call
//!
//! int value = i;                    // after
//! bool condition = ok;
//! if (condition) { bool called = f(i++); condition = called; }
//! x = value + (condition ? 1 : 0);
//! ```
//!
//! All of it needs a linked tree with types, and leaves one. The hoisted expression keeps its key. Its
//! statement may be replaced, and other expressions in it may move.

use smallvec::SmallVec;

use crate::analysis::effects::{Footprint, Summaries};
use crate::ast::{
    Ast, BinaryOp, BlockId, Constness, ExprId, ExprKind, Loop, LoopKind, Parent, StmtId, StmtKind, UnaryOp,
    UnitId, VarId,
};
use crate::resolve::resolve;
use crate::types::{Constant, Direction, QualifierFlags, Storage, Type};

impl Ast {
    /// False where only a constant may stand: in an array size, a `case` label, or the initialiser of a
    /// uniform or of a `const` at file scope.
    pub fn can_hoist(&self, expr: ExprId) -> bool {
        self.enclosing_stmt(expr).is_some_and(|stmt| match self[stmt].kind {
            StmtKind::Case(_) => false,
            StmtKind::Declare(variable) => match self[variable].qualifiers.storage {
                Storage::Global => !self[variable].qualifiers.has(QualifierFlags::CONST),
                storage => storage == Storage::Local,
            },
            _ => true,
        })
    }

    /// Computes `expr` into a new local, which takes its place.
    pub fn hoist(&mut self, expr: ExprId, name: &str, summaries: &Summaries) -> VarId {
        let anchor = self.expose(expr, summaries);
        self.spill(expr, name, anchor)
    }

    /// Rewrites what is around `expr` until it can be evaluated just before the statement that this returns,
    /// which holds it and stands in a function. New statements go in with `insert_before`.
    pub fn expose(&mut self, expr: ExprId, summaries: &Summaries) -> StmtId {
        resolve(self);
        loop {
            let mut path = SmallVec::<[ExprId; 16]>::new();
            std::iter::successors(Some(expr), |inner| self.parent_expr(*inner))
                .for_each(|outer| path.push(outer));
            path.reverse();
            let stmt = self.expose_root(path[0]);
            if self.parent_expr(path[0]).is_some() {
                continue;
            }
            let guard = path.windows(2).position(|pair| self.is_guarded(pair[1]));
            path.truncate(guard.map_or(path.len(), |depth| depth + 1));
            self.spill_earlier(&path, stmt, summaries);
            match guard {
                Some(depth) => self.unfold(path[depth], stmt),
                None => return stmt,
            }
        }
    }

    /// Moves an expression into a new local that is declared before `anchor`, whatever that does to the order.
    pub fn spill(&mut self, expr: ExprId, name: &str, anchor: StmtId) -> VarId {
        let variable = self.temporary(name, self.ty(expr), self[expr].precision, self[expr].origin);
        let is_index = self.parent_expr(expr).is_some_and(|parent| self.resource_index(parent) == Some(expr));
        if self.is_marked_nonuniform(expr) || is_index && self.is_nonuniform(expr) {
            self[variable].qualifiers.flags |= QualifierFlags::NONUNIFORM;
        }
        self.wrap_expr(expr, |ast, value| {
            let declaration = ast.declare(variable, Some(value));
            ast.insert_before(anchor, declaration);
            ast.variable(variable, ast[value].origin)
        });
        resolve(self);
        variable
    }

    /// What must be evaluated to know which object an l-value is: its indices, and a base that is no variable.
    pub fn path_inputs(&self, mut path: ExprId) -> SmallVec<[ExprId; 4]> {
        let mut inputs = SmallVec::<[ExprId; 4]>::new();
        loop {
            let operands = &self[path].operands;
            match self[path].kind {
                ExprKind::Variable(_) => break,
                ExprKind::Field(_) | ExprKind::Swizzle(_) | ExprKind::Index => {
                    inputs.extend_from_slice(&operands[1..]);
                    path = operands[0];
                    if let Type::Reference(_) = self.ty(path) {
                        inputs.push(path);
                        break;
                    }
                }
                // No local can hold a `sampler2D(t, s)`.
                _ if self.is_opaque_value(path) => {
                    inputs.extend(
                        operands.iter().rev().flat_map(|part| self.path_inputs(*part).into_iter().rev()),
                    );
                    break;
                }
                _ => {
                    inputs.push(path);
                    break;
                }
            }
        }
        inputs.reverse();
        inputs
    }

    /// Whether its type is or holds an opaque type, so that no local can hold it.
    pub fn is_opaque_value(&self, expr: ExprId) -> bool {
        self.types
            .contains(self.ty(expr), &|ty| matches!(ty, Type::Opaque(_) | Type::Subroutine(_) | Type::String))
    }

    /// Makes each initialiser of a global that is no constant expression an assignment at the start of `main`.
    pub fn move_initializers_into_main(&mut self, unit: UnitId) {
        self.move_initializers(unit, None);
    }

    fn move_initializers(&mut self, unit: UnitId, also: Option<ExprId>) {
        let Some(body) = self.main_body(unit) else { return };
        let globals: Vec<VarId> =
            self.globals(unit).filter(|global| self[*global].initializer.is_some()).collect();
        for global in globals.into_iter().rev() {
            let moves = |value: &ExprId| self[*value].constness == Constness::Runtime || Some(*value) == also;
            if let Some(value) = self[global].initializer.filter(moves)
                && self[global].qualifiers.storage == Storage::Global
            {
                let store = self.store(global, value);
                self.set_initializer(global, None);
                self[global].qualifiers.flags -= QualifierFlags::CONST;
                self.prepend(body, store);
            }
        }
        resolve(self);
    }

    /// Whether its parent evaluates it only sometimes, or only after a sequence point.
    pub fn is_guarded(&self, expr: ExprId) -> bool {
        let Parent::Expr(parent, 1..) = self[expr].parent else { return false };
        match self[parent].kind {
            ExprKind::Binary(op) => op.short_circuits(),
            kind => matches!(kind, ExprKind::Select | ExprKind::Sequence),
        }
    }

    /// Brings a whole expression out of a loop's header or from file scope, and gives its statement. That may
    /// make it part of a larger expression.
    fn expose_root(&mut self, root: ExprId) -> StmtId {
        let stmt = self.enclosing_stmt(root).expect("a hoisted expression is in a statement");
        match self[stmt].kind {
            StmtKind::Declare(variable) => {
                match self.unit_ids().find(|unit| self[stmt].parent == Some(self[*unit].root)) {
                    Some(unit) => self.move_initializers(unit, Some(root)),
                    None => self[variable].qualifiers.flags -= QualifierFlags::CONST,
                }
            }
            StmtKind::Loop(header) => self.open_header(stmt, header, root),
            _ => {}
        }
        let stmt = self.enclosing_stmt(root).unwrap_or(stmt);
        // The first clause of a `for` can hold only one declaration or expression.
        if let Some(outer) = self.outer_stmt(stmt)
            && let StmtKind::Loop(header) = self[outer].kind
            && let Some(init) = header.init.filter(|init| self[stmt].parent == Some(*init))
        {
            self.splice_before(outer, init);
            self.rewrite_stmt(outer, StmtKind::Loop(Loop { init: None, ..header }));
        }
        stmt
    }

    /// Moves a loop's condition or step into its body.
    fn open_header(&mut self, stmt: StmtId, mut header: Loop, root: ExprId) {
        let is_step = header.step == Some(root);
        let moved = if is_step {
            header.step.take().map(|step| self.expr_stmt(step))
        } else {
            self.exit_test(&mut header)
        };
        let Some(moved) = moved else { return };
        if !is_step && header.kind != LoopKind::DoWhile {
            self.prepend(header.body, moved);
        } else if self.continues(header.body).next().is_none() {
            self.append(header.body, moved);
        } else {
            // A `continue` must reach it, so it runs at the top of every round but the first.
            if let Some(test) = self.exit_test(&mut header) {
                self.prepend(header.body, test);
            }
            self.run_in_later_rounds(stmt, header.body, moved);
        }
        if header.condition.is_none() {
            header.kind = LoopKind::For;
        }
        self.rewrite_stmt(stmt, StmtKind::Loop(header));
        resolve(self);
    }

    /// Takes the loop's condition, as `if (!condition) break;`.
    fn exit_test(&mut self, header: &mut Loop) -> Option<StmtId> {
        let condition = header.condition.take()?;
        let failed = self.unary(UnaryOp::Not, condition);
        let exit = self.add_stmt(StmtKind::Break, self[condition].origin);
        Some(self.if_stmt(failed, &[exit]))
    }

    fn run_in_later_rounds(&mut self, stmt: StmtId, body: BlockId, later: StmtId) {
        let origin = self[stmt].origin;
        let started = self.temporary("started", Type::BOOL, None, origin);
        let [no, yes] = [false, true].map(|value| self.literal(Constant::bool(value), origin));
        let declaration = self.declare(started, Some(no));
        self.insert_before(stmt, declaration);
        let start = self.store(started, yes);
        self.prepend(body, start);
        let test = self.variable(started, origin);
        let guarded = self.if_stmt(test, &[later]);
        self.prepend(body, guarded);
    }

    /// Spills what is evaluated before the end of `path`, where the order of the two matters.
    fn spill_earlier(&mut self, path: &[ExprId], anchor: StmtId, summaries: &Summaries) {
        let mut earlier: SmallVec<[ExprId; 8]> = SmallVec::new();
        for pair in path.windows(2) {
            let parent = &self[pair[0]];
            for (index, operand) in
                parent.operands.iter().copied().take_while(|id| *id != pair[1]).enumerate()
            {
                let names_object = self.operand_direction(pair[0], index) != Direction::In
                    || parent.kind == ExprKind::Index
                    || matches!(parent.kind, ExprKind::Builtin(op) if op.needs_variable(index))
                    || self.is_opaque_value(operand);
                if names_object { earlier.extend(self.path_inputs(operand)) } else { earlier.push(operand) }
            }
        }
        let (Some(last), false) = (path.last(), earlier.is_empty()) else { return };
        let mut moved = Footprint::new(self, summaries, *last);
        let mut anchor = anchor;
        for value in earlier.into_iter().rev() {
            if Footprint::new(self, summaries, value).conflicts_with(&moved) {
                moved.add(self, summaries, value);
                let variable = self.spill(value, "value", anchor);
                anchor = self[variable].declaration.unwrap_or(anchor);
            }
        }
    }

    /// Makes statements, before `anchor`, of a `&&`, `||`, `?:` or comma operator that is ready to move there.
    fn unfold(&mut self, expr: ExprId, anchor: StmtId) {
        let (operands, origin) = (self[expr].operands.clone(), self[expr].origin);
        let is_discarded = self[anchor].kind == StmtKind::Expr(expr);
        let (test, arms) = match self[expr].kind {
            ExprKind::Sequence => {
                for operand in &operands[..operands.len() - 1] {
                    let stmt = self.expr_stmt(*operand);
                    self.insert_before(anchor, stmt);
                }
                return self.replace_expr(expr, operands[operands.len() - 1]);
            }
            _ => (operands[0], &operands[1..]),
        };
        let mut condition = test;
        let result = (!is_discarded && self.ty(expr) != Type::Void).then(|| {
            let is_select = self[expr].kind == ExprKind::Select;
            let name = if is_select { "chosen" } else { "condition" };
            let result = self.temporary(name, self.ty(expr), self[expr].precision, origin);
            let declaration = self.declare(result, (!is_select).then_some(test));
            self.insert_before(anchor, declaration);
            if !is_select {
                condition = self.variable(result, origin);
            }
            result
        });
        if self[expr].kind == ExprKind::Binary(BinaryOp::Or) {
            condition = self.unary(UnaryOp::Not, condition);
        }
        let blocks: SmallVec<[BlockId; 2]> = (arms.iter())
            .map(|arm| {
                let stmt = match result {
                    Some(result) => self.store(result, *arm),
                    None => self.expr_stmt(*arm),
                };
                self.add_block(&[stmt])
            })
            .collect();
        let branch = self
            .add_stmt(StmtKind::If { condition, then: blocks[0], otherwise: blocks.get(1).copied() }, origin);
        self.insert_before(anchor, branch);
        if is_discarded {
            self.delete_stmt(anchor);
        } else {
            // With no result, this is a `void` operand of a comma operator, where any value will do.
            let value = match result {
                Some(result) => self.variable(result, origin),
                None => self.literal(Constant::bool(false), origin),
            };
            self.replace_expr(expr, value);
        }
        resolve(self);
    }
}
