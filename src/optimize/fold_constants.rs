//! Computes an operation whose operands are constants. `propagate_values` applies it.
//!
//! ```glsl
//! normalize(vec2(3.0, 4.0)) * TAPS[1]   // before
//! vec2(0.12, 0.16)                      // after
//! ```

use smallvec::SmallVec;

use crate::ast::{Ast, ConstId, ExprId, ExprKind};
use crate::builtins::OpFlags;
use crate::constant::apply;
use crate::language::{Feature, Language};
use crate::types::{ArraySize, Constant, Scalar, Type, Value};

/// How large a constant may be made of others that have names, since each use repeats them.
const MOST_COPIED_COMPONENTS: usize = 64;

/// `known` gives the value of an operand.
pub(super) fn fold(
    ast: &mut Ast,
    language: &Language,
    expr: ExprId,
    mut known: impl FnMut(&Ast, ExprId) -> Option<ConstId>,
) -> Option<ExprId> {
    match ast[expr].kind {
        ExprKind::Index => keep_index_in_bounds(ast, expr),
        ExprKind::Unary(op) if !op.writes() => {}
        ExprKind::Builtin(op) if op.flags().contains(OpFlags::FOLDS) => {}
        ExprKind::Binary(_)
        | ExprKind::Field(_)
        | ExprKind::Swizzle(_)
        | ExprKind::Construct(_)
        | ExprKind::Convert(_) => {}
        _ => return None,
    }
    let mut values = SmallVec::<[&Constant; 4]>::new();
    for operand in &ast[expr].operands {
        values.push(&ast[known(ast, *operand)?]);
    }
    let copies = matches!(ast[expr].kind, ExprKind::Construct(_))
        && ast[expr].operands.iter().any(|part| ast.constant(*part).is_none());
    if values.is_empty()
        || copies && values.iter().map(|value| value.components.len()).sum::<usize>() > MOST_COPIED_COMPONENTS
    {
        return None;
    }
    let result = apply(&ast.types, ast[expr].kind, &values, ast.ty(expr))?;
    drop(values);
    // No literal spells an infinity or a NaN, and devices differ on when they give one.
    if result.components.iter().any(|value| matches!(value, Value::Float(value) if !value.is_finite()))
        || !has_literals(ast, language, result.ty)
    {
        return None;
    }
    let literal = ast.literal(result, ast[expr].origin);
    ast.substitute(expr, literal);
    Some(literal)
}

fn has_literals(ast: &Ast, language: &Language, ty: Type) -> bool {
    let lacks_them = |ty: Type| match ty {
        Type::Array(id) => !matches!(ast.types[id].1, ArraySize::Known(_)),
        Type::Struct(_) => false,
        // The small types may be there only for storage.
        _ => match ty.scalar() {
            Some(Scalar::Int8 | Scalar::Uint8) => !Feature::Int8Arithmetic.is_in(language),
            Some(Scalar::Int16 | Scalar::Uint16) => !Feature::Int16Arithmetic.is_in(language),
            Some(Scalar::Float16) => !Feature::Float16Arithmetic.is_in(language),
            scalar => scalar.is_none(),
        },
    };
    !ast.types.contains(ty, &lacks_them)
}

/// An index out of bounds is undefined when it runs, but an error when it is a constant, even where it never
/// runs. One that has become a constant is clamped, as robust access may do.
fn keep_index_in_bounds(ast: &mut Ast, expr: ExprId) {
    let (base, index) = (ast.ty(ast[expr].operands[0]), ast[expr].operands[1]);
    let Some(value) = ast.constant(index).and_then(Constant::as_integer) else { return };
    let last = ast.types.fixed_length(base).map_or(i32::MAX.into(), |length| i128::from(length) - 1);
    if !(0..=last).contains(&value) {
        let literal = ast.literal(Constant::int(value.min(last).max(0) as i32), ast[index].origin);
        ast.replace_expr(index, literal);
    }
}
