//! Codes, messages and their rendering.
//!
//! Passes make [`Report`]s, which point at tokens. At the library's edge they become [`Diagnostic`]s,
//! which point at files and lines.

pub(crate) mod codes;
mod explain;
mod location;
mod public;
mod render;
mod report;

pub use explain::{Explanation, explain, explanations};
pub use location::Location;
pub use public::{Diagnostic, Related, Replacement, Severity};
pub use render::MessageFormat;
pub(crate) use report::{Report, Reports, nearest_name};
