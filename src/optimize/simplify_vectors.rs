//! Cleans up swizzles and constructors. `propagate_values` applies it.
//!
//! ```glsl
//! vec4(vec3(v.x, v.y, v[2]), 1.0).xyz * vec3(s)   // before
//! v.xyz * s                                       // after
//! ```

use smallvec::SmallVec;

use super::context::Context;
use crate::analysis::effects::Effects;
use crate::ast::{Access, Ast, BinaryOp, ExprId, ExprKind, Operands, Parent, Swizzle};
use crate::resolve::resolve;
use crate::types::Type;

/// For each component of a value, an argument of its constructor and a component of that.
type Lanes = SmallVec<[(ExprId, u8); 16]>;

pub(super) fn simplify_vectors(ast: &mut Ast, context: &Context, expr: ExprId) -> Option<ExprId> {
    let first = *ast[expr].operands.first()?;
    match ast[expr].kind {
        ExprKind::Swizzle(swizzle) => simplify_swizzle(ast, context, expr, swizzle, first),
        ExprKind::Field(member) => pick_argument(ast, context, expr, member as usize),
        ExprKind::Index => {
            let index = u8::try_from(ast.constant(ast[expr].operands[1])?.as_integer()?).ok()?;
            match ast.ty(first) {
                Type::Vector(..) => index_to_swizzle(ast, expr, index),
                Type::Matrix(_, _, rows) => {
                    let lanes = lanes_of(ast, first)?;
                    pick_lanes(ast, context, expr, lanes.chunks(rows.into()).nth(index.into())?)
                }
                _ => pick_argument(ast, context, expr, index.into()),
            }
        }
        ExprKind::Construct(ty) | ExprKind::Convert(ty) if ast[expr].operands.len() == 1 => {
            match ast.ty(first) {
                from if from == ty && ast.fits_precision(expr, first) => {
                    ast.substitute(expr, first);
                    Some(first)
                }
                Type::Vector(scalar, _)
                    if ty.scalar() == Some(scalar) && ast.ty(first) != ty && !ty.is_matrix() =>
                {
                    ast.set_kind(expr, ExprKind::Swizzle(every_lane(ty)));
                    Some(expr)
                }
                _ => None,
            }
        }
        ExprKind::Construct(Type::Vector(..)) => {
            flatten(ast, expr).or_else(|| join_neighbours(ast, context, expr))
        }
        ExprKind::Binary(op) | ExprKind::Assign(Some(op)) => drop_splat(ast, expr, op),
        _ => None,
    }
}

/// The lanes of a constructor of a vector or matrix from scalars and vectors.
pub(super) fn lanes_of(ast: &Ast, expr: ExprId) -> Option<Lanes> {
    let ExprKind::Construct(ty @ (Type::Vector(..) | Type::Matrix(..))) = ast[expr].kind else { return None };
    let count = ast.types.component_count(ty);
    let mut lanes = Lanes::new();
    for part in &ast[expr].operands {
        // With only the extensions for storage, a narrow vector can be converted and cannot be swizzled.
        if ast.ty(*part).is_vector()
            && ast.ty(*part).scalar().is_some_and(|it| it.bits() < 32 && Some(it) != ty.scalar())
        {
            return None;
        }
        (0..ast.ty(*part).width()?).for_each(|lane| lanes.push((*part, lane)));
    }
    if let ([only], Type::Vector(..)) = (&lanes[..], ty) {
        lanes = Lanes::from_elem(*only, count);
    }
    lanes.truncate(count);
    (lanes.len() == count).then_some(lanes)
}

