//! Functions of numbers, vectors and matrices.

use spirv::{Capability, GlslStd450Op as Std, Op as Opcode, PackedVectorFormat};

use super::super::module::{Id, Words};
use super::super::operator::{by_kind, opcode_of};
use super::super::writer::Writer;
use super::Call;
use crate::ast::{BinaryOp, ExprId};
use crate::builtins::Op;
use crate::types::{Scalar, Type, Value};

/// The instruction of `GLSL.std.450` that takes a function's arguments as they are.
fn standard(op: Op, scalar: Scalar, count: usize) -> Option<Std> {
    macro_rules! same_names {
        ($($name:ident)*) => {
            match op {
                $(Op::$name => return Some(Std::$name),)*
                _ => {}
            }
        };
    }
    same_names!(Radians Degrees Sin Cos Tan Asin Acos Sinh Cosh Tanh Asinh Acosh Atanh Pow Exp Log Exp2 Log2 Sqrt
        Floor Trunc Round RoundEven Ceil Fract Step Length Distance Cross Normalize Reflect Refract Determinant Ldexp
        PackUnorm2x16 PackSnorm2x16 PackUnorm4x8 PackSnorm4x8 PackHalf2x16 PackDouble2x32 UnpackUnorm2x16
        UnpackSnorm2x16 UnpackUnorm4x8 UnpackSnorm4x8 UnpackHalf2x16 UnpackDouble2x32);
    Some(match op {
        Op::Atan if count == 2 => Std::Atan2,
        Op::Atan => Std::Atan,
        Op::Inversesqrt => Std::InverseSqrt,
        Op::Smoothstep => Std::SmoothStep,
        Op::Faceforward => Std::FaceForward,
        Op::Inverse => Std::MatrixInverse,
        Op::Abs => by_kind(scalar, [Std::FAbs, Std::SAbs, Std::SAbs]),
        Op::Sign => by_kind(scalar, [Std::FSign, Std::SSign, Std::SSign]),
        Op::Min => by_kind(scalar, [Std::FMin, Std::SMin, Std::UMin]),
        Op::Max => by_kind(scalar, [Std::FMax, Std::SMax, Std::UMax]),
        Op::Clamp => by_kind(scalar, [Std::FClamp, Std::SClamp, Std::UClamp]),
        _ => return None,
    })
}

