//! Rewrites of statements and of the order of evaluation.

pub(super) mod open_indices;
pub(super) mod shallow_code;
