//! Built-in functions, other than those of textures.

use super::Writer;
use crate::ast::{Constness, ExprId};
use crate::back::text::{Foreign, Level, Printer, Texel, is_relaxed};
use crate::builtins::{Op, OpFlags};
use crate::language::Stage;
use crate::types::{Scalar, Type};

/// A name or a template, for a call with these first and last arguments.
fn spelling(op: Op, count: usize, first: Type, last: Type) -> Option<&'static str> {
    use Op::*;
    let is_signed = first.scalar() == Some(Scalar::Int);
    Some(match op {
        Atan if count == 2 => "atan2",
        Mix if last.scalar() == Some(Scalar::Bool) => "select",
        Radians
        | Degrees
        | Sin
        | Cos
        | Tan
        | Asin
        | Acos
        | Atan
        | Sinh
        | Cosh
        | Tanh
        | Asinh
        | Acosh
        | Atanh
        | Pow
        | Exp
        | Log
        | Exp2
        | Log2
        | Sqrt
        | Abs
        | Sign
        | Floor
        | Trunc
        | Round
        | Ceil
        | Fract
        | Min
        | Max
        | Clamp
        | Mix
        | Step
        | Smoothstep
        | Fma
        | Length
        | Distance
        | Dot
        | Cross
        | Normalize
        | Reflect
        | Refract
        | Transpose
        | Determinant
        | Any
        | All
        | Ldexp
        | Fwidth
        | SubgroupElect
        | SubgroupAll
        | SubgroupAny
        | SubgroupBallot
        | SubgroupBroadcastFirst
        | SubgroupAdd
        | SubgroupMul
        | SubgroupMin
        | SubgroupMax
        | SubgroupAnd
        | SubgroupOr
        | SubgroupXor
        | SubgroupInclusiveAdd
        | SubgroupInclusiveMul
        | SubgroupExclusiveAdd
        | SubgroupExclusiveMul
        | SubgroupShuffle
        | SubgroupShuffleXor
        | SubgroupShuffleUp
        | SubgroupShuffleDown => op.name(),
        Inversesqrt => "inverseSqrt",
        RoundEven => "round",
        Faceforward => "faceForward",
        Not => "!#0",
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat | PackFloat2x16
        | UnpackFloat2x16 => "bitcast<$T>($0)",
        BitfieldReverse => "reverseBits",
        BitfieldExtract => "extractBits($0, ~1, ~2)",
        BitfieldInsert => "insertBits($0, $1, ~2, ~3)",
        BitCount if is_signed => "countOneBits",
        FindLSB if is_signed => "firstTrailingBit",
        FindMSB if is_signed => "firstLeadingBit",
        BitCount => "$T(countOneBits($0))",
        FindLSB => "$T(firstTrailingBit($0))",
        FindMSB => "$T(firstLeadingBit($0))",
        PackUnorm2x16 => "pack2x16unorm",
        PackSnorm2x16 => "pack2x16snorm",
        PackUnorm4x8 => "pack4x8unorm",
        PackSnorm4x8 => "pack4x8snorm",
        PackHalf2x16 => "pack2x16float",
        UnpackUnorm2x16 => "unpack2x16unorm",
        UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm4x8 => "unpack4x8unorm",
        UnpackSnorm4x8 => "unpack4x8snorm",
        UnpackHalf2x16 => "unpack2x16float",
        DFdx => "dpdx",
        DFdy => "dpdy",
        DFdxFine => "dpdxFine",
        DFdyFine => "dpdyFine",
        DFdxCoarse => "dpdxCoarse",
        DFdyCoarse => "dpdyCoarse",
        Barrier => "workgroupBarrier",
        SubgroupBroadcast => "subgroupShuffle",
        SubgroupQuadBroadcast => "quadBroadcast",
        SubgroupQuadSwapHorizontal => "quadSwapX",
        SubgroupQuadSwapVertical => "quadSwapY",
        SubgroupQuadSwapDiagonal => "quadSwapDiagonal",
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn require_relaxed(&mut self, call: ExprId, values: usize) {
        let ast = self.ast;
        if !is_relaxed(ast, call, values) {
            self.c.lacks("an atomic that acquires or releases");
        } else if !matches!(ast.ty(ast[call].operands[0]), Type::INT | Type::UINT) {
            self.c.lacks(&format!("an atomic on `{}`", ast.type_name(ast.ty(ast[call].operands[0]))));
        }
    }

    pub(super) fn builtin(&mut self, call: ExprId, op: Op) {
        let (ast, operands) = (self.ast, &self.ast[call].operands[..]);
        self.c.at(ast[call].origin);
        let [first, last] =
            [operands.first(), operands.last()].map(|it| it.map_or(Type::Void, |it| ast.ty(*it)));
        if op.flags().contains(OpFlags::DERIVATIVES) && self.c.stage == Stage::Fragment {
            self.turn_off("derivative_uniformity");
        }
        if let Some(texel) = Texel::new(self, call, op) {
            return self.texture_call(call, op, texel);
        } else if op == Op::Nonuniform {
            return self.operation(operands[0]);
        } else if op.is_memory_atomic() {
            let values = if op == Op::AtomicLoad { 1 } else { 2 };
            self.require_relaxed(call, values);
            self.c.out.format(format_args!("{}(&", op.name()));
            self.list(&operands[..values], Level::ASSIGNMENT);
            return self.c.out.char(')');
        }
        let is_subgroup = op.flags().contains(OpFlags::CONVERGENT) && op != Op::Barrier;
        let is_here = match op {
            Op::SubgroupQuadBroadcast => {
                ast[operands[1]].constness == Constness::Constant && self.c.stage != Stage::Vertex
            }
            _ if op.flags().contains(OpFlags::DERIVATIVES) => {
                self.c.stage == Stage::Fragment && first.scalar() == Some(Scalar::Float)
            }
            _ => !is_subgroup || self.c.stage != Stage::Vertex,
        };
        if is_subgroup {
            self.enable("subgroups");
            self.turn_off("subgroup_uniformity");
        }
        match spelling(op, operands.len(), first, last).filter(|_| is_here) {
            Some(spelling) => self.spell(spelling, call),
            None => self.c.lacks_call(call, op),
        }
    }
}
