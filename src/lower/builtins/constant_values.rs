//! Writes as values what must stay constant, so that no later rewrite need treat it apart.
//!
//! ```glsl
//! const mat2 turn = mat2(2.0) + 1.0;   x = gl_WorkGroupSize.x;   // before
//! const mat2 turn = mat2(3, 1, 1, 3);  x = 64u;                  // after
//! ```

use crate::lower::prelude::*;

pub(crate) fn settle_constants(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    let mut found = Vec::new();
    for (id, variable) in &ast.variables {
        if variable.builtin.is_some() && variable.value.is_some() {
            found.extend(ast.uses(id).map(|name| (ast.whole_path(name), Some(name))));
        } else if variable.value.is_some() || variable.qualifiers.storage == Storage::Global {
            found.extend(variable.initializer.filter(|it| ast.constant(*it).is_none()).map(|it| (it, None)));
        }
    }
    for (expr, node) in &ast.exprs {
        match node.kind {
            ExprKind::Builtin(op) if op.lookup().is_some() => {
                found.extend(node.operands.iter().skip(2).map(|it| (*it, None)))
            }
            ExprKind::Construct(_) if node.operands.is_empty() => found.push((expr, None)),
            _ => {}
        }
    }
    for (expr, fallback) in &found {
        if ast.exprs.contains_key(*expr) && ast.constant(*expr).is_none() && !fold(ast, *expr) {
            fallback.iter().for_each(|name| _ = fold(ast, *name));
        }
    }
    changed_if(!found.is_empty(), Changes::EXPRESSIONS)
}
