//! Turns the atomic counters of each binding into a storage block, with their offsets.
//!
//! ```glsl
//! layout(binding = 2, offset = 4) uniform atomic_uint hits;   // before
//! atomicCounterIncrement(hits);
//!
//! buffer Counters2 { layout(offset = 4) uint hits; };         // after
//! atomicAdd(hits, 1u);
//! ```

use itertools::Itertools;

use super::gather_uniforms::gather;
use crate::ast::{Ast, BinaryOp, Changes, ExprId, ExprKind, UnaryOp, VarId};
use crate::builtins::Op;
use crate::interface::Record;
use crate::language::LayoutKey;
use crate::rewrite::{changed_if, find_globals, with_innermost};
use crate::support::Ordered;
use crate::types::{Constant, Layout, Opaque, Qualifiers, Scalar, Storage, Type, Value};

pub(crate) fn store_counters(ast: &mut Ast, record: &mut Record) -> Changes {
    let is_counter = |ty: Type| ast.types.innermost(ty) == Type::Opaque(Opaque::AtomicCounter);
    let counters = find_globals(ast, |_, variable| variable.ty.is_some_and(is_counter));
    for (_, counter) in counters.iter().copied() {
        for call in ast
            .uses(counter)
            .filter_map(|expr| ast.parent_expr(ast.whole_path(expr)))
            .collect::<Vec<ExprId>>()
        {
            rewrite_call(ast, call);
        }
        ast[counter].ty = Some(with_innermost(ast, ast.type_of(counter), Type::UINT));
    }
    let binding_of = |counter: VarId| ast[counter].qualifiers.layout.get(LayoutKey::Binding).unwrap_or(0);
    let bound = counters.iter().map(|(unit, counter)| (binding_of(*counter), (*unit, *counter)));
    for (binding, group) in &bound.ordered_by_key(|(binding, _)| *binding).chunk_by(|(binding, _)| *binding) {
        let mut qualifiers = Qualifiers::new(Storage::Buffer);
        qualifiers.layout.set(LayoutKey::Std430, 0);
        let offset_only = |layout: &Layout| {
            let mut layout = layout.clone();
            layout.retain(|key| key == LayoutKey::Offset);
            layout
        };
        let group: Vec<_> = group.map(|(_, counter)| counter).collect();
        for block in gather(ast, record, &format!("Counters{binding}"), qualifiers, &group, offset_only) {
            record.note(block).source_layout.set(LayoutKey::Binding, binding);
        }
    }
    changed_if(!counters.is_empty(), Changes::INTERFACE)
}

fn rewrite_call(ast: &mut Ast, call: ExprId) {
    let ExprKind::Builtin(op) = ast[call].kind else { return };
    let origin = ast[call].origin;
    let number = |ast: &mut Ast, value: u32| {
        ast.literal(Constant::scalar(Scalar::Uint, Value::Uint(value.into())), origin)
    };
    let mut arguments = ast[call].operands.clone();
    match op {
        Op::AtomicCounter => arguments.push(number(ast, 0)),
        Op::AtomicCounterIncrement => arguments.push(number(ast, 1)),
        Op::AtomicCounterDecrement => arguments.push(number(ast, u32::MAX)),
        Op::AtomicCounterSubtract => arguments[1] = ast.unary(UnaryOp::Negate, arguments[1]),
        _ => {}
    }
    let atomic = match op {
        Op::AtomicCounterMin => Op::AtomicMin,
        Op::AtomicCounterMax => Op::AtomicMax,
        Op::AtomicCounterAnd => Op::AtomicAnd,
        Op::AtomicCounterOr => Op::AtomicOr,
        Op::AtomicCounterXor => Op::AtomicXor,
        Op::AtomicCounterExchange => Op::AtomicExchange,
        Op::AtomicCounterCompSwap => Op::AtomicCompSwap,
        _ => Op::AtomicAdd,
    };
    ast.rewrite_expr(call, ExprKind::Builtin(atomic), &arguments);
    // Alone of them all, this returns the new value.
    if op == Op::AtomicCounterDecrement {
        let one = number(ast, 1);
        ast.wrap_expr(call, |ast, old| ast.binary(BinaryOp::Subtract, old, one));
    }
}
