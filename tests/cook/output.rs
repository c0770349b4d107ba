//! What a cook writes.

use glkiln::cook::{Index, Manifest};
use glkiln::{Stage, Target};

use crate::common::{Project, Run, read_tree};
use crate::{FILES, MANIFEST, cooked};

#[test]
fn the_index_finds_what_compile_would_give() {
    let project = cooked();
    let index = Index::load(project.path("cooked")).unwrap();
    assert_eq!(index.programs().collect::<Vec<_>>(), ["lit", "plain"]);
    assert_eq!(index.entries().count(), 8);

    let entry = index.find("lit", &[("fog", true.into()), ("RIM", 0.into())], Target::Spirv).unwrap();
    project.run("compile lit.glsl -D RIM=0 --spec fog=true --target spirv --reflect -o one").exits(0);
    let one = project.files("one");
    assert_eq!(std::fs::read(entry.path(Stage::Fragment).unwrap()).unwrap(), one["lit.frag.spv"]);
    assert_eq!(entry.reflection().unwrap().to_json().as_bytes(), one["lit.json"]);
    assert_eq!(entry.variant().to_string(), "RIM = 0, fog = true");

    assert!(index.find("lit", &[("fog", true.into()), ("RIM", 1.into())], Target::Spirv).is_none());
    assert!(index.find("lit", &[("fog", true.into())], Target::Spirv).is_none());
    assert!(index.find("plain", &[], Target::WebGl1).is_none());
}

#[test]
fn equal_stages_share_a_file() {
    let files = cooked().files("cooked");
    let count = |extension: &str| files.keys().filter(|name| name.ends_with(extension)).count();
    assert_eq!([count(".vert"), count(".vert.spv"), count(".frag"), count(".frag.spv")], [1, 1, 4, 4]);
}

#[test]
fn bytes_do_not_depend_on_threads_or_on_where_the_project_lies() {
    let manifest = format!("debug_info = true\nline_directives = true\ngenerate.c = \"s.h\"\n{MANIFEST}");
    let (here, there) = (Project::new(FILES), Project::new([]));
    here.write("kiln.toml", &manifest);
    for (name, bytes) in here.files("") {
        there.write(&format!("mes shaders/é/{name}"), bytes);
    }
    here.run("cook -j 1").exits(0);
    let mut command = there.command("cook -j 7");
    Run::from(command.arg(there.path("mes shaders/é")).output().unwrap()).exits(0);
    assert!(read_tree(&here.path("cooked")) == read_tree(&there.path("cooked")));
}

#[test]
fn files_as_people_save_them_cook_the_same() {
    let project = Project::new([]);
    for (name, text) in FILES {
        let comment: &[u8] =
            if name == "kiln.toml" { b"# caf\xe9 \xe5\xbd\xb1\r\n" } else { b"// caf\xe9 \xe5\xbd\xb1\r\n" };
        let text =
            text.trim_end().replace('\n', "\r\n").replace("    ", "\t").replace("\"rim.", "\"..\\lib\\rim.");
        project.write(name, [b"\xef\xbb\xbf", comment, text.as_bytes()].concat());
    }
    project.run("cook").exits(0);
    assert!(project.files("cooked") == cooked().files("cooked"));
}

#[test]
fn no_name_leads_outside_the_output_folder() {
    let project = Project::new(FILES);
    project.edit("kiln.toml", "programs.plain", "programs.\"../../up\"");
    project.edit("kiln.toml", "RIM = [0, 1]", "RIM = [0, 1, \"0 /* ../../up */\"]");
    let before = project.files("");
    project.run("cook -o deep/er/out").exits(0);
    let mut after = project.files("");
    after.retain(|name, _| name.strip_prefix("deep/er/out/").is_none_or(|name| name.contains('/')));
    assert!(after == before);

    project.write("kiln.toml", format!("generate.rust = \"../up.rs\"\n{MANIFEST}"));
    project.run("cook").exits(2).says("kiln.toml:1:17");
}

