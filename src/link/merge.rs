//! Merges the units of each stage into one.
//!
//! Each unit declared its own structs, globals and prototypes. Those that mean the same become one.

use rustc_hash::FxHashMap;

use super::linked_form::{prototypes, replace_builtin};
use super::program_file::order_globals;
use crate::ast::{Ast, ExprKind, FnId, UnitId, VarId};
use crate::language::{LayoutKey, Profile};
use crate::source::Name;
use crate::types::{ArraySize, Constant, QualifierFlags, Storage, StructId, Type, Types};

/// The units are in order of stage.
pub(super) fn merge_units(ast: &mut Ast) {
    while let Some(index) =
        ast.units.windows(2).position(|pair| (pair[0].stage, pair[0].label) == (pair[1].stage, pair[1].label))
    {
        let (into, from) = (UnitId(index as u32), UnitId(index as u32 + 1));
        unify_structs(ast, from, into);
        unify_globals(ast, from, into);
        move_contents(ast, from, into);
        let other = ast.units.remove(index + 1);
        let unit = &mut ast[into];
        let version = &mut unit.language.version;
        version.number = version.number.max(other.language.version.number);
        if other.language.is_compatibility() {
            version.profile = Profile::Compatibility;
        }
        unit.language.extensions = unit.language.extensions.union(other.language.extensions);
        unit.requested_extensions = unit.requested_extensions.union(other.requested_extensions);
        unit.has_version |= other.has_version;
        unit.invariant_all |= other.invariant_all;
        unit.vulkan_memory_model |= other.vulkan_memory_model;
        unit.xfb_strides.extend(other.xfb_strides);
        other.input_layout.iter().for_each(|(key, value)| unit.input_layout.inherit(key, value));
        other.output_layout.iter().for_each(|(key, value)| unit.output_layout.inherit(key, value));
        unit.merged_origins.push(other.origin);
        join_prototypes(ast, into);
        order_globals(ast, into);
    }
}

/// Moves a unit's declarations into another, whose built-ins replace its own.
pub(super) fn move_contents(ast: &mut Ast, from: UnitId, into: UnitId) {
    for variable in ast[from].builtins.clone() {
        let Some(existing) = ast[variable].builtin.and_then(|builtin| ast.find_builtin(into, builtin)) else {
            continue;
        };
        // A redeclaration has an origin, and says more than the plain built-in.
        let sized = |variable: VarId| ast.types.length(ast.type_of(variable)).is_some();
        let says_more = |one: VarId, other: VarId| {
            (sized(one), !ast[one].origin.is_none()) > (sized(other), !ast[other].origin.is_none())
        };
        if says_more(variable, existing) {
            replace_builtin(ast, into, existing, variable);
        } else {
            replace_builtin(ast, from, variable, existing);
        }
    }
    let builtins = std::mem::take(&mut ast[from].builtins);
    ast[into].builtins.extend(builtins);
    while let Some(stmt) = ast[ast[from].root].first {
        ast.append(ast[into].root, stmt);
    }
    ast.delete_block(ast[from].root);
}

fn unify_structs(ast: &mut Ast, from: UnitId, into: UnitId) {
    let mut same: FxHashMap<StructId, StructId> = FxHashMap::default();
    let mut by_name: FxHashMap<Name, Vec<StructId>> = FxHashMap::default();
    let ids = || (0..ast.types.struct_count() as u32).map(StructId);
    let other_stage = |id: &StructId| !ast[from].origin.contains(ast.types[*id].origin.first);
    for id in ids().filter(other_stage).filter(|id| belongs_to(ast, *id, into)) {
        by_name.entry(ast.types[id].name).or_default().push(id);
    }
    // Members come before the structs that hold them, unless they are defined inside those.
    let theirs: Vec<StructId> = ids().filter(|id| !other_stage(id)).collect();
    for id in theirs.iter().chain(theirs.iter().rev()).copied() {
        let rivals = by_name.get(&ast.types[id].name).into_iter().flatten();
        if let Some(first) = rivals.copied().find(|first| same_members(&ast.types, &same, *first, id)) {
            same.insert(id, first);
        }
    }
    if same.is_empty() {
        return;
    }
    let Ast { types, variables, functions, exprs, .. } = ast;
    for id in theirs {
        for index in 0..types[id].members.len() {
            let ty = substitute(types, &same, types[id].members[index].ty);
            types[id].members[index].ty = ty;
            if let Some(first) = same.get(&id).filter(|_| types.length(ty).is_some()) {
                types[*first].members[index].ty = ty;
            }
        }
    }
    let mut update = |ty: &mut Type| *ty = substitute(types, &same, *ty);
    variables.values_mut().filter_map(|variable| variable.ty.as_mut()).for_each(&mut update);
    functions.values_mut().filter_map(|function| function.result.as_mut()).for_each(&mut update);
    for expr in exprs.values_mut() {
        expr.ty.iter_mut().for_each(&mut update);
        if let ExprKind::Construct(ty) = &mut expr.kind {
            update(ty);
        }
    }
    for variable in ast.variables.keys().collect::<Vec<VarId>>() {
        if let Some(value) = ast[variable].value {
            let value = Constant { ty: ast.type_of(variable), ..ast[value].clone() };
            ast[variable].value = Some(ast.add_constant(value));
        }
    }
}

