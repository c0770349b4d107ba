//! Replaces reads of variables by the constants and the other variables that they are known to hold, one
//! component at a time, and simplifies each expression as it goes.
//!
//! ```glsl
//! vec4 p = vec4(v, 1.0); float w = p.w * 2.0; use(p.xy * w);   // before
//! vec4 p = vec4(v, 1.0); float w = 2.0; use(v.xy * 2.0);       // after
//! ```
//!
//! The rules are in `fold_constants`, `simplify_vectors` and `simplify_algebra`. They and constant branches
//! belong to this walk, so that a long chain of constants settles in one.

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::context::{Context, all_lanes, path_name, touched_lanes};
use super::fold_constants::fold;
use super::scopes::{Scope, Scopes};
use super::simplify_algebra::simplify_algebra;
use super::simplify_branches::take_constant_branch;
use super::simplify_vectors::{every_lane, lanes_of, simplify_vectors, spelled_like};
use crate::analysis::effects::Effects;
use crate::ast::{
    Access, Ast, BinaryOp, BlockId, Changes, ConstId, ExprId, ExprKind, Loop, StmtId, StmtKind, Swizzle,
    UnaryOp, VarId, VariableFlags,
};
use crate::resolve::resolve;
use crate::support::deeper;
use crate::types::{Constant, Storage, Value};

/// One component of a constant or a variable. For a type that is no vector, all of it.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Constant(ConstId, u8),
    Variable(VarId, u8),
}

#[derive(Clone, Copy, Default)]
struct Lane {
    /// When it was last written.
    written: u32,
    /// What that write copied. It holds while `scope` is open and the source is not written.
    source: Option<Source>,
    scope: Scope,
}

struct Propagator<'a> {
    context: &'a Context,
    lanes: SecondaryMap<VarId, [Lane; 4]>,
    scopes: Scopes,
    clock: u32,
    /// When a call last may have written globals.
    globals_written: u32,
    /// The whole expression being walked, until the writes inside it have been looked for.
    unscanned: Option<ExprId>,
    changes: Changes,
}

pub(super) fn propagate_values(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut walk = Propagator {
        context,
        lanes: SecondaryMap::with_capacity(ast.variables.len() + 8),
        scopes: Scopes::default(),
        clock: 1,
        globals_written: 0,
        unscanned: None,
        changes: Changes::empty(),
    };
    let mut next = ast[ast[context.unit].root].first;
    while let Some(stmt) = next {
        next = ast[stmt].next;
        if let StmtKind::Declare(variable) = ast[stmt].kind {
            walk.initializer(ast, variable);
        }
    }
    context.for_each_body(ast, |ast, body| walk.block(ast, body));
    walk.changes
}

