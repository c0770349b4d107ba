//! Operators, on values that have been evaluated.

use spirv::Op as Opcode;

use super::module::{Id, Words};
use super::writer::Writer;
use crate::ast::{BinaryOp, UnaryOp};
use crate::support::deeper;
use crate::types::{Scalar, StructId, Type, Value};

const ADDRESS: Type = Type::Scalar(Scalar::Uint64);

/// The one of `[float, signed, unsigned]` for a scalar. A `bool` takes the last.
pub(super) fn by_kind<T: Copy>(scalar: Scalar, choices: [T; 3]) -> T {
    choices[if scalar.is_float() { 0 } else { 2 - usize::from(scalar.is_signed()) }]
}

/// The instruction that applies an operator component by component.
pub(super) fn opcode_of(op: BinaryOp, scalar: Scalar) -> Opcode {
    use Opcode::*;
    let choices = match op {
        BinaryOp::Multiply => [FMul, IMul, IMul],
        BinaryOp::Divide => [FDiv, SDiv, UDiv],
        BinaryOp::Remainder => [FMod, SRem, UMod],
        BinaryOp::Add => [FAdd, IAdd, IAdd],
        BinaryOp::Subtract => [FSub, ISub, ISub],
        BinaryOp::ShiftLeft => [ShiftLeftLogical; 3],
        BinaryOp::ShiftRight => [ShiftRightLogical, ShiftRightArithmetic, ShiftRightLogical],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan],
        BinaryOp::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual],
        BinaryOp::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual],
        BinaryOp::Equal if scalar == Scalar::Bool => [LogicalEqual; 3],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual],
        BinaryOp::NotEqual | BinaryOp::Xor if scalar == Scalar::Bool => [LogicalNotEqual; 3],
        BinaryOp::NotEqual | BinaryOp::Xor => [FUnordNotEqual, INotEqual, INotEqual],
        BinaryOp::BitAnd => [BitwiseAnd; 3],
        BinaryOp::BitXor => [BitwiseXor; 3],
        BinaryOp::BitOr => [BitwiseOr; 3],
        BinaryOp::And => [LogicalAnd; 3],
        BinaryOp::Or => [LogicalOr; 3],
    };
    by_kind(scalar, choices)
}

