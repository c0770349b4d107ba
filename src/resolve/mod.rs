//! The fixed-point loop and its four resolvers.
//!
//! No single walk can type GLSL: an array's size is an expression, an expression can be a call, and a call is
//! chosen by the types of its arguments. So [`scopes`] walks a unit once, only to note what each name can see
//! and to fill four worklists. Then the resolvers take turns. Each settles what it can, and that makes work
//! for the others. Here is `lights[pick(m.id)].falloff.x`, as `--trace-resolve` shows it:
//!
//! | Round | [`TypeResolver`] | [`VariableResolver`] | [`ExpressionResolver`] | [`FunctionResolver`] |
//! |---|---|---|---|---|
//! | 1 | `Light`, `Material` | binds `lights` and `m` | `lights: Light[4]`, `m: Material` | the signatures of `pick` |
//! | 2 | | `.id` is a member | `m.id: int` | chooses `pick(int)` |
//! | 3 | | | `lights[...]: Light` | |
//! | 4 | | `.falloff` is a member | `....falloff: vec3` | |
//! | 5 | | `.x` is a swizzle | `....x: float` | |
//!
//! A resolver's worklist, state and rules are private to its folder. It reaches the others only through the
//! [`Context`]: by settling a node, or by waiting for one.
//!
//! A node goes from unknown to known once, so the loop ends, and the order of the turns cannot change the
//! result. A node that can never settle leaves a fault, and all that wait for it stay silent, so
//! [`leftovers`] gives one diagnostic for each cause.

mod context;
mod expressions;
mod functions;
mod leftovers;
mod resolver;
mod scopes;
#[cfg(test)]
mod tests;
mod types;
mod variables;

use crate::ast::{Ast, Changes, ExprId, ExprKind, UnitId};
use crate::diagnostic::{Report, Reports};
use context::Context;
use expressions::ExpressionResolver;
use functions::FunctionResolver;
pub(crate) use leftovers::uncalled_shared_functions;
use resolver::{Resolver, Task};
use types::TypeResolver;
use variables::VariableResolver;

/// Resolves a unit that was just parsed, and reports what stays unsettled.
pub(crate) fn resolve_unit(ast: &mut Ast, unit: UnitId, reports: &mut Reports) {
    Resolution::start(ast, unit).finish(reports);
}

/// Types the expressions that passes have made or invalidated, and adds the conversions that they need.
/// It costs nothing when there are none, so a pass may call it whenever it needs a new node's type.
/// Any that cannot be typed yet stay in `Ast::pending`.
#[inline]
pub(crate) fn resolve(ast: &mut Ast) {
    if !ast.pending.is_empty() {
        resolve_pending(ast);
    }
}

fn resolve_pending(ast: &mut Ast) {
    let mut pending = std::mem::take(&mut ast.pending);
    let mut resolution = Resolution::new(ast, None);
    let mut due = Changes::empty();
    for expr in &pending {
        if let Some(task) = resolution.cx.task_if_ready(*expr) {
            due |= resolution.resolvers.assign(task);
        }
    }
    resolution.run_to_fixed_point(due, TURNS);
    pending.retain(|expr| resolution.cx.is_untyped(*expr));
    resolution.cx.ast.pending = pending;
}

/// The four. Making them allocates nothing, since the loop runs again after every pass.
#[derive(Default)]
struct Resolvers {
    types: TypeResolver,
    variables: VariableResolver,
    expressions: ExpressionResolver,
    functions: FunctionResolver,
}

impl Resolvers {
    /// Puts a task on its resolver's worklist, and says whose turn that makes due.
    #[inline]
    fn assign(&mut self, task: Task) -> Changes {
        match task {
            Task::Type(task) => self.types.queue(task),
            Task::Variable(task) => self.variables.queue(task),
            Task::Expression(task) => self.expressions.queue(task),
            Task::Function(task) => self.functions.queue(task),
        }
    }
}

