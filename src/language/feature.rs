//! Features of the language, and where each exists.
//!
//! Keywords, type names, built-ins and layout keys have tables of their own. This one has the rest, and the
//! keywords that a conversion to an older version asks about.

use super::Extension::*;
use super::{Availability, Dialect, Extension, Language};

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

const fn with(extensions: &'static [Extension]) -> Availability {
    Availability::with(extensions)
}

const SHADER4: &[Extension] = &[EXT_gpu_shader4];
const SHADER5: &[Extension] = &[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5];
const PACK420: &[Extension] = &[ARB_shading_language_420pack];

macro_rules! features {
    ($($feature:ident $description:literal $availability:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $(#[doc = $description] $feature),*
        }

        static ROWS: &[(&str, Availability)] = &[$(($description, $availability)),*];
    };
}

features! {
    // Stages.
    GeometryStage "a geometry stage" since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]),
    TessellationStage "a tessellation stage"
        since(400, 320).or(&[ARB_tessellation_shader, EXT_tessellation_shader, OES_tessellation_shader]),
    ComputeStage "a compute stage" since(430, 310).or(&[ARB_compute_shader]),

    MeshStage "a mesh or task stage" since(450, 320).only(Dialect::Vulkan),
    RayStage "a ray-tracing stage" desktop(460).only(Dialect::Vulkan),

    // Types.
    UnsignedIntegers "an unsigned integer" since(130, 300).or(SHADER4),
    NonSquareMatrices "a matrix that is not square" since(120, 300),
    Doubles "a `double`" desktop(400).or(&[ARB_gpu_shader_fp64, EXT_shader_explicit_arithmetic_types_float64]),
    Int8Arithmetic "computing with 8-bit integers"
        with(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types]),
    Int16Arithmetic "computing with 16-bit integers"
        with(&[EXT_shader_explicit_arithmetic_types_int16, EXT_shader_explicit_arithmetic_types]),
    Float16Arithmetic "computing with 16-bit floats"
        with(&[EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types]),
    BindlessHandles "a sampler or image that is used as a value" with(&[ARB_bindless_texture]),

    // Arrays.
    ArraysOfArrays "an array of arrays" since(430, 310).or(&[ARB_arrays_of_arrays]),
    ArrayConstructors "an array constructor" since(120, 300),
    ArrayInitializers "an initialiser for an array" since(120, 300),
    ArrayOperations "assigning or comparing a whole array" since(120, 300),
    ArrayResults "a function that returns an array" since(120, 300),
    ArrayTypes "an array size after the type" since(120, 100),
    ArrayLength "`.length()`" since(120, 300),
    VectorLength "`.length()` of a vector or matrix" since(420, 310).or(PACK420),
    ImplicitArraySizes "an array that is sized by its use" desktop(110),
    RuntimeDescriptorArrays "a variable index into an array of resources with no size"
        with(&[EXT_nonuniform_qualifier, EXT_descriptor_heap]),
    DynamicSamplerIndexing "a variable index into an array of samplers" since(400, 320).or(SHADER5),
    DynamicImageIndexing "a variable index into an array of images" desktop(110),
    DynamicUniformBlockIndexing "a variable index into an array of uniform blocks" since(400, 320).or(SHADER5),
    DynamicBufferBlockIndexing "a variable index into an array of storage blocks" desktop(110),
    DynamicOutputIndexing "a variable index into an array of fragment outputs" desktop(110),

    // Expressions and statements.
    Remainder "the `%` operator" since(130, 300).or(SHADER4),
    BitwiseOperators "a bitwise operator" since(130, 300).or(SHADER4),
    MatrixFromMatrix "constructing a matrix from a matrix" since(120, 100),
    ScalarSwizzle "a swizzle of a scalar" desktop(420).or(PACK420),
    InitializerLists "an initialiser list" desktop(420).or(PACK420),
    NullInitializers "an empty initialiser list" with(&[EXT_null_initializer]),
    Switch "a `switch` statement" since(130, 300),
    MixedSignLabels "a `case` label of another type than its `switch`"
        desktop(400).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions, EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types_int16, EXT_shader_explicit_arithmetic_types_int64]),
    Demote "`demote`" with(&[EXT_demote_to_helper_invocation]),
    TerminateInvocation "`terminateInvocation`" with(&[EXT_terminate_invocation]),
    ControlFlowAttributes "an attribute on a statement" with(&[EXT_control_flow_attributes]),

    LoopCounts "a count of iterations as an attribute" with(&[EXT_control_flow_attributes2]),

    // Declarations.
    UniformInitializers "an initialiser for a uniform" desktop(120).only(Dialect::OpenGl),
    RuntimeGlobalInitializers "a global initialiser that is not constant"
        desktop(110).or(&[EXT_shader_non_constant_global_initializers]),
    RuntimeConstInitializers "a `const` whose initialiser is not constant" desktop(420).or(PACK420),
    Subroutines "a subroutine" desktop(400).or(&[ARB_shader_subroutine]).only(Dialect::OpenGl),
    LooseUniforms "a plain uniform outside a block" Availability::ALWAYS.only(Dialect::OpenGl),
    AtomicCounters "an atomic counter" since(420, 310).or(&[ARB_shader_atomic_counters]).only(Dialect::OpenGl),
    UnformattedImageLoads "reading an image that has no format" with(&[EXT_shader_image_load_formatted]),

    // Qualifiers.
    AttributeAndVarying "`attribute` or `varying`" Availability::ALWAYS.until_core(420).until_es(300),
    InOut "`in` or `out` at file scope"
        since(130, 300).or(&[ARB_explicit_attrib_location, ARB_fragment_coord_conventions, ARB_separate_shader_objects]),
    PrecisionQualifiers "a precision qualifier" since(130, 100),
    Invariant "`invariant`" since(120, 100),
    Precise "`precise`" since(400, 320).or(SHADER5),
    Centroid "`centroid`" since(120, 300).or(SHADER4),
    Flat "`flat` or `smooth`" since(130, 300).or(SHADER4),
    NoPerspective "`noperspective`" desktop(130).or(&[EXT_gpu_shader4, NV_shader_noperspective_interpolation]),
    SampleInterpolation "`sample`" since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]),
    AnyQualifierOrder "writing qualifiers in any order" since(420, 310).or(PACK420),
    SeveralLayouts "a second `layout(...)` in one declaration" since(420, 310).or(PACK420),
    RepeatedLayoutKeys "repeating a layout key"
        since(420, 310).or(&[ARB_shading_language_420pack, ARB_enhanced_layouts]),
    LayoutExpressions "an expression as the value of a layout key" desktop(440).or(&[ARB_enhanced_layouts]),
    FramebufferFetch "an `inout` fragment output"
        with(&[EXT_shader_framebuffer_fetch, EXT_shader_framebuffer_fetch_non_coherent]),

    // Interfaces.
    UniformBlocks "a uniform block" since(140, 300).or(&[ARB_uniform_buffer_object]),
    BlockInstanceNames "an instance name for a block" since(150, 300).or(&[ARB_shader_storage_buffer_object]),
    StorageBlocks "a storage block" since(430, 310).or(&[ARB_shader_storage_buffer_object]),
    IoBlocks "an input or output block" since(150, 320).or(&[
        EXT_shader_io_blocks,
        OES_shader_io_blocks,
        EXT_geometry_shader,
        OES_geometry_shader,
        EXT_tessellation_shader,
        OES_tessellation_shader,
    ]),
    SharedBlocks "a `shared` block" with(&[EXT_shared_memory_block]),
    IntegerAttributes "an integer vertex input" since(130, 300).or(SHADER4),
    DoubleAttributes "a `double` vertex input" desktop(410).or(&[ARB_vertex_attrib_64bit]),
    ArrayAttributes "an array as a vertex input" desktop(150),
    IntegerVaryings "an integer that passes between stages" since(130, 300).or(SHADER4),
    StructVaryings "a struct that passes between stages" since(150, 300),
    FragmentOutputs "a fragment output that the shader declares" since(130, 300).or(SHADER4),
    UniformStd430 "`std430` on a uniform block" with(&[EXT_scalar_block_layout]),
}

impl Feature {
    pub fn availability(self) -> &'static Availability {
        &ROWS[self as usize].1
    }

    pub fn is_in(self, language: &Language) -> bool {
        self.availability().allows(language)
    }

    /// A noun phrase for messages, such as "a `switch` statement".
    pub fn description(self) -> &'static str {
        ROWS[self as usize].0
    }
}
