//! Types, values and layouts in the terms of reflection.

use super::Note;
use super::reflection::{Field, Member, Number, Slot};
use crate::ast::Ast;
use crate::language::LayoutKey;
use crate::names::Names;
use crate::support::deeper;
use crate::types::memory::Rules;
use crate::types::{ArraySize, Constant, Layout, Scalar, StructId, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Describer<'a> {
    pub ast: &'a Ast,
    pub names: &'a Names,
}

impl Describer<'_> {
    /// Without array sizes.
    pub fn type_name(self, ty: Type) -> String {
        let ast = self.ast;
        match ast.types.innermost(ty) {
            Type::Struct(id) | Type::Reference(id) => match self.names.structure(ast, id) {
                "" => "struct",
                name => name,
            }
            .to_owned(),
            other => ast.type_name(other),
        }
    }

    pub fn array(self, ty: Type) -> Vec<u32> {
        let sizes = self.ast.types.dimensions(ty).map(|size| match size {
            ArraySize::Known(size) | ArraySize::Specialized { default: size, .. } => size,
            ArraySize::Implicit | ArraySize::Runtime => 0,
        });
        sizes.collect()
    }

    pub fn source_type(self, note: &Note, ty: Type) -> Option<String> {
        note.source_type.filter(|source| *source != ty).map(|source| self.ast.type_name(source))
    }

    pub fn fields(self, ty: Type) -> Vec<Field> {
        let ast = self.ast;
        let Type::Struct(id) = ast.types.innermost(ty) else { return Vec::new() };
        let fields = ast.types[id].members.iter().enumerate().map(|(index, member)| Field {
            name: self.names.member(ast, id, index).to_owned(),
            source_name: ast.names[member.name].to_owned(),
            ty: self.type_name(member.ty),
            array: self.array(member.ty),
            members: deeper(|| self.fields(member.ty)),
        });
        fields.collect()
    }

    /// The members of a block or struct. `notes` are those of a gathered block's members.
    pub fn members(self, id: StructId, rules: Rules, notes: &[Note]) -> Vec<Member> {
        let (ast, types) = (self.ast, &self.ast.types);
        let placed = types[id].members.iter().zip(types.placements(id, rules)).enumerate();
        let members = placed.map(|(index, (member, placement))| {
            let (note, rules) = (notes.get(index), placement.rules);
            let inner = types.innermost(member.ty);
            let (scalar, columns, rows) = match inner {
                Type::Matrix(scalar, columns, rows) => (Some(scalar), columns, rows.into()),
                Type::Reference(_) | Type::Opaque(_) => (Some(Scalar::Uint64), 1, 1),
                other => (other.component(), 1, types.length(other).unwrap_or(1)),
            };
            let elements =
                std::iter::successors(types.as_array(member.ty), |(element, _)| types.as_array(*element));
            Member {
                name: self.names.member(ast, id, index).to_owned(),
                source_name: note
                    .and_then(|note| note.source_name.clone())
                    .unwrap_or_else(|| ast.names[member.name].to_owned()),
                ty: self.type_name(member.ty),
                scalar: scalar.map(|scalar| scalar.name().to_owned()),
                columns: columns.into(),
                rows,
                array: self.array(member.ty),
                offset: placement.offset,
                size: placement.extent.size,
                array_strides: elements.map(|(element, _)| types.array_stride(element, rules)).collect(),
                matrix_stride: inner.is_matrix().then(|| rules.matrix_stride(inner)),
                row_major: inner.is_matrix() && rules.row_major,
                default: note.and_then(|note| note.default.as_ref()).map(numbers).unwrap_or_default(),
                purpose: note.and_then(|note| note.purpose.clone()),
                members: match inner {
                    Type::Struct(id) => deeper(|| self.members(id, rules, &[])),
                    _ => Vec::new(),
                },
            }
        });
        members.collect()
    }
}

pub(super) fn numbers(constant: &Constant) -> Vec<Number> {
    let numbers = constant.components.iter().map(|value| match *value {
        Value::Bool(value) => Number::Bool(value),
        Value::Int(value) => Number::Integer(value),
        Value::Uint(value) => i64::try_from(value).map_or(Number::Large(value), Number::Integer),
        // JSON has no infinity. The largest double becomes one as a `float`.
        Value::Float(value) if value.is_nan() => Number::Float(0.0),
        Value::Float(value) => Number::Float(value.clamp(f64::MIN, f64::MAX)),
    });
    numbers.collect()
}

/// The layout keys of a variable as the host must know them.
pub(super) struct Keys<'a> {
    pub layout: &'a Layout,
    pub note: &'a Note,
    /// Whether the text leaves out the location, and the binding, that `layout` has.
    pub unsaid: (bool, bool),
}

impl Keys<'_> {
    pub fn get(&self, key: LayoutKey) -> Option<u32> {
        self.layout.get(key).or(self.note.unspelled.get(key))
    }

    /// Whether the key has a value that the code does not state.
    pub fn is_unsaid(&self, key: LayoutKey) -> bool {
        match key {
            _ if !self.layout.has(key) => self.note.unspelled.has(key),
            LayoutKey::Location => self.unsaid.0,
            LayoutKey::Binding => self.unsaid.1,
            _ => false,
        }
    }

    pub fn stated(&self, key: LayoutKey) -> Option<u32> {
        self.get(key).filter(|_| !self.is_unsaid(key))
    }

    pub fn slot(&self, has_sets: bool) -> Slot {
        let binding = self.get(LayoutKey::Binding);
        let set = binding.filter(|_| has_sets).map(|_| self.get(LayoutKey::Set).unwrap_or(0));
        let source = |key, output| self.note.source_layout.get(key).filter(|source| Some(*source) != output);
        Slot {
            set,
            binding,
            host_assigns: self.is_unsaid(LayoutKey::Binding),
            descriptor_heap: self.layout.has(LayoutKey::DescriptorHeap),
            source_set: source(LayoutKey::Set, set),
            source_binding: source(LayoutKey::Binding, binding),
            ..Slot::default()
        }
    }
}
