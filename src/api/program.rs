//! A program that has been read and checked once.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::error::guarded;
use super::{Error, ErrorKind, Output, Shader};
use crate::ast::{Ast, Tree, Unit};
use crate::compiler::{self, History, Run};
use crate::diagnostic::Diagnostic;
use crate::interface::Interface;
use crate::language::Stage;
use crate::link::{OpenConstant, Settings};
use crate::optimize::Kept;
use crate::target::{Ability, Optimization, OutputOptions, Target};

/// Sources that have been parsed, checked and linked, with their specialisation constants open.
///
/// It can be specialised, and compiled for any number of targets, without reading the sources again.
/// Targets share the first optimisation, which the program keeps.
///
/// ```
/// use glkiln::{Compiler, OutputOptions, Source, Target};
///
/// let text = "#version 450
///     layout(constant_id = 0) const bool red = false;
///     #pragma stage(fragment)
///     out vec4 color;
///     void main() { color = red ? vec4(1, 0, 0, 1) : vec4(0.5); }";
/// let program = Compiler::default().load(&[Source::new("flat.glsl", text)])?;
/// assert_eq!(program.constants().collect::<Vec<_>>(), [("red", 0)]);
///
/// let output = program.specialize([("red", "true")])?.compile(&OutputOptions::new(Target::Glsl330))?;
/// assert!(output.shaders()[0].text().unwrap().contains("vec4(1.0, 0.0, 0.0, 1.0)"));
/// # Ok::<(), glkiln::Error>(())
/// ```
#[derive(Clone)]
pub struct Program {
    linked: Tree,
    /// The tree as parsed, kept while there are constants left to set.
    parsed: Option<Arc<Tree>>,
    settings: Settings,
    constants: Vec<OpenConstant>,
    /// This program with its open constants at their defaults, for targets that cannot leave them open.
    closed: OnceLock<Result<Arc<Program>, Error>>,
    /// Without and with the loose uniforms that nothing uses.
    optimized: [OnceLock<Result<Arc<Optimized>, Error>>; 2],
    notes: Notes,
}

/// The first optimisation, which is the same for every target that keeps the same interface.
struct Optimized {
    ast: Tree,
    notes: Notes,
    kept: Kept,
}

/// What reading the sources left to be passed on with each output.
#[derive(Clone)]
struct Notes {
    warnings: Vec<Diagnostic>,
    trace: String,
    timings: Vec<(&'static str, Duration)>,
    history: Option<History>,
    #[cfg_attr(not(feature = "cook"), allow(dead_code))]
    has_read_text: bool,
}

impl Program {
    /// Checks and links a parsed tree.
    pub(super) fn link(
        mut ast: Tree,
        parsed: Option<Arc<Tree>>,
        settings: Settings,
        mut run: Run,
    ) -> Result<Program, Error> {
        let warnings = guarded(&mut ast, &mut run, |ast, run| {
            compiler::link(ast, &settings, run);
            run.conclude(ast)
        })?;
        Ok(Program {
            constants: if parsed.is_some() { crate::link::open_constants(&ast) } else { Vec::new() },
            notes: Notes {
                warnings,
                trace: std::mem::take(&mut ast.trace),
                timings: run.timings,
                history: run.history,
                has_read_text: run.has_read_text,
            },
            linked: ast,
            parsed,
            settings,
            closed: OnceLock::new(),
            optimized: Default::default(),
        })
    }

    /// The stages, in pipeline order.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.linked.units.iter().map(|unit| unit.stage)
    }

    /// The name and id of each specialisation constant that is still open. One that sets a work-group
    /// size is named by its key, such as `local_size_x`.
    pub fn constants(&self) -> impl Iterator<Item = (&str, u32)> {
        self.constants.iter().filter_map(|constant| Some((constant.name.as_str(), constant.id?)))
    }

    /// The names that [`Program::specialize`] takes: those of [`Program::constants`], and of each `virtual const`.
    pub fn settable(&self) -> impl Iterator<Item = &str> {
        self.constants.iter().map(|constant| constant.name.as_str())
    }

