//! Removes stores that nothing reads, with the variables, branches and loops that served only them.
//!
//! ```glsl
//! float t = f(x); t = y; if (c) { unused = g(t); } color = vec4(t);   // before
//! float t; t = y; color = vec4(t);                                    // after
//! ```
//!
//! It walks backwards with the live components of each variable. A store makes them dead, and is logged so
//! that a branch or a jump around it can make them live again.

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::context::{Context, all_lanes, path_name, touched_lanes};
use crate::analysis::effects::Effects;
use crate::analysis::properties::AccessOrder;
use crate::ast::{Ast, BlockId, Changes, ExprId, ExprKind, Loop, StmtId, StmtKind, VarId, VariableFlags};
use crate::language::Stage;
use crate::rewrite::changed_if;
use crate::support::deeper;
use crate::types::{Constant, Direction, QualifierFlags, Storage};

/// How many stores had been logged at some point of the walk.
type Mark = u32;

struct Sweeper<'a> {
    context: &'a Context,
    live: SecondaryMap<VarId, u8>,
    kills: Vec<(Mark, VarId, u8)>,
    /// The kills of globals and outputs, which a call or `EmitVertex` undoes.
    shared_kills: Vec<(VarId, u8)>,
    now: Mark,
    break_target: Mark,
    continue_target: Mark,
    changed: bool,
}

pub(super) fn remove_dead_stores(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut sweeper = Sweeper {
        context,
        live: SecondaryMap::with_capacity(ast.variables.len() + 8),
        kills: Vec::new(),
        shared_kills: Vec::new(),
        now: 0,
        break_target: 0,
        continue_target: 0,
        changed: false,
    };
    context.for_each_body(ast, |ast, body| {
        sweeper.block(ast, body);
        sweeper.revive(0);
    });
    changed_if(sweeper.changed, Changes::STATEMENTS)
}

