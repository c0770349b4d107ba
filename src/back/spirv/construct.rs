//! Constructors and conversions.

use smallvec::SmallVec;
use spirv::Op as Opcode;

use super::module::{Id, Words};
use super::operator::{by_kind, opcode_of};
use super::writer::Writer;
use crate::ast::{BinaryOp, ExprId};
use crate::types::{Opaque, Scalar, Type, Value};

impl Writer<'_> {
    pub fn construct(&mut self, ty: Type, arguments: &[ExprId]) -> Id {
        let ast = self.ast;
        let Some(first) = arguments.first().copied() else { return self.zero(ty) };
        let from = ast.ty(first);
        let cast = match (from, ty) {
            (_, Type::Array(_) | Type::Struct(_)) => {
                let parts = self.values(arguments);
                return self.op(Opcode::CompositeConstruct, ty, &parts);
            }
            _ if from == ty && arguments.len() == 1 => return self.stored_value(first),
            _ if ty.is_generic() || arguments.iter().any(|argument| ast.ty(*argument).is_generic()) => {
                return self.construct_generic(ty, arguments);
            }
            (Type::Reference(_), Type::Scalar(_)) => Opcode::ConvertPtrToU,
            (Type::Scalar(_), Type::Reference(_)) => Opcode::ConvertUToPtr,
            (Type::Reference(_), _) | (_, Type::Reference(_)) => Opcode::Bitcast,
            (_, Type::Opaque(Opaque::AccelerationStructure)) => Opcode::ConvertUToAccelerationStructureKHR,
            (Type::Opaque(_), _) | (_, Type::Opaque(_)) => {
                self.refuse_bindless();
                return 0;
            }
            _ => return self.construct_numbers(ty, arguments),
        };
        let value = self.value(first);
        self.op(cast, ty, &[value])
    }

    fn construct_numbers(&mut self, ty: Type, arguments: &[ExprId]) -> Id {
        let ast = self.ast;
        let scalar = ty.component().unwrap_or(Scalar::Float);
        if let [only] = *arguments {
            let from = ast.ty(only);
            let value = self.stored_value(only);
            let converted = from.with_scalar(scalar);
            if converted == ty {
                return self.convert(value, from, scalar);
            }
            match (from, ty) {
                (Type::Scalar(_) | Type::Matrix(..), Type::Matrix(..)) => {
                    let value = self.convert(value, from, scalar);
                    return self.resize_matrix(value, converted, ty);
                }
                (Type::Scalar(_), _) => {
                    let value = self.convert(value, from, scalar);
                    return self.splat(value, converted, ty);
                }
                _ => return self.assemble(ty, &[(value, from)]),
            }
        }
        let parts: SmallVec<[(Id, Type); 4]> =
            arguments.iter().map(|argument| (self.value(*argument), ast.ty(*argument))).collect();
        self.assemble(ty, &parts)
    }

    /// A scalar, vector or matrix from the first components of these values.
    fn assemble(&mut self, ty: Type, parts: &[(Id, Type)]) -> Id {
        let scalar = ty.component().unwrap_or(Scalar::Float);
        let (columns, rows) = match ty {
            Type::Matrix(_, columns, rows) => (columns, rows),
            _ => (1, ty.width().unwrap_or(1)),
        };
        let mut vectors: SmallVec<[(Id, Type); 4]> = SmallVec::new();
        for (value, from) in parts.iter().copied() {
            match from {
                Type::Matrix(own, count, length) => {
                    let column = Type::Vector(own, length);
                    let needed = count.min((columns * rows).div_ceil(length));
                    vectors
                        .extend((0..needed.into()).map(|index| (self.extract(column, value, index), column)));
                }
                _ => vectors.push((value, from)),
            }
        }
        let (mut made, mut pieces, mut filled) = (Words::new(), Words::new(), 0);
        for (value, from) in vectors {
            let (width, mut used) = (from.width().unwrap_or(1), 0);
            while used < width && made.len() < columns.into() {
                // A specialised vector is made of scalars.
                let count = if self.specializing { 1 } else { (width - used).min(rows - filled) };
                let piece = self.shuffle(value, from, &[0, 1, 2, 3][used.into()..(used + count).into()]);
                pieces.push(self.convert(
                    piece,
                    Type::vector(from.component().unwrap_or(scalar), count),
                    scalar,
                ));
                (used, filled) = (used + count, filled + count);
                if filled == rows {
                    made.push(self.compose(Type::vector(scalar, rows), &pieces));
                    pieces.clear();
                    filled = 0;
                }
            }
        }
        self.compose(ty, &made)
    }

    /// A scalar, vector or matrix from its parts, or from itself.
    pub fn compose(&mut self, ty: Type, parts: &[Id]) -> Id {
        if let [whole] = parts { *whole } else { self.op(Opcode::CompositeConstruct, ty, parts) }
    }

    /// A matrix from a scalar, which fills its diagonal, or from another, which the identity completes.
    fn resize_matrix(&mut self, value: Id, from: Type, ty: Type) -> Id {
        let Type::Matrix(scalar, columns, rows) = ty else { return value };
        let component = Type::Scalar(scalar);
        let (known_columns, known_rows, diagonal) = match from {
            Type::Matrix(_, columns, rows) => (columns, rows, self.filled(component, Value::Int(1))),
            _ => (0, 0, value),
        };
        let known = Type::vector(scalar, known_rows.max(1));
        let make_column = |column: u8| {
            let old = (column < known_columns).then(|| self.extract(known, value, column.into()));
            if let Some(old) = old.filter(|_| rows <= known_rows) {
                return self.shuffle(old, known, &[0, 1, 2, 3][..rows.into()]);
            }
            let entry = |row: u8| match old {
                Some(old) if row < known_rows => self.extract(component, old, row.into()),
                _ if row == column => diagonal,
                _ => self.zero(component),
            };
            let entries: Words = (0..rows).map(entry).collect();
            self.compose(Type::Vector(scalar, rows), &entries)
        };
        let made: Words = (0..columns).map(make_column).collect();
        self.compose(ty, &made)
    }

    /// The same shape with other components.
    pub fn convert(&mut self, value: Id, ty: Type, to: Scalar) -> Id {
        let Some(from) = ty.component().filter(|from| *from != to) else { return value };
        let result = ty.with_scalar(to);
        if let Some(column) = self.ast.types.element(ty).filter(|_| ty.is_matrix()) {
            return self
                .by_column(result, [value], [ty], |writer, _, [value]| writer.convert(value, column, to));
        }
        if from.is_float() && to.is_float() {
            return self.op(Opcode::FConvert, result, &[value]);
        }
        // Nothing compares a small float, and the smallest convert only to other floats.
        if from.is_microscaling() || from.is_small_float() && to == Scalar::Bool {
            let wide = self.convert(value, ty, Scalar::Float);
            return self.convert(wide, ty.with_scalar(Scalar::Float), to);
        }
        if from.is_integer() && to.is_integer() && from.bits() != to.bits() {
            return self.resize_integer(value, ty, from, to);
        }
        self.compute_with(ty);
        let opcode = match (from, to) {
            (Scalar::Bool, _) => {
                let operands = [value, self.filled(result, Value::Int(1)), self.zero(result)];
                return self.op(Opcode::Select, result, &operands);
            }
            (_, Scalar::Bool) => {
                let zero = self.zero(ty);
                return self.op(opcode_of(BinaryOp::NotEqual, from), result, &[value, zero]);
            }
            _ if from.is_float() => by_kind(to, [Opcode::FConvert, Opcode::ConvertFToS, Opcode::ConvertFToU]),
            _ if to.is_float() => by_kind(from, [Opcode::FConvert, Opcode::ConvertSToF, Opcode::ConvertUToF]),
            _ => Opcode::Bitcast,
        };
        self.op(opcode, result, &[value])
    }

    /// The sign changes on the wider side, since the narrower may be a type that can only be stored.
    fn resize_integer(&mut self, value: Id, ty: Type, from: Scalar, to: Scalar) -> Id {
        let widens = to.bits() > from.bits();
        let signed = if widens { from.is_signed() } else { to.is_signed() };
        let before = self.convert(value, ty, Scalar::integer(signed, from.bits()));
        let resized = ty.with_scalar(Scalar::integer(signed, to.bits()));
        let after = if signed {
            self.op(Opcode::SConvert, resized, &[before])
        } else if self.specializing && self.module.minor < 4 {
            // `OpSpecConstantOp` has no `OpUConvert` before SPIR-V 1.4.
            let extended = self.op(Opcode::SConvert, resized, &[before]);
            let mask = self.filled(resized, Value::Uint(u64::MAX >> (64 - from.bits())));
            self.op(Opcode::BitwiseAnd, resized, &[extended, mask])
        } else {
            self.op(Opcode::UConvert, resized, &[before])
        };
        self.convert(after, resized, to)
    }
}
