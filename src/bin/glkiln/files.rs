//! Reading inputs, and writing outputs so that a failure leaves what was there.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use glkiln::{Include, Loader, SourceText};

use crate::Failure;

pub(crate) const STANDARD_STREAM: &str = "-";

/// Reads a file, or standard input. One byte past `limit` is enough for the compiler to refuse it.
pub(crate) fn read(path: &Path, limit: usize) -> Result<SourceText, Failure> {
    // Room for most shaders, so that one read takes the file.
    let mut bytes = Vec::with_capacity(1 << 15);
    let limit = (limit as u64).saturating_add(1);
    let (name, result) = if path == Path::new(STANDARD_STREAM) {
        ("<stdin>".into(), io::stdin().take(limit).read_to_end(&mut bytes))
    } else {
        (path.to_string_lossy(), File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)))
    };
    result.map_err(|error| Failure::usage(format!("cannot read {name}: {error}")))?;
    Ok(SourceText::from_bytes(name, &bytes))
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
        // A device or a pipe is written to, and never replaced.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            fs::write(path, bytes).map_err(|error| cannot(path, error))?;
            continue;
        }
        let destination = existing.unwrap_or_else(|| path.clone());
        let stage = || {
            let mut file =
                tempfile::Builder::new().make_in(folder_of(&destination), |path| File::create_new(path))?;
            file.as_file_mut().write_all(bytes.as_ref())?;
            Ok(file)
        };
        ready.push((stage().map_err(|error| cannot(path, error))?, destination));
    }
    for (file, destination) in ready {
        file.persist(&destination).map_err(|error| cannot(&destination, error.error))?;
    }
    Ok(())
}
