//! What each output can say, and the options of a compile.

mod abilities;
mod hosts;
mod limits;
mod options;
mod output;

pub(crate) use abilities::{Abilities, Ability, Expressible};
pub use hosts::{MslVersion, Preset, ShaderModel};
pub use limits::Limits;
pub use options::{Approximations, InputOptions, MissingBindings, Optimization, OutputOptions, Warnings};
pub use output::{Target, VulkanVersion};
