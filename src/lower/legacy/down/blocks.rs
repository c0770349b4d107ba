//! Flattens interface blocks to plain uniforms and varyings.
//!
//! ```glsl
//! uniform Camera { vec3 eye; };                // before
//! uniform Light { vec3 color; } lights[2];
//! in Surface { vec2 uv; } surface;
//!
//! uniform vec3 eye;                            // after
//! uniform vec3 Light_color[2];
//! in vec2 Surface_uv;
//! ```
//!
//! A varying is named for its block, since one stage may give the block an instance name and the next none.
//! Push constants are flattened for every target of OpenGL.

use super::can_pass;
use crate::interface::FlattenedBlock;
use crate::lower::prelude::*;
use crate::source::Name;
use crate::types::{Member, StructId};

pub(crate) fn flatten_blocks(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();

    for (unit, variable) in
        find_globals(ast, |_, it| it.ty.is_some_and(|ty| ast.types.block_of(ty).is_some()))
    {
        let ty = ast.type_of(variable);
        let Some(block) = ast.types.block_of(ty).filter(|block| !ast.types[*block].builtin) else { continue };
        let qualifiers = &ast[variable].qualifiers;
        let lacks_name = to.lacks(Feature::BlockInstanceNames) && !ast[variable].name.is_none();
        let flattens = match qualifiers.storage {
            Storage::Uniform => {
                qualifiers.layout.has(LayoutKey::PushConstant)
                    || to.lacks(Feature::UniformBlocks)
                    || to.lacks(Ability::UniformBuffers)
                    || lacks_name && ty.is_array()
            }
            Storage::In | Storage::Out => flattens_varying(ast, to, variable),
            _ => false,
        };
        if flattens && ast.types.dimensions(ty).all(|size| matches!(size, ArraySize::Known(_))) {
            flatten(ast, to, unit, variable, block);
            changes = Changes::INTERFACE;
        } else if lacks_name && qualifiers.storage == Storage::Uniform && !ty.is_array() {
            drop_instance_name(ast, to, variable, block);
            changes = Changes::INTERFACE;
        }
    }
    changes
}

/// Whether an input or output is a block that the target cannot pass whole.
pub(super) fn flattens_varying(ast: &Ast, to: &Converter<'_>, variable: VarId) -> bool {
    let members = ast.block_members(variable);
    let lacks_shape = ast.types.dimensions(ast.type_of(variable)).count() > 1
        && !can_pass(ast, to, false, ast.type_of(variable))
        || members.iter().any(|member| !can_pass(ast, to, false, member.ty));
    // The extensions for the other stages bring blocks with them.
    to.lacks(Ability::EveryFeature)
        && !members.is_empty()
        && !has_vertex_arrays(ast)
        && (to.lacks(Feature::IoBlocks) || lacks_shape)
}

fn flatten(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId, variable: VarId, block: StructId) {
    let (ty, outer) = (ast.type_of(variable), ast[variable].qualifiers.clone());
    let is_uniform = outer.storage == Storage::Uniform;
    let block_name = ast.interface_name(variable).to_owned();
    let listed = is_uniform.then(|| {
        let blocks = &mut to.record.flattened_blocks;
        let is_same = |it: &FlattenedBlock| {
            ast.types.block_of(it.ty).is_some_and(|it| ast.types[it].name == ast.types[block].name)
        };
        let is_own = ast[variable].flags.contains(VariableFlags::OWN_NAME);
        blocks.iter().position(is_same).filter(|_| !is_own).unwrap_or_else(|| {
            blocks.push(FlattenedBlock { ty, qualifiers: outer.clone() });
            blocks.len() - 1
        })
    });
    let mut members = Vec::new();
    for member in ast.types[block].members.clone() {
        let source_name = format!("{block_name}.{}", &ast.names[member.name]);
        let name = if is_uniform && ast[variable].name.is_none() {
            member.name
        } else {
            to.interface_name(
                ast,
                &format!("{source_name} {:?} {}", listed, ast.type_name(member.ty)),
                &source_name.replace('.', "_"),
            )
        };
        let member_ty = with_innermost(ast, ty, member.ty);
        let plain = add_beside(ast, variable, name, member_ty, member_qualifiers(&outer, &member));
        ast[plain].origin = member.origin;
        ast[plain].flags -= VariableFlags::ASSIGNED_LOCATION | VariableFlags::ASSIGNED_BINDING;
        let note = to.record.note(plain);
        (note.source_name, note.block) = (Some(source_name), listed);
        members.push(plain);
    }
    let depth = ast.types.dimensions(ty).count();
    for used in ast.uses(variable).collect::<Vec<ExprId>>() {
        let Some(element) = (0..depth).try_fold(used, |inner, _| ast.parent_expr(inner)) else { continue };
        let Some(field) = ast.parent_expr(element) else { continue };
        if let ExprKind::Field(index) = ast[field].kind {
            ast[element].origin = ast[field].origin;
            ast.replace_expr(field, element);
            change_kind(ast, used, ExprKind::Variable(members[index as usize]));
        }
    }
    if ast[variable].uses.is_empty() {
        remove_global(ast, unit, variable);
    }
}

fn member_qualifiers(block: &Qualifiers, member: &Member) -> Qualifiers {
    let mut qualifiers = Qualifiers { storage: block.storage, ..member.qualifiers.clone() };
    let inherited = if qualifiers.has(QualifierFlags::INTERPOLATION) {
        block.flags - QualifierFlags::INTERPOLATION
    } else {
        block.flags
    };
    qualifiers.flags |= inherited;
    // The check of the target refuses these.
    qualifiers.layout.retain(|key| matches!(key, LayoutKey::XfbOffset | LayoutKey::Stream));
    block
        .layout
        .get(LayoutKey::XfbOffset)
        .into_iter()
        .for_each(|offset| qualifiers.layout.inherit(LayoutKey::XfbOffset, offset));
    qualifiers
}

/// GLSL 1.40 has blocks without instance names, so their members share one scope with the other globals.
fn drop_instance_name(ast: &mut Ast, to: &mut Converter<'_>, variable: VarId, block: StructId) {
    let is_taken = |ast: &Ast, name: Name| {
        ast.unit_ids().flat_map(|unit| ast.globals(unit)).any(|other| {
            let is_rival = ast[other].qualifiers.storage.is_interface()
                && ast.interface_name(other) != ast.interface_name(variable);
            is_rival
                && (ast[other].name == name
                    || ast.block_members(other).iter().any(|member| member.name == name))
        })
    };
    for index in 0..ast.types[block].members.len() {
        let name = ast.types[block].members[index].name;
        let wish = format!("{}_{}", ast.interface_name(variable), &ast.names[name]);
        if to.has_named(&wish) || is_taken(ast, name) {
            ast.types[block].members[index].name = to.interface_name(ast, &wish, &wish);
        }
    }
    ast[variable].name = Name::NONE;
}
