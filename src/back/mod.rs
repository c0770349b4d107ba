//! The writers. Each gets a tree that its language can say directly.

#[cfg(feature = "naga")]
mod bridge;
pub(crate) mod glsl;
mod text;
mod spirv;

use crate::ast::Ast;
use crate::diagnostic::Reports;
use crate::names::Names;
use crate::reflect::Reflection;
use crate::target::{OutputOptions, Target};

/// The output of each stage.
pub(crate) fn write(
    ast: &Ast,
    names: &Names,
    options: &OutputOptions,
    reflection: Option<&mut Reflection>,
    reports: &mut Reports,
) -> Vec<Vec<u8>> {
    let write_text = match options.target {
        Target::Spirv | Target::SpirvGl => return spirv::emit(ast, names, options, reflection, reports),

        Target::Wgsl => return spirv::emit(ast, names, options, reflection, reports),

        Target::Hlsl => return spirv::emit(ast, names, options, reflection, reports),

        Target::Msl => return spirv::emit(ast, names, options, reflection, reports),

        _ => glsl::emit,
    };
    ast.unit_ids().map(|unit| write_text(ast, unit, names, options).into_bytes()).collect()
}
