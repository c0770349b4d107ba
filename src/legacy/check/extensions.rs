//! Which extensions the output may use.

use crate::target::Extension::{self, *};
use crate::target::{Extensions, Language, OutputOptions, Target};

/// Those that WebGL offers, under the names that its shaders use.
const WEBGL1: &[Extension] = &[
    OES_standard_derivatives,
    EXT_shader_texture_lod,
    EXT_frag_depth,
    EXT_draw_buffers,
    EXT_blend_func_extended,
];
const WEBGL2: &[Extension] = &[
    EXT_blend_func_extended,
    EXT_conservative_depth,
    NV_shader_noperspective_interpolation,
    OES_sample_variables,
    OES_shader_multisample_interpolation,
    OVR_multiview2,
];

/// Drivers differ in how much of these they take on an earlier version, so they are used only where the source
/// or the user names them.
const UNEVEN: &[Extension] = &[
    ARB_ES3_1_compatibility,
    ARB_arrays_of_arrays,
    ARB_bindless_texture,
    ARB_compute_shader,
    ARB_cull_distance,
    ARB_enhanced_layouts,
    ARB_explicit_attrib_location,
    ARB_explicit_uniform_location,
    ARB_fragment_coord_conventions,
    ARB_gpu_shader5,
    ARB_shader_storage_buffer_object,
    ARB_shader_subroutine,
    ARB_shading_language_420pack,
    ARB_uniform_buffer_object,
    EXT_blend_func_extended,
    EXT_clip_cull_distance,
    EXT_scalar_block_layout,
    EXT_shader_explicit_arithmetic_types_float64,
    EXT_shader_image_load_formatted,
    EXT_texture_offset_non_const,
    EXT_texture_query_lod,
];

/// Whether a device of the target may have it, and the emitter can write what it adds.
pub(super) fn exists_in(extension: Extension, target: Target, language: &Language) -> bool {
    extension.is_supported(language)
        && match (target, extension) {
            (Target::WebGl1, _) => WEBGL1.contains(&extension),
            (Target::WebGl2, _) => WEBGL2.contains(&extension),
            (_, OES_EGL_image_external) => language.version.number == 100,
            // The first has spellings of its own, and the others have only a form in SPIR-V.
            (
                _,
                EXT_gpu_shader4
                | ARB_compatibility
                | EXT_debug_printf
                | EXT_nonuniform_qualifier
                | EXT_multiview
                | EXT_device_group,
            ) => false,
            _ => true,
        }
}

pub(super) fn is_permitted(extension: Extension, options: &OutputOptions, vouched: Extensions) -> bool {
    match &options.extensions {
        Some(names) => {
            names.iter().any(|name| name == extension.name() || *name == extension.name()["GL_".len()..])
        }
        None => vouched.contains(extension) || !UNEVEN.contains(&extension),
    }
}
