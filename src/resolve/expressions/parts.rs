//! Members, elements and `.length()`.

use crate::ast::{BinaryOp, Constness, ExprFlags, ExprId, ExprKind, Operands};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{BAD_INDEX, NO_LENGTH};
use crate::language::{Availability, Extension};
use crate::resolve::context::{Context, Extent};
use crate::resolve::resolver::Stop;
use crate::types::{ArraySize, Precision, Type};

/// Where `.length()` of an array that is sized by its use gives the size that linking finds.
const LINK_TIME_LENGTH: Availability =
    Availability::desktop(430).or(&[Extension::ARB_shader_storage_buffer_object]);

/// Settles a member, element or swizzle.
pub(super) fn settle_part(
    cx: &mut Context<'_>,
    expr: ExprId,
    ty: Type,
    precision: Option<Precision>,
    assignable: bool,
) {
    let base = &cx.ast[cx.ast[expr].operands[0]];
    let through_reference = matches!(base.ty, Some(Type::Reference(_)));
    let l_value = assignable && (through_reference || base.flags.contains(ExprFlags::L_VALUE));
    cx.ast[expr].flags.set(ExprFlags::L_VALUE, l_value);
    let mut constness = cx.operand_constness(expr);
    // SPIR-V can only specialise an extraction at a fixed index.
    let open_index =
        cx.ast[expr].operands.get(1).is_some_and(|index| cx.ast[*index].constness != Constness::Constant);
    if through_reference || open_index {
        constness = Constness::Runtime;
    }
    cx.settle(expr, ty, constness, precision);
}

/// `a[i]` is an element, the array type of a constructor, or a step from a buffer reference.
pub(super) fn type_index(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let (base, index) = (cx.ast[expr].operands[0], cx.ast[expr].operands.get(1).copied());
    let (ty, origin) = (cx.ast.ty(base), cx.ast[expr].origin);
    if let ExprKind::TypeName(_) = cx.ast[base].kind {
        cx.require_within_limits(
            Extent { depth: cx.ast.types.dimensions(ty).count() + 1, members: 0 },
            origin,
        )?;
        let size = cx.array_size(index)?;
        let ty = with_inner_dimension(cx, ty, size);
        cx.ast.reshape(expr, ExprKind::TypeName(ty), Operands::new());
        cx.settle(expr, ty, Constness::Constant, None);
        return Ok(());
    }
    let index =
        index.ok_or_else(|| Report::new(BAD_INDEX, origin, "an index is missing between `[` and `]`"))?;
    if !matches!(cx.ast.ty(index), Type::Scalar(scalar) if scalar.is_integer()) {
        let report = Report::new(BAD_INDEX, cx.ast[index].origin, "an index must be an integer");
        return Err(report.label(format!("this is {}", cx.quoted(cx.ast.ty(index)))).into());
    }
    if matches!(ty, Type::Reference(_)) && has_reference_arithmetic(cx, expr) {
        cx.ast.set_kind(expr, ExprKind::Binary(BinaryOp::Add));
        cx.settle(expr, ty, Constness::Runtime, None);
        return Ok(());
    }
    let element = cx.ast.types.element(ty).ok_or_else(|| {
        Report::new(BAD_INDEX, cx.ast[base].origin, format!("{} cannot be indexed", cx.quoted(ty)))
            .note("only an array, a matrix or a vector can")
    })?;
    settle_part(cx, expr, element, cx.ast[base].precision, true);
    Ok(())
}

pub(super) fn has_reference_arithmetic(cx: &Context<'_>, expr: ExprId) -> bool {
    cx.may_use(Extension::EXT_buffer_reference2, expr)
}

/// In `float[2][3]` the later size is the inner one.
fn with_inner_dimension(cx: &mut Context<'_>, ty: Type, size: ArraySize) -> Type {
    let sizes: Vec<ArraySize> = cx.ast.types.dimensions(ty).chain([size]).collect();
    sizes
        .into_iter()
        .rev()
        .fold(cx.ast.types.innermost(ty), |element, size| cx.ast.types.array(element, size))
}

pub(super) fn type_length(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let (base, origin) = (cx.ast[expr].operands[0], cx.ast[expr].origin);
    let ty = cx.ast.ty(base);
    let constness = match cx.ast.types.outer_size(ty) {
        Some(ArraySize::Known(_)) => Constness::Constant,
        Some(ArraySize::Specialized { .. }) => Constness::Specialization,
        Some(ArraySize::Runtime) => Constness::Runtime,
        Some(ArraySize::Implicit) if has_length_at_link_time(cx, base) => Constness::Runtime,
        Some(ArraySize::Implicit) => {
            let report =
                Report::new(NO_LENGTH, origin, "`.length()` needs an array whose size has been declared");
            let declared =
                cx.ast.root_variable(base).map(|variable| cx.ast[variable].origin).unwrap_or_default();
            return Err(report.related(declared, "declared with no size here").into());
        }
        None if ty.is_cooperative_matrix() => Constness::Runtime,
        None => {
            return Err(
                Report::new(NO_LENGTH, origin, format!("{} has no `.length()`", cx.quoted(ty))).into()
            );
        }
    };
    cx.settle(expr, Type::INT, constness, None);
    Ok(())
}

fn has_length_at_link_time(cx: &Context<'_>, array: ExprId) -> bool {
    let (Some(unit), Some(variable)) = (cx.unit, cx.ast.root_variable(array)) else { return true };
    let language = cx.language(cx.ast[array].origin);
    match cx.ast[variable].builtin {
        _ if cx.ast[array].kind == ExprKind::Variable(variable)
            && cx.ast.is_per_vertex(variable, cx.ast[unit].stage) =>
        {
            false
        }
        Some(BuiltinVariable::SampleMask | BuiltinVariable::SampleMaskIn) => true,
        _ => LINK_TIME_LENGTH.allows(&language),
    }
}
