//! Where a language with no `offset` puts the parts of a buffer by itself.

use super::Scalar;
use super::memory::{Extent, round_up};
pub(crate) use crate::target::MemoryModel;

const REGISTER: u32 = 16;

impl MemoryModel {
    /// Of a scalar or vector.
    pub fn vector(self, scalar: Scalar, width: u8) -> Extent {
        let (bytes, width) = (scalar.bits() / 8, u32::from(width));
        let rounded = bytes * width.next_power_of_two();
        match self {
            MemoryModel::Wgsl => Extent { size: bytes * width, alignment: rounded },
            MemoryModel::Metal => Extent { size: rounded, alignment: rounded },
            MemoryModel::ConstantBuffers => Extent { size: bytes * width, alignment: bytes },
        }
    }

    pub fn stride(self, element: Extent) -> u32 {
        round_up(element.size, self.aggregate_alignment(element.alignment))
    }

    /// Of an array, or of a matrix by its columns.
    pub fn array(self, element: Extent, count: u32) -> Extent {
        let last = self.stride(element).saturating_mul(count.max(1) - 1);
        self.aggregate(last.saturating_add(element.size), element.alignment)
    }

    /// Of a struct or array whose last part ends at `end`.
    pub fn aggregate(self, end: u32, alignment: u32) -> Extent {
        let size = if self == MemoryModel::ConstantBuffers { end } else { round_up(end, alignment) };
        Extent { size, alignment: self.aggregate_alignment(alignment) }
    }

    /// The offset of a member that follows one which ends at `end`.
    pub fn offset_after(self, end: u32, member: Extent) -> u32 {
        let offset = round_up(end, member.alignment);
        let straddles = (offset % REGISTER).saturating_add(member.size) > REGISTER;
        if self == MemoryModel::ConstantBuffers && straddles { round_up(offset, REGISTER) } else { offset }
    }

    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if self == MemoryModel::ConstantBuffers { REGISTER } else { alignment }
    }
}
