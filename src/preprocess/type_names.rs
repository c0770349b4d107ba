//! The keywords that name types. Each is a prefix, a stem and a shape: `u` `sampler` `2DArray`.

use super::keywords::{ALWAYS, ES_300, Row, row, since};
use crate::language::Extension::*;
use crate::language::{Availability, Dialect};
use crate::types::{Dim, Image, Opaque, Scalar, Type};

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

pub(super) const UNSIGNED: Availability = since(130, 300).or(&[EXT_gpu_shader4]);
pub(super) const DOUBLE: Availability = desktop(400).or(&[
    ARB_gpu_shader_fp64,
    ARB_vertex_attrib_64bit,
    EXT_shader_explicit_arithmetic_types_float64,
]);
pub(super) const INT_64: Availability =
    Availability::with(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);
pub(super) const INT_16: Availability = Availability::with(&[EXT_shader_explicit_arithmetic_types_int16]);
pub(super) const FLOAT_16: Availability = Availability::with(&[EXT_shader_explicit_arithmetic_types_float16]);
/// Where each small float exists.
pub(super) fn small_float_row(scalar: Scalar) -> Row {
    macro_rules! rows {
        ($($scalar:ident)*) => {
            match scalar {
                $(Scalar::$scalar => row!(Availability::with(&const { [Scalar::$scalar.extension().unwrap()] })),)*
                _ => row!(ALWAYS),
            }
        };
    }
    rows!(BFloat16 E5m2 E4m3 E3m2 E2m3 E2m1 Ue8m0 Mxint8)
}

fn small_float(text: &str) -> Option<(Type, Row)> {
    Scalar::ALL[Scalar::BFloat16 as usize..].iter().find_map(|scalar| {
        let ty = match text.strip_prefix(scalar.prefix()).map(str::as_bytes) {
            _ if text == scalar.name() => Type::Scalar(*scalar),
            Some([b'v', b'e', b'c', size @ b'2'..=b'4']) => Type::Vector(*scalar, size - b'0'),
            _ => return None,
        };
        Some((ty, small_float_row(*scalar)))
    })
}

const VULKAN: Row = row!(since(140, 310).only(Dialect::Vulkan));

pub(super) fn type_keyword(text: &str) -> Option<(Type, Row)> {
    const RAY_QUERY: Row = row!(Availability::with(&[EXT_ray_query]));
    const TILES: Row = row!(Availability::with(&[EXT_shader_tile_image]));
    let opaque = |opaque: Opaque, row: Row| Some((Type::Opaque(opaque), row));
    let external = |dim: Dim| Opaque::Sampler(Image::new(Scalar::Float, dim));
    match text {
        "void" => Some((Type::Void, row!(ALWAYS))),
        "bool" => Some((Type::BOOL, row!(ALWAYS))),
        "int" => Some((Type::INT, row!(ALWAYS))),
        "float" => Some((Type::FLOAT, row!(ALWAYS))),
        "uint" => Some((Type::UINT, row!(UNSIGNED))),
        "double" => Some((Type::Scalar(Scalar::Double), row!(DOUBLE, ALWAYS))),
        "atomic_uint" => {
            opaque(Opaque::AtomicCounter, row!(since(420, 310).or(&[ARB_shader_atomic_counters]), ES_300))
        }
        "sampler" => opaque(Opaque::SamplerState { shadow: false }, VULKAN),
        "samplerShadow" => opaque(Opaque::SamplerState { shadow: true }, VULKAN),
        "samplerExternalOES" => opaque(
            external(Dim::External),
            row!(Availability::with(&[OES_EGL_image_external, OES_EGL_image_external_essl3])),
        ),
        "__samplerExternal2DY2YEXT" => {
            opaque(external(Dim::ExternalYuv), row!(Availability::with(&[EXT_YUV_target])))
        }
        "accelerationStructureEXT" => {
            opaque(Opaque::AccelerationStructure, row!(Availability::with(&[EXT_ray_query, EXT_ray_tracing])))
        }
        "hitObjectEXT" => {
            opaque(Opaque::HitObject, row!(Availability::with(&[EXT_shader_invocation_reorder])))
        }
        "attachmentEXT" => opaque(Opaque::Attachment(Scalar::Float), TILES),
        "iattachmentEXT" => opaque(Opaque::Attachment(Scalar::Int), TILES),
        "uattachmentEXT" => opaque(Opaque::Attachment(Scalar::Uint), TILES),
        "rayQueryEXT" => opaque(Opaque::RayQuery, RAY_QUERY),
        _ if text.starts_with(['b', 'f']) && text.ends_with(['t', '2', '3', '4']) => {
            compound(text).or_else(|| small_float(text))
        }
        _ => compound(text),
    }
}

