//! What each output can say, and the options of a compile.

mod limits;
mod options;
mod output;

pub use limits::Limits;
pub use options::{Approximations, InputOptions, Optimization, OutputOptions, Warnings};
pub use output::{Target, VulkanVersion};
