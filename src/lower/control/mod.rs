//! Rewrites of statements and of the order of evaluation.

pub(super) mod copy_arguments;
pub(super) mod discards;
pub(super) mod endless_loops;
pub(super) mod open_indices;
pub(super) mod sequence_effects;
pub(super) mod shallow_code;
pub(super) mod stores;
pub(super) mod uniform_barriers;
