//! `#line` directives, so that a compiler's messages point at the source.

use std::fmt::Write;

use indexmap::IndexSet;

use crate::source::{LineTable, Numbered, Origin, SourceMap};

/// How a language says where its lines come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineStyle {
    /// `#line 12 0`. Drivers take a number for the file, so a comment at the end says which is which.
    Numbered,
    /// The same before GLSL 3.30, where a directive numbers its own line and not the next.
    NumberedEarly,
    /// `#line 12 "lit.frag"`
    Named,
    /// `// line 12 "lit.frag"`, where there are no directives.
    Comment,
}

pub(super) fn fresh_line(out: &mut String) {
    if !out.is_empty() && !out.ends_with('\n') {
        out.push('\n');
    }
}

pub(super) struct Lines<'a> {
    sources: &'a SourceMap,
    style: LineStyle,
    files: IndexSet<&'a str>,
    table: LineTable,
    /// An offset in the output, with the file and line that a driver takes it to be in.
    known: Option<(usize, usize, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(sources: &'a SourceMap, style: LineStyle) -> Lines<'a> {
        Lines { sources, style, files: IndexSet::new(), table: LineTable::default(), known: None }
    }

    /// Call it before text that may be moved.
    pub fn forget(&mut self) {
        self.known = None;
    }

    /// Writes a directive, unless the next text would be taken to be at `origin` anyway.
    pub fn mark(&mut self, origin: Origin, out: &mut String) {
        let sources = self.sources;
        let Some(span) = sources.users_span(origin) else { return };
        let Numbered { name, line, .. } = self.table.locate(sources, span);
        let file = self.files.insert_full(name).0;
        let assumed = self.known.map(|(offset, file, line)| {
            (file, line.saturating_add(out[offset..].matches('\n').count() as u32))
        });
        if assumed != Some((file, line)) {
            fresh_line(out);
            // C has no `\u{..}`, and a `??/` could swallow the closing quote.
            let name = || {
                let plain = self.files[file].replace(|it: char| it.is_control() || it == '?', "_");
                plain.replace('\\', "\\\\").replace('"', "\\\"")
            };
            _ = match self.style {
                LineStyle::Numbered => writeln!(out, "#line {line} {file}"),
                LineStyle::NumberedEarly => writeln!(out, "#line {} {file}", line.saturating_sub(1)),
                LineStyle::Named => writeln!(out, "#line {line} \"{}\"", name()),
                LineStyle::Comment => {
                    writeln!(out, "// line {line} \"{}\"", self.files[file].escape_default())
                }
            };
        }
        self.known = Some((out.len(), file, line));
    }

    pub fn legend(&self, out: &mut String) {
        if !matches!(self.style, LineStyle::Numbered | LineStyle::NumberedEarly) {
            return;
        }
        for (number, name) in self.files.iter().enumerate() {
            fresh_line(out);
            _ = writeln!(out, "// {number}: \"{}\"", name.escape_default());
        }
    }
}