impl Propagator<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId) {
        self.scopes.enter();
        self.statements(ast, block);
        self.scopes.leave();
    }

    fn statements(&mut self, ast: &mut Ast, block: BlockId) {
        let mut next = ast[block].first;
        while let Some(stmt) = next {
            let previous = ast[stmt].previous;
            next = ast[stmt].next;
            if !self.statement(ast, stmt) {
                self.changes |= Changes::STATEMENTS;
                next = previous.map_or(ast[block].first, |previous| ast[previous].next);
            }
        }
    }

    /// False if the statement has gone, and others may stand in its place.
    fn statement(&mut self, ast: &mut Ast, stmt: StmtId) -> bool {
        match ast[stmt].kind {
            StmtKind::Declare(variable) => {
                self.initializer(ast, variable);
                ast[variable]
                    .initializer
                    .into_iter()
                    .for_each(|value| hand_down_name(ast, variable, value, 0));
                self.assign(ast, variable, every_lane(ast.type_of(variable)), ast[variable].initializer);
            }
            StmtKind::Expr(root) => return self.expression_statement(ast, stmt, root),
            StmtKind::Case(_) => self.scopes.restart(),
            StmtKind::Loop(header) => self.repetition(ast, header),
            kind => {
                for root in kind.exprs() {
                    let root = self.expression(ast, root);
                    self.forget_writes(ast, root);
                }
                if take_constant_branch(ast, stmt) {
                    return false;
                }
                kind.blocks().for_each(|inner| deeper(|| self.block(ast, inner)));
            }
        }
        true
    }

    /// What is computed from a specialisation constant is left as written: only some operations may be.
    fn initializer(&mut self, ast: &mut Ast, variable: VarId) {
        if let Some(value) =
            ast[variable].initializer.filter(|_| !ast[variable].flags.contains(VariableFlags::SPECIALIZATION))
        {
            let value = self.expression(ast, value);
            self.forget_writes(ast, value);
        }
    }

    fn repetition(&mut self, ast: &mut Ast, header: Loop) {
        self.scopes.enter();
        if let Some(init) = header.init {
            self.statements(ast, init);
        }
        let inside = ast.all_statements(header.body).flat_map(|stmt| ast.root_exprs(stmt));
        for root in inside.chain(header.condition).chain(header.step) {
            ast.post_order(root).for_each(|expr| self.forget_writes(ast, expr));
        }
        for root in header.condition.into_iter().chain(header.step) {
            self.expression(ast, root);
        }
        deeper(|| self.block(ast, header.body));
        self.scopes.leave();
    }

    fn expression_statement(&mut self, ast: &mut Ast, stmt: StmtId, root: ExprId) -> bool {
        self.expand_update(ast, root);
        let root = self.expression(ast, root);
        let Some((target, value)) = ast.as_store(stmt) else {
            self.forget_writes(ast, root);
            return true;
        };
        let Some((variable, written)) =
            whole_lanes(ast, target).filter(|(variable, _)| is_tracked(ast, *variable))
        else {
            self.forget_writes(ast, root);
            return true;
        };
        let sources = sources_of(ast, value);
        let holds_already =
            |(lane, source): (&u8, Option<Source>)| match (source, self.source(ast, variable, *lane)) {
                (Some(Source::Constant(new, i)), Some(Source::Constant(old, j)))
                    if ast.ty(value).width().is_some() =>
                {
                    ast[new].components[usize::from(i)].bits() == ast[old].components[usize::from(j)].bits()
                }
                (new, old) => new.is_some() && (new == old || new == Some(Source::Variable(variable, *lane))),
            };
        if written.components().iter().zip(sources).all(holds_already) && self.context.is_pure(ast, value) {
            ast.delete_stmt(stmt);
            return false;
        }
        if ast.named_variable(target).is_some() {
            hand_down_name(ast, variable, value, 1);
        }
        self.assign(ast, variable, written, Some(value));
        true
    }

    /// Makes `x += y` and `x++` plain assignments where `x` is a known constant.
    fn expand_update(&mut self, ast: &mut Ast, root: ExprId) {
        let op = match ast[root].kind {
            ExprKind::Assign(Some(op)) => op,
            ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement) => BinaryOp::Add,
            ExprKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement) => BinaryOp::Subtract,
            _ => return,
        };
        let target = ast[root].operands[0];
        let (Some((variable, written)), Some(scalar)) = (whole_lanes(ast, target), ast.ty(target).scalar())
        else {
            return;
        };
        let is_constant = |lane: &u8| matches!(self.source(ast, variable, *lane), Some(Source::Constant(..)));
        let operand = ast[root].operands.get(1).copied();
        if !written.components().iter().all(is_constant)
            || operand.is_some_and(|right| !self.context.is_pure(ast, right))
        {
            return;
        }
        let right =
            operand.unwrap_or_else(|| ast.literal(Constant::scalar(scalar, Value::Int(1)), ast[root].origin));
        ast.spell_out_update(root, op, right);
        self.changes |= Changes::EXPRESSIONS;
    }

    /// Simplifies a whole expression, and forgets what it writes on the way. Its last operation's own write
    /// is left to the caller.
    fn expression(&mut self, ast: &mut Ast, root: ExprId) -> ExprId {
        self.unscanned = Some(root);
        let mut expr = ast.first_leaf(root);
        loop {
            let next = ast.next_in_post_order(expr, root);
            while let Some(simpler) = self.simplify(ast, expr) {
                self.changes |= Changes::EXPRESSIONS | Changes::VARIABLES;
                self.unscanned = self.unscanned.filter(|_| next.is_some());
                expr = simpler;
            }
            let Some(next) = next else { return expr };
            self.forget_writes(ast, expr);
            expr = next;
        }
    }

    fn simplify(&mut self, ast: &mut Ast, expr: ExprId) -> Option<ExprId> {
        match ast[expr].kind {
            ExprKind::Constant(_) => None,
            ExprKind::Variable(variable) => {
                let is_swizzled = ast
                    .parent_expr(expr)
                    .is_some_and(|parent| matches!(ast[parent].kind, ExprKind::Swizzle(_)));
                if is_swizzled { None } else { self.replace_read(ast, expr, expr, variable) }
            }
            kind => {
                let context = self.context;
                let base =
                    ast[expr].operands.first().copied().filter(|_| matches!(kind, ExprKind::Swizzle(_)));
                (base.and_then(|base| self.replace_read(ast, expr, base, ast.named_variable(base)?)))
                    .or_else(|| fold(ast, &context.language, expr, |ast, operand| self.known(ast, operand)))
                    .or_else(|| simplify_vectors(ast, self.context, expr))
                    .or_else(|| simplify_algebra(ast, self.context, expr))
            }
        }
    }

    /// The value of a literal, of a `const` that is one, or of a matrix, array or struct that holds one.
    fn known(&mut self, ast: &Ast, expr: ExprId) -> Option<ConstId> {
        match ast[expr].kind {
            ExprKind::Constant(constant) => Some(constant),
            ExprKind::Variable(variable) if ast.ty(expr).width().is_none() => {
                match self.read(ast, expr, variable, 0)? {
                    Source::Constant(constant, _) => Some(constant),
                    Source::Variable(..) => None,
                }
            }
            _ => None,
        }
    }

    /// `read` is `name`, or a swizzle of it.
    fn replace_read(&mut self, ast: &mut Ast, read: ExprId, name: ExprId, variable: VarId) -> Option<ExprId> {
        if ast[variable].value.is_none() && !self.lanes.contains_key(variable) {
            return None;
        }
        let (ty, origin) = (ast.ty(read), ast[read].origin);
        let selected = match ast[read].kind {
            ExprKind::Swizzle(swizzle) => swizzle,
            _ => every_lane(ty),
        };
        let mut sources = SmallVec::<[Source; 4]>::new();
        for lane in selected.components() {
            sources.push(self.read(ast, name, variable, *lane)?);
        }
        let new = match sources[0] {
            Source::Constant(..) => {
                // A larger value keeps its name until an operation on it folds.
                ty.width()?;
                let components = sources.iter().map(|source| match *source {
                    Source::Constant(constant, lane) => Some(ast[constant].components[usize::from(lane)]),
                    Source::Variable(..) => None,
                });
                ast.literal(Constant { ty, components: components.collect::<Option<_>>()? }, origin)
            }
            Source::Variable(original, _) => {
                let mut lanes = SmallVec::<[u8; 4]>::new();
                for source in sources {
                    match source {
                        Source::Variable(other, lane) if other == original => lanes.push(lane),
                        _ => return None,
                    }
                }
                let is_whole = ast.type_of(original) == ty && lanes.iter().copied().eq(0..lanes.len() as u8);
                // A name reads better than the swizzle that it stands for.
                let can_swizzle = read != name && ast.type_of(original).is_vector();
                if !(is_whole || can_swizzle)
                    || !ast.tolerates_precision(read, ast[original].qualifiers.precision)
                {
                    return None;
                }
                let mut new = ast.variable(original, origin);
                if !is_whole {
                    new = ast.add_expr(ExprKind::Swizzle(spelled_like(&lanes, selected)), &[new], origin);
                }
                resolve(ast);
                new
            }
        };
        ast.substitute(read, new);
        Some(new)
    }

    /// What one lane of a variable holds at `name`, if that only reads it.
    fn read(&mut self, ast: &Ast, name: ExprId, variable: VarId, lane: u8) -> Option<Source> {
        let node = &ast[variable];
        if node.value.is_some() {
            // The value of a specialisation constant or a `gl_Max*`, or of what they decide, is only a default.
            let ExprKind::Constant(constant) = ast[node.initializer?].kind else { return None };
            let is_fixed = node.qualifiers.storage != Storage::Uniform
                && !node.flags.contains(VariableFlags::SPECIALIZATION);
            return is_fixed.then_some(Source::Constant(constant, lane));
        }
        self.source(ast, variable, lane).filter(|_| ast.access(name) == Access::Read)?;
        // Drivers differ on whether an operand is read before a write later in the same expression.
        if let Some(root) = self.unscanned.take() {
            ast.post_order(root).filter(|expr| *expr != root).for_each(|expr| self.forget_writes(ast, expr));
        }
        self.source(ast, variable, lane)
    }

    fn source(&self, ast: &Ast, variable: VarId, lane: u8) -> Option<Source> {
        let Lane { written, source, scope } = self.lanes.get(variable)?[usize::from(lane)];
        let source = source.filter(|_| self.scopes.is_open(scope))?;
        let escaped_calls =
            |one: VarId| self.globals_written < written || ast.read_effect(one) != Effects::READS_GLOBAL;
        let is_current = match source {
            Source::Constant(..) => true,
            Source::Variable(original, lane) => {
                escaped_calls(original)
                    && self.lanes.get(original).is_none_or(|lanes| lanes[usize::from(lane)].written < written)
            }
        };
        (is_current && escaped_calls(variable)).then_some(source)
    }

    fn assign(&mut self, ast: &Ast, variable: VarId, written: Swizzle, value: Option<ExprId>) {
        self.clock += 1;
        let value = value.filter(|value| ast.is_plain(variable) && self.may_follow(ast, *value));
        let sources = value.map_or([None; 4], |value| sources_of(ast, value));
        let (clock, scope) = (self.clock, self.scopes.current());
        let Some(lanes) = self.lanes.entry(variable).map(|entry| entry.or_default()) else { return };
        for (lane, source) in written.components().iter().zip(sources) {
            lanes[usize::from(*lane)] = Lane { written: clock, source, scope };
        }
    }

    /// False for `vec2(x, x++)`, where a variable no longer holds what was copied from it.
    fn may_follow(&self, ast: &Ast, value: ExprId) -> bool {
        !matches!(ast[value].kind, ExprKind::Construct(_)) || self.context.is_pure(ast, value)
    }

    /// Forgets what one operation writes.
    #[inline]
    fn forget_writes(&mut self, ast: &Ast, expr: ExprId) {
        if ast.may_write(expr) {
            self.forget_each_write(ast, expr);
        }
    }

    fn forget_each_write(&mut self, ast: &Ast, expr: ExprId) {
        for (name, variable) in ast.written_operands(expr).filter_map(|target| path_name(ast, target)) {
            self.clock += 1;
            let touched = touched_lanes(ast, name).0 & all_lanes(ast.ty(name));
            let Some(lanes) = self.lanes.entry(variable).map(|entry| entry.or_default()) else { continue };
            for lane in (0..4).filter(|lane| touched & 1 << lane != 0) {
                lanes[lane] = Lane { written: self.clock, ..Lane::default() };
            }
        }
        if matches!(ast[expr].kind, ExprKind::Call(_) | ExprKind::SubroutineCall)
            && self.context.summaries.unnamed(ast, expr).contains(Effects::WRITES_GLOBAL)
        {
            self.clock += 1;
            self.globals_written = self.clock;
        }
    }
}

