//! Gives every block an instance name.
//!
//! ```glsl
//! uniform PointLight { vec3 color; };               // before
//! uniform PointLight { vec3 color; } point_light;   // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn name_instances(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    for (_, variable) in find_globals(ast, |_, it| it.name.is_none()) {
        let (mut name, mut after_lower) = (String::new(), false);
        for letter in ast.interface_name(variable).trim_start_matches('_').chars() {
            name.extend((after_lower && letter.is_ascii_uppercase()).then_some('_'));
            name.push(letter.to_ascii_lowercase());
            after_lower = letter.is_ascii_lowercase();
        }
        ast[variable].name = ast.names.intern(&name);
    }
    Changes::empty()
}
