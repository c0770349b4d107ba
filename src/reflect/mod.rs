//! Resources as the host sees them.

use crate::ast::Ast;
use crate::names::Names;
use crate::target::OutputOptions;

/// What conversions did to the interface, which the tree alone no longer shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {}

/// Everything that a host needs to bind a program.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Reflection {}

pub(crate) fn reflect(_ast: &Ast, _names: &Names, _record: &Record, _options: &OutputOptions) -> Reflection {
    Reflection {}
}
