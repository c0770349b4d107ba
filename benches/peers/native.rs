//! The peers that are written in C++: as libraries, through `libraries.cpp`, and as a command.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use crate::inputs::Shader;
use crate::report::Sample;
use crate::{Result, fastest};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn prefix() -> Result<PathBuf> {
    Ok(std::env::var_os("PEERS").ok_or("set PEERS to the prefix that holds glslang and shaderc")?.into())
}

/// Standard output and standard error of a command that must succeed.
fn run(command: &mut Command) -> Result<(String, String)> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    if output.status.success() {
        Ok((stdout, stderr))
    } else {
        Err(format!("{command:?}: {}\n{stderr}", output.status).into())
    }
}

fn driver() -> Result<&'static Path> {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    if let Some(path) = BUILT.get() {
        return Ok(path);
    }
    let (prefix, path) = (prefix()?.display().to_string(), Path::new(SCRATCH).join("libraries"));
    run(Command::new("c++")
        .args(["-O2", "-std=c++17", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/libraries.cpp")])
        .args([format!("-I{prefix}/include"), format!("-L{prefix}/lib"), format!("-Wl,-rpath,{prefix}/lib")])
        .args(["-lshaderc", "-lglslang", "-lglslang-default-resource-limits", "-o"])
        .arg(&path))?;
    Ok(BUILT.get_or_init(|| path))
}

fn save(shader: &Shader, index: usize) -> Result<PathBuf> {
    let path = Path::new(SCRATCH).join(format!("shader{index}.{}", shader.stage.extension()));
    std::fs::write(&path, &shader.text)?;
    Ok(path)
}

/// The time that `glslang` or `shaderc` takes on each shader that it accepts.
pub fn library(peer: &str, shaders: &[&Shader], rounds: u32) -> Result<Vec<Option<Duration>>> {
    let files =
        shaders.iter().enumerate().map(|(index, shader)| save(shader, index)).collect::<Result<Vec<_>>>()?;
    let (times, _) = run(Command::new(driver()?).arg(peer).arg(rounds.to_string()).args(files))?;
    Ok(times.lines().map(|line| line.parse().ok().map(Duration::from_nanos)).collect())
}

/// Runs both commands on an even spread of the shaders of under 2 kB, and prints their peak memory.
pub fn processes(shaders: &[&Shader], rounds: u32) -> Result<Vec<Sample>> {
    let small: Vec<_> = shaders.iter().filter(|shader| shader.text.len() < 2000).collect();
    let validator = prefix()?.join("bin/glslangValidator");
    let glkiln = std::env::var_os("GLKILN").unwrap_or_else(|| env!("CARGO_BIN_EXE_glkiln").into());
    let (mut samples, mut peaks) = (Vec::new(), [0u32; 2]);
    for shader in small.iter().step_by(small.len().div_ceil(12).max(1)) {
        let file = save(shader, 0)?;
        let (mut ours, mut theirs) = (Command::new(&glkiln), Command::new(&validator));
        ours.args(["compile", "--target", "spirv", "-O0", "-o", SCRATCH]).arg(&file);
        theirs.args(["-V", "-o"]).arg(file.with_extension("spv")).arg(&file);
        let time = |command: &mut Command| {
            command.stdout(Stdio::null()).stderr(Stdio::null());
            fastest(rounds, || command.status().ok()?.success().then_some(()))
        };
        let Some((our_time, their_time)) = time(&mut ours).zip(time(&mut theirs)) else { continue };
        samples.push(Sample { name: shader.name.clone(), ours: our_time, theirs: their_time });
        for (peak, command) in peaks.iter_mut().zip([ours, theirs]) {
            let (_, stderr) = run(Command::new("time")
                .args(["-f", "%M"])
                .arg(command.get_program())
                .args(command.get_args()))?;
            *peak = stderr.lines().last().unwrap_or_default().parse::<u32>()?.max(*peak);
        }
    }
    let [ours, theirs] = peaks.map(|kibibytes| f64::from(kibibytes) * 1024.0 / 1e6);
    println!("Peak memory of a whole process: glkiln {ours:.1} MB, glslangValidator {theirs:.1} MB");
    println!("{}\n", run(Command::new(&validator).arg("--version"))?.0.lines().next().unwrap_or_default());
    Ok(samples)
}
