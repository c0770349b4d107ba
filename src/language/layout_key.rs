//! The keys of `layout(...)`: the value that each takes, where it may stand, and which exclude each other.

use std::ops::RangeInclusive;

use enumset::{enum_set, enum_set_union};

use super::Extension::*;
use super::{Availability, Dialect, Stage, Stages};

bitflags::bitflags! {
    /// The kinds of declaration that a layout can stand on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Sites: u32 {
        const IN_VARIABLE = 1;
        const IN_BLOCK = 1 << 1;
        const IN_MEMBER = 1 << 2;
        /// `layout(...) in;`
        const IN_DEFAULT = 1 << 3;
        const OUT_VARIABLE = 1 << 4;
        const OUT_BLOCK = 1 << 5;
        const OUT_MEMBER = 1 << 6;
        const OUT_DEFAULT = 1 << 7;
        const UNIFORM_VARIABLE = 1 << 8;
        const UNIFORM_BLOCK = 1 << 9;
        const UNIFORM_MEMBER = 1 << 10;
        const UNIFORM_DEFAULT = 1 << 11;
        const BUFFER_BLOCK = 1 << 12;
        const BUFFER_MEMBER = 1 << 13;
        const BUFFER_DEFAULT = 1 << 14;
        const SHARED_BLOCK = 1 << 15;
        const SHARED_MEMBER = 1 << 16;
        const SHARED_DEFAULT = 1 << 17;
        /// A `const` at file scope.
        const CONSTANT = 1 << 18;
        const SUBROUTINE = 1 << 19;
        /// A parameter, a struct's member, or a variable that only the invocation sees.
        const PRIVATE = 1 << 20;
        /// `layout(...);`
        const ALONE = 1 << 21;
        /// A ray payload, callable data, the attributes of a hit object, or a tile image.
        const LOCATED = 1 << 22;
        const HEAP_BLOCK = 1 << 23;
        const HEAP_MEMBER = 1 << 24;
    }
}

macro_rules! any {
    ($kind:ident: $($flag:ident)+) => { $kind::empty()$(.union($kind::$flag))+ };
}

/// Where a key may stand, and the languages in which it may stand there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub sites: Sites,
    pub stages: Stages,
    pub availability: Availability,
}

const fn on(sites: Sites, stages: Stages, availability: Availability) -> Placement {
    Placement { sites, stages, availability }
}

/// Keys that are alternatives to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    Alone,
    Packing,
    MatrixOrder,
    Primitive,
    Spacing,
    Winding,
    Depth,
    Interlock,
    Derivatives,
    SamplerHandle,
    ImageHandle,
    FloatFormat,
    SignedFormat,
    UnsignedFormat,
}

const EVERY: Stages = Stages::all();
const VERTEX: Stages = enum_set!(Stage::Vertex);
const GEOMETRY: Stages = enum_set!(Stage::Geometry);
const EVALUATION: Stages = enum_set!(Stage::TessEvaluation);
const FRAGMENT: Stages = enum_set!(Stage::Fragment);
const COMPUTE: Stages = enum_set!(Stage::Compute | Stage::Task | Stage::Mesh);
const MESH: Stages = enum_set!(Stage::Mesh);
const RAYS: Stages = enum_set!(
    Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable
);
const BEFORE_RASTER: Stages =
    enum_set!(Stage::Vertex | Stage::TessControl | Stage::TessEvaluation | Stage::Geometry);
const AFTER_VERTEX: Stages =
    enum_set!(Stage::TessControl | Stage::TessEvaluation | Stage::Geometry | Stage::Fragment);

const MEMORY_BLOCK: Sites = any!(Sites: UNIFORM_BLOCK BUFFER_BLOCK SHARED_BLOCK);
const MEMORY_MEMBER: Sites = any!(Sites: UNIFORM_MEMBER BUFFER_MEMBER SHARED_MEMBER);
const PACKED: Sites = MEMORY_BLOCK.union(any!(Sites: UNIFORM_DEFAULT BUFFER_DEFAULT SHARED_DEFAULT));
const RESOURCE: Sites = any!(Sites: UNIFORM_VARIABLE UNIFORM_BLOCK BUFFER_BLOCK);
const OUTPUT: Sites = any!(Sites: OUT_VARIABLE OUT_BLOCK OUT_MEMBER);

