//! Finds `import`, `virtual`, `override`, `private` and `::` among a file's tokens.
//!
//! They are keywords only where a name could not stand, so a shader may still call a variable `override`.

use std::ops::Range;

use itertools::Itertools;

use super::Section;
use super::token::{Meaning, Token, Tokens, kind};
use crate::ast::Modifiers;
use crate::source::{Interner, Name, Span};

/// `import lighting.pbr;`
pub(super) struct Import {
    /// With `/` between its parts.
    pub path: String,
    pub place: Span,
}

#[derive(Default)]
pub(super) struct ModuleWords {
    /// From `import` to its `;`.
    imports: Vec<Range<usize>>,
    /// Each with its token, and the first token of its declaration.
    modifiers: Vec<(usize, usize, Modifiers)>,
}

fn is_word(tokens: &Tokens, at: usize) -> bool {
    tokens.kinds.get(at).is_some_and(|found| *found != kind::LITERAL && !tokens.values[at].name.is_none())
}

impl ModuleWords {
    pub fn find(section: &Section, names: &Interner) -> ModuleWords {
        let (tokens, mut found) = (&section.tokens, ModuleWords::default());
        let (import, modifiers) =
            (names.find("import"), Modifiers::WORDS.map(|(word, it)| (names.find(word), it)));
        if import.is_none() && modifiers.iter().all(|(name, _)| name.is_none()) {
            return found;
        }
        let kind_at = |at: usize| tokens.kinds.get(at).copied().unwrap_or(0);
        let modifier_at = |at: usize| {
            let name = Some(tokens.values.get(at)?.name);
            modifiers.iter().find(|row| row.0 == name && kind_at(at) == kind::NAME).map(|row| row.1)
        };
        let mut structs: Vec<Name> = Vec::new();
        // The first token of the declaration, while no more than qualifiers have followed it.
        let (mut depth, mut start) = (0usize, Some(0));
        for (at, Token { name, .. }) in tokens.values.iter().enumerate() {
            let is_candidate = Some(*name) == import || modifier_at(at).is_some();
            match (kind_at(at), start) {
                (b'{' | b'(', _) => depth += 1,
                (b')', _) => depth = depth.saturating_sub(1),
                (b'}', _) => {
                    depth = depth.saturating_sub(1);
                    start = (depth == 0).then_some(at + 1);
                }
                _ if depth > 0 => {}
                (b';', _) => start = Some(at + 1),
                (kind::QUALIFIER | kind::PRECISION_QUALIFIER | kind::LAYOUT, _) => {}
                (kind::NAME, _) if is_candidate && at > 0 && kind_at(at - 1) == kind::STRUCT => {
                    structs.push(*name)
                }
                (kind::NAME, Some(first)) if is_candidate => {
                    let is_type =
                        structs.contains(name) && kind_at(at + 1) == kind::NAME && kind_at(at + 2) != b'.';
                    match modifier_at(at) {
                        _ if is_type || !is_word(tokens, at + 1) => start = None,
                        Some(modifier) => found.modifiers.push((at, first, modifier)),
                        None => {
                            let last = (at + 1..)
                                .step_by(2)
                                .find(|part| kind_at(part + 1) != b'.' || !is_word(tokens, part + 2));
                            let end = last.filter(|last| first == at && kind_at(last + 1) == b';');
                            found.imports.extend(end.map(|last| at..last + 2));
                            start = None;
                        }
                    }
                }
                _ => start = None,
            }
        }
        found
    }

    pub fn has_imports(&self) -> bool {
        !self.imports.is_empty()
    }

    pub fn has_modifiers(&self) -> bool {
        !self.modifiers.is_empty()
    }

    pub fn imports<'a>(
        &'a self,
        section: &'a Section,
        ast: &'a crate::ast::Ast,
    ) -> impl Iterator<Item = Import> {
        self.imports.iter().map(|range| {
            let parts = (range.start + 1..range.end).step_by(2);
            let [first, last] =
                [range.start + 1, range.end - 2].map(|at| ast.sources.outermost(section.sites[at]));
            let place = if first.file == last.file && first.start <= last.end {
                Span { end: last.end, ..first }
            } else {
                first
            };
            Import { path: parts.map(|at| &ast.names[section.tokens.values[at].name]).join("/"), place }
        })
    }

    /// Adds the tokens of `from`, from `first` on, as the grammar wants them: with no imports, with each modifier
    /// at the start of its declaration, and with `pbr::shade` as one name.
    pub fn copy(&self, from: &Section, first: usize, to: &mut Section, names: &mut Interner) {
        let tokens = &from.tokens;
        let mut imports = self.imports.iter().filter(|range| range.start >= first).peekable();
        let mut modifiers = self.modifiers.iter().filter(|modifier| modifier.1 >= first).peekable();
        let mut changes = from.extension_changes.iter().peekable();
        let mut moved = Vec::new();
        to.set_extensions(Default::default());
        let mut at = first;
        while at < tokens.kinds.len() {
            while let Some((_, extensions)) = changes.next_if(|change| change.0 as usize <= at) {
                to.set_extensions(*extensions);
            }
            while let Some(&(token, _, modifier)) = modifiers.next_if(|modifier| modifier.1 <= at) {
                to.push(
                    kind::MODIFIER,
                    Token { meaning: Meaning::Modifier(modifier), ..tokens.values[token] },
                    from.sites[token],
                );
                moved.push(token);
            }
            if let Some(import) = imports.next_if(|import| import.start <= at) {
                at = import.end;
                continue;
            }
            if moved.first() == Some(&at) {
                moved.remove(0);
            } else if is_word(tokens, at) && tokens.kinds[at + 1..].starts_with(b"::n") {
                let text =
                    format!("{}::{}", &names[tokens.values[at].name], &names[tokens.values[at + 3].name]);
                at += 3;
                to.push(
                    kind::NAME,
                    Token { name: names.intern(&text), meaning: Meaning::None },
                    from.sites[at],
                );
            } else {
                to.push(tokens.kinds[at], tokens.values[at], from.sites[at]);
            }
            at += 1;
        }
    }
}

impl super::Preprocessor<'_> {
    /// Whether a word is in an import's path or before `::`, where a reserved word such as `common` is a name.
    pub(super) fn names_module(&self, word: super::Lexeme) -> bool {
        let rest = self.ast.sources.file(word.site.span.file).text.get(word.site.span.end as usize..);
        if rest.is_some_and(|rest| rest.starts_with("::")) {
            return true;
        }
        let Tokens { kinds, values } = &self.section.tokens;
        let before = (0..kinds.len()).rev().step_by(2).take(64).find(|at| kinds[*at] != b'.');
        before.is_some_and(|at| &self.ast.names[values[at].name] == "import")
    }
}
