//! Notes the `properties` of a tree before a pass, and checks them after it. Only debug builds do this.
//!
//! It follows the nodes that outlive the pass. A copy is followed from the next pass on, and whether a deleted
//! node could have run is more than it can tell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::properties::{AccessOrder, Guard};
use crate::ast::{Ast, Changes, Constness, ExprId, ExprKind, StmtKind, VarId, VariableFlags};
use crate::builtins::Op;
use crate::types::{Precision, QualifierFlags, Qualifiers, Storage};

type Verdict = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(fault) }
}

/// What every pass must keep: the elements of arrays of resources in which invocations may differ.
pub(crate) struct NonuniformElements(Vec<ExprId>);

impl NonuniformElements {
    pub fn of(ast: &Ast) -> NonuniformElements {
        if !has_marks(ast) {
            return NonuniformElements(Vec::new());
        }
        let is_marked =
            |expr: &ExprId| ast.resource_index(*expr).is_some_and(|index| ast.is_nonuniform(index));
        NonuniformElements(ast.exprs.keys().filter(is_marked).collect())
    }

    pub fn check(&self, ast: &Ast) -> Verdict {
        let mut indices = (self.0.iter())
            .filter(|expr| ast.exprs.contains_key(**expr))
            .filter_map(|expr| ast.resource_index(*expr));
        // A search of the array by a counter has taken the place of the index.
        let is_counter = |index: ExprId| {
            let declared = ast.root_variable(index).and_then(|it| ast.outer_stmt(ast[it].declaration?));
            declared.is_some_and(|it| matches!(ast[it].kind, StmtKind::Loop(header) if ast.has_uniform_bound(header) && ast.loop_counter(header) == ast.root_variable(index)))
        };
        let is_kept = |index: ExprId| {
            ast[index].constness != Constness::Runtime || ast.is_nonuniform(index) || is_counter(index)
        };
        // A target that needs no marks may drop them all.
        require(indices.all(is_kept) || !has_marks(ast), "the index of a resource has lost `nonuniformEXT`")
    }
}

fn has_marks(ast: &Ast) -> bool {
    ast.exprs.values().any(|node| node.kind == ExprKind::Builtin(Op::Nonuniform))
}

/// What the optimiser must keep as well. A conversion may have to say these in another way.
#[derive(Default)]
pub(crate) struct Ledger {
    variables: Vec<(VarId, Qualifiers, VariableFlags)>,
    precise: Vec<ExprId>,
    arithmetic: Vec<(ExprId, Precision)>,
    guards: FxHashSet<Guard>,
    convergent: Vec<(ExprId, Option<Guard>)>,
    /// The place of each `volatile` or `coherent` read among the others.
    ordered_reads: FxHashMap<ExprId, usize>,
}

impl Ledger {
    pub fn of(ast: &Ast) -> Ledger {
        let mut ledger = Ledger::default();
        for (id, variable) in &ast.variables {
            let qualifiers = Qualifiers { layout: Default::default(), ..variable.qualifiers };
            ledger.variables.push((id, qualifiers, variable.flags));
        }
        let mut has_ordered = false;
        for (expr, node) in &ast.exprs {
            match node.kind {
                ExprKind::Binary(_) => {
                    ledger.arithmetic.extend(node.precision.map(|precision| (expr, precision)))
                }
                ExprKind::Builtin(_) if ast.is_convergent(expr) => {
                    ledger.convergent.push((expr, ast.guard_of(expr)))
                }
                _ => has_ordered |= ast.step_order(expr) != AccessOrder::Free,
            }
            ledger.precise.extend(ast.is_precise(expr).then_some(expr));
        }
        if !ledger.convergent.is_empty() {
            let nodes = ast.exprs.keys().map(Guard::Operator).chain(ast.stmts.keys().map(Guard::Statement));
            ledger.guards = nodes.filter(|node| ast.is_guard(*node)).collect();
        }
        if has_ordered {
            ledger.ordered_reads = ordered_reads(ast).zip(0..).collect();
        }
        ledger
    }

    /// `changes` is what the pass has reported.
    pub fn check(&self, ast: &Ast, changes: Changes) -> Verdict {
        let survives = |expr: &ExprId| ast.exprs.contains_key(*expr);
        for (id, before, flags) in &self.variables {
            let Some(after) = ast.variables.get(*id).map(|variable| &variable.qualifiers) else {
                require(!flags.contains(VariableFlags::KEEP), "a variable that must be kept has gone")?;
                continue;
            };
            // An output that nothing reads becomes private.
            let is_private_now = before.storage == Storage::Out && after.storage != Storage::Out;
            let kept = if is_private_now { QualifierFlags::PRECISE } else { !QualifierFlags::CONST };
            require(after.flags.contains(before.flags & kept), "a variable has lost a qualifier")?;
            require(after.precision == before.precision, "a variable has changed its precision")?;
        }
        require(
            self.precise.iter().filter(|expr| survives(expr)).all(|expr| ast.is_precise(*expr)),
            "an operation is no longer `precise`",
        )?;
        require(
            self.arithmetic
                .iter()
                .all(|(expr, precision)| !survives(expr) || ast[*expr].precision == Some(*precision)),
            "an operation has changed its precision",
        )?;
        // Inlining moves a body under the guards of its call, and to its place among the reads.
        if changes.contains(Changes::FUNCTIONS) {
            return Ok(());
        }
        for (expr, before) in self.convergent.iter().filter(|(expr, _)| survives(expr)) {
            let after = ast.guard_of(*expr);
            let is_decided = before.is_some_and(|guard| !ast.is_guard(guard));
            let is_rebuilt = after.is_some_and(|guard| !self.guards.contains(&guard));
            require(
                after == *before || is_decided || is_rebuilt,
                "other invocations now take part in an operation",
            )?;
        }
        require(
            self.ordered_reads.is_empty()
                || ordered_reads(ast).filter_map(|read| self.ordered_reads.get(&read)).is_sorted(),
            "`volatile` or `coherent` reads have changed their order",
        )
    }
}

/// In the order of the text. Those under `?:`, whose arms may swap, and in a loop's header are left out.
fn ordered_reads(ast: &Ast) -> impl Iterator<Item = ExprId> {
    let statements = ast.units.iter().flat_map(|unit| ast.all_statements(unit.root));
    let roots = statements
        .filter(|stmt| !matches!(ast[*stmt].kind, StmtKind::Loop(_)))
        .flat_map(|stmt| ast.root_exprs(stmt));
    roots.flat_map(|root| ast.post_order(root)).filter(|expr| {
        ast.step_order(*expr) != AccessOrder::Free
            && !ast.access(*expr).writes()
            && !matches!(ast.guard_of(*expr), Some(Guard::Operator(_)))
    })
}
