//! Numbers resources as SDL's GPU API or sokol_gfx requires. Within one kind, they keep the source's order.
//!
//! | Host | Uniform blocks | Textures, images and storage blocks |
//! |---|---|---|
//! | SDL, vertex | Set 1 | Set 0 |
//! | SDL, fragment | Set 3 | Set 2 |
//! | SDL, compute | Set 2 | Set 0 if only read, and otherwise set 1 |
//! | sokol_gfx | Set 0 | Set 1 |

use std::collections::BTreeMap;

use crate::interface::registers::Class;
use crate::lower::prelude::*;
use crate::target::Preset;

pub(crate) fn number_for_host(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let (is_sdl, has_sets) = (to.options.preset == Some(Preset::Sdl3), to.lacks(Ability::OpenGlResources));
    let mut ordered = BTreeMap::<_, Vec<VarId>>::new();
    for (unit, variable) in find_globals(ast, |_, _| true) {
        let (Some(class), stage) = (Class::of(ast, variable), ast[unit].stage) else { continue };
        let is_written = matches!(class, Class::Image | Class::Buffer);
        if is_written && stage != Stage::Compute && !ast[variable].uses.is_empty() {
            let help = "declare it `readonly`, or write it in a compute stage";
            to.refuse(
                ast[variable].origin,
                &format!("a {stage} stage that may write a resource, for this host"),
                help,
            );
        }
        let set = match (stage, class) {
            // OpenGL numbers each kind apart, and sokol_gfx finds the other kinds there by name.
            (_, Class::ReadImage | Class::Image) if !has_sets && !is_sdl => 0,
            (_, Class::ReadBuffer | Class::Buffer) if !has_sets && !is_sdl => 1,
            _ if !has_sets => continue,
            _ if !is_sdl => u32::from(class != Class::Uniforms),
            (Stage::Compute, Class::Uniforms) => 2,
            (Stage::Compute, _) => u32::from(is_written),
            _ => u32::from(class == Class::Uniforms) + if stage == Stage::Fragment { 2 } else { 0 },
        };
        let source = [LayoutKey::Set, LayoutKey::Binding].map(|key| ast[variable].qualifiers.layout.get(key));
        // sokol_gfx gives each slot one stage, so a resource of two stages takes two.
        ordered
            .entry((set, has_sets.then_some(unit), class, source, ast.interface_name(variable).to_owned()))
            .or_default()
            .push(variable);
    }
    let mut next = BTreeMap::new();
    for ((set, _, _, source, _), variables) in ordered {
        let binding = next.entry(set).or_insert(0);
        for variable in variables {
            let note = to.record.note(variable);
            for (key, old) in [LayoutKey::Set, LayoutKey::Binding].into_iter().zip(source) {
                old.into_iter().for_each(|old| note.source_layout.inherit(key, old));
            }
            ast[variable].flags -= VariableFlags::ASSIGNED_BINDING;
            edit_layout(ast, variable, |layout| {
                layout.set(LayoutKey::Binding, *binding);
                has_sets.then(|| layout.set(LayoutKey::Set, set));
            });
        }
        *binding += 1;
    }
    Changes::empty()
}
