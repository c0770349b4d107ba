//! Each function of a stage has one body, and none calls itself through another unit.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::start_of;
use crate::analysis::call_graph::CallGraph;
use crate::ast::{Ast, ExprId, ExprKind, FnId, UnitId};
use crate::diagnostic::codes::link::{
    DECLARATION_MISMATCH, DUPLICATE_BODY, MISSING_BODY, MISSING_MAIN, RECURSION,
};
use crate::diagnostic::{Report, Reports};
use crate::interface::difference::{Agreement, same, types_agree};
use crate::source::Name;
use crate::types::{Storage, Type};

/// The definitions of a stage, by name and by as much of their parameters as is the same in every unit.
type Definitions = FxHashMap<(Name, SmallVec<[Type; 2]>), SmallVec<[FnId; 1]>>;

fn key(ast: &Ast, function: FnId) -> (Name, SmallVec<[Type; 2]>) {
    let shared = |ty| {
        if matches!(ty, Type::Struct(_) | Type::Array(_) | Type::Reference(_)) { Type::Void } else { ty }
    };
    (ast[function].name, ast[function].parameters.iter().map(|it| shared(ast.type_of(*it))).collect())
}

fn find(ast: &Ast, definitions: &Definitions, function: FnId) -> Option<FnId> {
    definitions.get(&key(ast, function))?.iter().copied().find(|other| {
        let mut pairs = ast[function].parameters.iter().zip(&ast[*other].parameters);
        pairs.all(|(a, b)| types_agree(ast, ast.type_of(*a), ast.type_of(*b)))
    })
}

pub(super) fn check_definitions(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    let stage = ast[units[0]].stage;
    if units.iter().all(|unit| ast.main(*unit).is_none()) {
        let report =
            Report::new(MISSING_MAIN, start_of(ast, units[0]), format!("the {stage} stage has no `main`"));
        reports.push(report.help("add `void main() { ... }`"));
    }

    let mut definitions = Definitions::default();
    for &unit in units.iter().filter(|_| units.len() > 1) {
        for function in ast.definitions(unit) {
            if let Some(earlier) = find(ast, &definitions, function) {
                let message = format!("two files define `{}`", &ast.names[ast[function].name]);
                let report = Report::new(DUPLICATE_BODY, ast[function].origin, message);
                reports.push(report.related(ast[earlier].origin, "the other definition"));
            }
        }
        ast.definitions(unit)
            .for_each(|function| definitions.entry(key(ast, function)).or_default().push(function));
    }

    let is_in_stage = |function: FnId| {
        let outer =
            ast[function].declaration.and_then(|stmt| ast.enclosing_function(stmt)).unwrap_or(function);
        let root = ast[outer].declaration.and_then(|stmt| ast[stmt].parent);
        units.iter().any(|unit| Some(ast[*unit].root) == root)
    };
    let mut reachable = None;
    for (id, prototype) in ast.functions.iter().filter(|(_, it)| it.body.is_none() && it.definition.is_none())
    {
        if prototype.calls.is_empty() || !is_in_stage(id) {
            continue;
        }
        let name = &ast.names[prototype.name];
        match find(ast, &definitions, id).map(|definition| (definition, same_signature(ast, id, definition)))
        {
            Some((_, Ok(()))) => {}
            Some((definition, Err(difference))) => {
                let places = (prototype.origin.into(), ast[definition].origin.into());
                reports.push(difference.report(
                    DECLARATION_MISMATCH,
                    format!("two files declare `{name}` differently"),
                    places,
                ));
            }
            None => {
                let reachable =
                    reachable.get_or_insert_with(|| reachable_functions(ast, units, &definitions));
                let caller = |call| ast.enclosing_function(ast.enclosing_stmt(call)?);
                let can_run = |call: &ExprId| caller(*call).is_none_or(|it| reachable.contains(&it));
                let Some(call) = ast.calls(id).find(can_run) else { continue };
                let message = format!("`{name}` is called, but the {stage} stage has no body for it");
                let report = Report::new(MISSING_BODY, ast[call].origin, message)
                    .related(prototype.origin, "declared here");
                let is_virtual = ast.modifiers(prototype.specifier).contains(crate::ast::Modifiers::VIRTUAL);
                let help = if is_virtual {
                    "it is `virtual` with no body, so `override` it"
                } else {
                    "define it, or add the file that does"
                };
                reports.push(report.help(help));
            }
        }
    }
}

/// The functions that can run, through calls within and between the units.
fn reachable_functions(ast: &Ast, units: &[UnitId], definitions: &Definitions) -> FxHashSet<FnId> {
    let graphs: Vec<CallGraph> = units.iter().map(|unit| CallGraph::new(ast, *unit)).collect();
    let mut waiting: Vec<FnId> = graphs.iter().flat_map(CallGraph::reachable).collect();
    let mut reached = FxHashSet::default();
    while let Some(function) = waiting.pop() {
        if reached.insert(function) {
            waiting.extend(find(ast, definitions, function));
            waiting
                .extend(graphs.iter().flat_map(|graph| graph.calls_from(function)).map(|call| call.callee));
        }
    }
    reached
}

fn same_signature(ast: &Ast, here: FnId, there: FnId) -> Agreement {
    let result = |function: FnId| ast[function].result.unwrap_or(Type::Void);
    if !types_agree(ast, result(here), result(there)) {
        same(result(here), result(there), |ty| format!("the result `{}`", ast.type_name(ty)))?;
    }
    ast[here].parameters.iter().zip(&ast[there].parameters).try_for_each(|(a, b)| {
        same(ast[*a].qualifiers.storage, ast[*b].qualifiers.storage, |storage| match storage {
            Storage::Parameter(direction) => format!("an `{direction:?}` parameter").to_lowercase(),
            _ => String::new(),
        })
    })
}

/// A call through a subroutine uniform needs a function to go to.
pub(super) fn check_subroutine_calls(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    if ast.subroutine_types.is_empty() {
        return;
    }
    // By name, since each file of a stage has its own declaration of the type.
    let mut settled: FxHashSet<Name> =
        ast.definitions(unit).flat_map(|function| &ast[function].implements).map(|id| id.1).collect();
    for call in ast.all_exprs(ast[unit].root).filter(|expr| ast[*expr].kind == ExprKind::SubroutineCall) {
        if let Type::Subroutine(id) = ast.ty(ast[call].operands[0])
            && settled.insert(id.1)
        {
            let (name, stage) = (&ast.names[id.1], ast[unit].stage);
            let message = format!("a subroutine of type `{name}` is called, but the {stage} stage has none");
            let report = Report::new(MISSING_BODY, ast[call].origin, message);
            reports.push(report.help(format!("write `subroutine({name})` before a function that fits it")));
        }
    }
}

pub(super) fn check_recursion(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    // Validation has searched each unit by itself.
    let file = |function: FnId| ast.sources.span(ast[function].origin).map(|span| span.file);
    if ast.definitions(unit).all(|function| file(function) == Some(ast[unit].file)) {
        return;
    }
    let Some(cycle) = CallGraph::new(ast, unit).find_cycle() else { return };
    let name = |function: FnId| &ast.names[ast[function].name];
    let Some((last, others)) = cycle.split_last() else { return };
    let report =
        Report::new(RECURSION, ast[last.expr].origin, format!("`{}` calls itself", name(last.callee)));
    let report = (others.iter()).fold(report, |report, call| {
        report.related(ast[call.expr].origin, format!("through `{}`", name(call.callee)))
    });
    reports.push(report.help("GLSL has no recursion: write a loop"));
}
