//! Conversions for targets that have dropped what old versions had.

mod color_outputs;
mod fixed_function_state;
mod fixed_function_varyings;
mod shadow_lookups;

pub(crate) use color_outputs::declare_color_outputs;
pub(crate) use fixed_function_state::declare_state;
pub(crate) use fixed_function_varyings::declare_varyings;
pub(crate) use shadow_lookups::convert_shadow_lookups;

/// The name of what stands in for a built-in: `ff_Vertex` for `gl_Vertex`.
fn standin_name(builtin: &str) -> String {
    builtin.replacen("gl_", "ff_", 1)
}
