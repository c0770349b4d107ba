//! Prints preprocessed text.

use super::token::Meaning;
use super::{Input, Preprocessor, Section, Tokens};
use crate::ast::{Ast, BinaryOp};
use crate::diagnostic::Reports;
use crate::language::{Availability, Extension, Stage};
use crate::source::{FileId, LineTable, Span, TokenSite};

/// The file with its includes read, its macros expanded and its comments gone. `#version`, `#extension`
/// and `#pragma` lines remain, so the text compiles as the file does. Blank lines and `#line` keep each
/// line's file and number.
pub(crate) fn to_text(ast: &mut Ast, input: &Input<'_>, reports: &mut Reports) -> String {
    let mut done = Preprocessor::run(ast, input, true);
    done.reports.drain(..).for_each(|report| reports.push(report));
    if let Some(open) = done.stages.last_mut() {
        open.section = std::mem::take(&mut done.section);
    }
    let mut printer = Printer {
        ast: done.ast,
        text: String::new(),
        table: LineTable::default(),
        run: (done.file, None),
        name: &input.source.name,
        line: 1,
        numbers_itself: !Availability::since(330, 100).allows(&done.language),
    };
    let mut kept = done.kept.as_deref().unwrap_or_default();
    if let [version, rest @ ..] = kept
        && done.has_version
    {
        printer.directive(&version.text);
        kept = rest;
    }
    if done.ast.sources.files.iter().any(|file| file.included_at.is_some()) {
        printer
            .directive(&format!("#extension {} : enable", Extension::GOOGLE_cpp_style_line_directive.name()));
    }
    let kept_in = |stage: Option<Stage>| kept.iter().filter(move |kept| kept.stage == stage);
    printer.section(done.shared.as_ref().map_or(&done.section, |shared| &shared.0), 0, kept_in(None));
    for begun in &done.stages {
        printer.section(&begun.section, done.shared_tokens(), kept_in(Some(begun.stage)));
    }
    printer.end_line();
    printer.text
}

/// A directive that a compiler must still see, and the token that it stands before.
#[derive(Debug)]
pub(super) struct KeptDirective {
    /// The section of a program file that it stands in.
    pub stage: Option<Stage>,
    pub token: usize,
    pub place: Span,
    pub text: String,
}

struct Printer<'a> {
    ast: &'a Ast,
    text: String,
    table: LineTable,
    /// The file that is being printed, and the offset of its `#line` that is in force.
    run: (FileId, Option<u32>),
    /// The file and the line that a reader of `text` takes its end to be in.
    name: &'a str,
    line: u32,
    /// Before GLSL 3.30, `#line` numbers its own line and not the next.
    numbers_itself: bool,
}

impl Printer<'_> {
    fn section<'k>(
        &mut self,
        section: &Section,
        first: usize,
        kept: impl Iterator<Item = &'k KeptDirective>,
    ) {
        let mut directives = kept.peekable();
        for index in first..=section.sites.len() {
            while let Some(kept) = directives.next_if(|kept| kept.token <= index) {
                self.end_line();
                self.move_to(kept.place);
                self.directive(&kept.text);
            }
            if index < section.sites.len() {
                self.space_before(section, index);
                write_token(&mut self.text, self.ast, &section.tokens, index);
            }
        }
    }

    fn directive(&mut self, text: &str) {
        self.text.push_str(text);
        self.end_line();
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }

    /// Makes the end of the text count as the line of `place`.
    fn move_to(&mut self, place: Span) {
        let at = self.table.locate(&self.ast.sources, place);
        let run = (place.file, at.directive.map(|directive| directive.offset));
        if run == self.run && at.line >= self.line {
            self.text.extend(std::iter::repeat_n('\n', (at.line - self.line) as usize));
        } else {
            self.end_line();
            let file = match at.directive.map_or(0, |directive| directive.source_string) {
                _ if at.name != self.name => format!(" \"{}\"", at.name.replace(['"', '\n', '\r'], "?")),
                0 if self.run.1.is_none() => String::new(),
                number => format!(" {number}"),
            };
            self.text += &format!("#line {}{file}\n", at.line.saturating_sub(self.numbers_itself.into()));
        }
        (self.run, self.name, self.line) = (run, at.name, at.line);
    }

    fn space_before(&mut self, section: &Section, index: usize) {
        let site = section.sites[index];
        let place = self.ast.sources.outermost(site);
        let previous = section.sites[..index].last().copied().unwrap_or(site);
        // A macro's call may span lines, and all that it gives stands on the first.
        let last = self.ast.sources.outermost(previous);
        if self.is_at_line_start() || last.file != place.file || last.end <= place.start {
            self.move_to(place);
        }
        let touches = |previous: TokenSite| {
            (previous.expansion, previous.span.file, previous.span.end)
                == (site.expansion, site.span.file, site.span.start)
        };
        if self.is_at_line_start() {
            let before = &self.ast.sources.file(place.file).text[..place.start as usize];
            self.text.push_str(&before[before.trim_end_matches([' ', '\t']).len()..]);
        } else if !touches(previous)
            && !self.text.ends_with(['(', '['])
            && !b",;)]".contains(&section.tokens.kinds[index])
        {
            self.text.push(' ');
        }
    }
}

/// All that the preprocessor passes on of a unit. Of places it has only which tokens are the file's own, since warnings
/// depend on that.
#[cfg(feature = "cook")]
pub(crate) fn transcribe(ast: &Ast, super::Preprocessed { mut unit, tokens }: super::Preprocessed) -> String {
    use std::mem::take;
    let (first, file) = (take(&mut unit.origin).first, take(&mut unit.file));
    let mut text = format!("{:?} {:?}", ast.sources.file(file).name, &ast.names[take(&mut unit.label)]);
    unit.root = Default::default();
    let pieces = unit.modules.iter_mut().flat_map(|modules| &mut modules.pieces).map(|piece| &mut piece.0);
    let positions = unit.extension_changes.iter_mut().map(|change| &mut change.0).chain(pieces);
    positions.chain([&mut unit.section_start]).for_each(|position| *position -= first);
    if let Some(modules) = &mut unit.modules {
        text += &take(&mut modules.graph).describe(&ast.names);
    }
    text += &format!("{unit:?}");
    text.reserve(8 * tokens.kinds.len());
    for (index, site) in ast.sources.tokens[first as usize..][..tokens.kinds.len()].iter().enumerate() {
        text.push(if site.expansion.is_none() && site.span.file == file { '\n' } else { '\r' });
        text.push(char::from(tokens.kinds[index] & 0x7f));
        write_token(&mut text, ast, &tokens, index);
    }
    text
}

fn write_token(text: &mut String, ast: &Ast, tokens: &Tokens, index: usize) {
    let token = tokens.values[index];
    match token.meaning {
        Meaning::Binary(op) => text.push_str(op.symbol()),
        Meaning::Unary(op) => text.push_str(op.symbol()),
        Meaning::Assign(op) => text.extend([op.map_or("", BinaryOp::symbol), "="]),
        _ if token.name.is_none() => text.push(tokens.kinds[index].into()),
        _ => text.push_str(&ast.names[token.name]),
    }
}
