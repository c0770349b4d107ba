//! Refuses the qualifiers and layouts whose meaning a language other than GLSL cannot keep.

use crate::lower::control::shallow_code::{WGSL_DEPTH, too_deep};
use crate::lower::prelude::*;

const OTHER_TARGET: &str = "the target `spirv` has it";

pub(super) fn refuse_qualifiers(ast: &Ast, to: &mut Converter<'_>, unit: UnitId) {
    let start = ast.main(unit).map_or(ast[unit].origin, |main| ast[main].origin);
    let is_lacked = |key: LayoutKey| {
        use LayoutKey::*;
        matches!(key, XfbOffset | NumViews | PostDepthCoverage | Yuv | FullQuads | QuadDerivatives)
            || key.is_interlock()
            || key.name().starts_with("blend_support")
    };
    for (key, _) in
        ast[unit].input_layout.iter().chain(ast[unit].output_layout.iter()).filter(|it| is_lacked(it.0))
    {
        to.refuse(start, &format!("`layout({})`", key.name()), OTHER_TARGET);
    }
    if to.lacks(Ability::ExactArithmetic) {
        if let Some(exact) = ast.exprs.values().find(|expr| {
            expr.flags.contains(ExprFlags::PRECISE)
                && expr.ty.and_then(Type::scalar).is_some_and(Scalar::is_float)
        }) {
            return to.refuse(
                exact.origin,
                "`precise`",
                "remove the qualifier, if the driver may regroup this",
            );
        }
        if let Some(origin) = too_deep(ast, unit, WGSL_DEPTH) {
            to.refuse(
                origin,
                "statements that are nested this deep",
                "move the inner ones to a function, and pass `-O0`",
            );
        }
    }
    for variable in
        ast.globals(unit).chain(ast[unit].builtins.iter().copied()).filter(|it| !ast[*it].uses.is_empty())
    {
        let (node, members) = (&ast[variable], ast.block_members(variable));
        let all = || members.iter().map(|member| &member.qualifiers).chain([&node.qualifiers]);
        let has = |flags: QualifierFlags| all().any(|qualifiers| qualifiers.has(flags));
        let key = all()
            .flat_map(|it| it.layout.iter())
            .find(|(key, value)| is_lacked(*key) || *key == LayoutKey::Stream && *value > 0);
        let is_output = node.qualifiers.storage == Storage::Out;
        let what = match key {
            Some((key, _)) => &format!("`layout({})`", key.name()),
            None if has(QualifierFlags::FETCH) => "an `inout` fragment output",
            None if has(QualifierFlags::PER_VERTEX) => "`pervertexEXT`",
            None if node.qualifiers.storage == Storage::Shared && !members.is_empty() => "a `shared` block",
            None if has(QualifierFlags::VOLATILE) => "`volatile`",
            None if to.lacks(Ability::DeviceCoherence)
                && has(QualifierFlags::COHERENT)
                && crosses_groups(ast, variable) =>
            {
                "`coherent` memory through which work groups pass values"
            }
            None if to.lacks(Ability::ExactArithmetic)
                && is_output
                && (has(QualifierFlags::INVARIANT) || ast[unit].invariant_all)
                && node.builtin != Some(BuiltinVariable::Position) =>
            {
                "`invariant` on an output other than the position"
            }
            None => continue,
        };
        let first_use = ast.uses(variable).next().map_or(start, |name| ast[name].origin);
        to.refuse(if node.origin.is_none() { first_use } else { node.origin }, what, OTHER_TARGET);
    }
}

/// Work groups can order plain accesses between them only by a memory barrier and an atomic in a buffer.
fn crosses_groups(ast: &Ast, variable: VarId) -> bool {
    let calls = || {
        ast.exprs
            .values()
            .filter_map(|expr| if let ExprKind::Builtin(op) = expr.kind { Some((op, expr)) } else { None })
    };
    let is_in_buffer = |path: ExprId| {
        ast.root_variable(path).is_some_and(|root| ast[root].qualifiers.storage == Storage::Buffer)
    };
    let is_plain = |name: ExprId| {
        let user = ast.parent_expr(ast.whole_path(name));
        !user.is_some_and(|user| matches!(ast[user].kind, ExprKind::Builtin(op) if op.is_memory_atomic()))
    };
    calls().any(|(op, _)| matches!(op, Op::MemoryBarrier | Op::MemoryBarrierBuffer | Op::MemoryBarrierImage))
        && calls().any(|(op, call)| op.is_memory_atomic() && is_in_buffer(call.operands[0]))
        && ast.uses(variable).any(is_plain)
}
