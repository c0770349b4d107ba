//! Keeps a fragment stage running for each sample, when what asked for that would go.
//!
//! ```glsl
//! int uncalled() { return gl_SampleID; }  void main() { ... }                // before
//! int uncalled() { return gl_SampleID; }  void main() { gl_SampleID; ... }   // after
//! ```

use rustc_hash::FxHashSet;

use crate::analysis::call_graph::CallGraph;
use crate::analysis::properties::SampleRateInput;
use crate::ast::{Ast, FnId, UnitId};

/// No target keeps a function that cannot run.
pub(super) fn keep_uncalled_sample_rate(ast: &mut Ast, unit: UnitId) {
    let inputs = ast.sample_rate_inputs(unit);
    let Some((first, _)) = inputs.first() else { return };
    let reachable: FxHashSet<FnId> = CallGraph::new(ast, unit).reachable().into_iter().collect();
    let mut homes = inputs.iter().map(|(_, name)| ast.enclosing_function(ast.enclosing_stmt(*name)?));
    if !homes.any(|home| home.is_none_or(|function| reachable.contains(&function))) {
        name_in_main(ast, unit, *first);
    }
}

/// Starts `main` with a statement that only names the input.
pub(crate) fn name_in_main(ast: &mut Ast, unit: UnitId, input: SampleRateInput) {
    let Some(body) = ast.main_body(unit) else { return };
    let mut name = ast.variable(input.variable, ast[input.variable].origin);
    let mut ty = ast.type_of(input.variable);
    for member in [None].into_iter().chain(input.member.map(Some)) {
        if let Some((member, block)) = member.zip(ast.types.block_of(ty)) {
            (name, ty) = (ast.field(name, member), ast.types[block].members[member as usize].ty);
        }
        while let Some((element, _)) = ast.types.as_array(ty) {
            (name, ty) = (ast.element(name, 0), element);
        }
    }
    let stmt = ast.expr_stmt(name);
    ast.prepend(body, stmt);
}
