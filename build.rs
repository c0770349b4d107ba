//! Gives the cooker a digest of the compiler's own source, so that it trusts no other compiler's cached output.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// What decides the bytes that the compiler writes.
const SOURCES: [&str; 4] = ["src", "grammar", "Cargo.toml", "Cargo.lock"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_COOK").is_some() {
        let mut hasher = DefaultHasher::new();
        for name in SOURCES.into_iter().filter(|name| Path::new(name).exists()) {
            println!("cargo::rerun-if-changed={name}");
            add(Path::new(name), &mut hasher)?;
        }
        println!("cargo::rustc-env=GLKILN_SOURCE_DIGEST={:016x}", hasher.finish());
    }
    Ok(())
}

/// Line ends are left out, so that shards which were cooked on Windows and on Linux can be merged.
fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.split(|byte| *byte == b'\r').for_each(|part| hasher.write(part));
    } else if path.is_dir() {
        let mut names =
            fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        names.iter().try_for_each(|name| add(&path.join(name), hasher))?;
    }
    Ok(())
}
