//! The whole pipeline, for each language.

#![no_main]

use glkiln::{OutputOptions, Target};
use glkiln_fuzz::{accept, shader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    use Target::{Hlsl, Msl, Source, Spirv, WebGl1, WebGl2, Wgsl};
    let (compiler, source) = shader(data);
    if let Some(program) = accept(compiler.load_for(&[source], Spirv)) {
        for target in [Source, WebGl1, WebGl2, Spirv, Wgsl, Hlsl, Msl] {
            let mut options = OutputOptions::new(target);
            (options.reflect, options.vulkan_version) = (true, "vulkan1.3".parse().unwrap());
            accept(program.compile(&options));
        }
    }
});
