//! What a linked stage asks of an OpenGL device. Counts that pruning can lower wait for the optimiser.

use super::place_of;
use crate::ast::{Ast, UnitId};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::codes::link::DEVICE_LIMIT;
use crate::diagnostic::{Report, Reports};
use crate::interface::locations::Counting;
use crate::language::{Extension, Stage};
use crate::source::Place;
use crate::types::{Opaque, Storage, Type};

pub(super) fn check_stage(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let (stage, language) = (ast[unit].stage, &ast[unit].language);
    if language.is_vulkan() {
        return;
    }
    let mut check = |name: &str, place: Place, count: usize, what: &str, limit: &str| {
        let most = ast.options.resources.get(limit);
        if count > most.max(0) as usize {
            let message = format!("`{name}` needs {count} {what}, and the device has {most}");
            let help = format!("for a device with more, pass `--resource {limit}={count}`");
            reports.push(Report::new(DEVICE_LIMIT, place, message).help(help));
        }
    };

    let mut claims = Vec::new();
    if matches!(stage, Stage::Vertex | Stage::Fragment) {
        let storage = if stage == Stage::Vertex { Storage::In } else { Storage::Out };
        let counting = Counting { stage, vulkan: false };
        ast.declared_with(unit, storage).for_each(|variable| counting.add_claims(ast, variable, &mut claims));
    }
    for claim in claims {
        let (what, limit) = match (stage, claim.index) {
            (Stage::Vertex, _) => ("attribute locations", "gl_MaxVertexAttribs"),
            (_, 0) => ("draw buffers", "gl_MaxDrawBuffers"),
            _ => ("draw buffers with two sources", "gl_MaxDualSourceDrawBuffersEXT"),
        };
        check(&ast.names[claim.name], claim.origin.into(), claim.locations.end as usize, what, limit);
    }

    let find = |builtin| ast.used_builtin(unit, builtin);
    if let (Some(clip), Some(cull)) =
        (find(BuiltinVariable::ClipDistance), find(BuiltinVariable::CullDistance))
    {
        let count =
            [clip, cull].map(|variable| ast.types.component_count(ast.type_of(variable))).iter().sum();
        let what = "distances together with `gl_ClipDistance`";
        check("gl_CullDistance", place_of(ast, cull), count, what, "gl_MaxCombinedClipAndCullDistances");
    }

    let takes_units = !language.extensions.contains(Extension::ARB_bindless_texture);
    for uniform in
        ast.declared_with(unit, Storage::Uniform).filter(|it| takes_units && !ast[*it].uses.is_empty())
    {
        let ty = ast.type_of(uniform);
        if ty.is_array() && matches!(ast.types.innermost(ty), Type::Opaque(Opaque::Sampler(_))) {
            let (name, count) = (ast.interface_name(uniform), ast.types.component_count(ty));
            check(name, place_of(ast, uniform), count, "texture units", "gl_MaxCombinedTextureImageUnits");
        }
    }
}
