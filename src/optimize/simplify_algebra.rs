//! Identities of arithmetic and logic. `propagate_values` applies them.
//!
//! ```glsl
//! (x * 1.0 + 0.0) - -y + (true ? a : b) * 2.0 * 3.0   // before
//! x + y + a * 6.0                                     // after
//! ```
//!
//! None changes a finite result. Those that lose an infinity, a NaN or the sign of a zero are not used on a
//! `precise` operation, nor in a stage with an `invariant` output.

use super::context::Context;
use crate::analysis::properties::AccessOrder;
use crate::ast::{Ast, BinaryOp, ExprId, ExprKind, Operands, UnaryOp};
use crate::builtins::Op;
use crate::constant::apply;
use crate::resolve::resolve;
use crate::types::{Constant, Precision, Scalar, Type, Value};

pub(super) fn simplify_algebra(ast: &mut Ast, context: &Context, expr: ExprId) -> Option<ExprId> {
    let is_float = ast.ty(expr).scalar().is_some_and(Scalar::is_float);
    let is_exact = is_float && (context.invariant || ast.is_precise(expr));
    let mut rewriter = Rewriter { ast, context, expr };
    match (rewriter.ast[expr].kind, &rewriter.ast[expr].operands[..]) {
        (ExprKind::Select, &[condition, then, otherwise]) => rewriter.select(condition, then, otherwise),
        (ExprKind::Sequence, _) => rewriter.sequence(),
        (ExprKind::Unary(op), &[operand]) => rewriter.unary(op, operand),
        (ExprKind::Binary(op), &[left, right]) if rewriter.ast.ty(left) == Type::BOOL => {
            rewriter.logic(op, left, right)
        }
        _ if is_exact => None,
        (ExprKind::Binary(op), &[left, right]) if op.precedence() >= 9 || op.precedence() <= 6 => {
            rewriter.arithmetic(op, left, right)
        }
        (ExprKind::Assign(Some(op)), &[target, value])
            if rewriter.is_identity(op, target, value)
                && rewriter.ast.access_order(target) == AccessOrder::Free =>
        {
            rewriter.keep(target)
        }
        (ExprKind::Builtin(op), _) => rewriter.builtin(op),
        _ => None,
    }
}

struct Rewriter<'a> {
    ast: &'a mut Ast,
    context: &'a Context,
    expr: ExprId,
}

