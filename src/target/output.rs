//! The targets.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::Report;
use crate::diagnostic::codes::spirv::NO_FORM;
use crate::language::{UnknownName, Version};
use crate::source::Origin;

/// What to compile to. It parses from, and prints as, the name that `--target` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Target {
    /// GLSL in the version, profile and dialect of the input.
    #[default]
    Source,
    Glsl110,
    Glsl120,
    Glsl130,
    Glsl140,
    Glsl150,
    Glsl330,
    Glsl400,
    Glsl410,
    Glsl420,
    Glsl430,
    Glsl440,
    Glsl450,
    Glsl460,
    Essl100,
    Essl300,
    Essl310,
    Essl320,
    /// [`Target::Essl100`], held to the limits of WebGL.
    WebGl1,
    /// [`Target::Essl300`], held to the limits of WebGL.
    WebGl2,
    /// SPIR-V for Vulkan.
    Spirv,
    /// SPIR-V for OpenGL.
    SpirvGl,
    Wgsl,
    Msl,
    Hlsl,
}

const TARGETS: [(Target, &str, Option<Version>); 25] = [
    (Target::Source, "source", None),
    (Target::Glsl110, "glsl110", Some(Version::desktop(110))),
    (Target::Glsl120, "glsl120", Some(Version::desktop(120))),
    (Target::Glsl130, "glsl130", Some(Version::desktop(130))),
    (Target::Glsl140, "glsl140", Some(Version::desktop(140))),
    (Target::Glsl150, "glsl150", Some(Version::desktop(150))),
    (Target::Glsl330, "glsl330", Some(Version::desktop(330))),
    (Target::Glsl400, "glsl400", Some(Version::desktop(400))),
    (Target::Glsl410, "glsl410", Some(Version::desktop(410))),
    (Target::Glsl420, "glsl420", Some(Version::desktop(420))),
    (Target::Glsl430, "glsl430", Some(Version::desktop(430))),
    (Target::Glsl440, "glsl440", Some(Version::desktop(440))),
    (Target::Glsl450, "glsl450", Some(Version::desktop(450))),
    (Target::Glsl460, "glsl460", Some(Version::desktop(460))),
    (Target::Essl100, "essl100", Some(Version::es(100))),
    (Target::Essl300, "essl300", Some(Version::es(300))),
    (Target::Essl310, "essl310", Some(Version::es(310))),
    (Target::Essl320, "essl320", Some(Version::es(320))),
    (Target::WebGl1, "webgl1", Some(Version::es(100))),
    (Target::WebGl2, "webgl2", Some(Version::es(300))),
    (Target::Spirv, "spirv", None),
    (Target::SpirvGl, "spirv-gl", None),
    (Target::Wgsl, "wgsl", None),
    (Target::Msl, "msl", None),
    (Target::Hlsl, "hlsl", None),
];

impl Target {
    /// Every target.
    pub fn all() -> impl Iterator<Item = Target> {
        TARGETS.iter().map(|row| row.0)
    }

    /// The name that `--target` takes.
    pub fn name(self) -> &'static str {
        TARGETS[self as usize].1
    }

    /// What follows the stage's extension in the name of an output file, such as `.spv`.
    pub fn file_suffix(self) -> &'static str {
        match self {
            Target::Spirv | Target::SpirvGl => ".spv",
            Target::Wgsl => ".wgsl",
            Target::Msl => ".metal",
            Target::Hlsl => ".hlsl",
            _ => "",
        }
    }

    /// Says that the target has no form for `what`.
    pub(crate) fn refusal(self, origin: Origin, what: &str, help: &str) -> Report {
        Report::new(NO_FORM, origin, format!("`{self}` cannot express {what}")).help(help)
    }

    /// The version of a GLSL target other than `source`.
    pub(crate) fn version(self) -> Option<Version> {
        TARGETS[self as usize].2
    }

    pub(crate) fn is_glsl(self) -> bool {
        self < Target::Spirv
    }

    pub(crate) fn is_webgl(self) -> bool {
        matches!(self, Target::WebGl1 | Target::WebGl2)
    }

    /// Whether it binds resources as Vulkan does, so that a source is read in that dialect.
    pub(crate) fn is_vulkan(self) -> bool {
        matches!(self, Target::Spirv | Target::Wgsl | Target::Msl | Target::Hlsl)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Target, UnknownName> {
        Target::all().find(|target| target.name() == text).ok_or_else(|| {
            let known = "source, glsl110 to glsl460, essl100, essl300, essl310, essl320, webgl1, webgl2, spirv, \
                         spirv-gl, wgsl, msl or hlsl";
            UnknownName::new("target", text, known)
        })
    }
}

/// The version of Vulkan that SPIR-V is for. It parses from `vulkan1.0` to `vulkan1.4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum VulkanVersion {
    /// SPIR-V 1.0.
    #[default]
    V1_0,
    /// SPIR-V 1.3.
    V1_1,
    /// SPIR-V 1.5.
    V1_2,
    /// SPIR-V 1.6.
    V1_3,
    /// SPIR-V 1.6.
    V1_4,
}

impl FromStr for VulkanVersion {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<VulkanVersion, UnknownName> {
        match text {
            "vulkan1.0" => Ok(VulkanVersion::V1_0),
            "vulkan1.1" => Ok(VulkanVersion::V1_1),
            "vulkan1.2" => Ok(VulkanVersion::V1_2),
            "vulkan1.3" => Ok(VulkanVersion::V1_3),
            "vulkan1.4" => Ok(VulkanVersion::V1_4),
            _ => Err(UnknownName::new("target environment", text, "vulkan1.0 to vulkan1.4")),
        }
    }
}
