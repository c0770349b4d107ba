//! Damaged shaders get diagnostics, and never make the compiler fail inside.
//!
//! `ROUNDS` and `SEED` give a longer or another run, and `SHADERS` names another folder of shaders.

use std::path::Path;
use std::sync::Arc;

use glkiln::{Compiler, ErrorKind, FileLoader, OutputOptions, Source, Stage, Target};

const TARGETS: [Target; 7] =
    [Target::Source, Target::WebGl1, Target::WebGl2, Target::Spirv, Target::Wgsl, Target::Hlsl, Target::Msl];
const INSERTIONS: &str = "( ) [ ] { } , ; . ? : = += ++ - ! # ## \" \\ /* [] [2] .length() 0 -1 1u 1.5 4294967295 true é \
    void int vec3 mat4 sampler2D struct const in out uniform flat layout if else for do switch case return break \
    main gl_Position gl_FragCoord \n#if \n#else\n \n#endif\n \n#define \n#line \n#pragma";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Words and single characters.
fn pieces(text: &str) -> Vec<&str> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    text.as_bytes()
        .chunk_by(|a, b| in_word(a) && in_word(b))
        .map(|piece| str::from_utf8(piece).unwrap())
        .collect()
}

fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let (mut pieces, insertions) = (pieces(text), INSERTIONS.split(' ').collect::<Vec<&str>>());
    for _ in 0..random.usize(1..=2) {
        let visible: Vec<usize> = (0..pieces.len()).filter(|at| !pieces[*at].trim().is_empty()).collect();
        // The first change can delete all of a tiny shader.
        let [Some(&at), Some(&other)] = [(); 2].map(|()| random.choice(&visible)) else { break };
        match random.u8(..8) {
            0 => _ = pieces.drain(at..pieces.len().min(at + random.usize(1..20))),
            1 => pieces.insert(at, insertions[random.usize(..insertions.len())]),
            2 => pieces[at] = insertions[random.usize(..insertions.len())],
            3 => pieces.swap(at, other),
            // A piece of the same sort mostly keeps the syntax, and so reaches the later passes.
            _ => {
                let sort = |piece: &str| {
                    piece.starts_with(char::is_alphabetic) as u8
                        + 2 * piece.starts_with(char::is_numeric) as u8
                };
                pieces[at] =
                    pieces[other..].iter().find(|piece| sort(piece) == sort(pieces[at])).unwrap_or(&"");
            }
        }
    }
    pieces.concat()
}

#[test]
fn damaged_shaders_never_fail_inside() {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(std::env::var("SHADERS").as_deref().unwrap_or("shaders"));
    let mut shaders: Vec<(String, String)> = (folder.read_dir().unwrap().map(|entry| entry.unwrap().path()))
        .filter_map(|path| Some((path.to_str()?.to_owned(), std::fs::read_to_string(path).ok()?)))
        .filter(|(name, _)| name.ends_with(".glsl") || Stage::from_file_name(name).is_some())
        .filter(|(_, text)| text.contains("main"))
        .collect();
    shaders.sort();
    let compiler = Compiler::default().with_loader(Arc::new(FileLoader::default()));
    let (first, rounds) = (setting("SEED", 0), setting("ROUNDS", 250));
    let (mut compiled, mut failures) = (0, Vec::new());
    for seed in first..first + rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, text) = &shaders[random.usize(..shaders.len())];
        let (text, target) = (damage(text, &mut random), TARGETS[random.usize(..TARGETS.len())]);
        match compiler.compile(&[Source::new(name.as_str(), text.as_str())], &OutputOptions::new(target)) {
            Ok(_) => compiled += 1,
            Err(error) if error.kind() == ErrorKind::Shader => {
                assert!(error.to_string().contains("error["), "seed {seed}")
            }
            Err(error) => {
                let file_name = Path::new(name).file_name().unwrap().display();
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{file_name}"));
                std::fs::write(&kept, text).unwrap();
                failures.push(format!("{} for {target}: {}", kept.display(), error.diagnostics()[0].message));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(compiled >= rounds / 50, "only {compiled} of {rounds} reached the output");
}
