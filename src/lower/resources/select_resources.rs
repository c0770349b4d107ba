//! Makes the indices of arrays of textures and images constant, so that naga need not see the arrays.
//!
//! ```glsl
//! texture(maps[i], uv);                                    // before
//! i == 0 ? texture(maps[0], uv) : texture(maps[1], uv);    // after
//! ```
//!
//! GLSL wants such an index to be the same in all invocations, so derivatives are as they were.

use crate::analysis::effects::Summaries;
use crate::ast::{Ast, BinaryOp, Changes, Constness, ExprId, ExprKind};
use crate::resolve::resolve;
use crate::rewrite::{changed, constant_integer, find_exprs, int};
use crate::types::Type;

/// No device gives a stage of WebGPU more textures.
const MAX_CHOICES: u32 = 64;

/// The `Index` nodes of a call's first argument that choose a resource at run time.
fn choices(ast: &Ast, call: ExprId) -> Vec<ExprId> {
    let holds_resource = |expr: &ExprId| ast.is_opaque_value(*expr);
    let mut waiting: Vec<ExprId> =
        ast[call].operands.first().copied().filter(holds_resource).into_iter().collect();
    let mut found = Vec::new();
    while let Some(part) = waiting.pop() {
        if ast[part].kind == ExprKind::Index && constant_integer(ast, ast[part].operands[1]).is_none() {
            found.push(part);
        }
        waiting.extend(ast[part].operands.iter().copied().filter(holds_resource));
    }
    found
}

fn length(ast: &Ast, choice: ExprId) -> u32 {
    ast.types.length(ast.ty(ast[choice].operands[0])).unwrap_or(u32::MAX)
}

pub(crate) fn select_resources(ast: &mut Ast) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let is_chosen = |call: ExprId| {
            let lengths = || choices(ast, call).into_iter().map(|choice| length(ast, choice));
            matches!(ast[call].kind, ExprKind::Builtin(op) if !op.is_ray_query() && !ast.is_opaque_value(call))
                && lengths().reduce(u32::saturating_mul).is_some_and(|count| count <= MAX_CHOICES)
        };
        for call in find_exprs(ast, unit, is_chosen) {
            // What is copied must be cheap, and free of effects.
            let indices: Vec<ExprId> =
                choices(ast, call).into_iter().map(|choice| ast[choice].operands[1]).collect();
            for input in indices.into_iter().chain(ast[call].operands.clone().into_iter().skip(1)) {
                let is_simple = matches!(ast[input].kind, ExprKind::Variable(_))
                    || ast[input].constness < Constness::Runtime;
                if !is_simple && !ast.access(input).writes() {
                    ast.hoist(input, "argument", &Summaries::default());
                    resolve(ast);
                }
            }
            expand(ast, call);
            any = true;
        }
    }
    changed(any, Changes::EXPRESSIONS)
}

fn expand(ast: &mut Ast, call: ExprId) {
    let Some(choice) = choices(ast, call).first().copied() else { return };
    let (mut chain, mut copies) = (None, Vec::new());
    for element in (0..length(ast, choice) as i32).rev() {
        let copy = ast.copy_expr(call);
        let (index, fixed) = (ast[choices(ast, copy)[0]].operands[1], int(ast, element));
        ast.replace_expr(index, fixed);
        copies.push(copy);
        chain = Some(chain.map_or(copy, |rest| {
            let index = ast.copy_expr(ast[choice].operands[1]);
            let operands = [ast.construct(Type::INT, &[index]), int(ast, element)];
            let is_this = ast.binary(BinaryOp::Equal, operands[0], operands[1]);
            ast.select(is_this, copy, rest)
        }));
    }
    ast.replace_expr(call, chain.unwrap_or(call));
    resolve(ast);
    copies.into_iter().for_each(|copy| expand(ast, copy));
}
