//! What the user can ask of a compile.

use super::{Limits, MslVersion, Preset, ShaderModel, Target, VulkanVersion};
use crate::diagnostic::Report;
use crate::language::{Dialect, Resources, Stage, Version};

/// How sources are read and checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct InputOptions {
    /// Without one, sources are read as Vulkan GLSL for a Vulkan target where their version has that
    /// dialect, and as OpenGL's otherwise.
    pub dialect: Option<Dialect>,
    /// The version of a file with no `#version`. Without one it is 1.10.
    pub default_version: Option<Version>,
    /// The version of every file, whatever its `#version` says.
    pub forced_version: Option<Version>,
    /// Macros, as name and replacement text.
    pub defines: Vec<(String, String)>,
    /// For old phones: leaves `GL_FRAGMENT_PRECISION_HIGH` undefined, and refuses `highp` in a fragment
    /// stage that is written for ES.
    pub no_highp: bool,
    /// Reads GLSL ES with the freedoms that WebGL adds: blocks are `std140` by default, and in ES 1.00 a global
    /// may start from a uniform. Compiling for a WebGL target turns it on.
    pub webgl: bool,
    /// Numbers the inputs and outputs of Vulkan GLSL that have no `location`, where they would be refused.
    pub assign_locations: bool,
    /// Reads OpenGL's GLSL with `GL_ARB_gl_spirv`: `GL_SPIRV` is defined, and constants can be specialised.
    /// Compiling for [`Target::SpirvGl`] turns it on.
    pub gl_spirv: bool,
    /// Accepts what glslang accepts against the specification: a `writeonly` buffer may be read.
    pub lenient: bool,
    /// Which warnings are silent, and which are errors.
    pub warnings: Warnings,
    /// The device's resource limits.
    pub resources: Resources,
    /// The compiler's own limits.
    pub limits: Limits,
    /// Records what each resolver settled in each round.
    pub trace_resolve: bool,
    /// Records how long each phase and pass took.
    pub timings: bool,
}

impl InputOptions {
    /// Reads as glslang and glslc do: leniently, and without the warnings that they lack, so that a build
    /// which passes with them and `-Werror` still passes.
    pub fn like_glslang() -> InputOptions {
        let lints = crate::diagnostic::codes::all().filter(|code| code.id.starts_with("W00"));
        let allow = lints.filter_map(|code| code.warning).map(str::to_owned).collect();
        InputOptions {
            lenient: true,
            warnings: Warnings { allow, ..Warnings::default() },
            ..InputOptions::default()
        }
    }
}

/// Which warnings are silent, and which are errors. A name outranks `allow_all` and `deny_all`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Warnings {
    /// Silences warnings.
    pub allow_all: bool,
    /// Makes warnings errors.
    pub deny_all: bool,
    /// Names of warnings to silence.
    pub allow: Vec<String>,
    /// Names of warnings to make errors.
    pub deny: Vec<String>,
}

impl Warnings {
    /// Makes a denied warning an error, and says whether the report remains.
    pub(crate) fn apply(&self, report: &mut Report) -> bool {
        let Some(name) = report.code.warning.filter(|_| !report.is_error) else { return true };
        let denied = self.deny.iter().any(|denied| denied == name);
        report.is_error = denied || self.deny_all;
        denied || !(self.allow_all || self.allow.iter().any(|allowed| allowed == name))
    }
}

/// What becomes of a resource with no `binding`, where the target needs one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MissingBindings {
    /// It gets one, unless that could collide with a stage that is compiled apart and no reflection says so.
    #[default]
    AssignIfSafe,
    /// It gets one.
    Assign,
    /// It is an error.
    Refuse,
}

/// How hard to optimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// `-O0`: only what the target needs.
    Off,
    /// `-O1`: inlining, folding and pruning across all stages.
    #[default]
    On,
}

