//! Flags the operations whose results reach something `precise`.
//!
//! It follows variables and not the order of statements, so it may flag more than it must, which is safe.

use rustc_hash::FxHashSet;

use crate::ast::{Ast, ExprFlags, ExprId, ExprKind, StmtKind, VarId};
use crate::types::{QualifierFlags, Type};

pub(super) fn mark_precise(ast: &mut Ast) {
    let has_precise_member = |ty: Type| match ty {
        Type::Struct(id) => {
            ast.types[id].members.iter().any(|member| member.qualifiers.has(QualifierFlags::PRECISE))
        }
        _ => false,
    };
    let mut variables: Vec<VarId> = (ast.variables.iter())
        .filter(|(id, variable)| {
            variable.qualifiers.has(QualifierFlags::PRECISE)
                || has_precise_member(ast.types.innermost(ast.type_of(*id)))
        })
        .map(|(id, _)| id)
        .collect();
    let bodies =
        ast.functions.values().filter(|function| function.precise).filter_map(|function| function.body);
    let mut values: Vec<ExprId> = (bodies.flat_map(|body| ast.all_statements(body)))
        .filter_map(|stmt| if let StmtKind::Return(value) = ast[stmt].kind { value } else { None })
        .collect();

    let mut seen: FxHashSet<VarId> = FxHashSet::default();
    loop {
        if let Some(expr) = values.pop() {
            ast[expr].flags |= ExprFlags::PRECISE;
            values.extend(
                ast[expr]
                    .operands
                    .iter()
                    .filter(|operand| !ast[**operand].flags.contains(ExprFlags::PRECISE)),
            );
            if let ExprKind::Variable(variable) = ast[expr].kind {
                variables.push(variable);
            }
        } else if let Some(variable) = variables.pop() {
            if seen.insert(variable) {
                let writes = ast.uses(variable).filter(|expr| ast.access(*expr).writes());
                values.extend(
                    writes
                        .filter_map(|expr| ast.parent_expr(ast.whole_path(expr)))
                        .chain(ast[variable].initializer),
                );
            }
        } else {
            return;
        }
    }
}
