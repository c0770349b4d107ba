//! HLSL.

use std::error::Error;
use std::fmt::Write;

use naga::back::hlsl::{BindTarget, FragmentEntryPoint, Options, PipelineOptions, ShaderModel, Writer};
use naga::{Binding, BuiltIn};

use super::Text;
use super::read::Shader;
use super::slots::Slots;
use crate::interface::Purpose;
use crate::language::Stage;
use crate::reflect::Reflection;

pub(super) fn write(
    shader: &Shader,
    next: Option<&Shader>,
    slots: &Slots,
    reflection: Option<&mut Reflection>,
) -> Result<Text, Box<dyn Error>> {
    let register = |space, register| BindTarget { space, register, ..BindTarget::default() };
    let needs_draw = reads_draw(shader);
    let mut options = Options {
        shader_model: ShaderModel::V6_6,
        special_constants_binding: needs_draw.then(|| register(0, slots.extra)),
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Options::default()
    };
    for (binding, (_, index)) in &slots.bound {
        let space = u8::try_from(binding.group).map_err(|_| "a register space is at most 255")?;
        options.binding_map.insert(*binding, register(space, *index));
    }
    // The outputs of a vertex stage must be exactly the inputs of the fragment stage.
    let consumer = next.and_then(|next| FragmentEntryPoint::new(&next.module, "main"));
    let mut code = String::new();
    let info = Writer::new(&mut code, &options, &PipelineOptions::default()).write(
        &shader.module,
        &shader.info,
        consumer.as_ref(),
    )?;
    if let Some(reflection) = reflection.filter(|_| needs_draw) {
        let purposes = match shader.stage {
            Stage::Compute => [0, 1, 2].map(|axis| Purpose::WorkGroupCount { axis }).to_vec(),
            _ => vec![Purpose::BaseVertex, Purpose::BaseInstance],
        };
        let members = [("first_vertex", "int"), ("first_instance", "int"), ("other", "uint")];
        let values =
            members.into_iter().zip(purposes).map(|((name, ty), purpose)| (name.to_owned(), ty, purpose));
        slots.reflect_extra(reflection, shader.stage, "NagaConstants", values.collect());
    }
    let entry_point = info.entry_point_names.into_iter().next().ok_or("there is no entry point")??;
    Ok(Text { code: bind_samplers(&code), entry_point })
}

/// Direct3D counts vertices and instances from 0, and does not tell a shader the size of a dispatch.
fn reads_draw(shader: &Shader) -> bool {
    let mut inputs = shader.module.entry_points.iter().flat_map(|entry| &entry.function.arguments);
    inputs.any(|input| {
        matches!(
            input.binding,
            Some(Binding::BuiltIn(BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::NumWorkGroups))
        )
    })
}

/// naga finds each sampler in a heap, through a buffer of indices, as only wgpu binds them. This gives each
/// its own register instead.
///
/// ```hlsl
/// static const SamplerState s = nagaSamplerHeap[nagaGroup1SamplerIndexArray[3]];   // before
/// SamplerState s : register(s3, space1);                                           // after
/// ```
fn bind_samplers(code: &str) -> String {
    let direct = |line: &str| {
        let (declaration, source) = line.strip_prefix("static const Sampler")?.split_once(" = ")?;
        let (group, rest) = source.split_once("[nagaGroup")?.1.split_once("SamplerIndexArray")?;
        let register = rest.split_once('[')?.1.strip_suffix("]];")?;
        let space = if group == "0" { String::new() } else { format!(", space{group}") };
        Some(format!("Sampler{declaration} : register(s{register}{space});"))
    };
    let heaps = [
        "SamplerState nagaSamplerHeap[",
        "SamplerComparisonState nagaComparisonSamplerHeap[",
        "StructuredBuffer<uint> nagaGroup",
    ];
    let mut text = String::with_capacity(code.len());
    for line in code.lines().filter(|line| !heaps.iter().any(|heap| line.starts_with(heap))) {
        _ = writeln!(text, "{}", direct(line).as_deref().unwrap_or(line));
    }
    text
}
