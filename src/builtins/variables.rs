//! The table of built-in variables and constants.

use super::state::*;
use super::variable::Size::{self, Fixed, Implicit, Limit};
use super::variable::{
    Form, Home, MESH_PRIMITIVE, MESH_VERTEX, array, block, constant, global, input, limit, output,
    per_vertex, plain, state, uniform,
};
use super::vocabulary::*;
use crate::language::Availability;
use crate::language::Dialect::{OpenGl, Vulkan};
use crate::language::Extension::*;

const MATRIX_SCOPES: Availability = with(&[KHR_memory_scope_semantics, KHR_cooperative_matrix]);
const SAMPLE_WORDS: Size = Size::Bits("gl_MaxSamples");
const LIGHTS: Size = Limit("gl_MaxLights");
const COORDINATE_SETS: Size = Limit("gl_MaxTextureCoords");

const OLD_OUTPUTS: Availability = ALWAYS.until_core(420).until_es(300);
const SECOND_SOURCE: Availability = with(&[EXT_blend_func_extended]).until_es(300);
const FRAMEBUFFER_FETCH: Availability =
    with(&[EXT_shader_framebuffer_fetch, EXT_shader_framebuffer_fetch_non_coherent])
        .until_core(420)
        .until_es(300);
const CLIP: Availability = desktop(130).or(&[EXT_clip_cull_distance, ANGLE_clip_cull_distance]);
const CULL: Availability =
    desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance, ANGLE_clip_cull_distance]);
const TEXEL_OFFSETS: Availability = since(130, 300).or(&[EXT_gpu_shader4]);
const GEOMETRY: Availability = since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]);
const TESSELLATION: Availability =
    since(400, 320).or(&[ARB_tessellation_shader, EXT_tessellation_shader, OES_tessellation_shader]);
const GEOMETRY_POINT_SIZE: Availability = DESKTOP.or(&[EXT_geometry_point_size, OES_geometry_point_size]);
const TESSELLATION_POINT_SIZE: Availability =
    DESKTOP.or(&[EXT_tessellation_point_size, OES_tessellation_point_size]);
const FRAGMENT_PRIMITIVE: Availability =
    since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader, EXT_gpu_shader4]);
const FRAGMENT_LAYER: Availability =
    since(430, 320).or(&[ARB_fragment_layer_viewport, EXT_geometry_shader, OES_geometry_shader]);
const FRAGMENT_VIEWPORT: Availability = desktop(430).or(&[ARB_fragment_layer_viewport, OES_viewport_array]);
const EARLY_LAYER: Availability = with(&[ARB_shader_viewport_layer_array]);
const VIEWPORTS: Availability = desktop(410).or(&[ARB_viewport_array, OES_viewport_array]);
const SAMPLES: Availability = since(400, 320).or(&[ARB_sample_shading, OES_sample_variables]);
const MAX_SAMPLES: Availability = since(450, 320).or(&[ARB_ES3_1_compatibility, OES_sample_variables]);
const DESKTOP_IMAGES: Availability = desktop(420).or(&[ARB_shader_image_load_store]);
const GEOMETRY_IMAGES: Availability =
    since(420, 320).or(&[ARB_shader_image_load_store, EXT_geometry_shader, OES_geometry_shader]);
const GEOMETRY_COUNTERS: Availability =
    since(420, 320).or(&[ARB_shader_atomic_counters, EXT_geometry_shader, OES_geometry_shader]);
const TESSELLATION_IMAGES: Availability =
    since(420, 320).or(&[ARB_shader_image_load_store, EXT_tessellation_shader, OES_tessellation_shader]);
const TESSELLATION_COUNTERS: Availability =
    since(420, 320).or(&[ARB_shader_atomic_counters, EXT_tessellation_shader, OES_tessellation_shader]);
const FEEDBACK: Availability = desktop(440).or(&[ARB_enhanced_layouts]);
const SHADING_RATE: Availability = with(&[EXT_fragment_shading_rate]);
const MICROMAPS: Availability = with(&[EXT_opacity_micromap, EXT_opacity_micromap_ray_query_mode]);

