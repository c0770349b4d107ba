//! The reader of a cook's `index.json`.

#![no_main]

use glkiln::cook::Index;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok(index) = Index::parse("cooked", json) else { return };
    for entry in index.entries() {
        assert!(!format!("{:?} {}", entry.variant(), entry.target()).is_empty());
        assert!(entry.stages().all(|(_, path)| path.starts_with("cooked")));
    }
});
