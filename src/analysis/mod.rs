//! Facts about a tree that several passes need: the call graph, side effects, precision.

pub(crate) mod call_graph;
pub(crate) mod effects;
