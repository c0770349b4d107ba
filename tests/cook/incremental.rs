//! What a second cook does, and leaves alone.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::common::{Project, read_tree};
use crate::{FILES, MANIFEST, cooked};

#[test]
fn with_nothing_to_do_nothing_is_written() {
    let project = Project::new(FILES);
    project.write("kiln.toml", format!("generate = {{ rust = \"s.rs\", c = \"s.h\" }}\n{MANIFEST}"));
    project.run("cook").exits(0);
    let times = || {
        let time = |name: String| {
            (fs::metadata(project.path(&format!("cooked/{name}"))).unwrap().modified().unwrap(), name)
        };
        read_tree(&project.path("cooked")).into_keys().map(time).collect::<Vec<_>>()
    };
    let before = times();
    // Saving a file again is no change.
    project.write("lit.glsl", project.read("lit.glsl"));
    project.run("cook").exits(0).says(" 0 compiled");
    assert_eq!(times(), before);
}

#[test]
fn a_change_rebuilds_only_what_it_reaches() {
    let project = cooked();
    for (file, old, new, compiled) in [
        ("lib/grey.glsl", "0.75", "0.875", 2),
        // Only one variant takes the branch that includes it.
        ("lib/rim.glsl", "0.125", "0.375", 2),
        ("kiln.toml", "[programs.plain]", "[target.spirv]\nstrip = true\n[programs.plain]", 4),
        ("kiln.toml", "RIM = [0, 1]", "RIM = [2, 0, 1]", 4),
        ("kiln.toml", "[\"glsl330\", \"spirv\"]", "[\"spirv\"]", 0),
    ] {
        project.edit(file, old, new);
        project.run("cook").exits(0).says(&format!(" {compiled} compiled"));
        project.assert_fresh();
    }
}

#[test]
fn a_new_file_that_is_found_first_is_noticed() {
    let project = cooked();
    project.write("grey.glsl", "const float grey = 0.0625;");
    project.run("cook").exits(0).says(" 2 compiled");
    assert!(project.plain().unwrap().contains("0.0625"));
}

#[test]
fn damaged_output_and_state_are_made_again() {
    let project = cooked();
    let files = project.files("cooked");
    let mut fragments =
        files.keys().filter(|name| name.ends_with(".frag")).map(|name| format!("cooked/{name}"));
    fs::remove_file(project.path(&fragments.next().unwrap())).unwrap();
    project.edit(&fragments.next().unwrap(), "main", "niam");
    project.write("cooked/index.json", "{");
    project.run("cook").exits(0).says(" 2 compiled");
    assert!(project.files("cooked") == files);

    for state in ["cooked/.glkiln-cache", "cooked/.glkiln-files"] {
        project.write(state, b"\xff damaged");
    }
    project.edit("lib/grey.glsl", "0.75", "0.5");
    project.run("cook").exits(0).says(" 8 compiled");
    project.assert_fresh();
}

