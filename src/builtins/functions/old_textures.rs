//! Texture functions that have the sampler's shape in their names.

use Formal::{Arguments, Dimensions, Handle, Texel};

use super::notation::*;

const OLD: Availability = ALWAYS.until_core(420).until_es(300).only(OpenGl);
const OLD_DESKTOP: Availability = DESKTOP.until_core(420).only(OpenGl);
const LOD_ANYWHERE: Availability =
    desktop(130).or(&[ARB_shader_texture_lod, EXT_gpu_shader4]).until_core(420).only(OpenGl);

pub(super) const LOOKUPS: &[FunctionRow] = lookups! {
    OLD, ALL, F32 => {
        Texture: "texture1D" (D1), "texture2D" (D2), "texture3D" (D3), "textureCube" (CUBE);
        TextureProj: "texture1DProj" (D1), "texture2DProj" (D2), "texture3DProj" (D3);
    }
    OLD_DESKTOP, ALL, F32 => {
        Texture: "texture2DRect" (RECT);
        TextureProj: "texture2DRectProj" (RECT);
        Shadow: "shadow1D" (D1_SHADOW), "shadow2D" (D2_SHADOW), "shadow2DRect" (RECT_SHADOW);
        ShadowProj: "shadow1DProj" (D1_SHADOW), "shadow2DProj" (D2_SHADOW), "shadow2DRectProj" (RECT_SHADOW);
    }
    OLD, V, F32 => {
        TextureLod: "texture1DLod" (D1), "texture2DLod" (D2), "texture3DLod" (D3), "textureCubeLod" (CUBE);
        TextureProjLod: "texture1DProjLod" (D1), "texture2DProjLod" (D2), "texture3DProjLod" (D3);
    }
    OLD_DESKTOP, V, F32 => {
        ShadowLod: "shadow1DLod" (D1_SHADOW), "shadow2DLod" (D2_SHADOW);
        ShadowProjLod: "shadow1DProjLod" (D1_SHADOW), "shadow2DProjLod" (D2_SHADOW);
    }
    LOD_ANYWHERE, all_but!(V), F32 => {
        TextureLod: "texture1DLod" (D1), "texture2DLod" (D2), "texture3DLod" (D3), "textureCubeLod" (CUBE);
        TextureProjLod: "texture1DProjLod" (D1), "texture2DProjLod" (D2), "texture3DProjLod" (D3);
        ShadowLod: "shadow1DLod" (D1_SHADOW), "shadow2DLod" (D2_SHADOW);
        ShadowProjLod: "shadow1DProjLod" (D1_SHADOW), "shadow2DProjLod" (D2_SHADOW);
    }
    with(&[ARB_shader_texture_lod]).only(OpenGl), ALL, F32 => {
        TextureGrad: "texture1DGradARB" (D1), "texture2DGradARB" (D2), "texture3DGradARB" (D3),
            "textureCubeGradARB" (CUBE), "texture2DRectGradARB" (RECT);
        TextureProjGrad: "texture1DProjGradARB" (D1), "texture2DProjGradARB" (D2),
            "texture3DProjGradARB" (D3), "texture2DRectProjGradARB" (RECT);
        ShadowGrad: "shadow1DGradARB" (D1_SHADOW), "shadow2DGradARB" (D2_SHADOW),
            "shadow2DRectGradARB" (RECT_SHADOW);
        ShadowProjGrad: "shadow1DProjGradARB" (D1_SHADOW), "shadow2DProjGradARB" (D2_SHADOW),
            "shadow2DRectProjGradARB" (RECT_SHADOW);
    }
    with(&[EXT_shader_texture_lod]), F, F32 => {
        TextureLod: "texture2DLodEXT" (D2), "textureCubeLodEXT" (CUBE);
        TextureProjLod: "texture2DProjLodEXT" (D2);
    }
    with(&[EXT_shader_texture_lod]), ALL, F32 => {
        TextureGrad: "texture2DGradEXT" (D2), "textureCubeGradEXT" (CUBE);
        TextureProjGrad: "texture2DProjGradEXT" (D2);
    }
    with(&[EXT_texture_array, EXT_gpu_shader4]).only(OpenGl), ALL, TEXELS => {
        Texture: "texture1DArray" (D1_ARRAY), "texture2DArray" (D2_ARRAY);
        TextureLod: "texture1DArrayLod" (D1_ARRAY), "texture2DArrayLod" (D2_ARRAY);
        Shadow: "shadow1DArray" (D1_ARRAY_SHADOW), "shadow2DArray" (D2_ARRAY_SHADOW);
        ShadowLod: "shadow1DArrayLod" (D1_ARRAY_SHADOW);
    }
    SHADER4, ALL, I32 | U32 => {
        Texture: "texture1D" (D1), "texture2D" (D2), "texture3D" (D3), "textureCube" (CUBE),
            "texture2DRect" (RECT);
        TextureProj: "texture1DProj" (D1), "texture2DProj" (D2), "texture3DProj" (D3),
            "texture2DRectProj" (RECT);
        TextureLod: "texture1DLod" (D1), "texture2DLod" (D2), "texture3DLod" (D3), "textureCubeLod" (CUBE);
        TextureProjLod: "texture1DProjLod" (D1), "texture2DProjLod" (D2), "texture3DProjLod" (D3);
    }
    SHADER4, ALL, TEXELS => {
        TexelFetch: "texelFetch1D" (D1), "texelFetch2D" (D2), "texelFetch3D" (D3), "texelFetch2DRect" (RECT),
            "texelFetch1DArray" (D1_ARRAY), "texelFetch2DArray" (D2_ARRAY), "texelFetchBuffer" (BUFFER);
        TexelFetchOffset: "texelFetch1DOffset" (D1), "texelFetch2DOffset" (D2), "texelFetch3DOffset" (D3),
            "texelFetch2DRectOffset" (RECT), "texelFetch1DArrayOffset" (D1_ARRAY),
            "texelFetch2DArrayOffset" (D2_ARRAY);
        TextureOffset: "texture1DOffset" (D1), "texture2DOffset" (D2), "texture3DOffset" (D3),
            "texture2DRectOffset" (RECT), "texture1DArrayOffset" (D1_ARRAY),
            "texture2DArrayOffset" (D2_ARRAY);
        TextureProjOffset: "texture1DProjOffset" (D1), "texture2DProjOffset" (D2), "texture3DProjOffset" (D3),
            "texture2DRectProjOffset" (RECT);
        TextureLodOffset: "texture1DLodOffset" (D1), "texture2DLodOffset" (D2), "texture3DLodOffset" (D3),
            "texture1DArrayLodOffset" (D1_ARRAY), "texture2DArrayLodOffset" (D2_ARRAY);
        TextureProjLodOffset: "texture1DProjLodOffset" (D1), "texture2DProjLodOffset" (D2),
            "texture3DProjLodOffset" (D3);
        TextureGrad: "texture1DGrad" (D1), "texture2DGrad" (D2), "texture3DGrad" (D3),
            "texture2DRectGrad" (RECT), "texture1DArrayGrad" (D1_ARRAY), "texture2DArrayGrad" (D2_ARRAY),
            "textureCubeGrad" (CUBE);
        TextureGradOffset: "texture1DGradOffset" (D1), "texture2DGradOffset" (D2), "texture3DGradOffset" (D3),
            "texture2DRectGradOffset" (RECT), "texture1DArrayGradOffset" (D1_ARRAY),
            "texture2DArrayGradOffset" (D2_ARRAY);
        TextureProjGrad: "texture1DProjGrad" (D1), "texture2DProjGrad" (D2), "texture3DProjGrad" (D3),
            "texture2DRectProjGrad" (RECT);
        TextureProjGradOffset: "texture1DProjGradOffset" (D1), "texture2DProjGradOffset" (D2),
            "texture3DProjGradOffset" (D3), "texture2DRectProjGradOffset" (RECT);
        Shadow: "shadowCube" (CUBE_SHADOW);
        ShadowOffset: "shadow1DOffset" (D1_SHADOW), "shadow2DOffset" (D2_SHADOW),
            "shadow2DRectOffset" (RECT_SHADOW), "shadow1DArrayOffset" (D1_ARRAY_SHADOW),
            "shadow2DArrayOffset" (D2_ARRAY_SHADOW);
        ShadowProjOffset: "shadow1DProjOffset" (D1_SHADOW), "shadow2DProjOffset" (D2_SHADOW),
            "shadow2DRectProjOffset" (RECT_SHADOW);
        ShadowLodOffset: "shadow1DLodOffset" (D1_SHADOW), "shadow2DLodOffset" (D2_SHADOW),
            "shadow1DArrayLodOffset" (D1_ARRAY_SHADOW);
        ShadowProjLodOffset: "shadow1DProjLodOffset" (D1_SHADOW), "shadow2DProjLodOffset" (D2_SHADOW);
        ShadowGrad: "shadow1DGrad" (D1_SHADOW), "shadow2DGrad" (D2_SHADOW), "shadow2DRectGrad" (RECT_SHADOW),
            "shadowCubeGrad" (CUBE_SHADOW), "shadow1DArrayGrad" (D1_ARRAY_SHADOW),
            "shadow2DArrayGrad" (D2_ARRAY_SHADOW);
        ShadowGradOffset: "shadow1DGradOffset" (D1_SHADOW), "shadow2DGradOffset" (D2_SHADOW),
            "shadow2DRectGradOffset" (RECT_SHADOW), "shadow1DArrayGradOffset" (D1_ARRAY_SHADOW),
            "shadow2DArrayGradOffset" (D2_ARRAY_SHADOW);
        ShadowProjGrad: "shadow1DProjGrad" (D1_SHADOW), "shadow2DProjGrad" (D2_SHADOW),
            "shadow2DRectProjGrad" (RECT_SHADOW);
        ShadowProjGradOffset: "shadow1DProjGradOffset" (D1_SHADOW), "shadow2DProjGradOffset" (D2_SHADOW),
            "shadow2DRectProjGradOffset" (RECT_SHADOW);
    }
};

