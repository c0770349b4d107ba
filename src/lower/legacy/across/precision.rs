//! Keeps full precision where ES gives a built-in less than the source did.
//!
//! ```glsl
//! color = fract(gl_FragCoord * 0.37);         // before, on desktop
//!
//! highp vec4 frag_coord = gl_FragCoord;       // after, in ES 1.00
//! color = fract(frag_coord * 0.37);
//! ```
//!
//! An operation takes the precision of its operands, so without the copy all that follows would be `mediump`.

use crate::lower::prelude::*;

use BuiltinVariable::{FragColor, FragCoord, PointCoord, SampleID, SamplePosition};

const COPIES: [(BuiltinVariable, &str); 5] = [
    (FragCoord, "frag_coord"),
    (PointCoord, "point_coord"),
    (SamplePosition, "sample_position"),
    (SampleID, "sample_id"),
    (FragColor, "frag_color"),
];

pub(crate) fn widen_builtins(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        if ast.options.no_highp && ast[unit].stage == Stage::Fragment {
            continue;
        }
        for (builtin, name) in COPIES {
            any |= ast
                .find_builtin(unit, builtin)
                .is_some_and(|variable| copy(ast, to, unit, variable, builtin, name));
        }
    }
    changed_if(any, Changes::VARIABLES)
}

fn copy(
    ast: &mut Ast,
    to: &Converter<'_>,
    unit: UnitId,
    variable: VarId,
    builtin: BuiltinVariable,
    name: &str,
) -> bool {
    let made = builtin.instantiate(
        Stage::Fragment,
        &to.language,
        &ast.options.resources,
        &mut ast.types,
        &mut ast.names,
    );
    let given = made.and_then(|made| made.qualifiers.precision).unwrap_or(Precision::High);
    let wanted = ast[variable].qualifiers.precision.unwrap_or(Precision::High);
    if given >= wanted || !ast.uses(variable).any(|used| ast.access(used).reads()) {
        return false;
    }
    let copy = private_copy(ast, unit, variable, name);
    (ast[copy].qualifiers.precision, ast[variable].qualifiers.precision) = (Some(wanted), Some(given));
    ast.retype_variable(copy, ast.type_of(copy));
    let store = |ast: &mut Ast, target: VarId, source: VarId| {
        let value = read(ast, source);
        vec![ast.store(target, value)]
    };
    if ast[variable].qualifiers.storage == Storage::In {
        let statements = store(ast, copy, variable);
        at_entry(ast, unit, &statements);
    } else {
        at_exit(ast, unit, |ast| store(ast, variable, copy));
    }
    true
}

/// Whether ES gives a call's result less than full precision, whatever its arguments have.
fn has_narrow_result(op: Op) -> bool {
    op.result_precision(&[Some(Precision::High)]).is_some_and(|precision| precision < Precision::High)
}

/// `bitCount` is `lowp`, and so would be its product with a literal.
pub(crate) fn widen_results(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();
    for unit in ast.unit_ids() {
        let is_narrow = |expr: ExprId| {
            matches!(ast[expr].kind, ExprKind::Builtin(op) if has_narrow_result(op))
                && !ast[unit].language.is_es()
        };
        for call in find_exprs(ast, unit, is_narrow) {
            if !fold(ast, call) && ast.can_hoist(call) {
                let wide = ast.hoist(call, "wide", &Summaries::default());
                ast[wide].qualifiers.precision = (!ast.options.no_highp).then_some(Precision::High);
                ast.retype_variable(wide, ast.type_of(wide));
            }
            changes = Changes::VARIABLES;
        }
    }
    changes
}
