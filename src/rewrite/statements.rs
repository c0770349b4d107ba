//! Builds statements, and reshapes an expression where it stands.

use super::{boolean, int};
use crate::analysis::effects::Summaries;
use crate::ast::{Ast, BinaryOp, BlockId, ExprId, ExprKind, Loop, LoopKind, StmtId, UnaryOp, VarId};
use crate::types::{Constant, Scalar, Type, Value};

pub(crate) fn read(ast: &mut Ast, variable: VarId) -> ExprId {
    ast.variable(variable, ast[variable].origin)
}

/// `target = value;`
pub(crate) fn assignment(ast: &mut Ast, target: ExprId, value: ExprId) -> StmtId {
    let assign = ast.assign(target, value);
    ast.expr_stmt(assign)
}

/// `for (int index = 0; index < count; index++) body`, which every target takes.
pub(crate) fn counted_loop(ast: &mut Ast, index: VarId, count: u32, body: BlockId) -> Loop {
    let (zero, count) = (int(ast, 0), int(ast, count as i32));
    let declaration = ast.declare(index, Some(zero));
    let (tested, stepped) = (read(ast, index), read(ast, index));
    Loop {
        kind: LoopKind::For,
        init: Some(ast.add_block(&[declaration])),
        condition: Some(ast.binary(BinaryOp::Less, tested, count)),
        step: Some(ast.unary(UnaryOp::PostIncrement, stepped)),
        body,
    }
}

/// Declares a local before `anchor`.
pub(crate) fn add_local(ast: &mut Ast, name: &str, ty: Type, value: Option<ExprId>, anchor: StmtId) -> VarId {
    let variable = ast.temporary(name, ty, None, ast[anchor].origin);
    let declaration = ast.declare(variable, value);
    ast.insert_before(anchor, declaration);
    variable
}

/// Takes an exposed expression out of `anchor`, and leaves `standin` in its place. Without one, its value
/// must be unused.
pub(crate) fn extract(ast: &mut Ast, expr: ExprId, standin: Option<ExprId>) {
    ast.wrap_expr(expr, |ast, _| standin.unwrap_or_else(|| boolean(ast, false)));
}

/// Makes it cheap and safe to copy an operand of `expr`, by moving it to a local if need be.
pub(crate) fn repeatable(ast: &mut Ast, expr: ExprId, index: usize) -> ExprId {
    let operand = ast[expr].operands[index];
    let is_simple = |part: ExprId| {
        use ExprKind::*;
        matches!(ast[part].kind, Constant(_) | Variable(_) | Field(_) | Swizzle(_) | Index)
    };
    if !ast.subexpressions(operand).all(is_simple) && !super::fold(ast, operand) {
        ast.hoist(operand, "value", &Summaries::default());
    }
    ast[expr].operands[index]
}

/// Rewrites `a += b` as `a = a + b`, and evaluates the indices of `a` once.
pub(crate) fn expand_compound(ast: &mut Ast, expr: ExprId, op: BinaryOp) {
    let inputs = ast.path_inputs(ast[expr].operands[0]);
    if inputs.iter().any(|input| ast.has_side_effects(*input)) {
        for input in inputs {
            ast.hoist(input, "index", &Summaries::default());
        }
    }
    let (target, value) = (ast[expr].operands[0], ast[expr].operands[1]);
    let old = ast.copy_expr(target);
    let new = ast.add_expr(ExprKind::Binary(op), &[old, value], ast[expr].origin);
    ast.rewrite_expr(expr, ExprKind::Assign(None), &[target, new]);
}

/// Rewrites `a++` as `a += 1`, where its value is unused.
pub(crate) fn expand_step(ast: &mut Ast, expr: ExprId, op: UnaryOp) -> BinaryOp {
    let (target, scalar) = (ast[expr].operands[0], ast.ty(expr).scalar().unwrap_or(Scalar::Int));
    let one = ast.literal(Constant::scalar(scalar, Value::Int(1)), ast[expr].origin);
    let op = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
        BinaryOp::Add
    } else {
        BinaryOp::Subtract
    };
    ast.rewrite_expr(expr, ExprKind::Assign(Some(op)), &[target, one]);
    crate::resolve::resolve(ast);
    op
}

/// Converts an expression where it stands, unless it has the type already.
pub(crate) fn convert(ast: &mut Ast, expr: ExprId, ty: Type) -> ExprId {
    if ast.ty(expr) == ty { expr } else { ast.wrap_expr(expr, |ast, expr| ast.construct(ty, &[expr])) }
}

/// Gives an expression another operation and keeps its operands.
pub(crate) fn change_kind(ast: &mut Ast, expr: ExprId, kind: ExprKind) {
    ast.set_kind(expr, kind);
    ast.invalidate(expr);
}