impl Rewriter<'_> {
    fn select(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Option<ExprId> {
        match (self.truth(condition), self.truth(then), self.truth(otherwise)) {
            (Some(taken), ..) => self.keep(if taken { then } else { otherwise }),
            (_, Some(true), Some(false)) => self.keep(condition),
            (_, Some(false), Some(true)) => self.turn_into(ExprKind::Unary(UnaryOp::Not), &[condition]),
            // Each arm of `c ? subgroupAdd(x) : subgroupAdd(x)` has its own invocations.
            _ if self.ast.same_expr(then, otherwise)
                && self.is_pure(condition)
                && !self.context.is_convergent(self.ast, then) =>
            {
                self.keep(then)
            }
            _ => self.turn_into(ExprKind::Select, &[self.under(UnaryOp::Not, condition)?, otherwise, then]),
        }
    }

    fn sequence(&mut self) -> Option<ExprId> {
        let (last, others) = self.ast[self.expr].operands.split_last()?;
        let kept: Operands =
            others.iter().copied().filter(|other| !self.is_pure(*other)).chain([*last]).collect();
        match kept.len() {
            1 => self.keep(kept[0]),
            count if count <= others.len() => self.turn_into(ExprKind::Sequence, &kept),
            _ => None,
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Option<ExprId> {
        match (op, self.ast[operand].kind) {
            (UnaryOp::Plus, _) => self.keep(operand),
            (UnaryOp::Negate | UnaryOp::Not | UnaryOp::BitNot, ExprKind::Unary(_)) => {
                self.keep(self.under(op, operand)?)
            }
            (UnaryOp::Not, ExprKind::Binary(comparison)) => {
                let sides = self.ast[operand].operands.clone();
                // With a NaN, `!(a < b)` is not `a >= b`.
                let is_ordered = self.ast.ty(sides[0]).scalar().is_some_and(Scalar::is_integer);
                let opposite = match comparison {
                    BinaryOp::Equal => BinaryOp::NotEqual,
                    BinaryOp::NotEqual => BinaryOp::Equal,
                    BinaryOp::Less if is_ordered => BinaryOp::GreaterEqual,
                    BinaryOp::LessEqual if is_ordered => BinaryOp::Greater,
                    BinaryOp::Greater if is_ordered => BinaryOp::LessEqual,
                    BinaryOp::GreaterEqual if is_ordered => BinaryOp::Less,
                    _ => return None,
                };
                self.ast.set_kind(operand, ExprKind::Binary(opposite));
                self.keep(operand)
            }
            _ => None,
        }
    }

    fn logic(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
        let (value, constant, other) = match (self.truth(left), self.truth(right)) {
            (Some(value), _) => (value, left, right),
            (_, value) => (value?, right, left),
        };
        match (op, value) {
            (BinaryOp::And | BinaryOp::Equal, true)
            | (BinaryOp::Or | BinaryOp::Xor | BinaryOp::NotEqual, false) => self.keep(other),
            (BinaryOp::And | BinaryOp::Or, _) => {
                (other == right || self.is_pure(other)).then(|| self.keep(constant))?
            }
            _ => self.turn_into(ExprKind::Unary(UnaryOp::Not), &[other]),
        }
    }

    fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
        use BinaryOp::*;
        if let (Add | Subtract, Some(negated)) = (op, self.under(UnaryOp::Negate, right)) {
            return self
                .turn_into(ExprKind::Binary(if op == Add { Subtract } else { Add }), &[left, negated]);
        }
        let commutes = matches!(op, Add | Multiply | BitAnd | BitOr | BitXor);
        let (other, constant) = match (self.ast.constant(left), self.ast.constant(right)) {
            (None, Some(_)) => (left, right),
            (Some(_), None) if commutes => (right, left),
            (Some(_), None) if op == Subtract && self.splat(left) == Some(0.0) => return self.negate(right),
            _ => return None,
        };
        match (op, self.splat(constant)) {
            _ if self.is_identity(op, other, constant) => self.keep(other),
            (Multiply | BitAnd, Some(0.0)) if self.is_pure(other) => self.zero(),
            (Multiply | Divide, Some(-1.0)) if self.is_componentwise(other, constant) => self.negate(other),
            (Add | Multiply, _) => self.gather_constants(op, other, constant),
            _ => None,
        }
    }

    /// Whether `other op constant` is `other`.
    fn is_identity(&self, op: BinaryOp, other: ExprId, constant: ExprId) -> bool {
        use BinaryOp::*;
        match (op, self.splat(constant)) {
            (Add | Subtract | BitOr | BitXor | ShiftLeft | ShiftRight, Some(0.0)) => true,
            (Multiply | Divide, Some(1.0)) => self.is_componentwise(other, constant),
            _ => false,
        }
    }

    fn is_componentwise(&self, a: ExprId, b: ExprId) -> bool {
        let (a, b) = (self.ast.ty(a), self.ast.ty(b));
        a.is_scalar() || b.is_scalar() || a.is_vector() && b.is_vector()
    }

    /// `x * a * b` is `x * (a * b)` for integers, and for floats if one factor only moves the exponent.
    fn gather_constants(&mut self, op: BinaryOp, inner: ExprId, outer: ExprId) -> Option<ExprId> {
        let ast = &*self.ast;
        let (ty, node) = (ast.ty(self.expr), &ast[inner]);
        if node.kind != ExprKind::Binary(op)
            || node.precision != ast[self.expr].precision
            || ast.is_precise(inner)
            || ty.width().is_none()
        {
            return None;
        }
        let index = node.operands.iter().position(|operand| ast.constant(*operand).is_some())?;
        let (first, rest) = (node.operands[index], node.operands[1 - index]);
        let is_power_of_two = |factor| self.splat(factor).is_some_and(|value| value.to_bits() << 12 == 0);
        let is_float = ty.scalar().is_some_and(Scalar::is_float);
        if is_float && !(op == BinaryOp::Multiply && (is_power_of_two(first) || is_power_of_two(outer)))
            || [first, rest, outer].iter().any(|operand| ast.ty(*operand).is_matrix())
        {
            return None;
        }
        let (a, b) = (ast.constant(first)?, ast.constant(outer)?);
        let product = apply(&ast.types, node.kind, &[a, b], if a.ty.is_scalar() { b.ty } else { a.ty })?;
        // It must be a value that the lowest precision which computes it can hold.
        let most = match node.precision {
            None | Some(Precision::High) => 1e18,
            Some(Precision::Medium) => 16384.0,
            Some(Precision::Low) => 2.0,
        };
        let is_in_range =
            |value: &Value| number(*value).is_some_and(|size| (1.0 / most..most).contains(&size.abs()));
        if !product.components.iter().all(is_in_range) {
            return None;
        }
        let (precision, origin) = (ast[first].precision.max(ast[outer].precision), ast[outer].origin);
        let literal = self.ast.literal(product, origin);
        self.ast[literal].precision = precision;
        self.turn_into(ExprKind::Binary(op), &[rest, literal])
    }

    fn builtin(&mut self, op: Op) -> Option<ExprId> {
        match (op, &self.ast[self.expr].operands[..]) {
            (Op::Nonuniform, &[value])
                if self.ast[value].kind == ExprKind::Builtin(op) || self.ast.constant(value).is_some() =>
            {
                self.keep(value)
            }
            (Op::Pow, &[base, exponent]) if self.splat(exponent) == Some(1.0) => self.keep(base),
            (Op::Mix, &[from, to, weight]) => match self.splat(weight)? {
                0.0 if self.is_pure(to) => self.keep(from),
                1.0 if self.is_pure(from) => self.keep(to),
                _ => None,
            },
            (Op::Abs, &[operand]) => {
                self.turn_into(ExprKind::Builtin(op), &[self.under(UnaryOp::Negate, operand)?])
            }
            (Op::Min, &[inner, high]) if self.ast[inner].kind == ExprKind::Builtin(Op::Max) => {
                let (value, low) = (self.ast[inner].operands[0], self.ast[inner].operands[1]);
                let is_clamp = self.splat(low)? <= self.splat(high)?
                    && self.ast.ty(low) == self.ast.ty(high)
                    && self.ast[inner].precision == self.ast[self.expr].precision;
                is_clamp.then(|| self.turn_into(ExprKind::Builtin(Op::Clamp), &[value, low, high]))?
            }
            _ => None,
        }
    }

    fn is_pure(&self, expr: ExprId) -> bool {
        self.context.is_pure(self.ast, expr)
    }

    fn truth(&self, expr: ExprId) -> Option<bool> {
        self.ast.constant(expr)?.as_bool()
    }

    /// The number that every component of a constant is.
    fn splat(&self, expr: ExprId) -> Option<f64> {
        let (first, others) = self.ast.constant(expr)?.components.split_first()?;
        others.iter().all(|other| other == first).then(|| number(*first))?
    }

    /// The operand of `expr`, if it is this unary operation.
    fn under(&self, op: UnaryOp, expr: ExprId) -> Option<ExprId> {
        (self.ast[expr].kind == ExprKind::Unary(op)).then(|| self.ast[expr].operands[0])
    }

    /// Replaces the expression by a part of it.
    fn keep(&mut self, part: ExprId) -> Option<ExprId> {
        self.can_stand_for(part).then(|| {
            self.ast.substitute(self.expr, part);
            part
        })
    }

    fn can_stand_for(&self, part: ExprId) -> bool {
        self.ast.ty(part) == self.ast.ty(self.expr) && self.ast.fits_precision(self.expr, part)
    }

    fn negate(&mut self, operand: ExprId) -> Option<ExprId> {
        self.can_stand_for(operand).then(|| {
            let negated = self.ast.unary(UnaryOp::Negate, operand);
            resolve(self.ast);
            self.ast.substitute(self.expr, negated);
            negated
        })
    }

    fn zero(&mut self) -> Option<ExprId> {
        let zero = Constant::zero(&self.ast.types, self.ast.ty(self.expr))?;
        let literal = self.ast.literal(zero, self.ast[self.expr].origin);
        self.keep(literal)
    }

    /// For a new operation of the same type and precision.
    fn turn_into(&mut self, kind: ExprKind, operands: &[ExprId]) -> Option<ExprId> {
        self.ast.reshape(self.expr, kind, Operands::from_slice(operands));
        Some(self.expr)
    }
}

fn number(value: Value) -> Option<f64> {
    match value {
        Value::Float(value) => Some(value),
        other => other.as_integer().map(|value| value as f64),
    }
}
