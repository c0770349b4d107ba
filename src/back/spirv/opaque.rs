//! The types of samplers, images and the other opaque values.

use spirv::{Capability, ImageFormat, Op as Opcode};

use super::module::Id;
use super::types::Form;
use super::writer::Writer;
use crate::language::LayoutKey;
use crate::types::{Dim, Image, Layout, Opaque, Type};

/// The form of a variable of images with this layout, and whether its format is one of the extended set.
pub(super) fn image_form(layout: &Layout) -> (Form, bool) {
    macro_rules! formats {
        ($key:expr; $($basic:ident)*; $($extended:ident)*) => {
            match $key {
                $(LayoutKey::$basic => Some((ImageFormat::$basic, false)),)*
                $(LayoutKey::$extended => Some((ImageFormat::$extended, true)),)*
                LayoutKey::Rgb10A2ui => Some((ImageFormat::Rgb10a2ui, true)),
                _ => None,
            }
        };
    }
    let found = layout.iter().find_map(|(key, _)| {
        formats!(key;
            Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rgba32i Rgba16i Rgba8i R32i Rgba32ui Rgba16ui Rgba8ui R32ui
            R64i R64ui;
            Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm
            R16Snorm R8Snorm Rg32i Rg16i Rg8i R16i R8i Rg32ui Rg16ui Rg8ui R16ui R8ui)
    });
    found.map_or((Form::Plain, false), |(format, extended)| (Form::Image(format), extended))
}

impl Writer<'_> {
    pub fn opaque(&mut self, opaque: Opaque, form: Form) -> Id {
        match opaque {
            Opaque::Sampler(image) => {
                let texture = self.ty(Type::Opaque(Opaque::Texture(image)));
                // Since SPIR-V 1.6 a buffer has no sampler.
                if image.dim == Dim::Buffer {
                    texture
                } else {
                    self.module.intern(Opcode::TypeSampledImage, 0, &[texture])
                }
            }
            Opaque::Texture(image) => self.image(image, false, ImageFormat::Unknown),
            Opaque::Image(image) => self.image(
                image,
                true,
                if let Form::Image(format) = form { format } else { ImageFormat::Unknown },
            ),
            Opaque::SamplerState { .. } => self.module.intern(Opcode::TypeSampler, 0, &[]),
            Opaque::SubpassInput { scalar, multisampled } => {
                self.require_plain_vulkan(Capability::InputAttachment, "a subpass input");
                let (component, dim) = (self.ty(Type::Scalar(scalar)), spirv::Dim::DimSubpassData as u32);
                self.module.intern(Opcode::TypeImage, 0, &[component, dim, 0, 0, multisampled.into(), 2, 0])
            }
            Opaque::AtomicCounter => {
                self.module.require(Capability::AtomicStorage);
                self.ty(Type::UINT)
            }
            Opaque::HitObject => {
                self.module.require(Capability::ShaderInvocationReorderEXT);
                self.module.intern(Opcode::TypeHitObjectEXT, 0, &[])
            }
            Opaque::Attachment(scalar) => {
                self.module.require(Capability::TileImageColorReadAccessEXT);
                let (component, dim) =
                    (self.ty(Type::Scalar(scalar)), spirv::Dim::DimTileImageDataEXT as u32);
                self.module.intern(Opcode::TypeImage, 0, &[component, dim, 0, 0, 0, 2, 0])
            }
            Opaque::AccelerationStructure if self.stage.traces_rays() => {
                self.module.intern(Opcode::TypeAccelerationStructureKHR, 0, &[])
            }
            Opaque::AccelerationStructure | Opaque::RayQuery => {
                self.require_plain_vulkan(Capability::RayQueryKHR, "a ray query");
                let is_query = opaque == Opaque::RayQuery;
                self.module.intern(
                    if is_query { Opcode::TypeRayQueryKHR } else { Opcode::TypeAccelerationStructureKHR },
                    0,
                    &[],
                )
            }
        }
    }

    fn image(&mut self, image: Image, storage: bool, format: ImageFormat) -> Id {
        use Capability::*;
        let (dim, capabilities) = match image.dim {
            Dim::D1 => (spirv::Dim::Dim1D, Some([Sampled1D, Image1D])),
            Dim::D2 | Dim::External | Dim::ExternalYuv => (spirv::Dim::Dim2D, None),
            Dim::D3 => (spirv::Dim::Dim3D, None),
            Dim::Cube => (spirv::Dim::DimCube, image.arrayed.then_some([SampledCubeArray, ImageCubeArray])),
            Dim::Rect => (spirv::Dim::DimRect, Some([SampledRect, ImageRect])),
            Dim::Buffer => (spirv::Dim::DimBuffer, Some([SampledBuffer, ImageBuffer])),
        };
        let needed = [
            capabilities.map(|pair| pair[usize::from(storage)]),
            (storage && image.multisampled).then_some(StorageImageMultisample),
            (storage && image.multisampled && image.arrayed).then_some(ImageMSArray),
            (image.scalar.bits() == 64).then_some(Int64ImageEXT),
        ];
        needed.into_iter().flatten().for_each(|capability| self.module.require(capability));
        match image.dim {
            Dim::Rect if self.vulkan => {
                self.refuse("a rectangle texture", "use a 2D texture, or the target `spirv-gl`")
            }
            Dim::ExternalYuv => self.refuse("a YUV sampler", "GLSL ES 3.00 has it, with `GL_EXT_YUV_target`"),
            _ => {}
        }
        let component = self.ty(Type::Scalar(image.scalar));
        let (depth, arrayed, multisampled) =
            (image.shadow.into(), image.arrayed.into(), image.multisampled.into());
        let operands =
            [component, dim as u32, depth, arrayed, multisampled, 1 + u32::from(storage), format as u32];
        self.module.intern(Opcode::TypeImage, 0, &operands)
    }

    /// Declares a capability that OpenGL lacks.
    pub fn require_plain_vulkan(&mut self, capability: Capability, what: &str) {
        self.module.require(capability);
        if !self.vulkan {
            self.refuse(what, "the target `spirv` has it");
        }
    }

    pub fn refuse_bindless(&mut self) {
        let help = "SPIR-V has no form for `GL_ARB_bindless_texture`: index an array of samplers";
        self.refuse("a bindless texture handle", help);
    }
}