const VULKAN: Availability = Availability::ALWAYS.only(Dialect::Vulkan);
const BLOCKS: Availability =
    Availability::since(140, 300).or(&[ARB_uniform_buffer_object, ARB_shader_storage_buffer_object]);
const SEPARATE: Availability =
    Availability::since(410, 310).or(&[ARB_separate_shader_objects, EXT_separate_shader_objects]);
const ENHANCED: Availability = Availability::desktop(440).or(&[ARB_enhanced_layouts]);
const ATTRIBUTES: Availability =
    Availability::since(330, 300).or(&[ARB_explicit_attrib_location, EXT_separate_shader_objects]);
const BINDLESS: Availability = Availability::with(&[ARB_bindless_texture]);
const IMAGES: Availability = Availability::since(420, 310).or(&[ARB_shader_image_load_store]);
const WORK_GROUPS: Availability = Availability::since(430, 310).or(&[ARB_compute_shader]);

const HEAPS: Availability = Availability::with(&[EXT_descriptor_heap]);
const STRUCTURED_HEAPS: Availability = Availability::with(&[EXT_structured_descriptor_heap]);
const IN_HEAP: Placement = on(any!(Sites: HEAP_BLOCK HEAP_MEMBER), EVERY, STRUCTURED_HEAPS);
const HEAP_MEMBER: Placement = on(any!(Sites: HEAP_MEMBER PRIVATE), EVERY, STRUCTURED_HEAPS);
const MESH_OUTPUT: Placement = on(Sites::OUT_DEFAULT, MESH, Availability::with(&[EXT_mesh_shader]));

const LOCATION: &[Placement] = &[
    on(Sites::LOCATED, EVERY, Availability::ALWAYS),
    on(any!(Sites: OUT_VARIABLE OUT_BLOCK), MESH, Availability::ALWAYS),
    on(Sites::IN_VARIABLE, VERTEX, ATTRIBUTES),
    on(Sites::OUT_VARIABLE, FRAGMENT, ATTRIBUTES),
    on(any!(Sites: IN_VARIABLE IN_BLOCK), AFTER_VERTEX, SEPARATE),
    on(any!(Sites: OUT_VARIABLE OUT_BLOCK), BEFORE_RASTER, SEPARATE),
    on(any!(Sites: IN_MEMBER OUT_MEMBER), EVERY, Availability::since(440, 310).or(&[ARB_enhanced_layouts])),
    on(Sites::UNIFORM_VARIABLE, EVERY, Availability::since(430, 310).or(&[ARB_explicit_uniform_location])),
];
const COMPONENT: &[Placement] =
    &[on(any!(Sites: IN_VARIABLE IN_MEMBER OUT_VARIABLE OUT_MEMBER), EVERY, ENHANCED)];
