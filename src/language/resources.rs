//! Resource limits: the values of the `gl_Max*` constants.

use std::collections::BTreeMap;

use super::UnknownName;

/// The resources of the device that shaders are checked against.
///
/// Each limit has the name of its GLSL constant. The defaults are those of a desktop GPU.
///
/// ```
/// let mut resources = glkiln::Resources::default();
/// resources.set("gl_MaxDrawBuffers", 4)?;
/// assert!(resources.set("gl_MaxDrawBufers", 4).is_err());
/// # Ok::<(), glkiln::UnknownName>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    overrides: BTreeMap<&'static str, i32>,
}

static DEFAULTS: &[(&str, i32)] = &[
    ("gl_MaxVertexAttribs", 64),
    ("gl_MaxVertexUniformComponents", 4096),
    ("gl_MaxVertexUniformVectors", 1024),
    ("gl_MaxVertexOutputComponents", 128),
    ("gl_MaxVertexOutputVectors", 32),
    ("gl_MaxVertexTextureImageUnits", 32),
    ("gl_MaxFragmentUniformComponents", 4096),
    ("gl_MaxFragmentUniformVectors", 1024),
    ("gl_MaxFragmentInputComponents", 128),
    ("gl_MaxFragmentInputVectors", 32),
    ("gl_MaxTextureImageUnits", 32),
    ("gl_MaxCombinedTextureImageUnits", 192),
    ("gl_MaxVaryingFloats", 128),
    ("gl_MaxVaryingComponents", 128),
    ("gl_MaxVaryingVectors", 32),
    ("gl_MaxDrawBuffers", 8),
    ("gl_MaxDualSourceDrawBuffersEXT", 1),
    ("gl_MaxInputAttachments", 8),
    ("gl_MinProgramTexelOffset", -8),
    ("gl_MaxProgramTexelOffset", 7),
    ("gl_MaxClipDistances", 8),
    ("gl_MaxCullDistances", 8),
    ("gl_MaxCombinedClipAndCullDistances", 8),
    ("gl_MaxLights", 8),
    ("gl_MaxClipPlanes", 8),
    ("gl_MaxTextureUnits", 8),
    ("gl_MaxTextureCoords", 8),
    ("gl_MaxGeometryInputComponents", 128),
    ("gl_MaxGeometryOutputComponents", 128),
    ("gl_MaxGeometryTextureImageUnits", 32),
    ("gl_MaxGeometryOutputVertices", 1024),
    ("gl_MaxGeometryTotalOutputComponents", 1024),
    ("gl_MaxGeometryUniformComponents", 4096),
    ("gl_MaxGeometryVaryingComponents", 128),
    ("gl_MaxTessControlInputComponents", 128),
    ("gl_MaxTessControlOutputComponents", 128),
    ("gl_MaxTessControlTextureImageUnits", 32),
    ("gl_MaxTessControlUniformComponents", 4096),
    ("gl_MaxTessControlTotalOutputComponents", 4096),
    ("gl_MaxTessEvaluationInputComponents", 128),
    ("gl_MaxTessEvaluationOutputComponents", 128),
    ("gl_MaxTessEvaluationTextureImageUnits", 32),
    ("gl_MaxTessEvaluationUniformComponents", 4096),
    ("gl_MaxTessPatchComponents", 120),
    ("gl_MaxPatchVertices", 32),
    ("gl_MaxTessGenLevel", 64),
    ("gl_MaxViewports", 16),
    ("gl_MaxSamples", 4),
    ("gl_MaxImageUnits", 192),
    ("gl_MaxImageSamples", 4),
    ("gl_MaxCombinedImageUnitsAndFragmentOutputs", 200),
    ("gl_MaxCombinedShaderOutputResources", 296),
    ("gl_MaxCombinedImageUniforms", 192),
    ("gl_MaxVertexImageUniforms", 32),
    ("gl_MaxTessControlImageUniforms", 32),
    ("gl_MaxTessEvaluationImageUniforms", 32),
    ("gl_MaxGeometryImageUniforms", 32),
    ("gl_MaxFragmentImageUniforms", 32),
    ("gl_MaxVertexAtomicCounters", 4096),
    ("gl_MaxTessControlAtomicCounters", 4096),
    ("gl_MaxTessEvaluationAtomicCounters", 4096),
    ("gl_MaxGeometryAtomicCounters", 4096),
    ("gl_MaxFragmentAtomicCounters", 4096),
    ("gl_MaxCombinedAtomicCounters", 4096),
    ("gl_MaxVertexAtomicCounterBuffers", 16),
    ("gl_MaxTessControlAtomicCounterBuffers", 16),
    ("gl_MaxTessEvaluationAtomicCounterBuffers", 16),
    ("gl_MaxGeometryAtomicCounterBuffers", 16),
    ("gl_MaxFragmentAtomicCounterBuffers", 16),
    ("gl_MaxCombinedAtomicCounterBuffers", 16),
    ("gl_MaxAtomicCounterBindings", 16),
    ("gl_MaxAtomicCounterBufferSize", 16384),
    ("gl_MaxComputeUniformComponents", 4096),
    ("gl_MaxComputeTextureImageUnits", 32),
    ("gl_MaxComputeImageUniforms", 32),
    ("gl_MaxComputeAtomicCounters", 4096),
    ("gl_MaxComputeAtomicCounterBuffers", 16),
    ("gl_MaxTransformFeedbackBuffers", 4),
    ("gl_MaxTransformFeedbackInterleavedComponents", 64),
    // The components of two vector constants.
    ("gl_MaxComputeWorkGroupCountX", 65535),
    ("gl_MaxComputeWorkGroupCountY", 65535),
    ("gl_MaxComputeWorkGroupCountZ", 65535),
    ("gl_MaxComputeWorkGroupSizeX", 1024),
    ("gl_MaxComputeWorkGroupSizeY", 1024),
    ("gl_MaxComputeWorkGroupSizeZ", 1024),
    // Limits of the API, for which GLSL has no constant.
    ("gl_MaxComputeWorkGroupInvocations", 1024),
    ("gl_MaxMeshOutputVerticesEXT", 256),
    ("gl_MaxMeshOutputPrimitivesEXT", 256),
    ("gl_MaxGeometryShaderInvocations", 32),
    ("gl_MaxVertexStreams", 4),
    ("gl_MaxUniformLocations", 98304),
    ("gl_MaxUniformBufferBindings", 96),
    ("gl_MaxShaderStorageBufferBindings", 96),
    ("gl_MaxSubroutines", 256),
    ("gl_MaxSubroutineUniformLocations", 1024),
    ("gl_MinProgramTextureGatherOffset", -32),
    ("gl_MaxProgramTextureGatherOffset", 31),
];

