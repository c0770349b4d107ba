//! Functions that see other invocations or the pipeline: derivatives, primitives, subgroups and clocks.

use spirv::{Capability, GlslStd450Op, GroupOperation, NonsemanticDebugprintfOp, Op as Opcode, Scope};

use super::super::module::{Id, Words};
use super::super::operator::by_kind;
use super::super::writer::Writer;
use super::Call;
use crate::ast::{ExprId, ExprKind};
use crate::builtins::Op;
use crate::types::{Scalar, Type};

/// The instruction that takes a function's arguments as they are, and its capability.
fn direct(op: Op) -> Option<(Opcode, Option<Capability>)> {
    use Capability::*;
    let (opcode, capability) = match op {
        Op::DFdx => return Some((Opcode::DPdx, None)),
        Op::DFdy => return Some((Opcode::DPdy, None)),
        Op::Fwidth => return Some((Opcode::Fwidth, None)),
        Op::DFdxFine => (Opcode::DPdxFine, DerivativeControl),
        Op::DFdyFine => (Opcode::DPdyFine, DerivativeControl),
        Op::FwidthFine => (Opcode::FwidthFine, DerivativeControl),
        Op::DFdxCoarse => (Opcode::DPdxCoarse, DerivativeControl),
        Op::DFdyCoarse => (Opcode::DPdyCoarse, DerivativeControl),
        Op::FwidthCoarse => (Opcode::FwidthCoarse, DerivativeControl),
        Op::HelperInvocation => (Opcode::IsHelperInvocationEXT, DemoteToHelperInvocation),
        Op::AnyInvocation => (Opcode::SubgroupAnyKHR, SubgroupVoteKHR),
        Op::AllInvocations => (Opcode::SubgroupAllKHR, SubgroupVoteKHR),
        Op::AllInvocationsEqual => (Opcode::SubgroupAllEqualKHR, SubgroupVoteKHR),
        Op::ReadInvocation => (Opcode::SubgroupReadInvocationKHR, SubgroupBallotKHR),
        Op::ReadFirstInvocation => (Opcode::SubgroupFirstInvocationKHR, SubgroupBallotKHR),
        Op::SubgroupQuadAll => (Opcode::GroupNonUniformQuadAllKHR, QuadControlKHR),
        Op::SubgroupQuadAny => (Opcode::GroupNonUniformQuadAnyKHR, QuadControlKHR),
        _ => return None,
    };
    Some((opcode, Some(capability)))
}

