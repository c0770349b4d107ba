//! What SPIR-V modules hold, read back word by word. `tests/drivers/run_spirv.py` validates and runs them.

use std::collections::BTreeSet;

use glkiln::{Optimization, OutputOptions, Source, Target, VulkanVersion};
use spirv::{Capability, Decoration, Op};

struct Module {
    version: u32,
    instructions: Vec<(Op, Vec<u32>)>,
}

fn compile(name: &str, text: &str, adjust: impl FnOnce(&mut OutputOptions)) -> Result<Module, String> {
    let mut options = OutputOptions::new(Target::Spirv);
    options.optimization = Optimization::Off;
    options.missing_bindings = glkiln::MissingBindings::Assign;
    adjust(&mut options);
    let source = Source::new(name, format!("#version 450\n{text}"));
    let output = glkiln::compile(&[source], &options).map_err(|error| error.to_string())?;
    let words = output.shaders()[0].words().unwrap();
    let (mut rest, mut instructions) = (&words[5..], Vec::new());
    while let Some(first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
        instructions.push((Op::from_u32(first & 0xffff).unwrap(), instruction[1..].to_vec()));
    }
    Ok(Module { version: words[1], instructions })
}

fn module(name: &str, text: &str) -> Module {
    compile(name, text, |_| {}).unwrap()
}

fn text(words: &[u32]) -> String {
    String::from_utf8(
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0).collect(),
    )
    .unwrap()
}

impl Module {
    fn all(&self, wanted: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions.iter().filter(move |(op, _)| *op == wanted).map(|(_, operands)| &operands[..])
    }

    fn capabilities(&self) -> BTreeSet<Capability> {
        self.all(Op::Capability).map(|operands| Capability::from_u32(operands[0]).unwrap()).collect()
    }

    /// The values of a decoration on members, in the order written.
    fn member_values(&self, decoration: Decoration) -> Vec<u32> {
        self.all(Op::MemberDecorate).filter(|it| it[2] == decoration as u32).map(|it| it[3]).collect()
    }

    /// The instructions whose results have a decoration.
    fn decorated(&self, decoration: Decoration) -> Vec<Op> {
        let ids: Vec<u32> =
            self.all(Op::Decorate).filter(|it| it[1] == decoration as u32).map(|it| it[0]).collect();
        let code = self.instructions.iter().skip_while(|(op, _)| *op != Op::Function);
        code.filter(|(op, it)| *op != Op::Store && it.get(1).is_some_and(|id| ids.contains(id)))
            .map(|(op, _)| *op)
            .collect()
    }
}

#[test]
fn each_vulkan_version_has_its_spirv_version_and_its_storage_buffers() {
    use VulkanVersion::*;
    for (vulkan, version, listed) in
        [(V1_0, 0x1_0000, 0), (V1_1, 0x1_0300, 0), (V1_2, 0x1_0500, 1), (V1_3, 0x1_0600, 1)]
    {
        let source = "buffer B { float x; }; void main() { x = 1.0; }";
        let module = compile("a.comp", source, |options| options.vulkan_version = vulkan).unwrap();
        assert_eq!(module.version, version);
        assert_eq!(
            module.all(Op::Decorate).any(|it| it[1] == Decoration::BufferBlock as u32),
            vulkan == V1_0
        );
        assert_eq!(module.all(Op::EntryPoint).next().unwrap().len(), 4 + listed);
    }
}

#[test]
fn members_lie_where_each_packing_puts_them() {
    let expected = [
        ("std140", [0, 16, 28, 32, 64, 96], 16),
        ("std430", [0, 16, 28, 32, 40, 56], 8),
        ("scalar", [0, 4, 16, 20, 28, 44], 8),
    ];
    for (packing, offsets, stride) in expected {
        let block = format!(
            "layout({packing}) buffer B {{ float a; vec3 b; bool c; float d[2]; mat2 e; float f; }};"
        );
        let module = module(
            "a.comp",
            &format!("#extension GL_EXT_scalar_block_layout : require\n{block} void main() {{}}"),
        );
        assert_eq!(module.member_values(Decoration::Offset), offsets, "{packing}");
        assert_eq!(module.member_values(Decoration::MatrixStride), [stride], "{packing}");
    }
}

#[test]
fn only_capabilities_in_use_are_declared() {
    use Capability::*;
    let uncalled = "double never(double x) { return x; } void main() { gl_Position = gl_in[0].gl_Position; }";
    assert_eq!(
        module("a.tese", &format!("layout(quads) in; {uncalled}")).capabilities(),
        [Tessellation].into()
    );

    let narrow = "#extension GL_EXT_shader_16bit_storage : require\nbuffer B { uint16_t a, b; int c; };";
    let stored = module(
        "a.comp",
        &format!("{narrow} void main() {{ c = int(a); b = uint16_t(c); a = uint16_t(1); }}"),
    );
    assert_eq!(stored.capabilities(), [Shader, StorageBuffer16BitAccess].into());
    let arithmetic = "#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require\n";
    let computed = module("a.comp", &format!("{arithmetic}{narrow} void main() {{ c = int(a < b); }}"));
    assert_eq!(computed.capabilities(), [Shader, Int16, StorageBuffer16BitAccess].into());
}

