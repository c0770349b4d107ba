//! Finds the shaders that a file is a part of, and compiles them with the editor's unsaved text.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::analysis::Analysis;
use crate::api::{Compiler, Source};
use crate::cook::{CookError, Manifest};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes::preprocess::UNKNOWN_STAGE;
use crate::language::{Stage, Version};
use crate::source::{FileLoader, MemoryLoader, SourceText, normalize};
use crate::target::{InputOptions, OutputOptions};

/// Sources that are compiled together, and how.
#[derive(Clone, Debug, Default)]
pub(super) struct Shader {
    pub sources: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    stage: Option<Stage>,
    pub input: InputOptions,
    /// The same with each variant's macro at its last value, where `input` has the first.
    pub last_variant: Option<InputOptions>,
    pub outputs: Vec<OutputOptions>,
}

pub(super) struct Project {
    pub unsaved: MemoryLoader,
    pub open: Vec<PathBuf>,
}

pub(super) fn is_manifest(path: &Path) -> bool {
    path.ends_with(Manifest::FILE_NAME)
}

impl Project {
    fn read(&self, path: &Path) -> Option<SourceText> {
        let from_disk = || Some(SourceText::from_bytes(SourceText::name_of(path), &fs::read(path).ok()?));
        self.unsaved.get(path).cloned().or_else(from_disk)
    }

    /// The nearest manifest at or above `path`, or what is wrong with it.
    pub fn manifest(&self, path: &Path) -> Result<Option<Manifest>, Vec<Diagnostic>> {
        let mut nearest = path.ancestors().skip(1).take_while(|_| path.is_absolute());
        let Some(source) = nearest.find_map(|folder| self.read(&folder.join(Manifest::FILE_NAME))) else {
            return Ok(None);
        };
        match Manifest::parse(Path::new(&*source.name), &source.text) {
            Err(CookError::Manifest(diagnostics)) => Err(diagnostics),
            other => Ok(other.ok()),
        }
    }

    /// The manifest's programs that reach `path`. Failing those, the file itself if it is a shader, or the
    /// shaders nearby that include it, or the file as if it were a fragment shader.
    pub fn shaders_with(&self, path: &Path) -> Vec<Shader> {
        let manifest = self.manifest(path).ok().flatten();
        let programs = manifest.iter().flat_map(|manifest| manifest.uses(path)).map(|program| Shader {
            sources: program.sources.iter().map(|source| normalize(source)).collect(),
            include: program.include,
            stage: program.stage,
            last_variant: (program.last_variant != program.input).then_some(program.last_variant),
            input: program.input,
            outputs: program.outputs,
        });
        let mut shaders: Vec<Shader> = programs.collect();
        let include = manifest.map(|manifest| manifest.include_folders()).unwrap_or_default();
        let alone = |path: &Path| Shader {
            sources: vec![path.to_owned()],
            include: include.clone(),
            ..Shader::default()
        };
        // A module that imports others may still have no stage.
        if shaders.is_empty() && self.is_shader(path) && !self.lacks_stage(&alone(path)) {
            shaders.push(alone(path));
        } else if shaders.is_empty() {
            let candidates =
                self.nearby(path).filter(|other| self.is_shader(other)).map(|other| alone(&other));
            shaders.extend(
                candidates.filter(|shader| self.analyze(shader).reads(path) && !self.lacks_stage(shader)),
            );
        }
        if shaders.is_empty() {
            let mut input =
                InputOptions { default_version: Some(Version::desktop(460)), ..InputOptions::default() };
            // Its functions and constants are there for others to use.
            input.warnings.allow_all = true;
            shaders.push(Shader { stage: Some(Stage::Fragment), input, ..alone(path) });
        }
        shaders
    }

    fn lacks_stage(&self, shader: &Shader) -> bool {
        let imports =
            |path: &PathBuf| self.read(path).is_some_and(|source| source.text.contains("\nimport "));
        shader.sources.iter().any(imports)
            && self.analyze(shader).diagnostics.iter().any(|it| it.code == UNKNOWN_STAGE.id)
    }

    /// The programs that may override something of the module at `path`.
    pub fn importers(&self, path: &Path, include: &[PathBuf]) -> Vec<Shader> {
        let alone =
            |other: PathBuf| Shader { sources: vec![other], include: include.to_vec(), ..Shader::default() };
        let nearby = self.nearby(path).filter(|other| self.is_shader(other)).map(alone);
        self.shaders_with(path).into_iter().chain(nearby).collect()
    }

    /// The open files, and those in the folder of `path` and in the one above.
    fn nearby(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let entries = path.ancestors().skip(1).take(2).flat_map(fs::read_dir).flatten().flatten();
        self.open.iter().cloned().chain(entries.map(|entry| entry.path()).sorted()).unique()
    }

    fn is_shader(&self, path: &Path) -> bool {
        let says_stage = |source: SourceText| {
            ["#pragma stage", "#pragma shader_stage", "\nimport "]
                .iter()
                .any(|word| source.text.contains(word))
        };
        let may_be_glsl = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glsl"))
            || self.unsaved.get(path).is_some();
        Stage::from_file_name(&path.to_string_lossy()).is_some()
            || may_be_glsl && self.read(path).is_some_and(says_stage)
    }

    fn prepare(&self, shader: &Shader) -> (Compiler, Vec<Source>) {
        let mut loader = FileLoader::new(&shader.include);
        loader.unsaved = self.unsaved.clone();
        let sources = shader.sources.iter().filter_map(|path| self.read(path)).map(Source::from);
        let staged = sources.map(|source| shader.stage.into_iter().fold(source, Source::with_stage));
        (Compiler::new(shader.input.clone()).with_loader(Arc::new(loader)), staged.collect())
    }

    pub fn analyze(&self, shader: &Shader) -> Analysis {
        let (compiler, sources) = self.prepare(shader);
        let (ast, diagnostics) = compiler
            .analyze(&sources)
            .unwrap_or_else(|error| (Default::default(), error.diagnostics().to_vec()));
        Analysis { ast, diagnostics }
    }

    /// What linking a shader and writing it for each of its targets has to say.
    pub fn target_diagnostics(&self, shader: &Shader) -> Vec<Diagnostic> {
        let (compiler, sources) = self.prepare(shader);
        let program = match compiler.load(&sources) {
            Ok(program) => program,
            Err(error) => return error.diagnostics().to_vec(),
        };
        (shader.outputs.iter().map(|options| program.compile(options)))
            .flat_map(|result| {
                result.map_or_else(|error| error.diagnostics().to_vec(), |output| output.warnings().to_vec())
            })
            .collect()
    }
}
