//! What each output can say, and the options of a compile.

mod abilities;
mod hosts;
mod limits;
mod options;
mod output;

pub(crate) use abilities::MemoryModel;
pub(crate) use abilities::{Abilities, Ability, Expressible};
pub use hosts::{MslVersion, Preset, ShaderModel};
pub use limits::Limits;
pub use options::{
    Approximations, BindingBase, BindingKind, InputOptions, MissingBindings, Optimization, OutputOptions,
    SpirvOptions, Warnings,
};
pub use output::{Target, VulkanVersion};
