//! Fits an initialiser to its variable. A list has no type of its own, so here types flow down the tree.

use crate::ast::{ExprId, ExprKind, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_INITIALIZER_LIST;
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::types::{ArraySize, Type};

/// Waits for all in an initialiser but its lists. It starts from the last, which settles last.
pub(super) fn need_leaves(cx: &Context<'_>, initializer: ExprId) -> Result<(), Stop> {
    let node = &cx.ast[initializer];
    match node.kind {
        _ if node.ty.is_some() => Ok(()),
        ExprKind::InitializerList => {
            node.operands.iter().rev().try_for_each(|element| need_leaves(cx, *element))
        }
        _ => Err(Stop::Wait(Fact::Expr(initializer))),
    }
}

/// Fits an initialiser to a declared type, and returns that type with the sizes that it left open.
pub(super) fn initialize(
    cx: &mut Context<'_>,
    expr: ExprId,
    declared: Type,
    variable: Option<VarId>,
) -> Result<Type, Stop> {
    if cx.ast[expr].kind == ExprKind::InitializerList {
        return cx.ast[expr].ty.map_or_else(|| type_list(cx, expr, declared), Ok);
    }
    let ty = cx.with_sizes_of(declared, cx.ast.ty(expr));
    cx.coerce(expr, ty).map_err(|report| match variable {
        Some(variable) => {
            report.related(cx.ast[variable].origin, format!("declared as {}", cx.quoted(declared)))
        }
        None => *report,
    })?;
    Ok(ty)
}

fn type_list(cx: &mut Context<'_>, list: ExprId, declared: Type) -> Result<Type, Stop> {
    let (count, origin) = (cx.ast[list].operands.len(), cx.ast[list].origin);
    let refuse = |message: String| Stop::from(Report::new(BAD_INITIALIZER_LIST, origin, message));
    let expected = match declared {
        _ if count == 0 && cx.ast.types.dimensions(declared).all(|size| size != ArraySize::Implicit) => 0,
        Type::Struct(id) => cx.ast.types[id].members.len(),
        Type::Generic(..) if cx.ast.types.fixed_length(declared).is_some() => {
            cx.ast.types.component_count(declared)
        }
        Type::Array(_) | Type::Vector(..) | Type::Matrix(..) => {
            cx.ast.types.length(declared).map_or(count.max(1), |n| n as usize)
        }
        _ => return Err(refuse(format!("{} cannot be initialised with a list", cx.quoted(declared)))),
    };
    if count != expected {
        return Err(refuse(format!(
            "{} needs {expected} initialisers, and this list has {count}",
            cx.quoted(declared)
        )));
    }
    let mut element = cx.ast.types.element(declared).unwrap_or(declared);
    for index in 0..count {
        if let Type::Struct(id) = declared {
            element = cx.ast.types[id].members[index].ty;
        }
        element = initialize(cx, cx.ast[list].operands[index], element, None)?;
    }
    let ty = match cx.ast.types.as_array(declared) {
        Some((_, ArraySize::Implicit)) => cx.ast.types.array(element, ArraySize::Known(count as u32)),
        Some((_, size)) => cx.ast.types.array(element, size),
        None => declared,
    };
    cx.settle_operation(list, ty);
    Ok(ty)
}
