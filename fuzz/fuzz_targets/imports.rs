//! Files that import each other, each after a line `//// NAME` as in `tests/cases/`. The first is the program.

#![no_main]

use glkiln::{MemoryLoader, SourceText};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let named = text.split("//// ").filter_map(|part| part.split_once('\n'));
    let files: Vec<SourceText> = named.map(|(name, text)| SourceText::new(name, text)).collect();
    let mut modules = MemoryLoader::default();
    files.iter().for_each(|file| modules.insert(file.clone()));
    if let Some(program) = files.into_iter().next() {
        glkiln_fuzz::compile(&glkiln_fuzz::compiler(modules), program.into());
    }
});
