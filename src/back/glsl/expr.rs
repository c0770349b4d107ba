//! Expressions, with only the parentheses that the grammar needs.

use smallvec::SmallVec;

use super::{Writer, constant};
use crate::ast::{BinaryOp, ExprId, ExprKind, UnaryOp, deeper};
use crate::builtins::{self, Op};
use crate::types::{Storage, Type};

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(u8);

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

    fn tighter(self) -> Level {
        Level(self.0 + 1)
    }
}

/// An array constructor with more scalars than this takes several lines.
const SCALARS_A_LINE: usize = 8;

impl Writer<'_> {
    /// Prints `expr` where the grammar wants one that binds at least as tightly as `place`.
    pub(super) fn expr(&mut self, expr: ExprId, place: Level) {
        let grouped = self.level(expr) < place;
        if grouped {
            self.out.char('(');
        }
        if self.ast[expr].operands.is_empty() {
            self.bare(expr)
        } else {
            deeper(|| self.bare(expr))
        }
        if grouped {
            self.out.char(')');
        }
    }

    fn level(&self, expr: ExprId) -> Level {
        match self.ast[expr].kind {
            ExprKind::Constant(id) => constant::level(self.ast[id].ty, &self.ast[id].components),
            ExprKind::Unary(op) if !op.is_postfix() => Level::UNARY,
            ExprKind::Binary(op) => Level::of(op),
            ExprKind::Select => Level::SELECT,
            ExprKind::Assign(_) => Level::ASSIGNMENT,
            ExprKind::Sequence => Level::SEQUENCE,
            _ => Level::POSTFIX,
        }
    }

    fn bare(&mut self, expr: ExprId) {
        let (ast, names) = (self.ast, self.names);
        let operands = &ast[expr].operands[..];
        match ast[expr].kind {
            ExprKind::Constant(id) => drop(self.constant(ast[id].ty, &ast[id].components)),
            ExprKind::String(text) => self.string(&ast.names[text]),
            ExprKind::Variable(variable) => match ast[variable].initializer {
                // A struct that has moved to file scope cannot see the local constants that size it.
                Some(value)
                    if self.definitions.in_progress && ast[variable].qualifiers.storage == Storage::Local =>
                {
                    deeper(|| self.expr(value, Level::POSTFIX));
                }
                _ => self.out.push(names.variable(ast, variable)),
            },
            ExprKind::Field(index) => {
                let base = operands[0];
                if !matches!(ast[base].kind, ExprKind::Variable(block) if ast[block].name.is_none() && ast.types.block_of(ast.ty(base)).is_some())
                {
                    self.selected(base);
                }
                if let Type::Struct(id) | Type::Reference(id) = ast.ty(base) {
                    self.out.push(names.member(ast, id, index as usize));
                }
            }
            ExprKind::Swizzle(swizzle) => {
                self.selected(operands[0]);
                swizzle.letters().for_each(|letter| self.out.char(letter));
            }
            ExprKind::Index => {
                self.expr(operands[0], Level::POSTFIX);
                self.out.char('[');
                self.list(&operands[1..], Level::ASSIGNMENT);
                self.out.char(']');
            }
            ExprKind::Length => {
                self.selected(operands[0]);
                self.out.push("length()");
            }
            ExprKind::Unary(op) => self.unary(op, operands[0]),
            ExprKind::Binary(op) => {
                self.expr(operands[0], Level::of(op));
                self.out.infix(op.symbol());
                self.expr(operands[1], Level::of(op).tighter());
            }
            ExprKind::Assign(op) => {
                self.expr(operands[0], Level::UNARY);
                self.out.space();
                self.out.push(op.map_or("", BinaryOp::symbol));
                self.out.char('=');
                self.out.space();
                self.expr(operands[1], Level::ASSIGNMENT);
            }
            ExprKind::Select => {
                self.expr(operands[0], Level::SELECT.tighter());
                self.out.infix("?");
                self.expr(operands[1], Level::SELECT);
                self.out.infix(":");
                self.expr(operands[2], Level::SELECT);
            }
            ExprKind::Sequence => self.list(operands, Level::ASSIGNMENT),
            ExprKind::Construct(_) if operands.is_empty() => drop(self.constant(ast.ty(expr), &[])),
            ExprKind::Construct(ty) | ExprKind::Convert(ty) => {
                let ty = ast[expr].ty.unwrap_or(ty);
                self.constructor(ty, operands.len(), |writer, index| {
                    writer.expr(operands[index], Level::ASSIGNMENT)
                });
            }
            ExprKind::Call(function) => {
                self.callees.push(function);
                self.out.push(names.function(ast, function));
                self.arguments(operands);
            }
            ExprKind::Builtin(op) => {
                self.out.push(self.spelling(op, operands));
                self.arguments(operands);
            }
            ExprKind::SubroutineCall => {
                self.expr(operands[0], Level::POSTFIX);
                self.arguments(&operands[1..]);
            }
            ExprKind::Name(_)
            | ExprKind::Member(_)
            | ExprKind::NamedCall(_)
            | ExprKind::Invoke
            | ExprKind::TypeName(_)
            | ExprKind::InitializerList
            | ExprKind::Error => unreachable!("a linked tree has no {:?}", ast[expr].kind),
        }
    }

    fn selected(&mut self, base: ExprId) {
        self.expr(base, Level::POSTFIX);
        self.out.char('.');
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) {
        if op.is_postfix() {
            self.expr(operand, Level::POSTFIX);
            return self.out.push(op.symbol());
        }
        self.out.prefix(op.symbol());
        // `-(-x)` reads better than `- -x`.
        let sign = match self.ast[operand].kind {
            ExprKind::Unary(inner) => inner.symbol(),
            _ => "-",
        };
        let repeats = matches!(op, UnaryOp::Plus | UnaryOp::Negate) && sign.starts_with(op.symbol());
        self.expr(operand, if repeats { Level::LITERAL } else { Level::UNARY });
    }

    fn spelling(&self, op: Op, operands: &[ExprId]) -> &'static str {
        if builtins::functions_of(op).all(|row| row.name == op.name()) {
            return op.name();
        }
        let arguments: SmallVec<[Type; 6]> = operands.iter().map(|operand| self.ast.ty(*operand)).collect();
        builtins::spelling(op, &arguments, &self.ast.types, &self.unit.language, self.unit.stage)
            .map_or(op.name(), |signature| signature.row.name)
    }

    fn list(&mut self, exprs: &[ExprId], place: Level) {
        for (index, expr) in exprs.iter().enumerate() {
            if index > 0 {
                self.out.comma();
            }
            self.expr(*expr, place);
        }
    }

    fn arguments(&mut self, arguments: &[ExprId]) {
        self.out.char('(');
        self.list(arguments, Level::ASSIGNMENT);
        self.out.char(')');
    }

    /// `ty(...)`, with `count` arguments that `argument` prints.
    pub(super) fn constructor(&mut self, ty: Type, count: usize, mut argument: impl FnMut(&mut Self, usize)) {
        self.whole_type(ty);
        self.out.char('(');
        let per_line = match self.ast.types.as_array(ty) {
            Some((element, _)) if element.is_scalar() && count > SCALARS_A_LINE => Some(SCALARS_A_LINE),
            Some((element, _)) if !element.is_scalar() && count > 2 => Some(1),
            _ => None,
        };
        self.out.indent();
        for index in 0..count {
            if index > 0 {
                self.out.char(',');
            }
            if per_line.is_some_and(|per_line| index.is_multiple_of(per_line)) {
                self.out.end_line();
                self.out.start_line();
            } else if index > 0 {
                self.out.space();
            }
            argument(self, index);
        }
        self.out.outdent();
        if per_line.is_some() {
            self.out.end_line();
            self.out.start_line();
        }
        self.out.char(')');
    }

    fn string(&mut self, text: &str) {
        self.out.char('"');
        for character in text.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => {
                    self.out.format(format_args!("{}", character.escape_default()))
                }
                _ if character.is_ascii_control() => {
                    self.out.format(format_args!("\\{:03o}", u32::from(character)))
                }
                _ => self.out.char(character),
            }
        }
        self.out.char('"');
    }
}
