//! What a compile gives.

use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::language::Stage;
use crate::reflect::Reflection;
use crate::target::Target;

/// A program, compiled for one target.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) reflection: Option<Reflection>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) dump: String,
    pub(crate) trace: String,
    pub(crate) timings: Vec<(&'static str, Duration)>,
    #[cfg_attr(not(feature = "cook"), allow(dead_code))]
    pub(crate) history: Option<crate::compiler::History>,
}

impl Output {
    /// The stages, in pipeline order.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// One stage, if the program has it. Of several shaders of a ray-tracing stage, the first.
    pub fn shader(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }

    /// The program's resources, if [`OutputOptions::reflect`](crate::OutputOptions) asked for them.
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_ref()
    }

    /// The warnings about the sources, then those about this target.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The program after each run of [`OutputOptions::dump_after`](crate::OutputOptions) that changed it.
    pub fn dump(&self) -> &str {
        &self.dump
    }

    /// What the resolvers settled, if [`InputOptions::trace_resolve`](crate::InputOptions) asked.
    pub fn resolver_trace(&self) -> &str {
        &self.trace
    }

    /// The total time of each phase and pass, if [`InputOptions::timings`](crate::InputOptions) asked.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.timings
    }
}

/// The code of one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    pub(crate) stage: Stage,
    pub(crate) name: Option<String>,
    pub(crate) target: Target,
    pub(crate) code: Vec<u8>,
}

impl Shader {
    /// The stage that this code is for.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// What tells it from the other shaders of its stage, in a ray-tracing program that has several.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How the name of its file ends: `.frag.spv`, or `.shadow.rmiss.spv` for one with a name.
    pub fn file_ending(&self) -> String {
        let name = self.name.as_ref().map_or(String::new(), |name| format!(".{name}"));
        format!("{name}.{}{}", self.stage.extension(), self.target.file_suffix())
    }

    /// The contents of the stage's file: UTF-8 text, or SPIR-V in little-endian words.
    pub fn bytes(&self) -> &[u8] {
        &self.code
    }

    /// The code, unless it is SPIR-V.
    pub fn text(&self) -> Option<&str> {
        std::str::from_utf8(&self.code).ok().filter(|_| !self.is_spirv())
    }

    /// The words of a SPIR-V module, unless the code is text.
    pub fn words(&self) -> Option<Vec<u32>> {
        self.is_spirv().then(|| self.code.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    /// A SPIR-V module as assembly text. `None` for other code, and for an instruction that the disassembler lacks.
    #[cfg(feature = "disassemble")]
    pub fn disassembly(&self) -> Option<String> {
        super::disassembly::disassemble(&self.words()?)
    }

    fn is_spirv(&self) -> bool {
        matches!(self.target, Target::Spirv | Target::SpirvGl)
    }
}
