//! The preprocessor alone.

#![no_main]

use glkiln::Target;
use glkiln_fuzz::{accept, shader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (compiler, source) = shader(data);
    accept(compiler.preprocess(&source, Target::Source));
});
