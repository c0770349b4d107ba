//! `kiln.toml`: the programs to cook, their variants and their targets.

mod item;
mod read;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
pub(crate) use settings::{Settings, with_keys};

use super::error::AtPath;
use super::{Axis, CookError, Shard, Variant};
use crate::diagnostic::{Diagnostic, Report};
use crate::source::{Interner, SourceFile, SourceMap, SourceText, Span};

/// A `kiln.toml` that has been read and checked.
#[derive(Clone, Debug)]
pub struct Manifest {
    path: PathBuf,
    text: Arc<str>,
    pub(crate) recipes: Vec<Recipe>,
    pub(super) generate: Generate,
}

/// One program of a manifest.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub name: String,
    /// Paths from the manifest's folder.
    pub sources: Vec<(String, Span)>,
    pub axes: Vec<Axis>,
    pub axis_spans: Vec<Span>,
    /// Each is a list of conditions: the position of an axis, and that of a value on it.
    pub exclude: Vec<Vec<(usize, usize)>>,
    /// Where the names of `keep` are written.
    pub kept: Vec<(String, Span)>,
    /// Where the entries of `spec` are written, each with its value.
    pub specified: Vec<((String, String), Span)>,
    /// One for each target. There is at least one.
    pub targets: Vec<Settings>,
}

/// The names of the source files to generate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Generate {
    pub rust: Option<String>,
    /// The header's. The definitions go beside it.
    pub c: Option<String>,
}

impl Generate {
    /// Whether the name stays inside the output folder on every system, and is safe in an `#include`.
    pub fn is_file_name(name: &str, extension: &str) -> bool {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        // On Windows, `aux.h` is a device, and its absolute path is `\\.\aux`.
        let is_device = || cfg!(windows) && std::path::absolute(name).is_ok_and(|path| !path.ends_with(name));
        name.strip_suffix(extension)
            .is_some_and(|stem| !stem.is_empty() && stem.chars().all(is_plain) && !is_device())
    }
}

impl Manifest {
    /// The name that the command and the language server look for.
    pub const FILE_NAME: &str = "kiln.toml";

    /// Reads a manifest. Its sources are not read until it is cooked.
    pub fn load(path: impl AsRef<Path>) -> Result<Manifest, CookError> {
        let path = path.as_ref();
        Manifest::parse(path, &SourceText::from_bytes("", &std::fs::read(path).at(path)?).text)
    }

    /// Reads a manifest from memory, as if it were the file at `path`.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Manifest, CookError> {
        let path = path.as_ref().to_owned();
        let mut manifest =
            Manifest { path, text: text.into(), recipes: Vec::new(), generate: Generate::default() };
        (manifest.recipes, manifest.generate) =
            read::read(text).map_err(|reports| CookError::Manifest(manifest.diagnose(&reports)))?;
        Ok(manifest)
    }

    /// The path that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The source files of all programs.
    pub fn sources(&self) -> impl Iterator<Item = PathBuf> {
        self.recipes.iter().flat_map(|recipe| &recipe.sources).map(|(name, _)| self.folder().join(name))
    }

    /// The folder that its paths start from. It is empty for the current folder.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn diagnose(&self, reports: &[Report]) -> Vec<Diagnostic> {
        let mut sources = SourceMap::default();
        sources.add_file(SourceFile {
            name: self.path.to_string_lossy().into(),
            text: self.text.clone(),
            included_at: None,
            line_directives: Vec::new(),
            internal: false,
        });
        let names = Interner::default();
        let shown = reports.iter().take(crate::Limits::default().diagnostics);
        shown.map(|report| Diagnostic::new(report, &sources, &names)).collect()
    }
}

impl Recipe {
    /// The variants that are not excluded, in order.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        let all = (0..Variant::count(&self.axes).unwrap_or(0)).map(|number| self.variant(number));
        all.filter(|variant| {
            let holds = |&(axis, value): &(usize, usize)| variant.positions().nth(axis) == Some(value);
            !self.exclude.iter().any(|conditions| conditions.iter().all(holds))
        })
    }

    pub fn variants_in(&self, shard: Option<Shard>) -> impl Iterator<Item = Variant<'_>> {
        self.variants().filter(move |variant| shard.is_none_or(|shard| shard.holds(&self.name, *variant)))
    }

    /// Where the manifest gives a specialisation constant this value: as an axis, or under `spec`.
    pub fn place_of(&self, name: &str, value: &str) -> Option<Span> {
        let axis = self.axes.iter().position(|axis| axis.name == name).map(|at| self.axis_spans[at]);
        let fixed = self.specified.iter().rfind(|((known, set), _)| known == name && set == value);
        axis.or(fixed.map(|(_, span)| *span))
    }

    pub fn variant(&self, number: u32) -> Variant<'_> {
        Variant { axes: &self.axes, number }
    }
}
