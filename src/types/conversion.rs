//! Implicit conversions.
pub(crate) struct Conversions;
