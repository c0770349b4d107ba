//! The locations and bindings that the linker assigns, as reflection reports them.

use glkiln::{Compiler, Dialect, InputOptions, OutputOptions, Reflection, Source, Target};

fn reflect(target: Target, defines: &str, files: &[(&str, &str)]) -> Reflection {
    let (mut input, mut output) = (InputOptions::default(), OutputOptions::new(target));
    input.dialect = Some(Dialect::OpenGl);
    output.reflect = true;
    let source = |(name, text): &(&str, &str)| Source::new(*name, format!("#version 450\n{defines}\n{text}"));
    let compiled = Compiler::new(input).compile(&files.iter().map(source).collect::<Vec<_>>(), &output);
    compiled.unwrap_or_else(|error| panic!("{error}")).reflection().expect("it was asked for").clone()
}

fn bindings(reflection: &Reflection) -> Vec<(&str, Option<u32>)> {
    let blocks =
        reflection.blocks.iter().map(|it| (if it.gathered { "loose" } else { &*it.source_name }, &it.slot));
    let resources = reflection.resources.iter().map(|it| (&*it.source_name, &it.slot));
    let mut all: Vec<_> = blocks.chain(resources).map(|(name, slot)| (name, slot.binding)).collect();
    all.sort_unstable();
    all
}

const PROGRAM: [(&str, &str); 2] = [
    (
        "a.vert",
        "in vec4 position;
         layout(location = 2) in vec4 weights;
         in mat2 basis;
         layout(binding = 0) uniform Camera { mat4 view; };
         uniform sampler2D heights;
         uniform float scale;
         void main() {
             gl_Position = view * weights * scale + vec4(basis[0], basis[1]);
             #ifndef FLAT
             gl_Position += position * texture(heights, vec2(0.0));
             #endif
         }",
    ),
    (
        "a.frag",
        "layout(binding = 0) uniform sampler2D albedo;
         layout(binding = 0) uniform Camera { mat4 view; };
         uniform sampler2D masks[2];
         uniform sampler2D glow;
         out vec4 color;
         void main() {
             vec2 uv = view[0].xy;
             color = texture(albedo, uv) + texture(masks[1], uv) + texture(glow, uv);
         }",
    ),
];

#[test]
fn vulkan_has_one_range_of_bindings_for_every_kind() {
    let expected = [("Camera", 0), ("albedo", 2), ("glow", 4), ("heights", 1), ("loose", 5), ("masks", 3)];
    assert_eq!(bindings(&reflect(Target::Spirv, "", &PROGRAM)), expected.map(|(name, at)| (name, Some(at))));
}

#[test]
fn opengl_numbers_each_kind_apart_and_each_element_of_an_array() {
    let expected = [("Camera", 0), ("albedo", 0), ("glow", 4), ("heights", 1), ("masks", 2)];
    assert_eq!(
        bindings(&reflect(Target::SpirvGl, "", &PROGRAM)),
        expected.map(|(name, at)| (name, Some(at)))
    );
}

#[test]
fn a_variant_that_uses_less_keeps_its_slots() {
    let (full, flat) =
        (reflect(Target::Spirv, "", &PROGRAM), reflect(Target::Spirv, "#define FLAT", &PROGRAM));
    let mut expected = bindings(&full);
    expected.retain(|(name, _)| *name != "heights");
    assert_eq!(bindings(&flat), expected);
    for reflection in [full, flat] {
        // The matrix needs two locations, and only one is free below `weights`.
        let basis = reflection.inputs.iter().find(|input| input.source_name == "basis");
        assert_eq!(basis.and_then(|input| input.location), Some(3));
    }
}

#[test]
fn glsl_output_gets_no_slot_that_the_source_lacks() {
    let expected =
        [("Camera", Some(0)), ("albedo", Some(0)), ("glow", None), ("heights", None), ("masks", None)];
    assert_eq!(bindings(&reflect(Target::Glsl450, "", &PROGRAM)), expected);
}

#[test]
fn targets_that_share_an_optimisation_get_what_one_call_gives() {
    let varyings = [
        (
            "b.vert",
            "out vec2 unread; out float shade; void main() { unread = vec2(1); shade = gl_VertexID; }",
        ),
        (
            "b.frag",
            "in float shade; uniform float unused, gain; out vec4 c; void main() { c = vec4(shade * gain); }",
        ),
    ];
    let bound = [
        varyings[0],
        (
            "c.frag",
            "layout(binding = 1) uniform sampler2D unused, albedo; in float shade; out vec4 c;
             void main() { c = texture(albedo, vec2(shade)); }",
        ),
    ];
    let mut input = InputOptions::default();
    input.dialect = Some(Dialect::OpenGl);
    let compiler = Compiler::new(input);
    for files in [PROGRAM, varyings, bound] {
        let sources =
            files.map(|(name, text)| Source::new(name, format!("#version 450\n#define FLAT\n{text}")));
        let program = compiler.load(&sources).unwrap();
        for separable in [false, true] {
            for target in [Target::Spirv, Target::Glsl330, Target::SpirvGl, Target::Essl300] {
                let mut options = OutputOptions::new(target);
                (options.reflect, options.separable) = (true, separable);
                let [shared, alone] =
                    [program.compile(&options), compiler.compile(&sources, &options)].map(|output| {
                        let output = output.unwrap();
                        let code: Vec<_> =
                            output.shaders().iter().map(|shader| shader.bytes().to_vec()).collect();
                        (code, output.reflection().unwrap().to_json())
                    });
                assert_eq!(shared, alone, "{target}, separable: {separable}");
            }
        }
    }
}
