//! The command lines of glslc and glslang, a word on each line. They run on files that are only in memory.

#![no_main]
#![allow(dead_code)]

#[path = "../../src/bin/glkiln/files.rs"]
mod disk;
#[path = "../../src/bin/glkiln/drop_in/mod.rs"]
mod drop_in;
#[path = "../../src/bin/glkiln/failure.rs"]
mod failure;
#[path = "../../src/bin/glkiln/options.rs"]
mod options;
#[path = "../../src/bin/glkiln/terminal.rs"]
mod terminal;

use failure::Failure;

mod files {
    use std::path::{Path, PathBuf};

    use glkiln::SourceText;

    use crate::Failure;
    pub(crate) use crate::disk::{Recorder, STANDARD_STREAM};

    const SHADER: &str = "#version 450
#ifndef A
#define A 1
#endif
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler smoothly;
layout(binding = 2) uniform Block { vec2 at[A + 1]; };
layout(binding = 3) buffer Result { vec4 result; };
void main() { result = max(textureLod(sampler2D(image, smoothly), at[0], 0.0), float(gl_MaxDrawBuffers)); }";

    pub(crate) fn read(path: &Path, _: usize) -> Result<SourceText, Failure> {
        Ok(SourceText::new(SourceText::name_of(path), SHADER))
    }

    pub(crate) fn write_all(_: &[(PathBuf, Vec<u8>)], _: &[PathBuf]) -> Result<(), Failure> {
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let words: Vec<String> = text.split('\n').map(str::to_owned).collect();
    _ = (drop_in::glslc::run(&words), drop_in::glslang::run(&words));
});
