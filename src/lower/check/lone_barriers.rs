//! Refuses a memory barrier that WGSL and MSL could not be trusted with.
//!
//! ```glsl
//! memoryBarrierShared(); barrier();              // every invocation is here anyway
//! if (first) { data = 1; memoryBarrier(); }      // refused
//! ```
//!
//! Their only barriers also make the work group wait, so every invocation must reach one.

use crate::ast::{Ast, ExprKind, StmtId, StmtKind, UnitId};
use crate::builtins::Op;
use crate::lower::converter::Converter;

#[derive(PartialEq)]
enum Barrier {
    Memory,
    Execution,
}

fn barrier(ast: &Ast, stmt: StmtId) -> Option<Barrier> {
    use Op::{GroupMemoryBarrier, MemoryBarrier, MemoryBarrierAtomicCounter, MemoryBarrierBuffer};
    let StmtKind::Expr(expr) = ast[stmt].kind else { return None };
    match ast[expr].kind {
        ExprKind::Builtin(Op::Barrier | Op::ControlBarrier) => Some(Barrier::Execution),
        ExprKind::Builtin(
            MemoryBarrier
            | MemoryBarrierAtomicCounter
            | MemoryBarrierBuffer
            | Op::MemoryBarrierShared
            | Op::MemoryBarrierImage
            | GroupMemoryBarrier,
        ) => Some(Barrier::Memory),
        _ => None,
    }
}

pub(super) fn refuse_lone_barriers(ast: &Ast, to: &mut Converter<'_>, unit: UnitId) {
    let main = ast.main(unit).and_then(|main| ast[main].body);
    for function in
        ast.definitions(unit).filter(|it| Some(*it) == ast.main(unit) || ast.calls(*it).next().is_some())
    {
        let mut may_have_returned = false;
        for stmt in ast[function].body.into_iter().flat_map(|body| ast.all_statements(body)) {
            may_have_returned |= matches!(ast[stmt].kind, StmtKind::Return(_));
            if barrier(ast, stmt) != Some(Barrier::Memory) || ast[stmt].parent == main && !may_have_returned {
                continue;
            }
            let goes_straight =
                |other: &StmtId| matches!(ast[*other].kind, StmtKind::Expr(_) | StmtKind::Declare(_));
            let after = std::iter::successors(Some(stmt), |it| ast[*it].next).take_while(goes_straight);
            let before = std::iter::successors(Some(stmt), |it| ast[*it].previous).take_while(goes_straight);
            if !after.chain(before).any(|other| barrier(ast, other) == Some(Barrier::Execution)) {
                let what = "a memory barrier that some invocations may skip";
                let help = "put it beside a `barrier()`, or in `main` outside any branch or loop";
                return to.refuse(ast[stmt].origin, what, help);
            }
        }
    }
}
