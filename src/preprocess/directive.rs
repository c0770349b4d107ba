//! Reads a directive and hands it to its handler. `#line` and `#error` are handled here.

use super::lexer::{Class, Lexeme, Lexer, line_break_length};
use super::text::KeptDirective;
use super::{Preprocessor, codes};
use crate::diagnostic::{Report, nearest_name};
use crate::language::Availability;
use crate::source::{LineDirective, Span};

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
    "include",
];

/// Gives `__LINE__` and `__FILE__` for one file. Lines are counted only when asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineCounter {
    /// An offset, and one less than the number of its line.
    counted: (u32, u32),
    pub source_string: u32,
}

impl Preprocessor<'_> {
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Lexeme, lexer: &mut Lexer<'_>) {
        lexer.in_directive = true;
        let word = lexer.next(&mut self.ast.names);
        let span = Span { end: word.site.span.end, ..hash.site.span };
        // Set by a conditional directive.
        let mut is_read = None;
        match &self.ast.names[word.name] {
            _ if word.class == Class::End => {}
            "define" => self.define(lexer),
            "undef" => self.undefine(lexer),
            "if" => is_read = Some(self.open_conditional(span, |this| this.condition(lexer, "#if"))),
            "ifdef" => is_read = Some(self.open_conditional(span, |this| this.is_defined(lexer, "#ifdef"))),
            "ifndef" => {
                is_read = Some(self.open_conditional(span, |this| !this.is_defined(lexer, "#ifndef")))
            }
            "elif" | "else" | "endif" => is_read = Some(self.continue_conditional(word, span, lexer)),
            "extension" => self.extension(span, lexer),
            "pragma" => self.pragma(span, lexer),
            "include" => self.include(span, lexer),
            "line" => self.line(lexer),
            "version" => self.misplaced_version(span),
            "error" => {
                let message = format!("#error {}", lexer.rest_of_line());
                self.report(Report::new(codes::ERROR_DIRECTIVE, span, message.trim_end()));
            }
            text => {
                let message = format!("`#{}` is not a directive", word.text(&self.ast.names));
                let report = Report::new(codes::UNKNOWN_DIRECTIVE, word.site, message);
                self.report(report.suggest(nearest_name(text, DIRECTIVES)));
            }
        }
        lexer.rest_of_line();
        lexer.in_directive = false;
        if is_read == Some(false) {
            self.skip_group(lexer);
        }
        if is_read.is_some() {
            lexer.start_run();
        }
    }

    pub(super) fn expect_line_end(&mut self, lexer: &mut Lexer<'_>, directive: &str) {
        let next = lexer.next(&mut self.ast.names);
        if next.class != Class::End {
            self.malformed(next, "the end of the line", directive);
        }
    }

    #[cold]
    pub(super) fn malformed(&mut self, found: Lexeme, expected: &str, directive: &str) {
        let message = format!("expected {expected} in `{directive}`, found {}", self.describe(found));
        self.report(Report::new(codes::MALFORMED_DIRECTIVE, found.site, message));
    }

    /// Passes a directive on to the output of `to_text`.
    pub(super) fn keep(&mut self, directive: &str, lexer: &Lexer<'_>) {
        if let Some(kept) = &mut self.kept {
            let text = format!("{directive} {}", lexer.ahead().rest_of_line());
            let place = Span { file: lexer.file, start: lexer.offset(), end: lexer.offset() };
            let stage = self.stages.last().map(|open| open.stage);
            kept.push(KeptDirective { stage, token: self.section.sites.len(), place, text });
        }
    }

    /// The number of the line that the lexer has reached.
    pub(super) fn line_number(&mut self, lexer: &Lexer<'_>) -> u32 {
        let text = self.ast.sources.file(lexer.file).text.as_bytes();
        let (offset, line) = &mut self.lines.counted;
        while *offset < lexer.offset() {
            let length = line_break_length(&text[*offset as usize..]) as u32;
            *line = line.wrapping_add(length.min(1));
            *offset += length.max(1);
        }
        line.wrapping_add(1)
    }

    fn line(&mut self, lexer: &mut Lexer<'_>) {
        let mut lexemes = Vec::new();
        let end = self.expand_to_end(&mut lexemes, lexer);
        lexemes.push(end);
        let mut rest = lexemes.as_slice();
        let Some(mut line) = self.line_operand(&mut rest) else { return };
        let mut name =
            self.ast.sources.file(lexer.file).line_directives.last().and_then(|last| last.name.clone());
        match rest[0].class {
            Class::End => {}
            Class::String if !self.section.named_lines => {
                let report = Report::new(
                    codes::MALFORMED_DIRECTIVE,
                    rest[0].site,
                    "`#line` takes a number, not a file's name",
                );
                return self.report(
                    report.help("it needs `#extension GL_GOOGLE_cpp_style_line_directive : enable`"),
                );
            }
            Class::String => {
                name = Some(self.ast.names[rest[0].name].trim_matches('"').into());
                rest = &rest[1..];
            }
            _ => {
                let Some(number) = self.line_operand(&mut rest) else { return };
                self.lines.source_string = number;
            }
        }
        if rest[0].class != Class::End {
            return self.malformed(rest[0], "the end of the line", "#line");
        }
        // Before 3.30, the number is that of the directive's own line.
        line += u32::from(!Availability::since(330, 100).allows(&self.language));
        let file = &mut self.ast.sources.files[lexer.file.0 as usize];
        let offset =
            lexer.offset() + line_break_length(&file.text.as_bytes()[lexer.offset() as usize..]) as u32;
        file.line_directives.push(LineDirective {
            offset,
            line,
            name,
            source_string: self.lines.source_string,
        });
        self.lines.counted = (offset, line.wrapping_sub(1));
    }

    fn line_operand(&mut self, rest: &mut &[Lexeme]) -> Option<u32> {
        let first = rest[0];
        let value = self.evaluate(rest, "#line", true)?;
        let number = i32::try_from(value).ok().and_then(|value| u32::try_from(value).ok());
        if number.is_none() {
            self.malformed(first, "a number from 0 to 2147483647", "#line");
        }
        number
    }
}
