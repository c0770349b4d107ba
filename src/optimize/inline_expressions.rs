//! `ExpressionInliner`: moves a value that is read once to where it is read.
//!
//! ```glsl
//! vec3 n = normalize(normal); float d = dot(n, l); d *= gain; color = tint * d;   // before
//! color = tint * (dot(normalize(normal), l) * gain);                              // after
//! ```
//!
//! A value moves only within its block, so it never enters a loop or a branch, and only while the statement
//! stays short enough to read.

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::context::Context;
use super::scopes::{Scope, Scopes};
use crate::analysis::effects::Effects;
use crate::analysis::properties::AccessOrder;
use crate::ast::{Access, Ast, BlockId, Changes, ExprId, ExprKind, Parent, StmtId, StmtKind, VarId};
use crate::rewrite::changed_if;
use crate::support::deeper;
use crate::types::Type;

/// The most nodes that inlining gives a statement: about a line of text.
const MOST_NODES: usize = 28;
/// A value of no more nodes than `a.b.x` is hardly longer than a name.
const TRIVIAL_NODES: usize = 3;

/// A statement that gives a whole local its value.
#[derive(Clone, Copy)]
struct Definition {
    stmt: StmtId,
    value: ExprId,
    nodes: usize,
    time: u32,
}

#[derive(Default)]
struct Variable {
    /// The scope that declares it, if its values may move.
    home: Scope,
    unseen_uses: usize,
    /// Its latest value, while nothing has read it.
    unread: Option<Definition>,
    written: u32,
    /// When a statement last named it for a second time.
    repeated: u32,
    named: u32,
}

struct Inliner<'a> {
    context: &'a Context,
    variables: SecondaryMap<VarId, Variable>,
    scopes: Scopes,
    /// Counts statements.
    clock: u32,
    globals_written: u32,
    memory_written: u32,
    /// When invocations last may have parted.
    jumped: u32,
    changed: bool,
}

/// What a statement's expression holds.
#[derive(Default)]
struct Survey {
    nodes: usize,
    /// Those of all but its last operation.
    inner_effects: Effects,
    reads: SmallVec<[(ExprId, VarId, Definition); 4]>,
    written: SmallVec<[VarId; 2]>,
    effects: Effects,
}

pub(super) fn inline_expressions(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut inliner = Inliner {
        context,
        variables: SecondaryMap::with_capacity(ast.variables.len() + 8),
        scopes: Scopes::default(),
        clock: 0,
        globals_written: 0,
        memory_written: 0,
        jumped: 0,
        changed: false,
    };
    context.for_each_body(ast, |ast, body| inliner.block(ast, body));
    changed_if(inliner.changed, Changes::EXPRESSIONS)
}

