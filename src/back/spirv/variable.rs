//! Variables, and the decorations of those that the host binds.

use spirv::{Capability, Decoration, Op as Opcode, StorageClass};

use super::module::Id;
use super::opaque::image_form;
use super::place::{Binding, Place, Source};
use super::types::Form;
use super::writer::Writer;
use crate::analysis::properties::AccessOrder;
use crate::ast::{VarId, VariableFlags};
use crate::language::LayoutKey;
use crate::support::deeper;
use crate::types::memory::Rules;
use crate::types::{ArraySize, Class, Opaque, Precision, QualifierFlags, Scalar, Storage, Type};

impl Writer<'_> {
    /// Declares the globals that must exist even if no code that is written names them.
    pub fn declare_globals(&mut self) {
        let ast = self.ast;
        for id in ast.globals(self.unit) {
            let variable = &ast[id];
            let ty = ast.type_of(id);
            let is_needed = match ast.types.block_of(ty) {
                // `gl_Position` and its like are variables of their own.
                Some(block) if ast.types[block].builtin => false,
                _ if variable.builtin.is_some() || self.is_in_heap(id) => false,
                _ if matches!(variable.qualifiers.storage, Storage::Special(_)) => true,
                _ if variable.flags.contains(VariableFlags::SPECIALIZATION) => true,
                _ => {
                    variable.qualifiers.storage.is_interface()
                        || variable.value.is_none() && !variable.uses.is_empty()
                }
            };
            if is_needed {
                self.binding(id);
            }
        }
        for (input, _) in ast.sample_rate_inputs(self.unit) {
            self.binding(input.variable);
        }
    }

    pub fn variable(&mut self, id: VarId) -> Source {
        if let Some(computed) = self.ast[id].builtin.and_then(|builtin| self.computed_builtin(id, builtin)) {
            return Source::Value(computed);
        }
        match self.binding(id) {
            Binding::Value(value) => Source::Value(value),
            Binding::Register(register) => {
                let place = Place::new(register, StorageClass::Function, self.ast.type_of(id), Form::Plain);
                Source::Place(Place { is_register: true, ..place })
            }
            Binding::Pointer(base, class, form) => {
                let flags = self.ast[id].qualifiers.flags & QualifierFlags::MEMORY;
                Source::Place(Place { flags, ..Place::new(base, class, self.ast.type_of(id), form) })
            }
        }
    }

    /// What a variable became. It is declared when first asked for.
    #[inline]
    pub fn binding(&mut self, id: VarId) -> Binding {
        self.variables.get(id).copied().unwrap_or_else(|| {
            let outer = self.origin;
            if !self.ast[id].origin.is_none() {
                self.origin = self.ast[id].origin;
            }
            self.declare_intrinsic_operands(&self.ast[id].qualifiers.layout);
            let binding = deeper(|| self.declare(id));
            if self.debugger.is_some() {
                self.debug_variable(id, binding, None);
            }
            self.origin = outer;
            self.variables.insert(id, binding);
            binding
        })
    }

    fn declare(&mut self, id: VarId) -> Binding {
        let variable = &self.ast[id];
        let ty = self.ast.type_of(id);
        if let Some(builtin) = variable.builtin {
            return self.declare_builtin(id, builtin);
        }
        if let Some(constant) = self.declare_constant(id) {
            return Binding::Value(constant);
        }
        let innermost = self.ast.types.innermost(ty);
        let storage = variable.qualifiers.storage;
        let is_query = matches!(innermost, Type::Opaque(opaque) if opaque.is_private());
        if innermost.is_opaque() && !matches!(storage, Storage::Uniform | Storage::Special(_)) && !is_query {
            self.refuse_bindless();
        }
        let (pointer, class, form) = match storage {
            // A ray query is private, so that one kind of pointer serves every parameter.
            Storage::Local | Storage::Parameter(_) if !is_query => {
                (self.temporary(ty).base, StorageClass::Function, Form::Plain)
            }
            Storage::In | Storage::Out => return self.declare_varying(id),
            Storage::Uniform | Storage::Buffer => self.declare_resource(id),
            Storage::Shared => self.declare_shared(id),
            Storage::Special(class) => self.declare_special(id, class),
            _ => {
                let initial = variable.initializer.and_then(|value| self.constant_operand(value));
                if initial.is_none() && variable.initializer.is_some() {
                    self.late_globals.push(id);
                }
                (
                    self.global_variable(ty, Form::Plain, StorageClass::Private, initial),
                    StorageClass::Private,
                    Form::Plain,
                )
            }
        };
        self.describe(pointer, id);
        Binding::Pointer(pointer, class, form)
    }

    /// A constant's value, unless it is known only at run time or SPIR-V cannot specialise it.
    fn declare_constant(&mut self, id: VarId) -> Option<Id> {
        let ast = self.ast;
        let variable = &ast[id];
        let value = variable
            .value
            .filter(|_| variable.qualifiers.storage != Storage::Uniform)
            .map(|value| &ast[value]);
        if !variable.flags.contains(VariableFlags::SPECIALIZATION) {
            return Some(self.constant(value?));
        }
        let constant = match (variable.qualifiers.layout.get(LayoutKey::ConstantId), value) {
            (Some(constant_id), Some(value)) => {
                self.specialization_constant(value.ty.component()?, value.components[0], constant_id)
            }
            // Equal expressions share an id, which takes the name of none.
            _ => return self.constant_operand(variable.initializer?),
        };
        self.name_variable(constant, id);
        Some(constant)
    }

    pub fn global_variable(&mut self, ty: Type, form: Form, class: StorageClass, initial: Option<Id>) -> Id {
        let pointee = self.ty_as(ty, form);
        let block = self.ast.types.block_of(ty).and_then(|block| self.ast.types[block].block.as_ref());
        self.store_in(ty, class, block.is_some_and(|block| block.storage == Storage::Buffer));
        let pointer_type = self.pointer_to(pointee, class);
        let operands = [class as u32, initial.unwrap_or(0)];
        let id = self.module.global(
            Opcode::Variable,
            pointer_type,
            &operands[..1 + usize::from(initial.is_some())],
        );
        if self.module.minor >= 4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        self.decorate_aliasing(id, ty, Decoration::AliasedPointer);
        id
    }

    fn declare_special(&mut self, id: VarId, class: Class) -> (Id, StorageClass, Form) {
        let layout = &self.ast[id].qualifiers.layout;
        if class == Class::HitObjectAttribute {
            self.module.require(Capability::ShaderInvocationReorderEXT);
        }
        let storage =
            if class == Class::Intrinsic { self.intrinsic_class(layout) } else { class.row().spirv };
        let pointer = self.global_variable(self.ast.type_of(id), Form::Plain, storage, None);
        // A payload's location only names it in the source.
        let location =
            layout.get(LayoutKey::Location).filter(|_| matches!(class, Class::TileImage | Class::Intrinsic));
        self.decorate_values(pointer, None, [(Decoration::Location, location)]);
        (pointer, storage, Form::Plain)
    }

    fn declare_shared(&mut self, id: VarId) -> (Id, StorageClass, Form) {
        let (class, ty) = (StorageClass::Workgroup, self.ast.type_of(id));
        let is_block = self.ast.types.block_of(ty).is_some();
        let form =
            if is_block { Form::Memory(Rules::of(&self.ast[id].qualifiers, true)) } else { Form::Plain };
        // The only initialiser that shared memory can have is `{}`.
        let initial = self.ast[id].initializer.map(|_| {
            let type_id = self.ty_as(ty, form);
            self.module.intern(Opcode::ConstantNull, type_id, &[])
        });
        let pointer = self.global_variable(ty, form, class, initial);
        if is_block {
            self.require_since(Capability::WorkgroupMemoryExplicitLayoutKHR, 4, "a shared block");
            self.module.decorate(pointer, Decoration::Aliased, &[]);
        }
        (pointer, class, form)
    }

    fn declare_resource(&mut self, id: VarId) -> (Id, StorageClass, Form) {
        let ast = self.ast;
        let (qualifiers, ty) = (&ast[id].qualifiers, ast.type_of(id));
        let layout = &qualifiers.layout;
        let innermost = ast.types.innermost(ty);
        let (class, form) = match ast.types.block_of(ty) {
            Some(block) => {
                let class = match qualifiers.storage {
                    _ if layout.has(LayoutKey::ShaderRecord) => StorageClass::ShaderRecordBufferKHR,
                    Storage::Buffer => self.buffer_class(block),
                    _ if layout.has(LayoutKey::PushConstant) => StorageClass::PushConstant,
                    _ => StorageClass::Uniform,
                };
                (class, Form::Memory(Rules::of(qualifiers, self.vulkan)))
            }
            None if innermost == Type::Opaque(Opaque::AtomicCounter) => {
                (StorageClass::AtomicCounter, Form::Plain)
            }
            None => {
                let (form, is_extended) = image_form(layout);
                if is_extended {
                    self.module.require(Capability::StorageImageExtendedFormats);
                }
                (StorageClass::UniformConstant, form)
            }
        };
        if class == StorageClass::StorageBuffer {
            self.module.extension("SPV_KHR_storage_buffer_storage_class", 3);
        }
        if layout.has(LayoutKey::BindlessSampler) || layout.has(LayoutKey::BindlessImage) {
            self.refuse_bindless();
        }
        if ast.types.dimensions(ty).next() == Some(ArraySize::Runtime) {
            self.require_plain_vulkan(
                Capability::RuntimeDescriptorArray,
                "an array of resources with no size",
            );
        }
        if self.vulkan && ast.types.dimensions(ty).count() > 1 {
            self.refuse("an array of arrays of resources", "declare an array of one dimension");
        }
        let initial = ast[id].initializer.and_then(|value| self.constant_operand(value));
        let pointer = self.global_variable(ty, form, class, initial);
        let has_slot = self.vulkan && ast.takes_binding(id);
        let is_counter = class == StorageClass::AtomicCounter;
        let keys = [
            (Decoration::DescriptorSet, has_slot.then(|| layout.get(LayoutKey::Set).unwrap_or(0))),
            (Decoration::Binding, layout.get(LayoutKey::Binding).or((has_slot || is_counter).then_some(0))),
            (Decoration::Location, layout.get(LayoutKey::Location).filter(|_| !self.vulkan)),
            (Decoration::Offset, is_counter.then(|| layout.get(LayoutKey::Offset).unwrap_or(0))),
            (Decoration::InputAttachmentIndex, layout.get(LayoutKey::InputAttachmentIndex)),
        ];
        self.decorate_values(pointer, None, keys);
        let mut flags = qualifiers.flags;
        if let Type::Struct(block) = innermost {
            let members = ast.types[block].members.iter();
            flags |= members.fold(QualifierFlags::MEMORY, |common, member| common & member.qualifiers.flags);
        }
        if ast.takes_binding(id) && (class != StorageClass::Uniform || qualifiers.storage == Storage::Buffer)
        {
            self.decorate_memory(pointer, None, flags);
        }
        (pointer, class, form)
    }

    /// Adds each decoration that has a value.
    pub fn decorate_values<const N: usize>(
        &mut self,
        id: Id,
        member: Option<u32>,
        values: [(Decoration, Option<u32>); N],
    ) {
        for (decoration, value) in values {
            if let Some(value) = value {
                self.module.decorate_part(id, member, decoration, &[value]);
            }
        }
    }

    pub fn decorate_memory(&mut self, id: Id, member: Option<u32>, flags: QualifierFlags) {
        // Under Vulkan's memory model each access says how coherent it is.
        let says_coherence = !self.memory_model;
        self.needs_memory_model |= flags.contains(QualifierFlags::SHADER_CALL_COHERENT);
        let decorations = [
            (Decoration::Coherent, says_coherence && AccessOrder::of(flags) >= AccessOrder::Coherent),
            (Decoration::Volatile, says_coherence && flags.contains(QualifierFlags::VOLATILE)),
            (Decoration::Restrict, member.is_none() && flags.contains(QualifierFlags::RESTRICT)),
            (Decoration::NonWritable, flags.contains(QualifierFlags::READONLY)),
            (Decoration::NonReadable, flags.contains(QualifierFlags::WRITEONLY)),
        ];
        for (decoration, _) in decorations.into_iter().filter(|(_, applies)| *applies) {
            self.module.decorate_part(id, member, decoration, &[]);
        }
    }

    /// What holds a buffer reference must say whether another may point to the same memory.
    pub fn decorate_aliasing(&mut self, id: Id, ty: Type, decoration: Decoration) {
        if matches!(self.ast.types.innermost(ty), Type::Reference(_)) {
            self.module.decorate(id, decoration, &[]);
        }
    }

    /// Gives a variable or a parameter its name and precision.
    pub fn describe(&mut self, id: Id, variable: VarId) {
        self.name_variable(id, variable);
        self.decorate_intrinsics(id, None, &self.ast[variable].qualifiers.layout);
        self.relax(id, None, self.ast.type_of(variable), self.ast[variable].qualifiers.precision);
    }

    pub fn name_variable(&mut self, id: Id, variable: VarId) {
        let (ast, names) = (self.ast, self.names);
        self.name(id, names.variable(ast, variable));
    }

    #[inline]
    pub fn relax(&mut self, id: Id, member: Option<u32>, ty: Type, precision: Option<Precision>) {
        if precision.is_some_and(|precision| precision < Precision::High) {
            let relaxes = match self.ast.types.innermost(ty) {
                Type::Opaque(opaque) => {
                    opaque.image().is_some() || matches!(opaque, Opaque::SubpassInput { .. })
                }
                other => {
                    other.component().is_some_and(|scalar| scalar.bits() == 32 && scalar != Scalar::Bool)
                }
            };
            if relaxes {
                self.module.decorate_part(id, member, Decoration::RelaxedPrecision, &[]);
            }
        }
    }
}
