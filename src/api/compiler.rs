//! Reading and checking sources.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::error::guarded;
use super::{Error, ErrorKind, Output, Program};
use crate::ast::{Spares, Tree};
use crate::compiler::{self, Run};
use crate::diagnostic::codes::driver::BAD_REQUEST;
use crate::diagnostic::{Diagnostic, Report};
use crate::language::{Dialect, Stage};
use crate::link::{self, Settings};
use crate::parse::Input;
use crate::preprocess::LexedFiles;
use crate::source::{Loader, NoIncludes, Origin, SourceText};
use crate::target::{Ability, InputOptions, OutputOptions, Target};

/// Compiles the sources of one program for a target, with default options and no includes.
///
/// ```
/// use glkiln::{OutputOptions, Source, Target};
///
/// let text = "#version 330
///     in vec2 uv;
///     out vec4 color;
///     uniform sampler2D image;
///     void main() { color = texture(image, uv); }";
/// let output = glkiln::compile(&[Source::new("blit.frag", text)], &OutputOptions::new(Target::WebGl1))?;
/// assert!(output.shaders()[0].text().unwrap().contains("gl_FragColor = texture2D(image, uv);"));
/// # Ok::<(), glkiln::Error>(())
/// ```
pub fn compile(sources: &[Source], options: &OutputOptions) -> Result<Output, Error> {
    Compiler::default().compile(sources, options)
}

/// One file of a program.
#[derive(Clone, Debug)]
pub struct Source {
    text: SourceText,
    stage: Option<Stage>,
}

impl Source {
    /// A file with this name and text. A name such as `lit.frag` also gives its stage.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Source {
        SourceText::new(name, text).into()
    }

    /// Says which stage the file is for, whatever its name.
    #[must_use]
    pub fn with_stage(self, stage: Stage) -> Source {
        Source { stage: Some(stage), ..self }
    }
}

impl From<SourceText> for Source {
    fn from(text: SourceText) -> Source {
        Source { stage: Stage::from_file_name(&text.name), text }
    }
}

/// What [`Compiler::check`] found in sources that have no errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
    /// What the resolvers settled, if [`InputOptions::trace_resolve`] asked.
    pub resolver_trace: String,
    /// The same, with its places in the source.
    pub settled: Vec<crate::ast::Settled>,
    /// The time of each phase, if [`InputOptions::timings`] asked.
    pub timings: Vec<(&'static str, Duration)>,
}

/// Options for reading sources, and a way to find their includes.
///
/// Keep one for many compiles. It keeps files lexed, knows where their skipped groups end, and reuses the memory of
/// finished compiles. The loader is still asked each time, and a file that has changed is read afresh.
///
/// ```
/// use std::sync::Arc;
/// use glkiln::{Compiler, InputOptions, MemoryLoader, Source, SourceText};
///
/// let mut includes = MemoryLoader::default();
/// includes.insert(SourceText::new("tint.glsl", "const vec4 tint = vec4(LEVEL);"));
/// let mut options = InputOptions::default();
/// options.defines.push(("LEVEL".into(), "0.5".into()));
/// let compiler = Compiler::new(options).with_loader(Arc::new(includes));
///
/// let text = "#include \"tint.glsl\"\nvoid main() { gl_FragColor = tnit; }";
/// let error = compiler.check(&[Source::new("a.frag", text)]).unwrap_err();
/// assert!(error.to_string().contains("did you mean `tint`?"));
/// ```
#[derive(Clone)]
pub struct Compiler {
    options: Arc<InputOptions>,
    loader: Arc<dyn Loader>,
    lexed: Arc<LexedFiles>,
    spares: Arc<Spares>,
}

impl Compiler {
    /// A compiler that refuses `#include` until it is given a loader.
    pub fn new(options: InputOptions) -> Compiler {
        Compiler {
            options: Arc::new(options),
            loader: Arc::new(NoIncludes),
            lexed: Arc::default(),
            spares: Arc::default(),
        }
    }

    /// A compiler with other options, such as other macros, that has this one's loader and shares what it remembers.
    #[must_use]
    pub fn with_options(&self, options: InputOptions) -> Compiler {
        Compiler { options: Arc::new(options), ..self.clone() }
    }

    /// Finds includes through `loader`.
    #[must_use]
    pub fn with_loader(self, loader: Arc<dyn Loader>) -> Compiler {
        Compiler { loader, ..self }
    }

    /// Checks each source as a compilation unit of its own, which needs no `main`.
    pub fn check(&self, sources: &[Source]) -> Result<Checked, Error> {
        let (mut ast, mut run) = self.parse(sources, false)?;
        let warnings = guarded(&mut ast, &mut run, |ast, run| {
            compiler::check(ast, run);
            run.conclude(ast)
        })?;
        let (resolver_trace, settled) = (std::mem::take(&mut ast.trace), std::mem::take(&mut ast.settled));
        Ok(Checked { warnings, resolver_trace, settled, timings: run.timings })
    }

    /// Checks and links the sources of one program. With no dialect in the options they are OpenGL's GLSL.
    pub fn load(&self, sources: &[Source]) -> Result<Program, Error> {
        self.load_for(sources, Target::Source)
    }

