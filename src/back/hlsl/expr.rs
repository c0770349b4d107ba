//! Expressions.

use super::Writer;
use super::signature::computed;
use crate::ast::{BinaryOp, Constness, ExprId, ExprKind};
use crate::back::text::{Foreign, Level, Printer, comparison_of};
use crate::builtins::Op;
use crate::types::{Scalar, Storage, Type, Value};

impl Writer<'_> {
    fn is_product(&self, expr: ExprId) -> bool {
        let types = || self.ast[expr].operands.iter().map(|operand| self.ast.ty(*operand));
        self.ast[expr].kind == ExprKind::Binary(BinaryOp::Multiply)
            && types().any(Type::is_matrix)
            && !types().any(Type::is_scalar)
    }

    pub(super) fn binding_of(&self, expr: ExprId) -> Level {
        let (ast, node) = (self.ast, &self.ast[expr]);
        match (comparison_of(node.kind), node.kind) {
            (Some(op), _) => Level::of(op),
            (_, ExprKind::Binary(op))
                if self.is_product(expr) || op.is_comparison() && ast.ty(node.operands[0]).is_vector() =>
            {
                Level::POSTFIX
            }
            // A vector of one scalar is a cast.
            (_, ExprKind::Constant(id)) if ast[id].ty.is_vector() => Level::UNARY,
            (_, ExprKind::Construct(ty))
                if ty.is_vector() && node.operands.len() == 1 && ast.ty(node.operands[0]).is_scalar() =>
            {
                Level::UNARY
            }
            (_, ExprKind::Builtin(Op::Not)) => Level::UNARY,
            (_, ExprKind::Builtin(Op::Nonuniform)) => self.binding_of(node.operands[0]),
            _ => Level::in_c(ast, expr),
        }
    }

    pub(super) fn number(&mut self, scalar: Scalar, value: Value) {
        let name = self.ty(Type::Scalar(scalar));
        let out = &mut self.c.out;
        match value {
            Value::Bool(value) => out.push(if value { "true" } else { "false" }),
            Value::Int(value) if scalar == Scalar::Int && value > i32::MIN.into() => out.signed(value),
            Value::Int(_) if scalar == Scalar::Int => out.push("int(0x80000000u)"),
            Value::Int(i64::MIN) => out.push("int64_t(0x8000000000000000ull)"),
            Value::Int(value) => {
                out.format(format_args!("{name}({value}{})", if scalar.bits() == 64 { "ll" } else { "" }))
            }
            Value::Uint(value) if scalar.bits() < 32 => out.format(format_args!("{name}({value})")),
            Value::Uint(value) => {
                out.unsigned(value);
                out.push(if scalar.bits() == 64 { "ull" } else { "u" });
            }
            Value::Float(value) if !value.is_finite() => {
                out.format(format_args!("{name}(asfloat({:#x}u))", (value as f32).to_bits()))
            }
            Value::Float(value) if scalar == Scalar::Float16 => {
                out.format(format_args!("{name}({:?})", value as f32))
            }
            Value::Float(value) => {
                out.float(scalar, value);
                if scalar == Scalar::Double {
                    out.char('L');
                }
            }
        }
    }

    pub(super) fn bare(&mut self, expr: ExprId) {
        let (ast, operands) = (self.ast, &self.ast[expr].operands[..]);
        if let Some(op) = comparison_of(ast[expr].kind) {
            return self.compare(op, operands[0], operands[1]);
        }
        let first = operands.first().map_or(Type::Void, |first| ast.ty(*first));
        match ast[expr].kind {
            ExprKind::Constant(id) => _ = self.constant(ast[id].ty, &ast[id].components),
            ExprKind::Variable(variable) => match ast[variable].builtin.and_then(computed) {
                Some((text, model)) => {
                    self.c.need(model, &format!("`{}`", self.c.name(variable)));
                    self.c.out.push(text);
                }
                None => self.name_variable(self.aliases.get(&variable).copied().unwrap_or(variable)),
            },
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) if self.is_words(expr) => {
                self.load(expr)
            }
            ExprKind::Assign(_) if self.is_words(operands[0]) => self.store(operands[0], operands[1]),
            ExprKind::Length => self.length(operands[0]),
            ExprKind::Index if ast.resource_index(expr).is_some_and(|index| ast.is_nonuniform(index)) => {
                // DXC crashes if the index of a constant buffer turns out to be constant, unless a call hides that.
                let block = ast.types.block_of(first).and_then(|id| ast.types[id].block.as_ref());
                let is_hidden = block.is_some_and(|it| it.storage == Storage::Uniform);
                let index = if is_hidden { "max($1, 0)" } else { "$1" };
                self.template(&format!("#0[NonUniformResourceIndex({index})]"), expr);
            }
            ExprKind::Field(index) => self.field(operands[0], index),
            ExprKind::Swizzle(swizzle) => self.swizzle(operands[0], swizzle),
            ExprKind::Construct(_) | ExprKind::Convert(_) => self.construct(ast.ty(expr), operands),
            ExprKind::Call(function) => {
                self.c.out.word_and(self.c.names.function(ast, function), '(');
                self.list(operands, Level::ASSIGNMENT);
                if let Some(stream) = &self.stream {
                    self.c.out.format(format_args!(
                        "{}{}",
                        if operands.is_empty() { "" } else { ", " },
                        stream.name
                    ));
                }
                self.c.out.char(')');
            }
            ExprKind::Builtin(op) => self.builtin(expr, op),
            ExprKind::Binary(_) if self.is_product(expr) => self.template("mul($1, $0)", expr),
            ExprKind::Binary(op) if op.is_comparison() && first.is_vector() => {
                self.c.out.push(if op == BinaryOp::Equal { "all(" } else { "any(" });
                self.c_operation(expr);
                self.c.out.char(')');
            }
            ExprKind::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) => {
                // A bare literal would take the type of the count, and so would a signed value in FXC.
                let is_bare = first == Type::INT && ast[operands[0]].constness == Constness::Constant;
                if is_bare {
                    self.call("int", &operands[..1])
                } else {
                    self.expr(operands[0], Level::of(op))
                }
                self.c.out.infix(op.symbol());
                let count = ast.ty(operands[1]).with_scalar(first.scalar().unwrap_or(Scalar::Int));
                self.converted(operands[1], count, Level::of(op).tighter());
            }
            ExprKind::String(_) | ExprKind::SubroutineCall => self.c.lacks("this expression"),
            _ => self.c_operation(expr),
        }
    }
}
