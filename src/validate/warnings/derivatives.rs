//! Derivatives under a condition that neighbouring fragments may not share.
//!
//! A value *varies* if it is computed from an interpolated input. That is spread along use lists, without
//! regard to the order of statements, and only if some derivative stands in a branch or a loop at all.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::ast::{Ast, ExprId, ExprKind, FnId, Parent, StmtId, StmtKind, UnitId, VarId};
use crate::builtins::{BuiltinVariable, OpFlags};
use crate::diagnostic::Report;
use crate::diagnostic::codes::warnings::NON_UNIFORM_DERIVATIVE;
use crate::source::Origin;
use crate::support::Order;
use crate::types::{Direction, QualifierFlags, Storage};

/// The range among `sorted` ones, which do not overlap, that holds a position.
fn holder<T>(sorted: &[T], range: impl Fn(&T) -> Origin, position: u32) -> Option<&T> {
    sorted[..sorted.partition_point(|item| range(item).first <= position)]
        .last()
        .filter(|item| range(item).contains(position))
}

impl Linter<'_> {
    pub fn lint_derivatives(&mut self, unit: UnitId) {
        let ast = self.ast;
        if self.conditionals.is_empty() {
            return;
        }
        self.conditionals.order_by_key(|origin| origin.first);
        let mut sites = derivative_sites(ast, unit);
        sites.retain(|site| holder(&self.conditionals, |origin| *origin, ast[*site].origin.first).is_some());
        if sites.is_empty() {
            return;
        }
        sites.order_by_key(|site| ast[*site].origin.first);
        let regions = divergent_regions(ast, unit);
        let mut reported = None;
        for site in sites.into_iter().map(|site| &ast[site]) {
            let Some(region) = holder(&regions, |region| region.0, site.origin.first) else { continue };
            if reported.replace(region) == Some(region) {
                continue;
            }
            let name = ast.sources.text(ast.sources.tokens[site.origin.first as usize].span);
            let message = format!("`{name}` takes derivatives where neighbouring fragments may not run it");
            let report = Report::new(NON_UNIFORM_DERIVATIVE, site.origin, message)
                .related(region.1, "this can differ between fragments");
            self.report(
                report.help("move it out of the branch, or look up with `textureLod` or `textureGrad`"),
            );
        }
    }
}

/// The calls that take derivatives, themselves or in the functions that they call.
fn derivative_sites(ast: &Ast, unit: UnitId) -> Vec<ExprId> {
    let direct = ast
        .builtin_calls
        .iter()
        .filter(|(expr, row)| row.op.flags().contains(OpFlags::DERIVATIVES) && ast.exprs.contains_key(*expr));
    let mut pending: Vec<ExprId> = direct.map(|call| call.0).collect();
    if pending.is_empty() {
        return pending;
    }
    let mut bodies: Vec<(Origin, FnId)> =
        ast.definitions(unit).filter_map(|id| Some((ast[ast[id].body?].origin, id))).collect();
    bodies.order_by_key(|body| body.0.first);
    let (mut sites, mut takers) = (Vec::new(), FxHashSet::default());
    while let Some(site) = pending.pop() {
        let Some((_, function)) = holder(&bodies, |body| body.0, ast[site].origin.first) else { continue };
        sites.push(site);
        if takers.insert(*function) {
            pending.extend(ast.calls(*function));
        }
    }
    sites
}

/// The outermost stretches of text that run under a varying condition, in order, each with its condition.
fn divergent_regions(ast: &Ast, unit: UnitId) -> Vec<(Origin, Origin)> {
    let mut spread = Spread {
        ast,
        variables: FxHashSet::default(),
        exprs: FxHashSet::default(),
        functions: FxHashSet::default(),
        pending: Vec::new(),
        regions: Vec::new(),
    };
    for variable in ast
        .globals(unit)
        .chain(ast[unit].builtins.iter().copied())
        .filter(|variable| is_interpolated(ast, *variable))
    {
        spread.add_variable(variable);
    }
    while let Some(expr) = spread.pending.pop() {
        if spread.exprs.insert(expr) {
            spread.follow(expr);
        }
    }
    let mut regions = spread.regions;
    regions.order_by_key(|region| region.0.first);
    regions.dedup_by(|inner, outer| outer.0.contains(inner.0.first));
    regions
}

