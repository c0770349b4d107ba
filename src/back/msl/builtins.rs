//! Built-in functions, other than those of textures.

use super::Writer;
use crate::ast::{ExprId, ExprKind};
use crate::back::text::{Foreign, Level, Printer, Texel, is_relaxed, neighbours};
use crate::builtins::{Op, OpFlags};
use crate::language::Stage;
use crate::types::{Scalar, Storage, Type};

/// A name or a template, for a call with these first and last arguments.
fn spelling(op: Op, count: usize, first: Type, last: Type) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        Atan if count == 2 => "atan2",
        Mix if last.scalar() == Some(Scalar::Bool) => "select",
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow | Exp
        | Log | Exp2 | Log2 | Sqrt | Abs | Sign | Floor | Trunc | Ceil | Fract | Min | Max | Clamp | Mix
        | Step | Smoothstep | Fma | Length | Distance | Dot | Cross | Normalize | Reflect | Refract
        | Faceforward | Transpose | Determinant | Any | All | Ldexp | Fwidth => op.name(),
        Inversesqrt => "rsqrt",
        Round | RoundEven => "rint",
        Not => "!#0",
        _ if op.is_bit_cast() && first.scalar() != Some(Scalar::Double) => "as_type<$T>($0)",
        BitfieldReverse => "reverse_bits",
        BitfieldExtract => "extract_bits($0, ~1, ~2)",
        BitfieldInsert => "insert_bits($0, $1, ~2, ~3)",
        BitCount => "$T(popcount($0))",
        PackUnorm2x16 => "pack_float_to_unorm2x16",
        PackSnorm2x16 => "pack_float_to_snorm2x16",
        PackUnorm4x8 => "pack_float_to_unorm4x8",
        PackSnorm4x8 => "pack_float_to_snorm4x8",
        PackHalf2x16 => "as_type<uint>(half2($0))",
        UnpackUnorm2x16 => "unpack_unorm2x16_to_float",
        UnpackSnorm2x16 => "unpack_snorm2x16_to_float",
        UnpackUnorm4x8 => "unpack_unorm4x8_to_float",
        UnpackSnorm4x8 => "unpack_snorm4x8_to_float",
        UnpackHalf2x16 => "float2(as_type<half2>($0))",
        DFdx | DFdxFine | DFdxCoarse => "dfdx",
        DFdy | DFdyFine | DFdyCoarse => "dfdy",
        HelperInvocation => "simd_is_helper_thread",
        SubpassLoad => "#0",
        SamplePosition => "get_sample_position(~0)",
        SubgroupBarrier
        | SubgroupMemoryBarrier
        | SubgroupMemoryBarrierBuffer
        | SubgroupMemoryBarrierShared
        | SubgroupMemoryBarrierImage => {
            "simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup | mem_flags::mem_texture)"
        }
        SubgroupElect => "simd_is_first",
        SubgroupAll => "simd_all",
        SubgroupAny => "simd_any",
        SubgroupBallot => "uint4(as_type<uint2>(simd_vote::vote_t(simd_ballot($0))), 0u, 0u)",
        SubgroupBroadcastFirst => "simd_broadcast_first",
        SubgroupBroadcast | SubgroupShuffle => "simd_shuffle($0, ushort($1))",
        SubgroupShuffleXor => "simd_shuffle_xor($0, ushort($1))",
        SubgroupShuffleUp => "simd_shuffle_up($0, ushort($1))",
        SubgroupShuffleDown => "simd_shuffle_down($0, ushort($1))",
        SubgroupAdd => "simd_sum",
        SubgroupMul => "simd_product",
        SubgroupMin => "simd_min",
        SubgroupMax => "simd_max",
        SubgroupAnd => "simd_and",
        SubgroupOr => "simd_or",
        SubgroupXor => "simd_xor",
        SubgroupInclusiveAdd => "simd_prefix_inclusive_sum",
        SubgroupInclusiveMul => "simd_prefix_inclusive_product",
        SubgroupExclusiveAdd => "simd_prefix_exclusive_sum",
        SubgroupExclusiveMul => "simd_prefix_exclusive_product",
        SubgroupQuadBroadcast => "quad_shuffle($0, ushort($1))",
        SubgroupQuadSwapHorizontal => "quad_shuffle_xor($0, ushort(1))",
        SubgroupQuadSwapVertical => "quad_shuffle_xor($0, ushort(2))",
        SubgroupQuadSwapDiagonal => "quad_shuffle_xor($0, ushort(3))",
        SubgroupQuadAll => "quad_all",
        SubgroupQuadAny => "quad_any",
        _ => return None,
    })
}

/// What follows `atomic_` in the name of an atomic on memory or on a texture, and how many values it takes.
pub(super) fn atomic_name(op: Op) -> (&'static str, usize) {
    let (number, values) = op.atomic_form();
    let names = [
        "fetch_add",
        "fetch_min",
        "fetch_max",
        "fetch_and",
        "fetch_or",
        "fetch_xor",
        "exchange",
        "compare_exchange_weak",
        "load",
        "store",
    ];
    (names[number], values)
}

