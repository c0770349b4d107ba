//! Spells out a constructor that takes a matrix, for GLSL 1.10 and for matrices that are padded.
//!
//! ```glsl
//! mat3 rotation = mat3(model);                                     // before
//!
//! mat3 to_mat3(mat4 a) { return mat3(a[0].x, a[0].y, ...); }       // after
//! mat3 rotation = to_mat3(model);
//! ```

use itertools::Itertools;

use super::non_square_matrices::padded;
use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;

pub(crate) fn spell_matrix_constructors(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let mut polyfills = Polyfills::default();
    let picks = |ast: &Ast, _, expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Construct(Type::Matrix(..)))
            && operand_types(ast, expr).iter().any(|ty| ty.is_matrix())
    };
    rewrite_exprs(ast, picks, |ast, unit, expr| {
        if !fold(ast, expr) {
            let text = constructor(ast, ast.ty(expr), &operand_types(ast, expr));
            let function = polyfills.define(ast, unit, text);
            change_kind(ast, expr, ExprKind::Call(function));
        }
        true
    })
}

/// A function that does what `result(arguments)` does, on padded matrices.
pub(super) fn constructor(ast: &Ast, result: Type, arguments: &[Type]) -> String {
    let component = |index: usize, ty: Type, column: u8, row: u8| {
        let letter = char::from(b"xyzw"[usize::from(row)]);
        match ty {
            Type::Matrix(..) => format!("m{index}[{column}].{letter}"),
            Type::Vector(..) => format!("m{index}.{letter}"),
            _ => format!("m{index}"),
        }
    };
    let shape = |ty: Type| {
        if let Type::Matrix(_, columns, rows) = ty { (columns, rows) } else { (1, ty.width().unwrap_or(1)) }
    };
    let cells = |ty: Type| (0..shape(ty).0).cartesian_product(0..shape(ty).1);
    let mut given = (arguments.iter().enumerate())
        .flat_map(|(index, ty)| cells(*ty).map(move |(column, row)| (index, *ty, column, row)));
    let mut values = cells(padded(result)).map(|(column, row)| {
        let is_in = |ty: Type| column < shape(ty).0 && row < shape(ty).1;
        match arguments {
            _ if !is_in(result) => "0.0".to_owned(),
            [source @ Type::Matrix(..)] if result.is_matrix() && is_in(*source) => {
                component(0, *source, column, row)
            }
            [Type::Matrix(..)] if result.is_matrix() => format!("{}.0", u8::from(column == row)),
            _ => given
                .next()
                .map(|(index, ty, column, row)| component(index, ty, column, row))
                .unwrap_or_default(),
        }
    });
    let parameters = arguments
        .iter()
        .enumerate()
        .map(|(index, ty)| format!("{} m{index}", ast.type_name(padded(*ty))))
        .join(", ");
    let (name, ty) = (ast.type_name(result), ast.type_name(padded(result)));
    format!("{ty} to_{name}({parameters}) {{ return {ty}({}); }}", values.join(", "))
}
