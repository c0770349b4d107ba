//! What the fuzz targets share.

use std::sync::Arc;

use glkiln::{Compiler, Error, ErrorKind, InputOptions, MemoryLoader, Source, SourceText, Stage};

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
    // Lower limits are reached by the same code, and sooner.
    let mut options = InputOptions::default();
    options.limits.macro_tokens = 50_000;
    options.limits.source_bytes = 100_000;
    let compiler = Compiler::new(options).with_loader(Arc::new(includes));
    let stage = STAGES[data.len() % STAGES.len()].parse::<Stage>().unwrap();
    (compiler, Source::from(text).with_stage(stage))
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
