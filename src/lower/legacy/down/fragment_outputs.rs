//! Writes declared fragment outputs to `gl_FragColor` and `gl_FragData`.
//!
//! ```glsl
//! layout(location = 0) out vec4 color;    // before
//! layout(location = 1) out vec2 motion;
//! color = lit; motion = moved;
//!
//! gl_FragData[0] = lit;                   // after
//! gl_FragData[1].xy = moved;
//! ```
//!
//! In ES the built-ins are `mediump`, so an output that is read back stays a global until `main` ends.

use super::layouts::fragment_outputs;
use crate::interface::ReplacedOutput;
use crate::lower::prelude::*;

pub(crate) fn write_color_builtins(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let Some(unit) = ast.unit_of(Stage::Fragment) else {
        return Changes::empty();
    };
    let outputs = fragment_outputs(ast, unit);
    let fits = |&(output, _): &(VarId, u32)| {
        let qualifiers = &ast[output].qualifiers;
        let is_shifted = [LayoutKey::Index, LayoutKey::Component]
            .iter()
            .any(|key| qualifiers.layout.get(*key).unwrap_or(0) != 0);
        let ty = ast.type_of(output);
        let is_float = ast.types.as_array(ty).map_or(ty, |array| array.0).scalar() == Some(Scalar::Float);
        is_float && !is_shifted && !qualifiers.has(QualifierFlags::FETCH)
    };
    if outputs.is_empty() || !outputs.iter().all(fits) {
        return Changes::empty();
    }
    let count = outputs
        .iter()
        .map(|(output, first)| first.saturating_add(element_count(ast, ast.type_of(*output))))
        .max()
        .unwrap_or(1);
    let builtin = if count == 1 { BuiltinVariable::FragColor } else { BuiltinVariable::FragData };
    let Some(colors) = ast.builtin_variable(unit, builtin) else { return Changes::empty() };
    if ast.types.length(ast.type_of(colors)).is_some_and(|length| count > 1 && length < count) {
        return Changes::empty();
    }
    ast[colors].qualifiers.precision = to.language.is_es().then_some(Precision::Medium);
    for (output, first) in outputs {
        let (ty, origin) = (ast.type_of(output), ast[output].origin);
        let width = ast.types.innermost(ty).width().unwrap_or(4);
        let slot = |ast: &mut Ast, location: u32| {
            let whole = ast.variable(colors, origin);
            let color = if count == 1 { whole } else { ast.element(whole, location) };
            if width == 4 { color } else { ast.swizzle(color, &[0, 1, 2][..width.into()]) }
        };
        let name =
            if count == 1 { builtin.name().to_owned() } else { format!("{}[{first}]", builtin.name()) };
        let source_name = to.source_name(ast, output);
        to.record.replaced_outputs.push(ReplacedOutput { source_name, ty, location: first, name });
        if !ty.is_array() && ast.uses(output).all(|used| stands_in(ast, to, used, width)) {
            for used in ast.uses(output).collect::<Vec<ExprId>>() {
                let new = slot(ast, first);
                ast.replace_expr(used, new);
            }
            remove_global(ast, unit, output);
            continue;
        }
        make_private(ast, output);
        let length = element_count(ast, ty);
        at_exit(ast, unit, |ast| {
            let copy = |index: u32| {
                let (target, whole) = (slot(ast, first + index), read(ast, output));
                let value = if ty.is_array() { ast.element(whole, index) } else { whole };
                assignment(ast, target, value)
            };
            (0..length).map(copy).collect()
        });
    }
    Changes::INTERFACE
}

/// Whether the built-in can take the output's place in this use.
fn stands_in(ast: &Ast, to: &Converter<'_>, used: ExprId, width: u8) -> bool {
    let path = ast.whole_path(used);
    let is_stored = ast.parent_expr(path).is_some_and(|parent| {
        ast[parent].kind == ExprKind::Assign(None)
            && ast[parent].operands[0] == path
            && ast.parent_expr(parent).is_none()
    });
    (is_stored || !to.language.is_es()) && (width == 4 || path == used)
}
