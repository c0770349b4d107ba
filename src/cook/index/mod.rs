//! `index.json`: from program, variant and target to files and reflection.

mod format;

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::digest::{Digest, FileName};
use super::error::AtPath;
use super::manifest::Generate;
use super::{Axis, CookError, Shard, Value, Variant};
use crate::language::Stage;
use crate::reflect::Reflection;
use crate::target::Target;

/// What a cook made.
///
/// ```no_run
/// use glkiln::{Stage, Target, cook::Index};
///
/// let index = Index::load("cooked")?;
/// let lit = index.find("lit", &[("SKINNED", 1.into()), ("use_fog", false.into())], Target::Spirv);
/// let lit = lit.expect("the manifest has this variant");
/// let vertex = std::fs::read(lit.path(Stage::Vertex).expect("it has a vertex stage"))?;
/// let blocks = lit.reflection()?.blocks;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub(super) folder: PathBuf,
    pub(super) shard: Option<ShardHeader>,
    /// In order of name.
    pub(super) programs: Vec<Cooked>,
}

/// What a merge needs to know of one shard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ShardHeader {
    #[serde(flatten)]
    pub shard: Shard,
    /// Of the compiler's version, the options and the sources, which all shards of one cook share.
    pub inputs: Digest,
    /// Whether every job succeeded.
    pub complete: bool,
    pub generate: Generate,
}

/// One program's part of an index.
#[derive(Clone, Debug)]
pub(super) struct Cooked {
    pub name: String,
    pub axes: Vec<Axis>,
    /// In order of variant, then target.
    pub rows: Vec<Row>,
}

/// The stages in pipeline order, then the reflection.
pub(super) type Files = SmallVec<[FileName; 3]>;

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub variant: u32,
    pub target: Target,
    pub files: Files,
}

impl Row {
    pub fn key(&self) -> (u32, Target) {
        (self.variant, self.target)
    }

    pub fn stages(&self) -> impl Iterator<Item = (Stage, FileName)> {
        self.files.iter().filter_map(|file| Some((file.stage()?, *file)))
    }

    pub fn shaders_of(&self, stage: Stage) -> impl Iterator<Item = FileName> {
        self.files.iter().copied().filter(move |file| file.stage() == Some(stage))
    }

    pub fn reflection(&self) -> FileName {
        self.files[self.files.len() - 1]
    }
}

impl Index {
    /// The name of the index in an output folder.
    pub const FILE_NAME: &str = "index.json";
    /// The version of the format. It changes when a field is removed or changes its meaning.
    pub const VERSION: u32 = 1;

    /// Reads the index of an output folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Index, CookError> {
        let path = folder.as_ref().join(Index::FILE_NAME);
        Index::parse(folder, &fs::read(&path).at(&path)?)
    }

    /// Reads an index from memory, as if it lay in `folder`.
    pub fn parse(folder: impl AsRef<Path>, json: &[u8]) -> Result<Index, CookError> {
        let folder = folder.as_ref();
        let index = format::read(json).at(&folder.join(Index::FILE_NAME))?;
        Ok(Index { folder: folder.to_owned(), ..index })
    }

    /// The names of the programs, in order.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().map(|program| &*program.name)
    }

    /// A program's axes.
    pub fn axes(&self, program: &str) -> Option<&[Axis]> {
        Some(&self.program(program)?.axes)
    }

    /// Looks a variant up. `values` names every axis of the program, in any order, and nothing else.
    pub fn find(&self, program: &str, values: &[(&str, Value)], target: Target) -> Option<Entry<'_>> {
        let program = self.program(program).filter(|program| program.axes.len() == values.len())?;
        let value_of = |axis: &str| values.iter().find(|(name, _)| *name == axis).map(|(_, value)| value);
        let variant = Variant::find(&program.axes, value_of)?;
        let position = program.rows.binary_search_by_key(&(variant.number, target), Row::key).ok()?;
        Some(Entry { folder: &self.folder, program, row: &program.rows[position] })
    }

    /// Every variant of every program, for every target.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let folder = &self.folder;
        self.programs
            .iter()
            .flat_map(move |program| program.rows.iter().map(move |row| Entry { folder, program, row }))
    }

    pub(super) fn program(&self, name: &str) -> Option<&Cooked> {
        Some(&self.programs[self.programs.binary_search_by(|program| (*program.name).cmp(name)).ok()?])
    }

    /// With repeats.
    pub(super) fn files(&self) -> impl Iterator<Item = FileName> {
        self.programs.iter().flat_map(|program| &program.rows).flat_map(|row| row.files.iter().copied())
    }
}

/// One variant of one program, for one target.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    folder: &'a Path,
    program: &'a Cooked,
    row: &'a Row,
}

impl<'a> Entry<'a> {
    /// The program's name.
    pub fn program(self) -> &'a str {
        &self.program.name
    }

    /// The values of its axes.
    pub fn variant(self) -> Variant<'a> {
        Variant { axes: &self.program.axes, number: self.row.variant }
    }

    /// What it was compiled to.
    pub fn target(self) -> Target {
        self.row.target
    }

    /// Each stage and its file, in pipeline order. Equal stages share a file, so a path can key a cache.
    /// A ray-tracing stage may come several times, in the order of the reflection's entry points.
    pub fn stages(self) -> impl Iterator<Item = (Stage, PathBuf)> + 'a {
        self.row.stages().map(|(stage, file)| (stage, self.folder.join(file.to_string())))
    }

    /// The file of one stage, if the program has that stage.
    pub fn path(self, stage: Stage) -> Option<PathBuf> {
        self.stages().find(|(known, _)| *known == stage).map(|(_, path)| path)
    }

    /// Reads the reflection.
    pub fn reflection(self) -> Result<Reflection, CookError> {
        let path = self.folder.join(self.row.reflection().to_string());
        serde_json::from_slice(&fs::read(&path).at(&path)?).at(&path)
    }
}

impl std::fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}) for {}", self.program(), self.variant(), self.target())
    }
}
