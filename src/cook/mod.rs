//! Cooks every variant of a manifest for every target.

mod depfile;
mod error;
mod methods;

pub use depfile::depfile;
pub use error::CookError;
