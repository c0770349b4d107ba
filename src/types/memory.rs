//! Offsets, sizes and strides under the `std140`, `std430` and `scalar` rules, and the locations that an
//! input or output takes. Every figure saturates at `u32::MAX`.

use rustc_hash::FxHashMap;

use super::{Family, Layout, Qualifiers, Storage, StructId, Type, Types};
use crate::language::LayoutKey;
use crate::support::deeper;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    Std140,
    Std430,
    Scalar,
}

impl Packing {
    /// The rules for a block with these qualifiers. `shared` and `packed` leave the choice to the driver,
    /// and are laid out as `std140`.
    pub fn of(block: &Qualifiers, vulkan: bool) -> Packing {
        let has = |key| block.layout.has(key);
        let unsaid = !(has(LayoutKey::Std140) || has(LayoutKey::Shared) || has(LayoutKey::Packed));
        let storage =
            matches!(block.storage, Storage::Buffer | Storage::Shared) || has(LayoutKey::PushConstant);
        if has(LayoutKey::Scalar) || block.storage.is_heap() {
            Packing::Scalar
        } else if has(LayoutKey::Std430) || (vulkan && unsaid && storage) {
            Packing::Std430
        } else {
            Packing::Std140
        }
    }
}

/// All that decides where the parts of a value lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub packing: Packing,
    pub row_major: bool,
}

impl Rules {
    pub fn of(block: &Qualifiers, vulkan: bool) -> Rules {
        Rules { packing: Packing::of(block, vulkan), row_major: block.layout.has(LayoutKey::RowMajor) }
    }

    /// The rules inside a member, which may have its own matrix order.
    pub fn for_member(self, member: &Layout) -> Rules {
        let inherited = self.row_major && !member.has(LayoutKey::ColumnMajor);
        Rules { row_major: inherited || member.has(LayoutKey::RowMajor), ..self }
    }

    /// From one column to the next, or one row if the matrix is row-major. 0 for any other type.
    pub fn matrix_stride(self, ty: Type) -> u32 {
        let Type::Matrix(scalar, columns, rows) = ty else { return 0 };
        let line = self.vector(scalar.bits() / 8, if self.row_major { columns } else { rows });
        self.stride(line)
    }

    fn vector(self, bytes: u32, count: u8) -> Extent {
        let count = u32::from(count);
        let aligned = if self.packing == Packing::Scalar { 1 } else { count.next_power_of_two() };
        Extent { size: bytes * count, alignment: bytes * aligned }
    }

    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if self.packing == Packing::Std140 { alignment.max(16) } else { alignment }
    }

    fn stride(self, element: Extent) -> u32 {
        round_up(element.size, self.aggregate_alignment(element.alignment))
    }

    /// Only the scalar rules let the next member start in an aggregate's last padding.
    fn aggregate(self, end: u32, alignment: u32) -> Extent {
        let alignment = self.aggregate_alignment(alignment);
        Extent {
            size: if self.packing == Packing::Scalar { end } else { round_up(end, alignment) },
            alignment,
        }
    }

    fn repeat(self, element: Extent, count: u32) -> Extent {
        let end = count
            .checked_sub(1)
            .map_or(0, |last| self.stride(element).saturating_mul(last).saturating_add(element.size));
        self.aggregate(end, element.alignment)
    }
}

/// In bytes. An array with no size takes none, and a specialised one its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub size: u32,
    /// The base alignment, which `align` does not change.
    pub alignment: u32,
}

/// Where one member of a struct or block lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub offset: u32,
    pub extent: Extent,
    /// The rules inside the member.
    pub rules: Rules,
}

impl Placement {
    pub fn end(&self) -> u32 {
        self.offset.saturating_add(self.extent.size)
    }
}

pub(super) fn round_up(value: u32, multiple: u32) -> u32 {
    value.checked_next_multiple_of(multiple.max(1)).unwrap_or(u32::MAX)
}

/// Remembers each struct, since structs that hold two of the one before would take exponential time.
struct Measurer<'a> {
    types: &'a Types,
    structs: FxHashMap<(StructId, bool), Extent>,
}

