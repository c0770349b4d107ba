//! What a statement asks of its expression: a condition is a `bool`, and a returned value fits the function.

use crate::ast::{ExprId, FnId, StmtId, StmtKind};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{CONDITION, TYPE_MISMATCH};
use crate::language::{Availability, Extension};
use crate::resolve::Context;
use crate::types::Type;

/// Where `return` converts its value as an assignment would.
const CONVERTED_RESULTS: Availability =
    Availability::since(420, 310).or(&[Extension::ARB_shading_language_420pack]);

/// Fits conditions and returned values. Nothing waits for these, so they are left to the fixed point.
pub(super) fn check_statements(cx: &mut Context<'_>, statements: &[(StmtId, FnId)]) {
    for (stmt, function) in statements.iter().copied() {
        let checked = match (cx.ast[stmt].kind, cx.ast[function].result) {
            (StmtKind::If { condition, .. }, _) => require_condition(cx, condition),
            (StmtKind::Loop(header), _) => {
                header.condition.map_or(Ok(()), |condition| require_condition(cx, condition))
            }
            (StmtKind::Return(Some(value)), Some(result)) if cx.ast[value].ty.is_some() => {
                check_return(cx, value, result).map_err(|report| {
                    let name = cx.text(cx.ast[function].name);
                    let label = format!("`{name}` returns {}", cx.quoted(result));
                    report.related(cx.ast[function].origin, label).into()
                })
            }
            _ => Ok(()),
        };
        cx.faults.extend(checked.err().map(|report| *report));
    }
}

pub(super) fn require_condition(cx: &Context<'_>, expr: ExprId) -> Result<(), Box<Report>> {
    match cx.ast[expr].ty {
        None | Some(Type::BOOL) => Ok(()),
        Some(ty) => {
            let report = Report::new(CONDITION, cx.ast[expr].origin, "a condition must be a scalar `bool`");
            let help = if ty.is_vector() {
                "reduce it with `any()` or `all()`"
            } else {
                "compare it with something"
            };
            Err(report.label(format!("this is {}", cx.quoted(ty))).help(help).into())
        }
    }
}

fn check_return(cx: &mut Context<'_>, value: ExprId, result: Type) -> Result<(), Box<Report>> {
    if result == Type::Void {
        return Err(Report::new(
            TYPE_MISMATCH,
            cx.ast[value].origin,
            "a `void` function cannot return a value",
        )
        .into());
    }
    let language = cx.language(cx.ast[value].origin);
    if cx.ast.ty(value) != result && !CONVERTED_RESULTS.allows(&language) {
        return Err(cx.mismatch(value, result).into());
    }
    cx.coerce(value, result)
}
