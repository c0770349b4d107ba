//! Makes private each output that the next stage does not read. What computed it is then dead.
//!
//! ```glsl
//! out vec3 to_eye;   // before, with no such input left in the next stage
//! vec3 to_eye;       // after
//! ```

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::ast::{Ast, Changes, UnitId, VarId, VariableFlags};
use crate::interface::matching::matched_varyings;
use crate::language::Stage;
use crate::rewrite::changed_if;
use crate::types::{QualifierFlags, Qualifiers, Storage, Struct, Type};

pub(super) fn remove_unread_outputs(ast: &mut Ast, producer: &mut Context, consumer: UnitId) -> Changes {
    let matched: FxHashSet<VarId> = matched_varyings(ast, producer.unit, consumer)
        .into_iter()
        .flat_map(|(output, input)| [output, input])
        .collect();
    let unmatched = |unit: UnitId, storage: Storage| {
        let (ast, matched) = (&*ast, &matched);
        ast.declared_with(unit, storage).filter(move |variable| !matched.contains(variable))
    };
    // An input with no partner may still overlap the locations of some output.
    let may_overlap = unmatched(consumer, Storage::In).next().is_some();
    // The invocations of a patch read each other's outputs.
    let is_shared = ast[producer.unit].stage == Stage::TessControl;
    let unread: Vec<VarId> = unmatched(producer.unit, Storage::Out)
        .filter(|output| {
            !(ast[*output].flags.contains(VariableFlags::KEEP)
                || may_overlap && has_written_location(ast, *output)
                || is_shared && ast.uses(*output).any(|name| ast.access(name).reads()))
        })
        .collect();
    for output in &unread {
        make_private(ast, *output);
    }
    if !unread.is_empty() {
        producer.summaries = Default::default();
    }
    changed_if(!unread.is_empty(), Changes::all())
}

fn has_written_location(ast: &Ast, output: VarId) -> bool {
    !ast[output].flags.contains(VariableFlags::ASSIGNED_LOCATION) && ast.first_slot(output).is_some()
}

fn make_private(ast: &mut Ast, output: VarId) {
    let private = |old: &Qualifiers, storage: Storage| Qualifiers {
        flags: old.flags & QualifierFlags::PRECISE,
        precision: old.precision,
        ..Qualifiers::new(storage)
    };
    ast[output].qualifiers = private(&ast[output].qualifiers, Storage::Global);
    ast[output].flags = VariableFlags::empty();
    let Some(block) = ast.types.block_of(ast.type_of(output)) else { return };
    let mut plain = Struct { block: None, ..ast.types[block].clone() };
    plain
        .members
        .iter_mut()
        .for_each(|member| member.qualifiers = private(&member.qualifiers, Storage::Local));
    if ast[output].name.is_none() {
        ast[output].name = ast.names.intern("outputs");
    }

    let element = Type::Struct(ast.types.add_struct(plain));
    let ty = crate::rewrite::with_innermost(ast, ast.type_of(output), element);
    ast.retype_variable(output, ty);
}
