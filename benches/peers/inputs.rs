//! Finds the shaders to time.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use glkiln::Stage;

use crate::Result;

pub struct Shader {
    pub name: String,
    pub stage: Stage,
    /// With its includes in place, since the peers read no files.
    pub text: String,
}

pub fn read(inputs: &[PathBuf]) -> Result<Vec<Shader>> {
    let mut paths = BTreeSet::new();
    for input in inputs {
        collect(input, &mut paths).map_err(|error| format!("{}: {error}", input.display()))?;
    }
    let mut shaders = Vec::new();
    for path in paths {
        let name = path.to_string_lossy().into_owned();
        if let Some(stage) = Stage::from_file_name(&name) {
            shaders.push(Shader { name, stage, text: with_includes(&path, &mut BTreeSet::new())? });
        }
    }
    Ok(shaders)
}

fn collect(input: &Path, paths: &mut BTreeSet<PathBuf>) -> Result<()> {
    if input.is_dir() {
        for entry in fs::read_dir(input)? {
            let path = entry?.path();
            if path.is_dir() { collect(&path, paths)? } else { _ = paths.insert(path) }
        }
    } else if Stage::from_file_name(&input.to_string_lossy()).is_some() {
        paths.insert(input.to_owned());
    } else {
        // A list names files from its own folder or from one above it.
        let list = fs::read_to_string(input)?;
        let names = list.lines().filter_map(|line| line.split('\t').next());
        paths
            .extend(names.filter_map(|name| {
                input.ancestors().skip(1).map(|it| it.join(name)).find(|it| it.is_file())
            }));
    }
    Ok(())
}

/// Each file is included once, as if it had `#pragma once`.
fn with_includes(path: &Path, seen: &mut BTreeSet<PathBuf>) -> Result<String> {
    let mut text = String::new();
    for line in String::from_utf8_lossy(&fs::read(path)?).split_inclusive('\n') {
        match line.trim().strip_prefix("#include \"").and_then(|rest| rest.strip_suffix('"')) {
            Some(name) => {
                let included = path.with_file_name(name);
                if seen.insert(included.clone()) {
                    text += &with_includes(&included, seen)?;
                }
            }
            None if line.trim() == "#pragma once" => {}
            None => text += line,
        }
    }
    Ok(text)
}
