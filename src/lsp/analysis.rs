//! A resolved shader, and a place in it.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::text::word_around;
use crate::ast::{Ast, UnitId};
use crate::diagnostic::Diagnostic;
use crate::language::Language;
use crate::source::{FileId, Origin, Span};

pub(super) struct Analysis {
    pub ast: Ast,
    pub diagnostics: Vec<Diagnostic>,
}

/// A `#define`, in whatever branch of the preprocessor.
pub(super) struct MacroText<'a> {
    pub name: Span,
    /// The directive, with its continued lines.
    pub text: &'a str,
}

impl Analysis {
    pub fn reads(&self, path: &Path) -> bool {
        self.readings(path).next().is_some()
    }

    /// After a failure inside the compiler, nothing is known of what it read.
    pub fn may_depend_on(&self, path: &Path) -> bool {
        self.ast.sources.files.is_empty() || self.reads(path)
    }

    /// Each time that a file was read.
    pub fn readings(&self, path: &Path) -> impl Iterator<Item = FileId> {
        let files = (0..).map(FileId).zip(&self.ast.sources.files);
        files.filter(move |(_, file)| Path::new(&*file.name) == path).map(|(id, _)| id)
    }

    /// Where a token is spelled, which may be in the body of a macro.
    pub fn span(&self, token: u32) -> Span {
        self.ast.sources.tokens.get(token as usize).map(|site| site.span).unwrap_or_default()
    }

    pub fn spelling(&self, token: u32) -> &str {
        self.ast.sources.text(self.span(token))
    }

    /// The text that the user wrote for a node.
    pub fn written(&self, origin: Origin) -> &str {
        self.ast.sources.site(origin.into()).map_or("", |site| self.ast.sources.text(site.span))
    }

    pub fn macros(&self) -> impl Iterator<Item = MacroText<'_>> {
        (0..).map(FileId).zip(&self.ast.sources.files).flat_map(|(id, file)| {
            file.text.match_indices('#').filter_map(move |(hash, _)| {
                let rest = file.text[hash + 1..].trim_start_matches([' ', '\t']).strip_prefix("define")?;
                let name = word_around(
                    &file.text,
                    file.text.len() - rest.strip_prefix([' ', '\t'])?.trim_start().len(),
                );
                let lines = file.text[hash..].split_inclusive('\n');
                let length: usize =
                    lines.take_while_inclusive(|line| line.trim_end().ends_with('\\')).map(str::len).sum();
                let name = Span { file: id, start: name.start as u32, end: name.end as u32 };
                Some(MacroText { name, text: file.text[hash..hash + length].trim_end() })
            })
        })
    }
}

/// A place in an open document.
pub(super) struct Cursor {
    pub analysis: Rc<Analysis>,
    pub readings: Vec<FileId>,
    pub text: Arc<str>,
    pub offset: usize,
    /// The word that it is in or touches, which may be empty.
    pub word: Range<usize>,
}

impl Cursor {
    pub fn new(analysis: Rc<Analysis>, path: &Path, text: Arc<str>, offset: usize) -> Cursor {
        Cursor {
            readings: analysis.readings(path).collect(),
            word: word_around(&text, offset),
            analysis,
            text,
            offset,
        }
    }

    pub fn word(&self) -> &str {
        &self.text[self.word.clone()]
    }

    pub fn is_at(&self, span: Span) -> bool {
        (span.start as usize..span.end as usize) == self.word && self.readings.contains(&span.file)
    }

    /// The unit that the cursor is in, and its last token before the word. In an earlier stage's section
    /// of a program file, later stages have only the shared text, so the nearest token tells the stage.
    pub fn preceding(&self) -> Option<(UnitId, u32)> {
        let ast = &self.analysis.ast;
        let in_unit = |unit: UnitId| {
            let Origin { first, last, .. } = ast[unit].origin;
            let in_file = (first..=last).filter_map(|token| {
                let site = ast.sources.tokens[token as usize];
                let place = ast.sources.outermost(site);
                // A macro's argument stands where it was written, and its body at the end of the call.
                let end = if site.expansion.is_some() { place.end } else { site.span.end };
                self.readings.contains(&place.file).then_some((end as usize, token))
            });
            let mut in_file = in_file.peekable();
            let start = in_file.peek().map_or(first, |(_, token)| *token) - 1;
            let owns = in_file.peek().is_some() || self.readings.contains(&ast[unit].file);
            let nearest = in_file.filter(|(end, token)| *end <= self.word.start && *token < last).max();
            owns.then(|| (nearest.unwrap_or((0, start)), unit))
        };
        let ((_, token), unit) = ast.unit_ids().rev().filter_map(in_unit).max_by_key(|((end, _), _)| *end)?;
        Some((unit, token))
    }

    pub fn language(&self, unit: UnitId, token: u32) -> Language {
        self.analysis.ast[unit].language_at(Origin::token(token + 1))
    }

    /// The `(` that is still open after `token`, and the number of commas directly inside it so far.
    pub fn open_parenthesis(&self, unit: UnitId, token: u32) -> Option<(u32, u32)> {
        let (mut depth, mut commas) = (0, 0);
        for earlier in (self.analysis.ast[unit].origin.first..=token).rev() {
            match self.analysis.spelling(earlier) {
                "(" if depth == 0 => return Some((earlier, commas)),
                "[" if depth == 0 => commas = 0,
                "(" | "[" => depth -= 1,
                ")" | "]" => depth += 1,
                "," if depth == 0 => commas += 1,
                ";" | "{" | "}" => break,
                _ => {}
            }
        }
        None
    }
}
