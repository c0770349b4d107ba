//! `glkiln glslc`: the command line of shaderc's glslc, with its defaults and its file names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glkiln::cook::depfile;
use glkiln::{Compiler, MessageFormat, Shader, Source, Stage};
use itertools::Itertools;

use super::glslc_flags::{Arguments, Format, Mode};
use super::{disassembly, write};
use crate::Failure;
use crate::files::{self, Recorder, STANDARD_STREAM};
use crate::terminal::{Messages, print};

const HELP: &str = "\
Compiles GLSL to SPIR-V, taking the usual flags of glslc.

Usage: glkiln glslc [OPTIONS] FILE...

A FILE of `-` is standard input.

Options:
  -c                      Compile each file by itself, to NAME.spv in the current folder
  -o FILE                 Write to FILE, or with `-` to standard output [default: a.spv]
  -S                      Write assembly text, to NAME.spvasm
  -E                      Only preprocess
  -O, -Os, -O0            Optimise, or do not [default: -O0]
  -g                      Put the source and its lines in the output
  -DNAME[=VALUE]          Define a macro, by default as nothing
  -I DIR                  Search this folder for includes
  -std=VERSION            Read the files as this version, such as 450 or 310es
  -fshader-stage=STAGE    The stage of the files that follow
  -finvert-y              Negate the Y of the position
  -fauto-bind-uniforms    Give a binding to each resource that states none
  -fauto-map-locations    Give a location to each input and output that states none
  -fauto-combined-image-sampler
                          Make each texture a combined sampler, and drop the samplers
  -fKIND-binding-base [STAGE] N
                          Start bindings at N, for image, texture, sampler, ubo, cbuffer or ssbo
  -fpreserve-bindings     Keep unused resources when optimising
  -fnan-clamp             Make min, max and clamp prefer a number to a NaN
  -flimit='NAME N ...'    Set limits of the device, as --show-limits lists them
  -flimit-file FILE       Read them from a file
  --target-env=ENV        vulkan, vulkan1.0 to vulkan1.4, opengl or opengl4.5
  --target-spv=VERSION    spv1.0 to spv1.6 [default: the latest that ENV must take]
  -mfmt=FORMAT            bin, num (a list of words) or c (an initialiser)
  -M, -MM                 Only print the dependencies
  -MD                     Also write the dependencies, to the output's name with .d added
  -MF FILE, -MT TARGET    The file for -MD, and the target of their rule
  -w, -Werror             Silence warnings, or make them errors
  -x glsl, -fentry-point=NAME, --version, --help
";

pub(crate) fn run(words: &[String]) -> Result<(), Failure> {
    let arguments = Arguments::parse(words)?;
    match arguments.mode {
        Mode::Help => print(HELP),
        Mode::Version => print(concat!("glkiln ", env!("CARGO_PKG_VERSION"), "\n")),
        Mode::Limits => {
            let limits = arguments.input.resources.iter();
            print(
                limits.map(|(name, value)| format!("{} {value}\n", name.trim_start_matches("gl_"))).join(""),
            )
        }
        Mode::Link | Mode::Compile | Mode::Assemble => {
            // One file's errors do not stop the others.
            let results =
                arguments.files.iter().map(|(file, stage)| Unit::open(&arguments, file, *stage)?.compile());
            results.map(|result| result.map_err(Failure::told)).fold(Ok(()), Result::and)
        }
        Mode::Preprocess | Mode::Dependencies => {
            let (mut text, mut inputs) = (String::new(), Vec::new());
            for (file, stage) in &arguments.files {
                let unit = Unit::open(&arguments, file, *stage)?;
                text += &unit.preprocess()?;
                inputs.extend(unit.inputs());
            }
            let out = arguments.out.clone().unwrap_or_else(|| STANDARD_STREAM.into());
            write(vec![(out, text.into_bytes())], &inputs)
        }
    }
}

/// One input file.
struct Unit<'a> {
    arguments: &'a Arguments,
    file: &'a Path,
    source: Source,
    compiler: Compiler,
    includes: Arc<Recorder>,
}

