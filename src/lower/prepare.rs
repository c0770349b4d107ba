//! Rewrites of the tree into what SPIR-V, Vulkan or naga can take, one a file.

use super::control::lone_barriers;
use super::io::base_instance;
use super::resources::*;

use super::legacy::down::polyfill_calls;
use crate::ast::{Ast, Changes, Constness, ExprId, ExprKind, VarId};
use crate::builtins::Op;
use crate::diagnostic::Reports;
use crate::interface::assign_slots;
use crate::language::{Extension, Stage};
use crate::pass::Passes;
use crate::reflect::Record;
use crate::rewrite::changed;
use crate::target::{OutputOptions, Target};
use crate::types::{Opaque, Storage, Type};

/// Rewrites a program into what SPIR-V, and for the bridged targets naga, can take. It runs after
/// `legacy::convert` and before the last optimisation.
pub(crate) fn prepare(
    ast: &mut Ast,
    options: &OutputOptions,
    record: &mut Record,
    passes: &mut Passes<'_>,
    reports: &mut Reports,
) {
    let target = options.target;
    if target.is_bridged() && refuse_stages(ast, target, reports) {
        return;
    }
    passes.run(ast, "opaque-parameters", |ast| bind_parameters(ast, target));
    if !target.is_vulkan() {
        return;
    }
    let mut changes = Changes::empty();
    if target.is_bridged() {
        passes.run(ast, "select-resources", select_resources::select_resources);
        changes |= passes.run(ast, "push-constants", |ast| push_constants::bind_push_constants(ast, record));
    }
    if matches!(target, Target::Wgsl | Target::Hlsl) {
        changes |= passes.run(ast, "base-instance", |ast| base_instance::subtract_base_instance(ast, record));
    }
    if target.is_bridged()
        || ast.unit_ids().any(|unit| ast.globals(unit).any(|global| is_foreign(ast, global)))
    {
        changes |= passes.run(ast, "split-resources", |ast| {
            split_resources::split_resources(ast, target, record, reports)
        });
        changes |= passes.run(ast, "atomic-counters", |ast| atomic_counters::store_counters(ast, record));
        changes |= passes.run(ast, "gather-uniforms", |ast| gather_uniforms::gather_uniforms(ast, record));
    }
    if !changes.is_empty() {
        assign_slots(ast, target, reports);
    }
    if target.is_bridged() {
        passes.run(ast, "split-samplers", |ast| split_samplers::split_samplers(ast, record));
        passes.run(ast, "builtin-functions", |ast| {
            polyfill_calls(ast, &|ast, _, call| lacks_in_naga(ast, call, target))
        });
    }
    if matches!(target, Target::Wgsl | Target::Msl) {
        ast.unit_ids().for_each(|unit| lone_barriers::refuse_lone_barriers(ast, unit, target, reports));
    }
    if target == Target::Wgsl {
        passes.run(ast, "close-constants", close_constants::close_constants);
        passes.run(ast, "infer-access", infer_access::infer_access);
    }
}

fn lacks_in_naga(ast: &Ast, call: ExprId, target: Target) -> bool {
    use Op::*;
    match ast[call].kind {
        _ if ast[call].constness == Constness::Constant => false,
        ExprKind::Builtin(Inverse | Modf | Frexp | UaddCarry | UsubBorrow | UmulExtended | ImulExtended) => {
            true
        }
        // naga's do not clamp the lowest number to -1.
        ExprKind::Builtin(UnpackSnorm2x16 | UnpackSnorm4x8) => target == Target::Hlsl,
        _ => false,
    }
}

/// Whether it is a uniform of a kind that Vulkan lacks.
fn is_foreign(ast: &Ast, variable: VarId) -> bool {
    let ty = ast.type_of(variable);
    let is_resource = match ast.types.innermost(ty) {
        Type::Opaque(opaque) => opaque != Opaque::AtomicCounter,
        other => ast.types.block_of(other).is_some(),
    };
    matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && !(is_resource && ast.types.dimensions(ty).count() <= 1)
}

fn refuse_stages(ast: &Ast, target: Target, reports: &mut Reports) -> bool {
    let missing =
        ast.unit_ids().filter(|unit| (Stage::TessControl..=Stage::Geometry).contains(&ast[*unit].stage));
    for unit in missing {
        let origin = ast.main(unit).map_or(ast[unit].origin, |main| ast[main].origin);
        reports.push(crate::back::spirv::refusal(
            target,
            origin,
            &format!("a {} stage", ast[unit].stage),
            "the target `spirv` has it",
        ));
    }
    reports.has_errors()
}

/// A pointer to a plain sampler can be passed. An image's type holds the format of the uniform, a counter or
/// a member of a struct may be rewritten, and `NonUniform` and naga must see the uniform itself.
fn bind_parameters(ast: &mut Ast, target: Target) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let binds_all = target.is_bridged()
            || ast[unit].language.extensions.contains(Extension::EXT_nonuniform_qualifier);
        let is_resource = |ty| matches!(ty, Type::Opaque(opaque) if opaque != Opaque::RayQuery);
        let is_plain = |ty| {
            !binds_all
                && matches!(ty, Type::Opaque(opaque) if !matches!(opaque, Opaque::Image(_) | Opaque::AtomicCounter))
        };
        let mut parameters =
            ast.definitions(unit).flat_map(|function| &ast[function].parameters).map(|it| ast.type_of(*it));
        let takes_resources = parameters.by_ref().filter(|ty| ast.types.contains(*ty, &is_resource));
        let needs_binding = takes_resources.map(|ty| !is_plain(ty)).reduce(|any, this| any || this);
        drop(parameters);
        // An argument that is part of a uniform which will be split must be followed too.
        let has_foreign = || {
            ast.globals(unit)
                .any(|it| is_foreign(ast, it) && ast.types.contains(ast.type_of(it), &is_resource))
        };
        if needs_binding.is_some_and(|needed| needed || has_foreign()) {
            bind_opaque_parameters(ast, unit, &is_resource);
            any = true;
        }
    }
    changed(any, Changes::FUNCTIONS)
}
