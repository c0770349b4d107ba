//! What each target can express.
//!
//! Rewrites and checks ask [`Abilities::lacks`], and never which target it is. Only the table here knows that.

use super::{OutputOptions, Target};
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
    }
}

const GL: Family = Family::GL;
const APPENDIX_A: Family = Family::APPENDIX_A;
const WEBGL: Family = Family::WEBGL;
const SPIRV_GL: Family = Family::SPIRV_GL;
const SPIRV_VULKAN: Family = Family::SPIRV_VULKAN;
const SOURCE: Family = Family::SOURCE;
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
    PrimitiveStages: FOREIGN,
    /// Subroutines, in some version.
    Subroutines: NOT_GLSL,
    /// Specialisation constants that the host sets.
    OpenConstants: GL | HLSL | MSL,
    /// Arrays and work groups whose size is an open constant.
    SpecializedSizes: WGSL,

    /// A constant index past the default size of such an array.
    IndicesPastDefaults: SOURCE,

    // Control flow and expressions.
    /// Loops other than those that count from one constant to another.
    AnyLoop: APPENDIX_A,
    /// Indices other than constants and loop counters.
    AnyIndex: APPENDIX_A,
    /// `?:` and the comma on structs, arrays and `void`.
    AggregateChoices: WEBGL,
    /// A memory barrier that does not make the work group wait.
    LoneMemoryBarriers: WGSL | MSL,

    // Inputs and outputs.
    /// Inputs, outputs and resources with no number, which are found by name.
    UnnumberedInterface: NOT_GLSL,
    /// An instance number that does not count from the draw's first instance.
    InstanceId: WGSL | HLSL,

    // Resources.
    /// Sets, push constants, subpass inputs and separate samplers, as Vulkan's GLSL has them.
    VulkanResources: GL | SPIRV_GL,
    /// Uniforms outside blocks, atomic counters, and resources inside structs and arrays of arrays.
    OpenGlResources: VULKAN_LIKE,
    /// `gl_DepthRange` and its like.
    BuiltinUniforms: NOT_GLSL,
    /// Subpass inputs.
    SubpassInputs: GL | SPIRV_GL | FOREIGN,
    /// Push constants, other than as a buffer.
    PushConstants: FOREIGN,
    /// One value that is both a texture and its sampler.
    CombinedSamplers: FOREIGN,
    /// Arrays of textures, images and blocks.
    ResourceArrays: FOREIGN,
    /// Parameters that are images, counters, or structs and arrays that hold a resource.
    AnyResourceParameter: NOT_GLSL,
    /// Parameters that are plain samplers.
    SamplerParameters: FOREIGN,
    /// A resource that is declared readable and writable, whatever the program does with it.
    UnusedAccess: WGSL,

    // Memory.
    /// The `shared` and `packed` layouts, whose offsets the driver chooses.
    DriverLayouts: WEBGL,
    /// Structs nested more than four deep.
    DeepStructs: WEBGL,
    /// Variables of any size.
    LargeVariables: WEBGL,
    /// Statements and expressions that nest to any depth.
    DeepCode: WEBGL,
    /// `#pragma STDGL invariant(all)`, with inputs that need not say so too.
    InvariantPragma: WEBGL,
    /// A colour output that writes only the first draw buffer, where `gl_FragColor` wrote them all.
    OneColorForOneBuffer: GL | SPIRV_GL,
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
        Abilities { family, language }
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
