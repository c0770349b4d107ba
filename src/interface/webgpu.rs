//! WebGPU's names for the shapes and formats of textures, which WGSL and reflection both use.

use crate::language::LayoutKey;
use crate::types::{Dim, Image};

/// A `GPUTextureViewDimension`.
pub(crate) fn view_dimension(image: Image) -> Option<&'static str> {
    Some(match (image.dim, image.arrayed) {
        (Dim::D1, false) => "1d",
        (Dim::D2, false) => "2d",
        (Dim::D2, true) => "2d-array",
        (Dim::D3, _) => "3d",
        (Dim::Cube, false) => "cube",
        (Dim::Cube, true) => "cube-array",
        _ => return None,
    })
}

/// The `GPUTextureFormat` of an image format.
pub(crate) fn storage_format(key: LayoutKey) -> Option<String> {
    let endings = [("_snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
    match key {
        LayoutKey::R11fG11fB10f => Some("rg11b10ufloat".to_owned()),
        LayoutKey::R64i | LayoutKey::R64ui => None,
        _ if !key.is_format() => None,
        _ => endings.iter().find_map(|(old, new)| Some(key.name().strip_suffix(old)?.replace('_', "") + new)),
    }
}
