//! Texture lookups and queries, as GLSL 1.30 and later spell them.

use Formal::{Arguments, Dimensions, Direction, Handle, Texel};

use super::notation::*;

const FLAT: Shapes = D1 | D2 | D3 | D1_SHADOW | D2_SHADOW;
const LAYERED: Shapes = D1_ARRAY | D2_ARRAY | D1_ARRAY_SHADOW;
const CUBES: Shapes = CUBE | CUBE_ARRAY;
const RECTS: Shapes = RECT | RECT_SHADOW;
/// The shadow shapes whose coordinates leave no room for more, and that only some lookups take.
const FULL: Shapes = D2_ARRAY_SHADOW | CUBE_SHADOW | CUBE_ARRAY_SHADOW;
const MIPMAPPED: Shapes = FLAT | LAYERED | CUBES | FULL;
const ONE_LEVEL: Shapes = RECTS | BUFFER | MS | MS_ARRAY;
const FETCHED: Shapes = D1 | D2 | D3 | D1_ARRAY | D2_ARRAY | RECT;
const GRADIENT: Shapes = FLAT | LAYERED | D2_ARRAY_SHADOW;
const GATHERED: Shapes = D2 | D2_ARRAY;
const GATHERED_DEPTH: Shapes = D2_SHADOW | D2_ARRAY_SHADOW | RECT_SHADOW;
/// Sparse textures have at least two dimensions.
const SPARSE: Shapes = !(D1 | D1_ARRAY | D1_SHADOW | D1_ARRAY_SHADOW);

const GATHER: Availability = since(400, 310).or(&[ARB_gpu_shader5]);
const GATHER_OFFSETS: Availability = since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);
const SHADOW_LOD: Availability = with(&[EXT_texture_shadow_lod]);
const SAMPLERLESS: Availability = with(&[EXT_samplerless_texture_functions]);
const EXTERNAL_3: Availability = with(&[OES_EGL_image_external_essl3, EXT_YUV_target]);
const LEVELS: Availability = desktop(430).or(&[ARB_texture_query_levels]);
const QUADS: Availability = with(&[KHR_compute_shader_derivatives]);

const fn lookup(shapes: Shapes) -> Domain {
    samplers(shapes).at_coordinates()
}

const fn textures(shapes: Shapes) -> Domain {
    let depth = D1_SHADOW | D2_SHADOW | D1_ARRAY_SHADOW | RECT_SHADOW | FULL;
    handles(HandleKind::Texture, TEXELS, shapes & !depth)
}

pub(super) const LOOKUPS: &[FunctionRow] = lookups! {
    V130, ALL, TEXELS => {
        Texture: (MIPMAPPED | RECTS);
        TextureLod: (FLAT | LAYERED | CUBES);
        TextureOffset: (FLAT | LAYERED | RECTS);
        TextureLodOffset: (FLAT | LAYERED);
        TextureGrad: (GRADIENT | RECTS | CUBES | CUBE_SHADOW);
        TextureGradOffset: (GRADIENT | RECTS);
        TextureProj: (FLAT | RECTS);
        TextureProjLod: (FLAT);
        TextureProjOffset: (FLAT | RECTS);
        TextureProjLodOffset: (FLAT);
        TextureProjGrad: (FLAT | RECTS);
        TextureProjGradOffset: (FLAT | RECTS);
        TexelFetch: (FETCHED | BUFFER | MS | MS_ARRAY);
        TexelFetchOffset: (FETCHED);
    }
    desktop(430).or(&[EXT_texture_shadow_lod]), ALL, F32 => { TextureOffset: (D2_ARRAY_SHADOW); }
    SHADOW_LOD, ALL, F32 => {
        TextureLod: (FULL);
        TextureLodOffset: (D2_ARRAY_SHADOW);
    }
    EXTERNAL_3, ALL, F32 => {
        Texture: (EXTERNAL | YUV);
        TextureProj: (EXTERNAL | YUV);
        TexelFetch: (EXTERNAL | YUV);
    }
    since(400, 310).or(&[ARB_texture_gather, ARB_gpu_shader5]), ALL, TEXELS => {
        TextureGather: (GATHERED | CUBES);
        TextureGatherOffset: (GATHERED);
    }
    GATHER, ALL, TEXELS => {
        TextureGather: (RECT | GATHERED_DEPTH | FULL);
        TextureGatherOffset: (RECT | GATHERED_DEPTH);
    }
    GATHER_OFFSETS, ALL, TEXELS => { TextureGatherOffsets: (GATHERED | RECT | GATHERED_DEPTH); }
    with(&[ARB_sparse_texture2]), ALL, TEXELS => {
        SparseTexture: (SPARSE & (MIPMAPPED | RECTS));
        SparseTextureLod: (SPARSE & (FLAT | LAYERED | CUBES));
        SparseTextureOffset: (SPARSE & (GRADIENT | RECTS));
        SparseTextureLodOffset: (SPARSE & (FLAT | LAYERED));
        SparseTextureGrad: (SPARSE & (GRADIENT | RECTS | CUBES | CUBE_SHADOW));
        SparseTextureGradOffset: (SPARSE & (GRADIENT | RECTS));
        SparseTexelFetch: (SPARSE & (FETCHED | MS | MS_ARRAY));
        SparseTexelFetchOffset: (SPARSE & FETCHED);
        SparseTextureGather: (GATHERED | CUBES | RECT | GATHERED_DEPTH | FULL);
        SparseTextureGatherOffset: (GATHERED | RECT | GATHERED_DEPTH);
        SparseTextureGatherOffsets: (GATHERED | RECT | GATHERED_DEPTH);
    }
    with(&[ARB_sparse_texture_clamp]), ALL, TEXELS => {
        TextureClamp: (MIPMAPPED);
        TextureOffsetClamp: (GRADIENT);
        TextureGradClamp: (GRADIENT | CUBES | CUBE_SHADOW);
        TextureGradOffsetClamp: (GRADIENT);
        SparseTextureClamp: (SPARSE & MIPMAPPED);
        SparseTextureOffsetClamp: (SPARSE & GRADIENT);
        SparseTextureGradClamp: (SPARSE & (GRADIENT | CUBES | CUBE_SHADOW));
        SparseTextureGradOffsetClamp: (SPARSE & GRADIENT);
    }
};

