//! Rewrites of the inputs and outputs of a stage.

pub(super) mod base_instance;
