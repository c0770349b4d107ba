//! Types that take arguments: `vector<float, 8>`, `coopmat<...>`, tensor layouts and `spirv_type(...)`.

use smallvec::{SmallVec, smallvec};

use super::{ArraySize, Scalar, Type, Types};
use crate::language::Extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// `[length]`, which is not 2, 3 or 4 unless it can be specialised.
    LongVector,
    /// `[scope, rows, columns, use]`
    CooperativeMatrix,
    /// `[dimensions, clamp mode]`
    TensorLayout,
    /// `[dimensions, has dimensions, permutation...]`
    TensorView,
    /// `[index into Ast::intrinsics]`
    Spirv,
}

impl Family {
    pub const ALL: [Family; 5] = {
        use Family::*;
        [LongVector, CooperativeMatrix, TensorLayout, TensorView, Spirv]
    };

    pub fn keyword(self) -> &'static str {
        ["vector", "coopmat", "tensorLayoutNV", "tensorViewNV", "spirv_type"][self as usize]
    }

    pub const fn extension(self) -> Extension {
        match self {
            Family::LongVector => Extension::EXT_long_vector,
            Family::CooperativeMatrix => Extension::KHR_cooperative_matrix,
            Family::TensorLayout | Family::TensorView => Extension::NV_cooperative_matrix2,
            Family::Spirv => Extension::EXT_spirv_intrinsics,
        }
    }

    /// Whether its first argument is the type of its components.
    pub const fn has_components(self) -> bool {
        matches!(self, Family::LongVector | Family::CooperativeMatrix)
    }
}

/// Each is known, or depends on a specialisation constant, as the size of an array does.
pub(crate) type Arguments = SmallVec<[ArraySize; 4]>;

/// A key into [`Types`]. One known argument is held in the key itself, so that tables can name such types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArgumentsId(u32);

const INLINE: u32 = 1 << 31;

/// The index of a cooperative matrix's use among its arguments.
pub(crate) const MATRIX_USE: usize = 3;
/// `gl_MatrixUseAccumulator`
pub(crate) const ACCUMULATOR: u32 = 2;

impl Type {
    pub const fn long_vector(scalar: Scalar, length: u32) -> Type {
        Type::Generic(Family::LongVector, scalar, ArgumentsId(INLINE | length))
    }

    /// The `spirv_type` that an entry of `Ast::intrinsics` describes.
    pub const fn spirv(intrinsic: u32) -> Type {
        Type::Generic(Family::Spirv, Scalar::Bool, ArgumentsId(INLINE | intrinsic))
    }

    pub const fn as_spirv(self) -> Option<u32> {
        match self {
            Type::Generic(Family::Spirv, _, id) => Some(id.0 - INLINE),
            _ => None,
        }
    }

    pub const fn is_generic(self) -> bool {
        matches!(self, Type::Generic(..))
    }

    pub const fn is_long_vector(self) -> bool {
        matches!(self, Type::Generic(Family::LongVector, ..))
    }

    pub const fn is_cooperative_matrix(self) -> bool {
        matches!(self, Type::Generic(Family::CooperativeMatrix, ..))
    }

    /// [`Type::scalar`], also of a long vector or a cooperative matrix.
    #[inline]
    pub const fn component(self) -> Option<Scalar> {
        match self {
            Type::Generic(family, scalar, _) if family.has_components() => Some(scalar),
            _ => self.scalar(),
        }
    }
}

impl Types {
    pub fn generic(&mut self, family: Family, scalar: Scalar, arguments: Arguments) -> Type {
        let id = match (family, &arguments[..]) {
            (Family::LongVector, [ArraySize::Known(size @ 2..=4)]) => {
                return Type::Vector(scalar, *size as u8);
            }
            (_, [ArraySize::Known(only)]) if *only < INLINE => INLINE | only,
            _ => self.arguments.insert_full(arguments).0 as u32,
        };
        Type::Generic(family, scalar, ArgumentsId(id))
    }

    /// Without the type of its components. Other types have none.
    pub fn arguments(&self, ty: Type) -> Arguments {
        match ty {
            Type::Generic(.., ArgumentsId(id)) if id >= INLINE => smallvec![ArraySize::Known(id - INLINE)],
            Type::Generic(.., ArgumentsId(id)) => self.arguments[id as usize].clone(),
            _ => Arguments::new(),
        }
    }
}
