//! The typing rules of the operators.

use super::{Resolution, Stop};
use crate::ast::{BinaryOp, Constness, ExprId, UnaryOp};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_OPERANDS;
use crate::types::{ArraySize, Conversions, Scalar, Type};

/// The types that the operands are converted to, and the type of the result.
struct Typing {
    left: Type,
    right: Type,
    result: Type,
}

impl Resolution<'_> {
    pub(super) fn type_unary(&mut self, expr: ExprId, op: UnaryOp) -> Result<(), Stop> {
        let operand = self.ast[expr].operands[0];
        let ty = self.ast.ty(operand);
        let (fits, needs) = match op {
            UnaryOp::Not => (ty == Type::BOOL, "a scalar `bool`; for a vector, use `not()`"),
            UnaryOp::BitNot => {
                (ty.scalar().is_some_and(Scalar::is_integer), "an integer, or a vector of them")
            }
            _ => (ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool), "a number, a vector or a matrix"),
        };
        if !fits {
            let message = format!("`{}` cannot be applied to {}", op.symbol(), self.quoted(ty));
            return Err(Report::new(BAD_OPERANDS, self.ast[expr].origin, message)
                .note(format!("it needs {needs}"))
                .into());
        }
        if op.writes() {
            self.settle(expr, ty, Constness::Runtime, self.ast[operand].precision);
        } else {
            self.settle_operation(expr, ty);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn type_binary(&mut self, expr: ExprId, op: BinaryOp) -> Result<(), Stop> {
        let (left, right) = (self.ast[expr].operands[0], self.ast[expr].operands[1]);
        let typing = self.typing(expr, op).ok_or_else(|| self.bad_operands(expr, op, ""))?;
        self.convert(left, typing.left);
        self.convert(right, typing.right);
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            self.settle(expr, typing.result, self.operand_constness(expr), self.ast[left].precision);
        } else {
            self.settle_operation(expr, typing.result);
        }
        Ok(())
    }

    pub(super) fn type_assignment(&mut self, expr: ExprId, op: Option<BinaryOp>) -> Result<(), Stop> {
        let (target, value) = (self.ast[expr].operands[0], self.ast[expr].operands[1]);
        let ty = self.ast.ty(target);
        match op {
            Some(op) => {
                let typing = self.typing(expr, op).filter(|typing| typing.left == ty && typing.result == ty);
                let typing = typing.ok_or_else(|| self.bad_operands(expr, op, "="))?;
                self.convert(value, typing.right);
            }
            None if !self.is_whole_value(ty) => {
                let message = format!("{} cannot be assigned as a whole", self.quoted(ty));
                return Err(Report::new(BAD_OPERANDS, self.ast[expr].origin, message).into());
            }
            None => self.coerce(value, ty).map_err(|report| {
                report.related(self.ast[target].origin, format!("this is {}", self.quoted(ty)))
            })?,
        }
        self.settle(expr, ty, Constness::Runtime, self.ast[target].precision);
        Ok(())
    }

    pub(super) fn type_select(&mut self, expr: ExprId) -> Result<(), Stop> {
        let [condition, then, otherwise] = self.ast[expr].operands[..] else { return Err(Stop::Later) };
        self.require_condition(condition)?;
        let (first, second) = (self.ast.ty(then), self.ast.ty(otherwise));
        let ty =
            self.common_type(expr, first, second).filter(|ty| *ty == Type::Void || self.is_whole_value(*ty));
        let ty = ty.ok_or_else(|| {
            Report::new(
                BAD_OPERANDS,
                self.ast[expr].origin,
                "the two results of `?:` must have one type, with a known size",
            )
            .related(self.ast[then].origin, format!("this is {}", self.quoted(first)))
            .related(self.ast[otherwise].origin, format!("this is {}", self.quoted(second)))
        })?;
        self.convert(then, ty);
        self.convert(otherwise, ty);
        self.settle_operation(expr, ty);
        Ok(())
    }

    /// Whether `ty` can be copied and compared: it is not `void`, and every size in it is known.
    fn is_whole_value(&self, ty: Type) -> bool {
        let is_unsized = |size| matches!(size, ArraySize::Implicit | ArraySize::Runtime);
        !matches!(ty, Type::Void | Type::String) && !self.ast.types.dimensions(ty).any(is_unsized)
    }

    fn common_type(&self, expr: ExprId, first: Type, second: Type) -> Option<Type> {
        if first == second {
            return Some(first);
        }
        let scalar = self.conversions(expr).common(first.scalar()?, second.scalar()?)?;
        Some(first.with_scalar(scalar)).filter(|ty| *ty == second.with_scalar(scalar))
    }

    #[inline]
    fn typing(&self, expr: ExprId, op: BinaryOp) -> Option<Typing> {
        let operands = &self.ast[expr].operands;
        self.typing_of(expr, op, self.ast.ty(operands[0]), self.ast.ty(operands[1]))
    }

    fn typing_of(&self, expr: ExprId, op: BinaryOp, left: Type, right: Type) -> Option<Typing> {
        use BinaryOp::*;
        if let Equal | NotEqual = op {
            let comparable =
                |ty: &Type| self.is_whole_value(*ty) && !self.ast.types.contains(*ty, &Type::is_opaque);
            let ty = self.common_type(expr, left, right).filter(comparable)?;
            return Some(Typing { left: ty, right: ty, result: Type::BOOL });
        }
        if op.is_logical() {
            return (left == Type::BOOL && right == Type::BOOL).then_some(Typing {
                left,
                right,
                result: Type::BOOL,
            });
        }
        let (Some(a), Some(b)) = (left.scalar(), right.scalar()) else {
            return self.reference_typing(expr, op, left, right);
        };
        if let ShiftLeft | ShiftRight = op {
            let fits =
                a.is_integer() && b.is_integer() && (right.is_scalar() || left.width() == right.width());
            return fits.then_some(Typing { left, right, result: left });
        }
        let scalar = if a == b { a } else { self.conversions(expr).common(a, b)? };
        if scalar == Scalar::Bool || matches!(op, Remainder | BitAnd | BitOr | BitXor) && !scalar.is_integer()
        {
            return None;
        }
        let (left, right) = (left.with_scalar(scalar), right.with_scalar(scalar));
        let result = match (left, right) {
            (Type::Scalar(_), Type::Scalar(_)) if op.is_comparison() => Type::BOOL,
            _ if op.is_comparison() => return None,
            (Type::Scalar(_), other) | (other, Type::Scalar(_)) => other,
            (Type::Matrix(_, columns, rows), Type::Vector(_, size)) if op == Multiply && columns == size => {
                Type::Vector(scalar, rows)
            }
            (Type::Vector(_, size), Type::Matrix(_, columns, rows)) if op == Multiply && rows == size => {
                Type::Vector(scalar, columns)
            }
            (Type::Matrix(_, inner, rows), Type::Matrix(_, columns, other)) if op == Multiply => {
                (inner == other).then_some(Type::Matrix(scalar, columns, rows))?
            }
            _ => (left == right).then_some(left)?,
        };
        Some(Typing { left, right, result })
    }

    fn reference_typing(&self, expr: ExprId, op: BinaryOp, left: Type, right: Type) -> Option<Typing> {
        let result = match (op, left, right) {
            (BinaryOp::Add | BinaryOp::Subtract, Type::Reference(_), Type::Scalar(offset))
                if offset.is_integer() =>
            {
                left
            }
            (BinaryOp::Add, Type::Scalar(offset), Type::Reference(_)) if offset.is_integer() => right,
            (BinaryOp::Subtract, Type::Reference(_), _) if left == right => Type::Scalar(Scalar::Int64),
            _ => return None,
        };
        self.has_reference_arithmetic(expr).then_some(Typing { left, right, result })
    }

    #[cold]
    fn bad_operands(&self, expr: ExprId, op: BinaryOp, suffix: &str) -> Report {
        let operands = &self.ast[expr].operands;
        let (left, right) = (self.ast.ty(operands[0]), self.ast.ty(operands[1]));
        let message = format!(
            "`{}{suffix}` cannot be applied to {} and {}",
            op.symbol(),
            self.quoted(left),
            self.quoted(right)
        );
        let report = Report::new(BAD_OPERANDS, self.ast[expr].origin, message);
        let common = left.scalar().zip(right.scalar()).and_then(|(a, b)| Conversions::all().common(a, b));
        let converted =
            common.and_then(|to| self.typing_of(expr, op, left.with_scalar(to), right.with_scalar(to)));
        match (self.typing(expr, op), converted) {
            (Some(typing), _) => report.note(format!(
                "the result is {}, which the left side cannot hold",
                self.quoted(typing.result)
            )),
            (None, Some(_)) => {
                let version = self.language(self.ast[expr].origin).version;
                report.help(format!("{version} does not convert between these by itself: use a constructor"))
            }
            _ if op.is_logical() => report.note("it needs two scalar `bool`s"),
            _ if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) => {
                report.note("it needs two values of one type, which holds no opaque type or unsized array")
            }
            _ if op.is_comparison() => {
                report.note("it needs two scalar numbers; for vectors, use `lessThan()` and its like")
            }
            _ if op == BinaryOp::Remainder && common.is_some_and(Scalar::is_float) => {
                report.help("for floats, use `mod()`")
            }
            _ if matches!(op.precedence(), 4..=6 | 9) || op == BinaryOp::Remainder => {
                report.note("it needs integers: scalars, or vectors of one size")
            }
            _ => report.note("it needs numbers, or vectors and matrices whose sizes agree"),
        }
    }
}
