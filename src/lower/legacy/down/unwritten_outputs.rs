//! Writes each fragment output that nothing does. WebGL refuses the whole draw if an attachment has no such output.
//!
//! ```glsl
//! void main() { color = lit; }                          // before, once `if (false) motion = ...` has gone
//! void main() { motion = vec2(0.0); color = lit; }      // after
//! ```

use super::layouts::fragment_outputs;
use crate::lower::prelude::*;
use crate::types::Value;

pub(crate) fn write_every_output(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let Some(unit) = ast.unit_ids().find(|unit| ast[*unit].stage == Stage::Fragment) else {
        return Changes::empty();
    };
    let unwritten: Vec<(VarId, u32)> = if to.lacks(Feature::FragmentOutputs) {
        unwritten_builtin(ast, to, unit).into_iter().collect()
    } else {
        let outputs = fragment_outputs(ast, unit).into_iter();
        outputs.filter(|(output, _)| ast[*output].uses.is_empty()).map(|(output, _)| (output, 0)).collect()
    };
    let store = |&(output, index): &(VarId, u32)| {
        let (ty, whole) = (ast.type_of(output), read(ast, output));
        let target = if ty.is_array() { ast.element(whole, index) } else { whole };
        let ty = ast.types.innermost(ty);
        let zero = Value::Int(0).convert(ty.scalar()?);
        let components = vec![zero; ast.types.component_count(ty)].into();
        let value = ast.literal(Constant { ty, components }, Origin::NONE);
        Some(assignment(ast, target, value))
    };
    let stores: Vec<StmtId> = unwritten.iter().filter_map(store).collect();
    at_entry(ast, unit, &stores);
    changed_if(!stores.is_empty(), Changes::STATEMENTS)
}

/// With the element to write. A use of any element but the first counts for them all.
fn unwritten_builtin(ast: &mut Ast, to: &Converter<'_>, unit: UnitId) -> Option<(VarId, u32)> {
    let uses = |builtin| ast.find_builtin(unit, builtin).into_iter().flat_map(|it| ast.uses(it));
    let last = to
        .record
        .replaced_outputs
        .iter()
        .map(|output| output.location)
        .fold(ast[unit].draw_buffers.saturating_sub(1), u32::max);
    let is_first = |name| constant_index(ast, name) == Some(0);
    let builtin = match last {
        0 if uses(BuiltinVariable::FragColor).chain(uses(BuiltinVariable::FragData)).next().is_none() => {
            BuiltinVariable::FragColor
        }
        1.. if uses(BuiltinVariable::FragData).all(is_first) => BuiltinVariable::FragData,
        _ => return None,
    };
    Some((ast.builtin_variable(unit, builtin)?, last))
}
