//! Atomics, barriers and interlock.

use spirv::{Capability, MemorySemantics, Op as Opcode, Scope, StorageClass};

use super::super::capability::NEVER_CORE;
use super::super::module::{Id, Words};
use super::super::operator::by_kind;
use super::super::writer::Writer;
use super::Call;
use crate::ast::ExprId;
use crate::builtins::Op;
use crate::language::Stage;
use crate::types::{Opaque, QualifierFlags, Scalar, Type};

const ORDERS: MemorySemantics =
    MemorySemantics::ACQUIRE.union(MemorySemantics::RELEASE).union(MemorySemantics::ACQUIRE_RELEASE);
const STORAGES: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY)
    .union(MemorySemantics::OUTPUT_MEMORY);

/// An atomic's instruction, and how many values it takes.
fn atomic_opcode(op: Op, scalar: Scalar) -> Option<(Opcode, usize)> {
    use {Op::*, Opcode as Code};
    Some(match op {
        AtomicAdd | ImageAtomicAdd | AtomicCounterAdd => {
            (by_kind(scalar, [Code::AtomicFAddEXT, Code::AtomicIAdd, Code::AtomicIAdd]), 1)
        }
        AtomicMin | ImageAtomicMin | AtomicCounterMin => {
            (by_kind(scalar, [Code::AtomicFMinEXT, Code::AtomicSMin, Code::AtomicUMin]), 1)
        }
        AtomicMax | ImageAtomicMax | AtomicCounterMax => {
            (by_kind(scalar, [Code::AtomicFMaxEXT, Code::AtomicSMax, Code::AtomicUMax]), 1)
        }
        AtomicAnd | ImageAtomicAnd | AtomicCounterAnd => (Code::AtomicAnd, 1),
        AtomicOr | ImageAtomicOr | AtomicCounterOr => (Code::AtomicOr, 1),
        AtomicXor | ImageAtomicXor | AtomicCounterXor => (Code::AtomicXor, 1),
        AtomicExchange | ImageAtomicExchange | AtomicCounterExchange => (Code::AtomicExchange, 1),
        AtomicCompSwap | ImageAtomicCompSwap | AtomicCounterCompSwap => (Code::AtomicCompareExchange, 2),
        AtomicLoad | ImageAtomicLoad | AtomicCounter => (Code::AtomicLoad, 0),
        AtomicStore | ImageAtomicStore => (Code::AtomicStore, 1),
        AtomicCounterIncrement => (Code::AtomicIIncrement, 0),
        AtomicCounterDecrement => (Code::AtomicIDecrement, 0),
        AtomicCounterSubtract => (Code::AtomicISub, 1),
        _ => return None,
    })
}

