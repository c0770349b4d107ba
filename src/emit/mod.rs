//! The back ends.

pub(crate) mod glsl;
pub(crate) mod spirv;
