//! Declares fixed-function attributes and state as inputs and uniforms, which reflection lists.
//!
//! ```glsl
//! gl_Position = ftransform();                               // before
//!
//! uniform mat4 ff_ModelViewProjectionMatrix;                // after
//! in vec4 ff_Vertex;
//! gl_Position = ff_ModelViewProjectionMatrix * ff_Vertex;
//! ```

use super::standin_name;
use crate::interface::Purpose;
use crate::language::{Language, Version};
use crate::lower::prelude::*;
use crate::types::StructId;

pub(crate) fn declare_state(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();
    for unit in ast.unit_ids() {
        if to.lacks_fixed_function()
            && ast[unit].stage == Stage::Vertex
            && ast[unit].language.is_compatibility()
        {
            expand_ftransform(ast, unit);
        }
        for old in ast[unit].builtins.clone() {
            let Some(builtin) = ast[old].builtin.filter(|builtin| is_gone(ast, to, unit, old, *builtin))
            else {
                continue;
            };
            if !ast[old].uses.is_empty() {
                let name = to.interface_name(ast, builtin.name(), &standin_name(builtin.name()));
                let origin = ast.uses(old).next().map_or(Origin::NONE, |first| ast[first].origin);
                let new = add_global(ast, unit, name, ast.type_of(old), ast[old].qualifiers.clone(), origin);
                let note = to.record.note(new);
                (note.source_name, note.purpose) =
                    (Some(builtin.name().to_owned()), Some(Purpose::FixedFunction));
                ast.redirect_uses(old, new);
            }
            remove_global(ast, unit, old);
            changes = Changes::INTERFACE;
        }
    }
    if to.lacks_fixed_function() {
        declare_structs(ast, to);
    }
    changes
}

fn is_gone(ast: &Ast, to: &Converter<'_>, unit: UnitId, variable: VarId, builtin: BuiltinVariable) -> bool {
    let stage = ast[unit].stage;
    let is_removed = to.lacks_fixed_function() && is_fixed_function(builtin, stage);
    match ast[variable].qualifiers.storage {
        Storage::Uniform => is_removed || to.lacks(Ability::BuiltinUniforms),
        Storage::In => is_removed && stage == Stage::Vertex,
        _ => false,
    }
}

/// Whether only the compatibility profile has it.
pub(super) fn is_fixed_function(builtin: BuiltinVariable, stage: Stage) -> bool {
    let core = Language::new(Version::desktop(140));
    builtin.availability(stage).is_some_and(|availability| availability.is_removed(&core))
}

fn expand_ftransform(ast: &mut Ast, unit: UnitId) {
    for call in find_exprs(ast, unit, |expr| ast[expr].kind == ExprKind::Builtin(Op::Ftransform)) {
        let factors = [BuiltinVariable::ModelViewProjectionMatrix, BuiltinVariable::Vertex];
        if let [Some(matrix), Some(vertex)] = factors.map(|builtin| ast.builtin_variable(unit, builtin)) {
            let operands = [matrix, vertex].map(|factor| ast.variable(factor, ast[call].origin));
            ast.rewrite_expr(call, ExprKind::Binary(BinaryOp::Multiply), &operands);
        }
    }
}

/// Makes `gl_LightSourceParameters` and its like structs of the program's own.
fn declare_structs(ast: &mut Ast, to: &Converter<'_>) {
    for id in (0..ast.types.struct_count() as u32).map(StructId) {
        let name = &ast.names[ast.types[id].name];
        let stays = name == "gl_DepthRangeParameters" && !to.lacks(Ability::BuiltinUniforms);
        if ast.types[id].builtin && ast.types[id].block.is_none() && !stays {
            ast.types[id].name = ast.names.intern(&standin_name(name));
            ast.types[id].builtin = false;
        }
    }
}
