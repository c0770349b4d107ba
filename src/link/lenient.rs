//! Makes a buffer readable that the source reads although it is `writeonly`, as glslang lets it.

use crate::ast::{Ast, ExprKind};
use crate::types::{QualifierFlags, StructId, Type};

pub(super) fn allow_reads(ast: &mut Ast) {
    let is_write_only = |id: StructId| {
        let (block, members) = (&ast.types[id].block, &ast.types[id].members);
        block
            .iter()
            .chain(members.iter().map(|it| &it.qualifiers))
            .any(|it| it.has(QualifierFlags::WRITEONLY))
    };
    let read_block = |(expr, node): (_, &crate::ast::Expr)| match (node.kind, ast.ty(*node.operands.first()?))
    {
        (ExprKind::Field(_), Type::Struct(id) | Type::Reference(id)) if ast.types[id].block.is_some() => {
            (ast.access(expr).reads() && is_write_only(id)).then_some(id)
        }
        _ => None,
    };
    for id in ast.exprs.iter().filter_map(read_block).collect::<rustc_hash::FxHashSet<StructId>>() {
        let Ast { types, variables, .. } = ast;
        let instances =
            variables.values_mut().filter(|it| it.ty.and_then(|ty| types.block_of(ty)) == Some(id));
        instances.for_each(|instance| instance.qualifiers.flags -= QualifierFlags::WRITEONLY);
        let block = &mut types[id];
        let all = block.block.iter_mut().chain(block.members.iter_mut().map(|member| &mut member.qualifiers));
        all.for_each(|qualifiers| qualifiers.flags -= QualifierFlags::WRITEONLY);
    }
}
