//! Blocks as structs of plain numbers, with their padding spelled out.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::{Scope, target_word};
use crate::reflection::Member;
use crate::target::Target;

/// A scalar type as the host holds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scalar {
    pub rust: &'static str,
    pub c: &'static str,
    size: u32,
}

impl Scalar {
    const BYTE: Scalar = Scalar { rust: "u8", c: "uint8_t", size: 1 };

    /// A half is held as its bits, and a `bool` takes four bytes.
    fn named(glsl: &str) -> Scalar {
        let (rust, c, size) = match glsl {
            "float" | "float32_t" => ("f32", "float", 4),
            "double" | "float64_t" => ("f64", "double", 8),
            "int8_t" => ("i8", "int8_t", 1),
            "uint8_t" => return Scalar::BYTE,
            "int16_t" => ("i16", "int16_t", 2),
            "uint16_t" | "float16_t" => ("u16", "uint16_t", 2),
            "int" | "int32_t" => ("i32", "int32_t", 4),
            "int64_t" => ("i64", "int64_t", 8),
            "uint64_t" => ("u64", "uint64_t", 8),
            _ => ("u32", "uint32_t", 4),
        };
        Scalar { rust, c, size }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Scalar(Scalar),
    /// A position in [`Structs::list`].
    Struct(usize),
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub offset: u32,
    pub element: Element,
    /// Outermost first. The innermost is widened to take in the padding between vectors.
    pub dimensions: Vec<u32>,
    pub is_padding: bool,
}

pub(super) struct Struct {
    pub name: String,
    pub source_name: String,
    pub size: u32,
    alignment: u32,
    pub fields: Vec<Field>,
    /// For a block: each target that lays it out so, with the first variant for which it does.
    pub users: BTreeMap<Target, String>,
}

/// The structs of one program, each after those that it holds.
pub(super) struct Structs {
    pub list: Vec<Struct>,
    names: Scope,
}

impl Structs {
    pub fn new() -> Structs {
        // What the generated code itself names, beside a program's structs.
        let taken = ["Variant", "Shader", "Target", "Option", "Some", "None", "Default", "find", "shaders"];
        Structs {
            list: Vec::new(),
            names: Scope::with(taken.into_iter().map(str::to_owned).chain(Target::all().map(target_word))),
        }
    }

    /// Adds a block or struct, unless it is there with this layout. An array of run-time size is left out.
    pub fn add(&mut self, source_name: &str, members: &[Member], size: u32) -> Option<usize> {
        let mut names = Scope::default();
        let mut fields = Vec::new();
        let (mut end, mut alignment) = (0, 1);
        let pad = |fields: &mut Vec<Field>, names: &mut Scope, from: u32, to: u32| {
            if to > from {
                let (name, element) = (names.name(&format!("_pad{from}")), Element::Scalar(Scalar::BYTE));
                fields.push(Field {
                    name,
                    offset: from,
                    element,
                    dimensions: vec![to - from],
                    is_padding: true,
                });
            }
        };
        for member in members.iter().sorted_by_key(|member| member.offset) {
            let Some((element, dimensions)) = self.shape(member).filter(|_| !member.array.contains(&0))
            else {
                continue;
            };
            let (element_size, element_alignment) = match element {
                Element::Scalar(scalar) => (scalar.size, scalar.size),
                Element::Struct(index) => (self.list[index].size, self.list[index].alignment),
            };
            pad(&mut fields, &mut names, end, member.offset);
            let bytes = dimensions.iter().fold(element_size, |bytes, count| bytes.saturating_mul(*count));
            end = member.offset.saturating_add(bytes);
            alignment = alignment.max(element_alignment);
            let name = names.name(&member.source_name);
            fields.push(Field { name, offset: member.offset, element, dimensions, is_padding: false });
        }
        if fields.is_empty() {
            return None;
        }
        let size = size.max(end).checked_next_multiple_of(alignment)?;
        pad(&mut fields, &mut names, end, size);

        let is_same = |known: &Struct| known.source_name == source_name && known.fields == fields;
        Some(self.list.iter().position(is_same).unwrap_or_else(|| {
            let name = self.names.name(source_name);
            self.list.push(Struct {
                name,
                source_name: source_name.to_owned(),
                size,
                alignment,
                fields,
                users: BTreeMap::new(),
            });
            self.list.len() - 1
        }))
    }

    /// The lines of a comment that tell a struct from the others of its name, if there are any.
    pub fn tell_apart(&self, item: &Struct) -> Vec<String> {
        let namesakes = self.list.iter().filter(|other| other.source_name == item.source_name).count();
        let line = |(target, user): (&Target, &String)| format!("For {target}: {}.", user.escape_default());
        item.users.iter().filter(|_| namesakes > 1).map(line).collect()
    }

    fn shape(&mut self, member: &Member) -> Option<(Element, Vec<u32>)> {
        let mut dimensions = member.array.clone();
        let stride = member.array_strides.last().copied();
        let Some(scalar) = member.scalar.as_deref().map(Scalar::named) else {
            let index = self.add(&member.ty, &member.members, stride.unwrap_or(member.size))?;
            return Some((Element::Struct(index), dimensions));
        };
        if member.matrix_stride.is_some() {
            dimensions.push(if member.row_major { member.rows } else { member.columns });
        }
        let components = member.matrix_stride.or(stride).map_or(member.rows, |stride| stride / scalar.size);
        dimensions.extend(Some(components).filter(|count| *count > 1));
        Some((Element::Scalar(scalar), dimensions))
    }
}
