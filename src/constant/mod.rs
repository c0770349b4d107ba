//! The one constant evaluator.

use crate::ast::{Ast, ExprId, ExprKind};
use crate::types::{Constant, Type, Types};

/// The value of a typed expression, if constants and variables that have a `value` decide it.
///
/// Specialisation constants and `gl_Max*` give their defaults, so a caller that must keep those open
/// looks at the expression's constness, or folds one operation at a time.
pub(crate) fn evaluate(ast: &Ast, expr: ExprId) -> Option<Constant> {
    ast.constant(expr).cloned()
}

/// The result, of type `result`, of one operation on constant operands. `None` if it cannot be folded.
pub(crate) fn apply(
    _types: &Types,
    _kind: ExprKind,
    _operands: &[&Constant],
    _result: Type,
) -> Option<Constant> {
    None
}
