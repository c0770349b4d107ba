//! Cooks every variant of a manifest for every target.
