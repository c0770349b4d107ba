//! The short words in which the tables are written.

use crate::language::Dialect::OpenGl;
use crate::language::Extension::{self, *};
use enumset::enum_set;
pub(super) use enumset::{enum_set_complement as all_but, enum_set_union as union};

use crate::language::{Availability, Stage, Stages};
use crate::types::{Scalar, Type};

pub(super) const BOOL: Type = Type::BOOL;
pub(super) const INT: Type = Type::INT;
pub(super) const UINT: Type = Type::UINT;
pub(super) const FLOAT: Type = Type::FLOAT;
pub(super) const UINT64: Type = Type::Scalar(Scalar::Uint64);
pub(super) const VEC2: Type = Type::VEC2;
pub(super) const VEC3: Type = Type::VEC3;
pub(super) const VEC4: Type = Type::VEC4;
pub(super) const IVEC2: Type = Type::Vector(Scalar::Int, 2);
pub(super) const IVEC3: Type = Type::Vector(Scalar::Int, 3);
pub(super) const UVEC3: Type = Type::Vector(Scalar::Uint, 3);
pub(super) const UVEC4: Type = Type::Vector(Scalar::Uint, 4);
pub(super) const MAT3: Type = Type::Matrix(Scalar::Float, 3, 3);
pub(super) const MAT4: Type = Type::Matrix(Scalar::Float, 4, 4);

pub(super) const V: Stages = enum_set!(Stage::Vertex);
pub(super) const TC: Stages = enum_set!(Stage::TessControl);
pub(super) const TE: Stages = enum_set!(Stage::TessEvaluation);
pub(super) const G: Stages = enum_set!(Stage::Geometry);
pub(super) const F: Stages = enum_set!(Stage::Fragment);
pub(super) const C: Stages = enum_set!(Stage::Compute);
pub(super) const V_TE_G: Stages = union!(V, TE, G);
pub(super) const ALL: Stages = Stages::all();

pub(super) const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

pub(super) const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

pub(super) const fn es(version: u16) -> Availability {
    Availability::es(version)
}

pub(super) const fn with(extensions: &'static [Extension]) -> Availability {
    Availability::with(extensions)
}

pub(super) const ALWAYS: Availability = Availability::ALWAYS;
pub(super) const DESKTOP: Availability = desktop(110);
pub(super) const FIXED_FUNCTION: Availability = DESKTOP.until_core(140).only(OpenGl);
pub(super) const IMAGES: Availability = since(420, 310).or(&[ARB_shader_image_load_store]);
pub(super) const COUNTERS: Availability = since(420, 310).or(&[ARB_shader_atomic_counters]);
pub(super) const COMPUTE: Availability = since(430, 310).or(&[ARB_compute_shader]);
pub(super) const SCOPES: Availability = with(&[KHR_memory_scope_semantics]);
pub(super) const RAY_QUERY: Availability = with(&[EXT_ray_query]);
pub(super) const V130: Availability = since(130, 300);
pub(super) const SHADER4: Availability = with(&[EXT_gpu_shader4]);
pub(super) const INT64: Availability =
    with(&[ARB_gpu_shader_int64, EXT_shader_explicit_arithmetic_types_int64]);
