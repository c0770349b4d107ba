//! The table of built-in functions, a file to a topic.

mod arithmetic;
mod invocations;
mod memory;
mod notation;
mod old_textures;
mod textures;
mod vulkan;

use notation::*;

use super::Lookup;

/// Each topic's rows, and whether they are `lookups!`. Newer spellings stand before older.
const TOPICS: [(&[FunctionRow], bool); 8] = [
    (arithmetic::ROWS, false),
    (textures::LOOKUPS, true),
    (textures::ROWS, false),
    (old_textures::LOOKUPS, true),
    (old_textures::ROWS, false),
    (memory::ROWS, false),
    (invocations::ROWS, false),
    (vulkan::ROWS, false),
];

pub(super) const COUNT: usize = gather(&mut []);

pub(super) const fn rows() -> [FunctionRow; COUNT] {
    let mut rows = [arithmetic::ROWS[0]; COUNT];
    gather(&mut rows);
    rows
}

/// Writes as many rows as fit, and counts them all.
const fn gather(rows: &mut [FunctionRow]) -> usize {
    let (mut count, mut topic) = (0, 0);
    while topic < TOPICS.len() {
        let ((written, are_lookups), mut index) = (TOPICS[topic], 0);
        while index < written.len() {
            let mut next = Some(written[index]);
            while let Some(row) = next {
                if count < rows.len() {
                    rows[count] = row;
                }
                count += 1;
                next = if are_lookups { with_bias(row) } else { None };
            }
            index += 1;
        }
        topic += 1;
    }
    count
}

/// The form of a lookup that takes a bias, if it has one in the versions that have the lookup.
const fn with_bias(row: FunctionRow) -> Option<FunctionRow> {
    const NO_BIAS: Shapes = RECT | RECT_SHADOW | D2_ARRAY_SHADOW | CUBE_ARRAY_SHADOW;
    const EXPLICIT: Lookup = Lookup::LOD.union(Lookup::GRAD).union(Lookup::FETCH).union(Lookup::GATHER);
    match (row.op.lookup(), row.parameters, row.domain.handles) {
        (Some(lookup), [Formal::Arguments], Some((kind, shapes)))
            if !lookup.intersects(EXPLICIT) && shapes & !NO_BIAS != 0 =>
        {
            let domain = Domain { handles: Some((kind, shapes & !NO_BIAS)), ..row.domain };
            Some(FunctionRow { stages: F, domain, parameters: &[Formal::Arguments, float], ..row })
        }
        _ => None,
    }
}
