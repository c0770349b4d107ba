//! A job that takes each stage from another job has the bytes that compiling it alone gives. `SEEDS=FIRST..END` picks
//! other programs.

use glkiln::cook::{CookOptions, Index, Manifest, Value};
use glkiln::{Compiler, InputOptions, Optimization, OutputOptions, Source, Target};
use itertools::{Itertools, iproduct};

use crate::common::{Project, seeds};

const TARGETS: [&str; 10] =
    ["source", "webgl1", "webgl2", "glsl120", "glsl330", "glsl450", "spirv", "wgsl", "hlsl", "msl"];
const TEXTS: i64 = 4;

/// A declaration and a value, for either stage. Their names and bindings meet in every way that we could think of.
const PARTS: &[(&str, &str)] = &[
    ("uniform float gain;", "gain"),
    ("uniform float gain;", "1.0"),
    ("uniform float gain = 2.0;", "gain"),
    ("layout(location = 3) uniform float gain;", "gain"),
    ("uniform vec4 tint;", "tint"),
    ("uniform vec4 list[3];", "list[1]"),
    ("uniform vec4 list[];", "list[2]"),
    ("const float gain = 3.0;", "gain"),
    ("float gain = 4.0;", "gain++"),
    ("uniform sampler2D image;", "textureLod(image, sum.xy, 0.0)"),
    ("layout(binding = 0) uniform sampler2D image;", "textureLod(image, sum.xy, 0.0)"),
    ("layout(binding = 1) uniform sampler2D other;", "textureLod(other, sum.xy, 0.0)"),
    ("layout(binding = 1) uniform sampler2D other;", "1.0"),
    ("uniform float image_sampler;", "image_sampler"),
    ("layout(std140) uniform Frame { vec4 time; mat2 turn; };", "time + turn[0].x"),
    ("layout(std140) uniform Frame { vec4 time; mat2 turn; } frame;", "frame.time"),
    ("layout(std140, binding = 0) uniform Draw { float scale; } draw;", "draw.scale"),
    ("uniform float frame, time_1;", "frame + time_1"),
    ("struct Light { vec3 at; float power; }; uniform Light light;", "light.power"),
    ("struct Light { vec2 uv; };", "Light(sum.xy).uv.x"),
    ("uniform float texture2D, attribute_1, half_1;", "texture2D + attribute_1 + half_1"),
    ("uniform float fn, float4, kernel;", "fn + float4 + kernel"),
    (
        "float fn_1 = 1.0; float shade(float x) { for (int i = 0; i < 9; i++) x *= x + fn_1++; return x; }",
        "shade(sum.x) + shade(sum.y)",
    ),
    ("uniform float shade;", "shade"),
    ("uniform mediump float rough;", "rough"),
    ("uniform int count;", "count % 3"),
    ("", "inverse(mat2(sum))[0].x + mod(sum.x, 3.0)"),
    ("", "gl_DepthRange.near"),
];
/// With these, nothing is left to be numbered, which would tie all resources together.
const NUMBERED: &[(&str, &str)] = &[
    ("layout(binding = 0) uniform Frame { vec4 time; mat2 turn; };", "time + turn[0].x"),
    ("layout(binding = 0) uniform Frame { vec4 time; mat2 turn; } frame;", "frame.time"),
    ("layout(binding = 0) uniform Frame { vec4 time; mat2 turn; } frame;", "1.0"),
    ("layout(binding = 1) uniform Draw { float scale; bool is_lit; } draw;", "draw.is_lit"),
    ("layout(push_constant) uniform Pushed { float gain; };", "gain"),
    ("layout(binding = 2) uniform sampler2D image;", "textureLod(image, sum.xy, 0.0)"),
    ("layout(binding = 2) uniform sampler2D image;", "texelFetch(image, ivec2(sum), 0)"),
    ("layout(set = 1, binding = 2) uniform sampler2D other;", "textureLod(other, sum.xy, 0.0)"),
    ("layout(binding = 3) uniform sampler2DShadow shadow;", "textureLod(shadow, sum.xyz, 0.0)"),
    (
        "layout(binding = 4) uniform texture2D map; layout(binding = 5) uniform sampler near;",
        "textureLod(sampler2D(map, near), sum.xy, 0.0)",
    ),
    (
        "layout(binding = 4) uniform texture2D map; layout(binding = 6) uniform samplerShadow less;",
        "textureLod(sampler2DShadow(map, less), sum.xyz, 0.0)",
    ),
    ("layout(binding = 7) readonly buffer List { vec3 items[]; };", "items.length()"),
    ("layout(binding = 7) readonly buffer List { vec3 items[]; };", "items[1].x"),
    ("layout(binding = 8) buffer Tally { uint tally; };", "tally"),
    (
        "struct Light { vec3 at; float power; }; layout(binding = 9) uniform Lights { Light light; };",
        "light.power",
    ),
    ("layout(constant_id = 0) const float scale_1 = 2.0;", "scale_1"),
    ("layout(constant_id = 1) const int taps = 2; float row[taps];", "(row[1] = sum.x)"),
    ("struct Light { vec2 uv; };", "Light(sum.xy).uv.x"),
    ("float image_sampler = 1.0, frame_1 = 2.0;", "image_sampler++ + frame_1++"),
    ("float gain = 4.0, time = 1.0;", "gain++ + time++"),
    ("float fn = 1.0, float4 = 1.0, kernel = 1.0;", "fn++ + float4++ + kernel++"),
    ("", "inverse(mat2(sum))[0].x + mod(sum.x, 3.0)"),
    ("", "sin(sum)"),
];
const OF_VERTEX: &[(&str, &str)] = &[
    ("layout(location = 1) in vec4 normal;", "normal"),
    ("layout(location = 2) in vec4 tint;", "tint"),
    ("layout(location = 3) in vec4 color;", "color"),
    ("#ifdef VULKAN\n#define gl_InstanceID gl_InstanceIndex\n#endif", "gl_InstanceID"),
    ("layout(location = 2) out float spare;", "(spare = sum.x)"),
    ("invariant gl_Position;", "1.0"),
    ("", "(gl_ClipDistance[0] = sum.x)"),
];
const OF_FRAGMENT: &[(&str, &str)] = &[
    ("", "gl_FragCoord"),
    ("", "dFdx(sum)"),
    ("layout(location = 2) in float spare;", "1.0"),
    ("layout(location = 2) in float spare;", "spare"),
    ("uniform vec4 position;", "position"),
    ("vec4 normal = vec4(2.0);", "normal++"),
];

