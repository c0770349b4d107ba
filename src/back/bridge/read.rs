//! From our SPIR-V to naga's validated form, and from naga's errors back to the user's source.

use std::error::Error;

use itertools::Itertools;
use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use spirv::Op as Opcode;

use super::repair;
use crate::ast::{Ast, UnitId};
use crate::back::spirv::{Written, refusal};
use crate::diagnostic::Report;
use crate::language::Stage;
use crate::source::Origin;
use crate::target::Target;

const HEADER_WORDS: usize = 5;

/// What WebGPU has, with its optional features.
const WEBGPU: Capabilities = Capabilities::PRIMITIVE_INDEX
    .union(Capabilities::CLIP_DISTANCES)
    .union(Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS)
    .union(Capabilities::MULTISAMPLED_SHADING)
    .union(Capabilities::DUAL_SOURCE_BLENDING)
    .union(Capabilities::CUBE_ARRAY_TEXTURES)
    .union(Capabilities::SUBGROUP)
    .union(Capabilities::SHADER_FLOAT16)
    .union(Capabilities::LINEAR_INTERPOLATION);

pub(super) struct Shader {
    pub stage: Stage,
    pub module: Module,
    pub info: ModuleInfo,
    /// Where `main` is.
    pub origin: Origin,
}

impl Shader {
    pub fn read(ast: &Ast, unit: UnitId, written: &Written, target: Target) -> Result<Shader, Box<Report>> {
        let origin = ast.main(unit).map_or(ast[unit].origin, |main| ast[main].origin);
        let options = naga::front::spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: false,
            block_ctx_dump_prefix: None,
        };
        // The reader's errors have no place, but it stops reading where it fails.
        let mut words = words(written);
        let mut module =
            naga::front::spv::Frontend::new(words.by_ref(), &options).parse().map_err(|fault| {
                let place =
                    (words.len() > 0).then(|| origin_at(written, written.bytes.len() / 4 - words.len() - 1));
                turned_down(target, place.flatten().unwrap_or(origin), &fault)
            })?;
        repair::ask_for_layers(&mut module);
        if target != Target::Hlsl {
            repair::ask_if_exchanged(&mut module);
        }
        let capabilities = match target {
            Target::Wgsl => WEBGPU,
            Target::Msl => naga::back::msl::supported_capabilities(),
            _ => naga::back::hlsl::supported_capabilities(),
        };
        // GLSL leaves it to the programmer where derivatives are taken.
        let checks = ValidationFlags::all().difference(ValidationFlags::CONTROL_FLOW_UNIFORMITY);
        let mut validator = Validator::new(checks, capabilities);
        validator
            .subgroup_stages(ShaderStages::FRAGMENT | ShaderStages::COMPUTE)
            .subgroup_operations(SubgroupOperationSet::all());
        let info = validator.validate(&module).map_err(|fault| {
            let places = fault.spans().filter_map(|(span, _)| origin_at(written, span.to_range()?.start / 4));
            turned_down(target, places.last().unwrap_or(origin), fault.as_inner())
        })?;
        if target == Target::Msl {
            repair::spell_level_zero(&mut module);
        }
        Ok(Shader { stage: ast[unit].stage, module, info, origin })
    }
}

fn words(written: &Written) -> impl ExactSizeIterator<Item = u32> {
    written.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

/// The source of the instruction that holds this word. A type counts as part of the variable that follows it.
fn origin_at(written: &Written, word: usize) -> Option<Origin> {
    let words: Vec<u32> = words(written).collect();
    let (mut start, mut line) = (HEADER_WORDS, None);
    while let Some(first) = words.get(start) {
        let (instruction, end) = (&words[start..], start + (first >> 16) as usize);
        match Opcode::from_u32(first & 0xffff) {
            Some(Opcode::Line) => line = Some(Origin::range(instruction[1], instruction[2])),
            Some(Opcode::Function) => line = None,
            Some(Opcode::Variable) if end > word => {
                return written
                    .declarations
                    .iter()
                    .find(|known| known.0 == instruction[2])
                    .map(|known| known.1);
            }
            _ => {}
        }
        if end > word && (line.is_some() || first & 0xffff == Opcode::Function as u32) {
            return line;
        }
        start = end;
    }
    None
}

/// naga's error, with its causes. The last of them says the most.
pub(super) fn turned_down(target: Target, origin: Origin, fault: &dyn Error) -> Report {
    let causes: Vec<String> =
        std::iter::successors(Some(fault), |fault| (*fault).source()).map(ToString::to_string).collect();
    if causes.iter().any(|cause| cause.contains("inconsistent comparison sampling")) {
        let what = "a texture or sampler that is used both with and without a depth comparison";
        return refusal(target, origin, what, "declare it twice, and bind the same one to both");
    }
    let what = format!("this: naga says \"{}\"", causes.last().map_or("", String::as_str));
    let report = refusal(target, origin, &what, "the target `spirv` does not go through naga");
    if causes.len() > 1 { report.note(causes.iter().join(": ")) } else { report }
}
