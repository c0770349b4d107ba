//! Places as the user knows them: a file, a line and a column.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::source::{SourceMap, Span};

/// A stretch of source text. It prints as `file:line:column`.
///
/// `file` and the lines obey `#line`. `source` and `bytes` do not, so an editor can use them.
/// Lines and columns count from 1, and a column counts characters.
#[derive(Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// The line of the first character.
    pub line: u32,
    /// The column of the first character.
    pub column: u32,
    /// The line just past the last character.
    pub end_line: u32,
    /// The column just past the last character.
    pub end_column: u32,
    /// The name under which the text was given or loaded.
    pub source: String,
    /// The range in [`Location::source_text`].
    pub bytes: Range<usize>,
    #[serde(skip)]
    pub(crate) text: Arc<str>,
    /// Where the `#line` that is in force takes effect. Two places that share it are numbered alike.
    #[serde(skip)]
    pub(crate) numbered_from: usize,
}

impl Location {
    pub(super) fn new(sources: &SourceMap, span: Span) -> Location {
        let file = sources.file(span.file);
        let text = &*file.text;
        let start = boundary(text, (span.start as usize).max(line_start(text, 0)));
        let end = boundary(text, span.end as usize).max(start);

        let in_force = file.line_directives.partition_point(|directive| directive.offset as usize <= start);
        let directives = &file.line_directives[..in_force];
        let (from, first_line) = directives.last().map_or((0, 1), |last| (last.offset as usize, last.line));
        let name = directives.iter().rev().find_map(|directive| directive.name.as_ref());
        let line = first_line.saturating_add(line_breaks(text, from..start));
        Location {
            file: name.unwrap_or(&file.name).to_string(),
            line,
            column: column(text, start),
            end_line: line.saturating_add(line_breaks(text, start..end)),
            end_column: column(text, end),
            source: file.name.to_string(),
            bytes: start..end,
            text: file.text.clone(),
            numbered_from: from,
        }
    }

    /// The whole text of the source.
    pub fn source_text(&self) -> &str {
        &self.text
    }

    /// Whether one run of numbered lines can show both places.
    pub(super) fn shares_numbering(&self, other: &Location) -> bool {
        self.numbered_from == other.numbered_from && self.source == other.source && self.text == other.text
    }

    /// The whole lines that the place touches, without the last line break.
    pub(super) fn lines(&self) -> Range<usize> {
        let rest = &self.text[self.bytes.end..];
        line_start(&self.text, self.bytes.start)
            ..self.bytes.end + rest.find(['\n', '\r']).unwrap_or(rest.len())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} (bytes {:?} of {})", self.bytes, self.source)
    }
}

/// The character boundary at or before `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

/// A byte-order mark is no part of the first line.
fn line_start(text: &str, offset: usize) -> usize {
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    text[..offset].rfind(['\n', '\r']).map_or(first, |end| end + 1)
}

fn column(text: &str, offset: usize) -> u32 {
    text[line_start(text, offset)..offset].chars().count() as u32 + 1
}

/// GLSL ends a line with LF, CR LF or a lone CR.
fn line_breaks(text: &str, range: Range<usize>) -> u32 {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[range.clone()]).map(|at| range.start + at);
    ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u32
}
