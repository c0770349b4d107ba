//! Declares the outputs that `gl_FragColor` and `gl_FragData` stood for.
//!
//! ```glsl
//! gl_FragData[1] = normal;                    // before
//!
//! layout(location = 0) out vec4 fragData[2];  // after
//! fragData[1] = normal;
//! ```
//!
//! The array is as long as its uses need. With one element in use, it is a plain `fragColor`.
//! OpenGL's `gl_FragColor` writes every draw buffer, so there it is copied to each as the stage ends.

use crate::language::Extension;
use crate::lower::prelude::*;

pub(crate) fn declare_color_outputs(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    use BuiltinVariable::{FragColor, FragData, SecondaryFragColorEXT, SecondaryFragDataEXT};
    let Some(unit) = ast.unit_of(Stage::Fragment) else {
        return Changes::empty();
    };
    let has_second =
        [SecondaryFragColorEXT, SecondaryFragDataEXT].iter().any(|it| ast.find_builtin(unit, *it).is_some());
    for (builtin, index) in
        [(FragColor, 0), (FragData, 0), (SecondaryFragColorEXT, 1), (SecondaryFragDataEXT, 1)]
    {
        let Some(old) = ast.find_builtin(unit, builtin) else { continue };
        let is_owed =
            to.lacks(Ability::UnwrittenOutputs) && ast[old].flags.contains(VariableFlags::STATICALLY_WRITTEN);
        if is_owed || !ast[old].uses.is_empty() {
            let buffers =
                if builtin == FragColor && !has_second { broadcast_count(ast, to, unit) } else { 1 };
            let new = match buffers {
                ..=1 => declare_output(ast, to, unit, old, index),
                _ => broadcast(ast, to, unit, old, buffers),
            };
            to.record.note(new).source_name = Some(builtin.name().to_owned());
            ast[new].qualifiers.layout.set(LayoutKey::Location, 0);
            if has_second {
                ast[new].qualifiers.layout.set(LayoutKey::Index, index);
            } else if buffers > 1 || !ast.type_of(new).is_array() {
                ast[new].flags |= VariableFlags::ASSIGNED_LOCATION;
            }
        }
        remove_global(ast, unit, old);
    }
    Changes::INTERFACE
}

/// How many draw buffers `gl_FragColor` writes. Unless the user says, as many as the target guarantees.
fn broadcast_count(ast: &Ast, to: &Converter<'_>, unit: UnitId) -> u32 {
    let source = &ast[unit].language;
    let broadcasts = !source.is_es() || source.extensions.contains(Extension::EXT_draw_buffers);
    match ast.options.resources.overridden("gl_MaxDrawBuffers") {
        _ if !broadcasts || !to.lacks(Ability::OneColorForOneBuffer) => 1,
        Some(count) => count.clamp(1, 32) as u32,
        None if to.language.is_es() => 4,
        None => 8,
    }
}

fn broadcast(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId, old: VarId, buffers: u32) -> VarId {
    let (name, ty) = (
        to.interface_name(ast, "fragData", "fragData"),
        ast.types.array(Type::VEC4, ArraySize::Known(buffers)),
    );
    let new = add_global(ast, unit, name, ty, ast[old].qualifiers.clone(), Origin::NONE);
    let color = private_copy(ast, unit, old, "fragColor");
    at_exit(ast, unit, |ast| {
        let value = read(ast, color);
        let chain = (0..buffers).rev().fold(value, |value, index| {
            let all = read(ast, new);
            let one = ast.element(all, index);
            ast.assign(one, value)
        });
        vec![ast.expr_stmt(chain)]
    });
    new
}

fn declare_output(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId, old: VarId, index: u32) -> VarId {
    // The host still draws to a buffer whose last store has gone.
    let owed = if index == 0 && to.lacks(Ability::UnwrittenOutputs) { ast[unit].draw_buffers } else { 0 };
    let length = ast.types.as_array(ast.type_of(old)).map(|_| used_length(ast, old).max(owed));
    let (wish, ty) = match length {
        Some(length @ 2..) => ("fragData", ast.types.array(Type::VEC4, ArraySize::Known(length))),
        _ => ("fragColor", Type::VEC4),
    };
    let wish = if index == 0 { wish.to_owned() } else { format!("{wish}Secondary") };
    let name = to.interface_name(ast, &wish, &wish);
    let new = add_global(ast, unit, name, ty, ast[old].qualifiers.clone(), Origin::NONE);
    // An index such as `gl_MaxDrawBuffers - 1` must keep the value that sized the array.
    for element in ast.uses(old).filter_map(|it| ast.parent_expr(it)).collect::<Vec<ExprId>>() {
        if ast[element].kind == ExprKind::Index && length.is_some() {
            fold(ast, ast[element].operands[1]);
        }
    }
    if length == Some(1) {
        for element in ast.uses(old).filter_map(|it| ast.parent_expr(it)).collect::<Vec<ExprId>>() {
            ast.rewrite_expr(element, ExprKind::Variable(new), &[]);
        }
    }
    ast.redirect_uses(old, new);
    new
}

/// One more than the highest index, or the whole length if that is not known.
fn used_length(ast: &Ast, array: VarId) -> u32 {
    let whole = ast.types.length(ast.type_of(array)).unwrap_or(1);
    let needed = |used: ExprId| constant_index(ast, used).map_or(whole.max(2), |index| index + 1);
    ast.uses(array).map(needed).max().unwrap_or(1)
}
