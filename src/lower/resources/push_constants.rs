//! Binds push constants as a buffer, with the same offsets. WebGPU may lack them,
//! and Metal and Direct3D pass them as a buffer anyway.
//!
//! ```glsl
//! layout(push_constant) uniform Draw { mat4 model; };      // before
//! layout(binding = 3) uniform Draw { mat4 model; };        // after
//! ```
//!
//! A block that `std140` would lay out otherwise cannot be a uniform buffer, and is read-only storage.

use crate::ast::{Ast, Changes};
use crate::interface::Record;
use crate::language::LayoutKey;
use crate::rewrite::{changed_if, edit_layout, edit_qualifiers, find_globals};
use crate::types::memory::{Packing, Rules};
use crate::types::{QualifierFlags, Storage};

pub(crate) fn bind_push_constants(ast: &mut Ast, record: &mut Record) -> Changes {
    let pushed = find_globals(ast, |_, variable| variable.qualifiers.layout.has(LayoutKey::PushConstant));
    for (_, variable) in pushed.iter().copied() {
        let Some(block) = ast.types.block_of(ast.type_of(variable)) else { continue };
        let rules = Rules::of(&ast[variable].qualifiers, true);
        let places = |rules| {
            ast.types.placements(block, rules).into_iter().map(|member| (member.offset, member.end()))
        };
        let is_uniform = places(rules).eq(places(Rules { packing: Packing::Std140, ..rules }));
        edit_layout(ast, variable, |layout| {
            layout.remove(LayoutKey::PushConstant);
            if is_uniform { layout.set(LayoutKey::Std140, 0) } else { layout.inherit(LayoutKey::Std430, 0) }
        });
        if !is_uniform {
            edit_qualifiers(ast, variable, |qualifiers| {
                qualifiers.storage = Storage::Buffer;
                qualifiers.flags |= QualifierFlags::READONLY;
            });
        }
        record.note(variable).source_layout.set(LayoutKey::PushConstant, 0);
    }
    changed_if(!pushed.is_empty(), Changes::INTERFACE)
}
