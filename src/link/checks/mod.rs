//! The rules between units and between stages.

mod builtins;
mod declarations;
mod functions;
mod layouts;
mod locations;
mod payloads;
mod program;
mod resources;
mod varyings;

use smallvec::SmallVec;

use crate::ast::{Ast, UnitId, VarId};
use crate::diagnostic::Reports;
use crate::language::Stage;
use crate::source::{Name, Place, Span};
use crate::support::Order;
pub(super) use declarations::agree_within_stage;

/// Checks that the units of each stage agree. The tree is resolved and valid, and not yet linked.
pub(crate) fn check_units(ast: &Ast, reports: &mut Reports) {
    program::check_languages(ast, reports);
    program::check_stage_set(ast, reports);
    let mut shaders: SmallVec<[(Stage, Name); 4]> = SmallVec::new();
    for shader in ast.units.iter().map(|unit| (unit.stage, unit.label)) {
        if !shaders.contains(&shader) {
            shaders.push(shader);
        }
    }
    shaders.order_by_key(|shader| shader.0);
    for shader in shaders {
        let units: SmallVec<[UnitId; 4]> =
            ast.unit_ids().filter(|unit| (ast[*unit].stage, ast[*unit].label) == shader).collect();
        functions::check_definitions(ast, &units, reports);
        if units.len() > 1 {
            declarations::check_globals(ast, &units, reports);
            builtins::check_redeclarations(ast, &units, reports);
            layouts::check_agreement(ast, &units, reports);
        }
        units.iter().for_each(|unit| builtins::check_micromap_mode(ast, *unit, reports));
        layouts::check_handle_defaults(ast, &units, reports);
        layouts::check_required(ast, &units, reports);
    }
}

/// Checks that the stages of a linked tree agree, and what only a whole stage can show.
pub(crate) fn check_stages(ast: &Ast, reports: &mut Reports) {
    for unit in ast.unit_ids() {
        functions::check_recursion(ast, unit, reports);
        functions::check_subroutine_calls(ast, unit, reports);
        locations::check_stage(ast, unit, reports);
        builtins::check_outputs(ast, unit, reports);
        layouts::check_streams(ast, unit, reports);
        resources::check_stage(ast, unit, reports);
        varyings::check_patch_types(ast, unit, reports);
    }
    for (producer, consumer) in ast.unit_ids().zip(ast.unit_ids().skip(1)) {
        varyings::check_interface(ast, producer, consumer, reports);
        builtins::check_interface(ast, producer, consumer, reports);
    }
    payloads::check_payloads(ast, reports);
    declarations::check_uniforms(ast, reports);
    locations::check_uniforms(ast, reports);
}

/// The start of a unit's file.
fn start_of(ast: &Ast, unit: UnitId) -> Place {
    Span { file: ast[unit].file, start: 0, end: 0 }.into()
}

/// A variable's declaration or, for a built-in that has none, its first use.
fn place_of(ast: &Ast, variable: VarId) -> Place {
    let first_use = ast.uses(variable).next().filter(|_| ast[variable].origin.is_none());
    first_use.map_or(ast[variable].origin, |expr| ast[expr].origin).into()
}
