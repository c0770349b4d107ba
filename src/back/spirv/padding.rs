//! Block layouts for naga, which writes WGSL without offsets, strides or a matrix order.
//!
//! Each type is reshaped so that WGSL's own rules put every value where the block's rules do.
//!
//! ```glsl
//! uniform B { float a[2]; mat2 m; };                                      // as declared, in std140
//! struct F { float value; uint pad; uvec2 pad2; };                        // as written
//! struct V { vec2 value; uvec2 pad; };
//! uniform B { F a[2]; V m[2]; };
//! ```

use std::ops::Range;

use spirv::{Decoration, Op as Opcode};

use super::module::{Id, Words};
use super::types::{Form, stored};
use super::writer::Writer;
use crate::target::Target;
use crate::types::memory::{Packing, Rules};
use crate::types::{ArraySize, Scalar, StructId, Type};

/// WGSL lays out what it has as `std430` does.
const NATURAL: Rules = Rules { packing: Packing::Std430, row_major: false };

impl Writer<'_> {
    /// Whether a matrix is an array of its columns or rows.
    pub fn splits_matrix(&self, matrix: Type, rules: Rules) -> bool {
        // naga's HLSL for a stored matrix of two rows names a struct that it does not declare.
        let trips_hlsl = self.options.target == Target::Hlsl && matches!(matrix, Type::Matrix(_, _, 2));
        self.bridged
            && (rules.row_major || trips_hlsl || rules.matrix_stride(matrix) != NATURAL.matrix_stride(matrix))
    }

    pub fn portable_matrix(&mut self, matrix: Type, rules: Rules) -> Id {
        match matrix {
            Type::Matrix(scalar, columns, rows) if self.splits_matrix(matrix, rules) => {
                let (lines, length) = if rules.row_major { (rows, columns) } else { (columns, rows) };
                self.array(Type::Vector(scalar, length), ArraySize::Known(lines.into()), Form::Memory(rules))
            }
            _ => self.ty(matrix),
        }
    }

    /// Whether each `element` of an array is the first member of a struct that fills the stride.
    pub fn needs_padding(&self, element: Type, rules: Rules) -> bool {
        let stride = |rules| self.ast.types.array_stride(element, rules);
        self.bridged && element.width().is_some() && stride(rules) > stride(NATURAL)
    }

    pub fn padded(&mut self, element: Type, element_id: Id, rules: Rules) -> Id {
        let types = &self.ast.types;
        let (size, stride) = (types.extent(element, rules).size, types.array_stride(element, rules));
        if let Some(id) = self.types.padded.get(&(element_id, stride)) {
            return *id;
        }
        let id = self.module.id();
        let mut members = Words::from_slice(&[element_id]);
        self.name(id, &format!("padded_{}", self.ast.type_name(stored(element, Form::Memory(rules)))));
        self.name_member(id, 0, "value");
        self.pad(id, &mut members, size..stride);
        self.module.globals.push_parts(Opcode::TypeStruct, &[id], &members);
        self.types.padded.insert((element_id, stride), id);
        id
    }

    /// Fills the gap before a member, unless the member's own alignment makes it.
    pub fn pad_before(&mut self, member: Type, struct_id: Id, members: &mut Words, gap: Range<u32>) {
        if !self.bridged {
            return;
        }
        let aligned = gap.start.checked_next_multiple_of(self.ast.types.extent(member, NATURAL).alignment);
        if member.width().is_none() || aligned != Some(gap.end) {
            self.pad(struct_id, members, gap);
        }
    }

    /// Fills the end of a struct, which `std140` rounds further than WGSL.
    pub fn pad_after(&mut self, id: StructId, rules: Rules, struct_id: Id, members: &mut Words, end: u32) {
        if self.bridged && rules.packing == Packing::Std140 && self.ast.types[id].block.is_none() {
            self.pad(struct_id, members, end..self.ast.types.extent(Type::Struct(id), rules).size);
        }
    }

    fn pad(&mut self, struct_id: Id, members: &mut Words, mut gap: Range<u32>) {
        while !gap.is_empty() {
            let fits = |size: &u32| gap.start.is_multiple_of(*size) && gap.len() as u32 >= *size;
            let (id, size) = match [16, 8, 4].into_iter().find(fits) {
                Some(16) if gap.len() >= 32 => {
                    let count = gap.len() as u32 / 16;
                    let filler = Type::Vector(Scalar::Uint, 4);
                    (self.array(filler, ArraySize::Known(count), Form::Memory(NATURAL)), count * 16)
                }
                Some(size) => (self.ty(Type::vector(Scalar::Uint, size as u8 / 4)), size),
                None => (self.ty(Type::Scalar(Scalar::Float16)), 2),
            };
            let index = members.len() as u32;
            self.name_member(struct_id, index, &format!("pad{}", gap.start));
            self.module.decorate_part(struct_id, Some(index), Decoration::Offset, &[gap.start]);
            members.push(id);
            gap.start = gap.start.saturating_add(size);
        }
    }
}
