//! The inputs and outputs of a stage: locations, interpolation and transform feedback.

use spirv::{Capability, Decoration, ExecutionMode, StorageClass};

use super::module::Id;
use super::place::Binding;
use super::types::Form;
use super::writer::Writer;
use crate::ast::VarId;
use crate::interface::locations::member_locations;
use crate::language::{LayoutKey, Ports, Stage};
use crate::types::{Layout, Member, QualifierFlags, Qualifiers, Storage, StructId, Type};

pub(super) fn class_of(storage: Storage) -> StorageClass {
    if storage == Storage::In { StorageClass::Input } else { StorageClass::Output }
}

impl Writer<'_> {
    pub fn declare_varying(&mut self, id: VarId) -> Binding {
        let ast = self.ast;
        let (qualifiers, ty) = (&ast[id].qualifiers, ast.type_of(id));
        if qualifiers.has(QualifierFlags::FETCH) {
            self.refuse("framebuffer fetch", "in Vulkan, read the attachment as a `subpassInput`");
        }
        if qualifiers.layout.has(LayoutKey::Yuv) {
            self.refuse("a YUV output", "GLSL ES 3.00 has it, with `GL_EXT_YUV_target`");
        }
        let class = class_of(qualifiers.storage);
        let pointer = self.global_variable(ty, Form::Plain, class, None);
        self.describe(pointer, id);
        match ast.types.block_of(ty) {
            Some(block) => self.decorate_block(pointer, qualifiers, block),
            None => {
                self.decorate_location(
                    pointer,
                    None,
                    &qualifiers.layout,
                    qualifiers.layout.get(LayoutKey::Location),
                );
                self.decorate_interpolation(pointer, None, qualifiers.storage, ty, qualifiers.flags);
                self.decorate_feedback(
                    pointer,
                    &qualifiers.layout,
                    qualifiers.layout.get(LayoutKey::XfbOffset),
                );
            }
        }
        Binding::Pointer(pointer, class, Form::Plain)
    }

    /// The location of each member of a block.
    pub fn member_locations(&self, block: StructId, first: Option<u32>) -> Vec<u32> {
        let types = &self.ast.types;
        let stated =
            types[block].members.iter().map(|it| (it.ty, it.qualifiers.layout.get(LayoutKey::Location)));
        member_locations(types, first.or(Some(0)), stated).flatten().map(|run| run.start).collect()
    }

    fn decorate_block(&mut self, pointer: Id, qualifiers: &Qualifiers, block: StructId) {
        let members = &self.ast.types[block].members;
        let struct_id = self.ty(Type::Struct(block));
        let first = qualifiers.layout.get(LayoutKey::Location);
        // Either the variable has a location, or every member has.
        let on_members = members.iter().any(|member| {
            member.qualifiers.layout.has(LayoutKey::Location)
                || member.qualifiers.layout.has(LayoutKey::Component)
        });
        let locations = if on_members { self.member_locations(block, first) } else { Vec::new() };
        self.decorate_values(pointer, None, [(Decoration::Location, first.filter(|_| !on_members))]);
        let offsets = self.feedback_offsets(block, &qualifiers.layout);
        let whole = QualifierFlags::PATCH | QualifierFlags::PER_VERTEX;
        for (index, member) in members.iter().enumerate() {
            let (at, own) = (Some(index as u32), &member.qualifiers);
            self.decorate_location(struct_id, at, &own.layout, locations.get(index).copied());
            let mut inherited = qualifiers.flags;
            inherited.remove(if own.has(QualifierFlags::INTERPOLATION) {
                QualifierFlags::INTERPOLATION
            } else {
                QualifierFlags::empty()
            });
            let flags = (own.flags | inherited).difference(qualifiers.flags & whole);
            self.decorate_interpolation(struct_id, at, qualifiers.storage, member.ty, flags);
            self.decorate_values(struct_id, at, [(Decoration::Offset, offsets[index])]);
        }
        self.decorate_interpolation(pointer, None, qualifiers.storage, Type::Void, qualifiers.flags & whole);
        if offsets.iter().any(Option::is_some) {
            self.decorate_buffer(pointer, &qualifiers.layout);
        }
        self.decorate_feedback(pointer, &qualifiers.layout, None);
    }

    pub fn decorate_location(&mut self, id: Id, member: Option<u32>, layout: &Layout, location: Option<u32>) {
        let component = layout.get(LayoutKey::Component).filter(|component| *component != 0);
        let index = layout.get(LayoutKey::Index);
        let keys = [
            (Decoration::Location, location),
            (Decoration::Component, component),
            (Decoration::Index, index),
        ];
        self.decorate_values(id, member, keys);
    }

    pub fn decorate_interpolation(
        &mut self,
        id: Id,
        member: Option<u32>,
        storage: Storage,
        ty: Type,
        mut flags: QualifierFlags,
    ) {
        let is_input = storage == Storage::In;
        match self.stage {
            Stage::Vertex if is_input => return,
            _ if is_input && self.stage.row().inputs == Ports::Absent => return,
            Stage::Fragment if !is_input => flags &= QualifierFlags::INVARIANT,
            // The source need not say so of a built-in.
            Stage::Fragment if !flags.contains(QualifierFlags::PER_VERTEX) => {
                let scalar = self.ast.types.innermost(ty).component();
                if scalar.is_some_and(|scalar| scalar.is_integer() || scalar.bits() == 64) {
                    flags.remove(QualifierFlags::NOPERSPECTIVE);
                    flags.insert(QualifierFlags::FLAT);
                }
            }
            _ => {}
        }
        flags.set(
            QualifierFlags::INVARIANT,
            !is_input && (flags.contains(QualifierFlags::INVARIANT) || self.ast[self.unit].invariant_all),
        );
        let decorations = [
            (QualifierFlags::FLAT, Decoration::Flat, None),
            (QualifierFlags::NOPERSPECTIVE, Decoration::NoPerspective, None),
            (QualifierFlags::PER_VERTEX, Decoration::PerVertexKHR, Some(Capability::FragmentBarycentricKHR)),
            (QualifierFlags::CENTROID, Decoration::Centroid, None),
            (QualifierFlags::SAMPLE, Decoration::Sample, Some(Capability::SampleRateShading)),
            (QualifierFlags::PATCH, Decoration::Patch, None),
            (QualifierFlags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT, Some(Capability::MeshShadingEXT)),
            (QualifierFlags::INVARIANT, Decoration::Invariant, None),
        ];
        for (_, decoration, capability) in decorations.into_iter().filter(|row| flags.contains(row.0)) {
            self.module.decorate_part(id, member, decoration, &[]);
            capability.into_iter().for_each(|capability| self.module.require(capability));
        }
    }

    /// Gives an output its stream, and with an `offset` its place in transform feedback.
    pub fn decorate_feedback(&mut self, pointer: Id, layout: &Layout, offset: Option<u32>) {
        if let Some(stream) = layout.get(LayoutKey::Stream).filter(|stream| *stream != 0) {
            self.module.require(Capability::GeometryStreams);
            self.module.decorate(pointer, Decoration::Stream, &[stream]);
        }
        if let Some(offset) = offset {
            self.module.decorate(pointer, Decoration::Offset, &[offset]);
            self.decorate_buffer(pointer, layout);
        }
    }

    fn decorate_buffer(&mut self, pointer: Id, layout: &Layout) {
        if !self.module.has(Capability::TransformFeedback) {
            self.module.require(Capability::TransformFeedback);
            self.mode(ExecutionMode::Xfb, &[]);
        }
        let buffer = layout.get(LayoutKey::XfbBuffer).unwrap_or(0);
        let stride = self.feedback_stride(buffer);
        self.decorate_values(
            pointer,
            None,
            [(Decoration::XfbBuffer, Some(buffer)), (Decoration::XfbStride, Some(stride))],
        );
    }

    /// The offset of each member of a block that is captured. An offset on the block captures them all.
    pub fn feedback_offsets(&self, block: StructId, layout: &Layout) -> Vec<Option<u32>> {
        let types = &self.ast.types;
        let mut next = layout.get(LayoutKey::XfbOffset);
        let place = |member: &Member| {
            let offset = member.qualifiers.layout.get(LayoutKey::XfbOffset).or(next)?;
            let extent = types.feedback_extent(member.ty);
            let offset = offset.next_multiple_of(extent.alignment);
            next = next.map(|_| offset.saturating_add(extent.size).min(i32::MAX as u32));
            Some(offset)
        };
        types[block].members.iter().map(place).collect()
    }

    /// The stride that the source gives a buffer, or else the least that holds what it captures.
    fn feedback_stride(&self, buffer: u32) -> u32 {
        let ast = self.ast;
        let mut stated =
            ast[self.unit].xfb_strides.iter().find(|entry| entry.0 == buffer).map(|entry| entry.1);
        let (mut end, mut alignment) = (0u32, 4);
        let mut capture = |ty: Type, layout: &Layout, offset: Option<u32>| {
            stated = stated.or(layout.get(LayoutKey::XfbStride));
            if let Some(offset) = offset {
                let extent = ast.types.feedback_extent(ty);
                (end, alignment) =
                    (end.max(offset.saturating_add(extent.size)), alignment.max(extent.alignment));
            }
        };
        for output in ast.globals(self.unit) {
            let (ty, Qualifiers { storage, layout, .. }) = (ast.type_of(output), &ast[output].qualifiers);
            if *storage != Storage::Out || layout.get(LayoutKey::XfbBuffer).unwrap_or(0) != buffer {
                continue;
            }
            let block = ast.types.block_of(ty);
            capture(ty, layout, layout.get(LayoutKey::XfbOffset).filter(|_| block.is_none()));
            if let Some(block) = block {
                for (member, offset) in
                    ast.types[block].members.iter().zip(self.feedback_offsets(block, layout))
                {
                    capture(member.ty, &member.qualifiers.layout, offset);
                }
            }
        }
        stated.or(end.checked_next_multiple_of(alignment)).unwrap_or(end)
    }
}
