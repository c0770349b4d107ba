//! The `glkiln` command.

mod compile;
mod cook;
mod drop_in;
mod explain;
mod failure;
mod files;
mod init;
mod options;
mod terminal;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use failure::Failure;

/// Compiles GLSL to checked, optimised, readable shaders for Vulkan, GL, WebGL, WebGPU, Direct3D and Metal.
#[derive(Parser)]
#[command(name = "glkiln", version, args_override_self = true)]
// Only the subcommand in use is built, which shortens start-up.
#[command(defer = true)]
#[command(
    after_help = "Exit codes: 0 done; 1 the shader has errors, or the target cannot express it; 2 usage or I/O."
)]
enum Command {
    /// Check shaders against the specification
    Check(compile::Check),
    /// Compile one program for one target
    Compile(Box<compile::Compile>),
    /// Compile every variant of a manifest for every target, redoing only what has changed
    Cook(cook::Cook),
    /// Join the shards of a cook
    Merge(cook::Merge),
    /// Write a manifest and a shader to start from
    Init {
        /// Where to write them
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
    },
    /// Compile to SPIR-V with the command line of glslc
    #[command(disable_help_flag = true)]
    Glslc {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// Compile to SPIR-V, or check, with the command line of glslang
    #[command(disable_help_flag = true)]
    Glslang {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// Run the language server, on standard input and output
    Lsp {
        /// Accepted because editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
        /// Accepted because editors pass it. The server ends with its input
        #[arg(long = "clientProcessId", value_name = "PID", hide = true)]
        client_process: Option<u64>,
    },
    /// Explain a diagnostic with an example and its fix, or list them all
    Explain {
        /// A code such as E0312, or the name of a warning
        code: Option<String>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn run() -> Result<(), Failure> {
    // Build systems that take only a path to their compiler can be given a link of its name.
    let mut words: Vec<_> = std::env::args_os().collect();
    let program = words.first().and_then(|program| Path::new(program).file_stem()).unwrap_or_default();
    let names = [("glslc", "glslc"), ("glslang", "glslang"), ("glslangValidator", "glslang")];
    if let Some((_, command)) = names.iter().find(|(name, _)| program.eq_ignore_ascii_case(name)) {
        words.insert(1, command.into());
    }
    // clap would print the version and succeed, whatever follows.
    if let [_, flag, rest @ ..] = &words[..]
        && let Some(joined) = ["-V", "--version"].iter().find_map(|name| flag.to_str()?.strip_prefix(name))
        && !(joined.is_empty() && rest.is_empty())
    {
        return Err(Failure::usage(
            "`-V` and `--version` print the version, and take nothing else: try `glkiln compile`",
        ));
    }
    match Command::parse_from(words) {
        Command::Check(check) => check.run(),
        Command::Compile(compile) => compile.run(),
        Command::Cook(cook) => cook.run(),
        Command::Merge(merge) => merge.run(),
        Command::Init { folder } => init::init(&folder),
        Command::Glslc { arguments } => drop_in::glslc::run(&arguments),
        Command::Glslang { arguments } => drop_in::glslang::run(&arguments),
        Command::Lsp { .. } => glkiln::lsp::serve_stdio().map_err(|error| {
            terminal::note(format!("error: {error}"));
            Failure::Refused
        }),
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
    match std::panic::catch_unwind(run).unwrap_or_else(internal).map_err(Failure::told) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Refused) => ExitCode::from(1),
        Err(_) => ExitCode::from(2),
    }
}
