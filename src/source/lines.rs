//! The file and line that a place is taken to be in, once `#line` has been obeyed.

use super::{FileId, LineDirective, SourceMap, Span};

/// A place as `#line` numbers it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbered<'a> {
    pub name: &'a str,
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The `#line` that is in force.
    pub directive: Option<&'a LineDirective>,
}

/// Numbers many places. It finds the lines of a file when it first meets the file.
#[derive(Default)]
pub(crate) struct LineTable {
    /// By file, the offset at which each line starts.
    starts: Vec<Vec<u32>>,
}

impl LineTable {
    pub fn locate<'a>(&mut self, sources: &'a SourceMap, span: Span) -> Numbered<'a> {
        let file = sources.file(span.file);
        let starts = self.starts(sources, span.file);
        let line_of = |offset: u32| starts.partition_point(|start| *start <= offset);
        let in_force = file.line_directives.partition_point(|directive| directive.offset <= span.start);
        let directive = file.line_directives[..in_force].last();
        let (from, first) = directive.map_or((0, 1), |directive| (directive.offset, directive.line));
        let line = line_of(span.start);
        Numbered {
            name: directive.and_then(|directive| directive.name.as_deref()).unwrap_or(&file.name),
            line: first.saturating_add((line - line_of(from)) as u32),
            column: span.start - starts[line - 1] + 1,
            directive,
        }
    }

    /// The line and column in the file as it is saved, whatever `#line` says.
    pub fn position(&mut self, sources: &SourceMap, span: Span) -> (u32, u32) {
        let starts = self.starts(sources, span.file);
        let line = starts.partition_point(|start| *start <= span.start);
        (line as u32, span.start - starts[line - 1] + 1)
    }

    fn starts(&mut self, sources: &SourceMap, file: FileId) -> &[u32] {
        self.starts.resize(sources.files.len(), Vec::new());
        let starts = &mut self.starts[file.0 as usize];
        if starts.is_empty() {
            let bytes = sources.file(file).text.as_bytes();
            let ends =
                memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|at| !bytes[*at..].starts_with(b"\r\n"));
            starts.extend(std::iter::once(0).chain(ends.map(|at| at as u32 + 1)));
        }
        starts
    }
}
