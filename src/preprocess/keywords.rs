//! Keywords and reserved words, and the versions that have each.

use super::token::{Meaning, kind};
use super::type_names::type_keyword;
use crate::ast::{IntrinsicKind, QualifierKeyword};
use crate::language::Extension::*;
use crate::language::{Availability, Language};
use crate::types::{CLASSES, Class, Family, Precision, QualifierFlags};

#[derive(Clone, Copy, Debug)]
pub(super) struct Keyword {
    pub kind: u8,
    pub meaning: Meaning,
    /// Where it is a keyword.
    pub availability: &'static Availability,
    /// Where it cannot be a name either, even if it is no keyword.
    pub reserved: &'static Availability,
}

/// A row of a table: where a word is a keyword, and where it is reserved.
macro_rules! row {
    ($availability:expr) => {
        row!($availability, Availability::NOWHERE)
    };
    ($availability:expr, $reserved:expr) => {
        (&const { $availability }, &const { $reserved })
    };
}
pub(super) use row;

pub(super) type Row = (&'static Availability, &'static Availability);

pub(super) const ALWAYS: Availability = Availability::ALWAYS;
pub(super) const NOWHERE: Availability = Availability::NOWHERE;
pub(super) const ES_300: Availability = Availability::es(300);

pub(super) const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

/// Whether `text` is a keyword or a reserved word in `language`.
pub(crate) fn is_reserved(text: &str, language: &Language) -> bool {
    keyword(text).is_some_and(|word| word.availability.allows(language) || word.reserved.allows(language))
}

/// Where `text` is a keyword, if it is one anywhere.
pub(crate) fn keyword_availability(text: &str) -> Option<&'static Availability> {
    keyword(text).map(|word| word.availability).filter(|availability| **availability != NOWHERE)
}

pub(super) fn keyword(text: &str) -> Option<Keyword> {
    let (kind, meaning, (availability, reserved)) = if let Some((ty, row)) = type_keyword(text) {
        (kind::TYPE, Meaning::Type(ty), row)
    } else if let Some((qualifier, row)) = qualifier(text) {
        let kind = match qualifier {
            QualifierKeyword::Precision(_) => kind::PRECISION_QUALIFIER,
            QualifierKeyword::Flag(QualifierFlags::SUBROUTINE) => kind::SUBROUTINE,
            _ => kind::QUALIFIER,
        };
        (kind, Meaning::Qualifier(qualifier), row)
    } else if let Some((family, row)) = generic_type(text) {
        (kind::TYPE, Meaning::Generic(family), row)
    } else {
        let (kind, row) = other_word(text)?;
        (kind, Meaning::None, row)
    };
    Some(Keyword { kind, meaning, availability, reserved })
}

const RAYS: Row = row!(Availability::with(&[EXT_ray_tracing]));
const MESHES: Row = row!(Availability::with(&[EXT_mesh_shader]));
const INTRINSICS: Row = row!(Availability::with(&[EXT_spirv_intrinsics]));

fn generic_type(text: &str) -> Option<(Family, Row)> {
    let family = Family::ALL.into_iter().find(|family| family.keyword() == text)?;
    let row = match family {
        Family::LongVector => row!(Availability::with(&[EXT_long_vector])),
        Family::CooperativeMatrix => row!(Availability::with(&[KHR_cooperative_matrix])),
        Family::TensorLayout | Family::TensorView => row!(Availability::with(&[NV_cooperative_matrix2])),
        Family::Spirv => INTRINSICS,
    };
    Some((family, row))
}

fn special_storage(text: &str) -> Option<(QualifierKeyword, Row)> {
    let class = CLASSES.iter().find(|row| row.keyword == text)?.class;
    let row = match class {
        Class::Intrinsic => return None,
        Class::HitObjectAttribute => row!(Availability::with(&[EXT_shader_invocation_reorder])),
        Class::TaskPayload => MESHES,
        Class::TileImage => row!(Availability::with(&[EXT_shader_tile_image])),
        Class::ResourceHeap | Class::SamplerHeap => {
            row!(Availability::with(&[EXT_structured_descriptor_heap]))
        }
        _ => RAYS,
    };
    Some((QualifierKeyword::Special(class), row))
}

