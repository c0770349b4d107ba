//! What a resolver is, and the words in which the four hand work to each other.

use smallvec::SmallVec;

use super::Context;
use super::expressions::ExpressionTask;
use super::functions::FunctionTask;
use super::types::TypeTask;
use super::variables::VariableTask;
use crate::ast::{Changes, ExprId, FnId, RecordId, SpecifierId, VarId};
use crate::diagnostic::Report;
use crate::types::{Storage, StructId};

/// The tasks that a resolver has yet to try. A pass builds few nodes at a time, and those fit inline.
pub(super) type Worklist<T> = SmallVec<[T; 8]>;

/// One of the four. It settles one kind of fact, a task at a time, and never calls another.
pub(super) trait Resolver {
    type Task: Copy;

    /// For `--trace-resolve`.
    const NAME: &'static str;
    /// The part of the tree that it settles. A change to that part makes its turn due.
    const SETTLES: Changes;

    fn worklist(&mut self) -> &mut Worklist<Self::Task>;

    /// A task of its own, in the form that can wait on the agenda.
    fn addressed(task: Self::Task) -> Task;

    /// Does a task, or says why it cannot. One that waits is tried again from its start.
    fn settle(&mut self, cx: &mut Context<'_>, task: Self::Task) -> Result<(), Stop>;

    /// Does, once for a unit, what no task waits for and only the fixed point shows.
    fn finish(&mut self, cx: &mut Context<'_>);

    #[inline]
    fn queue(&mut self, task: Self::Task) -> Changes {
        self.worklist().push(task);
        Self::SETTLES
    }

    /// Tries each task on the worklist once.
    fn work(&mut self, cx: &mut Context<'_>) {
        cx.trace.start_turn(Self::NAME);
        for index in 0..self.worklist().len() {
            let task = self.worklist()[index];
            match self.settle(cx, task) {
                Ok(()) | Err(Stop::Silent) => {}
                Err(Stop::Wait(fact)) => cx.agenda.wait(fact, Self::addressed(task)),
                Err(Stop::Fault(report)) => cx.faults.push(*report),
            }
        }
        self.worklist().clear();
    }
}

/// A piece of work, addressed to the resolver that does it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    Type(TypeTask),
    Variable(VariableTask),
    Expression(ExpressionTask),
    Function(FunctionTask),
}

impl Task {
    /// What stays unknown until the task is done.
    pub fn settles(self) -> Fact {
        match self {
            Task::Type(TypeTask::Specifier(specifier)) => Fact::Specifier(specifier),
            Task::Type(TypeTask::Record(record)) => Fact::Record(record),
            Task::Type(TypeTask::Variable(variable)) => Fact::Variable(variable),
            Task::Type(TypeTask::StageLayout(storage)) => Fact::StageLayout(storage),
            Task::Function(FunctionTask::Signature(function)) => Fact::Signature(function),
            Task::Variable(VariableTask(expr))
            | Task::Expression(ExpressionTask(expr))
            | Task::Function(FunctionTask::Call(expr)) => Fact::Expr(expr),
        }
    }
}

/// Something that becomes known once, and that a task can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// The type and qualifiers that start a declaration.
    Specifier(SpecifierId),
    /// The definition of a struct or block.
    Record(RecordId),
    /// The members of a struct. They settle with its record, which a forward declaration does not know.
    Struct(StructId),
    /// A variable's type and, for a constant, its value.
    Variable(VarId),
    /// The unit's `layout(...) in;` or `layout(...) out;`.
    StageLayout(Storage),
    /// A function's parameters and result, and those of the overloads before it.
    Signature(FnId),
    /// An expression's type.
    Expr(ExprId),
}

/// Why a task was not done.
pub(super) enum Stop {
    /// It is queued again when this is known.
    Wait(Fact),
    /// The source is wrong here.
    Fault(Box<Report>),
    /// There is nothing to say: its cause is reported elsewhere, or an edit has made it needless.
    Silent,
}

impl From<Report> for Stop {
    fn from(report: Report) -> Stop {
        Stop::Fault(Box::new(report))
    }
}

impl From<Box<Report>> for Stop {
    fn from(report: Box<Report>) -> Stop {
        Stop::Fault(report)
    }
}