fn atomic_capability(opcode: Opcode, scalar: Scalar) -> Option<Capability> {
    use Capability::*;
    let by_width = match opcode {
        Opcode::AtomicFAddEXT => [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
        Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT => {
            [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]
        }
        _ => return (scalar.is_integer() && scalar.bits() == 64).then_some(Int64Atomics),
    };
    Some(by_width[scalar.bits() as usize / 32])
}

impl Writer<'_> {
    pub(super) fn synchronization(&mut self, call: Call<'_>) -> Option<Id> {
        use MemorySemantics as Memory;
        let counters = if self.vulkan { Memory::UNIFORM_MEMORY } else { Memory::ATOMIC_COUNTER_MEMORY };
        let all = Memory::UNIFORM_MEMORY | Memory::WORKGROUP_MEMORY | Memory::IMAGE_MEMORY | counters;
        let device = self.widest_scope();
        let (execution, scope, memory) = match call.op {
            Op::BeginInvocationInterlock | Op::EndInvocationInterlock => {
                self.require_interlock();
                let begins = call.op == Op::BeginInvocationInterlock;
                return Some(self.effect(
                    if begins {
                        Opcode::BeginInvocationInterlockEXT
                    } else {
                        Opcode::EndInvocationInterlockEXT
                    },
                    &[],
                ));
            }
            Op::ControlBarrier => return Some(self.written_barrier(Opcode::ControlBarrier, call)),
            Op::MemoryBarrier if !call.arguments.is_empty() => {
                return Some(self.written_barrier(Opcode::MemoryBarrier, call));
            }
            Op::ControlBarrierArrive | Op::ControlBarrierWait => return Some(self.split_barrier(call)),
            Op::Barrier if self.stage.row().has_workgroups => {
                (Some(Scope::Workgroup), Scope::Workgroup, Memory::WORKGROUP_MEMORY)
            }
            Op::Barrier if self.memory_model => {
                (Some(Scope::Workgroup), Scope::Workgroup, Memory::OUTPUT_MEMORY)
            }
            Op::Barrier => (Some(Scope::Workgroup), Scope::Invocation, Memory::RELAXED),
            Op::MemoryBarrier => (None, device, all),
            Op::MemoryBarrierAtomicCounter => (None, device, counters),
            Op::MemoryBarrierBuffer => (None, device, Memory::UNIFORM_MEMORY),
            Op::MemoryBarrierShared => (None, device, Memory::WORKGROUP_MEMORY),
            Op::MemoryBarrierImage => (None, device, Memory::IMAGE_MEMORY),
            Op::GroupMemoryBarrier => (None, Scope::Workgroup, all),
            Op::SubgroupBarrier => (Some(Scope::Subgroup), Scope::Subgroup, all),
            Op::SubgroupMemoryBarrier => (None, Scope::Subgroup, all),
            Op::SubgroupMemoryBarrierBuffer => (None, Scope::Subgroup, Memory::UNIFORM_MEMORY),
            Op::SubgroupMemoryBarrierShared => (None, Scope::Subgroup, Memory::WORKGROUP_MEMORY),
            Op::SubgroupMemoryBarrierImage => (None, Scope::Subgroup, Memory::IMAGE_MEMORY),
            _ => return self.atomic(call),
        };
        if scope == Scope::Subgroup {
            self.require_subgroups(Capability::GroupNonUniform, call.op.name());
        }
        let mut semantics = if memory.is_empty() { memory } else { memory | Memory::ACQUIRE_RELEASE };
        if memory == Memory::OUTPUT_MEMORY {
            semantics |= Memory::MAKE_AVAILABLE | Memory::MAKE_VISIBLE;
        }
        let mut operands: Words =
            execution.into_iter().chain([scope]).map(|scope| self.scope(scope as u32)).collect();
        operands.push(self.uint(semantics.bits()));
        Some(self.effect(
            if execution.is_some() { Opcode::ControlBarrier } else { Opcode::MemoryBarrier },
            &operands,
        ))
    }

    /// A barrier whose arguments are its scopes, then its storage classes and semantics.
    fn written_barrier(&mut self, opcode: Opcode, call: Call<'_>) -> Id {
        let (scopes, semantics) = call.arguments.split_at(call.arguments.len() - 2);
        let mut operands: Words = scopes.iter().map(|scope| self.written_scope(*scope)).collect();
        let waits = |scope: Scope| self.folded_integer(scopes[0]) == Some(scope as i128);
        if self.vulkan && scopes.len() == 2 && !waits(Scope::Workgroup) && !waits(Scope::Subgroup) {
            self.refuse(
                "a barrier that waits for anything but a work group or a subgroup",
                "use `gl_ScopeWorkgroup`",
            );
        }
        let semantics = self.written_semantics(scopes.last().copied(), semantics, MemorySemantics::RELAXED);
        if opcode == Opcode::MemoryBarrier && semantics.is_empty() {
            return 0;
        }
        operands.push(self.uint(semantics.bits()));
        self.effect(opcode, &operands)
    }

    /// `SPV_EXT_split_barrier` has the numbers of Intel's extension.
    fn split_barrier(&mut self, call: Call<'_>) -> Id {
        self.module.require(Capability::SplitBarrierINTEL);
        let (opcode, order) = match call.op {
            Op::ControlBarrierArrive => (Opcode::ControlBarrierArriveINTEL, MemorySemantics::RELEASE),
            _ => (Opcode::ControlBarrierWaitINTEL, MemorySemantics::ACQUIRE),
        };
        if !call.arguments.is_empty() {
            return self.written_barrier(opcode, call);
        }
        let scope = self.scope(Scope::Workgroup as u32);
        let semantics = self.uint((order | MemorySemantics::WORKGROUP_MEMORY).bits());
        self.effect(opcode, &[scope, scope, semantics])
    }

    fn widest_scope(&self) -> Scope {
        if self.memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    /// A scope or semantics of `GL_KHR_memory_scope_semantics`, whose constants are SPIR-V's.
    fn written_word(&mut self, argument: ExprId) -> u32 {
        self.folded_integer(argument).unwrap_or_else(|| {
            self.refuse("a scope or semantics that can be specialised", "fix the constant with `--spec`");
            0
        }) as u32
    }

    fn written_scope(&mut self, argument: ExprId) -> Id {
        let scope = self.written_word(argument);
        match Scope::from_u32(scope) {
            Some(Scope::Workgroup) if self.stage == Stage::TessControl => {
                self.needs_memory_model |= self.vulkan
            }
            Some(Scope::Workgroup) if self.vulkan && !self.stage.row().has_workgroups => {
                self.refuse("`gl_ScopeWorkgroup` in a stage that has no work groups", "use `gl_ScopeDevice`");
            }
            Some(Scope::Subgroup) => self.require_subgroups(Capability::GroupNonUniform, "gl_ScopeSubgroup"),
            None | Some(Scope::CrossDevice) => {
                self.refuse("this scope", "use one of the `gl_Scope*` constants")
            }
            _ => {}
        }
        self.scope(scope)
    }

    /// Vulkan forbids an order with no storage, a storage with no order, and either within one invocation.
    /// None of these orders anything, so each is written as relaxed.
    fn written_semantics(
        &mut self,
        scope: Option<ExprId>,
        arguments: &[ExprId],
        implied: MemorySemantics,
    ) -> MemorySemantics {
        let mut bits =
            arguments.iter().fold(implied.bits(), |bits, argument| bits | self.written_word(*argument));
        let is_alone = scope.and_then(|scope| self.folded_integer(scope)) == Some(Scope::Invocation as i128);
        if is_alone {
            bits = 0;
        } else if bits & ORDERS.bits() == 0 || bits & STORAGES.bits() == 0 {
            bits &= MemorySemantics::VOLATILE.bits();
        }
        let of_the_model = MemorySemantics::MAKE_AVAILABLE
            | MemorySemantics::MAKE_VISIBLE
            | MemorySemantics::VOLATILE
            | MemorySemantics::OUTPUT_MEMORY;
        self.needs_memory_model |= bits & of_the_model.bits() != 0;
        MemorySemantics::from_bits_retain(bits)
    }

    fn atomic(&mut self, call: Call<'_>) -> Option<Id> {
        let image = if let Type::Opaque(Opaque::Image(image)) = call.first { Some(image) } else { None };
        let scalar = image.map(|image| image.scalar).or(call.first.component()).unwrap_or(Scalar::Uint);
        let (opcode, count) = atomic_opcode(call.op, scalar)?;
        let ty = Type::Scalar(scalar);
        let mut place = self.handle(call.arguments[0]).place;
        let (mut pointer, mut rest) = (self.pointer(&mut place), &call.arguments[1..]);
        if let Some(image) = image {
            let located;
            (located, rest) = rest.split_at(1 + usize::from(image.multisampled));
            let mut operands = self.values(located);
            operands.extend((!image.multisampled).then(|| self.uint(0)));
            operands.insert(0, pointer);
            pointer = if place.untyped == 0 {
                let pointee = self.ty(ty);
                let pointer_type = self.pointer_to(pointee, StorageClass::Image);
                self.op_as(Opcode::ImageTexelPointer, pointer_type, &operands)
            } else {
                operands.insert(0, place.untyped);
                let pointer_type = self.untyped_pointer(StorageClass::Image);
                self.op_as(Opcode::UntypedImageTexelPointerEXT, pointer_type, &operands)
            };
            self.inherit_nonuniform(pointer, place.flags);
        }
        atomic_capability(opcode, scalar).into_iter().for_each(|capability| self.module.require(capability));
        if opcode == Opcode::AtomicFAddEXT {
            self.module.extension("SPV_EXT_shader_atomic_float_add", NEVER_CORE);
        }
        if place.class == StorageClass::AtomicCounter && count > 0 {
            self.module.require(Capability::AtomicStorageOps);
        }
        let (data, written) = rest.split_at(count);
        // GLSL has the value to compare with first, and SPIR-V last.
        let values = self.values(data).into_iter().rev();
        let is_volatile = self.memory_model && place.flags.contains(QualifierFlags::VOLATILE);
        let implied = if is_volatile { MemorySemantics::VOLATILE } else { MemorySemantics::RELAXED };
        let scope = match written.first() {
            Some(scope) => self.written_scope(*scope),
            None if matches!(
                place.class,
                StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT
            ) =>
            {
                self.scope(Scope::Workgroup as u32)
            }
            None => self.scope(self.widest_scope() as u32),
        };
        let mut operands = Words::from_slice(&[pointer, scope]);
        let [mut success, mut failure] = [0, 1].map(|outcome| {
            let arguments = written.get(1 + 2 * outcome..3 + 2 * outcome).unwrap_or(&[]);
            self.written_semantics(written.first().copied(), arguments, implied)
        });
        // An exchange that succeeds must order at least what one that fails does.
        success |= failure;
        if (success & ORDERS).bits().count_ones() > 1 {
            success = (success - ORDERS) | MemorySemantics::ACQUIRE_RELEASE;
        }
        failure |= success & MemorySemantics::VOLATILE;
        for semantics in &[success, failure][..count.max(1)] {
            operands.push(self.uint(semantics.bits()));
        }
        operands.extend(values);
        if opcode == Opcode::AtomicStore {
            return Some(self.effect(opcode, &operands));
        }
        let old = self.op(opcode, ty, &operands);
        // Alone of them all, this returns the new value.
        if call.op == Op::AtomicCounterDecrement {
            let one = self.uint(1);
            return Some(self.op(Opcode::ISub, ty, &[old, one]));
        }
        Some(old)
    }
}