/// What is the same across a primitive is the same for the fragments that share derivatives.
fn is_interpolated(ast: &Ast, id: VarId) -> bool {
    let variable = &ast[id];
    variable.qualifiers.storage == Storage::In
        && !variable.qualifiers.has(QualifierFlags::FLAT | QualifierFlags::PER_VERTEX)
        && variable.builtin.is_none_or(|builtin| {
            use BuiltinVariable::{Color, FogFragCoord, FragCoord, PointCoord, SecondaryColor, TexCoord};
            matches!(builtin, FragCoord | PointCoord | Color | SecondaryColor | TexCoord | FogFragCoord)
        })
}

struct Spread<'a> {
    ast: &'a Ast,
    variables: FxHashSet<VarId>,
    exprs: FxHashSet<ExprId>,
    /// Those whose results vary.
    functions: FxHashSet<FnId>,
    pending: Vec<ExprId>,
    regions: Vec<(Origin, Origin)>,
}

impl Spread<'_> {
    fn add_variable(&mut self, variable: VarId) {
        if self.variables.insert(variable) {
            self.pending.extend(self.ast.uses(variable));
        }
    }

    /// Passes on the fact that `expr` varies.
    fn follow(&mut self, expr: ExprId) {
        let ast = self.ast;
        match ast[expr].parent {
            Parent::Expr(parent, index) => self.follow_operand(parent, index as usize),
            Parent::Initializer(variable) => self.add_variable(variable),
            Parent::Stmt(stmt) => self.follow_statement(stmt, expr),
            Parent::Detached | Parent::Syntax => {}
        }
    }

    fn follow_operand(&mut self, parent: ExprId, index: usize) {
        let ast = self.ast;
        let node = &ast[parent];
        match node.kind {
            ExprKind::Length => return,
            // A vote or a broadcast is how a shader makes a value uniform.
            ExprKind::Builtin(op) if op.flags().contains(OpFlags::CONVERGENT) => return,
            ExprKind::Field(member) => {
                let block = ast.types.block_of(ast.ty(node.operands[0]));
                if block.is_some_and(|block| {
                    ast.types[block].members[member as usize].qualifiers.has(QualifierFlags::FLAT)
                }) {
                    return;
                }
            }
            _ if ast.operand_direction(parent, index) == Direction::Out => return,
            ExprKind::Call(function) => ast[function]
                .parameters
                .get(index)
                .into_iter()
                .for_each(|parameter| self.add_variable(*parameter)),
            _ => {}
        }
        if !self.exprs.contains(&parent) {
            let written = (0..node.operands.len())
                .filter(|operand| ast.operand_direction(parent, *operand) != Direction::In);
            written
                .filter_map(|operand| ast.root_variable(node.operands[operand]))
                .for_each(|variable| self.add_variable(variable));
            self.pending.push(parent);
        }
    }

    fn follow_statement(&mut self, stmt: StmtId, expr: ExprId) {
        let ast = self.ast;
        let (whole, condition) = (ast[stmt].origin, ast[expr].origin);
        match ast[stmt].kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                self.regions.push((Origin::range(condition.last + 1, whole.last), condition))
            }
            StmtKind::Loop(parts) if parts.condition == Some(expr) => {
                let first = ast[parts.body].first.map_or(whole.last, |first| ast[first].origin.first);
                self.regions.push((Origin::range(first, whole.last), condition));
            }
            StmtKind::Return(_) => {
                if let Some(function) =
                    ast.enclosing_function(stmt).filter(|function| self.functions.insert(*function))
                {
                    self.pending.extend(ast.calls(function));
                }
            }
            _ => {}
        }
    }
}
