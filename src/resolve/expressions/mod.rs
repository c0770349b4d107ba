//! [`ExpressionResolver`]: the type, constness and precision of each expression, and whether it is an l-value.
//!
//! ```glsl
//! weights[i] * 2   // `float`, not constant, and the `2` becomes `2.0`
//! ```

mod generics;
mod operators;
mod parts;
mod statements;

use super::Context;
use super::resolver::{Resolver, Stop, Task, Worklist};
use crate::ast::{Changes, Constness, ExprFlags, ExprId, ExprKind, FnId, StmtId, VarId, VariableFlags};
use crate::language::Availability;
use crate::types::Type;
use operators::{type_assignment, type_binary, type_select, type_unary};
use parts::{settle_part, type_index, type_length};

/// Where the comma operator does not make constant expressions.
const RUNTIME_SEQUENCES: Availability = Availability::since(120, 300);

/// An expression to type. It is bound, its operands have types, and it is not a call.
#[derive(Clone, Copy, Debug)]
pub(super) struct ExpressionTask(pub ExprId);

/// Types expressions from the leaves up, and makes each implicit conversion of an operand a node.
#[derive(Default)]
pub(super) struct ExpressionResolver {
    worklist: Worklist<ExpressionTask>,
    /// Statements whose expression must have a certain type, with the function that they stand in.
    statements: Vec<(StmtId, FnId)>,
}

impl ExpressionResolver {
    /// Adds an `if`, a loop or a `return`.
    pub fn add_statement(&mut self, stmt: StmtId, function: FnId) {
        self.statements.push((stmt, function));
    }
}

impl Resolver for ExpressionResolver {
    type Task = ExpressionTask;

    const NAME: &'static str = "ExpressionResolver";
    const SETTLES: Changes = Changes::EXPRESSIONS;

    fn worklist(&mut self) -> &mut Worklist<ExpressionTask> {
        &mut self.worklist
    }

    fn addressed(task: ExpressionTask) -> Task {
        Task::Expression(task)
    }

    #[inline]
    fn settle(&mut self, cx: &mut Context<'_>, ExpressionTask(expr): ExpressionTask) -> Result<(), Stop> {
        if cx.is_untyped(expr) { type_expression(cx, expr) } else { Err(Stop::Silent) }
    }

    fn finish(&mut self, cx: &mut Context<'_>) {
        statements::check_statements(cx, &self.statements);
    }
}

#[inline]
fn type_expression(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let operand = |index: usize| cx.ast[expr].operands[index];
    match cx.ast[expr].kind {
        ExprKind::Variable(variable) => type_variable(cx, expr, variable)?,
        ExprKind::Field(index) => {
            let base = operand(0);
            let (Type::Struct(id) | Type::Reference(id)) = cx.ast.ty(base) else {
                return Err(Stop::Silent);
            };
            let member = cx.ast.types[id].members.get(index as usize).ok_or(Stop::Silent)?;
            settle_part(cx, expr, member.ty, member.qualifiers.precision, true);
        }
        ExprKind::Swizzle(swizzle) => {
            let base = &cx.ast[operand(0)];
            let scalar = base.ty.and_then(Type::scalar).ok_or(Stop::Silent)?;
            let ty = Type::vector(scalar, swizzle.components().len() as u8);
            settle_part(cx, expr, ty, base.precision, !swizzle.has_repeats());
        }
        ExprKind::Index => type_index(cx, expr)?,
        ExprKind::Length => type_length(cx, expr)?,
        ExprKind::Unary(op) => type_unary(cx, expr, op)?,
        ExprKind::Binary(op) => type_binary(cx, expr, op)?,
        ExprKind::Assign(op) => type_assignment(cx, expr, op)?,
        ExprKind::Select => type_select(cx, expr)?,
        ExprKind::Sequence => {
            let last = &cx.ast[operand(cx.ast[expr].operands.len() - 1)];
            let runtime = cx.unit.is_none() || RUNTIME_SEQUENCES.allows(&cx.language(last.origin));
            let constness = if runtime { Constness::Runtime } else { cx.operand_constness(expr) };
            cx.settle(expr, last.ty.unwrap_or(Type::Void), constness, last.precision);
        }
        ExprKind::Convert(ty) => cx.settle_operation(expr, ty),
        ExprKind::Constant(constant) => cx.settle(expr, cx.ast[constant].ty, Constness::Constant, None),
        ExprKind::String(_) => cx.settle(expr, Type::String, Constness::Runtime, None),
        ExprKind::TypeName(ty) if cx.is_callee(expr) => cx.settle(expr, ty, Constness::Constant, None),
        ExprKind::TypeName(ty) => return Err(generics::not_a_value(cx, expr, ty)),
        ExprKind::Generic(family) => generics::settle_generic(cx, expr, family)?,
        ExprKind::Intrinsic(template) => generics::settle_intrinsic(cx, expr, template)?,
        ExprKind::Callback(_) => cx.settle(expr, Type::Function, Constness::Runtime, None),
        _ => return Err(Stop::Silent),
    }
    Ok(())
}

#[inline]
fn type_variable(cx: &mut Context<'_>, expr: ExprId, id: VarId) -> Result<(), Stop> {
    let ty = cx.need_type(id)?;
    let variable = &cx.ast[id];
    let constness = match variable.value {
        None => Constness::Runtime,
        Some(_) if variable.flags.contains(VariableFlags::SPECIALIZATION) => Constness::Specialization,
        Some(_) => Constness::Constant,
    };
    let precision = variable.qualifiers.precision;
    cx.ast[expr].flags |= ExprFlags::L_VALUE;
    cx.settle(expr, ty, constness, precision);
    Ok(())
}
