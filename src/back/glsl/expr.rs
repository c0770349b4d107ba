//! Expressions, with only the parentheses that the grammar needs.

use smallvec::SmallVec;

use super::Writer;
use crate::ast::{ExprId, ExprKind};
use crate::back::text::{Level, Printer};
use crate::builtins::{self, Op};
use crate::support::deeper;
use crate::types::{Family, Storage, Type};

impl Writer<'_> {
    pub(super) fn bare(&mut self, expr: ExprId) {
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
            ExprKind::Length => {
                self.selected(operands[0]);
                self.out.push("length()");
            }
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
            ExprKind::Callback(function) => {
                self.callees.push(function);
                self.out.push(names.function(ast, function));
            }
            ExprKind::Builtin(op @ (Op::IgnoreIntersection | Op::TerminateRay)) => self.out.push(op.name()),
            ExprKind::Builtin(Op::Instruction | Op::PureInstruction) => {
                self.out
                    .push(ast.instruction_of(expr).map_or("", |(_, prototype)| &ast.names[prototype.name]));
                self.arguments(&operands[1..]);
            }
            ExprKind::Builtin(op) => {
                self.out.push(self.spelling(op, operands));
                self.arguments(operands);
            }
            ExprKind::SubroutineCall => {
                self.expr(operands[0], Level::POSTFIX);
                self.arguments(&operands[1..]);
            }
            _ => self.c_operation(expr),
        }
    }

    fn spelling(&self, op: Op, operands: &[ExprId]) -> &'static str {
        if builtins::functions_of(op).all(|row| row.name == op.name()) {
            return op.name();
        }
        // A function that takes vectors of any size has one name for them all.
        let shorten = |ty: Type| match ty {
            Type::Generic(Family::LongVector, scalar, _) if op != Op::PackSmallFloats => {
                Type::Vector(scalar, 4)
            }
            _ => ty,
        };
        let arguments: SmallVec<[Type; 6]> =
            operands.iter().map(|operand| shorten(self.ast.ty(*operand))).collect();
        builtins::spelling(op, &arguments, &self.ast.types, &self.unit.language, self.unit.stage)
            .map_or(op.name(), |signature| signature.row.name)
    }

    /// `ty(...)`, with `count` arguments that `argument` prints.
    pub(super) fn constructor(&mut self, ty: Type, count: usize, argument: impl FnMut(&mut Self, usize)) {
        self.whole_type(ty);
        self.elements(ty, count, ['(', ')'], argument);
    }

    pub(super) fn string(&mut self, text: &str) {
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
