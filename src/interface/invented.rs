//! Refuses numbers that we would have to invent, where nothing could make another stage agree with them.

use super::{Interface, check_overlaps};
use crate::ast::{Ast, VariableFlags};
use crate::diagnostic::codes::legacy::NEEDS_OPTION;
use crate::diagnostic::codes::link::MISSING_LAYOUT;
use crate::diagnostic::{Report, Reports};
use crate::language::{ProgramKind, Stage, Stages};
use crate::rewrite::is_varying;
use crate::target::{Ability, MissingBindings, OutputOptions};
use crate::types::Storage;

impl Ast {
    /// Whether no stage that a pipeline needs is left to another compile.
    pub fn is_whole_program(&self) -> bool {
        let stages: Stages = self.units.iter().map(|unit| unit.stage).collect();
        ProgramKind::of(stages) == Some(ProgramKind::Compute)
            || stages.len() > 1 && stages.contains(Stage::Fragment)
    }
}

impl Interface {
    /// [`Interface::new`], with a report for each number that the source should have stated.
    pub fn checked(ast: &Ast, options: &OutputOptions, reports: &mut Reports) -> Interface {
        let mut interface = Interface::new(ast, options.target, &options.spirv.binding_bases);
        if !options.target.lacks(Ability::UnnumberedInterface) {
            return interface;
        }
        let is_blind = ast.units.len() == 1 && !ast.is_whole_program() && !options.reflect;
        let mut invented = Vec::new();
        for unit in ast.unit_ids() {
            if ast[unit].stage == Stage::Vertex && !ast[unit].language.is_vulkan() {
                // OpenGL's GLSL lets attributes share a location, and SPIR-V does not.
                check_overlaps(ast, unit, Storage::In, options.target.is_vulkan(), reports);
            }
            for variable in ast.globals(unit) {
                let (flags, node, name) =
                    (interface.flags(variable), &ast[variable], ast.interface_name(variable));
                let is_bound = flags.contains(VariableFlags::ASSIGNED_BINDING);
                if is_bound && options.missing_bindings == MissingBindings::Refuse {
                    let report =
                        Report::new(MISSING_LAYOUT, node.origin, format!("`{name}` needs a `binding`"));
                    reports.push(report.help("add `layout(binding = ...)`, or pass `-fauto-bind-uniforms`"));
                } else if !is_blind || node.uses.is_empty() {
                } else if is_bound && options.missing_bindings == MissingBindings::AssignIfSafe {
                    invented.push((node.origin, format!("`{name}` has no `binding`")));
                } else if flags.contains(VariableFlags::ASSIGNED_LOCATION)
                    && is_varying(ast[unit].stage, node.qualifiers.storage)
                    && !ast.options.assign_locations
                {
                    invented.push((node.origin, format!("`{name}` has no `location`")));
                }
            }
        }
        if let Some(((origin, first), others)) = invented.split_first() {
            let message = format!("{first}, and one chosen for a lone stage may not suit its neighbour");
            let report = others
                .iter()
                .fold(Report::new(NEEDS_OPTION, *origin, message), |report, it| report.note(&it.1));
            interface.unsafe_choice =
                Some(report.help(
                    "state it, compile the stages together, or pass `--reflect` to learn what was chosen",
                ));
        }
        interface
    }
}
