//! A cook's view of the disk: each include is looked up once, and named from the manifest's folder.
//!
//! Such names make the output the same wherever the project lies, and from wherever it is cooked.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::manifest::Settings;
use crate::source::{FileLoader, Include, Loader, SourceText};
use crate::support::lock;

/// An `#include` directive.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Request {
    from: Arc<str>,
    path: Arc<str>,
    system: bool,
}

impl From<&Include<'_>> for Request {
    fn from(include: &Include<'_>) -> Request {
        Request { from: include.from.into(), path: include.path.into(), system: include.system }
    }
}

/// The includes that a compile asked for, each with the digest of the name and text that it got.
///
/// Asking again notices not only an edit, but also a new file that is found before the old.
pub(super) type Reads = Vec<(Request, Option<Digest>)>;

type Found = Result<(SourceText, Digest), Arc<io::Error>>;

/// Finds includes for one list of folders.
pub(super) struct Search {
    root: PathBuf,
    folders: Vec<String>,
    loader: FileLoader,
    /// It stands for that of each request, so that one reading serves them all.
    most_bytes: usize,
    found: Mutex<FxHashMap<Request, Found>>,
}

impl Search {
    /// `root` is the manifest's folder, in canonical form.
    pub fn new(root: &Path, settings: &Settings) -> Search {
        let folders = || settings.include.iter().map(|folder| root.join(folder));
        let mut loader = FileLoader::new(folders());
        if settings.confine_includes {
            loader = loader.confine_to(folders().chain([root.to_owned()]));
        }
        Search {
            root: root.to_owned(),
            folders: settings.include.clone(),
            loader,
            most_bytes: settings.input.limits.source_bytes,
            found: Mutex::default(),
        }
    }

    fn find(&self, request: &Request) -> Found {
        // The lock is held while the file is read, so that every compile of one cook sees the same text.
        let mut found = lock(&self.found);
        if let Some(known) = found.get(request) {
            return known.clone();
        }
        let from = self.root.join(&*request.from);
        let include = Include {
            path: &request.path,
            from: &from.to_string_lossy(),
            system: request.system,
            most_bytes: self.most_bytes,
        };
        let result = self.loader.load(&include).map_err(Arc::new).map(|file| {
            let file = SourceText { name: name_from(&self.root, Path::new(&*file.name)).into(), ..file };
            let digest = Digest::of_parts([&*file.name, &*file.text]);
            (file, digest)
        });
        found.insert(request.clone(), result.clone());
        result
    }

    pub fn still_gives(&self, reads: &Reads) -> bool {
        reads.iter().all(|(request, digest)| self.find(request).ok().map(|found| found.1) == *digest)
    }

    /// Adds the files that were found, and the other paths at which each was, or would have been, sought.
    pub fn list_paths(&self, inputs: &mut BTreeSet<PathBuf>, candidates: &mut BTreeSet<PathBuf>) {
        for (request, found) in lock(&self.found).iter() {
            inputs.extend(found.iter().map(|(file, _)| PathBuf::from(&*file.name)));
            let folders =
                Path::new(&*request.from).parent().into_iter().chain(self.folders.iter().map(Path::new));
            candidates.extend(folders.map(|folder| folder.join(&*request.path)));
        }
    }
}

impl Loader for Search {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        text_of(self.find(&include.into()))
    }
}

fn text_of(found: Found) -> io::Result<SourceText> {
    found.map(|(file, _)| file).map_err(|error| io::Error::new(error.kind(), error.to_string()))
}

/// Notes what one compile reads.
pub(super) struct Recorder {
    search: Arc<Search>,
    reads: Mutex<Reads>,
}

impl Recorder {
    pub fn new(search: &Arc<Search>, earlier: Reads) -> Arc<Recorder> {
        Arc::new(Recorder { search: search.clone(), reads: Mutex::new(earlier) })
    }

    pub fn take(&self) -> Reads {
        std::mem::take(&mut *lock(&self.reads))
    }
}

impl Loader for Recorder {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let request = include.into();
        let found = self.search.find(&request);
        lock(&self.reads).push((request, found.as_ref().ok().map(|found| found.1)));
        text_of(found)
    }
}

/// The path from `root` to `path`, with `/` between its parts on every system.
pub(super) fn name_from(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).join("/")
}
