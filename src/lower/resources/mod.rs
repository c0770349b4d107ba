//! Rewrites of uniforms, blocks, textures and constants.

pub(super) mod atomic_counters;
pub(super) mod close_constants;
pub(super) mod gather_uniforms;
pub(super) mod infer_access;
pub(super) mod opaque_parameters;
pub(super) mod push_constants;
pub(super) mod split_resources;
pub(super) mod split_samplers;

pub(super) use opaque_parameters::bind_opaque_parameters;
pub(super) mod buffer_sizes;
pub(super) mod comparisons;
pub(super) mod keep_arrays;
pub(super) mod name_instances;
pub(super) mod presets;
pub(super) mod reshape_textures;
pub(super) mod separate_bindings;
