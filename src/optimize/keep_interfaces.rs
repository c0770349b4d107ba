//! Marks what the host needs although the shader does not, and keeps a fragment stage's rate of shading.
//!
//! ```glsl
//! void main() { int unused = gl_SampleID; ... }   // before
//! void main() { gl_SampleID; ... }                // after: naming it makes the stage run for each sample
//! ```

use crate::analysis::properties::SampleRateInput;
use crate::ast::{Ast, Changes, UnitId, VarId, VariableFlags};
use crate::diagnostic::codes::driver::UNMATCHED_KEEP;
use crate::diagnostic::{Report, Reports, nearest_name};
use crate::language::{LayoutKey, Stage};
use crate::link::sample_rate::name_in_main;
use crate::source::Origin;
use crate::target::{Ability, OutputOptions};
use crate::types::{Opaque, Storage, Type};

/// All that the optimiser takes from a compile's options.
#[derive(Clone, PartialEq)]
pub(crate) struct Kept {
    names: Vec<String>,
    separable: bool,
    resources: bool,
    /// Set where they will be gathered in a block, whose offsets must be those of other variants.
    pub loose_uniforms: bool,
}

impl Kept {
    pub fn new(ast: &Ast, options: &OutputOptions) -> Kept {
        let has_loose =
            || ast.unit_ids().flat_map(|unit| ast.globals(unit)).any(|it| is_loose_value(ast, it));
        let loose_uniforms = options.target.lacks(Ability::OpenGlResources) && has_loose();
        Kept {
            names: options.keep.clone(),
            separable: options.separable,
            resources: options.spirv.preserve_bindings,
            loose_uniforms,
        }
    }
}

fn is_loose_value(ast: &Ast, variable: VarId) -> bool {
    let ty = ast.type_of(variable);
    ast[variable].qualifiers.storage == Storage::Uniform
        && ast.is_user_declared(variable)
        && ast.types.block_of(ty).is_none()
        && !ast.types.contains(ty, &Type::is_handle)
}

/// Sets `KEEP`, and gives one of the inputs that make a fragment stage run for each sample.
pub(super) fn mark_kept(ast: &mut Ast, options: &Kept) -> Option<(UnitId, SampleRateInput)> {
    let mut per_sample = None;
    for unit in ast.unit_ids() {
        let forcing = ast.sample_rate_inputs(unit);
        per_sample = per_sample.or(forcing.first().map(|(input, _)| (unit, *input)));
        let kept: Vec<VarId> =
            ast.globals(unit).filter(|global| is_kept(ast, unit, *global, options)).collect();
        for variable in kept.into_iter().chain(forcing.iter().map(|(input, _)| input.variable)) {
            ast[variable].flags |= VariableFlags::KEEP;
        }
    }
    per_sample
}

fn is_kept(ast: &Ast, unit: UnitId, variable: VarId, options: &Kept) -> bool {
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
        Storage::Uniform | Storage::Buffer if options.resources => true,
        Storage::Uniform if options.loose_uniforms && is_loose_value(ast, variable) => true,
        Storage::Uniform => {
            matches!(
                ast.types.innermost(ast.type_of(variable)),
                Type::Subroutine(_) | Type::Opaque(Opaque::AtomicCounter)
            ) || node.qualifiers.layout.has(LayoutKey::Location)
                && !node.flags.contains(VariableFlags::ASSIGNED_LOCATION)
        }
        _ => node.qualifiers.layout.has(LayoutKey::ConstantId),
    };
    needed || options.names.iter().any(|kept| host_names(ast, variable).any(|name| name == kept))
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

/// Names the input from [`mark_kept`] again, if the last use of all such has gone.
pub(super) fn keep_sample_rate(ast: &mut Ast, unit: UnitId, input: SampleRateInput) -> Changes {
    if !ast.sample_rate_inputs(unit).is_empty() {
        return Changes::empty();
    }
    name_in_main(ast, unit, input);
    Changes::STATEMENTS
}
