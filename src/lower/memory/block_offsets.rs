//! Keeps the members of a block where `offset` and `align` put them, for targets without those keys.
//!
//! ```glsl
//! uniform Frame { float time; layout(offset = 32) vec4 tint; };                        // before
//! uniform Frame { float time; vec4 padding; vec4 tint; };                              // after
//! ```
//!
//! A uniform block under rules that the target lacks becomes `std140`, if padding can give it the same offsets.

use super::padding::filler;
use crate::language::Sites;
use crate::lower::prelude::*;
use crate::support::Order;
use crate::types::memory::{Packing, Placement, Rules};
use crate::types::{Member, StructId};

pub(crate) fn pad_blocks(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();
    let has_offsets = LayoutKey::Offset
        .availabilities(Sites::UNIFORM_MEMBER, Stage::Vertex)
        .any(|it| it.allows(&to.language));
    for (unit, variable) in
        find_globals(ast, |_, it| matches!(it.qualifiers.storage, Storage::Uniform | Storage::Buffer))
    {
        let Some(block) = ast.types.block_of(ast.type_of(variable)) else { continue };
        let (language, qualifiers) = (ast[unit].language, &ast[variable].qualifiers);
        let old = Rules::of(qualifiers, language.is_vulkan());
        let packing = if old.packing != Packing::Std140 && qualifiers.storage == Storage::Buffer {
            Packing::Std430
        } else {
            Packing::Std140
        };
        let is_placed = |it: &Qualifiers| it.layout.has(LayoutKey::Offset) || it.layout.has(LayoutKey::Align);
        let has_keys =
            is_placed(qualifiers) || ast.block_members(variable).iter().any(|it| is_placed(&it.qualifiers));
        let wanted =
            if has_keys || packing != old.packing { ast.types.placements(block, old) } else { Vec::new() };
        let is_spelled = has_offsets && packing == old.packing && wanted.is_sorted_by_key(|it| it.offset);
        let is_padded = !wanted.is_empty()
            && !is_spelled
            && pad(ast, to, variable, block, &wanted, Rules { packing, ..old });
        // Vulkan's default rules are not OpenGL's, and WebGL has only `std140`.
        if is_padded || packing == old.packing && (language.is_vulkan() || to.lacks(Ability::DriverLayouts)) {
            let key = if packing == Packing::Std430 { LayoutKey::Std430 } else { LayoutKey::Std140 };
            if !ast[variable].qualifiers.layout.has(key) {
                edit_layout(ast, variable, |layout| layout.set(key, 0));
            }
        }
        changes |= changed_if(is_padded, Changes::INTERFACE);
    }
    changes
}

/// Whether a type's parts lie the same under both rules.
fn is_unmoved(ast: &Ast, ty: Type, old: Rules, new: Rules) -> bool {
    match ty {
        _ if old == new => true,
        Type::Array(id) => {
            let element = ast.types[id].0;
            ast.types.array_stride(element, old) == ast.types.array_stride(element, new)
                && is_unmoved(ast, element, old, new)
        }
        Type::Struct(id) => {
            let both = ast.types.placements(id, old).into_iter().zip(ast.types.placements(id, new));
            both.zip(&ast.types[id].members)
                .all(|((a, b), it)| a.offset == b.offset && is_unmoved(ast, it.ty, a.rules, b.rules))
        }
        _ => old.matrix_stride(ty) == new.matrix_stride(ty),
    }
}

fn pad(
    ast: &mut Ast,
    to: &mut Converter<'_>,
    variable: VarId,
    block: StructId,
    wanted: &[Placement],
    rules: Rules,
) -> bool {
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.order_by_key(|index| wanted[*index].offset);
    let (mut members, mut moved, mut end) = (Vec::new(), vec![0; wanted.len()], 0);
    for index in order {
        let (mut member, Placement { offset, rules: old, .. }) =
            (ast.types[block].members[index].clone(), wanted[index]);
        let new = rules.for_member(&member.qualifiers.layout);
        let extent = ast.types.extent(member.ty, new);
        if offset < end || offset % extent.alignment != 0 || !is_unmoved(ast, member.ty, old, new) {
            return false;
        }
        while end.next_multiple_of(extent.alignment) < offset {
            let (ty, next) = filler(ast, end, offset, 16);
            let wish = format!("{}_padding{}", ast.interface_name(variable), members.len());
            let qualifiers = Qualifiers::new(member.qualifiers.storage);
            members.push(Member {
                name: to.interface_name(ast, &wish, &wish),
                ty,
                qualifiers,
                origin: member.origin,
            });
            end = next;
        }
        member.qualifiers.layout.retain(|key| !matches!(key, LayoutKey::Offset | LayoutKey::Align));
        (moved[index], end) = (members.len() as u32, offset.saturating_add(extent.size));
        members.push(member);
    }
    ast.types[block].members = members;
    edit_layout(ast, variable, |layout| _ = layout.remove(LayoutKey::Align));
    let depth = ast.types.dimensions(ast.type_of(variable)).count();
    for used in ast.uses(variable).collect::<Vec<ExprId>>() {
        if let Some(field) = (0..=depth).try_fold(used, |inner, _| ast.parent_expr(inner))
            && let ExprKind::Field(index) = ast[field].kind
        {
            ast.set_kind(field, ExprKind::Field(moved[index as usize]));
        }
    }
    true
}
