//! Conversions between desktop GLSL, ES and Vulkan's dialect.

mod bindings;
mod builtin_variables;
mod combined_samplers;
mod coordinates;
mod own_resources;
mod precision;
mod subpass_inputs;
mod varying_qualifiers;

pub(crate) use bindings::flatten_sets;
pub(crate) use builtin_variables::{convert_builtin_variables, plain_synonym};
pub(crate) use combined_samplers::combine_samplers;
pub(crate) use coordinates::convert_coordinates;
pub(crate) use own_resources::mark_own_resources;
pub(crate) use precision::{widen_builtins, widen_results};
pub(crate) use subpass_inputs::fetch_subpass_inputs;
pub(crate) use varying_qualifiers::agree_varying_qualifiers;
