//! Types, qualifiers, constant values, conversions and memory layout.

mod class;
mod conversion;
mod feedback;
pub(crate) mod generic;
pub(crate) mod memory;
pub(crate) mod natural;
mod opaque;
mod qualifiers;
mod scalar;
pub(crate) mod small_floats;
mod table;
mod ty;
mod value;

pub(crate) use class::{CLASSES, Class};
pub(crate) use conversion::Conversions;
pub(crate) use generic::Family;
pub(crate) use opaque::{Dim, Image, Opaque};
pub(crate) use qualifiers::{Direction, Layout, Precision, QualifierFlags, Qualifiers, Storage};
pub(crate) use scalar::Scalar;
pub(crate) use table::{ArrayId, ArraySize, Member, SizeId, Struct, StructId, SubroutineId, Types};
pub(crate) use ty::Type;
pub(crate) use value::{Constant, Value};
