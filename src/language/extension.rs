//! The extensions that the compiler knows.

use enumset::{EnumSet, EnumSetType};

use super::{Dialect, Language};

/// Where `#extension` can enable an extension.
#[derive(Clone, Copy)]
struct Reach {
    desktop: Option<u16>,
    /// The first and the last version.
    es: Option<(u16, u16)>,
    dialect: Option<Dialect>,
}

const fn desktop(first: u16) -> Reach {
    Reach { desktop: Some(first), es: None, dialect: None }
}

const fn es(first: u16) -> Reach {
    Reach { desktop: None, es: Some((first, u16::MAX)), dialect: None }
}

const fn both(first_desktop: u16, first_es: u16) -> Reach {
    Reach { desktop: Some(first_desktop), ..es(first_es) }
}

/// ES 3.00 has these built in, and its drivers no longer know their names.
const ES_100: Reach = Reach { desktop: None, es: Some((100, 100)), dialect: None };
const MODERN: Reach = both(140, 310);
const VULKAN: Reach = MODERN.only(Dialect::Vulkan);

impl Reach {
    const fn only(self, dialect: Dialect) -> Reach {
        Reach { dialect: Some(dialect), ..self }
    }
}

macro_rules! extensions {
    ($($name:ident: $reach:expr $(=> [$($implied:ident),+ $(,)?])?;)*) => {
        /// Named as in `#extension`, without `GL_`.
        #[allow(non_camel_case_types)]
        #[derive(Debug, PartialOrd, Ord, Hash, EnumSetType, strum::EnumString, strum::VariantArray)]
        #[enumset(no_ops)]
        pub(crate) enum Extension {
            $($name),*
        }

        static ROWS: &[(&str, Reach, &[Extension])] =
            &[$((concat!("GL_", stringify!($name)), $reach, &[$($(Extension::$implied),+)?])),*];
    };
}

