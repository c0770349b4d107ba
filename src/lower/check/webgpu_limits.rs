//! Warns of a stage that needs more than WebGPU's default limits give.

use crate::diagnostic::Report;
use crate::diagnostic::codes::legacy::PAST_GUARANTEE;
use crate::interface::registers::Class;
use crate::lower::prelude::*;
use crate::types::memory::{Packing, Rules};

/// Whether the stage needs the sum of what its variables do, or only the most.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Sum,
    Most,
}

pub(super) fn check_limits(ast: &Ast, to: &mut Converter<'_>, unit: UnitId) {
    let stage = ast[unit].stage;
    // The name and default of each limit, how much is needed, and by what.
    let mut needs: Vec<(&str, u32, u32, Origin)> = Vec::new();
    let mut add =
        |name, limit, need: Need, amount: u32, origin| match needs.iter_mut().find(|it| it.0 == name) {
            Some(known) if known.2 <= limit => {
                (known.2, known.3) = (
                    if need == Need::Sum { known.2.saturating_add(amount) } else { known.2.max(amount) },
                    origin,
                );
            }
            Some(known) if need == Need::Sum => known.2 = known.2.saturating_add(amount),
            Some(known) => known.2 = known.2.max(amount),
            None => needs.push((name, limit, amount, origin)),
        };
    for variable in ast.globals(unit).filter(|it| ast.is_user_declared(*it)) {
        let (qualifiers, ty, origin) =
            (&ast[variable].qualifiers, ast.type_of(variable), ast[variable].origin);
        let size = |packing| ast.types.extent(ty, Rules { packing, row_major: false }).size;
        let after = |key| qualifiers.layout.get(key).unwrap_or(0).saturating_add(1);
        let class = Class::of(ast, variable);
        let (name, limit, need, amount) = match (qualifiers.storage, class) {
            (_, Some(Class::Uniforms)) => {
                add("maxUniformBufferBindingSize", 65536, Need::Most, size(Packing::Std140), origin);
                ("maxUniformBuffersPerShaderStage", 12, Need::Sum, 1)
            }
            (_, Some(Class::Texture)) => ("maxSampledTexturesPerShaderStage", 16, Need::Sum, 1),
            (_, Some(Class::Sampler)) => ("maxSamplersPerShaderStage", 16, Need::Sum, 1),
            (_, Some(Class::ReadImage | Class::Image)) => {
                ("maxStorageTexturesPerShaderStage", 4, Need::Sum, 1)
            }
            (_, Some(_)) => ("maxStorageBuffersPerShaderStage", 8, Need::Sum, 1),
            _ if ast[variable].uses.is_empty() => continue,
            (Storage::Shared, _) => (
                "maxComputeWorkgroupStorageSize",
                16384,
                Need::Sum,
                size(Packing::Std430).saturating_add(15) & !15,
            ),
            (storage @ (Storage::In | Storage::Out), _) => {
                let end = ast
                    .first_slot(variable)
                    .map_or(0, |slot| slot.0)
                    .saturating_add(ast.types.location_count(ty, false));
                match (stage, storage) {
                    (Stage::Vertex, Storage::In) => ("maxVertexAttributes", 16, Need::Most, end),
                    (Stage::Fragment, Storage::Out) => ("maxColorAttachments", 8, Need::Most, end),
                    // The vertex stage has said it.
                    (Stage::Fragment, _) if unit.0 > 0 => continue,
                    _ => ("maxInterStageShaderVariables", 16, Need::Most, end),
                }
            }
            _ => continue,
        };
        add(name, limit, need, amount, origin);
        if class.is_some() {
            add("maxBindGroups", 4, Need::Most, after(LayoutKey::Set), origin);
            add("maxBindingsPerBindGroup", 1000, Need::Most, after(LayoutKey::Binding), origin);
        }
    }
    if let Some(main) = ast.main(unit).filter(|_| stage.row().has_workgroups) {
        let [x, y, z] = ast[unit].work_group_size();
        add(
            "maxComputeInvocationsPerWorkgroup",
            256,
            Need::Most,
            x.saturating_mul(y).saturating_mul(z),
            ast[main].origin,
        );
        add("maxComputeWorkgroupSizeZ", 64, Need::Most, z, ast[main].origin);
    }
    for (name, limit, needed, origin) in needs.into_iter().filter(|need| need.2 > need.1) {
        let message =
            format!("the {stage} stage needs a `{name}` of {needed}, and WebGPU guarantees {limit}");
        to.reports.push(
            Report::new(PAST_GUARANTEE, origin, message).help("ask for it in the device's `requiredLimits`"),
        );
    }
}