/// What is written, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OutputOptions {
    /// What to compile to.
    pub target: Target,
    /// For [`Target::Spirv`].
    pub vulkan_version: VulkanVersion,
    /// What builds ask of glslc and glslang, for [`Target::Spirv`] and [`Target::SpirvGl`].
    pub spirv: SpirvOptions,
    /// For [`Target::Hlsl`]. Without one it is 5.1, or the lowest above it that the program needs.
    pub shader_model: Option<ShaderModel>,
    /// For [`Target::Msl`]. Without one it is 2.4, or the lowest above it that the program needs.
    pub msl_version: Option<MslVersion>,
    /// For [`Target::Msl`]: reads subpass inputs from the framebuffer, as Apple's GPUs can.
    pub framebuffer_fetch: bool,
    /// Numbers resources as a host library requires.
    pub preset: Option<Preset>,
    /// How hard to optimise.
    pub optimization: Optimization,
    /// Describes the program's resources beside its code.
    pub reflect: bool,
    /// Uniforms, blocks, inputs and outputs to keep even if nothing uses them.
    pub keep: Vec<String>,
    /// Keeps every stage's whole interface, so that stages can be paired with others.
    pub separable: bool,
    /// What becomes of a resource with no `binding`, where the target needs one.
    pub missing_bindings: MissingBindings,
    /// Shortens internal names and spacing in text output.
    pub minify: bool,
    /// Writes `#line` in text output, so that a driver's messages point at the source.
    pub line_directives: bool,
    /// Puts the source and its lines in SPIR-V.
    pub debug_info: bool,
    /// Leaves names, source and lines out of SPIR-V.
    pub strip: bool,
    /// Negates the Y of the position that reaches the rasteriser.
    pub flip_y: bool,
    /// Maps clip depth from `0..w`, as Vulkan has it, to `-w..w`.
    pub depth_to_gl: bool,
    /// Maps clip depth from `-w..w`, as OpenGL has it, to `0..w`.
    pub depth_to_zero_one: bool,
    /// Mirrors the window's Y in a fragment stage, through an added uniform that holds the framebuffer's height.
    pub flip_frag_coord: bool,
    /// The only extensions that GLSL output may use. Without a list, it may use any that the target has.
    pub extensions: Option<Vec<String>>,
    /// Conversions that change meaning or need the host's help.
    pub approximations: Approximations,
    /// Records the program after each run of this pass.
    pub dump_after: Option<String>,
}

impl OutputOptions {
    /// The shader model that was asked for, or that the preset's host has.
    pub(crate) fn fixed_shader_model(&self) -> Option<ShaderModel> {
        self.shader_model.or((self.preset == Some(Preset::Sokol)).then_some(ShaderModel::D3D11))
    }

    /// The defaults for a target.
    pub fn new(target: Target) -> OutputOptions {
        OutputOptions { target, ..OutputOptions::default() }
    }

    /// The defaults of glslang and glslc: SPIR-V for Vulkan, not optimised, with every binding stated.
    pub fn like_glslang() -> OutputOptions {
        OutputOptions {
            optimization: Optimization::Off,
            missing_bindings: MissingBindings::Refuse,
            ..OutputOptions::new(Target::Spirv)
        }
    }
}

/// The finer choices about a SPIR-V module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// The `x` of SPIR-V 1.x, from 0 to 6. Without one it is the latest that the target has.
    pub minor_version: Option<u8>,
    /// The name of the entry point, if not `main`.
    pub entry_point: Option<String>,
    /// Makes `min`, `max` and `clamp` return the operand that is a number, where another is not.
    pub nan_clamp: bool,
    /// Describes functions, variables and lines in `NonSemantic.Shader.DebugInfo.100`, for a debugger.
    pub debug_instructions: bool,
    /// Makes each texture a combined sampler, and drops the separate samplers.
    pub combine_samplers: bool,
    /// Keeps the resources that nothing uses.
    pub preserve_bindings: bool,
    /// What is added to the bindings of each kind of resource. The last that applies wins.
    pub binding_bases: Vec<BindingBase>,
}

/// The lowest binding of one kind of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingBase {
    /// The only stage that it applies to.
    pub stage: Option<Stage>,
    /// The resources that it applies to.
    pub kind: BindingKind,
    /// It is added to a stated binding, and is where the others start.
    pub base: u32,
}

/// The kinds of resource that have a [`BindingBase`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingKind {
    /// `texture2D`
    Texture,
    /// `sampler`
    Sampler,
    /// `image2D`
    Image,
    /// A uniform block.
    UniformBuffer,
    /// A storage block.
    StorageBuffer,
}

/// Conversions for old targets that happen only on request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Approximations {
    /// `--loop-cap N`: ends a loop with no provable bound after this many rounds.
    pub loop_cap: Option<u32>,
    /// `--texture-size-uniforms`: `textureSize` and `texelFetch` read a uniform that the host sets.
    pub texture_size_uniforms: bool,
    /// `--flat-as-smooth`: interpolates `flat` varyings.
    pub flat_as_smooth: bool,
    /// `--unsigned-as-signed`: writes `uint` as `int`.
    pub unsigned_as_signed: bool,
}
