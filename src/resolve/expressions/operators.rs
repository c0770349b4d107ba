//! The typing rules of the operators.

use super::parts::has_reference_arithmetic;
use super::statements::require_condition;
use crate::ast::{BinaryOp, Constness, ExprId, UnaryOp};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_OPERANDS;
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::types::{ArraySize, Conversions, Scalar, Type};

/// The types that the operands are converted to, and the type of the result.
struct Typing {
    left: Type,
    right: Type,
    result: Type,
}

pub(super) fn type_unary(cx: &mut Context<'_>, expr: ExprId, op: UnaryOp) -> Result<(), Stop> {
    let operand = cx.ast[expr].operands[0];
    let ty = cx.ast.ty(operand);
    let (fits, needs) = match op {
        UnaryOp::Not => (ty == Type::BOOL, "a scalar `bool`; for a vector, use `not()`"),
        _ if ty.component().is_some_and(Scalar::is_small_float) => (
            op == UnaryOp::Negate && cx.ast.constant(operand).is_some(),
            "a wider type: convert it to `float`",
        ),
        _ if ty.is_cooperative_matrix() => (matches!(op, UnaryOp::Negate | UnaryOp::Plus), "a number"),
        UnaryOp::BitNot => {
            (ty.component().is_some_and(Scalar::is_integer), "an integer, or a vector of them")
        }
        _ => (ty.component().is_some_and(|scalar| scalar != Scalar::Bool), "a number, a vector or a matrix"),
    };
    if !fits {
        let message = format!("`{}` cannot be applied to {}", op.symbol(), cx.quoted(ty));
        return Err(Report::new(BAD_OPERANDS, cx.ast[expr].origin, message)
            .note(format!("it needs {needs}"))
            .into());
    }
    if op.writes() {
        cx.settle(expr, ty, Constness::Runtime, cx.ast[operand].precision);
    } else {
        cx.settle_operation(expr, ty);
    }
    Ok(())
}

#[inline]
pub(super) fn type_binary(cx: &mut Context<'_>, expr: ExprId, op: BinaryOp) -> Result<(), Stop> {
    let (left, right) = (cx.ast[expr].operands[0], cx.ast[expr].operands[1]);
    let typing = typing(cx, expr, op).ok_or_else(|| bad_operands(cx, expr, op, ""))?;
    cx.convert(left, typing.left);
    cx.convert(right, typing.right);
    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
        cx.settle(expr, typing.result, cx.operand_constness(expr), cx.ast[left].precision);
    } else {
        cx.settle_operation(expr, typing.result);
    }
    Ok(())
}

pub(super) fn type_assignment(cx: &mut Context<'_>, expr: ExprId, op: Option<BinaryOp>) -> Result<(), Stop> {
    let (target, value) = (cx.ast[expr].operands[0], cx.ast[expr].operands[1]);
    let ty = cx.ast.ty(target);
    match op {
        Some(op) => {
            let typing = typing(cx, expr, op).filter(|typing| typing.left == ty && typing.result == ty);
            let typing = typing.ok_or_else(|| bad_operands(cx, expr, op, "="))?;
            cx.convert(value, typing.right);
        }
        None if !is_whole_value(cx, ty) => {
            let message = format!("{} cannot be assigned as a whole", cx.quoted(ty));
            return Err(Report::new(BAD_OPERANDS, cx.ast[expr].origin, message).into());
        }
        None => cx
            .coerce(value, ty)
            .map_err(|report| report.related(cx.ast[target].origin, format!("this is {}", cx.quoted(ty))))?,
    }
    cx.settle(expr, ty, Constness::Runtime, cx.ast[target].precision);
    Ok(())
}

pub(super) fn type_select(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let [condition, then, otherwise] = cx.ast[expr].operands[..] else { return Err(Stop::Silent) };
    require_condition(cx, condition)?;
    let (first, second) = (cx.ast.ty(then), cx.ast.ty(otherwise));
    let ty = common_type(cx, expr, first, second).filter(|ty| *ty == Type::Void || is_whole_value(cx, *ty));
    let ty = ty.ok_or_else(|| {
        Report::new(
            BAD_OPERANDS,
            cx.ast[expr].origin,
            "the two results of `?:` must have one type, with a known size",
        )
        .related(cx.ast[then].origin, format!("this is {}", cx.quoted(first)))
        .related(cx.ast[otherwise].origin, format!("this is {}", cx.quoted(second)))
    })?;
    cx.convert(then, ty);
    cx.convert(otherwise, ty);
    cx.settle_operation(expr, ty);
    Ok(())
}

/// Whether `ty` can be copied and compared: it is not `void`, and every size in it is known.
fn is_whole_value(cx: &Context<'_>, ty: Type) -> bool {
    let is_unsized = |size| matches!(size, ArraySize::Implicit | ArraySize::Runtime);
    !matches!(ty, Type::Void | Type::String | Type::Function) && !cx.ast.types.dimensions(ty).any(is_unsized)
}

