//! glslc's command line. Its flags are GCC's kind (`-std=450`, `-MD`, `-Os`), which clap cannot parse.

use std::path::PathBuf;

use glkiln::{Dialect, InputOptions, Optimization, OutputOptions, Stage, Target, Version};

use crate::Failure;
use crate::options::define;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Mode {
    /// One file, by default to `a.spv`.
    #[default]
    Link,
    /// `-c`
    Compile,
    /// `-E`
    Preprocess,
    /// `-M`
    Dependencies,
    /// `--help`
    Help,
    /// `--version`
    Version,
}

/// `-mfmt`
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Format {
    #[default]
    Binary,
    Numbers,
    C,
}

#[derive(Default)]
pub(super) struct Arguments {
    pub mode: Mode,
    /// Each with the `-fshader-stage` that stands before it.
    pub files: Vec<(PathBuf, Option<Stage>)>,
    pub out: Option<PathBuf>,
    pub format: Format,
    pub include: Vec<PathBuf>,
    /// `-std`, as it follows `#version`.
    pub version: Option<String>,
    /// `-MD`
    pub write_dependencies: bool,
    /// `-MF`
    pub dependency_file: Option<PathBuf>,
    /// `-MT`
    pub dependency_target: Option<String>,
    pub input: InputOptions,
    pub output: OutputOptions,
}

impl Arguments {
    pub(super) fn parse(words: &[String]) -> Result<Arguments, Failure> {
        let mut all = Arguments { output: OutputOptions::new(Target::Spirv), ..Arguments::default() };
        all.output.optimization = Optimization::Off;
        all.output.missing_bindings = glkiln::MissingBindings::Refuse;
        let mut stage = None;
        let mut words = words.iter();
        while let Some(word) = words.next() {
            // The value of `-I dir` or `-Idir`.
            let mut value = |flag: &str| match &word[flag.len()..] {
                "" => words
                    .next()
                    .map(String::as_str)
                    .ok_or_else(|| Failure::usage(format!("`{flag}` needs a value"))),
                joined => Ok(joined),
            };
            match word.split_once('=').unwrap_or((word, "")) {
                _ if word == "-" || !word.starts_with('-') => all.files.push((word.into(), stage)),
                ("-c", "") => all.raise(Mode::Compile),
                ("-E", "") => all.raise(Mode::Preprocess),
                ("-M" | "-MM", "") => all.raise(Mode::Dependencies),
                ("-h" | "--help", "") => all.raise(Mode::Help),
                ("--version", "") => all.raise(Mode::Version),
                ("-O" | "-Os", "") => all.output.optimization = Optimization::On,
                ("-O0", "") => all.output.optimization = Optimization::Off,
                ("-g", "") => all.output.debug_info = true,
                ("-w", "") => all.input.warnings.allow_all = true,
                ("-Werror", "") => all.input.warnings.deny_all = true,
                ("-MD", "") => all.write_dependencies = true,
                ("-finvert-y", "") => all.output.flip_y = true,
                ("-fentry-point", "main") => {}
                ("-mfmt", "bin") => all.format = Format::Binary,
                ("-mfmt", "num") => all.format = Format::Numbers,
                ("-mfmt", "c") => all.format = Format::C,
                ("-fshader-stage", name) => stage = Some(name.parse().map_err(Failure::usage)?),
                ("-std", version) => all.set_version(version)?,
                ("--target-env", "opengl" | "opengl4.5") => all.output.target = Target::SpirvGl,
                ("--target-env", name) => {
                    let name = if name == "vulkan" { "vulkan1.0" } else { name };
                    all.output.target = Target::Spirv;
                    all.output.vulkan_version = name.parse().map_err(Failure::usage)?;
                }
                _ if word.starts_with("-MF") => all.dependency_file = Some(value("-MF")?.into()),
                _ if word.starts_with("-MT") => all.dependency_target = Some(value("-MT")?.into()),
                _ if word.starts_with("-o") => all.out = Some(value("-o")?.into()),
                _ if word.starts_with("-I") => all.include.push(value("-I")?.into()),
                _ if word.starts_with("-D") => all.input.defines.push(define(value("-D")?, "")?),
                _ if word.starts_with("-x") => match value("-x")? {
                    "glsl" => {}
                    language => return Err(lacking(&format!("-x {language}"))),
                },
                _ => return Err(lacking(word)),
            }
        }
        // Each file is compiled alone, so slots that glkiln chose for OpenGL's GLSL would not meet the next stage's.
        all.input.dialect = (all.output.target == Target::Spirv).then_some(Dialect::Vulkan);
        // As glslc has it, optimising drops the names unless `-g` asks for them.
        all.output.strip = all.output.optimization == Optimization::On && !all.output.debug_info;
        // A build that passes with glslc and `-Werror` must not fail on warnings that glslc lacks.
        let lints = glkiln::explanations().filter(|code| code.code().starts_with("W00"));
        all.input.warnings.allow.extend(lints.filter_map(|code| code.warning()).map(str::to_owned));
        all.check()
    }

    fn raise(&mut self, mode: Mode) {
        if mode > self.mode {
            self.mode = mode;
        }
    }

    fn set_version(&mut self, text: &str) -> Result<(), Failure> {
        self.input.default_version = Some(text.parse::<Version>().map_err(Failure::usage)?);
        let (number, profile) = text.split_at(3);
        self.version = Some(format!("{number} {profile}").trim_end().to_owned());
        Ok(())
    }

    fn check(self) -> Result<Arguments, Failure> {
        let names_dependencies = self.dependency_file.is_some() || self.dependency_target.is_some();
        let several = self.files.len() > 1;
        Err(Failure::usage(match self.mode {
            Mode::Help | Mode::Version => return Ok(self),
            _ if self.files.is_empty() => "no input files",
            Mode::Link if several => "several files need `-c`; `glkiln compile` links them as one program",
            Mode::Compile if several && self.out.is_some() => {
                "`-o` names one file, and there are several to write"
            }
            Mode::Dependencies if self.write_dependencies => "`-M` and `-MD` exclude each other",
            mode if names_dependencies && !self.write_dependencies && mode != Mode::Dependencies => {
                "`-MF` and `-MT` need `-M` or `-MD`"
            }
            _ if names_dependencies && several => "`-MF` and `-MT` serve one input file",
            Mode::Preprocess | Mode::Dependencies if self.format != Format::Binary => {
                "`-mfmt` needs SPIR-V to format"
            }
            _ => return Ok(self),
        }))
    }
}

fn lacking(flag: &str) -> Failure {
    Failure::usage(format!("`{flag}` is not supported: `glkiln glslc --help` lists the flags that are"))
}