    /// The warnings about the sources.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.notes.warnings
    }

    /// What the resolvers settled, if [`InputOptions::trace_resolve`](crate::InputOptions) asked.
    pub fn resolver_trace(&self) -> &str {
        &self.notes.trace
    }

    /// The time of each phase so far, if [`InputOptions::timings`](crate::InputOptions) asked.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.notes.timings
    }

    /// This program with some constants set, and checked again. Each is given by its name or id, with a
    /// value such as `true`, `-3` or `0.5`.
    pub fn specialize(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Program, Error> {
        let mut settings = self.settings.clone();
        for (name, value) in values {
            let set = settings.set(&self.constants, name.as_ref(), value.as_ref());
            set.map_err(|report| Error::placeless(ErrorKind::Shader, &report))?;
        }
        self.with_settings(settings)
    }

    /// Why [`Program::specialize`] would not take this value, if it would not.
    #[cfg(feature = "cook")]
    pub(crate) fn refusal_of(&self, name: &str, value: &str) -> Option<Box<crate::diagnostic::Report>> {
        Settings::default().set(&self.constants, name, value).err()
    }

    /// Whether an edit that changes no token could add to the warnings.
    #[cfg(feature = "cook")]
    pub(crate) fn has_read_text(&self) -> bool {
        self.notes.has_read_text
    }

    /// Whether the preprocessor gave the name a value, as a macro or as the 0 of an `#if`.
    #[cfg(feature = "cook")]
    pub(crate) fn has_replaced(&self, name: &str) -> bool {
        self.linked.names.find(name).is_some_and(|name| self.linked.sources.has_replaced(name))
    }

    /// Compiles the program for a target.
    pub fn compile(&self, options: &OutputOptions) -> Result<Output, Error> {
        let mut program = self;
        if self.must_close_for(options.target) {
            let close = || self.with_settings(self.settings.clone().closed()).map(Arc::new);
            program = self.closed.get_or_init(close).as_deref().map_err(Error::clone)?;
        }
        let (tree, notes, is_optimized) = match program.optimized_for(options)? {
            Some(Optimized { ast, notes, .. }) => (ast, notes, true),
            None => (&program.linked, &program.notes, false),
        };
        translate(tree.clone(), is_optimized.then_some(&*program.linked), notes.clone(), options)
    }

    /// Whether no stage is missing, and no source asks whether it is being read as Vulkan's.
    pub(super) fn is_whole_and_plain(&self) -> bool {
        self.linked.is_whole_program()
            && !self.linked.sources.files.iter().any(|file| file.text.contains("VULKAN"))
    }

    /// The shared optimisation, if these options can use it. The first compile that could decides what it keeps.
    fn optimized_for(&self, options: &OutputOptions) -> Result<Option<&Optimized>, Error> {
        if options.optimization != Optimization::On || options.dump_after.is_some() {
            return Ok(None);
        }
        let kept = Kept::new(&self.linked, options);
        let optimize = || {
            let mut ast = self.linked.clone();
            let mut notes = self.notes.clone();
            let mut run = Run { timings: notes.timings, history: notes.history, ..Run::new(&ast) };
            guarded(&mut ast, &mut run, |ast, run| {
                compiler::optimize(ast, &kept, run);
                Ok(())
            })?;
            (notes.timings, notes.history) = (run.timings, run.history);
            Ok(Arc::new(Optimized { ast, notes, kept: kept.clone() }))
        };
        let optimized = self.optimized[usize::from(kept.loose_uniforms)]
            .get_or_init(optimize)
            .as_deref()
            .map_err(Error::clone)?;
        Ok(Some(optimized).filter(|it| it.kept == kept))
    }

    /// [`Program::compile`] for a program that is needed no more, whose tree need not be copied.
    pub(super) fn into_output(mut self, options: &OutputOptions) -> Result<Output, Error> {
        if self.must_close_for(options.target) {
            self = self.with_settings(self.settings.clone().closed())?;
        }
        translate(self.linked, None, self.notes, options)
    }

    fn with_settings(&self, settings: Settings) -> Result<Program, Error> {
        let Some(parsed) = self.parsed.as_ref().filter(|_| settings != self.settings) else {
            return Ok(self.clone());
        };
        let history = self.notes.history.as_ref().map(|_| History::default());
        let run = Run { quiet: true, timings: self.notes.timings.clone(), history, ..Run::new(parsed) };
        let mut program = Program::link(Tree::clone(parsed), self.parsed.clone(), settings, run)?;
        program.notes.warnings.clone_from(&self.notes.warnings);
        Ok(program)
    }

    /// Whether the target needs the open constants at their defaults.
    fn must_close_for(&self, target: Target) -> bool {
        let is_opengl = || self.linked.units.iter().any(|unit| !unit.language.is_vulkan());
        self.constants().next().is_some()
            && (target.lacks(Ability::OpenConstants) || target.is_glsl() && is_opengl())
    }
}

/// `optimized_from` is the linked tree, if `ast` is what the first optimisation has made of it.
fn translate(
    mut ast: Tree,
    optimized_from: Option<&Ast>,
    notes: Notes,
    options: &OutputOptions,
) -> Result<Output, Error> {
    let Notes { mut warnings, trace, timings, history, .. } = notes;
    let mut run = Run { dump_after: options.dump_after.clone(), timings, history, ..Run::new(&ast) };
    let (code, reflection) = guarded(&mut ast, &mut run, |ast, run| {
        let translated = compiler::interface(optimized_from.unwrap_or(ast), options, run).and_then(
            |interface: Interface| {
                if options.optimization == Optimization::On && optimized_from.is_none() {
                    compiler::optimize(ast, &Kept::new(ast, options), run);
                }
                compiler::translate(ast, &interface, options, run)
            },
        );
        warnings.extend(run.conclude(ast)?);
        Ok(translated.unwrap_or_default())
    })?;
    let shader = |(unit, code): (&Unit, Vec<u8>)| Shader {
        stage: unit.stage,
        name: ast.label_of(unit),
        target: options.target,
        code,
    };
    let shaders = ast.units.iter().zip(code).map(shader).collect();
    Ok(Output {
        shaders,
        reflection,
        warnings,
        dump: run.dump,
        trace,
        timings: run.timings,
        history: run.history,
    })
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stages: Vec<Stage> = self.stages().collect();
        f.debug_struct("Program")
            .field("stages", &stages)
            .field("constants", &self.constants)
            .finish_non_exhaustive()
    }
}
