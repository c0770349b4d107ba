//! Types that take arguments, and the qualifiers of `GL_EXT_spirv_intrinsics`, which are written like them.
//!
//! ```glsl
//! coopmat<float, gl_ScopeSubgroup, ROWS, 16, gl_MatrixUseA>   // waits for `ROWS`, which may be specialised
//! spirv_decorate(11, 4992)                                    // becomes the index of its whole entry
//! ```

use crate::ast::{Constness, ExprId, ExprKind, Intrinsic, IntrinsicKind, IntrinsicOperand, Operands, Parent};
use crate::constant::evaluate;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{NOT_A_VALUE, TYPE_ARGUMENTS};
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::source::Origin;
use crate::types::generic::{ACCUMULATOR, Arguments};
use crate::types::{ArraySize, Constant, Family, Scalar, Type, Value};

/// The most dimensions that a tensor has.
const TENSOR_DIMENSIONS: u32 = 5;

pub(super) fn settle_generic(cx: &mut Context<'_>, expr: ExprId, family: Family) -> Result<(), Stop> {
    let (operands, origin) = (cx.ast[expr].operands.clone(), cx.ast[expr].origin);
    let ty = cx.generic_type(family, &operands, origin)?;
    settle_type(cx, expr, ty)
}

impl Context<'_> {
    pub fn generic_type(
        &mut self,
        family: Family,
        operands: &[ExprId],
        origin: Origin,
    ) -> Result<Type, Stop> {
        let (counts, usage) = match family {
            Family::LongVector => (2..=2, "type, length"),
            Family::CooperativeMatrix => (5..=5, "type, scope, rows, columns, use"),
            Family::TensorLayout => (1..=2, "dimensions, clamp mode"),
            _ => (1..=2 + TENSOR_DIMENSIONS as usize, "dimensions, has dimensions, permutation..."),
        };
        let refuse = |why: &str| {
            let report = Report::new(TYPE_ARGUMENTS, origin, format!("this `{}` {why}", family.keyword()));
            Stop::from(report.help(format!("write `{}<{usage}>`", family.keyword())))
        };
        if !counts.contains(&operands.len()) {
            return Err(refuse(&format!("has {} arguments", operands.len())));
        }
        let (component, numbers) = operands.split_at(usize::from(family.has_components()));
        let scalar = component.first().map_or(Some(Scalar::Bool), |first| self.component_named(*first));
        let scalar = scalar.ok_or_else(|| refuse("does not start with a scalar type"))?;
        let mut arguments =
            numbers.iter().map(|it| self.type_argument(*it)).collect::<Result<Arguments, Stop>>()?;
        let is = |index: usize, holds: &dyn Fn(u32) -> bool| arguments[index].known().is_none_or(holds);
        let fault = match family {
            Family::LongVector if !is(0, &|length| length > 0) => Some("has no components"),
            Family::CooperativeMatrix if scalar == Scalar::Bool => Some("holds `bool`"),
            Family::CooperativeMatrix if !is(0, &|scope| matches!(scope, 2 | 3)) => {
                Some("has a scope that is neither `gl_ScopeSubgroup` nor `gl_ScopeWorkgroup`")
            }
            Family::CooperativeMatrix if !is(1, &|rows| rows > 0) || !is(2, &|columns| columns > 0) => {
                Some("has no elements")
            }
            Family::CooperativeMatrix if !is(3, &|usage| usage <= ACCUMULATOR) => Some("has no known use"),
            Family::TensorLayout | Family::TensorView
                if !is(0, &|count| (1..=TENSOR_DIMENSIONS).contains(&count)) =>
            {
                Some("does not have 1 to 5 dimensions")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(refuse(fault));
        }
        // What is left out takes its default, so that both spellings are one type.
        if !family.has_components() && arguments.len() == 1 {
            arguments.push(ArraySize::Known(0));
        }
        if family == Family::TensorView {
            let given = arguments.len() as u32 - 2;
            arguments.extend((given..arguments[0].or_default().unwrap_or(0)).map(ArraySize::Known));
        }
        Ok(self.ast.types.generic(family, scalar, arguments))
    }

    /// A scalar type, by its keyword or as the `spirv_type` that spells it.
    fn component_named(&self, expr: ExprId) -> Option<Scalar> {
        let ExprKind::TypeName(ty) = self.ast[expr].kind else { return None };
        let Some(index) = ty.as_spirv() else { return ty.scalar().filter(|_| ty.is_scalar()) };
        let Intrinsic { number, operands, .. } = self.ast.intrinsic(index);
        let literal = |operand: &IntrinsicOperand| match operand {
            IntrinsicOperand::Literal(constant) => constant.as_integer(),
            _ => None,
        };
        let words: Vec<i128> = operands.iter().map(literal).collect::<Option<_>>()?;
        let spells = |scalar: &Scalar| match spirv::Op::from_u32(*number) {
            Some(spirv::Op::TypeFloat) => scalar.is_float() && words == [scalar.bits().into()],
            Some(spirv::Op::TypeInt) => {
                scalar.is_integer() && words == [i128::from(scalar.bits()), scalar.is_signed().into()]
            }
            _ => false,
        };
        Scalar::ALL.into_iter().find(spells)
    }
}

