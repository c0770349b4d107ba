//! Folds the address of a buffer reference that is made of constants.
//!
//! ```glsl
//! uint words[int(uint64_t(Node(uint64_t(0)) + 1)) / 4];   // the extension's way to write `sizeof(Node)`
//! ```
//!
//! A reference is never a constant itself, so this is done where one is turned back into a number.

use crate::ast::{BaseType, BinaryOp, Constness, ExprId, ExprKind, QualifierKeyword};
use crate::constant::evaluate;
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::support::deeper;
use crate::types::{Constant, StructId, Type};

/// The address that a reference holds, if constants decide it.
pub(super) fn constant_address(cx: &Context<'_>, expr: ExprId) -> Result<Option<u64>, Stop> {
    let node = &cx.ast[expr];
    let Type::Reference(block) = cx.ast.ty(expr) else {
        return Ok(known(cx, expr).and_then(|value| value.as_integer()).map(|value| value as u64));
    };
    deeper(|| match (node.kind, &node.operands[..]) {
        (ExprKind::Construct(_), [from]) => constant_address(cx, *from),
        (ExprKind::Select, [condition, then, otherwise]) => {
            let choices = constant_address(cx, *then)?.zip(constant_address(cx, *otherwise)?);
            let condition = known(cx, *condition).and_then(|value| value.as_bool());
            Ok(condition
                .zip(choices)
                .map(|(is_true, (then, otherwise))| if is_true { then } else { otherwise }))
        }
        (ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), [left, right]) => {
            let (base, count) = if cx.ast.ty(*left).is_scalar() { (right, left) } else { (left, right) };
            let Some((base, count)) = constant_address(cx, *base)?.zip(constant_address(cx, *count)?) else {
                return Ok(None);
            };
            let count = if op == BinaryOp::Subtract { count.wrapping_neg() } else { count };
            Ok(final_stride(cx, block)?.map(|stride| base.wrapping_add(count.wrapping_mul(stride))))
        }
        _ => Ok(None),
    })
}

fn known(cx: &Context<'_>, expr: ExprId) -> Option<Constant> {
    (cx.ast[expr].constness == Constness::Constant).then(|| evaluate(cx.ast, expr))?
}

/// `None` if `layout(...) buffer;` could still change it, since defaults are applied at the fixed point.
fn final_stride(cx: &Context<'_>, block: StructId) -> Result<Option<u64>, Stop> {
    let mut definition = None;
    for (id, specifier) in &cx.ast.specifiers {
        match specifier.base {
            BaseType::None if specifier.has(QualifierKeyword::Buffer) => return Ok(None),
            BaseType::Record(record) if cx.ast[record].id == Some(block) => definition = Some(id),
            _ => {}
        }
    }
    match definition {
        Some(id) if cx.ast[id].ty.is_none() => Err(Stop::Wait(Fact::Specifier(id))),
        _ => Ok(definition.map(|_| cx.ast.types.reference_stride(block))),
    }
}
