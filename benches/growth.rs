//! Shows how time and memory grow with the input, at `-O1`.
//!
//! ```text
//! cargo bench --bench growth -- [SHAPE...]
//! ```
//!
//! Each shape is compiled at two sizes, ten times apart, to each language. Each compile has a process of
//! its own, which reads its peak memory from Linux's `/proc`.

use std::error::Error;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glkiln::{Compiler, MemoryLoader, OutputOptions, Source, SourceText};

const LARGE: usize = 30_000;
/// The compiles in each process, and the processes of each size. The shortest time of all counts.
const ROUNDS: usize = 3;
const TURNS: usize = 3;

/// A name, and what makes the declarations and the body of `main` for a size.
type Shape = (&'static str, fn(usize) -> (String, String));

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}

const SHAPES: [Shape; 8] = [
    ("statements", |n| (String::new(), each(n, |i| format!("sum = sin(sum) * seed.x + {i}.0;")))),
    ("locals", |n| {
        let chain = each(n, |i| format!("float local{i} = sin(local{}) * seed.x;", i - 1));
        (String::new(), format!("float local0 = sum;\n{chain}sum = local{n};"))
    }),
    ("functions", |n| {
        let functions = each(n, |i| format!("float step{i}(float x) {{ return sin(x) + {i}.0; }}"));
        (functions, each(n, |i| format!("sum = step{i}(sum);")))
    }),
    ("overloads", |n| {
        let overload = |i| {
            format!("struct Kind{i} {{ float x; }};\nfloat weigh(Kind{i} kind) {{ return sin(kind.x); }}")
        };
        (each(n, overload), each(n, |i| format!("sum = weigh(Kind{i}(sum));")))
    }),
    ("members", |n| {
        // SPIR-V allows a struct 16,383 members.
        let n = n / 2;
        let members = each(n, |i| format!("float member{i};"));
        let block =
            format!("struct Wide {{\n{members}}};\nlayout(binding = 0) buffer Data {{ Wide wide; }};");
        (block, each(n, |i| format!("sum += wide.member{i};")))
    }),
    ("macros", |n| {
        let macros = each(n, |i| format!("#define SCALE{i}(x) (sin(x) * {i}.5)"));
        (macros, each(n, |i| format!("sum = SCALE{i}(sum);")))
    }),
    ("includes", |n| (String::new(), each(n, |i| format!("#include \"part{i}.glsl\"")))),
    ("chain", |n| {
        // SPIR-V allows structs to nest 255 deep.
        let depth = n / 120;
        let levels = each(depth, |i| format!("struct Level{i} {{ Level{} inner; }};", i - 1));
        let block = format!("layout(binding = 0) buffer Data {{ Level{depth} top; }};");
        let read = |_| format!("sum = sin(sum) + top{}.x;", ".inner".repeat(depth));
        (format!("struct Level0 {{ float x; }};\n{levels}{block}"), each(200, read))
    }),
];

/// Compiles one input, and prints its bytes, the shortest time in nanoseconds and the peak memory in bytes.
fn measure(name: &str, size: usize, target: &str) -> Result<(), Box<dyn Error>> {
    let (_, make) = SHAPES.iter().find(|shape| shape.0 == name).ok_or("no such shape")?;
    let (declarations, body) = make(size);
    let text = format!(
        "#version 450\nlayout(location = 0) in vec4 seed;\nlayout(location = 0) out float sum;\n{declarations}\n\
         void main() {{\nsum = seed.y;\n{body}\n}}\n"
    );
    let (mut loader, mut bytes) = (MemoryLoader::default(), text.len());
    for index in (1..=size).filter(|_| name == "includes") {
        let part = format!("#pragma once\nsum = sin(sum) + {index}.0;\n");
        bytes += part.len();
        loader.insert(SourceText::new(format!("part{index}.glsl"), part));
    }
    let compiler = Compiler::default().with_loader(Arc::new(loader));
    let (sources, options) = ([Source::new("large.frag", text)], OutputOptions::new(target.parse()?));
    let once = || -> Result<Duration, glkiln::Error> {
        let start = Instant::now();
        assert!(compiler.compile(&sources, &options)?.shaders()[0].bytes().len() > size / 100);
        Ok(start.elapsed())
    };
    let mut shortest = once().map_err(|error| error.to_string())?;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    let peak = peak.trim_end_matches("kB").trim().parse::<usize>()? * 1024;
    for _ in 1..ROUNDS {
        shortest = shortest.min(once()?);
    }
    println!("{bytes} {} {peak}", shortest.as_nanos());
    Ok(())
}

fn in_new_process(name: &str, size: usize, target: &str) -> Result<[f64; 3], Box<dyn Error>> {
    let output =
        Command::new(std::env::current_exe()?).args(["--one", name, &size.to_string(), target]).output()?;
    let figures: Vec<f64> =
        String::from_utf8(output.stdout)?.split_whitespace().flat_map(str::parse).collect();
    figures.try_into().map_err(|_| format!("{name}: {}", String::from_utf8_lossy(&output.stderr)).into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, name, size, target] = &arguments[..]
        && flag == "--one"
    {
        return measure(name, size.parse()?, target);
    }
    if let Some(unknown) = arguments.iter().find(|name| SHAPES.iter().all(|shape| shape.0 != *name)) {
        return Err(format!("no shape is named `{unknown}`").into());
    }
    println!("| Shape | Target | Source, kB | Small, ms | Large, ms | Ratio | Memory for a byte of source |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (name, _) in
        SHAPES.iter().filter(|shape| arguments.is_empty() || arguments.iter().any(|it| it == shape.0))
    {
        for target in ["glsl450", "spirv", "wgsl", "hlsl", "msl"] {
            // The sizes take turns, so that a change in the machine's load falls on them alike.
            let (mut small, mut large, mut bytes, mut peak) = (f64::MAX, f64::MAX, 0.0, 0.0);
            for _ in 0..TURNS {
                small = small.min(in_new_process(name, LARGE / 10, target)?[1]);
                let time;
                [bytes, time, peak] = in_new_process(name, LARGE, target)?;
                large = large.min(time);
            }
            let (kilobytes, ratio, memory) = (bytes / 1e3, large / small, peak / bytes);
            let (small, large) = (small / 1e6, large / 1e6);
            println!(
                "| {name} | {target} | {kilobytes:.0} | {small:.1} | {large:.1} | {ratio:.1} | {memory:.0} |"
            );
        }
    }
    Ok(())
}
