//! Marks the textures and sampler states of depth comparisons, which other languages declare as types of their own.

use rustc_hash::FxHashMap;

use crate::lower::prelude::*;

pub(crate) fn mark_compared(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    // `nonuniformEXT` on a resource itself is in its index too.
    let is_idle = |ast: &Ast, expr: ExprId| {
        ast[expr].kind == ExprKind::Builtin(Op::Nonuniform) && ast.is_opaque_value(expr)
    };
    let changes = rewrite_rare(ast, is_idle, |ast, expr| {
        ast.replace_expr(expr, ast[expr].operands[0]);
        true
    });
    // Whether each binding is compared with, and where it is read without a comparison.
    let mut bindings: FxHashMap<_, (bool, Option<Origin>)> = FxHashMap::default();
    for node in ast.exprs.values() {
        let (ExprKind::Construct(Type::Opaque(Opaque::Sampler(image))), Parent::Expr(call, _)) =
            (node.kind, node.parent)
        else {
            continue;
        };
        let filters = matches!(ast[call].kind, ExprKind::Builtin(op) if op.lookup().is_some_and(|it| !it.contains(crate::builtins::Lookup::FETCH)));
        for part in node.operands.iter().filter_map(|part| ast.root_variable(*part)) {
            let entry = bindings.entry(ast.binding_of(part)).or_default();
            *entry = (entry.0 || image.shadow, entry.1.or((filters && !image.shadow).then_some(node.origin)));
        }
    }
    for (_, variable) in
        find_globals(ast, |_, it| it.ty.is_some_and(|ty| ast.types.innermost(ty).is_opaque()))
    {
        let Some((true, plain)) = bindings.get(&ast.binding_of(variable)) else { continue };
        ast[variable].flags |= VariableFlags::COMPARED;
        if let (Type::Opaque(Opaque::SamplerState { .. }), Some(origin)) =
            (ast.types.innermost(ast.type_of(variable)), plain)
        {
            to.refuse(
                *origin,
                "a sampler that is used both with and without a depth comparison",
                "declare one for each",
            );
        }
    }
    changes
}
