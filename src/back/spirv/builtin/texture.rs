//! Texture lookups.

use spirv::{Capability, ImageOperands, Op as Opcode};

use super::super::module::{Id, Words};
use super::super::place::Place;
use super::super::writer::Writer;
use super::Call;
use crate::ast::{ExprId, ExprKind};
use crate::builtins::{Lookup, Op, Role};
use crate::language::Stage;
use crate::support::Order;
use crate::types::{Dim, Image, Opaque, QualifierFlags, Scalar, Type};

/// A texture, sampler or image whose indices have been evaluated. It is loaded last, since a sampled image
/// must be used in the block that makes it.
pub(super) struct Handle {
    pub place: Place,
    sampler: Option<Place>,
}

/// The optional operands of an image instruction, which stand in the order of their bits.
#[derive(Default)]
pub(super) struct Optional(smallvec::SmallVec<[(ImageOperands, Id); 4]>);

impl Optional {
    /// An `operand` of 0 is none: the bit stands alone.
    pub fn add(&mut self, kind: ImageOperands, operand: Id) {
        self.0.push((kind, operand));
    }

    pub fn append_to(mut self, operands: &mut Words) {
        if !self.0.is_empty() {
            self.0.order_by_key(|(kind, _)| kind.bits());
            operands.push(self.0.iter().fold(0, |mask, (kind, _)| mask | kind.bits()));
            operands.extend(self.0.iter().map(|(_, operand)| *operand).filter(|operand| *operand != 0));
        }
    }
}

fn lookup_opcode(lookup: Lookup, compares: bool, explicit: bool) -> Opcode {
    use Opcode::*;
    let sparse = usize::from(lookup.contains(Lookup::SPARSE));
    let explicit = usize::from(explicit);
    match compares {
        _ if lookup.contains(Lookup::FETCH) => [ImageFetch, ImageSparseFetch][sparse],
        false if lookup.contains(Lookup::GATHER) => [ImageGather, ImageSparseGather][sparse],
        true if lookup.contains(Lookup::GATHER) => [ImageDrefGather, ImageSparseDrefGather][sparse],
        false if lookup.contains(Lookup::PROJ) => {
            [ImageSampleProjImplicitLod, ImageSampleProjExplicitLod][explicit]
        }
        true if lookup.contains(Lookup::PROJ) => {
            [ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod][explicit]
        }
        false if sparse == 1 => [ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod][explicit],
        true if sparse == 1 => [ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod][explicit],
        false => [ImageSampleImplicitLod, ImageSampleExplicitLod][explicit],
        true => [ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod][explicit],
    }
}

