//! Under `--no-highp`, refuses what a fragment stage would have to declare `highp`.

use crate::diagnostic::Report;
use crate::diagnostic::codes::legacy as codes;
use crate::lower::prelude::*;

/// Until the program `is_final`, what is unused may yet be removed.
pub(crate) fn refuse_highp(ast: &Ast, to: &mut Converter<'_>, is_final: bool) {
    let fragment = ast.unit_of(Stage::Fragment);
    let Some(unit) = fragment.filter(|_| ast.options.no_highp && to.language.is_es()) else { return };
    // What a pass adds with no precision takes the highest that the stage has.
    let is_added =
        |origin: Origin| ast.sources.span(origin).is_none_or(|span| ast.sources.file(span.file).internal);
    let mut declared = Vec::new();
    let variable = |id: VarId| {
        let is_generated = ast[id].flags.contains(VariableFlags::GENERATED);
        let precision = ast[id].qualifiers.precision.or(is_generated.then_some(Precision::Medium));
        (ast[id].name, ast.type_of(id), precision, ast[id].origin)
    };
    for stmt in ast.all_statements(ast[unit].root) {
        match ast[stmt].kind {
            StmtKind::Declare(id) if ast[id].builtin.is_none() && (is_final || !ast[id].uses.is_empty()) => {
                declared.push(variable(id))
            }
            StmtKind::Function(id) => {
                let function = &ast[id];
                declared.push((
                    function.name,
                    function.result.unwrap_or(Type::Void),
                    function.result_precision,
                    function.origin,
                ));
                declared.extend(function.parameters.iter().copied().map(variable));
            }
            _ => {}
        }
    }
    let (mut seen, mut next) = (Vec::new(), 0);
    while let Some(&(name, ty, precision, origin)) = declared.get(next) {
        next += 1;
        match ast.types.innermost(ty) {
            Type::Struct(id) if !seen.contains(&id) && !ast.types[id].builtin => {
                seen.push(id);
                declared.extend(
                    ast.types[id]
                        .members
                        .iter()
                        .map(|it| (it.name, it.ty, it.qualifiers.precision, it.origin)),
                );
            }
            element
                if has_precision(element)
                    && precision.map_or(!is_final && !is_added(origin), |it| it == Precision::High) =>
            {
                let message = format!(
                    "`{}` is `highp`, which `--no-highp` rules out in a fragment stage",
                    &ast.names[name]
                );
                let help = match precision {
                    Some(_) => "declare it `mediump`, or choose with `#ifdef GL_FRAGMENT_PRECISION_HIGH`",
                    None => {
                        "desktop GLSL is `highp` unless it says less: from 1.30, write `precision mediump float;`"
                    }
                };
                // The first is enough: a default precision would otherwise be reported for every variable.
                return to.reports.push(Report::new(codes::HIGH_PRECISION, origin, message).help(help));
            }
            _ => {}
        }
    }
}

fn has_precision(ty: Type) -> bool {
    ty.is_opaque() || ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}
