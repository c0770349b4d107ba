//! Cooks 1,024 variants of `shaders/lit` for three targets, beside a shell loop over the usual tools.
//!
//! ```text
//! cargo bench --bench cook
//! ```
//!
//! It needs GNU `time`, `glslangValidator`, `spirv-opt` and `spirv-cross`. `$GLKILN` names another binary.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use glkiln::{Compiler, FileLoader, InputOptions, OutputOptions, Source, Target};

const FEATURES: [&str; 10] = [
    "ALBEDO_MAP",
    "NORMAL_MAP",
    "OCCLUSION_MAP",
    "VERTEX_COLOR",
    "SKINNED",
    "SHADOWS",
    "CLEARCOAT",
    "EMISSIVE",
    "ALPHA_TEST",
    "FOG",
];
const VARIANTS: usize = 1 << FEATURES.len();
/// How many variants the shell loop is timed on.
const SAMPLE: usize = 32;
const ROUNDS: usize = 5;
const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// One variant for the same three targets: `$0` is its number, and the rest are its macros.
const ONE_VARIANT: &str = r#"set -e
for stage in vert frag; do
    glslangValidator -V -R --amb --aml --quiet "$@" "$SHADERS/lit.$stage" -o "$0.$stage.raw"
    spirv-opt -O "$0.$stage.raw" -o "$0.$stage.spv"
    spirv-cross "$0.$stage.spv" --es --version 100 --output "$0.100.$stage"
    spirv-cross "$0.$stage.spv" --no-es --version 330 --output "$0.330.$stage"
done"#;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

/// For the copies of the two stages, which are edited.
fn manifest(more_axes: &str) -> String {
    let sources = ["lit.vert", "lit.frag"];
    let axes = FEATURES.map(|name| format!("{name} = [0, 1]\n")).concat();
    format!(
        "targets = [\"webgl1\", \"glsl330\", \"spirv\"]\ninclude = [{SHADERS:?}]\n[programs.lit]\nsources = {sources:?}\n\
         [programs.lit.variants]\n{axes}{more_axes}"
    )
}

/// Runs the command, and checks that it compiled `jobs` jobs.
fn cook(folder: &Path, manifest: &str, out: &str, threads: usize, jobs: usize) -> Cost {
    let glkiln = std::env::var("GLKILN").unwrap_or_else(|_| env!("CARGO_BIN_EXE_glkiln").to_owned());
    let mut command = Command::new("time");
    command
        .args(["-f", "%M", &glkiln, "cook", manifest, "-o", out, &format!("-j{threads}")])
        .current_dir(folder);
    let started = Instant::now();
    let output = command.output().expect("GNU time is needed");
    let seconds = started.elapsed().as_secs_f64();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && messages.contains(&format!(" {jobs} compiled")), "{messages}");
    let kilobytes: f64 =
        messages.lines().last().and_then(|line| line.parse().ok()).expect("GNU time is needed");
    Cost { seconds, megabytes: kilobytes / 1024.0 }
}

/// The time that the loop would take for all variants, from a sample that runs on `cores` cores.
fn shell_loop(folder: &Path, cores: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines = String::new();
    for variant in random.choose_multiple(0..VARIANTS, SAMPLE) {
        let macros =
            FEATURES.iter().enumerate().map(|(bit, name)| format!("-D{name}={}", variant >> bit & 1));
        writeln!(lines, "{variant} {}", macros.collect::<Vec<_>>().join(" ")).unwrap();
    }
    fs::write(folder.join("sample"), lines).unwrap();
    let mut xargs = Command::new("xargs");
    xargs
        .args(["-L1", &format!("-P{cores}"), "sh", "-c", ONE_VARIANT])
        .env("SHADERS", SHADERS)
        .current_dir(folder);
    let started = Instant::now();
    assert!(xargs.stdin(fs::File::open(folder.join("sample")).unwrap()).status().unwrap().success());
    started.elapsed().as_secs_f64() * VARIANTS as f64 / SAMPLE as f64
}

