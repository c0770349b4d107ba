//! Runs the examples of the README and the manual, and follows their links.
//!
//! Each page gets a folder with a copy of `shaders/`. A block marked `file=NAME` is saved there, and the
//! `glkiln` lines of an `sh` block are run. A block marked `output` holds what the line before it prints.

#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use common::{Project, read_tree, repository};

fn pages() -> BTreeMap<PathBuf, String> {
    let manual = read_tree(&repository().join("docs")).into_keys().filter(|name| name.ends_with(".md"));
    let paths = manual.map(|name| format!("docs/{name}")).chain(["README.md".to_owned()]);
    paths
        .map(|name| repository().join(name))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// The info string and the text of each fenced block.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

/// The arguments of a line that runs glkiln, less its comment and its redirection.
fn arguments(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("glkiln ").or(line.strip_prefix("cargo run --release -- "))?;
    rest.split(['#', '>']).next()
}

#[test]
fn examples_run() {
    let (mut commands, mut outputs) = (0, 0);
    for (path, page) in pages() {
        let project = Project::new([]);
        project.add_shaders();
        let blocks = blocks(&page);
        for (index, (info, text)) in blocks.iter().enumerate() {
            if let Some((_, name)) = info.split_once(" file=") {
                project.write(name, format!("{text}\n"));
            }
            let expected = blocks.get(index + 1).filter(|(info, _)| info.ends_with(" output"));
            for line in text.lines().filter(|_| *info == "sh").filter_map(arguments) {
                let run = project.run(line);
                let is_error = expected.is_some_and(|(_, text)| text.starts_with("error"));
                assert_eq!(run.code, Some(is_error.into()), "{}: {line}\n{}", path.display(), run.stderr);
                commands += 1;
                if let Some((_, text)) = expected {
                    assert_eq!((run.text() + &run.stderr).trim_end(), *text, "{}: {line}", path.display());
                    outputs += 1;
                }
            }
        }
    }
    assert!(commands >= 20 && outputs >= 5, "only {commands} commands and {outputs} outputs were found");
}

fn anchor(heading: &str) -> String {
    let kept = heading
        .trim_start_matches('#')
        .trim()
        .chars()
        .filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn links_lead_somewhere() {
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(Path::new(file)) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line) == heading), "{}: {link}", path.display());
            }
        }
    }
}
