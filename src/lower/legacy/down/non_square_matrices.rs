//! Keeps a matrix that is not square in the corner of one that is.
//!
//! ```glsl
//! uniform mat3x2 warp;                                 // before
//! uv = warp * point + warp[2];
//!
//! uniform mat3 warp;                                   // after
//! uv = mat3x2_times_vec3(warp, point) + warp[2].xy;
//! ```
//!
//! The padding may hold anything. Operations by component carry it along, and the rest do not read it.

use itertools::Itertools;
use smallvec::SmallVec;

use super::comparison::compare_parts;
use super::matrix_constructors::constructor;
use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;
use crate::lower::retype::retype;
use crate::types::Value;

fn is_non_square(ty: Type) -> bool {
    matches!(ty, Type::Matrix(Scalar::Float, columns, rows) if columns != rows)
}

pub(super) fn padded(ty: Type) -> Type {
    match ty {
        Type::Matrix(Scalar::Float, columns, rows) => {
            Type::Matrix(Scalar::Float, columns.max(rows), columns.max(rows))
        }
        other => other,
    }
}

pub(crate) fn pad_matrices(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let touches = |ast: &Ast, expr: ExprId| {
        let holds = |part: &ExprId| ast.types.contains(ast.ty(*part), &is_non_square);
        !ast[expr].operands.is_empty() && ast[expr].operands.iter().chain([&expr]).any(holds)
    };
    rewrite_exprs(ast, |ast, _, expr| touches(ast, expr), |ast, _, expr| prepare(ast, expr));
    let mut found: Vec<(UnitId, ExprId, Type, SmallVec<[Type; 4]>)> = Vec::new();
    for unit in ast.unit_ids() {
        found.extend(
            find_exprs(ast, unit, |expr| touches(ast, expr))
                .into_iter()
                .map(|it| (unit, it, ast.ty(it), operand_types(ast, it))),
        );
    }
    let pad = |ast: &mut Ast, ty: Type| with_innermost(ast, ty, padded(ast.types.innermost(ty)));
    retype(ast, to, pad, |ast, constant| {
        let mut components = SmallVec::new();
        pad_values(ast, constant.ty, &mut constant.components.iter().copied(), &mut components);
        Some(Constant { ty: constant.ty, components })
    });
    // Functions first: adding one runs the resolver, which must not see the tree half changed.
    let mut polyfills = Polyfills::default();
    let helpers: Vec<Option<FnId>> = (found.iter())
        .map(|(unit, expr, ty, operands)| {
            helper(ast, ast[*expr].kind, *ty, operands).map(|text| polyfills.define(ast, *unit, text))
        })
        .collect();
    for ((_, expr, _, operands), helper) in found.into_iter().zip(helpers) {
        match (helper, ast[expr].kind, operands[0]) {
            (Some(function), ..) => change_kind(ast, expr, ExprKind::Call(function)),
            (None, ExprKind::Index, Type::Matrix(_, columns, rows)) if rows < columns => {
                trim_column(ast, expr, rows)
            }
            _ => {}
        }
    }
    Changes::TYPES
}

/// Leaves only operations that [`helper`] knows.
fn prepare(ast: &mut Ast, expr: ExprId) -> bool {
    let [first, last] = [ast[expr].operands.first(), ast[expr].operands.last()]
        .map(|it| it.map_or(Type::Void, |it| ast.ty(*it)));
    if fold(ast, expr) {
        return true;
    }
    match ast[expr].kind {
        ExprKind::Assign(Some(BinaryOp::Multiply)) if last.is_matrix() => {
            expand_compound(ast, expr, BinaryOp::Multiply)
        }
        ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual)) if !first.is_matrix() => {
            compare_parts(ast, expr, op)
        }
        _ => return false,
    }
    true
}