fn compound(text: &str) -> Option<(Type, Row)> {
    if let Some(sized) = text.strip_suffix("_t") {
        let (stem, bits) = sized.split_at(sized.find(|c: char| c.is_ascii_digit())?);
        let letter = ["int", "uint", "float"].contains(&stem).then(|| stem.as_bytes()[0])?;
        let (scalar, row) = sized_scalar(letter, bits)?;
        return Some((Type::Scalar(scalar), row));
    }
    let (letter, rest) = match text.as_bytes().first()? {
        _ if text.starts_with("image") => (0, text),
        letter @ (b'b' | b'i' | b'u' | b'd' | b'f') => (*letter, &text[1..]),
        b'v' | b'm' | b's' | b't' => (0, text),
        _ => return None,
    };
    let (bits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let (scalar, row) = match (letter, bits) {
        (0, "") => (Scalar::Float, row!(ALWAYS)),
        (b'b', "") => (Scalar::Bool, row!(ALWAYS)),
        (b'i', "") => (Scalar::Int, row!(ALWAYS)),
        (b'u', "") => (Scalar::Uint, row!(UNSIGNED)),
        (b'd', "") if rest.starts_with("vec") => (Scalar::Double, row!(DOUBLE, ALWAYS)),
        (b'd', "") => (Scalar::Double, row!(DOUBLE)),
        _ => sized_scalar(letter, bits)?,
    };
    match *rest.as_bytes() {
        [b'v', b'e', b'c', size @ b'2'..=b'4'] => Some((Type::Vector(scalar, size - b'0'), row)),
        [b'm', b'a', b't', size @ b'2'..=b'4'] if scalar.is_float() => {
            Some((Type::Matrix(scalar, size - b'0', size - b'0'), row))
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if scalar.is_float() => {
            let row = if letter == 0 { row!(since(120, 300)) } else { row };
            Some((Type::Matrix(scalar, columns - b'0', rows - b'0'), row))
        }
        _ => {
            let (opaque, row) = match scalar {
                Scalar::Float | Scalar::Int | Scalar::Uint if bits.is_empty() => opaque(scalar, rest)?,
                Scalar::Int64 | Scalar::Uint64 => {
                    let image =
                        image_shape(scalar, rest.strip_prefix("image")?).filter(|image| !image.shadow)?;
                    (Opaque::Image(image), row!(Availability::with(&[EXT_shader_image_int64])))
                }
                _ => return None,
            };
            Some((Type::Opaque(opaque), row))
        }
    }
}

fn sized_scalar(letter: u8, bits: &str) -> Option<(Scalar, Row)> {
    const BYTE: Row =
        row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage]));
    const SHORT: Row =
        row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage]));
    const HALF: Row =
        row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_float16, EXT_shader_16bit_storage]));
    const INT_32: Row = row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_int32]));
    Some(match (letter, bits) {
        (b'i', "8") => (Scalar::Int8, BYTE),
        (b'u', "8") => (Scalar::Uint8, BYTE),
        (b'i', "16") => (Scalar::Int16, SHORT),
        (b'u', "16") => (Scalar::Uint16, SHORT),
        (b'i', "32") => (Scalar::Int, INT_32),
        (b'u', "32") => (Scalar::Uint, INT_32),
        (b'i', "64") => (Scalar::Int64, row!(INT_64)),
        (b'u', "64") => (Scalar::Uint64, row!(INT_64)),
        (b'f', "16") => (Scalar::Float16, HALF),
        (b'f', "32") => {
            (Scalar::Float, row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_float32])))
        }
        (b'f', "64") => {
            (Scalar::Double, row!(Availability::with(&[EXT_shader_explicit_arithmetic_types_float64])))
        }
        _ => return None,
    })
}

