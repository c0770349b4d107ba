//! Leaves only the assignments that the target has.
//!
//! ```glsl
//! color.rgb *= tint;                          cells[i].xy = p;                         // before
//! color = vec4(color.rgb * tint, color.a);    cells[i].x = p.x; cells[i].y = p.y;      // after
//! ```
//!
//! Memory that other invocations see is stored a component at a time, so that the others stay theirs.

use crate::ast::Swizzle;
use crate::lower::prelude::*;

pub(crate) fn simplify_stores(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let is_words = |ast: &Ast, target: ExprId| {
        to.lacks(Ability::TypedBuffers)
            && ast.root_variable(target).is_some_and(|root| ast[root].qualifiers.storage == Storage::Buffer)
    };
    let is_scattered = |ast: &Ast, target: ExprId| {
        matches!(ast[target].kind, ExprKind::Swizzle(swizzle) if swizzle.components().len() > 1)
            && (to.lacks(Ability::SwizzleStores) || is_words(ast, target))
    };
    let picks = |ast: &Ast, expr: ExprId| {
        let is_update = match ast[expr].kind {
            ExprKind::Assign(op) => op.is_some(),
            ExprKind::Unary(op) if op.writes() => true,
            _ => return false,
        };
        let target = ast[expr].operands[0];
        let is_exact = ast.is_precise(expr) && ast.ty(expr).scalar().is_some_and(Scalar::is_float);
        inner_swizzle(ast, target).is_some()
            || is_scattered(ast, target)
            || is_update && (is_exact || is_words(ast, target))
    };
    rewrite_rare(ast, picks, |ast, expr| {
        let target = ast[expr].operands[0];
        match (ast[expr].kind, ast[target].kind, inner_swizzle(ast, target)) {
            (_, _, Some(swizzle)) => merge_swizzles(ast, swizzle),
            (ExprKind::Unary(op), ..) => _ = expand_step(ast, expr, op),
            (ExprKind::Assign(Some(op)), ..) => {
                expand_compound(ast, expr, op);
                let (value, exact) = (ast[expr].operands[1], ast[expr].flags & ExprFlags::PRECISE);
                ast[value].flags |= exact;
            }
            (_, ExprKind::Swizzle(swizzle), _) => scatter(ast, expr, swizzle),
            _ => return false,
        }
        true
    })
}

/// A swizzle that is selected from again.
fn inner_swizzle(ast: &Ast, target: ExprId) -> Option<ExprId> {
    let base = *ast[target].operands.first()?;
    matches!(ast[base].kind, ExprKind::Swizzle(_)).then_some(base)
}

fn scatter(ast: &mut Ast, store: ExprId, swizzle: Swizzle) {
    let (target, value, lanes) = (ast[store].operands[0], ast[store].operands[1], swizzle.components());
    let vector = ast[target].operands[0];
    let (ty, root) = (ast.ty(vector), ast.root_variable(vector));
    let is_private =
        root.is_some_and(|root| !matches!(ast[root].qualifiers.storage, Storage::Buffer | Storage::Shared));
    if is_private && lanes.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
        if ast.has_side_effects(value) {
            ast.hoist(value, "value", &Summaries::default());
        }
        let mut kept = |range: std::ops::Range<u8>| {
            let lanes: Vec<u8> = range.collect();
            (!lanes.is_empty()).then(|| {
                let (old, mut kept) = (ast.copy_expr(vector), Swizzle::new(&lanes));
                kept.alphabet = swizzle.alphabet;
                ast.add_expr(ExprKind::Swizzle(kept), &[old], ast[old].origin)
            })
        };
        let (before, after) = (kept(0..lanes[0]), kept(lanes[lanes.len() - 1] + 1..ty.width().unwrap_or(0)));
        let parts: Vec<ExprId> =
            [before, Some(ast[store].operands[1]), after].into_iter().flatten().collect();
        let (whole, value) =
            (ast.copy_expr(vector), if let [only] = parts[..] { only } else { ast.construct(ty, &parts) });
        return ast.rewrite_expr(store, ExprKind::Assign(None), &[whole, value]);
    }
    let anchor = ast.expose(store, &Summaries::default());
    for input in ast.path_inputs(vector) {
        if !ast[input].operands.is_empty() {
            ast.spill(input, "index", anchor);
        }
    }
    if !matches!(ast[value].kind, ExprKind::Variable(source) if Some(source) != root) {
        ast.spill(value, "value", anchor);
    }
    for (index, lane) in (0..).zip(lanes) {
        let (whole, source) = (ast.copy_expr(vector), ast.copy_expr(ast[store].operands[1]));
        let (target, source) = (ast.swizzle(whole, &[*lane]), ast.swizzle(source, &[index]));
        let store = assignment(ast, target, source);
        ast.insert_before(anchor, store);
    }
    ast.delete_stmt(anchor);
}
