//! How `#include` reaches text. The compiler reads nothing except through a [`Loader`].

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// The text of a file, and the name that diagnostics give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceText {
    /// The file's name. Two texts with one name are one file to `#pragma once`.
    pub name: Arc<str>,
    /// The file's contents.
    pub text: Arc<str>,
    /// What `#pragma once` knows it by. For a file on disk it is the path with links resolved.
    pub(crate) identity: Arc<str>,
}

impl SourceText {
    /// Names a text.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> SourceText {
        let name = name.into();
        SourceText { identity: name.clone(), name, text: text.into() }
    }

    /// Decodes a file: UTF-8, or UTF-16 with a byte-order mark. The mark is no part of the text. Bytes that
    /// do not decode are replaced, which is harmless inside comments.
    pub fn from_bytes(name: impl Into<Arc<str>>, bytes: &[u8]) -> SourceText {
        SourceText::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Reads and decodes a file. Of a text longer than `most_bytes` it takes only enough to be refused.
    pub fn read(name: impl Into<Arc<str>>, file: impl Read, most_bytes: usize) -> io::Result<SourceText> {
        // Room for most shaders, so that one read takes the file.
        let mut bytes = Vec::with_capacity(1 << 15);
        // Decoding may halve the length, and drops the mark.
        file.take((most_bytes as u64).saturating_add(2).saturating_mul(2)).read_to_end(&mut bytes)?;
        Ok(SourceText::from_bytes(name, &bytes))
    }

    /// The name of the file at `path`. It has `/` between its parts, so that output is the same on every system.
    pub fn name_of(path: &Path) -> String {
        let is_verbatim = |part| matches!(part, Component::Prefix(prefix) if prefix.kind().is_verbatim());
        let name = path.to_string_lossy();
        // After Windows's `\\?\`, a `/` is no separator.
        if cfg!(windows) && !path.components().any(is_verbatim) {
            name.replace('\\', "/")
        } else {
            name.into()
        }
    }
}

/// One `#include` directive, or one `import`, whose path is that of the module's file: `a/b.glsl` for `a.b`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// The path between the quotes or angle brackets, with each `\` made a `/`.
    pub path: &'a str,
    /// The name of the file that holds the directive.
    pub from: &'a str,
    /// Whether the path stood in angle brackets.
    pub system: bool,
    /// A longer text will be refused, so a loader need not read all of it. See [`SourceText::read`].
    pub most_bytes: usize,
}

impl Include<'_> {
    /// Where the file may be, in order: beside the including file, then in each folder.
    fn candidates<'a>(&'a self, folders: &'a [PathBuf]) -> impl Iterator<Item = PathBuf> {
        let beside = Path::new(self.from).parent().filter(|_| !self.system);
        beside.into_iter().chain(folders.iter().map(PathBuf::as_path)).map(|folder| folder.join(self.path))
    }
}

/// `path` without its `.` parts, and with each `..` taken against the part before it.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

/// Finds the text for an `#include`.
pub trait Loader: Send + Sync {
    /// Returns the file, or why it cannot be had.
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText>;
}

/// Refuses every `#include`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Loader for NoIncludes {
    fn load(&self, _: &Include<'_>) -> io::Result<SourceText> {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "includes are turned off"))
    }
}

/// Serves includes from memory. Names are paths: a file is looked for beside the including file, and then
/// by its whole name.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: HashMap<PathBuf, SourceText>,
}

impl MemoryLoader {
    /// Adds a file, in place of any with the same name.
    pub fn insert(&mut self, file: SourceText) {
        self.files.insert(normalize(Path::new(&*file.name)), file);
    }

    /// The file at `path`, which must be normalised.
    pub(crate) fn get(&self, path: &Path) -> Option<&SourceText> {
        self.files.get(path)
    }
}

impl Loader for MemoryLoader {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let found =
            include.candidates(&[PathBuf::new()]).find_map(|path| self.get(&normalize(&path)).cloned());
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Reads includes from disk: beside the including file, then in each include folder.
#[derive(Clone, Debug, Default)]
pub struct FileLoader {
    folders: Vec<PathBuf>,
    /// With links resolved.
    roots: Option<Vec<PathBuf>>,
    /// Texts that stand in for files on disk, as an editor's buffers do.
    pub(crate) unsaved: MemoryLoader,
}

impl FileLoader {
    /// A loader that searches these folders, in order.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> FileLoader {
        FileLoader { folders: folders.into_iter().map(Into::into).collect(), ..FileLoader::default() }
    }

    /// Reads only files that lie under one of `roots` once links and `..` are resolved. The error for any
    /// other path is the same whether or not a file is there. A root that does not exist admits nothing.
    #[must_use]
    pub fn confine_to(self, roots: impl IntoIterator<Item = impl AsRef<Path>>) -> FileLoader {
        let roots = roots.into_iter().filter_map(|root| root.as_ref().canonicalize().ok());
        FileLoader { roots: Some(roots.collect()), ..self }
    }

    fn admits(&self, real: &Path) -> bool {
        real.is_file()
            && self.roots.as_ref().is_none_or(|roots| roots.iter().any(|root| real.starts_with(root)))
    }
}

impl Loader for FileLoader {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        for path in include.candidates(&self.folders) {
            let normal = normalize(&path);
            if let Some(text) = self.unsaved.get(&normal) {
                return Ok(text.clone());
            }
            let Some(real) = path.canonicalize().ok().filter(|real| self.admits(real)) else { continue };
            // After a link to a folder, `..` leads somewhere else than the shorter name would.
            let same = normal == path || normal.canonicalize().is_ok_and(|other| other == real);
            let name = SourceText::name_of(if same { &normal } else { &path });
            let text = SourceText::read(name, File::open(&real)?, include.most_bytes)?;
            return Ok(SourceText { identity: real.to_string_lossy().into(), ..text });
        }
        Err(match self.roots {
            Some(_) => {
                io::Error::new(io::ErrorKind::PermissionDenied, "no such file is in the permitted folders")
            }
            None => {
                let tried: Vec<String> =
                    include.candidates(&self.folders).map(|path| SourceText::name_of(&path)).collect();
                io::Error::new(io::ErrorKind::NotFound, format!("there is no file {}", tried.join(" or ")))
            }
        })
    }
}
