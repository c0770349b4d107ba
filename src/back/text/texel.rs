//! A call of a texture or image function, taken apart as the languages other than GLSL want it.

use super::{Foreign, Level};
use crate::ast::{Constness, ExprId, ExprKind, VariableFlags};
use crate::builtins::{Lookup, Op, Role};
use crate::language::Stage;
use crate::target::Target;
use crate::types::{Dim, Image, Opaque, Scalar, Type, Value};

/// The arguments are text that can stand in a list. Lowering has made it safe to name the coordinate twice.
pub(crate) struct Texel {
    pub image: Image,
    /// Whether the texture is of a depth type, be this call a comparison or not.
    pub is_depth: bool,
    pub texture: String,
    pub sampler: Option<String>,
    /// Without the layer and the depth reference.
    pub coordinate: String,
    /// For a cube image, the face too.
    pub layer: Option<String>,
    pub compare: Option<String>,
    pub lookup: Lookup,
    /// Set where there are no derivatives, or the level is stated to be 0.
    pub is_base_level: bool,
    arguments: Vec<(Role, ExprId)>,
}

impl Texel {
    /// `None` unless the call's first argument is a texture or an image.
    pub fn new<'a>(writer: &mut impl Foreign<'a>, call: ExprId, op: Op) -> Option<Texel> {
        let (ast, stage) = (writer.ast(), writer.common().stage);
        let operands = &ast[call].operands;
        let Type::Opaque(opaque) = ast.ty(*operands.first()?) else { return None };
        let (image, lookup) = (opaque.image()?, op.lookup().unwrap_or(Lookup::empty()));
        let is_combined = matches!(ast[operands[0]].kind, ExprKind::Construct(_));
        let parts = if is_combined { &ast[operands[0]].operands[..] } else { &operands[..1] };
        let roles = op.lookup().map(|lookup| lookup.roles(image)).unwrap_or_default();
        let arguments: Vec<(Role, ExprId)> = roles.into_iter().zip(operands.iter().copied()).collect();
        let is_zero = |wanted: &[Role]| {
            let is_null = |expr: ExprId| {
                ast.constant(expr)
                    .is_some_and(|it| it.components.iter().all(|value| *value == Value::Float(0.0)))
            };
            arguments.iter().any(|it| wanted.contains(&it.0))
                && arguments.iter().all(|it| !wanted.contains(&it.0) || is_null(it.1))
        };
        let is_implicit = !lookup.intersects(Lookup::LOD | Lookup::GRAD);
        let mut texel = Texel {
            image,
            is_depth: ast
                .root_variable(parts[0])
                .is_some_and(|it| ast[it].flags.contains(VariableFlags::COMPARED)),
            texture: writer.text(parts[0], Level::POSTFIX),
            sampler: parts.get(1).map(|sampler| writer.text(*sampler, Level::ASSIGNMENT)),
            coordinate: String::new(),
            layer: None,
            compare: None,
            lookup,
            is_base_level: is_implicit && stage != Stage::Fragment
                || is_zero(&[Role::Lod])
                || is_zero(&[Role::GradX, Role::GradY]),
            arguments,
        };
        let has_place = op.lookup().is_some() || !matches!(op, Op::TextureSize | Op::ImageSize);
        let Some(place) = operands.get(1).copied().filter(|_| has_place) else { return Some(texel) };
        let is_faces = matches!(opaque, Opaque::Image(_)) && image.dim == Dim::Cube;
        let (count, width) =
            (if is_faces { 2 } else { image.coordinates() }, ast.ty(place).width().unwrap_or(1));
        texel.coordinate = lanes(writer, place, 0, count);
        texel.layer = ((image.arrayed || is_faces) && width > count).then(|| lanes(writer, place, count, 1));
        if image.shadow && op.lookup().is_some() {
            texel.compare =
                texel.argument(writer, Role::Compare).or_else(|| Some(lanes(writer, place, width - 1, 1)));
        }
        Some(texel)
    }

    pub fn find(&self, role: Role) -> Option<ExprId> {
        self.arguments.iter().find(|argument| argument.0 == role).map(|argument| argument.1)
    }

    pub fn argument<'a>(&self, writer: &mut impl Foreign<'a>, role: Role) -> Option<String> {
        Some(writer.text(self.find(role)?, Level::ASSIGNMENT))
    }

    /// The offset, which these languages take only as a constant from -8 to 7.
    pub fn small_offset<'a>(&self, writer: &mut impl Foreign<'a>) -> Option<String> {
        let (ast, offset) = (writer.ast(), self.find(Role::Offset)?);
        let is_small = |value: &Value| value.as_integer().is_some_and(|value| (-8..8).contains(&value));
        // Metal takes a function constant too.
        let is_open =
            ast[offset].constness != Constness::Constant && writer.common().options.target == Target::Msl;
        if !is_open && !ast.constant(offset).is_some_and(|it| it.components.iter().all(is_small)) {
            writer
                .common()
                .refuse("a texel offset that is not a constant from -8 to 7", "add it to the coordinate");
        }
        self.argument(writer, Role::Offset)
    }

    /// The component that a gather takes.
    pub fn component<'a>(&self, writer: &impl Foreign<'a>) -> usize {
        let stated = self.find(Role::Component).and_then(|it| writer.ast().constant(it)?.as_integer());
        stated.unwrap_or(0).clamp(0, 3) as usize
    }

    /// The signed integers that a query of its size gives.
    pub fn size_type(&self) -> Type {
        let count = if self.image.dim == Dim::Cube { 2 } else { self.image.coordinates() };
        Type::vector(Scalar::Int, count + u8::from(self.image.arrayed))
    }
}

fn lanes<'a>(writer: &mut impl Foreign<'a>, vector: ExprId, first: u8, count: u8) -> String {
    let ast = writer.ast();
    if ast.ty(vector).width() == Some(count) {
        return writer.text(vector, Level::ASSIGNMENT);
    }
    if matches!(ast[vector].kind, ExprKind::Construct(_)) && ast[vector].operands.len() > 1 {
        let mut start = 0;
        for part in &ast[vector].operands {
            let width = ast.ty(*part).width().unwrap_or(1);
            if (start, width) == (first, count) {
                return writer.text(*part, Level::ASSIGNMENT);
            }
            start += width;
        }
    }
    format!(
        "{}.{}",
        writer.text(vector, Level::POSTFIX),
        &"xyzw"[usize::from(first)..usize::from(first + count)]
    )
}
