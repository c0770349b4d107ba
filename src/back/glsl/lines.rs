//! `#line` directives, so that a driver's messages point at the source.
//!
//! Drivers take a number and not a name for the file, so a comment at the end says which is which.

use indexmap::IndexSet;

use super::text::Text;
use crate::language::Version;
use crate::source::{Origin, SourceMap, Span};

pub(super) struct Lines<'a> {
    sources: &'a SourceMap,
    /// Before GLSL 3.30, `#line` numbers its own line and not the next.
    numbers_itself: bool,
    files: IndexSet<&'a str>,
    /// For each file that has been met, the offset of each line break.
    breaks: Vec<Option<Vec<u32>>>,
    /// An offset in the output, with the file and line that a driver takes it to be in.
    known: Option<(usize, usize, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(sources: &'a SourceMap, version: Version) -> Lines<'a> {
        Lines {
            sources,
            numbers_itself: !version.is_es() && version.number < 330,
            files: IndexSet::new(),
            breaks: vec![None; sources.files.len()],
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
        let (file, line) = self.locate(span);
        let assumed = self.known.map(|(offset, file, line)| {
            (file, line.saturating_add(out.since(offset).matches('\n').count() as u32))
        });
        if assumed != Some((file, line)) {
            out.fresh_line();
            out.format(format_args!("#line {} {file}\n", line.saturating_sub(self.numbers_itself.into())));
        }
        self.known = Some((out.len(), file, line));
    }

    fn locate(&mut self, span: Span) -> (usize, u32) {
        let file = self.sources.file(span.file);
        let breaks = self.breaks[span.file.0 as usize].get_or_insert_with(|| {
            let bytes = file.text.as_bytes();
            let ends_line =
                |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            (0..bytes.len()).filter(ends_line).map(|at| at as u32).collect()
        });
        let line_of = |offset: u32| breaks.partition_point(|at| *at < offset) as u32;
        let directives = &file.line_directives
            [..file.line_directives.partition_point(|directive| directive.offset <= span.start)];
        let (from, first) = directives.last().map_or((0, 1), |last| (last.offset, last.line));
        let name =
            directives.iter().rev().find_map(|directive| directive.name.as_deref()).unwrap_or(&file.name);
        (self.files.insert_full(name).0, first.saturating_add(line_of(span.start) - line_of(from)))
    }

    pub fn legend(&self, out: &mut Text) {
        for (number, name) in self.files.iter().enumerate() {
            out.fresh_line();
            out.format(format_args!("// {number}: \"{}\"\n", name.escape_default()));
        }
    }
}
