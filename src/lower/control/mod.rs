//! Rewrites of control flow.