// The first versions are those that drivers accept, which is at times earlier than the registry says.
extensions! {
    ANDROID_extension_pack_es31a: es(310) => [
        KHR_blend_equation_advanced, OES_sample_variables, OES_shader_image_atomic,
        OES_shader_multisample_interpolation, OES_texture_storage_multisample_2d_array, EXT_geometry_shader,
        EXT_gpu_shader5, EXT_primitive_bounding_box, EXT_shader_io_blocks, EXT_tessellation_shader,
        EXT_texture_buffer, EXT_texture_cube_map_array,
    ];
    ANGLE_base_vertex_base_instance: es(300).only(Dialect::OpenGl);
    ANGLE_clip_cull_distance: es(300).only(Dialect::OpenGl) => [EXT_clip_cull_distance];
    ANGLE_multi_draw: es(100).only(Dialect::OpenGl);
    ARB_ES3_1_compatibility: desktop(440);
    ARB_arrays_of_arrays: desktop(120);
    ARB_bindless_texture: desktop(330).only(Dialect::OpenGl);
    ARB_compatibility: desktop(110).only(Dialect::OpenGl);
    ARB_compute_shader: desktop(130);
    ARB_conservative_depth: desktop(110);
    ARB_cull_distance: desktop(130);
    ARB_derivative_control: desktop(150);
    ARB_draw_buffers: desktop(110);
    ARB_draw_instanced: desktop(110);
    ARB_enhanced_layouts: desktop(140);
    ARB_explicit_attrib_location: desktop(110);
    ARB_explicit_uniform_location: desktop(110);
    ARB_fragment_coord_conventions: desktop(110);
    ARB_fragment_layer_viewport: desktop(150);
    ARB_fragment_shader_interlock: desktop(420);
    ARB_gpu_shader5: desktop(150);
    ARB_gpu_shader_fp64: desktop(150);
    ARB_gpu_shader_int64: desktop(140);
    ARB_post_depth_coverage: desktop(140);
    ARB_sample_shading: desktop(130);
    ARB_separate_shader_objects: desktop(110);
    ARB_shader_atomic_counter_ops: desktop(140);
    ARB_shader_atomic_counters: desktop(130);
    ARB_shader_ballot: desktop(140) => [ARB_gpu_shader_int64];
    ARB_shader_bit_encoding: desktop(130);
    ARB_shader_clock: desktop(130);
    ARB_shader_draw_parameters: desktop(140);
    ARB_shader_group_vote: desktop(110);
    ARB_shader_image_load_store: desktop(130);
    ARB_shader_image_size: desktop(130);
    ARB_shader_precision: desktop(400);
    ARB_shader_stencil_export: desktop(110);
    ARB_shader_storage_buffer_object: desktop(120);
    ARB_shader_subroutine: desktop(150).only(Dialect::OpenGl);
    ARB_shader_texture_image_samples: desktop(150);
    ARB_shader_texture_lod: desktop(110);
    ARB_shader_viewport_layer_array: desktop(140);
    ARB_shading_language_420pack: desktop(110);
    ARB_shading_language_include: desktop(110);
    ARB_shading_language_packing: desktop(130);
    ARB_sparse_texture2: desktop(130);
    ARB_sparse_texture_clamp: desktop(130);
    ARB_tessellation_shader: desktop(150);
    ARB_texture_cube_map_array: desktop(130);
    ARB_texture_gather: desktop(130);
    ARB_texture_multisample: desktop(130);
    ARB_texture_query_levels: desktop(130);
    ARB_texture_query_lod: desktop(130);
    ARB_texture_rectangle: desktop(110);
    ARB_uniform_buffer_object: desktop(110);
    ARB_vertex_attrib_64bit: desktop(150);
    ARB_viewport_array: desktop(150);
    EXT_YUV_target: es(300).only(Dialect::OpenGl);
    EXT_abort: VULKAN;
    EXT_bfloat16: VULKAN;
    EXT_blend_func_extended: es(100);
    EXT_buffer_reference: VULKAN;
    EXT_buffer_reference2: VULKAN => [EXT_buffer_reference];
    EXT_buffer_reference_uvec2: VULKAN => [EXT_buffer_reference];
    EXT_clip_cull_distance: es(300);
    EXT_conservative_depth: es(300);
    EXT_control_flow_attributes: both(110, 100);
    EXT_control_flow_attributes2: both(110, 100) => [EXT_control_flow_attributes];
    EXT_cooperative_matrix_maintenance1: VULKAN => [KHR_cooperative_matrix];
    EXT_debug_printf: MODERN;
    EXT_demote_to_helper_invocation: MODERN;
    EXT_descriptor_heap: VULKAN;
    EXT_device_group: MODERN;
    EXT_draw_buffers: ES_100;
    EXT_expect_assume: VULKAN;
    EXT_float_e2m1: VULKAN;
    EXT_float_e2m3: VULKAN;
    EXT_float_e3m2: VULKAN;
    EXT_float_e4m3: VULKAN;
    EXT_float_e5m2: VULKAN;
    EXT_float_mxint8: VULKAN;
    EXT_float_ue8m0: VULKAN;
    EXT_frag_depth: ES_100;
    EXT_fragment_invocation_density: VULKAN;
    EXT_fragment_shader_barycentric: both(450, 320);
    EXT_fragment_shading_rate: VULKAN;
    EXT_function_control_attributes: MODERN;
    EXT_geometry_point_size: es(310) => [EXT_geometry_shader, EXT_shader_io_blocks];
    EXT_geometry_shader: es(310) => [EXT_shader_io_blocks];
    EXT_gpu_shader4: desktop(110).only(Dialect::OpenGl);
    EXT_gpu_shader5: es(310);
    EXT_integer_dot_product: both(450, 300);
    EXT_long_vector: VULKAN;
    EXT_maximal_reconvergence: MODERN;
    EXT_mesh_shader: both(450, 320).only(Dialect::Vulkan);
    EXT_multiview: MODERN;
    EXT_nontemporal_keyword: VULKAN;
    EXT_nonuniform_qualifier: MODERN;
    EXT_null_initializer: MODERN;
    EXT_opacity_micromap: VULKAN;
    EXT_opacity_micromap_ray_query_mode: VULKAN;
    EXT_optional_input_attachment_index: VULKAN;
    EXT_post_depth_coverage: MODERN;
    EXT_primitive_bounding_box: es(310);
    EXT_ray_cull_mask: VULKAN;
    EXT_ray_flags_primitive_culling: VULKAN;
    EXT_ray_query: desktop(460).only(Dialect::Vulkan);
    EXT_ray_tracing: desktop(460).only(Dialect::Vulkan);
    EXT_ray_tracing_position_fetch: VULKAN;
    EXT_samplerless_texture_functions: VULKAN;
    EXT_scalar_block_layout: MODERN;
    EXT_separate_shader_objects: es(100);
    EXT_shader_16bit_storage: MODERN;
    EXT_shader_8bit_storage: MODERN;
    EXT_shader_atomic_float: MODERN;
    EXT_shader_atomic_float2: MODERN;
    EXT_shader_atomic_int64: MODERN;
    EXT_shader_explicit_arithmetic_types: MODERN => [
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types_float32,
        EXT_shader_explicit_arithmetic_types_float64, EXT_shader_explicit_arithmetic_types_int16,
        EXT_shader_explicit_arithmetic_types_int32, EXT_shader_explicit_arithmetic_types_int64,
        EXT_shader_explicit_arithmetic_types_int8,
    ];
    EXT_shader_explicit_arithmetic_types_float16: MODERN;
    EXT_shader_explicit_arithmetic_types_float32: MODERN;
    EXT_shader_explicit_arithmetic_types_float64: MODERN;
    EXT_shader_explicit_arithmetic_types_int16: MODERN;
    EXT_shader_explicit_arithmetic_types_int32: MODERN;
    EXT_shader_explicit_arithmetic_types_int64: MODERN;
    EXT_shader_explicit_arithmetic_types_int8: MODERN;
    EXT_shader_framebuffer_fetch: both(130, 100).only(Dialect::OpenGl);
    EXT_shader_framebuffer_fetch_non_coherent: both(130, 100).only(Dialect::OpenGl);
    EXT_shader_image_int64: both(420, 310);
    EXT_shader_image_load_formatted: both(130, 310);
    EXT_shader_implicit_conversions: es(310);
    EXT_shader_integer_mix: both(130, 300);
    EXT_shader_invocation_reorder: desktop(460).only(Dialect::Vulkan);
    EXT_shader_io_blocks: both(400, 310);
    EXT_shader_non_constant_global_initializers: es(100);
    EXT_shader_quad_control: MODERN => [KHR_shader_subgroup_basic, KHR_shader_subgroup_vote];
    EXT_shader_realtime_clock: MODERN;
    EXT_shader_subgroup_extended_types_float16: MODERN => [EXT_shader_explicit_arithmetic_types_float16];
    EXT_shader_subgroup_extended_types_int16: MODERN => [EXT_shader_explicit_arithmetic_types_int16];
    EXT_shader_subgroup_extended_types_int64: MODERN => [EXT_shader_explicit_arithmetic_types_int64];
    EXT_shader_subgroup_extended_types_int8: MODERN => [EXT_shader_explicit_arithmetic_types_int8];
    EXT_shader_texture_lod: ES_100;
    EXT_shader_tile_image: VULKAN;
    EXT_shadow_samplers: ES_100;
    EXT_shared_memory_block: VULKAN;
    EXT_spec_constant_composites: VULKAN;
    EXT_spirv_intrinsics: MODERN;
    EXT_split_barrier: MODERN;
    EXT_structured_descriptor_heap: VULKAN => [EXT_descriptor_heap];
    EXT_subgroup_uniform_control_flow: MODERN;
    EXT_terminate_invocation: MODERN;
    EXT_tessellation_point_size: es(310) => [EXT_tessellation_shader, EXT_shader_io_blocks];
    EXT_tessellation_shader: both(400, 310) => [EXT_shader_io_blocks];
    EXT_texture_array: desktop(110);
    EXT_texture_buffer: es(310);
    EXT_texture_cube_map_array: es(310);
    EXT_texture_offset_non_const: both(130, 300);
    EXT_texture_query_lod: es(300);
    EXT_texture_shadow_lod: both(130, 300);
    EXT_uniform_buffer_unsized_array: VULKAN;
    GOOGLE_cpp_style_line_directive: both(110, 100);
    GOOGLE_include_directive: both(110, 100) => [GOOGLE_cpp_style_line_directive];
    KHR_blend_equation_advanced: both(150, 100);
    KHR_compute_shader_derivatives: both(450, 320);
    KHR_cooperative_matrix: VULKAN;
    KHR_memory_scope_semantics: MODERN;
    KHR_shader_subgroup_arithmetic: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_ballot: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_basic: MODERN;
    KHR_shader_subgroup_clustered: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_quad: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_rotate: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle_relative: MODERN => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_vote: MODERN => [KHR_shader_subgroup_basic];
    KHR_vulkan_glsl: VULKAN;
    NV_cooperative_matrix2: VULKAN => [KHR_cooperative_matrix];
    NV_cooperative_matrix_decode_vector: VULKAN => [NV_cooperative_matrix2, KHR_cooperative_matrix];
    NV_shader_noperspective_interpolation: es(300);
    OES_EGL_image_external: es(100).only(Dialect::OpenGl);
    OES_EGL_image_external_essl3: es(300).only(Dialect::OpenGl);
    OES_geometry_point_size: es(310) => [OES_geometry_shader, OES_shader_io_blocks];
    OES_geometry_shader: es(310) => [OES_shader_io_blocks];
    OES_gpu_shader5: es(310);
    OES_primitive_bounding_box: es(310);
    OES_sample_variables: es(300);
    OES_shader_image_atomic: es(310);
    OES_shader_io_blocks: es(310);
    OES_shader_multisample_interpolation: es(300);
    OES_standard_derivatives: ES_100;
    OES_tessellation_point_size: es(310) => [OES_tessellation_shader, OES_shader_io_blocks];
    OES_tessellation_shader: es(310) => [OES_shader_io_blocks];
    OES_texture_3D: ES_100;
    OES_texture_buffer: es(310);
    OES_texture_cube_map_array: es(310);
    OES_texture_storage_multisample_2d_array: es(310);
    OES_viewport_array: es(310);
    OVR_multiview: both(330, 300).only(Dialect::OpenGl);
    OVR_multiview2: both(330, 300).only(Dialect::OpenGl) => [OVR_multiview];
}