impl Sweeper<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId) {
        let mut previous = ast[block].last;
        while let Some(stmt) = previous {
            let next = ast[stmt].next;
            previous = ast[stmt].previous;
            if !self.statement(ast, stmt) {
                self.changed = true;
                previous = next.map_or(ast[block].last, |next| ast[next].previous);
            }
        }
    }

    /// False if the statement has changed or gone, and what stands there now must be walked.
    fn statement(&mut self, ast: &mut Ast, stmt: StmtId) -> bool {
        match ast[stmt].kind {
            StmtKind::Declare(variable) => return self.declaration(ast, stmt, variable),
            StmtKind::Expr(root) => return self.expression_statement(ast, stmt, root),
            StmtKind::Loop(header) => return deeper(|| self.repetition(ast, stmt, header)),
            StmtKind::If { condition, then, otherwise } => {
                deeper(|| self.branches(ast, then, otherwise));
                if [Some(then), otherwise].into_iter().flatten().all(|block| ast[block].first.is_none()) {
                    ast.rewrite_stmt(stmt, StmtKind::Expr(condition));
                    return false;
                }
            }
            StmtKind::Switch { selector, body } => {
                let outer = std::mem::replace(&mut self.break_target, self.now);
                deeper(|| self.block(ast, body));
                self.revive(self.break_target);
                self.break_target = outer;
                if ast
                    .statements(body)
                    .all(|inner| matches!(ast[inner].kind, StmtKind::Case(_) | StmtKind::Break))
                {
                    ast.rewrite_stmt(stmt, StmtKind::Expr(selector));
                    return false;
                }
            }
            StmtKind::Block(block) => deeper(|| self.block(ast, block)),
            StmtKind::Break => self.revive(self.break_target),
            StmtKind::Continue => self.revive(self.continue_target),
            StmtKind::Return(_) => self.revive(0),
            _ => {}
        }
        ast.root_exprs(stmt).for_each(|root| self.read(ast, root));
        true
    }

    fn declaration(&mut self, ast: &mut Ast, stmt: StmtId, variable: VarId) -> bool {
        let live = self.live.insert(variable, 0).unwrap_or(0);
        let node = &ast[variable];
        let is_needed = |value: ExprId| {
            live != 0
                || node.value.is_some() && !node.uses.is_empty()
                || ast.is_loop_init(stmt) && !self.context.is_pure(ast, value)
        };
        match node.initializer {
            Some(value) if is_needed(value) => {
                self.clear_dead_arguments(ast, value, live);
                self.read(ast, value);
                return true;
            }
            Some(value) => {
                if !ast.is_loop_init(stmt) && !self.context.is_pure(ast, value) {
                    let rest = ast.expr_stmt(value);
                    ast.insert_before(stmt, rest);
                }
                ast[variable].qualifiers.flags -= QualifierFlags::CONST;
                ast.set_initializer(variable, None);
            }
            None if node.uses.is_empty() => ast.delete_stmt(stmt),
            None => return true,
        }
        false
    }

    fn expression_statement(&mut self, ast: &mut Ast, stmt: StmtId, root: ExprId) -> bool {
        // A `volatile` read stays as it is: of one element, and not of its array.
        if !self.matters(ast, root) && ast.access_order(root) != AccessOrder::Volatile {
            let operands = &ast[root].operands;
            let mut needed = SmallVec::<[ExprId; 2]>::new();
            for operand in operands {
                if ast.post_order(*operand).any(|expr| self.matters(ast, expr)) {
                    needed.push(*operand);
                }
            }
            let is_conditional = matches!(ast[root].kind, ExprKind::Select)
                || matches!(ast[root].kind, ExprKind::Binary(op) if op.short_circuits());
            // What one operand writes, a later one may read.
            let are_independent = || {
                operands.iter().all(|operand| needed.contains(operand) || self.context.is_pure(ast, *operand))
            };
            let has_room = needed.len() == 1 || !ast.is_loop_init(stmt);
            if needed.is_empty()
                || has_room
                    && (!is_conditional || needed[..] == operands[..1])
                    && are_independent()
                    && needed.iter().all(|part| can_stand_alone(ast, *part))
            {
                for operand in needed {
                    let rest = ast.expr_stmt(operand);
                    ast.insert_before(stmt, rest);
                }
                ast.delete_stmt(stmt);
                return false;
            }
        }
        if let Some((target, value)) = ast.as_store(stmt)
            && let Some((name, variable)) = path_name(ast, target)
            && let (lanes, true) = touched_lanes(ast, name)
            && let Some(live) = self.lanes(ast, variable)
        {
            if target == name {
                self.clear_dead_arguments(ast, value, live);
            }
            self.kill(ast, variable, lanes & live);
        }
        self.read(ast, root);
        true
    }

    /// Whether one operation does something that is seen later.
    fn matters(&mut self, ast: &Ast, expr: ExprId) -> bool {
        let is_live = |target: ExprId| {
            path_name(ast, target).is_none_or(|(name, variable)| {
                self.lanes(ast, variable).is_none_or(|live| live & touched_lanes(ast, name).0 != 0)
            })
        };
        match ast[expr].kind {
            ExprKind::Variable(_) => ast.step_order(expr) == AccessOrder::Volatile,
            _ => {
                ast.written_operands(expr).any(is_live)
                    || self.context.summaries.unnamed(ast, expr).has_side_effects()
            }
        }
    }

    /// Puts zero for each computed argument of a vector constructor whose components are all dead.
    fn clear_dead_arguments(&mut self, ast: &mut Ast, value: ExprId, live: u8) {
        let ty = ast.ty(value);
        if live == all_lanes(ty)
            || ast[value].kind != ExprKind::Construct(ty)
            || !ty.is_vector()
            || ast[value].operands.len() == 1
        {
            return;
        }
        let mut lane = 0;
        for part in ast[value].operands.clone() {
            let ty = ast.ty(part);
            let Some(width) = ty.width() else { return };
            if live >> lane & all_lanes(ty) == 0
                && ast.constant(part).is_none()
                && self.context.is_pure(ast, part)
                && ast[value]
                    .operands
                    .iter()
                    .all(|other| ast[value].precision.is_none() || ast.survives_low_precision(*other))
                && let Some(zero) = Constant::zero(&ast.types, ty)
            {
                let zero = ast.literal(zero, ast[part].origin);
                ast.replace_expr(part, zero);
                ast[zero].precision = None;
                ast[value].precision = ast[value]
                    .operands
                    .iter()
                    .map(|other| ast[*other].precision)
                    .max()
                    .flatten()
                    .or(ast[value].precision);
                self.changed = true;
            }
            lane += width;
        }
    }

    /// A component stays dead only if both branches kill it.
    fn branches(&mut self, ast: &mut Ast, then: BlockId, otherwise: Option<BlockId>) {
        let mark = self.now;
        self.block(ast, then);
        let Some(otherwise) = otherwise else { return self.revive(mark) };
        let in_then = self.dead_since(mark);
        self.revive(mark);
        self.block(ast, otherwise);
        let start = self.kills.partition_point(|(when, ..)| *when < mark);
        let in_both: Vec<(VarId, u8)> = (self.kills[start..].iter())
            .filter_map(|(_, variable, lanes)| {
                Some((*variable, lanes & in_then.get(variable)? & !self.live[*variable]))
            })
            .collect();
        self.revive(mark);
        for (variable, lanes) in in_both {
            self.kill(ast, variable, lanes);
        }
    }

    fn dead_since(&self, mark: Mark) -> FxHashMap<VarId, u8> {
        let mut dead = FxHashMap::<VarId, u8>::default();
        for (_, variable, lanes) in self.kills.iter().rev().take_while(|(when, ..)| *when >= mark) {
            *dead.entry(*variable).or_default() |= lanes & !self.live[*variable];
        }
        dead
    }

    fn repetition(&mut self, ast: &mut Ast, stmt: StmtId, mut header: Loop) -> bool {
        if !self.loop_matters(ast, header) {
            header.init.into_iter().for_each(|init| ast.splice_before(stmt, init));
            ast.delete_stmt(stmt);
            return false;
        }
        self.read_loop(ast, header);
        if header.step.is_some_and(|step| !ast.post_order(step).any(|expr| self.matters(ast, expr))) {
            header.step = None;
            ast.rewrite_stmt(stmt, StmtKind::Loop(header));
            self.changed = true;
        }
        header.step.into_iter().for_each(|step| self.read(ast, step));
        let outer = (self.break_target, self.continue_target);
        (self.break_target, self.continue_target) = (self.now, self.now);
        self.block(ast, header.body);
        self.revive(self.break_target);
        (self.break_target, self.continue_target) = outer;
        header.init.into_iter().for_each(|init| self.block(ast, init));
        true
    }

    /// Whether it does something that is seen after it, or waits on memory, or plainly never ends.
    fn loop_matters(&mut self, ast: &Ast, header: Loop) -> bool {
        let leaves = |stmt: StmtId| {
            matches!(
                ast[stmt].kind,
                StmtKind::Return(_) | StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation
            )
        };
        let summaries = &self.context.summaries;
        let mut matters = |expr: ExprId| {
            self.matters(ast, expr) || summaries.of_operation(ast, expr).contains(Effects::READS_MEMORY)
        };
        // Most loops end in a store that matters, and finding it spares the walk.
        let statements = std::iter::successors(ast[header.body].last, |stmt| ast[*stmt].previous);
        statements.take(4).flat_map(|stmt| ast.root_exprs(stmt)).any(&mut matters)
            || loop_roots(ast, header).any(|root| ast.post_order(root).any(&mut matters))
            || ast.all_statements(header.body).any(leaves)
            || header.condition.is_none_or(|condition| ast.constant(condition).is_some())
                && ast.breaks(header.body).next().is_none()
    }

    /// Makes live what a later round may read. A variable that feeds only itself stays dead.
    fn read_loop(&mut self, ast: &Ast, header: Loop) {
        let mut own_reads: SmallVec<[(VarId, u8); 8]> = SmallVec::new();
        for root in loop_roots(ast, header) {
            let is_statement = Some(root) == header.step
                || ast.enclosing_stmt(root).is_some_and(|stmt| ast[stmt].kind == StmtKind::Expr(root));
            let is_update =
                is_statement && matches!(ast[root].kind, ExprKind::Assign(_) | ExprKind::Unary(_));
            let updated = (ast.written_operands(root).next())
                .filter(|_| {
                    is_update && ast[root].operands.iter().all(|operand| self.context.is_pure(ast, *operand))
                })
                .and_then(|target| ast.root_variable(target));
            for expr in ast.post_order(root) {
                match updated.filter(|updated| ast[expr].kind == ExprKind::Variable(*updated)) {
                    Some(variable) if ast.access(expr).reads() => {
                        own_reads.push((variable, touched_lanes(ast, expr).0))
                    }
                    _ => self.read_operation(ast, expr),
                }
            }
        }
        for (variable, lanes) in own_reads {
            if self.lanes(ast, variable).is_some_and(|live| live != 0) {
                self.live[variable] |= lanes;
            }
        }
        for stmt in ast.all_statements(header.body) {
            if let StmtKind::Declare(variable) = ast[stmt].kind {
                self.live.insert(variable, 0);
            }
        }
    }

    fn read(&mut self, ast: &Ast, root: ExprId) {
        ast.post_order(root).for_each(|expr| self.read_operation(ast, expr));
    }

    fn read_operation(&mut self, ast: &Ast, expr: ExprId) {
        match ast[expr].kind {
            ExprKind::Variable(variable) => {
                if self.lanes(ast, variable).is_some_and(|live| live != all_lanes(ast.ty(expr)))
                    && ast.access(expr).reads()
                {
                    self.live[variable] |= touched_lanes(ast, expr).0;
                }
            }
            _ if self.shared_kills.is_empty() => {}
            _ => {
                if self.context.summaries.unnamed(ast, expr).intersects(Effects::READS) {
                    self.shared_kills.drain(..).for_each(|(variable, lanes)| self.live[variable] |= lanes);
                }
            }
        }
    }

    /// The live components of a variable, or `None` if every store to it matters.
    fn lanes(&mut self, ast: &Ast, variable: VarId) -> Option<u8> {
        if let Some(live) = self.live.get(variable) {
            return Some(*live);
        }
        let node = &ast[variable];
        let outlives_function = match node.qualifiers.storage {
            Storage::Local | Storage::Parameter(Direction::In) => false,
            Storage::Parameter(_) => true,
            Storage::Global => {
                node.flags.contains(VariableFlags::KEEP)
                    || ast.uses(variable).any(|name| ast.access(name).reads())
            }
            Storage::Out if ast[self.context.unit].stage != Stage::TessControl => true,
            _ => return None,
        };
        let live = if outlives_function { all_lanes(ast.type_of(variable)) } else { 0 };
        self.live.insert(variable, live);
        Some(live)
    }

    fn kill(&mut self, ast: &Ast, variable: VarId, lanes: u8) {
        self.live[variable] &= !lanes;
        self.kills.push((self.now, variable, lanes));
        self.now += 1;
        if ast.read_effect(variable) != Effects::READS_LOCAL {
            self.shared_kills.push((variable, lanes));
        }
    }

    /// Undoes the kills since `mark`.
    fn revive(&mut self, mark: Mark) {
        while let Some((_, variable, lanes)) = self.kills.pop_if(|(when, ..)| *when >= mark) {
            self.live[variable] |= lanes;
        }
    }
}

/// The whole expressions that a loop repeats.
fn loop_roots(ast: &Ast, header: Loop) -> impl Iterator<Item = ExprId> {
    let inside = ast.all_statements(header.body).flat_map(|stmt| ast.root_exprs(stmt));
    inside.chain(header.condition).chain(header.step)
}

/// False for a sampler or a block with a side effect in its index, which is no value.
fn can_stand_alone(ast: &Ast, expr: ExprId) -> bool {
    !ast.is_opaque_value(expr) && ast.types.block_of(ast.ty(expr)).is_none()
}
