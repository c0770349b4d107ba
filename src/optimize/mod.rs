//! The optimiser: one pass a file, repeated across all stages until nothing changes.
//!
//! Each pass is one walk, and settles a whole chain of consequences in that walk, so the number of rounds
//! does not grow with the program. None makes anything that the unit's language lacks.

mod bind_arguments;
mod context;
mod fold_constants;
mod forward_constants;
mod inline_expressions;
mod inline_functions;
mod keep_interfaces;
mod lift_constants;
mod localize_globals;
mod lower_returns;
mod merge_components;
mod propagate_values;
mod remove_dead_stores;
mod remove_unread_outputs;
mod remove_unused;
mod scopes;
mod share_expressions;
mod simplify_algebra;
mod simplify_branches;
mod simplify_vectors;
mod sink_declarations;
mod split_aggregates;
mod unroll_loops;

use context::Context;
pub(crate) use forward_constants::constant_of;
pub(crate) use keep_interfaces::{Kept, check_kept};

use crate::ast::{Ast, Changes, UnitId};
use crate::rewrite::pass::Passes;

/// A pass over one stage, with the changes that can give it more to do.
type Pass = (&'static str, fn(&mut Ast, &mut Context) -> Changes, Changes);

const CODE: Changes = Changes::EXPRESSIONS.union(Changes::STATEMENTS);
/// A pass reports `VARIABLES` where a variable may have lost a use. One that only moves code does not.
const USES: Changes = Changes::VARIABLES.union(Changes::STATEMENTS);

const PASSES: [Pass; 12] = [
    ("inline-functions", inline_functions::inline_functions, CODE.union(Changes::FUNCTIONS)),
    ("localize-globals", localize_globals::localize_globals, USES),
    ("split-aggregates", split_aggregates::split_aggregates, CODE),
    ("propagate-values", propagate_values::propagate_values, CODE),
    ("simplify-branches", simplify_branches::simplify_branches, CODE),
    ("remove-dead-stores", remove_dead_stores::remove_dead_stores, USES),
    ("merge-components", merge_components::merge_components, CODE),
    ("sink-declarations", sink_declarations::sink_declarations, USES),
    ("inline-expressions", inline_expressions::inline_expressions, CODE),
    ("unroll-loops", unroll_loops::unroll_loops, CODE),
    ("remove-unused", remove_unused::remove_unused, USES),
    ("share-expressions", share_expressions::share_expressions, CODE),
];
/// From this pass on, they wait until those before have nothing more to do.
const FIRST_LATE_PASS: usize = 9;

/// Real shaders take three to six rounds. This bounds the time that contrived ones can take.
const MOST_ROUNDS: usize = 40;

/// Optimises a linked program, in the language that its units have. A stage whose index `is_new` rejects has been
/// optimised already, and waits for a neighbour to change it.
pub(crate) fn optimize(ast: &mut Ast, kept: &Kept, is_new: impl Fn(usize) -> bool, passes: &mut Passes<'_>) {
    let per_sample = keep_interfaces::mark_kept(ast, kept);
    if !ast.size_expressions.is_empty() {
        passes.optimize(ast, "lift-constants", lift_constants::lift_constants);
    }
    // A stage is due for as long as it has `Some` changes, even none: its neighbours must see it once.
    let start = |unit: UnitId| if is_new(unit.0 as usize) { Changes::all() } else { Changes::empty() };
    let mut stages: Vec<(Context, Option<Changes>)> =
        ast.unit_ids().map(|unit| (Context::new(ast, unit), Some(start(unit)))).collect();
    let add = |due: &mut Option<Changes>, changes: Changes| {
        if !changes.is_empty() {
            *due.get_or_insert_default() |= changes;
        }
    };
    while let Some(index) = stages.iter().rposition(|(_, due)| due.is_some()) {
        let (context, due) = &mut stages[index];
        optimize_stage(ast, context, due.take().unwrap_or_default(), passes);
        let unit = context.unit;
        passes.observer.stages_may_meet("optimize", ast);
        if let Some((consumer, due)) = stages.get_mut(index + 1) {
            let pass = |ast: &mut Ast| forward_constants::forward_constants(ast, unit, consumer);
            add(due, passes.optimize(ast, "forward-constants", pass));
        }
        if let Some((producer, due)) = index.checked_sub(1).map(|before| &mut stages[before]) {
            let pass = |ast: &mut Ast| remove_unread_outputs::remove_unread_outputs(ast, producer, unit);
            add(due, passes.optimize(ast, "remove-unread-outputs", pass));
        }
    }
    if let Some((unit, input)) = per_sample {
        passes.optimize(ast, "keep-interfaces", |ast| keep_interfaces::keep_sample_rate(ast, unit, input));
        debug_assert!(!ast.sample_rate_inputs(unit).is_empty(), "the stage no longer runs for each sample");
    }
}

fn optimize_stage(ast: &mut Ast, context: &mut Context, changes: Changes, passes: &mut Passes<'_>) {
    // What has changed since each pass last started.
    let mut unseen = [changes; PASSES.len()];
    for _ in 0..MOST_ROUNDS {
        let mut changed = false;
        for (index, (name, pass, cares)) in PASSES.into_iter().enumerate() {
            if index == FIRST_LATE_PASS && changed {
                break;
            }
            if unseen[index].intersects(cares) {
                let changes = passes.optimize(ast, name, |ast| pass(ast, context));
                unseen.iter_mut().for_each(|unseen| *unseen |= changes);
                unseen[index] = changes;
                changed |= !changes.is_empty();
            }
        }
        if !changed {
            return;
        }
    }
}
