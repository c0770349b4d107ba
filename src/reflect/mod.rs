//! Resources as the host sees them.

mod record;
pub mod reflection;

pub(crate) use record::{Combined, FlattenedBlock, Note, Record, ReplacedOutput, Separate};
pub use reflection::Reflection;

use crate::ast::Ast;
use crate::names::Names;
use crate::target::OutputOptions;

pub(crate) fn reflect(_ast: &Ast, _names: &Names, _record: &Record, _options: &OutputOptions) -> Reflection {
    Reflection::default()
}
