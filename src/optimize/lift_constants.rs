//! Moves local constants to file scope in a program whose array sizes name specialisation constants.
//!
//! ```glsl
//! void f() { const int last = count - 1; float a[last]; }   // before
//! const int last = count - 1; void f() { float a[last]; }   // after
//! ```
//!
//! Such a size is part of a type, which outlives the statements that other passes copy and delete.

use crate::ast::{Ast, Changes, ExprId, ExprKind, StmtId, StmtKind};
use crate::resolve::resolve;
use crate::rewrite::changed_if;
use crate::types::{ArraySize, Storage, Type};

pub(super) fn lift_constants(ast: &mut Ast) -> Changes {
    for index in 0..ast.size_expressions.len() {
        spell_out_lengths(ast, ast.size_expressions[index]);
    }
    let mut changed = false;
    for unit in ast.unit_ids() {
        let root = ast[unit].root;
        for stmt in ast.all_statements(root).collect::<Vec<StmtId>>() {
            if let StmtKind::Declare(variable) = ast[stmt].kind
                && let Some(value) = ast[variable].initializer
                && ast[variable].qualifiers.storage == Storage::Local
                && ast[variable].value.is_some()
            {
                spell_out_lengths(ast, value);
                ast[variable].qualifiers.storage = Storage::Global;
                ast.append(root, stmt);
                changed = true;
            }
        }
    }
    changed_if(changed, Changes::VARIABLES)
}

/// `a.length()` names `a`, which may be a local.
fn spell_out_lengths(ast: &mut Ast, root: ExprId) {
    let lengths: Vec<ExprId> =
        ast.post_order(root).filter(|expr| ast[*expr].kind == ExprKind::Length).collect();
    for length in lengths {
        if let Some(ArraySize::Specialized { expression, .. }) =
            ast.types.outer_size(ast.ty(ast[length].operands[0]))
        {
            let size = ast.copy_expr(ast.size_expressions[expression.0 as usize]);
            let size = if ast.ty(size) == Type::INT { size } else { ast.construct(Type::INT, &[size]) };
            ast.replace_expr(length, size);
            resolve(ast);
        }
    }
}