const PRECISION: Row = row!(since(130, 100), since(120, 100));

fn qualifier(text: &str) -> Option<(QualifierKeyword, Row)> {
    use {QualifierFlags as F, QualifierKeyword::*};
    const MEMORY: Availability =
        since(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
    const SCOPED: Row = row!(Availability::with(&[KHR_memory_scope_semantics]));
    Some(match text {
        "in" => (In, row!(ALWAYS)),
        "out" => (Out, row!(ALWAYS)),
        "inout" => (InOut, row!(ALWAYS)),
        "uniform" => (Uniform, row!(ALWAYS)),
        "const" => (Flag(F::CONST), row!(ALWAYS)),
        "attribute" => (Attribute, row!(ALWAYS.until_es(300), ALWAYS)),
        "varying" => (Varying, row!(ALWAYS.until_es(300), ALWAYS)),
        "buffer" => (Buffer, row!(since(430, 310).or(&[ARB_shader_storage_buffer_object]))),
        "shared" => (Shared, row!(since(430, 310).or(&[ARB_compute_shader]))),
        "lowp" => (Precision(self::Precision::Low), PRECISION),
        "mediump" => (Precision(self::Precision::Medium), PRECISION),
        "highp" => (Precision(self::Precision::High), PRECISION),
        "invariant" => (Flag(F::INVARIANT), row!(since(120, 100))),
        "precise" => (
            Flag(F::PRECISE),
            row!(
                since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]),
                Availability::es(310)
            ),
        ),
        "flat" => (Flag(F::FLAT), row!(since(130, 300).or(&[EXT_gpu_shader4]), Availability::es(100))),
        "smooth" => (Flag(F::SMOOTH), row!(since(130, 300))),
        "noperspective" => (
            Flag(F::NOPERSPECTIVE),
            row!(
                Availability::desktop(130).or(&[EXT_gpu_shader4, NV_shader_noperspective_interpolation]),
                ES_300
            ),
        ),
        "pervertexEXT" => (Flag(F::PER_VERTEX), row!(Availability::with(&[EXT_fragment_shader_barycentric]))),
        "centroid" => (Flag(F::CENTROID), row!(since(120, 300).or(&[EXT_gpu_shader4]))),
        "sample" => (
            Flag(F::SAMPLE),
            row!(since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]), ES_300),
        ),
        "patch" => (
            Flag(F::PATCH),
            row!(
                since(400, 320).or(&[
                    ARB_tessellation_shader,
                    EXT_tessellation_shader,
                    OES_tessellation_shader
                ]),
                ES_300
            ),
        ),
        "coherent" => (Flag(F::COHERENT), row!(MEMORY, ES_300)),
        "volatile" => (Flag(F::VOLATILE), row!(MEMORY, ALWAYS)),
        "restrict" => (Flag(F::RESTRICT), row!(MEMORY, ES_300)),
        "readonly" => (Flag(F::READONLY), row!(MEMORY, ES_300)),
        "writeonly" => (Flag(F::WRITEONLY), row!(MEMORY, ES_300)),
        "devicecoherent" => (Flag(F::DEVICE_COHERENT), SCOPED),
        "queuefamilycoherent" => (Flag(F::QUEUE_FAMILY_COHERENT), SCOPED),
        "workgroupcoherent" => (Flag(F::WORKGROUP_COHERENT), SCOPED),
        "subgroupcoherent" => (Flag(F::SUBGROUP_COHERENT), SCOPED),
        "nonprivate" => (Flag(F::NONPRIVATE), SCOPED),
        "shadercallcoherent" => (Flag(F::SHADER_CALL_COHERENT), RAYS),
        "perprimitiveEXT" => (Flag(F::PER_PRIMITIVE), MESHES),
        "spirv_by_reference" => (Flag(F::BY_REFERENCE), INTRINSICS),
        "spirv_literal" => (Flag(F::LITERAL), INTRINSICS),
        "nontemporal" => (Flag(F::NONTEMPORAL), row!(Availability::with(&[EXT_nontemporal_keyword]))),
        "nonuniformEXT" => (Flag(F::NONUNIFORM), row!(Availability::with(&[EXT_nonuniform_qualifier]))),
        "subroutine" => {
            (Flag(F::SUBROUTINE), row!(Availability::desktop(400).or(&[ARB_shader_subroutine]), ES_300))
        }
        _ if text.len() > 10 => return special_storage(text),
        _ => return None,
    })
}

