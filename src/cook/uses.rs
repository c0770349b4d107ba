//! What a manifest says of one file, for the language server.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Manifest;
use super::plan::{Plan, TargetPlan};
use crate::language::Stage;
use crate::target::{InputOptions, OutputOptions};

/// How one program that reads a file is compiled.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub sources: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub stage: Option<Stage>,
    /// With the macros of the first variant.
    pub input: InputOptions,
    /// With the macros of the last.
    pub last_variant: InputOptions,
    /// One for each target.
    pub outputs: Vec<OutputOptions>,
}

impl Manifest {
    /// The programs whose sources or includes, as they are on disk, reach `file`.
    pub(crate) fn uses(&self, file: &Path) -> Vec<Use> {
        let (Ok((plan, _)), Ok(file)) = (Plan::with_mistakes(self), fs::canonicalize(file)) else {
            return Vec::new();
        };
        let from_here = |name: &str| self.folder().join(name);
        let is_file = |name: &str| fs::canonicalize(from_here(name)).is_ok_and(|path| path == file);
        let programs = plan
            .programs
            .iter()
            .filter(|program| program.survey.files.iter().any(|text| is_file(&text.name)));
        let uses = programs.filter_map(|program| {
            let TargetPlan { settings, ways, .. } = program.targets.first()?;
            Some(Use {
                sources: program.sources.iter().map(|source| from_here(&source.name)).collect(),
                include: settings.include.iter().map(|folder| from_here(folder)).collect(),
                stage: settings.stage,
                input: ways.input_options(settings, program.recipe.variants().next()?),
                last_variant: ways.input_options(settings, program.recipe.variants().last()?),
                outputs: program.recipe.targets.iter().map(|settings| settings.output.clone()).collect(),
            })
        });
        uses.collect()
    }

    /// The include folders of all programs.
    pub(crate) fn include_folders(&self) -> Vec<PathBuf> {
        let folders =
            self.recipes.iter().flat_map(|recipe| &recipe.targets).flat_map(|settings| &settings.include);
        folders.unique().map(|folder| self.folder().join(folder)).collect()
    }
}
