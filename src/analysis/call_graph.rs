//! Who calls whom. It works on any resolved unit, linked or not, with or without cycles.

use std::ops::Range;

use slotmap::SecondaryMap;

use crate::ast::{Ast, ExprId, ExprKind, FnId, UnitId};
use crate::types::Type;

/// A call through a subroutine uniform is one of these for each function that it may reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub callee: FnId,
    pub expr: ExprId,
}

#[derive(Debug, Default)]
pub(crate) struct CallGraph {
    calls: Vec<Call>,
    callers: SecondaryMap<FnId, Range<usize>>,
    definitions: Vec<FnId>,
    /// What the initialisers of globals call, the subroutines, and `main`.
    roots: Vec<FnId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Open,
    Done,
}

impl CallGraph {
    pub fn new(ast: &Ast, unit: UnitId) -> CallGraph {
        let mut graph = CallGraph { definitions: ast.definitions(unit).collect(), ..CallGraph::default() };
        let subroutines: Vec<FnId> =
            graph.definitions.iter().copied().filter(|id| !ast[*id].implements.is_empty()).collect();
        if !subroutines.is_empty()
            || ast.functions.values().any(|function| !function.calls.is_empty() || function.is_callback)
        {
            let initializers = ast.globals(unit).filter_map(|global| ast[global].initializer);
            collect_calls(
                ast,
                initializers.flat_map(|root| ast.post_order(root)),
                &subroutines,
                &mut graph.calls,
            );
            graph.roots.extend(graph.calls.iter().map(|call| call.callee));
            for function in &graph.definitions {
                let start = graph.calls.len();
                let exprs = ast[*function].body.into_iter().flat_map(|body| ast.all_exprs(body));
                collect_calls(ast, exprs, &subroutines, &mut graph.calls);
                graph.callers.insert(*function, start..graph.calls.len());
            }
        }
        graph.roots.extend(subroutines);
        graph.roots.extend(ast.main(unit));
        graph
    }

    /// The calls in a function's body, in order.
    pub fn calls_from(&self, function: FnId) -> &[Call] {
        self.callers.get(function).map_or(&[], |range| &self.calls[range.clone()])
    }

    /// The functions that can run, each after those that it calls. Before linking, a function that another
    /// unit defines is among them as its prototype.
    pub fn reachable(&self) -> Vec<FnId> {
        if self.calls.is_empty() && self.roots.len() == 1 {
            self.roots.clone()
        } else {
            self.search(&self.roots).0
        }
    }

    /// The calls that form a cycle, reachable or not: each stands in the callee of the one before, and the
    /// first in the callee of the last.
    pub fn find_cycle(&self) -> Option<Vec<Call>> {
        if self.calls.is_empty() { None } else { self.search(&self.definitions).1 }
    }

    fn search(&self, roots: &[FnId]) -> (Vec<FnId>, Option<Vec<Call>>) {
        let (mut order, mut cycle) = (Vec::new(), None);
        let mut marks: SecondaryMap<FnId, Mark> = SecondaryMap::new();
        // Each open function, with how many of its calls have been followed.
        let mut path: Vec<(FnId, usize)> = Vec::new();
        for root in roots {
            if !marks.contains_key(*root) {
                marks.insert(*root, Mark::Open);
                path.push((*root, 0));
            }
            while let Some((function, followed)) = path.last_mut() {
                let Some(call) = self.calls_from(*function).get(*followed) else {
                    marks.insert(*function, Mark::Done);
                    order.push(*function);
                    path.pop();
                    continue;
                };
                *followed += 1;
                match marks.get(call.callee) {
                    None => {
                        marks.insert(call.callee, Mark::Open);
                        path.push((call.callee, 0));
                    }
                    Some(Mark::Open) if cycle.is_none() => {
                        let ring = path.iter().skip_while(|(open, _)| *open != call.callee);
                        cycle =
                            Some(ring.map(|(open, followed)| self.calls_from(*open)[followed - 1]).collect());
                    }
                    Some(_) => {}
                }
            }
        }
        (order, cycle)
    }
}

fn collect_calls(
    ast: &Ast,
    exprs: impl Iterator<Item = ExprId>,
    subroutines: &[FnId],
    calls: &mut Vec<Call>,
) {
    exprs.for_each(|expr| match ast[expr].kind {
        ExprKind::Call(callee) | ExprKind::Callback(callee) => {
            calls.push(Call { callee: ast[callee].definition.unwrap_or(callee), expr })
        }
        ExprKind::SubroutineCall => {
            if let Type::Subroutine(ty) = ast.ty(ast[expr].operands[0]) {
                let callees = subroutines.iter().filter(|callee| ast[**callee].implements.contains(&ty));
                calls.extend(callees.map(|callee| Call { callee: *callee, expr }));
            }
        }
        _ => {}
    });
}
