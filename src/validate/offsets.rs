//! `offset` and `align` in uniform and storage blocks.

use super::Checker;
use crate::ast::{Record, Specifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::MEMBER_OFFSET;
use crate::language::LayoutKey;
use crate::support::Order;
use crate::types::memory::Rules;

impl Checker<'_> {
    pub fn check_member_offsets(&mut self, record: &Record, specifier: &Specifier) {
        let ast = self.ast;
        let Some((id, block)) = record.id.and_then(|id| Some((id, ast.types[id].block.as_ref()?))) else {
            return;
        };
        let specifiers =
            || record.members.iter().filter_map(|member| ast[*member].specifier).map(|id| &ast[id]);
        let explicit = std::iter::once(specifier).chain(specifiers()).find_map(|specifier| {
            [LayoutKey::Offset, LayoutKey::Align].into_iter().find_map(|key| {
                specifier.qualifiers.layout.get(key).and_then(|_| Some((key, specifier.key_origin(key)?)))
            })
        });
        let Some((key, origin)) = explicit else { return };
        let is_fixed = [LayoutKey::Std140, LayoutKey::Std430, LayoutKey::Scalar]
            .iter()
            .any(|key| block.layout.has(*key));
        if !is_fixed && self.is_strictly_opengl() {
            let report = Report::new(
                MEMBER_OFFSET,
                origin,
                format!("`{}` needs a block with a standard layout", key.name()),
            );
            return self.report(
                report
                    .related(record.origin, "the driver lays this block out")
                    .help("add `layout(std140)` to the block"),
            );
        }

        let members = &ast.types[id].members;
        let mut placed: Vec<_> = ast
            .types
            .placements(id, Rules::of(block, !self.is_strictly_opengl()))
            .into_iter()
            .zip(members)
            .collect();
        // Vulkan takes members in any order.
        let any_order = !self.is_strictly_opengl();
        if any_order {
            placed.order_by_key(|(placement, _)| placement.offset);
        }
        for ((before, earlier), (placement, member)) in placed.iter().zip(placed.iter().skip(1)) {
            let written = member.qualifiers.layout.get(LayoutKey::Offset).filter(|_| !any_order);
            let offset = written.unwrap_or(placement.offset);
            if offset < before.end() {
                let (name, other) = (&ast.names[member.name], &ast.names[earlier.name]);
                let report = Report::new(
                    MEMBER_OFFSET,
                    member.origin,
                    format!("`{name}` starts at offset {offset}, before the end of `{other}`"),
                );
                return self.report(report.related(
                    earlier.origin,
                    format!("this takes bytes {} to {}", before.offset, before.end() - 1),
                ));
            }
        }
        for (placement, member) in &placed {
            let alignment = placement.extent.alignment;
            if let Some(offset) =
                member.qualifiers.layout.get(LayoutKey::Offset).filter(|offset| offset % alignment != 0)
            {
                let message = format!(
                    "the offset {offset} of `{}` is not a multiple of its alignment, {alignment}",
                    &ast.names[member.name]
                );
                return self.error(MEMBER_OFFSET, member.origin, message);
            }
        }
    }
}
