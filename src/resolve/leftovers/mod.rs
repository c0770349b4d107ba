//! What is left at the fixed point, as diagnostics: faults, unknown names and cycles.

mod cycles;
mod modules;
mod unknown_names;

use rustc_hash::FxHashSet;

use super::Context;
use super::resolver::Fact;
use super::scopes::Seen;
use crate::analysis::call_graph::CallGraph;
use crate::ast::{Ast, ExprId, ExprKind, FnId, Identifier, UnitId};
use crate::diagnostic::codes::resolve::UNAVAILABLE_BUILTIN;
use crate::diagnostic::{Report, Reports};
use crate::source::{Origin, Place};
use crate::support::Order;
use cycles::cycles;
pub(super) use modules::{ambiguous_name, nothing_to_override};
pub(super) use unknown_names::{Wanted, unknown_name};

pub(super) fn report_leftovers(cx: &Context<'_>, reports: &mut Reports) {
    if cx.faults.is_empty() && cx.unbound.is_empty() && cx.agenda.waits().next().is_none() {
        return;
    }
    let uncalled = uncalled_shared_code(cx);
    let mut faults = leftovers(cx, &uncalled);
    // A call cannot reach a function whose header is at fault, so that function only seems uncalled.
    if !faults.iter().any(|fault| fault.is_error) && waits_outside(cx, &uncalled) {
        let functions = uncalled_shared_functions(cx.ast, cx.unit()).into_iter();
        let bodies = functions.filter_map(|function| Some(cx.ast[cx.ast[function].body?].origin));
        faults = leftovers(cx, &bodies.collect::<Vec<Origin>>());
    }
    for mut fault in faults {
        fault.related.retain(|(place, _)| *place != Place::Node(Origin::NONE));
        reports.push(fault);
    }
}

/// Whether anything but this code still waits.
fn waits_outside(cx: &Context<'_>, code: &[Origin]) -> bool {
    let origin = |fact: Fact| match fact {
        Fact::Specifier(id) => Some(cx.ast[id].origin),
        Fact::Record(id) => Some(cx.ast[id].origin),
        Fact::Variable(id) => Some(cx.ast[id].origin),
        Fact::Signature(id) => Some(cx.ast[id].origin),
        Fact::Expr(id) => cx.ast.exprs.get(id).map(|node| node.origin),
        Fact::Struct(_) | Fact::StageLayout(_) => None,
    };
    let mut waiters = cx.agenda.waits().filter_map(|(waiter, _)| origin(waiter));
    waiters.any(|waiter| !code.iter().any(|range| range.contains(waiter.first)))
}

/// In order of place. In `excused` code, a name may be one that the stage lacks.
fn leftovers(cx: &Context<'_>, excused: &[Origin]) -> Vec<Report> {
    let (mut unbound, mut faults) = (cx.unbound.clone(), cx.faults.clone());
    let position = |report: &Report| if let Place::Node(origin) = report.place { origin.first } else { 0 };
    let is_excused = |position: u32| excused.iter().any(|range| range.contains(position));

    // Each missing name is one cause, however often it is used.
    unbound.retain(|expr| cx.ast.exprs.contains_key(*expr) && !is_excused(cx.ast[*expr].origin.first));
    unbound.order_by_key(|expr| cx.ast[*expr].origin.first);
    let mut reported = FxHashSet::default();
    for expr in unbound {
        let (name, wanted) = match cx.ast[expr].kind {
            ExprKind::Name(name) => (name, Wanted::Variable),
            ExprKind::NamedCall(name) => (name, Wanted::Function),
            _ => continue,
        };
        if reported.len() <= cx.ast.options.limits.diagnostics && reported.insert(name) {
            let named = Identifier { name, origin: Origin::token(cx.ast[expr].origin.first) };
            faults.push(unknown_name(cx, named, cx.scopes.seen_by(expr), wanted));
        }
    }
    // Which overloads exist depends on the stage.
    faults.retain(|fault| !(is_excused(position(fault)) && std::ptr::eq(fault.code, UNAVAILABLE_BUILTIN)));
    faults.extend(cycles(cx));
    faults.order_by(|a, b| (position(a), &a.message).cmp(&(position(b), &b.message)));
    faults.dedup_by(|a, b| a.place == b.place && a.message == b.message);
    faults
}

/// The uses of a variable's or function's name that nothing in the unit declares, in reading order.
pub(super) fn undeclared(cx: &Context<'_>) -> Vec<ExprId> {
    let uncalled = uncalled_shared_code(cx);
    let unresolved = |expr: &ExprId| {
        !uncalled.iter().any(|code| code.contains(cx.ast[*expr].origin.first))
            && matches!(cx.scopes.seen_by(*expr), Seen::Nothing(_))
            && matches!(cx.ast[*expr].kind, ExprKind::Name(_) | ExprKind::NamedCall(_))
    };
    let mut exprs: Vec<ExprId> = cx.unbound.iter().copied().filter(unresolved).collect();
    exprs.order_by_key(|expr| cx.ast[*expr].origin.first);
    exprs
}

/// The code that need not fit this stage.
fn uncalled_shared_code(cx: &Context<'_>) -> Vec<Origin> {
    let functions = uncalled_shared_functions(cx.ast, cx.unit()).into_iter();
    functions.filter_map(|function| Some(cx.ast[cx.ast[function].declaration?].origin)).collect()
}

/// The functions in the shared text of a program file that a stage's own text does not reach.
pub(crate) fn uncalled_shared_functions(ast: &Ast, unit: UnitId) -> Vec<FnId> {
    if !ast[unit].program_file {
        return Vec::new();
    }
    let graph = CallGraph::new(ast, unit);
    let own = ast.definitions(unit).filter(|function| ast[*function].origin.first >= ast[unit].section_start);
    let mut stack: Vec<FnId> = own.chain(graph.reachable()).collect();
    let mut called = FxHashSet::default();
    while let Some(function) = stack.pop() {
        if called.insert(function) {
            let callees = graph.calls_from(function).iter().map(|call| call.callee);
            stack.extend(callees.map(|callee| ast[callee].definition.unwrap_or(callee)));
        }
    }
    ast.definitions(unit).filter(|function| !called.contains(function)).collect()
}
