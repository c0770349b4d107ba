//! The pipeline, with `GL_EXT_spirv_intrinsics` on whatever the input says.

#![no_main]

const START: &[u8] = b"#version 460\n#extension GL_EXT_spirv_intrinsics : enable\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (compiler, source) = glkiln_fuzz::shader(&[START, data].concat());
    glkiln_fuzz::compile(&compiler, source);
});
