//! Passes the clip and cull distances that a fragment stage reads as varyings.
//!
//! ```glsl
//! fade = gl_ClipDistance[0];                                 // before
//! in float clip_distances[1];  fade = clip_distances[0];     // after, and the vertex stage fills it as it ends
//! ```

use crate::lower::prelude::*;

pub(crate) fn pass_distances(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let Some(fragment) = ast.unit_of(Stage::Fragment) else {
        return Changes::empty();
    };
    let (before, mut any) = (last_before_raster(ast), false);
    for (builtin, wish) in
        [(BuiltinVariable::ClipDistance, "clip_distances"), (BuiltinVariable::CullDistance, "cull_distances")]
    {
        let Some(input) = ast.used_builtin(fragment, builtin) else {
            continue;
        };
        // Only reflection can tell the stage before where to write them.
        if before.is_none() && !to.options.reflect {
            continue;
        }
        let (name, ty) = (to.interface_name(ast, builtin.name(), wish), ast.type_of(input));
        let varying = add_global(ast, fragment, name, ty, Qualifiers::new(Storage::In), Origin::NONE);
        to.record.note(varying).source_name = Some(builtin.name().to_owned());
        ast.redirect_uses(input, varying);
        any = true;
        let Some(unit) = before else { continue };
        let output = add_global(ast, unit, name, ty, Qualifiers::new(Storage::Out), Origin::NONE);
        let Some(written) = ast.find_builtin(unit, builtin) else { continue };
        let count = element_count(ast, ty).min(element_count(ast, ast.type_of(written)));
        at_exit(ast, unit, |ast| {
            let copy = |index| {
                let [target, value] = [output, written].map(|array| {
                    let array = read(ast, array);
                    ast.element(array, index)
                });
                assignment(ast, target, value)
            };
            (0..count).map(copy).collect()
        });
    }
    changed_if(any, Changes::INTERFACE)
}