impl Writer<'_> {
    pub(super) fn builtin(&mut self, call: ExprId, op: Op) {
        let (ast, operands) = (self.ast, &self.ast[call].operands[..]);
        self.c.at(ast[call].origin);
        let [first, last] =
            [operands.first(), operands.last()].map(|it| it.map_or(Type::Void, |it| ast.ty(*it)));
        if let Some(texel) = Texel::new(self, call, op) {
            return self.texture_call(call, op, texel);
        }
        let is_subgroup = op.flags().contains(OpFlags::CONVERGENT);
        if is_subgroup {
            self.c.need((2, 3), "a subgroup operation");
        }
        let is_here = !(is_subgroup
            && (self.c.stage == Stage::Vertex || first.scalar().is_some_and(|it| it.bits() == 64)))
            && (!op.flags().contains(OpFlags::DERIVATIVES) || self.c.stage == Stage::Fragment);
        match (op, spelling(op, operands.len(), first, last).filter(|_| is_here)) {
            (Op::Nonuniform, _) => self.operation(operands[0]),
            _ if op.is_memory_atomic() => self.atomic(call, op),
            (_, Some(spelling)) => self.spell(spelling, call),
            (Op::FindLSB | Op::FindMSB, _) => {
                let scalar = first.scalar().unwrap_or(Scalar::Int);
                let top = scalar.bits() - 1;
                let [ty, result] = [first, ast.ty(call)].map(|ty| self.ty(ty));
                let (wish, value) = match op {
                    Op::FindLSB => {
                        ("lowest_bit", format!("select({result}(ctz(x)), {result}(-1), x == {ty}(0))"))
                    }
                    _ if scalar.is_unsigned() => {
                        ("highest_bit", format!("{result}({top}) - {result}(clz(x))"))
                    }
                    _ => ("highest_bit", format!("{result}({top}) - clz({ty}(x ^ (x >> {ty}({top}))))")),
                };
                let name =
                    self.c.helper(wish, &format!("static {result} $({ty} x) {{\n    return {value};\n}}"));
                self.call(&name, operands);
            }
            _ => self.c.lacks_call(call, op),
        }
    }

    fn atomic(&mut self, call: ExprId, op: Op) {
        let (ast, operands) = (self.ast, &self.ast[call].operands[..]);
        let ((name, values), place, ty) = (atomic_name(op), operands[0], ast.ty(operands[0]));
        let is_shared =
            ast.root_variable(place).is_some_and(|root| ast[root].qualifiers.storage == Storage::Shared);
        let adds_floats = ty == Type::FLOAT && !is_shared && !matches!(op, Op::AtomicMin | Op::AtomicMax);
        if !is_relaxed(ast, call, 1 + values) || !matches!(ty, Type::INT | Type::UINT) && !adds_floats {
            return self.c.lacks_call(call, op);
        } else if adds_floats {
            self.c.need((3, 0), "an atomic on a float");
        }
        let scalar = self.ty(ty);
        let pointer = format!("{} atomic_{scalar}*", if is_shared { "threadgroup" } else { "device" });
        // A component of a vector has no address.
        let address = match (ast[place].kind, &ast[place].operands[..]) {
            (ExprKind::Swizzle(swizzle), &[vector]) => {
                format!("({pointer})&{} + {}", self.text(vector, Level::UNARY), swizzle.components()[0])
            }
            (ExprKind::Index, &[vector, lane]) if ast.ty(vector).is_vector() => {
                format!("({pointer})&{} + {}", self.text(vector, Level::UNARY), self.text(lane, Level::UNARY))
            }
            _ => format!("({pointer})&{}", self.text(place, Level::UNARY)),
        };
        let arguments: String = operands[1..=values]
            .iter()
            .map(|value| format!(", {}", self.text(*value, Level::ASSIGNMENT)))
            .collect();
        if op != Op::AtomicCompSwap {
            return self
                .c
                .out
                .format(format_args!("atomic_{name}_explicit({address}{arguments}, memory_order_relaxed)"));
        }
        // Metal's exchange may fail for no reason.
        let definition = format!(
            "static {scalar} $({pointer} at, {scalar} expected, {scalar} value) {{\n    {scalar} old = expected;\n    \
             while (!atomic_{name}_explicit(at, &old, value, memory_order_relaxed, memory_order_relaxed) && old == expected) {{}}\n    \
             return old;\n}}"
        );
        let helper = self.c.helper("compare_and_swap", &definition);
        self.c.out.format(format_args!("{helper}({address}{arguments})"));
    }

    /// A memory barrier beside `barrier()` is part of it.
    pub(super) fn barrier(&mut self, call: ExprId, op: Op) {
        let ast = self.ast;
        let mut group = neighbours(ast, call);
        group.push(op);
        let has = |kinds: &[Op]| {
            group.iter().any(|op| {
                kinds.contains(op)
                    || matches!(op, Op::MemoryBarrier | Op::GroupMemoryBarrier | Op::ControlBarrier)
            })
        };
        let flags = [
            (
                "mem_flags::mem_threadgroup",
                has(&[Op::Barrier, Op::MemoryBarrierShared]) && self.c.stage.row().has_workgroups,
            ),
            ("mem_flags::mem_device", has(&[Op::MemoryBarrierBuffer, Op::MemoryBarrierAtomicCounter])),
            ("mem_flags::mem_texture", has(&[Op::MemoryBarrierImage])),
        ];
        let flags = itertools::join(flags.iter().filter(|flag| flag.1).map(|flag| flag.0), " | ");
        let line = match op {
            Op::ControlBarrier if crate::rewrite::constant_integer(ast, ast[call].operands[0]) != Some(2) => {
                format!("simdgroup_barrier({flags});")
            }
            Op::Barrier | Op::ControlBarrier => format!("threadgroup_barrier({flags});"),
            _ if group.contains(&Op::Barrier) => return,
            _ => {
                self.c.need((3, 2), "a memory barrier that is not beside `barrier()`");
                format!("atomic_thread_fence({flags}, memory_order_seq_cst, thread_scope_device);")
            }
        };
        self.c.out.line(&line);
    }
}