    /// [`Compiler::load`], where a dialect that the options leave open is the one that suits `target`.
    pub fn load_for(&self, sources: &[Source], target: Target) -> Result<Program, Error> {
        self.link(sources, target, true)
    }

    /// Loads a program and compiles it for one target.
    pub fn compile(&self, sources: &[Source], options: &OutputOptions) -> Result<Output, Error> {
        self.link(
            sources,
            options.target,
            options.target.is_glsl() || options.target.lacks(Ability::OpenConstants),
        )?
        .into_output(options)
    }

    /// The text of a source after preprocessing, in the dialect that [`Compiler::load_for`] would choose.
    pub fn preprocess(&self, source: &Source, target: Target) -> Result<String, Error> {
        let mut ast = self.suited_to(target).new_tree();
        guarded(&mut ast, &mut Run { file: source.text.name.clone(), ..Run::default() }, |ast, run| {
            let input = self.input(source, target.is_vulkan());
            let text = run.phase("preprocess", |reports| crate::preprocess::to_text(ast, &input, reports));
            run.conclude(ast).map(|_| text)
        })
    }

    /// The resolved tree of sources that may be broken, and their diagnostics.
    #[cfg(any(feature = "lsp", test))]
    pub(crate) fn analyze(&self, sources: &[Source]) -> Result<(crate::ast::Ast, Vec<Diagnostic>), Error> {
        let (mut ast, mut run) = self.parse(sources, false)?;
        let diagnostics = guarded(&mut ast, &mut run, |ast, run| {
            compiler::check(ast, run);
            Ok(run.conclude(ast).unwrap_or_else(|error| error.diagnostics().to_vec()))
        })?;
        Ok((ast.into_ast(), diagnostics))
    }

    /// This compiler, with the additions to the language that `target` implies.
    fn suited_to(&self, target: Target) -> Compiler {
        let mut suited = self.clone();
        if target.is_webgl() && !self.options.webgl {
            Arc::make_mut(&mut suited.options).webgl = true;
        }
        if target == Target::SpirvGl && !self.options.gl_spirv {
            Arc::make_mut(&mut suited.options).gl_spirv = true;
        }
        suited
    }

    /// Reads the sources in the language that suits `target`, where the options leave that open.
    fn link(&self, sources: &[Source], target: Target, settable: bool) -> Result<Program, Error> {
        let is_open = self.options.dialect.is_none() && target.is_vulkan();
        self.suited_to(target).link_as_set(sources, target, settable).or_else(|error| {
            if !is_open || error.kind() != ErrorKind::Shader {
                return Err(error);
            }
            // A lone stage stays Vulkan's: the numbers that OpenGL's leaves open must agree with its neighbour's.
            let opengl =
                self.with_options(InputOptions { dialect: Some(Dialect::OpenGl), ..(*self.options).clone() });
            opengl
                .link_as_set(sources, target, settable)
                .ok()
                .filter(Program::is_whole_and_plain)
                .ok_or(error)
        })
    }

    fn link_as_set(&self, sources: &[Source], target: Target, settable: bool) -> Result<Program, Error> {
        let (ast, run) = self.parse(sources, target.is_vulkan())?;
        link_parsed(ast, run, settable)
    }

    /// [`Compiler::load`], for a program whose outputs each have their [`History`](compiler::History).
    #[cfg(feature = "cook")]
    pub(crate) fn load_with_history(&self, sources: &[Source]) -> Result<Program, Error> {
        let (ast, run) = self.parse(sources, false)?;
        link_parsed(ast, Run { history: Some(Default::default()), ..run }, true)
    }

    pub(super) fn parse(&self, sources: &[Source], prefer_vulkan: bool) -> Result<(Tree, Run), Error> {
        if sources.is_empty() {
            let report = Report::new(BAD_REQUEST, Origin::NONE, "a program needs at least one source");
            return Err(Error::placeless(ErrorKind::Usage, &report));
        }
        let mut ast = self.new_tree();
        let mut run = Run::new(&ast);
        guarded(&mut ast, &mut run, |ast, run| {
            sources.iter().for_each(|source| compiler::read(ast, &self.input(source, prefer_vulkan), run));
            Ok(())
        })?;
        Ok((ast, run))
    }

    pub(super) fn new_tree(&self) -> Tree {
        Tree::new(&self.spares, self.options.clone())
    }

    pub(super) fn input<'a>(&'a self, source: &'a Source, prefer_vulkan: bool) -> Input<'a> {
        Input {
            source: &source.text,
            stage: source.stage,
            prefer_vulkan,
            internal: false,
            loader: &*self.loader,
            lexed: &self.lexed,
        }
    }
}

/// A program whose constants may yet be set keeps a copy of its parsed tree.
fn link_parsed(ast: Tree, run: Run, settable: bool) -> Result<Program, Error> {
    let parsed = (settable && link::has_constants(&ast)).then(|| Arc::new(ast.clone()));
    Program::link(ast, parsed, Settings::default(), run)
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new(InputOptions::default())
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("options", &self.options).finish_non_exhaustive()
    }
}
