//! Calls of built-in functions, a file to a topic.

mod image;
mod invocation;
mod math;
mod ray_query;
mod synchronization;
mod texture;

use super::module::Id;
use super::writer::Writer;
use crate::ast::ExprId;
use crate::builtins::Op;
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

    /// Writes an `out` argument, whose type may be one that the parameter's converts to.
    fn give(&mut self, argument: ExprId, value: Id, ty: Type) {
        let value = self.ast.ty(argument).scalar().map_or(value, |to| self.convert(value, ty, to));
        let mut place = self.place(argument);
        self.store(&mut place, value);
    }
}
