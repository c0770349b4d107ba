//! The array and struct types of one program.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::generic::Arguments;
use super::{Family, Qualifiers, Type};
use crate::source::{Interner, Name, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArrayId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructId(pub u32);

/// An index into `Ast::subroutine_types`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SubroutineId(pub u32, pub Name);

/// An index into `Ast::size_expressions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SizeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArraySize {
    Known(u32),
    /// `[]`, to be fixed by use. Linking leaves none.
    Implicit,
    /// The last member of a storage block, or an array of descriptors that is indexed at run time.
    Runtime,
    /// Depends on a specialisation constant. `default` is the size when none is set, brought within what an array can be.
    Specialized {
        default: u32,
        expression: SizeId,
    },
}

impl ArraySize {
    pub fn known(self) -> Option<u32> {
        if let ArraySize::Known(size) = self { Some(size) } else { None }
    }

    /// The size, or its default if it is specialised.
    pub fn or_default(self) -> Option<u32> {
        match self {
            ArraySize::Known(size) | ArraySize::Specialized { default: size, .. } => Some(size),
            ArraySize::Implicit | ArraySize::Runtime => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Name,
    pub ty: Type,
    /// In a block, with the matrix order that it inherits, and the block's storage.
    pub qualifiers: Qualifiers,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Struct {
    /// For a block, the block's name and not the instance's.
    pub name: Name,
    pub members: Vec<Member>,
    /// For an interface block, its qualifiers, with the packing and matrix order that it inherits.
    pub block: Option<Qualifiers>,
    /// `gl_PerVertex`, `gl_LightSourceParameters` and the like. Their members keep their names too.
    pub builtin: bool,
    pub origin: Origin,
}

#[derive(Debug, Default)]
pub(crate) struct Types {
    arrays: IndexSet<(Type, ArraySize), FxBuildHasher>,
    /// Copies of a tree share each, until one changes it.
    structs: Vec<Arc<Struct>>,
    pub(super) arguments: IndexSet<Arguments, FxBuildHasher>,
}

crate::support::clone_in_place!(Types { arrays, structs, arguments });

impl Types {
    pub fn array(&mut self, element: Type, size: ArraySize) -> Type {
        Type::Array(ArrayId(self.arrays.insert_full((element, size)).0 as u32))
    }

    /// Structs are nominal: each call makes a new type.
    pub fn add_struct(&mut self, definition: Struct) -> StructId {
        self.structs.push(Arc::new(definition));
        StructId(self.structs.len() as u32 - 1)
    }

    /// Whether any array was ever declared `[]`.
    pub fn has_implicit_sizes(&self) -> bool {
        self.arrays.iter().any(|array| array.1 == ArraySize::Implicit)
    }

    pub fn struct_count(&self) -> usize {
        self.structs.len()
    }

    /// The element type and size, if `ty` is an array.
    pub fn as_array(&self, ty: Type) -> Option<(Type, ArraySize)> {
        match ty {
            Type::Array(id) => Some(self[id]),
            _ => None,
        }
    }

    /// What indexing gives: an array's element, a matrix's column or a vector's component.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Array(id) => Some(self[id].0),
            Type::Matrix(scalar, _, rows) => Some(Type::Vector(scalar, rows)),
            Type::Vector(scalar, _) => Some(Type::Scalar(scalar)),
            Type::Generic(..) => ty.component().map(Type::Scalar),
            _ => None,
        }
    }

    /// How many elements can be indexed, where that is known. A specialised size gives its default.
    pub fn length(&self, ty: Type) -> Option<u32> {
        self.outer_size(ty)?.or_default()
    }

    #[inline]
    pub fn outer_size(&self, ty: Type) -> Option<ArraySize> {
        match ty {
            Type::Array(id) => Some(self[id].1),
            Type::Generic(Family::LongVector, ..) => Some(self.arguments(ty)[0]),
            Type::Matrix(_, size, _) | Type::Vector(_, size) => Some(ArraySize::Known(size.into())),
            _ => None,
        }
    }

    /// [`Types::length`], where no specialisation constant can change it. A proof may rest only on this.
    pub fn fixed_length(&self, ty: Type) -> Option<u32> {
        self.outer_size(ty)?.known()
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].0;
        }
        ty
    }

    /// The array dimensions of `ty`, outermost first.
    pub fn dimensions(&self, ty: Type) -> impl Iterator<Item = ArraySize> {
        std::iter::successors(self.as_array(ty), |(element, _)| self.as_array(*element)).map(|(_, size)| size)
    }

    /// The interface block that `ty` is, or is an array of.
    pub fn block_of(&self, ty: Type) -> Option<StructId> {
        match self.innermost(ty) {
            Type::Struct(id) if self[id].block.is_some() => Some(id),
            _ => None,
        }
    }

    /// Whether `test` holds for `ty` or any type nested in it. References are not followed.
    pub fn contains(&self, ty: Type, test: &dyn Fn(Type) -> bool) -> bool {
        test(ty)
            || match ty {
                Type::Array(id) => self.contains(self[id].0, test),
                Type::Struct(id) => self[id].members.iter().any(|member| self.contains(member.ty, test)),
                _ => false,
            }
    }

    /// How many scalars a value of `ty` is made of. It saturates, and an unsized array has none.
    pub fn component_count(&self, ty: Type) -> usize {
        match ty {
            Type::Void => 0,
            Type::Generic(..) => self.fixed_length(ty).unwrap_or(0) as usize,
            Type::Vector(_, size) => size.into(),
            Type::Matrix(_, columns, rows) => usize::from(columns * rows),
            Type::Array(id) => {
                self.component_count(self[id].0).saturating_mul(self.length(ty).unwrap_or(0) as usize)
            }
            Type::Struct(id) => self[id]
                .members
                .iter()
                .fold(0, |sum, member| sum.saturating_add(self.component_count(member.ty))),
            _ => 1,
        }
    }

    /// `ty` as the user would write it, for messages. For a built-in type it is also the spelling in GLSL.
    pub fn display<'a>(&'a self, ty: Type, names: &'a Interner) -> impl fmt::Display + 'a {
        TypeName { types: self, names, ty }
    }
}

