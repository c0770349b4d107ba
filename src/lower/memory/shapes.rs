//! Finds, for each type in a block, one that the target's own rules lay out in the same bytes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Root;
use super::atomics::Atomics;
use super::padding::filler;
use crate::lower::prelude::*;
use crate::support::{Order, deeper};
use crate::types::memory::{Extent, Packing, Rules};
use crate::types::natural::MemoryModel;
use crate::types::{Member, Struct, StructId};

/// How a value lies in memory.
#[derive(Debug)]
pub(super) struct Shape {
    /// The type that code sees.
    pub value: Type,
    pub stored: Type,
    /// `PACKED` or `ATOMIC`, for the member that holds it.
    pub flags: QualifierFlags,
    pub holds_atomics: bool,
    pub form: Form,
    extent: Extent,
}

#[derive(Debug)]
pub(super) enum Form {
    Same,
    /// A scalar or vector that is `bool`, packed or atomic.
    Converted,
    /// A scalar or vector in the first components of four.
    Widened,
    /// A vector as an array of these scalars.
    Scalars(Rc<Shape>),
    /// A matrix as another, or as an array of vectors. Those are its rows if it is `transposed`.
    Matrix {
        transposed: bool,
        lines: Rc<Shape>,
    },
    Array(Rc<Shape>),
    /// The first member of a struct that fills an array's stride.
    Wrapped(Rc<Shape>),
    /// Each member's index among the stored ones, and its shape.
    Struct(Vec<(u32, Rc<Shape>)>),
}

impl Shape {
    /// Of a part that is stored as it is. Nothing asks for its extent.
    pub fn same(ty: Type) -> Rc<Shape> {
        Shape::leaf(ty, ty, Form::Same, Extent { size: 0, alignment: 1 }).into()
    }

    /// Of one component of a vector that is stored as a vector.
    pub fn component(scalar: Scalar) -> Rc<Shape> {
        let form = if scalar == Scalar::Bool { Form::Converted } else { Form::Same };
        Shape::leaf(
            Type::Scalar(scalar),
            Type::Scalar(storable(scalar)),
            form,
            Extent { size: 0, alignment: 1 },
        )
        .into()
    }

    fn leaf(value: Type, stored: Type, form: Form, extent: Extent) -> Shape {
        Shape { value, stored, flags: QualifierFlags::empty(), holds_atomics: false, form, extent }
    }

    /// Of something whose innermost values are those of `inner`.
    fn around(inner: &Shape, value: Type, stored: Type, form: Form, extent: Extent) -> Shape {
        Shape { value, stored, flags: inner.flags, holds_atomics: inner.holds_atomics, form, extent }
    }

    pub fn is_same(&self) -> bool {
        matches!(self.form, Form::Same)
    }
}

fn storable(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Uint } else { scalar }
}

/// The largest power of two that `offset` is a multiple of.
fn alignment_at(offset: u32) -> u32 {
    1 << offset.trailing_zeros().min(5)
}

/// All that decides the shape of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    rules: Rules,
    /// What its address is a multiple of.
    alignment: u32,
    /// Whether what follows a vector of three starts where a fourth component would be.
    is_tight: bool,
    /// Whether arrays and structs must lie at multiples of 16 bytes.
    has_registers: bool,
    root_has_atomics: bool,
    is_atomic: bool,
}

/// A shape, or the place of the member that has none.
type Shaped<T = Rc<Shape>> = Result<T, Origin>;

pub(super) struct Shaper<'a> {
    model: MemoryModel,
    atomics: &'a Atomics,
    known: FxHashMap<(Type, Site), Rc<Shape>>,
}

/// The stored members of a struct, as far as they are known.
struct Members {
    list: Vec<Member>,
    end: u32,
    alignment: u32,
    /// The most that a filler may need.
    room: u32,
}

