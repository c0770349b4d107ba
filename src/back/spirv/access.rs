//! Loads and stores.
//!
//! An aggregate in a block has another type than the same aggregate outside, so it moves part by part.

use spirv::{Capability, LoopControl, MemoryAccess, Op as Opcode, Scope, StorageClass};

use super::module::{Id, Words};
use super::place::Place;
use super::types::{Form, stored};
use super::writer::Writer;
use crate::support::deeper;
use crate::types::{ArraySize, QualifierFlags, Scalar, Type};

/// An array of more scalars than this is walked by a loop.
const UNROLLED_SCALARS: usize = 64;

impl Writer<'_> {
    pub fn load(&mut self, place: &mut Place) -> Id {
        if let Some(swizzle) = place.swizzle.take() {
            let whole = self.load(place);
            place.swizzle = Some(swizzle);
            return self.shuffle(whole, place.ty, swizzle.components());
        }
        if place.is_register {
            return self.read_register(place);
        }
        if self.moves_in_parts(place) {
            return deeper(|| self.load_parts(place));
        }
        let mut operands = Words::from_slice(&[self.pointer(place)]);
        self.memory_operands(place, MemoryAccess::MAKE_POINTER_VISIBLE, &mut operands);
        let held = stored(place.ty, place.form);
        let value = match place.form {
            Form::Image(_) => {
                let type_id = self.ty_as(held, place.form);
                self.op_as(Opcode::Load, type_id, &operands)
            }
            _ => self.op(Opcode::Load, held, &operands),
        };
        self.inherit_nonuniform(value, place.flags);
        if !matches!(held, Type::Scalar(_) | Type::Vector(..)) {
            self.compute_with(held);
        }
        if held == place.ty { value } else { self.convert(value, held, Scalar::Bool) }
    }

    pub fn store(&mut self, place: &mut Place, value: Id) {
        if place.is_register {
            return self.write_register(place, value);
        }
        // Component by component, since another invocation may write the others.
        if let Some(swizzle) = place.swizzle {
            for (index, component) in (0..).zip(swizzle.components()) {
                let mut part = self.element_at(Place { swizzle: None, ..place.clone() }, (*component).into());
                let component = self.extract(part.ty, value, index);
                self.store(&mut part, component);
            }
        } else if self.moves_in_parts(place) {
            deeper(|| self.store_parts(place, value));
        } else {
            let is_bool = stored(place.ty, place.form) != place.ty;
            let value = if is_bool { self.convert(value, place.ty, Scalar::Uint) } else { value };
            let mut operands = Words::from_slice(&[self.pointer(place), value]);
            self.memory_operands(place, MemoryAccess::MAKE_POINTER_AVAILABLE, &mut operands);
            self.effect(Opcode::Store, &operands);
        }
    }

    fn moves_in_parts(&self, place: &Place) -> bool {
        matches!((place.ty, place.form), (Type::Array(_) | Type::Struct(_), Form::Memory(_)))
    }

    /// Part `index` of an aggregate that is not one value in memory.
    fn part(&mut self, place: &Place, index: u32) -> Place {
        match place.ty {
            Type::Struct(_) => self.member(place.clone(), index),
            _ => self.element_at(place.clone(), index),
        }
    }

    /// How many members, elements, columns or components there are. None once the module is too large.
    pub fn part_count(&self, ty: Type) -> u32 {
        match ty {
            _ if self.module.is_full() => 0,
            Type::Struct(id) => self.ast.types[id].members.len() as u32,
            _ => self.ast.types.length(ty).unwrap_or(0),
        }
    }

    fn load_parts(&mut self, place: &Place) -> Id {
        if let Some(size) = self.looped_size(place.ty) {
            let mut copy = self.temporary(place.ty);
            self.copy_elements(place, &copy, size);
            return self.load(&mut copy);
        }
        let parts: Words = (0..self.part_count(place.ty))
            .map(|index| {
                let mut part = self.part(place, index);
                self.load(&mut part)
            })
            .collect();
        self.op(Opcode::CompositeConstruct, place.ty, &parts)
    }

    fn store_parts(&mut self, place: &Place, value: Id) {
        if let Some(size) = self.looped_size(place.ty) {
            let copy = self.spill(value, place.ty);
            return self.copy_elements(&copy, place, size);
        }
        for index in 0..self.part_count(place.ty) {
            let mut part = self.part(place, index);
            let value = self.extract(part.ty, value, index);
            self.store(&mut part, value);
        }
    }

    fn copy_elements(&mut self, from: &Place, to: &Place, size: ArraySize) {
        self.for_each_index(size, |writer, index| {
            let (mut from, mut to) = (writer.element(from.clone(), index), writer.element(to.clone(), index));
            let value = writer.load(&mut from);
            writer.store(&mut to, value);
        });
    }

    /// The size of an array that is too long to walk element by element, or whose length is not known yet.
    pub fn looped_size(&self, ty: Type) -> Option<ArraySize> {
        let (_, size) = self.ast.types.as_array(ty)?;
        let is_long = self.ast.types.component_count(ty) > UNROLLED_SCALARS;
        (is_long || matches!(size, ArraySize::Specialized { .. })).then_some(size)
    }

    /// A loop over the indices of an array.
    pub fn for_each_index(&mut self, size: ArraySize, body: impl FnOnce(&mut Self, Id)) {
        let (length, zero, one) = (self.array_length(size).unwrap_or(0), self.uint(0), self.uint(1));
        let mut counter = self.spill(zero, Type::UINT);
        let [header, first, next, merge] = std::array::from_fn(|_| self.module.id());
        self.branch(header);
        self.start_block(header);
        self.effect(Opcode::LoopMerge, &[merge, next, LoopControl::NONE.bits()]);
        self.branch(first);
        self.start_block(first);
        let index = self.load(&mut counter);
        body(self, index);
        self.branch(next);
        self.start_block(next);
        let following = self.op(Opcode::IAdd, Type::UINT, &[index, one]);
        self.store(&mut counter, following);
        let more = self.op(Opcode::ULessThan, Type::BOOL, &[following, length]);
        self.end_block(Opcode::BranchConditional, &[more, header, merge]);
        self.start_block(merge);
    }

    /// Under Vulkan's memory model, the invocations that see accesses with these qualifiers.
    pub fn coherence(&mut self, flags: QualifierFlags) -> Option<Id> {
        let scopes = [
            (QualifierFlags::COHERENT | QualifierFlags::VOLATILE, Scope::QueueFamily),
            (QualifierFlags::DEVICE_COHERENT, Scope::Device),
            (QualifierFlags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
            (QualifierFlags::WORKGROUP_COHERENT, Scope::Workgroup),
            (QualifierFlags::SUBGROUP_COHERENT, Scope::Subgroup),
            (QualifierFlags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
        ];
        let (_, scope) = scopes.into_iter().find(|(flag, _)| flags.intersects(*flag))?;
        Some(self.scope(scope as u32))
    }

    /// A scope as an operand.
    pub fn scope(&mut self, scope: u32) -> Id {
        self.needs_memory_model |= scope == Scope::QueueFamily as u32;
        if self.memory_model && scope == Scope::Device as u32 {
            self.module.require(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope)
    }

    /// Adds what a load or a store says of its access. `publish` is the one of the two ways that fits it.
    pub fn memory_operands(&mut self, place: &Place, publish: MemoryAccess, operands: &mut Words) {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
        let is_physical = place.class == PhysicalStorageBuffer;
        let is_shared = matches!(place.class, PhysicalStorageBuffer | StorageBuffer | Uniform | Workgroup);
        if !(is_physical || self.memory_model && is_shared) {
            if self.memory_model
                && place.class == StorageClass::Input
                && place.flags.contains(QualifierFlags::VOLATILE)
            {
                operands.push(MemoryAccess::VOLATILE.bits());
            }
            return;
        }
        let mut access = MemoryAccess::NONE;
        let mut scope = None;
        if self.memory_model {
            let implied = if place.class == Workgroup {
                QualifierFlags::WORKGROUP_COHERENT
            } else {
                QualifierFlags::empty()
            };
            scope = self.coherence(place.flags | implied);
            access.set(publish, scope.is_some());
            access.set(
                MemoryAccess::NON_PRIVATE_POINTER,
                scope.is_some() || place.flags.contains(QualifierFlags::NONPRIVATE),
            );
        }
        access.set(MemoryAccess::VOLATILE, place.flags.contains(QualifierFlags::VOLATILE));
        access.set(MemoryAccess::ALIGNED, is_physical);
        if !access.is_empty() {
            let natural = place.ty.component().map_or(8, |scalar| scalar.bits() / 8);
            operands.push(access.bits());
            operands.extend(is_physical.then_some(place.alignment.max(natural)));
            operands.extend(scope);
        }
    }
}