const INDEX: &[Placement] = &[
    on(
        Sites::OUT_VARIABLE,
        FRAGMENT,
        Availability::desktop(330).or(&[ARB_explicit_attrib_location, EXT_blend_func_extended]),
    ),
    on(Sites::SUBROUTINE, EVERY, Availability::desktop(430).or(&[ARB_explicit_uniform_location])),
];
const BINDING: &[Placement] = &[on(
    RESOURCE,
    EVERY,
    Availability::since(420, 310).or(&[
        ARB_shading_language_420pack,
        ARB_shader_atomic_counters,
        ARB_shader_storage_buffer_object,
    ]),
)];
const OFFSET: &[Placement] = &[
    on(Sites::HEAP_MEMBER, EVERY, STRUCTURED_HEAPS),
    on(Sites::UNIFORM_VARIABLE, EVERY, Availability::since(420, 310).or(&[ARB_shader_atomic_counters])),
    on(MEMORY_MEMBER, EVERY, ENHANCED),
    on(MEMORY_MEMBER, EVERY, VULKAN),
];
const ALIGN: &[Placement] = &[
    on(MEMORY_BLOCK.union(MEMORY_MEMBER), EVERY, ENHANCED),
    on(MEMORY_BLOCK.union(MEMORY_MEMBER), EVERY, VULKAN),
];
const DRIVER_PACKING: &[Placement] = &[on(PACKED, EVERY, BLOCKS.only(Dialect::OpenGl))];
const STD140: &[Placement] = &[on(PACKED, EVERY, BLOCKS)];
const STD430: &[Placement] = &[on(
    PACKED,
    EVERY,
    Availability::since(430, 310).or(&[ARB_shader_storage_buffer_object, EXT_scalar_block_layout]),
)];
const SCALAR: &[Placement] = &[on(PACKED, EVERY, Availability::with(&[EXT_scalar_block_layout]))];
const MATRIX_ORDER: &[Placement] = &[on(PACKED.union(MEMORY_MEMBER), EVERY, BLOCKS), IN_HEAP];
const SET: &[Placement] = &[on(RESOURCE, EVERY, VULKAN)];
const PUSH_CONSTANT: &[Placement] = &[on(Sites::UNIFORM_BLOCK, EVERY, VULKAN)];
const INPUT_ATTACHMENT: &[Placement] = &[on(Sites::UNIFORM_VARIABLE, FRAGMENT, VULKAN)];
const CONSTANT_ID: &[Placement] = &[on(Sites::CONSTANT, EVERY, VULKAN.or_gl_spirv())];
const REFERENCE: &[Placement] =
    &[on(Sites::BUFFER_BLOCK, EVERY, Availability::with(&[EXT_buffer_reference]))];
const XFB: &[Placement] = &[on(OUTPUT.union(Sites::OUT_DEFAULT), BEFORE_RASTER, ENHANCED)];
const XFB_OFFSET: &[Placement] = &[on(OUTPUT, BEFORE_RASTER, ENHANCED)];
const STREAM: &[Placement] =
    &[on(OUTPUT.union(Sites::OUT_DEFAULT), GEOMETRY, Availability::desktop(400).or(&[ARB_gpu_shader5]))];
const PATCH_OUTPUT: &[Placement] =
    &[on(Sites::OUT_DEFAULT, enum_set!(Stage::TessControl), Availability::ALWAYS)];
const PATCH_INPUT: &[Placement] = &[on(Sites::IN_DEFAULT, EVALUATION, Availability::ALWAYS)];
const POINTS: &[Placement] =
    &[on(any!(Sites: IN_DEFAULT OUT_DEFAULT), GEOMETRY, Availability::ALWAYS), MESH_OUTPUT];
const TRIANGLES: &[Placement] =
    &[on(Sites::IN_DEFAULT, enum_set_union!(GEOMETRY, EVALUATION), Availability::ALWAYS), MESH_OUTPUT];
const LINES: &[Placement] = &[GEOMETRY_INPUT[0], MESH_OUTPUT];
const MAX_VERTICES: &[Placement] = &[GEOMETRY_OUTPUT[0], MESH_OUTPUT];
const MAX_PRIMITIVES: &[Placement] = &[MESH_OUTPUT];
const SHADER_RECORD: &[Placement] = &[on(Sites::BUFFER_BLOCK, RAYS, Availability::with(&[EXT_ray_tracing]))];
const HIT_RECORD: &[Placement] =
    &[on(Sites::BUFFER_BLOCK, RAYS, Availability::with(&[EXT_shader_invocation_reorder]))];
const DESCRIPTOR_HEAP: &[Placement] = &[on(RESOURCE, EVERY, HEAPS)];
const HEAP_OFFSET: &[Placement] = &[on(RESOURCE.union(Sites::HEAP_BLOCK), EVERY, STRUCTURED_HEAPS)];
const BUFFER_TYPE: &[Placement] = &[on(any!(Sites: UNIFORM_BLOCK BUFFER_BLOCK), EVERY, STRUCTURED_HEAPS)];
const DESCRIPTOR_SIZE: &[Placement] = &[HEAP_MEMBER];
const TILE_READS: &[Placement] =
    &[on(Sites::IN_DEFAULT, FRAGMENT, Availability::with(&[EXT_shader_tile_image]))];
