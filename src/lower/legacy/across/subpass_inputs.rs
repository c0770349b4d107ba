//! Reads a subpass input as a texture of the size of the framebuffer.
//!
//! ```glsl
//! uniform subpassInput albedo;                        // before
//! color = subpassLoad(albedo);
//!
//! uniform sampler2D albedo;                           // after
//! color = texelFetch(albedo, ivec2(gl_FragCoord), 0);
//! ```

use crate::lower::prelude::*;
use crate::lower::retype::retype;
use crate::types::{Dim, Image};

pub(crate) fn fetch_subpass_inputs(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let is_input =
        |ast: &Ast, ty| matches!(ast.types.innermost(ty), Type::Opaque(Opaque::SubpassInput { .. }));
    let Some(&(unit, _)) = find_globals(ast, |_, it| it.ty.is_some_and(|ty| is_input(ast, ty))).first()
    else {
        return Changes::empty();
    };
    let as_sampler = |ast: &mut Ast, ty: Type| match ast.types.innermost(ty) {
        Type::Opaque(Opaque::SubpassInput { scalar, multisampled }) => {
            let image = Image { multisampled, ..Image::new(scalar, Dim::D2) };
            with_innermost(ast, ty, Type::Opaque(Opaque::Sampler(image)))
        }
        _ => ty,
    };
    retype(ast, to, as_sampler, |_, _| None);
    for load in find_exprs(ast, unit, |expr| ast[expr].kind == ExprKind::Builtin(Op::SubpassLoad)) {
        let Some(coordinate) = ast.builtin_variable(unit, BuiltinVariable::FragCoord) else { continue };
        let coordinate = ast.variable(coordinate, ast[load].origin);
        let texel = ast.construct(Type::Vector(Scalar::Int, 2), &[coordinate]);
        let (input, sample) = (ast[load].operands[0], ast[load].operands.get(1).copied());
        let last = sample.unwrap_or_else(|| int(ast, 0));
        ast.rewrite_expr(load, ExprKind::Builtin(Op::TexelFetch), &[input, texel, last]);
    }
    Changes::INTERFACE
}
