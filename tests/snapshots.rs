//! Runs the cases in `tests/cases`, and the examples of every diagnostic code, against `snapshots/`.
//!
//! A case has one or more lines `//// glkiln ARGS`, then files, each after a line `//// NAME`. Text before
//! the first file is a comment. A case that mentions `shaders/` finds a copy of that folder beside it.
//!
//! Each is a test with a name, such as `optimize/inline` or `codes/E0406`. `INSTA_UPDATE=always` writes their
//! snapshots.

mod common;

use std::collections::HashSet;
use std::fmt::Write;

use common::{Project, Run, read_tree, repository};
use libtest_mimic::{Arguments, Failed, Trial};
use rspirv::binary::Disassemble;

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
        rspirv::dr::load_bytes(bytes).expect("a module that parses").disassemble()
    } else {
        String::from_utf8_lossy(bytes).into()
    };
    writeln!(transcript, "--- {title}\n{}", text.trim_end()).unwrap();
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

fn compare(name: &str, transcript: &str) -> Result<(), Failed> {
    let (area, name) = name.rsplit_once('/').ok_or("a case belongs in a folder")?;
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(repository().join("snapshots").join(area));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
    Ok(())
}

/// The wrong example gives the code, and the fixed one compiles without it.
fn check_code(code: glkiln::Explanation) -> Result<(), Failed> {
    let marker = format!("[{}]", code.code());
    let (transcript, run) = Case::example(code.command(), code.wrong()).run()?;
    if !run.stderr.contains(&marker) {
        return Err(format!("the wrong example does not give the code:\n{transcript}").into());
    }
    let (fixed, run) = Case::example(code.command(), code.fixed()).run()?;
    if run.code != Some(0) || run.stderr.contains(&marker) {
        return Err(format!("the fixed example fails:\n{fixed}").into());
    }
    compare(&format!("codes/{}", code.code()), &transcript)
}

fn codes_are_distinct() -> Result<(), Failed> {
    let mut seen = HashSet::new();
    let twice = glkiln::explanations().find(|code| !seen.insert(code.code()));
    twice.map_or(Ok(()), |code| Err(format!("{} is declared twice", code.code()).into()))
}

fn main() {
    let mut trials = vec![Trial::test("codes_are_distinct", codes_are_distinct)];
    for (path, bytes) in read_tree(&repository().join("tests/cases")) {
        let Some(name) = path.strip_suffix(".case").map(str::to_owned) else {
            continue;
        };
        let case = Case::parse(&String::from_utf8_lossy(&bytes));
        trials.push(Trial::test(name.clone(), move || compare(&name, &case.run()?.0)));
    }
    for code in glkiln::explanations().filter(|code| !code.command().is_empty()) {
        trials.push(Trial::test(format!("codes/{}", code.code()), move || check_code(code)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
