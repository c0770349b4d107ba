//! The peers that are crates: naga and glslopt.

use glkiln::Stage;
use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

use crate::inputs::Shader;

fn naga_module(shader: &Shader) -> Option<(Module, ModuleInfo, ShaderStage)> {
    let stage = match shader.stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        _ => return None,
    };
    let module = naga::front::glsl::Frontend::default().parse(&stage.into(), &shader.text).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    Some((module, info, stage))
}

/// naga panics on some valid shaders, and that counts as a refusal.
fn refusing_panics<T>(work: impl FnOnce() -> Option<T> + std::panic::UnwindSafe) -> Option<T> {
    std::panic::catch_unwind(work).ok().flatten()
}

pub fn naga_spirv(shader: &Shader) -> Option<Vec<u32>> {
    refusing_panics(|| {
        let (module, info, _) = naga_module(shader)?;
        spv::write_vec(&module, &info, &spv::Options::default(), None).ok().filter(|words| !words.is_empty())
    })
}

pub fn naga_glsl(shader: &Shader) -> Option<String> {
    refusing_panics(|| {
        let (module, info, shader_stage) = naga_module(shader)?;
        let options = glsl::Options { version: glsl::Version::Desktop(450), ..glsl::Options::default() };
        let pipeline =
            glsl::PipelineOptions { shader_stage, entry_point: "main".to_owned(), multiview: None };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
            .ok()?
            .write()
            .ok()?;
        (!text.is_empty()).then_some(text)
    })
}

pub fn naga_wgsl(shader: &Shader) -> Option<String> {
    refusing_panics(|| {
        let (module, info, _) = naga_module(shader)?;
        wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).ok()
    })
}

pub fn naga_hlsl(shader: &Shader) -> Option<String> {
    refusing_panics(|| {
        let ((module, info, _), mut text) = (naga_module(shader)?, String::new());
        let (options, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
        hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).ok()?;
        Some(text)
    })
}

pub fn naga_msl(shader: &Shader) -> Option<String> {
    refusing_panics(|| {
        let (module, info, _) = naga_module(shader)?;
        let options = msl::Options { lang_version: (2, 4), ..msl::Options::default() };
        msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).ok().map(|it| it.0)
    })
}

/// A context for the shader's version, if that is one of the old ones that games use glslopt for.
pub fn glslopt_context(shader: &Shader) -> Option<glslopt::Context> {
    let version = shader.text.lines().find_map(|line| line.trim().strip_prefix("#version"));
    Some(glslopt::Context::new(match version.and_then(|rest| rest.split_whitespace().next()) {
        None | Some("110" | "120") => glslopt::Target::OpenGl,
        Some("100") => glslopt::Target::OpenGles20,
        Some("300") => glslopt::Target::OpenGles30,
        Some(_) => return None,
    }))
}

pub fn glslopt(context: &glslopt::Context, shader: &Shader) -> Option<String> {
    let stage = match shader.stage {
        Stage::Vertex => glslopt::ShaderType::Vertex,
        Stage::Fragment => glslopt::ShaderType::Fragment,
        _ => return None,
    };
    let optimized = context.optimize(stage, shader.text.clone());
    optimized.get_output().ok().filter(|text| optimized.get_status() && !text.is_empty()).map(str::to_owned)
}
