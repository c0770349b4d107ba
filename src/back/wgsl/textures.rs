//! The functions of textures and images.

use super::Writer;
use crate::ast::ExprId;
use crate::back::text::{Foreign, Level, Texel};
use crate::builtins::{Lookup, Op, Role};
use crate::language::Stage;
use crate::types::{Dim, Scalar};

impl Writer<'_> {
    pub(super) fn texture_call(&mut self, call: ExprId, op: Op, texel: Texel) {
        let (operands, texture) = (&self.ast[call].operands, &texel.texture);
        let place = [Some(texture), Some(&texel.coordinate), texel.layer.as_ref()]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
        let text = match op {
            Op::TextureSize | Op::ImageSize => {
                let level = operands
                    .get(1)
                    .map(|level| self.text(*level, Level::ASSIGNMENT))
                    .filter(|level| level != "0");
                let level = level.map_or(String::new(), |level| format!(", {level}"));
                let mut size = format!("textureDimensions({texture}{level})");
                if texel.image.arrayed {
                    size = format!("vec3u({size}, textureNumLayers({texture}))");
                }
                Some(format!("{}({size})", self.ty(texel.size_type())))
            }
            Op::TextureQueryLevels => Some(format!("i32(textureNumLevels({texture}))")),
            Op::TextureSamples => Some(format!("i32(textureNumSamples({texture}))")),
            Op::ImageLoad => Some(format!("textureLoad({place})")),
            Op::ImageStore => Some(format!(
                "textureStore({place}, {})",
                self.text(operands[operands.len() - 1], Level::ASSIGNMENT)
            )),
            Op::TexelFetch => {
                let level = texel.argument(self, Role::Lod).or_else(|| texel.argument(self, Role::Sample));
                level.map(|level| widened(format!("textureLoad({place}, {level})"), &texel))
            }
            _ if op.lookup().is_none() || texel.lookup.intersects(Lookup::SPARSE | Lookup::CLAMP) => None,
            _ => self.sample(&texel),
        };
        match text {
            Some(text) => self.c.out.push(&text),
            None => self.c.lacks_call(call, op),
        }
    }

    fn sample(&mut self, texel: &Texel) -> Option<String> {
        let mut arguments = vec![texel.texture.clone(), texel.sampler.clone()?, texel.coordinate.clone()];
        arguments.extend(texel.layer.as_ref().map(|layer| format!("i32(round({layer}))")));
        arguments.extend(texel.compare.clone());
        let [bias, level, x, y] =
            [Role::Bias, Role::Lod, Role::GradX, Role::GradY].map(|role| texel.argument(self, role));
        let is_plain = !texel.is_base_level && bias.is_none() && level.is_none() && x.is_none();
        let name = match (texel.lookup.contains(Lookup::GATHER), texel.compare.is_some()) {
            (true, true) => "textureGatherCompare",
            (true, false) if texel.is_depth => (texel.component(self) == 0).then_some("textureGather")?,
            (true, false) => {
                arguments.insert(0, texel.component(self).to_string());
                "textureGather"
            }
            _ if texel.image.scalar != Scalar::Float => return None,
            (_, true) if texel.is_base_level => "textureSampleCompareLevel",
            (_, true) => is_plain.then_some("textureSampleCompare")?,
            _ if is_plain => "textureSample",
            // A texture of one dimension has one level.
            _ if texel.image.dim == Dim::D1 && self.c.stage == Stage::Fragment => "textureSample",
            _ if texel.is_base_level || texel.image.dim == Dim::D1 => {
                arguments.push(if texel.is_depth { "0" } else { "0.0" }.to_owned());
                "textureSampleLevel"
            }
            _ if texel.is_depth => return None,
            _ => {
                let name = if bias.is_some() {
                    "textureSampleBias"
                } else if level.is_some() {
                    "textureSampleLevel"
                } else {
                    "textureSampleGrad"
                };
                arguments.extend([bias, level, x, y].into_iter().flatten());
                name
            }
        };
        if name == "textureSample" {
            self.turn_off("derivative_uniformity");
        }
        if let Some(offset) = texel.small_offset(self) {
            arguments.push((texel.image.dim != Dim::D1).then_some(offset)?);
        }
        let text = format!("{name}({})", arguments.join(", "));
        Some(if texel.compare.is_some() || texel.lookup.contains(Lookup::GATHER) {
            text
        } else {
            widened(text, texel)
        })
    }
}

/// A depth texture gives one number, where GLSL has four.
fn widened(text: String, texel: &Texel) -> String {
    if texel.is_depth { format!("vec4f({text}, 0.0, 0.0, 1.0)") } else { text }
}
