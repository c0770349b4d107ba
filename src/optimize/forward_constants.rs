//! Moves an output that is always the same constant into the stage that reads it.
//!
//! ```glsl
//! alpha = 1.0;                 /* vertex */   color = vec4(rgb, alpha);   // before
//!                                             color = vec4(rgb, 1.0);     // after
//! ```
//!
//! On a path that does not write the output its value is undefined, so the constant will do there too.

use super::context::Context;
use crate::ast::{Ast, Changes, ConstId, ExprId, ExprKind, Parent, UnitId, VarId, VariableFlags};
use crate::interface::matching::matched_varyings;
use crate::rewrite::changed_if;

pub(super) fn forward_constants(ast: &mut Ast, producer: UnitId, consumer: &Context) -> Changes {
    let mut changed = false;
    let mut is_exact = consumer.invariant.then_some(true);
    for (output, input) in matched_varyings(ast, producer, consumer.unit) {
        let Some(constant) = constant_of(ast, output) else { continue };
        let reads: Option<Vec<ExprId>> =
            ast.uses(input).map(|name| replaceable_read(ast, consumer, name, constant)).collect();
        let has_precise = || ast.all_exprs(ast[consumer.unit].root).any(|expr| ast.is_precise(expr));
        if ast[input].flags.contains(VariableFlags::KEEP) || *is_exact.get_or_insert_with(has_precise) {
            continue;
        }
        for read in reads.into_iter().flatten() {
            // It may have stood in the index of another.
            if ast.exprs.contains_key(read) {
                let literal = ast.add_expr(ExprKind::Constant(constant), &[], ast[read].origin);
                ast.substitute(read, literal);
                changed = true;
            }
        }
    }
    changed_if(changed, Changes::EXPRESSIONS | Changes::VARIABLES)
}

/// The constant that every write of an output stores.
pub(crate) fn constant_of(ast: &Ast, output: VarId) -> Option<ConstId> {
    ast.type_of(output).scalar()?;
    let mut found: Option<ConstId> = None;
    for name in ast.uses(output).filter(|name| ast.access(*name).writes()) {
        let store = ast.parent_expr(name).filter(|parent| ast[*parent].kind == ExprKind::Assign(None))?;
        let ExprKind::Constant(constant) = ast[ast[store].operands[1]].kind else { return None };
        if !ast[*found.get_or_insert(constant)].is_identical(&ast[constant]) {
            return None;
        }
    }
    found
}

/// The input itself, or its element for one vertex.
fn replaceable_read(ast: &Ast, consumer: &Context, name: ExprId, constant: ConstId) -> Option<ExprId> {
    let needs_variable = matches!(ast[ast.whole_path(name)].parent, Parent::Expr(call, index)
        if matches!(ast[call].kind, ExprKind::Builtin(op) if op.needs_variable(index as usize)));
    let read = match ast.ty(name).is_array() {
        true => ast.parent_expr(name).filter(|parent| ast[*parent].kind == ExprKind::Index)?,
        false => name,
    };
    (!needs_variable && ast.ty(read) == ast[constant].ty && consumer.is_pure(ast, read)).then_some(read)
}