/// The core instruction that takes a function's arguments as they are.
fn core(op: Op, scalar: Scalar) -> Option<Opcode> {
    use Op::*;
    Some(match op {
        Mod => Opcode::FMod,
        Transpose => Opcode::Transpose,
        OuterProduct => Opcode::OuterProduct,
        Isnan => Opcode::IsNan,
        Isinf => Opcode::IsInf,
        Any => Opcode::Any,
        All => Opcode::All,
        Not => Opcode::LogicalNot,
        LessThan => opcode_of(BinaryOp::Less, scalar),
        LessThanEqual => opcode_of(BinaryOp::LessEqual, scalar),
        GreaterThan => opcode_of(BinaryOp::Greater, scalar),
        GreaterThanEqual => opcode_of(BinaryOp::GreaterEqual, scalar),
        Equal => opcode_of(BinaryOp::Equal, scalar),
        NotEqual => opcode_of(BinaryOp::NotEqual, scalar),
        BitfieldReverse => Opcode::BitReverse,
        BitfieldInsert => Opcode::BitFieldInsert,
        BitfieldExtract if scalar.is_signed() => Opcode::BitFieldSExtract,
        BitfieldExtract => Opcode::BitFieldUExtract,
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat | DoubleBitsToInt64
        | DoubleBitsToUint64 | Int64BitsToDouble | Uint64BitsToDouble | Float16BitsToInt16
        | Float16BitsToUint16 | Int16BitsToFloat16 | Uint16BitsToFloat16 | PackInt2x32 | PackUint2x32
        | UnpackInt2x32 | UnpackUint2x32 | PackFloat2x16 | UnpackFloat2x16 | PackInt2x16 | PackUint2x16
        | PackInt4x16 | PackUint4x16 | UnpackInt2x16 | UnpackUint2x16 | UnpackInt4x16 | UnpackUint4x16
        | Pack16 | Pack32 | Pack64 | Unpack8 | Unpack16 | Unpack32 => Opcode::Bitcast,
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn math(&mut self, call: Call<'_>) -> Option<Id> {
        let Call { op, arguments, first, result } = call;
        let scalar = first.component()?;
        if let Some(instruction) = standard(op, scalar, arguments.len()) {
            let instruction = match instruction {
                Std::FMin if self.options.spirv.nan_clamp => Std::NMin,
                Std::FMax if self.options.spirv.nan_clamp => Std::NMax,
                Std::FClamp if self.options.spirv.nan_clamp => Std::NClamp,
                other => other,
            };
            let values = self.widened_arguments(call);
            return Some(self.glsl(instruction, result, &values));
        }
        if scalar.is_integer()
            && scalar.bits() < 32
            && let Some(result) = self.narrow_bits(call, scalar)
        {
            return Some(result);
        }
        if let Some(opcode) = core(op, scalar) {
            let values = self.widened_arguments(call);
            return Some(if matches!(op, Op::Mod | Op::OuterProduct) {
                self.arithmetic(opcode, result, &values)
            } else {
                self.op(opcode, result, &values)
            });
        }
        Some(match op {
            Op::Dot => {
                if scalar == Scalar::BFloat16 {
                    self.module.require(Capability::BFloat16DotProductKHR);
                }
                let values = self.values(arguments);
                self.arithmetic(if first.is_scalar() { Opcode::FMul } else { Opcode::Dot }, result, &values)
            }
            Op::Mix => {
                let values = self.widened_arguments(call);
                match self.ast.ty(arguments[2]).component() {
                    Some(Scalar::Bool) => self.op(Opcode::Select, result, &[values[2], values[1], values[0]]),
                    _ => self.glsl(Std::FMix, result, &values),
                }
            }
            Op::Fma => {
                let values = self.values(arguments);
                let operands = self.glsl_operands(Std::Fma, &values);
                self.arithmetic(Opcode::ExtInst, result, &operands)
            }
            Op::MatrixCompMult => {
                let values = [self.value(arguments[0]), self.value(arguments[1])];
                self.by_component(BinaryOp::Multiply, values, [first; 2], result)
            }
            Op::Modf | Op::Frexp => {
                let value = self.value(arguments[0]);
                let operands = self
                    .glsl_operands(if op == Op::Modf { Std::ModfStruct } else { Std::FrexpStruct }, &[value]);
                let second = if op == Op::Modf { first } else { first.with_scalar(Scalar::Int) };
                self.with_second_result(Opcode::ExtInst, &operands, [first, second], arguments[1])
            }
            Op::UaddCarry | Op::UsubBorrow => {
                let values = self.values(&arguments[..2]);
                let opcode = if op == Op::UaddCarry { Opcode::IAddCarry } else { Opcode::ISubBorrow };
                self.with_second_result(opcode, &values, [first; 2], arguments[2])
            }
            Op::UmulExtended | Op::ImulExtended => {
                let values = self.values(&arguments[..2]);
                let opcode = if op == Op::UmulExtended { Opcode::UMulExtended } else { Opcode::SMulExtended };
                let low = self.with_second_result(opcode, &values, [first; 2], arguments[2]);
                self.give(arguments[3], low, first);
                0
            }
            Op::BitCount | Op::FindLSB | Op::FindMSB => {
                let value = self.value(arguments[0]);
                let found = if scalar.bits() == 64 {
                    self.scan_halves(op, value, first)
                } else {
                    self.scan_bits(op, value, first)
                };
                self.convert(found, first.with_scalar(Scalar::Int), result.component()?)
            }
            Op::IntegerDot | Op::DotAccSat | Op::DotPacked4x8 | Op::DotPacked4x8AccSat => {
                self.integer_dot(call)
            }
            // GLSL 4.40 defines them all as zero.
            Op::Noise1 | Op::Noise2 | Op::Noise3 | Op::Noise4 => {
                self.value(arguments[0]);
                self.zero(result)
            }
            _ => return None,
        })
    }

    /// The arguments, with scalars repeated where SPIR-V wants all of one size.
    fn widened_arguments(&mut self, call: Call<'_>) -> Words {
        let widens =
            matches!(call.op, Op::Mod | Op::Min | Op::Max | Op::Clamp | Op::Mix | Op::Step | Op::Smoothstep);
        let like = if widens { call.result } else { Type::Void };
        call.arguments.iter().map(|argument| self.widened(*argument, like)).collect()
    }

    /// An instruction that returns a struct of two: gives the second to `out`, and returns the first.
    pub(super) fn with_second_result(
        &mut self,
        opcode: Opcode,
        operands: &[u32],
        [first, second]: [Type; 2],
        out: ExprId,
    ) -> Id {
        let pair_type = self.pair(first, second);
        let pair = self.op_as(opcode, pair_type, operands);
        let (returned, given) = (self.extract(first, pair, 0), self.extract(second, pair, 1));
        self.give(out, given, second);
        returned
    }

    /// A function of the bits of an 8- or 16-bit integer. Vulkan's instructions take only 32 bits.
    fn narrow_bits(&mut self, call: Call<'_>, scalar: Scalar) -> Option<Id> {
        let Call { op, arguments, first, result } = call;
        let narrow = match op {
            Op::BitfieldInsert => 2,
            Op::BitfieldExtract | Op::BitfieldReverse | Op::BitCount | Op::FindLSB | Op::FindMSB => 1,
            _ => return None,
        };
        let wide = if scalar.is_signed() { Scalar::Int } else { Scalar::Uint };
        let word = first.with_scalar(wide);
        let mut values = self.values(arguments);
        for value in &mut values[..narrow] {
            *value = self.convert(*value, first, wide);
        }
        let spare = self.filled(word, Value::Int((32 - scalar.bits()).into()).convert(wide));
        if matches!(op, Op::BitCount | Op::BitfieldReverse) {
            // The copies of the sign must not count.
            values[0] = self.op(Opcode::ShiftLeftLogical, word, &[values[0], spare]);
        }
        Some(match core(op, scalar) {
            Some(opcode) => {
                let found = self.op(opcode, word, &values);
                self.convert(found, word, scalar)
            }
            None => {
                let found = self.scan_bits(op, values[0], word);
                self.convert(found, word.with_scalar(Scalar::Int), result.component()?)
            }
        })
    }

    /// `bitCount`, `findLSB` or `findMSB` of 32 bits.
    fn scan_bits(&mut self, op: Op, value: Id, ty: Type) -> Id {
        let found = ty.with_scalar(Scalar::Int);
        match op {
            Op::BitCount => self.op(Opcode::BitCount, found, &[value]),
            Op::FindLSB => self.glsl(Std::FindILsb, found, &[value]),
            _ if ty == found => self.glsl(Std::FindSMsb, found, &[value]),
            _ => self.glsl(Std::FindUMsb, found, &[value]),
        }
    }

    /// The same of 64 bits, which Vulkan's instructions do not take.
    fn scan_halves(&mut self, op: Op, mut value: Id, ty: Type) -> Id {
        let (word, int) = (ty.with_scalar(Scalar::Uint), ty.with_scalar(Scalar::Int));
        if op == Op::FindMSB && ty.component() == Some(Scalar::Int64) {
            let all = self.filled(int, Value::Int(63));
            let sign = self.op(Opcode::ShiftRightArithmetic, ty, &[value, all]);
            value = self.op(Opcode::BitwiseXor, ty, &[value, sign]);
        }
        let (half, none) = (self.filled(int, Value::Int(32)), self.filled(int, Value::Int(-1)));
        let upper = self.op(Opcode::ShiftRightLogical, ty, &[value, half]);
        let [low, high] = [value, upper].map(|part| {
            let part = self.convert(part, ty, Scalar::Uint);
            self.scan_bits(op, part, word)
        });
        if op == Op::BitCount {
            return self.op(Opcode::IAdd, int, &[low, high]);
        }
        // -1, for no bit, stays -1.
        let high = self.op(Opcode::BitwiseOr, int, &[high, half]);
        let (preferred, other) = if op == Op::FindLSB { (low, high) } else { (high, low) };
        let is_found = self.op(Opcode::INotEqual, ty.with_scalar(Scalar::Bool), &[preferred, none]);
        self.op(Opcode::Select, int, &[is_found, preferred, other])
    }

    fn integer_dot(&mut self, call: Call<'_>) -> Id {
        let mut operands = self.values(call.arguments);
        let signs =
            [0, 1].map(|side| self.ast.ty(call.arguments[side]).component().is_some_and(Scalar::is_signed));
        if signs == [false, true] {
            operands.swap(0, 1);
        }
        let opcodes = match signs {
            [true, true] => [Opcode::SDot, Opcode::SDotAccSat],
            [false, false] => [Opcode::UDot, Opcode::UDotAccSat],
            _ => [Opcode::SUDot, Opcode::SUDotAccSat],
        };
        self.module.require(Capability::DotProduct);
        self.module.require(match call.first {
            Type::Scalar(_) => Capability::DotProductInput4x8BitPacked,
            Type::Vector(scalar, 4) if scalar.bits() == 8 => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
        let opcode = opcodes[usize::from(operands.len() == 3)];
        operands
            .extend(call.first.is_scalar().then_some(PackedVectorFormat::PackedVectorFormat4x8Bit as u32));
        self.op(opcode, call.result, &operands)
    }
}
