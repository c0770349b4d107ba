//! The output buffer, which knows indentation and which spaces `--minify` leaves out.

use std::fmt;

pub(super) struct Text {
    text: String,
    depth: usize,
    pub minify: bool,
}

impl Text {
    pub fn new(minify: bool, capacity: usize) -> Text {
        Text { text: String::with_capacity(capacity), depth: 0, minify }
    }

    /// The text, with one line break at its end.
    pub fn finish(mut self) -> String {
        self.text.truncate(self.text.trim_end().len());
        self.text.push('\n');
        self.text
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn since(&self, start: usize) -> &str {
        &self.text[start..]
    }

    pub fn split_off(&mut self, start: usize) -> String {
        self.text.split_off(start)
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    #[inline]
    pub fn char(&mut self, character: char) {
        self.text.push(character);
    }

    /// A keyword, and the space that parts it from the next word.
    #[inline]
    pub fn word(&mut self, word: &str) {
        self.push(word);
        self.char(' ');
    }

    pub fn number(&mut self, value: u64) {
        if value >= 10 {
            self.number(value / 10);
        }
        self.char(char::from(b'0' + (value % 10) as u8));
    }

    /// A space that only a reader needs.
    #[inline]
    pub fn space(&mut self) {
        if !self.minify {
            self.char(' ');
        }
    }

    #[inline]
    pub fn comma(&mut self) {
        self.char(',');
        self.space();
    }

    #[inline]
    pub fn infix(&mut self, symbol: &str) {
        self.space();
        self.push(symbol);
        self.space();
    }

    /// A prefix operator, which must not join the operator before it: `a - -b` is not `a--b`.
    pub fn prefix(&mut self, symbol: &str) {
        if matches!(symbol.as_bytes()[0], sign @ (b'+' | b'-') if self.text.as_bytes().last() == Some(&sign))
        {
            self.char(' ');
        }
        self.push(symbol);
    }

    pub fn start_line(&mut self) {
        if !self.minify {
            (0..self.depth).for_each(|_| self.text.push_str("    "));
        }
    }

    pub fn end_line(&mut self) {
        if !self.minify {
            self.char('\n');
        }
    }

    /// Ends the line if one has begun, as a directive needs.
    pub fn fresh_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.char('\n');
        }
    }

    /// Leaves one empty line before what comes next.
    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.end_line();
        }
    }

    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn outdent(&mut self) {
        self.depth -= 1;
    }

    pub fn open_brace(&mut self) {
        self.char('{');
        self.end_line();
        self.indent();
    }

    pub fn close_brace(&mut self) {
        self.outdent();
        self.start_line();
        self.char('}');
    }

    pub fn format(&mut self, arguments: fmt::Arguments<'_>) {
        fmt::Write::write_fmt(&mut self.text, arguments).expect("a string takes any text");
    }

    pub fn remove(&mut self, offset: usize) {
        self.text.remove(offset);
    }
}
