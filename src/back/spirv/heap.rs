//! Descriptor heaps. A heap is untyped memory, in which only the device knows how large a descriptor is.
//!
//! So the offsets in a `resourceheap` block are computed by the module, from `OpConstantSizeOfEXT`.

use spirv::{BuiltIn, Capability, Decoration, Op as Opcode, StorageClass};

use super::module::Id;
use super::opaque::image_form;
use super::place::Place;
use super::types::Form;
use super::writer::Writer;
use crate::analysis::properties::AccessOrder;
use crate::ast::{ExprId, ExprKind, VarId};
use crate::language::LayoutKey;
use crate::support::deeper;
use crate::types::memory::{Packing, Rules};
use crate::types::{Class, Opaque, QualifierFlags, Qualifiers, Scalar, Storage, StructId, Type};

const HEAP: StorageClass = StorageClass::UniformConstant;

/// A pointer into a heap, with what the declarations say of what lies there.
struct Cursor<'a> {
    pointer: Id,
    qualifiers: &'a Qualifiers,
    rules: Rules,
    flags: QualifierFlags,
}

/// In bytes, as values of the module.
#[derive(Clone, Copy)]
struct Extent {
    size: Id,
    alignment: Id,
}

impl<'a> Writer<'a> {
    pub fn is_in_heap(&self, variable: VarId) -> bool {
        let qualifiers = &self.ast[variable].qualifiers;
        qualifiers.storage.is_heap() || qualifiers.layout.has(LayoutKey::DescriptorHeap)
    }

    /// The place of a descriptor or of plain data that is selected straight from a heap.
    pub fn heap_place(&mut self, expr: ExprId) -> Option<Place> {
        let (ast, ty) = (self.ast, self.ast.ty(expr));
        ast.root_variable(expr).filter(|root| self.is_in_heap(*root))?;
        let mut bases =
            std::iter::successors(ast[expr].operands.first(), |base| ast[**base].operands.first());
        if !bases.all(|base| self.is_laid_out(ast.ty(*base))) {
            return None;
        }
        if self.is_laid_out(ty) {
            self.refuse("a whole array or struct of descriptors as a value", "select one descriptor from it");
            return Some(Place::new(0, HEAP, ty, Form::Plain));
        }
        let Cursor { pointer, qualifiers, rules, flags } = self.cursor(expr);
        let mut place = match ty {
            Type::Opaque(_) => {
                // No variable is there to carry the decoration.
                self.needs_memory_model |= AccessOrder::of(flags) >= AccessOrder::Coherent;
                let form = self.descriptor_form(qualifiers);
                Place { untyped: self.ty_as(ty, form), ..Place::new(pointer, HEAP, ty, form) }
            }
            Type::Struct(id) if ast.types[id].block.is_some() => self.buffer_at(pointer, id),
            _ => self.data_at(pointer, ty, rules),
        };
        place.flags |= flags;
        Some(place)
    }

    /// Whether it is a heap, or an array or struct with descriptors in it.
    fn is_laid_out(&self, ty: Type) -> bool {
        let types = &self.ast.types;
        let block_storage = |ty: Type| Some(types[types.block_of(ty)?].block.as_ref()?.storage);
        match (ty, block_storage(ty)) {
            (Type::Struct(_), Some(storage)) => storage.is_heap(),
            (Type::Opaque(_), _) => false,
            _ => types.contains(ty, &|part| part.is_opaque() || block_storage(part).is_some()),
        }
    }

