//! Who waits for what. A fact that settles wakes only the tasks that wait for it, which keeps the work linear.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ast::{Ast, ExprId};
use crate::resolve::resolver::{Fact, Task, Worklist};

/// Up to this many operands are simply looked at again each time that one of them settles.
const FEW_OPERANDS: usize = 16;

/// The tasks that are on no worklist.
#[derive(Default)]
pub(in crate::resolve) struct Agenda {
    /// For the loop to hand to their resolvers.
    ready: Worklist<Task>,
    waiting: FxHashMap<Fact, SmallVec<[Task; 2]>>,
    /// For a node with many operands, how many of the first are known to have types.
    typed_operands: FxHashMap<ExprId, usize>,
}

impl Agenda {
    pub fn reserve(&mut self, tasks: usize) {
        self.ready.reserve(tasks);
    }

    #[inline]
    pub fn post(&mut self, task: Task) {
        self.ready.push(task);
    }

    #[inline]
    pub fn take_ready(&mut self, take: impl FnMut(Task)) {
        self.ready.iter().copied().for_each(take);
        self.ready.clear();
    }

    pub fn wait(&mut self, fact: Fact, task: Task) {
        self.waiting.entry(fact).or_default().push(task);
    }

    /// Makes ready all that wait for `fact`.
    #[inline]
    pub fn wake(&mut self, fact: Fact) {
        if !self.waiting.is_empty()
            && let Some(tasks) = self.waiting.remove(&fact)
        {
            self.ready.extend_from_slice(&tasks);
        }
    }

    /// Each fact that is still unknown because its task waits, with the fact that it waits for.
    pub fn waits(&self) -> impl Iterator<Item = (Fact, Fact)> {
        self.waiting.iter().flat_map(|(awaited, tasks)| tasks.iter().map(|task| (task.settles(), *awaited)))
    }

    #[inline]
    pub(super) fn operands_have_types(&mut self, ast: &Ast, expr: ExprId, operands: &[ExprId]) -> bool {
        if operands.len() > FEW_OPERANDS {
            return self.many_operands_have_types(ast, expr, operands);
        }
        operands.iter().all(|operand| has_type(ast, *operand))
    }

    /// Asked once for each operand, so it goes on from where it last stopped.
    #[cold]
    fn many_operands_have_types(&mut self, ast: &Ast, expr: ExprId, operands: &[ExprId]) -> bool {
        let typed = self.typed_operands.entry(expr).or_default();
        *typed += operands[*typed..].iter().take_while(|operand| has_type(ast, **operand)).count();
        *typed == operands.len()
    }
}

#[inline]
fn has_type(ast: &Ast, expr: ExprId) -> bool {
    ast.exprs.get(expr).is_some_and(|node| node.ty.is_some())
}