pub(super) const ROWS: &[FunctionRow] = functions! {
    V130, ALL => {
        TextureSize: samplers(MIPMAPPED), [Handle, int] -> Dimensions;
        TextureSize: samplers(ONE_LEVEL), [Handle] -> Dimensions;
    }
    EXTERNAL_3, ALL => { TextureSize: samplers(EXTERNAL | YUV), [Handle, int] -> Dimensions; }
    LEVELS, ALL => { TextureQueryLevels: samplers(MIPMAPPED), [Handle] -> int; }
    desktop(450).or(&[ARB_shader_texture_image_samples]), ALL => {
        TextureSamples: samplers(MS | MS_ARRAY), [Handle] -> int;
    }
    desktop(400), F => { TextureQueryLod: samplers(MIPMAPPED), [Handle, Direction] -> vec2; }
    with(&[ARB_texture_query_lod, EXT_texture_query_lod]), F => {
        TextureQueryLod "textureQueryLOD": samplers(MIPMAPPED), [Handle, Direction] -> vec2;
    }
    GATHER, ALL => {
        TextureGather: lookup(GATHERED | CUBES | RECT), [Arguments, int] -> Texel;
        TextureGatherOffset: lookup(GATHERED | RECT), [Arguments, int] -> Texel;
    }
    GATHER_OFFSETS, ALL => { TextureGatherOffsets: lookup(GATHERED | RECT), [Arguments, int] -> Texel; }
    SHADOW_LOD, F => {
        Texture: lookup(D2_ARRAY_SHADOW | CUBE_ARRAY_SHADOW), [Arguments, float] -> Texel;
        TextureOffset: lookup(D2_ARRAY_SHADOW), [Arguments, float] -> Texel;
    }
    QUADS, GROUPS => {
        Texture: lookup(FLAT | LAYERED | CUBES | CUBE_SHADOW), [Arguments, float] -> Texel;
        TextureOffset: lookup(FLAT | LAYERED), [Arguments, float] -> Texel;
        TextureProj, TextureProjOffset: lookup(FLAT), [Arguments, float] -> Texel;
        TextureQueryLod: samplers(MIPMAPPED), [Handle, Direction] -> vec2;
    }
    with(&[ARB_sparse_texture2]), ALL => {
        SparseTextureGather: lookup(GATHERED | CUBES | RECT), [Arguments, int] -> Texel;
        SparseTextureGatherOffset, SparseTextureGatherOffsets:
            lookup(GATHERED | RECT), [Arguments, int] -> Texel;
        SparseTexelsResident: ONE, [int] -> bool;
    }
    ALWAYS.only(Vulkan), ALL => {
        TexelFetch: textures(BUFFER).at_coordinates(), [Arguments] -> Texel;
        TextureSize: textures(BUFFER), [Handle] -> Dimensions;
    }
    SAMPLERLESS, ALL => {
        TexelFetch: textures(FETCHED | MS | MS_ARRAY).at_coordinates(), [Arguments] -> Texel;
        TexelFetchOffset: textures(FETCHED).at_coordinates(), [Arguments] -> Texel;
        TextureSize: textures(MIPMAPPED), [Handle, int] -> Dimensions;
        TextureSize: textures(ONE_LEVEL & !BUFFER), [Handle] -> Dimensions;
        TextureQueryLevels: textures(MIPMAPPED), [Handle] -> int;
        TextureSamples: textures(MS | MS_ARRAY), [Handle] -> int;
    }
    ALWAYS.only(Vulkan), F => {
        SubpassLoad: handles(HandleKind::Subpass, TEXELS, D2), [Handle] -> gvec(4);
        SubpassLoad: handles(HandleKind::Subpass, TEXELS, MS), [Handle, int] -> gvec(4);
    }
};