const UNWRITTEN: &[Placement] = &[];
const GEOMETRY_INPUT: &[Placement] = &[on(Sites::IN_DEFAULT, GEOMETRY, Availability::ALWAYS)];
const GEOMETRY_OUTPUT: &[Placement] = &[on(Sites::OUT_DEFAULT, GEOMETRY, Availability::ALWAYS)];
const INVOCATIONS: &[Placement] =
    &[on(Sites::IN_DEFAULT, GEOMETRY, Availability::since(400, 310).or(&[ARB_gpu_shader5]))];
const FRAG_COORD: &[Placement] =
    &[on(Sites::IN_VARIABLE, FRAGMENT, Availability::desktop(150).or(&[ARB_fragment_coord_conventions]))];
const EARLY_TESTS: &[Placement] = &[on(Sites::IN_DEFAULT, FRAGMENT, IMAGES)];
const COVERAGE: &[Placement] = &[on(
    Sites::IN_DEFAULT,
    FRAGMENT,
    Availability::with(&[ARB_post_depth_coverage, EXT_post_depth_coverage]),
)];
const DEPTH: &[Placement] = &[on(
    Sites::OUT_VARIABLE,
    FRAGMENT,
    Availability::desktop(420).or(&[ARB_conservative_depth, EXT_conservative_depth]),
)];
const INTERLOCK: &[Placement] =
    &[on(Sites::IN_DEFAULT, FRAGMENT, Availability::with(&[ARB_fragment_shader_interlock]))];
const BLEND: &[Placement] =
    &[on(Sites::OUT_DEFAULT, FRAGMENT, Availability::es(320).or(&[KHR_blend_equation_advanced]))];
const NONCOHERENT: &[Placement] = &[on(
    any!(Sites: OUT_VARIABLE IN_VARIABLE PRIVATE),
    FRAGMENT,
    Availability::with(&[EXT_shader_framebuffer_fetch_non_coherent]),
)];
const YUV: &[Placement] = &[on(Sites::OUT_VARIABLE, FRAGMENT, Availability::with(&[EXT_YUV_target]))];
const VIEWS: &[Placement] =
    &[on(Sites::IN_DEFAULT, VERTEX, Availability::with(&[OVR_multiview, OVR_multiview2]))];
const QUADS: &[Placement] =
    &[on(Sites::IN_DEFAULT, FRAGMENT, Availability::with(&[EXT_shader_quad_control]))];
const QUAD_DERIVATIVES: &[Placement] = &[on(
    Sites::IN_DEFAULT,
    enum_set_union!(FRAGMENT, COMPUTE),
    Availability::with(&[EXT_shader_quad_control]),
)];
const LOCAL_SIZE: &[Placement] = &[on(Sites::IN_DEFAULT, COMPUTE, WORK_GROUPS)];
const LOCAL_SIZE_ID: &[Placement] = &[on(Sites::IN_DEFAULT, COMPUTE, VULKAN.or_gl_spirv())];
const DERIVATIVE_GROUP: &[Placement] =
    &[on(Sites::IN_DEFAULT, COMPUTE, Availability::with(&[KHR_compute_shader_derivatives]))];
const CULLING: &[Placement] =
    &[on(Sites::ALONE, EVERY, Availability::with(&[EXT_ray_flags_primitive_culling]))];
const HANDLE: &[Placement] = &[on(any!(Sites: UNIFORM_VARIABLE UNIFORM_DEFAULT), EVERY, BINDLESS)];