impl Writer<'_> {
    pub(super) fn handle(&mut self, expr: ExprId) -> Handle {
        match (self.ast[expr].kind, &self.ast[expr].operands[..]) {
            (ExprKind::Construct(_), &[texture, sampler]) => {
                Handle { place: self.place(texture), sampler: Some(self.place(sampler)) }
            }
            (ExprKind::Builtin(Op::Nonuniform), &[inner]) => {
                let mut handle = self.handle(inner);
                self.mark_nonuniform(&mut handle.place);
                handle
            }
            _ => Handle { place: self.place(expr), sampler: None },
        }
    }

    pub(super) fn sampled_image(&mut self, mut handle: Handle) -> Id {
        let image = self.load(&mut handle.place);
        let (Some(mut sampler), Type::Opaque(Opaque::Texture(shape))) = (handle.sampler, handle.place.ty)
        else {
            return image;
        };
        let operands = [image, self.load(&mut sampler)];
        let sampled = self.op(Opcode::SampledImage, Type::Opaque(Opaque::Sampler(shape)), &operands);
        self.inherit_nonuniform(sampled, handle.place.flags | sampler.flags)
    }

    /// The image, without any sampler.
    pub(super) fn bare_image(&mut self, mut handle: Handle) -> Id {
        let loaded = self.load(&mut handle.place);
        match handle.place.ty {
            Type::Opaque(Opaque::Sampler(shape)) if shape.dim != Dim::Buffer => {
                let image = self.op(Opcode::Image, Type::Opaque(Opaque::Texture(shape)), &[loaded]);
                self.inherit_nonuniform(image, handle.place.flags & QualifierFlags::NONUNIFORM)
            }
            _ => loaded,
        }
    }

    fn has_derivatives(&self) -> bool {
        let groups =
            [Capability::ComputeDerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupLinearKHR];
        self.stage == Stage::Fragment || groups.into_iter().any(|capability| self.module.has(capability))
    }

    pub(super) fn lookup(&mut self, call: Call<'_>) -> Option<Id> {
        let (lookup, Type::Opaque(opaque)) = (call.op.lookup()?, call.first) else { return None };
        let image = opaque.image()?;
        let handle = self.handle(call.arguments[0]);
        let (coordinate, mut reference) = self.coordinate(call.arguments[1], image, lookup);
        let (mut optional, mut component, mut texel) = (Optional::default(), None, None);
        for (role, argument) in lookup.roles(image).into_iter().zip(call.arguments.iter().copied()).skip(2) {
            match role {
                Role::Sampler | Role::Coordinate => {}
                Role::Compare => reference = Some(self.value(argument)),
                Role::Component => component = Some(self.constant_or_value(argument)),
                Role::Texel => texel = Some(argument),
                Role::Lod => optional.add(ImageOperands::LOD, self.value(argument)),
                Role::Bias => optional.add(ImageOperands::BIAS, self.value(argument)),
                Role::Sample => optional.add(ImageOperands::SAMPLE, self.value(argument)),
                Role::GradX | Role::GradY => optional.add(ImageOperands::GRAD, self.value(argument)),
                Role::LodClamp => {
                    self.module.require(Capability::MinLod);
                    optional.add(ImageOperands::MIN_LOD, self.value(argument));
                }
                Role::Offsets => {
                    self.module.require(Capability::ImageGatherExtended);
                    optional.add(ImageOperands::CONST_OFFSETS, self.constant_or_value(argument));
                }
                Role::Offset => match self.constant_operand(argument) {
                    Some(offset) => optional.add(ImageOperands::CONST_OFFSET, offset),
                    None => {
                        self.module.require(Capability::ImageGatherExtended);
                        optional.add(ImageOperands::OFFSET, self.value(argument));
                    }
                },
            }
        }
        let mut explicit = lookup.intersects(Lookup::LOD | Lookup::GRAD);
        if !explicit && !lookup.intersects(Lookup::FETCH | Lookup::GATHER) && !self.has_derivatives() {
            explicit = true;
            self.base_level(image, lookup, &mut optional);
        }
        let source =
            if lookup.contains(Lookup::FETCH) { self.bare_image(handle) } else { self.sampled_image(handle) };
        let mut operands = Words::from_slice(&[source, coordinate]);
        operands
            .extend(reference.or(component).or_else(|| lookup.contains(Lookup::GATHER).then(|| self.int(0))));
        optional.append_to(&mut operands);
        let opcode = lookup_opcode(lookup, reference.is_some(), explicit);
        Some(match texel {
            Some(texel) => {
                self.module.require(Capability::SparseResidency);
                self.with_second_result(
                    opcode,
                    &operands,
                    [Type::INT, self.ast.ty(texel).with_scalar(image.scalar)],
                    texel,
                )
            }
            None => self.op(opcode, call.result, &operands),
        })
    }

    /// A stage with no derivatives reads the base level. `Lod` is allowed neither on a rectangle nor with a clamp.
    fn base_level(&mut self, image: Image, lookup: Lookup, optional: &mut Optional) {
        if image.dim == Dim::Rect || lookup.contains(Lookup::CLAMP) {
            let zero = self.zero(Type::vector(Scalar::Float, image.coordinates()));
            optional.add(ImageOperands::GRAD, zero);
            optional.add(ImageOperands::GRAD, zero);
        } else {
            optional.add(ImageOperands::LOD, self.zero(Type::FLOAT));
        }
    }

    pub fn constant_or_value(&mut self, expr: ExprId) -> Id {
        self.constant_operand(expr).unwrap_or_else(|| self.value(expr))
    }

    /// The coordinate as SPIR-V takes it, and the depth reference if GLSL's holds one.
    fn coordinate(&mut self, argument: ExprId, image: Image, lookup: Lookup) -> (Id, Option<Id>) {
        let (mut value, ty) = (self.value(argument), self.ast.ty(argument));
        let (used, width) = (image.coordinates(), ty.width().unwrap_or(1));
        let holds_reference = image.shadow && !lookup.roles(image).contains(&Role::Compare);
        let at = (used + u8::from(image.arrayed)).max(2);
        let reference = holds_reference.then(|| self.extract(Type::FLOAT, value, at.into()));
        if lookup.contains(Lookup::PROJ) && width > used + 1 {
            let mut components = [0, 1, 2, 3];
            components[usize::from(used)] = width - 1;
            value = self.shuffle(value, ty, &components[..=used.into()]);
        }
        (value, reference)
    }
}