fn pad_values(ast: &Ast, ty: Type, old: &mut dyn Iterator<Item = Value>, new: &mut SmallVec<[Value; 1]>) {
    match (ty, padded(ty)) {
        (Type::Matrix(_, columns, rows), Type::Matrix(_, width, height)) => {
            for (column, row) in (0..width).cartesian_product(0..height) {
                new.extend(if column < columns && row < rows { old.next() } else { Some(Value::Float(0.0)) });
            }
        }
        (Type::Array(_) | Type::Struct(_), _) => {
            part_types(ast, ty).into_iter().for_each(|part| pad_values(ast, part, old, new))
        }
        _ => new.extend(old.take(ast.types.component_count(ty))),
    }
}

fn trim_column(ast: &mut Ast, column: ExprId, rows: u8) {
    if ast.whole_path(column) == column {
        ast.wrap_expr(column, |ast, column| ast.swizzle(column, &[0, 1, 2][..rows.into()]));
    }
    ast[column].ty = ast.types.element(ast.ty(ast[column].operands[0]));
}

/// The text of a function that does an operation which would read the padding.
fn helper(ast: &Ast, kind: ExprKind, result: Type, operands: &[Type]) -> Option<String> {
    let column = |name: &str, index: u8, rows: u8| format!("{name}[{index}].{}", &"xyzw"[..rows.into()]);
    let letter = |index: u8| char::from(b"xyzw"[usize::from(index)]);
    let weigh = |columns: u8, rows: u8, by: &str| {
        (0..columns).map(|k| format!("{} * {by}.{}", column("a", k, rows), letter(k))).join(" + ")
    };
    let from_columns = |each: &dyn Fn(u8) -> String| {
        let (Type::Matrix(_, columns, rows), Type::Matrix(_, size, _)) = (result, padded(result)) else {
            return String::new();
        };
        let pad = |index| {
            if index < columns {
                each(index) + &", 0.0".repeat((size - rows).into())
            } else {
                format!("vec{size}(0.0)")
            }
        };
        format!("mat{size}({})", (0..size).map(pad).join(", "))
    };
    let (verb, value) = match (kind, operands) {
        (ExprKind::Construct(_), [Type::Scalar(_)]) => return None,
        (ExprKind::Construct(_), _) if result.scalar().is_some() => {
            return Some(constructor(ast, result, operands));
        }
        (ExprKind::Binary(BinaryOp::Multiply), &[Type::Matrix(_, columns, rows), Type::Vector(..)]) => {
            ("times", weigh(columns, rows, "b"))
        }
        (ExprKind::Binary(BinaryOp::Multiply), &[Type::Vector(..), Type::Matrix(_, columns, rows)]) => (
            "times",
            format!(
                "vec{columns}({})",
                (0..columns).map(|k| format!("dot(a, {})", column("b", k, rows))).join(", ")
            ),
        ),
        (ExprKind::Binary(BinaryOp::Multiply), &[Type::Matrix(_, columns, rows), Type::Matrix(..)]) => {
            ("times", from_columns(&|k| weigh(columns, rows, &format!("b[{k}]"))))
        }
        (ExprKind::Builtin(Op::OuterProduct), _) => {
            ("outer", from_columns(&|k| format!("a * b.{}", letter(k))))
        }
        (
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual)),
            &[Type::Matrix(_, columns, rows), _],
        ) => {
            let mut tests = (0..columns)
                .map(|k| format!("{} {} {}", column("a", k, rows), op.symbol(), column("b", k, rows)));
            if op == BinaryOp::Equal {
                ("equals", tests.join(" && "))
            } else {
                ("differs_from", tests.join(" || "))
            }
        }
        _ => return None,
    };
    let [ty, first, second] = [result, operands[0], operands[1]].map(|ty| ast.type_name(padded(ty)));
    let name = format!("{}_{verb}_{}", ast.type_name(operands[0]), ast.type_name(operands[1]));
    Some(format!("{ty} {name}({first} a, {second} b) {{ return {value}; }}"))
}