/// A bindless image is a value, so its format can stand wherever a value can.
const BINDLESS_FORMAT: Placement = on(
    any!(Sites: IN_VARIABLE IN_MEMBER OUT_VARIABLE OUT_MEMBER UNIFORM_MEMBER BUFFER_MEMBER PRIVATE),
    EVERY,
    BINDLESS,
);
const FORMAT: &[Placement] = &[on(Sites::UNIFORM_VARIABLE, EVERY, IMAGES), BINDLESS_FORMAT, HEAP_MEMBER];
const DESKTOP_FORMAT: &[Placement] = &[
    on(Sites::UNIFORM_VARIABLE, EVERY, Availability::desktop(420).or(&[ARB_shader_image_load_store])),
    BINDLESS_FORMAT,
    HEAP_MEMBER,
];
const WIDE_FORMAT: &[Placement] =
    &[on(Sites::UNIFORM_VARIABLE, EVERY, Availability::with(&[EXT_shader_image_int64])), HEAP_MEMBER];

const MAX: u32 = i32::MAX as u32;

struct Row {
    name: &'static str,
    values: Option<RangeInclusive<u32>>,
    group: Group,
    placements: &'static [Placement],
}

/// Each row is `Key "name" [values] (group) placements`, with values and group only where it has them.
macro_rules! keys {
    ($($key:ident $name:literal $([$values:expr])? $(($group:ident))? $placements:ident,)*) => {
        /// Named as in GLSL, in PascalCase: `RowMajor`, `LocalSizeXId`, `Rgba32f`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum LayoutKey {
            $($key),*
        }

        static ROWS: &[Row] = &[$(Row {
            name: $name,
            values: keys!(@or None $(, Some($values))?),
            group: keys!(@or Group::Alone $(, Group::$group)?),
            placements: $placements,
        }),*];

        impl LayoutKey {
            pub const ALL: &[LayoutKey] = &[$(LayoutKey::$key),*];

            /// Ignores case. The versions in which case matters are checked by validation.
            pub fn from_name(name: &str) -> Option<LayoutKey> {
                match name {
                    $($name => Some(LayoutKey::$key),)*
                    _ => LayoutKey::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name)),
                }
            }
        }
    };
    (@or $default:expr) => { $default };
    (@or $default:expr, $given:expr) => { $given };
}

