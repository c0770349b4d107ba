//! Built-in functions, other than atomics and those of textures.

use super::Writer;
use crate::ast::{ExprId, ExprKind};
use crate::back::text::{Foreign, Printer, Texel};
use crate::builtins::{Op, OpFlags};
use crate::language::Stage;
use crate::types::{QualifierFlags, Scalar, Type};

/// A name or a template, for a call with this first argument.
fn spelling(op: Op, count: usize, first: Type, stage: Stage) -> Option<&'static str> {
    use Op::*;
    let is_double = first.scalar() == Some(Scalar::Double);
    Some(match op {
        Abs | Min | Max | Clamp | Any | All | Transpose => op.name(),
        Fma if is_double => "fma",
        Sign => "$T(sign($0))",
        // The others would compute in 32 bits.
        _ if is_double && !op.is_subgroup() => return None,
        Atan if count == 2 => "atan2",
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Pow | Exp | Log
        | Exp2 | Log2 | Sqrt | Floor | Trunc | Round | Ceil | Step | Smoothstep | Length | Distance | Dot
        | Cross | Normalize | Reflect | Refract | Faceforward | Determinant | Fwidth => op.name(),
        Inversesqrt => "rsqrt",
        RoundEven => "round",
        Fract => "frac",
        Mix => "lerp",
        Fma => "mad",
        Not => "!#0",
        // FXC would hand the sign or `abs` of the float to a bit-field instruction, and reject its own code.
        FloatBitsToInt => "(asint($0) ^ 0)",
        FloatBitsToUint => "(asuint($0) ^ 0u)",
        IntBitsToFloat | UintBitsToFloat => "asfloat",
        Float16BitsToInt16 => "asint16",
        Float16BitsToUint16 => "asuint16",
        Int16BitsToFloat16 | Uint16BitsToFloat16 => "asfloat16",
        BitfieldReverse => "$T(reversebits(~0))",
        BitCount => "$T(countbits(~0))",
        FindLSB => "$T(firstbitlow(~0))",
        FindMSB => "$T(firstbithigh($0))",
        DFdx => "ddx",
        DFdy => "ddy",
        DFdxFine => "ddx_fine",
        DFdyFine => "ddy_fine",
        DFdxCoarse => "ddx_coarse",
        DFdyCoarse => "ddy_coarse",
        InterpolateAtCentroid => "EvaluateAttributeCentroid",
        InterpolateAtSample => "EvaluateAttributeAtSample",
        // The offset is in sixteenths of a pixel, which is the least precision that GLSL allows.
        InterpolateAtOffset => "EvaluateAttributeSnapped($0, int2(clamp(floor(#1 * 16.0), -8.0, 7.0)))",
        Barrier => "GroupMemoryBarrierWithGroupSync",
        ControlBarrier if stage == Stage::Compute => "AllMemoryBarrierWithGroupSync()",
        MemoryBarrierShared | SubgroupMemoryBarrierShared => "GroupMemoryBarrier",
        MemoryBarrier | GroupMemoryBarrier | SubgroupMemoryBarrier | SubgroupBarrier
            if stage == Stage::Compute =>
        {
            "AllMemoryBarrier()"
        }
        MemoryBarrier
        | MemoryBarrierBuffer
        | MemoryBarrierImage
        | MemoryBarrierAtomicCounter
        | SubgroupMemoryBarrier
        | SubgroupMemoryBarrierBuffer
        | SubgroupMemoryBarrierImage
        | SubgroupBarrier => "DeviceMemoryBarrier()",
        HelperInvocation => "IsHelperLane",
        SamplePosition => "(GetRenderTargetSamplePosition($0) + 0.5)",
        SubgroupElect => "WaveIsFirstLane",
        SubgroupAll => "WaveActiveAllTrue",
        SubgroupAny => "WaveActiveAnyTrue",
        SubgroupAllEqual => "all(WaveActiveAllEqual($0))",
        SubgroupBallot => "WaveActiveBallot",
        SubgroupBroadcastFirst => "WaveReadLaneFirst",
        SubgroupBroadcast | SubgroupShuffle => "WaveReadLaneAt",
        SubgroupShuffleXor => "WaveReadLaneAt($0, WaveGetLaneIndex() ^ #1)",
        SubgroupShuffleUp => "WaveReadLaneAt($0, WaveGetLaneIndex() - #1)",
        SubgroupShuffleDown => "WaveReadLaneAt($0, WaveGetLaneIndex() + #1)",
        SubgroupAdd => "WaveActiveSum",
        SubgroupMul => "WaveActiveProduct",
        SubgroupMin => "WaveActiveMin",
        SubgroupMax => "WaveActiveMax",
        SubgroupAnd => "WaveActiveBitAnd",
        SubgroupOr => "WaveActiveBitOr",
        SubgroupXor => "WaveActiveBitXor",
        SubgroupExclusiveAdd => "WavePrefixSum",
        SubgroupExclusiveMul => "WavePrefixProduct",
        _ if !matches!(stage, Stage::Fragment | Stage::Compute) => return None,
        SubgroupQuadBroadcast => "QuadReadLaneAt",
        SubgroupQuadSwapHorizontal => "QuadReadAcrossX",
        SubgroupQuadSwapVertical => "QuadReadAcrossY",
        SubgroupQuadSwapDiagonal => "QuadReadAcrossDiagonal",
        _ => return None,
    })
}

