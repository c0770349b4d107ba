//! Gathers loose uniforms into one `std140` block, which every stage that has any of them declares whole.
//!
//! ```glsl
//! uniform mat4 mvp; uniform vec3 tint = vec3(1.0);   // before
//! uniform Uniforms { mat4 mvp; vec3 tint; };         // after, with the default in reflection
//! ```

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ast::{Ast, Changes, ExprId, ExprKind, UnitId, VarId, VariableFlags};
use crate::constant::evaluate;
use crate::interface::{Note, Record};
use crate::language::LayoutKey;
use crate::rewrite::{add_beside, find_globals, remove_global};
use crate::source::Name;
use crate::types::{Layout, Member, Qualifiers, Storage, Struct, Type};

pub(crate) fn gather_uniforms(ast: &mut Ast, record: &mut Record) -> Changes {
    let is_loose = |ty: Type| !ast.types.innermost(ty).is_opaque() && ast.types.block_of(ty).is_none();
    let loose =
        find_globals(ast, |_, it| it.qualifiers.storage == Storage::Uniform && it.ty.is_some_and(is_loose));
    if loose.is_empty() {
        return Changes::empty();
    }
    let mut qualifiers = Qualifiers::new(Storage::Uniform);
    qualifiers.layout.set(LayoutKey::Std140, 0);
    // Linking has kept a binding for the block, unless conversions made all its members.
    for key in [LayoutKey::Set, LayoutKey::Binding] {
        if let Some(value) = loose.iter().find_map(|(_, uniform)| ast[*uniform].qualifiers.layout.get(key)) {
            qualifiers.layout.set(key, value);
        }
    }
    gather(ast, record, "Uniforms", qualifiers, &loose, |_| Layout::default());
    Changes::INTERFACE
}

/// Replaces `variables`, which are in order of stage, by the members of a new block, and returns its variables.
/// Those of one name are one member.
pub(crate) fn gather(
    ast: &mut Ast,
    record: &mut Record,
    wish: &str,
    qualifiers: Qualifiers,
    variables: &[(UnitId, VarId)],
    member_layout: impl Fn(&Layout) -> Layout,
) -> Vec<VarId> {
    let mut notes: IndexMap<Name, (VarId, Note), FxBuildHasher> = IndexMap::default();
    for (_, variable) in variables.iter().copied() {
        let note = record.take(variable);
        let default = ast[variable].initializer.and_then(|value| evaluate(ast, value));
        let (_, known) = notes.entry(ast[variable].name).or_insert((variable, note.clone()));
        known.default = known.default.take().or(default).or(note.default);
    }
    let name = unused_name(ast, wish);
    let notes_in_order: Vec<Note> = notes.values().map(|(_, note)| note.clone()).collect();
    let mut blocks = Vec::new();
    for stage in variables.chunk_by(|left, right| left.0 == right.0) {
        let member = |variable: VarId| {
            let own = &ast[variable].qualifiers;
            let qualifiers = Qualifiers {
                precision: own.precision,
                layout: member_layout(&own.layout),
                ..Qualifiers::new(qualifiers.storage)
            };
            Member {
                name: ast[variable].name,
                ty: ast.type_of(variable),
                qualifiers,
                origin: ast[variable].origin,
            }
        };
        // A struct is a type of its own in each stage, so a member that the stage has takes the stage's type.
        let mut members: Vec<Member> = notes.values().map(|(first, _)| member(*first)).collect();
        let indices: Vec<usize> =
            stage.iter().filter_map(|(_, own)| notes.get_index_of(&ast[*own].name)).collect();
        for (index, (_, own)) in indices.iter().zip(stage) {
            if ast.types.component_count(members[*index].ty) == ast.types.component_count(ast.type_of(*own)) {
                members[*index].ty = ast.type_of(*own);
            }
        }
        let (first, origin) = (stage[0].1, ast[stage[0].1].origin);
        let ty = ast.types.add_struct(Struct {
            name,
            members,
            block: Some(qualifiers.clone()),
            builtin: false,
            origin,
        });
        let block = add_beside(ast, first, Name::NONE, Type::Struct(ty), qualifiers.clone());
        for (index, (_, own)) in indices.into_iter().zip(stage) {
            let kept = ast[*own].flags & VariableFlags::KEEP;
            ast[block].flags |= kept;
            for expr in ast.uses(*own).collect::<Vec<ExprId>>().into_iter().rev() {
                let base = ast.variable(block, ast[expr].origin);
                ast.rewrite_expr(expr, ExprKind::Field(index as u32), &[base]);
            }
        }
        record.note(block).gathered = notes_in_order.clone();
        blocks.push(block);
    }
    variables.iter().for_each(|(unit, variable)| remove_global(ast, *unit, *variable));
    blocks
}

/// `wish`, or something like it if the program's interface has that name. `names/` keeps it from the others.
pub(crate) fn unused_name(ast: &mut Ast, wish: &str) -> Name {
    let is_taken = |ast: &Ast, name: Name| {
        let interface = find_globals(ast, |_, it| it.qualifiers.storage.is_interface());
        interface.into_iter().any(|(_, it)| {
            ast[it].name == name
                || ast.interface_name(it) == &ast.names[name]
                || ast.block_members(it).iter().any(|member| member.name == name)
        })
    };
    let mut name = wish.to_owned();
    while ast.names.find(&name).is_some_and(|known| is_taken(ast, known)) {
        name.push('0');
        ast.is_entangled = true;
    }
    ast.names.intern(&name)
}
