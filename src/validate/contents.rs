//! What a type holds, at any depth. Most rules about types ask only that.

use super::Checker;
use crate::support::deeper;
use crate::types::{ArraySize, Family, Opaque, Scalar, StructId, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Contents: u32 {
        const BOOL = 1;
        const INTEGER = 1 << 1;
        const DOUBLE = 1 << 2;
        const INT64 = 1 << 3;
        const INT8 = 1 << 4;
        const INT16 = 1 << 5;
        const FLOAT16 = 1 << 6;
        const MATRIX = 1 << 7;
        const ARRAY = 1 << 8;
        /// An array whose size is implicit, or known only at run time.
        const UNSIZED = 1 << 9;
        const STRUCT = 1 << 10;
        const REFERENCE = 1 << 11;
        /// Anything that has a value in memory.
        const TRANSPARENT = 1 << 12;
        const SAMPLER = 1 << 13;
        const IMAGE = 1 << 14;
        const COUNTER = 1 << 15;
        /// A separate texture or sampler, a subpass input or an acceleration structure.
        const DESCRIPTOR = 1 << 16;
        /// A ray query or a hit object.
        const RAY_QUERY = 1 << 17;
        /// An array whose size depends on a specialisation constant.
        const SPECIALIZED = 1 << 18;

        /// A cooperative matrix, or a tensor layout or view.
        const COOPERATIVE = 1 << 19;
        const LONG_VECTOR = 1 << 20;
        const SMALL_FLOAT = 1 << 21;
        const SUB_BYTE = 1 << 22;

        /// What `GL_ARB_bindless_texture` makes into values.
        const HANDLE = Self::SAMPLER.bits() | Self::IMAGE.bits();
        const OPAQUE = 0b11111 << 13;
        const WIDE = Self::DOUBLE.bits() | Self::INT64.bits();
    }
}

fn of_scalar(scalar: Scalar) -> Contents {
    Contents::TRANSPARENT
        | match scalar {
            Scalar::Bool => Contents::BOOL,
            Scalar::Int8 | Scalar::Uint8 => Contents::INTEGER | Contents::INT8,
            Scalar::Int16 | Scalar::Uint16 => Contents::INTEGER | Contents::INT16,
            Scalar::Int | Scalar::Uint => Contents::INTEGER,
            Scalar::Int64 | Scalar::Uint64 => Contents::INTEGER | Contents::INT64,
            Scalar::Float16 => Contents::FLOAT16,
            Scalar::Float => Contents::empty(),
            Scalar::Double => Contents::DOUBLE,
            _ if scalar.bits() < 8 => Contents::SMALL_FLOAT | Contents::SUB_BYTE,
            _ => Contents::SMALL_FLOAT,
        }
}

impl Checker<'_> {
    pub fn contents(&mut self, ty: Type) -> Contents {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => of_scalar(scalar),
            Type::Matrix(scalar, ..) => of_scalar(scalar) | Contents::MATRIX,
            Type::Opaque(Opaque::Sampler(_)) => Contents::SAMPLER,
            Type::Opaque(Opaque::Image(_)) => Contents::IMAGE,
            Type::Opaque(Opaque::AtomicCounter) => Contents::COUNTER,
            Type::Opaque(Opaque::RayQuery | Opaque::HitObject) => Contents::RAY_QUERY,
            Type::Generic(Family::LongVector, scalar, _) => of_scalar(scalar) | Contents::LONG_VECTOR,
            Type::Generic(Family::Spirv, ..) => Contents::empty(),
            Type::Generic(..) => Contents::COOPERATIVE,
            Type::Opaque(_) => Contents::DESCRIPTOR,
            Type::Array(_) => {
                let types = &self.ast.types;
                let sizes = types.dimensions(ty).map(|size| match size {
                    ArraySize::Known(_) => Contents::ARRAY,
                    ArraySize::Implicit | ArraySize::Runtime => Contents::ARRAY | Contents::UNSIZED,
                    ArraySize::Specialized { .. } => Contents::ARRAY | Contents::SPECIALIZED,
                });
                sizes.collect::<Contents>() | self.contents(types.innermost(ty))
            }
            Type::Struct(id) => Contents::STRUCT | self.member_contents(id),
            Type::Reference(_) => Contents::REFERENCE | Contents::TRANSPARENT,
            Type::Void | Type::Subroutine(_) | Type::String | Type::Function => Contents::empty(),
        }
    }

    /// Remembered, since structs that each hold two of the one before would take exponential time.
    pub fn member_contents(&mut self, id: StructId) -> Contents {
        let types = &self.ast.types;
        self.struct_contents.resize(types.struct_count(), None);
        if let Some(known) = self.struct_contents[id.0 as usize] {
            return known;
        }
        let contents = deeper(|| types[id].members.iter().map(|member| self.contents(member.ty)).collect());
        self.struct_contents[id.0 as usize] = Some(contents);
        contents
    }
}
