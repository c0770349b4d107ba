//! Finds the names that sources mention, and their specialisation constants, in every preprocessor branch.
//!
//! Which axes are macros must be known before anything is preprocessed, so this reads the bare text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Search;
use crate::source::{Include, Loader, SourceText};

/// The files that `sources` might include under any macros, after `sources` themselves.
pub(super) fn reachable_files(sources: &[SourceText], loader: &Search, most: usize) -> Vec<SourceText> {
    let mut files = sources.to_vec();
    let mut seen: FxHashSet<_> = files.iter().map(|file| file.name.clone()).collect();
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| next < most).cloned() {
        for rest in
            file.text.match_indices("include").map(|(at, word)| file.text[at + word.len()..].trim_start())
        {
            let system = rest.starts_with('<');
            let path = rest.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>', '\n']).next());
            // One that cannot be loaded is the preprocessor's to report, if its branch is taken.
            let found = path.and_then(|path| {
                loader
                    .load(&Include {
                        path: &path.replace('\\', "/"),
                        from: &file.name,
                        system,
                        most_bytes: usize::MAX,
                    })
                    .ok()
            });
            files.extend(found.filter(|found| seen.insert(found.name.clone())));
        }
        next += 1;
    }
    files
}

#[derive(Default)]
pub(super) struct Mentions<'a> {
    pub names: FxHashSet<&'a str>,
    /// The names whose value is used, and not only whether they are defined.
    pub valued: FxHashSet<&'a str>,
    pub constants: FxHashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn of(files: &'a [SourceText]) -> Mentions<'a> {
        let tokens: Vec<&str> = files.iter().flat_map(|file| tokens(&file.text).chain(["\n"])).collect();
        let mut mentions = Mentions::default();
        mentions.names.extend(tokens.iter().filter(|token| is_name(token)));
        let is_only_tested =
            |at: usize| matches!(tokens[..at], [.., "ifdef" | "ifndef" | "defined"] | [.., "defined", "("]);
        mentions.valued.extend((0..tokens.len()).filter(|at| !is_only_tested(*at)).map(|at| tokens[at]));

        // A macro may hold the qualifier alone, or the whole declaration with the name as a parameter.
        let mut macros = FxHashMap::default();
        let mut tokens_outside = Vec::new();
        for line in tokens.split(|token| *token == "\n") {
            let ["#", "define", name, body @ ..] = line else {
                tokens_outside.extend(line);
                continue;
            };
            if let Some(qualifier) = body.iter().position(|token| *token == "constant_id") {
                let declared = declared_name(&body[qualifier..], 1);
                let parameter =
                    declared.and_then(|name| arguments(body).position(|argument| argument == [name]));
                mentions.constants.extend(declared.filter(|_| parameter.is_none()));
                macros.insert(*name, parameter);
            }
        }
        let tokens: Vec<&str> = tokens_outside;
        for (at, token) in tokens.iter().enumerate() {
            mentions.constants.extend(match macros.get(token) {
                Some(Some(parameter)) => {
                    arguments(&tokens[at + 1..]).nth(*parameter).and_then(|name| name.first().copied())
                }
                Some(None) => declared_name(&tokens[at + 1..], 0),
                None if *token == "constant_id" => declared_name(&tokens[at..], 1),
                None => None,
            });
        }
        mentions
    }
}

/// More tokens than the head of any declaration has.
const LOOKAHEAD: usize = 128;

/// The name before the declaration's `=`. The tokens start inside `depth` parentheses.
fn declared_name<'a>(tokens: &[&'a str], mut depth: i32) -> Option<&'a str> {
    let mut name = None;
    for &token in tokens.iter().take(LOOKAHEAD) {
        match token {
            "(" => depth += 1,
            ")" => depth -= 1,
            "=" if depth == 0 => return name,
            ";" | "{" => return None,
            _ if depth == 0 && is_name(token) => name = Some(token),
            _ => {}
        }
    }
    None
}

/// The tokens between the commas of a list that opens at the first token.
fn arguments<'t, 'a>(tokens: &'t [&'a str]) -> impl Iterator<Item = &'t [&'a str]> {
    let inside = tokens.strip_prefix(&["("]).unwrap_or_default();
    let end = inside.iter().take(LOOKAHEAD).take_while(|token| **token != ")").count();
    inside[..end].split(|token| *token == ",")
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Words, line ends and single marks, without comments.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start_matches([' ', '\t', '\r']);
            if let Some(rest) = text.strip_prefix("//") {
                text = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
            } else if let Some(rest) = text.strip_prefix("/*") {
                text = rest.split_once("*/").map_or("", |(_, rest)| rest);
            } else if let Some(rest) = text.strip_prefix("\\\n").or_else(|| text.strip_prefix("\\\r\n")) {
                text = rest;
            } else {
                let word =
                    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
                let token;
                (token, text) = text.split_at(word.max(text.chars().next()?.len_utf8()));
                return Some(token);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn constants(text: &str) -> String {
        Mentions::of(&[SourceText::new("a", text)]).constants.iter().sorted().join(" ")
    }

    #[test]
    fn finds_constants_in_every_branch() {
        let text = "#if 0\nlayout(constant_id = (1 + 2)) const highp int a = b;\n#else\n\
                    const layout(constant_id=4)\nbool /* c */ d = true;\n#endif\n\
                    // layout(constant_id = 5) const int e = 1;\nconst int f = 2;";
        assert_eq!(constants(text), "a d");
    }

    #[test]
    fn sees_through_macros() {
        let qualifier =
            "#define SPEC(n) layout(constant_id = n)\nint plain = 1;\nSPEC(0) const bool fog = true;";
        assert_eq!(constants(qualifier), "fog");
        let whole =
            "#define OPTION(id, name) \\\n layout(constant_id = id) const bool name = false\nOPTION(3, rim);";
        assert_eq!(constants(whole), "rim");
    }
}
