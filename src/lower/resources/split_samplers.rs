//! Splits each combined sampler into a texture and a sampler state, for naga.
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
use crate::ast::{Ast, Changes, ExprId, ExprKind, VarId};
use crate::builtins::{Lookup, Op};
use crate::interface::Record;
use crate::language::LayoutKey;
use crate::rewrite::{add_beside, changed, find_globals};
use crate::source::Name;
use crate::types::{Image, Opaque, Storage, Type};

/// How far a sampler state's binding is from its texture's. It is fixed, so that variants agree.
const DISTANCE: u32 = 100;

fn slot(ast: &Ast, variable: VarId) -> (u32, u32) {
    let layout = &ast[variable].qualifiers.layout;
    (layout.get(LayoutKey::Set).unwrap_or(0), layout.get(LayoutKey::Binding).unwrap_or(0))
}

pub(crate) fn split_samplers(ast: &mut Ast, record: &mut Record) -> Changes {
    let bound = find_globals(ast, |_, variable| {
        matches!(variable.qualifiers.storage, Storage::Uniform | Storage::Buffer)
    });
    let mut taken: FxHashSet<(u32, u32)> = bound.iter().map(|(_, variable)| slot(ast, *variable)).collect();
    let mut states: FxHashMap<(u32, u32), (Name, u32)> = FxHashMap::default();
    for (_, texture) in bound {
        let ty = ast.type_of(texture);
        let Type::Opaque(Opaque::Sampler(image)) = ty else { continue };
        let (set, binding) = slot(ast, texture);
        let (name, binding) = *states.entry((set, binding)).or_insert_with(|| {
            let free =
                (binding.saturating_add(DISTANCE)..=u32::MAX).find(|binding| taken.insert((set, *binding)));
            (unused_name(ast, &format!("{}_sampler", ast.interface_name(texture))), free.unwrap_or(u32::MAX))
        });
        let lookups: Vec<ExprId> = ast.uses(texture).filter(|expr| filters(ast, *expr)).collect();
        let note = record.note(texture);
        note.source_type = note.source_type.or(Some(ty));
        note.source_name.get_or_insert_with(|| ast.interface_name(texture).to_owned());
        // A texture that is only fetched from or measured needs no sampler state.
        if !lookups.is_empty() {
            let mut qualifiers = ast[texture].qualifiers.clone();
            qualifiers.layout.set(LayoutKey::Binding, binding);
            let state = add_beside(
                ast,
                texture,
                name,
                Type::Opaque(Opaque::SamplerState { shadow: image.shadow }),
                qualifiers,
            );
            *record.note(state) = record.note(texture).clone();
            for expr in lookups {
                let state = ast.variable(state, ast[expr].origin);
                ast.wrap_expr(expr, |ast, texture| ast.construct(ty, &[texture, state]));
            }
        }
        // naga makes it a depth texture if it is compared with.
        ast.retype_variable(texture, Type::Opaque(Opaque::Texture(Image { shadow: false, ..image })));
    }
    changed(!states.is_empty(), Changes::INTERFACE)
}

/// Whether the call that `expr` is the sampler of reads it through its sampler state.
fn filters(ast: &Ast, expr: ExprId) -> bool {
    ast.parent_expr(expr).is_some_and(|call| match ast[call].kind {
        ExprKind::Builtin(op) => {
            op == Op::TextureQueryLod || op.lookup().is_some_and(|lookup| !lookup.contains(Lookup::FETCH))
        }
        _ => false,
    })
}