impl<'a> Shaper<'a> {
    pub fn new(model: MemoryModel, atomics: &'a Atomics) -> Shaper<'a> {
        Shaper { model, atomics, known: FxHashMap::default() }
    }

    /// The shape of a block and its new members, unless it can stay as it is.
    pub fn block(&mut self, ast: &mut Ast, id: StructId) -> Shaped<Option<(Rc<Shape>, Vec<Member>)>> {
        let Some(qualifiers) = &ast.types[id].block else { return Ok(None) };
        let rules = Rules::of(qualifiers, true);
        let alignment = match self.model {
            _ if qualifiers.layout.has(LayoutKey::BufferReference) => ast.types.reference_alignment(id),
            // Metal binds a buffer at any multiple of 4, and a struct must not be longer than its block.
            MemoryModel::Metal => ast.types.extent(Type::Struct(id), rules).alignment,
            _ => alignment_at(0),
        };
        let site = Site {
            rules,
            alignment,
            is_tight: false,
            has_registers: qualifiers.storage == Storage::Uniform && self.model != MemoryModel::Metal,
            root_has_atomics: self.atomics.is_in(Root::Block(id)),
            is_atomic: false,
        };
        let (shape, members) = self.members(ast, id, site)?;
        Ok((!shape.is_same()).then(|| (shape.into(), members)))
    }

    /// The shape of a shared variable that holds atomics.
    pub fn shared(&mut self, ast: &mut Ast, variable: VarId) -> Option<Rc<Shape>> {
        let site = Site {
            rules: Rules { packing: Packing::Std430, row_major: false },
            alignment: alignment_at(0),
            is_tight: false,
            has_registers: false,
            root_has_atomics: true,
            is_atomic: true,
        };
        self.shape(ast, ast.type_of(variable), site).ok()
    }

    fn shape(&mut self, ast: &mut Ast, ty: Type, mut site: Site) -> Shaped {
        if let Type::Struct(_) = ty {
            // So that a struct has one stored form wherever it stands.
            let alignment = site.alignment.min(ast.types.extent(ty, site.rules).alignment);
            site = Site { alignment, is_tight: false, is_atomic: false, ..site };
        }
        if let Some(shape) = self.known.get(&(ty, site)) {
            return Ok(shape.clone());
        }
        let shape = Rc::new(deeper(|| match ty {
            Type::Scalar(scalar) => Ok(self.vector(ast, scalar, 1, site)),
            Type::Vector(scalar, width) => Ok(self.vector(ast, scalar, width, site)),
            Type::Matrix(scalar, columns, rows) => self.matrix(ast, scalar, columns, rows, site),
            Type::Array(id) => self.array(ast, ty, ast.types.array_stride(ast.types[id].0, site.rules), site),
            Type::Struct(id) => self.structure(ast, id, site),
            _ => Ok(Shape::leaf(ty, ty, Form::Same, Extent { size: 8, alignment: 8 })),
        })?);
        self.known.insert((ty, site), shape.clone());
        Ok(shape)
    }

    fn vector(&mut self, ast: &mut Ast, scalar: Scalar, width: u8, site: Site) -> Shape {
        let (value, stored) = (Type::vector(scalar, width), Type::vector(storable(scalar), width));
        let (natural, bytes) = (self.model.vector(scalar, width), scalar.bits() / 8);
        let dense = Extent { size: bytes * u32::from(width), alignment: bytes };
        let fits = natural.alignment <= site.alignment && !(site.is_tight && natural.size > dense.size);
        if width == 1 && site.is_atomic {
            let shape = Shape::leaf(value, stored, Form::Converted, natural);
            Shape { flags: QualifierFlags::ATOMIC, holds_atomics: true, ..shape }
        } else if width == 1 || fits && !site.is_atomic {
            Shape::leaf(value, stored, if value == stored { Form::Same } else { Form::Converted }, natural)
        } else if self.model == MemoryModel::Metal && bytes < 8 {
            Shape { flags: QualifierFlags::PACKED, ..Shape::leaf(value, stored, Form::Converted, dense) }
        } else {
            let component = Rc::new(self.vector(ast, scalar, 1, site));
            let stored = ast.types.array(component.stored, ArraySize::Known(width.into()));
            Shape::around(&component, value, stored, Form::Scalars(component.clone()), dense)
        }
    }

    fn matrix(&mut self, ast: &mut Ast, scalar: Scalar, columns: u8, rows: u8, site: Site) -> Shaped<Shape> {
        let (value, transposed) = (Type::Matrix(scalar, columns, rows), site.rules.row_major);
        let (count, length) = if transposed { (rows, columns) } else { (columns, rows) };
        let (line, stride) = (self.model.vector(scalar, length), site.rules.matrix_stride(value));
        // DXC reads a matrix of doubles past the end of its constant buffer.
        let is_usable = self.model != MemoryModel::ConstantBuffers || scalar != Scalar::Double;
        let lines = if is_usable && self.model.stride(line) == stride && line.alignment <= site.alignment {
            let stored = Type::Matrix(scalar, count, length);
            Shape::leaf(stored, stored, Form::Same, self.model.array(line, count.into()))
        } else {
            let lines = ast.types.array(Type::Vector(scalar, length), ArraySize::Known(count.into()));
            self.array(ast, lines, stride, site)?
        };
        if lines.stored == value && !transposed {
            return Ok(lines);
        }
        let lines = Rc::new(lines);
        Ok(Shape::around(
            &lines,
            value,
            lines.stored,
            Form::Matrix { transposed, lines: lines.clone() },
            lines.extent,
        ))
    }

    fn array(&mut self, ast: &mut Ast, ty: Type, stride: u32, site: Site) -> Shaped<Shape> {
        let (element, size) = ast.types.as_array(ty).ok_or(Origin::NONE)?;
        let site = Site {
            alignment: site.alignment.min(alignment_at(stride)),
            is_tight: ast.types.extent(element, site.rules).size == stride,
            ..site
        };
        let mut element = self.shape(ast, element, site)?;
        if self.model.stride(element.extent) < stride {
            element = self.fill_stride(ast, element, stride, site).into();
        }
        if self.model.stride(element.extent) != stride || site.has_registers && !stride.is_multiple_of(16) {
            return Err(Origin::NONE);
        }
        let extent = self.model.array(element.extent, ast.types.length(ty).unwrap_or(1));
        let form = if element.is_same() { Form::Same } else { Form::Array(element.clone()) };
        Ok(Shape::around(&element, ty, ast.types.array(element.stored, size), form, extent))
    }

    fn fill_stride(&mut self, ast: &mut Ast, element: Rc<Shape>, stride: u32, site: Site) -> Shape {
        if let (Some(scalar), Some(_)) = (element.stored.scalar(), element.stored.width())
            && let wide = self.model.vector(scalar, 4)
            && wide.size == stride
            && wide.alignment <= site.alignment
            && element.flags.is_empty()
        {
            return Shape::leaf(element.value, Type::Vector(scalar, 4), Form::Widened, wide);
        }
        let qualifiers = Qualifiers { flags: element.flags, ..Qualifiers::default() };
        let value =
            Member { name: ast.names.intern("value"), ty: element.stored, qualifiers, origin: Origin::NONE };
        let Extent { size: end, alignment } = element.extent;
        let mut members = Members { list: vec![value], end, alignment, room: site.alignment };
        let extent = self.close(ast, &mut members, stride);
        let name = ast.names.intern(&format!("padded_{}", ast.type_name(ast.types.innermost(element.value))));
        let stored =
            Type::Struct(ast.types.add_struct(Struct { name, members: members.list, ..Struct::default() }));
        let shape = Shape::around(&element, element.value, stored, Form::Wrapped(element.clone()), extent);
        Shape { flags: QualifierFlags::empty(), ..shape }
    }

    fn structure(&mut self, ast: &mut Ast, id: StructId, site: Site) -> Shaped<Shape> {
        let (shape, members) = self.members(ast, id, site)?;
        if shape.is_same() {
            return Ok(shape);
        }
        let name = ast.names.intern(&format!("{}_stored", &ast.names[ast.types[id].name]));
        let stored = Struct { name, members, origin: ast.types[id].origin, ..Struct::default() };
        Ok(Shape { stored: Type::Struct(ast.types.add_struct(stored)), ..shape })
    }

    /// The shape of a struct or block as if it were stored under its own name, and the members that it then has.
    fn members(&mut self, ast: &mut Ast, id: StructId, site: Site) -> Shaped<(Shape, Vec<Member>)> {
        let (ty, placements) = (Type::Struct(id), ast.types.placements(id, site.rules));
        let declared = ast.types.extent(ty, site.rules);
        let mut order: Vec<usize> = (0..placements.len()).collect();
        order.order_by_key(|index| placements[*index].offset);
        let mut members = Members { list: Vec::new(), end: 0, alignment: 1, room: site.alignment };
        let mut parts = Vec::with_capacity(order.len());
        for (position, index) in order.iter().copied().enumerate() {
            let (member, placement) = (ast.types[id].members[index].clone(), placements[index]);
            let limit = order.get(position + 1).map_or(declared.size, |next| placements[*next].offset);
            let inner = Site {
                rules: placement.rules,
                alignment: site.alignment.min(alignment_at(placement.offset)),
                is_tight: limit < placement.end().saturating_add(placement.extent.size / 3),
                is_atomic: site.root_has_atomics && self.atomics.is_member(id, index),
                ..site
            };
            let blame = |origin| if origin == Origin::NONE { member.origin } else { origin };
            let shape = self.shape(ast, member.ty, inner).map_err(blame)?;
            while self.model.offset_after(members.end, shape.extent) < placement.offset {
                members.pad(ast, placement.offset);
            }
            let is_aggregate = matches!(shape.stored, Type::Array(_) | Type::Struct(_));
            let is_split = matches!(shape.form, Form::Scalars(_));
            if self.model.offset_after(members.end, shape.extent) != placement.offset
                || site.has_registers && is_aggregate && (is_split || !placement.offset.is_multiple_of(16))
            {
                return Err(member.origin);
            }
            members.end = placement.offset.saturating_add(shape.extent.size);
            members.alignment = members.alignment.max(shape.extent.alignment);
            let mut qualifiers = member.qualifiers;
            qualifiers.flags |= shape.flags;
            qualifiers.layout.retain(|key| !matches!(key, LayoutKey::Offset | LayoutKey::Align));
            parts.push((index, members.list.len() as u32, shape.clone()));
            members.list.push(Member { ty: shape.stored, qualifiers, ..member });
        }
        // Nothing follows a block, and a register is filled up by whatever starts the next.
        let needs_size = ast.types[id].block.is_none() && self.model != MemoryModel::ConstantBuffers;
        let extent = self.close(ast, &mut members, if needs_size { declared.size } else { 0 });
        let is_same = members.list.len() == parts.len()
            && parts.iter().all(|(index, stored, shape)| *index == *stored as usize && shape.is_same());
        let holds_atomics = parts.iter().any(|part| part.2.holds_atomics);
        parts.order_by_key(|part| part.0);
        let parts = parts.into_iter().map(|(_, stored, shape)| (stored, shape)).collect();
        let form = if is_same { Form::Same } else { Form::Struct(parts) };
        Ok((Shape { holds_atomics, ..Shape::leaf(ty, ty, form, extent) }, members.list))
    }

    /// Pads the end of a struct until it takes `size` bytes.
    fn close(&self, ast: &mut Ast, members: &mut Members, size: u32) -> Extent {
        while self.model.stride(self.model.aggregate(members.end, members.alignment)) < size {
            members.pad(ast, size);
        }
        self.model.aggregate(members.end, members.alignment)
    }
}

impl Members {
    fn pad(&mut self, ast: &mut Ast, offset: u32) {
        let (ty, end) = filler(ast, self.end, offset, self.room);
        let element = ast.types.innermost(ty);
        let bytes =
            element.scalar().map_or(1, |scalar| scalar.bits() / 8) * u32::from(element.width().unwrap_or(1));
        let name = ast.names.intern(&format!("padding_{}", self.end));
        self.list.push(Member { name, ty, qualifiers: Qualifiers::default(), origin: Origin::NONE });
        (self.end, self.alignment) = (end, self.alignment.max(bytes));
    }
}
