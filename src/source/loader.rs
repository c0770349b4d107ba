//! How `#include` reaches text. The compiler reads nothing except through a [`Loader`].

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

/// The text of a file, and the name that diagnostics give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceText {
    /// The file's name. Two texts with one name are one file to `#pragma once`.
    pub name: Arc<str>,
    /// The file's contents.
    pub text: Arc<str>,
}

impl SourceText {
    /// Names a text.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> SourceText {
        SourceText { name: name.into(), text: text.into() }
    }

    /// Decodes a file. Bytes that are not UTF-8 are replaced, which is harmless inside comments.
    pub fn from_bytes(name: impl Into<Arc<str>>, bytes: &[u8]) -> SourceText {
        SourceText::new(name, String::from_utf8_lossy(bytes))
    }
}

/// One `#include` directive.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// The path between the quotes or angle brackets.
    pub path: &'a str,
    /// The name of the file that holds the directive.
    pub from: &'a str,
    /// Whether the path stood in angle brackets.
    pub system: bool,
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

/// Serves includes from memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: HashMap<Arc<str>, SourceText>,
}

impl MemoryLoader {
    /// Adds a file.
    pub fn insert(&mut self, file: SourceText) {
        self.files.insert(file.name.clone(), file);
    }
}

impl Loader for MemoryLoader {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        self.files.get(include.path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Reads includes from disk: beside the including file, then in each include folder.
#[derive(Clone, Debug, Default)]
pub struct FileLoader {
    folders: Vec<PathBuf>,
}

impl FileLoader {
    /// A loader that searches these folders, in order.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> FileLoader {
        FileLoader { folders: folders.into_iter().map(Into::into).collect() }
    }
}

impl Loader for FileLoader {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let beside = std::path::Path::new(include.from).parent().filter(|_| !include.system);
        let path = (beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path)))
            .map(|folder| folder.join(include.path))
            .find(|path| path.is_file())
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(SourceText::from_bytes(path.to_string_lossy(), &std::fs::read(&path)?))
    }
}
