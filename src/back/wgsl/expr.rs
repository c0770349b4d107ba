//! Expressions. WGSL gives most operators no order among themselves, so they get more parentheses than in C.

use super::Writer;
use crate::ast::{BinaryOp, ExprFlags, ExprId, ExprKind, FnId, UnaryOp, VarId};
use crate::back::text::{Foreign, Level, Printer, comparison_of};
use crate::builtins::Op;
use crate::types::{Direction, Scalar, Storage, Type, Value};

impl Writer<'_> {
    /// The operator that an expression is printed as.
    fn operator(&self, expr: ExprId) -> Option<BinaryOp> {
        let node = &self.ast[expr];
        comparison_of(node.kind).or(match node.kind {
            ExprKind::Binary(op) if op.is_comparison() && self.ast.ty(node.operands[0]).is_vector() => None,
            ExprKind::Binary(op) => Some(op),
            _ => None,
        })
    }

    pub(super) fn binding_of(&self, expr: ExprId) -> Level {
        let (ast, node) = (self.ast, &self.ast[expr]);
        match (self.operator(expr), node.kind) {
            // In a list, `a < b, c > d` would be read as a template.
            (Some(BinaryOp::Less | BinaryOp::And | BinaryOp::Or), _) => Level::SEQUENCE,
            (Some(op), _) => Level::of(op),
            _ if node.flags.contains(ExprFlags::UNIFORM_LOAD) => Level::POSTFIX,
            (_, ExprKind::Variable(variable)) if self.is_pointer(variable) => Level::UNARY,
            (_, ExprKind::Unary(UnaryOp::Negate)) if ast.ty(expr).scalar() == Some(Scalar::Uint) => {
                Level::of(BinaryOp::Subtract)
            }
            (_, ExprKind::Builtin(Op::Not)) => Level::UNARY,
            (_, ExprKind::Builtin(Op::Nonuniform)) => self.binding_of(node.operands[0]),
            (_, ExprKind::Select | ExprKind::Binary(_)) => Level::POSTFIX,
            _ => Level::in_c(ast, expr),
        }
    }

    pub(super) fn number(&mut self, scalar: Scalar, value: Value) {
        match value {
            Value::Bool(value) => self.c.out.push(if value { "true" } else { "false" }),
            Value::Int(value) if value == i64::from(i32::MIN) => self.c.out.push("i32(-2147483648)"),
            Value::Int(value) => self.c.out.signed(value),
            Value::Uint(value) => {
                self.c.out.unsigned(value);
                self.c.out.char('u');
            }
            Value::Float(value) if !value.is_finite() => {
                let name =
                    self.c.helper("from_bits", "fn $(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}");
                let text = format!("{name}({:#x}u)", (value as f32).to_bits());
                let text = self.cast(text, Type::FLOAT, Type::Scalar(scalar));
                self.c.out.push(&text);
            }
            Value::Float(value) => {
                self.c.out.float(scalar, value);
                if scalar == Scalar::Float16 {
                    self.c.out.char('h');
                }
            }
        }
        if scalar.bits() != 32 {
            self.ty(Type::Scalar(scalar));
        }
    }

    pub(super) fn bare(&mut self, expr: ExprId) {
        if self.ast[expr].flags.contains(ExprFlags::UNIFORM_LOAD) {
            self.uniform_load(expr)
        } else {
            self.plain(expr)
        }
    }

    fn uniform_load(&mut self, load: ExprId) {
        let ast = self.ast;
        let path =
            if ast[load].kind == ExprKind::Builtin(Op::AtomicLoad) { ast[load].operands[0] } else { load };
        if ast.root_variable(path).is_some_and(|root| ast[root].qualifiers.storage == Storage::Shared) {
            self.c.out.push("workgroupUniformLoad(&");
            self.plain(path);
        } else {
            // Every invocation stores the same value.
            let ty = self.ty(ast.ty(load));
            let body = "    $_value = value;\n    return workgroupUniformLoad(&$_value);\n";
            let name = self.c.helper(
                "as_uniform",
                &format!("var<workgroup> $_value: {ty};\n\nfn $(value: {ty}) -> {ty} {{\n{body}}}"),
            );
            self.c.out.word_and(&name, '(');
            self.plain(load);
        }
        self.c.out.char(')');
    }

    fn plain(&mut self, expr: ExprId) {
        let (ast, operands) = (self.ast, &self.ast[expr].operands[..]);
        if let Some(op) = self.operator(expr) {
            return self.binary(op, operands[0], operands[1]);
        }
        match ast[expr].kind {
            ExprKind::Constant(id) => _ = self.constant(ast[id].ty, &ast[id].components),
            ExprKind::Variable(variable) => {
                if self.is_pointer(variable) {
                    self.c.out.char('*');
                }
                self.name_variable(variable);
            }
            ExprKind::Field(index) => self.field(operands[0], index),
            ExprKind::Swizzle(swizzle) => self.swizzle(operands[0], swizzle),
            ExprKind::Length => self.template("i32(arrayLength(&#0))", expr),
            ExprKind::Construct(_) | ExprKind::Convert(_) => self.construct(ast.ty(expr), operands),
            ExprKind::Call(function) => self.user_call(expr, function),
            ExprKind::Builtin(op) => self.builtin(expr, op),
            ExprKind::Select => {
                self.template("select($2, $1, ", expr);
                self.expr(operands[0], Level::SEQUENCE);
                self.c.out.char(')');
            }
            ExprKind::Binary(op) => {
                self.c.out.push(if op == BinaryOp::Equal { "all(" } else { "any(" });
                self.binary(op, operands[0], operands[1]);
                self.c.out.char(')');
            }
            ExprKind::Assign(op) => {
                self.expr(operands[0], Level::UNARY);
                self.assignment_operator(op);
                self.right_operand(op, operands[0], operands[1], Level::SEQUENCE);
            }
            ExprKind::Unary(op) if op.writes() => {
                self.expr(operands[0], Level::POSTFIX);
                self.c.out.push(op.symbol());
            }
            ExprKind::Unary(UnaryOp::Negate) if ast.ty(expr).scalar() == Some(Scalar::Uint) => {
                self.c.out.push("0u - ");
                self.expr(operands[0], Level::of(BinaryOp::Multiply));
            }
            ExprKind::Unary(_) | ExprKind::Index => self.c_operation(expr),
            _ => self.c.lacks("this expression"),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        use BinaryOp::*;
        let (own, inner) = (Level::of(op), [left, right].map(|operand| self.operator(operand)));
        let place = |inner: Option<BinaryOp>, is_left: bool| match op {
            Multiply | Divide | Remainder | Add | Subtract => {
                if is_left {
                    own
                } else {
                    own.tighter()
                }
            }
            BitAnd | BitOr | BitXor | And | Or if is_left && inner == Some(op) => Level::SEQUENCE,
            And | Or if inner.is_some_and(BinaryOp::is_comparison) => Level::SEQUENCE,
            _ if op.is_comparison() => Level::of(Add),
            _ => Level::UNARY,
        };
        if matches!(op, BitAnd | BitOr | BitXor) && self.ast.ty(right).is_vector() {
            self.converted(left, self.ast.ty(right), place(inner[0], true));
        } else {
            self.expr(left, place(inner[0], true));
        }
        self.c.out.infix(op.symbol());
        self.right_operand(Some(op), left, right, place(inner[1], false));
    }

    fn right_operand(&mut self, op: Option<BinaryOp>, left: ExprId, right: ExprId, place: Level) {
        let ty = self.ast.ty(left);
        match op {
            Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => {
                self.converted(right, ty.with_scalar(Scalar::Uint), place)
            }
            Some(BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor) if ty.is_vector() => {
                self.converted(right, ty, place)
            }
            _ => self.expr(right, place),
        }
    }

    fn address_of(&mut self, variable: VarId) {
        if !self.is_pointer(variable) {
            self.c.out.char('&');
        }
        self.name_variable(variable);
    }

    fn user_call(&mut self, call: ExprId, function: FnId) {
        let ast = self.ast;
        self.c.out.word_and(self.c.names.function(ast, function), '(');
        for (index, argument) in ast[call].operands.iter().enumerate() {
            if index > 0 {
                self.c.out.comma();
            }
            match ast[*argument].kind {
                ExprKind::Variable(variable) if ast.operand_direction(call, index) != Direction::In => {
                    self.address_of(variable)
                }
                _ => self.expr(*argument, Level::ASSIGNMENT),
            }
        }
        for (index, global) in self.passed_globals(function).into_iter().enumerate() {
            if index + ast[call].operands.len() > 0 {
                self.c.out.comma();
            }
            if ast[global].qualifiers.storage == Storage::In {
                self.name_variable(global)
            } else {
                self.address_of(global)
            }
        }
        self.c.out.char(')');
    }
}
