//! The names of types, and the definitions of structs.

use super::Writer;
use crate::ast::{VarId, VariableFlags};
use crate::interface::webgpu::{storage_format, view_dimension};
use crate::support::deeper;
use crate::types::{ArraySize, Dim, Opaque, QualifierFlags, Scalar, StructId, Type};

/// Dawn's limit, outside storage buffers.
const LONGEST_ARRAY: u32 = 65535;

impl Writer<'_> {
    /// A scalar's name, and the letter that ends those of its vectors.
    fn scalar(&mut self, scalar: Scalar) -> (&'static str, &'static str) {
        match scalar {
            Scalar::Bool => ("bool", "<bool>"),
            Scalar::Int => ("i32", "i"),
            Scalar::Uint => ("u32", "u"),
            Scalar::Float => ("f32", "f"),
            Scalar::Float16 => {
                self.enable("f16");
                ("f16", "h")
            }
            _ => {
                self.c.lacks(&format!("the type `{}`", scalar.name()));
                ("f32", "f")
            }
        }
    }

    /// With its scalars atomic, if the flags say so.
    pub(super) fn stored_type(&mut self, ty: Type, flags: QualifierFlags) -> String {
        self.type_name(ty, flags.contains(QualifierFlags::ATOMIC))
    }

    pub(super) fn type_name(&mut self, ty: Type, is_atomic: bool) -> String {
        let types = &self.ast.types;
        if ty.is_array() && (types.length(ty) > Some(LONGEST_ARRAY) || types.component_count(ty) > 1 << 24) {
            self.c.refuse("an array this large outside a storage block", "keep it in a buffer");
        }
        self.any_type(ty, is_atomic)
    }

    fn any_type(&mut self, ty: Type, is_atomic: bool) -> String {
        let ast = self.ast;
        match ty {
            Type::Scalar(scalar) if is_atomic => format!("atomic<{}>", self.scalar(scalar).0),
            Type::Scalar(scalar) => self.scalar(scalar).0.to_owned(),
            Type::Vector(scalar, width) => {
                ["vec", &"01234"[width.into()..][..1], self.scalar(scalar).1].concat()
            }
            Type::Matrix(scalar, columns, rows) => format!("mat{columns}x{rows}{}", self.scalar(scalar).1),
            Type::Array(id) => match (self.any_type(ast.types[id].0, is_atomic), ast.types[id].1) {
                (element, ArraySize::Runtime) => format!("array<{element}>"),
                (element, _) => format!("array<{element}, {}>", ast.types.length(ty).unwrap_or(1)),
            },
            Type::Struct(id) => {
                if self.c.starts_struct(id) {
                    deeper(|| self.define(id));
                }
                self.c.names.structure(ast, id).to_owned()
            }
            Type::Reference(_) => {
                self.c.lacks("a buffer reference");
                String::new()
            }
            _ => {
                self.c.lacks(&format!("the type `{}`", ast.type_name(ty)));
                String::new()
            }
        }
    }

    fn define(&mut self, id: StructId) {
        let (ast, names) = (self.ast, self.c.names);
        let mut text = format!("struct {} {{\n", names.structure(ast, id));
        for (index, member) in ast.types[id].members.iter().enumerate() {
            let ty = self.any_type(member.ty, member.qualifiers.has(QualifierFlags::ATOMIC));
            text += &format!("    {}: {ty},\n", names.member(ast, id, index));
        }
        self.c.types += &(text + "}\n\n");
    }

    pub(super) fn opaque_type(&mut self, variable: VarId) -> String {
        let (node, ty) = (&self.ast[variable], self.ast.type_of(variable));
        let is_compared = node.flags.contains(VariableFlags::COMPARED);
        let spelled = match ty {
            Type::Opaque(Opaque::SamplerState { .. }) => {
                Some(if is_compared { "sampler_comparison" } else { "sampler" }.to_owned())
            }
            Type::Opaque(Opaque::Texture(image)) => view_dimension(image).and_then(|dimension| {
                let (dimension, scalar) = (dimension.replace('-', "_"), self.scalar(image.scalar).0);
                match (image.multisampled, is_compared) {
                    (true, _) => (!image.arrayed).then(|| format!("texture_multisampled_2d<{scalar}>")),
                    (_, true) => (image.dim != Dim::D1).then(|| format!("texture_depth_{dimension}")),
                    _ => Some(format!("texture_{dimension}<{scalar}>")),
                }
            }),
            Type::Opaque(Opaque::Image(image)) if image.dim != Dim::Cube && !image.multisampled => {
                let format = node.qualifiers.layout.iter().find_map(|(key, _)| storage_format(key));
                let Some(format) = format else {
                    self.c.refuse(
                        "an image with no format that WebGPU has",
                        "give it one, such as `layout(rgba8)`",
                    );
                    return String::new();
                };
                let access = match (
                    node.qualifiers.has(QualifierFlags::READONLY),
                    node.qualifiers.has(QualifierFlags::WRITEONLY),
                ) {
                    (true, _) => "read",
                    (_, true) => "write",
                    _ => "read_write",
                };
                let is_one_way =
                    ["rg32", "rg16", "rg8", "rg11", "rgb10"].iter().any(|it| format.starts_with(it))
                        || format.ends_with("snorm")
                        || format.ends_with("16unorm");
                if access == "read_write" && is_one_way {
                    self.c.refuse(
                        &format!("an image of `{format}` that is both read and written"),
                        "use two images",
                    );
                }
                view_dimension(image).map(|dimension| {
                    format!("texture_storage_{}<{format}, {access}>", dimension.replace('-', "_"))
                })
            }
            _ => None,
        };
        spelled.unwrap_or_else(|| self.any_type(ty, false))
    }
}
