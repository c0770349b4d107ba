//! L-values: the path from a variable to the part of it that an expression names.

use spirv::{Capability, Decoration, Op as Opcode, StorageClass};

use super::module::{Id, Words};
use super::types::Form;
use super::writer::Writer;
use crate::ast::{Constness, ExprId, ExprKind, Swizzle};
use crate::builtins::Op;
use crate::support::deeper;
use crate::types::{ArraySize, Dim, Opaque, QualifierFlags, Scalar, Storage, StructId, Type};

/// What a variable became.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// A constant, or a parameter that is never written.
    Value(Id),
    Pointer(Id, StorageClass, Form),
    /// A local that is kept as a value.
    Register(u32),
}

/// Memory whose access chain is written only when it is read or written.
#[derive(Clone)]
pub(super) struct Place {
    pub base: Id,
    pub chain: Words,
    pub class: StorageClass,
    /// What the chain reaches, before `swizzle`.
    pub ty: Type,
    pub form: Form,
    /// Of two or more components.
    pub swizzle: Option<Swizzle>,
    /// The memory qualifiers on the way, and `NONUNIFORM` for a resource that invocations may differ in.
    pub flags: QualifierFlags,
    /// Behind a buffer reference, what the address is a multiple of.
    pub alignment: u32,
    /// If `base` is an untyped pointer, the type that lies there. Otherwise 0.
    pub untyped: Id,
    /// Whether `base` is the number of a register, and `chain` holds literal indices.
    pub is_register: bool,
}

impl Place {
    pub fn new(base: Id, class: StorageClass, ty: Type, form: Form) -> Place {
        let flags = QualifierFlags::empty();
        Place {
            base,
            chain: Words::new(),
            class,
            ty,
            form,
            swizzle: None,
            flags,
            alignment: 0,
            untyped: 0,
            is_register: false,
        }
    }

    fn advance(&mut self, bytes: u32) {
        self.alignment = 1 << (self.alignment | bytes).trailing_zeros().min(31);
    }

    fn is_physical(&self) -> bool {
        self.class == StorageClass::PhysicalStorageBuffer
    }
}

pub(super) enum Source {
    Place(Place),
    Value(Id),
}

