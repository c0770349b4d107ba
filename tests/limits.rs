//! Large input compiles, on a small stack too, and input past a limit is refused by name.

use std::sync::Arc;

use glkiln::{
    Compiler, Error, FileLoader, Include, InputOptions, Loader, MemoryLoader, NoIncludes, Optimization,
    OutputOptions, Source, SourceText, Target,
};

const HEADER: &str = "#version 450\nlayout(location = 0) in float a;\nlayout(location = 0) out float x;\n";

fn shader(declarations: &str, body: &str) -> [Source; 1] {
    [Source::new("a.frag", format!("{HEADER}{declarations}\nvoid main() {{\n{body}\n}}\n"))]
}

/// Compiles on a thread with a 2 MiB stack, both with and without the optimiser.
fn compile(sources: &[Source]) -> Result<(), Error> {
    let work = || {
        let program = Compiler::default().load(sources)?;
        for (target, optimization) in [
            (Target::Essl100, Optimization::Off),
            (Target::Spirv, Optimization::On),
            (Target::Wgsl, Optimization::Off),
            (Target::Hlsl, Optimization::On),
            (Target::Msl, Optimization::Off),
        ] {
            let mut options = OutputOptions::new(target);
            options.optimization = optimization;
            match program.compile(&options) {
                // These languages have limits of their own.
                Err(error) if target > Target::SpirvGl && error.to_string().contains("nested this deep") => {}
                output => assert_eq!(output?.shaders().len(), 1),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// The codes of the errors.
fn codes<T>(result: Result<T, Error>) -> Vec<&'static str> {
    let errors = result.err().into_iter().flat_map(|error| error.diagnostics().to_vec());
    errors.filter(|diagnostic| diagnostic.is_error()).map(|error| error.code).collect()
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// Each way of nesting, as declarations and a body.
fn nestings(depth: usize) -> [(&'static str, String); 7] {
    [
        ("", format!("x = {};", nest("(", "a", ")", depth))),
        ("", format!("x = {};", nest("sin(", "a", ")", depth))),
        ("", format!("x = {};", nest("a > 0.0 ? ", "a", " : 1.0", depth))),
        ("uniform int i[2];", format!("x = float({});", nest("i[", "0", "]", depth))),
        ("", nest("{", "x = a;", "}", depth)),
        ("", nest("if (a > 0.0) ", "x = a;", "", depth)),
        ("#define F(v) v", format!("x = {};", nest("F(", "a", ")", depth))),
    ]
}

#[test]
fn long_chains_compile_on_a_small_stack() {
    let branches: String =
        (0..2000).map(|index| format!("if (a < {index}.0) x = {index}.5; else ")).collect();
    let sum = format!("x = {}a;", "a + ".repeat(4999));
    let selections = format!("x = {}a;", "a < 1.0 ? a : ".repeat(2000));
    let negations = format!("x = {}a;", "- ".repeat(5000));
    for body in [sum, branches + "x = a;", selections, negations] {
        compile(&shader("", &body))
            .unwrap_or_else(|error| panic!("{}: {:#}", &body[..30], error.diagnostics()[0]));
    }
}

#[test]
fn nesting_within_the_limit_is_accepted() {
    for (declarations, body) in nestings(250) {
        assert_eq!(
            codes(Compiler::default().check(&shader(declarations, &body))),
            [""; 0],
            "{}",
            &body[..30]
        );
    }
    compile(&shader("", &nest("if (a > 0.0) {", "x = a;", "}", 250))).unwrap();
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for (declarations, body) in nestings(300).into_iter().chain(nestings(100_000)) {
        let code = if declarations.starts_with('#') { "E0124" } else { "E0204" };
        assert_eq!(codes(compile(&shader(declarations, &body))), [code], "{}", &body[..30]);
    }
    assert_eq!(codes(compile(&shader(&nest("struct { ", "int i;", " } s;", 100_000), ""))), ["E0204"]);
    assert_eq!(codes(compile(&shader("", &format!("x = {}", "(".repeat(100_000))))), ["E0204"]);
    assert_eq!(
        codes(compile(&shader(&format!("#if {}\n#endif", nest("(", "1", ")", 100_000)), ""))),
        ["E0114"]
    );
}

#[test]
fn macros_that_double_are_refused() {
    let chain: String = (1..=50).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    assert_eq!(codes(compile(&shader(&chain, "M50"))), ["E0124"]);
    assert_eq!(codes(compile(&shader(&format!("#define M0\n{chain}"), "M50"))), ["E0124"]);
    let pasting = "#define PASTE(w) w ## w\n#define TWICE(w) PASTE(w)";
    assert_eq!(codes(compile(&shader(pasting, &nest("TWICE(", "a", ")", 50)))), ["E0124"]);
}

#[test]
fn dense_text_is_held_to_a_count_of_tokens() {
    let mut options = InputOptions::default();
    options.limits.source_bytes = 400_000;
    let check =
        |semicolons: usize| codes(Compiler::new(options.clone()).check(&shader("", &";".repeat(semicolons))));
    assert_eq!((check(99_000), check(101_000)), (vec![], vec!["E0142"]));
}

#[test]
fn includes_that_recurse_or_double_are_refused() {
    let mut files = MemoryLoader::default();
    files.insert(SourceText::new("self", "#include \"self\"\n#include \"self\"\n"));
    for level in 0..50 {
        files.insert(SourceText::new(level.to_string(), format!("#include \"{}\"\n", level + 1).repeat(2)));
    }
    files.insert(SourceText::new("50", format!("//{}", "-".repeat(1000))));
    let compiler = Compiler::default().with_loader(Arc::new(files));
    assert_eq!(codes(compiler.check(&shader("#include \"self\"", ""))), ["E0141"]);
    assert_eq!(codes(compiler.check(&shader("#include \"0\"", ""))), ["E0142"]);
}

#[test]
fn a_call_tree_that_doubles_compiles() {
    let levels: String = (1..=50)
        .map(|level| format!("float f{level}(float v) {{ return f{0}(v) * f{0}(v + 1.0); }}\n", level - 1))
        .collect();
    compile(&shader(&format!("float f0(float v) {{ return sin(v); }}\n{levels}"), "x = f50(a);")).unwrap();
}

#[test]
fn huge_arrays_are_refused() {
    let error = compile(&shader("", "float v[2000000000]; v[0] = a; x = v[int(a)];")).unwrap_err();
    assert!(error.to_string().contains("16777216"), "{error}");
}

#[test]
fn the_library_can_change_each_limit_on_reading() {
    let mut files = MemoryLoader::default();
    files.insert(SourceText::new("outer", "#include \"inner\""));
    files.insert(SourceText::new("inner", "#define SUM ((a + a) + a)"));
    let check = |change: fn(&mut InputOptions)| {
        let mut options = InputOptions::default();
        change(&mut options);
        codes(
            Compiler::new(options)
                .with_loader(Arc::new(files.clone()))
                .check(&shader("#include \"outer\"", "x = SUM;")),
        )
    };
    assert_eq!(check(|_| ()), [""; 0]);
    assert_eq!(check(|options| options.limits.source_bytes = 50), ["E0142"]);
    assert_eq!(check(|options| options.limits.include_depth = 1), ["E0141"]);
    assert_eq!(check(|options| options.limits.macro_tokens = 5), ["E0124"]);
    assert_eq!(check(|options| options.limits.nesting = 2), ["E0204"]);

    let mut options = InputOptions::default();
    options.limits.nesting = 2000;
    Compiler::new(options).check(&shader("", &format!("x = {};", nest("(", "a", ")", 1900)))).unwrap();
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for line in ["x = @;\n", "x = ;\n", "x = y;\n", "x = true;\n"] {
        let count = codes(Compiler::default().check(&shader("", &line.repeat(5000)))).len();
        assert!((1..=101).contains(&count), "{count} errors for {line}");
    }
}

#[test]
#[cfg(unix)]
fn includes_can_be_confined_or_turned_off() {
    let folder = tempfile::tempdir().unwrap();
    let (root, secret) = (folder.path().join("root"), folder.path().join("root-secret.glsl"));
    std::fs::create_dir_all(root.join("lib")).unwrap();
    std::fs::write(root.join("inside.glsl"), "const float gain = 1.0;").unwrap();
    std::fs::write(&secret, "const float gain = 2.0;").unwrap();
    std::os::unix::fs::symlink(&secret, root.join("link.glsl")).unwrap();
    std::os::unix::fs::symlink(folder.path(), root.join("up")).unwrap();

    let check = |loader: Arc<dyn Loader>, path: &str| {
        Compiler::default().with_loader(loader).check(&shader(&format!("#include <{path}>"), "x = gain * a;"))
    };
    let open = Arc::new(FileLoader::new([&root]));
    let confined = Arc::new(FileLoader::new([&root]).confine_to([&root]));
    for inside in ["inside.glsl", "lib/../inside.glsl", "up/root/inside.glsl"] {
        check(confined.clone(), inside).unwrap();
    }
    for outside in [
        "../root-secret.glsl",
        "..\\root-secret.glsl",
        "link.glsl",
        "up/root-secret.glsl",
        secret.to_str().unwrap(),
    ] {
        check(open.clone(), outside).unwrap();
        assert_eq!(codes(check(confined.clone(), outside)), ["E0140"], "{outside}");
    }
    let message =
        |path: &str| check(confined.clone(), path).unwrap_err().diagnostics()[0].message.replace(path, "");
    assert_eq!(message("../root-secret.glsl"), message("../absent.glsl"));
    assert_eq!(codes(check(Arc::new(NoIncludes), "inside.glsl")), ["E0140"]);
}

#[test]
fn a_failure_inside_is_an_error_that_names_the_pass_and_the_file() {
    struct Broken;
    impl Loader for Broken {
        fn load(&self, _: &Include<'_>) -> std::io::Result<SourceText> {
            panic!("the disk is on fire")
        }
    }
    let error =
        Compiler::default().with_loader(Arc::new(Broken)).check(&shader("#include <b>", "")).unwrap_err();
    assert_eq!(error.kind(), glkiln::ErrorKind::Internal);
    assert!(["`parse`", "a.frag", "on fire"].iter().all(|part| error.to_string().contains(part)), "{error}");
}
