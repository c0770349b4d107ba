//! Finds the nodes that a pass works on, and answers small questions about them.

use smallvec::SmallVec;

use crate::ast::{Ast, BinaryOp, Changes, ExprId, StmtId, StmtKind, UnitId, VarId, Variable};
use crate::language::{Ports, Stage};
use crate::resolve::resolve;
use crate::types::{Storage, Type};

pub(crate) fn changed_if(any: bool, changes: Changes) -> Changes {
    if any { changes } else { Changes::empty() }
}

/// The expressions of a unit that `picks`, operands first.
pub(crate) fn find_exprs(ast: &Ast, unit: UnitId, picks: impl Fn(ExprId) -> bool) -> Vec<ExprId> {
    ast.all_exprs(ast[unit].root).filter(|expr| picks(*expr)).collect()
}

/// Rewrites the expressions that `picks`, operands first, and then those that this made, until `rewrite`
/// changes none.
pub(crate) fn rewrite_exprs(
    ast: &mut Ast,
    picks: impl Fn(&Ast, UnitId, ExprId) -> bool,
    mut rewrite: impl FnMut(&mut Ast, UnitId, ExprId) -> bool,
) -> Changes {
    // Far more than any nesting takes. It turns a fault of ours from a hang into an error.
    const MOST_ROUNDS: usize = 10_000;
    let mut changes = Changes::empty();
    for unit in ast.unit_ids() {
        let (mut again, mut rounds) = (true, 0..MOST_ROUNDS);
        while std::mem::take(&mut again) {
            assert!(rounds.next().is_some(), "a rewrite keeps making what it should remove");
            for expr in find_exprs(ast, unit, |expr| picks(ast, unit, expr)) {
                if ast.exprs.contains_key(expr) && picks(ast, unit, expr) && rewrite(ast, unit, expr) {
                    resolve(ast);
                    (again, changes) = (true, Changes::EXPRESSIONS);
                }
            }
        }
    }
    changes
}

/// [`rewrite_exprs`] for what few programs have: a look through the arena spares them the walk.
pub(crate) fn rewrite_rare(
    ast: &mut Ast,
    picks: impl Fn(&Ast, ExprId) -> bool,
    mut rewrite: impl FnMut(&mut Ast, ExprId) -> bool,
) -> Changes {
    if !ast.exprs.keys().any(|expr| picks(ast, expr)) {
        return Changes::empty();
    }
    rewrite_exprs(ast, |ast, _, expr| picks(ast, expr), |ast, _, expr| rewrite(ast, expr))
}

/// The globals of every unit that `picks`.
pub(crate) fn find_globals(ast: &Ast, picks: impl Fn(UnitId, &Variable) -> bool) -> Vec<(UnitId, VarId)> {
    let all = ast.unit_ids().flat_map(|unit| ast.globals(unit).map(move |variable| (unit, variable)));
    all.filter(|(unit, variable)| picks(*unit, &ast[*variable])).collect()
}

pub(crate) fn operand_types(ast: &Ast, expr: ExprId) -> SmallVec<[Type; 4]> {
    ast[expr].operands.iter().map(|operand| ast.ty(*operand)).collect()
}

/// `%`, the shifts and the bitwise operators.
pub(crate) fn is_integer_operator(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Remainder | ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr)
}

/// Whether it passes between two stages, as opposed to a vertex input or a fragment output.
pub(crate) fn is_varying(stage: Stage, storage: Storage) -> bool {
    match storage {
        Storage::In => stage.row().inputs.are_varyings(),
        Storage::Out => stage.row().outputs.are_varyings(),
        _ => false,
    }
}

/// Whether the program has a stage that takes several vertices at once.
pub(crate) fn has_vertex_arrays(ast: &Ast) -> bool {
    ast.units.iter().any(|unit| unit.stage.row().inputs == Ports::Arrayed)
}

/// The stage whose outputs reach the rasteriser, as far as the program shows.
pub(crate) fn last_before_raster(ast: &Ast) -> Option<UnitId> {
    let last = ast.unit_ids().rfind(|unit| ast[*unit].stage.row().outputs.are_varyings())?;
    ast[last].stage.row().feeds_rasterizer.then_some(last)
}

/// Whether an expression is all of the statement `anchor`, so that its value is unused.
pub(crate) fn is_statement(ast: &Ast, expr: ExprId, anchor: StmtId) -> bool {
    ast[anchor].kind == StmtKind::Expr(expr)
}
