//! What FXC cannot compile, and no rewrite can remove. It takes shader model 6.0, and so DXC.

use rustc_hash::FxHashSet;

use super::Writer;
use crate::analysis::exits::Exits;
use crate::analysis::uniformity::first_unproved_barrier;
use crate::ast::{
    Ast, BinaryOp, BlockId, Constness, ExprId, ExprKind, Loop, Parent, StmtId, StmtKind, VarId,
};
use crate::builtins::{BuiltinVariable, Op, OpFlags};
use crate::interface::registers::Class;
use crate::language::Stage;
use crate::types::Storage;
use crate::types::memory::{Packing, Rules};

/// Direct3D's limits on a work group.
const SHARED_BYTES: u32 = 32768;
const INVOCATIONS: u32 = 1024;

/// Whether one of `guards` stands around the statement of `expr`.
fn is_guarded(ast: &Ast, expr: ExprId, guards: &FxHashSet<StmtId>) -> bool {
    let around = ast.outwards(ast.enclosing_stmt(expr));
    around.skip(1).any(|it| guards.contains(&it))
}

fn is_memory(ast: &Ast, variable: VarId) -> bool {
    matches!(ast[variable].qualifiers.storage, Storage::Buffer | Storage::Shared)
}

impl Writer<'_> {
    pub(super) fn check_for_fxc(&mut self) {
        match self.c.stage {
            Stage::Compute => self.check_work_group(),
            Stage::Fragment => self.check_gradients(),
            _ => {}
        }
        if let Some(index) = self.index_past_the_end() {
            self.c.at(self.ast[index].origin);
            self.c.need((6, 0), "a loop that counts past the end of an array");
        }
    }

    fn index_past_the_end(&self) -> Option<ExprId> {
        let ast = self.ast;
        ast.all_statements(ast[self.c.unit].root).find_map(|stmt| {
            let StmtKind::Loop(header) = ast[stmt].kind else { return None };
            let (counter, condition) = (ast.loop_counter(header)?, &ast[header.condition?]);
            let limit = crate::rewrite::constant_integer(ast, condition.operands[1])?;
            let last = match condition.kind {
                ExprKind::Binary(BinaryOp::Less) => limit - 1,
                ExprKind::Binary(BinaryOp::LessEqual) => limit,
                _ => return None,
            };
            let is_past = |index: &ExprId| {
                let stands_in_body =
                    ast.enclosing_stmt(*index).is_some_and(|it| ast[it].parent == Some(header.body));
                let length = || ast.types.length(ast.ty(ast[*index].operands[0]));
                ast[*index].kind == ExprKind::Index
                    && stands_in_body
                    && length().is_some_and(|it| last >= it.into())
            };
            ast.uses(counter).filter_map(|name| ast.parent_expr(name)).find(is_past)
        })
    }

    fn check_work_group(&mut self) {
        let ast = self.ast;
        let [x, y, z] = ast[self.c.unit].work_group_size();
        if x.saturating_mul(y).saturating_mul(z) > INVOCATIONS || z > 64 {
            self.c.refuse("a work group this large", "Direct3D allows 1,024 invocations, and 64 along Z");
        }
        let shared = self.c.globals().into_iter().filter(|it| ast[*it].qualifiers.storage == Storage::Shared);
        let size =
            |it| ast.types.extent(ast.type_of(it), Rules { packing: Packing::Scalar, row_major: false }).size;
        if shared.map(size).fold(0, u32::saturating_add) > SHARED_BYTES {
            self.c.refuse("more than 32,768 bytes of `shared` variables", "keep some in a buffer");
        }
        if let Some((barrier, _)) = first_unproved_barrier(ast, self.c.unit, false) {
            self.c.at(ast[barrier].origin);
            self.c.need((6, 0), "a barrier that some invocations may skip");
        }
        if let Some(store) = self.racing_store() {
            self.c.at(ast[store].origin);
            self.c.need((6, 0), "a store of each invocation's own value to one place");
        }
    }

    /// A store that every invocation of a group makes to one place, of a value that depends on which it is.
    fn racing_store(&self) -> Option<ExprId> {
        use BuiltinVariable::{GlobalInvocationID, LocalInvocationID, LocalInvocationIndex};
        let (ast, unit) = (self.ast, self.c.unit);
        let ids = [GlobalInvocationID, LocalInvocationID, LocalInvocationIndex];
        let mut sources: Vec<ExprId> =
            ids.iter().filter_map(|it| ast.find_builtin(unit, *it)).flat_map(|it| ast.uses(it)).collect();
        if ast[unit].work_group_size() != [1; 3] {
            sources.extend(self.reads_of_writable_memory());
        }
        let (varying, guarded) = self.follow(sources);
        ast.all_exprs(ast[unit].root).find(|expr| {
            let operands = &ast[*expr].operands;
            let is_store = match ast[*expr].kind {
                ExprKind::Assign(_) => {
                    ast.root_variable(operands[0]).is_some_and(|it| is_memory(ast, it))
                        && !ast.path_inputs(operands[0]).iter().any(|it| varying.contains(it))
                }
                ExprKind::Builtin(Op::ImageStore) => !varying.contains(&operands[1]),
                _ => false,
            };
            is_store && varying.contains(expr) && !is_guarded(ast, *expr, &guarded)
        })
    }

    /// FXC takes each to give every invocation another value.
    fn reads_of_writable_memory(&self) -> Vec<ExprId> {
        let ast = self.ast;
        let is_writable = |it: &VarId| matches!(Class::of(ast, *it), Some(Class::Buffer | Class::Image));
        let is_read = |name: &ExprId| match ast.parent_expr(ast.whole_path(*name)).map(|it| ast[it].kind) {
            Some(ExprKind::Builtin(Op::ImageStore | Op::ImageSize) | ExprKind::Length) => false,
            _ => ast.access(ast.whole_path(*name)).reads(),
        };
        self.c.globals().into_iter().filter(is_writable).flat_map(|it| ast.uses(it)).filter(is_read).collect()
    }

    /// The expressions that depend on these, and the statements that they decide.
    fn follow(&self, mut waiting: Vec<ExprId>) -> (FxHashSet<ExprId>, FxHashSet<StmtId>) {
        let ast = self.ast;
        let (mut varying, mut guarded, mut reached) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());

        while let Some(expr) = waiting.pop() {
            if !varying.insert(expr) {
                continue;
            }
            let mut fed: Vec<VarId> =
                ast.written_operands(expr).filter_map(|it| ast.root_variable(it)).collect();
            match ast[expr].parent {
                Parent::Expr(parent, index) => {
                    waiting.push(parent);
                    if let ExprKind::Call(function) = ast[parent].kind {
                        fed.push(ast[function].parameters[index as usize]);
                    }
                }
                Parent::Initializer(variable) => fed.push(variable),
                Parent::Stmt(stmt) => _ = guarded.insert(stmt),
                _ => {}
            }
            waiting.extend(
                fed.into_iter()
                    .filter(|it| !is_memory(ast, *it) && reached.insert(*it))
                    .flat_map(|it| ast.uses(it)),
            );
        }
        (varying, guarded)
    }

    /// FXC unrolls a loop that takes derivatives, unless all pixels go round it together.
    fn check_gradients(&mut self) {
        let ast = self.ast;
        let (loaded, guarded) = self.follow(self.reads_of_writable_memory());
        let may_leave = guarded.iter().any(|stmt| ast.exits(*stmt).contains(Exits::RETURN));
        let is_of_loaded = |expr: &ExprId| {
            self.takes_derivative(*expr)
                && (may_leave || loaded.contains(expr) || is_guarded(ast, *expr, &guarded))
        };
        if let Some(taker) = ast.all_exprs(ast[self.c.unit].root).find(is_of_loaded) {
            self.c.at(ast[taker].origin);
            return self.c.need((6, 0), "a derivative that depends on writable memory");
        }
        for function in self.c.reach.functions.clone() {
            let Some(body) = ast[function].body else { continue };
            let takes = |expr: &ExprId| self.takes_derivative(*expr);
            if !ast.all_exprs(body).any(|expr| takes(&expr)) {
                continue;
            }
            for stmt in ast.all_statements(body) {
                let StmtKind::Loop(header) = ast[stmt].kind else { continue };
                let mut inside = ast
                    .root_exprs(stmt)
                    .flat_map(|root| ast.post_order(root))
                    .chain(ast.all_exprs(header.body));
                if let Some(taker) = (!self.is_regular(header)).then(|| inside.find(takes)).flatten() {
                    self.c.at(ast[taker].origin);
                    return self.c.need((6, 0), "a derivative in a loop that pixels may leave apart");
                }
            }
            self.takers.insert(function);
        }
    }

    pub(super) fn takes_derivative(&self, expr: ExprId) -> bool {
        match self.ast[expr].kind {
            ExprKind::Builtin(op) => op.flags().contains(OpFlags::DERIVATIVES),
            ExprKind::Call(callee) => self.takers.contains(&callee),
            _ => false,
        }
    }

    fn is_regular(&self, header: Loop) -> bool {
        let ast = self.ast;
        let leaves = |body: BlockId| !(ast.block_exits(body) - Exits::NEXT).is_empty();
        let limit = header.condition.and_then(|condition| ast[condition].operands.get(1).copied());
        let rounds = limit
            .filter(|limit| ast[*limit].constness == Constness::Constant)
            .and_then(|it| crate::constant::evaluate(ast, it));
        let is_short =
            rounds.is_some_and(|limit| crate::rewrite::as_number(limit.components[0]).abs() <= 64.0);
        ast.has_uniform_bound(header) && (is_short || !leaves(header.body))
    }
}