impl<'a> Unit<'a> {
    fn open(arguments: &'a Arguments, file: &'a Path, stage: Option<Stage>) -> Result<Unit<'a>, Failure> {
        let text = files::read(file, arguments.input.limits.source_bytes)?;
        let source = stage.into_iter().fold(text.into(), Source::with_stage);
        let (compiler, includes) = super::compiler(&arguments.input, &arguments.include);
        Ok(Unit { arguments, file, source, compiler, includes })
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.includes.inputs(&[self.file.to_owned()])
    }

    fn compile(&self) -> Result<(), Failure> {
        let Arguments { mode, out, format, output: options, .. } = self.arguments;
        let output = self.compiler.compile(std::slice::from_ref(&self.source), options);
        let output = output.map_err(|error| messages().fail(&error))?;
        messages().show(output.warnings());
        let [shader] = output.shaders() else {
            return Err(Failure::usage(format!(
                "{} has several stages: use `glkiln compile`",
                self.file.display()
            )));
        };
        let out = if *mode == Mode::Link && out.is_none() { "a.spv".into() } else { self.object() };
        let code =
            if *mode == Mode::Assemble { disassembly(shader)?.into_bytes() } else { spell(shader, *format) };
        let files = [(out, code)].into_iter().chain(self.dependency_file()?);
        write(files.collect(), &self.inputs())
    }

    /// The text for `-E`, or the rule for `-M`.
    fn preprocess(&self) -> Result<String, Failure> {
        let text = self.compiler.preprocess(&self.source, self.arguments.output.target);
        let text = text.map_err(|error| messages().fail(&error))?;
        if self.arguments.mode == Mode::Dependencies {
            return self.rule();
        }
        write(self.dependency_file()?.into_iter().collect(), &self.inputs())?;
        Ok(text)
    }

    /// What `-c` writes: `a.frag.spv` for `a.frag`, but `a.spv` for `a.glsl` and for the newer stages, as glslc has it.
    fn object(&self) -> PathBuf {
        let out = self.arguments.out.clone().filter(|_| self.arguments.mode != Mode::Dependencies);
        out.unwrap_or_else(|| {
            let name = self.file.file_name().unwrap_or_default().to_string_lossy();
            let ends_in_stage = ["vert", "tesc", "tese", "geom", "frag", "comp"]
                .iter()
                .any(|it| name.ends_with(&format!(".{it}")));
            let ending = if self.arguments.mode == Mode::Assemble { "spvasm" } else { "spv" };
            if ends_in_stage {
                format!("{name}.{ending}").into()
            } else {
                Path::new(&*name).with_extension(ending)
            }
        })
    }

    fn rule(&self) -> Result<String, Failure> {
        let rule = match &self.arguments.dependency_target {
            // It is in the syntax of the rule already, and may name several files.
            Some(target) => depfile(&[""; 0], &self.inputs(), false).map(|rule| format!("{target}{rule}")),
            None => depfile(&[self.object()], &self.inputs(), false),
        };
        rule.map_err(Failure::usage)
    }

    fn dependency_file(&self) -> Result<Option<(PathBuf, Vec<u8>)>, Failure> {
        let beside = || format!("{}.d", self.object().display()).into();
        let file =
            || Ok((self.arguments.dependency_file.clone().unwrap_or_else(beside), self.rule()?.into_bytes()));
        self.arguments.write_dependencies.then(file).transpose()
    }
}

fn messages() -> Messages {
    Messages::new(MessageFormat::Glslc)
}

fn spell(shader: &Shader, format: Format) -> Vec<u8> {
    let words = shader.words().unwrap_or_default();
    let list =
        || words.chunks(4).map(|line| line.iter().map(|word| format!("{word:#010x}")).join(",")).join(",\n");
    match format {
        Format::Binary => shader.bytes().to_vec(),
        Format::Numbers => format!("{}\n", list()).into_bytes(),
        Format::C => format!("{{{}}}\n", list()).into_bytes(),
    }
}