/// One resolver's place in a round: the change that calls for it, and its work.
type Turn = (Changes, fn(&mut Resolvers, &mut Context<'_>));

/// Any order gives the same tree. This one takes the fewest rounds.
const TURNS: &[Turn; 4] = &[
    (TypeResolver::SETTLES, |all, cx| all.types.work(cx)),
    (VariableResolver::SETTLES, |all, cx| all.variables.work(cx)),
    (ExpressionResolver::SETTLES, |all, cx| all.expressions.work(cx)),
    (FunctionResolver::SETTLES, |all, cx| all.functions.work(cx)),
];

/// A run of the loop over one unit, or over what passes have built.
pub(crate) struct Resolution<'a> {
    cx: Context<'a>,
    resolvers: Resolvers,
}

impl<'a> Resolution<'a> {
    #[inline]
    fn new(ast: &'a mut Ast, unit: Option<UnitId>) -> Resolution<'a> {
        Resolution { cx: Context::new(ast, unit), resolvers: Resolvers::default() }
    }

    /// Resolves as much of a parsed unit as its own declarations allow.
    pub fn start(ast: &'a mut Ast, unit: UnitId) -> Resolution<'a> {
        Resolution::start_in_order(ast, unit, TURNS)
    }

    fn start_in_order(ast: &'a mut Ast, unit: UnitId, turns: &[Turn; 4]) -> Resolution<'a> {
        let mut resolution = Resolution::new(ast, Some(unit));
        scopes::walk_unit(&mut resolution.cx, &mut resolution.resolvers);
        resolution.run_to_fixed_point(turns.iter().map(|(settles, _)| *settles).collect(), turns);
        resolution
    }

    /// The loop. `due` names the resolvers for which something has changed, and only those run.
    #[inline]
    fn run_to_fixed_point(&mut self, mut due: Changes, turns: &[Turn; 4]) {
        while !due.is_empty() {
            self.cx.trace.next_round();
            for (settles, work) in turns {
                // A turn lasts while the resolver makes work for itself, as `a + b + c` does.
                while due.contains(*settles) {
                    work(&mut self.resolvers, &mut self.cx);
                    due = due.difference(*settles) | self.hand_out();
                }
            }
        }
    }

    /// Gives each task that has become ready to its resolver.
    fn hand_out(&mut self) -> Changes {
        let mut due = Changes::empty();
        self.cx.agenda.take_ready(|task| due |= self.resolvers.assign(task));
        due
    }

    /// Completes the unit with what only the fixed point shows, and reports what is left.
    pub fn finish(mut self, reports: &mut Reports) {
        self.resolvers.expressions.finish(&mut self.cx);
        self.resolvers.functions.finish(&mut self.cx);
        self.resolvers.types.finish(&mut self.cx);
        self.resolvers.variables.finish(&mut self.cx);
        leftovers::report_leftovers(&self.cx, reports);
    }
}

/// Between `start` and `finish`, the linker supplies the names that a stage takes from the stage before.
impl Resolution<'_> {
    pub fn ast(&mut self) -> &mut Ast {
        self.cx.ast
    }

    pub fn unit(&self) -> UnitId {
        self.cx.unit()
    }

    /// The uses of a variable's or function's name that nothing in the unit declares, in reading order.
    pub fn undeclared(&self) -> Vec<ExprId> {
        leftovers::undeclared(&self.cx)
    }

    /// Says what an undeclared name stands for.
    pub fn bind(&mut self, expr: ExprId, kind: ExprKind) {
        self.cx.bind(expr, kind);
    }

    /// Reports an undeclared name for a reason of the caller's.
    pub fn refuse(&mut self, expr: ExprId, report: Report) {
        self.cx.ast.set_kind(expr, ExprKind::Error);
        self.cx.faults.push(report);
    }

    /// Settles all that follows from the names that were bound.
    pub fn resume(&mut self) {
        let due = self.hand_out();
        self.run_to_fixed_point(due, TURNS);
    }
}
