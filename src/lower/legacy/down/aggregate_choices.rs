//! WebGL has no `?:` on structs, arrays or `void`, and no comma operator on those that hold arrays or `void`.
//!
//! ```glsl
//! light = near ? lamp : sun;                                                  // before
//! Light chosen; if (near) chosen = lamp; else chosen = sun; light = chosen;   // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn branch_on_aggregates(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let is_aggregate =
        |ast: &Ast, expr: ExprId| matches!(ast.ty(expr), Type::Struct(_) | Type::Array(_) | Type::Void);
    let picks = |ast: &Ast, _, expr: ExprId| {
        // Chromium's GPU process crashes on `(i++, v.zyx).x`.
        let is_swizzled =
            ast.parent_expr(expr).is_some_and(|it| matches!(ast[it].kind, ExprKind::Swizzle(_)));
        ast[expr].kind == ExprKind::Sequence && is_swizzled
            || matches!(ast[expr].kind, ExprKind::Select | ExprKind::Sequence)
                && ast[expr].operands.iter().any(|it| is_aggregate(ast, *it))
    };
    rewrite_exprs(ast, picks, |ast, _, expr| {
        fold(ast, expr) || {
            let can_move = ast.can_hoist(expr) && !ast.is_opaque_value(expr);
            can_move.then(|| ast.expose(ast[expr].operands[1], &Summaries::default())).is_some()
        }
    })
}
