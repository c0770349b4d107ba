//! On request, measures and fetches from a texture through a uniform that holds its size.
//!
//! ```glsl
//! color = texelFetch(map, at, 0);                                 // before
//!
//! uniform vec2 map_size;                                          // after
//! color = texture2D(map, (vec2(at) + 0.5) / map_size, -16.0);
//! ```
//!
//! The lookup is at a texel's centre, so it is the fetch if the texture filters by `NEAREST`. Without a level
//! argument in the fragment stage, a large bias picks the base level.

use crate::interface::Purpose;
use crate::lower::prelude::*;
use crate::lower::resources::bind_opaque_parameters;
use crate::types::{Dim, Image};

pub(crate) fn read_size_uniforms(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    for unit in ast.unit_ids() {
        let measures = |ast: &Ast, expr: ExprId| {
            matches!(
                ast[expr].kind,
                ExprKind::Builtin(Op::TextureSize | Op::TexelFetch | Op::TexelFetchOffset)
            )
        };
        let is_passed = |expr: ExprId| {
            measures(ast, expr)
                && ast
                    .root_variable(ast[expr].operands[0])
                    .is_some_and(|it| ast[it].qualifiers.storage != Storage::Uniform)
        };
        if !find_exprs(ast, unit, is_passed).is_empty() {
            bind_opaque_parameters(ast, unit, &|ty| matches!(ty, Type::Opaque(Opaque::Sampler(_))));
        }
        let mut sizes = Vec::new();
        for call in find_exprs(ast, unit, |expr| measures(ast, expr)) {
            convert(ast, to, unit, call, &mut sizes);
            resolve(ast);
        }
    }
    Changes::INTERFACE
}

fn convert(
    ast: &mut Ast,
    to: &mut Converter<'_>,
    unit: UnitId,
    call: ExprId,
    sizes: &mut Vec<(VarId, VarId)>,
) -> Option<()> {
    let sampler = ast[call].operands[0];
    let Type::Opaque(Opaque::Sampler(Image { dim, arrayed: false, multisampled: false, .. })) =
        ast.ty(sampler)
    else {
        return None;
    };
    let width = match dim {
        Dim::D1 => 1,
        Dim::D2 | Dim::Cube | Dim::External => 2,
        Dim::D3 => 3,
        _ => return None,
    };
    let floats = Type::vector(Scalar::Float, width);
    let texture =
        ast.root_variable(sampler).filter(|it| ast.types.innermost(ast.type_of(*it)).is_opaque())?;
    let is_query = ast[call].kind == ExprKind::Builtin(Op::TextureSize);
    let level = repeatable(ast, call, if is_query { 1 } else { 2 });
    let known = sizes.iter().find(|it| it.0 == texture).map(|it| it.1);
    let uniform = known.or_else(|| {
        let (ty, wish) = (
            with_innermost(ast, ast.type_of(texture), floats),
            format!("{}_size", ast.interface_name(texture)),
        );
        let purpose = Purpose::TextureSize { texture: to.source_name(ast, texture) };
        let used = to.add_uniform(ast, unit, &wish, ty, purpose);
        let uniform = ast.root_variable(used)?;
        resolve(ast);
        ast.delete_expr(used);
        sizes.push((texture, uniform));
        Some(uniform)
    })?;
    let mut size = ast.variable(uniform, ast[call].origin);
    for index in ast.path_inputs(sampler) {
        let index = ast.copy_expr(index);
        size = ast.subscript(size, index);
    }
    let as_float = |ast: &mut Ast| {
        let level = ast.copy_expr(level);
        ast.construct(Type::FLOAT, &[level])
    };
    let is_base = constant_integer(ast, level) == Some(0);
    if !is_base {
        // The half keeps an inexact quotient from falling below a whole number.
        let (exponent, half, one) = (as_float(ast), float(ast, 0.5), float(ast, 1.0));
        let (scale, padded) = (ast.builtin(Op::Exp2, &[exponent]), ast.binary(BinaryOp::Add, size, half));
        let scaled = ast.binary(BinaryOp::Divide, padded, scale);
        let whole = ast.builtin(Op::Floor, &[scaled]);
        size = ast.builtin(Op::Max, &[whole, one]);
    }
    if is_query {
        ast.rewrite_expr(call, ExprKind::Construct(floats.with_scalar(Scalar::Int)), &[size]);
        return Some(());
    }
    let mut texel = ast[call].operands[1];
    if let Some(offset) = ast[call].operands.get(3).copied() {
        texel = ast.binary(BinaryOp::Add, texel, offset);
    }
    let (corner, half) = (ast.construct(floats, &[texel]), float(ast, 0.5));
    let center = ast.binary(BinaryOp::Add, corner, half);
    let at = ast.binary(BinaryOp::Divide, center, size);
    let (op, last) = if is_base && ast[unit].stage == Stage::Fragment {
        (Op::Texture, float(ast, -16.0))
    } else {
        (Op::TextureLod, as_float(ast))
    };
    ast.rewrite_expr(call, ExprKind::Builtin(op), &[sampler, at, last]);
    Some(())
}
