//! Rewrites of uniforms, blocks, textures and constants.

pub(super) mod atomic_counters;
pub(super) mod close_constants;
pub(super) mod gather_uniforms;
pub(super) mod infer_access;
pub(super) mod opaque_parameters;
pub(super) mod push_constants;
pub(super) mod select_resources;
pub(super) mod split_resources;
pub(super) mod split_samplers;

pub(super) use opaque_parameters::bind_opaque_parameters;
