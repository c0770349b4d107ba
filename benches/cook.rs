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
use std::time::Instant;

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

fn manifest(more_axes: &str) -> String {
    let sources = ["vert", "frag"].map(|stage| format!("{SHADERS}/lit.{stage}"));
    let axes = FEATURES.map(|name| format!("{name} = [0, 1]\n")).concat();
    format!(
        "targets = [\"webgl1\", \"glsl330\", \"spirv\"]\n[programs.lit]\nsources = {sources:?}\n\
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

    // The three are interleaved, so that a change in the machine's load falls on them alike.
    let (mut one, mut two, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        one.push(cook(folder, "kiln.toml", &format!("one{round}"), 1, jobs));
        two.push(cook(folder, "kiln.toml", &format!("two{round}"), 2, jobs));
        idle.push(cook(folder, "kiln.toml", &format!("two{round}"), 2, 0));
    }
    let (one, two, idle) = (median(&one), median(&two), median(&idle));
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
    println!("memory at 10x            {:6.2} times", large.megabytes / two.megabytes);
}