#[test]
fn merged_shards_equal_one_cook() {
    let project = Project::new(FILES);
    project.write("kiln.toml", format!("generate = {{ rust = \"s.rs\", c = \"s.h\" }}\n{MANIFEST}"));
    let mut listed = 0;
    for part in 1..=3 {
        project.run(&format!("cook --shard {part}/3 -o part{part}")).exits(0);
        let list = project.run(&format!("cook --list --shard {part}/3")).exits(0);
        let list: serde_json::Value = serde_json::from_slice(&list.stdout).unwrap();
        let jobs = list["jobs"].as_array().unwrap().len();
        assert_eq!(Index::load(project.path(&format!("part{part}"))).unwrap().entries().count(), jobs);
        assert!(jobs < 8);
        listed += jobs;
    }
    assert_eq!(listed, 8);
    project.run("merge part3 part1 part2").exits(0);
    project.assert_fresh();

    project.run("merge part1 part2").exits(2).says("shard 3/3 is missing");
    project.run("merge part1 part2 part2").exits(2).says("is shard 2/3 again");
    project.run("merge cooked -o other").exits(2).says("was not cooked with `--shard`");
    project.edit("lib/grey.glsl", "0.75", "0.5");
    project.run("cook --shard 3/3 -o part3").exits(0);
    project.run("merge part1 part2 part3").exits(2).says("another cook");
}

#[test]
fn a_depfile_names_every_input_as_text() {
    let project = Project::new([]);
    for (name, text) in FILES {
        project.write(&format!("a $b#/{name}"), text);
    }
    project.run("cook 'a $b#' --depfile cooked.d").exits(0);
    let inputs = ["kiln.toml", "lib/grey.glsl", "lib/rim.glsl", "lit.glsl", "plain.frag"]
        .map(|name| format!("a\\ $$b\\#/{name}"));
    let expected = format!("cooked/index.json: {}\n{}:\n", inputs.join(" "), inputs.join(":\n"));
    assert_eq!(project.read("cooked.d"), expected);
}

#[test]
fn init_writes_a_start_that_cooks_without_warnings() {
    let project = Project::new([]);
    project.run("init").exits(0);
    assert_eq!(project.run("cook --quiet").exits(0).stderr, "");
    project.write("sprite.glsl", "mine");
    project.run("init").exits(2).says("exists already");
    assert_eq!(project.read("sprite.glsl"), "mine");
}

#[test]
fn damaged_manifests_and_indexes_are_errors_and_never_panics() {
    let index = cooked().read("cooked/index.json");
    let mut random = fastrand::Rng::with_seed(7);
    let mut damage = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        let (at, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
        match random.u8(..3) {
            0 => bytes[at] = bytes[from],
            1 => drop(bytes.drain(at..bytes.len().min(at + random.usize(..12)))),
            _ => bytes.truncate(at),
        }
        String::from_utf8(bytes).unwrap()
    };
    let mut refused = 0;
    for _ in 0..500 {
        let manifest =
            Manifest::parse("kiln.toml", &damage(MANIFEST)).map(|manifest| manifest.jobs(None).count());
        let index = Index::parse("", damage(&index).as_bytes())
            .map(|index| index.entries().map(|entry| format!("{entry:?}").len()).sum());
        refused += [manifest, index]
            .iter()
            .filter(|result| result.as_ref().is_err_and(|error| !error.to_string().is_empty()))
            .count();
    }
    assert!(refused > 500, "{refused}");

    let escaping = index.replacen("\"reflection\":\"", "\"reflection\":\"../", 1);
    assert!(Index::parse("", escaping.as_bytes()).unwrap_err().to_string().contains("name of a cooked file"));
    let later = index.replacen("\"version\": 1", "\"version\": 2", 1);
    assert!(Index::parse("", later.as_bytes()).unwrap_err().to_string().contains("version 1, not 2"));
}
