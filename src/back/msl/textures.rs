//! The functions of textures and images.

use super::Writer;
use super::builtins::atomic_name;
use crate::ast::ExprId;
use crate::back::text::{Foreign, Level, Texel, is_relaxed};
use crate::builtins::{Lookup, Op, Role};
use crate::types::{Dim, Scalar, Type};

impl Writer<'_> {
    pub(super) fn texture_call(&mut self, call: ExprId, op: Op, texel: Texel) {
        let (operands, texture) = (&self.ast[call].operands, &texel.texture);
        let has_levels = !matches!(texel.image.dim, Dim::D1 | Dim::Buffer) && !texel.image.multisampled;
        let text = match op {
            Op::TextureSize | Op::ImageSize => {
                let level = operands.get(1).filter(|_| has_levels).map_or(String::new(), |level| self.text(*level, Level::ASSIGNMENT));
                Some(self.size(&texel, &level))
            }
            Op::TextureQueryLevels => Some(format!("int({texture}.get_num_mip_levels())")),
            Op::TextureSamples => Some(format!("int({texture}.get_num_samples())")),
            Op::TextureQueryLod if has_levels => texel.sampler.as_ref().map(|sampler| {
                self.c.need((2, 3), "`textureQueryLod`");
                let arguments = format!("({sampler}, {})", texel.coordinate);
                format!("float2({texture}.calculate_clamped_lod{arguments}, {texture}.calculate_unclamped_lod{arguments})")
            }),
            // Without the fence, a thread need not see its own stores.
Op::ImageLoad if self.ast.root_variable(operands[0]).is_some_and(|it| self.image_access(it) == "read_write") => {
let texture = texture.clone();
Some(format!("({texture}.fence(), {texture}.read({}))", self.place(&texel)))
}
Op::ImageLoad => Some(format!("{texture}.read({})", self.place(&texel))),
            Op::ImageStore => Some(format!("{texture}.write({}, {})", self.text(operands[operands.len() - 1], Level::ASSIGNMENT), self.place(&texel))),
            Op::TexelFetch => {
                let level = texel.argument(self, Role::Lod).filter(|_| has_levels).or_else(|| texel.argument(self, Role::Sample));
                let level = level.map_or(String::new(), |level| format!(", uint({level})"));
                Some(widened(format!("{texture}.read({}{level})", self.place(&texel)), &texel))
            }
            _ if op.is_image_atomic() => self.image_atomic(call, op, &texel),
            _ if op.lookup().is_none() || texel.lookup.contains(Lookup::SPARSE) => None,
            _ => self.filtered(&texel),
        };
        match text {
            Some(text) => self.c.out.push(&text),
            None => self.c.lacks_call(call, op),
        }
    }

    fn size(&mut self, texel: &Texel, level: &str) -> String {
        let (texture, ty) = (&texel.texture, texel.size_type());
        let count = usize::from(ty.width().unwrap_or(1) - u8::from(texel.image.arrayed));
        let mut parts: Vec<String> = ["width", "height", "depth"][..count]
            .iter()
            .map(|it| format!("int({texture}.get_{it}({level}))"))
            .collect();
        parts.extend(texel.image.arrayed.then(|| format!("int({texture}.get_array_size())")));
        if parts.len() == 1 { parts.concat() } else { format!("{}({})", self.ty(ty), parts.join(", ")) }
    }

    /// The arguments that pick one texel.
    fn place(&mut self, texel: &Texel) -> String {
        let is_cube = texel.image.dim == Dim::Cube;
        let ty = self.ty(Type::vector(Scalar::Uint, if is_cube { 2 } else { texel.image.coordinates() }));
        match &texel.layer {
            Some(layer) if is_cube && texel.image.arrayed => {
                format!("{ty}({}), uint({layer}) % 6u, uint({layer}) / 6u", texel.coordinate)
            }
            Some(layer) => format!("{ty}({}), uint({layer})", texel.coordinate),
            None => format!("{ty}({})", texel.coordinate),
        }
    }

    fn image_atomic(&mut self, call: ExprId, op: Op, texel: &Texel) -> Option<String> {
        let (ast, (name, values), scalar) = (self.ast, atomic_name(op), texel.image.scalar);
        (is_relaxed(ast, call, 2 + values) && scalar.is_integer()).then_some(())?;
        self.c.need((3, 1), "an atomic on an image");
        let (ty, place, texture) = (self.ty(Type::Scalar(scalar)), self.place(texel), &texel.texture);
        let arguments: Vec<String> =
            ast[call].operands[2..2 + values].iter().map(|it| self.text(*it, Level::ASSIGNMENT)).collect();
        Some(match &arguments[..] {
            [expected, value] => {
                let definition = format!(
                    "template <typename T, typename... Place>\nstatic {ty} $(T image, {ty} expected, {ty} value, Place... place) {{\n    \
                     {ty}4 old = {ty}4(expected);\n    \
                     while (!image.atomic_{name}(place..., &old, {ty}4(value)) && old.x == expected) {{}}\n    return old.x;\n}}"
                );
                format!(
                    "{}({texture}, {expected}, {value}, {place})",
                    self.c.helper("swap_texel", &definition)
                )
            }
            [value] => format!(
                "{texture}.atomic_{name}({place}, {ty}4({value})){}",
                if op == Op::ImageAtomicStore { "" } else { ".x" }
            ),
            _ => format!("{texture}.atomic_{name}({place}).x"),
        })
    }

    fn filtered(&mut self, texel: &Texel) -> Option<String> {
        let (dim, gathers) = (texel.image.dim, texel.lookup.contains(Lookup::GATHER));
        let mut arguments = vec![texel.sampler.clone()?, texel.coordinate.clone()];
        arguments.extend(texel.layer.as_ref().map(|layer| format!("uint(max(rint({layer}), 0.0f))")));
        arguments.extend(texel.compare.clone());
        let [bias, level, x, y, least, offset] =
            [Role::Bias, Role::Lod, Role::GradX, Role::GradY, Role::LodClamp, Role::Offset]
                .map(|role| texel.argument(self, role));
        if texel.compare.is_some()
            && !texel.is_base_level
            && (bias.is_some() || level.is_some() || x.is_some())
        {
            self.c.need((2, 3), "a depth comparison at a chosen level");
        }
        // A texture of one dimension has one level.
        if !gathers && dim != Dim::D1 {
            let shape =
                if dim == Dim::Cube { "cube".to_owned() } else { format!("{}d", texel.image.coordinates()) };
            arguments.extend(match (bias, level, x.zip(y)) {
                _ if texel.is_base_level => Some("level(0.0f)".to_owned()),
                (Some(bias), ..) => Some(format!("bias({bias})")),
                (_, Some(level), _) => Some(format!("level({level})")),
                (.., slopes) => slopes.map(|(x, y)| format!("gradient{shape}({x}, {y})")),
            });
            arguments.extend(
                least.filter(|_| !texel.is_base_level).map(|least| format!("min_lod_clamp({least})")),
            );
        }
        let component = if gathers && !texel.is_depth { texel.component(self) } else { 0 };
        match offset {
            Some(offset) if gathers => arguments.push(offset),
            Some(_) => arguments.extend(texel.small_offset(self)),
            None => arguments.extend((component > 0 && dim == Dim::D2).then(|| "int2(0)".to_owned())),
        }
        arguments.extend((component > 0).then(|| format!("component::{}", &"xyzw"[component..=component])));
        let name = [
            if gathers { "gather" } else { "sample" },
            if texel.compare.is_some() { "_compare" } else { "" },
        ]
        .concat();
        let text = format!("{}.{name}({})", texel.texture, arguments.join(", "));
        Some(if texel.compare.is_some() || gathers { text } else { widened(text, texel) })
    }
}

/// A depth texture gives one number, where GLSL has four.
fn widened(text: String, texel: &Texel) -> String {
    if texel.is_depth { format!("float4({text}, 0.0f, 0.0f, 1.0f)") } else { text }
}