/// A subgroup function that moves or tests values.
fn exchange(op: Op) -> Option<(Opcode, Capability)> {
    use Capability::*;
    Some(match op {
        Op::SubgroupElect => (Opcode::GroupNonUniformElect, GroupNonUniform),
        Op::SubgroupAll => (Opcode::GroupNonUniformAll, GroupNonUniformVote),
        Op::SubgroupAny => (Opcode::GroupNonUniformAny, GroupNonUniformVote),
        Op::SubgroupAllEqual => (Opcode::GroupNonUniformAllEqual, GroupNonUniformVote),
        Op::SubgroupBroadcast => (Opcode::GroupNonUniformBroadcast, GroupNonUniformBallot),
        Op::SubgroupBroadcastFirst => (Opcode::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
        Op::SubgroupBallot => (Opcode::GroupNonUniformBallot, GroupNonUniformBallot),
        Op::SubgroupInverseBallot => (Opcode::GroupNonUniformInverseBallot, GroupNonUniformBallot),
        Op::SubgroupBallotBitExtract => (Opcode::GroupNonUniformBallotBitExtract, GroupNonUniformBallot),
        Op::SubgroupBallotFindLSB => (Opcode::GroupNonUniformBallotFindLSB, GroupNonUniformBallot),
        Op::SubgroupBallotFindMSB => (Opcode::GroupNonUniformBallotFindMSB, GroupNonUniformBallot),
        Op::SubgroupShuffle => (Opcode::GroupNonUniformShuffle, GroupNonUniformShuffle),
        Op::SubgroupShuffleXor => (Opcode::GroupNonUniformShuffleXor, GroupNonUniformShuffle),
        Op::SubgroupShuffleUp => (Opcode::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative),
        Op::SubgroupShuffleDown => (Opcode::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative),
        Op::SubgroupRotate | Op::SubgroupClusteredRotate => {
            (Opcode::GroupNonUniformRotateKHR, GroupNonUniformRotateKHR)
        }
        Op::SubgroupQuadBroadcast => (Opcode::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
        Op::SubgroupQuadSwapHorizontal | Op::SubgroupQuadSwapVertical | Op::SubgroupQuadSwapDiagonal => {
            (Opcode::GroupNonUniformQuadSwap, GroupNonUniformQuad)
        }
        _ => return None,
    })
}

/// A subgroup function that combines values.
fn reduction(op: Op, scalar: Scalar) -> Option<(Opcode, GroupOperation, Capability)> {
    use {GroupOperation::*, Op::*, Opcode as Code};
    let bitwise = |logical, bits| if scalar == Scalar::Bool { logical } else { bits };
    let families = [
        (
            [SubgroupAdd, SubgroupInclusiveAdd, SubgroupExclusiveAdd, SubgroupClusteredAdd],
            by_kind(
                scalar,
                [Code::GroupNonUniformFAdd, Code::GroupNonUniformIAdd, Code::GroupNonUniformIAdd],
            ),
        ),
        (
            [SubgroupMul, SubgroupInclusiveMul, SubgroupExclusiveMul, SubgroupClusteredMul],
            by_kind(
                scalar,
                [Code::GroupNonUniformFMul, Code::GroupNonUniformIMul, Code::GroupNonUniformIMul],
            ),
        ),
        (
            [SubgroupMin, SubgroupInclusiveMin, SubgroupExclusiveMin, SubgroupClusteredMin],
            by_kind(
                scalar,
                [Code::GroupNonUniformFMin, Code::GroupNonUniformSMin, Code::GroupNonUniformUMin],
            ),
        ),
        (
            [SubgroupMax, SubgroupInclusiveMax, SubgroupExclusiveMax, SubgroupClusteredMax],
            by_kind(
                scalar,
                [Code::GroupNonUniformFMax, Code::GroupNonUniformSMax, Code::GroupNonUniformUMax],
            ),
        ),
        (
            [SubgroupAnd, SubgroupInclusiveAnd, SubgroupExclusiveAnd, SubgroupClusteredAnd],
            bitwise(Code::GroupNonUniformLogicalAnd, Code::GroupNonUniformBitwiseAnd),
        ),
        (
            [SubgroupOr, SubgroupInclusiveOr, SubgroupExclusiveOr, SubgroupClusteredOr],
            bitwise(Code::GroupNonUniformLogicalOr, Code::GroupNonUniformBitwiseOr),
        ),
        (
            [SubgroupXor, SubgroupInclusiveXor, SubgroupExclusiveXor, SubgroupClusteredXor],
            bitwise(Code::GroupNonUniformLogicalXor, Code::GroupNonUniformBitwiseXor),
        ),
    ];
    let counts = [SubgroupBallotBitCount, SubgroupBallotInclusiveBitCount, SubgroupBallotExclusiveBitCount];
    let operations = [Reduce, InclusiveScan, ExclusiveScan, ClusteredReduce];
    let position = |ops: &[Op]| ops.iter().position(|known| *known == op).map(|index| operations[index]);
    if let Some(operation) = position(&counts) {
        return Some((Code::GroupNonUniformBallotBitCount, operation, Capability::GroupNonUniformBallot));
    }
    let (opcode, operation) = families.iter().find_map(|(ops, opcode)| Some((*opcode, position(ops)?)))?;
    let clustered = operation == ClusteredReduce;
    Some((
        opcode,
        operation,
        if clustered { Capability::GroupNonUniformClustered } else { Capability::GroupNonUniformArithmetic },
    ))
}

impl Writer<'_> {
    pub fn require_subgroups(&mut self, capability: Capability, name: &str) {
        self.module.require(Capability::GroupNonUniform);
        self.require_since(capability, 3, &format!("`{name}`"));
    }

    pub(super) fn invocation(&mut self, call: Call<'_>) -> Option<Id> {
        let Call { op, arguments, result, .. } = call;
        if let Some((opcode, capability)) = direct(op) {
            capability.into_iter().for_each(|capability| self.module.require(capability));
            let mut values = self.values(arguments);
            // Derivatives are of 32 bits only.
            if result.component() == Some(Scalar::Float16) {
                values[0] = self.convert(values[0], result, Scalar::Float);
                let wide = self.op(opcode, result.with_scalar(Scalar::Float), &values);
                return Some(self.convert(wide, result.with_scalar(Scalar::Float), Scalar::Float16));
            }
            return Some(self.op(opcode, result, &values));
        }
        Some(match op {
            Op::Nonuniform => self.value(arguments[0]),
            Op::EmitVertex => self.effect(Opcode::EmitVertex, &[]),
            Op::EndPrimitive => self.effect(Opcode::EndPrimitive, &[]),
            Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                self.module.require(Capability::GeometryStreams);
                let stream = self.constant_or_value(arguments[0]);
                self.effect(
                    if op == Op::EmitStreamVertex {
                        Opcode::EmitStreamVertex
                    } else {
                        Opcode::EndStreamPrimitive
                    },
                    &[stream],
                )
            }
            Op::InterpolateAtCentroid => self.interpolate(GlslStd450Op::InterpolateAtCentroid, call),
            Op::InterpolateAtSample => self.interpolate(GlslStd450Op::InterpolateAtSample, call),
            Op::InterpolateAtOffset => self.interpolate(GlslStd450Op::InterpolateAtOffset, call),
            Op::Clock | Op::Clock2x32 | Op::ClockRealtime | Op::ClockRealtime2x32 => {
                self.module.require(Capability::ShaderClockKHR);
                let scope = self.scope(if matches!(op, Op::Clock | Op::Clock2x32) {
                    Scope::Subgroup
                } else {
                    Scope::Device
                } as u32);
                self.op(Opcode::ReadClockKHR, result, &[scope])
            }
            Op::Ballot => {
                self.module.require(Capability::SubgroupBallotKHR);
                let vote = self.value(arguments[0]);
                let mask = self.op(Opcode::SubgroupBallotKHR, Type::Vector(Scalar::Uint, 4), &[vote]);
                self.mask_bits(mask)
            }
            Op::DebugPrintf => {
                self.module.extension("SPV_KHR_non_semantic_info", 6);
                let mut operands = self.values(arguments);
                let set = self.module.import("NonSemantic.DebugPrintf");
                operands.insert_from_slice(0, &[set, NonsemanticDebugprintfOp::DebugPrintf as u32]);
                self.op(Opcode::ExtInst, Type::Void, &operands)
            }
            _ => return self.subgroup(call),
        })
    }

    /// The instruction takes an input, or a member or element of one. Components are chosen afterwards.
    fn interpolate(&mut self, instruction: GlslStd450Op, call: Call<'_>) -> Id {
        let ast = self.ast;
        self.module.require(Capability::InterpolationFunction);
        if call.result.component() == Some(Scalar::Float16) {
            self.refuse(&format!("`{}` of 16 bits", call.op.name()), "declare the input with 32 bits");
        }
        let chooses_components = |expr: &ExprId| {
            ast[*expr].operands.first().copied().filter(|base| ast.ty(*base).width().is_some())
        };
        let path: Vec<_> = std::iter::successors(Some(call.arguments[0]), chooses_components).collect();
        let input = path[path.len() - 1];
        let mut place = self.place(input);
        let mut operands = Words::from_slice(&[self.pointer(&mut place)]);
        for argument in &call.arguments[1..] {
            let (value, ty) = (self.value(*argument), ast.ty(*argument));
            operands.push(if ty.is_vector() { self.convert(value, ty, Scalar::Float) } else { value });
        }
        let mut value = self.glsl(instruction, ast.ty(input), &operands);
        for step in path.windows(2).rev() {
            value = match ast[step[0]].kind {
                ExprKind::Swizzle(swizzle) => self.shuffle(value, ast.ty(step[1]), swizzle.components()),
                _ => {
                    let index = self.value(ast[step[0]].operands[1]);
                    self.op(Opcode::VectorExtractDynamic, ast.ty(step[0]), &[value, index])
                }
            };
        }
        value
    }

    fn subgroup(&mut self, call: Call<'_>) -> Option<Id> {
        let reduction = call.first.component().and_then(|scalar| reduction(call.op, scalar));
        let (mut opcode, mut capability) =
            exchange(call.op).or(reduction.map(|(opcode, _, capability)| (opcode, capability)))?;
        let mut operands = Words::from_slice(&[self.scope(Scope::Subgroup as u32)]);
        operands.extend(reduction.map(|(_, operation, _)| operation as u32));
        let mut last_is_constant = true;
        for argument in call.arguments {
            let constant = self.constant_operand(*argument);
            last_is_constant = constant.is_some();
            operands.push(constant.unwrap_or_else(|| self.value(*argument)));
        }
        let swaps =
            [Op::SubgroupQuadSwapHorizontal, Op::SubgroupQuadSwapVertical, Op::SubgroupQuadSwapDiagonal];
        operands.extend(
            swaps.iter().position(|swap| *swap == call.op).map(|direction| self.uint(direction as u32)),
        );
        match call.op {
            Op::SubgroupBroadcast if !last_is_constant && self.module.minor < 5 => {
                (opcode, capability) = (Opcode::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle);
            }
            Op::SubgroupQuadBroadcast if !last_is_constant => {
                self.require_since(
                    capability,
                    5,
                    "`subgroupQuadBroadcast` from an invocation that is not constant",
                );
            }
            _ => {}
        }
        self.require_subgroups(capability, call.op.name());
        Some(self.op(opcode, call.result, &operands))
    }
}
