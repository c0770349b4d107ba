use Scalar::{Double, Float, Float16, Int, Int8, Int64, Uint, Uint64};

use super::*;
use crate::ast::BinaryOp;
use crate::builtins::{Op, OpFlags, all_functions};

fn of(ty: Type, numbers: &[f64]) -> Constant {
    let scalar = ty.scalar().unwrap();
    Constant { ty, components: numbers.iter().map(|number| Value::Float(*number).convert(scalar)).collect() }
}

fn vector(scalar: Scalar, numbers: &[f64]) -> Constant {
    of(Type::vector(scalar, numbers.len() as u8), numbers)
}

fn one(scalar: Scalar, number: f64) -> Constant {
    vector(scalar, &[number])
}

fn matrix(columns: u8, rows: u8, numbers: &[f64]) -> Constant {
    of(Type::Matrix(Float, columns, rows), numbers)
}

fn fold(kind: ExprKind, operands: &[Constant], result: Type) -> Option<Constant> {
    apply(&Types::default(), kind, &operands.iter().collect::<Vec<_>>(), result)
}

#[track_caller]
fn check(kind: ExprKind, operands: &[Constant], expected: Constant) {
    assert_eq!(fold(kind, operands, expected.ty), Some(expected), "{kind:?}");
}

#[test]
fn arithmetic_keeps_to_the_width_of_its_type() {
    for (op, scalar, left, right, expected) in [
        (BinaryOp::Add, Int, 2147483647.0, 1.0, -2147483648.0),
        (BinaryOp::Add, Int8, 100.0, 100.0, -56.0),
        (BinaryOp::Subtract, Uint, 0.0, 1.0, 4294967295.0),
        (BinaryOp::Multiply, Int64, 4294967296.0, 4294967296.0, 0.0),
        (BinaryOp::Divide, Int, -7.0, 2.0, -3.0),
        (BinaryOp::Divide, Uint64, 9223372036854775808.0, 2.0, 4611686018427387904.0),
        (BinaryOp::ShiftRight, Int, -8.0, 1.0, -4.0),
        (BinaryOp::ShiftRight, Uint, 4294967288.0, 1.0, 2147483644.0),
        (BinaryOp::ShiftLeft, Int, 1.0, 31.0, -2147483648.0),
        (BinaryOp::Add, Float, 16777216.0, 1.0, 16777216.0),
        (BinaryOp::Add, Double, 16777216.0, 1.0, 16777217.0),
        (BinaryOp::Add, Float16, 2048.0, 1.0, 2048.0),
    ] {
        check(ExprKind::Binary(op), &[one(scalar, left), one(scalar, right)], one(scalar, expected));
    }
}

#[test]
fn undefined_results_have_a_value_and_are_not_folded() {
    let types = Types::default();
    for (kind, operands, result) in [
        (ExprKind::Binary(BinaryOp::Divide), vec![one(Int, 1.0), one(Int, 0.0)], Type::INT),
        (ExprKind::Binary(BinaryOp::Divide), vec![one(Int, -2147483648.0), one(Int, -1.0)], Type::INT),
        (ExprKind::Binary(BinaryOp::Divide), vec![one(Float, 1.0), one(Float, 0.0)], Type::FLOAT),
        (ExprKind::Binary(BinaryOp::Remainder), vec![one(Int, -7.0), one(Int, 3.0)], Type::INT),
        (ExprKind::Binary(BinaryOp::ShiftLeft), vec![one(Int, 1.0), one(Int, 32.0)], Type::INT),
        (ExprKind::Construct(Type::UINT), vec![one(Float, -1.0)], Type::UINT),
        (ExprKind::Construct(Type::INT), vec![one(Float, 3e9)], Type::INT),
        (ExprKind::Index, vec![vector(Float, &[1.0, 2.0]), one(Int, 2.0)], Type::FLOAT),
        (ExprKind::Builtin(Op::Sqrt), vec![one(Float, -1.0)], Type::FLOAT),
        (ExprKind::Builtin(Op::Pow), vec![one(Float, -2.0), one(Float, 2.0)], Type::FLOAT),
        (ExprKind::Builtin(Op::IntBitsToFloat), vec![one(Int, 1.0)], Type::FLOAT),
    ] {
        assert_eq!(fold(kind, &operands, result), None, "{kind:?}");
        let folder = Folder::new(&types, result, 16).unwrap();
        assert!(folder.fold(kind, &operands.iter().collect::<Vec<_>>()).is_some(), "{kind:?}");
    }
}

