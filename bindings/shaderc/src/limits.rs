//! The limits that shaderc numbers.

/// glslang's names, in the order of `shaderc_limit`.
pub const LIMITS: &str = "\
    MaxLights MaxClipPlanes MaxTextureUnits MaxTextureCoords MaxVertexAttribs MaxVertexUniformComponents \
    MaxVaryingFloats MaxVertexTextureImageUnits MaxCombinedTextureImageUnits MaxTextureImageUnits \
    MaxFragmentUniformComponents MaxDrawBuffers MaxVertexUniformVectors MaxVaryingVectors \
    MaxFragmentUniformVectors MaxVertexOutputVectors MaxFragmentInputVectors MinProgramTexelOffset \
    MaxProgramTexelOffset MaxClipDistances MaxComputeWorkGroupCountX MaxComputeWorkGroupCountY \
    MaxComputeWorkGroupCountZ MaxComputeWorkGroupSizeX MaxComputeWorkGroupSizeY MaxComputeWorkGroupSizeZ \
    MaxComputeUniformComponents MaxComputeTextureImageUnits MaxComputeImageUniforms MaxComputeAtomicCounters \
    MaxComputeAtomicCounterBuffers MaxVaryingComponents MaxVertexOutputComponents MaxGeometryInputComponents \
    MaxGeometryOutputComponents MaxFragmentInputComponents MaxImageUnits MaxCombinedImageUnitsAndFragmentOutputs \
    MaxCombinedShaderOutputResources MaxImageSamples MaxVertexImageUniforms MaxTessControlImageUniforms \
    MaxTessEvaluationImageUniforms MaxGeometryImageUniforms MaxFragmentImageUniforms MaxCombinedImageUniforms \
    MaxGeometryTextureImageUnits MaxGeometryOutputVertices MaxGeometryTotalOutputComponents \
    MaxGeometryUniformComponents MaxGeometryVaryingComponents MaxTessControlInputComponents \
    MaxTessControlOutputComponents MaxTessControlTextureImageUnits MaxTessControlUniformComponents \
    MaxTessControlTotalOutputComponents MaxTessEvaluationInputComponents MaxTessEvaluationOutputComponents \
    MaxTessEvaluationTextureImageUnits MaxTessEvaluationUniformComponents MaxTessPatchComponents MaxPatchVertices \
    MaxTessGenLevel MaxViewports MaxVertexAtomicCounters MaxTessControlAtomicCounters \
    MaxTessEvaluationAtomicCounters MaxGeometryAtomicCounters MaxFragmentAtomicCounters MaxCombinedAtomicCounters \
    MaxAtomicCounterBindings MaxVertexAtomicCounterBuffers MaxTessControlAtomicCounterBuffers \
    MaxTessEvaluationAtomicCounterBuffers MaxGeometryAtomicCounterBuffers MaxFragmentAtomicCounterBuffers \
    MaxCombinedAtomicCounterBuffers MaxAtomicCounterBufferSize MaxTransformFeedbackBuffers \
    MaxTransformFeedbackInterleavedComponents MaxCullDistances MaxCombinedClipAndCullDistances MaxSamples \
    MaxMeshOutputVerticesNV MaxMeshOutputPrimitivesNV MaxMeshWorkGroupSizeX_NV MaxMeshWorkGroupSizeY_NV \
    MaxMeshWorkGroupSizeZ_NV MaxTaskWorkGroupSizeX_NV MaxTaskWorkGroupSizeY_NV MaxTaskWorkGroupSizeZ_NV \
    MaxMeshViewCountNV MaxMeshOutputVerticesEXT MaxMeshOutputPrimitivesEXT MaxMeshWorkGroupSizeX_EXT \
    MaxMeshWorkGroupSizeY_EXT MaxMeshWorkGroupSizeZ_EXT MaxTaskWorkGroupSizeX_EXT MaxTaskWorkGroupSizeY_EXT \
    MaxTaskWorkGroupSizeZ_EXT MaxMeshViewCountEXT MaxDualSourceDrawBuffersEXT";