fn other_word(text: &str) -> Option<(u8, Row)> {
    const LAYOUT: Availability = since(140, 300).or(&[
        ARB_explicit_attrib_location,
        ARB_explicit_uniform_location,
        ARB_separate_shader_objects,
        ARB_uniform_buffer_object,
        ARB_shading_language_420pack,
        ARB_fragment_coord_conventions,
        ARB_conservative_depth,
        ARB_post_depth_coverage,
        ARB_bindless_texture,
        ARB_compute_shader,
        ARB_shader_atomic_counters,
        ARB_shader_image_load_store,
        ARB_shader_storage_buffer_object,
        EXT_shader_framebuffer_fetch_non_coherent,
    ]);
    Some(match text {
        "if" => (kind::IF, row!(ALWAYS)),
        "else" => (kind::ELSE, row!(ALWAYS)),
        "for" => (kind::FOR, row!(ALWAYS)),
        "while" => (kind::WHILE, row!(ALWAYS)),
        "do" => (kind::DO, row!(ALWAYS)),
        "return" => (kind::RETURN, row!(ALWAYS)),
        "break" | "continue" | "discard" => (kind::JUMP, row!(ALWAYS)),
        "demote" => (kind::JUMP, row!(Availability::with(&[EXT_demote_to_helper_invocation]))),
        "terminateInvocation" => (kind::JUMP, row!(Availability::with(&[EXT_terminate_invocation]))),
        "ignoreIntersectionEXT" | "terminateRayEXT" => (kind::JUMP, RAYS),
        _ if text.starts_with("spirv_") && text.parse::<IntrinsicKind>().is_ok() => {
            (kind::INTRINSIC, INTRINSICS)
        }
        "switch" => (kind::SWITCH, row!(since(130, 300), ALWAYS)),
        "case" => (kind::CASE, row!(since(130, 300))),
        "default" => (kind::DEFAULT, row!(since(130, 300), ALWAYS)),
        "struct" => (kind::STRUCT, row!(ALWAYS)),
        "true" | "false" => (kind::LITERAL, row!(ALWAYS)),
        "precision" => (kind::PRECISION, PRECISION),
        "layout" => (kind::LAYOUT, row!(LAYOUT)),
        "asm" | "cast" | "class" | "enum" | "extern" | "external" | "fixed" | "fvec2" | "fvec3" | "fvec4"
        | "goto" | "half" | "hvec2" | "hvec3" | "hvec4" | "inline" | "input" | "interface" | "long"
        | "namespace" | "noinline" | "output" | "public" | "sampler3DRect" | "short" | "sizeof"
        | "static" | "template" | "this" | "typedef" | "union" | "unsigned" | "using" => {
            (kind::NAME, row!(NOWHERE, ALWAYS))
        }
        "active" | "common" | "filter" | "partition" => (kind::NAME, row!(NOWHERE, since(130, 300))),
        "superp" => (kind::NAME, row!(NOWHERE, since(130, 100))),
        "resource" => (kind::NAME, row!(NOWHERE, since(420, 300))),
        "packed" => (kind::NAME, row!(NOWHERE, ALWAYS.until_core(140).until_es(300))),
        "row_major" => (kind::NAME, row!(NOWHERE, Availability::desktop(130).until_core(140))),
        "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" => {
            (kind::NAME, row!(NOWHERE, Availability::desktop(130).until_core(420)))
        }
        _ => return None,
    })
}
