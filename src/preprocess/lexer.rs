//! Splits text into preprocessing tokens.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2, memchr3};

use super::lexed::{State, Stored, Tape};
use crate::ast::{BinaryOp, UnaryOp};
use crate::source::{FileId, Interner, Name, Span, TokenSite};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    String,
    /// One of `( ) [ ] { } , ; . ? :`
    Mark(u8),
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Unary(UnaryOp),
    Hash,
    Paste,
    /// Characters that GLSL has no use for. They are an error only if they reach the parser.
    Foreign,
    /// A `#` that starts a line.
    Directive,
    /// The end of the file, of a directive's line, or of a macro's argument.
    End,
    /// In the body of a macro.
    Parameter(u16),
    /// Follows the expansion of a macro, which may be used again from here on.
    MacroEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme {
    pub class: Class,
    /// Whether white space stands before it.
    pub spaced: bool,
    /// A macro's name that was met inside its own expansion, and so is never expanded.
    pub frozen: bool,
    /// The text, unless the class fixes it.
    pub name: Name,
    pub site: TokenSite,
}

impl Lexeme {
    pub fn is(&self, mark: u8) -> bool {
        self.class == Class::Mark(mark)
    }

    pub fn text<'a>(&self, names: &'a Interner) -> Cow<'a, str> {
        match self.class {
            Class::Mark(mark) => char::from(mark).to_string().into(),
            Class::Binary(op) => op.symbol().into(),
            Class::Assign(op) => format!("{}=", op.map_or("", BinaryOp::symbol)).into(),
            Class::Unary(op) => op.symbol().into(),
            Class::Hash | Class::Directive => "#".into(),
            Class::Paste => "##".into(),
            _ => names[self.name].into(),
        }
    }
}

/// A text with its line continuations taken out.
pub(super) struct Spliced<'t> {
    text: Cow<'t, str>,
    /// For each continuation, its offset in `text`, and the bytes taken out up to there.
    cuts: Vec<(u32, u32)>,
}

impl<'t> Spliced<'t> {
    pub fn new(original: &'t str) -> Spliced<'t> {
        let (mut text, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
        for offset in memchr_iter(b'\\', original.as_bytes()) {
            let length = line_break_length(&original.as_bytes()[offset + 1..]);
            if length > 0 {
                text.push_str(&original[copied..offset]);
                copied = offset + 1 + length;
                cuts.push((text.len() as u32, (copied - text.len()) as u32));
            }
        }
        let text = if cuts.is_empty() { original.into() } else { (text + &original[copied..]).into() };
        Spliced { text, cuts }
    }
}

/// The length of the line break that `bytes` start with, or 0.
pub(super) fn line_break_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte as usize] = u8::is_ascii_alphanumeric(&byte) || byte == b'_';
        byte += 1;
    }
    table
};

pub(super) struct Lexer<'t> {
    text: &'t str,
    cuts: &'t [(u32, u32)],
    pub file: FileId,
    /// In the text without its line continuations.
    pub position: usize,
    at_line_start: bool,
    /// While set, the end of the line is the end of the input.
    pub in_directive: bool,
    /// The start of a comment that runs to the end of the file.
    pub open_comment: Option<Span>,
    /// For a file that the compiler keeps.
    pub tape: Option<Box<Tape>>,
}

