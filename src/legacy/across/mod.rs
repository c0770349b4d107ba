//! Conversions between desktop GLSL, ES and Vulkan's dialect.

mod bindings;
mod builtin_variables;
mod combined_samplers;
mod coordinates;
mod opaque_parameters;
mod own_resources;
mod precision;
mod subpass_inputs;
mod varying_qualifiers;

pub(super) use bindings::flatten_sets;
pub(super) use builtin_variables::{convert_builtin_variables, plain_synonym};
pub(super) use combined_samplers::combine_samplers;
pub(super) use coordinates::convert_coordinates;
pub(crate) use opaque_parameters::bind_opaque_parameters;
pub(super) use own_resources::mark_own_resources;
pub(super) use precision::{widen_builtins, widen_results};
pub(super) use subpass_inputs::fetch_subpass_inputs;
pub(super) use varying_qualifiers::agree_varying_qualifiers;
