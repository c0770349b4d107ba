//! Unrolls a short counted loop where a constant counter lets more fold.
//!
//! ```glsl
//! for (int i = 0; i < 2; i++) sum += WEIGHTS[i] * taps[i];    // before
//! sum += WEIGHTS[0] * taps[0]; sum += WEIGHTS[1] * taps[1];   // after
//! ```

use super::context::Context;
use crate::analysis::effects::Effects;
use crate::ast::{
    Ast, BinaryOp, Changes, ExprId, ExprKind, Hints, Loop, Parent, StmtId, StmtKind, Substitution, UnaryOp,
    VarId,
};
use crate::constant::apply;
use crate::rewrite::changed_if;
use crate::types::{Constant, Type, Value};

const MOST_ROUNDS: usize = 8;
/// For all the copies of the body together.
const MOST_NODES: usize = 160;

pub(super) fn unroll_loops(ast: &mut Ast, context: &mut Context) -> Changes {
    let bodies = context.functions.iter().filter_map(|function| ast[*function].body);
    let statements = bodies.flat_map(|body| ast.all_statements(body));
    let loops: Vec<StmtId> = statements.filter(|stmt| matches!(ast[*stmt].kind, StmtKind::Loop(_))).collect();
    let mut changed = false;
    // Inner loops first.
    for stmt in loops.into_iter().rev() {
        changed |= unroll(ast, context, stmt).is_some();
    }
    changed_if(changed, Changes::STATEMENTS)
}

fn unroll(ast: &mut Ast, context: &mut Context, stmt: StmtId) -> Option<()> {
    let StmtKind::Loop(header) = ast[stmt].kind else { return None };
    let (counter, values) =
        counter_values(ast, header).filter(|_| !ast[stmt].hints.contains(Hints::DONT_UNROLL))?;
    let growth = ast.block_size(header.body, MOST_NODES) * values.len();
    let is_worth_it = values.len() <= 1
        || growth <= MOST_NODES.min(context.growth) && ast.uses(counter).any(|name| lets_fold(ast, name));
    if !is_worth_it
        || ast.uses(counter).filter(|name| ast.access(*name).writes()).count() != 1
        || !values.is_empty() && ast.breaks(header.body).chain(ast.continues(header.body)).next().is_some()
    {
        return None;
    }
    context.growth = context.growth.saturating_sub(growth);
    for value in values {
        let literal = ast.literal(value, ast[counter].origin);
        let mut substitution = Substitution::default();
        substitution.values.insert(counter, literal);
        let body = ast.copy_block(header.body, &mut substitution);
        ast.splice_before(stmt, body);
        ast.delete_block(body);
        ast.delete_expr(literal);
    }
    ast.delete_stmt(stmt);
    Some(())
}

/// The counter of `for (T i = a; i < b; i += c)` and its like, with its value in each round.
fn counter_values(ast: &Ast, header: Loop) -> Option<(VarId, Vec<Constant>)> {
    let (init, condition, step) = (&ast[header.init?], &ast[header.condition?], &ast[header.step?]);
    let StmtKind::Declare(counter) = ast[init.first.filter(|_| init.first == init.last)?].kind else {
        return None;
    };
    let (ExprKind::Binary(_), Type::Scalar(scalar)) = (condition.kind, ast.type_of(counter)) else {
        return None;
    };
    let one = Constant::scalar(scalar, Value::Int(1));
    let (op, stride) = match step.kind {
        ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement) => (BinaryOp::Add, &one),
        ExprKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement) => (BinaryOp::Subtract, &one),
        ExprKind::Assign(Some(op)) => (op, ast.constant(step.operands[1])?),
        _ => return None,
    };
    ast.named_variable(step.operands[0]).filter(|stepped| *stepped == counter)?;
    let mut value = ast.constant(ast[counter].initializer?)?.clone();
    let mut values = Vec::new();
    while values.len() <= MOST_ROUNDS {
        let side = |index: usize| {
            let operand = condition.operands[index];
            if ast.named_variable(operand) == Some(counter) { Some(&value) } else { ast.constant(operand) }
        };
        if !apply(&ast.types, condition.kind, &[side(0)?, side(1)?], Type::BOOL)?.as_bool()? {
            return Some((counter, values));
        }
        let next = apply(&ast.types, ExprKind::Binary(op), &[&value, stride], value.ty)?;
        values.push(std::mem::replace(&mut value, next));
    }
    None
}

/// Whether this use of the counter, with constants alone, picks a branch or a part of a constant or a local.
fn lets_fold(ast: &Ast, name: ExprId) -> bool {
    let mut expr = name;
    loop {
        let (parent, index) = match ast[expr].parent {
            Parent::Expr(parent, index) => (parent, index),
            Parent::Stmt(stmt) => {
                return matches!(ast[stmt].kind, StmtKind::If { .. } | StmtKind::Switch { .. });
            }
            _ => return false,
        };
        let operands = &ast[parent].operands;
        match ast[parent].kind {
            ExprKind::Select if index == 0 => return true,
            ExprKind::Index if index == 1 => {
                let is_foldable = |base: VarId| {
                    ast[base].value.is_some()
                        || ast.read_effect(base) == Effects::READS_LOCAL && ast.type_of(base).is_array()
                };
                return ast.constant(operands[0]).is_some()
                    || ast.root_variable(operands[0]).is_some_and(is_foldable);
            }
            ExprKind::Call(_) | ExprKind::Assign(_) => return false,
            _ if operands.iter().all(|operand| *operand == expr || ast.constant(*operand).is_some()) => {
                expr = parent
            }
            _ => return false,
        }
    }
}
