//! `location` and `component` within one declaration. Linking looks for overlaps between declarations.

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{Record, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{LOCATION_COMPONENT, MISSING_LAYOUT_KEY};
use crate::interface::locations::{component_bits, member_locations};
use crate::language::{Availability, Extension, LayoutKey};
use crate::support::Order;
use crate::types::Type;
use crate::types::memory::location_components;

impl Checker<'_> {
    pub fn check_uniform_location(&mut self, uniform: &Declaration, location: u32) {
        let origin = uniform.key_origin(LayoutKey::Location);
        // The extension adds to `layout(location)`, which old versions lack.
        if !self.since(330, 300) && !self.enabled(Extension::ARB_explicit_attrib_location) {
            let availability = Availability::desktop(330).or(&[Extension::ARB_explicit_attrib_location]);
            return self.report_unavailable("`location` on a uniform", &availability, origin);
        }
        let end = u64::from(location) + u64::from(self.ast.types.uniform_location_count(uniform.ty));
        let limit = if matches!(uniform.element, Type::Subroutine(_)) {
            "gl_MaxSubroutineUniformLocations"
        } else {
            "gl_MaxUniformLocations"
        };
        self.check_limit(end, limit, origin, || format!("`location = {location}`"));
    }

    pub fn check_component(&mut self, declaration: &Declaration) {
        let Some(component) = declaration.written(LayoutKey::Component) else { return };
        if declaration.scope == Scope::Global {
            self.check_key_needs(declaration, LayoutKey::Component, LayoutKey::Location);
        }
        let ty = self.ast.type_name(declaration.element);
        let count = location_components(declaration.element);
        let message = if declaration.element.width().is_none() {
            format!("`component` needs a scalar or a vector, and this is `{ty}`")
        } else if component + count > 4 {
            format!(
                "`{ty}` takes {count} components, which do not fit in a location from component {component}"
            )
        } else if declaration.contents.intersects(Contents::WIDE) && component % 2 != 0 {
            format!("`{ty}` is 64 bits wide, so it must start at component 0 or 2")
        } else {
            return;
        };
        self.error(LOCATION_COMPONENT, declaration.key_origin(LayoutKey::Component), message);
    }

    pub fn check_member_locations(&mut self, block: &Declaration, record: &Record) {
        let ast = self.ast;
        let written =
            |member: VarId, key| ast[member].specifier.and_then(|id| ast[id].qualifiers.layout.get(key));
        let with = |key| record.members.iter().copied().find(|member| written(*member, key).is_some());
        let Some(located) = with(LayoutKey::Location) else {
            match with(LayoutKey::Component).filter(|_| block.written(LayoutKey::Location).is_none()) {
                Some(member) => self.error(
                    MISSING_LAYOUT_KEY,
                    ast[member].origin,
                    "`component` needs a `location` on the member or its block",
                ),
                None => self.check_has_location(block),
            }
            return;
        };
        if ast.types.dimensions(block.ty).count() > usize::from(self.is_per_vertex(block.id)) {
            let report = Report::new(
                LOCATION_COMPONENT,
                ast[located].origin,
                "a member of an array of blocks cannot have a `location`",
            );
            return self.report(report.label("every element would take the same one"));
        }

        // Each member's first location, the one after its last, and its components as bits.
        let mut taken = Vec::with_capacity(record.members.len());
        let of_block = block.written(LayoutKey::Location);
        let stated = record.members.iter().map(|it| (ast.type_of(*it), written(*it, LayoutKey::Location)));
        for (member, run) in
            record.members.iter().copied().zip(member_locations(&ast.types, of_block, stated))
        {
            let Some(run) = run.filter(|_| of_block.or(written(member, LayoutKey::Location)).is_some())
            else {
                let report = Report::new(
                    MISSING_LAYOUT_KEY,
                    ast[member].origin,
                    format!("`{}` needs a `location`", self.name_of(member)),
                );
                let report = report.related(ast[located].origin, "since this member has one");
                return self.report(report.help("give one to every member, or to the block"));
            };
            let components =
                component_bits(&ast.types, ast.type_of(member), written(member, LayoutKey::Component));
            taken.push((run.start, run.end, components, member));
        }
        taken.order_by_key(|member| member.0);
        let mut owners: [Option<(u32, VarId)>; 4] = [None; 4];
        for (first, end, components, member) in taken {
            for component in (0..4).filter(|component| components >> component & 1 == 1) {
                if let Some((_, other)) =
                    owners[component].replace((end, member)).filter(|owner| owner.0 > first)
                {
                    let message = format!(
                        "`{}` and `{}` both take location {first}",
                        self.name_of(other),
                        self.name_of(member)
                    );
                    return self.report(
                        Report::new(LOCATION_COMPONENT, ast[member].origin, message)
                            .related(ast[other].origin, "the other member"),
                    );
                }
            }
        }
    }
}
