//! What the fuzz targets share.

use std::sync::Arc;

use glkiln::{Compiler, Error, ErrorKind, InputOptions, MemoryLoader, Source, SourceText, Stage};

const STAGES: [Stage; 6] = [
    Stage::Vertex,
    Stage::TessControl,
    Stage::TessEvaluation,
    Stage::Geometry,
    Stage::Fragment,
    Stage::Compute,
];

/// The input as a shader that can include itself, as `a`. Its length picks the stage.
pub fn shader(data: &[u8]) -> (Compiler, Source) {
    let text = SourceText::from_bytes("a", data);
    let mut includes = MemoryLoader::default();
    includes.insert(text.clone());
    // Lower limits are reached by the same code, and sooner.
    let mut options = InputOptions::default();
    options.limits.macro_tokens = 50_000;
    options.limits.source_bytes = 100_000;
    let compiler = Compiler::new(options).with_loader(Arc::new(includes));
    (compiler, Source::from(text).with_stage(STAGES[data.len() % STAGES.len()]))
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