/// The time of one call of the library for each variant and target, on one thread.
fn library_loop() -> f64 {
    let read = |stage| format!("{SHADERS}/lit.{stage}");
    let sources =
        ["vert", "frag"].map(read).map(|path| Source::new(&*path, fs::read_to_string(&path).unwrap()));
    let started = Instant::now();
    for variant in 0..VARIANTS {
        let mut input = InputOptions::default();
        input.dialect = Some(glkiln::Dialect::OpenGl);
        input.defines = FEATURES
            .iter()
            .zip(0..)
            .map(|(name, bit)| (name.to_string(), (variant >> bit & 1).to_string()))
            .collect();
        let compiler = Compiler::new(input).with_loader(Arc::new(FileLoader::default()));
        for target in [Target::WebGl1, Target::Glsl330, Target::Spirv] {
            let mut options = OutputOptions::new(target);
            options.reflect = true;
            std::hint::black_box(
                compiler.compile(&sources, &options).unwrap().reflection().unwrap().to_json(),
            );
        }
    }
    started.elapsed().as_secs_f64()
}

/// The times of a first compile and of one with another macro, for a kernel that takes one of 64 formats from 100 kB.
fn includes_again(folder: &Path) -> [f64; 2] {
    let step = |at| format!("    sum = sum * {at}.5 + vec4(word >> {at}u & 15u) / 15.0; // Nibble {at}.\n");
    let body: String = (0..22).map(step).collect();
    let format = |number| {
        format!(
            "#if FORMAT == {number}\nvec4 unpack(uint word) {{\n    vec4 sum = vec4({number});\n{body}    return sum;\n}}\n#endif\n"
        )
    };
    fs::write(folder.join("formats.glsl"), (0..64).map(format).collect::<String>()).unwrap();
    let kernel = "#version 450\n#include \"formats.glsl\"\nlayout(binding = 0) buffer Data { uint word; vec4 sum; };\n\
                  void main() { sum = unpack(word); }\n";
    let (sources, mut options) = ([Source::new("a.comp", kernel)], OutputOptions::new(Target::Spirv));
    options.optimization = glkiln::Optimization::Off;
    let mut times = [0.0; 2];
    for round in 0..63 {
        let compiler = Compiler::default().with_loader(Arc::new(FileLoader::new([folder])));
        for (time, number) in times.iter_mut().zip(round..) {
            let mut input = InputOptions::default();
            input.defines.push(("FORMAT".into(), number.to_string()));
            let started = Instant::now();
            std::hint::black_box(compiler.with_options(input).compile(&sources, &options).unwrap());
            *time += started.elapsed().as_secs_f64();
        }
    }
    times
}

/// Writes a program whose stages have 64 texts each, with a manifest for all pairs and one for 64 of them.
fn write_pairs(folder: &Path) {
    let stage = |head: &str, axis: &str, value: &str| {
        let step = |bit| {
            format!("#if {axis} & {}\n{value} = sin({value} * {bit}.5) + {value}.yzwx;\n#endif\n", 1 << bit)
        };
        format!("#version 330\n{head}\n{}}}\n", (0..6).map(step).collect::<String>())
    };
    let vertex = "in vec4 position;\nout vec4 tint;\nvoid main() {\ngl_Position = tint = position;";
    let fragment = "in vec4 tint;\nout vec4 color;\nvoid main() {\ncolor = tint;";
    fs::write(folder.join("pair.vert"), stage(vertex, "V", "tint")).unwrap();
    fs::write(folder.join("pair.frag"), stage(fragment, "F", "color")).unwrap();
    let head = "targets = [\"webgl1\", \"glsl330\", \"spirv\"]\n[programs.pair]\nsources = [\"pair.vert\", \"pair.frag\"]";
    let values: Vec<u32> = (0..64).collect();
    fs::write(folder.join("all.toml"), format!("{head}\nvariants = {{ V = {values:?}, F = {values:?} }}"))
        .unwrap();
    let few = format!("{head}\ndefines = {{ F = \"V\" }}\nvariants = {{ V = {values:?} }}");
    fs::write(folder.join("few.toml"), few).unwrap();
}

