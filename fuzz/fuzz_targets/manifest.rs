//! The reader of `kiln.toml`.

#![no_main]

use glkiln::cook::Manifest;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = Manifest::parse("kiln.toml", text) {
        assert!(!error.to_string().is_empty());
    }
});
