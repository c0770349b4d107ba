//! Times glkiln beside its peers, on one thread, on the files that both accept.
//!
//! ```text
//! PEERS=PREFIX cargo bench --features bench-peers --bench peers -- [OPTIONS] FOLDER_OR_LIST...
//! ```
//!
//! `PREFIX` holds glslang and shaderc, in `bin`, `include` and `lib`. `$GLKILN` names the binary to run as a whole
//! process, since the one built here has the peers' features. docs/performance.md has the method.

mod inputs;
mod native;
mod operations;
mod report;
mod rust_peers;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use glkiln::{Compiler, Dialect, InputOptions, Optimization, Output, OutputOptions, Source, Target};

use inputs::Shader;
use report::{Comparison, Sample};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    /// Folders of shaders, or lists whose first column names one on each line
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Measure only these rows
    #[arg(long, value_delimiter = ',')]
    rows: Vec<Row>,
    /// How often each compile is timed; the shortest time counts
    #[arg(long, default_value_t = 10)]
    rounds: u32,
    /// Name the files on which glkiln does worst
    #[arg(long)]
    details: bool,
    /// Run glkiln alone, for a profiler
    #[arg(long)]
    alone: bool,
    /// Draw the ratios in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    NagaSpirv,
    NagaGlsl,
    NagaWgsl,
    NagaHlsl,
    NagaMsl,
    NagaSpirvO1,
    NagaGlslO1,
    Glslang,
    Shaderc,
    Glslopt,
    Process,
}

impl Row {
    /// The work and the peer.
    fn heading(self) -> (&'static str, &'static str) {
        match self {
            Row::NagaSpirv => ("To SPIR-V, -O0", "naga"),
            Row::NagaGlsl => ("To GLSL, -O0", "naga"),
            Row::NagaWgsl => ("To WGSL, -O0", "naga"),
            Row::NagaHlsl => ("To HLSL, -O0", "naga"),
            Row::NagaMsl => ("To MSL, -O0", "naga"),
            Row::NagaSpirvO1 => ("To SPIR-V, -O1", "naga"),
            Row::NagaGlslO1 => ("To GLSL, -O1", "naga"),
            Row::Glslang => ("To SPIR-V, -O0", "glslang"),
            Row::Shaderc => ("To SPIR-V, -O1", "shaderc -O"),
            Row::Glslopt => ("Game shaders, -O1", "glslopt"),
            Row::Process => ("Whole process", "glslangValidator"),
        }
    }

    /// glkiln's side of the row.
    fn ours(self, timings: bool) -> impl Fn(&Shader) -> Option<Output> {
        let mut input = InputOptions::default();
        input.dialect = Some(if self == Row::Glslopt { Dialect::OpenGl } else { Dialect::Vulkan });
        input.timings = timings;
        // Of the peers only glslang looks for any likely mistakes, and it is asked not to.
        input.warnings.allow_all = true;
        let mut output = OutputOptions::new(match self {
            Row::NagaGlsl | Row::NagaGlslO1 => Target::Glsl450,
            Row::NagaWgsl => Target::Wgsl,
            Row::NagaHlsl => Target::Hlsl,
            Row::NagaMsl => Target::Msl,
            Row::Glslopt => Target::Source,
            _ => Target::Spirv,
        });
        if !matches!(self, Row::NagaSpirvO1 | Row::NagaGlslO1 | Row::Shaderc | Row::Glslopt) {
            output.optimization = Optimization::Off;
        }
        move |shader| {
            let compiler = Compiler::new(input.clone());
            let compiled = compiler.compile(&[Source::new(&*shader.name, &*shader.text)], &output).ok()?;
            compiled.shaders().iter().all(|stage| !stage.bytes().is_empty()).then_some(compiled)
        }
    }
}

