//! The whole pipeline, for old and new GLSL and for SPIR-V.

#![no_main]

use glkiln::{OutputOptions, Target};
use glkiln_fuzz::{accept, shader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (compiler, source) = shader(data);
    if let Some(program) = accept(compiler.load(&[source])) {
        for target in [Target::Source, Target::WebGl1, Target::WebGl2, Target::Spirv] {
            let mut options = OutputOptions::new(target);
            options.reflect = true;
            accept(program.compile(&options));
        }
    }
});
