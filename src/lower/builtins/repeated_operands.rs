//! Names the values that a writer must print twice, or can print only in a declaration.
//!
//! ```glsl
//! texture(layers, p * 2.0);                                  // before
//! vec3 coordinate = p * 2.0; texture(layers, coordinate);    // after, since the layer is an argument of its own
//! ```

use crate::lower::prelude::*;

pub(crate) fn name_repeated_operands(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let (declares, loops) = (to.lacks(Ability::AggregateExpressions), to.lacks(Ability::StrongExchange));
    let picks = |ast: &Ast, expr: ExprId| match ast[expr].parent {
        _ if declares && is_aggregate_expression(ast, expr) => true,
        Parent::Expr(call, index) => match ast[call].kind {
            ExprKind::Builtin(Op::AtomicCompSwap) if loops => index > 0 && !is_simple(ast, expr),
            ExprKind::Builtin(_) => {
                index == 1 && is_taken_apart(ast, call) && !is_simple(ast, expr) && !comes_in_parts(ast, call)
            }
            _ => false,
        },
        _ => false,
    };
    rewrite_rare(ast, picks, |ast, expr| {
        let name = if ast.ty(expr).is_vector() { "coordinate" } else { "value" };
        ast.can_hoist(expr).then(|| ast.hoist(expr, name, &Summaries::default())).is_some()
    })
}

fn is_simple(ast: &Ast, expr: ExprId) -> bool {
    let is_step = |part: ExprId| {
        matches!(
            ast[part].kind,
            ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Field(_) | ExprKind::Swizzle(_)
        )
    };
    ast.subexpressions(expr).all(is_step)
}

/// Whether a coordinate holds a layer, a face or a depth.
fn is_taken_apart(ast: &Ast, call: ExprId) -> bool {
    let Type::Opaque(opaque) = ast.ty(ast[call].operands[0]) else { return false };
    let is_face = matches!(opaque, Opaque::Image(image) if image.dim == crate::types::Dim::Cube);
    ast.ty(ast[call].operands[1]).is_vector()
        && opaque.image().is_some_and(|image| image.arrayed || image.shadow || is_face)
}

/// `vec3(uv, layer)` has its parts ready.
fn comes_in_parts(ast: &Ast, call: ExprId) -> bool {
    let (Type::Opaque(Opaque::Sampler(image)), coordinate) =
        (ast.ty(ast[call].operands[0]), &ast[ast[call].operands[1]])
    else {
        return false;
    };
    matches!(coordinate.kind, ExprKind::Construct(_))
        && coordinate.operands.len() == 2
        && image.arrayed != image.shadow
        && ast.ty(coordinate.operands[0]).width() == Some(image.coordinates())
        && ast.ty(coordinate.operands[1]).is_scalar()
}

/// A struct or array that is made outside an initialiser.
fn is_aggregate_expression(ast: &Ast, expr: ExprId) -> bool {
    let is_made = |expr: ExprId| {
        matches!(ast[expr].kind, ExprKind::Construct(_) | ExprKind::Constant(_))
            && matches!(ast.ty(expr), Type::Array(_) | Type::Struct(_))
    };
    is_made(expr)
        && !matches!(ast[expr].parent, Parent::Initializer(_))
        && !ast.parent_expr(expr).is_some_and(is_made)
}
