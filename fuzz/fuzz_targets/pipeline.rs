//! The whole pipeline, for each language.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (compiler, source) = glkiln_fuzz::shader(data);
    glkiln_fuzz::compile(&compiler, source);
});
