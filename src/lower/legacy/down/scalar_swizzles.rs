//! Rewrites swizzles of scalars, which came with GLSL 4.20.
//!
//! ```glsl
//! color = level.xxx * gain.x;   // before
//! color = vec3(level) * gain;   // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn rewrite_scalar_swizzles(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let picks = |ast: &Ast, _, expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Swizzle(_)) && ast.ty(ast[expr].operands[0]).is_scalar()
    };
    rewrite_exprs(ast, picks, |ast, _, expr| {
        match ast.ty(expr) {
            Type::Scalar(_) => ast.replace_expr(expr, ast[expr].operands[0]),
            vector => change_kind(ast, expr, ExprKind::Construct(vector)),
        }
        true
    })
}
