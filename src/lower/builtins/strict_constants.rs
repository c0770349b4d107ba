//! Keeps from a strict compiler the constant operands that it would reject, even in code that never runs.
//!
//! ```glsl
//! if (on) x = n / 0 + (1 << 31);                          // before
//! if (on) { int value = 0; x = n / value + -2147483648; } // after
//! ```
//!
//! Constant arithmetic on integers is folded, since there it does not wrap round. An infinity or a NaN has no
//! literal, so whatever holds one is no constant.

use crate::builtins::OpFlags;
use crate::lower::prelude::*;

pub(crate) fn defuse_constants(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    // In GLSL 1.10 no call is a constant expression, but here it is one.
    let is_call =
        |it: &ExprId| matches!(ast[*it].kind, ExprKind::Builtin(op) if op.flags().contains(OpFlags::FOLDS));
    let has_constants =
        |it: &ExprId| ast[*it].operands.iter().all(|operand| ast[*operand].constness == Constness::Constant);
    let calls: Vec<ExprId> = ast.exprs.keys().filter(is_call).filter(has_constants).collect();
    calls.into_iter().for_each(|call| ast.invalidate(call));
    let changes = release_infinite_variables(ast);
    let folded = rewrite_rare(ast, needs_folding, |ast, expr| {
        // What has no value, such as `1 / 0`, is left to run time.
        fold(ast, expr) || ast.can_hoist(expr) && hide(ast, ast[expr].operands[0])
    });
    let hidden = rewrite_rare(
        ast,
        |ast, expr| rejected_operand(ast, expr).is_some(),
        |ast, expr| {
            rejected_operand(ast, expr).is_some_and(|operand| ast.can_hoist(operand) && hide(ast, operand))
        },
    );
    changes | folded | hidden
}

fn hide(ast: &mut Ast, operand: ExprId) -> bool {
    let parent = ast.parent_expr(operand);
    ast.hoist(operand, "value", &Summaries::default());
    parent.into_iter().for_each(|parent| ast.invalidate(parent));
    true
}

fn release_infinite_variables(ast: &mut Ast) -> Changes {
    let is_infinite = |(_, variable): &(VarId, &crate::ast::Variable)| {
        let value = variable.initializer.and_then(|it| ast.constant(it));
        value.is_some_and(|value| !value.is_finite())
            && !variable.flags.contains(VariableFlags::SPECIALIZATION)
    };
    let found: Vec<VarId> = ast.variables.iter().filter(is_infinite).map(|(id, _)| id).collect();
    for variable in found.iter().copied() {
        ast[variable].value = None;
        ast[variable].qualifiers.flags -= QualifierFlags::CONST;
        ast.retype_variable(variable, ast.type_of(variable));
        if let (Storage::Global, Some(value)) = (ast[variable].qualifiers.storage, ast[variable].initializer)
        {
            ast.expose(value, &Summaries::default());
        }
    }
    resolve(ast);
    changed_if(!found.is_empty(), Changes::VARIABLES)
}

/// Plain arithmetic on floats stays as it was written, if its result is finite.
fn needs_folding(ast: &Ast, expr: ExprId) -> bool {
    let node = &ast[expr];
    if node.constness != Constness::Constant || node.operands.is_empty() {
        return false;
    }
    let is_float = matches!(ast.ty(expr).scalar(), Some(Scalar::Float));
    match node.kind {
        ExprKind::Field(_) | ExprKind::Swizzle(_) | ExprKind::Index => false,
        ExprKind::Construct(ty) | ExprKind::Convert(ty) => {
            ty.scalar().is_some()
                && node.operands.iter().any(|operand| ast.ty(*operand).scalar() != ty.scalar())
        }
        ExprKind::Binary(_) | ExprKind::Unary(_) if is_float => {
            !constant_value(ast, expr).is_some_and(|it| it.is_finite())
        }
        _ => true,
    }
}

/// The operand whose value is known before the shader runs, and may lie outside what the operation takes.
fn rejected_operand(ast: &Ast, expr: ExprId) -> Option<ExprId> {
    use BinaryOp::{Divide, Remainder, ShiftLeft, ShiftRight};
    let operands = &ast[expr].operands;
    // No numbers stand for a constant that the host may set.
    let numbers = |index: usize| -> Option<Vec<f64>> {
        let known = |value: Constant| value.components.iter().map(|value| as_number(*value)).collect();
        (ast[operands[index]].constness != Constness::Runtime)
            .then(|| constant_value(ast, operands[index]).map_or(Vec::new(), known))
    };
    let breaks = |index: usize, is_bad: &dyn Fn(f64) -> bool| {
        numbers(index)
            .is_some_and(|all| all.is_empty() || all.into_iter().any(is_bad))
            .then(|| operands[index])
    };
    let clash = |first: usize, is_bad: &dyn Fn(f64, f64) -> bool| {
        let (low, high) = (numbers(first)?, numbers(first + 1)?);
        (low.is_empty() || high.is_empty() || low.iter().zip(&high).any(|(a, b)| is_bad(*a, *b)))
            .then(|| operands[first])
    };
    match ast[expr].kind {
        ExprKind::Binary(Divide | Remainder) | ExprKind::Assign(Some(Divide | Remainder))
            if ast.ty(expr).scalar().is_some_and(Scalar::is_integer) =>
        {
            breaks(1, &|divisor| divisor == 0.0)
        }
        ExprKind::Binary(ShiftLeft | ShiftRight) | ExprKind::Assign(Some(ShiftLeft | ShiftRight)) => {
            breaks(1, &|count| !(0.0..32.0).contains(&count))
        }
        ExprKind::Builtin(Op::Clamp) => clash(1, &|low, high| low > high),
        ExprKind::Builtin(Op::Smoothstep) => clash(0, &|low, high| low >= high),
        ExprKind::Builtin(Op::BitfieldExtract | Op::BitfieldInsert) => {
            clash(operands.len() - 2, &|offset, count| offset < 0.0 || count < 0.0 || offset + count > 32.0)
        }
        ExprKind::Builtin(Op::Ldexp) => breaks(1, &|exponent| exponent > 16.0),
        ExprKind::Builtin(
            Op::SubgroupShuffle
            | Op::SubgroupShuffleXor
            | Op::SubgroupShuffleUp
            | Op::SubgroupShuffleDown
            | Op::SubgroupBroadcast,
        ) => breaks(1, &|lane| lane >= 128.0),
        ExprKind::Index if ast[operands[1]].constness != Constness::Runtime => {
            let length = ast.types.length(ast.ty(operands[0])).map_or(f64::INFINITY, f64::from);
            breaks(1, &|index| !(0.0..length).contains(&index))
        }
        // An operation on open constants alone is evaluated as the pipeline is made.
        ExprKind::Binary(op) if !op.is_comparison() && !op.is_logical() => is_open_operation(ast, expr),
        ExprKind::Builtin(_) => is_open_operation(ast, expr),
        _ => None,
    }
}

fn is_open_operation(ast: &Ast, expr: ExprId) -> Option<ExprId> {
    let operands = &ast[expr].operands;
    let is_open = |operand: &&ExprId| ast[**operand].constness == Constness::Specialization;
    operands
        .iter()
        .find(is_open)
        .copied()
        .filter(|_| operands.iter().all(|it| ast[*it].constness != Constness::Runtime))
}
