//! Marks what the host needs although the shader does not, and keeps a fragment stage's rate of shading.
//!
//! ```glsl
//! void main() { int unused = gl_SampleID; ... }   // before
//! void main() { gl_SampleID; ... }                // after: naming it makes the stage run for each sample
//! ```

use crate::ast::{Ast, Changes, UnitId, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::codes::driver::UNMATCHED_KEEP;
use crate::diagnostic::{Report, Reports, nearest_name};
use crate::language::{LayoutKey, Stage};
use crate::source::Origin;
use crate::target::OutputOptions;
use crate::types::{Opaque, QualifierFlags, Storage, Type};

/// Sets `KEEP`, and gives the variables in use that make a fragment stage run for each sample.
pub(super) fn mark_kept(ast: &mut Ast, options: &OutputOptions) -> Vec<(UnitId, VarId)> {
    let mut per_sample = Vec::new();
    for unit in ast.unit_ids() {
        if ast[unit].stage == Stage::Fragment {
            let inputs = ast.globals(unit).chain(ast[unit].builtins.iter().copied());
            let forcing =
                inputs.filter(|input| !ast[*input].uses.is_empty() && forces_sample_rate(ast, *input));
            per_sample.extend(forcing.map(|input| (unit, input)));
        }
        let kept: Vec<VarId> =
            ast.globals(unit).filter(|global| is_kept(ast, unit, *global, options)).collect();
        for variable in kept.into_iter().chain(per_sample.iter().map(|(_, input)| *input)) {
            ast[variable].flags |= VariableFlags::KEEP;
        }
    }
    per_sample
}

fn forces_sample_rate(ast: &Ast, variable: VarId) -> bool {
    matches!(ast[variable].builtin, Some(BuiltinVariable::SampleID | BuiltinVariable::SamplePosition))
        || ast[variable].qualifiers.has(QualifierFlags::SAMPLE)
}

fn is_kept(ast: &Ast, unit: UnitId, variable: VarId, options: &OutputOptions) -> bool {
    let node = &ast[variable];
    let members = || ast.block_members(variable).iter();
    let (is_first, is_last) = (unit.0 == 0, unit.0 as usize + 1 == ast.units.len());
    let needed = match node.qualifiers.storage {
        Storage::In => options.separable || is_first && (is_last || ast[unit].stage != Stage::Vertex),
        Storage::Out => {
            let mut layouts =
                members().map(|member| &member.qualifiers.layout).chain([&node.qualifiers.layout]);
            options.separable
                || is_last
                || layouts.any(|keys| keys.has(LayoutKey::XfbOffset) || keys.has(LayoutKey::XfbStride))
        }
        // The host must set every subroutine uniform, a counter's offset follows from those before it, and
        // setting a location that no uniform has is an error.
        Storage::Uniform => {
            matches!(
                ast.types.innermost(ast.type_of(variable)),
                Type::Subroutine(_) | Type::Opaque(Opaque::AtomicCounter)
            ) || node.qualifiers.layout.has(LayoutKey::Location)
                && !node.flags.contains(VariableFlags::ASSIGNED_LOCATION)
        }
        _ => node.qualifiers.layout.has(LayoutKey::ConstantId),
    };
    needed || options.keep.iter().any(|kept| host_names(ast, variable).any(|name| name == kept))
}

/// The names by which a host can ask to keep a global.
fn host_names(ast: &Ast, variable: VarId) -> impl Iterator<Item = &str> {
    let members = ast.block_members(variable).iter().map(|member| &ast.names[member.name]);
    let names = [ast.interface_name(variable), &ast.names[ast[variable].name]].into_iter().chain(members);
    names.filter(move |_| ast[variable].qualifiers.storage.is_interface())
}

/// Warns of each name that is to be kept, and that the program lacks.
pub(crate) fn check_kept(ast: &Ast, options: &OutputOptions, reports: &mut Reports) {
    let names =
        || ast.unit_ids().flat_map(|unit| ast.globals(unit)).flat_map(|global| host_names(ast, global));
    for kept in options.keep.iter().filter(|kept| !names().any(|name| name == *kept)) {
        let message = format!("there is no uniform, block, input or output `{kept}` to keep");
        let mut report = Report::new(UNMATCHED_KEEP, Origin::NONE, message);
        report.help.extend(nearest_name(kept, names()).map(|near| format!("did you mean `{near}`?")));
        reports.push(report);
    }
}

/// Names one of the variables from [`mark_kept`] again, if the last use of all has gone.
pub(super) fn keep_sample_rate(ast: &mut Ast, variables: &[(UnitId, VarId)]) -> Changes {
    let (unit, variable) = variables[0];
    let all_unused = variables.iter().all(|(_, variable)| ast[*variable].uses.is_empty());
    let Some(body) = ast.main(unit).and_then(|main| ast[main].body).filter(|_| all_unused) else {
        return Changes::empty();
    };
    let mut name = ast.variable(variable, ast[variable].origin);
    if ast.types.block_of(ast.type_of(variable)).is_some() && !ast.type_of(variable).is_array() {
        name = ast.field(name, 0);
    }
    let stmt = ast.expr_stmt(name);
    ast.prepend(body, stmt);
    Changes::STATEMENTS
}