impl Inliner<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId) {
        self.scopes.enter();
        let mut next = ast[block].first;
        while let Some(stmt) = next {
            next = ast[stmt].next;
            self.statement(ast, stmt);
        }
        self.scopes.leave();
    }

    fn statement(&mut self, ast: &mut Ast, stmt: StmtId) {
        self.clock += 1;
        let kind = ast[stmt].kind;
        let mut nodes = 0;
        // Until a local has been declared, there is nothing to move and nothing to disturb.
        let is_idle = self.variables.is_empty() && !matches!(kind, StmtKind::Declare(_));
        for root in ast.root_exprs(stmt).filter(|_| !is_idle) {
            let survey = self.survey(ast, stmt, root);
            nodes = survey.nodes;
            for (read, variable, definition) in
                survey.reads.iter().copied().filter(|_| !matches!(kind, StmtKind::Loop(_)))
            {
                let is_short = definition.nodes <= TRIVIAL_NODES || nodes + definition.nodes <= MOST_NODES;
                if (is_short || is_whole_value(ast, read))
                    && self.can_move(ast, stmt, read, variable, definition, survey.inner_effects)
                {
                    self.inline(ast, stmt, read, variable, definition);
                    nodes += definition.nodes - 1;
                }
            }
            self.note_writes(ast, &survey);
        }
        match ast[stmt].kind {
            StmtKind::Case(_) => self.scopes.restart(),
            StmtKind::Declare(variable) => {
                let is_movable = ast.is_plain(variable)
                    && ast[variable].value.is_none()
                    && !ast
                        .types
                        .contains(ast.type_of(variable), &|ty: Type| ty.is_array() || ty.is_handle());
                let (home, time) =
                    (if is_movable { self.scopes.current() } else { Scope::default() }, self.clock);
                let unread = ast[variable].initializer.map(|value| Definition { stmt, value, nodes, time });
                let unseen_uses = ast[variable].uses.count();
                self.variables.insert(
                    variable,
                    Variable { home, unseen_uses, unread, written: time, ..Variable::default() },
                );
            }
            StmtKind::Expr(_) => {
                if let Some((target, value)) = ast.as_store(stmt)
                    && let Some(state) =
                        ast.named_variable(target).and_then(|variable| self.variables.get_mut(variable))
                    && state.home == self.scopes.current()
                {
                    state.unread = Some(Definition { stmt, value, nodes, time: self.clock });
                }
            }
            StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Switch { .. } | StmtKind::Block(_) => {
                kind.blocks().for_each(|inner| deeper(|| self.block(ast, inner)));
            }
            _ => (self.jumped, self.memory_written) = (self.clock, self.clock),
        }
    }

    fn survey(&mut self, ast: &Ast, stmt: StmtId, root: ExprId) -> Survey {
        let mut survey = Survey::default();
        let overwritten = ast.as_store(stmt).map(|(target, _)| target);
        for expr in ast.post_order(root) {
            survey.nodes += 1;
            let ExprKind::Variable(variable) = ast[expr].kind else {
                let effects = self.context.summaries.of_operation(ast, expr);
                if effects.has_side_effects() {
                    survey.effects |= effects;
                    ast.written_operands(expr)
                        .filter_map(|target| ast.root_variable(target))
                        .for_each(|root| survey.written.push(root));
                    survey.inner_effects |= if expr == root { Effects::empty() } else { effects };
                }
                continue;
            };
            // Other reads of memory do not pass a `volatile` one.
            if ast.step_order(expr) == AccessOrder::Volatile {
                survey.effects |= Effects::WRITES_MEMORY;
                let is_only_stored_to = overwritten.is_some_and(|target| ast.whole_path(expr) == target);
                survey.inner_effects |=
                    if is_only_stored_to { Effects::empty() } else { Effects::WRITES_MEMORY };
            }
            let Some(state) = self.variables.get_mut(variable) else { continue };
            state.unseen_uses = state.unseen_uses.saturating_sub(1);
            if Some(expr) != overwritten {
                if std::mem::replace(&mut state.named, self.clock) == self.clock {
                    state.repeated = self.clock;
                }
                let definition = state.unread.take().filter(|_| state.home == self.scopes.current());
                if let Some(definition) = definition {
                    survey.reads.push((expr, variable, definition));
                }
            }
        }
        // The target and the `=` of a store are not counted, so that a declaration is as long as a store.
        survey.nodes -= if overwritten.is_some() { 2 } else { 0 };
        survey
    }

    fn note_writes(&mut self, ast: &Ast, survey: &Survey) {
        for variable in survey.written.iter().filter(|variable| ast.variables.contains_key(**variable)) {
            if let Some(state) = self.variables.entry(*variable).map(|entry| entry.or_default()) {
                (state.written, state.unread) = (self.clock, None);
            }
        }
        for (effect, time) in [
            (Effects::WRITES_GLOBAL, &mut self.globals_written),
            (Effects::WRITES_MEMORY, &mut self.memory_written),
            (Effects::DISCARDS, &mut self.jumped),
        ] {
            if survey.effects.contains(effect) {
                *time = self.clock;
            }
        }
    }

    fn can_move(
        &self,
        ast: &Ast,
        stmt: StmtId,
        read: ExprId,
        variable: VarId,
        definition: Definition,
        around: Effects,
    ) -> bool {
        let state = &self.variables[variable];
        let is_update = updated_by(ast, read).is_some();
        let is_overwritten = is_update
            || ast.as_store(stmt).is_some_and(|(target, _)| ast.named_variable(target) == Some(variable));
        if !(is_overwritten || state.unseen_uses == 0)
            || state.repeated == self.clock
            || !is_update && ast.access(read) != Access::Read
        {
            return false;
        }
        let mut effects = Effects::empty();
        for expr in ast.post_order(definition.value) {
            effects |= self.context.summaries.of_operation(ast, expr);
            let source = ast.named_variable(expr).and_then(|source| self.variables.get(source));
            if source.is_some_and(|source| source.written > definition.time) {
                return false;
            }
        }
        let keeps_order = if effects.intersects(Effects::WRITES | Effects::READS_IN_ORDER) {
            let is_alone = |parent: ExprId| ast.named_variable(ast[parent].operands[0]).is_some();
            ast[stmt].previous == Some(definition.stmt)
                && is_whole_value(ast, read)
                && ast.parent_expr(read).is_none_or(is_alone)
        } else {
            let is_passed = |effect: Effects, time: u32| effects.contains(effect) && time > definition.time;
            let is_guarded = || {
                std::iter::successors(Some(read), |expr| ast.parent_expr(*expr))
                    .any(|expr| ast.is_guarded(expr))
            };
            !(around.conflicts_with(effects)
                || is_passed(Effects::READS_GLOBAL, self.globals_written)
                || is_passed(Effects::READS_MEMORY, self.memory_written)
                || is_passed(Effects::CONVERGENT, self.jumped)
                || effects.contains(Effects::CONVERGENT) && is_guarded())
        };
        keeps_order && !(is_update && around.has_side_effects()) && ast.fits_precision(read, definition.value)
    }

    fn inline(
        &mut self,
        ast: &mut Ast,
        stmt: StmtId,
        mut read: ExprId,
        variable: VarId,
        definition: Definition,
    ) {
        if let Some(update) = updated_by(ast, read)
            && let ExprKind::Assign(Some(op)) = ast[update].kind
        {
            read = ast.spell_out_update(update, op, ast[update].operands[1]);
        }
        ast.substitute(read, definition.value);
        self.changed = true;
        if ast[variable].declaration != Some(definition.stmt) || ast[variable].uses.is_empty() {
            return ast.delete_stmt(definition.stmt);
        }
        ast.set_initializer(variable, None);
        if let Some((_, value)) = ast.as_store(stmt) {
            ast.declare_at(variable, stmt, value);
        }
    }
}

/// The statement `name += value;` or its like, of which this is the target.
fn updated_by(ast: &Ast, name: ExprId) -> Option<ExprId> {
    let Parent::Expr(update, 0) = ast[name].parent else { return None };
    let Parent::Stmt(stmt) = ast[update].parent else { return None };
    (matches!(ast[update].kind, ExprKind::Assign(Some(_))) && ast[stmt].kind == StmtKind::Expr(update))
        .then_some(update)
}

/// Whether it is all that its statement assigns, returns or tests.
fn is_whole_value(ast: &Ast, expr: ExprId) -> bool {
    match ast[expr].parent {
        Parent::Expr(parent, index) => {
            index == 1 && ast[parent].kind == ExprKind::Assign(None) && ast.parent_expr(parent).is_none()
        }
        _ => true,
    }
}
