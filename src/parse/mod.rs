//! Tokens to tree, through pest.

use crate::ast::{Ast, UnitId};
use crate::diagnostic::Reports;
use crate::source::{Loader, SourceText};
use crate::target::Stage;

/// One file to read. `Ast::options` has the rest.
pub(crate) struct Input<'a> {
    pub source: &'a SourceText,
    /// From the file's name or from the user. Without one, the file must say.
    pub stage: Option<Stage>,
    /// With no dialect in the options, read Vulkan GLSL where the version has it.
    pub prefer_vulkan: bool,
    /// A polyfill: no user macros, and marked internal in the source map.
    pub internal: bool,
    pub loader: &'a dyn Loader,
}

/// Preprocesses and parses a file, and adds its units to the tree: one, or one for each stage of a
/// program file. Broken input still gives what could be parsed.
pub(crate) fn parse(_ast: &mut Ast, _input: &Input<'_>, _reports: &mut Reports) -> Vec<UnitId> {
    Vec::new()
}
