//! Marks what the host needs although the shader does not, and keeps a fragment stage's rate of shading.
//!
//! ```glsl
//! void main() { int unused = gl_SampleID; ... }   // before
//! void main() { gl_SampleID; ... }                // after: naming it makes the stage run for each sample
//! ```

use crate::ast::{Ast, Changes, UnitId, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::target::{LayoutKey, OutputOptions, Stage};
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
    let is_named = |name: &String| {
        name == ast.interface_name(variable)
            || *name == ast.names[node.name]
            || members().any(|member| *name == ast.names[member.name])
    };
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
    needed || node.qualifiers.storage.is_interface() && options.keep.iter().any(is_named)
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