/// Families that the compiler does not implement, by a part of their extensions' names.
const REFUSED: [(&str, &str); 7] = [
    ("_ray_tracing", "a vendor's own ray tracing"),
    ("_mesh_shader", "a vendor's own mesh and task stages"),
    ("_cooperative_matrix", "a vendor's own cooperative matrices"),
    ("_cooperative_vector", "cooperative vectors"),
    ("_shader_invocation_reorder", "a vendor's own hit objects"),
    ("_64bit_indexing", "indices of 64 bits"),
    ("ARM_tensors", "tensors"),
];

impl Extension {
    pub const ALL: &[Extension] = <Extension as strum::VariantArray>::VARIANTS;

    /// With `GL_`.
    pub fn from_name(name: &str) -> Option<Extension> {
        name.strip_prefix("GL_")?.parse().ok()
    }

    /// With `GL_`.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].0
    }

    /// Whether `#extension` can enable this in that version and dialect. Its macro is then defined.
    pub fn is_supported(self, language: &Language) -> bool {
        let reach = &ROWS[self as usize].1;
        let number = language.version.number;
        let in_version = if language.is_es() {
            reach.es.is_some_and(|(first, last)| (first..=last).contains(&number))
        } else {
            reach.desktop.is_some_and(|first| first <= number)
        };
        in_version && (language.both_dialects || reach.dialect.is_none_or(|only| only == language.dialect))
    }

    /// All that enabling this also enables, directly or not.
    pub fn implies(self) -> &'static [Extension] {
        ROWS[self as usize].2
    }

    /// For the name of an extension that is refused by name, its family: "cooperative vectors".
    pub fn refused_family(name: &str) -> Option<&'static str> {
        let family = REFUSED.iter().find(|(part, _)| name.contains(part))?.1;
        Extension::from_name(name).is_none().then_some(family)
    }
}

