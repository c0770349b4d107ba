//! [`VariableResolver`]: what each name and each `.name` stands for.
//!
//! ```glsl
//! tint          // a variable, or a member of a block that has no instance name
//! light.color   // a member, once `light` is known to be a struct
//! color.rgb     // a swizzle, once `color` is known to be a vector
//! ```

mod members;
mod static_use;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Context;
use super::resolver::{Resolver, Stop, Task, Worklist};
use super::scopes::Symbol;
use crate::ast::{Changes, ExprId, ExprKind, Operands, VarId};
use crate::builtins::{Op, functions_named};
use crate::source::Name;
use crate::types::StructId;

/// A name to bind, or a `.name` whose left side has a type.
#[derive(Clone, Copy, Debug)]
pub(super) struct VariableTask(pub ExprId);

/// Binds names to declarations, and `.name` to members and swizzles. It leaves their types to others.
#[derive(Default)]
pub(super) struct VariableResolver {
    worklist: Worklist<VariableTask>,
    /// The index of each member that the unit declares, so that a long struct is not searched at each use.
    members: FxHashMap<(StructId, Name), u32>,
    /// The unit's variables, with the built-ins that it names.
    variables: Vec<VarId>,
}

impl VariableResolver {
    pub fn reserve(&mut self, names: usize, variables: usize) {
        self.worklist.reserve(names);
        self.variables.reserve(variables);
    }

    pub fn add_variable(&mut self, variable: VarId) {
        self.variables.push(variable);
    }

    /// Returns the index of an earlier member of the same name.
    pub fn add_member(&mut self, record: StructId, name: Name, index: u32) -> Option<u32> {
        self.members.insert((record, name), index)
    }
}

impl Resolver for VariableResolver {
    type Task = VariableTask;

    const NAME: &'static str = "VariableResolver";
    const SETTLES: Changes = Changes::VARIABLES;

    fn worklist(&mut self) -> &mut Worklist<VariableTask> {
        &mut self.worklist
    }

    fn addressed(task: VariableTask) -> Task {
        Task::Variable(task)
    }

    #[inline]
    fn settle(&mut self, cx: &mut Context<'_>, VariableTask(expr): VariableTask) -> Result<(), Stop> {
        match cx.ast[expr].kind {
            ExprKind::Name(_) => bind_name(cx, expr),
            ExprKind::Member(name) => self.bind_member(cx, expr, name),
            _ => Err(Stop::Silent),
        }
    }

    fn finish(&mut self, cx: &mut Context<'_>) {
        static_use::record_static_use(cx.ast, &self.variables);
    }
}

fn bind_name(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let origin = cx.ast[expr].origin;
    let symbol = cx.scopes.symbol(cx.scopes.seen_by(expr));
    match (symbol, symbol.and_then(Symbol::as_type)) {
        (Some(Symbol::Variable(variable)), _) => {
            cx.trace(origin, |_| "a variable".to_owned());
            cx.bind(expr, ExprKind::Variable(variable));
        }
        (Some(Symbol::Member(block, index)), _) => {
            cx.trace(origin, |_| "a member of a block".to_owned());
            let base = cx.ast.parsed_expr(ExprKind::Variable(block), Operands::new(), origin);
            cx.ast.reshape(expr, ExprKind::Field(index), smallvec![base]);
            cx.queue_if_ready(base);
        }
        (_, Some(ty)) if cx.is_callee(expr) => cx.bind(expr, ExprKind::TypeName(ty)),
        (Some(Symbol::Function(function)), _) if is_passed_to_builtin(cx, expr) => {
            cx.ast[function].is_callback = true;
            cx.bind(expr, ExprKind::Callback(function));
        }
        _ => {
            cx.unbound.push(expr);
            return Err(Stop::Silent);
        }
    }
    Ok(())
}

/// Whether a name is an argument of one of the built-ins that take a function.
fn is_passed_to_builtin(cx: &Context<'_>, expr: ExprId) -> bool {
    let Some(ExprKind::NamedCall(callee)) = cx.ast.parent_expr(expr).map(|call| cx.ast[call].kind) else {
        return false;
    };
    functions_named(cx.text(callee))
        .any(|row| matches!(row.op, Op::CoopMatLoadTensor | Op::CoopMatReduce | Op::CoopMatPerElement))
}
