//! Refuses a stage or an extension that the target lacks, before any rewrite meets it.

use crate::language::{Extension, Extensions};
use crate::lower::prelude::*;
use crate::target::Target;
use crate::types::Family;

/// The extensions that no conversion stands in for. A program that enables none is not searched.
const VULKAN_ONLY: Extensions = {
    use Extension::*;
    enumset::enum_set!(
        EXT_abort
            | EXT_bfloat16
            | EXT_descriptor_heap
            | EXT_expect_assume
            | EXT_float_e2m1
            | EXT_float_e2m3
            | EXT_float_e3m2
            | EXT_float_e4m3
            | EXT_float_e5m2
            | EXT_float_mxint8
            | EXT_float_ue8m0
            | EXT_long_vector
            | EXT_mesh_shader
            | EXT_shader_invocation_reorder
            | EXT_shader_tile_image
            | EXT_spirv_intrinsics
            | EXT_uniform_buffer_unsized_array
            | KHR_cooperative_matrix
    )
};

pub(crate) fn refuse_stages(ast: &Ast, to: &mut Converter<'_>) {
    let lacks_vulkan = !matches!(to.options.target, Target::Spirv | Target::Source);
    for unit in ast.unit_ids() {
        let stage = ast[unit].stage;
        let origin = || ast.main(unit).map_or(ast[unit].origin, |main| ast[main].origin);
        let takes_primitives = matches!(stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry);
        if takes_primitives && to.lacks(Ability::PrimitiveStages) {
            to.refuse(origin(), &format!("a {stage} stage"), "the targets `spirv` and `hlsl` have it");
        } else if lacks_vulkan && stage.needs_vulkan() {
            to.refuse(origin(), &format!("a {stage} stage"), "the target `spirv` has it");
        } else if lacks_vulkan && !ast[unit].language.extensions.is_disjoint(VULKAN_ONLY) {
            let is_lacked = |it: &(Origin, Extension)| {
                to.options.target != Target::SpirvGl || it.1 != Extension::EXT_spirv_intrinsics
            };
            if let Some((place, extension)) = vulkan_only_uses(ast, unit).find(is_lacked) {
                let place = if place.is_none() { origin() } else { place };
                to.refuse(place, &format!("what `{}` adds", extension.name()), "the target `spirv` has it");
            }
        }
    }
}

fn vulkan_only_uses(ast: &Ast, unit: UnitId) -> impl Iterator<Item = (Origin, Extension)> {
    let root = ast[unit].root;
    let variables = ast.all_declared(root).filter_map(|variable| {
        let node = &ast[variable];
        Some((node.origin, of_qualifiers(&node.qualifiers).or_else(|| of_type(ast, ast.type_of(variable)))?))
    });
    let exprs = ast.all_exprs(root).filter_map(move |expr| {
        let called = match ast[expr].kind {
            ExprKind::Builtin(op) if op.is_vulkan_only() => {
                let mut named = crate::builtins::functions_of(op).flat_map(|row| row.availability.extensions);
                named.find(|extension| ast[unit].language.extensions.contains(**extension)).copied()
            }
            _ => None,
        };
        Some((ast[expr].origin, called.or_else(|| of_leaf(ast.ty(expr)))?))
    });
    let modes = Qualifiers { layout: ast[unit].input_layout.clone(), ..Qualifiers::default() };
    variables.chain(exprs).chain(of_qualifiers(&modes).map(|extension| (Origin::NONE, extension)))
}

fn of_qualifiers(qualifiers: &Qualifiers) -> Option<Extension> {
    match qualifiers.storage {
        Storage::Special(class) => Some(class.row().extension),
        _ if qualifiers.has(QualifierFlags::PER_PRIMITIVE) => Some(Extension::EXT_mesh_shader),
        _ if qualifiers.layout.has(LayoutKey::DescriptorHeap) => Some(Extension::EXT_descriptor_heap),
        _ => qualifiers.layout.has(LayoutKey::Intrinsic).then_some(Extension::EXT_spirv_intrinsics),
    }
}

fn of_type(ast: &Ast, ty: Type) -> Option<Extension> {
    let Type::Struct(id) = ast.types.innermost(ty) else { return of_leaf(ast.types.innermost(ty)) };
    ast.types[id].members.iter().find_map(|member| match ast.types.outer_size(member.ty) {
        Some(ArraySize::Runtime) if member.qualifiers.storage == Storage::Uniform => {
            Some(Extension::EXT_uniform_buffer_unsized_array)
        }
        _ => of_qualifiers(&member.qualifiers).or_else(|| crate::support::deeper(|| of_type(ast, member.ty))),
    })
}

fn of_leaf(ty: Type) -> Option<Extension> {
    match ty {
        Type::Generic(family, ..) => Some(Family::extension(family)),
        Type::Opaque(Opaque::HitObject) => Some(Extension::EXT_shader_invocation_reorder),
        _ => ty.scalar()?.extension(),
    }
}