/// A copy of a generated variable is about to give way to it, so that takes the better name. `stores` is how
/// many the copy has if this is its only value.
fn hand_down_name(ast: &mut Ast, copy: VarId, value: ExprId, stores: usize) {
    let is_generated = |variable: VarId| ast[variable].flags.contains(VariableFlags::GENERATED);
    let is_local = |variable: VarId| ast[variable].qualifiers.storage == Storage::Local;
    if let Some(original) =
        ast.named_variable(value).filter(|original| is_generated(*original) && is_local(*original))
        && is_local(copy)
        && !is_generated(copy)
        && ast[copy].qualifiers.precision == ast[original].qualifiers.precision
        && ast.uses(copy).filter(|name| ast.access(*name).writes()).nth(stores).is_none()
    {
        ast[original].name = ast[copy].name;
        ast[original].flags -= VariableFlags::GENERATED;
    }
}

/// The variable of `v` or `v.xy`, with the lanes that it names.
fn whole_lanes(ast: &Ast, expr: ExprId) -> Option<(VarId, Swizzle)> {
    match ast[expr].kind {
        ExprKind::Variable(variable) => Some((variable, every_lane(ast.ty(expr)))),
        ExprKind::Swizzle(swizzle) => Some((ast.named_variable(ast[expr].operands[0])?, swizzle)),
        _ => None,
    }
}