impl Measurer<'_> {
    fn extent(&mut self, ty: Type, rules: Rules) -> Extent {
        match ty {
            Type::Scalar(scalar) => rules.vector(scalar.bits() / 8, 1),
            Type::Vector(scalar, size) => rules.vector(scalar.bits() / 8, size),
            Type::Matrix(scalar, columns, rows) => {
                let (lines, length) = if rules.row_major { (rows, columns) } else { (columns, rows) };
                rules.repeat(rules.vector(scalar.bits() / 8, length), lines.into())
            }
            Type::Generic(Family::LongVector, scalar, _) => {
                let (bytes, length) = (scalar.bits() / 8, self.types.length(ty).unwrap_or(1));
                Extent { size: bytes.saturating_mul(length), ..rules.vector(bytes, length.clamp(1, 4) as u8) }
            }
            Type::Array(id) => {
                rules.repeat(self.extent(self.types[id].0, rules), self.types.length(ty).unwrap_or(0))
            }
            Type::Struct(id) => {
                if let Some(known) = self.structs.get(&(id, rules.row_major)) {
                    return *known;
                }
                let (mut end, mut alignment) = (0, 1);
                self.place(id, rules, &mut |member| {
                    end = member.end().max(end);
                    alignment = member.extent.alignment.max(alignment);
                });
                let extent = rules.aggregate(end, alignment);
                self.structs.insert((id, rules.row_major), extent);
                extent
            }
            // A reference, or a bindless handle.
            _ => Extent { size: 8, alignment: 8 },
        }
    }

    fn place(&mut self, id: StructId, rules: Rules, visit: &mut dyn FnMut(Placement)) {
        let definition = &self.types[id];
        let block_align = definition.block.as_ref().and_then(|block| block.layout.get(LayoutKey::Align));
        let mut next = 0;
        for member in &definition.members {
            let layout = &member.qualifiers.layout;
            let rules = rules.for_member(layout);
            let extent = deeper(|| self.extent(member.ty, rules));
            let alignment = extent.alignment.max(layout.get(LayoutKey::Align).or(block_align).unwrap_or(1));
            let offset = round_up(layout.get(LayoutKey::Offset).unwrap_or(next), alignment);
            let placement = Placement { offset, extent, rules };
            next = placement.end();
            visit(placement);
        }
    }
}

impl Types {
    fn measurer(&self) -> Measurer<'_> {
        Measurer { types: self, structs: FxHashMap::default() }
    }

    pub fn extent(&self, ty: Type, rules: Rules) -> Extent {
        self.measurer().extent(ty, rules)
    }

    /// From one element of an array of `element` to the next.
    pub fn array_stride(&self, element: Type, rules: Rules) -> u32 {
        rules.stride(self.extent(element, rules))
    }

    /// Each member of a struct or block, in order. A written `offset` is rounded up to the member's
    /// alignment, and may lie before or inside the member before it: validation looks for both.
    pub fn placements(&self, id: StructId, rules: Rules) -> Vec<Placement> {
        let mut members = Vec::with_capacity(self[id].members.len());
        self.measurer().place(id, rules, &mut |member| members.push(member));
        members
    }

    /// What the address of a buffer reference to this block is a multiple of.
    pub fn reference_alignment(&self, block: StructId) -> u32 {
        self[block]
            .block
            .as_ref()
            .and_then(|block| block.layout.get(LayoutKey::BufferReferenceAlign))
            .unwrap_or(16)
    }

    /// The bytes that adding 1 to such a reference moves it by.
    pub fn reference_stride(&self, block: StructId) -> u64 {
        let placements = self[block].block.iter().flat_map(|it| self.placements(block, Rules::of(it, true)));
        let size = placements.map(|member| member.end()).max().unwrap_or(0);
        u64::from(size).next_multiple_of(self.reference_alignment(block).max(1).into())
    }

    /// The locations that an input or output takes. A `dvec3` or `dvec4` takes two, unless it is a vertex
    /// input of OpenGL. The caller removes a per-vertex dimension first.
    pub fn location_count(&self, ty: Type, gl_vertex_input: bool) -> u32 {
        self.count_leaves(ty, &mut FxHashMap::default(), &|leaf| {
            let (columns, column) = match leaf {
                Type::Matrix(scalar, columns, rows) => (columns.into(), Type::Vector(scalar, rows)),
                other => (1, other),
            };
            if gl_vertex_input { columns } else { columns * location_components(column).div_ceil(4) }
        })
    }

    /// The locations that a uniform of OpenGL takes: one for each value that is no array or struct.
    pub fn uniform_location_count(&self, ty: Type) -> u32 {
        self.count_leaves(ty, &mut FxHashMap::default(), &|_| 1)
    }

    fn count_leaves(
        &self,
        ty: Type,
        known: &mut FxHashMap<StructId, u32>,
        leaf: &dyn Fn(Type) -> u32,
    ) -> u32 {
        match ty {
            Type::Array(id) => {
                self.count_leaves(self[id].0, known, leaf).saturating_mul(self.length(ty).unwrap_or(1))
            }
            Type::Struct(id) if known.contains_key(&id) => known[&id],
            Type::Struct(id) => {
                let members = self[id].members.iter();
                let count = members.fold(0u32, |sum, member| {
                    let count = || self.count_leaves(member.ty, known, leaf);
                    sum.saturating_add(deeper(count))
                });
                known.insert(id, count);
                count
            }
            _ => leaf(ty),
        }
    }
}

/// The 32-bit components that a scalar or vector takes in its locations: a `dvec3` takes 6. Any other type
/// fills a location.
pub(crate) fn location_components(ty: Type) -> u32 {
    match (ty.scalar(), ty.width()) {
        (Some(scalar), Some(width)) => u32::from(width) * scalar.bits().div_ceil(32),
        _ => 4,
    }
}
