//! Binds a texture of a shape that the target lacks as one of two dimensions: a line as a row, a cube image as layers.
//!
//! ```glsl
//! uniform sampler1DArray ramps;  texture(ramps, vec2(x, layer));        // before
//! uniform sampler2DArray ramps;  texture(ramps, vec3(x, 0.5, layer));   // after
//! ```

use rustc_hash::FxHashSet;

use crate::builtins::{Lookup, Role};
use crate::lower::prelude::*;
use crate::types::{Dim, Image};

pub(crate) fn reshape_textures(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let opaque_of = |ast: &Ast, variable: VarId| match ast.types.innermost(ast.type_of(variable)) {
        Type::Opaque(opaque) => opaque.image().map(|image| (opaque, image)),
        _ => None,
    };
    let textures = find_globals(ast, |_, it| it.qualifiers.storage == Storage::Uniform);
    let is_lacked = |variable: &VarId| {
        let has_offset = |name| {
            call_of(ast, name)
                .is_some_and(|(_, op)| op.lookup().is_some_and(|it| it.contains(Lookup::OFFSET)))
        };
        match opaque_of(ast, *variable) {
            Some((Opaque::Image(_), Image { dim: Dim::Cube, .. })) => {
                to.lacks(Ability::LayeredLinesAndCubeImages)
            }
            Some((_, Image { dim: Dim::D1, arrayed, .. })) => {
                arrayed && to.lacks(Ability::LayeredLinesAndCubeImages)
                    || ast[*variable].flags.contains(VariableFlags::COMPARED)
                    || ast.uses(*variable).any(has_offset)
            }
            _ => false,
        }
    };
    // Every stage must see one shape.
    let lacked: FxHashSet<_> =
        textures.iter().map(|it| it.1).filter(is_lacked).map(|it| ast.binding_of(it)).collect();
    for (_, variable) in textures {
        let Some((opaque, image)) =
            opaque_of(ast, variable).filter(|_| lacked.contains(&ast.binding_of(variable)))
        else {
            continue;
        };
        for name in ast.uses(variable).collect::<Vec<ExprId>>() {
            if let Some((call, op)) = call_of(ast, name) {
                adapt(ast, call, op);
            }
        }
        let (old, flat) = (ast.type_of(variable), flattened(image));
        let new = with_innermost(
            ast,
            old,
            Type::Opaque(if let Opaque::Image(_) = opaque {
                Opaque::Image(flat)
            } else {
                Opaque::Texture(flat)
            }),
        );
        to.record.note(variable).source_type.get_or_insert(old);
        ast.retype_variable(variable, new);
        resolve(ast);
    }
    changed_if(!lacked.is_empty(), Changes::EXPRESSIONS)
}

fn flattened(image: Image) -> Image {
    Image { dim: Dim::D2, arrayed: image.arrayed || image.dim == Dim::Cube, ..image }
}

fn call_of(ast: &Ast, name: ExprId) -> Option<(ExprId, Op)> {
    std::iter::successors(Some(name), |it| ast.parent_expr(*it)).find_map(|it| match ast[it].kind {
        ExprKind::Builtin(op) => Some((it, op)),
        _ => None,
    })
}

fn adapt(ast: &mut Ast, call: ExprId, op: Op) {
    let (texture, result) = (ast[call].operands[0], ast.ty(call));
    let Some(image) = (if let Type::Opaque(opaque) = ast.ty(texture) { opaque.image() } else { None }) else {
        return;
    };
    if matches!(op, Op::TextureSize | Op::ImageSize) {
        ast.wrap_expr(call, |ast, size| match (image.dim, image.arrayed) {
            (Dim::D1, arrayed) => ast.swizzle(size, &[0, 2][..1 + usize::from(arrayed)]),
            (_, false) => ast.swizzle(size, &[0, 1]),
            (_, true) => {
                let faces = [1, 1, 6].map(|count| int(ast, count));
                let faces = ast.construct(result, &faces);
                ast.binary(BinaryOp::Divide, size, faces)
            }
        });
    } else if image.dim == Dim::D1 {
        for index in 1..ast[call].operands.len() {
            match op.role(index, ast.ty(texture)) {
                _ if index == 1 => add_row(ast, call, index, 0.5, image.shadow && !image.arrayed),
                Some(Role::GradX | Role::GradY | Role::Offset) => add_row(ast, call, index, 0.0, false),
                _ => {}
            }
        }
    }
    if let ExprKind::Construct(_) = ast[texture].kind {
        change_kind(ast, texture, ExprKind::Construct(Type::Opaque(Opaque::Sampler(flattened(image)))));
    }
}

/// Puts `row` after an argument's first component. With `has_gap`, it takes the place of an unused one.
fn add_row(ast: &mut Ast, call: ExprId, index: usize, row: f64, has_gap: bool) {
    let ty = ast.ty(ast[call].operands[index]);
    let (Some(scalar), Some(width)) = (ty.scalar(), ty.width()) else { return };
    let argument = if width > 1 { repeatable(ast, call, index) } else { ast[call].operands[index] };
    let rest: Vec<u8> = (1 + u8::from(has_gap)..width).collect();
    let copy = (width > 1).then(|| ast.copy_expr(argument));
    ast.wrap_expr(argument, |ast, first| {
        let row = if scalar.is_float() { float(ast, row) } else { int(ast, 0) };
        let parts = match copy {
            Some(copy) => vec![ast.swizzle(first, &[0]), row, ast.swizzle(copy, &rest)],
            None => vec![first, row],
        };
        ast.construct(Type::Vector(scalar, 2 + rest.len() as u8), &parts)
    });
}