/// The one type that both convert to.
fn common_type(cx: &Context<'_>, expr: ExprId, first: Type, second: Type) -> Option<Type> {
    if first == second {
        return Some(first);
    }
    let scalar = cx.conversions(expr).common(first.component()?, second.component()?)?;
    Some(first.with_scalar(scalar))
        .filter(|ty| *ty == second.with_scalar(scalar) && !ty.is_cooperative_matrix())
}

#[inline]
fn typing(cx: &Context<'_>, expr: ExprId, op: BinaryOp) -> Option<Typing> {
    let operands = &cx.ast[expr].operands;
    typing_of(cx, expr, op, cx.ast.ty(operands[0]), cx.ast.ty(operands[1]))
}

/// `None` if the operator does not take these types.
fn typing_of(cx: &Context<'_>, expr: ExprId, op: BinaryOp, left: Type, right: Type) -> Option<Typing> {
    use BinaryOp::*;
    if let Equal | NotEqual = op {
        let has_no_equality = |part: Type| {
            part.is_opaque()
                || part.is_generic() && !part.is_long_vector()
                || part.component().is_some_and(Scalar::is_small_float)
        };
        let comparable = |ty: &Type| is_whole_value(cx, *ty) && !cx.ast.types.contains(*ty, &has_no_equality);
        let ty = common_type(cx, expr, left, right).filter(comparable)?;
        return Some(Typing { left: ty, right: ty, result: Type::BOOL });
    }
    if op.is_logical() {
        return (left == Type::BOOL && right == Type::BOOL).then_some(Typing {
            left,
            right,
            result: Type::BOOL,
        });
    }
    let (Some(a), Some(b)) = (left.component(), right.component()) else {
        return reference_typing(cx, expr, op, left, right);
    };
    if left.is_cooperative_matrix() || right.is_cooperative_matrix() {
        return cooperative_typing(cx, expr, op, left, right);
    }
    if let ShiftLeft | ShiftRight = op {
        let fits = a.is_integer() && b.is_integer() && (right.is_scalar() || left.with_scalar(b) == right);
        return fits.then_some(Typing { left, right, result: left });
    }
    let scalar = if a == b { a } else { cx.conversions(expr).common(a, b)? };
    if scalar == Scalar::Bool
        || scalar.is_small_float()
        || matches!(op, Remainder | BitAnd | BitOr | BitXor) && !scalar.is_integer()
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

/// Cooperative matrices of one type combine element by element, and a scalar can scale one.
fn cooperative_typing(
    cx: &Context<'_>,
    expr: ExprId,
    op: BinaryOp,
    left: Type,
    right: Type,
) -> Option<Typing> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    let result = if left.is_cooperative_matrix() { left } else { right };
    let component = Type::Scalar(result.component().filter(|scalar| !scalar.is_small_float())?);
    let scales = |factor: Type| op == Multiply && cx.conversions(expr).allows(factor, component);
    let (left, right) = match (left, right) {
        _ if left == right && matches!(op, Add | Subtract | Multiply | Divide) => (left, right),
        _ if scales(left) => (component, right),
        _ => scales(right).then_some((left, component))?,
    };
    Some(Typing { left, right, result })
}

/// Buffer references add and subtract as pointers do.
fn reference_typing(cx: &Context<'_>, expr: ExprId, op: BinaryOp, left: Type, right: Type) -> Option<Typing> {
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
    has_reference_arithmetic(cx, expr).then_some(Typing { left, right, result })
}

/// `suffix` is the `=` of a compound assignment.
#[cold]
fn bad_operands(cx: &Context<'_>, expr: ExprId, op: BinaryOp, suffix: &str) -> Report {
    use BinaryOp::*;
    let operands = &cx.ast[expr].operands;
    let (left, right) = (cx.ast.ty(operands[0]), cx.ast.ty(operands[1]));
    let message = format!(
        "`{}{suffix}` cannot be applied to {} and {}",
        op.symbol(),
        cx.quoted(left),
        cx.quoted(right)
    );
    let report = Report::new(BAD_OPERANDS, cx.ast[expr].origin, message);
    let common = left.scalar().zip(right.scalar()).and_then(|(a, b)| Conversions::all().common(a, b));
    let converted =
        common.and_then(|to| typing_of(cx, expr, op, left.with_scalar(to), right.with_scalar(to)));
    match (typing(cx, expr, op), converted) {
        (Some(typing), _) => report
            .note(format!("the result is {}, which the left side cannot hold", cx.quoted(typing.result))),
        (None, Some(_)) => {
            let version = cx.language(cx.ast[expr].origin).version;
            report.help(format!("{version} does not convert between these by itself: use a constructor"))
        }
        _ if op.is_logical() => report.note("it needs two scalar `bool`s"),
        _ if matches!(op, Equal | NotEqual) => {
            report.note("it needs two values of one type, which holds no opaque type or unsized array")
        }
        _ if op.is_comparison() => {
            report.note("it needs two scalar numbers; for vectors, use `lessThan()` and its like")
        }
        _ if op == Remainder && common.is_some_and(Scalar::is_float) => {
            report.help("for floats, use `mod()`")
        }
        _ if matches!(op, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | Remainder) => {
            report.note("it needs integers: scalars, or vectors of one size")
        }
        _ => report.note("it needs numbers, or vectors and matrices whose sizes agree"),
    }
}