keys! {
    Location "location" [0..=MAX] LOCATION,
    Component "component" [0..=3] COMPONENT,
    Index "index" [0..=MAX] INDEX,
    Binding "binding" [0..=MAX] BINDING,
    Offset "offset" [0..=MAX] OFFSET,
    Align "align" [1..=MAX] ALIGN,
    Shared "shared" (Packing) DRIVER_PACKING,
    Packed "packed" (Packing) DRIVER_PACKING,
    Std140 "std140" (Packing) STD140,
    Std430 "std430" (Packing) STD430,
    Scalar "scalar" (Packing) SCALAR,
    RowMajor "row_major" (MatrixOrder) MATRIX_ORDER,
    ColumnMajor "column_major" (MatrixOrder) MATRIX_ORDER,

    Set "set" [0..=MAX] SET,
    PushConstant "push_constant" PUSH_CONSTANT,
    InputAttachmentIndex "input_attachment_index" [0..=MAX] INPUT_ATTACHMENT,
    ConstantId "constant_id" [0..=MAX] CONSTANT_ID,
    BufferReference "buffer_reference" REFERENCE,
    BufferReferenceAlign "buffer_reference_align" [1..=MAX] REFERENCE,

    XfbBuffer "xfb_buffer" [0..=MAX] XFB,
    XfbStride "xfb_stride" [0..=MAX] XFB,
    XfbOffset "xfb_offset" [0..=MAX] XFB_OFFSET,
    Stream "stream" [0..=MAX] STREAM,
    NumViews "num_views" [1..=MAX] VIEWS,

    Vertices "vertices" [1..=MAX] PATCH_OUTPUT,
    Points "points" (Primitive) POINTS,
    Lines "lines" (Primitive) LINES,
    LinesAdjacency "lines_adjacency" (Primitive) GEOMETRY_INPUT,
    Triangles "triangles" (Primitive) TRIANGLES,
    TrianglesAdjacency "triangles_adjacency" (Primitive) GEOMETRY_INPUT,
    Quads "quads" (Primitive) PATCH_INPUT,
    Isolines "isolines" (Primitive) PATCH_INPUT,
    LineStrip "line_strip" (Primitive) GEOMETRY_OUTPUT,
    TriangleStrip "triangle_strip" (Primitive) GEOMETRY_OUTPUT,
    EqualSpacing "equal_spacing" (Spacing) PATCH_INPUT,
    FractionalEvenSpacing "fractional_even_spacing" (Spacing) PATCH_INPUT,
    FractionalOddSpacing "fractional_odd_spacing" (Spacing) PATCH_INPUT,
    Cw "cw" (Winding) PATCH_INPUT,
    Ccw "ccw" (Winding) PATCH_INPUT,
    PointMode "point_mode" PATCH_INPUT,
    MaxVertices "max_vertices" [0..=MAX] MAX_VERTICES,
    MaxPrimitives "max_primitives" [0..=MAX] MAX_PRIMITIVES,
    Invocations "invocations" [1..=MAX] INVOCATIONS,

    OriginUpperLeft "origin_upper_left" FRAG_COORD,
    PixelCenterInteger "pixel_center_integer" FRAG_COORD,
    EarlyFragmentTests "early_fragment_tests" EARLY_TESTS,
    PostDepthCoverage "post_depth_coverage" COVERAGE,
    DepthAny "depth_any" (Depth) DEPTH,
    DepthGreater "depth_greater" (Depth) DEPTH,
    DepthLess "depth_less" (Depth) DEPTH,
    DepthUnchanged "depth_unchanged" (Depth) DEPTH,
    PixelInterlockOrdered "pixel_interlock_ordered" (Interlock) INTERLOCK,
    PixelInterlockUnordered "pixel_interlock_unordered" (Interlock) INTERLOCK,
    SampleInterlockOrdered "sample_interlock_ordered" (Interlock) INTERLOCK,
    SampleInterlockUnordered "sample_interlock_unordered" (Interlock) INTERLOCK,
    Noncoherent "noncoherent" NONCOHERENT,
    Yuv "yuv" YUV,
    FullQuads "full_quads" QUADS,
    QuadDerivatives "quad_derivatives" QUAD_DERIVATIVES,
    BlendSupportMultiply "blend_support_multiply" BLEND,
    BlendSupportScreen "blend_support_screen" BLEND,
    BlendSupportOverlay "blend_support_overlay" BLEND,
    BlendSupportDarken "blend_support_darken" BLEND,
    BlendSupportLighten "blend_support_lighten" BLEND,
    BlendSupportColordodge "blend_support_colordodge" BLEND,
    BlendSupportColorburn "blend_support_colorburn" BLEND,
    BlendSupportHardlight "blend_support_hardlight" BLEND,
    BlendSupportSoftlight "blend_support_softlight" BLEND,
    BlendSupportDifference "blend_support_difference" BLEND,
    BlendSupportExclusion "blend_support_exclusion" BLEND,
    BlendSupportHslHue "blend_support_hsl_hue" BLEND,
    BlendSupportHslSaturation "blend_support_hsl_saturation" BLEND,
    BlendSupportHslColor "blend_support_hsl_color" BLEND,
    BlendSupportHslLuminosity "blend_support_hsl_luminosity" BLEND,
    BlendSupportAllEquations "blend_support_all_equations" BLEND,

    LocalSizeX "local_size_x" [1..=MAX] LOCAL_SIZE,
    LocalSizeY "local_size_y" [1..=MAX] LOCAL_SIZE,
    LocalSizeZ "local_size_z" [1..=MAX] LOCAL_SIZE,
    LocalSizeXId "local_size_x_id" [0..=MAX] LOCAL_SIZE_ID,
    LocalSizeYId "local_size_y_id" [0..=MAX] LOCAL_SIZE_ID,
    LocalSizeZId "local_size_z_id" [0..=MAX] LOCAL_SIZE_ID,
    DerivativeGroupQuads "derivative_group_quadsKHR" (Derivatives) DERIVATIVE_GROUP,
    DerivativeGroupLinear "derivative_group_linearKHR" (Derivatives) DERIVATIVE_GROUP,

    PrimitiveCulling "primitive_culling" CULLING,
    ShaderRecord "shaderRecordEXT" SHADER_RECORD,
    HitObjectShaderRecord "hitObjectShaderRecordEXT" HIT_RECORD,
    DescriptorHeap "descriptor_heap" DESCRIPTOR_HEAP,
    DescriptorStride "descriptor_stride" [1..=MAX] DESCRIPTOR_HEAP,
    DescriptorSize "descriptor_size" [1..=MAX] DESCRIPTOR_SIZE,
    // Its value is an index into `Ast::size_expressions`.
    HeapOffset "heap_offset" [0..=MAX] HEAP_OFFSET,
    BufferType "buffer_type" BUFFER_TYPE,
    NonCoherentColorRead "non_coherent_color_attachment_readEXT" TILE_READS,
    NonCoherentDepthRead "non_coherent_depth_attachment_readEXT" TILE_READS,
    NonCoherentStencilRead "non_coherent_stencil_attachment_readEXT" TILE_READS,
    // `spirv_decorate` and its like, each with an index into `Ast::intrinsics`. No source can spell it.
    Intrinsic "" [0..=MAX] UNWRITTEN,
    BindlessSampler "bindless_sampler" (SamplerHandle) HANDLE,
    BoundSampler "bound_sampler" (SamplerHandle) HANDLE,
    BindlessImage "bindless_image" (ImageHandle) HANDLE,
    BoundImage "bound_image" (ImageHandle) HANDLE,

    Rgba32f "rgba32f" (FloatFormat) FORMAT,
    Rgba16f "rgba16f" (FloatFormat) FORMAT,
    Rg32f "rg32f" (FloatFormat) DESKTOP_FORMAT,
    Rg16f "rg16f" (FloatFormat) DESKTOP_FORMAT,
    R11fG11fB10f "r11f_g11f_b10f" (FloatFormat) DESKTOP_FORMAT,
    R32f "r32f" (FloatFormat) FORMAT,
    R16f "r16f" (FloatFormat) DESKTOP_FORMAT,
    Rgba16 "rgba16" (FloatFormat) DESKTOP_FORMAT,
    Rgb10A2 "rgb10_a2" (FloatFormat) DESKTOP_FORMAT,
    Rgba8 "rgba8" (FloatFormat) FORMAT,
    Rg16 "rg16" (FloatFormat) DESKTOP_FORMAT,
    Rg8 "rg8" (FloatFormat) DESKTOP_FORMAT,
    R16 "r16" (FloatFormat) DESKTOP_FORMAT,
    R8 "r8" (FloatFormat) DESKTOP_FORMAT,
    Rgba16Snorm "rgba16_snorm" (FloatFormat) DESKTOP_FORMAT,
    Rgba8Snorm "rgba8_snorm" (FloatFormat) FORMAT,
    Rg16Snorm "rg16_snorm" (FloatFormat) DESKTOP_FORMAT,
    Rg8Snorm "rg8_snorm" (FloatFormat) DESKTOP_FORMAT,
    R16Snorm "r16_snorm" (FloatFormat) DESKTOP_FORMAT,
    R8Snorm "r8_snorm" (FloatFormat) DESKTOP_FORMAT,
    Rgba32i "rgba32i" (SignedFormat) FORMAT,
    Rgba16i "rgba16i" (SignedFormat) FORMAT,
    Rgba8i "rgba8i" (SignedFormat) FORMAT,
    Rg32i "rg32i" (SignedFormat) DESKTOP_FORMAT,
    Rg16i "rg16i" (SignedFormat) DESKTOP_FORMAT,
    Rg8i "rg8i" (SignedFormat) DESKTOP_FORMAT,
    R32i "r32i" (SignedFormat) FORMAT,
    R16i "r16i" (SignedFormat) DESKTOP_FORMAT,
    R8i "r8i" (SignedFormat) DESKTOP_FORMAT,
    R64i "r64i" (SignedFormat) WIDE_FORMAT,
    Rgba32ui "rgba32ui" (UnsignedFormat) FORMAT,
    Rgba16ui "rgba16ui" (UnsignedFormat) FORMAT,
    Rgb10A2ui "rgb10_a2ui" (UnsignedFormat) DESKTOP_FORMAT,
    Rgba8ui "rgba8ui" (UnsignedFormat) FORMAT,
    Rg32ui "rg32ui" (UnsignedFormat) DESKTOP_FORMAT,
    Rg16ui "rg16ui" (UnsignedFormat) DESKTOP_FORMAT,
    Rg8ui "rg8ui" (UnsignedFormat) DESKTOP_FORMAT,
    R32ui "r32ui" (UnsignedFormat) FORMAT,
    R16ui "r16ui" (UnsignedFormat) DESKTOP_FORMAT,
    R8ui "r8ui" (UnsignedFormat) DESKTOP_FORMAT,
    R64ui "r64ui" (UnsignedFormat) WIDE_FORMAT,
}