impl<'t> Lexer<'t> {
    pub fn new(spliced: &'t Spliced<'_>, file: FileId) -> Lexer<'t> {
        let Spliced { text, cuts } = spliced;
        let position = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Lexer {
            text,
            cuts,
            file,
            position,
            at_line_start: true,
            in_directive: false,
            open_comment: None,
            tape: None,
        }
    }

    /// A lexer that looks ahead from here, and leaves this one where it is.
    pub fn ahead(&self) -> Lexer<'t> {
        Lexer { tape: None, ..*self }
    }

    /// Called wherever the text that follows depends on a condition.
    pub fn start_run(&mut self) {
        let state = self.state();
        self.tape.iter_mut().for_each(|tape| tape.start_run(state));
    }

    #[inline]
    fn state(&self) -> State {
        (self.position as u32) << 2 | u32::from(self.at_line_start) << 1 | u32::from(self.in_directive)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next(&mut self, names: &mut Interner) -> Lexeme {
        let (before, state) = (self.position, self.state());
        let known = self.tape.as_mut().and_then(|tape| tape.replay(state, self.text, names));
        let (class, start, end, name) = match known {
            Some((Stored { class, start, end, .. }, name)) => (class, start as usize, end as usize, name),
            None => {
                let (class, start, end, name) = self.scan(names);
                // Finding the end may find an open comment too, so it is found each time.
                if let Some(tape) = self.tape.as_mut().filter(|_| class != Class::End) {
                    let word = name.index() as u32;
                    tape.record(Stored { before: state, start: start as u32, end: end as u32, class, word });
                }
                (class, start, end, name)
            }
        };
        self.position = end;
        self.at_line_start = false;
        let site = TokenSite { span: self.span(start, end), expansion: None };
        Lexeme { class, spaced: start != before, frozen: false, name, site }
    }

    /// The class, the start, the end and the name of the next lexeme.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn scan(&mut self, names: &mut Interner) -> (Class, usize, usize, Name) {
        let first = self.skip_space();
        let start = self.position;
        let mut name = Name::NONE;
        let (class, end) = match first {
            None => (Class::End, start),
            Some(mark @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b':')) => {
                (Class::Mark(mark), start + 1)
            }
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => (Class::Word, self.word_end(start + 1)),
            Some(b'.') if !self.byte(start + 1).is_ascii_digit() => (Class::Mark(b'.'), start + 1),
            Some(b'0'..=b'9' | b'.') => (Class::Number, self.number_end(start)),
            Some(_) => self.operator(start),
        };
        if matches!(class, Class::Word | Class::Number | Class::String | Class::Foreign) {
            name = names.intern(&self.text[start..end]);
        }
        (class, start, end, name)
    }

    /// Whether the next token is `(`.
    pub fn parenthesis_follows(&self) -> bool {
        self.ahead().skip_space() == Some(b'(')
    }

    /// The offset in the file up to which it has been read.
    pub fn offset(&self) -> u32 {
        self.span(self.position, self.position).start
    }

    /// Moves to the end of the line, and returns the text that was left on it, comments and all.
    pub fn rest_of_line(&mut self) -> &'t str {
        let was_in_directive = std::mem::replace(&mut self.in_directive, true);
        self.skip_space();
        let (start, mut end) = (self.position, self.position);
        while let Some(first) = self.skip_space() {
            // No comment starts inside a string.
            self.position = match first {
                b'"' => self.position + self.string(self.position).1,
                _ => self.word_end(self.position + 1),
            };
            end = self.position;
        }
        self.in_directive = was_in_directive;
        self.at_line_start = false;
        &self.text[start..end]
    }

    /// Moves over a skipped group, if an earlier reading of this text found where it ends.
    pub fn jump_over_group(&mut self) -> bool {
        let Some(tape) = &mut self.tape else { return false };
        tape.end_run();
        let Some(end) = tape.end_of_group(self.position) else { return false };
        (self.position, self.at_line_start) = (end, true);
        self.start_run();
        true
    }

    /// Moves to the next line that starts with `#`, or to the end of the file.
    pub fn skip_to_directive(&mut self) {
        while self.skip_space().is_some_and(|byte| byte != b'#' || !self.at_line_start) {
            self.skip_line();
        }
    }

    /// Moves to the end of the line. Only a `/` can start a comment, and so hide that end.
    pub fn skip_line(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        match memchr3(b'\n', b'\r', b'/', rest) {
            Some(end) if rest[end] != b'/' => {
                (self.position, self.at_line_start) = (self.position + end, false)
            }
            _ => _ = self.rest_of_line(),
        }
    }

    /// The `"path"` or `<path>` of an `#include`, in which a backslash is no escape.
    pub fn header_name(&mut self) -> Option<(&'t str, Span)> {
        let close = match self.skip_space()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let start = self.position;
        let last = start + 1 + self.text[start + 1..].find([close, '\n', '\r'])?;
        self.text[last..].starts_with(close).then(|| {
            self.position = last + 1;
            (&self.text[start..=last], self.span(start, last + 1))
        })
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn span(&self, start: usize, end: usize) -> Span {
        let span = Span { file: self.file, start: start as u32, end: end as u32 };
        if self.cuts.is_empty() { span } else { self.unspliced(span) }
    }

    #[cold]
    fn unspliced(&self, span: Span) -> Span {
        let original = |offset: u32| {
            let cuts = &self.cuts[..self.cuts.partition_point(|cut| cut.0 <= offset)];
            offset + cuts.last().map_or(0, |cut| cut.1)
        };
        let start = original(span.start);
        Span { start, end: if span.end > span.start { original(span.end - 1) + 1 } else { start }, ..span }
    }

    /// Passes white space and comments, and returns the first byte of the next token.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn skip_space(&mut self) -> Option<u8> {
        let (bytes, mut position) = (self.text.as_bytes(), self.position);
        let first = loop {
            match bytes.get(position).copied() {
                Some(b' ') => {}
                Some(byte @ b'0'..) => break Some(byte),
                Some(b'\t' | 0x0b | 0x0c) => {}
                Some(b'\n' | b'\r') if self.in_directive => break None,
                Some(b'\n' | b'\r') => self.at_line_start = true,
                Some(b'/') if matches!(self.byte(position + 1), b'/' | b'*') => {
                    position = self.comment_end(position) - 1
                }
                other => break other,
            }
            position += 1;
        };
        self.position = position;
        first
    }

    #[inline(never)]
    fn comment_end(&mut self, start: usize) -> usize {
        let body = start + 2;
        let rest = &self.text.as_bytes()[body..];
        let length = if self.byte(start + 1) == b'/' {
            memchr2(b'\n', b'\r', rest)
        } else {
            let close = memchr_iter(b'/', rest).find(|slash| rest[..*slash].ends_with(b"*"));
            self.open_comment = close.is_none().then(|| self.span(start, body));
            close.map(|slash| slash + 1)
        };
        body + length.unwrap_or(rest.len())
    }

    #[inline]
    fn word_end(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|byte| !IS_WORD_BYTE[usize::from(*byte)]).unwrap_or(rest.len())
    }

    /// A number takes in any letters that follow it, so that a wrong suffix is reported as one.
    fn number_end(&self, start: usize) -> usize {
        let digits = |from: usize| (from..).find(|end| !self.byte(*end).is_ascii_digit()).unwrap_or(from);
        let mut end = digits(start);
        if self.byte(end) == b'.' {
            end = digits(end + 1);
        }
        let signed_exponent = matches!(self.byte(end), b'e' | b'E')
            && matches!(self.byte(end + 1), b'+' | b'-')
            && self.byte(end + 2).is_ascii_digit();
        self.word_end(if signed_exponent { end + 2 } else { end })
    }

    fn operator(&self, start: usize) -> (Class, usize) {
        use BinaryOp::*;
        let assignable = |op: BinaryOp, length: usize| match self.byte(start + length) {
            b'=' => (Class::Assign(Some(op)), length + 1),
            _ => (Class::Binary(op), length),
        };
        let (class, length) = match (self.byte(start), self.byte(start + 1)) {
            (b'=', b'=') => (Class::Binary(Equal), 2),
            (b'=', _) => (Class::Assign(None), 1),
            (b'+', b'+') => (Class::Unary(UnaryOp::PreIncrement), 2),
            (b'+', _) => assignable(Add, 1),
            (b'-', b'-') => (Class::Unary(UnaryOp::PreDecrement), 2),
            (b'-', _) => assignable(Subtract, 1),
            (b'*', _) => assignable(Multiply, 1),
            (b'/', _) => assignable(Divide, 1),
            (b'%', _) => assignable(Remainder, 1),
            (b'<', b'<') => assignable(ShiftLeft, 2),
            (b'<', b'=') => (Class::Binary(LessEqual), 2),
            (b'<', _) => (Class::Binary(Less), 1),
            (b'>', b'>') => assignable(ShiftRight, 2),
            (b'>', b'=') => (Class::Binary(GreaterEqual), 2),
            (b'>', _) => (Class::Binary(Greater), 1),
            (b'!', b'=') => (Class::Binary(NotEqual), 2),
            (b'!', _) => (Class::Unary(UnaryOp::Not), 1),
            (b'~', _) => (Class::Unary(UnaryOp::BitNot), 1),
            (b'&', b'&') => (Class::Binary(And), 2),
            (b'&', _) => assignable(BitAnd, 1),
            (b'|', b'|') => (Class::Binary(Or), 2),
            (b'|', _) => assignable(BitOr, 1),
            (b'^', b'^') => (Class::Binary(Xor), 2),
            (b'^', _) => assignable(BitXor, 1),
            (b'#', _) if self.at_line_start => (Class::Directive, 1),
            (b'#', b'#') => (Class::Paste, 2),
            (b'#', _) => (Class::Hash, 1),
            (b'"', _) => self.string(start),
            _ => {
                let rest = &self.text.as_bytes()[start + 1..];
                (Class::Foreign, 1 + rest.iter().take_while(|byte| !byte.is_ascii()).count())
            }
        };
        (class, start + length)
    }

    /// A string and its length. One that is not closed on its line is foreign.
    fn string(&self, start: usize) -> (Class, usize) {
        let (rest, mut escaped) = (&self.text.as_bytes()[start..], false);
        for (offset, byte) in rest.iter().enumerate().skip(1) {
            match byte {
                b'\n' | b'\r' => return (Class::Foreign, offset),
                b'"' if !escaped => return (Class::String, offset + 1),
                _ => escaped = *byte == b'\\' && !escaped,
            }
        }
        (Class::Foreign, rest.len())
    }
}
