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
mod entry;
mod expression;
mod flatten;
mod function;
mod module;
mod opaque;
mod operator;
mod padding;
mod place;
mod statement;
mod switch;
#[cfg(test)]
mod tests;
mod types;
mod variable;
mod varying;
mod writer;

use smallvec::SmallVec;
use writer::Writer;

use crate::ast::{Ast, UnitId};
use crate::diagnostic::{Report, Reports, codes};
use crate::names::Names;
use crate::reflect::Reflection;
use crate::source::Origin;
use crate::target::OutputOptions;

/// The module of one stage.
#[cfg_attr(not(feature = "naga"), allow(dead_code))]
pub(super) struct Written {
    pub bytes: Vec<u8>,
    /// For naga, the id of each global variable, and where it came from.
    pub declarations: Vec<(u32, Origin)>,
}

/// The bytes of each unit's output: a module, or the UTF-8 text that naga writes from it.
#[cfg_attr(not(feature = "naga"), expect(unused_variables))]
pub(crate) fn emit(
    ast: &Ast,
    names: &Names,
    options: &OutputOptions,
    reflection: Option<&mut Reflection>,
    reports: &mut Reports,
) -> Vec<Vec<u8>> {
    let modules: SmallVec<[Written; 2]> =
        ast.unit_ids().filter_map(|unit| write(ast, unit, names, options, reports)).collect();
    if modules.len() < ast.units.len() {
        return Vec::new();
    }
    #[cfg(feature = "naga")]
    if options.target.is_bridged() {
        return super::bridge::translate(ast, &modules, options, reflection, reports).unwrap_or_default();
    }
    modules.into_iter().map(|module| module.bytes).collect()
}

fn write(
    ast: &Ast,
    unit: UnitId,
    names: &Names,
    options: &OutputOptions,
    reports: &mut Reports,
) -> Option<Written> {
    let mut writer = Writer::new(ast, unit, names, options, ast[unit].vulkan_memory_model);
    writer.write_stage();
    // The model changes every access, and only the code shows that it is needed.
    if writer.needs_memory_model && !writer.memory_model {
        writer = Writer::new(ast, unit, names, options, true);
        writer.write_stage();
    }
    let Writer { module, declarations, errors, origin, .. } = writer;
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
    Some(Written { bytes: bytes?, declarations })
}