fn belongs_to(ast: &Ast, id: StructId, unit: UnitId) -> bool {
    let position = ast.types[id].origin.first;
    std::iter::once(&ast[unit].origin)
        .chain(&ast[unit].merged_origins)
        .any(|origin| origin.contains(position))
}

fn same_members(
    types: &Types,
    same: &FxHashMap<StructId, StructId>,
    first: StructId,
    second: StructId,
) -> bool {
    let (first, second) = (&types[first], &types[second]);
    let same_type = |ours: Type, theirs: Type| {
        let element = match types.innermost(theirs) {
            Type::Struct(id) => Type::Struct(same.get(&id).copied().unwrap_or(id)),
            other => other,
        };
        let agree =
            |(a, b): (ArraySize, ArraySize)| a == b || a == ArraySize::Implicit || b == ArraySize::Implicit;
        types.innermost(ours) == element
            && types.dimensions(ours).count() == types.dimensions(theirs).count()
            && types.dimensions(ours).zip(types.dimensions(theirs)).all(agree)
    };
    let storage = |block: &Option<crate::types::Qualifiers>| block.as_ref().map(|block| block.storage);
    storage(&first.block) == storage(&second.block)
        && first.members.len() == second.members.len()
        && first.members.iter().zip(&second.members).all(|(a, b)| a.name == b.name && same_type(a.ty, b.ty))
}

fn substitute(types: &mut Types, same: &FxHashMap<StructId, StructId>, ty: Type) -> Type {
    match ty {
        Type::Struct(id) => Type::Struct(same.get(&id).copied().unwrap_or(id)),
        Type::Reference(id) => Type::Reference(same.get(&id).copied().unwrap_or(id)),
        Type::Array(id) => {
            let (element, size) = types[id];
            let element = substitute(types, same, element);
            types.array(element, size)
        }
        other => other,
    }
}

fn unify_globals(ast: &mut Ast, from: UnitId, into: UnitId) {
    // A plain constant is private to its unit.
    let is_shared = |ast: &Ast, variable: VarId| {
        let qualifiers = &ast[variable].qualifiers;
        ast[variable].builtin.is_none()
            && (!qualifiers.has(QualifierFlags::CONST) || qualifiers.layout.has(LayoutKey::ConstantId))
    };
    let key = |ast: &Ast, variable: VarId| {
        (ast.interface_name(variable).to_owned(), ast[variable].qualifiers.storage)
    };
    let known: FxHashMap<(String, Storage), VarId> = ast
        .globals(into)
        .filter(|variable| is_shared(ast, *variable))
        .map(|variable| (key(ast, variable), variable))
        .collect();
    for second in ast.globals(from).filter(|variable| is_shared(ast, *variable)).collect::<Vec<VarId>>() {
        let Some(first) = known.get(&key(ast, second)).copied() else { continue };
        absorb_global(ast, first, second);
    }
}

/// Makes `first` say all that `second` says of the same variable, and take its place.
pub(super) fn absorb_global(ast: &mut Ast, first: VarId, second: VarId) {
    if matches!(ast.types.as_array(ast.type_of(first)), Some((_, ArraySize::Implicit))) {
        ast.retype_variable(first, ast.type_of(second));
    }
    let (flags, qualifiers) = (ast[second].flags, ast[second].qualifiers.clone());
    ast[first].flags |= flags;
    ast[first].qualifiers.flags |= qualifiers.flags;
    qualifiers.layout.iter().for_each(|(key, value)| ast[first].qualifiers.layout.inherit(key, value));
    if ast[first].initializer.is_none() {
        ast.set_initializer(first, ast[second].initializer);
    }
    ast.redirect_uses(second, first);
    ast[second].declaration.into_iter().for_each(|declaration| ast.delete_stmt(declaration));
}

fn join_prototypes(ast: &mut Ast, unit: UnitId) {
    let key = |ast: &Ast, function: FnId| {
        (
            ast[function].name,
            ast[function].parameters.iter().map(|parameter| ast.type_of(*parameter)).collect::<Vec<Type>>(),
        )
    };
    let defined: FxHashMap<(Name, Vec<Type>), FnId> =
        ast.definitions(unit).map(|function| (key(ast, function), function)).collect();
    for (_, prototype) in prototypes(ast, unit) {
        if let Some(definition) = defined.get(&key(ast, prototype)) {
            ast.redirect_calls(prototype, *definition);
        }
    }
}
