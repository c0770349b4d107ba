//! Sets of scalar types and of texture shapes, and the versions that have each.

use super::vocabulary::*;
use crate::language::Extension::*;
use crate::language::{Availability, Dialect, Feature, Language};
use crate::types::{Dim, Image, Opaque, Scalar, Type};

/// A set of [`Scalar`], as bits.
pub(super) type Scalars = u32;

pub(super) const fn only(scalar: Scalar) -> Scalars {
    1 << scalar as u32
}

pub(super) const B: Scalars = only(Scalar::Bool);
pub(super) const I8: Scalars = only(Scalar::Int8);
pub(super) const U8: Scalars = only(Scalar::Uint8);
pub(super) const I16: Scalars = only(Scalar::Int16);
pub(super) const U16: Scalars = only(Scalar::Uint16);
pub(super) const I32: Scalars = only(Scalar::Int);
pub(super) const U32: Scalars = only(Scalar::Uint);
pub(super) const I64: Scalars = only(Scalar::Int64);
pub(super) const U64: Scalars = only(Scalar::Uint64);
pub(super) const F16: Scalars = only(Scalar::Float16);
pub(super) const F32: Scalars = only(Scalar::Float);
pub(super) const F64: Scalars = only(Scalar::Double);
pub(super) const SIGNED: Scalars = I8 | I16 | I32 | I64;
pub(super) const INTEGERS: Scalars = SIGNED | U8 | U16 | U32 | U64;
pub(super) const FLOATS: Scalars = F16 | F32 | F64;
pub(super) const NUMBERS: Scalars = INTEGERS | FLOATS;
/// What the `g` of `gsampler2D` stands for.
pub(super) const TEXELS: Scalars = F32 | I32 | U32;

/// A set of the shapes in [`SHAPES`], as bits.
pub(super) type Shapes = u32;

macro_rules! shapes {
    ($($bit:literal $name:ident: $dim:ident $($flag:ident)*, $availability:expr;)*) => {
        $(pub(super) const $name: Shapes = 1 << $bit;)*

        /// Each shape, with `float` texels, and the versions that have samplers of it.
        pub(super) static SHAPES: &[(Image, Availability)] = &[$(({
            let shape = Image::new(Scalar::Float, Dim::$dim);
            $(let shape = Image { $flag: true, ..shape };)*
            shape
        }, $availability)),*];
    };
}

const RECTANGLES: Availability = desktop(140).or(&[ARB_texture_rectangle, EXT_gpu_shader4]);
const ARRAYS: Availability = V130.or(&[EXT_texture_array, EXT_gpu_shader4]);
const ARRAYS_1D: Availability = desktop(130).or(ARRAYS.extensions);
const CUBE_ARRAYS: Availability =
    since(400, 320).or(&[ARB_texture_cube_map_array, EXT_texture_cube_map_array, OES_texture_cube_map_array]);

shapes! {
    0 D2: D2, ALWAYS;
    1 CUBE: Cube, ALWAYS;
    2 D3: D3, since(110, 300).or(&[OES_texture_3D]);
    3 D2_ARRAY: D2 arrayed, ARRAYS;
    4 D2_SHADOW: D2 shadow, since(110, 300).or(&[EXT_shadow_samplers]);
    5 D2_ARRAY_SHADOW: D2 arrayed shadow, ARRAYS;
    6 CUBE_SHADOW: Cube shadow, V130.or(&[EXT_gpu_shader4]);
    7 CUBE_ARRAY: Cube arrayed, CUBE_ARRAYS;
    8 CUBE_ARRAY_SHADOW: Cube arrayed shadow, CUBE_ARRAYS;
    9 D1: D1, DESKTOP;
    10 D1_ARRAY: D1 arrayed, ARRAYS_1D;
    11 D1_SHADOW: D1 shadow, DESKTOP;
    12 D1_ARRAY_SHADOW: D1 arrayed shadow, ARRAYS_1D;
    13 RECT: Rect, RECTANGLES;
    14 RECT_SHADOW: Rect shadow, RECTANGLES;
    15 BUFFER: Buffer, since(140, 320).or(&[EXT_texture_buffer, OES_texture_buffer, EXT_gpu_shader4]);
    16 MS: D2 multisampled, since(150, 310).or(&[ARB_texture_multisample]);
    17 MS_ARRAY: D2 multisampled arrayed,
        since(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]);
    18 EXTERNAL: External, with(&[OES_EGL_image_external, OES_EGL_image_external_essl3]);
    19 YUV: ExternalYuv, with(&[EXT_YUV_target]);
}

