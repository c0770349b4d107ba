//! Stands in for the built-in functions that a target lacks.

pub(super) mod missing_functions;
