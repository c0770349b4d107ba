//! Hides from glslang a constant index that only the default of a specialisation constant puts out of range.
//!
//! ```glsl
//! if (4 < N) o = v[4];                        // before, where `v` has `N` elements and `N` is 2 by default
//! if (4 < N) { int index = 4; o = v[index]; } // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn hide_open_indices(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    if ast.size_expressions.is_empty() {
        return Changes::empty();
    }
    let is_past_default = |ast: &Ast, _, expr: ExprId| {
        let (ExprKind::Index, &[array, index]) = (ast[expr].kind, &ast[expr].operands[..]) else {
            return false;
        };
        let Some((_, ArraySize::Specialized { default, .. })) = ast.types.as_array(ast.ty(array)) else {
            return false;
        };
        constant_integer(ast, index).is_some_and(|index| index >= default.into()) && ast.can_hoist(expr)
    };
    rewrite_exprs(ast, is_past_default, |ast, _, expr| {
        ast.hoist(ast[expr].operands[1], "index", &Summaries::default());
        true
    })
}
