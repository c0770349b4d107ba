//! The names of types, and the definitions of structs.

use super::Writer;
use crate::ast::{ExprKind, VarId, VariableFlags};
use crate::builtins::Op;
use crate::support::deeper;
use crate::types::{ArraySize, Dim, Image, Opaque, QualifierFlags, Scalar, StructId, Type};

impl Writer<'_> {
    fn scalar(&mut self, scalar: Scalar) -> &'static str {
        match scalar {
            Scalar::Int64 | Scalar::Uint64 => self.c.need((2, 3), "a 64-bit integer"),
            Scalar::Double => self.c.lacks("the type `double`"),
            _ => {}
        }
        ["bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "float"]
            [scalar as usize]
    }

    pub(super) fn type_name(&mut self, ty: Type, is_packed: bool) -> String {
        let ast = self.ast;
        match ty {
            Type::Void => "void".to_owned(),
            Type::Scalar(scalar) => self.scalar(scalar).to_owned(),
            Type::Vector(scalar, width) => {
                [if is_packed { "packed_" } else { "" }, self.scalar(scalar), &"01234"[width.into()..][..1]]
                    .concat()
            }
            Type::Matrix(scalar, columns, rows) => format!("{}{columns}x{rows}", self.scalar(scalar)),
            // Unlike C's, these arrays are values.
            Type::Array(id) => format!(
                "array<{}, {}>",
                self.type_name(ast.types[id].0, is_packed),
                ast.types.length(ty).unwrap_or(1)
            ),
            Type::Struct(id) => {
                if self.c.starts_struct(id) {
                    deeper(|| self.define(id));
                }
                self.c.names.structure(ast, id).to_owned()
            }
            Type::Reference(id) => {
                let name = self.c.names.structure(ast, id);
                if !self.referred.contains(&id) {
                    self.c.need((2, 3), "a buffer reference");
                    self.referred.push(id);
                    self.c.types += &format!("struct {name};\n\n");
                }
                format!("device {name}*")
            }
            _ => {
                self.c.lacks(&format!("the type `{}`", ast.type_name(ty)));
                String::new()
            }
        }
    }

    pub(super) fn define_referred(&mut self) {
        let mut next = 0;
        while let Some(id) = self.referred.get(next).copied() {
            self.type_name(Type::Struct(id), false);
            next += 1;
        }
    }

    fn define(&mut self, id: StructId) {
        let (ast, names) = (self.ast, self.c.names);
        let mut text = format!("struct {} {{\n", names.structure(ast, id));
        for (index, member) in ast.types[id].members.iter().enumerate() {
            let (name, is_packed) =
                (names.member(ast, id, index), member.qualifiers.has(QualifierFlags::PACKED));
            text += &match ast.types.as_array(member.ty) {
                Some((element, ArraySize::Runtime)) => {
                    format!("    {} {name}[1];\n", self.type_name(element, is_packed))
                }
                _ => format!("    {} {name};\n", self.type_name(member.ty, is_packed)),
            };
        }
        self.c.types += &(text + "};\n\n");
    }

    fn texture_name(&mut self, image: Image, is_depth: bool) -> Option<String> {
        let shape = match (image.dim, image.multisampled) {
            (Dim::D1, _) if !is_depth => "1d",
            (Dim::D2, false) => "2d",
            (Dim::D2, true) => "2d_ms",
            (Dim::D3, _) => "3d",
            (Dim::Cube, _) => "cube",
            (Dim::Buffer, _) => {
                self.c.need((2, 1), "a buffer texture");
                "_buffer"
            }
            _ => return None,
        };
        (image.scalar.bits() == 32).then(|| {
            [if is_depth { "depth" } else { "texture" }, shape, if image.arrayed { "_array" } else { "" }]
                .concat()
        })
    }

    pub(super) fn image_access(&self, image: VarId) -> &'static str {
        let ast = self.ast;
        let calls = || {
            ast.uses(image)
                .filter_map(|name| ast.parent_expr(ast.whole_path(name)))
                .map(|call| ast[call].kind)
        };
        let does = |plain: Op| {
            calls().any(|kind| matches!(kind, ExprKind::Builtin(op) if op == plain || op.is_image_atomic()))
        };
        match (does(Op::ImageLoad), does(Op::ImageStore)) {
            (true, true) => "read_write",
            (_, true) => "write",
            _ => "read",
        }
    }

    pub(super) fn opaque_type(&mut self, variable: VarId) -> String {
        let (ast, node) = (self.ast, &self.ast[variable]);
        let (ty, element) = (ast.type_of(variable), ast.types.innermost(ast.type_of(variable)));
        let spelled = match element {
            Type::Opaque(Opaque::SamplerState { .. }) => Some("sampler".to_owned()),
            Type::Opaque(Opaque::SubpassInput { scalar, multisampled: false }) if !ty.is_array() => {
                Some(format!("{}4", self.scalar(scalar)))
            }
            Type::Opaque(Opaque::Texture(image)) => {
                let name = self.texture_name(image, node.flags.contains(VariableFlags::COMPARED));
                name.map(|name| format!("{name}<{}>", self.scalar(image.scalar)))
            }
            Type::Opaque(Opaque::Image(image)) if !image.multisampled => {
                let access = self.image_access(variable);
                self.texture_name(image, false)
                    .map(|name| format!("{name}<{}, access::{access}>", self.scalar(image.scalar)))
            }
            _ => None,
        };
        let spelled = spelled.unwrap_or_else(|| self.type_name(element, false));
        match ast.types.length(ty) {
            Some(length) => format!("array<{spelled}, {length}>"),
            None if ty.is_array() => {
                self.c.refuse("an array of textures with no size", "give it a size");
                spelled
            }
            None => spelled,
        }
    }
}
