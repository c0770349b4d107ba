//! Makes a private global a constant if nothing writes it, or a local of `main` if only `main` names it.
//!
//! ```glsl
//! float total = 0.0;                                  // before
//! void main() { total += x; }
//!
//! void main() { float total = 0.0; total += x; }      // after
//! ```

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::ast::{Ast, Changes, ExprKind, VarId};
use crate::rewrite::changed_if;
use crate::source::Name;
use crate::types::{QualifierFlags, Storage};

pub(super) fn localize_globals(ast: &mut Ast, context: &mut Context) -> Changes {
    let is_private = |variable: &VarId| {
        let node = &ast[*variable];
        node.qualifiers.storage == Storage::Global
            && !node.qualifiers.has(QualifierFlags::CONST)
            && !node.uses.is_empty()
    };
    let private: Vec<VarId> = ast.globals(context.unit).filter(is_private).collect();
    if private.is_empty() {
        return Changes::empty();
    }
    let bodies = |in_main: bool| {
        let functions = context.functions.iter().map(|function| &ast[*function]);
        functions
            .filter(move |function| (function.name == Name::MAIN) == in_main)
            .filter_map(|function| function.body)
    };
    let Some(main) = bodies(true).next() else { return Changes::empty() };
    let named_elsewhere: FxHashSet<VarId> = bodies(false)
        .flat_map(|body| ast.all_exprs(body))
        .filter_map(|expr| ast.named_variable(expr))
        .collect();
    let mut changed = false;
    for variable in private.into_iter().rev() {
        if let Some(ExprKind::Constant(value)) = ast[variable].initializer.map(|value| ast[value].kind)
            && ast.is_plain(variable)
            && !ast.is_written(variable)
        {
            ast[variable].qualifiers.flags |= QualifierFlags::CONST;
            ast[variable].value = Some(value);
            changed = true;
        } else if let Some(declaration) =
            ast[variable].declaration.filter(|_| !named_elsewhere.contains(&variable))
        {
            ast[variable].qualifiers.storage = Storage::Local;
            ast.prepend(main, declaration);
            changed = true;
        }
    }
    changed_if(changed, Changes::VARIABLES | Changes::STATEMENTS)
}
