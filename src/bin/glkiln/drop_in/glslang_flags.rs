//! glslang's flags.

use std::path::PathBuf;

use glkiln::{InputOptions, MissingBindings, Optimization, OutputOptions, Stage, Target, VulkanVersion};

use super::{Words, binding_kind, fix_dialect, lacking, spirv_minor_version};
use crate::Failure;
use crate::files::STANDARD_STREAM;
use crate::options::define;

#[derive(Default)]
pub(super) struct Arguments {
    pub files: Vec<PathBuf>,
    /// `-S`
    pub stage: Option<Stage>,
    pub out: Option<PathBuf>,
    pub include: Vec<PathBuf>,
    pub depfile: Option<PathBuf>,
    /// `--vn`
    pub variable: Option<String>,
    /// `-V`, `-G` or `--target-env`
    pub writes_spirv: bool,
    /// `-x`
    pub hexadecimal: bool,
    /// `-H`
    pub prints_assembly: bool,
    /// `-l`
    pub links: bool,
    /// `-E`
    pub preprocesses: bool,
    /// `--quiet`: the names of the files are not printed.
    pub quiet: bool,
    /// `-s`: nothing is.
    pub silent: bool,
    pub help: bool,
    pub version: bool,
    pub input: InputOptions,
    pub output: OutputOptions,
}

impl Arguments {
    pub(super) fn parse(words: &[String]) -> Result<Arguments, Failure> {
        let (input, output) = (InputOptions::like_glslang(), OutputOptions::like_glslang());
        let mut all = Arguments { input, output, ..Arguments::default() };
        // glslang keeps what it links as it was written.
        all.output.separable = true;
        let mut words = Words::new(words);
        while let Some(word) = words.next() {
            // Long flags are read in any case.
            let flag = if word.starts_with("--") { word.to_ascii_lowercase() } else { word.to_owned() };
            if !all.set_switch(&flag) {
                all.set_value(word, &flag, &mut words)?;
            }
        }
        if all.writes_spirv {
            fix_dialect(&mut all.input, &all.output);
        }
        // What glslang takes a file with no `#version` for.
        all.input.default_version = all.input.default_version.or("100".parse().ok());
        all.check()
    }

    /// Whether `flag` is one that takes no value.
    fn set_switch(&mut self, flag: &str) -> bool {
        let output = &mut self.output;
        match flag {
            "-V" | "-V100" => self.choose(Target::Spirv),
            "-G" | "-G100" => self.choose(Target::SpirvGl),
            "-H" => (self.prints_assembly, self.writes_spirv) = (true, true),
            "-E" => self.preprocesses = true,
            "-l" => self.links = true,
            "-x" => self.hexadecimal = true,
            "-s" => self.silent = true,
            "-d" => self.input.default_version = "110".parse().ok(),
            "-w" | "--suppress-warnings" => self.input.warnings.allow_all = true,
            "-Os" => output.optimization = Optimization::On,
            "-Od" => output.optimization = Optimization::Off,
            "-g" => output.debug_info = true,
            "-g0" => output.strip = true,
            "-gV" => output.spirv.debug_instructions = true,
            "-gVS" => (output.spirv.debug_instructions, output.debug_info) = (true, true),
            "--amb" | "--auto-map-bindings" => output.missing_bindings = MissingBindings::Assign,
            "--aml" | "--auto-map-locations" => self.input.assign_locations = true,
            "--iy" | "--invert-y" => output.flip_y = true,
            "--nan-clamp" => output.spirv.nan_clamp = true,
            "--quiet" => self.quiet = true,
            "--stdin" => self.files.push(STANDARD_STREAM.into()),
            "-h" | "--help" => self.help = true,
            "-v" | "--version" => self.version = true,
            // Every module is valid, every error is shown with its cause, and threads change no result.
            "--spirv-val" | "-C" | "--enhanced-msgs" | "-t" => {}
            _ => return false,
        }
        true
    }

    fn set_value<'a>(&mut self, word: &'a str, flag: &str, words: &mut Words<'a>) -> Result<(), Failure> {
        if let Some(kind) = shifted(flag).and_then(binding_kind) {
            self.output.spirv.binding_bases.push(words.binding_base(word, kind)?);
            return Ok(());
        }
        match flag {
            _ if !word.starts_with('-') => self.files.push(word.into()),
            "-o" => self.out = Some(words.value(word)?.into()),
            "-S" => self.stage = Some(words.value(word)?.parse().map_err(Failure::usage)?),
            "-e" | "--entry-point" => self.output.spirv.entry_point = Some(words.value(word)?.to_owned()),
            "--sep" | "--source-entrypoint" if words.value(word)? == "main" => {}
            "--depfile" => self.depfile = Some(words.value(word)?.into()),
            "--vn" | "--variable-name" => self.variable = Some(define(words.value(word)?, "")?.0),
            "--glsl-version" => {
                self.input.forced_version = Some(words.value(word)?.parse().map_err(Failure::usage)?)
            }
            "--target-env" | "--client" => self.set_environment(words.value(word)?)?,
            "--d" | "--define-macro" => self.input.defines.push(define(words.value(word)?, "")?),
            "--u" | "--undef-macro" => self.undefine(words.value(word)?),
            // Alone, it says that the input is HLSL.
            _ if word.starts_with("-D") && word != "-D" => self.input.defines.push(define(&word[2..], "")?),
            _ if word.starts_with("-U") && word != "-U" => self.undefine(&word[2..]),
            _ if word.starts_with("-I") => self.include.push(words.joined_value(word, "-I")?.into()),
            _ => return Err(lacking("glslang", word)),
        }
        Ok(())
    }

    fn choose(&mut self, target: Target) {
        (self.writes_spirv, self.output.target) = (true, target);
    }

    fn undefine(&mut self, name: &str) {
        self.input.defines.retain(|(known, _)| known != name);
    }

    fn set_environment(&mut self, name: &str) -> Result<(), Failure> {
        if let Some(version) = name.strip_prefix("spirv") {
            self.output.spirv.minor_version = Some(spirv_minor_version(version)?);
            self.writes_spirv = true;
        } else if let "opengl" | "opengl100" = name {
            self.choose(Target::SpirvGl);
        } else {
            self.output.vulkan_version = if name == "vulkan100" {
                VulkanVersion::V1_0
            } else {
                name.parse().map_err(Failure::usage)?
            };
            self.choose(Target::Spirv);
        }
        Ok(())
    }

    fn check(self) -> Result<Arguments, Failure> {
        let names_output = self.out.is_some() || self.variable.is_some() || self.hexadecimal;
        Err(Failure::usage(match () {
            _ if self.help || self.version => return Ok(self),
            _ if self.files.is_empty() => "no input files",
            _ if self.files.contains(&STANDARD_STREAM.into()) && self.stage.is_none() => {
                "`--stdin` needs `-S`"
            }
            _ if self.preprocesses && self.links => "`-E` and `-l` exclude each other",
            _ if names_output && !self.writes_spirv => "no binary was asked for: pass `-V` or `-G`",
            _ => return Ok(self),
        }))
    }
}

/// The `ubo` of `--shift-ubo-binding`, or of its short form.
fn shifted(flag: &str) -> Option<&str> {
    let short = [
        ("--sib", "image"),
        ("--stb", "texture"),
        ("--ssb", "sampler"),
        ("--sub", "ubo"),
        ("--scb", "ubo"),
        ("--sbb", "ssbo"),
    ];
    let long = || flag.strip_prefix("--shift-")?.trim_end_matches('s').strip_suffix("-binding");
    short.iter().find(|row| row.0 == flag).map(|row| row.1).or_else(long)
}
