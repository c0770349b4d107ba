//! Rewrites the texture lookups that only GLSL has as plainer ones.
//!
//! ```glsl
//! textureProj(map, p);          texelFetchOffset(map, i, 0, by);   textureGatherOffsets(map, uv, four);   // before
//! texture(map, p.xy / p.z);     texelFetch(map, i + by, 0);        vec4(textureGatherOffset(map, uv, four[0]).w, ...);
//! ```

use smallvec::SmallVec;

use crate::builtins::{Lookup, Role};
use crate::lower::prelude::*;
use crate::types::Image;

pub(super) fn is_compound(op: Op) -> bool {
    matches!(op, Op::TexelFetchOffset | Op::TextureGatherOffsets)
        || op.lookup().is_some_and(|it| it.contains(Lookup::PROJ))
}

pub(super) fn simplify(ast: &mut Ast, call: ExprId, op: Op) -> bool {
    let (Type::Opaque(sampler), Some(lookup)) = (ast.ty(ast[call].operands[0]), op.lookup()) else {
        return false;
    };
    let Some(image) = sampler.image() else { return false };
    let position = |role| lookup.roles(image).iter().position(|it| *it == role);
    if let Some(offsets) = position(Role::Offsets) {
        gather_four(ast, call, offsets);
    } else if let Some(plain) = (lookup - Lookup::PROJ).op().filter(|plain| *plain != op) {
        divide(ast, call, image);
        change_kind(ast, call, ExprKind::Builtin(plain));
    } else {
        add_offset(ast, call, image);
    }
    true
}

fn divide(ast: &mut Ast, call: ExprId, image: Image) {
    let coordinate = repeatable(ast, call, 1);
    let last = ast.ty(coordinate).width().unwrap_or(1) - 1;
    let kept = if image.shadow { 3 } else { image.coordinates() };
    let copy = ast.copy_expr(coordinate);
    ast.wrap_expr(coordinate, |ast, coordinate| {
        let (dividend, divisor) =
            (ast.swizzle(coordinate, &[0, 1, 2][..kept.into()]), ast.swizzle(copy, &[last]));
        ast.binary(BinaryOp::Divide, dividend, divisor)
    });
}

fn add_offset(ast: &mut Ast, call: ExprId, image: Image) {
    let last = ast[call].operands.len() - 1;
    // The offset moves before the level.
    if ast[call].operands[2..].iter().any(|operand| ast.has_side_effects(*operand)) {
        (1..=last).for_each(|index| _ = ast.hoist(ast[call].operands[index], "value", &Summaries::default()));
    }
    let mut operands = ast[call].operands.clone();
    let mut offset = operands.remove(last);
    if image.arrayed {
        let layer = int(ast, 0);
        offset = ast.construct(ast.ty(operands[1]), &[offset, layer]);
    }
    operands[1] = ast.binary(BinaryOp::Add, operands[1], offset);
    ast.rewrite_expr(call, ExprKind::Builtin(Op::TexelFetch), &operands);
}

/// A gather gives the texel at its own offset last.
fn gather_four(ast: &mut Ast, call: ExprId, offsets: usize) {
    for input in ast.path_inputs(ast[call].operands[0]) {
        if ast.has_side_effects(input) {
            ast.hoist(input, "index", &Summaries::default());
        }
    }
    (1..offsets).for_each(|index| _ = repeatable(ast, call, index));
    let texels: SmallVec<[ExprId; 4]> = (0..4)
        .map(|corner| {
            let mut operands = ast[call].operands.clone();
            operands.iter_mut().for_each(|operand| *operand = ast.copy_expr(*operand));
            operands[offsets] = ast.element(operands[offsets], corner);
            let gather = ast.builtin(Op::TextureGatherOffset, &operands);
            ast.swizzle(gather, &[3])
        })
        .collect();
    ast.rewrite_expr(call, ExprKind::Construct(ast.ty(call)), &texels);
}
