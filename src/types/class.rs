//! The storage that ray tracing, mesh stages and other extensions of Vulkan add, one row each.

use enumset::enum_set;
use spirv::StorageClass;

use crate::language::Stage::*;
use crate::language::{Extension, Stages};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    RayPayload,
    RayPayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
    HitObjectAttribute,
    TaskPayload,
    TileImage,
    ResourceHeap,
    SamplerHeap,
    /// `spirv_storage_class`, whose number is among the variable's intrinsics.
    Intrinsic,
}

pub(crate) struct ClassRow {
    pub class: Class,
    pub keyword: &'static str,
    pub extension: Extension,
    /// The stages that may declare it, and those that may write it.
    pub stages: Stages,
    pub writers: Stages,
    /// The class whose locations it shares, if its variables have locations.
    pub locations: Option<Class>,
    /// Whether a stage may have only one.
    pub is_single: bool,
    pub spirv: StorageClass,
}

const CALLERS: Stages = enum_set!(RayGeneration | ClosestHit | Miss | Callable);
const TRACERS: Stages = enum_set!(RayGeneration | ClosestHit | Miss);
const TRACED: Stages = enum_set!(AnyHit | ClosestHit | Miss);

/// What a row has unless it says otherwise.
const PLAIN: ClassRow = ClassRow {
    class: Class::Intrinsic,
    keyword: "spirv_storage_class",
    extension: Extension::EXT_ray_tracing,
    stages: Stages::all(),
    writers: Stages::all(),
    locations: None,
    is_single: false,
    spirv: StorageClass::Private,
};

#[rustfmt::skip]
pub(crate) static CLASSES: [ClassRow; 11] = [
    ClassRow { class: Class::RayPayload, keyword: "rayPayloadEXT", stages: TRACERS,
        locations: Some(Class::RayPayload), spirv: StorageClass::RayPayloadKHR, ..PLAIN },
    ClassRow { class: Class::RayPayloadIn, keyword: "rayPayloadInEXT", stages: TRACED, is_single: true,
        locations: Some(Class::RayPayload), spirv: StorageClass::IncomingRayPayloadKHR, ..PLAIN },
    ClassRow { class: Class::HitAttribute, keyword: "hitAttributeEXT", is_single: true,
        stages: enum_set!(Intersection | AnyHit | ClosestHit), writers: enum_set!(Intersection),
        spirv: StorageClass::HitAttributeKHR, ..PLAIN },
    ClassRow { class: Class::CallableData, keyword: "callableDataEXT", stages: CALLERS,
        locations: Some(Class::CallableData), spirv: StorageClass::CallableDataKHR, ..PLAIN },
    ClassRow { class: Class::CallableDataIn, keyword: "callableDataInEXT", stages: enum_set!(Callable),
        is_single: true, locations: Some(Class::CallableData), spirv: StorageClass::IncomingCallableDataKHR, ..PLAIN },
    ClassRow { class: Class::HitObjectAttribute, keyword: "hitObjectAttributeEXT", stages: TRACERS,
        extension: Extension::EXT_shader_invocation_reorder, locations: Some(Class::HitObjectAttribute),
        spirv: StorageClass::HitObjectAttributeEXT, ..PLAIN },
    ClassRow { class: Class::TaskPayload, keyword: "taskPayloadSharedEXT", extension: Extension::EXT_mesh_shader,
        stages: enum_set!(Task | Mesh), writers: enum_set!(Task), is_single: true,
        spirv: StorageClass::TaskPayloadWorkgroupEXT, ..PLAIN },
    ClassRow { class: Class::TileImage, keyword: "tileImageEXT", extension: Extension::EXT_shader_tile_image,
        stages: enum_set!(Fragment), writers: Stages::empty(), locations: Some(Class::TileImage),
        spirv: StorageClass::TileImageEXT, ..PLAIN },
    ClassRow { class: Class::ResourceHeap, keyword: "resourceheap", writers: Stages::empty(),
        extension: Extension::EXT_structured_descriptor_heap, spirv: StorageClass::UniformConstant, ..PLAIN },
    ClassRow { class: Class::SamplerHeap, keyword: "samplerheap", writers: Stages::empty(),
        extension: Extension::EXT_structured_descriptor_heap, spirv: StorageClass::UniformConstant, ..PLAIN },
    ClassRow { extension: Extension::EXT_spirv_intrinsics, ..PLAIN },
];

impl Class {
    pub fn row(self) -> &'static ClassRow {
        &CLASSES[self as usize]
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Class::ResourceHeap | Class::SamplerHeap)
    }
}
