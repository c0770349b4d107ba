//! The output buffer, which knows indentation and which spaces `--minify` leaves out.

use std::fmt;

use super::lines::{LineStyle, Lines};
use crate::ast::Ast;
use crate::source::Origin;
use crate::target::OutputOptions;

pub(crate) struct Text<'a> {
    text: String,
    depth: usize,
    lines: Option<Lines<'a>>,
    pub minify: bool,
}

impl<'a> Text<'a> {
    /// A buffer for one stage. `style` matters only if the options ask for line directives.
    pub fn new(ast: &'a Ast, options: &OutputOptions, style: LineStyle) -> Text<'a> {
        Text {
            text: String::with_capacity(512 + 8 * ast.exprs.len() / ast.units.len()),
            depth: 0,
            lines: options.line_directives.then(|| Lines::new(&ast.sources, style)),
            // The other languages are squeezed once they are written.
            minify: options.minify && options.target.is_glsl(),
        }
    }

    /// The text, with one line break at its end.
    pub fn finish(mut self) -> String {
        if let Some(lines) = &self.lines {
            lines.legend(&mut self.text);
        }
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

    #[inline]
    pub fn word_and(&mut self, word: &str, next: char) {
        self.push(word);
        self.char(next);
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

    pub fn line(&mut self, text: &str) {
        self.start_line();
        self.push(text);
        self.end_line();
    }

    /// Starts the line of something that the source has at `origin`.
    pub fn start_line_at(&mut self, origin: Origin) {
        if let Some(lines) = &mut self.lines {
            lines.mark(origin, &mut self.text);
        }
        self.start_line();
    }

    /// Starts something at file scope, before which other text may be put later.
    pub fn start_item_at(&mut self, origin: Origin) {
        if let Some(lines) = &mut self.lines {
            lines.forget();
        }
        self.start_line_at(origin);
    }

    /// Goes on after an `else`: on its line, unless lines are being mapped.
    pub fn continue_at(&mut self, origin: Origin) {
        if self.lines.is_some() {
            self.fresh_line();
            self.start_line_at(origin);
        } else {
            self.char(' ');
        }
    }

    pub fn end_line(&mut self) {
        if !self.minify {
            self.char('\n');
        }
    }

    /// Ends the line if one has begun, as a directive needs.
    pub fn fresh_line(&mut self) {
        super::lines::fresh_line(&mut self.text);
    }

    /// Leaves one empty line before what comes next.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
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

    pub fn insert(&mut self, offset: usize, text: &str) {
        self.text.insert_str(offset, text);
    }

    pub fn remove(&mut self, offset: usize) {
        self.text.remove(offset);
    }
}