impl LayoutKey {
    /// For each axis of a work group, the keys of its size and of the constant that specialises it.
    pub const LOCAL_SIZES: [(LayoutKey, LayoutKey); 3] = [
        (LayoutKey::LocalSizeX, LayoutKey::LocalSizeXId),
        (LayoutKey::LocalSizeY, LayoutKey::LocalSizeYId),
        (LayoutKey::LocalSizeZ, LayoutKey::LocalSizeZId),
    ];

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether it is written `key = value`.
    pub fn takes_value(self) -> bool {
        self.row().values.is_some()
    }

    /// The values that it takes on any device.
    pub fn values(self) -> Option<RangeInclusive<u32>> {
        self.row().values.clone()
    }

    /// Whether the two are alternatives of which the later wins, as `std140` and `std430` are.
    pub fn displaces(self, other: LayoutKey) -> bool {
        let group = self.row().group;
        self == other && self != LayoutKey::Intrinsic
            || group != Group::Alone && group == other.row().group
            || self.is_format() && other.is_format()
    }

    pub fn is_packing(self) -> bool {
        self.row().group == Group::Packing
    }

    pub fn is_matrix_order(self) -> bool {
        self.row().group == Group::MatrixOrder
    }

    /// Whether it names what a geometry or tessellation stage takes or gives, as `triangles` does.
    pub fn is_primitive(self) -> bool {
        self.row().group == Group::Primitive
    }

