//! Folds the address of a buffer reference that is made of constants.
//!
//! ```glsl
//! uint words[int(uint64_t(Node(uint64_t(0)) + 1)) / 4];   // the extension's way to write `sizeof(Node)`
//! ```
//!
//! A reference is never a constant itself, so this is done where one is turned back into a number.

use super::work::Item;
use super::{Resolution, Stop};
use crate::ast::{BaseType, BinaryOp, Constness, ExprId, ExprKind, QualifierKeyword, deeper};
use crate::constant::evaluate;
use crate::types::{Constant, StructId, Type};

impl Resolution<'_> {
    /// The address that a reference holds, if constants decide it.
    pub(super) fn constant_address(&self, expr: ExprId) -> Result<Option<u64>, Stop> {
        let node = &self.ast[expr];
        let Type::Reference(block) = self.ast.ty(expr) else {
            return Ok(self.known(expr).and_then(|value| value.as_integer()).map(|value| value as u64));
        };
        deeper(|| match (node.kind, &node.operands[..]) {
            (ExprKind::Construct(_), [from]) => self.constant_address(*from),
            (ExprKind::Select, [condition, then, otherwise]) => {
                let choices = self.constant_address(*then)?.zip(self.constant_address(*otherwise)?);
                let condition = self.known(*condition).and_then(|value| value.as_bool());
                Ok(condition
                    .zip(choices)
                    .map(|(is_true, (then, otherwise))| if is_true { then } else { otherwise }))
            }
            (ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), [left, right]) => {
                let (base, count) =
                    if self.ast.ty(*left).is_scalar() { (right, left) } else { (left, right) };
                let Some((base, count)) = self.constant_address(*base)?.zip(self.constant_address(*count)?)
                else {
                    return Ok(None);
                };
                let count = if op == BinaryOp::Subtract { count.wrapping_neg() } else { count };
                Ok(self.final_stride(block)?.map(|stride| base.wrapping_add(count.wrapping_mul(stride))))
            }
            _ => Ok(None),
        })
    }

    fn known(&self, expr: ExprId) -> Option<Constant> {
        (self.ast[expr].constness == Constness::Constant).then(|| evaluate(self.ast, expr))?
    }

    /// `None` if `layout(...) buffer;` could still change it, since defaults are applied at the fixed point.
    fn final_stride(&self, block: StructId) -> Result<Option<u64>, Stop> {
        let mut definition = None;
        for (id, specifier) in &self.ast.specifiers {
            match specifier.base {
                BaseType::None if specifier.has(QualifierKeyword::Buffer) => return Ok(None),
                BaseType::Record(record) if self.ast[record].id == Some(block) => definition = Some(id),
                _ => {}
            }
        }
        match definition {
            Some(id) if self.ast[id].ty.is_none() => Err(Stop::Wait(Item::Specifier(id))),
            _ => Ok(definition.map(|_| self.ast.types.reference_stride(block))),
        }
    }
}
