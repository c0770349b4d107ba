//! What one shader hands to another outside its outputs has the same type in both.

use rustc_hash::FxHashMap;

use super::place_of;
use crate::ast::{Ast, VarId};
use crate::diagnostic::codes::link::INTERFACE_MISMATCH;
use crate::diagnostic::{Report, Reports};
use crate::interface::difference::types_agree;
use crate::language::LayoutKey;
use crate::types::{Class, Storage};

pub(super) fn check_payloads(ast: &Ast, reports: &mut Reports) {
    let mut first_seen: FxHashMap<(Class, u32), VarId> = FxHashMap::default();
    let units = ast.unit_ids().filter(|unit| ast[*unit].stage.needs_vulkan());
    for variable in units.flat_map(|unit| ast.globals(unit)) {
        let qualifiers = &ast[variable].qualifiers;
        let key = match qualifiers.storage {
            Storage::Special(Class::TaskPayload) => Some((Class::TaskPayload, 0)),
            Storage::Special(class) => class.row().locations.zip(qualifiers.layout.get(LayoutKey::Location)),
            _ => None,
        };
        let Some(key) = key else { continue };
        let first = *first_seen.entry(key).or_insert(variable);
        let [here, there] = [variable, first].map(|it| ast.type_of(it));
        if first != variable && !types_agree(ast, here, there) {
            let place = key.0.row().locations.map_or(String::new(), |_| format!(" at location {}", key.1));
            let message = format!("two shaders give `{}`{place} different types", key.0.row().keyword);
            let report = Report::new(INTERFACE_MISMATCH, place_of(ast, variable), message)
                .label(format!("this is `{}`", ast.type_name(here)));
            reports.push(report.related(place_of(ast, first), format!("this is `{}`", ast.type_name(there))));
        }
    }
}
