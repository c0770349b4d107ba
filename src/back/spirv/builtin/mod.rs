//! Calls of built-in functions, a file to a topic.

mod cooperative;
mod image;
mod invocation;
mod math;
mod pipeline;
mod ray_query;
mod synchronization;
mod texture;

use super::module::Id;
use super::writer::Writer;
use crate::ast::{ExprId, StmtKind};
use crate::builtins::{Op, OpFlags};
use crate::types::Type;

/// A call whose arguments have not been evaluated.
#[derive(Clone, Copy)]
struct Call<'a> {
    op: Op,
    arguments: &'a [ExprId],
    /// The type of the first argument, or `void`.
    first: Type,
    result: Type,
}

impl Writer<'_> {
    pub(super) fn builtin(&mut self, op: Op, expr: ExprId) -> Id {
        let ast = self.ast;
        let arguments = &ast[expr].operands[..];
        let first = arguments.first().map_or(Type::Void, |first| ast.ty(*first));
        let call = Call { op, arguments, first, result: ast.ty(expr) };
        if let Some((instruction, prototype)) = ast.instruction_of(expr) {
            return self.instruction(instruction, prototype, &arguments[1..]);
        } else if op.flags().contains(OpFlags::TERMINATES) {
            return self.terminate(call, ast.parent_expr(expr).is_none() && !self.is_loop_header(expr));
        } else if op.is_vulkan_only() {
            return self.cooperative(call).unwrap_or_else(|| self.pipeline(call));
        }
        // Each topic takes the calls that are its own.
        let topics: [fn(&mut Self, Call<'_>) -> Option<Id>; 6] = [
            Self::math,
            Self::lookup,
            Self::image_call,
            Self::synchronization,
            Self::invocation,
            Self::ray_query,
        ];
        topics.iter().find_map(|topic| topic(self, call)).unwrap_or_else(|| {
            self.refuse(&format!("`{}`", op.name()), "a GLSL target has it");
            0
        })
    }

    fn is_loop_header(&self, root: ExprId) -> bool {
        self.ast.enclosing_stmt(root).is_some_and(|stmt| match self.ast[stmt].kind {
            StmtKind::Expr(_) => self.ast.is_loop_init(stmt),
            _ => true,
        })
    }

    /// Writes an `out` argument, whose type may be one that the parameter's converts to.
    fn give(&mut self, argument: ExprId, value: Id, ty: Type) {
        let value = self.ast.ty(argument).component().map_or(value, |to| self.convert(value, ty, to));
        let mut place = self.place(argument);
        self.store(&mut place, value);
    }
}
