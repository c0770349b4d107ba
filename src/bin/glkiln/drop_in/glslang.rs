//! `glkiln glslang`: the command line of glslang, with its defaults, its file names and its exit codes.

use std::path::PathBuf;

use glkiln::cook::depfile;
use glkiln::{Compiler, Diagnostic, MessageFormat, Shader, Source, SourceText, Target};
use itertools::Itertools;

use super::glslang_flags::Arguments;
use super::{disassembly, write};
use crate::terminal::print;
use crate::{Failure, files};

/// Builds compare this with the version that they need. It is the release whose language we have.
const VERSION: &str = concat!("Glslang Version: 11:16.6.0\nglkiln ", env!("CARGO_PKG_VERSION"), "\n");

const HELP: &str = "\
Checks GLSL or compiles it to SPIR-V, taking the usual flags of glslang.

Usage: glkiln glslang [OPTIONS] FILE...

With none of -V, -G and --target-env, the files are only checked.

Options:
  -V, -G                  Link the files, and write SPIR-V for Vulkan or for OpenGL
  --target-env ENV        vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6
  -o FILE                 Write to FILE [default: STAGE.spv, such as frag.spv]
  -x, --vn NAME           Write words as text, or as a C array of this name
  -H                      Also print the module as assembly text
  --depfile FILE          Also write the dependencies, for Make or Ninja
  -S STAGE                The stage of the files
  --stdin                 Read standard input
  -e NAME                 Name the entry point
  -DNAME[=VALUE], -UNAME  Define a macro, or undo that
  -IDIR                   Search this folder for includes
  --glsl-version VERSION  Read the files as this version
  -d                      Read a file with no #version as 110, and not as ES 100
  -E                      Only preprocess
  -l                      Check the files as one program
  -Os, -Od                Optimise, or do not [default: -Od]
  -g, -g0                 Put the source and its lines in the output, or leave even names out
  -gV, -gVS               Describe variables and lines for a debugger; -gVS adds the source
  --amb, --aml            Give a binding or a location to what states none
  --shift-KIND-binding [STAGE] N
                          Start bindings at N, for image, texture, sampler, ubo or ssbo
  --iy, --nan-clamp       Negate the Y of the position; prefer a number to a NaN in min and max
  --quiet, -s, -w         Print no file names; nothing at all; no warnings
  --version, --help

Exit codes: 0 done; 1 usage or I/O; 2 the shader has errors.
";

pub(crate) fn run(words: &[String]) -> Result<(), Failure> {
    // glslang's two codes are ours the other way round.
    Arguments::parse(words).and_then(|arguments| arguments.run()).map_err(|failure| match failure.told() {
        Failure::Refused => Failure::Told,
        _ => Failure::Refused,
    })
}

impl Arguments {
    fn run(&self) -> Result<(), Failure> {
        if self.help || self.version {
            return print(if self.help { HELP } else { VERSION });
        }
        let read = |file: &PathBuf| files::read(file, self.input.limits.source_bytes);
        let texts: Vec<SourceText> = self.files.iter().map(read).try_collect()?;
        let staged = |text: &SourceText| self.stage.into_iter().fold(text.clone().into(), Source::with_stage);
        let sources: Vec<Source> = texts.iter().map(staged).collect();
        let names = |texts: &[SourceText]| {
            texts.iter().map(|text| format!("{}\n", text.name.replace("<stdin>", "stdin"))).join("")
        };
        let (compiler, includes) = super::compiler(&self.input, &self.include);
        if self.preprocesses {
            return sources.iter().try_for_each(|source| self.preprocess(&compiler, source));
        }
        if !self.writes_spirv && !self.links {
            // One file's errors must not hide another's.
            let check = |(source, text): (&Source, &SourceText)| {
                let checked = compiler.check(std::slice::from_ref(source));
                let found =
                    checked.as_ref().map_or_else(|error| error.diagnostics(), |checked| &checked.warnings);
                self.tell(
                    &if found.is_empty() { String::new() } else { names(std::slice::from_ref(text)) },
                    found,
                )
            };
            return sources.iter().zip(&texts).map(check).fold(Ok(()), Result::and);
        }
        if !self.writes_spirv {
            let program = compiler.load(&sources);
            return self.tell(
                &names(&texts),
                program.as_ref().map_or_else(|error| error.diagnostics(), |it| it.warnings()),
            );
        }
        let output = compiler.compile(&sources, &self.output);
        self.tell(
            &names(&texts),
            output.as_ref().map_or_else(|error| error.diagnostics(), |it| it.warnings()),
        )?;
        self.save(output.map_err(|_| Failure::Refused)?.shaders(), &includes.inputs(&self.files))
    }

    fn preprocess(&self, compiler: &Compiler, source: &Source) -> Result<(), Failure> {
        let target = if self.writes_spirv { self.output.target } else { Target::Source };
        compiler.preprocess(source, target).map_or_else(|error| self.tell("", error.diagnostics()), print)
    }

    /// Prints on standard output, as glslang does, and fails if there is an error.
    fn tell(&self, names: &str, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let mut text = if self.quiet { String::new() } else { names.to_owned() };
        text.extend(
            diagnostics.iter().map(|diagnostic| diagnostic.render(MessageFormat::Glslang, false) + "\n"),
        );
        if errors > 0 {
            text += &format!("ERROR: {errors} compilation errors.  No code generated.\n");
        }
        if !self.silent {
            print(text)?;
        }
        if errors > 0 { Err(Failure::Refused) } else { Ok(()) }
    }

    fn save(&self, shaders: &[Shader], inputs: &[PathBuf]) -> Result<(), Failure> {
        if shaders.len() > 1 && self.out.is_some() {
            return Err(Failure::usage("`-o` names one file, and there are several stages to write"));
        }
        let path = |shader: &Shader| self.out.clone().unwrap_or_else(|| shader.file_ending()[1..].into());
        let mut files: Vec<_> = shaders.iter().map(|shader| (path(shader), self.spell(shader))).collect();
        if let Some(file) = &self.depfile {
            let rules = files.iter().map(|(path, _)| depfile(&[path], inputs, false));
            files.push((
                file.clone(),
                rules.collect::<Result<String, _>>().map_err(Failure::usage)?.into_bytes(),
            ));
        }
        write(files, inputs)?;
        shaders.iter().filter(|_| self.prints_assembly).try_for_each(|shader| print(disassembly(shader)?))
    }

    fn spell(&self, shader: &Shader) -> Vec<u8> {
        if !self.hexadecimal && self.variable.is_none() {
            return shader.bytes().to_vec();
        }
        let words = shader.words().unwrap_or_default();
        let mut lines = words.chunks(8).map(|line| line.iter().map(|word| format!("{word:#010x}")).join(","));
        let (header, list) = (concat!("\t// glkiln ", env!("CARGO_PKG_VERSION")), lines.join(",\n\t"));
        match &self.variable {
            Some(name) => format!("{header}\n\t #pragma once\nconst uint32_t {name}[] = {{\n\t{list}\n}};\n"),
            None => format!("{header}\n\t{list}\n"),
        }
        .into_bytes()
    }
}
