//! Rewrites of what the language itself gives: functions, operators, constructors and constants.

pub(super) mod constant_values;
pub(super) mod constructors;
mod lookups;
pub(super) mod missing_functions;
pub(super) mod operators;
pub(super) mod repeated_operands;
pub(super) mod signed_overflow;
pub(super) mod strict_constants;
