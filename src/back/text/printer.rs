//! The part of a writer that does not depend on its language.

use super::{Level, Text, statements};
use crate::ast::{Ast, BinaryOp, BlockId, ExprId, ExprKind, StmtId, UnaryOp, VarId};
use crate::support::deeper;
use crate::types::{Scalar, Type, Value};

/// An array with more scalars than this takes several lines.
const SCALARS_A_LINE: usize = 8;

/// A writer gives the first four methods, and overrides others where its language is not C.
pub(crate) trait Printer<'a>: Sized {
    /// Whether `for (int i = 0, j = 1; ...)` can be written, with [`Printer::declarator`].
    const SHARES_SPECIFIERS: bool = false;
    /// Whether a case that declares a variable needs braces, and `float(x);` would declare one.
    const IS_LIKE_CPP: bool = false;
    /// Whether `--minify` may drop the braces round one simple statement.
    const DROPS_BRACES: bool = true;

    fn ast(&self) -> &'a Ast;

    fn out(&mut self) -> &mut Text<'a>;

    /// Prints an expression with no parentheses round it. [`Printer::c_operation`] prints the operators.
    fn operation(&mut self, expr: ExprId);

    /// The declaration of a local, without its semicolon.
    fn variable(&mut self, variable: VarId);

    /// The name and initialiser of a local that shares the type of the one before it.
    fn declarator(&mut self, variable: VarId) {
        self.variable(variable);
    }

    /// How tightly the text of [`Printer::operation`] binds.
    fn level(&self, expr: ExprId) -> Level {
        Level::in_c(self.ast(), expr)
    }

    /// What stands before an `if`, a `switch` or a loop.
    fn attributes(&mut self, _: StmtId) {}

    /// A statement, from the start of its first line to the end of its last.
    fn statement(&mut self, stmt: StmtId) {
        self.c_statement(stmt);
    }

    fn c_statement(&mut self, stmt: StmtId) {
        statements::statement(self, stmt);
    }

    fn statements(&mut self, block: BlockId) {
        self.ast().statements(block).for_each(|stmt| self.statement(stmt));
    }

    fn braced(&mut self, block: BlockId) {
        self.out().open_brace();
        deeper(|| self.statements(block));
        self.out().close_brace();
    }

    /// Prints `expr` where the grammar wants one that binds at least as tightly as `place`.
    fn expr(&mut self, expr: ExprId, place: Level) {
        let grouped = self.level(expr) < place;
        if grouped {
            self.out().char('(');
        }
        if self.ast()[expr].operands.is_empty() {
            self.operation(expr)
        } else {
            deeper(|| self.operation(expr))
        }
        if grouped {
            self.out().char(')');
        }
    }

    /// A swizzle, an index or an operator, as in C.
    fn c_operation(&mut self, expr: ExprId) {
        let node = &self.ast()[expr];
        let operands = &node.operands[..];
        match node.kind {
            ExprKind::Swizzle(swizzle) => {
                self.selected(operands[0]);
                swizzle.letters().for_each(|letter| self.out().char(letter));
            }
            ExprKind::Index => {
                self.expr(operands[0], Level::POSTFIX);
                self.out().char('[');
                self.list(&operands[1..], Level::ASSIGNMENT);
                self.out().char(']');
            }
            ExprKind::Unary(op) => self.unary(op, operands[0]),
            ExprKind::Binary(op) => {
                self.expr(operands[0], Level::of(op));
                self.out().infix(op.symbol());
                self.expr(operands[1], Level::of(op).tighter());
            }
            ExprKind::Assign(op) => {
                self.expr(operands[0], Level::UNARY);
                self.assignment_operator(op);
                self.expr(operands[1], Level::ASSIGNMENT);
            }
            ExprKind::Select => {
                self.expr(operands[0], Level::SELECT.tighter());
                self.out().infix("?");
                self.expr(operands[1], Level::SELECT);
                self.out().infix(":");
                self.expr(operands[2], Level::SELECT);
            }
            ExprKind::Sequence => self.list(operands, Level::ASSIGNMENT),
            _ => unreachable!("this is no operator of C"),
        }
    }

    /// ` = `, or ` += ` and its like.
    fn assignment_operator(&mut self, op: Option<BinaryOp>) {
        let out = self.out();
        out.space();
        out.push(op.map_or("", BinaryOp::symbol));
        out.char('=');
        out.space();
    }

    /// `base.`
    fn selected(&mut self, base: ExprId) {
        self.expr(base, Level::POSTFIX);
        self.out().char('.');
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) {
        if op.is_postfix() {
            self.expr(operand, Level::POSTFIX);
            return self.out().push(op.symbol());
        }
        self.out().prefix(op.symbol());
        // `-(-x)` reads better than `- -x`.
        let sign = match self.ast()[operand].kind {
            ExprKind::Unary(inner) => inner.symbol(),
            _ => "-",
        };
        let repeats = matches!(op, UnaryOp::Plus | UnaryOp::Negate) && sign.starts_with(op.symbol());
        self.expr(operand, if repeats { Level::LITERAL } else { Level::UNARY });
    }

    fn list(&mut self, exprs: &[ExprId], place: Level) {
        for (index, expr) in exprs.iter().enumerate() {
            if index > 0 {
                self.out().comma();
            }
            self.expr(*expr, place);
        }
    }

    /// `(a, b)`
    fn arguments(&mut self, arguments: &[ExprId]) {
        self.out().char('(');
        self.list(arguments, Level::ASSIGNMENT);
        self.out().char(')');
    }

    /// `name(a, b)`
    fn call(&mut self, name: &str, arguments: &[ExprId]) {
        self.out().push(name);
        self.arguments(arguments);
    }

    /// The `count` parts of a `ty`, between `delimiters`. A long array takes several lines.
    fn elements(
        &mut self,
        ty: Type,
        count: usize,
        delimiters: [char; 2],
        mut part: impl FnMut(&mut Self, usize),
    ) {
        let per_line = match self.ast().types.as_array(ty) {
            Some((element, _)) if element.is_scalar() && count > SCALARS_A_LINE => Some(SCALARS_A_LINE),
            Some((element, _)) if !element.is_scalar() && count > 2 => Some(1),
            _ => None,
        };
        self.out().char(delimiters[0]);
        self.out().indent();
        for index in 0..count {
            let out = self.out();
            if index > 0 {
                out.char(',');
            }
            if per_line.is_some_and(|per_line| index.is_multiple_of(per_line)) {
                out.end_line();
                out.start_line();
            } else if index > 0 {
                out.space();
            }
            part(self, index);
        }
        let out = self.out();
        out.outdent();
        if per_line.is_some() {
            out.end_line();
            out.start_line();
        }
        out.char(delimiters[1]);
    }

    /// The elements, members or columns of a constant. `part` prints one, and returns the components that it
    /// did not need, as this does.
    fn constant_parts<'v>(
        &mut self,
        ty: Type,
        mut components: &'v [Value],
        delimiters: [char; 2],
        mut part: impl FnMut(&mut Self, Type, &'v [Value]) -> &'v [Value],
    ) -> &'v [Value] {
        let types = &self.ast().types;
        let count = match ty {
            Type::Struct(id) => types[id].members.len(),
            Type::Reference(_) => 1,
            _ => types.length(ty).unwrap_or(0) as usize,
        };
        self.elements(ty, count, delimiters, |printer, index| {
            let inner = match ty {
                Type::Struct(id) => types[id].members[index].ty,
                _ => types.element(ty).unwrap_or(Type::Scalar(Scalar::Uint64)),
            };
            components = deeper(|| part(printer, inner, components));
        });
        components
    }
}