pub(super) fn settle_intrinsic(cx: &mut Context<'_>, expr: ExprId, template: u32) -> Result<(), Stop> {
    let mut intrinsic = cx.ast.intrinsic(template).clone();
    let kind = intrinsic.kind;
    for operand in cx.ast[expr].operands.clone() {
        intrinsic.operands.push(intrinsic_operand(cx, kind, operand).ok_or_else(|| {
            let message = format!("`{}` cannot take this argument", kind.keyword());
            Report::new(TYPE_ARGUMENTS, cx.ast[operand].origin, message)
        })?);
    }
    let index = cx.ast.add_intrinsic(intrinsic);
    if kind == IntrinsicKind::Type {
        return settle_type(cx, expr, Type::spirv(index));
    }
    let constant = cx.ast.add_constant(Constant::scalar(Scalar::Uint, Value::Uint(index.into())));
    cx.ast.reshape(expr, ExprKind::Constant(constant), Operands::new());
    cx.settle(expr, Type::UINT, Constness::Constant, None);
    Ok(())
}

fn intrinsic_operand(cx: &mut Context<'_>, kind: IntrinsicKind, operand: ExprId) -> Option<IntrinsicOperand> {
    use IntrinsicKind::{Decoration, DecorationId, DecorationString, Mode, ModeId};
    let (node, is_type) = (&cx.ast[operand], kind == IntrinsicKind::Type);
    Some(match node.kind {
        ExprKind::TypeName(ty) => is_type.then_some(IntrinsicOperand::Type(ty))?,
        ExprKind::String(text) => (is_type || matches!(kind, DecorationString | Decoration | Mode))
            .then_some(IntrinsicOperand::Text(text))?,
        ExprKind::Constant(literal) if is_type => IntrinsicOperand::Literal(cx.ast[literal].clone()),
        _ if matches!(kind, Decoration | Mode) && node.constness == Constness::Constant => {
            IntrinsicOperand::Literal(evaluate(cx.ast, operand).filter(|value| value.ty.is_scalar())?)
        }
        ExprKind::Variable(_) if kind == DecorationId => IntrinsicOperand::Id(cx.keep_expression(operand)),
        _ if (is_type || matches!(kind, DecorationId | ModeId)) && node.constness != Constness::Runtime => {
            IntrinsicOperand::Id(cx.keep_expression(operand))
        }
        _ => return None,
    })
}

fn settle_type(cx: &mut Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    cx.ast.reshape(expr, ExprKind::TypeName(ty), Operands::new());
    if cx.ast[expr].parent != Parent::Syntax && !cx.is_callee(expr) {
        return Err(not_a_value(cx, expr, ty));
    }
    cx.settle(expr, ty, Constness::Constant, None);
    Ok(())
}

pub(super) fn not_a_value(cx: &Context<'_>, expr: ExprId, ty: Type) -> Stop {
    let message = format!("{} is a type, and a value is needed here", cx.quoted(ty));
    Report::new(NOT_A_VALUE, cx.ast[expr].origin, message).into()
}
