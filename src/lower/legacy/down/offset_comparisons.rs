//! Gives a depth comparison in an array, with an offset, a form that every compiler takes before GLSL 4.30.
//!
//! ```glsl
//! lit = textureOffset(cascades, at, ivec2(1));        // before
//! lit = textureOffset(cascades, at, ivec2(1), 0.0);   // after
//! ```
//!
//! `GL_EXT_texture_shadow_lod` has both, and glslang knows only the second. Other stages than the fragment
//! stage have no bias, and read level 0.

use crate::lower::prelude::*;
use crate::types::Dim;

pub(crate) fn complete_offset_comparisons(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let picks = |ast: &Ast, _, expr: ExprId| {
        ast[expr].kind == ExprKind::Builtin(Op::TextureOffset)
            && matches!(ast[expr].operands[..], [sampler, _, _] if is_layered_shadow(ast.ty(sampler)))
    };
    rewrite_exprs(ast, picks, |ast, unit, expr| {
        let mut operands = ast[expr].operands.clone();
        let (op, position) = if ast[unit].stage == Stage::Fragment {
            (Op::TextureOffset, 3)
        } else {
            (Op::TextureLodOffset, 2)
        };
        operands.insert(position, float(ast, 0.0));
        ast.reshape(expr, ExprKind::Builtin(op), operands);
        true
    })
}

fn is_layered_shadow(ty: Type) -> bool {
    matches!(ty, Type::Opaque(Opaque::Sampler(image)) if image.dim == Dim::D2 && image.arrayed && image.shadow)
}
