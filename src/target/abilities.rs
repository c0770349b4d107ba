//! What each target can express.
//!
//! Rewrites and checks ask [`Abilities::lacks`], and never which target it is. Only the table here knows that.

use super::{OutputOptions, Preset, ShaderModel, Target};
use crate::language::{Dialect, Feature, Language, Version};

bitflags::bitflags! {
    /// Groups of targets that lack the same things. A target may be in several.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Family: u16 {
        /// OpenGL's GLSL or ES, in a version that need not be the source's.
        const GL = 1;
        /// ES 1.00, as Appendix A of its specification limits it.
        const APPENDIX_A = 1 << 1;
        const WEBGL = 1 << 2;
        const SPIRV_GL = 1 << 3;
        const SPIRV_VULKAN = 1 << 4;
        const WGSL = 1 << 5;
        const HLSL = 1 << 6;
        const MSL = 1 << 7;
        /// GLSL in the source's own language.
        const SOURCE = 1 << 8;
        /// HLSL that FXC may have to compile.
        const FXC = 1 << 9;
        /// Shader model 5.0.
        const D3D11 = 1 << 10;
        /// MSL that does not read the framebuffer.
        const NO_FETCH = 1 << 11;
        /// Any but GLSL, for these hosts.
        const SDL = 1 << 12;
        const SOKOL = 1 << 13;
        const SOKOL_GL = 1 << 14;
    }
}

const GL: Family = Family::GL;
const APPENDIX_A: Family = Family::APPENDIX_A;
const WEBGL: Family = Family::WEBGL;
const SPIRV_GL: Family = Family::SPIRV_GL;
const SPIRV_VULKAN: Family = Family::SPIRV_VULKAN;
const SOURCE: Family = Family::SOURCE;
const FXC: Family = Family::FXC;
const D3D11: Family = Family::D3D11;
const NO_FETCH: Family = Family::NO_FETCH;
const SDL: Family = Family::SDL;
const SOKOL: Family = Family::SOKOL;
const SOKOL_GL: Family = Family::SOKOL_GL;
const WGSL: Family = Family::WGSL;
const HLSL: Family = Family::HLSL;
const MSL: Family = Family::MSL;
/// The text languages other than GLSL.
const FOREIGN: Family = WGSL.union(HLSL).union(MSL);
/// Those that bind resources as Vulkan does.
const VULKAN_LIKE: Family = SPIRV_VULKAN.union(FOREIGN);
const NOT_GLSL: Family = SPIRV_GL.union(VULKAN_LIKE);

