//! The names of types, the definitions of structs, and the declarations of resources.

use super::Writer;
use crate::ast::{VarId, VariableFlags};
use crate::language::LayoutKey;
use crate::support::deeper;
use crate::types::{ArraySize, Dim, Image, Opaque, QualifierFlags, Scalar, Storage, StructId, Type};

/// The registers of 16 bytes that a constant buffer can have.
const CONSTANT_BYTES: u32 = 4096 * 16;

impl Writer<'_> {
    fn scalar(&mut self, scalar: Scalar) -> &'static str {
        match scalar.bits() {
            8 => self.c.lacks(&format!("the type `{}`", scalar.name())),
            16 => {
                self.c.need((6, 2), "a 16-bit type");
                if self.c.written.extensions.is_empty() {
                    self.c.written.extensions.push("-enable-16bit-types");
                }
            }
            64 if scalar.is_integer() => self.c.need((6, 0), "a 64-bit integer"),
            _ => {}
        }
        scalar.name()
    }

    /// Without array sizes.
    pub(super) fn element_type(&mut self, ty: Type) -> String {
        let ast = self.ast;
        match ast.types.innermost(ty) {
            Type::Void => "void".to_owned(),
            Type::Scalar(scalar) => self.scalar(scalar).to_owned(),
            Type::Vector(scalar, width) => [self.scalar(scalar), &"01234"[width.into()..][..1]].concat(),
            Type::Matrix(scalar, columns, rows) => format!("{}{columns}x{rows}", self.scalar(scalar)),
            Type::Struct(id) => {
                let name = match ast.types[id].block.as_ref().filter(|_| ast.types[id].builtin) {
                    Some(block) => format!("gl_PerVertex{:?}", block.storage),
                    None => self.c.names.structure(ast, id).to_owned(),
                };
                if self.c.starts_struct(id) {
                    deeper(|| self.define(id, &name));
                }
                name
            }
            Type::Reference(_) => {
                self.c.lacks("a buffer reference");
                String::new()
            }
            other => {
                self.c.lacks(&format!("the type `{}`", ast.type_name(other)));
                String::new()
            }
        }
    }

    fn sizes(&self, ty: Type) -> String {
        let size = |size| match size {
            ArraySize::Known(size) | ArraySize::Specialized { default: size, .. } => format!("[{size}]"),
            _ => "[]".to_owned(),
        };
        self.ast.types.dimensions(ty).map(size).collect()
    }

    pub(super) fn declare(&mut self, ty: Type, name: &str) -> String {
        if ty.is_array() && self.ast.types.component_count(ty) > 1 << 14 {
            self.c.need((6, 0), "an array this large");
            if self.ast.types.component_count(ty) > 1 << 24 {
                self.c.refuse("an array this large outside a storage block", "keep it in a buffer");
            }
        }
        [&self.element_type(ty), " ", name, &self.sizes(ty)].concat()
    }

    /// The type of a function's result. That of an array needs a name.
    pub(super) fn result_type(&mut self, ty: Type) -> String {
        let name = self.element_type(ty);
        if !ty.is_array() {
            return name;
        }
        let definition = format!("typedef {};", self.declare(ty, "$"));
        self.c.helper(&format!("{name}_array"), &definition)
    }

    fn define(&mut self, id: StructId, name: &str) {
        let ast = self.ast;
        let mut text = String::with_capacity(256);
        text.extend(["struct ", name, " {\n"]);
        for (index, member) in ast.types[id].members.iter().enumerate() {
            // In a constant buffer, this gives each of GLSL's columns a register.
            let order = if ast.types.innermost(member.ty).is_matrix() { "row_major " } else { "" };
            text.extend([
                "    ",
                order,
                &self.declare(member.ty, self.c.names.member(ast, id, index)),
                ";\n",
            ]);
        }
        self.c.types += &(text + "};\n\n");
    }

    /// What follows `Texture`, or `Buffer` itself.
    fn shape(&mut self, image: Image, is_image: bool) -> Option<String> {
        let dimension = match image.dim {
            Dim::D1 => "1D",
            Dim::D2 if image.multisampled => "2DMS",
            Dim::D2 => "2D",
            Dim::D3 => "3D",
            // An image sees the faces as layers.
            Dim::Cube if is_image => return Some("Texture2DArray".to_owned()),
            Dim::Cube => "Cube",
            Dim::Buffer => return Some("Buffer".to_owned()),
            _ => return None,
        };
        if is_image && image.multisampled {
            self.c.need((6, 7), "a multisampled image");
        }
        Some(format!("Texture{dimension}{}", if image.arrayed { "Array" } else { "" }))
    }

    /// Whether an image's texels are declared as scalars, as atomics and Direct3D 11's loads need.
    pub(super) fn has_one_channel(&self, image: VarId) -> bool {
        self.ast[image].qualifiers.layout.format().is_some_and(LayoutKey::is_one_word)
    }

    /// The type of a resource, or of each in an array.
    pub(super) fn resource_type(&mut self, variable: VarId) -> String {
        let (node, ty) = (&self.ast[variable], self.ast.types.innermost(self.ast.type_of(variable)));
        let prefix =
            if self.c.registers.get(variable).is_some_and(|it| it.letter == 'u') { "RW" } else { "" };
        let spelled = match ty {
            _ if node.qualifiers.storage == Storage::Buffer => Some(format!("{prefix}ByteAddressBuffer")),
            Type::Struct(_) => Some(format!("ConstantBuffer<{}>", self.element_type(ty))),
            Type::Opaque(Opaque::SamplerState { .. }) => Some(
                if node.flags.contains(VariableFlags::COMPARED) {
                    "SamplerComparisonState"
                } else {
                    "SamplerState"
                }
                .to_owned(),
            ),
            Type::Opaque(Opaque::Texture(image)) => {
                self.shape(image, false).map(|shape| format!("{shape}<{}4>", self.scalar(image.scalar)))
            }
            Type::Opaque(Opaque::Image(image)) => self.shape(image, true).map(|shape| {
                let format = node.qualifiers.layout.format().map_or("f", LayoutKey::name);
                let range = if format.ends_with("snorm") {
                    "snorm "
                } else if format.ends_with(['f', 'i']) {
                    ""
                } else {
                    "unorm "
                };
                if image.scalar.bits() == 64 {
                    self.c.need((6, 6), "an image of 64-bit integers");
                }
                format!(
                    "{prefix}{shape}<{range}{}{}>",
                    self.scalar(image.scalar),
                    if self.has_one_channel(variable) { "" } else { "4" }
                )
            }),
            _ => None,
        };
        spelled.unwrap_or_else(|| self.element_type(ty))
    }

    pub(super) fn resource(&mut self, variable: VarId) {
        let (ast, name) = (self.ast, self.c.name(variable));
        let (ty, spelled) = (ast.type_of(variable), self.resource_type(variable));
        let Some(register) = self.c.registers.get(variable) else { return };
        let space = if register.space > 0 { format!(", space{}", register.space) } else { String::new() };
        let place = format!("register({}{}{space})", register.letter, register.index);
        if ty.is_array() && ast.types.length(ty).is_none() {
            self.c.need((6, 0), "an array of resources with no size");
        }
        let rules = crate::types::memory::Rules::of(&ast[variable].qualifiers, true);
        if register.letter == 'b' && ast.types.extent(ast.types.innermost(ty), rules).size > CONSTANT_BYTES {
            self.c.refuse("a uniform block of more than 65,536 bytes", "make it a `readonly buffer`");
        }
        self.c.out.start_item_at(ast[variable].origin);
        let mut all = ast
            .block_members(variable)
            .iter()
            .map(|member| &member.qualifiers)
            .chain([&ast[variable].qualifiers]);
        if register.letter == 'u'
            && all.any(|it| {
                it.has(
                    QualifierFlags::COHERENT
                        | QualifierFlags::DEVICE_COHERENT
                        | QualifierFlags::QUEUE_FAMILY_COHERENT,
                )
            })
        {
            self.c.out.word("globallycoherent");
        }
        if register.letter == 'b' && !ty.is_array() {
            let (block, buffer) = (self.element_type(ty), self.c.fresh(&format!("{name}_buffer")));
            self.c.out.format(format_args!("cbuffer {buffer} : {place} {{ {block} {name}; }};\n"));
        } else {
            self.c.out.format(format_args!("{spelled} {name}{} : {place};\n", self.sizes(ty)));
        }
    }
}
