//! Computes a repeated expression once.
//!
//! ```glsl
//! color = texture(map, uv) * texture(map, uv).a;            // before
//! vec4 texel = texture(map, uv); color = texel * texel.a;   // after
//! ```
//!
//! Only expressions of variables that keep one value are compared, so no write can come between two.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use slotmap::SecondaryMap;

use super::context::Context;
use super::scopes::{Scope, Scopes};
use crate::analysis::effects::Effects;
use crate::ast::{Ast, BlockId, Changes, Constness, ExprId, ExprKind, Parent, StmtId, StmtKind, VarId};
use crate::builtins::{Op, OpFlags};
use crate::resolve::resolve;
use crate::rewrite::changed_if;
use crate::support::deeper;
use crate::types::Storage;

/// What an expression must cost to earn a variable of its own. An operator costs 1, and a built-in 2.
const LEAST_COST: u32 = 2;

/// One node of the expression being walked, in post-order.
#[derive(Clone, Copy)]
struct Node {
    expr: ExprId,
    /// The index of the first node under it.
    start: usize,
    /// `None` if it may not have one value wherever it stands.
    hash: Option<u64>,
    cost: u32,
}

struct Sharer<'a> {
    context: &'a Context,
    is_fixed: SecondaryMap<VarId, bool>,
    computed: FxHashMap<u64, (ExprId, Scope)>,
    nodes: Vec<Node>,
    scopes: Scopes,
    changed: bool,
}

pub(super) fn share_expressions(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut sharer = Sharer {
        context,
        is_fixed: SecondaryMap::with_capacity(ast.variables.len() + 8),
        computed: FxHashMap::with_capacity_and_hasher(ast.exprs.len().min(1024) / 4, Default::default()),
        nodes: Vec::with_capacity(32),
        scopes: Scopes::default(),
        changed: false,
    };
    context.for_each_body(ast, |ast, body| sharer.block(ast, body));
    changed_if(sharer.changed, Changes::STATEMENTS | Changes::EXPRESSIONS)
}

