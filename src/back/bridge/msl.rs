//! The Metal Shading Language.

use std::error::Error;

use naga::back::msl::{
    BindSamplerTarget, BindTarget, EntryPointResources, Options, PipelineOptions, write_string,
};
use naga::{ArraySize, TypeInner};

use super::Text;
use super::read::Shader;
use super::slots::{Kind, Slots};
use crate::interface::Purpose;
use crate::reflect::Reflection;

const VERSION: (u8, u8) = (2, 4);

/// The entries of Metal's tables, as every device has them.
const BUFFERS: u32 = 31;
const TEXTURES: u32 = 128;
const SAMPLERS: u32 = 16;

fn entry(index: u32, entries: u32, what: &str) -> Result<Option<u8>, String> {
    if index < entries { Ok(Some(index as u8)) } else { Err(format!("Metal binds at most {entries} {what}")) }
}

pub(super) fn write(
    shader: &Shader,
    slots: &Slots,
    reflection: Option<&mut Reflection>,
) -> Result<Text, Box<dyn Error>> {
    let mut resources = EntryPointResources {
        sizes_buffer: entry(slots.extra, BUFFERS, "buffers").unwrap_or(None),
        ..EntryPointResources::default()
    };
    for (binding, (kind, index)) in &slots.bound {
        let mut target = BindTarget::default();
        match *kind {
            Kind::Constants => target.buffer = entry(*index, BUFFERS, "buffers")?,
            Kind::Buffer { writable } => {
                (target.buffer, target.mutable) = (entry(*index, BUFFERS, "buffers")?, writable)
            }
            Kind::Texture { writable } => {
                (target.texture, target.mutable) = (entry(*index, TEXTURES, "textures")?, writable)
            }
            Kind::Sampler => {
                target.sampler = entry(*index, SAMPLERS, "samplers")?.map(BindSamplerTarget::Resource)
            }
        }
        resources.resources.insert(*binding, target);
    }
    let options = Options {
        lang_version: VERSION,
        per_entry_point_map: [("main".to_owned(), resources)].into(),
        fake_missing_bindings: false,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Options::default()
    };
    let (code, info) = write_string(&shader.module, &shader.info, &options, &point_size_options(shader))?;
    if let Some(reflection) = reflection.filter(|_| code.contains("_mslBufferSizes&")) {
        let sizes = buffer_sizes(shader, reflection);
        slots.reflect_extra(reflection, shader.stage, "_mslBufferSizes", sizes);
    }
    let entry_point = info.entry_point_names.into_iter().next().ok_or("there is no entry point")??;
    Ok(Text { code, entry_point })
}

/// naga drops a point size unless it is told to keep one, and then adds one to a stage that has none.
fn point_size_options(shader: &Shader) -> PipelineOptions {
    let mut names = shader.module.global_variables.iter().filter_map(|(_, global)| global.name.as_deref());
    PipelineOptions {
        allow_and_force_point_size: names.any(|name| name == "gl_PointSize"),
        ..PipelineOptions::default()
    }
}

/// Metal cannot tell a buffer's size, so the host passes that of each which ends in an array of run-time size.
fn buffer_sizes(shader: &Shader, reflection: &Reflection) -> Vec<(String, &'static str, Purpose)> {
    let types = &shader.module.types;
    let size = |(handle, global): (naga::Handle<naga::GlobalVariable>, &naga::GlobalVariable)| {
        let TypeInner::Struct { members, .. } = &types[global.ty].inner else { return None };
        let TypeInner::Array { size: ArraySize::Dynamic, .. } = types[members.last()?.ty].inner else {
            return None;
        };
        let at = global.binding.map(|at| (Some(at.group), Some(at.binding)))?;
        let block = reflection.blocks.iter().find(|block| (block.slot.set, block.slot.binding) == at)?;
        Some((
            format!("size{}", handle.index()),
            "uint",
            Purpose::BufferSize { block: block.source_name.clone() },
        ))
    };
    shader.module.global_variables.iter().filter_map(size).collect()
}