impl Resources {
    /// Overrides one limit.
    ///
    /// # Errors
    ///
    /// If `name` is none of those that [`Resources::iter`] gives.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), UnknownName> {
        let names = || DEFAULTS.iter().map(|row| row.0);
        let known = names().find(|known| *known == name).ok_or_else(|| {
            let nearest = names().min_by_key(|known| strsim::osa_distance(name, known)).unwrap_or_default();
            UnknownName::new("resource limit", name, &format!("a name such as `{nearest}`"))
        })?;
        self.overrides.insert(known, value);
        Ok(())
    }

    /// Overrides a limit by the name that glslang and glslc have for it, such as `MaxDrawBuffers`.
    ///
    /// # Errors
    ///
    /// If neither they nor glkiln know the name.
    pub fn set_as_glslang(&mut self, name: &str, value: i32) -> Result<(), UnknownName> {
        // These bound what glkiln does not compile, or leaves to the device.
        let is_unchecked =
            |part: &&&str| name.strip_prefix("Max").is_some_and(|rest| rest.starts_with(**part));
        self.set(&format!("gl_{name}"), value)
            .or_else(|error| ["Mesh", "Task"].iter().find(is_unchecked).map(drop).ok_or(error))
    }

    /// Every limit, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i32)> {
        DEFAULTS.iter().map(|&(name, default)| (name, self.overridden(name).unwrap_or(default)))
    }

    /// The value of the constant of this name, such as `gl_MaxPatchVertices`, with the user's override.
    pub(crate) fn get(&self, constant: &str) -> i32 {
        let default = || DEFAULTS.iter().find(|row| row.0 == constant).map(|row| row.1);
        self.overridden(constant).or_else(default).unwrap_or_else(|| panic!("no limit is named {constant}"))
    }

    /// The value that the user has set for this constant, if any.
    pub(crate) fn overridden(&self, constant: &str) -> Option<i32> {
        self.overrides.get(constant).copied()
    }
}
