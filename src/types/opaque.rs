//! Opaque types.

use std::fmt;

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    /// `samplerExternalOES`
    External,
    /// `__samplerExternal2DY2YEXT`
    ExternalYuv,
}

/// The shape of a sampler, texture or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    /// What a lookup returns a vector of.
    pub scalar: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub shadow: bool,
}

impl Image {
    pub const fn new(scalar: Scalar, dim: Dim) -> Image {
        Image { scalar, dim, arrayed: false, multisampled: false, shadow: false }
    }

    /// Components of a coordinate, without the layer or the depth reference.
    pub const fn coordinates(self) -> u8 {
        match self.dim {
            Dim::D1 | Dim::Buffer => 1,
            Dim::D2 | Dim::Rect | Dim::External | Dim::ExternalYuv => 2,
            Dim::D3 | Dim::Cube => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Opaque {
    /// A texture with its sampling state: `sampler2D`.
    Sampler(Image),
    /// `texture2D`
    Texture(Image),
    /// `image2D`
    Image(Image),
    /// `sampler` and `samplerShadow`
    SamplerState {
        shadow: bool,
    },
    SubpassInput {
        scalar: Scalar,
        multisampled: bool,
    },
    AtomicCounter,
    AccelerationStructure,
    RayQuery,
    HitObject,
    /// `attachmentEXT`, of a tile image.
    Attachment(Scalar),
}

impl Opaque {
    /// Whether it is state that an invocation declares for itself, and no resource.
    pub const fn is_private(self) -> bool {
        matches!(self, Opaque::RayQuery | Opaque::HitObject)
    }
    pub const fn image(self) -> Option<Image> {
        match self {
            Opaque::Sampler(image) | Opaque::Texture(image) | Opaque::Image(image) => Some(image),
            _ => None,
        }
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = |on: bool, text: &'static str| if on { text } else { "" };
        let (stem, image) = match *self {
            Opaque::Sampler(image) => ("sampler", image),
            Opaque::Texture(image) => ("texture", image),
            Opaque::Image(image) => ("image", image),
            Opaque::SamplerState { shadow } => return write!(f, "sampler{}", when(shadow, "Shadow")),
            Opaque::SubpassInput { scalar, multisampled } => {
                return write!(f, "{}subpassInput{}", scalar.prefix(), when(multisampled, "MS"));
            }
            Opaque::AtomicCounter => return f.write_str("atomic_uint"),
            Opaque::AccelerationStructure => return f.write_str("accelerationStructureEXT"),
            Opaque::RayQuery => return f.write_str("rayQueryEXT"),
            Opaque::HitObject => return f.write_str("hitObjectEXT"),
            Opaque::Attachment(scalar) => return write!(f, "{}attachmentEXT", scalar.prefix()),
        };
        let dim = match image.dim {
            Dim::D1 => "1D",
            Dim::D2 => "2D",
            Dim::D3 => "3D",
            Dim::Cube => "Cube",
            Dim::Rect => "2DRect",
            Dim::Buffer => "Buffer",
            Dim::External => "ExternalOES",
            Dim::ExternalYuv => return f.write_str("__samplerExternal2DY2YEXT"),
        };
        let (samples, layers) = (when(image.multisampled, "MS"), when(image.arrayed, "Array"));
        write!(f, "{}{stem}{dim}{samples}{layers}{}", image.scalar.prefix(), when(image.shadow, "Shadow"))
    }
}
