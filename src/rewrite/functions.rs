//! Adds functions, and code where a stage starts and ends.

use smallvec::SmallVec;

use super::find_exprs;
use crate::analysis::effects::Summaries;
use crate::ast::{Ast, BlockId, ExprId, ExprKind, FnId, Function, StmtId, StmtKind, UnitId, VarId};
use crate::builtins::Op;
use crate::language::Stage;
use crate::source::{Name, Origin};
use crate::types::{Direction, Precision, Storage, Type};

/// Puts statements at the start of `main`.
pub(crate) fn at_entry(ast: &mut Ast, unit: UnitId, statements: &[StmtId]) {
    let Some(body) = ast.main_body(unit) else { return };
    for stmt in statements.iter().rev() {
        ast.prepend(body, *stmt);
    }
}

/// Puts what `build` makes wherever a stage hands over its outputs: at each end of `main`, or before each
/// vertex that a geometry stage emits.
pub(crate) fn at_exit(ast: &mut Ast, unit: UnitId, mut build: impl FnMut(&mut Ast) -> Vec<StmtId>) {
    let Some(body) = ast.main_body(unit) else { return };
    let is_return = |ast: &Ast, stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Return(_));
    let mut insert = |ast: &mut Ast, anchor: Option<StmtId>| {
        for stmt in build(ast) {
            match anchor {
                Some(anchor) => ast.insert_before(anchor, stmt),
                None => ast.append(body, stmt),
            }
        }
    };
    if ast[unit].stage == Stage::Geometry {
        let emits =
            |expr: ExprId| matches!(ast[expr].kind, ExprKind::Builtin(Op::EmitVertex | Op::EmitStreamVertex));
        for emit in find_exprs(ast, unit, emits) {
            let anchor = ast.expose(emit, &Summaries::default());
            insert(ast, Some(anchor));
        }
        return;
    }
    for anchor in ast.all_statements(body).filter(|stmt| is_return(ast, *stmt)).collect::<Vec<StmtId>>() {
        insert(ast, Some(anchor));
    }
    if !ast[body].last.is_some_and(|last| is_return(ast, last)) {
        insert(ast, None);
    }
}

pub(crate) fn add_parameter(
    ast: &mut Ast,
    name: &str,
    ty: Type,
    precision: Option<Precision>,
    direction: Direction,
) -> VarId {
    let parameter = ast.temporary(name, ty, precision, Origin::NONE);
    ast[parameter].qualifiers.storage = Storage::Parameter(direction);
    parameter
}

/// Defines a function with the result and origin of `like`.
pub(crate) fn add_function(
    ast: &mut Ast,
    unit: UnitId,
    name: Name,
    like: FnId,
    parameters: &[VarId],
    body: BlockId,
) -> FnId {
    let Function { result, result_precision, precise, origin, .. } = ast[like];
    let parameters = SmallVec::from_slice(parameters);
    let function =
        Function { name, parameters, result, result_precision, precise, origin, ..Function::default() };
    let function = ast.functions.insert(function);
    ast.set_body(function, body);
    let definition = ast.add_stmt(StmtKind::Function(function), origin);
    ast.append(ast[unit].root, definition);
    function
}
