//! Leaves each resource a uniform of its own, or an array of one dimension, as Vulkan wants.
//!
//! ```glsl
//! struct Layer { sampler2D map; float weight; };   // before
//! uniform Layer layers[2];
//! texture(layers[i].map, uv) * layers[i].weight;
//!
//! struct Layer { float weight; };                  // after
//! uniform Layer layers[2];
//! uniform sampler2D layers_map[2];
//! texture(layers_map[i], uv) * layers[i].weight;
//! ```
//!
//! Where the target has no arrays of resources at all, each element is a uniform.

use rustc_hash::FxHashMap;

use super::gather_uniforms::unused_name;
use crate::ast::{Ast, BinaryOp, Changes, ExprId, ExprKind, Parent, UnitId, VarId, VariableFlags};
use crate::language::LayoutKey;
use crate::lower::converter::Converter;
use crate::rewrite::{
    add_beside, changed_if, constant_integer, element_count, find_globals, int, remove_global,
};
use crate::source::Name;
use crate::support::Order;
use crate::target::Ability;
use crate::types::{ArraySize, Opaque, Storage, Struct, StructId, Type};

fn is_resource(ast: &Ast, ty: Type) -> bool {
    matches!(ty, Type::Opaque(opaque) if opaque != Opaque::AtomicCounter)
        || !ty.is_array() && ast.types.block_of(ty).is_some()
}

fn holds_resource(ast: &Ast, ty: Type) -> bool {
    ast.types.contains(ty, &|part| is_resource(ast, part))
}

struct Splitter<'a, 'b> {
    to: &'a mut Converter<'b>,
    /// The name of each resource in the output, by its path in the source.
    names: FxHashMap<String, Name>,
    made: FxHashMap<(UnitId, Name), VarId>,
    /// Each struct without its resources, if anything is left of it.
    stripped: FxHashMap<StructId, Option<Type>>,
}

pub(crate) fn split_resources(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let by_element = to.lacks(Ability::ResourceArrays);
    let is_nested = |ty: Type| {
        let innermost = ast.types.innermost(ty);
        let allowed = usize::from(!by_element);
        let is_sized = ast
            .types
            .dimensions(ty)
            .all(|size| matches!(size, ArraySize::Known(_)) || by_element && size != ArraySize::Runtime);
        holds_resource(ast, ty)
            && is_sized
            && (!is_resource(ast, innermost) || ast.types.dimensions(ty).count() > allowed)
    };
    let is_bound = |storage| matches!(storage, Storage::Uniform | Storage::Buffer);
    let nested = find_globals(ast, |_, variable| {
        is_bound(variable.qualifiers.storage)
            && !variable.flags.contains(VariableFlags::STAYS_ARRAY)
            && variable.ty.is_some_and(is_nested)
    });
    let mut splitter = Splitter {
        to,
        names: FxHashMap::default(),
        made: FxHashMap::default(),
        stripped: FxHashMap::default(),
    };
    for (unit, uniform) in nested.iter().copied() {
        // Last first, so that a use inside an index is done before the path that holds it.
        let mut uses: Vec<ExprId> = ast.uses(uniform).collect();
        uses.order_by_key(|expr| std::cmp::Reverse(ast[*expr].origin.first));
        let moved: Vec<bool> =
            uses.into_iter().map(|expr| splitter.redirect(ast, unit, uniform, expr)).collect();
        match splitter.strip(ast, ast.type_of(uniform)) {
            _ if moved.contains(&false) => {}
            Some(rest) => ast.retype_variable(uniform, rest),
            None => remove_global(ast, unit, uniform),
        }
    }
    changed_if(!nested.is_empty(), Changes::INTERFACE)
}

impl Splitter<'_, '_> {
    fn strip(&mut self, ast: &mut Ast, ty: Type) -> Option<Type> {
        match ty {
            _ if !holds_resource(ast, ty) => Some(ty),
            _ if is_resource(ast, ty) => None,
            Type::Array(id) => {
                let (element, size) = ast.types[id];
                self.strip(ast, element).map(|element| ast.types.array(element, size))
            }
            Type::Struct(id) if !self.stripped.contains_key(&id) => {
                let Struct { mut members, name, origin, .. } = ast.types[id].clone();
                members
                    .retain_mut(|member| self.strip(ast, member.ty).map(|rest| member.ty = rest).is_some());
                let rest = (!members.is_empty())
                    .then(|| ast.types.add_struct(Struct { members, name, origin, ..Struct::default() }));
                *self.stripped.entry(id).or_insert(rest.map(Type::Struct))
            }
            Type::Struct(id) => self.stripped[&id],
            _ => None,
        }
    }

