//! The locations, bindings and offsets of a program.

mod assign;

pub(crate) use assign::{assign_slots, assign_slots_as_in, slots_come_first};
