//! Between byte offsets and the protocol's positions, whose columns count UTF-16 code units.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use lsp_types::Position;

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub text: Arc<str>,
    line_starts: OnceCell<Vec<usize>>,
}

impl Text {
    pub fn new(text: impl Into<Arc<str>>) -> Text {
        Text { text: text.into(), line_starts: OnceCell::new() }
    }

    fn starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| line_starts(&self.text))
    }

    /// A position past the end of its line or of the text means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts().get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let stop = self.text[start..].char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        stop.map_or(self.text.len(), |(length, _)| start + length)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts().partition_point(|start| *start <= offset).saturating_sub(1);
        let before = self.text.get(self.starts()[line]..offset).unwrap_or("");
        Position::new(line as u32, before.encode_utf16().count() as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn edited(&self, range: lsp_types::Range, new: &str) -> Text {
        let start = self.offset(range.start);
        Text::new([&self.text[..start], new, &self.text[self.offset(range.end).max(start)..]].concat())
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(text.match_indices('\n').map(|(end, _)| end + 1));
    let lone_returns = text.match_indices('\r').map(|(end, _)| end + 1);
    starts.extend(lone_returns.filter(|start| !text[*start..].starts_with('\n')));
    starts.sort_unstable();
    starts
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The word that `offset` is in or touches. It may be empty.
pub(super) fn word_around(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_word_character).len()
        ..text.len() - text[offset..].trim_start_matches(is_word_character).len()
}
