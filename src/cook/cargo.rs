//! Cooking from a build script.

use std::path::{Path, PathBuf};

use super::{CookError, CookOptions, Manifest};

/// Cooks a manifest from `build.rs`, and tells cargo which files to watch.
///
/// The output goes to `$OUT_DIR/NAME`, with Rust code in `NAME.rs` inside it. `NAME` is the stem of
/// `generate.rust` in the manifest, and by default `shaders`. Diagnostics are given to cargo, and an error
/// fails the build.
///
/// ```no_run
/// // In build.rs:
/// glkiln::cook::build("shaders/kiln.toml");
/// ```
///
/// ```text
/// mod shaders {
///     include!(concat!(env!("OUT_DIR"), "/shaders/shaders.rs"));
/// }
/// ```
pub fn build(manifest: impl AsRef<Path>) {
    if let Err(error) = try_build(manifest.as_ref()) {
        tell("error", &error.to_string());
    }
}

fn try_build(path: &Path) -> Result<(), CookError> {
    let not_a_script =
        || CookError::Refused("OUT_DIR is not set: call `glkiln::cook::build` from build.rs".to_owned());
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or_else(not_a_script)?);
    let mut manifest = Manifest::load(path)?;
    let folder = out
        .join(manifest.generate.rust.get_or_insert_with(|| "shaders.rs".to_owned()).trim_end_matches(".rs"));
    let threads = std::env::var("NUM_JOBS").ok().and_then(|count| count.parse().ok());
    let summary = manifest.cook(folder, &CookOptions { threads, shard: None }, |_| {})?;
    for input in &summary.inputs {
        tell("rerun-if-changed", &input.to_string_lossy());
    }
    for diagnostic in &summary.diagnostics {
        tell(if diagnostic.is_error() { "error" } else { "warning" }, &diagnostic.to_string());
    }
    Ok(())
}

/// Each line gets the prefix, so that no text of the user's can be read as an instruction of its own.
fn tell(key: &str, text: &str) {
    for line in text.lines() {
        println!("cargo::{key}={line}");
    }
}
