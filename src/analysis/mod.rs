//! Facts about a tree that several passes need, and the rewrite that rests on them: the call graph, side
//! effects, control flow, precision, and hoisting an expression out of its statement.

pub(crate) mod call_graph;
pub(crate) mod effects;
mod flow;
mod hoist;
mod precision;
mod same;