    /// Follows one use to the resource or the plain value that it selects. False if it is refused.
    fn redirect(&mut self, ast: &mut Ast, unit: UnitId, uniform: VarId, mut path: ExprId) -> bool {
        let (mut ty, mut qualifiers) = (ast.type_of(uniform), ast[uniform].qualifiers.clone());
        let leaf = ast.types.innermost(ty);
        let by_element = self.to.lacks(Ability::ResourceArrays);
        let mut source_name = ast.interface_name(uniform).to_owned();
        let (mut indices, mut fields) = (Vec::new(), Vec::new());
        let mut is_first = is_resource(ast, leaf);
        while holds_resource(ast, ty) && !is_resource(ast, ty) {
            let Parent::Expr(outer, 0) = ast[path].parent else {
                return self.refuse(ast, path, "a group of resources as a value");
            };
            match (ast[outer].kind, ty) {
                (ExprKind::Field(index), Type::Struct(id)) => {
                    let member = &ast.types[id].members[index as usize];
                    source_name = format!("{source_name}.{}", &ast.names[member.name]);
                    (ty, qualifiers.precision) = (member.ty, member.qualifiers.precision);
                    qualifiers.flags |= member.qualifiers.flags;
                    fields.push((outer, id, index as usize));
                }
                (ExprKind::Index, Type::Array(id)) => {
                    indices.push((ast[outer].operands[1], ast.types.length(ty).unwrap_or(1)));
                    ty = ast.types[id].0;
                    if by_element {
                        let index = constant_integer(ast, ast[outer].operands[1]);
                        source_name = format!("{source_name}[{}]", index.unwrap_or(-1));
                        is_first &= index == Some(0);
                    }
                }
                _ => return self.refuse(ast, path, "a group of resources as a value"),
            }
            path = outer;
        }
        if !is_resource(ast, ty) {
            for (field, id, index) in fields {
                let before: Vec<Type> =
                    ast.types[id].members[..index].iter().map(|member| member.ty).collect();
                let kept = before.into_iter().filter(|member| self.strip(ast, *member).is_some()).count();
                ast.set_kind(field, ExprKind::Field(kept as u32));
            }
            return true;
        }
        if by_element
            && let Some((index, _)) =
                indices.drain(..).find(|(index, _)| constant_integer(ast, *index).is_none())
        {
            return self.refuse(ast, index, "an array of resources with an index that is not constant");
        }
        let count = indices.iter().fold(1u32, |count, (_, length)| count.saturating_mul(*length));
        let whole = if indices.is_empty() { ty } else { ast.types.array(ty, ArraySize::Known(count)) };
        qualifiers.layout.retain(|key| is_first || !matches!(key, LayoutKey::Binding | LayoutKey::Location));
        let name = *self.names.entry(source_name.clone()).or_insert_with(|| {
            match is_resource(ast, leaf) && !by_element {
                true => ast[uniform].name,
                false => unused_name(ast, &source_name.replace(['.', '['], "_").replace(']', "")),
            }
        });
        let resource = *self.made.entry((unit, name)).or_insert_with(|| {
            let whole = match ast.types.block_of(whole).filter(|_| by_element) {
                // Blocks are told apart by the name of their type.
                Some(block) => {
                    Type::Struct(ast.types.add_struct(Struct { name, ..ast.types[block].clone() }))
                }
                None => whole,
            };
            let resource = add_beside(ast, uniform, name, whole, qualifiers);
            let note = self.to.record.note(resource);
            note.source_name = Some(source_name);
            note.source_type =
                (element_count(ast, whole) > 1 && is_resource(ast, leaf)).then(|| ast.type_of(uniform));
            resource
        });
        let mut replacement = ast.variable(resource, ast[path].origin);
        let linear = indices.into_iter().fold(None, |outer, (index, length)| {
            let index = ast.construct(Type::INT, &[index]);
            Some(outer.map_or(index, |outer| {
                let length = int(ast, length as i32);
                let scaled = ast.binary(BinaryOp::Multiply, outer, length);
                ast.binary(BinaryOp::Add, scaled, index)
            }))
        });
        if let Some(linear) = linear {
            replacement = ast.subscript(replacement, linear);
        }
        ast.replace_expr(path, replacement);
        true
    }

    fn refuse(&mut self, ast: &Ast, expr: ExprId, what: &str) -> bool {
        self.to.refuse(ast[expr].origin, what, "choose one element, by a constant index");
        false
    }
}
