//! `#include`.

use std::io::ErrorKind;
use std::mem::{replace, take};

use super::lexer::{Lexer, Spliced};
use super::{Preprocessor, add_file, codes};
use crate::diagnostic::Report;
use crate::source::{Include, SourceText, Span};
use crate::support::deeper;

const BYTES_PER_TOKEN: usize = 4;
const TOKENS_ALWAYS_ALLOWED: usize = 1 << 16;

/// The path in `"path"` or `<path>`, and whether it is the second.
pub(super) fn header_path(written: &str) -> (String, bool) {
    (written[1..written.len() - 1].replace('\\', "/"), written.starts_with('<'))
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: Span, lexer: &mut Lexer<'_>) {
        let Some((written, span)) = lexer.header_name() else {
            let found = lexer.next(&mut self.ast.names);
            return self.malformed(found, "`\"path\"` or `<path>`", "#include");
        };
        self.expect_line_end(lexer, "#include");
        if self.open_calls > 0 {
            let message = "`#include` cannot stand among the arguments of a macro";
            return self.report(Report::new(codes::MALFORMED_DIRECTIVE, directive, message));
        }
        let Some(source) = self.load(written, span) else { return };
        if self.section.once.contains(&source.identity) {
            return;
        }
        let limit = self.ast.options.limits.include_depth;
        if self.include_depth >= limit {
            let report = Report::new(
                codes::INCLUDE_DEPTH,
                span,
                format!("includes are nested more than {limit} deep"),
            );
            return self.stop(report.help("a file that may include itself needs `#pragma once` or a guard"));
        }
        if !self.admit(&source, span) {
            return;
        }
        let spliced = Spliced::new(&source.text);
        let mut inner = Lexer::new(&spliced, add_file(self.ast, &source, Some(span), self.input.internal));
        let outer = (
            take(&mut self.conditionals),
            take(&mut self.lines),
            replace(&mut self.identity, source.identity.clone()),
        );
        self.include_depth += 1;
        deeper(|| self.read_file(&mut inner));
        self.include_depth -= 1;
        (self.conditionals, self.lines, self.identity) = outer;
    }

    fn load(&mut self, written: &str, span: Span) -> Option<SourceText> {
        let key = (self.ast.sources.file(span.file).name.clone(), written.to_owned());
        if let Some(source) = self.loaded.get(&key) {
            return Some(source.clone());
        }
        let (ref path, system) = header_path(written);
        let most_bytes = self.ast.options.limits.source_bytes;
        match self.input.loader.load(&Include { path, from: &key.0, system, most_bytes }) {
            Ok(source) => return Some(self.loaded.entry(key).or_insert(source).clone()),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let places = if system { "" } else { "beside the including file, then " };
                let report = Report::new(codes::INCLUDE_FAILED, span, format!("cannot find `{path}`"));
                self.report(report.help(format!("it is looked for {places}in each include folder (`-I`)")));
            }
            Err(error) => self.report(Report::new(
                codes::INCLUDE_FAILED,
                span,
                format!("cannot include `{path}`: {error}"),
            )),
        }
        None
    }

    /// Memory grows with tokens and not with bytes, so text that is far denser than real code is held to
    /// the tokens that real code of the largest size would have.
    pub(super) fn most_tokens(&self) -> usize {
        (self.ast.options.limits.source_bytes / BYTES_PER_TOKEN).max(TOKENS_ALWAYS_ALLOWED)
    }

    #[cold]
    pub(super) fn too_many_tokens(&mut self, place: Span) {
        let message = format!("the source, with its includes, has more than {} tokens", self.most_tokens());
        self.stop(Report::new(codes::SOURCE_SIZE, place, message));
    }

    /// Counts a text against the limit on the size of a unit.
    pub(super) fn admit(&mut self, source: &SourceText, place: Span) -> bool {
        // Offsets have 32 bits.
        let limit = self.ast.options.limits.source_bytes.min(i32::MAX as usize);
        self.source_bytes += source.text.len();
        if self.source_bytes > limit {
            let message = format!("the source, with its includes, is larger than {limit} bytes");
            self.stop(Report::new(codes::SOURCE_SIZE, place, message));
        }
        !self.stopped
    }
}
