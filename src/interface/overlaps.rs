//! No two inputs or outputs take the same component of a location.

use std::ops::Range;

use super::locations::{Claim, Counting};
use crate::ast::{Ast, UnitId};
use crate::diagnostic::codes::link::LOCATION_OVERLAP;
use crate::diagnostic::{Report, Reports};
use crate::language::Stage;
use crate::support::Order;
use crate::types::{QualifierFlags, Scalar, Storage};

/// The inputs or the outputs of one stage.
pub(crate) fn check_overlaps(ast: &Ast, unit: UnitId, storage: Storage, vulkan: bool, reports: &mut Reports) {
    let (stage, mut claims) = (ast[unit].stage, Vec::new());
    ast.declared_with(unit, storage)
        .for_each(|it| Counting { stage, vulkan }.add_claims(ast, it, &mut claims));
    claims.order_by_key(|claim| (claim.index, claim.locations.start));
    let is_colour = stage == Stage::Fragment && storage == Storage::Out;
    for (position, first) in claims.iter().enumerate() {
        let mut sharing = (claims[position + 1..].iter())
            .take_while(|later| later.index == first.index && later.locations.start < first.locations.end);
        if let Some((second, why)) =
            sharing.find_map(|second| Some((second, clash(first, second, is_colour)?)))
        {
            let (one, other, location) =
                (&ast.names[first.name], &ast.names[second.name], second.locations.start);
            let report = Report::new(
                LOCATION_OVERLAP,
                second.origin,
                format!("`{one}` and `{other}` {why} location {location}"),
            );
            return reports.push(report.related(first.origin, describe(&first.locations)));
        }
    }
}

pub(crate) fn describe(locations: &Range<u32>) -> String {
    match locations.len() {
        1 => format!("this takes location {}", locations.start),
        _ => format!("this takes locations {} to {}", locations.start, locations.end - 1),
    }
}

/// Why two claims cannot share the locations that both cover.
fn clash(first: &Claim, second: &Claim, is_colour: bool) -> Option<&'static str> {
    // The components repeat every two locations.
    let mut shared = (second.locations.start..first.locations.end.min(second.locations.end)).take(2);
    let kind = |claim: &Claim| {
        claim.scalar.map(|it: Scalar| (it.is_float(), it.bits(), is_colour && it.is_signed()))
    };
    let passing = (QualifierFlags::INTERPOLATION | QualifierFlags::AUXILIARY) - QualifierFlags::SMOOTH;
    if shared.any(|location| first.components_at(location) & second.components_at(location) != 0) {
        Some("both take")
    } else if kind(first) != kind(second) {
        Some("have different component types, so they cannot share")
    } else {
        (first.flags & passing != second.flags & passing)
            .then_some("are interpolated differently, so they cannot share")
    }
}
