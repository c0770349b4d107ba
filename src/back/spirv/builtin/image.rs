//! Loads and stores of images, and queries of images and textures.

use spirv::{Capability, ImageOperands, Op as Opcode};

use super::super::module::{Id, Words};
use super::super::types::Form;
use super::super::writer::Writer;
use super::Call;
use super::texture::{Handle, Optional};
use crate::builtins::Op;
use crate::types::{Opaque, QualifierFlags, Scalar, Type};

impl Writer<'_> {
    pub(super) fn image_call(&mut self, call: Call<'_>) -> Option<Id> {
        let Call { op, arguments, result, .. } = call;
        let opcode = match op {
            Op::ImageLoad | Op::ImageStore | Op::SparseImageLoad | Op::SubpassLoad => {
                return Some(self.texel(call));
            }
            Op::SparseTexelsResident => {
                self.module.require(Capability::SparseResidency);
                let code = self.value(arguments[0]);
                return Some(self.op(Opcode::ImageSparseTexelsResident, result, &[code]));
            }
            Op::TextureSize if arguments.len() == 2 && self.has_levels(call.first) => {
                Opcode::ImageQuerySizeLod
            }
            Op::TextureSize | Op::ImageSize => Opcode::ImageQuerySize,
            Op::TextureQueryLevels => Opcode::ImageQueryLevels,
            Op::TextureSamples | Op::ImageSamples => Opcode::ImageQuerySamples,
            Op::TextureQueryLod => Opcode::ImageQueryLod,
            _ => return None,
        };
        self.module.require(Capability::ImageQuery);
        let handle = self.handle(arguments[0]);
        let mut operands = self.values(&arguments[1..]);
        if opcode == Opcode::ImageQuerySize {
            operands.clear();
        }
        operands.insert(
            0,
            if op == Op::TextureQueryLod { self.sampled_image(handle) } else { self.bare_image(handle) },
        );
        Some(self.op(opcode, result, &operands))
    }

    fn has_levels(&self, ty: Type) -> bool {
        use crate::types::Dim::{Buffer, Rect};
        matches!(ty, Type::Opaque(opaque) if opaque.image().is_some_and(|image| !matches!(image.dim, Rect | Buffer)))
    }

    fn texel(&mut self, call: Call<'_>) -> Id {
        let Type::Opaque(opaque) = call.first else { return 0 };
        let writes = call.op == Op::ImageStore;
        let handle = self.handle(call.arguments[0]);
        let mut rest = call.arguments[1..].iter().copied();
        let mut next = |writer: &mut Self| rest.next().map_or(0, |argument| writer.value(argument));
        let (coordinate, multisampled) = match opaque {
            Opaque::SubpassInput { multisampled, .. } => {
                (self.zero(Type::Vector(Scalar::Int, 2)), multisampled)
            }
            _ => (next(self), opaque.image().is_some_and(|image| image.multisampled)),
        };
        let mut optional = self.texel_access(&handle, writes);
        if multisampled {
            optional.add(ImageOperands::SAMPLE, next(self));
        }
        let data = writes.then(|| next(self));
        if handle.place.form == Form::Plain && call.op != Op::SubpassLoad {
            self.module.require(if writes {
                Capability::StorageImageWriteWithoutFormat
            } else {
                Capability::StorageImageReadWithoutFormat
            });
        }
        let mut operands = Words::from_slice(&[self.bare_image(handle), coordinate]);
        operands.extend(data);
        optional.append_to(&mut operands);
        match call.op {
            Op::ImageStore => self.effect(Opcode::ImageWrite, &operands),
            Op::SparseImageLoad => {
                self.module.require(Capability::SparseResidency);
                let texel = Type::Vector(opaque.image().map_or(Scalar::Float, |image| image.scalar), 4);
                let out = call.arguments[call.arguments.len() - 1];
                self.with_second_result(Opcode::ImageSparseRead, &operands, [Type::INT, texel], out)
            }
            _ => self.op(Opcode::ImageRead, call.result, &operands),
        }
    }

    /// What Vulkan's memory model wants each access to say.
    fn texel_access(&mut self, handle: &Handle, writes: bool) -> Optional {
        let mut optional = Optional::default();
        let flags = handle.place.flags;
        if self.memory_model {
            let scope = self.coherence(flags);
            if let Some(scope) = scope {
                optional.add(
                    if writes {
                        ImageOperands::MAKE_TEXEL_AVAILABLE
                    } else {
                        ImageOperands::MAKE_TEXEL_VISIBLE
                    },
                    scope,
                );
            }
            if scope.is_some() || flags.contains(QualifierFlags::NONPRIVATE) {
                optional.add(ImageOperands::NON_PRIVATE_TEXEL, 0);
            }
            if flags.contains(QualifierFlags::VOLATILE) {
                optional.add(ImageOperands::VOLATILE_TEXEL, 0);
            }
        }
        optional
    }
}