fn median(costs: &[Cost]) -> Cost {
    let middle = |part: fn(&Cost) -> f64| {
        let mut values: Vec<f64> = costs.iter().map(part).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    Cost { seconds: middle(|cost| cost.seconds), megabytes: middle(|cost| cost.megabytes) }
}

fn main() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::write(folder.join("kiln.toml"), manifest("")).unwrap();
    fs::write(folder.join("large.toml"), manifest("MAX_LIGHTS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n")).unwrap();
    let jobs = VARIANTS * 3;

    fs::copy(format!("{SHADERS}/lit.vert"), folder.join("lit.vert")).unwrap();
    let fragment = fs::read_to_string(format!("{SHADERS}/lit.frag")).unwrap();
    let edit = |added: &str| {
        fs::write(
            folder.join("lit.frag"),
            fragment.replace("void main() {", &format!("void main() {{{added}")),
        )
        .unwrap()
    };
    write_pairs(folder);

    // They are interleaved, so that a change in the machine's load falls on them alike.
    let mut costs: [Vec<Cost>; 10] = Default::default();
    for round in 0..ROUNDS {
        let again = |added, jobs| {
            edit(added);
            cook(folder, "kiln.toml", &format!("two{round}"), 2, jobs)
        };
        let [first, second] = includes_again(folder).map(|seconds| Cost { seconds, megabytes: 0.0 });
        let measured = [
            first,
            second,
            again("", jobs),
            cook(folder, "kiln.toml", &format!("one{round}"), 1, jobs),
            again("", 0),
            again("\n// A remark.", jobs),
            again("if (gl_FragCoord.x < 0.0) discard;", jobs),
            cook(folder, "all.toml", &format!("all{round}"), 2, 4096 * 3),
            cook(folder, "few.toml", &format!("few{round}"), 2, 64 * 3),
            Cost { seconds: library_loop(), megabytes: 0.0 },
        ];
        costs.iter_mut().zip(measured).for_each(|(costs, cost)| costs.push(cost));
    }
    let [first, second, two, one, idle, remark, edited, all, few, library] =
        costs.map(|costs| median(&costs));
    edit("");
    let large = cook(folder, "large.toml", "large", 2, jobs * 10);
    let tools = shell_loop(folder, 2);

    println!("{VARIANTS} variants, 3 targets");
    println!("shell loop, 2 cores  {tools:8.3} s  (from {SAMPLE} variants)");
    for (name, cost) in [
        ("cook, 2 threads", two),
        ("cook, 1 thread", one),
        ("nothing to do", idle),
        ("10x the variants", large),
    ] {
        println!("{name:20} {:8.3} s  {:6.1} MB", cost.seconds, cost.megabytes);
    }
    println!("speed against the loop   {:6.1} times", tools / two.seconds);
    println!("two threads against one  {:6.2} times", one.seconds / two.seconds);
    println!("nothing to do            {:6.1}% of a full cook", 100.0 * idle.seconds / two.seconds);
    println!("after a comment          {:6.1}% of a full cook", 100.0 * remark.seconds / two.seconds);
    println!("after a fragment edit    {:6.1}% of a full cook", 100.0 * edited.seconds / two.seconds);
    println!("against the library      {:6.2} times", library.seconds / one.seconds);
    println!("4,096 pairs against 64   {:6.1} times as long", all.seconds / few.seconds);
    println!("100 kB of includes again {:6.2} times as fast", first.seconds / second.seconds);
    println!("memory at 10x            {:6.2} times", large.megabytes / two.megabytes);
}
