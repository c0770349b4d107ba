//! Types. One GLSL type is several in SPIR-V, since a type carries its layout and an image its format.

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, ImageFormat, Op as Opcode, StorageClass};

use super::capability::arithmetic_for;
use super::module::{Id, Words};
use super::writer::Writer;
use crate::language::LayoutKey;
use crate::support::deeper;
use crate::types::memory::Rules;
use crate::types::{ArraySize, Scalar, Storage, StructId, Type};

/// What a SPIR-V type says beyond the GLSL type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain,
    /// With offsets and strides, and `uint` for `bool`.
    Memory(Rules),
    Image(ImageFormat),
}

/// Where one member of a GLSL struct went.
#[derive(Clone, Copy, Default)]
pub(super) struct MemberPlace {
    pub index: u32,
    pub offset: u32,
}

#[derive(Default)]
pub(super) struct TypeIds {
    /// By scalar, columns and rows.
    numeric: [[[Id; 4]; 4]; Scalar::ALL.len()],
    /// The widths of the scalars declared, or-ed together.
    widths: u32,
    others: FxHashMap<(Type, Form), Id>,
    /// By element, length and stride.
    pub arrays: FxHashMap<[u32; 3], Id>,
    /// For each struct that has offsets, or other members than the source's.
    pub slots: FxHashMap<(StructId, Form), Vec<MemberPlace>>,
    /// References that have only a forward declaration so far.
    forward: Vec<(StructId, Id)>,
    /// How many aggregates are being declared, one inside the other.
    depth: usize,
}

impl TypeIds {
    pub fn declares_bits(&self, bits: u32) -> bool {
        self.widths & bits != 0
    }
}

/// `ty` as memory holds it.
pub(super) fn stored(ty: Type, form: Form) -> Type {
    match form {
        Form::Memory(_) if ty.component() == Some(Scalar::Bool) => ty.with_scalar(Scalar::Uint),
        _ => ty,
    }
}