fn stage(random: &mut fastrand::Rng, is_vertex: bool, pool: &[(&str, &str)]) -> String {
    let (axis, own) = if is_vertex { ("V", OF_VERTEX) } else { ("F", OF_FRAGMENT) };
    // The texts of a stage differ in little, so that many a half nearly fits.
    let common = random.choose_multiple(pool, 1);
    let mut text = |number: i64| {
        let mut parts = common.clone();
        let added = if random.u8(..4) == 0 { own } else { pool };
        parts.extend(random.choice(added).filter(|_| number > 0));
        let declarations = parts.iter().map(|part| part.0).join("\n");
        let sums: String = parts.iter().map(|part| format!("sum += vec4({});\n", part.1)).collect();
        let [first, second] = [(); 2].map(|()| usize::from(random.u8(..12) == 0));
        let (head, start, end) = if is_vertex {
            let [uv, fog] = [["sum.xy", "vec2(0.5)"][first], ["sum.z", "1.0"][second]];
            (
                "AT(0) in vec4 position; AT(0) out vec2 uv; AT(1) out float fog;",
                "position".into(),
                format!("uv = {uv}; fog = {fog}; gl_Position = sum;"),
            )
        } else {
            let [uv, fog] = [["uv", "vec2(0.0)"][first], ["fog", "1.0"][second]];
            (
                "AT(0) in vec2 uv; AT(1) in float fog; AT(0) out vec4 color;",
                format!("vec4({uv}, {fog}, 1.0)"),
                "color = sum;".into(),
            )
        };
        format!(
            "#if {axis} == {number}\n{head}\n{declarations}\nvoid main() {{\nvec4 sum = {start} * {number}.5;\n{sums}{end}\n}}\n#endif\n"
        )
    };
    format!(
        "#version 450\n#define AT(n) layout(location = n)\n{}",
        (0..TEXTS).map(&mut text).collect::<String>()
    )
}