impl Sharer<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId) {
        self.scopes.enter();
        let mut next = ast[block].first;
        while let Some(stmt) = next {
            next = ast[stmt].next;
            match ast[stmt].kind {
                StmtKind::Case(_) => self.scopes.restart(),
                // A header keeps the form that ES 1.00 asks for.
                StmtKind::Loop(header) => deeper(|| self.block(ast, header.body)),
                StmtKind::Declare(variable) if ast[variable].value.is_some() => {}
                kind => {
                    ast.root_exprs(stmt).for_each(|root| self.expression(ast, stmt, root));
                    kind.blocks().for_each(|inner| deeper(|| self.block(ast, inner)));
                }
            }
        }
        self.scopes.leave();
    }

    fn expression(&mut self, ast: &mut Ast, stmt: StmtId, root: ExprId) {
        self.nodes.clear();
        for expr in ast.post_order(root) {
            let node = self.measure(ast, expr);
            self.nodes.push(node);
        }
        // Largest first. From `guarded` on, nodes may not run, or have no room for a statement before them.
        let mut guarded = if ast.is_else_if(stmt) { 0 } else { usize::MAX };
        let mut end = self.nodes.len();
        while let Some(index) = end.checked_sub(1) {
            let Node { expr, start, hash, cost } = self.nodes[index];
            end = index;
            let Some(node) = ast.exprs.get(expr).filter(|_| cost > 0) else { continue };
            // An index of loop counters and constants must stay one for ES 1.00.
            if matches!(node.parent, Parent::Expr(parent, 1) if ast[parent].kind == ExprKind::Index) {
                end = start;
                continue;
            }
            if index < guarded {
                guarded = if ast.is_guarded(expr) { start } else { usize::MAX };
            }
            let Some(hash) = hash.filter(|_| is_shareable(ast, expr)) else { continue };
            match self
                .computed
                .get(&hash)
                .copied()
                .filter(|(first, scope)| self.scopes.is_open(*scope) && ast.exprs.contains_key(*first))
            {
                Some((first, _)) if self.share(ast, first, expr, cost) => end = start,
                Some(_) => {}
                None if index < guarded => drop(self.computed.insert(hash, (expr, self.scopes.current()))),
                None => {}
            }
        }
    }

    fn measure(&mut self, ast: &Ast, expr: ExprId) -> Node {
        let node = &ast[expr];
        let mut hasher = FxHasher::default();
        std::mem::discriminant(&node.kind).hash(&mut hasher);
        let (mut is_fixed, mut cost) = (!ast.is_precise(expr), 0);
        match node.kind {
            ExprKind::Constant(constant) => {
                ast[constant].components.iter().for_each(|value| value.bits().hash(&mut hasher))
            }
            ExprKind::Variable(variable) => {
                variable.hash(&mut hasher);
                is_fixed = self.keeps_one_value(ast, variable);
            }
            ExprKind::Swizzle(swizzle) => swizzle.components().hash(&mut hasher),
            ExprKind::Construct(ty) | ExprKind::Convert(ty) => ty.hash(&mut hasher),
            ExprKind::Field(member) => {
                member.hash(&mut hasher);
                is_fixed &= self.context.summaries.unnamed(ast, expr).is_empty();
            }
            ExprKind::Index => {}
            ExprKind::Select => cost = 1,
            ExprKind::Unary(op) if !op.writes() => op.hash(&mut hasher),
            ExprKind::Binary(op) => {
                op.hash(&mut hasher);
                cost = 1;
            }
            ExprKind::Builtin(op) => {
                op.hash(&mut hasher);
                cost = 2;
                is_fixed &= !ast.is_marked_nonuniform(expr)
                    && !op
                        .flags()
                        .intersects(OpFlags::SIDE_EFFECTS | OpFlags::READS_MEMORY | OpFlags::CONVERGENT);
            }
            _ => is_fixed = false,
        }
        let mut start = self.nodes.len();
        for _ in &node.operands {
            let operand = self.nodes[start - 1];
            operand.hash.hash(&mut hasher);
            (is_fixed, cost, start) =
                (is_fixed && operand.hash.is_some(), cost + operand.cost, operand.start);
        }
        Node { expr, start, hash: is_fixed.then(|| hasher.finish()), cost }
    }

    fn keeps_one_value(&mut self, ast: &Ast, variable: VarId) -> bool {
        let effect = ast.read_effect(variable);
        if effect != Effects::READS_LOCAL {
            return effect.is_empty();
        }
        self.is_fixed.entry(variable).is_some_and(|entry| {
            *entry.or_insert_with(|| ast.is_plain(variable) && !ast.is_written(variable))
        })
    }

    fn share(&mut self, ast: &mut Ast, first: ExprId, second: ExprId, cost: u32) -> bool {
        if !ast.same_expr(first, second) || ast.carried_precision(first) != ast[first].precision {
            return false;
        }
        let holder = match ast[first].parent {
            Parent::Initializer(holder) if ast[holder].qualifiers.storage == Storage::Local => Some(holder),
            _ => None,
        };
        let holder = holder.filter(|holder| {
            ast[*holder].qualifiers.precision == ast[first].precision && self.keeps_one_value(ast, *holder)
        });
        let variable = match (holder, ast.enclosing_stmt(first)) {
            (Some(holder), _) => holder,
            (None, Some(anchor)) if cost >= LEAST_COST => ast.spill(first, name_for(ast, first), anchor),
            _ => return false,
        };
        let name = ast.variable(variable, ast[second].origin);
        ast.replace_expr(second, name);
        resolve(ast);
        self.changed = true;
        true
    }
}

/// Types of under 32 bits may be for storage only, and a constant expression may have to stay one.
fn is_shareable(ast: &Ast, expr: ExprId) -> bool {
    let node = &ast[expr];
    matches!(
        node.kind,
        ExprKind::Binary(_) | ExprKind::Builtin(_) | ExprKind::Select | ExprKind::Construct(_)
    ) && node.constness == Constness::Runtime
        && ast.ty(expr).scalar().is_some_and(|scalar| scalar.bits() >= 32)
}

fn name_for(ast: &Ast, expr: ExprId) -> &'static str {
    use crate::ast::BinaryOp::*;
    match ast[expr].kind {
        ExprKind::Builtin(op) if op.flags().contains(OpFlags::READS_TEXTURE) => "texel",
        ExprKind::Builtin(Op::Normalize) => "direction",
        ExprKind::Builtin(Op::Dot) | ExprKind::Binary(Multiply) => "product",
        ExprKind::Builtin(Op::Clamp | Op::Min | Op::Max) => "clamped",
        ExprKind::Binary(Add) => "sum",
        ExprKind::Binary(Subtract) => "difference",
        ExprKind::Binary(Divide) => "ratio",
        ExprKind::Binary(op) if op.is_comparison() || op.is_logical() => "condition",
        _ => "value",
    }
}
