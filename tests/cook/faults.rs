//! Kills, a full disk and rival cooks leave the old output or the new.

use std::collections::BTreeMap;
use std::process::Stdio;

use glkiln::cook::Index;

use crate::common::{Files, Project, Run};
use crate::{FILES, cooked};

/// The index, and every file that it points to.
fn reachable(project: &Project) -> Files {
    let index = Index::load(project.path("cooked")).unwrap();
    let mut files = BTreeMap::from([("index".to_owned(), project.read("cooked/index.json").into_bytes())]);
    for entry in index.entries() {
        files.insert(format!("{entry:?}"), entry.reflection().unwrap().to_json().into_bytes());
        files.extend(
            entry.stages().map(|(stage, path)| (format!("{entry:?} {stage}"), std::fs::read(path).unwrap())),
        );
    }
    files
}

/// `tests/drivers/cook_faults.py` goes further, and kills a cook at each of its system calls.
#[test]
fn a_kill_leaves_the_old_or_the_new() {
    let project = cooked();
    let texts = ["0.75", "0.875"].map(|grey| format!("const float grey = {grey};"));
    let states = texts.each_ref().map(|text| {
        project.write("lib/grey.glsl", text);
        project.run("cook").exits(0);
        reachable(&project)
    });
    for round in 0..24 {
        project.write("lib/grey.glsl", &texts[round % 2]);
        let staged = || std::fs::read_dir(project.path("cooked/.glkiln-staging")).map_or(0, Iterator::count);
        let mut cook = project.command("cook --quiet").spawn().unwrap();
        while staged() < round / 4 && cook.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        cook.kill().and_then(|()| cook.wait()).unwrap();
        assert!(states.contains(&reachable(&project)), "round {round}");
        project.run("cook").exits(0);
        assert!(reachable(&project) == states[round % 2]);
    }
    project.assert_fresh();
}

/// A limit on the size of files fails a write part way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_changes_nothing() {
    let project = cooked();
    project.edit("lib/grey.glsl", "0.75", "0.875");
    let before = project.files("cooked");
    // With no room a shader fails, and with a little the index does.
    for blocks in [0, 2] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" cook");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_glkiln")]).current_dir(project.path(""));
        Run::from(shell.output().unwrap()).exits(2).says("cooked/");
        assert!(project.files("cooked") == before);
    }
    project.run("cook").exits(0);
    project.assert_fresh();
}

#[test]
fn cooks_of_one_folder_take_turns() {
    let project = Project::new(FILES);
    project.write("other.toml", project.read("kiln.toml").replace("glsl330", "essl300"));
    let states = ["cook", "cook other.toml"].map(|arguments| {
        project.run(arguments).exits(0);
        project.files("cooked")
    });
    let start = |arguments| project.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    for cook in ["cook", "cook other.toml", "cook", "cook other.toml"].map(start) {
        Run::from(cook.wait_with_output().unwrap()).exits(0);
    }
    assert!(states.contains(&project.files("cooked")));
}