impl Writer<'_> {
    /// Where an expression's value is, without reading it if it is in memory.
    pub fn source(&mut self, expr: ExprId) -> Source {
        let ast = self.ast;
        let node = &ast[expr];
        let ty = ast.ty(expr);
        let base = || node.operands[0];
        if self.uses_heaps
            && let Some(place) = self.heap_place(expr)
        {
            return Source::Place(place);
        }
        match node.kind {
            ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::Builtin(Op::Nonuniform) if ast.types.innermost(ty).is_opaque() => {
                let mut place = self.place(base());
                self.mark_nonuniform(&mut place);
                Source::Place(place)
            }
            _ if node.constness == Constness::Constant && self.folded(expr).is_some() => {
                Source::Value(self.value(expr))
            }
            ExprKind::Field(index) => match deeper(|| self.container(base())) {
                Source::Value(value) => Source::Value(self.extract(ty, value, index)),
                Source::Place(place) => Source::Place(self.member(place, index)),
            },
            ExprKind::Swizzle(swizzle) => {
                let source = deeper(|| self.source(base()));
                self.swizzled(source, ast.ty(base()), swizzle)
            }
            ExprKind::Index => self.indexed(expr),
            _ => Source::Value(self.value(expr)),
        }
    }

    /// As [`Writer::source`], with a value copied to a variable.
    pub fn place(&mut self, expr: ExprId) -> Place {
        match self.source(expr) {
            Source::Place(place) => place,
            Source::Value(value) => self.spill(value, self.ast.ty(expr)),
        }
    }

    pub fn read(&mut self, source: Source) -> Id {
        match source {
            Source::Place(mut place) => self.load(&mut place),
            Source::Value(value) => value,
        }
    }

    /// The struct that `expr` is, or the block that it refers to.
    pub fn container(&mut self, expr: ExprId) -> Source {
        match self.ast.ty(expr) {
            Type::Reference(block) => {
                let pointer = self.value(expr);
                Source::Place(self.referenced(pointer, block))
            }
            _ => self.source(expr),
        }
    }

    fn referenced(&self, pointer: Id, block: StructId) -> Place {
        let class = StorageClass::PhysicalStorageBuffer;
        let place = Place::new(pointer, class, Type::Struct(block), self.referenced_form(block));
        let flags = self.ast.types[block].block.as_ref().map(|block| block.flags).unwrap_or_default();
        Place { flags, alignment: self.ast.types.reference_alignment(block), ..place }
    }

    pub fn member(&mut self, mut place: Place, index: u32) -> Place {
        let Type::Struct(id) = place.ty else { return place };
        let member = &self.ast.types[id].members[index as usize];
        if self.ast.types[id].builtin {
            self.use_builtin_member(member);
        }
        let slot = self.slot(id, place.form, index);
        place.chain.push(self.int(slot.index as i32));
        place.advance(slot.offset);
        place.ty = member.ty;
        place.flags |= member.qualifiers.flags & QualifierFlags::MEMORY;
        if let Form::Memory(rules) = &mut place.form {
            *rules = rules.for_member(&member.qualifiers.layout);
        }
        place
    }

    /// An element of an array, a column of a matrix or a component of a vector.
    pub fn element(&mut self, mut place: Place, index: Id) -> Place {
        let types = &self.ast.types;
        let Some(element) = types.element(place.ty) else { return place };
        let whole = std::mem::replace(&mut place.ty, element);
        place.chain.push(index);
        if let Form::Memory(rules) = place.form
            && place.is_physical()
        {
            place.advance(match whole {
                Type::Array(_) => types.array_stride(element, rules),
                Type::Matrix(..) if !rules.row_major => rules.matrix_stride(whole),
                _ => whole.component().map_or(4, Scalar::bits) / 8,
            });
        }
        place
    }

    pub fn element_at(&mut self, place: Place, index: u32) -> Place {
        let index = if place.is_register { index } else { self.int(index as i32) };
        self.element(place, index)
    }

    fn swizzled(&mut self, source: Source, base: Type, swizzle: Swizzle) -> Source {
        match source {
            Source::Place(mut place) if base.is_vector() => {
                let outer = place.swizzle.take();
                let mut selected = [0; 4];
                let selected = &mut selected[..swizzle.components().len()];
                for (slot, component) in selected.iter_mut().zip(swizzle.components()) {
                    *slot = outer.map_or(*component, |outer| outer.components()[usize::from(*component)]);
                }
                Source::Place(match *selected {
                    [component] => self.element_at(place, component.into()),
                    _ => Place { swizzle: Some(Swizzle::new(selected)), ..place },
                })
            }
            _ if base.is_scalar() && swizzle.components().len() == 1 => source,
            _ => {
                let value = self.read(source);
                Source::Value(self.shuffle(value, base, swizzle.components()))
            }
        }
    }

    /// The chosen components of a scalar or a vector.
    pub fn shuffle(&mut self, value: Id, ty: Type, components: &[u8]) -> Id {
        let result = Type::vector(ty.component().unwrap_or(Scalar::Float), components.len() as u8);
        match *components {
            _ if ty.is_scalar() => self.splat(value, ty, result),
            [component] => self.extract(result, value, component.into()),
            _ if result == ty && components.iter().copied().eq(0..components.len() as u8) => value,
            _ => {
                let mut operands = [value; 6];
                operands[2..]
                    .iter_mut()
                    .zip(components)
                    .for_each(|(word, component)| *word = (*component).into());
                self.op(Opcode::VectorShuffle, result, &operands[..2 + components.len()])
            }
        }
    }

    fn indexed(&mut self, expr: ExprId) -> Source {
        let ast = self.ast;
        let [base, subscript] = ast[expr].operands[..] else { return Source::Value(0) };
        let (ty, base_type) = (ast.ty(expr), ast.ty(base));
        let source = deeper(|| self.source(base));
        if let Type::Reference(block) = base_type {
            let pointer = self.read(source);
            let count = self.value(subscript);
            return Source::Value(self.advance_reference(
                Opcode::IAdd,
                pointer,
                block,
                count,
                ast.ty(subscript),
            ));
        }
        // An index that optimisation has shown to be out of range reads what it likes, but must be valid.
        let last = match ast.types.outer_size(base_type) {
            Some(ArraySize::Known(size)) => i128::from(size) - 1,
            Some(ArraySize::Implicit) => 0,
            _ => i32::MAX.into(),
        };
        let known = self.folded_integer(subscript).map(|index| index.min(last).max(0) as u32);
        let mut place = match (source, known) {
            (source, Some(index)) if base_type.is_vector() => {
                return self.swizzled(source, base_type, Swizzle::new(&[index as u8]));
            }
            (Source::Place(place), Some(index)) => return Source::Place(self.element_at(place, index)),
            (Source::Value(value), Some(index)) => return Source::Value(self.extract(ty, value, index)),
            (Source::Place(mut vector), None) if vector.is_register => {
                let operands = [self.load(&mut vector), self.value(subscript)];
                return Source::Value(self.op(Opcode::VectorExtractDynamic, ty, &operands));
            }
            (Source::Value(value), None) if base_type.is_vector() => {
                let index = self.value(subscript);
                return Source::Value(self.op(Opcode::VectorExtractDynamic, ty, &[value, index]));
            }
            (Source::Value(value), None)
                if ast[base].constness == Constness::Constant && self.folded(base).is_some() =>
            {
                self.table(value, base)
            }
            (Source::Value(value), None) => self.spill(value, base_type),
            (Source::Place(place), None) => place,
        };
        let mut index = self.value(subscript);
        let index_type = ast.ty(subscript);
        // An access chain reads its indices as signed.
        if index_type.component().is_some_and(|scalar| scalar.bits() < 32) {
            index = self.convert(index, index_type, Scalar::Int);
        }
        if let Some(swizzle) = place.swizzle.take() {
            let components: Words = swizzle.components().iter().map(|c| self.int((*c).into())).collect();
            let map_type = self.ty(base_type.with_scalar(Scalar::Int));
            let map = self.module.intern(Opcode::ConstantComposite, map_type, &components);
            index = self.op(Opcode::VectorExtractDynamic, Type::INT, &[map, index]);
        }
        if let Some([dynamic, nonuniform]) = self.indexing_capabilities(&place) {
            if ast.is_nonuniform(subscript) {
                self.module.require(nonuniform);
                self.mark_nonuniform(&mut place);
            } else if ast[subscript].constness == Constness::Runtime && self.vulkan {
                self.module.require(dynamic);
            }
        }
        Source::Place(self.element(place, index))
    }

    /// A constant in a private variable, where it can be indexed.
    fn table(&mut self, constant: Id, expr: ExprId) -> Place {
        let ty = self.ast.ty(expr);
        let variable = self.tables.get(&constant).copied().unwrap_or_else(|| {
            let variable = self.global_variable(ty, Form::Plain, StorageClass::Private, Some(constant));
            if let ExprKind::Variable(named) = self.ast[expr].kind {
                self.name_variable(variable, named);
            }
            self.tables.insert(constant, variable);
            variable
        });
        Place::new(variable, StorageClass::Private, ty, Form::Plain)
    }

    /// For an array of resources, what indexing it needs: dynamically, and non-uniformly.
    fn indexing_capabilities(&self, place: &Place) -> Option<[Capability; 2]> {
        use Capability::*;
        let types = &self.ast.types;
        Some(match types.innermost(place.ty) {
            Type::Opaque(Opaque::Image(image)) if image.dim == Dim::Buffer => {
                [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing]
            }
            Type::Opaque(Opaque::Image(_)) => {
                [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing]
            }
            Type::Opaque(Opaque::Sampler(image) | Opaque::Texture(image)) if image.dim == Dim::Buffer => {
                [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing]
            }
            Type::Opaque(Opaque::Sampler(_) | Opaque::Texture(_) | Opaque::SamplerState { .. }) => {
                [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing]
            }
            Type::Opaque(Opaque::SubpassInput { .. }) => {
                [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing]
            }
            Type::Opaque(Opaque::AccelerationStructure) => [Shader, ShaderNonUniform],
            Type::Struct(id) => match types[id].block.as_ref()?.storage {
                Storage::Uniform => [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing],
                Storage::Buffer => [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing],
                _ => return None,
            },
            _ => return None,
        })
    }

    pub fn mark_nonuniform(&mut self, place: &mut Place) {
        if let Some([_, nonuniform]) = self.indexing_capabilities(place).filter(|_| !place.chain.is_empty()) {
            self.module.require(nonuniform);
        }
        self.require_plain_vulkan(Capability::ShaderNonUniform, "`nonuniformEXT`");
        place.flags |= QualifierFlags::NONUNIFORM;
    }

    /// Decorates what was made from a resource that invocations may differ in.
    pub fn inherit_nonuniform(&mut self, id: Id, flags: QualifierFlags) -> Id {
        if flags.contains(QualifierFlags::NONUNIFORM) {
            self.module.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// Writes the access chain, which the place then starts from.
    pub fn pointer(&mut self, place: &mut Place) -> Id {
        assert!(!place.is_register, "a local whose address is needed was kept as a value");
        if !place.chain.is_empty() {
            self.limit(place.chain.len(), 255, "indices in one access");
            let pointee = self.ty_as(place.ty, place.form);
            place.chain.insert(0, place.base);
            place.base = if place.untyped == 0 {
                let pointer_type = self.pointer_to(pointee, place.class);
                self.op_as(Opcode::AccessChain, pointer_type, &place.chain)
            } else {
                place.chain.insert(0, std::mem::replace(&mut place.untyped, pointee));
                let pointer_type = self.untyped_pointer(place.class);
                self.op_as(Opcode::UntypedAccessChainKHR, pointer_type, &place.chain)
            };
            self.inherit_nonuniform(place.base, place.flags);
            place.chain.clear();
        }
        place.base
    }

    /// A new variable of the function.
    pub fn temporary(&mut self, ty: Type) -> Place {
        let class = StorageClass::Function;
        let pointee = self.ty(ty);
        self.compute_with(ty);
        let (pointer_type, id) = (self.pointer_to(pointee, class), self.module.id());
        self.body.variables.push(Opcode::Variable, &[pointer_type, id, class as u32]);
        self.decorate_aliasing(id, ty, Decoration::AliasedPointer);
        Place::new(id, class, ty, Form::Plain)
    }

    pub fn spill(&mut self, value: Id, ty: Type) -> Place {
        if self.ast.types.innermost(ty).is_opaque() {
            self.refuse_bindless();
        }
        let mut place = self.temporary(ty);
        self.store(&mut place, value);
        place
    }
}