pub(crate) type Extensions = EnumSet<Extension>;

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::language::{Resources, Version};

    fn number(version: u16) -> String {
        format!("{}.{:02}", version / 100, version % 100)
    }

    #[track_caller]
    fn assert_documented(text: &str) {
        assert!(
            include_str!("../../docs/language.md").contains(text),
            "docs/language.md should have:\n{text}"
        );
    }

    #[test]
    fn the_manual_lists_the_versions() {
        let list = |versions: &[u16]| versions.iter().copied().map(number).join(", ");
        assert_documented(&format!("| GLSL | {} |", list(&Version::DESKTOP)));
        assert_documented(&format!("| GLSL ES | {} |", list(&Version::ES)));
    }

    #[test]
    fn the_manual_lists_the_extensions() {
        let mut rows = ROWS.iter().map(|(name, reach, _)| {
            let desktop = reach.desktop.map(number).unwrap_or_default();
            let es = match reach.es {
                Some((first, u16::MAX)) => number(first),
                Some((first, _)) => number(first) + " only",
                None => String::new(),
            };
            let dialect =
                reach.dialect.map_or("", |only| if only == Dialect::Vulkan { "Vulkan" } else { "OpenGL" });
            format!("| `{name}` | {desktop} | {es} | {dialect} |\n")
        });
        assert_documented(&format!("|---|\n{}\n", rows.join("")));
    }

    #[test]
    fn the_manual_lists_the_refused_families_and_the_limits() {
        REFUSED.iter().for_each(|(_, family)| assert_documented(family));
        let limits =
            Resources::default().iter().map(|(name, value)| format!("| `{name}` | {value} |\n")).join("");
        assert_documented(&format!("|--:|\n{limits}"));
    }

    #[test]
    fn implications_are_complete() {
        for extension in Extension::ALL {
            let mut indirect = extension.implies().iter().flat_map(|implied| implied.implies());
            assert!(indirect.all(|implied| extension.implies().contains(implied)), "{extension:?}");
        }
    }
}
