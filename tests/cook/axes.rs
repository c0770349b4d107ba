//! Whether an axis is a macro or a specialisation constant.

use glkiln::cook::{Index, Value};
use glkiln::{Stage, Target};

use crate::common::Project;

fn project(options: &str, name: &str, text: &str) -> Project {
    let manifest = format!("targets = [\"glsl450\"]\n[programs.a]\nsources = [\"{name}\"]\n{options}");
    Project::new([("kiln.toml", &*manifest), (name, &*format!("#version 450\n{text}"))])
}

/// A fragment shader that writes `value`.
fn shader(declarations: &str, value: &str) -> String {
    format!(
        "{declarations}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4({value}); }}\n"
    )
}

#[track_caller]
fn assert_gives(project: &Project, values: &[(&str, Value)], stage: Stage, expected: &str) {
    let index = Index::load(project.path("cooked")).unwrap();
    let path = index.find("a", values, Target::Glsl450).unwrap().path(stage).unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains(expected), "{values:?} gave:\n{text}");
}

#[test]
fn a_declaration_counts_only_where_it_is_read() {
    let text = "#ifdef VULKAN\nlayout(constant_id = 0) const int TAPS = 1;\n#elif !defined(TAPS)\n#define TAPS 1\n#endif";
    for dialect in ["opengl", "vulkan"] {
        let options = format!("dialect = \"{dialect}\"\nvariants = {{ TAPS = [2, 3] }}");
        let project = project(&options, "a.frag", &shader(text, "TAPS"));
        project.run("cook").exits(0);
        assert_gives(&project, &[("TAPS", 2.into())], Stage::Fragment, "vec4(2.0)");
        assert_gives(&project, &[("TAPS", 3.into())], Stage::Fragment, "vec4(3.0)");
    }
}

#[test]
fn macros_may_declare_a_constant_and_make_its_name() {
    let text = "#define ID(n) layout(constant_id = n)\n#define OPTION(n, name) ID(n) const bool use_##name = false\n\
                OPTION(0, fog);";
    let options = "dialect = \"vulkan\"\nvariants = { use_fog = [false, true] }";
    let project = project(options, "a.frag", &shader(text, "use_fog ? 2 : 3"));
    project.run("cook").exits(0);
    assert_gives(&project, &[("use_fog", true.into())], Stage::Fragment, "vec4(2.0)");
    assert_gives(&project, &[("use_fog", false.into())], Stage::Fragment, "vec4(3.0)");
}

#[test]
fn another_axis_may_decide() {
    // As a float constant the level divides exactly, and as a macro it is an integer.
    for (test, exact) in [("FINE", 1), ("!FINE", 0)] {
        let text = format!("#if {test}\nlayout(constant_id = 0) const float level = 1.0;\n#endif");
        let options = "dialect = \"vulkan\"\nvariants = { level = [2, 4], FINE = [0, 1] }";
        let project = project(options, "a.frag", &shader(&text, "5 / level"));
        project.run("cook").exits(0);
        for (fine, level, value) in
            [(exact, 2, "2.5"), (exact, 4, "1.25"), (1 - exact, 2, "2.0"), (1 - exact, 4, "1.0")]
        {
            let values = [("level", level.into()), ("FINE", fine.into())];
            assert_gives(&project, &values, Stage::Fragment, &format!("vec4({value})"));
        }
        project.run("cook").exits(0).says(" 0 compiled");
    }
}

#[test]
fn a_work_group_size_is_an_axis() {
    let options = "dialect = \"vulkan\"\nvariants = { local_size_x = [32, 64], OPEN = [1] }";
    for test in ["1", "OPEN"] {
        let text = format!("#if {test} || OPEN\nlayout(local_size_x_id = 0) in;\n#endif\nvoid main() {{}}\n");
        let project = project(options, "a.comp", &text);
        project.run("cook").exits(0);
        for size in [32, 64] {
            let values = [("local_size_x", size.into()), ("OPEN", 1.into())];
            assert_gives(&project, &values, Stage::Compute, &format!("local_size_x = {size}"));
        }
    }
}

#[test]
fn an_axis_that_one_stage_would_ignore_is_refused() {
    let text = "#pragma stage(vertex)\nlayout(constant_id = 0) const int N = 1;\nvoid main() { gl_Position = vec4(N); }\n\
                #pragma stage(fragment)\n";
    let text = text.to_owned() + &shader("#ifndef N\n#define N 1\n#endif", "N");
    project("variants = { N = [2, 3] }", "a.glsl", &text).run("cook").exits(1).says("E0908");
}