impl std::ops::Index<ArrayId> for Types {
    type Output = (Type, ArraySize);

    fn index(&self, id: ArrayId) -> &(Type, ArraySize) {
        &self.arrays[id.0 as usize]
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0 as usize]
    }
}

impl std::ops::IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        Arc::make_mut(&mut self.structs[id.0 as usize])
    }
}

struct TypeName<'a> {
    types: &'a Types,
    names: &'a Interner,
    ty: Type,
}

impl fmt::Display for TypeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.types.innermost(self.ty) {
            Type::Void | Type::Array(_) => f.write_str("void"),
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Vector(scalar, size) => write!(f, "{}vec{size}", scalar.prefix()),
            Type::Matrix(scalar, columns, rows) if columns == rows => {
                write!(f, "{}mat{rows}", scalar.prefix())
            }
            Type::Matrix(scalar, columns, rows) => write!(f, "{}mat{columns}x{rows}", scalar.prefix()),
            Type::Opaque(opaque) => opaque.fmt(f),
            Type::Struct(id) if self.types[id].name.is_none() => f.write_str("struct { ... }"),
            Type::Struct(id) | Type::Reference(id) => f.write_str(&self.names[self.types[id].name]),
            Type::Subroutine(id) => f.write_str(&self.names[id.1]),
            Type::String => f.write_str("string"),
            Type::Function => f.write_str("function"),
            Type::Generic(Family::Spirv, ..) => f.write_str("spirv_type(...)"),
            ty @ Type::Generic(family, ..) => {
                let component = ty.component().map(|scalar| scalar.name().to_owned());
                let arguments = self.types.arguments(ty).into_iter().map(|argument| match argument.known() {
                    Some(value) => value.to_string(),
                    None => "specialised".to_owned(),
                });
                write!(
                    f,
                    "{}<{}>",
                    family.keyword(),
                    itertools::join(component.into_iter().chain(arguments), ", ")
                )
            }
        }?;
        self.types.dimensions(self.ty).try_for_each(|size| match size {
            ArraySize::Known(size) => write!(f, "[{size}]"),
            ArraySize::Specialized { default, .. } => write!(f, "[specialised, {default} by default]"),
            ArraySize::Implicit | ArraySize::Runtime => f.write_str("[]"),
        })
    }
}
