//! No two inputs, outputs or uniforms take the same location.

use std::ops::Range;

use crate::ast::{Ast, UnitId, VarId};
use crate::diagnostic::codes::link::{LOCATION_OVERLAP, MISSING_LAYOUT};
use crate::diagnostic::{Report, Reports};
use crate::interface::overlaps::{check_overlaps, describe};
use crate::language::{Extension, LayoutKey, Stage};
use crate::support::Order;
use crate::types::{Storage, Type};

pub(super) fn check_stage(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let language = &ast[unit].language;
    // Desktop OpenGL lets attributes share a location.
    if ast[unit].stage != Stage::Vertex || language.is_es() || language.is_vulkan() {
        check_overlaps(ast, unit, Storage::In, language.is_vulkan(), reports);
    }
    check_overlaps(ast, unit, Storage::Out, language.is_vulkan(), reports);

    // ES has no call with which the host could place an output.
    let host_can_place =
        !language.is_es() || language.extensions.contains(Extension::EXT_blend_func_extended);
    let outputs = || ast.declared_with(unit, Storage::Out);
    if ast[unit].stage == Stage::Fragment
        && !(host_can_place || ast[unit].program_file)
        && outputs().count() > 1
        && let Some(output) = outputs().find(|output| ast.first_slot(*output).is_none())
    {
        let message = format!(
            "`{}` needs a `location`, since the stage has several outputs",
            ast.interface_name(output)
        );
        reports.push(Report::new(MISSING_LAYOUT, ast[output].origin, message));
    }
}

/// Uniforms have one range of locations for the program, and subroutine uniforms one for each stage.
pub(super) fn check_uniforms(ast: &Ast, reports: &mut Reports) {
    let mut claims: Vec<(Option<UnitId>, Range<u32>, VarId)> = Vec::new();
    for unit in ast.unit_ids().filter(|unit| !ast[*unit].language.is_vulkan()) {
        claims.extend(ast.declared_with(unit, Storage::Uniform).filter_map(|uniform| {
            let (first, ty) =
                (ast[uniform].qualifiers.layout.get(LayoutKey::Location)?, ast.type_of(uniform));
            let space = matches!(ast.types.innermost(ty), Type::Subroutine(_)).then_some(unit);
            Some((space, first..first.saturating_add(ast.types.uniform_location_count(ty)), uniform))
        }));
    }
    claims.order_by_key(|claim| (claim.0, claim.1.start));
    for ((space, taken, first), (next_space, next, second)) in claims.iter().zip(claims.iter().skip(1)) {
        let (first, second) = (&ast[*first], &ast[*second]);
        if space == next_space && next.start < taken.end && first.name != second.name {
            let (one, other) = (&ast.names[first.name], &ast.names[second.name]);
            let message = format!("the uniforms `{one}` and `{other}` both take location {}", next.start);
            return reports.push(
                Report::new(LOCATION_OVERLAP, second.origin, message).related(first.origin, describe(taken)),
            );
        }
    }
}