#[test]
fn halves_change_no_byte() {
    let (mut shared, mut compared) = (0, 0);
    for seed in seeds(0..30) {
        let mut random = fastrand::Rng::with_seed(seed);
        let target: Target = TARGETS[seed as usize % TARGETS.len()].parse().unwrap();
        let mut options = OutputOptions::new(target);
        let level = u8::from(random.u8(..4) > 0);
        (options.reflect, options.minify) = (true, target.to_string().contains("gl") && random.u8(..4) == 0);
        options.optimization = [Optimization::Off, options.optimization][usize::from(level)];
        let is_numbered = random.u8(..4) < if target.to_string().contains("gl") { 1 } else { 3 };
        let (pool, dialect) = if is_numbered { (NUMBERED, "vulkan") } else { (PARTS, "opengl") };
        let texts = [true, false].map(|is_vertex| stage(&mut random, is_vertex, pool));
        let sources = [Source::new("a.vert", &*texts[0]), Source::new("a.frag", &*texts[1])];
        let alone = iproduct!(0..TEXTS, 0..TEXTS).map(|(v, f)| {
            let mut input = InputOptions::default();
            input.dialect = dialect.parse().ok();
            input.defines = [("V", v), ("F", f)].map(|(name, it)| (name.to_owned(), it.to_string())).into();
            (v, f, Compiler::new(input).compile(&sources, &options))
        });
        let (valid, invalid): (Vec<_>, Vec<_>) = alone.partition(|job| job.2.is_ok());
        let manifest = |excluded: &str| {
            format!(
                "targets = [\"{target}\"]\ndialect = \"{dialect}\"\nminify = {}\noptimize = {level}\n[programs.a]\n\
                 sources = [\"a.vert\", \"a.frag\"]\nvariants = {{ V = {all:?}, F = {all:?} }}\nexclude = [{excluded}]",
                options.minify,
                all = (0..TEXTS).collect_vec(),
            )
        };
        let project = Project::new([("a.vert", &*texts[0]), ("a.frag", &texts[1])]);
        let cook = |excluded: &str, folder: &str| {
            project.write("kiln.toml", manifest(excluded));
            let mut options = CookOptions::default();
            options.threads = std::num::NonZero::new(1);
            Manifest::load(project.path("kiln.toml"))
                .unwrap()
                .cook(project.path(folder), &options, |_| {})
                .unwrap()
        };
        // Two good halves do not make a good program.
        let excluded = invalid.iter().map(|(v, f, _)| format!("{{ V = {v}, F = {f} }}")).collect_vec();
        if let Some((_, others)) = excluded.split_last() {
            assert_eq!(cook(&others.join(", "), "bad").failed, ["a"], "seed {seed}");
        }
        if valid.is_empty() {
            continue;
        }
        shared += cook(&excluded.join(", "), "out").shared;
        let index = Index::load(project.path("out")).unwrap();
        for (v, f, output) in valid {
            let entry = index.find("a", &[("V", Value::from(v)), ("F", Value::from(f))], target).unwrap();
            let output = output.unwrap();
            for shader in output.shaders() {
                let cooked = std::fs::read(entry.path(shader.stage()).unwrap()).unwrap();
                assert!(
                    cooked == shader.bytes(),
                    "seed {seed}: {v} with {f} for {target}\n{}",
                    texts.concat()
                );
            }
            assert_eq!(entry.reflection().ok().as_ref(), output.reflection(), "seed {seed}: {v} with {f}");
            compared += 1;
        }
    }
    assert!(shared * 30 > compared, "only {shared} of {compared} jobs were shared");
}
