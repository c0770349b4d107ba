//! [`FunctionResolver`]: signatures, and which function or constructor each call means.
//!
//! ```glsl
//! int pick(float id);   int pick(int id);   // each waits for the types in it
//! pick(m.id)                                // waits for `m.id`, and for both signatures
//! ```

mod addresses;
mod calls;
mod constructors;
mod long_vectors;
mod overloads;
mod overrides;
mod own_rules;
mod signatures;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use super::resolver::{Resolver, Stop, Task, Worklist};
use crate::ast::{Changes, ExprId, FnId, ModuleId};
use crate::source::Name;
use crate::types::Type;

/// The types of a call's arguments, or of a function's parameters.
type ArgumentTypes = SmallVec<[Type; 4]>;

/// A function or a call to settle.
#[derive(Clone, Copy, Debug)]
pub(super) enum FunctionTask {
    Signature(FnId),
    /// A call or constructor whose arguments have types.
    Call(ExprId),
}

/// Settles signatures, chooses among overloads, and types calls and constructors.
#[derive(Default)]
pub(super) struct FunctionResolver {
    worklist: Worklist<FunctionTask>,
    /// The unit's definitions and prototypes, in order.
    functions: Vec<FnId>,
    /// The overload that was visible where each function was declared. Following these gives them all.
    earlier_overloads: FxHashMap<FnId, FnId>,
    /// The first declaration of each signature, so that an exact call looks at no other overload.
    signatures: FxHashMap<(Name, ModuleId, ArgumentTypes), FnId>,
    overrides: overrides::Overrides,
}

impl FunctionResolver {
    pub fn add_function(&mut self, function: FnId) {
        self.functions.push(function);
        self.queue(FunctionTask::Signature(function));
    }

    pub fn add_overload(&mut self, function: FnId, earlier: FnId) {
        self.earlier_overloads.insert(function, earlier);
    }
}

impl Resolver for FunctionResolver {
    type Task = FunctionTask;

    const NAME: &'static str = "FunctionResolver";
    const SETTLES: Changes = Changes::FUNCTIONS;

    fn worklist(&mut self) -> &mut Worklist<FunctionTask> {
        &mut self.worklist
    }

    fn addressed(task: FunctionTask) -> Task {
        Task::Function(task)
    }

    #[inline]
    fn settle(&mut self, cx: &mut Context<'_>, task: FunctionTask) -> Result<(), Stop> {
        match task {
            FunctionTask::Signature(function) => self.settle_signature(cx, function),
            FunctionTask::Call(expr) if cx.is_untyped(expr) => self.type_call(cx, expr),
            FunctionTask::Call(_) => Err(Stop::Silent),
        }
    }

    fn finish(&mut self, cx: &mut Context<'_>) {
        self.join_prototypes(cx);
        self.overrides.finish(cx);
    }
}
