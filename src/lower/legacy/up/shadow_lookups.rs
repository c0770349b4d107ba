//! Converts between depth comparisons that give a `vec4` and those that give a `float`.
//!
//! ```glsl
//! lit = shadow2D(map, at);                   // in GLSL 1.20
//! lit = vec4(vec3(texture(map, at)), 1.0);   // in later versions
//!
//! lit = texture(map, at);                    // in later versions
//! lit = shadow2D(map, at).r;                 // in GLSL 1.20
//! ```
//!
//! The `vec4` is that of OpenGL's default depth texture mode.

use crate::builtins::{Lookup, functions_of};
use crate::lower::prelude::*;

pub(crate) fn convert_shadow_lookups(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let widens = to.is_ancient() && !to.language.is_es();
    let other_form = |ast: &Ast, expr: ExprId| {
        let ExprKind::Builtin(op) = ast[expr].kind else { return None };
        let lookup = op.lookup().filter(|lookup| lookup.contains(Lookup::WIDENED) != widens)?;
        let exists =
            |op: &Op| functions_of(*op).any(|row| row.exact(&operand_types(ast, expr), &ast.types).is_some());
        (!widens || ast.ty(expr) == Type::FLOAT).then(|| (lookup ^ Lookup::WIDENED).op())?.filter(exists)
    };
    let picks = |ast: &Ast, _, expr| other_form(ast, expr).is_some();
    rewrite_exprs(ast, picks, |ast, _, expr| {
        let Some(op) = other_form(ast, expr) else { return false };
        let is_swizzled = |parent: &ExprId| matches!(ast[*parent].kind, ExprKind::Swizzle(swizzle) if matches!(swizzle.components(), [0..3]));
        if let Some(swizzle) = ast.parent_expr(expr).filter(is_swizzled).filter(|_| !widens) {
            ast.replace_expr(swizzle, expr);
        } else {
            ast.wrap_expr(expr, |ast, lookup| {
                if widens {
                    return ast.swizzle(lookup, &[0]);
                }
                let parts = [ast.construct(Type::VEC3, &[lookup]), float(ast, 1.0)];
                ast.construct(Type::VEC4, &parts)
            });
        }
        change_kind(ast, expr, ExprKind::Builtin(op));
        true
    })
}
