//! Gives a size to every array that was declared `[]`.
//!
//! ```glsl
//! uniform float weights[];    // before, with `weights[4]` as the highest use in any stage
//! uniform float weights[5];   // after
//! ```

use rustc_hash::FxHashMap;

use crate::ast::{Ast, Constness, ExprId, ExprKind, Parent, VarId, VariableFlags};
use crate::constant::evaluate;
use crate::source::Name;
use crate::types::{ArraySize, Storage, StructId, Type};

/// Arrays with one key get one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Variable(VarId),
    /// A uniform, or a varying, which other stages may declare too.
    Shared(Name, bool),
    /// A member of a uniform or storage block, which other stages may declare too.
    SharedMember(Name, Name),
    /// Stages must agree on the size of a member of an input or output block by themselves.
    Member(StructId, Name),
}

pub(super) fn fix_implicit_sizes(ast: &mut Ast) {
    if !ast.types.has_implicit_sizes() {
        return;
    }
    size_per_vertex_arrays(ast);
    let mut sizes: FxHashMap<Key, Option<u32>> = FxHashMap::default();
    let mut require = |key: Key, size: Option<u32>| {
        let known = sizes.entry(key).or_insert(Some(1));
        *known = known.zip(size).map(|(known, size)| known.max(size));
    };
    let mut members: Vec<ExprId> = Vec::new();
    for (expr, node) in &ast.exprs {
        let key = match (node.kind, node.operands.first().and_then(|base| struct_of(ast, *base))) {
            (ExprKind::Variable(variable), _) if is_implicit(ast, ast.type_of(variable)) => {
                variable_key(ast, variable)
            }
            (ExprKind::Field(index), Some(id)) => {
                let ty = ast.types[id].members[index as usize].ty;
                if is_implicit(ast, ty) || node.ty != Some(ty) {
                    members.push(expr);
                }
                if !is_implicit(ast, ty) {
                    continue;
                }
                member_key(ast, id, index as usize)
            }
            _ => continue,
        };
        require(key, size_needed_by(ast, expr));
    }
    for (variable, node) in &ast.variables {
        if let Some(size) =
            ast.types.length(ast.type_of(variable)).filter(|_| node.qualifiers.storage.is_interface())
        {
            require(variable_key(ast, variable), Some(size));
        }
    }

    let sized = |ast: &mut Ast, ty: Type, key: Key| {
        ast.is_entangled |= matches!(key, Key::Shared(..) | Key::SharedMember(..));
        let size = sizes.get(&key).copied().unwrap_or(Some(1)).map_or(ArraySize::Runtime, ArraySize::Known);
        ast.types.element(ty).map_or(ty, |element| ast.types.array(element, size))
    };
    for variable in ast
        .variables
        .keys()
        .filter(|variable| is_implicit(ast, ast.type_of(*variable)))
        .collect::<Vec<VarId>>()
    {
        let ty = sized(ast, ast.type_of(variable), variable_key(ast, variable));
        ast.retype_variable(variable, ty);
    }
    for id in (0..ast.types.struct_count() as u32).map(StructId) {
        for index in 0..ast.types[id].members.len() {
            let member = &ast.types[id].members[index];
            if is_implicit(ast, member.ty) {
                // A member of a redeclared `gl_PerVertex` is also a variable, which has the uses.
                let twin = ast
                    .variables
                    .values()
                    .find(|variable| variable.builtin.is_some() && variable.origin == member.origin);
                ast.types[id].members[index].ty =
                    match twin.filter(|_| !member.origin.is_none()).and_then(|twin| twin.ty) {
                        Some(ty) => ty,
                        None => sized(ast, member.ty, member_key(ast, id, index)),
                    };
            }
        }
    }
    members.into_iter().for_each(|expr| ast.invalidate(expr));
}

/// The layout that sizes these may have come from another unit.
fn size_per_vertex_arrays(ast: &mut Ast) {
    for unit in ast.unit_ids() {
        for variable in ast.globals(unit).chain(ast[unit].builtins.iter().copied()).collect::<Vec<VarId>>() {
            if let Some((element, ArraySize::Implicit)) = ast.types.as_array(ast.type_of(variable))
                && ast.is_per_vertex(variable, ast[unit].stage)
                && let Some(count) = ast.vertex_count(unit, ast[variable].qualifiers.storage)
            {
                let ty = ast.types.array(element, ArraySize::Known(count));
                ast.retype_variable(variable, ty);
                ast[variable].flags |= VariableFlags::SIZED_BY_STAGE;
            }
        }
    }
    crate::resolve::resolve(ast);
}

fn is_implicit(ast: &Ast, ty: Type) -> bool {
    matches!(ast.types.as_array(ty), Some((_, ArraySize::Implicit)))
}

fn struct_of(ast: &Ast, expr: ExprId) -> Option<StructId> {
    if let Type::Struct(id) | Type::Reference(id) = ast.ty(expr) { Some(id) } else { None }
}

fn variable_key(ast: &Ast, variable: VarId) -> Key {
    let storage = ast[variable].qualifiers.storage;
    let ty = ast.type_of(variable);
    if !storage.is_interface()
        || ast[variable].builtin.is_some()
        || ast[variable].flags.contains(VariableFlags::SIZED_BY_STAGE)
    {
        return Key::Variable(variable);
    }
    let name = ast.types.block_of(ty).map_or(ast[variable].name, |block| ast.types[block].name);
    Key::Shared(name, matches!(storage, Storage::In | Storage::Out))
}

fn member_key(ast: &Ast, id: StructId, index: usize) -> Key {
    let (definition, member) = (&ast.types[id], ast.types[id].members[index].name);
    let passes_on =
        definition.block.as_ref().is_some_and(|block| matches!(block.storage, Storage::In | Storage::Out));
    if passes_on { Key::Member(id, member) } else { Key::SharedMember(definition.name, member) }
}

/// The least size that a use of an array allows. `None` if only the host can say.
fn size_needed_by(ast: &Ast, array: ExprId) -> Option<u32> {
    let Parent::Expr(parent, 0) = ast[array].parent else { return Some(1) };
    let (ExprKind::Index, [_, index]) = (ast[parent].kind, ast[parent].operands.as_slice()) else {
        return Some(1);
    };
    if ast[*index].constness != Constness::Constant {
        let is_resource =
            |variable: VarId| matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer);
        return if ast.root_variable(array).is_some_and(is_resource) { None } else { Some(1) };
    }
    let value = evaluate(ast, *index).and_then(|value| value.as_integer()).unwrap_or(0);
    Some(u32::try_from(value).unwrap_or(0).saturating_add(1))
}
