//! Leaves only the constructors that every language has: a conversion of one value to the same shape, a vector
//! of one scalar or of exactly its components, and a matrix of its columns.
//!
//! ```glsl
//! vec3(color);   vec2(i, 0.5);          mat2(model);                        // before
//! color.xyz;     vec2(float(i), 0.5);   mat2(model[0].xy, model[1].xy);     // after
//! ```

use crate::lower::prelude::*;
use crate::types::Value;

pub(crate) fn spell_constructors(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    rewrite_rare(ast, is_irregular, |ast, expr| {
        if !fold(ast, expr) {
            match ast.ty(expr) {
                Type::Matrix(scalar, columns, rows) => matrix(ast, expr, scalar, columns, rows),
                ty => vector(ast, expr, ty),
            }
        }
        true
    })
}

fn is_irregular(ast: &Ast, expr: ExprId) -> bool {
    let (ExprKind::Construct(ty) | ExprKind::Convert(ty)) = ast[expr].kind else { return false };
    let types = || ast[expr].operands.iter().map(|operand| ast.ty(*operand));
    if ty.scalar().is_none() || types().any(|it| it.scalar().is_none()) {
        return false;
    }
    match (ty, ast[expr].operands.len()) {
        (_, 0) => true,
        (Type::Matrix(scalar, _, rows), _) => !types().all(|it| it == Type::Vector(scalar, rows)),
        (_, 1) => !types().all(|it| it.width() == ty.width() || Some(it) == ty.scalar().map(Type::Scalar)),
        _ => {
            types().any(|it| it.is_matrix() || it.scalar() != ty.scalar())
                || types().filter_map(Type::width).sum::<u8>() != ty.width().unwrap_or(0)
        }
    }
}

/// Some components of a scalar or vector, as `scalar`s.
fn lanes(ast: &mut Ast, source: ExprId, ty: Type, lanes: std::ops::Range<u8>, scalar: Scalar) -> ExprId {
    let width = lanes.len() as u8;
    let part =
        if ty.width() == Some(width) { source } else { ast.swizzle(source, &lanes.collect::<Vec<u8>>()) };
    if ty.scalar() == Some(scalar) { part } else { ast.construct(Type::vector(scalar, width), &[part]) }
}

/// Makes the operands safe to name several times, in any order.
fn settle(ast: &mut Ast, expr: ExprId) {
    let has_effects = ast.has_side_effects(expr);
    for index in 0..ast[expr].operands.len() {
        let operand = ast[expr].operands[index];
        if has_effects && ast[operand].constness == Constness::Runtime {
            ast.hoist(operand, "value", &Summaries::default());
        } else if !ast.ty(operand).is_scalar() {
            repeatable(ast, expr, index);
        }
    }
}

/// The scalars and vectors that the operands come to, each a copy.
fn pieces(ast: &mut Ast, expr: ExprId) -> Vec<(ExprId, Type)> {
    let mut pieces = Vec::new();
    for operand in ast[expr].operands.clone() {
        match ast.ty(operand) {
            Type::Matrix(scalar, columns, rows) => pieces.extend((0..columns.into()).map(|column| {
                let whole = ast.copy_expr(operand);
                (ast.element(whole, column), Type::Vector(scalar, rows))
            })),
            ty => pieces.push((ast.copy_expr(operand), ty)),
        }
    }
    pieces
}

fn vector(ast: &mut Ast, expr: ExprId, ty: Type) {
    let (Some(scalar), Some(width)) = (ty.scalar(), ty.width()) else { return };
    if operand_types(ast, expr).iter().any(|it| it.is_matrix()) {
        settle(ast, expr);
    }
    let (mut parts, mut missing) = (Vec::new(), width);
    for (piece, piece_ty) in pieces(ast, expr) {
        let taken = piece_ty.width().unwrap_or(1).min(missing);
        missing -= taken;
        if taken == 0 {
            ast.delete_expr(piece)
        } else {
            parts.push(lanes(ast, piece, piece_ty, 0..taken, scalar))
        }
    }
    match parts[..] {
        [only] if missing == 0 => ast.replace_expr(expr, only),
        _ => ast.rewrite_expr(expr, ExprKind::Construct(ty), &parts),
    }
}

fn matrix(ast: &mut Ast, expr: ExprId, scalar: Scalar, columns: u8, rows: u8) {
    let first = ast.ty(ast[expr].operands[0]);
    let is_alone = ast[expr].operands.len() == 1;
    if is_alone && first.is_scalar() {
        repeatable(ast, expr, 0);
    } else if !operand_types(ast, expr).iter().all(|it| it.is_scalar()) {
        settle(ast, expr);
    }
    let pieces = pieces(ast, expr);
    let number = |ast: &mut Ast, is_one: bool| {
        ast.literal(Constant::scalar(scalar, Value::Bool(is_one)), Origin::NONE)
    };
    let take = |ast: &mut Ast, (piece, ty): (ExprId, Type), range| {
        let copy = ast.copy_expr(piece);
        lanes(ast, copy, ty, range, scalar)
    };
    let (mut built, mut next) = (Vec::new(), (0, 0));
    for column in 0..columns {
        let (mut parts, mut row) = (Vec::new(), 0);
        while row < rows {
            let piece = match first {
                Type::Matrix(..) if is_alone => {
                    pieces.get(usize::from(column)).filter(|_| row == 0).map(|it| (*it, 0))
                }
                Type::Scalar(_) if is_alone => (row == column).then_some((pieces[0], 0)),
                _ => Some((pieces[next.0], next.1)),
            };
            let Some((piece, start)) = piece else {
                parts.push(number(ast, row == column));
                row += 1;
                continue;
            };
            let width = piece.1.width().unwrap_or(1);
            let taken = (width - start).min(rows - row);
            parts.push(take(ast, piece, start..start + taken));
            row += taken;
            next = if start + taken == width { (next.0 + 1, 0) } else { (next.0, start + taken) };
        }
        built.push(if let [only] = parts[..] {
            only
        } else {
            ast.construct(Type::Vector(scalar, rows), &parts)
        });
    }
    pieces.into_iter().for_each(|(piece, _)| ast.delete_expr(piece));
    ast.rewrite_expr(expr, ExprKind::Construct(Type::Matrix(scalar, columns, rows)), &built);
}
