//! `#line` directives, so that a driver's messages point at the source.
//!
//! Drivers take a number and not a name for the file, so a comment at the end says which is which.

use indexmap::IndexSet;

use super::text::Text;
use crate::language::Version;
use crate::source::{LineTable, Numbered, Origin, SourceMap};

pub(super) struct Lines<'a> {
    sources: &'a SourceMap,
    /// Before GLSL 3.30, `#line` numbers its own line and not the next.
    numbers_itself: bool,
    files: IndexSet<&'a str>,
    table: LineTable,
    /// An offset in the output, with the file and line that a driver takes it to be in.
    known: Option<(usize, usize, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(sources: &'a SourceMap, version: Version) -> Lines<'a> {
        Lines {
            sources,
            numbers_itself: !version.is_es() && version.number < 330,
            files: IndexSet::new(),
            table: LineTable::default(),
            known: None,
        }
    }

    /// Call it before text that may be moved.
    pub fn forget(&mut self) {
        self.known = None;
    }

    /// Writes a directive, unless the next text would be taken to be at `origin` anyway.
    pub fn mark(&mut self, origin: Origin, out: &mut Text) {
        let sources = self.sources;
        // A polyfill is not the user's text, but the call that it was inlined into may be.
        let mut spans =
            [origin, Origin::token(origin.inlined_at)].into_iter().filter_map(|origin| sources.span(origin));
        let Some(span) = spans.find(|span| !sources.file(span.file).internal) else { return };
        let Numbered { name, line, .. } = self.table.locate(sources, span);
        let file = self.files.insert_full(name).0;
        let assumed = self.known.map(|(offset, file, line)| {
            (file, line.saturating_add(out.since(offset).matches('\n').count() as u32))
        });
        if assumed != Some((file, line)) {
            out.fresh_line();
            out.format(format_args!("#line {} {file}\n", line.saturating_sub(self.numbers_itself.into())));
        }
        self.known = Some((out.len(), file, line));
    }

    pub fn legend(&self, out: &mut Text) {
        for (number, name) in self.files.iter().enumerate() {
            out.fresh_line();
            out.format(format_args!("// {number}: \"{}\"\n", name.escape_default()));
        }
    }
}
