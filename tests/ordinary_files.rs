//! Files as people save them give the same output as clean ones.

#![cfg(feature = "cli")]

mod common;

use common::Project;

const SHADER: &str = "#version 330 // NOTE
#include \"lib/tint.glsl\" /* NOTE */
#define SCALE(v) \\
    ((v) * 0.5)
#if 0
NOTE
#endif
out vec4 color;
/* NOTE
   NOTE */
void main() {
    color = SCALE(tint) * float(__LINE__); // NOTE
}
";
const INCLUDE: &str = "#pragma once\n// NOTE\nuniform vec4 tint;\n#define LAST_LINE\n";
const MANIFEST: &str =
    "# A comment.\ntargets = [\"webgl1\", \"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]\n";

type Habit = fn(&str) -> Vec<u8>;

fn with_note(text: &str, note: &[u8]) -> Vec<u8> {
    text.split("NOTE").map(str::as_bytes).collect::<Vec<&[u8]>>().join(note)
}

const HABITS: [(&str, Habit); 8] = [
    ("CR LF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("no final newline", |text| text.trim_end().into()),
    ("tabs", |text| text.replace(' ', "\t").into()),
    ("Japanese", |text| with_note(text, "光の強さ".as_bytes())),
    ("Latin-1", |text| with_note(text, b"Gr\xf6\xdfe, caf\xe9")),
    ("backslashes", |text| text.replace("lib/", "lib\\").into()),
];

fn saved_with(habit: Habit, shader: &str) -> Project {
    let project = Project::new([]);
    project.write("a.frag", habit(shader));
    project.write("lib/tint.glsl", habit(INCLUDE));
    project
}

#[test]
fn shaders_compile_alike() {
    let compile =
        |habit: Habit| saved_with(habit, SHADER).run("compile a.frag --target essl100").exits(0).text();
    let clean = compile(|text| text.into());
    assert!(clean.contains("12.0") || clean.contains("6.0"), "{clean}");
    for (name, habit) in HABITS {
        assert_eq!(compile(habit), clean, "with {name}");
    }
}

#[test]
fn errors_are_placed_alike() {
    for (name, habit) in HABITS {
        let run =
            saved_with(habit, &SHADER.replace("float(", "flaot(")).run("check a.frag --message-format short");
        assert!(run.stderr.starts_with("a.frag:12:27:"), "with {name}: {}", run.stderr);
    }
}

#[test]
fn manifests_cook_alike() {
    let cook = |habit: Habit| {
        let project = saved_with(|text| text.into(), SHADER);
        project.write("kiln.toml", habit(MANIFEST));
        project.run("cook -o out").exits(0);
        project.files("out")
    };
    let clean = cook(|text| text.into());
    // TOML has no lines that end in a lone CR.
    for (name, habit) in HABITS.into_iter().filter(|(name, _)| *name != "CR") {
        assert_eq!(cook(habit), clean, "with {name}");
    }
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let shader = SHADER.replace("lib/tint", "été/my tint");
    let project =
        Project::new([("my shaders/größe.frag", shader.as_str()), ("共通 lib/été/my tint.glsl", INCLUDE)]);
    project.run("compile 'my shaders/größe.frag' -I '共通 lib' -o 'out put'").exits(0);
    assert_eq!(
        project.read("out put/größe.frag"),
        saved_with(|text| text.into(), SHADER).run("compile a.frag").text()
    );
}

#[test]
#[cfg(unix)]
fn one_file_under_many_names_is_read_once() {
    let names = ["lib/tint.glsl", "./lib/../lib/tint.glsl", "lib\\tint.glsl", "tint.glsl", "link.glsl"];
    let includes = names.map(|name| format!("#include \"{name}\"\n")).concat();
    let project = saved_with(|text| text.into(), &includes);
    std::os::unix::fs::symlink("lib/tint.glsl", project.path("link.glsl")).unwrap();
    project.run(&format!("check a.frag -I '{}'", project.path("lib").display())).exits(0);
}
