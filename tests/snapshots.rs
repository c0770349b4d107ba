//! Runs the cases in `tests/cases`, and the examples of every diagnostic code, against `snapshots/`.
//!
//! A case has one or more lines `//// glkiln ARGS`, then files, each after a line `//// NAME`. Text before
//! the first file is a comment. A case that mentions `shaders/` finds a copy of that folder beside it.
//!
//! `CASES=prefix,prefix` picks cases by name (`optimize/inline`, `codes/E04`), and `INSTA_UPDATE=always`
//! writes their snapshots.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Mutex;
use std::{panic, thread};

use common::{Project, Run, read_tree, repository};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

#[derive(Default)]
struct Case {
    commands: Vec<String>,
    files: Vec<(String, String)>,
}

impl Case {
    fn parse(text: &str) -> Case {
        let mut case = Case::default();
        for line in text.split_inclusive('\n') {
            if let Some(arguments) = line.strip_prefix("//// glkiln ") {
                case.commands.push(arguments.trim().to_owned());
            } else if let Some(name) = line.strip_prefix("//// ") {
                case.files.push((name.trim().to_owned(), String::new()));
            } else if let Some((_, text)) = case.files.last_mut() {
                text.push_str(line);
            }
        }
        case
    }

    /// A code's example is several named files, or the text of the one file that its command names.
    fn example(command: &str, text: &str) -> Case {
        let text = text.trim_start_matches('\n');
        let mut case = Case::parse(text);
        if case.files.is_empty() {
            let is_file = |word: &&str| {
                let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
                !word.contains('=') && extension.starts_with(char::is_alphabetic)
            };
            case.files
                .push((command.split(' ').find(is_file).unwrap_or("kiln.toml").to_owned(), text.to_owned()));
        }
        case.commands.push(command.to_owned());
        case
    }

    /// The transcript, and how the last command ended.
    fn run(&self) -> Result<(String, Run), String> {
        let project = Project::new(self.files.iter().map(|(name, text)| (&**name, &**text)));
        let mut texts = self.commands.iter().chain(self.files.iter().map(|(_, text)| text));
        if texts.any(|text| text.contains("shaders/")) {
            project.add_shaders();
        }
        let mut transcript = String::new();
        for (name, text) in &self.files {
            section(&mut transcript, name, text.as_bytes());
        }
        let mut last = None;
        for command in &self.commands {
            let before = project.files("");
            let run = project.run(command);
            let Some(code @ 0..=2) = run.code.filter(|_| !run.stderr.contains("panicked at")) else {
                return Err(format!("`glkiln {command}` crashed:\n{}", run.stderr));
            };
            writeln!(transcript, "\n$ glkiln {command}\nexit {code}").unwrap();
            for (name, bytes) in [("stdout", &*run.stdout), ("stderr", without_times(&run.stderr).as_bytes())]
            {
                if !bytes.is_empty() {
                    section(&mut transcript, name, bytes);
                }
            }
            let after = project.files("");
            for (name, bytes) in after.iter().filter(|(name, bytes)| before.get(*name) != Some(bytes)) {
                section(&mut transcript, &format!("wrote {name}"), bytes);
            }
            for name in before.keys().filter(|name| !after.contains_key(*name)) {
                writeln!(transcript, "--- removed {name}").unwrap();
            }
            last = Some(run);
        }
        Ok((transcript, last.ok_or("the case has no line `//// glkiln ARGS`")?))
    }
}

fn section(transcript: &mut String, title: &str, bytes: &[u8]) {
    let text = if bytes.starts_with(&SPIRV_MAGIC) {
        summarize_spirv(bytes)
    } else {
        String::from_utf8_lossy(bytes).into()
    };
    writeln!(transcript, "--- {title}\n{}", text.trim_end()).unwrap();
}

/// A module's version, size and capabilities.
fn summarize_spirv(bytes: &[u8]) -> String {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let mut summary = format!("SPIR-V {}.{}, {} words:", words[1] >> 16, words[1] >> 8 & 0xff, words.len());
    let capabilities =
        words[5..].chunks(2).take_while(|pair| pair[0] & 0xffff == spirv::Op::Capability as u32);
    for pair in capabilities {
        write!(summary, " {:?}", spirv::Capability::from_u32(pair[1]).expect("a capability")).unwrap();
    }
    summary
}

/// Hides the figure in each `12.5 ms`.
fn without_times(text: &str) -> String {
    let mut pieces: Vec<&str> = text.split(" ms").collect();
    let last = pieces.pop().unwrap_or("");
    let hide = |piece: &str| match piece.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        rest if rest.len() == piece.len() => format!("{piece} ms"),
        rest => format!("{} [time]", rest.trim_end_matches(' ')),
    };
    pieces.into_iter().map(hide).chain([last.to_owned()]).collect()
}

/// Makes the transcripts of the chosen cases on all cores, and compares each with its snapshot.
fn check<T: Send>(cases: Vec<(String, T)>, transcribe: impl Fn(T) -> Result<String, String> + Sync) {
    let prefixes = std::env::var("CASES").unwrap_or_default();
    let chosen =
        cases.into_iter().filter(|(name, _)| prefixes.split(',').any(|prefix| name.starts_with(prefix)));
    let (queue, results) = (Mutex::new(chosen), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((name, case)) = next() {
                    let result = transcribe(case);
                    results.lock().unwrap().push((name, result));
                }
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort();
    let failures: Vec<String> = (results.into_iter())
        .filter_map(|(name, result)| {
            let fault = result.and_then(|transcript| compare(&name, &transcript)).err()?;
            Some(format!("{name}: {fault}"))
        })
        .collect();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

fn compare(name: &str, transcript: &str) -> Result<(), String> {
    let (area, name) = name.rsplit_once('/').ok_or("a case belongs in a folder")?;
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(repository().join("snapshots").join(area));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let assert = panic::AssertUnwindSafe(|| settings.bind(|| insta::assert_snapshot!(name, transcript)));
    panic::catch_unwind(assert).map_err(|_| "differs from its snapshot".to_owned())
}

#[test]
fn cases() {
    let cases = read_tree(&repository().join("tests/cases")).into_iter().filter_map(|(path, bytes)| {
        let name =
            path.strip_suffix(".case").filter(|name| cfg!(feature = "naga") || !name.starts_with("naga/"))?;
        Some((name.to_owned(), Case::parse(&String::from_utf8_lossy(&bytes))))
    });
    check(cases.collect(), |case| Ok(case.run()?.0));
}

#[test]
fn every_code_has_an_example_and_a_fix() {
    let is_built_in = |code: &glkiln::Explanation| {
        code.command().split([' ', '=']).flat_map(str::parse).all(glkiln::Target::is_built_in)
    };
    let codes = glkiln::explanations()
        .filter(|code| !code.command().is_empty() && is_built_in(code))
        .map(|code| (format!("codes/{}", code.code()), code));
    check(codes.collect(), |code| {
        let marker = format!("[{}]", code.code());
        let (transcript, run) = Case::example(code.command(), code.wrong()).run()?;
        if !run.stderr.contains(&marker) {
            return Err(format!("the wrong example does not give the code:\n{transcript}"));
        }
        let (fixed, run) = Case::example(code.command(), code.fixed()).run()?;
        if run.code != Some(0) || run.stderr.contains(&marker) {
            return Err(format!("the fixed example fails:\n{fixed}"));
        }
        Ok(transcript)
    });
}

#[test]
fn codes_are_distinct() {
    let mut seen = HashSet::new();
    for code in glkiln::explanations() {
        assert!(seen.insert(code.code()), "{} is declared twice", code.code());
    }
}
