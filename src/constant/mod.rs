//! The one constant evaluator.
//!
//! Each operation is done in the width of its type. Where the specification leaves a result undefined, as
//! for a division by zero, [`evaluate`] still gives some value, since the language needs a constant there,
//! and [`apply`] leaves the operation to the device.

mod bits;
mod composite;
mod functions;
mod operators;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::Cell;

use smallvec::SmallVec;

use crate::ast::{Ast, ExprId, ExprKind};
use crate::support::deeper;
use crate::target::Limits;
use crate::types::{Constant, Scalar, Type, Types, Value};

type Components = SmallVec<[Value; 1]>;

/// The value of a typed expression, if constants and variables that have a `value` decide it.
///
/// Specialisation constants and `gl_Max*` give their defaults, so a caller that must keep those open
/// looks at the expression's constness, or folds one operation at a time. A value of more scalars than
/// `Limits::constant_size` is not computed.
pub(crate) fn evaluate(ast: &Ast, expr: ExprId) -> Option<Constant> {
    value_of(ast, expr).map(Cow::into_owned)
}

/// Borrows what the tree already holds, so that reading one element does not copy a large array.
fn value_of(ast: &Ast, expr: ExprId) -> Option<Cow<'_, Constant>> {
    let node = &ast[expr];
    match node.kind {
        ExprKind::Constant(id) => Some(Cow::Borrowed(&ast[id])),
        ExprKind::Variable(variable) => ast[variable].value.map(|id| Cow::Borrowed(&ast[id])),
        ExprKind::Length => {
            Some(Cow::Owned(Constant::int(ast.types.length(ast[node.operands[0]].ty?)? as i32)))
        }
        kind => deeper(|| {
            let folder = Folder::new(&ast.types, node.ty?, ast.options.limits.constant_size)?;
            let values: SmallVec<[_; 3]> =
                node.operands.iter().map(|operand| value_of(ast, *operand)).collect::<Option<_>>()?;
            let operands: SmallVec<[&Constant; 4]> = values.iter().map(|value| &**value).collect();
            folder.fold(kind, &operands).map(Cow::Owned)
        }),
    }
}

/// The result, of type `result`, of one operation on constant operands. `None` if it cannot be folded:
/// it is no constant operation, or its result is undefined, infinite or not a number.
pub(crate) fn apply(types: &Types, kind: ExprKind, operands: &[&Constant], result: Type) -> Option<Constant> {
    let folder = Folder::new(types, result, Limits::default().constant_size)?;
    let value = folder.fold(kind, operands)?;
    (!folder.undefined.get() && value.is_finite()).then_some(value)
}

/// One operation in progress.
struct Folder<'a> {
    types: &'a Types,
    result: Type,
    undefined: Cell<bool>,
}

impl<'a> Folder<'a> {
    fn new(types: &'a Types, result: Type, most_components: usize) -> Option<Folder<'a>> {
        (1..=most_components).contains(&types.component_count(result)).then_some(Folder {
            types,
            result,
            undefined: Cell::new(false),
        })
    }

    fn fold(&self, kind: ExprKind, operands: &[&Constant]) -> Option<Constant> {
        let components = match (kind, operands) {
            (ExprKind::Unary(op), [operand]) => self.unary(op, operand)?,
            (ExprKind::Binary(op), [left, right]) => self.binary(op, left, right)?,
            (ExprKind::Select, [condition, then, otherwise]) => {
                if condition.as_bool()? { then } else { otherwise }.components.clone()
            }
            (ExprKind::Sequence, [.., last]) => last.components.clone(),
            (ExprKind::Swizzle(swizzle), [base]) => (swizzle.components().iter())
                .map(|component| base.components.get(usize::from(*component)).copied())
                .collect::<Option<_>>()?,
            (ExprKind::Field(index), [base]) => self.field(base, index as usize)?,
            (ExprKind::Index, [base, index]) => self.element(base, index.as_integer()?)?,
            (ExprKind::Length, [base]) => Constant::int(self.types.length(base.ty)? as i32).components,
            (ExprKind::Construct(_) | ExprKind::Convert(_) | ExprKind::InitializerList, _) => {
                self.construct(operands)?
            }
            (ExprKind::Builtin(op), [_, ..]) if !operands.iter().any(|operand| operand.ty.is_generic()) => {
                self.call(op, operands)?
            }
            _ => return None,
        };
        (components.len() == self.types.component_count(self.result))
            .then_some(Constant { ty: self.result, components })
    }

    fn undefined_if(&self, condition: bool) {
        self.undefined.set(self.undefined.get() || condition);
    }

    /// The result, one component at a time. Each is wrapped or rounded to the result's width.
    fn each(&self, component: impl Fn(usize) -> Option<Value>) -> Option<Components> {
        let scalar = self.result.component()?;
        (0..self.types.component_count(self.result))
            .map(|index| Some(component(index)?.convert(scalar)))
            .collect()
    }
}

impl Constant {
    /// A component of an operand. A scalar stands for a vector of its copies.
    fn lane(&self, index: usize) -> Option<Value> {
        self.components.get(if self.ty.is_scalar() { 0 } else { index }).copied()
    }

    fn float_lane(&self, index: usize) -> Option<f64> {
        match self.lane(index)?.convert(Scalar::Double) {
            Value::Float(float) => Some(float),
            _ => None,
        }
    }

    fn integer_lane(&self, index: usize) -> Option<i128> {
        self.lane(index)?.as_integer()
    }
}

/// The low 64 bits, which [`Folder::each`] then wraps to the result's width.
fn wrapped(integer: i128) -> Value {
    Value::Int(integer as i64)
}
