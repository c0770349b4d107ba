//! The back ends.

#[cfg(feature = "naga")]
mod bridge;
pub(crate) mod glsl;
pub(crate) mod spirv;
