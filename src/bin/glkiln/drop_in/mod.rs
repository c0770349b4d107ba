//! The command lines of glslc and glslang, and what they share.
//!
//! Their flags are GCC's kind (`-std=450`, `-MD`, `-Os`), which clap cannot parse.

pub(crate) mod glslang;
mod glslang_flags;
pub(crate) mod glslc;
mod glslc_flags;

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glkiln::{
    BindingBase, BindingKind, Compiler, Dialect, FileLoader, InputOptions, OutputOptions, Shader, Stage,
    Target,
};

use crate::Failure;
use crate::files::{self, Recorder, STANDARD_STREAM};
use crate::terminal::print;

/// The arguments that are still to be read.
struct Words<'a>(Peekable<std::slice::Iter<'a, String>>);

impl<'a> Words<'a> {
    fn new(words: &'a [String]) -> Words<'a> {
        Words(words.iter().peekable())
    }

    fn next(&mut self) -> Option<&'a str> {
        self.0.next().map(String::as_str)
    }

    fn value(&mut self, flag: &str) -> Result<&'a str, Failure> {
        self.next().ok_or_else(|| Failure::usage(format!("`{flag}` needs a value")))
    }

    /// The value of `-I dir` or `-Idir`.
    fn joined_value(&mut self, word: &'a str, flag: &str) -> Result<&'a str, Failure> {
        match &word[flag.len()..] {
            "" => self.value(flag),
            joined => Ok(joined),
        }
    }

    /// Reads `[STAGE] NUMBER`.
    fn binding_base(&mut self, flag: &str, kind: BindingKind) -> Result<BindingBase, Failure> {
        let stage = self.0.next_if(|word| word.parse::<Stage>().is_ok()).and_then(|word| word.parse().ok());
        let base = self
            .value(flag)?
            .parse()
            .map_err(|_| Failure::usage(format!("`{flag}` takes [STAGE] NUMBER")))?;
        Ok(BindingBase { stage, kind, base })
    }
}

/// The kind of resource that a flag for a binding base names.
fn binding_kind(word: &str) -> Option<BindingKind> {
    Some(match word {
        "image" => BindingKind::Image,
        "texture" => BindingKind::Texture,
        "sampler" => BindingKind::Sampler,
        "ubo" | "cbuffer" => BindingKind::UniformBuffer,
        "ssbo" => BindingKind::StorageBuffer,
        _ => return None,
    })
}

/// The `x` of `1.x`.
fn spirv_minor_version(version: &str) -> Result<u8, Failure> {
    let minor = version.strip_prefix("1.").and_then(|minor| minor.parse().ok()).filter(|minor| *minor <= 6);
    minor.ok_or_else(|| Failure::usage(format!("unknown SPIR-V version `{version}`: expected 1.0 to 1.6")))
}

/// Each file is compiled alone, so slots that glkiln chose for OpenGL's GLSL would not meet the next stage's.
fn fix_dialect(input: &mut InputOptions, output: &OutputOptions) {
    input.dialect = (output.target == Target::Spirv).then_some(Dialect::Vulkan);
}

fn lacking(tool: &str, flag: &str) -> Failure {
    Failure::usage(format!("`{flag}` is not supported: `glkiln {tool} --help` lists the flags that are"))
}

/// A compiler, and the record of what it includes.
fn compiler(input: &InputOptions, folders: &[PathBuf]) -> (Compiler, Arc<Recorder>) {
    let includes = Arc::new(Recorder::new(Box::new(FileLoader::new(folders))));
    (Compiler::new(input.clone()).with_loader(includes.clone()), includes)
}

fn disassembly(shader: &Shader) -> Result<String, Failure> {
    let lacks = "the module has an instruction that the disassembler lacks: use spirv-dis on the binary";
    shader.disassembly().ok_or_else(|| Failure::usage(lacks))
}

/// Writes files, of which `-` is standard output.
fn write(outputs: Vec<(PathBuf, Vec<u8>)>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let (printed, written): (Vec<_>, Vec<_>) =
        outputs.into_iter().partition(|(path, _)| path == Path::new(STANDARD_STREAM));
    files::write_all(&written, inputs)?;
    printed.iter().try_for_each(|(_, bytes)| print(bytes))
}
