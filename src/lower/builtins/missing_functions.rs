//! Stands in for the built-in functions that a language other than GLSL lacks, or defines differently.
//!
//! ```glsl
//! y = max(mod(x, period), 0.0);                                       // before
//!
//! vec2 floor_mod(vec2 x, float y) { return x - y * floor(x / y); }    // after
//! y = max(floor_mod(x, period), vec2(0.0));
//! ```

use super::lookups;
use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;

/// What takes the place of a call.
#[derive(Clone, Copy)]
enum Standin {
    /// A section of the polyfills that works on the types of the call.
    Section(&'static str),
    /// One that is written for 32 bits. Other floats of 16 are widened for it.
    Section32(&'static str),
    Operation(Op),
    /// The same call, with its scalar arguments as vectors.
    Spread,
    /// A function that visits the active invocations and combines the values of some.
    Scan(Op, Span),
    Lookup,
    /// The same call on unsigned integers, and its result converted back.
    Unsigned,
}

/// The invocations whose values a subgroup operation combines.
#[derive(Clone, Copy)]
enum Span {
    Inclusive,
    Exclusive,
    Cluster,
}

/// What a target must lack for a call to be replaced, and by what.
fn standin(op: Op, first: Type, last: Type, has_mixed_shapes: bool) -> Option<(Ability, Standin)> {
    use Ability::*;
    use Op::*;
    use Standin::{Operation, Section, Section32};
    let (own, own32) = (Section(op.name()), Section32(op.name()));
    let is_integer = first.scalar().is_some_and(Scalar::is_integer);
    Some(match op {
        Min | Max | Clamp | Step | Smoothstep if has_mixed_shapes => (ScalarsAmongVectors, Standin::Spread),
        Mix if last.scalar() == Some(Scalar::Bool) => (MixByBooleans, own),
        Mix if has_mixed_shapes => (MixByScalar, Standin::Spread),
        _ if op.is_subgroup()
            && op != SubgroupAllEqual
            && first.scalar() == Some(Scalar::Bool)
            && scan(op).is_none() =>
        {
            (GlslFunctions, Standin::Unsigned)
        }
        SubgroupAnd | SubgroupOr | SubgroupXor if first.scalar() == Some(Scalar::Int) => {
            (InclusiveScans, Standin::Unsigned)
        }
        Length | Distance | Dot | Normalize | Reflect | Refract | Faceforward if first.is_scalar() => {
            (GlslFunctions, own)
        }
        Mod | Modf | OuterProduct | MatrixCompMult | FwidthFine | FwidthCoarse => (GlslFunctions, own),
        Inverse | Frexp | UaddCarry | UsubBorrow | UmulExtended | ImulExtended => (GlslFunctions, own32),
        IntegerDot | DotPacked4x8 => (GlslFunctions, own),
        Noise1 | Noise2 | Noise3 | Noise4 => (GlslFunctions, Section("noise")),
        // These languages' own may be folded away, by compilers that assume every number to be finite.
        Isnan => (GlslFunctions, Section32("isnan by bits")),
        Isinf => (GlslFunctions, Section32("isinf by bits")),
        Radians | Degrees => (AngleFunctions, own),
        Sign if is_integer => (IntegerSign, Section("sign of any integer")),
        Asinh | Acosh | Atanh | Ldexp | BitfieldExtract | BitfieldInsert | PackUnorm2x16 | PackSnorm2x16
        | PackUnorm4x8 | PackSnorm4x8 | UnpackUnorm2x16 | UnpackSnorm2x16 | UnpackUnorm4x8
        | UnpackSnorm4x8 => (LaterFunctions, own32),

        AnyInvocation => (GlslFunctions, Operation(SubgroupAny)),
        AllInvocations => (GlslFunctions, Operation(SubgroupAll)),
        AllInvocationsEqual => (GlslFunctions, Operation(SubgroupAllEqual)),
        ReadInvocation => (GlslFunctions, Operation(SubgroupShuffle)),
        ReadFirstInvocation => (GlslFunctions, Operation(SubgroupBroadcastFirst)),
        SubgroupAllEqual => (SubgroupEquality, own),
        Ballot
        | SubgroupInverseBallot
        | SubgroupBallotBitExtract
        | SubgroupBallotBitCount
        | SubgroupBallotInclusiveBitCount
        | SubgroupBallotExclusiveBitCount
        | SubgroupBallotFindLSB
        | SubgroupBallotFindMSB
        | SubgroupRotate
        | SubgroupClusteredRotate => (GlslFunctions, own),
        SubgroupInclusiveAdd | SubgroupInclusiveMul => (InclusiveScans, own),
        SubgroupExclusiveAdd | SubgroupExclusiveMul => return None,
        _ if lookups::is_compound(op) => (GlslFunctions, Standin::Lookup),
        _ => (GlslFunctions, scan(op)?),
    })
}

/// The reduction that a scan or a clustered operation is a part of.
fn scan(op: Op) -> Option<Standin> {
    let position = (op as usize).checked_sub(Op::SubgroupInclusiveAdd as usize)?;
    let operators = Op::SubgroupInclusiveAdd as usize - Op::SubgroupAdd as usize;
    let span = *[Span::Inclusive, Span::Exclusive, Span::Cluster].get(position / operators)?;
    Some(Standin::Scan(Op::ALL[Op::SubgroupAdd as usize + position % operators], span))
}

pub(crate) fn polyfill_missing(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let needed = |ast: &Ast, expr: ExprId| {
        let ExprKind::Builtin(op) = ast[expr].kind else { return None };
        let mut types = ast[expr].operands.iter().map(|operand| ast.ty(*operand));
        let first = types.next()?;
        let has_mixed_shapes = types.any(|other| other.is_scalar() != first.is_scalar());
        standin(op, first, ast.ty(*ast[expr].operands.last()?), has_mixed_shapes)
            .filter(|(ability, _)| to.lacks(*ability))
            .map(|row| (op, row.1))
    };
    if !ast.exprs.keys().any(|expr| needed(ast, expr).is_some()) {
        return Changes::empty();
    }
    let mut polyfills = Polyfills::default();
    rewrite_exprs(
        ast,
        |ast, _, expr| needed(ast, expr).is_some(),
        |ast, unit, expr| {
            let Some((op, standin)) = needed(ast, expr) else { return false };
            fold(ast, expr) || replace(ast, unit, expr, op, standin, &mut polyfills)
        },
    )
}

fn replace(
    ast: &mut Ast,
    unit: UnitId,
    call: ExprId,
    op: Op,
    standin: Standin,
    polyfills: &mut Polyfills,
) -> bool {
    let (result, arguments) = (ast.ty(call), operand_types(ast, call));
    let function = match standin {
        Standin::Lookup => return lookups::simplify(ast, call, op),
        Standin::Operation(other) => {
            change_kind(ast, call, ExprKind::Builtin(other));
            return true;
        }
        Standin::Unsigned => {
            ast.wrap_expr(call, |ast, call| ast.construct(result, &[call]));
            convert(ast, ast[call].operands[0], result.with_scalar(Scalar::Uint));
            ast.invalidate(call);
            return true;
        }
        Standin::Spread => {
            convert_operands(ast, call, |_| result);
            return true;
        }
        Standin::Section32(_)
            if arguments[0].scalar().is_some_and(|it| it.bits() < 32) && op != Op::Frexp =>
        {
            let widened = |ty: Type| match ty.scalar() {
                Some(Scalar::Float16) => ty.with_scalar(Scalar::Float),
                Some(scalar) if scalar.bits() < 32 => ty.with_scalar(Scalar::integer(scalar.is_signed(), 32)),
                _ => ty,
            };
            ast.wrap_expr(call, |ast, call| ast.construct(result, &[call]));
            convert_operands(ast, call, widened);
            return true;
        }
        Standin::Section32(_) if arguments.iter().any(|ty| ty.scalar().is_some_and(|it| it.bits() != 32)) => {
            None
        }
        Standin::Section(key) | Standin::Section32(key) => polyfills.get(ast, unit, key, result, &arguments),
        Standin::Scan(reduction, span) => {
            let macros = scan_macros(ast, reduction, span, result);
            polyfills.get_with(ast, unit, "scan", &macros, result, &arguments)
        }
    };
    function.map(|function| change_kind(ast, call, ExprKind::Call(function))).is_some()
}

fn convert_operands(ast: &mut Ast, call: ExprId, to: impl Fn(Type) -> Type) {
    for operand in ast[call].operands.clone() {
        convert(ast, operand, to(ast.ty(operand)));
    }
    ast.invalidate(call);
}

/// What the section `scan` leaves open.
fn scan_macros(ast: &Ast, reduction: Op, span: Span, ty: Type) -> String {
    let scalar = ty.scalar().unwrap_or(Scalar::Uint);
    let (highest, lowest) = match scalar {
        _ if scalar.is_float() => {
            ("uintBitsToFloat(0x7f800000u)".to_owned(), "uintBitsToFloat(0xff800000u)".to_owned())
        }
        _ if scalar.is_signed() => {
            let lowest = format!("{0}({0}(1) << {1})", scalar.name(), scalar.bits() - 1);
            (format!("~{lowest}"), lowest)
        }
        _ => ("-1".to_owned(), "0".to_owned()),
    };
    // There are no bitwise operators on `bool`.
    let bits = ast.type_name(if scalar == Scalar::Bool { ty.with_scalar(Scalar::Uint) } else { ty });
    let bitwise = |operator: char| format!("Result({bits}(a) {operator} {bits}(b))");
    let (identity, combined) = match reduction {
        Op::SubgroupAdd => ("0", "a + b".to_owned()),
        Op::SubgroupMul => ("1", "a * b".to_owned()),
        Op::SubgroupMin => (&*highest, "min(a, b)".to_owned()),
        Op::SubgroupMax => (&*lowest, "max(a, b)".to_owned()),
        Op::SubgroupAnd => ("-1", bitwise('&')),
        Op::SubgroupOr => ("0", bitwise('|')),
        _ => ("0", bitwise('^')),
    };
    let (size, counts) = match span {
        Span::Inclusive => ("", "lane <= gl_SubgroupInvocationID"),
        Span::Exclusive => ("", "lane < gl_SubgroupInvocationID"),
        Span::Cluster => (", uint size", "lane / size == gl_SubgroupInvocationID / size"),
    };
    format!(
        "#define IDENTITY {identity}\n#define COMBINED(a, b) {combined}\n#define SIZE {size}\n#define COUNTS {counts}\n"
    )
}
