//! What the GLSL emitter prints must read back as the same program.

#![cfg(feature = "cli")]

mod common;

use common::{Project, read_tree, repository};
use glkiln::Reflection;

/// Compiles with these arguments, then compiles the output by itself, and compares the two.
#[track_caller]
fn prints_again(project: &Project, arguments: &str) {
    project.run(&format!("{arguments} -O0 -o first")).exits(0);
    let mut first = project.files("first");
    first.retain(|name, _| !name.ends_with(".json"));
    let files: Vec<String> = first.keys().map(|name| format!("first/{name}")).collect();
    let dialect = if arguments.contains("--dialect vulkan") { "vulkan" } else { "opengl" };
    project.run(&format!("compile {} -O0 --dialect {dialect} -o second", files.join(" "))).exits(0);
    for name in first.keys() {
        assert_eq!(
            project.read(&format!("first/{name}")),
            project.read(&format!("second/{name}")),
            "{arguments}"
        );
    }
}

#[test]
fn cases_print_again_unchanged() {
    let cases = ["emit", "names"].map(|area| read_tree(&repository().join("tests/cases").join(area)));
    for bytes in cases.into_iter().flat_map(|files| files.into_values()) {
        let text = format!("\n{}", String::from_utf8(bytes).unwrap());
        let sections =
            text.split("\n//// ").skip(1).map(|section| section.split_once('\n').unwrap_or((section, "")));
        let (commands, files): (Vec<_>, Vec<_>) =
            sections.partition(|(title, _)| title.starts_with("glkiln "));
        let arguments = commands[0].0.trim_start_matches("glkiln ");
        let plain = arguments
            .split(' ')
            .filter(|word| !["-O0", "--minify", "--line-directives", "-o", "out0"].contains(word));
        prints_again(&Project::new(files), &plain.collect::<Vec<&str>>().join(" "));
    }
}

#[test]
fn shaders_print_again_unchanged() {
    let everywhere = &["essl100", "essl300", "glsl120", "glsl450"][..];
    let programs = [
        ("shaders/lit.vert shaders/lit.frag -DSKINNED -DNORMAL_MAP -DSHADOWS", everywhere),
        ("shaders/skinned.glsl", everywhere),
        ("shaders/tonemap.glsl", everywhere),
        ("shaders/terrain.glsl", &["essl320", "glsl410"]),
        ("shaders/particles.comp", &["essl310", "glsl430"]),
    ];
    for (sources, targets) in programs {
        for target in targets {
            let project = Project::new([]);
            project.add_shaders();
            prints_again(&project, &format!("compile {sources} --target {target} --reflect"));
        }
    }
}

fn compile(body: &str, flags: &str) -> String {
    let project = Project::new([("a.comp", body)]);
    project.run(&format!("compile a.comp -w {flags}")).exits(0).text()
}

fn storing(ty: &str, values: &[String]) -> String {
    let stores: String =
        values.iter().enumerate().map(|(index, value)| format!("o[{index}] = {value};\n")).collect();
    format!(
        "#version 450\nlayout(local_size_x = 1) in;\nbuffer B {{ {ty} o[]; }};\nvoid main() {{\n{stores}}}\n"
    )
}

#[test]
fn floats_keep_their_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    let scaled = |random: &mut fastrand::Rng| (random.f32() * 1000.0).round() / 8.0;
    let mut values: Vec<f32> = (0..300).map(|_| scaled(&mut random)).collect();
    values.extend((0..1000).map(|_| f32::from_bits(random.u32(..))).filter(|value| value.is_finite()));
    values.extend([f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1), f32::from_bits(0x15ae_43fd), 1e7, 1e16]);
    let source =
        storing("float", &values.iter().map(|value| format!("{:e}", f64::from(*value))).collect::<Vec<_>>());
    for flags in ["-O0", "-O0 --minify"] {
        let text = compile(&source, flags).replace(' ', "");
        let literals = text.split("]=").skip(1).map(|rest| &rest[..rest.find(';').unwrap()]);
        let read: Vec<u32> =
            literals.map(|literal| (literal.parse::<f64>().unwrap() as f32).to_bits()).collect();
        assert_eq!(read, values.iter().map(|value| value.to_bits()).collect::<Vec<u32>>());
    }
}

/// An integer expression with every operation in parentheses, and its value.
fn random_expression(random: &mut fastrand::Rng, depth: u32) -> (String, i32) {
    if depth == 0 {
        let value = random.i32(0..50);
        return (value.to_string(), value);
    }
    let mut operand = || {
        let depth = random.u32(..depth);
        random_expression(random, depth)
    };
    let ((a, x), (b, y), (c, z)) = (operand(), operand(), operand());
    match random.u32(..12) {
        0 => (format!("({a} + {b})"), x.wrapping_add(y)),
        1 => (format!("({a} - {b})"), x.wrapping_sub(y)),
        2 => (format!("({a} * {b})"), x.wrapping_mul(y)),
        3 => (format!("({a} & {b})"), x & y),
        4 => (format!("({a} | {b})"), x | y),
        5 => (format!("({a} ^ {b})"), x ^ y),
        6 => (format!("({a} >> ({b} & 3))"), x >> (y & 3)),
        7 => (format!("(-{a})"), x.wrapping_neg()),
        8 => (format!("(+{a})"), x),
        9 => (format!("(~{a})"), !x),
        10 => (format!("(({a} < {b}) ? {c} : {a})"), if x < y { z } else { x }),
        _ => (
            format!("int((({a} > {b}) || ({b} == {c})) && !({a} >= {c}))"),
            ((x > y || y == z) && x < z).into(),
        ),
    }
}

#[test]
fn expressions_keep_their_grouping() {
    let mut random = fastrand::Rng::with_seed(2);
    let (texts, values): (Vec<String>, Vec<i32>) =
        (0..300).map(|_| random_expression(&mut random, 5)).unzip();
    let expected = compile(&storing("int", &values.iter().map(i32::to_string).collect::<Vec<_>>()), "-O1");
    for flags in ["-O0", "-O0 --minify"] {
        let printed = compile(&storing("int", &texts), flags);
        assert!(printed.contains('?'), "nothing may be folded yet");
        assert_eq!(compile(&printed, "-O1"), expected);
    }
}

#[test]
fn reflection_reads_back() {
    let mut count = 0;
    for bytes in read_tree(&repository().join("snapshots/reflect")).into_values() {
        let snapshot = String::from_utf8(bytes).unwrap();
        for rest in snapshot.split(".json\n").skip(1) {
            let json = &rest[..rest.find("\n}").unwrap() + 2];
            assert_eq!(serde_json::from_str::<Reflection>(json).unwrap().to_json().trim_end(), json);
            count += 1;
        }
    }
    assert!(count > 0);
}
