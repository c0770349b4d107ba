//! Removes the functions that cannot run, so that at `-O0` a library is not refused for what the program
//! does not use.
//!
//! ```glsl
//! uint hash(uint x) { ... }   // before
//! void main() { ... }
//!
//! void main() { ... }         // after
//! ```

use rustc_hash::FxHashSet;

use crate::analysis::call_graph::CallGraph;
use crate::lower::prelude::*;

pub(crate) fn remove_uncalled_functions(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let removed = ast.unit_ids().filter(|unit| remove_uncalled(ast, *unit)).count();
    changed_if(removed > 0, Changes::FUNCTIONS)
}

pub(crate) fn remove_uncalled(ast: &mut Ast, unit: UnitId) -> bool {
    let is_called =
        |function: FnId| !ast[function].calls.is_empty() || ast[function].name == crate::source::Name::MAIN;
    if ast.definitions(unit).all(is_called) {
        return false;
    }
    let reachable: FxHashSet<FnId> = CallGraph::new(ast, unit).reachable().into_iter().collect();
    let uncalled = ast.definitions(unit).filter(|function| !reachable.contains(function));
    let definitions: Vec<StmtId> = uncalled.filter_map(|function| ast[function].declaration).collect();
    for definition in &definitions {
        ast.delete_stmt(*definition);
    }
    !definitions.is_empty()
}
