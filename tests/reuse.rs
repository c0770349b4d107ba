//! What a `Compiler` remembers between compiles changes no byte and no message.

mod common;

use std::sync::Arc;

use common::{Project, seeds};
use glkiln::{Compiler, FileLoader, InputOptions, OutputOptions, Source, Target};
use itertools::Itertools;

const TARGETS: [Target; 3] = [Target::Essl300, Target::Spirv, Target::Hlsl];
const MACROS: [&str; 3] = ["A", "B", "C"];
/// Statements and directives that leave the lexer in each of its states.
const LINES: [&str; 16] = [
    "color.x += 1.5e0;",
    "color.y *= float(__LINE__ + A);",
    "col\\\nor.z -= 0.25;",
    "/* #endif\n#else */ color.w += 2.0;",
    "// a remark that goes on \\\ncolor = vec4(0.0);",
    "#undef STEP\n#define STEP(x) \\\n  (x + 3.0)",
    "color.x = STEP(\n  color.y\n);",
    "  #  line 40",
    "{ float spare; }",
    "color.x += 1.0;\r\ncolor.y += 2.0;\rcolor.z += 3.0;",
    "#include \"inner.glsl\"",
    "#pragma unknown 1 2",
    "#if B == 2\ncolor = missing;\n#endif",
    "#if 0\n it's not GLSL \" \n#endif",
    "#ifdef STEP\ncolor.w = STEP(color.w);\n#endif",
    "",
];

fn text(random: &mut fastrand::Rng, lines: &[&str], depth: u32) -> String {
    let mut item = |_| {
        if depth == 0 || random.bool() {
            return random.choice(lines).unwrap().to_string();
        }
        let [a, b, c] = [(); 3].map(|()| random.choice(MACROS).unwrap());
        let [first, second, third] = [(); 3].map(|()| text(random, lines, depth - 1));
        format!(
            "#if {a} /* why */ && \\\n !{b}\n{first}\n#elif {c} > 1 // why\n{second}\n#else\n{third}\n#endif"
        )
    };
    (0..3).map(&mut item).join("\n")
}

fn outcome(compiler: &Compiler, main: &str, target: Target) -> (Vec<Vec<u8>>, String) {
    let mut options = OutputOptions::new(target);
    (options.line_directives, options.debug_info, options.reflect) = (true, true, true);
    match compiler.compile(&[Source::new("a.frag", main)], &options) {
        Ok(output) => (
            output.shaders().iter().map(|it| it.bytes().to_vec()).collect(),
            output.warnings().iter().join("\n"),
        ),
        Err(error) => (Vec::new(), error.diagnostics().iter().join("\n")),
    }
}

#[test]
fn a_used_compiler_gives_what_a_new_one_does() {
    // Only a file of some length is kept.
    let filler = "// So that it is worth keeping.\n".repeat(10);
    let leaves = LINES.into_iter().filter(|line| !line.contains("include")).collect_vec();
    let (mut passed, mut failed) = (0, 0);
    for seed in seeds(0..8) {
        let (mut random, project) = (fastrand::Rng::with_seed(seed), Project::new([]));
        let new_compiler = || Compiler::default().with_loader(Arc::new(FileLoader::new([project.path("")])));
        let (used, body) = (new_compiler(), text(&mut random, &LINES, 2));
        let main = format!(
            "#version 450\n{filler}#define STEP(x) x\nlayout(location = 0) out vec4 color;\n\
             void main() {{\ncolor = gl_FragCoord;\n{body}\n#include \"outer.glsl\"\n}}\n"
        );
        for _edit in 0..2 {
            project.write("outer.glsl", filler.clone() + &text(&mut random, &LINES, 2));
            project.write("inner.glsl", text(&mut random, &leaves, 1) + "\n" + &filler);
            let jobs = [(); 8].map(|()| {
                let mut input = InputOptions::default();
                input.defines = MACROS.map(|name| (name.to_owned(), random.u8(0..3).to_string())).into();
                (input, random.choice(TARGETS).unwrap())
            });
            let run = |compiler: &dyn Fn() -> Compiler| {
                jobs.clone().map(|(input, target)| outcome(&compiler().with_options(input), &main, target))
            };
            let expected = run(&new_compiler);
            std::thread::scope(|scope| {
                for _ in 0..2 {
                    scope.spawn(|| assert!(run(&|| used.clone()) == expected, "seed {seed}:\n{main}"));
                }
            });
            failed += expected.iter().filter(|outcome| outcome.0.is_empty()).count();
            passed += expected.iter().filter(|outcome| !outcome.0.is_empty()).count();
        }
    }
    assert!(passed > 2 * failed && failed > 0, "{passed} passed and {failed} failed");
}
