//! A job that takes another's files has the bytes and the warnings that compiling it alone gives.

use std::sync::Arc;

use glkiln::cook::{CookOptions, Index, Manifest, Summary, Value};
use glkiln::{Compiler, FileLoader, InputOptions, OutputOptions, Source, Target};
use itertools::Itertools;

use crate::common::Project;

const TARGETS: [Target; 3] = [Target::Glsl330, Target::Spirv, Target::Wgsl];
const AXES: [&str; 4] = ["A", "B", "C", "D"];
/// Each changes the output, a warning, or nothing, in a way of its own.
const LINES: [&str; 14] = [
    "color.x += gain;",
    "color.x -= gain;",
    "color.y *= float(__LINE__);",
    "color.z += float(B);",
    "color += SCALE;",
    "{ float spare; }",
    "// spare",
    "#include \"step.glsl\"",
    "#include \"twin.glsl\"",
    "#define OTHER_NAME 1",
    "#undef SCALE\n#define SCALE 3.0",
    "color.w += fog ? 0.5 : 0.25;",
    "color += texture(image, color.xy);",
    "",
];
const HEADS: [&str; 4] = [
    "#pragma STDGL invariant(all)",
    "#extension GL_ARB_shader_draw_parameters : enable",
    "uniform float first;",
    "",
];

fn groups(random: &mut fastrand::Rng, lines: &[&str], count: usize) -> String {
    let mut group = |_| {
        let [first, second] = [(); 2].map(|()| random.choice(lines).unwrap());
        let [a, b] = [(); 2].map(|()| random.choice(AXES).unwrap());
        format!("#if {a} && !{b}\n{first}\n#else\n{second}\n#endif\n")
    };
    (0..count).map(&mut group).collect()
}

fn cook_and_compare(project: &Project, seed: u64, has_lines: bool) -> Summary {
    let manifest = Manifest::load(project.path("kiln.toml")).unwrap();
    let mut options = CookOptions::default();
    options.threads = std::num::NonZero::new(1);
    let summary = manifest.cook(project.path("out"), &options, |_| {}).unwrap();
    assert!(summary.failed.is_empty(), "seed {seed}: {}", summary.diagnostics.iter().join("\n"));
    let index = Index::load(project.path("out")).unwrap();
    let sources = ["a.vert", "a.frag"].map(|name| Source::new(name, project.read(name)));
    let mut warned = Vec::new();
    for bits in 0..32 {
        let values = AXES.into_iter().zip(0..).map(|(name, bit)| (name, bits >> bit & 1)).collect_vec();
        let mut input = InputOptions::default();
        input.defines = values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let compiler = Compiler::new(input).with_loader(Arc::new(FileLoader::new([project.path("")])));
        let program =
            compiler.load(&sources).unwrap().specialize([("fog", (bits >= 16).to_string())]).unwrap();
        let mut values = values.into_iter().map(|(name, value)| (name, Value::from(value))).collect_vec();
        values.push(("fog", (bits >= 16).into()));
        for target in TARGETS {
            let mut options = OutputOptions::new(target);
            (options.reflect, options.line_directives) = (true, has_lines);
            let output = program.compile(&options).unwrap();
            let entry = index.find("a", &values, target).unwrap();
            for shader in output.shaders() {
                let cooked = std::fs::read(entry.path(shader.stage()).unwrap()).unwrap();
                assert!(cooked == shader.bytes(), "seed {seed}: {values:?} for {target}");
            }
            assert_eq!(entry.reflection().ok().as_ref(), output.reflection(), "seed {seed}");
            warned.extend(output.warnings().to_vec());
        }
    }
    let places = |all: &[glkiln::Diagnostic]| {
        all.iter().map(|it| (it.code, it.location.as_ref().map(|at| at.line))).sorted().dedup().collect_vec()
    };
    assert_eq!(places(&summary.diagnostics), places(&warned), "seed {seed}");
    summary
}

#[test]
fn sharing_changes_no_byte() {
    let (mut within, mut across) = (0, 0);
    for seed in 0..6 {
        let (mut random, has_lines) = (fastrand::Rng::with_seed(seed), seed == 0);
        let manifest = format!(
            "targets = {:?}\nline_directives = {has_lines}\n[programs.a]\nsources = [\"a.vert\", \"a.frag\"]\n\
             variants = {{ A = [0, 1], B = [0, 1], C = [0, 1], D = [0, 1], fog = [false, true] }}",
            TARGETS.map(|target| target.to_string())
        );
        let head = groups(&mut random, &HEADS, 1);
        let vertex = format!(
            "#version 450\n#if A + B + C + D\n#endif\n{head}#pragma stage(vertex)\nvoid main() {{ gl_Position = vec4(1.0); }}\n"
        );
        // With line directives, the names of included files would differ by their folder.
        let lines = LINES.into_iter().filter(|line| !has_lines || !line.contains("include")).collect_vec();
        let fragment = format!(
            "#version 450\n#define SCALE 2.0\nlayout(constant_id = 0) const bool fog = false;\n#pragma stage(fragment)\n\
             uniform float gain;\nuniform sampler2D image;\nout vec4 color;\nvoid main() {{\ncolor = vec4(gain);\n{}}}\n",
            groups(&mut random, &lines, 3)
        );
        let step = "color = color.yzwx;\n";
        let project = Project::new([
            ("kiln.toml", &*manifest),
            ("a.vert", &vertex),
            ("a.frag", &fragment),
            ("step.glsl", step),
            ("twin.glsl", step),
        ]);
        within += cook_and_compare(&project, seed, has_lines).shared;
        project.write("a.frag", fragment.replace("void main", "// A remark.\nvoid main"));
        across += cook_and_compare(&project, seed, has_lines).shared;
        project.write("step.glsl", "color = color.wxyz;\n");
        cook_and_compare(&project, seed, has_lines);
    }
    assert!(within > 100 && across > within, "only {within} and {across} jobs were shared");
}

#[test]
fn a_compiler_notices_that_a_file_has_changed_within_a_skipped_group() {
    let filler = "// Only a long file is remembered.\n".repeat(100);
    let library = |skipped: &str| format!("{filler}#if A\n{skipped}\n#else\n#define GAIN 2.0\n#endif\n");
    let project = Project::new([("gain.glsl", &*library("#define GAIN 1.0\n/* .................. */"))]);
    let main = "#version 330\n#include \"gain.glsl\"\nout float color;\nvoid main() { color = GAIN; }\n";
    let compiler = Compiler::default().with_loader(Arc::new(FileLoader::new([project.path("")])));
    let color = |a: &str| {
        let mut input = InputOptions::default();
        input.defines = [("A".to_owned(), a.to_owned())].into();
        let output =
            compiler.with_options(input).compile(&[Source::new("a.frag", main)], &OutputOptions::default());
        output.unwrap().shaders()[0].text().unwrap().split("color = ").nth(1).unwrap()[..3].to_owned()
    };
    assert_eq!(["0", "1", "0", "1"].map(color), ["2.0", "1.0", "2.0", "1.0"]);
    // The file keeps its length, and the group ends sooner.
    project.write("gain.glsl", library("#define GAIN 1.0\n#elif 1\n#define GAIN 3.0"));
    assert_eq!(["0", "1", "0"].map(color), ["3.0", "1.0", "3.0"]);
}