pub(super) const ROWS: &[FunctionRow] = functions! {
    with(&[EXT_shadow_samplers]), ALL => {
        Texture "shadow2DEXT", TextureProj "shadow2DProjEXT":
            samplers(D2_SHADOW).at_coordinates(), [Arguments] -> Texel;
    }
    with(&[OES_EGL_image_external]), ALL => {
        Texture "texture2D", TextureProj "texture2DProj":
            samplers(EXTERNAL).at_coordinates(), [Arguments] -> Texel;
    }
    SHADER4, ALL => {
        TextureSize "textureSize1D": samplers(D1), [Handle, int] -> Dimensions;
        TextureSize "textureSize2D": samplers(D2), [Handle, int] -> Dimensions;
        TextureSize "textureSize3D": samplers(D3), [Handle, int] -> Dimensions;
        TextureSize "textureSizeCube": samplers(CUBE), [Handle, int] -> Dimensions;
        TextureSize "textureSize2DRect": samplers(RECT), [Handle] -> Dimensions;
        TextureSize "textureSize1DArray": samplers(D1_ARRAY), [Handle, int] -> Dimensions;
        TextureSize "textureSize2DArray": samplers(D2_ARRAY), [Handle, int] -> Dimensions;
        TextureSize "textureSizeBuffer": samplers(BUFFER), [Handle] -> Dimensions;
    }
};
