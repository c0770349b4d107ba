//! Splits each combined sampler into a texture and a sampler state.
//!
//! ```glsl
//! layout(binding = 2) uniform sampler2D albedo;            // before
//! texture(albedo, uv);
//!
//! layout(binding = 2) uniform texture2D albedo;            // after
//! layout(binding = 102) uniform sampler albedo_sampler;
//! texture(sampler2D(albedo, albedo_sampler), uv);
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::gather_uniforms::unused_name;
use crate::ast::{Ast, Changes, ExprId, ExprKind, VariableFlags};
use crate::builtins::{Lookup, Op};
use crate::interface::registers::SAMPLER_DISTANCE;
use crate::language::LayoutKey;
use crate::lower::converter::Converter;
use crate::rewrite::{add_beside, changed_if, find_globals, repeatable, with_innermost};
use crate::source::Name;
use crate::target::Preset;
use crate::types::{Image, Opaque, Storage, Type};

pub(crate) fn split_samplers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let record = &mut *to.record;
    // sokol_gfx takes no binding above 127.
    let distance = if to.options.preset == Some(Preset::Sokol) { 64 } else { SAMPLER_DISTANCE };
    let bound = find_globals(ast, |_, variable| {
        matches!(variable.qualifiers.storage, Storage::Uniform | Storage::Buffer)
    });
    let mut taken: FxHashSet<(u32, u32)> =
        bound.iter().map(|(_, variable)| ast.binding_of(*variable)).collect();
    let mut states: FxHashMap<(u32, u32), (Name, u32)> = FxHashMap::default();
    for (_, texture) in bound {
        let ty = ast.type_of(texture);
        let Type::Opaque(Opaque::Sampler(image)) = ast.types.innermost(ty) else { continue };
        let (set, binding) = ast.binding_of(texture);
        let (name, binding) = *states.entry((set, binding)).or_insert_with(|| {
            let free =
                (binding.saturating_add(distance)..=u32::MAX).find(|binding| taken.insert((set, *binding)));
            (unused_name(ast, &format!("{}_sampler", ast.interface_name(texture))), free.unwrap_or(u32::MAX))
        });
        let lookups: Vec<ExprId> =
            ast.uses(texture).map(|name| ast.whole_path(name)).filter(|expr| filters(ast, *expr)).collect();
        let note = record.note(texture);
        note.source_type = note.source_type.or(Some(ty));
        note.source_name.get_or_insert_with(|| ast.interface_name(texture).to_owned());
        // A texture that is only fetched from or measured needs no sampler state.
        if !lookups.is_empty() {
            let mut qualifiers = ast[texture].qualifiers.clone();
            qualifiers.layout.set(LayoutKey::Binding, binding);
            let states = with_innermost(ast, ty, Type::Opaque(Opaque::SamplerState { shadow: image.shadow }));
            let state = add_beside(ast, texture, name, states, qualifiers);
            *record.note(state) = record.note(texture).clone();
            for expr in lookups {
                let index = ty.is_array().then(|| repeatable(ast, expr, 1)).map(|index| ast.copy_expr(index));
                let state = ast.variable(state, ast[expr].origin);
                let state = index.map_or(state, |index| ast.subscript(state, index));
                ast.wrap_expr(expr, |ast, texture| {
                    ast.construct(Type::Opaque(Opaque::Sampler(image)), &[texture, state])
                });
            }
        }
        // GLSL has no shadow texture, so the flag says it.
        ast[texture].flags.set(VariableFlags::COMPARED, image.shadow);
        let textures =
            with_innermost(ast, ty, Type::Opaque(Opaque::Texture(Image { shadow: false, ..image })));
        ast.retype_variable(texture, textures);
        crate::resolve::resolve(ast);
    }
    changed_if(!states.is_empty(), Changes::INTERFACE)
}

/// Whether the call that `expr` is the sampler of reads it through its sampler state.
fn filters(ast: &Ast, expr: ExprId) -> bool {
    ast.parent_expr(expr).is_some_and(|call| match ast[call].kind {
        ExprKind::Builtin(Op::Nonuniform) => filters(ast, call),
        ExprKind::Builtin(op) => {
            // GLSL has no sparse fetch from a texture alone.
            let needs_sampler = |it: Lookup| !it.contains(Lookup::FETCH) || it.contains(Lookup::SPARSE);
            op == Op::TextureQueryLod || op.lookup().is_some_and(needs_sampler)
        }
        _ => false,
    })
}
