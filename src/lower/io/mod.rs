//! Rewrites of inputs and outputs.

pub(super) mod builtin_inputs;
pub(super) mod distance_varyings;
pub(super) mod pack_varyings;
