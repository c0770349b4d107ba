//! Declares, replaces and requalifies the variables at file scope.

use crate::ast::{Ast, Constness, StmtId, StmtKind, UnitId, VarId, Variable, VariableFlags};
use crate::source::{Name, Origin};
use crate::types::{Layout, Qualifiers, Storage, Struct, Type};

/// Declares a global after the others, and before any code that could name it.
pub(crate) fn add_global(
    ast: &mut Ast,
    unit: UnitId,
    name: Name,
    ty: Type,
    qualifiers: Qualifiers,
    origin: Origin,
) -> VarId {
    let variable = ast.variables.insert(Variable::new(name, ty, qualifiers, origin));
    let (declaration, root) = (ast.declare(variable, None), ast[unit].root);
    let is_code = |stmt: &StmtId| match ast[*stmt].kind {
        StmtKind::Declare(other) => {
            ast[other].initializer.is_some_and(|it| ast[it].constness == Constness::Runtime)
        }
        _ => true,
    };
    let anchor = ast.statements(root).find(is_code);
    match anchor {
        Some(anchor) => ast.insert_before(anchor, declaration),
        None => ast.append(root, declaration),
    }
    variable
}

/// Declares a global just before `beside`, with its origin and the flags that outlive a change of shape.
pub(crate) fn add_beside(
    ast: &mut Ast,
    beside: VarId,
    name: Name,
    ty: Type,
    qualifiers: Qualifiers,
) -> VarId {
    let kept = VariableFlags::KEEP
        | VariableFlags::ASSIGNED_LOCATION
        | VariableFlags::ASSIGNED_BINDING
        | VariableFlags::OWN_NAME
        | VariableFlags::SIZED_BY_STAGE
        | VariableFlags::STATICALLY_READ
        | VariableFlags::STATICALLY_WRITTEN;
    let variable = Variable {
        flags: ast[beside].flags & kept,
        ..Variable::new(name, ty, qualifiers, ast[beside].origin)
    };
    let variable = ast.variables.insert(variable);
    let declaration = ast.declare(variable, None);
    if let Some(anchor) = ast[beside].declaration {
        ast.insert_before(anchor, declaration);
    }
    variable
}

/// Deletes a global or a built-in that has no uses left.
pub(crate) fn remove_global(ast: &mut Ast, unit: UnitId, variable: VarId) {
    if let Some(declaration) = ast[variable].declaration {
        ast.delete_stmt(declaration);
    }
    ast[unit].builtins.retain(|other| *other != variable);
    ast.variables.remove(variable);
}

/// Makes an input or output a plain global, for code that copies it from or to what replaces it.
pub(crate) fn make_private(ast: &mut Ast, variable: VarId) {
    let precision = ast[variable].qualifiers.precision;
    ast[variable].qualifiers = Qualifiers { precision, ..Qualifiers::new(Storage::Global) };
    ast[variable].flags = VariableFlags::GENERATED;
}

/// A plain global that takes over the uses of a built-in.
pub(crate) fn private_copy(ast: &mut Ast, unit: UnitId, builtin: VarId, name: &str) -> VarId {
    let (name, qualifiers) = (ast.names.intern(name), ast[builtin].qualifiers.clone());
    let copy = add_global(ast, unit, name, ast.type_of(builtin), qualifiers, ast[builtin].origin);
    make_private(ast, copy);
    ast.redirect_uses(builtin, copy);
    copy
}

/// Edits the layout of a variable, and the copy that a block's type has of it.
pub(crate) fn edit_layout(ast: &mut Ast, variable: VarId, mut edit: impl FnMut(&mut Layout)) {
    edit(&mut ast[variable].qualifiers.layout);
    if let Some(block) = ast.types.block_of(ast.type_of(variable))
        && let Some(qualifiers) = &mut ast.types[block].block
    {
        edit(&mut qualifiers.layout);
    }
}

/// Edits the qualifiers of a variable and, for a block, those of its type and its members.
pub(crate) fn edit_qualifiers(ast: &mut Ast, variable: VarId, mut edit: impl FnMut(&mut Qualifiers)) {
    edit(&mut ast[variable].qualifiers);
    if let Some(block) = ast.types.block_of(ast.type_of(variable)) {
        let Struct { block, members, .. } = &mut ast.types[block];
        block.iter_mut().chain(members.iter_mut().map(|member| &mut member.qualifiers)).for_each(edit);
    }
}