/// The shortest of several runs, or `None` if any fails. Other work on the machine can only add time.
fn fastest<T>(rounds: u32, mut work: impl FnMut() -> Option<T>) -> Option<Duration> {
    let mut once = |_| {
        let start = Instant::now();
        drop(black_box(work()?));
        Some(start.elapsed())
    };
    (0..rounds).map(&mut once).collect::<Option<Vec<_>>>()?.into_iter().min()
}

fn compare(row: Row, shaders: &[&Shader], rounds: u32) -> Result<Vec<Sample>> {
    if row == Row::Process {
        return native::processes(shaders, rounds);
    }
    let ours = row.ours(false);
    let mut samples = Vec::new();
    // Few files at a time, so that both sides meet the machine in the same state.
    let is_native = matches!(row, Row::Glslang | Row::Shaderc);
    for batch in shaders.chunks(if is_native { 8 } else { 1 }) {
        let first = batch[0];
        let theirs: Vec<Option<Duration>> = match row {
            Row::NagaSpirv | Row::NagaSpirvO1 => vec![fastest(rounds, || rust_peers::naga_spirv(first))],
            Row::NagaGlsl | Row::NagaGlslO1 => vec![fastest(rounds, || rust_peers::naga_glsl(first))],
            Row::NagaWgsl => vec![fastest(rounds, || rust_peers::naga_wgsl(first))],
            Row::NagaHlsl => vec![fastest(rounds, || rust_peers::naga_hlsl(first))],
            Row::NagaMsl => vec![fastest(rounds, || rust_peers::naga_msl(first))],
            Row::Glslopt => {
                let context = rust_peers::glslopt_context(first);
                vec![context.and_then(|context| fastest(rounds, || rust_peers::glslopt(&context, first)))]
            }
            Row::Glslang => native::library("glslang", batch, rounds)?,
            _ => native::library("shaderc", batch, rounds)?,
        };
        samples.extend(batch.iter().zip(theirs).filter_map(|(shader, theirs)| {
            Some(Sample {
                theirs: theirs?,
                ours: fastest(rounds, || ours(shader))?,
                name: shader.name.clone(),
            })
        }));
    }
    Ok(samples)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    // The panics of a peer are its refusals.
    std::panic::set_hook(Box::new(|panic| eprintln!("{}", panic.to_string().replace('\n', " "))));
    let shaders = inputs::read(&arguments.inputs)?;
    let rows = if arguments.rows.is_empty() { Row::value_variants() } else { &arguments.rows };
    if arguments.alone {
        for ours in rows.iter().map(|row| row.ours(false)) {
            let times = shaders.iter().filter_map(|shader| fastest(arguments.rounds, || ours(shader)));
            let (count, total) =
                times.fold((0, Duration::ZERO), |(count, total), time| (count + 1, total + time));
            println!("{count} files in {total:?}");
        }
        return Ok(());
    }

    let mut comparisons = Vec::new();
    for &row in rows {
        let ours = row.ours(true);
        let accepted: Vec<&Shader> = shaders.iter().filter(|shader| ours(shader).is_some()).collect();
        let samples = compare(row, &accepted, arguments.rounds)?;
        let timed: Vec<&Shader> = accepted
            .into_iter()
            .filter(|shader| samples.iter().any(|sample| sample.name == shader.name))
            .collect();
        let (work, peer) = row.heading();
        if timed.is_empty() {
            return Err(format!("{work}: glkiln and {peer} accept no file in common; see --rows").into());
        }
        if matches!(row, Row::Glslang | Row::Shaderc | Row::Glslopt) {
            report::print_phases(work, &timed, arguments.rounds, &ours);
        }
        if row == Row::Glslopt {
            operations::compare(&timed, &ours, arguments.details);
        }
        comparisons.push(Comparison { work, peer, samples });
    }
    report::print_table(&comparisons, arguments.details);
    if let Some(path) = arguments.chart {
        std::fs::write(path, report::chart(&comparisons))?;
    }
    Ok(())
}
