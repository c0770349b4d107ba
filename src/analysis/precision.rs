//! Whether one expression can stand in for another without changing the precision of any operation.
//!
//! An operation runs at the highest precision among its operands, so `mediump float t = high; t * medium`
//! is not `high * medium`. Dropping the rounding of a plain copy is always allowed.

use smallvec::{SmallVec, smallvec};

use crate::ast::{Ast, BinaryOp, ExprId, ExprKind, Parent};
use crate::builtins::OpFlags;
use crate::types::{Constant, Precision, Type, Value};

/// What an operand's precision means to its parent.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Nothing. An operand that has no precision of its own takes this one.
    Consumed(Option<Precision>),
    /// The parent only moves the value, and passes its precision on.
    Passed,
    Computed,
}

impl Ast {
    /// Whether `value`, with its own precision, can take the place of `place`.
    pub fn fits_precision(&self, place: ExprId, value: ExprId) -> bool {
        let own = self[value].precision;
        if own.is_none() && self[place].precision.is_none() || self.constant(value).is_some() {
            return true;
        }
        let carried = self.carried_precision(value);
        self.tolerates_precision(place, carried) && (own == carried || self.tolerates_precision(place, own))
    }

    /// Whether `place` can be an expression whose text has the precision `new`.
    pub fn tolerates_precision(&self, mut place: ExprId, mut new: Option<Precision>) -> bool {
        let mut old = self[place].precision;
        while old != new {
            let (parent, index) = match self[place].parent {
                Parent::Expr(parent, index) => (parent, index as usize),
                Parent::Initializer(variable) => {
                    return new.is_some() || self[variable].qualifiers.precision >= old;
                }
                _ => return new.is_some(),
            };
            let role = self.role(parent, index);
            if let Role::Consumed(consumer) = role {
                return new.is_some() || consumer >= old;
            }
            let others = || self.contributors(parent).filter(|other| *other != place);
            let carried = others().map(|other| self.carried_precision(other)).max().flatten();
            // An operation whose operands have no precision takes that of what consumes it.
            let inherits = carried.max(new).is_none() && self[parent].precision.is_some();
            if role == Role::Computed && !inherits || old.is_none() {
                return old.is_some() && carried.max(old) == carried.max(new);
            }
            (old, new) = (carried.max(old), carried.max(new));
            if new < old && !inherits && !others().all(|other| self.survives_low_precision(other)) {
                return false;
            }
            place = parent;
        }
        true
    }

    /// Whether it keeps its value among operands of low precision: it has its own, or needs none.
    pub fn survives_low_precision(&self, expr: ExprId) -> bool {
        match self.constant(expr) {
            Some(constant) => is_exact_at_low_precision(constant),
            None => self.carried_precision(expr).is_some(),
        }
    }

    /// The precision that the text of an expression has by itself. Literals give it none.
    pub fn carried_precision(&self, expr: ExprId) -> Option<Precision> {
        let (most, mut found) = (self[expr].precision?, None);
        let mut stack: SmallVec<[ExprId; 8]> = smallvec![expr];
        while let Some(expr) = stack.pop().filter(|_| found < Some(most)) {
            let node = &self[expr];
            match node.kind {
                _ if node.precision <= found => {}
                ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Call(_) | ExprKind::SubroutineCall => {
                    found = node.precision
                }
                ExprKind::Builtin(op) if op.result_precision(&[]).is_some() => found = node.precision,
                ExprKind::Assign(_) => stack.push(node.operands[0]),
                _ => stack.extend(self.contributors(expr)),
            }
        }
        found
    }

    /// [`Ast::replace_expr`] for a value that [fits](Ast::fits_precision). A constant takes on the old precision.
    pub fn substitute(&mut self, old: ExprId, new: ExprId) {
        let precision = self[old].precision;
        if self.constant(new).is_some() {
            self[new].precision = precision;
        }
        self.replace_expr(old, new);
        let mut place = new;
        while self[new].precision != precision
            && let Parent::Expr(parent, index) = self[place].parent
            && self.role(parent, index as usize) == Role::Passed
        {
            let runtime = self.contributors(parent).filter(|operand| {
                self.constant(*operand).is_none_or(|constant| !is_exact_at_low_precision(constant))
            });
            self[parent].precision = runtime.map(|operand| self[operand].precision).max().flatten();
            place = parent;
        }
    }

    /// The operands that decide an operation's precision.
    fn contributors(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let operands = self[expr].operands.iter().enumerate();
        operands
            .filter(move |(index, _)| !matches!(self.role(expr, *index), Role::Consumed(_)))
            .map(|(_, id)| *id)
    }

    fn role(&self, parent: ExprId, index: usize) -> Role {
        let operands = &self[parent].operands;
        let passes = |passed: bool| if passed { Role::Passed } else { Role::Consumed(None) };
        match self[parent].kind {
            ExprKind::Assign(None) => Role::Consumed(self[operands[0]].precision),
            ExprKind::Call(function) => {
                Role::Consumed(self[self[function].parameters[index]].qualifiers.precision)
            }
            ExprKind::Construct(Type::Struct(id)) => {
                Role::Consumed(self.types[id].members[index].qualifiers.precision)
            }
            ExprKind::Construct(ty) | ExprKind::Convert(ty)
                if ty.scalar() == self.ty(operands[index]).scalar() =>
            {
                Role::Passed
            }
            ExprKind::Construct(Type::Array(_)) | ExprKind::Swizzle(_) => Role::Passed,
            ExprKind::Index => passes(index == 0),
            ExprKind::Select => passes(index > 0),
            ExprKind::Sequence => passes(index + 1 == operands.len()),
            ExprKind::Field(_) | ExprKind::Length | ExprKind::SubroutineCall => Role::Consumed(None),
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) if index == 1 => {
                Role::Consumed(None)
            }
            ExprKind::Builtin(op) if index > 0 => {
                let mut probe: SmallVec<[Option<Precision>; 8]> = smallvec![None; index + 1];
                let without = op.result_precision(&probe);
                probe[index] = Some(Precision::High);
                let decides = op.result_precision(&probe) != without;
                let compares =
                    op.flags().contains(OpFlags::FOLDS) && op.result_precision(&probe[index..]).is_none();
                if decides || compares { Role::Computed } else { Role::Consumed(None) }
            }
            _ => Role::Computed,
        }
    }
}

fn is_exact_at_low_precision(constant: &Constant) -> bool {
    constant.components.iter().all(|value| match *value {
        Value::Float(value) => value.abs() < 2.0 && (value * 256.0).fract() == 0.0,
        other => other.as_integer().is_none_or(|value| value.abs() < 256),
    })
}
