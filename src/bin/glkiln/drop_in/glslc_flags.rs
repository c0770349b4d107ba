//! glslc's flags.

use std::path::PathBuf;

use glkiln::{InputOptions, MissingBindings, Optimization, OutputOptions, Stage, Target};
use itertools::Itertools;

use super::{Words, binding_kind, fix_dialect, lacking, spirv_minor_version};
use crate::Failure;
use crate::options::define;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Mode {
    /// One file, by default to `a.spv`.
    #[default]
    Link,
    /// `-c`
    Compile,
    /// `-S`
    Assemble,
    /// `-E`
    Preprocess,
    /// `-M`
    Dependencies,
    /// `--show-limits`
    Limits,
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
        let (input, output) = (InputOptions::like_glslang(), OutputOptions::like_glslang());
        let mut all = Arguments { input, output, ..Arguments::default() };
        let mut stage = None;
        let mut words = Words::new(words);
        while let Some(word) = words.next() {
            let based = word.strip_prefix("-f").and_then(|rest| rest.strip_suffix("-binding-base"));
            if let Some(kind) = based.and_then(binding_kind) {
                all.output.spirv.binding_bases.push(words.binding_base(word, kind)?);
                continue;
            }
            let mut value = |flag: &str| words.joined_value(word, flag);
            match word.split_once('=').unwrap_or((word, "")) {
                _ if word == "-" || !word.starts_with('-') => all.files.push((word.into(), stage)),
                ("-c", "") => all.raise(Mode::Compile),
                ("-S", "") => all.raise(Mode::Assemble),
                ("--show-limits", "") => all.raise(Mode::Limits),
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
                ("-fauto-bind-uniforms", "") => all.output.missing_bindings = MissingBindings::Assign,
                ("-fauto-map-locations", "") => all.input.assign_locations = true,
                ("-fauto-combined-image-sampler", "") => all.output.spirv.combine_samplers = true,
                ("-fpreserve-bindings", "") => all.output.spirv.preserve_bindings = true,
                ("-fnan-clamp", "") => all.output.spirv.nan_clamp = true,
                // It names HLSL's entry point, and glslc keeps `main` for GLSL.
                ("-fentry-point", name) if !name.is_empty() => {}
                ("-flimit", limits) => all.set_limits(limits)?,
                ("-flimit-file", "") => {
                    let file = crate::files::read(value(word)?.as_ref(), all.input.limits.source_bytes)?;
                    all.set_limits(&file.text)?;
                }
                ("--target-spv", name) => {
                    all.output.spirv.minor_version =
                        Some(spirv_minor_version(name.trim_start_matches("spv"))?)
                }
                ("-mfmt", "bin") => all.format = Format::Binary,
                ("-mfmt", "num") => all.format = Format::Numbers,
                ("-mfmt", "c") => all.format = Format::C,
                ("-fshader-stage", name) => stage = Some(name.parse().map_err(Failure::usage)?),
                ("-std", version) => {
                    all.input.forced_version = Some(version.parse().map_err(Failure::usage)?)
                }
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
                    language => return Err(lacking("glslc", &format!("-x {language}"))),
                },
                _ => return Err(lacking("glslc", word)),
            }
        }
        fix_dialect(&mut all.input, &all.output);
        // As glslc has it, optimising drops the names unless `-g` asks for them.
        all.output.strip = all.output.optimization == Optimization::On && !all.output.debug_info;
        all.check()
    }

    fn raise(&mut self, mode: Mode) {
        if mode > self.mode {
            self.mode = mode;
        }
    }

    /// Reads pairs such as `MaxDrawBuffers 4`.
    fn set_limits(&mut self, text: &str) -> Result<(), Failure> {
        for mut pair in &text.split_whitespace().chunks(2) {
            let name = pair.next().unwrap_or_default();
            let value = pair.next().and_then(|value| value.parse().ok());
            let value =
                value.ok_or_else(|| Failure::usage(format!("the limit `{name}` needs a whole number")))?;
            self.input.resources.set_as_glslang(name, value).map_err(Failure::usage)?;
        }
        Ok(())
    }

    fn check(self) -> Result<Arguments, Failure> {
        let names_dependencies = self.dependency_file.is_some() || self.dependency_target.is_some();
        let several = self.files.len() > 1;
        Err(Failure::usage(match self.mode {
            Mode::Limits | Mode::Help | Mode::Version => return Ok(self),
            _ if self.files.is_empty() => "no input files",
            Mode::Link if several => "several files need `-c`; `glkiln compile` links them as one program",
            Mode::Compile | Mode::Assemble if several && self.out.is_some() => {
                "`-o` names one file, and there are several to write"
            }
            Mode::Dependencies if self.write_dependencies => "`-M` and `-MD` exclude each other",
            mode if names_dependencies && !self.write_dependencies && mode != Mode::Dependencies => {
                "`-MF` and `-MT` need `-M` or `-MD`"
            }
            _ if names_dependencies && several => "`-MF` and `-MT` serve one input file",
            Mode::Assemble | Mode::Preprocess | Mode::Dependencies if self.format != Format::Binary => {
                "`-mfmt` needs SPIR-V to format"
            }
            _ => return Ok(self),
        }))
    }
}