fn simplify_swizzle(
    ast: &mut Ast,
    context: &Context,
    expr: ExprId,
    swizzle: Swizzle,
    base: ExprId,
) -> Option<ExprId> {
    let selected = swizzle.components();
    if ast.ty(base) == ast.ty(expr) && selected.iter().copied().eq(0..selected.len() as u8) {
        ast.substitute(expr, base);
        return Some(base);
    }
    if let ExprKind::Swizzle(inner) = ast[base].kind {
        let lanes: SmallVec<[u8; 4]> =
            selected.iter().map(|lane| inner.components()[usize::from(*lane)]).collect();
        let operand = ast[base].operands[0];
        ast.reshape(expr, ExprKind::Swizzle(spelled_like(&lanes, inner)), Operands::from_slice(&[operand]));
        return Some(expr);
    }
    let lanes = lanes_of(ast, base)?;
    let picked: Lanes = selected.iter().map(|lane| lanes[usize::from(*lane)]).collect();
    pick_lanes(ast, context, expr, &picked)
}

/// The swizzle that changes nothing. A type that is no vector is one lane.
pub(super) fn every_lane(ty: Type) -> Swizzle {
    Swizzle::new(&[0, 1, 2, 3][..ty.width().unwrap_or(1).into()])
}

/// A swizzle in the alphabet of another.
pub(super) fn spelled_like(lanes: &[u8], model: Swizzle) -> Swizzle {
    let mut swizzle = Swizzle::new(lanes);
    swizzle.alphabet = model.alphabet;
    swizzle
}

/// Memory is left alone, where a store to a swizzle might be done as a store to the whole vector.
fn index_to_swizzle(ast: &mut Ast, expr: ExprId, lane: u8) -> Option<ExprId> {
    let is_private =
        ast.root_variable(expr).is_some_and(|root| ast.read_effect(root) != Effects::READS_MEMORY);
    let needs_variable = matches!(ast[expr].parent, Parent::Expr(call, index)
        if matches!(ast[call].kind, ExprKind::Builtin(op) if op.needs_variable(index as usize)));
    if needs_variable || !is_private && ast.access(expr) != Access::Read {
        return None;
    }
    let base = ast[expr].operands[0];
    ast.reshape(expr, ExprKind::Swizzle(Swizzle::new(&[lane])), Operands::from_slice(&[base]));
    Some(expr)
}

/// `S(a, b).second` is `b`, and so is `T[](a, b)[1]`.
fn pick_argument(ast: &mut Ast, context: &Context, expr: ExprId, index: usize) -> Option<ExprId> {
    let whole = ast[expr].operands[0];
    let ExprKind::Construct(Type::Struct(_) | Type::Array(_)) = ast[whole].kind else { return None };
    let part = *ast[whole].operands.get(index)?;
    (ast.ty(part) == ast.ty(expr) && context.is_pure(ast, whole) && ast.fits_precision(expr, part)).then(
        || {
            ast.substitute(expr, part);
            part
        },
    )
}

/// Replaces a selection from a constructor by the arguments that it selects.
fn pick_lanes(ast: &mut Ast, context: &Context, expr: ExprId, picked: &[(ExprId, u8)]) -> Option<ExprId> {
    let runs: SmallVec<[&[(ExprId, u8)]; 4]> = picked.chunk_by(|a, b| a.0 == b.0).collect();
    let parts = || runs.iter().map(|run| run[0].0);
    let is_repeated = |(index, run): (usize, &&[(ExprId, u8)])| {
        let is_scalar_run = run.len() > 1 && runs.len() > 1 && ast.ty(run[0].0).is_scalar();
        is_scalar_run || parts().take(index).any(|earlier| earlier == run[0].0)
    };
    let precision = parts().map(|part| ast.carried_precision(part)).max().flatten();
    let keeps_precision = precision == ast[expr].precision
        || parts().all(|part| ast.constant(part).is_some())
        || parts()
            .all(|part| ast.survives_low_precision(part) && ast.ty(part).scalar() == ast.ty(expr).scalar())
            && ast.tolerates_precision(expr, precision);
    if runs.iter().enumerate().any(is_repeated) || !keeps_precision || !context.is_pure(ast, expr) {
        return None;
    }
    let (ty, origin) = (ast.ty(expr), ast[expr].origin);
    let pieces: Operands = (runs.iter())
        .map(|run| {
            let lanes: SmallVec<[u8; 4]> = run.iter().map(|(_, lane)| *lane).collect();
            let width = ast.ty(run[0].0).width().unwrap_or(1);
            if width == 1 || lanes.iter().copied().eq(0..width) {
                run[0].0
            } else {
                ast.swizzle(run[0].0, &lanes)
            }
        })
        .collect();
    let new = ast.add_expr(ExprKind::Construct(ty), &pieces, origin);
    resolve(ast);
    if precision.is_none() {
        ast[new].precision = ast[expr].precision;
    }
    ast.substitute(expr, new);
    Some(new)
}