impl Writer<'_> {
    pub fn unary(&mut self, op: UnaryOp, value: Id, ty: Type) -> Id {
        let opcode = match op {
            UnaryOp::Negate if ty.is_matrix() => {
                return self
                    .by_column(ty, [value], [ty], |writer, column, [value]| writer.unary(op, value, column));
            }
            UnaryOp::Negate if ty.component().is_some_and(Scalar::is_float) => Opcode::FNegate,
            UnaryOp::Negate => Opcode::SNegate,
            UnaryOp::Not => Opcode::LogicalNot,
            UnaryOp::BitNot => Opcode::Not,
            _ => return value,
        };
        self.arithmetic(opcode, ty, &[value])
    }

    pub fn binary(&mut self, op: BinaryOp, values: [Id; 2], types: [Type; 2], result: Type) -> Id {
        use Type::{Matrix, Reference, Vector};
        let [left, right] = values;
        let product = match (op, types) {
            (BinaryOp::Equal | BinaryOp::NotEqual, [ty, _]) => return self.equality(op, values, ty),
            (_, [Reference(block), Reference(_)]) => return self.reference_distance(values, block, result),
            (_, [Reference(block), count]) => {
                return self.advance_reference(opcode_of(op, Scalar::Int), left, block, right, count);
            }
            (_, [count, Reference(block)]) => {
                return self.advance_reference(Opcode::IAdd, right, block, left, count);
            }
            (BinaryOp::Multiply, [matrix, Type::Scalar(_)]) if matrix.is_cooperative_matrix() => {
                Some((Opcode::MatrixTimesScalar, values))
            }
            (BinaryOp::Multiply, [Type::Scalar(_), matrix]) if matrix.is_cooperative_matrix() => {
                Some((Opcode::MatrixTimesScalar, [right, left]))
            }
            (BinaryOp::Multiply, _) if result.component().is_some_and(Scalar::is_float) => match types {
                [Matrix(..), Matrix(..)] => Some((Opcode::MatrixTimesMatrix, values)),
                [Matrix(..), Vector(..)] => Some((Opcode::MatrixTimesVector, values)),
                [Vector(..), Matrix(..)] => Some((Opcode::VectorTimesMatrix, values)),
                [Matrix(..), Type::Scalar(_)] => Some((Opcode::MatrixTimesScalar, values)),
                [Type::Scalar(_), Matrix(..)] => Some((Opcode::MatrixTimesScalar, [right, left])),
                [Vector(..), Type::Scalar(_)] => Some((Opcode::VectorTimesScalar, values)),
                [Type::Scalar(_), Vector(..)] => Some((Opcode::VectorTimesScalar, [right, left])),
                _ => None,
            },
            _ => None,
        };
        match product {
            Some((opcode, operands)) => self.arithmetic(opcode, result, &operands),
            None => self.by_component(op, values, types, result),
        }
    }

    pub fn by_component(&mut self, op: BinaryOp, values: [Id; 2], types: [Type; 2], result: Type) -> Id {
        let opcode = opcode_of(op, types[0].component().unwrap_or(Scalar::Int));
        if result.is_matrix() {
            return self.by_column(result, values, types, |writer, column, values| {
                writer.arithmetic(opcode, column, &values)
            });
        }
        let operands = [0, 1].map(|side| self.widen(values[side], types[side], result));
        self.arithmetic(opcode, result, &operands)
    }

    /// A matrix, each column made from the same column of the operands. One that is no matrix serves them all.
    pub fn by_column<const N: usize>(
        &mut self,
        result: Type,
        values: [Id; N],
        types: [Type; N],
        mut make: impl FnMut(&mut Self, Type, [Id; N]) -> Id,
    ) -> Id {
        let Type::Matrix(scalar, count, rows) = result else { return 0 };
        let column = Type::Vector(scalar, rows);
        let shared: [Id; N] = std::array::from_fn(|index| self.widen(values[index], types[index], column));
        let make_column = |at: u32| {
            let operands = std::array::from_fn(|index| match self.ast.types.element(types[index]) {
                Some(own) if types[index].is_matrix() => self.extract(own, values[index], at),
                _ => shared[index],
            });
            make(self, column, operands)
        };
        let columns: Words = (0..count.into()).map(make_column).collect();
        self.op(Opcode::CompositeConstruct, result, &columns)
    }

    /// A scalar repeated to the size of `like`. Anything else stays as it is.
    pub fn widen(&mut self, value: Id, ty: Type, like: Type) -> Id {
        match (ty, like) {
            (Type::Scalar(scalar), Type::Vector(..)) => self.splat(value, ty, like.with_scalar(scalar)),
            (Type::Scalar(scalar), Type::Generic(..)) => self.replicate(value, like.with_scalar(scalar)),
            _ => value,
        }
    }

    pub fn splat(&mut self, value: Id, ty: Type, result: Type) -> Id {
        match result {
            Type::Vector(_, size) if ty != result => {
                self.op(Opcode::CompositeConstruct, result, &[value; 4][..size.into()])
            }
            _ => value,
        }
    }

    /// `==` or `!=`, of any type.
    fn equality(&mut self, op: BinaryOp, values: [Id; 2], ty: Type) -> Id {
        let (combine, reduce) = if op == BinaryOp::Equal {
            (Opcode::LogicalAnd, Opcode::All)
        } else {
            (Opcode::LogicalOr, Opcode::Any)
        };
        let types = &self.ast.types;
        if let Some(scalar) = ty.component().filter(|_| !ty.is_matrix()) {
            let each = self.op(opcode_of(op, scalar), ty.with_scalar(Scalar::Bool), &values);
            return if ty.is_scalar() { each } else { self.op(reduce, Type::BOOL, &[each]) };
        }
        if let Type::Reference(_) = ty {
            let addresses = values.map(|value| self.op(Opcode::ConvertPtrToU, ADDRESS, &[value]));
            return self.equality(op, addresses, ADDRESS);
        }
        let neutral = |writer: &mut Self| writer.filled(Type::BOOL, Value::Bool(op == BinaryOp::Equal));
        if let Some(size) = self.looped_size(ty) {
            let (arrays, start) = (values.map(|value| self.spill(value, ty)), neutral(self));
            let mut so_far = self.spill(start, Type::BOOL);
            self.for_each_index(size, |writer, index| {
                let elements = arrays.map(|array| {
                    let mut element = writer.element(array, index);
                    writer.load(&mut element)
                });
                let operands = [
                    writer.equality(op, elements, types.element(ty).unwrap_or(ty)),
                    writer.load(&mut so_far),
                ];
                let combined = writer.op(combine, Type::BOOL, &operands);
                writer.store(&mut so_far, combined);
            });
            return self.load(&mut so_far);
        }
        let mut so_far = None;
        for index in 0..self.part_count(ty) {
            let part = match ty {
                Type::Struct(id) => types[id].members[index as usize].ty,
                _ => types.element(ty).unwrap_or(ty),
            };
            let parts = values.map(|value| self.extract(part, value, index));
            let this = deeper(|| self.equality(op, parts, part));
            so_far = Some(so_far.map_or(this, |so_far| self.op(combine, Type::BOOL, &[so_far, this])));
        }
        so_far.unwrap_or_else(|| neutral(self))
    }

    /// The bytes from one block to the next, for arithmetic on references.
    fn reference_stride(&mut self, block: StructId, ty: Type) -> Id {
        self.filled(ty, Value::Uint(self.ast.types.reference_stride(block)))
    }

    pub fn advance_reference(
        &mut self,
        opcode: Opcode,
        pointer: Id,
        block: StructId,
        count: Id,
        count_type: Type,
    ) -> Id {
        let address = self.op(Opcode::ConvertPtrToU, ADDRESS, &[pointer]);
        let factors =
            [self.convert(count, count_type, Scalar::Uint64), self.reference_stride(block, ADDRESS)];
        let bytes = self.op(Opcode::IMul, ADDRESS, &factors);
        let moved = self.op(opcode, ADDRESS, &[address, bytes]);
        self.op(Opcode::ConvertUToPtr, Type::Reference(block), &[moved])
    }

    fn reference_distance(&mut self, pointers: [Id; 2], block: StructId, result: Type) -> Id {
        let addresses = pointers.map(|pointer| self.op(Opcode::ConvertPtrToU, ADDRESS, &[pointer]));
        let operands = [self.op(Opcode::ISub, result, &addresses), self.reference_stride(block, result)];
        self.op(Opcode::SDiv, result, &operands)
    }
}
