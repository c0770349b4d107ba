//! One form of request and response, as JSON, for callers in other languages. The bindings only pass it on.
//!
//! ```
//! use glkiln::request::Request;
//!
//! let json = r#"{
//!     "sources": [{ "name": "a.frag", "text": "void main() { gl_FragColor = vec4(LEVEL); }" }],
//!     "options": { "target": "webgl2", "defines": { "LEVEL": 0.5 } }
//! }"#;
//! let response = Request::parse(json)?.compile(std::sync::Arc::new(glkiln::NoIncludes));
//! assert!(response.shaders[0].text().unwrap().contains("vec4(0.5)"));
//! # Ok::<(), glkiln::Error>(())
//! ```

mod options;

use std::sync::Arc;

pub use options::Options;
use options::Settings;
use serde::{Deserialize, Serialize};

use super::{Compiler, Error, ErrorKind, Output, Program, Shader, Source};
use crate::ast::Settled;
use crate::diagnostic::codes::driver::BAD_REQUEST;
use crate::diagnostic::{Diagnostic, MessageFormat, Report};
use crate::language::Stage;
use crate::reflect::Reflection;
use crate::source::{Loader, Origin};

/// The sources of one program, and what to do with them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The files.
    pub sources: Vec<File>,
    /// The target and all the other options.
    #[serde(default)]
    pub options: Options,
}

/// One source of a [`Request`].
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// Such as `lit.frag`.
    pub name: String,
    /// Its GLSL.
    pub text: String,
    /// For a file whose name does not say.
    pub stage: Option<Stage>,
}

/// What came of a request, whether it succeeded or not.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Response {
    /// Whose fault it is, if it failed.
    pub error: Option<ErrorKind>,
    /// The code, in pipeline order.
    pub shaders: Vec<Shader>,
    /// If the option `reflect` asked.
    pub reflection: Option<Reflection>,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What the resolvers settled, if the option `trace_resolve` asked.
    pub settled: Vec<Settled>,
}

/// The error for a request that makes no sense.
pub fn refusal(message: impl Into<String>) -> Error {
    Error::placeless(ErrorKind::Usage, &Report::new(BAD_REQUEST, Origin::NONE, message))
}

impl Request {
    /// Reads a request from JSON.
    pub fn parse(json: &str) -> Result<Request, Error> {
        serde_json::from_str(json).map_err(|error| refusal(format!("this is no request: {error}")))
    }

    /// Compiles the program for the target of the options.
    pub fn compile(&self, loader: Arc<dyn Loader>) -> Response {
        let compile = || {
            let (compiler, sources, Settings { input, spec, output, .. }) = self.open(loader)?;
            let settled = if input.trace_resolve {
                compiler.check(&sources).map(|it| it.settled).unwrap_or_default()
            } else {
                Vec::new()
            };
            let output = match spec.is_empty() {
                true => compiler.compile(&sources, &output),
                false => compiler
                    .load_for(&sources, output.target)
                    .and_then(|it| it.specialize(spec)?.compile(&output)),
            };
            Ok(Response { settled, ..output.into() })
        };
        compile().unwrap_or_else(|error: Error| error.into())
    }

    /// Reads and checks the program once, for [`compile_program`]. A `target` chooses the dialect, if that is open.
    pub fn load(&self, loader: Arc<dyn Loader>) -> Result<Program, Error> {
        let (compiler, sources, Settings { spec, output, .. }) = self.open(loader)?;
        let program = compiler.load_for(&sources, output.target)?;
        if spec.is_empty() { Ok(program) } else { program.specialize(spec) }
    }

    fn open(&self, loader: Arc<dyn Loader>) -> Result<(Compiler, Vec<Source>, Settings), Error> {
        let settings = self.options.settings()?;
        let source = |file: &File| {
            file.stage
                .or(settings.stage)
                .into_iter()
                .fold(Source::new(&*file.name, &*file.text), Source::with_stage)
        };
        let sources = self.sources.iter().map(source).collect();
        Ok((Compiler::new(settings.input.clone()).with_loader(loader), sources, settings))
    }
}

/// Compiles a loaded program for the target of `options`, with its `spec`.
pub fn compile_program(program: &Program, options: &Options) -> Response {
    let compile = |Settings { stage, input, spec, output }| match () {
        _ if stage.is_some() || input != Default::default() => {
            Err(refusal("options about the sources are given when the program is loaded"))
        }
        _ if spec.is_empty() => program.compile(&output),
        _ => program.specialize(spec)?.compile(&output),
    };
    options.settings().and_then(compile).into()
}

impl From<Error> for Response {
    fn from(error: Error) -> Response {
        Response {
            error: Some(error.kind()),
            diagnostics: error.diagnostics().to_vec(),
            ..Response::default()
        }
    }
}

impl From<Result<Output, Error>> for Response {
    fn from(result: Result<Output, Error>) -> Response {
        let succeed = |Output { shaders, reflection, warnings, .. }| Response {
            shaders,
            reflection,
            diagnostics: warnings,
            ..Response::default()
        };
        result.map_or_else(Response::from, succeed)
    }
}

impl From<&Program> for Response {
    fn from(program: &Program) -> Response {
        Response { diagnostics: program.warnings().to_vec(), ..Response::default() }
    }
}

impl Response {
    /// All of it as one object. The `code` of a SPIR-V module is a list of words.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Code<'a> {
            Text(&'a str),
            Words(Vec<u32>),
        }
        #[derive(Serialize)]
        struct ShaderJson<'a> {
            stage: Stage,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<&'a str>,
            code: Code<'a>,
        }
        #[derive(Serialize)]
        struct DiagnosticJson<'a> {
            #[serde(flatten)]
            diagnostic: &'a Diagnostic,
            rendered: String,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            error: Option<&'static str>,
            shaders: Vec<ShaderJson<'a>>,
            reflection: &'a Option<Reflection>,
            diagnostics: Vec<DiagnosticJson<'a>>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            settled: &'a [Settled],
        }
        let shaders = self.shaders.iter().map(|shader| ShaderJson {
            stage: shader.stage(),
            name: shader.name(),
            code: shader.text().map_or_else(|| Code::Words(shader.words().unwrap_or_default()), Code::Text),
        });
        let diagnostics = self.diagnostics.iter().map(|diagnostic| DiagnosticJson {
            diagnostic,
            rendered: diagnostic.render(MessageFormat::Human, false),
        });
        let error = self.error.map(|kind| match kind {
            ErrorKind::Shader => "shader",
            ErrorKind::Usage => "usage",
            ErrorKind::Internal => "internal",
        });
        let json = Json {
            error,
            shaders: shaders.collect(),
            reflection: &self.reflection,
            diagnostics: diagnostics.collect(),
            settled: &self.settled,
        };
        serde_json::to_string(&json).expect("a response holds only text and numbers")
    }
}
