//! The tools that passes share to change a linked tree.

mod constants;
mod functions;
mod globals;
mod hoist;
pub(crate) mod pass;
mod paths;
mod search;
mod shapes;
mod statements;

pub(crate) use constants::*;
pub(crate) use functions::*;
pub(crate) use globals::*;
pub(crate) use paths::*;
pub(crate) use search::*;
pub(crate) use shapes::*;
pub(crate) use statements::*;
