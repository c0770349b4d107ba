//! Cooks every variant of a manifest for every target.
//!
//! [`Manifest::cook`] fills an output folder, and [`Index`] finds a variant in it. [`build`] is the one call
//! for a build script. `docs/manifest.md` describes both formats.

mod axes;
mod cache;
mod cargo;
mod depfile;
mod digest;
mod error;
mod generate;
mod index;
mod jobs;
mod manifest;
mod plan;
mod run;
mod search;
mod shard;
mod sharing;
mod store;
mod tally;
mod tokens;
#[cfg(feature = "lsp")]
mod uses;
mod variant;
mod warnings;
mod worker;

pub use cargo::build;
pub use depfile::depfile;
pub use error::CookError;
pub use index::{Entry, Index};
pub use manifest::Manifest;
pub use run::{CookOptions, Progress, Summary};
pub use shard::{Job, Shard, merge};
pub use variant::{Axis, Value, Variant};
