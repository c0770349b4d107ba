//! Writes SPIR-V, straight from the tree into the sections of a module.
//!
//! Types, constants, variables and capabilities are declared when code first needs them, and only the
//! functions that `main` reaches are written, so a module holds what it uses and its interface.

mod access;
mod builtin;
mod builtin_variable;
mod capability;
mod constant;
mod construct;
mod debug;
mod debugger;
mod entry;
mod expression;
mod function;
mod generic;
mod heap;
mod intrinsic;
mod module;
mod opaque;
mod operator;
mod place;
mod registers;
mod statement;
mod switch;
#[cfg(test)]
mod tests;
mod types;
mod variable;
mod varying;
mod writer;

use writer::Writer;

use crate::ast::{Ast, UnitId};
use crate::diagnostic::{Report, Reports, codes};
use crate::names::Names;
use crate::target::OutputOptions;

/// The module of each stage.
pub(crate) fn emit(ast: &Ast, names: &Names, options: &OutputOptions, reports: &mut Reports) -> Vec<Vec<u8>> {
    ast.unit_ids().filter_map(|unit| write(ast, unit, names, options, reports)).collect()
}

fn write(
    ast: &Ast,
    unit: UnitId,
    names: &Names,
    options: &OutputOptions,
    reports: &mut Reports,
) -> Option<Vec<u8>> {
    let mut writer = Writer::new(ast, unit, names, options, ast[unit].vulkan_memory_model);
    writer.write_stage();
    // The model changes every access, and only the code shows that it is needed.
    if writer.needs_memory_model && !writer.memory_model {
        writer = Writer::new(ast, unit, names, options, true);
        writer.write_stage();
    }
    let Writer { module, errors, origin, .. } = writer;
    if !errors.is_empty() {
        errors.into_iter().for_each(|error| reports.push(error));
        return None;
    }
    let bytes = module.finish();
    if bytes.is_none() {
        let report =
            Report::new(codes::spirv::PAST_SPIRV_LIMIT, origin, "this stage is too large for SPIR-V");
        reports.push(
            report.note("a module has at most 4,194,303 ids, and a constant or a name at most 65,535 words"),
        );
    }
    bytes
}
