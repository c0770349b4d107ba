//! What holds of modules whatever the program. Their rules and errors are in `tests/cases/modules`.

use std::sync::Arc;

use glkiln::{Compiler, Error, InputOptions, MemoryLoader, OutputOptions, Source, SourceText, Target};

fn compile(
    text: &str,
    modules: &[(String, String)],
    input: InputOptions,
    target: Target,
) -> Result<Vec<Vec<u8>>, Error> {
    let mut loader = MemoryLoader::default();
    modules.iter().for_each(|(name, text)| loader.insert(SourceText::new(format!("{name}.glsl"), &**text)));
    let mut options = OutputOptions::new(target);
    options.reflect = true;
    let output = Compiler::new(input)
        .with_loader(Arc::new(loader))
        .compile(&[Source::new("a.glsl", format!("#version 450\n{text}"))], &options)?;
    Ok(output.shaders().iter().map(|shader| shader.bytes().to_vec()).collect())
}

const STAGES: &str = "#pragma stage(vertex)
    in vec2 uv;
    void main() { gl_Position = vec4(uv, 0, 1); }
    #pragma stage(fragment)
    out vec4 color;
    void main() { color = shade(); }\n";

#[test]
fn a_material_gives_the_code_of_one_file_in_any_order_of_imports() {
    let modules = [
        (
            "surface",
            format!("virtual const int taps = 1; virtual vec4 shade() {{ return vec4(taps); }}\n{STAGES}"),
        ),
        ("bark", "uniform sampler2D bark;".to_owned()),
        ("moss", "uniform sampler2D moss;".to_owned()),
    ]
    .map(|(name, text)| (name.to_owned(), text));
    let shade = "vec4 shade() { return texture(bark, uv) + texture(moss, uv * taps); }";
    let whole =
        format!("uniform sampler2D bark; uniform sampler2D moss; const int taps = 3; {shade}\n{STAGES}");
    for target in Target::all() {
        let expected = compile(&whole, &[], InputOptions::default(), target).unwrap();
        for imports in
            ["import surface; import bark; import moss;", "import moss; import bark; import surface;"]
        {
            let material = format!("{imports} override const int taps = 3; override {shade}");
            assert_eq!(
                compile(&material, &modules, InputOptions::default(), target).unwrap(),
                expected,
                "{target}"
            );
        }
    }
}

/// Each layer has two modules that both import the layer below, so there are 2^500 paths to the last.
fn diamonds() -> Vec<(String, String)> {
    let mut modules = vec![
        ("left0".into(), format!("virtual vec4 shade() {{ return vec4(0); }}\n{STAGES}")),
        ("right0".into(), String::new()),
    ];
    for layer in 1..=500 {
        let imports = format!("import left{0}; import right{0}; private const float step = 1.0;", layer - 1);
        modules.push((
            format!("left{layer}"),
            format!("{imports} override vec4 shade() {{ return super() + step; }}"),
        ));
        modules.push((format!("right{layer}"), imports));
    }
    modules
}

#[test]
fn a_thousand_modules_in_diamonds_are_each_read_once() {
    let code = compile("import left500;", &diamonds(), InputOptions::default(), Target::Glsl330).unwrap();
    assert!(String::from_utf8_lossy(&code[1]).contains("vec4(500.0)"));
}

#[test]
fn the_limit_on_source_covers_modules() {
    let mut input = InputOptions::default();
    input.limits.source_bytes = 100_000;
    let error = compile("import left500;", &diamonds(), input, Target::Glsl330).unwrap_err();
    assert!(error.to_string().contains("larger than 100000 bytes"), "{error}");
}
