//! Counts the operations and texture reads in GLSL text, in the same way for glkiln's output and glslopt's.
//!
//! An operation is an operator that computes, or a call of a built-in function. Plain assignment, constructors,
//! swizzles, indexing and the sign of a literal are free. The count starts at `main`. A call of one of the
//! shader's own functions costs one operation and all that its body costs. Each branch, and the body of each
//! loop, counts once.

use std::collections::HashMap;

use glkiln::Output;

use crate::inputs::Shader;
use crate::rust_peers;

/// Each before any that is the start of it.
const OPERATORS: [&str; 34] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "+", "-", "*", "/", "%", "<", ">", "&", "|", "^", "!", "~", "?",
];

#[derive(Clone, Copy, Default)]
struct Cost {
    operations: usize,
    reads: usize,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.operations += other.operations;
        self.reads += other.reads;
    }
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let mut rest = line.split("//").next().unwrap_or(line).trim();
        while !rest.is_empty() {
            let continues = |(at, letter): (usize, char)| {
                is_word(letter)
                    || is_number(rest)
                        && (letter == '.' || "+-".contains(letter) && rest[..at].ends_with('e'))
            };
            let word = rest.char_indices().take_while(|it| continues(*it)).count();
            let operator = OPERATORS.iter().find(|it| rest.starts_with(**it)).map_or(1, |it| it.len());
            let (token, after) = rest.split_at(if word > 0 { word } else { operator });
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    tokens
}

fn is_free(name: &str, structs: &[&str]) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == 'x');
    let words = ["if", "for", "while", "switch", "return", "layout", "bool", "int", "uint", "float"];
    words.contains(&name) || ["vec", "ivec", "uvec", "bvec", "mat"].contains(&stem) || structs.contains(&name)
}

/// Both optimisers write a function before those that call it. Of overloads, the last is taken.
fn cost(text: &str) -> Cost {
    let tokens = tokens(text);
    let (mut functions, mut structs) = (HashMap::<&str, Cost>::new(), Vec::new());
    let (mut globals, mut body) = (Cost::default(), Cost::default());
    let (mut name, mut depth, mut is_initializer) = ("", 0, false);
    for window in tokens.windows(3) {
        let [before, token, after] = [window[0], window[1], window[2]];
        let sum = if depth > 0 { &mut body } else { &mut globals };
        let follows_value =
            before.ends_with(|last| is_word(last) || ".)]".contains(last)) && before != "return";
        match token {
            _ if before == "struct" => structs.push(token),
            "=" | ";" if depth == 0 => is_initializer = token == "=",
            "{" => depth += 1,
            "}" if depth > 1 => depth -= 1,
            "}" => (_, depth, name) = (functions.insert(name, std::mem::take(&mut body)), 0, ""),
            "-" if !follows_value && is_number(after) => {}
            _ if OPERATORS.contains(&token) => sum.operations += 1,
            _ if after != "(" || !token.starts_with(is_word) || is_free(token, &structs) => {}
            _ if depth == 0 && !is_initializer => name = token,
            _ => {
                let is_lookup = ["texture", "texel", "shadow"].iter().any(|stem| token.starts_with(stem));
                let builtin = Cost { operations: 0, reads: usize::from(is_lookup && token != "textureSize") };
                *sum += functions.get(token).copied().unwrap_or(builtin);
                sum.operations += 1;
            }
        }
    }
    // The last brace has no token after it, so the last function is still open.
    globals += functions.get("main").copied().unwrap_or(body);
    globals
}

pub fn compare(shaders: &[&Shader], ours: &dyn Fn(&Shader) -> Option<Output>, details: bool) {
    let costs = |shader: &&Shader| {
        let theirs = rust_peers::glslopt(&rust_peers::glslopt_context(shader)?, shader)?;
        Some((shader.name.clone(), cost(ours(shader)?.shaders()[0].text()?), cost(&theirs)))
    };
    let mut costs: Vec<(String, Cost, Cost)> = shaders.iter().filter_map(costs).collect();
    let (mut ours, mut theirs) = (Cost::default(), Cost::default());
    for (_, own, other) in &costs {
        ours += *own;
        theirs += *other;
    }
    let more_reads = costs.iter().filter(|(_, ours, theirs)| ours.reads > theirs.reads).count();
    println!("| In {} optimised shaders | glkiln | glslopt |\n|---|--:|--:|", costs.len());
    println!("| Operations | {} | {} |", ours.operations, theirs.operations);
    println!("| Texture reads | {} | {} |", ours.reads, theirs.reads);
    println!("\nglkiln has more texture reads than glslopt in {more_reads} of them.\n");

    costs.sort_by_key(|(_, ours, theirs)| {
        (ours.reads <= theirs.reads, theirs.operations as i64 - ours.operations as i64)
    });
    for (name, ours, theirs) in costs.iter().take(if details { more_reads + 20 } else { more_reads }) {
        println!(
            "{name}: operations {} to {}, reads {} to {}",
            ours.operations, theirs.operations, ours.reads, theirs.reads
        );
    }
}
