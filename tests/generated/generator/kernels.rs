//! Packs many programs into one compute shader, where they also meet memory, atomics, images and other widths.
//!
//! Each of eight invocations writes only what is its own, but for atomics whose order does not matter.
//! Without the lines that end in `// Vulkan`, a kernel with no extra is OpenGL's GLSL too.

use super::{Features, Generator, MIX, Role, Ty, Variable};

const PROGRAMS: usize = 8;

/// What a kernel uses that some targets lack.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    None,
    Subgroups,
    Widths,
    ScalarLayout,
    ImageArrays,
}

pub struct Kernel {
    pub extra: Extra,
    /// The file that includes `library`.
    pub text: String,
    pub library: String,
}

const HEADER: &str = "\
layout(local_size_x = 8) in;
layout(std140, binding = 0) uniform Inputs { float gain; int count; vec4 reals; ivec4 integers; vec4 table[3]; };
layout(std430, binding = 1) buffer Results { uint totals[4]; vec4 results[]; };
layout(std430, binding = 3) buffer Bank { int value; } banks[2];
layout(binding = 5) uniform sampler2D frame;
layout(binding = 6, r32i) uniform iimage2D canvas;
layout(constant_id = 0) // Vulkan
const int taps = 3;
layout(constant_id = 1) // Vulkan
const bool tinted = true;
struct Odd { vec3 triple; float after; mat3x2 wide; bool flag; mat2x3 tall; float list[3]; ivec2 pairs[2]; uint tally; };
shared int group_total;
#define ID int(gl_LocalInvocationIndex)
#ifdef UNIFORM_INDICES
#define DIVERGENT(index) 1
#else
#define DIVERGENT(index) nonuniformEXT(index)
#endif
#ifdef FOR_GLSLANG
#define PASSED(index) DIVERGENT(index)
Odd LOADED(Odd it) { return it; }
#else
#define LOADED(it) it
#define PASSED(index) index
#endif
#define ODD odds[ID]
vec4 trace;
";