#[test]
fn matrices_are_by_column() {
    let tall = || matrix(2, 3, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let wide = || matrix(3, 2, &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    let times = ExprKind::Binary(BinaryOp::Multiply);
    check(ExprKind::Builtin(Op::Transpose), &[tall()], wide());
    check(times, &[tall(), vector(Float, &[1.0, 10.0])], vector(Float, &[41.0, 52.0, 63.0]));
    check(times, &[vector(Float, &[1.0, 10.0, 100.0]), tall()], vector(Float, &[321.0, 654.0]));
    check(times, &[wide(), tall()], matrix(2, 2, &[14.0, 32.0, 32.0, 77.0]));
    check(ExprKind::Index, &[tall(), one(Int, 1.0)], vector(Float, &[4.0, 5.0, 6.0]));
    let factors = [vector(Float, &[1.0, 2.0, 3.0]), vector(Float, &[1.0, 10.0])];
    check(ExprKind::Builtin(Op::OuterProduct), &factors, matrix(2, 3, &[1.0, 2.0, 3.0, 10.0, 20.0, 30.0]));

    let square = || matrix(3, 3, &[1.0, 0.0, 5.0, 2.0, 1.0, 6.0, 3.0, 4.0, 0.0]);
    let inverse = matrix(3, 3, &[-24.0, 20.0, -5.0, 18.0, -15.0, 4.0, 5.0, -4.0, 1.0]);
    check(ExprKind::Builtin(Op::Determinant), &[square()], one(Float, 1.0));
    check(ExprKind::Builtin(Op::Inverse), &[square()], inverse);

    let construct = ExprKind::InitializerList;
    check(construct, &[one(Int, 2.0)], matrix(3, 2, &[2.0, 0.0, 0.0, 2.0, 0.0, 0.0]));
    check(construct, &[wide()], matrix(3, 3, &[1.0, 4.0, 0.0, 2.0, 5.0, 0.0, 3.0, 6.0, 1.0]));
    check(construct, &[tall()], vector(Int, &[1.0, 2.0, 3.0, 4.0]));
}

#[test]
fn functions_give_the_values_of_their_definitions() {
    let (f, i, u) = (|x| one(Float, x), |x| one(Int, x), |x: u32| one(Uint, x.into()));
    let v = |numbers: &[f64]| vector(Float, numbers);
    for (op, arguments, expected) in [
        (Op::Mod, vec![f(-1.0), f(3.0)], f(2.0)),
        (Op::RoundEven, vec![v(&[2.5, -3.5])], v(&[2.0, -4.0])),
        (Op::Step, vec![f(1.0), v(&[0.5, 1.0])], v(&[0.0, 1.0])),
        (Op::Smoothstep, vec![f(0.0), f(4.0), f(1.0)], f(0.15625)),
        (Op::Clamp, vec![vector(Int, &[-5.0, 9.0]), i(0.0), i(3.0)], vector(Int, &[0.0, 3.0])),
        (Op::Mix, vec![f(1.0), f(2.0), Constant::bool(true)], f(2.0)),
        (Op::Distance, vec![v(&[1.0, 1.0]), v(&[4.0, 5.0])], f(5.0)),
        (Op::Cross, vec![v(&[1.0, 2.0, 3.0]), v(&[4.0, 5.0, 6.0])], v(&[-3.0, 6.0, -3.0])),
        (Op::Reflect, vec![v(&[1.0, -1.0]), v(&[0.0, 1.0])], v(&[1.0, 1.0])),
        (Op::Ldexp, vec![v(&[0.5, 0.5]), vector(Int, &[3.0, -126.0])], v(&[4.0, 0.0])),
        (Op::FloatBitsToUint, vec![f(1.0)], u(0x3f80_0000)),
        (Op::PackHalf2x16, vec![v(&[1.0, -2.0])], u(0xc000_3c00)),
        (Op::PackSnorm4x8, vec![v(&[1.0, -1.0, 0.0, -7.0])], u(0x8100_817f)),
        (Op::UnpackSnorm2x16, vec![u(0x8000_7fff)], v(&[1.0, -1.0])),
        (Op::PackDouble2x32, vec![vector(Uint, &[0.0, f64::from(0x3ff0_0000)])], one(Double, 1.0)),
        (Op::Unpack8, vec![i(f64::from(0x01ff_0302))], vector(Int8, &[2.0, 3.0, -1.0, 1.0])),
        (Op::FindMSB, vec![vector(Int, &[0.0, -1.0, 5.0, -5.0])], vector(Int, &[-1.0, -1.0, 2.0, 2.0])),
        (Op::BitCount, vec![i(-1.0)], i(32.0)),
        (Op::BitfieldReverse, vec![u(1)], u(0x8000_0000)),
        (Op::BitfieldExtract, vec![i(f64::from(0xe0)), i(4.0), i(4.0)], i(-2.0)),
        (Op::BitfieldInsert, vec![u(0xffff), u(0x12), i(4.0), i(4.0)], u(0xff2f)),
    ] {
        check(ExprKind::Builtin(op), &arguments, expected);
    }
}

#[test]
fn every_overload_that_the_table_calls_constant_has_a_value() {
    let mut types = Types::default();
    for row in all_functions().filter(|row| row.op.flags().contains(OpFlags::FOLDS)) {
        for signature in row.signatures(&mut types) {
            let filled = |ty: &Type| of(*ty, &vec![1.0; types.component_count(*ty)]);
            let arguments: Vec<_> = signature.parameters.iter().map(filled).collect();
            let folder = Folder::new(&types, signature.result, 16).unwrap();
            let value = folder.fold(ExprKind::Builtin(row.op), &arguments.iter().collect::<Vec<_>>());
            assert!(value.is_some(), "{signature:?}");
        }
    }
}