macro_rules! abilities {
    ($($(#[$doc:meta])* $ability:ident: $($family:ident)|+,)*) => {
        /// Something that a program may use, and that some target lacks. What differs between the versions of
        /// GLSL is a [`Feature`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Ability {
            $($(#[$doc])* $ability),*
        }

        impl Ability {
            const fn lacked_by(self) -> Family {
                match self {
                    $(Ability::$ability => const { Family::empty()$(.union($family))+ }),*
                }
            }
        }
    };
}

// Each row names the targets that lack it.
abilities! {
    // The language.
    /// The source's own version, profile and dialect.
    SourceLanguage: GL | NOT_GLSL,
    /// What any version of GLSL has. Without it, [`Abilities::language`] decides.
    EveryFeature: GL,
    /// Every expression and statement of Vulkan's GLSL, so that only declarations can need a rewrite.
    VulkanCode: GL | SPIRV_GL | FOREIGN,
    /// Geometry and tessellation stages.
    PrimitiveStages: WGSL | MSL | SDL | SOKOL,
    /// Subroutines, in some version.
    Subroutines: NOT_GLSL,
    /// Specialisation constants that the host sets.
    OpenConstants: GL | HLSL,
    /// Arrays and work groups whose size is an open constant.
    SpecializedSizes: WGSL | MSL,

    /// A constant index past the default size of such an array.
    IndicesPastDefaults: SOURCE,

    // Control flow and expressions.
    /// Loops other than those that count from one constant to another.
    AnyLoop: APPENDIX_A,
    /// A variable of a `for` that ends with its loop.
    LoopScopes: HLSL,
    /// Loops that never end.
    EndlessLoops: FOREIGN,
    /// Indices other than constants and loop counters.
    AnyIndex: APPENDIX_A,
    /// `?:` and the comma on structs, arrays and `void`.
    AggregateChoices: WEBGL,
    /// Operators and constructors on all the shapes that GLSL has them for.
    GlslOperators: FOREIGN,
    /// Operands that are evaluated from left to right, assignments among them, and `out` arguments that are copied.
    GlslOrder: FOREIGN,
    /// `?:` that evaluates only one arm.
    LazyChoices: WGSL | HLSL,
    /// `&&` and `||` that skip their right side.
    ShortCircuits: FXC,
    /// Parameters that a function assigns to.
    MutableParameters: WGSL,
    /// A `discard` after which nothing runs. A browser may translate it to one that goes on.
    TerminatingDiscard: FOREIGN | WEBGL,
    /// A `discard` after which no store takes effect, on every device.
    SilencingDiscard: MSL,
    /// A case that runs on into the next, or shares a variable with it.
    FallThrough: FOREIGN,
    /// `continue` inside a `switch`.
    ContinueInSwitch: FXC,
    /// A `switch` on a constant.
    ConstantSwitches: WEBGL,
    /// `v.xy = ...`
    SwizzleStores: WGSL,
    /// `v[i] = ...`, with an index that is not constant, for a vector, a matrix or an array in a struct. And any such
    /// index among a stage's inputs, or into a `shared` matrix.
    ComponentIndexStores: FXC,
    /// An assignment to a whole global array or struct.
    GlobalCopies: HLSL,
/// Signed arithmetic that wraps round.
    WrappingIntegers: MSL,
    /// Constant expressions that may be undefined where they never run.
    LenientConstants: WGSL,
    /// A struct or array that is made anywhere but in a declaration.
    AggregateExpressions: HLSL,
    /// Atomic functions that give their result as a value.
    AtomicExpressions: HLSL,
    /// A compare-and-swap that fails only if the values differ, as an expression.
    StrongExchange: WGSL,
    /// Barriers that are not proved to be reached by every invocation.
    TrustedBarriers: WGSL,

    // Inputs and outputs.
    /// Inputs, outputs and resources with no number, which are found by name.
    UnnumberedInterface: NOT_GLSL,
    /// Every built-in input under its own definition, and varyings whose two ends differ.
    GlslInputs: FOREIGN,
    /// The draw's first vertex and first instance.
    DrawParameters: WGSL | HLSL,
    /// Vertex and instance numbers that count from those, and the size of a dispatch.
    AbsoluteIndices: HLSL,
    /// Clip and cull distances as inputs of the fragment stage.
    DistanceInputs: WGSL | MSL,
    /// The position of a sample within its pixel.
    SamplePositions: WGSL,
    /// Points of more than one pixel.
    PointSizes: WGSL | HLSL,
    /// More than sixteen locations between two stages.
    ManyLocations: FOREIGN,
    /// `precise`, and `invariant` on any output but the position.
    ExactArithmetic: WGSL,

    // Resources.
    /// Sets, push constants, subpass inputs and separate samplers, as Vulkan's GLSL has them.
    VulkanResources: GL | SPIRV_GL,
    /// Uniforms outside blocks, atomic counters, and resources inside structs and arrays of arrays.
    OpenGlResources: VULKAN_LIKE,
    /// `gl_DepthRange` and its like.
    BuiltinUniforms: NOT_GLSL,
    /// Subpass inputs.
    SubpassInputs: GL | SPIRV_GL | WGSL | HLSL | NO_FETCH | SDL | SOKOL,
    /// A texture and a sampler that are bound apart.
    SeparateSamplers: GL | SPIRV_GL | SDL,
    /// Uniform blocks that the host fills as buffers.
    UniformBuffers: SOKOL_GL,
    /// Several resources at one binding.
    SharedBindings: FOREIGN,
    /// The same for storage blocks, which are then views of one buffer.
    BufferViews: WGSL,
    /// Depth comparisons and texel offsets in textures of one dimension.
    FullLineTextures: WGSL | MSL,
    /// Layers of those, and images that are cubes.
    LayeredLinesAndCubeImages: WGSL,
    /// Blocks with no instance name.
    NamelessBlocks: FOREIGN,
    /// An array of textures that is bound as one, and indexed at run time.
    TextureTables: WGSL | D3D11 | SDL | SOKOL,
    /// The same for blocks, and with no size.
    BufferTables: WGSL | MSL | D3D11 | SDL | SOKOL,
    /// The length of the last array in a storage block.
    BufferLengths: MSL,
    /// Push constants, other than as a buffer.
    PushConstants: FOREIGN | SDL | SOKOL,
    /// One value that is both a texture and its sampler.
    CombinedSamplers: FOREIGN | SOKOL,
    /// Arrays of textures, images and blocks.
    ResourceArrays: FOREIGN | SDL | SOKOL,
    /// Parameters that are images, counters, or structs and arrays that hold a resource.
    AnyResourceParameter: NOT_GLSL,
    /// Parameters that are plain samplers.
    SamplerParameters: FOREIGN | SDL | SOKOL,
    /// A resource that is declared readable and writable, whatever the program does with it.
    UnusedAccess: WGSL | SDL | SOKOL,

    // Memory.
    /// The `shared` and `packed` layouts, whose offsets the driver chooses.
    DriverLayouts: WEBGL,
    /// Structs nested more than four deep.
    DeepStructs: WEBGL,
    /// Variables of any size.
    LargeVariables: WEBGL,
    /// Statements and expressions that nest to any depth.
    DeepCode: WEBGL | FOREIGN,
    /// `#pragma STDGL invariant(all)`, with inputs that need not say so too.
    InvariantPragma: WEBGL,
    /// A draw to an attachment for which the fragment stage writes nothing.
    UnwrittenOutputs: WEBGL,
    /// A colour output that writes only the first draw buffer, where `gl_FragColor` wrote them all.
    OneColorForOneBuffer: GL | SPIRV_GL,
    /// Offsets, strides and a matrix order that are said. Without them, [`Abilities::memory_model`] decides.
    BlockOffsets: FOREIGN,
    /// Storage blocks with members. Without them each access is a load or a store of words.
    TypedBuffers: HLSL,
    /// `coherent` beyond the work group.
    DeviceCoherence: WGSL | MSL,

    // Built-in functions.
    /// `mod`, `inverse`, projective lookups and the others that no language but GLSL has as it defines them.
    GlslFunctions: FOREIGN,
    /// `min(vector, scalar)` and its like.
    ScalarsAmongVectors: WGSL | MSL,
    /// `mix` of vectors by a scalar.
    MixByScalar: MSL,
    /// `mix` by booleans, in a form that every compiler takes.
    MixByBooleans: HLSL,
    /// `radians` and `degrees`.
    AngleFunctions: MSL,
    /// `sign` of an integer.
    IntegerSign: MSL,
    /// The inverse hyperbolic functions, `ldexp`, bit fields, and the packing of normalised numbers.
    LaterFunctions: HLSL,
    /// `subgroupAllEqual`
    SubgroupEquality: WGSL | MSL,
    /// `subgroupInclusiveAdd` and `subgroupInclusiveMul`.
    InclusiveScans: HLSL,
}

/// What one compile's target can express.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Abilities {
    family: Family,
    /// For a GLSL target its own, with no extensions. For another, the GLSL that is nearest to it.
    pub language: Language,
}

impl Abilities {
    /// `source` is the language of the program, and `is_program_file` whether it has that kind's freedoms.
    pub fn new(options: &OutputOptions, source: Language, is_program_file: bool) -> Abilities {
        let (target, newest) = (options.target, Language::new(Version::desktop(460)));
        let (family, language) = match target {
            // A program file may use what either dialect has, so even its own version needs converting.
            Target::Source if is_program_file && !source.is_vulkan() => (GL, Language::new(source.version)),
            Target::Source => (SOURCE, source),
            _ if target.is_vulkan() => (family_of(target), Language { dialect: Dialect::Vulkan, ..newest }),
            _ => (family_of(target), target.version().map_or(newest, Language::new)),
        };
        let model = options.fixed_shader_model().unwrap_or(ShaderModel::LAST_OF_FXC);
        let by_options = [
            (FXC, target == Target::Hlsl && model <= ShaderModel::LAST_OF_FXC),
            (D3D11, target == Target::Hlsl && model == ShaderModel::D3D11),
            (NO_FETCH, target == Target::Msl && !options.framebuffer_fetch),
            (SDL, target.is_vulkan() && options.preset == Some(Preset::Sdl3)),
            (SOKOL, target.is_vulkan() && options.preset == Some(Preset::Sokol)),
            (SOKOL_GL, family.contains(GL) && options.preset == Some(Preset::Sokol)),
        ];
        let family = by_options.into_iter().filter(|row| row.1).fold(family, |family, row| family | row.0);
        Abilities { family, language }
    }

    /// How a target that lacks [`Ability::BlockOffsets`] lays out a buffer.
    pub fn memory_model(&self) -> MemoryModel {
        match self.family {
            family if family.contains(MSL) => MemoryModel::Metal,
            family if family.contains(HLSL) => MemoryModel::ConstantBuffers,
            _ => MemoryModel::Wgsl,
        }
    }

    /// Whether the target cannot say an [`Ability`], or a [`Feature`] without an extension. A rewrite is
    /// preferred to an extension, which a device may lack.
    #[inline]
    pub fn lacks(&self, what: impl Expressible) -> bool {
        what.is_lacked_by(self)
    }
}

fn family_of(target: Target) -> Family {
    match target {
        Target::Source => SOURCE,
        Target::Essl100 => GL | APPENDIX_A,
        Target::WebGl1 => GL | APPENDIX_A | WEBGL,
        Target::WebGl2 => GL | WEBGL,
        Target::Spirv => SPIRV_VULKAN,
        Target::SpirvGl => SPIRV_GL,
        Target::Wgsl => WGSL,
        Target::Hlsl => HLSL,
        Target::Msl => MSL,
        _ => GL,
    }
}

impl Target {
    /// [`Abilities::lacks`], for what neither the source nor an option can change.
    pub(crate) fn lacks(self, ability: Ability) -> bool {
        family_of(self).intersects(ability.lacked_by())
    }
}

/// What a target can be asked about.
pub(crate) trait Expressible: Copy {
    fn is_lacked_by(self, target: &Abilities) -> bool;
}

impl Expressible for Ability {
    #[inline]
    fn is_lacked_by(self, target: &Abilities) -> bool {
        target.family.intersects(self.lacked_by())
    }
}

impl Expressible for Feature {
    fn is_lacked_by(self, target: &Abilities) -> bool {
        target.lacks(Ability::EveryFeature) && !self.is_in(&target.language)
    }
}

/// The layout rules of a target that cannot be told offsets, strides or a matrix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MemoryModel {
    /// As `std430`. Arrays and structs in a uniform buffer lie at multiples of 16 bytes, and atomics are types.
    Wgsl,
    /// As C++, where three components take the room of four unless they are packed.
    Metal,
    /// HLSL's registers of 16 bytes, for uniform blocks alone.
    ConstantBuffers,
}
