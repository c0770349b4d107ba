//! Paths such as `v.field[i].xy`.

use super::int;
use crate::ast::{Ast, ExprId, ExprKind, Swizzle};
use crate::resolve::resolve;
use crate::types::{Scalar, Type};

/// Leaves at most one swizzle in a path, at its end.
pub(crate) fn merge_swizzles(ast: &mut Ast, start: ExprId) {
    let mut inner = start;
    while let Some(outer) = ast.selection_from(inner) {
        if let ExprKind::Swizzle(first) = ast[inner].kind {
            let (vector, lanes) = (ast[inner].operands[0], first.components());
            if let ExprKind::Swizzle(second) = ast[outer].kind {
                let merged: Vec<u8> =
                    second.components().iter().map(|lane| lanes[usize::from(*lane)]).collect();
                ast.rewrite_expr(outer, ExprKind::Swizzle(Swizzle::new(&merged)), &[vector]);
            } else if ast.ty(vector).is_vector() {
                let numbers: Vec<ExprId> = lanes.iter().map(|lane| int(ast, (*lane).into())).collect();
                let table = ast.construct(Type::vector(Scalar::Int, lanes.len() as u8), &numbers);
                let lane = ast.subscript(table, ast[outer].operands[1]);
                ast.rewrite_expr(outer, ExprKind::Index, &[vector, lane]);
            }
            resolve(ast);
        }
        inner = outer;
    }
}
