//! A program as the host and other stages see it: what meets what, and at which locations and bindings.
//!
//! [`Interface`] is computed once for a target, from the linked program and before anything is pruned. Offsets
//! and strides follow from types alone, so `types::memory` has them.

mod assign;
pub(crate) mod difference;
mod invented;
pub(crate) mod locations;
pub(crate) mod matching;
pub(crate) mod overlaps;
mod purpose;
mod record;
pub(crate) mod registers;
pub(crate) mod webgpu;

pub(crate) use assign::Interface;
pub(crate) use overlaps::check_overlaps;
pub use purpose::{Purpose, Subroutine};
pub(crate) use record::{Combined, FlattenedBlock, Note, Record, ReplacedOutput, Separate};
