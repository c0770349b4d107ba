//! Stages, versions, extensions and targets: what each can express.

mod availability;
mod extension;
mod feature;
mod layout_key;
mod limits;
mod options;
mod output;
mod resources;
mod stage;
mod version;

pub(crate) use availability::{Availability, Language};
pub(crate) use extension::{Extension, Extensions};
pub(crate) use feature::Feature;
pub(crate) use layout_key::{LayoutKey, Sites};
pub use limits::Limits;
pub use options::{Approximations, InputOptions, Optimization, OutputOptions, Warnings};
pub use output::{Target, VulkanVersion};
pub use resources::Resources;
pub use stage::Stage;
pub(crate) use stage::Stages;
pub(crate) use version::Profile;
pub use version::{Dialect, UnknownName, Version};
