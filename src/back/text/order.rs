//! The order in which a stage's definitions are written.

use crate::analysis::call_graph::CallGraph;
use crate::ast::{Ast, FnId, StmtKind, UnitId, deeper};
use crate::types::{StructId, Type};

/// The functions that can run, each after those that it calls.
pub(crate) fn callees_first(ast: &Ast, unit: UnitId) -> Vec<FnId> {
    CallGraph::new(ast, unit).reachable()
}

/// The structs and blocks that a stage names, each after those that it holds.
pub(crate) fn structs_in_use(ast: &Ast, unit: UnitId) -> Vec<StructId> {
    let mut found = Found { ast, seen: vec![false; ast.types.struct_count()], order: Vec::new() };
    for stmt in ast.all_statements(ast[unit].root) {
        if found.order.len() == found.seen.len() {
            break;
        }
        match ast[stmt].kind {
            StmtKind::Declare(variable) => found.add(ast.type_of(variable)),
            StmtKind::Function(function) => {
                let parameters = ast[function].parameters.iter().map(|parameter| ast.type_of(*parameter));
                parameters.chain(ast[function].result).for_each(|ty| found.add(ty));
            }
            _ => {}
        }
        for root in ast.root_exprs(stmt) {
            ast.post_order(root).for_each(|expr| found.add(ast.ty(expr)));
        }
    }
    found.order
}

struct Found<'a> {
    ast: &'a Ast,
    seen: Vec<bool>,
    order: Vec<StructId>,
}

impl Found<'_> {
    fn add(&mut self, ty: Type) {
        if let Type::Struct(id) = self.ast.types.innermost(ty)
            && !std::mem::replace(&mut self.seen[id.0 as usize], true)
        {
            self.ast.types[id].members.iter().for_each(|member| deeper(|| self.add(member.ty)));
            self.order.push(id);
        }
    }
}
