//! Rewrites of control flow.

pub(super) mod lone_barriers;
