//! Expressions: the order of evaluation, assignments, and the operators that skip an operand.

use spirv::{Op as Opcode, StorageClass};

use super::module::{Id, Words};
use super::place::Source;
use super::writer::Writer;
use crate::analysis::properties::AccessOrder;
use crate::ast::{BinaryOp, Constness, ExprId, ExprKind, Hints, UnaryOp};
use crate::builtins::OpFlags;
use crate::language::Extension;
use crate::support::deeper;
use crate::types::{ArraySize, Constant, Precision, Scalar, Storage, Type, Value};

/// The most nodes that are evaluated for nothing, to save a branch.
const SPECULATED_NODES: usize = 8;

impl Writer<'_> {
    /// The value of an expression. That of a `void` one means nothing.
    #[inline]
    pub fn value(&mut self, expr: ExprId) -> Id {
        let value = self.stored_value(expr);
        self.compute_with(self.ast.ty(expr));
        value
    }

    /// The value of an expression, with a scalar repeated to the size of `like`.
    pub fn widened(&mut self, expr: ExprId, like: Type) -> Id {
        let ty = self.ast.ty(expr);
        match (ty, like, self.ast.constant(expr)) {
            (Type::Scalar(scalar), Type::Vector(..), Some(constant)) if constant.is_finite() => {
                self.filled(like.with_scalar(scalar), constant.components[0])
            }
            _ => {
                let value = self.value(expr);
                self.widen(value, ty, like)
            }
        }
    }

    pub fn values(&mut self, exprs: &[ExprId]) -> Words {
        let mut values = Words::new();
        exprs.iter().for_each(|expr| values.push(self.value(*expr)));
        values
    }

    /// As [`Writer::value`], for a value that is only stored or converted to another width.
    pub fn stored_value(&mut self, expr: ExprId) -> Id {
        let ast = self.ast;
        let node = &ast[expr];
        match node.kind {
            ExprKind::Constant(constant) => return self.stored_constant(&ast[constant]),
            ExprKind::Variable(_) => {}
            _ => {
                if let Some(constant) = self.folded(expr) {
                    return self.stored_constant(&constant);
                }
            }
        }
        let outer = (self.origin, self.precise);
        if !node.origin.is_none() {
            self.origin = node.origin;
        }
        self.precise = ast.is_precise(expr);
        self.fresh = 0;
        let beside = std::mem::take(&mut self.unqualified);
        let value =
            if node.operands.is_empty() { self.evaluate(expr) } else { deeper(|| self.evaluate(expr)) };
        if node.precision.is_some()
            && std::mem::take(&mut self.fresh) == value
            && value != 0
            && self.may_relax(expr)
        {
            self.relax(value, None, ast.ty(expr), node.precision);
        }
        let is_number = || ast.ty(expr).component().is_some_and(|scalar| scalar != Scalar::Bool);
        self.unqualified |=
            beside || node.precision.is_none() && node.constness == Constness::Runtime && is_number();
        (self.origin, self.precise, self.fresh) = (outer.0, outer.1, 0);
        value
    }

    /// A relaxed instruction may also lose the precision of its operands, which `bitCount` must not.
    fn may_relax(&self, expr: ExprId) -> bool {
        let ast = self.ast;
        match ast[expr].kind {
            _ if self.unqualified => false,
            ExprKind::Builtin(op) if !op.flags().contains(OpFlags::READS_TEXTURE) => {
                ast[expr].operands.iter().all(|operand| ast[*operand].precision != Some(Precision::High))
            }
            _ => true,
        }
    }

    /// A shader that may only store narrow types has no constants of them, so it converts wide ones.
    fn stored_constant(&mut self, constant: &Constant) -> Id {
        let Some(scalar) =
            constant.ty.component().filter(|scalar| scalar.bits() < 32 && !scalar.is_small_float())
        else {
            return self.constant(constant);
        };
        let (wide, arithmetic) = match scalar {
            Scalar::Float16 => (Scalar::Float, Extension::EXT_shader_explicit_arithmetic_types_float16),
            Scalar::Int16 | Scalar::Uint16 => {
                (Scalar::Int, Extension::EXT_shader_explicit_arithmetic_types_int16)
            }
            _ => (Scalar::Int, Extension::EXT_shader_explicit_arithmetic_types_int8),
        };
        if self.specializing || self.ast[self.unit].language.extensions.contains(arithmetic) {
            return self.constant(constant);
        }
        let ty = constant.ty.with_scalar(if scalar.is_unsigned() { Scalar::Uint } else { wide });
        let widened = self.constant(&Constant { ty, components: constant.components.clone() });
        self.convert(widened, ty, scalar)
    }

    fn evaluate(&mut self, expr: ExprId) -> Id {
        let ast = self.ast;
        let (ty, operands) = (ast.ty(expr), &ast[expr].operands[..]);
        match (ast[expr].kind, operands) {
            (ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Swizzle(_) | ExprKind::Index, _) => {
                let source = self.source(expr);
                self.read(source)
            }
            (ExprKind::Binary(op), &[left, right]) if op.short_circuits() && !self.may_speculate(right) => {
                self.short_circuit(op, left, right)
            }
            (ExprKind::Binary(op), &[left, right]) => {
                let values = [self.value(left), self.value(right)];
                self.binary(op, values, [ast.ty(left), ast.ty(right)], ty)
            }
            (ExprKind::Assign(op), &[target, value]) => self.assign(op, target, value),
            (ExprKind::Unary(op), &[operand]) if op.writes() => self.increment(op, operand),
            (ExprKind::Unary(op), &[operand]) => {
                let value = self.value(operand);
                self.unary(op, value, ty)
            }
            (ExprKind::Builtin(op), _) => self.builtin(op, expr),
            (ExprKind::Construct(_) | ExprKind::Convert(_), _) => self.construct(ty, operands),
            (ExprKind::Call(function), _) => self.call(expr, function),
            (ExprKind::Select, &[condition, then, otherwise]) => {
                self.conditional(ty, condition, then, otherwise)
            }
            (ExprKind::Sequence, _) => operands.iter().fold(0, |_, operand| self.stored_value(*operand)),
            (ExprKind::Length, &[array]) => self.length(array),
            (ExprKind::Callback(function), _) => self.function_id(function),
            (ExprKind::String(text), _) => self.string(&ast.names[text]),
            _ => unreachable!("a lowered tree has no such expression"),
        }
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> Id {
        let mut place = self.place(target);
        let mut result = self.stored_value(value);
        if let Some(op) = op {
            let types = [self.ast.ty(target), self.ast.ty(value)];
            self.compute_with(types[1]);
            let old = self.load(&mut place);
            result = self.binary(op, [old, result], types, types[0]);
        }
        self.store(&mut place, result);
        result
    }

    fn increment(&mut self, op: UnaryOp, operand: ExprId) -> Id {
        let ty = self.ast.ty(operand);
        let mut place = self.place(operand);
        let old = self.load(&mut place);
        let one_type = if ty.is_matrix() { self.ast.types.element(ty).unwrap_or(ty) } else { ty };
        let one = self.filled(one_type, Value::Int(1));
        let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let new = self.binary(
            if rises { BinaryOp::Add } else { BinaryOp::Subtract },
            [old, one],
            [ty, one_type],
            ty,
        );
        self.store(&mut place, new);
        if op.is_postfix() { old } else { new }
    }

    /// Whether an operand is small, and harmless to evaluate where the source would not.
    fn may_speculate(&self, expr: ExprId) -> bool {
        let ast = self.ast;
        let is_harmless = |part: ExprId| match ast[part].kind {
            ExprKind::Constant(_) | ExprKind::Swizzle(_) | ExprKind::Construct(_) | ExprKind::Convert(_) => {
                true
            }
            _ if ast.step_order(part) == AccessOrder::Volatile => false,
            ExprKind::Variable(variable) => ast[variable].qualifiers.storage != Storage::Buffer,
            ExprKind::Field(_) => matches!(ast.ty(ast[part].operands[0]), Type::Struct(_)),
            ExprKind::Unary(op) => !op.writes(),
            ExprKind::Binary(op) => !matches!(op, BinaryOp::Divide | BinaryOp::Remainder),
            _ => false,
        };
        self.specializing
            || ast
                .subexpressions(expr)
                .enumerate()
                .all(|(count, part)| count < SPECULATED_NODES && is_harmless(part))
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        let first = self.value(left);
        let undecided =
            if op == BinaryOp::And { first } else { self.op(Opcode::LogicalNot, Type::BOOL, &[first]) };
        let merge = self.module.id();
        let decided_in = self.choose(undecided, merge, merge, Hints::empty());
        let second = self.value(right);
        let evaluated_in = self.end_block(Opcode::Branch, &[merge]);
        self.start_block(merge);
        self.op(Opcode::Phi, Type::BOOL, &[first, decided_in, second, evaluated_in])
    }

    fn conditional(&mut self, ty: Type, condition: ExprId, then: ExprId, otherwise: ExprId) -> Id {
        let condition = self.value(condition);
        if ty.width().is_some() && self.may_speculate(then) && self.may_speculate(otherwise) {
            let condition = self.splat(condition, Type::BOOL, ty.with_scalar(Scalar::Bool));
            let operands = [condition, self.value(then), self.value(otherwise)];
            return self.op(Opcode::Select, ty, &operands);
        }
        if self.ast.types.innermost(ty).is_opaque() {
            self.refuse_bindless();
        }
        let (other, merge) = (self.module.id(), self.module.id());
        self.choose(condition, other, merge, Hints::empty());
        let (first, first_in) = (self.value(then), self.end_block(Opcode::Branch, &[merge]));
        self.start_block(other);
        let (second, second_in) = (self.value(otherwise), self.end_block(Opcode::Branch, &[merge]));
        self.start_block(merge);
        if ty == Type::Void { 0 } else { self.op(Opcode::Phi, ty, &[first, first_in, second, second_in]) }
    }

    fn is_heap_block(&self, expr: ExprId) -> bool {
        matches!(self.ast[expr].kind, ExprKind::Variable(variable) if self.is_in_heap(variable))
    }

    fn length(&mut self, array: ExprId) -> Id {
        let ast = self.ast;
        let ty = ast.ty(array);
        let Some(size) = ast.types.outer_size(ty) else {
            if ast.has_side_effects(array) {
                self.source(array);
            }
            let matrix = self.ty(ty);
            let length = self.op(Opcode::CooperativeMatrixLengthKHR, Type::UINT, &[matrix]);
            return self.convert(length, Type::UINT, Scalar::Int);
        };
        let length = match (size, ast[array].kind) {
            (ArraySize::Runtime, ExprKind::Field(member)) if !self.is_heap_block(ast[array].operands[0]) => {
                let Source::Place(mut block) = self.container(ast[array].operands[0]) else { return 0 };
                let Type::Struct(id) = block.ty else { return 0 };
                if block.class == StorageClass::PhysicalStorageBuffer {
                    self.refuse("the length of an array behind a reference", "keep the count in the block");
                }
                let operands = [self.pointer(&mut block), self.slot(id, block.form, member).index];
                self.op(Opcode::ArrayLength, Type::UINT, &operands)
            }
            (ArraySize::Runtime, _) => {
                self.refuse(
                    "the length of an array of resources with no size",
                    "pass the count in a uniform",
                );
                0
            }
            (ArraySize::Specialized { expression, .. }, _) => {
                if !self.specializing
                    && ast[array].constness == Constness::Runtime
                    && ast.has_side_effects(array)
                {
                    self.source(array);
                }
                let length = self.array_length(size).unwrap_or(0);
                return self.convert(
                    length,
                    ast.ty(ast.size_expressions[expression.0 as usize]),
                    Scalar::Int,
                );
            }
            _ => {
                self.source(array);
                return self.int(ast.types.length(ty).unwrap_or(1) as i32);
            }
        };
        self.convert(length, Type::UINT, Scalar::Int)
    }
}