fn opaque(scalar: Scalar, text: &str) -> Option<(Opaque, Row)> {
    let unshadowed = |shape: &str| image_shape(scalar, shape).filter(|image| !image.shadow);
    if let Some(shape) = text.strip_prefix("sampler") {
        image_shape(scalar, shape).map(|image| (Opaque::Sampler(image), sampler_row(image)))
    } else if let Some(shape) = text.strip_prefix("image") {
        unshadowed(shape).map(|image| (Opaque::Image(image), image_row(image)))
    } else if let Some(shape) = text.strip_prefix("texture") {
        unshadowed(shape).map(|image| (Opaque::Texture(image), VULKAN))
    } else {
        let samples = text.strip_prefix("subpassInput").filter(|rest| matches!(*rest, "" | "MS"))?;
        Some((Opaque::SubpassInput { scalar, multisampled: !samples.is_empty() }, VULKAN))
    }
}

fn image_shape(scalar: Scalar, text: &str) -> Option<Image> {
    let (text, shadow) = text.strip_suffix("Shadow").map_or((text, false), |rest| (rest, true));
    let (dim, arrayed, multisampled) = match text {
        "1D" => (Dim::D1, false, false),
        "2D" => (Dim::D2, false, false),
        "Cube" => (Dim::Cube, false, false),
        "2DRect" => (Dim::Rect, false, false),
        "1DArray" => (Dim::D1, true, false),
        "2DArray" => (Dim::D2, true, false),
        "CubeArray" => (Dim::Cube, true, false),
        _ if shadow => return None,
        "3D" => (Dim::D3, false, false),
        "Buffer" => (Dim::Buffer, false, false),
        "2DMS" => (Dim::D2, false, true),
        "2DMSArray" => (Dim::D2, true, true),
        _ => return None,
    };
    (!shadow || scalar == Scalar::Float).then_some(Image { scalar, dim, arrayed, multisampled, shadow })
}

fn sampler_row(image: Image) -> Row {
    let float = image.scalar == Scalar::Float;
    match (image.dim, image.arrayed) {
        (_, false) if image.multisampled => row!(since(150, 310).or(&[ARB_texture_multisample]), ES_300),
        (_, true) if image.multisampled => {
            row!(
                since(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]),
                ES_300
            )
        }
        (Dim::Cube, true) => row!(
            since(400, 320).or(&[
                ARB_texture_cube_map_array,
                EXT_texture_cube_map_array,
                OES_texture_cube_map_array
            ]),
            Availability::es(310)
        ),
        (Dim::Buffer, _) => row!(
            since(140, 320).or(&[EXT_gpu_shader4, EXT_texture_buffer, OES_texture_buffer]),
            since(130, 300)
        ),
        (Dim::Rect, _) if float => row!(desktop(140).or(&[ARB_texture_rectangle]), ALWAYS),
        (Dim::Rect, _) => row!(desktop(140).or(&[EXT_gpu_shader4]), ES_300),
        (Dim::D1, false) if float => row!(desktop(110), ALWAYS),
        (Dim::D1, true) if float => row!(desktop(130).or(&[EXT_texture_array, EXT_gpu_shader4]), ES_300),
        (Dim::D1, _) => row!(desktop(130).or(&[EXT_gpu_shader4]), ES_300),
        (Dim::D2, true) if float => row!(since(130, 300).or(&[EXT_texture_array, EXT_gpu_shader4])),
        (Dim::D2, false) if image.shadow => row!(since(110, 300).or(&[EXT_shadow_samplers]), ALWAYS),
        (Dim::D3, _) if float => row!(since(110, 300).or(&[OES_texture_3D]), ALWAYS),
        _ if float && !image.shadow => row!(ALWAYS),
        _ => row!(since(130, 300).or(&[EXT_gpu_shader4])),
    }
}

fn image_row(image: Image) -> Row {
    const RESERVED: Availability = since(130, 300);
    match (image.dim, image.arrayed) {
        _ if image.multisampled => {
            row!(desktop(420).or(&[ARB_shader_image_load_store]), Availability::es(310))
        }
        (Dim::D1 | Dim::Rect, _) => row!(desktop(420).or(&[ARB_shader_image_load_store]), RESERVED),
        (Dim::Buffer, _) => {
            row!(
                since(420, 320).or(&[ARB_shader_image_load_store, EXT_texture_buffer, OES_texture_buffer]),
                RESERVED
            )
        }
        (Dim::Cube, true) => row!(
            since(420, 320).or(&[
                ARB_shader_image_load_store,
                EXT_texture_cube_map_array,
                OES_texture_cube_map_array
            ]),
            Availability::es(310)
        ),
        _ => row!(since(420, 310).or(&[ARB_shader_image_load_store]), RESERVED),
    }
}
