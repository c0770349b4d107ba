//! The notation of the tables. Patterns have the specification's names: `genType` is the row's scalar type
//! at each of the row's sizes.

#![allow(non_upper_case_globals)]

pub(super) use crate::builtins::pattern::{Component, Domain, Extent, Formal, HandleKind, Sizes};
pub(super) use crate::builtins::shapes::*;
pub(super) use crate::builtins::vocabulary::*;
pub(super) use crate::builtins::{FunctionRow, Op};
pub(super) use crate::language::Availability;
pub(super) use crate::language::Dialect::{OpenGl, Vulkan};
pub(super) use crate::language::Extension::*;
pub(super) use crate::types::{Opaque, Scalar, Type};

pub(super) const fn vec(of: Scalar, size: u8) -> Formal {
    Formal::Exact(Type::vector(of, size))
}

/// That scalar at the first size.
pub(super) const fn gen_of(of: Scalar) -> Formal {
    Formal::Vector(Component::Fixed(of), Extent::First)
}

/// The scalar variable at a fixed size.
pub(super) const fn gvec(size: u8) -> Formal {
    Formal::Vector(Component::Variable, Extent::Fixed(size))
}

/// An integer type with the sign of the scalar variable.
pub(super) const fn resized(bits: u32, size: u8) -> Formal {
    Formal::Vector(Component::Resized(bits), Extent::Fixed(size))
}

pub(super) const genType: Formal = Formal::Vector(Component::Variable, Extent::First);
pub(super) const genBType: Formal = gen_of(Scalar::Bool);
pub(super) const genIType: Formal = gen_of(Scalar::Int);
pub(super) const scalar: Formal = gvec(1);
pub(super) const mat: Formal = Formal::Matrix(Extent::First, Extent::Second);
pub(super) const void: Formal = Formal::Exact(Type::Void);
pub(super) const bool: Formal = vec(Scalar::Bool, 1);
pub(super) const int: Formal = vec(Scalar::Int, 1);
pub(super) const uint: Formal = vec(Scalar::Uint, 1);
pub(super) const float: Formal = vec(Scalar::Float, 1);
pub(super) const vec2: Formal = vec(Scalar::Float, 2);
pub(super) const vec3: Formal = vec(Scalar::Float, 3);
pub(super) const vec4: Formal = vec(Scalar::Float, 4);
pub(super) const uvec2: Formal = vec(Scalar::Uint, 2);
pub(super) const uvec4: Formal = vec(Scalar::Uint, 4);

const fn sized(scalars: Scalars, sizes: Sizes) -> Domain {
    Domain { scalars, sizes, handles: None }
}

/// A row that is one overload.
pub(super) const ONE: Domain = scalars(F32);

pub(super) const fn scalars(set: Scalars) -> Domain {
    sized(set, Sizes::Unused)
}

pub(super) const fn any(set: Scalars) -> Domain {
    sized(set, Sizes::ScalarsAndVectors)
}

pub(super) const fn vectors(set: Scalars) -> Domain {
    sized(set, Sizes::Vectors)
}

pub(super) const MATRICES: Domain = sized(FLOATS, Sizes::Matrices);
pub(super) const SQUARES: Domain = sized(FLOATS, Sizes::Squares);

pub(super) const fn handles(kind: HandleKind, set: Scalars, shapes: Shapes) -> Domain {
    Domain { handles: Some((kind, shapes)), ..scalars(set) }
}

pub(super) const fn samplers(shapes: Shapes) -> Domain {
    handles(HandleKind::Sampler, TEXELS, shapes)
}

impl Domain {
    /// For a lookup, which has a size: that of its coordinate.
    pub(super) const fn at_coordinates(self) -> Domain {
        Domain { sizes: Sizes::ScalarsAndVectors, ..self }
    }
}

/// Rows, in groups that share versions and stages. A name follows an operation where it is not the
/// operation's own.
macro_rules! functions {
    ($($availability:expr, $stages:expr => {
        $($($op:ident $($name:literal)?),+: $domain:expr, $parameters:tt -> $result:expr;)*
    })*) => {
        &[$($($(FunctionRow {
            name: name!($op $($name)?),
            op: Op::$op,
            availability: $availability,
            stages: $stages,
            domain: $domain,
            parameters: &$parameters,
            result: $result,
        },)+)*)*]
    };
}

/// Texture lookups, each with the shapes that it takes. Those that find their own level of detail get a
/// further row with a bias, for the stages that have derivatives.
macro_rules! lookups {
    ($($availability:expr, $stages:expr, $scalars:expr => {
        $($op:ident: $($($name:literal)? ($shapes:expr)),+;)*
    })*) => {
        &[$($($(FunctionRow {
            name: name!($op $($name)?),
            op: Op::$op,
            availability: $availability,
            stages: $stages,
            domain: handles(HandleKind::Sampler, $scalars, $shapes).at_coordinates(),
            parameters: &[Formal::Arguments],
            result: Formal::Texel,
        },)+)*)*]
    };
}

macro_rules! name {
    ($op:ident) => {
        Op::$op.name()
    };
    ($op:ident $name:literal) => {
        $name
    };
}

pub(super) use {functions, lookups, name};