    pub fn is_depth(self) -> bool {
        self.row().group == Group::Depth
    }

    pub fn is_interlock(self) -> bool {
        self.row().group == Group::Interlock
    }

    pub fn is_format(self) -> bool {
        self.format_prefix().is_some()
    }

    /// Whether it is a format of one channel of 32 or 64 bits, as atomics need.
    pub fn is_one_word(self) -> bool {
        use LayoutKey::{R32f, R32i, R32ui, R64i, R64ui};
        matches!(self, R32f | R32i | R32ui | R64i | R64ui)
    }

    /// For an image format, what stands before `image` in the types that it fits.
    pub fn format_prefix(self) -> Option<&'static str> {
        match (self, self.row().group) {
            (LayoutKey::R64i, _) => Some("i64"),
            (LayoutKey::R64ui, _) => Some("u64"),
            (_, Group::FloatFormat) => Some(""),
            (_, Group::SignedFormat) => Some("i"),
            (_, Group::UnsignedFormat) => Some("u"),
            _ => None,
        }
    }

    /// For the input primitive of a geometry stage, how many vertices it has.
    pub fn vertex_count(self) -> Option<u32> {
        match self {
            LayoutKey::Points => Some(1),
            LayoutKey::Lines => Some(2),
            LayoutKey::Triangles => Some(3),
            LayoutKey::LinesAdjacency => Some(4),
            LayoutKey::TrianglesAdjacency => Some(6),
            _ => None,
        }
    }

    pub fn placements(self) -> &'static [Placement] {
        self.row().placements
    }

    /// The languages that let it stand at a site of a stage. Any one is enough, and with none it never may.
    pub fn availabilities(
        self,
        site: Sites,
        stage: Stage,
    ) -> impl Iterator<Item = &'static Availability> + Clone {
        (self.placements().iter())
            .filter(move |placement| placement.sites.intersects(site) && placement.stages.contains(stage))
            .map(|placement| &placement.availability)
    }
}