impl Writer<'_> {
    /// The type of a value.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Id {
        match ty {
            Type::Scalar(scalar) => self.numeric(scalar, 1, 1),
            Type::Vector(scalar, size) => self.numeric(scalar, 1, size),
            Type::Matrix(scalar, columns, rows) => self.numeric(scalar, columns, rows),
            Type::Void => self.module.intern(Opcode::TypeVoid, 0, &[]),
            _ => self.other(ty, Form::Plain),
        }
    }

    pub fn ty_as(&mut self, ty: Type, form: Form) -> Id {
        match (ty, form) {
            (Type::Array(_) | Type::Struct(_), _) | (Type::Opaque(_), Form::Image(_)) => self.other(ty, form),
            _ => self.ty(stored(ty, form)),
        }
    }

    pub fn pointer_to(&mut self, pointee: Id, class: StorageClass) -> Id {
        self.module.intern(Opcode::TypePointer, 0, &[class as u32, pointee])
    }

    /// The struct of two members that some instructions return.
    pub fn pair(&mut self, first: Type, second: Type) -> Id {
        let members = [self.ty(first), self.ty(second)];
        self.module.intern(Opcode::TypeStruct, 0, &members)
    }

    #[inline]
    fn numeric(&mut self, scalar: Scalar, columns: u8, rows: u8) -> Id {
        match self.types.numeric[scalar as usize][usize::from(columns - 1)][usize::from(rows - 1)] {
            0 => self.declare_numeric(scalar, columns, rows),
            id => id,
        }
    }

    fn declare_numeric(&mut self, scalar: Scalar, columns: u8, rows: u8) -> Id {
        let id = if columns > 1 {
            let column = self.numeric(scalar, 1, rows);
            self.module.global(Opcode::TypeMatrix, 0, &[column, columns.into()])
        } else if rows > 1 {
            let component = self.numeric(scalar, 1, 1);
            self.module.global(Opcode::TypeVector, 0, &[component, rows.into()])
        } else {
            self.types.widths |= scalar.bits();
            match scalar {
                Scalar::Double => self.module.require(Capability::Float64),
                Scalar::Int64 | Scalar::Uint64 => self.module.require(Capability::Int64),
                _ if arithmetic_for(scalar).is_some() => self.narrow.declare(scalar),
                _ => {}
            }
            match scalar {
                Scalar::Bool => self.module.global(Opcode::TypeBool, 0, &[]),
                _ if scalar.is_small_float() => self.small_float_type(scalar),
                _ if scalar.is_float() => self.module.global(Opcode::TypeFloat, 0, &[scalar.bits()]),
                _ => self.module.global(Opcode::TypeInt, 0, &[scalar.bits(), scalar.is_signed().into()]),
            }
        };
        self.types.numeric[scalar as usize][usize::from(columns - 1)][usize::from(rows - 1)] = id;
        id
    }

    fn other(&mut self, ty: Type, form: Form) -> Id {
        if let Some(id) = self.types.others.get(&(ty, form)) {
            return *id;
        }
        self.types.depth += 1;
        let id = match ty {
            Type::Array(array) => {
                let (element, size) = self.ast.types[array];
                self.array(element, size, form)
            }
            Type::Struct(id) => {
                self.limit(self.types.depth, 255, "levels of structs");
                deeper(|| self.structure(id, form))
            }
            Type::Opaque(opaque) => self.opaque(opaque, form),
            Type::Reference(block) => self.forward_reference(block),
            Type::Generic(family, scalar, _) => self.generic_type(ty, family, scalar),
            _ => self.module.intern(Opcode::TypeVoid, 0, &[]),
        };
        self.types.others.insert((ty, form), id);
        // A block may hold the struct that points to it, so it waits until no struct is half declared.
        while self.types.depth == 1
            && let Some((block, pointer)) = self.types.forward.pop()
        {
            let class = StorageClass::PhysicalStorageBuffer;
            let pointee = self.ty_as(Type::Struct(block), self.referenced_form(block));
            self.store_in(Type::Struct(block), class, true);
            self.module.globals.push(Opcode::TypePointer, &[pointer, class as u32, pointee]);
        }
        self.types.depth -= 1;
        id
    }

    fn forward_reference(&mut self, block: StructId) -> Id {
        if !self.vulkan {
            self.refuse("a buffer reference", "the target `spirv` has it");
        }
        self.module.require(Capability::PhysicalStorageBufferAddresses);
        let id = self.module.id();
        self.module
            .globals
            .push(Opcode::TypeForwardPointer, &[id, StorageClass::PhysicalStorageBuffer as u32]);
        self.types.forward.push((block, id));
        id
    }

    /// The form of the block behind a buffer reference.
    pub fn referenced_form(&self, block: StructId) -> Form {
        self.ast.types[block].block.as_ref().map_or(Form::Plain, |block| Form::Memory(Rules::of(block, true)))
    }

    pub fn array(&mut self, element: Type, size: ArraySize, form: Form) -> Id {
        let element_id = self.ty_as(element, form);
        let mut stride = 0;
        // An array of blocks is an array of bindings, which has no stride.
        if let Form::Memory(rules) = form
            && self.ast.types.block_of(element).is_none()
        {
            stride = self.ast.types.array_stride(element, rules);
        }
        let length = self.array_length(size);
        let key = [element_id, length.unwrap_or(0), stride];
        if let Some(id) = self.types.arrays.get(&key) {
            return *id;
        }
        let id = match length {
            Some(length) => self.module.global(Opcode::TypeArray, 0, &[element_id, length]),
            None => self.module.global(Opcode::TypeRuntimeArray, 0, &[element_id]),
        };
        if stride != 0 {
            self.module.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        self.types.arrays.insert(key, id);
        id
    }

    /// The constant that holds a size, which a run-time size lacks.
    pub fn array_length(&mut self, size: ArraySize) -> Option<Id> {
        match size {
            ArraySize::Known(size) => Some(self.uint(size)),
            ArraySize::Implicit => Some(self.uint(1)),
            ArraySize::Runtime => None,
            ArraySize::Specialized { default, expression } => {
                let expression = self.ast.size_expressions[expression.0 as usize];
                self.constant_operand(expression).or_else(|| {
                    self.origin = self.ast[expression].origin;
                    let help = "use only integer and boolean operators, or fix the constant with `--spec`";
                    self.refuse("this specialised array size", help);
                    Some(self.uint(default))
                })
            }
        }
    }

    fn structure(&mut self, id: StructId, form: Form) -> Id {
        let ast = self.ast;
        let definition = &ast.types[id];
        self.limit(definition.members.len(), 16383, "members in a struct");
        let struct_id = self.module.id();
        let mut members = Words::with_capacity(definition.members.len());
        let slots = match form {
            Form::Memory(rules) => self.laid_out_members(id, struct_id, rules, &mut members),
            _ if definition.builtin && definition.block.is_some() => {
                self.builtin_members(id, struct_id, &mut members)
            }
            _ => {
                for (index, member) in (0..).zip(&definition.members) {
                    members.push(self.ty(member.ty));
                    self.describe_member(id, struct_id, index);
                }
                Vec::new()
            }
        };
        if !slots.is_empty() {
            self.types.slots.insert((id, form), slots);
        }
        self.module.globals.push_parts(Opcode::TypeStruct, &[struct_id], &members);
        let names = self.names;
        self.name(struct_id, names.structure(ast, id));
        if let Some(block) = &definition.block {
            if block.layout.has(LayoutKey::HitObjectShaderRecord) {
                self.module.require(Capability::ShaderInvocationReorderEXT);
                self.module.decorate(struct_id, Decoration::HitObjectShaderRecordBufferEXT, &[]);
            }
            let is_old_buffer =
                block.storage == Storage::Buffer && self.buffer_class(id) == StorageClass::Uniform;
            self.module.decorate(
                struct_id,
                if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block },
                &[],
            );
        }
        struct_id
    }

    fn laid_out_members(
        &mut self,
        id: StructId,
        struct_id: Id,
        rules: Rules,
        members: &mut Words,
    ) -> Vec<MemberPlace> {
        let types = &self.ast.types;
        let definition = &types[id];
        let placements = types.placements(id, rules);
        let mut slots = Vec::with_capacity(placements.len());
        for (index, (member, placement)) in (0..).zip(definition.members.iter().zip(placements)) {
            self.limit(placement.end() as usize, u32::MAX as usize - 1, "bytes in a block");
            if types.innermost(member.ty).is_opaque() {
                self.refuse_bindless();
            }
            members.push(self.ty_as(member.ty, Form::Memory(placement.rules)));
            slots.push(MemberPlace { index, offset: placement.offset });
            self.describe_member(id, struct_id, index);
            self.decorate_placement(struct_id, index, member.ty, placement.offset, placement.rules);
            if let Some(block) = definition.block.as_ref().filter(|block| block.storage == Storage::Buffer) {
                self.decorate_memory(struct_id, Some(index), block.flags | member.qualifiers.flags);
            }
        }
        slots
    }

    pub fn decorate_placement(&mut self, struct_id: Id, index: u32, ty: Type, offset: u32, rules: Rules) {
        self.module.decorate_part(struct_id, Some(index), Decoration::Offset, &[offset]);
        let matrix = self.ast.types.innermost(ty);
        if matrix.is_matrix() {
            let order = if rules.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            self.module.decorate_part(struct_id, Some(index), order, &[]);
            self.module.decorate_part(
                struct_id,
                Some(index),
                Decoration::MatrixStride,
                &[rules.matrix_stride(matrix)],
            );
        }
    }

    fn describe_member(&mut self, id: StructId, struct_id: Id, index: u32) {
        let (ast, names) = (self.ast, self.names);
        let member = &ast.types[id].members[index as usize];
        self.name_member(struct_id, index, names.member(ast, id, index as usize));
        self.relax(struct_id, Some(index), member.ty, member.qualifiers.precision);
        self.decorate_intrinsics(struct_id, Some(index), &member.qualifiers.layout);
    }

    /// Where member `index` of a struct that has been declared went.
    pub fn slot(&self, id: StructId, form: Form, index: u32) -> MemberPlace {
        self.types
            .slots
            .get(&(id, form))
            .map_or(MemberPlace { index, offset: 0 }, |slots| slots[index as usize])
    }

    /// The storage class of a storage block. Before SPIR-V 1.3 it is `Uniform`, where that will do.
    pub fn buffer_class(&self, block: StructId) -> StorageClass {
        let qualifiers = self.ast.types[block].block.as_ref();
        // What a reference points to is decorated `Block`, even where it is also bound.
        let is_referenced = qualifiers.is_some_and(|block| block.layout.has(LayoutKey::BufferReference));
        if is_referenced
            || self.module.minor >= 3
            || self.memory_model
            || self.holds_bits(Type::Struct(block), 8)
        {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        }
    }
}
