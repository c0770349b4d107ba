//! Built-in functions and variables, as static tables.
//!
//! `functions/` and `variables.rs` are the tables. A row of functions is a pattern (`pattern.rs`) that stands
//! for a family of overloads, and `index.rs` finds rows by name or operation.

mod functions;
mod index;
mod lookup;
mod op;
mod pattern;
mod row;
mod shapes;
mod state;
#[cfg(test)]
mod tests;
mod variable;
mod variables;
mod vocabulary;

pub(crate) use index::{all_functions, functions_named, functions_of, spelling};
pub(crate) use lookup::{Lookup, Role};
pub(crate) use op::{Op, OpFlags};
pub(crate) use row::{FunctionRow, Signature};
pub(crate) use shapes::{type_is_available, type_requirements};
pub(crate) use state::struct_named;
pub(crate) use variables::BuiltinVariable;
