//! Legacy conversion: the rewrites between versions of GLSL.
//!
//! `up/` replaces what later versions removed, `down/` what earlier ones lack, and `across/` what differs
//! between desktop, ES and Vulkan.

pub(super) mod across;
pub(super) mod down;
pub(super) mod up;
