//! Expressions.

use super::Writer;
use crate::ast::{BinaryOp, ExprId, ExprKind, FnId};
use crate::back::text::{Foreign, Level, Printer, comparison_of};
use crate::builtins::{BuiltinVariable, Op};
use crate::types::{Scalar, Type, Value};

impl Writer<'_> {
    /// Whether an operation on floats must be kept from Metal's fast mathematics.
    fn is_exact(&self, expr: ExprId) -> bool {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        matches!(self.ast[expr].kind, ExprKind::Binary(Add | Subtract | Multiply | Divide))
            && (self.is_all_exact || self.ast.is_precise(expr))
            && self.ast.ty(expr).scalar().is_some_and(Scalar::is_float)
    }

    /// Whether C++ would give it the type `int`.
    fn is_promoted(&self, expr: ExprId) -> bool {
        matches!(self.ast[expr].kind, ExprKind::Binary(_) | ExprKind::Unary(_) | ExprKind::Select)
            && matches!(self.ast.ty(expr), Type::Scalar(scalar) if scalar.is_integer() && scalar.bits() < 32)
    }

    pub(super) fn binding_of(&self, expr: ExprId) -> Level {
        let (ast, node) = (self.ast, &self.ast[expr]);
        match (comparison_of(node.kind), node.kind) {
            (Some(op), _) => Level::of(op),
            _ if self.is_exact(expr) || self.is_promoted(expr) => Level::POSTFIX,
            (_, ExprKind::Binary(op)) if op.is_comparison() && ast.ty(node.operands[0]).is_vector() => {
                Level::POSTFIX
            }
            (_, ExprKind::Builtin(Op::Not)) => Level::UNARY,
            (_, ExprKind::Builtin(Op::Nonuniform)) => self.binding_of(node.operands[0]),
            _ => Level::in_c(ast, expr),
        }
    }

    pub(super) fn number(&mut self, scalar: Scalar, value: Value) {
        let name = self.ty(Type::Scalar(scalar));
        let long = if scalar.bits() == 64 { "l" } else { "" };
        let out = &mut self.c.out;
        match value {
            Value::Bool(value) => out.push(if value { "true" } else { "false" }),
            Value::Int(value) if scalar.bits() < 32 => out.format(format_args!("{name}({value})")),
            Value::Uint(value) if scalar.bits() < 32 => out.format(format_args!("{name}({value})")),
            Value::Int(value) if value == i64::MIN >> (64 - scalar.bits()) => {
                out.format(format_args!("({}{long} - 1)", value + 1))
            }
            Value::Int(value) => {
                out.signed(value);
                out.push(long);
            }
            Value::Uint(value) => {
                out.unsigned(value);
                out.char('u');
                out.push(long);
            }
            Value::Float(value) if !value.is_finite() => {
                out.format(format_args!("{name}(as_type<float>({:#x}u))", (value as f32).to_bits()))
            }
            Value::Float(value) if scalar == Scalar::Float16 => {
                out.format(format_args!("half({:?}f)", value as f32))
            }
            Value::Float(value) => {
                out.float(scalar, value);
                out.char('f');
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
            ExprKind::Variable(variable)
                if ast[variable].builtin == Some(BuiltinVariable::HelperInvocation) =>
            {
                self.builtin(expr, Op::HelperInvocation);
            }
            ExprKind::Variable(variable) => self.name_variable(variable),
            ExprKind::Field(index) => self.field(operands[0], index),
            ExprKind::Swizzle(swizzle) => self.swizzle(operands[0], swizzle),
            ExprKind::Construct(Type::Reference(_)) if first.is_vector() => {
                self.template("reinterpret_cast<$T>(as_type<ulong>($0))", expr)
            }
            ExprKind::Construct(Type::Vector(..)) if matches!(first, Type::Reference(_)) => {
                self.template("as_type<$T>(reinterpret_cast<ulong>($0))", expr);
            }
            ExprKind::Construct(Type::Reference(_)) => self.template("reinterpret_cast<$T>($0)", expr),
            ExprKind::Construct(Type::Scalar(_)) if matches!(first, Type::Reference(_)) => {
                self.template("reinterpret_cast<$T>($0)", expr)
            }
            ExprKind::Construct(_) | ExprKind::Convert(_) => self.construct(ast.ty(expr), operands),
            ExprKind::Call(function) => self.user_call(expr, function),
            ExprKind::Builtin(op) => self.builtin(expr, op),
            ExprKind::Binary(_) | ExprKind::Assign(Some(_)) | ExprKind::Index | ExprKind::Unary(_)
                if operands.iter().any(|it| matches!(ast.ty(*it), Type::Reference(_))) =>
            {
                self.c.refuse("arithmetic on a buffer reference", "compute the address as a `uint64_t`");
            }
            ExprKind::Binary(op) if self.is_exact(expr) => self.exact(op, operands),
            ExprKind::Binary(op) if op.is_comparison() && first.is_vector() => {
                self.c.out.push(if op == BinaryOp::Equal { "all(" } else { "any(" });
                self.c_operation(expr);
                self.c.out.char(')');
            }
            ExprKind::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) if first.is_vector() => {
                self.expr(operands[0], Level::of(op));
                self.c.out.infix(op.symbol());
                self.converted(operands[1], first, Level::of(op).tighter());
            }
            ExprKind::Assign(op @ Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) if first.is_vector() => {
                self.expr(operands[0], Level::UNARY);
                self.assignment_operator(op);
                self.converted(operands[1], first, Level::ASSIGNMENT);
            }
            _ if self.is_promoted(expr) => {
                self.template("$T(", expr);
                self.c_operation(expr);
                self.c.out.char(')');
            }
            ExprKind::Length | ExprKind::String(_) | ExprKind::SubroutineCall => {
                self.c.lacks("this expression")
            }
            _ => self.c_operation(expr),
        }
    }

    /// A function that is not optimised is the one way to keep an operation apart in every version.
    fn exact(&mut self, op: BinaryOp, operands: &[ExprId]) {
        let [left, right] = [0, 1].map(|index| self.ty(self.ast.ty(operands[index])));
        let result =
            self.ast.parent_expr(operands[0]).map_or(left.clone(), |whole| self.ty(self.ast.ty(whole)));
        let definition = format!(
            "[[clang::optnone]] static {result} $({left} a, {right} b) {{\n    return a {} b;\n}}",
            op.symbol()
        );
        let name = self.c.helper(&format!("exact_{op:?}").to_lowercase(), &definition);
        self.call(&name, operands);
    }

    fn user_call(&mut self, call: ExprId, function: FnId) {
        let arguments = &self.ast[call].operands;
        self.c.out.word_and(self.c.names.function(self.ast, function), '(');
        self.list(arguments, Level::ASSIGNMENT);
        for (index, global) in self.passed_globals(function).into_iter().enumerate() {
            if index + arguments.len() > 0 {
                self.c.out.comma();
            }
            self.name_variable(global);
        }
        self.c.out.char(')');
    }
}
