//! Takes the length of a buffer's last array from its size, which the host passes in a block.
//!
//! ```glsl
//! items.length();                         // before
//! int((sizes.size0 - 16u) / 8u);          // after, for items of 8 bytes from offset 16
//! ```

use indexmap::IndexMap;

use super::gather_uniforms::gather;
use crate::interface::Purpose;
use crate::interface::registers::BUFFER_SIZES;
use crate::lower::prelude::*;
use crate::types::memory::Rules;
use crate::types::{Layout, Value};

pub(crate) fn pass_buffer_sizes(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    if !ast.exprs.values().any(|expr| expr.kind == ExprKind::Length) {
        return Changes::empty();
    }
    let (mut blocks, mut sizes) = (IndexMap::new(), IndexMap::new());
    for unit in ast.unit_ids() {
        for length in find_exprs(ast, unit, |expr| ast[expr].kind == ExprKind::Length) {
            let (array, origin) = (ast[length].operands[0], ast[length].origin);
            let Some((buffer, id)) =
                ast.root_variable(array).and_then(|it| Some((it, ast.types.block_of(ast.type_of(it))?)))
            else {
                to.refuse(
                    origin,
                    "`.length()` behind a buffer reference",
                    "pass the length beside the reference",
                );
                continue;
            };
            let placements = ast.types.placements(id, Rules::of(&ast[buffer].qualifiers, true));
            let (Some(last), Some(element)) = (placements.last(), ast.types.element(ast.ty(array))) else {
                continue;
            };
            let stride = ast.types.array_stride(element, last.rules);
            let (block, count) = (to.source_name(ast, buffer), blocks.len());
            let number = *blocks.entry(block.clone()).or_insert(count);
            let size = *sizes.entry((unit, number)).or_insert_with(|| {
                let name = ast.names.intern(&format!("size{number}"));
                add_global(ast, unit, name, Type::UINT, Qualifiers::new(Storage::Uniform), origin)
            });
            to.record.note(size).purpose = Some(Purpose::BufferSize { block });
            let mut value = read(ast, size);
            for (op, bytes) in [(BinaryOp::Subtract, last.offset), (BinaryOp::Divide, stride)]
                .into_iter()
                .filter(|step| step.1 > 0)
            {
                let bytes = ast.literal(Constant::scalar(Scalar::Uint, Value::Uint(bytes.into())), origin);
                value = ast.binary(op, value, bytes);
            }
            ast.rewrite_expr(length, ExprKind::Construct(Type::INT), &[value]);
        }
    }
    resolve(ast);
    let sizes: Vec<(UnitId, VarId)> = sizes.into_iter().map(|((unit, _), size)| (unit, size)).collect();
    let mut qualifiers = Qualifiers::new(Storage::Uniform);
    qualifiers.layout.set(LayoutKey::Std140, 0);
    gather(ast, to.record, BUFFER_SIZES, qualifiers, &sizes, |_| Layout::default());
    Changes::INTERFACE
}
