//! Precedence.

use crate::ast::{Ast, BinaryOp, ExprId, ExprKind};
use crate::types::Value;

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level(u8);

impl Level {
    pub const SEQUENCE: Level = Level(0);
    pub const ASSIGNMENT: Level = Level(1);
    pub const SELECT: Level = Level(2);
    pub const UNARY: Level = Level(14);
    /// A dot after a number would join it.
    pub const LITERAL: Level = Level(15);
    pub const POSTFIX: Level = Level(16);

    pub fn of(op: BinaryOp) -> Level {
        Level(Level::SELECT.0 + op.precedence())
    }

    pub fn tighter(self) -> Level {
        Level(self.0 + 1)
    }

    /// The level of an expression that is written as in C.
    #[inline]
    pub fn in_c(ast: &Ast, expr: ExprId) -> Level {
        match ast[expr].kind {
            ExprKind::Constant(id) if ast[id].ty.is_scalar() => match ast[id].components[0] {
                Value::Float(value) if value.is_sign_negative() => Level::UNARY,
                Value::Int(..0) => Level::UNARY,
                _ => Level::LITERAL,
            },
            ExprKind::Unary(op) if !op.is_postfix() => Level::UNARY,
            ExprKind::Binary(op) => Level::of(op),
            ExprKind::Select => Level::SELECT,
            ExprKind::Assign(_) => Level::ASSIGNMENT,
            ExprKind::Sequence => Level::SEQUENCE,
            _ => Level::POSTFIX,
        }
    }
}
