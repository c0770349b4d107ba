//! Gives Vulkan's sets and bindings the one row of numbers that OpenGL has for each kind of resource.
//!
//! ```glsl
//! layout(set = 0, binding = 1) uniform sampler2D maps[2];   // before
//! layout(set = 1, binding = 0) uniform sampler2D shadow;
//!
//! layout(binding = 1) uniform sampler2D maps[2];            // after
//! layout(binding = 3) uniform sampler2D shadow;
//! ```
//!
//! An array takes one binding in Vulkan, and one for each element in OpenGL.

use std::collections::BTreeMap;

use crate::lower::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    Samplers,
    Images,
    UniformBlocks,
    StorageBlocks,
}

impl Row {
    /// How many bindings OpenGL 4.3 guarantees. A higher one moves down to the first that is free.
    fn guaranteed(self) -> u32 {
        [80, 8, 72, 8][self as usize]
    }
}

/// The row, set and binding, then what tells combined samplers at one binding apart: a name, and a stage.
type Claim = (Row, u32, u32, String, Option<u32>);

pub(crate) fn flatten_sets(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    if !ast.units.iter().any(|unit| unit.language.is_vulkan() || unit.language.both_dialects) {
        return Changes::empty();
    }
    let mut slots: BTreeMap<Claim, Vec<VarId>> = BTreeMap::new();
    for (unit, variable) in
        find_globals(ast, |_, it| matches!(it.qualifiers.storage, Storage::Uniform | Storage::Buffer))
    {
        let ty = ast.types.innermost(ast.type_of(variable));
        let row = match (ast[variable].qualifiers.storage, ty) {
            (Storage::Buffer, _) => Row::StorageBlocks,
            (_, Type::Opaque(Opaque::Image(_))) => Row::Images,
            (_, Type::Opaque(Opaque::Sampler(_))) => Row::Samplers,
            _ if ast.types.block_of(ty).is_some() => Row::UniformBlocks,
            _ => continue,
        };
        let note = to.record.note(variable);
        let is_written = !ast[variable].flags.contains(VariableFlags::ASSIGNED_BINDING);
        let source = ast[variable].qualifiers.layout.clone();
        for key in [LayoutKey::Set, LayoutKey::InputAttachmentIndex] {
            edit_layout(ast, variable, |layout| _ = layout.remove(key));
            source.get(key).into_iter().for_each(|value| note.source_layout.set(key, value));
        }
        if let Some(binding) = source.get(LayoutKey::Binding).filter(|_| is_written) {
            // One texture needs a unit for each sampler state that it meets.
            let name = if note.combined.is_some() { ast.interface_name(variable) } else { "" };
            let is_own = !name.is_empty() && ast[variable].flags.contains(VariableFlags::OWN_NAME);
            let slot = (
                row,
                source.get(LayoutKey::Set).unwrap_or(0),
                binding,
                name.to_owned(),
                is_own.then_some(unit.0),
            );
            slots.entry(slot).or_default().push(variable);
        }
    }
    let mut next: BTreeMap<Row, u32> = BTreeMap::new();
    for ((row, set, binding, ..), variables) in slots {
        let count = variables.iter().map(|it| element_count(ast, ast.type_of(*it))).max().unwrap_or(1);
        let free = next.entry(row).or_default();
        let stays = set == 0 && binding >= *free && binding.saturating_add(count) <= row.guaranteed();
        let given = if stays { binding } else { *free };
        *free = given.saturating_add(count);
        for variable in variables.into_iter().filter(|_| !stays) {
            to.record.note(variable).source_layout.set(LayoutKey::Binding, binding);
            edit_layout(ast, variable, |layout| layout.set(LayoutKey::Binding, given));
            // A compiler refuses a unit that its device lacks, even if the element is never used.
            if row == Row::Samplers && *free > row.guaranteed() {
                edit_layout(ast, variable, |layout| _ = layout.remove(LayoutKey::Binding));
                to.record.note(variable).unspelled.set(LayoutKey::Binding, given);
            }
        }
    }
    Changes::LAYOUTS
}