/// A string in a skipped group starts no comment.
const SKIPPED: &str = "\
#ifdef LOGGING // Vulkan
  debugPrintfEXT(\"reading shaders/*\"); // Vulkan
#endif // Vulkan
  if (ID == 0) banks[0].value = 1, banks[1].value = 4;
#ifdef LOGGING // Vulkan
  debugPrintfEXT(\"done\"); /* at last */ // Vulkan
#endif // Vulkan
";

const IMAGE_ARRAYS: &str = "\
layout(binding = 7, r32i) uniform iimage2D sheets[2];
nonuniformEXT int marked(int index) { return index; }
int first_row() { ODD.tally = 1u; return 0; }
#define FILL imageStore(sheets[0], ivec2(ID, k), ivec4(i)); imageStore(sheets[1], ivec2(ID, k), ivec4(i + 1))
";

/// Each has the operands of [`Generator::with_operands`].
const STATEMENTS: &[&str] = &[
    "ODD.triple = vec3(a, b, i); ODD.after = b; MIX(ODD.triple[k] + ODD.after);",
    "ODD.triple.zx = vec2(a, b); ODD.triple[k] = b; MIX(ODD.triple.yzxx);",
    "ODD.wide = mat3x2(a, b, i, j, 1, 2); ODD.wide[k][l] += 1.0; MIX(vec4(ODD.wide * vec3(1, 2, k), ODD.wide[k]));",
    "ODD.wide[k] = vec2(a, b); ODD.tall[l] = vec3(b, a, j); MIX(ODD.wide * ODD.tall);",
    "ODD.tall = transpose(ODD.wide); ODD.tall[l].zy = vec2(a, i); MIX(ODD.tall[1 - l].xyzz);",
    "ODD.list[k] = a; float copy[3] = ODD.list; copy[l] = b; ODD.list = copy; MIX(ODD.list[2 - k]);",
    "ODD.flag = c != ODD.flag; ODD.pairs[l] = ivec2(i, j); MIX(ODD.flag ? ODD.pairs[0].xyxy : ODD.pairs[1].yyxx);",
    "Odd old = ODD; old.list[k] = a; old.wide[k].y = b; MIX(old == LOADED(ODD)); ODD = old;",
    "MIX(atomicAdd(ODD.tally, uint(abs(i))) % 64u);",
    "MIX(atomicCompSwap(ODD.tally, c ? ODD.tally : 1u, uint(abs(j))) % 64u);",
    "MIX(atomicExchange(ODD.pairs[l].y, i) + 2 * atomicOr(ODD.pairs[l].x, j));",
    "atomicAdd(totals[0], uint(abs(i))); atomicMax(totals[1], uint(abs(j))); atomicXor(totals[2], uint(i));",
    "if (c) atomicAdd(group_total, i);",
    "imageStore(canvas, ivec2(ID, k), ivec4(i)); MIX(imageLoad(canvas, ivec2(ID, k)).x);",
    "MIX(round(texelFetchOffset(frame, ivec2(abs(i), abs(j)), 0, ivec2(1, 2)) * 255.0));",
    "MIX(round(textureLod(frame, (abs(vec2(a, b)) + 0.5) / vec2(textureSize(frame, 0)), 0.0).y * 4.0));",
    "int chosen = DIVERGENT(l); int passed = chosen; MIX(banks[PASSED(passed)].value);",
    "float weights[taps]; for (int n = 0; n < taps; n++) weights[n] = a + n; MIX(weights[k % taps] + weights.length());",
    "MIX(tinted ? a * taps : b);",
    "int n = 0; for (float t = 0.0; t < 0.9; t += 0.1) n++; MIX(n + (a * 0.1 < b * 0.1 ? 1 : 0));",
    "MIX(bitCount(i) + findMSB(j) + 3 * findLSB(i) + bitfieldExtract(i, k, 4) + (bitfieldReverse(j) >> 27));",
    "MIX(((i * 0x40000001) >> 26) + int(uint(j) % 7u) + bitfieldInsert(i, j, k, 2));",
    // Mesa 22.3 gets this product wrong, or crashes, if a factor is constant.
    "uint carry, high, low = uaddCarry(uint(i), uint(j), carry); umulExtended(low + uint(count), uint(74 + count), high, low); MIX(carry + high + low % 9u);",
    "float whole, part = modf(a * 0.25, whole); int power; MIX(whole + part * 8.0 + ldexp(frexp(b, power), 6) + power);",
    "MIX(unpackHalf2x16(packHalf2x16(vec2(a, b))).xyxy + round(unpackSnorm4x8(packSnorm4x8(sign(vec4(a, b, i, j))))));",
    "MIX(mix(vec4(a), vec4(b), lessThan(ivec4(i), ivec4(j, 0, 1, 2))) + mod(a, -4.0) + step(a, b));",
    "MIX(round(inverse(mat2(2, 0, a, 1)) * 2.0 * determinant(mat2(1, b, 0, 1)) * outerProduct(vec2(1, 2), vec2(k, l))[l]).xyxy);",
    "MIX(results.length() + gl_NumWorkGroups.x + gl_WorkGroupSize.x);",
];

const OF_SUBGROUPS: &[&str] = &[
    "MIX(c ? subgroupAdd(i) : subgroupAdd(i));",
    "MIX(l > 0 ? subgroupAdd(k + 1) : subgroupAdd(k + 1));",
    "int all = subgroupMax(j); if (c) MIX(all + subgroupMax(j));",
    "if (c) MIX(subgroupInclusiveAdd(i) + subgroupBallotBitCount(subgroupBallot(a < b)));",
    "MIX(subgroupShuffleXor(a, 1u) + subgroupExclusiveMin(min(i, 0) + 32) % 64 + int(subgroupAllEqual(k)));",
];

const OF_WIDTHS: &[&str] = &[
    "int16_t narrow = int16_t(i * 3000); narrow += int16_t(j * 900); MIX(int(narrow >> 9s));",
    // Two are among these since Slang, which runs HLSL, ignores `precise` and takes this minimum for unsigned.
    "float large = gain * 33554432.0; precise float lost = (large + a) - large; MIX(lost);",
    "MIX(atomicMin(ODD.pairs[l].x, j));",
    "uint16_t narrow = uint16_t(i); MIX(uint(narrow * 5us / 4099us) + uint(~narrow > 9us));",
    "int64_t wide = int64_t(i) * 0x100000001l + j; MIX(int(wide >> 30) + int(uint64_t(wide) % 11ul));",
    "float16_t small = float16_t(a) * 0.5hf + float16_t(b); MIX(float(floor(small)));",
    "i8vec2 tiny = i8vec2(i * 9, j); tiny *= tiny.yx; MIX(ivec2(tiny).xyxy);",
];

const OF_IMAGE_ARRAYS: &[&str] = &[
    "FILL; MIX(imageLoad(sheets[nonuniformEXT(ODD.pairs[0].x + ID & 1)], ivec2(ID, k + first_row())).x);",
    "FILL; MIX(imageLoad(sheets[nonuniformEXT(l)], ivec2(ID, k)).x);",
    "FILL; MIX(imageLoad(sheets[PASSED(marked(l))], ivec2(ID, k)).x);",
    "FILL; imageAtomicAdd(sheets[nonuniformEXT(l)], ivec2(ID, k), j); MIX(imageLoad(sheets[1], ivec2(ID, k)).x);",
];

pub fn generate_kernel(seed: u64) -> Kernel {
    let mut random = fastrand::Rng::with_seed(!seed);
    let extra = [Extra::Subgroups, Extra::Widths, Extra::ScalarLayout, Extra::ImageArrays]
        .get(random.usize(..10))
        .copied()
        .unwrap_or(Extra::None);
    let (mut structs, mut cells, mut code, mut calls) =
        (String::new(), String::new(), String::new(), String::new());
    for index in 0..PROGRAMS {
        let features = Features { extra: Some(extra), es: false, ..Features::choose(&mut random) };
        let mut generator = Generator { random: random.fork(), features, ..Generator::default() };
        let parts = generator.kernel_part();
        for (whole, part) in [&mut structs, &mut cells, &mut code].into_iter().zip(parts) {
            *whole += &with_suffix(&part, index);
        }
        calls += &format!("  trace = vec4(1.0); run0_{index}(); results[{index} * 8 + ID] = trace;\n");
    }
    let (extensions, packing): (&[&str], _) = match extra {
        Extra::ScalarLayout => (&["EXT_scalar_block_layout"], "scalar"),
        Extra::Subgroups => (
            &[
                "KHR_shader_subgroup_arithmetic",
                "KHR_shader_subgroup_ballot",
                "KHR_shader_subgroup_shuffle",
                "KHR_shader_subgroup_vote",
            ],
            "std430",
        ),
        Extra::Widths => (&["EXT_shader_explicit_arithmetic_types"], "std430"),
        Extra::None | Extra::ImageArrays => (&[], ["std140", "std430"][random.usize(..2)]),
    };
    let extensions = ["GOOGLE_include_directive", "EXT_nonuniform_qualifier"].iter().chain(extensions);
    let extensions: String =
        extensions.map(|name| format!("#extension GL_{name} : require // Vulkan\n")).collect();
    let order = ["row_major", "column_major"][random.usize(..2)];
    let text = format!(
        "#version 450\n{extensions}#include \"library.glsl\"\nvoid main() {{\n{SKIPPED}  \
         if (ID == 0) group_total = 0;\n  memoryBarrierBuffer(); barrier();\n\
         {calls}  barrier();\n  if (ID == 0) totals[3] = uint(group_total + banks[1].value);\n}}\n"
    );
    let block = format!("layout({packing}, {order}, binding = 2) buffer Cells {{ Odd odds[8]; {cells}}};\n");
    let images = if extra == Extra::ImageArrays { IMAGE_ARRAYS } else { "" };
    Kernel { extra, text, library: [MIX, "\n", HEADER, &structs, &block, images, &code].concat() }
}

/// Ends each name of a letter or a word and a number, as all that the generator makes are, in the program's own.
fn with_suffix(text: &str, index: usize) -> String {
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_');
        let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_own = stem != word && ["v", "f", "S", "cells", "slots", "run"].contains(&stem);
        if is_own { format!("{word}_{index}{}", &piece[word.len()..]) } else { piece.to_owned() }
    };
    text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').map(rename).collect()
}

impl Generator {
    /// Its structs, its member of the storage block, and its code.
    fn kernel_part(&mut self) -> [String; 3] {
        self.inputs();
        self.types();
        let structs = std::mem::take(&mut self.text);
        let [cell, slot] = [(); 2].map(|()| self.any_type());
        let member = format!("{} cells0[8]; ", super::type_name(&cell));
        self.keep(&format!("shared {} slots0[8];", super::type_name(&slot)));
        for (name, ty) in [("cells0[ID]", &cell), ("slots0[ID]", &slot)] {
            self.ids += 1;
            self.variables.push(Variable {
                id: self.ids,
                name: name.into(),
                ty: ty.clone(),
                role: Role::Mutable,
                hides: None,
            });
        }
        self.private_code(3);
        self.start_main("void run0()");
        let (first, own) = (self.literal(&slot), self.declare(&Ty::Float(1), Role::Mutable));
        self.keep(&format!("slots0[ID] = {first}; {own} = float(ID) - 3.0;"));
        self.main_statements(8);
        self.keep("barrier();");
        self.observe_parts("slots0[(ID + 1) % 8]", &slot);
        self.close("");
        [structs, member, std::mem::take(&mut self.text)]
    }

    pub(super) fn kernel_statement(&mut self, extra: Extra) {
        let statement = match extra {
            Extra::Subgroups if self.is_converged() => self.pick(OF_SUBGROUPS),
            Extra::Widths if self.chance(60) => self.pick(OF_WIDTHS),
            Extra::ImageArrays if self.chance(60) => self.pick(OF_IMAGE_ARRAYS),
            _ => self.pick(STATEMENTS),
        };
        self.with_operands(statement, "j + ID");
    }
}