/// The body of a function of `x`, for what needs its argument twice.
fn helper_body(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::PackHalf2x16 => "return f32tof16(x.x) | f32tof16(x.y) << 16;",
        Op::UnpackHalf2x16 => "return f16tof32(uint2(x, x >> 16));",
        Op::PackDouble2x32 => "return asdouble(x.x, x.y);",
        Op::UnpackDouble2x32 => "uint2 words; asuint(x, words.x, words.y); return words;",
        Op::PackUint2x32 | Op::PackInt2x32 => "return uint64_t(uint(x.x)) | uint64_t(uint(x.y)) << 32;",
        Op::UnpackUint2x32 | Op::UnpackInt2x32 => "return uint2(uint(x), uint(x >> 32));",
        Op::PackFloat2x16 => "return uint(asuint16(x.x)) | uint(asuint16(x.y)) << 16;",
        Op::UnpackFloat2x16 => "return asfloat16(uint16_t2(x, x >> 16));",
        Op::PackUint2x16 | Op::PackInt2x16 => "return uint(uint16_t(x.x)) | uint(uint16_t(x.y)) << 16;",
        Op::UnpackUint2x16 | Op::UnpackInt2x16 => "return uint16_t2(x, x >> 16);",
        _ => return None,
    })
}

impl Writer<'_> {
    /// These take the input itself, and not an array or a struct that it was copied to.
    fn interpolate(&mut self, call: ExprId, spelling: &str) {
        let (ast, start) = (self.ast, self.c.out.len());
        let input = ast[call].operands[0];
        // A flat input is the same everywhere in a pixel, and Direct3D refuses to be asked.
        let is_flat = |part: ExprId| match ast[part].kind {
            ExprKind::Variable(variable) => ast[variable].qualifiers.has(QualifierFlags::FLAT),
            ExprKind::Field(index) => matches!(ast.ty(ast[part].operands[0]), Type::Struct(id)
                if ast.types[id].members[index as usize].qualifiers.has(QualifierFlags::FLAT)),
            _ => false,
        };
        if std::iter::successors(Some(input), |it| ast[*it].operands.first().copied()).any(is_flat) {
            return self.operation(input);
        }
        self.spell(spelling, call);
        if ast
            .root_variable(ast[call].operands[0])
            .is_some_and(|it| ast.type_of(it).width().is_none() && !self.c.spelled.contains_key(&it))
        {
            let text = self.c.out.split_off(start);
            let direct = self.input_parts.iter().find(|part| self.c.is_in_main && text.contains(&part.0));
            match direct.map(|(part, member)| text.replacen(part, member, 1)) {
                Some(text) => self.c.out.push(&text),
                None => self
                    .c
                    .refuse("interpolating this part of an input", "do it in `main`, with a constant index"),
            }
        }
    }

    pub(super) fn builtin(&mut self, call: ExprId, op: Op) {
        let (ast, operands, stage) = (self.ast, &self.ast[call].operands[..], self.c.stage);
        self.c.at(ast[call].origin);
        let first = operands.first().map_or(Type::Void, |it| ast.ty(*it));
        if let Some(texel) = Texel::new(self, call, op) {
            return self.texture_call(call, op, texel);
        }
        match op {
            Op::HelperInvocation => self.c.need((6, 6), "`helperInvocationEXT`"),
            Op::Barrier | Op::ControlBarrier => {}
            _ if op.flags().contains(OpFlags::CONVERGENT) => self.c.need((6, 0), "a subgroup operation"),
            _ if op.flags().contains(OpFlags::DERIVATIVES) && stage != Stage::Fragment => {
                self.c.need((6, 6), "a derivative in this stage")
            }
            _ => {}
        }
        let is_first_stream =
            operands.first().is_none_or(|stream| crate::rewrite::constant_integer(ast, *stream) == Some(0));
        match (op, &self.stream, helper_body(op), spelling(op, operands.len(), first, stage)) {
            (Op::Nonuniform, ..) => self.operation(operands[0]),
            (Op::EmitVertex | Op::EmitStreamVertex, Some(stream), ..) if is_first_stream => {
                self.c.out.push(&stream.emit)
            }
            (Op::EndPrimitive | Op::EndStreamPrimitive, Some(stream), ..) if is_first_stream => {
                self.c.out.format(format_args!("{}.RestartStrip()", stream.name));
            }
            (_, _, Some(body), _) => {
                let [parameter, result] = [first, ast.ty(call)].map(|ty| self.ty(ty));
                let name = self.c.helper(op.name(), &format!("{result} $({parameter} x) {{\n    {body}\n}}"));
                self.call(&name, operands);
            }
            (.., Some(spelling)) if op.needs_variable(0) => self.interpolate(call, spelling),
            (.., Some(spelling)) => self.spell(spelling, call),
            _ => self.c.lacks_call(call, op),
        }
    }
}