macro_rules! variables {
    (@text In) => { "gl_in" };
    (@text Out) => { "gl_out" };
    (@text $name:tt) => { concat!("gl_", stringify!($name)) };
    ($($name:tt: $form:expr, $homes:expr;)*) => {
        /// A built-in variable or constant, named as in GLSL without `gl_`: `Position`, `VertexID`, `In`,
        /// `MaxDrawBuffers`. Each spelling is its own, so `FragDepth` and `FragDepthEXT` are two.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum BuiltinVariable {
            $($name),*
        }

        pub(super) static ROWS: &[(BuiltinVariable, &str, Form, &[Home])] =
            &[$((BuiltinVariable::$name, variables!(@text $name), $form, &$homes)),*];

        impl BuiltinVariable {
            /// With `gl_`. It also knows the members of `gl_PerVertex`.
            pub fn from_name(name: &str) -> Option<BuiltinVariable> {
                if !name.starts_with("gl_") {
                    return None;
                }
                match name {
                    $(variables!(@text $name) => Some(BuiltinVariable::$name),)*
                    _ => None,
                }
            }
        }
    };
}

variables! {
    // Vertex inputs.
    VertexID: plain(INT), [input(V, since(130, 300).or(&[EXT_gpu_shader4]).only(OpenGl))];
    InstanceID: plain(INT), [
        input(V, since(140, 300).or(&[ARB_draw_instanced, EXT_gpu_shader4]).only(OpenGl)),
        input(AT_PRIMITIVE, RAY_TRACING),
    ];
    InstanceIDARB: plain(INT), [input(V, with(&[ARB_draw_instanced]).only(OpenGl))];
    VertexIndex: plain(INT), [input(V, ALWAYS.only(Vulkan))];
    InstanceIndex: plain(INT), [input(V, ALWAYS.only(Vulkan))];
    BaseVertex: plain(INT), [input(V, desktop(460).or(&[ANGLE_base_vertex_base_instance]))];
    BaseInstance: plain(INT), [input(V, desktop(460).or(&[ANGLE_base_vertex_base_instance]))];
    DrawID: plain(INT), [input(V, desktop(460).or(&[ANGLE_multi_draw])), input(union!(TASK, MESH), desktop(460))];
    BaseVertexARB: plain(INT), [input(V, with(&[ARB_shader_draw_parameters]))];
    BaseInstanceARB: plain(INT), [input(V, with(&[ARB_shader_draw_parameters]))];
    DrawIDARB: plain(INT), [input(union!(V, TASK, MESH), with(&[ARB_shader_draw_parameters]))];
    Vertex: plain(VEC4), [input(V, FIXED_FUNCTION)];
    Normal: plain(VEC3), [input(V, FIXED_FUNCTION)];
    Color: plain(VEC4), [input(union!(V, F), FIXED_FUNCTION)];
    SecondaryColor: plain(VEC4), [input(union!(V, F), FIXED_FUNCTION)];
    FogCoord: plain(FLOAT), [input(V, FIXED_FUNCTION)];
    MultiTexCoord0: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord1: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord2: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord3: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord4: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord5: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord6: plain(VEC4), [input(V, FIXED_FUNCTION)];
    MultiTexCoord7: plain(VEC4), [input(V, FIXED_FUNCTION)];

    // The members of `gl_PerVertex`, in its order.
    Position: plain(VEC4), [output(V_TE_G, ALWAYS)];
    PointSize: plain(FLOAT).medium_in_es100(),
        [output(V, ALWAYS), output(TE, TESSELLATION_POINT_SIZE), output(G, GEOMETRY_POINT_SIZE)];
    ClipDistance: array(FLOAT, Implicit), [output(V_TE_G, CLIP), input(F, CLIP)];
    CullDistance: array(FLOAT, Implicit), [output(V_TE_G, CULL), input(F, CULL)];
    ClipVertex: plain(VEC4), [output(V_TE_G, FIXED_FUNCTION)];
    FrontColor: plain(VEC4), [output(V_TE_G, FIXED_FUNCTION)];
    BackColor: plain(VEC4), [output(V_TE_G, FIXED_FUNCTION)];
    FrontSecondaryColor: plain(VEC4), [output(V_TE_G, FIXED_FUNCTION)];
    BackSecondaryColor: plain(VEC4), [output(V_TE_G, FIXED_FUNCTION)];
    TexCoord: array(VEC4, Implicit), [output(V_TE_G, FIXED_FUNCTION), input(F, FIXED_FUNCTION)];
    FogFragCoord: plain(FLOAT), [output(V_TE_G, FIXED_FUNCTION), input(F, FIXED_FUNCTION)];

    // Tessellation and geometry.
    In: per_vertex(), [input(union!(TC, TE, G), ALWAYS)];
    Out: per_vertex(), [output(TC, ALWAYS)];
    PatchVerticesIn: plain(INT), [input(union!(TC, TE), ALWAYS)];
    TessCoord: plain(VEC3), [input(TE, ALWAYS)];
    TessLevelOuter: array(FLOAT, Fixed(4)).patch(), [output(TC, ALWAYS), input(TE, ALWAYS)];
    TessLevelInner: array(FLOAT, Fixed(2)).patch(), [output(TC, ALWAYS), input(TE, ALWAYS)];
    BoundingBox: array(VEC4, Fixed(2)).patch(), [output(TC, es(320))];
    BoundingBoxEXT: array(VEC4, Fixed(2)).patch(), [output(TC, with(&[EXT_primitive_bounding_box]))];
    BoundingBoxOES: array(VEC4, Fixed(2)).patch(), [output(TC, with(&[OES_primitive_bounding_box]))];
    InvocationID: plain(INT), [input(TC, ALWAYS), input(G, since(400, 310).or(&[ARB_gpu_shader5]))];
    PrimitiveIDIn: plain(INT), [input(G, ALWAYS)];
    PrimitiveID: plain(INT), [input(union!(TC, TE), ALWAYS), output(G, ALWAYS), input(F, FRAGMENT_PRIMITIVE), input(AT_PRIMITIVE, RAY_TRACING)];
    Layer: plain(INT), [output(G, ALWAYS), output(union!(V, TE), EARLY_LAYER), input(F, FRAGMENT_LAYER)];
    ViewportIndex: plain(INT),
        [output(G, VIEWPORTS), output(union!(V, TE), EARLY_LAYER), input(F, FRAGMENT_VIEWPORT)];
    PrimitiveShadingRateEXT: plain(INT), [output(union!(V, G), SHADING_RATE)];

    // Fragments.
    FragCoord: plain(VEC4).medium_in_es100(), [input(F, ALWAYS)];
    FrontFacing: plain(BOOL), [input(F, ALWAYS)];
    PointCoord: plain(VEC2).medium(), [input(F, since(120, 100))];
    HelperInvocation: plain(BOOL), [input(F, since(450, 310).or(&[ARB_ES3_1_compatibility]))];
    SampleID: plain(INT).low(), [input(F, SAMPLES)];
    SamplePosition: plain(VEC2).medium(), [input(F, SAMPLES)];
    SampleMaskIn: array(INT, SAMPLE_WORDS),
        [input(F, since(400, 320).or(&[ARB_gpu_shader5, OES_sample_variables]))];
    SampleMask: array(INT, SAMPLE_WORDS), [output(F, SAMPLES)];
    NumSamples: plain(INT).low(), [uniform(SAMPLES.only(OpenGl))];
    FragColor: plain(VEC4).medium(), [output(F, OLD_OUTPUTS)];
    FragData: array(VEC4, Limit("gl_MaxDrawBuffers")).medium(), [output(F, OLD_OUTPUTS)];
    SecondaryFragColorEXT: plain(VEC4).medium(), [output(F, SECOND_SOURCE)];
    SecondaryFragDataEXT: array(VEC4, Limit("gl_MaxDualSourceDrawBuffersEXT")).medium(),
        [output(F, SECOND_SOURCE)];
    LastFragData: array(VEC4, Limit("gl_MaxDrawBuffers")).medium(), [input(F, FRAMEBUFFER_FETCH)];
    FragDepth: plain(FLOAT), [output(F, since(110, 300))];
    FragDepthEXT: plain(FLOAT), [output(F, with(&[EXT_frag_depth]))];
    FragStencilRefARB: plain(INT), [output(F, with(&[ARB_shader_stencil_export]))];
    BaryCoordEXT: plain(VEC3), [input(F, with(&[EXT_fragment_shader_barycentric]))];
    BaryCoordNoPerspEXT: plain(VEC3), [input(F, with(&[EXT_fragment_shader_barycentric]))];
    ShadingRateEXT: plain(INT), [input(F, SHADING_RATE)];
    FragSizeEXT: plain(IVEC2), [input(F, with(&[EXT_fragment_invocation_density]))];
    FragInvocationCountEXT: plain(INT), [input(F, with(&[EXT_fragment_invocation_density]))];

    // Compute. The resolver gives `gl_WorkGroupSize` the size that the unit declares.
    WorkGroupSize: constant(UVEC3, 1), [global(GROUPS, ALWAYS)];
    NumWorkGroups: plain(UVEC3), [input(GROUPS, ALWAYS)];
    WorkGroupID: plain(UVEC3), [input(GROUPS, ALWAYS)];
    LocalInvocationID: plain(UVEC3), [input(GROUPS, ALWAYS)];
    GlobalInvocationID: plain(UVEC3), [input(GROUPS, ALWAYS)];
    LocalInvocationIndex: plain(UINT), [input(GROUPS, ALWAYS)];

    // Meshes. `gl_CullPrimitiveEXT` is only a member.
    MeshVerticesEXT: block(&MESH_VERTEX), [output(MESH, MESHES)];
    MeshPrimitivesEXT: block(&MESH_PRIMITIVE).per_primitive(), [output(MESH, MESHES)];
    PrimitivePointIndicesEXT: array(UINT, Implicit).per_primitive(), [output(MESH, MESHES)];
    PrimitiveLineIndicesEXT: array(UVEC2, Implicit).per_primitive(), [output(MESH, MESHES)];
    PrimitiveTriangleIndicesEXT: array(UVEC3, Implicit).per_primitive(), [output(MESH, MESHES)];
    CullPrimitiveEXT: plain(BOOL), [output(G, Availability::NOWHERE)];

    // Rays.
    LaunchIDEXT: plain(UVEC3), [input(RAYS, RAY_TRACING)];
    LaunchSizeEXT: plain(UVEC3), [input(RAYS, RAY_TRACING)];
    InstanceCustomIndexEXT: plain(INT), [input(AT_PRIMITIVE, RAY_TRACING)];
    GeometryIndexEXT: plain(INT), [input(AT_PRIMITIVE, RAY_TRACING)];
    WorldRayOriginEXT: plain(VEC3), [input(ON_RAY, RAY_TRACING)];
    WorldRayDirectionEXT: plain(VEC3), [input(ON_RAY, RAY_TRACING)];
    ObjectRayOriginEXT: plain(VEC3), [input(AT_PRIMITIVE, RAY_TRACING)];
    ObjectRayDirectionEXT: plain(VEC3), [input(AT_PRIMITIVE, RAY_TRACING)];
    RayTminEXT: plain(FLOAT), [input(ON_RAY, RAY_TRACING)];
    RayTmaxEXT: plain(FLOAT), [input(ON_RAY, RAY_TRACING)];
    IncomingRayFlagsEXT: plain(UINT), [input(ON_RAY, RAY_TRACING)];
    CullMaskEXT: plain(UINT), [input(ON_RAY, with(&[EXT_ray_cull_mask]))];
    HitTEXT: plain(FLOAT), [input(HITS, RAY_TRACING)];
    HitKindEXT: plain(UINT), [input(HITS, RAY_TRACING)];
    HitTriangleVertexPositionsEXT: array(VEC3, Fixed(3)), [input(HITS, with(&[EXT_ray_tracing_position_fetch]))];
    ObjectToWorldEXT: plain(MAT4X3), [input(AT_PRIMITIVE, RAY_TRACING)];
    WorldToObjectEXT: plain(MAT4X3), [input(AT_PRIMITIVE, RAY_TRACING)];
    ObjectToWorld3x4EXT: plain(MAT3X4), [input(AT_PRIMITIVE, RAY_TRACING)];
    WorldToObject3x4EXT: plain(MAT3X4), [input(AT_PRIMITIVE, RAY_TRACING)];

    // Views, devices and subgroups.
    ViewIndex: plain(INT), [input(RASTER, with(&[EXT_multiview]))];
    ViewID_OVR: plain(UINT).medium(), [input(RASTER, with(&[OVR_multiview]))];
    DeviceIndex: plain(INT), [input(ALL, with(&[EXT_device_group]))];
    NumSubgroups: plain(UINT), [input(GROUPS, with(&[KHR_shader_subgroup_basic]))];
    SubgroupID: plain(UINT), [input(GROUPS, with(&[KHR_shader_subgroup_basic]))];
    SubgroupSize: plain(UINT).medium(), [input(ALL, with(&[KHR_shader_subgroup_basic]))];
    SubgroupInvocationID: plain(UINT).medium(), [input(ALL, with(&[KHR_shader_subgroup_basic]))];
    SubgroupEqMask: plain(UVEC4), [input(ALL, with(&[KHR_shader_subgroup_ballot]))];
    SubgroupGeMask: plain(UVEC4), [input(ALL, with(&[KHR_shader_subgroup_ballot]))];
    SubgroupGtMask: plain(UVEC4), [input(ALL, with(&[KHR_shader_subgroup_ballot]))];
    SubgroupLeMask: plain(UVEC4), [input(ALL, with(&[KHR_shader_subgroup_ballot]))];
    SubgroupLtMask: plain(UVEC4), [input(ALL, with(&[KHR_shader_subgroup_ballot]))];
    SubGroupSizeARB: plain(UINT), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupInvocationARB: plain(UINT), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupEqMaskARB: plain(UINT64), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupGeMaskARB: plain(UINT64), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupGtMaskARB: plain(UINT64), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupLeMaskARB: plain(UINT64), [input(ALL, with(&[ARB_shader_ballot]))];
    SubGroupLtMaskARB: plain(UINT64), [input(ALL, with(&[ARB_shader_ballot]))];

    // The state of the API.
    DepthRange: state(&DEPTH_RANGE, None), [uniform(ALWAYS.only(OpenGl))];
    ModelViewMatrix: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ProjectionMatrix: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ModelViewProjectionMatrix: plain(MAT4), [uniform(FIXED_FUNCTION)];
    TextureMatrix: array(MAT4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ModelViewMatrixInverse: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ProjectionMatrixInverse: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ModelViewProjectionMatrixInverse: plain(MAT4), [uniform(FIXED_FUNCTION)];
    TextureMatrixInverse: array(MAT4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ModelViewMatrixTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ProjectionMatrixTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ModelViewProjectionMatrixTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    TextureMatrixTranspose: array(MAT4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ModelViewMatrixInverseTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ProjectionMatrixInverseTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    ModelViewProjectionMatrixInverseTranspose: plain(MAT4), [uniform(FIXED_FUNCTION)];
    TextureMatrixInverseTranspose: array(MAT4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    NormalMatrix: plain(MAT3), [uniform(FIXED_FUNCTION)];
    NormalScale: plain(FLOAT), [uniform(FIXED_FUNCTION)];
    ClipPlane: array(VEC4, Limit("gl_MaxClipPlanes")), [uniform(FIXED_FUNCTION)];
    Point: state(&POINT, None), [uniform(FIXED_FUNCTION)];
    FrontMaterial: state(&MATERIAL, None), [uniform(FIXED_FUNCTION)];
    BackMaterial: state(&MATERIAL, None), [uniform(FIXED_FUNCTION)];
    LightSource: state(&LIGHT_SOURCE, Some(LIGHTS)), [uniform(FIXED_FUNCTION)];
    LightModel: state(&LIGHT_MODEL, None), [uniform(FIXED_FUNCTION)];
    FrontLightModelProduct: state(&LIGHT_MODEL_PRODUCTS, None), [uniform(FIXED_FUNCTION)];
    BackLightModelProduct: state(&LIGHT_MODEL_PRODUCTS, None), [uniform(FIXED_FUNCTION)];
    FrontLightProduct: state(&LIGHT_PRODUCTS, Some(LIGHTS)), [uniform(FIXED_FUNCTION)];
    BackLightProduct: state(&LIGHT_PRODUCTS, Some(LIGHTS)), [uniform(FIXED_FUNCTION)];
    Fog: state(&FOG, None), [uniform(FIXED_FUNCTION)];
    TextureEnvColor: array(VEC4, Limit("gl_MaxTextureUnits")), [uniform(FIXED_FUNCTION)];
    EyePlaneS: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    EyePlaneT: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    EyePlaneR: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    EyePlaneQ: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ObjectPlaneS: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ObjectPlaneT: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ObjectPlaneR: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];
    ObjectPlaneQ: array(VEC4, COORDINATE_SETS), [uniform(FIXED_FUNCTION)];

    // Limits, whose values come from `Resources`.
    MaxVertexAttribs: limit(INT).medium(), [global(ALL, ALWAYS)];
    MaxVertexUniformComponents: limit(INT).medium(), [global(ALL, DESKTOP)];
    MaxVertexUniformVectors: limit(INT).medium(), [global(ALL, since(410, 100))];
    MaxVertexOutputComponents: limit(INT).medium(), [global(ALL, desktop(150))];
    MaxVertexOutputVectors: limit(INT).medium(), [global(ALL, es(300))];
    MaxVertexTextureImageUnits: limit(INT).medium(), [global(ALL, ALWAYS)];
    MaxFragmentUniformComponents: limit(INT).medium(), [global(ALL, DESKTOP)];
    MaxFragmentUniformVectors: limit(INT).medium(), [global(ALL, since(410, 100))];
    MaxFragmentInputComponents: limit(INT).medium(), [global(ALL, desktop(150))];
    MaxFragmentInputVectors: limit(INT).medium(), [global(ALL, es(300))];
    MaxTextureImageUnits: limit(INT).medium(), [global(ALL, ALWAYS)];
    MaxCombinedTextureImageUnits: limit(INT).medium(), [global(ALL, ALWAYS)];
    MaxVaryingFloats: limit(INT).medium(), [global(ALL, DESKTOP.until_core(420))];
    MaxVaryingComponents: limit(INT).medium(), [global(ALL, desktop(130))];
    MaxVaryingVectors: limit(INT).medium(), [global(ALL, since(410, 100).until_es(300))];
    MaxDrawBuffers: limit(INT).medium(), [global(ALL, ALWAYS)];
    MaxDualSourceDrawBuffersEXT: limit(INT).medium(), [global(ALL, with(&[EXT_blend_func_extended]))];
    MinProgramTexelOffset: limit(INT).medium(), [global(ALL, TEXEL_OFFSETS)];
    MaxProgramTexelOffset: limit(INT).medium(), [global(ALL, TEXEL_OFFSETS)];
    MaxClipDistances: limit(INT).medium(), [global(ALL, CLIP)];
    MaxCullDistances: limit(INT).medium(), [global(ALL, CULL)];
    MaxCombinedClipAndCullDistances: limit(INT).medium(), [global(ALL, CULL)];
    MaxLights: limit(INT).medium(), [global(ALL, FIXED_FUNCTION)];
    MaxClipPlanes: limit(INT).medium(), [global(ALL, FIXED_FUNCTION)];
    MaxTextureUnits: limit(INT).medium(), [global(ALL, FIXED_FUNCTION)];
    MaxTextureCoords: limit(INT).medium(), [global(ALL, FIXED_FUNCTION)];
    MaxGeometryInputComponents: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryOutputComponents: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryTextureImageUnits: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryOutputVertices: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryTotalOutputComponents: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryUniformComponents: limit(INT).medium(), [global(ALL, GEOMETRY)];
    MaxGeometryVaryingComponents: limit(INT).medium(), [global(ALL, desktop(150))];
    MaxTessControlInputComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessControlOutputComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessControlTextureImageUnits: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessControlUniformComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessControlTotalOutputComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessEvaluationInputComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessEvaluationOutputComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessEvaluationTextureImageUnits: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessEvaluationUniformComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessPatchComponents: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxPatchVertices: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxTessGenLevel: limit(INT).medium(), [global(ALL, TESSELLATION)];
    MaxViewports: limit(INT).medium(), [global(ALL, VIEWPORTS)];
    MaxSamples: limit(INT).medium(), [global(ALL, MAX_SAMPLES)];
    MaxImageUnits: limit(INT).medium(), [global(ALL, IMAGES)];
    MaxImageSamples: limit(INT).medium(), [global(ALL, DESKTOP_IMAGES)];
    MaxCombinedImageUnitsAndFragmentOutputs: limit(INT).medium(), [global(ALL, DESKTOP_IMAGES)];
    MaxCombinedShaderOutputResources: limit(INT).medium(),
        [global(ALL, since(430, 310).or(&[ARB_ES3_1_compatibility]))];
    MaxCombinedImageUniforms: limit(INT).medium(), [global(ALL, IMAGES)];
    MaxVertexImageUniforms: limit(INT).medium(), [global(ALL, IMAGES)];
    MaxTessControlImageUniforms: limit(INT).medium(), [global(ALL, TESSELLATION_IMAGES)];
    MaxTessEvaluationImageUniforms: limit(INT).medium(), [global(ALL, TESSELLATION_IMAGES)];
    MaxGeometryImageUniforms: limit(INT).medium(), [global(ALL, GEOMETRY_IMAGES)];
    MaxFragmentImageUniforms: limit(INT).medium(), [global(ALL, IMAGES)];
    MaxVertexAtomicCounters: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxTessControlAtomicCounters: limit(INT).medium(), [global(ALL, TESSELLATION_COUNTERS)];
    MaxTessEvaluationAtomicCounters: limit(INT).medium(), [global(ALL, TESSELLATION_COUNTERS)];
    MaxGeometryAtomicCounters: limit(INT).medium(), [global(ALL, GEOMETRY_COUNTERS)];
    MaxFragmentAtomicCounters: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxCombinedAtomicCounters: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxVertexAtomicCounterBuffers: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxTessControlAtomicCounterBuffers: limit(INT).medium(), [global(ALL, TESSELLATION_COUNTERS)];
    MaxTessEvaluationAtomicCounterBuffers: limit(INT).medium(), [global(ALL, TESSELLATION_COUNTERS)];
    MaxGeometryAtomicCounterBuffers: limit(INT).medium(), [global(ALL, GEOMETRY_COUNTERS)];
    MaxFragmentAtomicCounterBuffers: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxCombinedAtomicCounterBuffers: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxAtomicCounterBindings: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxAtomicCounterBufferSize: limit(INT).medium(), [global(ALL, COUNTERS)];
    MaxComputeUniformComponents: limit(INT).medium(), [global(ALL, COMPUTE)];
    MaxComputeTextureImageUnits: limit(INT).medium(), [global(ALL, COMPUTE)];
    MaxComputeImageUniforms: limit(INT).medium(), [global(ALL, COMPUTE)];
    MaxComputeAtomicCounters: limit(INT).medium(), [global(ALL, COMPUTE)];
    MaxComputeAtomicCounterBuffers: limit(INT).medium(), [global(ALL, COMPUTE)];
    MaxTransformFeedbackBuffers: limit(INT).medium(), [global(ALL, FEEDBACK)];
    MaxTransformFeedbackInterleavedComponents: limit(INT).medium(), [global(ALL, FEEDBACK)];
    MaxInputAttachments: limit(INT).medium(), [global(ALL, ALWAYS.only(Vulkan))];
    MaxComputeWorkGroupCount: limit(IVEC3), [global(ALL, COMPUTE)];
    MaxComputeWorkGroupSize: limit(IVEC3), [global(ALL, COMPUTE)];

    // Enumerants.
    ScopeDevice: constant(INT, 1), [global(ALL, SCOPES)];
    ScopeWorkgroup: constant(INT, 2), [global(ALL, MATRIX_SCOPES)];
    ScopeSubgroup: constant(INT, 3), [global(ALL, MATRIX_SCOPES)];
    ScopeInvocation: constant(INT, 4), [global(ALL, SCOPES)];
    ScopeQueueFamily: constant(INT, 5), [global(ALL, SCOPES)];
    ScopeShaderCallEXT: constant(INT, 6), [global(ALL, RAY_TRACING)];
    SemanticsRelaxed: constant(INT, 0), [global(ALL, SCOPES)];
    SemanticsAcquire: constant(INT, 2), [global(ALL, SCOPES)];
    SemanticsRelease: constant(INT, 4), [global(ALL, SCOPES)];
    SemanticsAcquireRelease: constant(INT, 8), [global(ALL, SCOPES)];
    SemanticsMakeAvailable: constant(INT, 0x2000), [global(ALL, SCOPES)];
    SemanticsMakeVisible: constant(INT, 0x4000), [global(ALL, SCOPES)];
    SemanticsVolatile: constant(INT, 0x8000), [global(ALL, SCOPES)];
    StorageSemanticsNone: constant(INT, 0), [global(ALL, SCOPES)];
    StorageSemanticsBuffer: constant(INT, 0x40), [global(ALL, SCOPES)];
    StorageSemanticsShared: constant(INT, 0x100), [global(ALL, SCOPES)];
    StorageSemanticsImage: constant(INT, 0x800), [global(ALL, SCOPES)];
    StorageSemanticsOutput: constant(INT, 0x1000), [global(ALL, SCOPES)];
    ShadingRateFlag2VerticalPixelsEXT: constant(INT, 1), [global(ALL, SHADING_RATE)];
    ShadingRateFlag4VerticalPixelsEXT: constant(INT, 2), [global(ALL, SHADING_RATE)];
    ShadingRateFlag2HorizontalPixelsEXT: constant(INT, 4), [global(ALL, SHADING_RATE)];
    ShadingRateFlag4HorizontalPixelsEXT: constant(INT, 8), [global(ALL, SHADING_RATE)];
    RayFlagsNoneEXT: constant(UINT, 0), [global(ALL, ANY_RAYS)];
    RayFlagsOpaqueEXT: constant(UINT, 1), [global(ALL, ANY_RAYS)];
    RayFlagsNoOpaqueEXT: constant(UINT, 2), [global(ALL, ANY_RAYS)];
    RayFlagsTerminateOnFirstHitEXT: constant(UINT, 4), [global(ALL, ANY_RAYS)];
    RayFlagsSkipClosestHitShaderEXT: constant(UINT, 8), [global(ALL, ANY_RAYS)];
    RayFlagsCullBackFacingTrianglesEXT: constant(UINT, 16), [global(ALL, ANY_RAYS)];
    RayFlagsCullFrontFacingTrianglesEXT: constant(UINT, 32), [global(ALL, ANY_RAYS)];
    RayFlagsCullOpaqueEXT: constant(UINT, 64), [global(ALL, ANY_RAYS)];
    RayFlagsCullNoOpaqueEXT: constant(UINT, 128), [global(ALL, ANY_RAYS)];
    RayFlagsSkipTrianglesEXT: constant(UINT, 256), [global(ALL, with(&[EXT_ray_flags_primitive_culling]))];
    RayFlagsSkipAABBEXT: constant(UINT, 512), [global(ALL, with(&[EXT_ray_flags_primitive_culling]))];
    RayFlagsForceOpacityMicromap2StateEXT: constant(UINT, 1024), [global(ALL, MICROMAPS)];
    EnableOpacityMicromapEXT: constant(BOOL, 0), [global(ALL, with(&[EXT_opacity_micromap_ray_query_mode]))];
    RayQueryCandidateIntersectionEXT: constant(UINT, 0), [global(ALL, RAY_QUERY)];
    RayQueryCommittedIntersectionEXT: constant(UINT, 1), [global(ALL, RAY_QUERY)];
    RayQueryCommittedIntersectionNoneEXT: constant(UINT, 0), [global(ALL, RAY_QUERY)];
    RayQueryCommittedIntersectionTriangleEXT: constant(UINT, 1), [global(ALL, RAY_QUERY)];
    RayQueryCommittedIntersectionGeneratedEXT: constant(UINT, 2), [global(ALL, RAY_QUERY)];
    RayQueryCandidateIntersectionTriangleEXT: constant(UINT, 0), [global(ALL, RAY_QUERY)];
    RayQueryCandidateIntersectionAABBEXT: constant(UINT, 1), [global(ALL, RAY_QUERY)];
    HitKindFrontFacingTriangleEXT: constant(UINT, 254), [global(ALL, ANY_RAYS)];
    HitKindBackFacingTriangleEXT: constant(UINT, 255), [global(ALL, ANY_RAYS)];
    MatrixUseA: constant(INT, 0), [global(ALL, COOPERATIVE)];
    MatrixUseB: constant(INT, 1), [global(ALL, COOPERATIVE)];
    MatrixUseAccumulator: constant(INT, 2), [global(ALL, COOPERATIVE)];
    MatrixOperandsSaturatingAccumulation: constant(INT, 0x10), [global(ALL, COOPERATIVE)];
    CooperativeMatrixLayoutRowMajor: constant(INT, 0), [global(ALL, COOPERATIVE)];
    CooperativeMatrixLayoutColumnMajor: constant(INT, 1), [global(ALL, COOPERATIVE)];
    CooperativeMatrixLayoutRowBlockedInterleavedARM: constant(INT, 4202), [global(ALL, COOPERATIVE)];
    CooperativeMatrixLayoutColumnBlockedInterleavedARM: constant(INT, 4203), [global(ALL, COOPERATIVE)];
    CooperativeMatrixReduceRowNV: constant(INT, 1), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixReduceColumnNV: constant(INT, 2), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixReduceRowAndColumnNV: constant(INT, 3), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixReduce2x2NV: constant(INT, 4), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixReduceRowEXT: constant(INT, 1), [global(ALL, COOPERATIVE_EXT)];
    CooperativeMatrixReduceColumnEXT: constant(INT, 2), [global(ALL, COOPERATIVE_EXT)];
    CooperativeMatrixReduceRowAndColumnEXT: constant(INT, 3), [global(ALL, COOPERATIVE_EXT)];
    CooperativeMatrixReduce2x2EXT: constant(INT, 4), [global(ALL, COOPERATIVE_EXT)];
    CooperativeMatrixClampModeUndefinedNV: constant(INT, 0), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixClampModeConstantNV: constant(INT, 1), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixClampModeClampToEdgeNV: constant(INT, 2), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixClampModeRepeatNV: constant(INT, 3), [global(ALL, COOPERATIVE_NV)];
    CooperativeMatrixClampModeMirrorRepeatNV: constant(INT, 4), [global(ALL, COOPERATIVE_NV)];
}
