//! Which globals each function names, itself or through the functions that it calls.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::call_graph::CallGraph;
use crate::ast::{Ast, ExprKind, FnId, UnitId, VarId};
use crate::support::Order;

pub(crate) struct Reach {
    /// The functions that can run, each after those that it calls.
    pub functions: Vec<FnId>,
    globals: FxHashMap<FnId, Vec<VarId>>,
}

impl Reach {
    pub fn new(ast: &Ast, unit: UnitId) -> Reach {
        let builtins = ast[unit].builtins.iter().copied();
        let all = ast.globals(unit).filter(|it| ast[*it].builtin.is_none()).chain(builtins);
        if let Ok(only) = ast.definitions(unit).exactly_one() {
            let is_in_body =
                |name| ast.enclosing_stmt(name).is_some_and(|it| ast[it].parent != Some(ast[unit].root));
            let named = all.filter(|global| ast.uses(*global).any(is_in_body));
            return Reach { functions: vec![only], globals: [(only, named.collect())].into_iter().collect() };
        }
        let ranks: FxHashMap<VarId, usize> = all.zip(0..).collect();
        let functions = CallGraph::new(ast, unit).reachable();
        let mut globals: FxHashMap<FnId, Vec<VarId>> = FxHashMap::default();
        for function in &functions {
            let (mut named, mut callees) = (Vec::new(), Vec::new());
            let exprs = ast[*function].body.into_iter().flat_map(|body| ast.all_exprs(body));
            exprs.for_each(|expr| match ast[expr].kind {
                ExprKind::Variable(variable) => {
                    named.extend(ranks.get(&variable).map(|rank| (*rank, variable)))
                }
                ExprKind::Call(callee) => callees.push(callee),
                _ => {}
            });
            callees.order_by(Ord::cmp);
            callees.dedup();
            let inherited = callees.iter().filter_map(|callee| globals.get(callee)).flatten();
            named.extend(inherited.map(|variable| (ranks[variable], *variable)));
            named.order_by(Ord::cmp);
            named.dedup();
            globals.insert(*function, named.into_iter().map(|(_, variable)| variable).collect());
        }
        Reach { functions, globals }
    }

    /// In the order of their declarations, and then the built-in variables.
    pub fn globals(&self, function: FnId) -> &[VarId] {
        self.globals.get(&function).map_or(&[], Vec::as_slice)
    }
}
