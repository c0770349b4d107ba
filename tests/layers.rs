//! A module uses only those that stand before it in `docs/architecture.md`.

mod common;

use common::{read_tree, repository};

/// Each may use those in the rows above it, and those in its own row.
const LAYERS: &[&[&str]] = &[
    &["support", "source", "diagnostic"],
    &["language", "target"],
    &["types"],
    &["builtins"],
    &["ast"],
    &["preprocess"],
    &["parse"],
    &["constant"],
    &["analysis"],
    &["resolve"],
    &["rewrite"],
    &["interface"],
    &["validate"],
    &["link"],
    &["optimize"],
    &["lower"],
    &["names"],
    &["reflect"],
    &["back"],
    &["compiler"],
    &["api"],
    &["cook"],
    &["lsp"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

#[test]
fn no_module_reaches_up() {
    let mut faults = Vec::new();
    for (path, bytes) in read_tree(&repository().join("src")) {
        let module = path.split(['/', '.']).next().unwrap();
        if matches!(module, "lib" | "bin") || path.ends_with("tests.rs") {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod").next().unwrap();
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for rest in line.split("crate::").skip(1) {
                let is_word = |c: char| c.is_alphanumeric() || c == '_';
                let count = if rest.starts_with('{') { usize::MAX } else { 1 };
                let used = rest.split(|c| !is_word(c)).filter(|word| !word.is_empty()).take(count);
                faults.extend(
                    used.filter(|used| layer(used) > Some(own)).map(|used| format!("{path} uses {used}")),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
