//! What only a vertex or a fragment stage has: textures, derivatives, `discard`, and uniforms with a state of their own.

use super::Generator;

/// What a pair uses that some targets refuse, or that rules something else out.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Rarity {
    #[default]
    None,
    /// Nothing may be discarded before one.
    Derivatives,
    /// A uniform with an initialiser, and a sampler with a binding.
    InitialState,
    /// A loop that would not end in a discarded fragment.
    EndlessIfDiscarded,
}

/// Each has the operands of [`Generator::with_operands`].
const OF_NUMBERS: &[&str] = &[
    // The product is 9 in 32 bits, and less in 64.
    "int taps = int(clamp(gain, 0.0, 0.9) * 10.0); for (int n = 0; n < taps; n++) a += 1.0; MIX(a);",
    "for (float t = 0.0; t < 0.9; t += 0.1) a += 1.0; MIX(a);",
    "vec4 picked = vec4(b); picked[k + count - 3] = a; MIX(picked);",
    "MIX(mix(vec4(a), vec4(b), lessThan(ivec4(i), ivec4(j, 0, 1, 2))));",
    "MIX(min(a, 3.402823466e+38));",
    "float none = 0.0; MIX(none > gain ? smoothstep(none, none, gain) + log(none) : step(0.5, a));",
];

/// `squares` has 8 by 8 squares of 12 texels, each of one colour in fifteenths, so no filter changes a value.
const SAMPLES: &[&str] =
    &["textureLod(squares, place, 0.0)", "textureProjLod(squares, vec3(place * 2.0, 2.0), 0.0)"];
const FRAGMENT_SAMPLES: &[&str] = &[
    "texture(squares, place)",
    "texture(squares, place, 1.0)",
    "textureProj(squares, vec4(place * 4.0, a, 4.0))",
    "textureGrad(squares, place, vec2(0.0), vec2(0.0))",
    "(c ? texture(squares, place) : texture(squares, place.yx))",
];

/// Every row is alike, so coarse and fine agree. The sign along y is the API's choice.
const DERIVATIVES: &[&str] = &[
    "float slope = dFdx(a * b); if (c) MIX(slope);",
    "vec2 slope = fwidth(vec2(a, i)); MIX(c ? slope.xyxy : vec4(b));",
    "if (c) a = b; MIX(dFdx(a) + dFdy(b));",
    "for (int n = 0; n < 2; n++) a += dFdx(a) + b; MIX(a);",
    "MIX(abs(dFdy(floor(gl_FragCoord.y) * gain)));",
];

impl Generator {
    pub(super) fn drawing_declarations(&mut self) {
        self.keep(super::MIX);
        if self.features.textures {
            self.keep("uniform sampler2D squares;");
        }
        if self.features.rarity == Rarity::InitialState {
            self.keep("uniform float bias = 5.0; layout(binding = 2) uniform sampler2D mirrored;");
        }
    }

    pub(super) fn drawing_statement(&mut self) {
        let is_converged = self.is_fragment && self.is_converged();
        let sample = |call: &str| {
            format!("vec2 place = (mod(vec2(a, b), 8.0) + 0.5) / 8.0; MIX(floor({call} * 15.0 + 0.5));")
        };
        let rarity = self.features.rarity;
        let statement = match rarity {
            Rarity::Derivatives if is_converged => self.pick(DERIVATIVES).to_owned(),
            Rarity::InitialState if self.chance(50) => "MIX(bias);".to_owned(),
            Rarity::InitialState => sample("textureLod(mirrored, place, 0.0)"),
            Rarity::EndlessIfDiscarded if is_converged => {
                "float pace = min(mod(floor(gl_FragCoord.x), 8.0), 1.0); if (pace <= 0.0) discard; \
                 while (a < 40.0) a += pace; MIX(a);"
                    .to_owned()
            }
            _ if self.features.textures && self.chance(70) => {
                let is_implicit = self.is_fragment && self.chance(75);
                sample(self.pick(if is_implicit { FRAGMENT_SAMPLES } else { SAMPLES }))
            }
            _ => self.pick(OF_NUMBERS).to_owned(),
        };
        self.with_operands(&statement, "j");
    }
}
