//! On request, writes `uint` as `int`.
//!
//! ```glsl
//! uniform uint count;   // before
//! uniform int count;    // after
//! ```
//!
//! The two agree while no value wraps round or leaves the target's range.

use crate::lower::prelude::*;
use crate::lower::retype::retype;
use crate::types::Value;

pub(crate) fn sign_integers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    use Op::*;
    let is_unsigned = |expr: ExprId| ast.ty(expr).scalar() == Some(Scalar::Uint);
    // Such a call is refused by its own name.
    let needs_unsigned = |(id, expr): (ExprId, &crate::ast::Expr)| match expr.kind {
        ExprKind::Builtin(
            Min | Max | Clamp | Mix | LessThan | LessThanEqual | GreaterThan | GreaterThanEqual | Equal
            | NotEqual,
        ) => false,
        ExprKind::Builtin(_) => is_unsigned(id) || expr.operands.iter().copied().any(is_unsigned),
        _ => false,
    };
    if ast.exprs.iter().any(needs_unsigned) {
        return Changes::empty();
    }
    let signed = |ast: &mut Ast, ty: Type| match ast.types.innermost(ty) {
        element if element.scalar() == Some(Scalar::Uint) => {
            with_innermost(ast, ty, element.with_scalar(Scalar::Int))
        }
        _ => ty,
    };
    retype(ast, to, signed, |_, constant| {
        let convert =
            |value: &Value| if let Value::Uint(_) = value { value.convert(Scalar::Int) } else { *value };
        Some(Constant { ty: constant.ty, components: constant.components.iter().map(convert).collect() })
    });
    Changes::TYPES
}
