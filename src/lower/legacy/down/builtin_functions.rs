//! Calls a polyfill where the target lacks a built-in function.
//!
//! ```glsl
//! whole = trunc(x);                                                  // before
//!
//! float truncate(float x) { return sign(x) * floor(abs(x)); }        // after
//! whole = truncate(x);
//! ```

use crate::builtins::spelling;
use crate::language::{Availability, Language};
use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;

const INTEGERS: Availability = Availability::since(130, 300);
const FLOAT_BITS: Availability = Availability::since(330, 300);

/// The section that stands in for an operation, and the targets that can run it.
fn polyfill_of(op: Op) -> Option<(&'static str, Availability)> {
    use Op::*;
    Some(match op {
        Trunc | RoundEven | Modf | Mix | Isnan | Isinf | Fma | Ldexp | Abs | Sign | Min | Max | Clamp
        | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Transpose | OuterProduct | Determinant | Inverse => {
            (op.name(), Availability::ALWAYS)
        }
        Round => (RoundEven.name(), Availability::ALWAYS),
        Noise1 | Noise2 | Noise3 | Noise4 => ("noise", Availability::ALWAYS),
        BitfieldExtract | BitfieldInsert | BitfieldReverse | BitCount | FindLSB | FindMSB | UaddCarry
        | UsubBorrow | UmulExtended | ImulExtended | PackUnorm2x16 | PackSnorm2x16 | PackUnorm4x8
        | PackSnorm4x8 | UnpackUnorm2x16 | UnpackSnorm2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 => {
            (op.name(), INTEGERS)
        }
        Frexp | PackHalf2x16 | UnpackHalf2x16 => (op.name(), FLOAT_BITS),
        _ => return None,
    })
}

/// A plain derivative is at least as good as a coarse one.
fn plain_derivative(op: Op) -> Option<Op> {
    match op {
        Op::DFdxCoarse => Some(Op::DFdx),
        Op::DFdyCoarse => Some(Op::DFdy),
        Op::FwidthCoarse => Some(Op::Fwidth),
        _ => None,
    }
}

/// Whether some target lacks a call with these first and last arguments, and something stands in for it.
pub(crate) fn has_polyfill(op: Op, first: Type, last: Option<Type>) -> bool {
    let is_float = |ty: Type| ty.scalar() == Some(Scalar::Float);
    let is_oldest_form = matches!(op, Op::Mix | Op::Abs | Op::Sign | Op::Min | Op::Max | Op::Clamp)
        && is_float(first)
        && last.is_some_and(is_float);
    !is_oldest_form && (polyfill_of(op).is_some() || plain_derivative(op).is_some())
}

/// Whether the language is enough for a polyfill of a call with these arguments.
pub(crate) fn can_polyfill(op: Op, arguments: &[Type], language: &Language) -> bool {
    arguments.iter().all(is_common) && polyfill_of(op).is_some_and(|it| it.1.allows(language))
}

/// Polyfills are for the types of 32 bits.
fn is_common(ty: &Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Bool | Scalar::Int | Scalar::Uint | Scalar::Float))
}

pub(crate) fn polyfill_builtins(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    polyfill_calls(ast, &|ast, unit, expr| {
        let ExprKind::Builtin(op) = ast[expr].kind else { return false };
        let arguments = operand_types(ast, expr);
        let can_run = ast[expr].constness == Constness::Constant
            || polyfill_of(op).is_none_or(|it| it.1.allows(&to.language));
        // GLSL 1.40 has `inverse`, and glslang only from 1.50.
        let is_doubtful = op == Op::Inverse && to.language.version.number == 140;
        can_run
            && (is_doubtful || spelling(op, &arguments, &ast.types, &to.language, ast[unit].stage).is_none())
    })
}

/// Replaces the calls of built-ins that `picks`, in the polyfills too, where a polyfill exists.
fn polyfill_calls(ast: &mut Ast, picks: &dyn Fn(&Ast, UnitId, ExprId) -> bool) -> Changes {
    let mut polyfills = Polyfills::default();
    let picks = |ast: &Ast, unit, expr: ExprId| {
        let ExprKind::Builtin(op) = ast[expr].kind else { return false };
        let arguments = operand_types(ast, expr);
        let has_one =
            arguments.first().is_some_and(|first| has_polyfill(op, *first, arguments.last().copied()));
        has_one && arguments.iter().all(is_common) && picks(ast, unit, expr)
    };
    rewrite_exprs(ast, picks, |ast, unit, expr| {
        let ExprKind::Builtin(op) = ast[expr].kind else { return false };
        if fold(ast, expr) {
            return true;
        }
        let (result, arguments) = (ast.ty(expr), operand_types(ast, expr));
        let function = polyfill_of(op).and_then(|(key, _)| polyfills.get(ast, unit, key, result, &arguments));
        let kind = function.map(ExprKind::Call).or(plain_derivative(op).map(ExprKind::Builtin));
        kind.map(|kind| change_kind(ast, expr, kind)).is_some()
    })
}
