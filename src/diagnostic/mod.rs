//! Codes, messages and their rendering.
//!
//! Passes make [`Report`]s, which point at tokens. At the library's edge they become [`Diagnostic`]s,
//! which point at files and lines.

pub(crate) mod codes;
mod public;
mod report;

pub use public::Diagnostic;
pub(crate) use report::{Report, Reports, nearest_name};
