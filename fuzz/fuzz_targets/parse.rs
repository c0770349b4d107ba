//! The parser, and the resolver and the checks on whatever tree it gives.

#![no_main]

use glkiln_fuzz::{accept, shader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (compiler, source) = shader(data);
    accept(compiler.check(&[source]));
});