fn is_tracked(ast: &Ast, variable: VarId) -> bool {
    ast.read_effect(variable) != Effects::READS_MEMORY
}

/// Where each lane of a value comes from.
fn sources_of(ast: &Ast, value: ExprId) -> [Option<Source>; 4] {
    let source = |expr: ExprId, lane: u8| {
        let (base, lane) = match ast[expr].kind {
            ExprKind::Swizzle(swizzle) => (ast[expr].operands[0], swizzle.components()[usize::from(lane)]),
            _ => (expr, lane),
        };
        match ast[base].kind {
            _ if ast.ty(base).scalar() != ast.ty(value).scalar() => None,
            ExprKind::Constant(constant) => Some(Source::Constant(constant, lane)),
            ExprKind::Variable(variable) if is_tracked(ast, variable) => {
                Some(Source::Variable(variable, lane))
            }
            _ => None,
        }
    };
    let mut sources = [None; 4];
    match ast.ty(value).width().and_then(|_| lanes_of(ast, value)) {
        Some(lanes) => {
            sources.iter_mut().zip(lanes).for_each(|(slot, (part, lane))| *slot = source(part, lane))
        }
        None => (0..ast.ty(value).width().unwrap_or(1))
            .for_each(|lane| sources[usize::from(lane)] = source(value, lane)),
    }
    sources
}
