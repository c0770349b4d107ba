//! Keeps apart the resources of different stages that have only a name in common.
//!
//! ```glsl
//! layout(binding = 0) uniform Data { mat4 transform; } data;     // vertex
//! layout(binding = 1) uniform Data { vec4 tint; } data;          // fragment, before
//! layout(binding = 1) uniform Data_1 { vec4 tint; } data;        // fragment, after
//! ```
//!
//! Vulkan finds a resource by its set and binding, and OpenGL by its name. This only marks the later one, and
//! `names/` spells it.

use rustc_hash::FxHashMap;

use crate::interface::difference::types_agree;
use crate::lower::prelude::*;
use crate::source::Name;
use crate::support::Order;
use crate::types::Member;

pub(crate) fn mark_own_resources(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    if ast.units.len() == 1 {
        return Changes::empty();
    }
    let resources = find_globals(ast, |unit, it| {
        ast[unit].language.is_vulkan() && matches!(it.qualifiers.storage, Storage::Uniform | Storage::Buffer)
    });
    let mut holders: FxHashMap<Name, (UnitId, VarId)> = FxHashMap::default();
    for (unit, variable) in resources {
        let names = shared_names(ast, variable);
        let is_rival = |(stage, other): &(UnitId, VarId)| *stage != unit && !is_same(ast, variable, *other);
        if names.iter().filter_map(|name| holders.get(name)).any(is_rival) {
            ast[variable].flags |= VariableFlags::OWN_NAME;
        } else {
            holders.extend(names.into_iter().map(|name| (name, (unit, variable))));
        }
    }
    Changes::empty()
}

/// The names by which OpenGL would match it with another stage's.
fn shared_names(ast: &Ast, variable: VarId) -> Vec<Name> {
    let Some(block) = ast.types.block_of(ast.type_of(variable)) else { return vec![ast[variable].name] };
    let members = ast.block_members(variable).iter().filter(|_| ast[variable].name.is_none());
    members.map(|member| member.name).chain([ast.types[block].name]).collect()
}

fn is_same(ast: &Ast, a: VarId, b: VarId) -> bool {
    let declared = |it: VarId| {
        let Qualifiers { storage, layout, flags, .. } = &ast[it].qualifiers;
        let set = layout.get(LayoutKey::Set).unwrap_or(0);
        let mut keys: Vec<_> = layout.iter().filter(|(key, _)| *key != LayoutKey::Set).collect();
        keys.order_by_key(|(key, _)| key.name());
        (*storage, set, keys, *flags, ast[it].name.is_none())
    };
    let is_alike = |(a, b): (&Member, &Member)| {
        (a.name, &a.qualifiers.layout, a.qualifiers.flags)
            == (b.name, &b.qualifiers.layout, b.qualifiers.flags)
    };
    declared(a) == declared(b)
        && types_agree(ast, ast.type_of(a), ast.type_of(b))
        && ast.block_members(a).iter().zip(ast.block_members(b)).all(is_alike)
}
