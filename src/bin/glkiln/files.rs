//! Reading inputs, and writing outputs so that a failure leaves what was there.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Mutex, PoisonError};

use glkiln::{Include, Loader, SourceText};

use crate::Failure;

pub(crate) const STANDARD_STREAM: &str = "-";

/// Reads a file, or standard input.
pub(crate) fn read(path: &Path, limit: usize) -> Result<SourceText, Failure> {
    let is_stream = path == Path::new(STANDARD_STREAM);
    let name = if is_stream { "<stdin>".to_owned() } else { SourceText::name_of(path) };
    let text = match is_stream {
        true => SourceText::read(&*name, io::stdin(), limit),
        false => File::open(path).and_then(|file| SourceText::read(&*name, file, limit)),
    };
    text.map_err(|error| Failure::usage(format!("cannot read {name}: {error}")))
}

/// The folder that a file lies in, in a form that can be opened.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Remembers which files a loader gave out.
pub(crate) struct Recorder {
    loader: Box<dyn Loader>,
    names: Mutex<Vec<PathBuf>>,
}

impl Recorder {
    pub(crate) fn new(loader: Box<dyn Loader>) -> Recorder {
        Recorder { loader, names: Mutex::default() }
    }

    /// `sources`, then their includes, each once.
    pub(crate) fn inputs(&self, sources: &[PathBuf]) -> Vec<PathBuf> {
        let names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        let mut seen = HashSet::from([Path::new(STANDARD_STREAM)]);
        sources.iter().chain(&*names).filter(|name| seen.insert(name)).cloned().collect()
    }
}

impl Loader for Recorder {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let file = self.loader.load(include)?;
        self.names.lock().unwrap_or_else(PoisonError::into_inner).push(PathBuf::from(&*file.name));
        Ok(file)
    }
}

/// Writes every file in full before it replaces any. None may be one of `inputs`.
pub(crate) fn write_all(files: &[(PathBuf, impl AsRef<[u8]>)], inputs: &[PathBuf]) -> Result<(), Failure> {
    let cannot =
        |path: &Path, error: io::Error| Failure::usage(format!("cannot write {}: {error}", path.display()));
    let real = |path: &Path| fs::canonicalize(path).ok();
    let mut ready = Vec::new();
    for (path, bytes) in files {
        if folder_of(path).is_file() {
            return Err(cannot(folder_of(path), io::ErrorKind::NotADirectory.into()));
        }
        fs::create_dir_all(folder_of(path)).map_err(|error| cannot(folder_of(path), error))?;
        let existing = real(path);
        if existing.is_some() && inputs.iter().any(|input| real(input) == existing) {
            return Err(Failure::usage(format!(
                "the output {} is one of the inputs: choose another with -o",
                path.display()
            )));
        }
        if is_device(path) {
            // Windows cannot truncate a device.
            let device = File::options().write(true).open(path);
            device.and_then(|mut it| it.write_all(bytes.as_ref())).map_err(|error| cannot(path, error))?;
            continue;
        }
        let destination = existing.unwrap_or_else(|| path.clone());
        let stage = || {
            let mut file =
                tempfile::Builder::new().make_in(folder_of(&destination), |path| File::create_new(path))?;
            file.as_file_mut().write_all(bytes.as_ref())?;
            Ok(file.into_temp_path())
        };
        ready.push((stage().map_err(|error| cannot(path, error))?, destination));
    }
    for (mut file, destination) in ready {
        // Unlike `persist`, this takes Windows's long paths.
        fs::rename(&file, &destination).map_err(|error| cannot(&destination, error))?;
        file.disable_cleanup(true);
    }
    Ok(())
}

/// A device or a pipe is written to, and never replaced. Windows has no metadata for `NUL`, which is `\\.\NUL`.
fn is_device(path: &Path) -> bool {
    let names_device = |part: Component<'_>| matches!(part, Component::Prefix(it) if matches!(it.kind(), Prefix::DeviceNS(_)));
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
        || cfg!(windows)
            && std::path::absolute(path).is_ok_and(|path| path.components().next().is_some_and(names_device))
}
