//! What the fuzz targets share.

use std::sync::Arc;

use glkiln::{
    Compiler, Error, ErrorKind, InputOptions, MemoryLoader, OutputOptions, Source, SourceText, Stage, Target,
};

const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit", "rchit",
    "rmiss", "rcall",
];
const BASE: &str = "virtual const int count = 2;
private float gain() { return 2.0; }
struct Light { vec3 color[count]; };
virtual vec3 shade(Light light) { return light.color[0] * gain(); }
virtual float missing();";

/// The input as a shader that can include itself, as `a`, and import a small module, `base`. Its length picks
/// the stage.
pub fn shader(data: &[u8]) -> (Compiler, Source) {
    let text = SourceText::from_bytes("a", data);
    let mut includes = MemoryLoader::default();
    includes.insert(text.clone());
    includes.insert(SourceText::new("base.glsl", BASE));
    let stage = STAGES[data.len() % STAGES.len()].parse::<Stage>().unwrap();
    (compiler(includes), Source::from(text).with_stage(stage))
}

/// A compiler with lower limits, which are reached by the same code, and sooner.
pub fn compiler(includes: MemoryLoader) -> Compiler {
    let mut options = InputOptions::default();
    options.limits.macro_tokens = 50_000;
    options.limits.source_bytes = 100_000;
    Compiler::new(options).with_loader(Arc::new(includes))
}

/// Takes a source through the whole pipeline, to each language.
pub fn compile(compiler: &Compiler, source: Source) {
    use Target::{Hlsl, Msl, Spirv, WebGl1, WebGl2, Wgsl};
    if let Some(program) = accept(compiler.load_for(&[source], Spirv)) {
        for target in [Target::Source, WebGl1, WebGl2, Spirv, Wgsl, Hlsl, Msl] {
            let mut options = OutputOptions::new(target);
            (options.reflect, options.vulkan_version) = (true, "vulkan1.3".parse().unwrap());
            accept(program.compile(&options));
        }
    }
}

/// Any error will do, if it can be shown and is not the compiler's own.
pub fn accept<T>(result: Result<T, Error>) -> Option<T> {
    result
        .inspect_err(|error| {
            let shown = error.to_string();
            assert!(error.kind() != ErrorKind::Internal && !shown.is_empty(), "{shown}");
        })
        .ok()
}
