//! The functions of textures and images.

use super::Writer;
use crate::ast::{ExprId, ExprKind};
use crate::back::text::{Foreign, Level, Texel};
use crate::builtins::{Lookup, Op, Role};
use crate::types::{Dim, Opaque, Scalar, Type};

impl Writer<'_> {
    pub(super) fn texture_call(&mut self, call: ExprId, op: Op, texel: Texel) {
        let (ast, operands, texture) = (self.ast, &self.ast[call].operands, &texel.texture);
        let is_combined = matches!(ast[operands[0]].kind, ExprKind::Construct(_));
        let Some(root) =
            ast.root_variable(if is_combined { ast[operands[0]].operands[0] } else { operands[0] })
        else {
            return self.c.lacks_call(call, op);
        };
        let argument = |this: &mut Self, index: usize| this.text(operands[index], Level::ASSIGNMENT);
        let element = |this: &mut Self| match texel.image.multisampled {
            true => format!("{texture}.sample[{}][{}]", argument(this, 2), argument(this, 1)),
            false => format!("{texture}[{}]", argument(this, 1)),
        };
        let text = match op {
            Op::TextureSize | Op::ImageSize | Op::TextureQueryLevels | Op::TextureSamples | Op::ImageSamples => {
                let level = (operands.len() > 1).then(|| argument(self, 1));
                Some(self.query(call, op, root, &texel, level))
            }
            Op::TextureQueryLod => texel.sampler.as_ref().map(|sampler| {
                if texel.is_depth {
                    self.c.need((6, 8), "`textureQueryLod` of a shadow sampler");
                }
                let arguments = format!("({sampler}, {})", texel.coordinate);
                format!("float2({texture}.CalculateLevelOfDetail{arguments}, {texture}.CalculateLevelOfDetailUnclamped{arguments})")
            }),
            Op::ImageLoad if self.has_one_channel(root) => Some(format!("{}({}, 0, 0, 1)", self.ty(ast.ty(call)), element(self))),
            Op::ImageLoad => Some(element(self)),
            Op::ImageStore => {
                let value = operands[operands.len() - 1];
                let value = if self.has_one_channel(root) { self.text(value, Level::POSTFIX) + ".x" } else { self.text(value, Level::ASSIGNMENT) };
                Some(format!("{} = {value}", element(self)))
            }
            Op::TexelFetch => {
                let (place, width) = (argument(self, 1), ast.ty(operands[1]).width().unwrap_or(1));
                Some(match (texel.argument(self, Role::Lod), texel.argument(self, Role::Sample)) {
                    (Some(level), _) => format!("{texture}.Load(int{}({place}, {level}))", width + 1),
                    (_, Some(sample)) => format!("{texture}.Load({place}, {sample})"),
                    _ => format!("{texture}.Load({place})"),
                })
            }
            _ if op.lookup().is_none() || texel.lookup.contains(Lookup::SPARSE) => None,
            _ => self.filtered(operands[1], &texel),
        };
        match text {
            Some(text) => self.c.out.push(&text),
            None => self.c.lacks_call(call, op),
        }
    }

    /// `GetDimensions` answers through its arguments, so a helper asks.
    fn query(
        &mut self,
        call: ExprId,
        op: Op,
        root: crate::ast::VarId,
        texel: &Texel,
        level: Option<String>,
    ) -> String {
        let is_image = matches!(self.ast.ty(self.ast[call].operands[0]), Type::Opaque(Opaque::Image(_)));
        let (image, width) = (texel.image, usize::from(texel.size_type().width().unwrap_or(1)));
        let has_levels = !is_image && !image.multisampled && image.dim != Dim::Buffer;
        let has_faces = is_image && image.dim == Dim::Cube;
        let count = if has_faces { 3 } else { width };
        let mut outputs: Vec<&str> = ["size.x", "size.y", "size.z"][..count].to_vec();
        outputs.extend((has_levels || image.multisampled).then_some("size.w"));
        let value = match op {
            Op::TextureSize | Op::ImageSize if has_faces && image.arrayed => {
                "uint3(size.xy, size.z / 6)".to_owned()
            }
            Op::TextureSize | Op::ImageSize => format!("size.{}", &"xyz"[..width]),
            _ => "size.w".to_owned(),
        };
        let (result, kind) = (self.ty(self.ast.ty(call)), self.resource_type(root));
        let (parameter, first) = if has_levels { (", uint level", "level, ") } else { ("", "") };
        let definition = format!(
            "{result} $({kind} map{parameter}) {{\n    uint4 size = 0;\n    map.GetDimensions({first}{});\n    return {result}({value});\n}}",
            outputs.join(", ")
        );
        let name = self.c.helper(op.name(), &definition);
        match has_levels {
            true => format!("{name}({}, {})", texel.texture, level.as_deref().unwrap_or("0")),
            false => format!("{name}({})", texel.texture),
        }
    }

    fn filtered(&mut self, coordinate: ExprId, texel: &Texel) -> Option<String> {
        let (gathers, compares) = (texel.lookup.contains(Lookup::GATHER), texel.compare.is_some());
        let place = match &texel.layer {
            Some(layer) if compares => {
                format!("float{}({}, {layer})", texel.image.coordinates() + 1, texel.coordinate)
            }
            Some(_) => self.text(coordinate, Level::ASSIGNMENT),
            None => texel.coordinate.clone(),
        };
        let mut arguments = vec![texel.sampler.clone()?, place];
        arguments.extend(texel.compare.clone());
        let [bias, level, x, y, least] = [Role::Bias, Role::Lod, Role::GradX, Role::GradY, Role::LodClamp]
            .map(|role| texel.argument(self, role));
        let form = match (&bias, &level, &x) {
            _ if gathers && compares => "",
            _ if gathers => ["", "Green", "Blue", "Alpha"][texel.component(self)],
            _ if texel.is_base_level && compares => "LevelZero",
            _ if texel.is_base_level => "Level",
            (Some(_), ..) => "Bias",
            (_, Some(_), _) => "Level",
            (.., Some(_)) => "Grad",
            _ => "",
        };
        match (form, compares) {
            _ if gathers => {}
            _ if texel.image.scalar != Scalar::Float => self.c.need((6, 7), "sampling a texture of integers"),
            ("Level", true) => self.c.need((6, 7), "a depth comparison at a level other than 0"),
            ("Bias" | "Grad", true) => self.c.need((6, 8), "a depth comparison with a bias or gradients"),
            _ => {}
        }
        match form {
            "Level" if texel.is_base_level => arguments.push("0.0".to_owned()),
            "Level" | "Bias" | "Grad" => arguments.extend([bias, level, x, y].into_iter().flatten()),
            _ => {}
        }
        // Only a gather of a named channel takes an offset that is not constant.
        let offset = if gathers { texel.argument(self, Role::Offset) } else { texel.small_offset(self) };
        let form = if gathers && form.is_empty() && offset.is_some() { "Red" } else { form };
        let least = least.filter(|_| !texel.is_base_level);
        let no_offset = (least.is_some() && texel.image.dim != Dim::Cube).then(|| "0".to_owned());
        arguments.extend(offset.or(no_offset).into_iter().chain(least));
        let (verb, comparison) =
            (if gathers { "Gather" } else { "Sample" }, if compares { "Cmp" } else { "" });
        Some(format!("{}.{verb}{comparison}{form}({})", texel.texture, arguments.join(", ")))
    }
}