    fn cursor(&mut self, expr: ExprId) -> Cursor<'a> {
        let (ast, ty) = (self.ast, self.ast.ty(expr));
        if let ExprKind::Variable(variable) = ast[expr].kind {
            return self.start_of(variable);
        }
        let base = ast[expr].operands[0];
        let mut cursor = deeper(|| self.cursor(base));
        if let (ExprKind::Field(index), Type::Struct(id)) = (ast[expr].kind, ast.ty(base)) {
            let qualifiers = &ast.types[id].members[index as usize].qualifiers;
            let (offset, _) = self.member_offset(id, index as usize, cursor.rules);
            let (rules, flags) =
                (cursor.rules.for_member(&qualifiers.layout), cursor.flags | qualifiers.flags);
            return Cursor { pointer: self.shifted(cursor.pointer, offset), qualifiers, rules, flags };
        }
        let subscript = ast[expr].operands[1];
        let index = self.value(subscript);
        let stride = self.heap_extent(ty, cursor.qualifiers, cursor.rules).size;
        cursor.pointer = if self.is_laid_out(ty) {
            let index = self.convert(index, ast.ty(subscript), Scalar::Uint);
            let offset = self.op(Opcode::IMul, Type::UINT, &[index, stride]);
            self.shifted(cursor.pointer, offset)
        } else {
            let element = self.descriptor_type(ty, cursor.qualifiers);
            let array = self.heap_array(element, stride, Opcode::DecorateId, Decoration::ArrayStrideIdEXT);
            let pointer_type = self.untyped_pointer(HEAP);
            self.op_as(Opcode::UntypedAccessChainKHR, pointer_type, &[array, cursor.pointer, index])
        };
        cursor
    }

    fn start_of(&mut self, variable: VarId) -> Cursor<'a> {
        let (ast, qualifiers) = (self.ast, &self.ast[variable].qualifiers);
        let holds_samplers = qualifiers.storage == Storage::Special(Class::SamplerHeap)
            || matches!(
                ast.types.innermost(ast.type_of(variable)),
                Type::Opaque(Opaque::SamplerState { .. })
            );
        let mut pointer = self.heap(holds_samplers);
        if let Some(kept) = qualifiers.layout.get(LayoutKey::HeapOffset) {
            let offset = self.value(ast.size_expressions[kept as usize]);
            pointer = self.shifted(pointer, offset);
        }
        let rules = Rules { packing: Packing::Scalar, row_major: qualifiers.layout.has(LayoutKey::RowMajor) };
        Cursor { pointer, qualifiers, rules, flags: qualifiers.flags & QualifierFlags::MEMORY }
    }

    fn heap(&mut self, of_samplers: bool) -> Id {
        let which = usize::from(of_samplers);
        if self.heaps[which] == 0 {
            self.require_since(Capability::DescriptorHeapEXT, 3, "a descriptor heap");
            let pointer_type = self.untyped_pointer(HEAP);
            let heap = self.module.global(Opcode::UntypedVariableKHR, pointer_type, &[HEAP as u32]);
            let builtin = if of_samplers { BuiltIn::SamplerHeapEXT } else { BuiltIn::ResourceHeapEXT };
            self.module.decorate(heap, Decoration::BuiltIn, &[builtin as u32]);
            self.name(heap, ["resource_heap", "sampler_heap"][which]);
            self.interface.extend((self.module.minor >= 4).then_some(heap));
            self.heaps[which] = heap;
        }
        self.heaps[which]
    }

    pub fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.module.require(Capability::UntypedPointersKHR);
        self.module.intern(Opcode::TypeUntypedPointerKHR, 0, &[class as u32])
    }

    fn heap_array(&mut self, element: Id, stride: u32, opcode: Opcode, decoration: Decoration) -> Id {
        let key = [element, u32::MAX, stride];
        self.types.arrays.get(&key).copied().unwrap_or_else(|| {
            let array = self.module.global(Opcode::TypeRuntimeArray, 0, &[element]);
            self.module.decorations.push(opcode, &[array, decoration as u32, stride]);
            self.types.arrays.insert(key, array);
            array
        })
    }

    fn shifted(&mut self, pointer: Id, bytes: Id) -> Id {
        let byte = self.ty(Type::Scalar(Scalar::Uint8));
        self.compute_with(Type::Scalar(Scalar::Uint8));
        let bytes_type = self.heap_array(byte, 1, Opcode::Decorate, Decoration::ArrayStride);
        let pointer_type = self.untyped_pointer(HEAP);
        self.op_as(Opcode::UntypedAccessChainKHR, pointer_type, &[bytes_type, pointer, bytes])
    }

    fn descriptor_form(&mut self, qualifiers: &Qualifiers) -> Form {
        let (form, is_extended) = image_form(&qualifiers.layout);
        if is_extended {
            self.module.require(Capability::StorageImageExtendedFormats);
        }
        form
    }

    fn descriptor_type(&mut self, ty: Type, qualifiers: &Qualifiers) -> Id {
        if let Type::Struct(id) = ty {
            let class = self.heap_buffer_class(id);
            return self.module.intern(Opcode::TypeBufferEXT, 0, &[class as u32]);
        }
        let form = self.descriptor_form(qualifiers);
        self.ty_as(ty, form)
    }

    fn heap_buffer_class(&self, block: StructId) -> StorageClass {
        let is_storage = self.ast.types[block].block.as_ref().is_some_and(|it| it.storage == Storage::Buffer);
        if is_storage { StorageClass::StorageBuffer } else { StorageClass::Uniform }
    }

    fn buffer_at(&mut self, descriptor: Id, block: StructId) -> Place {
        let (ty, class, form) =
            (Type::Struct(block), self.heap_buffer_class(block), self.referenced_form(block));
        let pointee = self.ty_as(ty, form);
        self.store_in(ty, class, class == StorageClass::StorageBuffer);
        let pointer_type = self.pointer_to(pointee, class);
        let pointer = self.op_as(Opcode::BufferPointerEXT, pointer_type, &[descriptor]);
        let flags = self.ast.types[block].block.as_ref().map(|block| block.flags).unwrap_or_default();
        Place { flags: flags & QualifierFlags::MEMORY, ..Place::new(pointer, class, ty, form) }
    }

    /// Only a member can say how a matrix is stored, so the data is read as the member of a struct.
    fn data_at(&mut self, pointer: Id, ty: Type, rules: Rules) -> Place {
        let member = self.ty_as(ty, Form::Memory(rules));
        self.compute_with(ty);
        let holder = self.module.global(Opcode::TypeStruct, 0, &[member]);
        self.decorate_placement(holder, 0, ty, 0, rules);
        let chain = [self.int(0)][..].into();
        Place { untyped: holder, chain, ..Place::new(pointer, HEAP, ty, Form::Memory(rules)) }
    }

    /// A descriptor is aligned to its size, and plain data follows the `scalar` rules.
    fn heap_extent(&mut self, ty: Type, qualifiers: &Qualifiers, rules: Rules) -> Extent {
        let types = &self.ast.types;
        match ty {
            Type::Array(array) if self.is_laid_out(ty) => {
                let element = self.heap_extent(types[array].0, qualifiers, rules);
                let length = self.array_length(types[array].1).unwrap_or_else(|| self.uint(0));
                Extent { size: self.op(Opcode::IMul, Type::UINT, &[element.size, length]), ..element }
            }
            Type::Struct(id) if self.is_laid_out(ty) => {
                let (size, alignment) = deeper(|| self.member_offset(id, types[id].members.len(), rules));
                Extent { size, alignment }
            }
            _ if ty.is_opaque() || types.block_of(ty).is_some() => {
                let (descriptor, uint) = (self.descriptor_type(ty, qualifiers), self.ty(Type::UINT));
                let stated = [LayoutKey::DescriptorStride, LayoutKey::DescriptorSize]
                    .map(|key| qualifiers.layout.get(key));
                let size = match stated[0].or(stated[1]) {
                    Some(size) => self.uint(size),
                    None => self.module.intern(Opcode::ConstantSizeOfEXT, uint, &[descriptor]),
                };
                Extent { size, alignment: size }
            }
            _ => {
                let extent = types.extent(ty, rules);
                Extent { size: self.uint(extent.size), alignment: self.uint(extent.alignment) }
            }
        }
    }

    /// Where member `wanted` starts or, for one past the last, the struct's size. With the widest alignment so far.
    fn member_offset(&mut self, id: StructId, wanted: usize, rules: Rules) -> (Id, Id) {
        let (mut end, mut widest) = (self.uint(0), self.uint(1));
        for (index, member) in self.ast.types[id].members.iter().enumerate() {
            let layout = &member.qualifiers.layout;
            let extent = self.heap_extent(member.ty, &member.qualifiers, rules.for_member(layout));
            let start = match layout.get(LayoutKey::Offset) {
                Some(stated) => self.uint(stated),
                None if index == 0 => end,
                None => self.round_up(end, extent.alignment),
            };
            if index == wanted {
                return (start, widest);
            }
            end = self.op(Opcode::IAdd, Type::UINT, &[start, extent.size]);
            widest = self.glsl(spirv::GlslStd450Op::UMax, Type::UINT, &[widest, extent.alignment]);
        }
        (self.round_up(end, widest), widest)
    }

    fn round_up(&mut self, value: Id, multiple: Id) -> Id {
        let one = self.uint(1);
        let steps = [
            (Opcode::IAdd, multiple),
            (Opcode::ISub, one),
            (Opcode::UDiv, multiple),
            (Opcode::IMul, multiple),
        ];
        steps
            .into_iter()
            .fold(value, |value, (opcode, operand)| self.op(opcode, Type::UINT, &[value, operand]))
    }
}
