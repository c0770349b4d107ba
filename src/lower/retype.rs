//! Replaces one kind of type by another, all over a program.

use super::prelude::*;
use crate::ast::ConstId;
use crate::types::StructId;

/// Applies `map` to the type of every variable, member, function and expression. `map` need not look inside
/// a struct. `convert` gives the components of a constant whose type is or holds a changed one.
pub(super) fn retype(
    ast: &mut Ast,
    to: &mut Converter<'_>,
    mut map: impl FnMut(&mut Ast, Type) -> Type,
    convert: impl Fn(&Ast, &Constant) -> Option<Constant>,
) {
    let convert_constant = |ast: &mut Ast, map: &mut dyn FnMut(&mut Ast, Type) -> Type, id: ConstId| {
        let old: Constant = ast[id].clone();
        let new = Constant { ty: map(ast, old.ty), ..convert(ast, &old).unwrap_or_else(|| old.clone()) };
        if new == old { id } else { ast.add_constant(new) }
    };
    let structs = ast.types.struct_count() as u32;
    for expr in ast.exprs.keys().collect::<Vec<ExprId>>() {
        ast[expr].ty = ast[expr].ty.map(|ty| map(ast, ty));
        ast[expr].kind = match ast[expr].kind {
            ExprKind::Constant(id) => ExprKind::Constant(convert_constant(ast, &mut map, id)),
            ExprKind::Construct(ty) => ExprKind::Construct(map(ast, ty)),
            ExprKind::Convert(ty) => ExprKind::Convert(map(ast, ty)),
            other => other,
        };
    }
    for variable in ast.variables.keys().collect::<Vec<VarId>>() {
        let old = ast.type_of(variable);
        let new = map(ast, old);
        ast[variable].ty = Some(new);
        ast[variable].value = ast[variable].value.map(|id| convert_constant(ast, &mut map, id));
        if ast[variable].qualifiers.storage.is_interface() {
            let note = to.record.note(variable);
            note.source_type = note.source_type.or((new != old).then_some(old));
            if let Some(default) = note.default.take() {
                note.default = Some(Constant { ty: new, ..convert(ast, &default).unwrap_or(default) });
            }
        }
    }
    for function in ast.functions.keys().collect::<Vec<FnId>>() {
        ast[function].result = ast[function].result.map(|ty| map(ast, ty));
    }
    // Last, since `convert` reads the members as they were. A flattened block stays as the source had it.
    for id in (0..structs).map(StructId) {
        if !to.record.flattened_blocks.iter().any(|block| ast.types.innermost(block.ty) == Type::Struct(id)) {
            for index in 0..ast.types[id].members.len() {
                let ty = map(ast, ast.types[id].members[index].ty);
                ast.types[id].members[index].ty = ty;
            }
        }
    }
}
