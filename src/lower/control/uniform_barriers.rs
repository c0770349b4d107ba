//! Proves that every invocation reaches each barrier, by the rules of WGSL, or refuses the barrier.
//!
//! ```wgsl
//! for (var i = 0u; i < count; i++) { workgroupBarrier(); }                          // rejected, for a shared `count`
//! for (var i = 0u; i < workgroupUniformLoad(&count); i++) { workgroupBarrier(); }   // after
//! ```
//!
//! A value that all invocations read from one address at one point is the same for all in a valid program. So
//! where a barrier hangs on such a load, the load is marked for the writer to make that known.

use crate::analysis::uniformity::{Cause, first_unproved_barrier};
use crate::lower::prelude::*;

/// Each repair analyses the stage again.
const MOST_REPAIRS: usize = 256;

pub(crate) fn prove_barriers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    for unit in ast.unit_ids().filter(|unit| ast[*unit].stage.row().has_workgroups).collect::<Vec<UnitId>>() {
        for repairs in 0.. {
            let Some((barrier, cause)) = first_unproved_barrier(ast, unit, true) else { break };
            let source = match cause {
                Cause::Load(load) if repairs < MOST_REPAIRS => {
                    ast[load].flags |= ExprFlags::UNIFORM_LOAD;
                    continue;
                }
                Cause::Load(source) | Cause::Invocation(source) => source,
            };
            let help =
                "let every invocation reach it: guard the work with `if`, in place of an early `return`";
            let report = to.options.target.refusal(
                ast[barrier].origin,
                "a barrier that some invocations may skip",
                help,
            );
            to.reports.push(report.related(ast[source].origin, "whether it runs depends on this"));
            break;
        }
    }
    Changes::empty()
}