fn has_exact_arguments(ast: &Ast, expr: ExprId) -> bool {
    let widths = ast[expr].operands.iter().map(|part| ast.ty(*part).width());
    widths.sum::<Option<u8>>() == ast.ty(expr).width()
}

/// `vec4(vec3(a, b), c)` is `vec4(a, b, c)`.
fn flatten(ast: &mut Ast, expr: ExprId) -> Option<ExprId> {
    let is_nested = |part: &ExprId| {
        matches!(ast[*part].kind, ExprKind::Construct(Type::Vector(scalar, _)) if Some(scalar) == ast.ty(expr).scalar())
            && ast[*part].operands.len() > 1
            && has_exact_arguments(ast, *part)
            && ast[*part].precision == ast[expr].precision
    };
    let index = ast[expr].operands.iter().position(is_nested).filter(|_| has_exact_arguments(ast, expr))?;
    let mut parts = ast[expr].operands.clone();
    let nested = parts.remove(index);
    parts.insert_from_slice(index, &ast[nested].operands);
    ast.reshape(expr, ast[expr].kind, parts);
    Some(expr)
}

/// `vec3(v.x, v.y, z)` is `vec3(v.xy, z)`, and `vec2(s, s)` is `vec2(s)`.
fn join_neighbours(ast: &mut Ast, context: &Context, expr: ExprId) -> Option<ExprId> {
    let mut parts = ast[expr].operands.clone();
    let are_same = |a: ExprId, b: ExprId| ast.same_expr(a, b) && context.is_pure(ast, a);
    if ast.ty(parts[0]).is_scalar() && parts[1..].iter().all(|part| are_same(parts[0], *part)) {
        parts.truncate(1);
    } else {
        let (index, left, right) = parts.windows(2).enumerate().find_map(|(index, pair)| {
            let (ExprKind::Swizzle(left), ExprKind::Swizzle(right)) = (ast[pair[0]].kind, ast[pair[1]].kind)
            else {
                return None;
            };
            are_same(ast[pair[0]].operands[0], ast[pair[1]].operands[0]).then_some((index, left, right))
        })?;
        if !has_exact_arguments(ast, expr) {
            return None;
        }
        let lanes: SmallVec<[u8; 4]> = left.components().iter().chain(right.components()).copied().collect();
        let (base, origin) = (ast[parts[index]].operands[0], ast[parts[index]].origin);
        parts[index] = ast.add_expr(ExprKind::Swizzle(spelled_like(&lanes, left)), &[base], origin);
        parts.remove(index + 1);
    }
    ast.reshape(expr, ast[expr].kind, parts);
    resolve(ast);
    Some(expr)
}

/// `v * vec3(s)` is `v * s`.
fn drop_splat(ast: &mut Ast, expr: ExprId, op: BinaryOp) -> Option<ExprId> {
    let mut operands = ast[expr].operands.clone();
    let ty @ Type::Vector(scalar, _) = ast.ty(expr) else { return None };
    let is_splat = |operand: &ExprId| {
        ast[*operand].kind == ExprKind::Construct(ty)
            && matches!(ast[*operand].operands[..], [only] if ast.ty(only) == Type::Scalar(scalar))
    };
    let index = operands
        .iter()
        .rposition(is_splat)
        .filter(|index| ast.ty(operands[1 - index]) == ty && op.precedence() >= 10)?;
    operands[index] = ast[operands[index]].operands[0];
    ast.reshape(expr, ast[expr].kind, operands);
    Some(expr)
}