#[test]
fn decorations_reach_the_operations_that_need_them() {
    let inputs = "layout(location = 0) in vec4 a; layout(location = 1) in mediump vec4 b; layout(location = 0) out vec4 c;";
    let precise =
        module("a.frag", &format!("{inputs} void main() {{ precise vec4 p = a * a + a; c = p - a; }}"));
    assert_eq!(precise.decorated(Decoration::NoContraction), [Op::FMul, Op::FAdd]);
    let relaxed = module("a.frag", &format!("{inputs} void main() {{ c = b * b + a; }}"));
    assert_eq!(relaxed.decorated(Decoration::RelaxedPrecision), [Op::Load, Op::Load, Op::FMul]);

    let indexed = "#extension GL_EXT_nonuniform_qualifier : require
        uniform texture2D maps[]; uniform sampler state; layout(location = 0) flat in int i; layout(location = 0) out vec4 c;
        vec4 tap(texture2D map) { return texture(sampler2D(map, state), vec2(0.5)); }
        void main() { c = tap(maps[nonuniformEXT(i)]); }";
    assert_eq!(
        module("a.frag", indexed).decorated(Decoration::NonUniform),
        [Op::AccessChain, Op::Load, Op::SampledImage]
    );
}

#[test]
fn names_are_kept_lines_are_added_and_both_are_stripped() {
    let source = "layout(location = 0) out vec4 color; // é\nvoid main() {\n    color = vec4(1.0);\n}\n";
    let plain = module("a.frag", source);
    assert_eq!(plain.all(Op::Name).map(|it| text(&it[1..])).collect::<Vec<String>>(), ["color", "main"]);
    assert_eq!(plain.all(Op::Line).count(), 0);

    let debugged = compile("a.frag", source, |options| options.debug_info = true).unwrap();
    assert_eq!(text(&debugged.all(Op::String).next().unwrap()[1..]), "a.frag");
    assert_eq!(text(&debugged.all(Op::Source).next().unwrap()[3..]), format!("#version 450\n{source}"));
    assert_eq!(debugged.all(Op::Line).map(|it| [it[1], it[2]]).collect::<Vec<[u32; 2]>>(), [[4, 5]]);

    let stripped =
        compile("a.frag", source, |options| (options.debug_info, options.strip) = (true, true)).unwrap();
    assert!([Op::Name, Op::String, Op::Source, Op::Line].iter().all(|op| stripped.all(*op).count() == 0));
}

#[test]
fn a_long_source_is_continued_between_characters() {
    let source = format!("// {}\nvoid main() {{}}", "語".repeat(200_000));
    let module = compile("a.comp", &source, |options| options.debug_info = true).unwrap();
    let pieces =
        module.all(Op::Source).map(|it| text(&it[3..])).chain(module.all(Op::SourceContinued).map(text));
    assert_eq!(pieces.collect::<String>(), format!("#version 450\n{source}"));
}

#[test]
fn a_long_chain_of_else_if_stays_shallow() {
    let chain: String = (0..2000).map(|case| format!("if (x == {case}) x = 7; else ")).collect();
    let module = module("a.comp", &format!("buffer B {{ int x; }}; void main() {{ {chain} x = 1; }}"));
    let (mut open, mut deepest) = (Vec::new(), 0);
    for (op, operands) in &module.instructions {
        match op {
            Op::SelectionMerge => open.push(operands[0]),
            Op::Label => open.retain(|merge| *merge != operands[0]),
            _ => deepest = deepest.max(open.len()),
        }
    }
    assert_eq!((deepest, module.all(Op::IEqual).count()), (33, 2000));
}

#[test]
fn a_large_array_is_copied_by_a_loop() {
    let module =
        module("a.comp", "buffer B { float x[1000000], y[1000000]; }; void main() { if (x != y) x = y; }");
    assert!(module.instructions.len() < 300, "{} instructions", module.instructions.len());
}

#[test]
fn what_spirv_cannot_hold_is_refused() {
    let members: String = (0..16384).map(|index| format!("float m{index};")).collect();
    let error =
        compile("a.comp", &format!("buffer B {{ {members} }}; void main() {{}}"), |_| {}).err().unwrap();
    assert!(error.contains("SPIR-V allows 16383 members in a struct, and this has 16384"), "{error}");
}
