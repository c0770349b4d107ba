//! The cooker, through the command and the library.

#![cfg(feature = "cli")]

mod axes;
#[path = "../common/mod.rs"]
mod common;
mod faults;
mod generated;
mod halves;
mod incremental;
mod output;
mod sharing;

use common::Project;

const MANIFEST: &str = r#"targets = ["glsl330", "spirv"]
include = ["lib"]

[programs.lit]
sources = ["lit.glsl"]
variants = { RIM = [0, 1], fog = [false, true] }
exclude = [{ RIM = 1, fog = true }]

[programs.plain]
sources = ["plain.frag"]
"#;

const LIT: &str = r#"#version 450
#if RIM
#include "rim.glsl"
#endif
layout(constant_id = 0) const bool fog = false;

#pragma stage(vertex)
in vec4 position;
void main() { gl_Position = position; }

#pragma stage(fragment)
out vec4 color;
void main() {
    color = vec4(fog ? 0.25 : 0.5);
#if RIM
    color.x = rim();
#endif
}
"#;

const PLAIN: &str =
    "#version 450\n#include \"grey.glsl\"\nout vec4 color;\nvoid main() { color = vec4(grey); }\n";

/// Four variants in two programs, for two targets.
const FILES: [(&str, &str); 5] = [
    ("kiln.toml", MANIFEST),
    ("lit.glsl", LIT),
    ("plain.frag", PLAIN),
    ("lib/rim.glsl", "float rim() { return 0.125; }\n"),
    ("lib/grey.glsl", "const float grey = 0.75;\n"),
];

fn cooked() -> Project {
    let project = Project::new(FILES);
    project.run("cook").exits(0).says("4 variants (8 jobs, 8 compiled)");
    project
}

impl Project {
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new));
    }

    /// Asserts that `cooked` holds just what a first cook of the present sources gives.
    #[track_caller]
    fn assert_fresh(&self) {
        self.run("cook -o .fresh").exits(0);
        assert!(self.files("cooked") == self.files(".fresh"), "{:?}", self.files("cooked").keys());
        std::fs::remove_dir_all(self.path(".fresh")).unwrap();
    }

    /// The text of the fragment stage of `plain`.
    fn plain(&self) -> Option<String> {
        let index = glkiln::cook::Index::load(self.path("cooked")).ok()?;
        let entry = index.find("plain", &[], glkiln::Target::Glsl330)?;
        std::fs::read_to_string(entry.path(glkiln::Stage::Fragment)?).ok()
    }
}
