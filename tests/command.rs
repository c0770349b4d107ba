//! What `check` and `compile` do to files and streams, which a snapshot cannot show.

#![cfg(feature = "cli")]

mod common;

use std::io::Write;
use std::process::Stdio;

use common::{Project, Run};

const GOOD: &str = "#version 330\nout vec4 color;\nvoid main() { color = vec4(0.25); }\n";
const BAD: &str = "#version 330\nout vec4 color;\nvoid main() { colour = vec4(0.25); }\n";

#[test]
fn a_failed_compile_writes_nothing() {
    let project = Project::new([("a.frag", BAD)]);
    project.run("compile a.frag -o out").exits(1);
    assert!(!project.path("out").exists());

    project.write("a.frag", GOOD);
    project.run("compile a.frag --reflect -o out").exits(0);
    let before = common::read_tree(&project.path("out"));
    project.write("a.frag", BAD);
    project.run("compile a.frag --reflect -o out").exits(1);
    assert_eq!(common::read_tree(&project.path("out")), before);
}

#[test]
fn one_output_that_cannot_be_written_holds_back_the_others() {
    let project = Project::new([("a.frag", GOOD), ("out/a.frag", "old"), ("out/a.json/keep", "")]);
    project.run("compile a.frag --reflect -o out").exits(2).says("a.json");
    assert_eq!(common::read_tree(&project.path("out")).len(), 2);
    assert_eq!(project.read("out/a.frag"), "old");
}

#[test]
fn an_input_is_never_overwritten() {
    let project = Project::new([("a.frag", "#include \"lib/a.frag\"\n"), ("lib/a.frag", "void main() {}\n")]);
    let before = project.files("");
    for folder in [".", "lib", "lib/../lib"] {
        project.run(&format!("compile a.frag -o {folder}")).exits(2).says("is one of the inputs");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("lib", project.path(".link")).unwrap();
        project.run("compile a.frag -o .link").exits(2).says("is one of the inputs");
    }
    assert_eq!(project.files(""), before);
}

#[test]
fn a_closed_pipe_is_exit_2() {
    let project = Project::new([("a.frag", GOOD)]);
    for arguments in ["compile a.frag", "explain", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(project.command(arguments).stdout(writer).output().unwrap()).exits(2);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn a_dash_is_standard_input() {
    let project = Project::new([("a.frag", GOOD)]);
    let mut command = project.command("compile - --stage fragment");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(GOOD.as_bytes()).unwrap();
    let piped = Run::from(child.wait_with_output().unwrap()).exits(0);
    assert_eq!(piped.text(), project.run("compile a.frag").text());
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let project = Project::new([("a.frag", BAD)]);
    let is_coloured = |arguments: &str, variables: &[&str]| {
        let output =
            project.command(arguments).envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        output.stderr.contains(&0x1b)
    };
    assert!(!is_coloured("check a.frag", &[]));
    assert!(is_coloured("check a.frag --color always", &[]));
    assert!(is_coloured("check a.frag", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("check a.frag", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured("check a.frag --color always --message-format json", &[]));
}

#[test]
fn a_diagnostic_is_the_same_however_the_file_was_saved() {
    let clean = Project::new([("a.frag", BAD)]).run("check a.frag").exits(1).says("a.frag:3:15").stderr;
    for text in [BAD.replace('\n', "\r\n"), BAD.replace('\n', "\r"), format!("\u{feff}{}", BAD.trim_end())] {
        assert_eq!(Project::new([("a.frag", &*text)]).run("check a.frag").stderr, clean, "{text:?}");
    }
    let project = Project::new([("a.frag", "\u{feff}/* 影é */ vec3 v = nothing;")]);
    project.run("check a.frag").exits(1).says("a.frag:1:19");
    project.run("check a.frag --message-format short").says("a.frag:1:19: error[");
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new([]).run(&format!("completions {shell}")).exits(0).text();
        assert!(script.contains("message-format"), "{shell}");
    }
}
