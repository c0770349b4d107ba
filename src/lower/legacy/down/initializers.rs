//! Leaves only the initialisers that the target takes.
//!
//! ```glsl
//! uniform float gain = 2.0;                // before
//! float doubled = gain * 2.0;
//!
//! uniform float gain;                      // after, with the default in reflection
//! float doubled;
//! void main() { doubled = gain * 2.0; }
//! ```
//!
//! A `const` whose value is not a constant expression becomes a plain variable.

use crate::constant::evaluate;
use crate::lower::prelude::*;

pub(crate) fn convert_initializers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let is_runtime = |ast: &Ast, variable: VarId| {
        ast[variable].initializer.is_some_and(|it| ast[it].constness == Constness::Runtime)
    };
    let mut any = false;
    for unit in ast.unit_ids() {
        if ast.globals(unit).any(|global| is_runtime(ast, global)) {
            ast.move_initializers_into_main(unit);
            any = true;
        }
    }
    let initialized = ast.variables.iter().filter_map(|(id, variable)| Some((id, variable.initializer?)));
    for (variable, value) in
        initialized.filter(|_| to.lacks(Ability::EveryFeature)).collect::<Vec<(VarId, ExprId)>>()
    {
        let Qualifiers { storage, flags, .. } = ast[variable].qualifiers;
        if storage == Storage::Uniform && to.lacks(Feature::UniformInitializers) {
            to.record.note(variable).default = evaluate(ast, value);
            ast.set_initializer(variable, None);
            any = true;
        } else if storage != Storage::Shared
            && matches!(ast[value].kind, ExprKind::Construct(_))
            && ast[value].operands.is_empty()
        {
            any |= fold(ast, value);
        } else if is_runtime(ast, variable) {
            if to.lacks(Feature::RuntimeConstInitializers) {
                ast[variable].qualifiers.flags -= QualifierFlags::CONST;
            }
        } else if storage != Storage::Local || flags.contains(QualifierFlags::CONST) {
            any |= is_fragile(ast, to, value) && fold(ast, value);
        }
    }
    changed_if(any, Changes::VARIABLES)
}

/// Whether a constant expression of the source may not be one in the target.
fn is_fragile(ast: &Ast, to: &Converter<'_>, value: ExprId) -> bool {
    let folds_calls = to.language.version.number != 110;
    ast.subexpressions(value).any(|part| match ast[part].kind {
        ExprKind::Builtin(op) => !folds_calls || op.flags().contains(crate::builtins::OpFlags::DERIVATIVES),
        ExprKind::Sequence => true,
        _ => false,
    })
}
