//! The bytes that a value takes in a transform feedback buffer.

use rustc_hash::FxHashMap;

use super::memory::{Extent, round_up};
use super::{StructId, Type, Types};
use crate::support::deeper;

impl Types {
    /// Components are packed tightly. Unlike under the scalar rules of blocks, a struct also *ends* on a
    /// multiple of its widest component, so `struct { double d; float f; }` takes 16 bytes.
    pub fn feedback_extent(&self, ty: Type) -> Extent {
        self.measure_feedback(ty, &mut FxHashMap::default())
    }

    /// `known` spares exponential time for structs that each hold two of the one before.
    fn measure_feedback(&self, ty: Type, known: &mut FxHashMap<StructId, Extent>) -> Extent {
        match ty {
            Type::Array(id) => {
                let element = self.measure_feedback(self[id].0, known);
                Extent { size: element.size.saturating_mul(self.length(ty).unwrap_or(0)), ..element }
            }
            Type::Struct(id) => known.get(&id).copied().unwrap_or_else(|| {
                let (mut end, mut alignment) = (0, 1);
                for member in &self[id].members {
                    let part = deeper(|| self.measure_feedback(member.ty, known));
                    end = round_up(end, part.alignment).saturating_add(part.size);
                    alignment = alignment.max(part.alignment);
                }
                *known.entry(id).or_insert(Extent { size: round_up(end, alignment), alignment })
            }),
            _ => {
                // Anything but a number is a handle.
                let bytes = ty.scalar().map_or(8, |scalar| scalar.bits() / 8);
                Extent { size: bytes * self.component_count(ty) as u32, alignment: bytes }
            }
        }
    }
}
