//! The type of a value.

use super::generic::{ArgumentsId, Family};
use super::{ArrayId, Opaque, Scalar, StructId, SubroutineId};

/// Built-in types describe themselves, so static tables can hold them and passes can match on them.
/// Arrays and structs are keys into [`Types`](super::Types). Equal types compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Scalar(Scalar),
    /// Of 2 to 4 components.
    Vector(Scalar, u8),
    /// Columns, then rows, as in `mat2x3`.
    Matrix(Scalar, u8, u8),
    Opaque(Opaque),
    Array(ArrayId),
    /// A struct or an interface block.
    Struct(StructId),
    /// A pointer to a `buffer_reference` block.
    Reference(StructId),
    Subroutine(SubroutineId),
    /// A type with arguments. The scalar is `bool` for a family that has no components.
    Generic(Family, Scalar, ArgumentsId),
    /// The format of `debugPrintfEXT`.
    String,
    /// A function that a built-in calls back.
    Function,
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const UINT: Type = Type::Scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::Scalar(Scalar::Float);
    pub const VEC2: Type = Type::Vector(Scalar::Float, 2);
    pub const VEC3: Type = Type::Vector(Scalar::Float, 3);
    pub const VEC4: Type = Type::Vector(Scalar::Float, 4);

    /// A vector, or the scalar itself for size 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Type {
        if size == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, size) }
    }

    /// The component type of a scalar, vector or matrix.
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with other components.
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        match self {
            Type::Scalar(_) => Type::Scalar(scalar),
            Type::Vector(_, size) => Type::Vector(scalar, size),
            Type::Matrix(_, columns, rows) => Type::Matrix(scalar, columns, rows),
            Type::Generic(family, _, arguments) if family.has_components() => {
                Type::Generic(family, scalar, arguments)
            }
            other => other,
        }
    }

    /// The size of a vector, and 1 for a scalar.
    pub const fn width(self) -> Option<u8> {
        match self {
            Type::Scalar(_) => Some(1),
            Type::Vector(_, size) => Some(size),
            _ => None,
        }
    }

    pub const fn is_scalar(self) -> bool {
        matches!(self, Type::Scalar(_))
    }

    pub const fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    pub const fn is_matrix(self) -> bool {
        matches!(self, Type::Matrix(..))
    }

    pub const fn is_array(self) -> bool {
        matches!(self, Type::Array(_))
    }

    /// Whether a copy of it may mean something else, or be forbidden: an opaque type or a `spirv_type`.
    pub const fn is_handle(self) -> bool {
        matches!(self, Type::Opaque(_) | Type::Generic(Family::Spirv, ..))
    }

    pub const fn is_opaque(self) -> bool {
        matches!(self, Type::Opaque(_))
    }
}
