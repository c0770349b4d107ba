//! What the passes know about the stage that they work on, and the small questions that several ask.

use crate::analysis::call_graph::CallGraph;
use crate::analysis::effects::{Effects, Summaries};
use crate::ast::{
    Ast, BinaryOp, BlockId, BlockOwner, Changes, ExprFlags, ExprId, ExprKind, FnId, Function, StmtId,
    StmtKind, UnitId, VarId,
};
use crate::language::{Feature, Language};
use crate::resolve::resolve;
use crate::rewrite::changed_if;
use crate::source::Name;
use crate::types::Type;

pub(super) struct Context {
    pub unit: UnitId,
    pub language: Language,
    /// Set if an output is `invariant`. Another shader must then get the same bits from the same expression,
    /// whatever is constant there, so no rewrite may change a rounding.
    pub invariant: bool,
    /// Every function of the stage, each after those that it calls.
    pub functions: Vec<FnId>,
    pub summaries: Summaries,
    /// How many more nodes inlining and unrolling may add.
    pub growth: usize,
}

impl Context {
    pub fn new(ast: &Ast, unit: UnitId) -> Context {
        Context {
            unit,
            language: ast[unit].language,
            invariant: ast.has_invariant_output(unit),
            functions: Vec::new(),
            summaries: Summaries::default(),
            growth: ast.options.limits.inlining_growth,
        }
    }

    /// Finds the functions and their effects afresh, and deletes those that cannot run.
    pub fn survey(&mut self, ast: &mut Ast) -> Changes {
        let changes = changed_if(delete_uncalled(ast, self.unit), Changes::FUNCTIONS | Changes::STATEMENTS);
        if ast.definitions(self.unit).nth(1).is_none() {
            self.functions = ast.definitions(self.unit).collect();
            return changes;
        }
        self.functions = CallGraph::new(ast, self.unit).reachable();
        self.summaries = Summaries::new(ast, &self.functions);
        if ast.definitions(self.unit).count() == self.functions.len() {
            return changes;
        }
        let reachable: slotmap::SecondaryMap<FnId, ()> = self.functions.iter().map(|id| (*id, ())).collect();
        let unreachable = ast.definitions(self.unit).filter(|function| !reachable.contains_key(*function));
        for stmt in unreachable.filter_map(|function| ast[function].declaration).collect::<Vec<StmtId>>() {
            ast.delete_stmt(stmt);
        }
        Changes::FUNCTIONS | Changes::STATEMENTS
    }

    /// Calls `walk` on each function's body.
    pub fn for_each_body(&self, ast: &mut Ast, mut walk: impl FnMut(&mut Ast, BlockId)) {
        for function in &self.functions {
            if let Some(body) = ast[*function].body {
                walk(ast, body);
            }
        }
    }

    pub fn is_pure(&self, ast: &Ast, expr: ExprId) -> bool {
        !self.summaries.has_side_effects(ast, expr)
    }

    /// Whether its result depends on which invocations evaluate it.
    pub fn is_convergent(&self, ast: &Ast, expr: ExprId) -> bool {
        self.summaries.of(ast, expr).contains(Effects::CONVERGENT)
    }

    /// Whether a value of this type can be assigned as a whole.
    pub fn can_copy(&self, ast: &Ast, ty: Type) -> bool {
        ty.scalar().is_some()
            || Feature::ArrayOperations.is_in(&self.language)
            || !ast.types.contains(ty, &Type::is_array)
    }
}

/// Deletes what plainly cannot run, which spares the call graph a walk of it. Callers mostly come last.
fn delete_uncalled(ast: &mut Ast, unit: UnitId) -> bool {
    let (mut previous, mut changed) = (ast[ast[unit].root].last, false);
    while let Some(stmt) = previous {
        previous = ast[stmt].previous;
        if let StmtKind::Function(function) = ast[stmt].kind
            && let Function { name, calls, .. } = &ast[function]
            && *name != Name::MAIN
            && calls.is_empty()
            && !ast[function].is_called_indirectly()
        {
            ast.delete_stmt(stmt);
            changed = true;
        }
    }
    changed
}

impl Ast {
    /// The target and value of a statement `target = value;`.
    pub(super) fn as_store(&self, stmt: StmtId) -> Option<(ExprId, ExprId)> {
        match self[stmt].kind {
            StmtKind::Expr(root) if self[root].kind == ExprKind::Assign(None) => {
                Some((self[root].operands[0], self[root].operands[1]))
            }
            _ => None,
        }
    }

    pub(super) fn mentions(&self, expr: ExprId, variable: VarId) -> bool {
        self.subexpressions(expr).any(|node| self[node].kind == ExprKind::Variable(variable))
    }

    /// Whether a statement is the `if` of an `else if`.
    pub(super) fn is_else_if(&self, stmt: StmtId) -> bool {
        let node = &self[stmt];
        matches!(node.kind, StmtKind::If { .. })
            && node.previous.or(node.next).is_none()
            && matches!(self[self.block_of(stmt)].owner, BlockOwner::Stmt(outer)
                if matches!(self[outer].kind, StmtKind::If { otherwise, .. } if otherwise == node.parent))
    }

    /// Statements and expression nodes: the measure of all budgets. It stops counting past `most`.
    pub(super) fn block_size(&self, block: BlockId, most: usize) -> usize {
        let nodes = |stmt| self.root_exprs(stmt).flat_map(|root| self.post_order(root)).map(drop).chain([()]);
        self.all_statements(block).flat_map(nodes).take(most.saturating_add(1)).count()
    }

    /// Makes `x += right` or `x++` the plain `x = x + right`, as `precise` as it was. Gives the new read of `x`.
    pub(super) fn spell_out_update(&mut self, update: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        let target = self[update].operands[0];
        let read = self.copy_expr(target);
        let value = self.binary(op, read, right);
        let is_precise = self.is_precise(update);
        self[value].flags.set(ExprFlags::PRECISE, is_precise);
        self.reshape(update, ExprKind::Assign(None), [target, value].into());
        resolve(self);
        read
    }

    /// Makes the statement `variable = value;` the declaration of a local that has no initialiser.
    pub(super) fn declare_at(&mut self, variable: VarId, store: StmtId, value: ExprId) {
        let Some(declaration) = self[variable].declaration else { return };
        self.set_initializer(variable, Some(value));
        self.rewrite_stmt(store, StmtKind::Declare(variable));
        self.delete_stmt(declaration);
    }
}

/// One bit for each component of a scalar or vector. Any other type is one lane.
pub(super) fn all_lanes(ty: Type) -> u8 {
    (1 << ty.width().unwrap_or(1)) - 1
}

/// The lanes of its variable that the largest path around `name` touches, and whether it covers them whole.
pub(super) fn touched_lanes(ast: &Ast, name: ExprId) -> (u8, bool) {
    let path = ast.whole_path(name);
    match ast.parent_expr(name).map(|parent| (parent, ast[parent].kind)) {
        Some((parent, ExprKind::Swizzle(swizzle))) => {
            (swizzle.components().iter().fold(0, |lanes, lane| lanes | 1 << lane), parent == path)
        }
        _ => (all_lanes(ast.ty(name)), path == name),
    }
}

/// The variable's own node in `v`, `v.field[i].xy` and their like.
pub(super) fn path_name(ast: &Ast, path: ExprId) -> Option<(ExprId, VarId)> {
    ast.root_variable(path).map(|variable| (ast.first_leaf(path), variable))
}
