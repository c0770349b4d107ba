//! Facts about a tree that several passes need: the call graph, side effects, control flow and precision.

pub(crate) mod call_graph;
pub(crate) mod effects;
pub(crate) mod exits;
pub(crate) mod ledger;
mod loops;
mod precision;
pub(crate) mod properties;
pub(crate) mod reach;
mod same;
pub(crate) mod uniformity;
