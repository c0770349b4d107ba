//! The `glkiln` command.

mod compile;
mod explain;
mod files;
mod options;
mod terminal;

use std::fmt::Display;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Compiles GLSL to checked, optimised, readable shaders for Vulkan, desktop GL, GLES and WebGL.
#[derive(Parser)]
#[command(name = "glkiln", version, args_override_self = true)]
#[command(
    after_help = "Exit codes: 0 done; 1 the shader has errors, or the target cannot express it; 2 usage or I/O."
)]
enum Command {
    /// Check shaders against the specification
    Check(compile::Check),
    /// Compile one program for one target
    Compile(Box<compile::Compile>),
    /// Explain a diagnostic with an example and its fix, or list them all
    Explain {
        /// A code such as E0312, or the name of a warning
        code: Option<String>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Why the command did not finish its work.
enum Failure {
    /// Exit 1. The diagnostics have been shown.
    Shader,
    /// Exit 2, with this message.
    Usage(String),
    /// Exit 2, with nothing left to say.
    Told,
}

impl Failure {
    fn usage(message: impl Display) -> Failure {
        Failure::Usage(message.to_string())
    }
}

fn run() -> Result<(), Failure> {
    match Command::parse() {
        Command::Check(check) => check.run(),
        Command::Compile(compile) => compile.run(),
        Command::Explain { code } => explain::explain(code.as_deref()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "glkiln", &mut script);
            terminal::print(script)
        }
    }
}

fn main() -> ExitCode {
    // The library turns its own panics into errors. This keeps the exit code true for any other.
    let internal =
        |_| Err(Failure::usage("this is a fault in glkiln: please report it with the command line"));
    match std::panic::catch_unwind(run).unwrap_or_else(internal) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Shader) => ExitCode::from(1),
        Err(Failure::Usage(message)) => {
            terminal::note(format!("error: {message}"));
            ExitCode::from(2)
        }
        Err(Failure::Told) => ExitCode::from(2),
    }
}
