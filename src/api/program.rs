//! A program that has been read and checked once.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::error::guarded;
use super::{Error, ErrorKind, Output};
use crate::ast::Ast;
use crate::compiler::{self, Run};
use crate::diagnostic::codes::driver::BAD_REQUEST;
use crate::diagnostic::{Diagnostic, Report};
use crate::link::{OpenConstant, Settings};
use crate::source::Origin;
use crate::target::{OutputOptions, Stage, Target};

/// Sources that have been parsed, checked and linked, with their specialisation constants open.
///
/// It can be specialised, and compiled for any number of targets, without reading the sources again.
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
    linked: Ast,
    /// The tree as parsed, kept while there are constants left to set.
    parsed: Option<Arc<Ast>>,
    settings: Settings,
    constants: Vec<OpenConstant>,
    /// This program with its open constants at their defaults, for targets that cannot leave them open.
    closed: OnceLock<Result<Arc<Program>, Error>>,
    warnings: Vec<Diagnostic>,
    trace: String,
    timings: Vec<(&'static str, Duration)>,
}

impl Program {
    /// Checks and links a parsed tree.
    pub(super) fn link(
        mut ast: Ast,
        parsed: Option<Arc<Ast>>,
        settings: Settings,
        run: &mut Run,
    ) -> Result<Program, Error> {
        compiler::link(&mut ast, &settings, run);
        let warnings = run.conclude(&mut ast)?;
        Ok(Program {
            constants: crate::link::open_constants(&ast),
            trace: std::mem::take(&mut ast.trace),
            linked: ast,
            parsed,
            settings,
            closed: OnceLock::new(),
            warnings,
            timings: std::mem::take(&mut run.timings),
        })
    }

    /// The stages, in pipeline order.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.linked.units.iter().map(|unit| unit.stage)
    }

    /// The name and id of each specialisation constant that is still open. One that sets a work-group
    /// size is named by its key, such as `local_size_x`.
    pub fn constants(&self) -> impl Iterator<Item = (&str, u32)> {
        self.constants.iter().map(|constant| (constant.name.as_str(), constant.id))
    }

    /// The warnings about the sources.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What the resolvers settled, if [`InputOptions::trace_resolve`](crate::InputOptions) asked.
    pub fn resolver_trace(&self) -> &str {
        &self.trace
    }

    /// The time of each phase so far, if [`InputOptions::timings`](crate::InputOptions) asked.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.timings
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

    /// Compiles the program for a target.
    pub fn compile(&self, options: &OutputOptions) -> Result<Output, Error> {
        self.for_target(options)?.finish(None, options)
    }

    /// [`Program::compile`] for a program that is needed no more, whose tree need not be copied.
    pub(super) fn into_output(mut self, options: &OutputOptions) -> Result<Output, Error> {
        let program = self.for_target(options)?;
        if !std::ptr::eq(program, &self) {
            return program.finish(None, options);
        }
        let ast = std::mem::take(&mut self.linked);
        self.finish(Some(ast), options)
    }

    fn with_settings(&self, settings: Settings) -> Result<Program, Error> {
        let Some(parsed) = self.parsed.as_ref().filter(|_| settings != self.settings) else {
            return Ok(self.clone());
        };
        let mut run = Run { quiet: true, timings: self.timings.clone(), ..Run::new(parsed) };
        let program =
            guarded(&mut run, |run| Program::link(Ast::clone(parsed), self.parsed.clone(), settings, run))?;
        Ok(Program { warnings: self.warnings.clone(), ..program })
    }

    fn for_target(&self, options: &OutputOptions) -> Result<&Program, Error> {
        if !options.target.is_built_in() {
            let report =
                Report::new(BAD_REQUEST, Origin::NONE, format!("this build cannot write {}", options.target))
                    .help("build glkiln with the cargo feature `naga`");
            return Err(Error::placeless(ErrorKind::Usage, &report));
        }
        let keeps_open = match options.target {
            Target::Source => self.linked.units.iter().all(|unit| unit.language.is_vulkan()),
            target => matches!(target, Target::Spirv | Target::SpirvGl | Target::Wgsl),
        };
        if keeps_open || self.constants.is_empty() {
            return Ok(self);
        }
        let closed =
            self.closed.get_or_init(|| self.with_settings(self.settings.clone().closed()).map(Arc::new));
        closed.as_deref().map_err(Error::clone)
    }

    fn finish(&self, ast: Option<Ast>, options: &OutputOptions) -> Result<Output, Error> {
        let mut ast = ast.unwrap_or_else(|| self.linked.clone());
        let mut run =
            Run { dump_after: options.dump_after.clone(), timings: self.timings.clone(), ..Run::new(&ast) };
        guarded(&mut run, |run| {
            let (code, reflection) = compiler::translate(&mut ast, options, run).unwrap_or_default();
            let warnings = self.warnings.iter().cloned().chain(run.conclude(&mut ast)?).collect();
            let shaders = (ast.units.iter().zip(code))
                .map(|(unit, code)| super::Shader { stage: unit.stage, target: options.target, code })
                .collect();
            let (dump, timings) = (std::mem::take(&mut run.dump), std::mem::take(&mut run.timings));
            Ok(Output { shaders, reflection, warnings, dump, trace: self.trace.clone(), timings })
        })
    }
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
