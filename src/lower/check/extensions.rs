//! Which extensions the output may use.

use crate::language::Extension::{self, *};
use crate::language::{Extensions, Language};
use crate::target::{OutputOptions, Target};

/// Those that WebGL offers, under the names that its shaders use.
const WEBGL1: &[Extension] = &[
    ANGLE_multi_draw,
    OES_standard_derivatives,
    EXT_shader_texture_lod,
    EXT_frag_depth,
    EXT_draw_buffers,
    EXT_blend_func_extended,
];
const WEBGL2: &[Extension] = &[
    ANGLE_base_vertex_base_instance,
    ANGLE_clip_cull_distance,
    ANGLE_multi_draw,
    EXT_blend_func_extended,
    EXT_conservative_depth,
    NV_shader_noperspective_interpolation,
    OES_sample_variables,
    OES_shader_multisample_interpolation,
    OVR_multiview2,
];

const NEVER: u16 = u16::MAX;

/// Compilers differ in how much of these they take on an earlier version. Below the version given, one is used
/// only if the user names it, or if the source does and is of no later version than the target.
const UNEVEN: &[(Extension, u16)] = &[
    (ANGLE_base_vertex_base_instance, NEVER),
    (ARB_ES3_1_compatibility, NEVER),
    (ARB_arrays_of_arrays, NEVER),
    (ARB_bindless_texture, NEVER),
    (ARB_compute_shader, 420),
    (ARB_cull_distance, NEVER),
    (ARB_derivative_control, 400),
    (ARB_draw_instanced, NEVER),
    (ARB_enhanced_layouts, NEVER),
    (ARB_explicit_attrib_location, NEVER),
    (ARB_explicit_uniform_location, NEVER),
    (ARB_fragment_coord_conventions, NEVER),
    (ARB_gpu_shader5, NEVER),
    (ARB_gpu_shader_int64, 400),
    (ARB_shader_atomic_counters, NEVER),
    (ARB_shader_bit_encoding, 150),
    (ARB_shader_draw_parameters, 440),
    (ARB_shader_image_load_store, 150),
    (ARB_shader_image_size, 420),
    (ARB_shader_stencil_export, 140),
    (ARB_shader_storage_buffer_object, 420),
    (ARB_shader_subroutine, NEVER),
    (ARB_shader_texture_image_samples, 430),
    (ARB_shading_language_420pack, NEVER),
    (ARB_shading_language_packing, 150),
    (ARB_texture_multisample, NEVER),
    (ARB_texture_query_levels, NEVER),
    (ARB_texture_query_lod, 150),
    (ARB_uniform_buffer_object, NEVER),
    (EXT_blend_func_extended, NEVER),
    (EXT_clip_cull_distance, NEVER),
    (EXT_shader_explicit_arithmetic_types_float64, NEVER),
    (EXT_shader_explicit_arithmetic_types_int64, 400),
    (EXT_shader_image_load_formatted, NEVER),
    (EXT_texture_array, NEVER),
    (EXT_texture_offset_non_const, NEVER),
    (EXT_texture_query_lod, NEVER),
    (OES_sample_variables, 310),
    (OES_shader_multisample_interpolation, 310),
];

/// Whether a device of the target may have it, and the emitter can write what it adds.
pub(super) fn exists_in(extension: Extension, target: Target, language: &Language) -> bool {
    extension.is_supported(language)
        && match (target, extension) {
            (Target::WebGl1, _) => WEBGL1.contains(&extension),
            (Target::WebGl2, _) => WEBGL2.contains(&extension),
            (_, ANGLE_base_vertex_base_instance | ANGLE_clip_cull_distance | ANGLE_multi_draw) => false,
            (_, OES_EGL_image_external) => language.version.number == 100,
            // The first has spellings of its own, the second is a profile, and the others are for Vulkan.
            (
                _,
                EXT_gpu_shader4
                | ARB_compatibility
                | EXT_debug_printf
                | EXT_scalar_block_layout
                | EXT_nonuniform_qualifier
                | EXT_multiview
                | EXT_device_group,
            ) => false,
            _ => true,
        }
}

pub(super) fn is_permitted(
    extension: Extension,
    options: &OutputOptions,
    language: &Language,
    vouched: Extensions,
) -> bool {
    match &options.extensions {
        Some(names) => {
            names.iter().any(|name| name == extension.name() || *name == extension.name()["GL_".len()..])
        }
        None => {
            vouched.contains(extension)
                || UNEVEN.iter().all(|it| it.0 != extension || it.1 <= language.version.number)
        }
    }
}