/// The place of an image's shape in [`SHAPES`].
pub(super) fn shape_index(image: Image) -> Option<usize> {
    SHAPES.iter().position(|(shape, _)| *shape == Image { scalar: Scalar::Float, ..image })
}

/// All that a language needs in order to compute with a built-in type. Arrays and structs need nothing.
pub(crate) fn type_requirements(ty: Type) -> impl Iterator<Item = &'static Availability> {
    const VULKAN: &Availability = &ALWAYS.only(Dialect::Vulkan);
    const WIDE_TEXELS: &Availability = &with(&[EXT_shader_image_int64]);
    let shape = |image| shape_index(image).map(|index| &SHAPES[index].1);
    let requirements = match ty {
        Type::Scalar(scalar) | Type::Vector(scalar, _) => [scalar_requirement(scalar), None],
        Type::Matrix(scalar, columns, rows) => {
            [scalar_requirement(scalar), (columns != rows).then(|| Feature::NonSquareMatrices.availability())]
        }
        Type::Opaque(Opaque::Sampler(image)) => {
            [shape(image), (image.scalar != Scalar::Float).then(|| Feature::UnsignedIntegers.availability())]
        }
        Type::Opaque(Opaque::Texture(image)) => [shape(image), Some(VULKAN)],
        Type::Opaque(Opaque::Image(image)) if image.scalar.bits() == 64 => [Some(&IMAGES), Some(WIDE_TEXELS)],
        Type::Opaque(Opaque::Image(image)) if image.multisampled => [Some(&IMAGES), Some(&DESKTOP)],
        Type::Opaque(Opaque::Image(image)) => {
            // The extension that brings images to old desktop versions brings every shape of them.
            const CUBES: &Availability = &since(130, 320).or(CUBE_ARRAYS.extensions);
            [Some(&IMAGES), if image.dim == Dim::Cube && image.arrayed { Some(CUBES) } else { shape(image) }]
        }
        Type::Opaque(Opaque::SubpassInput { .. } | Opaque::SamplerState { .. }) => [Some(VULKAN), None],
        Type::Opaque(Opaque::AtomicCounter) => [Some(&COUNTERS), None],
        Type::Opaque(Opaque::AccelerationStructure) => [Some(&ANY_RAYS), None],
        Type::Opaque(Opaque::RayQuery) => [Some(&RAY_QUERY), None],
        _ => [None, None],
    };
    requirements.into_iter().flatten()
}

fn scalar_requirement(scalar: Scalar) -> Option<&'static Availability> {
    let feature = match scalar {
        Scalar::Int64 | Scalar::Uint64 => return Some(&INT64),
        Scalar::Uint => Feature::UnsignedIntegers,
        Scalar::Double => Feature::Doubles,
        Scalar::Int8 | Scalar::Uint8 => Feature::Int8Arithmetic,
        Scalar::Int16 | Scalar::Uint16 => Feature::Int16Arithmetic,
        Scalar::Float16 => Feature::Float16Arithmetic,
        _ => return None,
    };
    Some(feature.availability())
}

pub(crate) fn type_is_available(ty: Type, language: &Language) -> bool {
    type_requirements(ty).all(|requirement| requirement.allows(language))
}