#[test]
fn a_replaced_output_is_made_again_whatever_its_time() {
    let project = cooked();
    let files = project.files("cooked");
    let (name, bytes) = files.iter().find(|(name, _)| name.ends_with(".frag")).unwrap();
    let name = format!("cooked/{name}");
    project.write(&name, vec![b' '; bytes.len()]);
    let file = fs::File::options().write(true).open(project.path(&name)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    drop(file);
    project.run("cook").exits(0).says(" 1 compiled");
    assert!(project.files("cooked") == files);
}

#[test]
fn warnings_are_shown_again_until_they_are_mended() {
    let project = Project::new(FILES);
    project.edit("lib/rim.glsl", "{ return", "{ float spare; if (spare > 0.0) return 0.0; return");
    for format in ["human", "json"] {
        let command = format!("cook -q -o {format} --message-format {format}");
        let first = project.run(&command).exits(0).says("spare").says("with RIM = 1");
        assert_eq!(project.run(&command).exits(0).stderr, first.stderr);
    }
    project.edit("lib/grey.glsl", "0.75", "0.5");
    project.run("cook -o human").exits(0).says(" 2 compiled").says("spare");
    project.run("cook -o human").exits(0).says(" 0 compiled").says("spare");
    project.edit("lib/rim.glsl", "float spare; if (spare > 0.0) return 0.0; ", "");
    assert_eq!(project.run("cook -q -o human").exits(0).stderr, "");
}

#[test]
fn files_that_no_cook_wrote_are_left_alone() {
    let project = cooked();
    let theirs =
        ["cooked/notes.txt", "cooked/0123456789abcdef01234567.frag", "cooked/sub/a.frag", "cooked/s.rs"];
    for name in theirs {
        project.write(name, "theirs");
    }
    project.edit("lib/grey.glsl", "0.75", "0.875");
    project.run("cook").exits(0).says("2 stale files removed");
    project.write("kiln.toml", format!("generate.rust = \"s.rs\"\n{MANIFEST}"));
    project.run("cook").exits(2).says("was not written by a cook");
    project.write("site/index.json", "theirs");
    project.run("cook -o site").exits(2).says("was not written by a cook");
    for name in theirs.into_iter().chain(["site/index.json"]) {
        assert_eq!(project.read(name), "theirs");
    }
}

#[test]
fn a_program_with_errors_keeps_its_last_output_and_the_others_go_on() {
    let project = cooked();
    let before = project.plain();
    project.edit("lib/grey.glsl", "0.75", "oops");
    project.edit("lib/rim.glsl", "0.125", "0.375");
    project.run("cook").exits(1).says("could not cook `plain`");
    assert_eq!(project.plain(), before);
    assert!(project.files("cooked").values().any(|bytes| String::from_utf8_lossy(bytes).contains("0.375")));
    project.run("cook").exits(1).says(" 2 compiled");

    project.edit("lib/grey.glsl", "oops", "0.875");
    project.run("cook").exits(0);
    project.assert_fresh();
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_cooks_on_save_and_outlives_errors() {
    let project = Project::new(FILES);
    let mut watcher = Watcher(project.command("cook --watch").stderr(Stdio::piped()).spawn().unwrap());
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The limit only turns a hang into a failure.
    let wait =
        |done: &dyn Fn(&str) -> bool| while !done(&lines.recv_timeout(Duration::from_secs(120)).unwrap()) {};
    let wait_for_grey = |grey: &str| wait(&|_| project.plain().is_some_and(|text| text.contains(grey)));
    wait_for_grey("0.75");

    project.write("lib/.saving", "const float grey = 0.875;");
    fs::rename(project.path("lib/.saving"), project.path("lib/grey.glsl")).unwrap();
    wait_for_grey("0.875");

    project.edit("plain.frag", "grey.glsl", "new/grey.glsl");
    wait(&|line| line.contains("could not cook `plain`"));
    assert!(project.plain().unwrap().contains("0.875"));
    project.write("lib/new/grey.glsl", "const float grey = 0.625;");
    wait_for_grey("0.625");

    project.edit("kiln.toml", "include =", "inclde =");
    wait(&|line| line.contains("unknown key `inclde`"));
    project.write("lib/new/grey.glsl", "const float grey = 0.375;");
    project.edit("kiln.toml", "inclde =", "include =");
    wait_for_grey("0.375");
}

#[test]
fn axes_choose_modules_and_set_their_constants_and_an_edit_reaches_only_its_importers() {
    let project = Project::new([]);
    project.add_shaders();
    let axes = "{ MATERIAL = [\"brick\", \"mossy_brick\", \"hot_copper\"], lamps = [1, 3] }";
    let program = format!("sources = [\"material.glsl\"]\ninclude = [\"lib\"]\nvariants = {axes}");
    project.write("shaders/kiln.toml", format!("targets = [\"spirv\"]\n[programs.material]\n{program}"));
    // Six fragment stages, and vertex stages with and without `uv`.
    project.run("cook shaders --depfile cooked.d").exits(0).says("6 compiled): 8 distinct");
    assert!(project.read("cooked.d").contains("shaders/lib/lighting.glsl"));
    let brick = "shaders/materials/brick.glsl";
    project.write(brick, project.read(brick).replace("0.9", "0.8"));
    project.run("cook shaders").exits(0).says(" 4 compiled");
}
