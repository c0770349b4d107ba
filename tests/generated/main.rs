//! What must hold of any program, tried on generated ones. `SEEDS=FIRST..END` picks others.

#[path = "../common/mod.rs"]
mod common;
mod generator;

use glkiln::{Compiler, Error, ErrorKind, Optimization, OutputOptions, Source, Target};

type Texts = [String; 2];

fn seeds() -> std::ops::Range<u64> {
    common::seeds(0..24)
}

fn generate(seed: u64, renamed: bool) -> Texts {
    let program = generator::generate(seed, renamed);
    [program.vertex, program.fragment]
}

fn sources([vertex, fragment]: &Texts) -> [Source; 2] {
    [Source::new("a.vert", vertex.as_str()), Source::new("a.frag", fragment.as_str())]
}

fn compile(texts: &Texts, options: &OutputOptions) -> Result<Texts, Error> {
    let output = glkiln::compile(&sources(texts), options)?;
    Ok([0, 1].map(|stage| output.shaders()[stage].text().expect("GLSL is text").to_owned()))
}

fn optimize(seed: u64, texts: &Texts) -> Texts {
    compile(texts, &OutputOptions::default()).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
}

#[test]
fn output_is_accepted_by_the_checker() {
    let mut accepted = 0;
    for seed in seeds() {
        let program = generate(seed, false);
        for (index, name) in ["glsl120", "glsl330", "essl100", "essl300"].into_iter().enumerate() {
            let mut options = OutputOptions::new(name.parse::<Target>().expect("a target"));
            options.reflect = true;
            match (seed + index as u64) % 3 {
                0 => options.optimization = Optimization::Off,
                level => options.minify = level == 1,
            }
            match compile(&program, &options) {
                Ok(output) => {
                    let checked = Compiler::default().load(&sources(&output));
                    checked.unwrap_or_else(|error| panic!("seed {seed} for {name}: {error}"));
                    accepted += 1;
                }
                Err(error) => {
                    let is_refusal =
                        error.kind() == ErrorKind::Shader && ["glsl120", "essl100"].contains(&name);
                    assert!(is_refusal, "seed {seed} for {name}: {error}");
                }
            }
        }
    }
    assert!(accepted > 2 * seeds().count(), "the older targets refused every program");
}

#[test]
fn a_second_optimisation_changes_nothing() {
    for seed in seeds() {
        let once = optimize(seed, &generate(seed, false));
        let twice = optimize(seed, &once);
        for (first, second) in
            once.iter().flat_map(|text| text.lines()).zip(twice.iter().flat_map(|text| text.lines()))
        {
            assert_eq!(first, second, "seed {seed}");
        }
    }
}

/// The text, without spaces and with `@` for each name that the generator chose or that came from one.
fn without_names(texts: &Texts) -> String {
    let is_name = |word: &str| {
        word.starts_with(['v', 'w']) && word[1..].starts_with(|next: char| next.is_ascii_digit())
    };
    let text = texts.concat();
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let ending = |word: &str| {
        word.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').to_owned()
    };
    words
        .map(|word| if is_name(word) { format!("@{}", ending(word)) } else { word.to_owned() })
        .collect::<String>()
        .split_whitespace()
        .collect()
}

#[test]
fn renaming_variables_changes_only_names() {
    for seed in seeds() {
        let [plain, renamed] = [false, true].map(|renamed| optimize(seed, &generate(seed, renamed)));
        assert_eq!(without_names(&plain), without_names(&renamed), "seed {seed}");
    }
}

/// A debug build verifies the tree after every pass. `tests/drivers/kernels.py` runs the output.
#[test]
fn kernels_compile_for_every_language() {
    for seed in seeds().step_by(8) {
        let kernel = generator::kernels::generate_kernel(seed);
        let text = kernel.text.replace("#include \"library.glsl\"", &kernel.library);
        let program = Compiler::default()
            .load_for(&[Source::new("a.comp", text)], Target::Spirv)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let is_portable = kernel.extra == generator::kernels::Extra::None;
        for target in [Target::Spirv, Target::Msl, Target::Hlsl, Target::Wgsl]
            .into_iter()
            .take(if is_portable { 4 } else { 2 })
        {
            let mut options = OutputOptions::new(target);
            options.vulkan_version = glkiln::VulkanVersion::V1_3;
            program.compile(&options).unwrap_or_else(|error| panic!("seed {seed} for {target}: {error}"));
        }
    }
}
