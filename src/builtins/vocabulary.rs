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
pub(super) const MAT4X3: Type = Type::Matrix(Scalar::Float, 4, 3);
pub(super) const MAT3X4: Type = Type::Matrix(Scalar::Float, 3, 4);
pub(super) const UVEC2: Type = Type::Vector(Scalar::Uint, 2);
pub(super) const MAT4: Type = Type::Matrix(Scalar::Float, 4, 4);

pub(super) const V: Stages = enum_set!(Stage::Vertex);
pub(super) const TC: Stages = enum_set!(Stage::TessControl);
pub(super) const TE: Stages = enum_set!(Stage::TessEvaluation);
pub(super) const G: Stages = enum_set!(Stage::Geometry);
pub(super) const F: Stages = enum_set!(Stage::Fragment);
pub(super) const C: Stages = enum_set!(Stage::Compute);
pub(super) const TASK: Stages = enum_set!(Stage::Task);
pub(super) const MESH: Stages = enum_set!(Stage::Mesh);
/// The stages that run in work groups.
pub(super) const GROUPS: Stages = union!(C, TASK, MESH);
pub(super) const RASTER: Stages = union!(V, TC, TE, G, MESH, F);
pub(super) const RGEN: Stages = enum_set!(Stage::RayGeneration);
pub(super) const RINT: Stages = enum_set!(Stage::Intersection);
pub(super) const AHIT: Stages = enum_set!(Stage::AnyHit);
pub(super) const HITS: Stages = enum_set!(Stage::AnyHit | Stage::ClosestHit);
/// The stages that look at one primitive, and those that have a ray.
pub(super) const AT_PRIMITIVE: Stages = union!(RINT, HITS);
pub(super) const ON_RAY: Stages =
    enum_set!(Stage::Intersection | Stage::AnyHit | Stage::ClosestHit | Stage::Miss);
pub(super) const TRACERS: Stages = enum_set!(Stage::RayGeneration | Stage::ClosestHit | Stage::Miss);
pub(super) const CALLERS: Stages =
    enum_set!(Stage::RayGeneration | Stage::ClosestHit | Stage::Miss | Stage::Callable);
pub(super) const RAYS: Stages = union!(CALLERS, ON_RAY);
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
pub(super) const RAY_TRACING: Availability = with(&[EXT_ray_tracing]);
pub(super) const ANY_RAYS: Availability = with(&[EXT_ray_query, EXT_ray_tracing]);
pub(super) const MESHES: Availability = with(&[EXT_mesh_shader]);
pub(super) const COOPERATIVE: Availability = with(&[KHR_cooperative_matrix]);
pub(super) const COOPERATIVE_NV: Availability = with(&[NV_cooperative_matrix2]);
pub(super) const COOPERATIVE_EXT: Availability = with(&[EXT_cooperative_matrix_maintenance1]);
pub(super) const V130: Availability = since(130, 300);
pub(super) const SHADER4: Availability = with(&[EXT_gpu_shader4]);
pub(super) const INT64: Availability =
    with(&[ARB_gpu_shader_int64, EXT_shader_explicit_arithmetic_types_int64]);
