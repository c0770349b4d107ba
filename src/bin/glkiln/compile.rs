//! `glkiln check` and `glkiln compile`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};
use glkiln::{Compiler, FileLoader, Loader, NoIncludes, Output, Source, Stage};

use crate::Failure;
use crate::files::{self, Recorder, STANDARD_STREAM};
use crate::options::{InputFlags, OutputFlags, assignment};
use crate::terminal::{Messages, note, print};

#[derive(Args)]
pub(crate) struct Check {
    /// Take the files as one program, and check the rules between them
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    messages: Messages,
}

#[derive(Args)]
pub(crate) struct Compile {
    /// The folder to write to. Without it, text goes to standard output
    #[arg(short = 'o', long = "out", value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
    /// Set a specialisation constant, by name or id
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment::<String>)]
    spec: Vec<(String, String)>,
    /// Also write reflection, as JSON
    #[arg(long)]
    reflect: bool,
    /// Also write a dependency file for Make or Ninja
    #[arg(long, value_name = "FILE", requires = "folder")]
    depfile: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    messages: Messages,
}

/// The files of the command line, and a compiler for them.
struct Opened {
    sources: Vec<Source>,
    compiler: Compiler,
    includes: Arc<Recorder>,
}

fn open(flags: &InputFlags) -> Result<Opened, Failure> {
    let options = flags.options()?;
    let read = |path: &PathBuf| {
        let source = Source::from(files::read(path, options.limits.source_bytes)?);
        Ok(flags.stage.into_iter().fold(source, Source::with_stage))
    };
    let sources = flags.files.iter().map(read).collect::<Result<_, Failure>>()?;
    let loader = FileLoader::new(&flags.include);
    let loader: Box<dyn Loader> = if flags.no_includes {
        Box::new(NoIncludes)
    } else if flags.confine_includes {
        let beside = flags.files.iter().map(|file| files::folder_of(file));
        Box::new(loader.confine_to(beside.chain(flags.include.iter().map(PathBuf::as_path))))
    } else {
        Box::new(loader)
    };
    let includes = Arc::new(Recorder::new(loader));
    Ok(Opened { sources, compiler: Compiler::new(options).with_loader(includes.clone()), includes })
}

impl Check {
    pub(crate) fn run(&self) -> Result<(), Failure> {
        let Opened { sources, compiler, .. } = open(&self.input)?;
        if self.link {
            let program = compiler.load(&sources).map_err(|error| self.messages.fail(&error))?;
            self.messages.show(program.warnings());
            show_timings(program.timings());
            return print(program.resolver_trace());
        }
        // One file's errors must not hide another's.
        let check = |source| {
            let checked =
                compiler.check(std::slice::from_ref(source)).map_err(|error| self.messages.fail(&error))?;
            self.messages.show(&checked.warnings);
            show_timings(&checked.timings);
            print(checked.resolver_trace)
        };
        sources.iter().map(check).fold(Ok(()), Result::and)
    }
}

impl Compile {
    pub(crate) fn run(&self) -> Result<(), Failure> {
        let mut options = self.output.options();
        options.reflect = self.reflect;
        let target = options.target;
        if target.file_suffix() == ".spv" && self.folder.is_none() && options.dump_after.is_none() {
            return Err(Failure::usage("SPIR-V is not text: name a folder for it with -o"));
        }
        let Opened { sources, compiler, includes } = open(&self.input)?;
        let output = if self.spec.is_empty() {
            compiler.compile(&sources, &options)
        } else {
            let program = compiler.load_for(&sources, target);
            program.and_then(|program| program.specialize(self.spec.iter().cloned())?.compile(&options))
        };
        let output = output.map_err(|error| self.messages.fail(&error))?;
        self.messages.show(output.warnings());
        show_timings(output.timings());
        print(output.resolver_trace())?;
        print(output.dump())?;
        if let Some(pass) = options.dump_after.as_ref().filter(|_| output.dump().is_empty()) {
            note(format!("note: no pass named `{pass}` changed the program; --timings lists those that ran"));
        }

        let results = results(&output, &stem(&self.input.files[0]));
        let Some(folder) = &self.folder else {
            return if options.dump_after.is_some() { Ok(()) } else { print(join(&results)) };
        };
        let mut files: Vec<_> = results.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect();
        let inputs = includes.inputs(&self.input.files);
        if let Some(path) = &self.depfile {
            let outputs: Vec<_> = files.iter().map(|(path, _)| path).collect();
            let rule = glkiln::cook::depfile(&outputs, &inputs, true).map_err(Failure::usage)?;
            files.push((path.clone(), rule.into_bytes()));
        }
        files::write_all(&files, &inputs)
    }
}

/// Each file's name and content.
fn results(output: &Output, stem: &str) -> Vec<(String, Vec<u8>)> {
    let shaders = output.shaders().iter();
    let shaders = shaders.map(|shader| (format!("{stem}{}", shader.file_ending()), shader.bytes().to_vec()));
    let reflection =
        output.reflection().map(|reflection| (format!("{stem}.json"), reflection.to_json().into_bytes()));
    shaders.chain(reflection).collect()
}

/// One file as it is, or several, each after a comment that names it.
fn join(results: &[(String, Vec<u8>)]) -> Vec<u8> {
    if let [(_, only)] = results {
        return only.clone();
    }
    let titled = |(name, bytes): &(String, Vec<u8>)| {
        [format!("// {}\n", name.replace(char::is_control, " ")).as_bytes(), bytes].concat()
    };
    results.iter().map(titled).collect::<Vec<_>>().join(&b'\n')
}

/// `lit`, for `lit.vert`, `lit.glsl` and `lit.vert.glsl`.
fn stem(file: &Path) -> String {
    if file == Path::new(STANDARD_STREAM) {
        return "stdin".to_owned();
    }
    let stem = Path::new(file.file_stem().unwrap_or_default());
    let has_two_extensions = file.extension().is_some_and(|last| last.eq_ignore_ascii_case("glsl"))
        && Stage::from_file_name(&file.to_string_lossy()).is_some();
    stem.file_stem().filter(|_| has_two_extensions).unwrap_or(stem.as_os_str()).to_string_lossy().into_owned()
}

fn show_timings(timings: &[(&str, Duration)]) {
    let total = timings.iter().map(|(_, time)| *time).reduce(|a, b| a + b);
    for (phase, time) in timings.iter().copied().chain(total.map(|total| ("total", total))) {
        note(format!("{phase:<32}{:>10.3} ms", time.as_secs_f64() * 1e3));
    }
}
