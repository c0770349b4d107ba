//! What the input may say: stages, versions, extensions, features, layout keys and resource limits.

mod availability;
mod extension;
mod feature;
mod layout_key;
mod resources;
mod stage;
mod version;

pub(crate) use availability::{Availability, Language};
pub(crate) use extension::{Extension, Extensions};
pub(crate) use feature::Feature;
pub(crate) use layout_key::{LayoutKey, Sites};
pub use resources::Resources;
pub use stage::Stage;
pub(crate) use stage::{Ports, ProgramKind, Stages};
pub(crate) use version::Profile;
pub use version::{Dialect, UnknownName, Version};
