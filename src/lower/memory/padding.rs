//! The members that fill a gap.

use crate::lower::prelude::*;

/// The next member for the gap from `end` to `offset`, and where it ends. It needs no more than `alignment`.
pub(super) fn filler(ast: &mut Ast, end: u32, offset: u32, alignment: u32) -> (Type, u32) {
    let room = |size: u32| {
        let start = end.checked_next_multiple_of(size).unwrap_or(u32::MAX);
        (start, if size <= alignment { offset.saturating_sub(start) / size } else { 0 })
    };
    let (element, size) = [(Type::VEC4, 16), (Type::FLOAT, 4), (Type::Scalar(Scalar::Float16), 2)]
        .into_iter()
        .find(|(_, size)| room(*size).1 > 0)
        .unwrap_or((Type::Scalar(Scalar::Uint8), 1));
    match room(size) {
        // An array of anything smaller would have gaps of its own under the rules that align to 16.
        (start, count @ 2..) if size == 16 || alignment < 16 => {
            (ast.types.array(element, ArraySize::Known(count)), start + count * size)
        }
        (start, _) => (element, start + size),
    }
}
