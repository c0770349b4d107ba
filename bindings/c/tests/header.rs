//! `include/glkiln.h` is what the code gives. `UPDATE_HEADER=1` writes it.

use std::path::Path;

const PREAMBLE: &str = "\
/* glkiln, a GLSL compiler. Generated from bindings/c/src: do not edit.
 *
 * Every function may be called from any thread. Text is UTF-8 and ends with a NUL. A pointer that is not NULL
 * must be valid for the call, and the library keeps none after it. */";

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::default();
    (config.language, config.cpp_compat, config.usize_is_size_t) = (cbindgen::Language::C, true, true);
    (config.header, config.include_guard) = (Some(PREAMBLE.into()), Some("GLKILN_H".into()));
    config.documentation_style = cbindgen::DocumentationStyle::C99;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    let (header, path) = (String::from_utf8(header).unwrap(), folder.join("include/glkiln.h"));
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(header.contains("glkiln_program_compile("));
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), header);
}
