//! Gives a binding of its own to each resource that shares one. Reflection has the old one as `source_binding`.
//!
//! ```glsl
//! layout(binding = 0) uniform sampler2D flat_view;  layout(binding = 0) uniform samplerCube cube_view;   // before
//! layout(binding = 0) uniform sampler2D flat_view;  layout(binding = 1) uniform samplerCube cube_view;   // after
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::registers::Class;
use crate::lower::prelude::*;

pub(crate) fn separate_bindings(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let bound = find_globals(ast, |_, _| true)
        .into_iter()
        .filter_map(|(unit, it)| Some((unit, it, Class::of(ast, it)?)));
    let bound: Vec<(UnitId, VarId, Class)> = bound.collect();
    let mut taken: FxHashSet<(u32, u32)> = bound.iter().map(|it| ast.binding_of(it.1)).collect();
    // The resources of each binding, with the last stage that has each, and the binding that each gets.
    let mut sharers: FxHashMap<_, Vec<(VarId, UnitId, u32)>> = FxHashMap::default();
    for (unit, variable, class) in bound {
        let (set, binding) = ast.binding_of(variable);
        let known = sharers.entry((set, binding, class.letter(to.options))).or_default();
        let is_buffer = |it: VarId| ast[it].qualifiers.storage == Storage::Buffer;
        let is_same = |&(other, last, _): &(VarId, UnitId, u32)| match is_buffer(other) && is_buffer(variable)
        {
            true => last != unit || !to.lacks(Ability::BufferViews),
            false => {
                last != unit
                    && ast[other].qualifiers.storage == ast[variable].qualifiers.storage
                    && (ast.type_of(other) == ast.type_of(variable)
                        || Class::of(ast, other) == Some(Class::Uniforms) && class == Class::Uniforms)
            }
        };
        let new = match known.iter().position(is_same) {
            Some(same) => {
                known[same].1 = unit;
                known[same].2
            }
            None if known.is_empty() => {
                known.push((variable, unit, binding));
                binding
            }
            None => {
                let is_written = |it: VarId| Class::of(ast, it) == Some(Class::Buffer);
                if is_buffer(variable)
                    && is_buffer(known[0].0)
                    && (is_written(variable) || is_written(known[0].0))
                {
                    to.refuse(
                        ast[variable].origin,
                        "two views of a buffer that is written",
                        "declare one block for it",
                    );
                } else if !to.options.reflect {
                    to.refuse(
                        ast[variable].origin,
                        "two resources at one binding",
                        "give each its own, or have `--reflect` say where this one goes",
                    );
                }
                let free = (0..).find(|binding| taken.insert((set, *binding))).unwrap_or(binding);
                known.push((variable, unit, free));
                free
            }
        };
        if new != binding {
            to.record.note(variable).source_layout.inherit(LayoutKey::Binding, binding);
            edit_layout(ast, variable, |layout| layout.set(LayoutKey::Binding, new));
        }
    }
    Changes::empty()
}
