//! `#if` and its family, and the integer expressions of directives.

use super::define::Definition;
use super::lexer::{Class, Lexeme, Lexer};
use super::{Preprocessor, codes, literal};
use crate::ast::{BinaryOp, UnaryOp};
use crate::diagnostic::Report;
use crate::source::{Interner, Span};
use crate::support::deeper;

/// An `#if` whose `#endif` is still to come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditional {
    opened: Span,
    /// Whether one of its groups has been read.
    taken: bool,
    otherwise: Option<Span>,
}

impl Preprocessor<'_> {
    /// Returns whether the first group is to be read.
    pub(super) fn open_conditional(&mut self, opened: Span, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let taken = test(self);
        self.conditionals.push(Conditional { opened, taken, otherwise: None });
        taken
    }

    /// Handles `#elif`, `#else` or `#endif`, and returns whether the text after it is to be read.
    pub(super) fn continue_conditional(&mut self, word: Lexeme, span: Span, lexer: &mut Lexer<'_>) -> bool {
        let directive = match &self.ast.names[word.name] {
            "elif" => "#elif",
            "else" => "#else",
            _ => "#endif",
        };
        let Some(mut open) = self.conditionals.pop() else {
            self.report(Report::new(
                codes::UNMATCHED_CONDITIONAL,
                span,
                format!("`{directive}` has no `#if`"),
            ));
            return true;
        };
        if directive != "#elif" {
            self.expect_line_end(lexer, directive);
        }
        if directive == "#endif" {
            return true;
        }
        if let Some(otherwise) = open.otherwise {
            let report =
                Report::new(codes::UNMATCHED_CONDITIONAL, span, format!("`{directive}` follows `#else`"));
            self.report(report.related(otherwise, "the last group starts here"));
        }
        if directive == "#else" {
            open.otherwise = Some(span);
        }
        let read = !open.taken && (directive == "#else" || self.condition(lexer, directive));
        open.taken |= read;
        self.conditionals.push(open);
        read
    }

    /// Moves to the next text that is to be read.
    pub(super) fn skip_group(&mut self, lexer: &mut Lexer<'_>) {
        let (mut depth, mut read) = (0usize, false);
        // Where the group starts, unless its end is known.
        let mut start = Some(lexer.position).filter(|_| !lexer.jump_over_group());
        while !read {
            lexer.skip_to_directive();
            let directive = lexer.position;
            let hash = lexer.next(&mut self.ast.names);
            if hash.class == Class::End {
                return;
            }
            lexer.in_directive = true;
            let word = lexer.next(&mut self.ast.names);
            let mut ends_group = false;
            match &self.ast.names[word.name] {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "include" => _ = lexer.header_name(),
                "elif" | "else" | "endif" if depth == 0 => {
                    if let Some((tape, start)) = lexer.tape.as_mut().zip(start) {
                        tape.add_group(start, directive);
                    }
                    ends_group = true;
                    read = self.continue_conditional(
                        word,
                        Span { end: word.site.span.end, ..hash.site.span },
                        lexer,
                    );
                }
                _ => {}
            }
            lexer.skip_line();
            lexer.in_directive = false;
            if ends_group && !read {
                start = Some(lexer.position).filter(|_| !lexer.jump_over_group());
            }
        }
    }

    /// Reports what the end of a file leaves open.
    pub(super) fn close_conditionals(&mut self) {
        for open in std::mem::take(&mut self.conditionals) {
            self.report(Report::new(
                codes::UNMATCHED_CONDITIONAL,
                open.opened,
                "this conditional has no `#endif`",
            ));
        }
    }

    pub(super) fn is_defined(&mut self, lexer: &mut Lexer<'_>, directive: &str) -> bool {
        self.macro_name(lexer, directive).is_some_and(|name| {
            self.expect_line_end(lexer, directive);
            self.definition(name.name) != Definition::None
        })
    }

    pub(super) fn condition(&mut self, lexer: &mut Lexer<'_>, directive: &str) -> bool {
        let mut lexemes = Vec::new();
        while lexemes.last().is_none_or(|last: &Lexeme| last.class != Class::End) {
            let lexeme = self.next_expanded(lexer);
            if &self.ast.names[lexeme.name] != "defined" {
                lexemes.push(lexeme);
            } else if let Some(defined) = self.defined_operand(lexer, directive) {
                let name = self.ast.names.intern(if defined { "1" } else { "0" });
                lexemes.push(Lexeme { class: Class::Number, name, ..lexeme });
            } else {
                self.expand_to_end(&mut lexemes, lexer);
                return false;
            }
        }
        let words = lexemes.iter().filter(|lexeme| lexeme.class == Class::Word);
        self.ast.sources.consulted.extend(words.map(|word| word.name));
        let mut rest = lexemes.as_slice();
        let value = self.evaluate(&mut rest, directive, self.language.is_es());
        if value.is_some() && rest[0].class != Class::End {
            self.malformed(rest[0], "an operator or the end of the line", directive);
        }
        value.is_some_and(|value| value != 0)
    }

    fn defined_operand(&mut self, lexer: &mut Lexer<'_>, directive: &str) -> Option<bool> {
        let first = self.next_unexpanded(lexer);
        let name = if first.is(b'(') { self.next_unexpanded(lexer) } else { first };
        if name.class != Class::Word {
            self.malformed(name, "the name of a macro after `defined`", directive);
            return None;
        }
        if let Some(other) =
            first.is(b'(').then(|| self.next_unexpanded(lexer)).filter(|close| !close.is(b')'))
        {
            self.malformed(other, "`)`", directive);
            return None;
        }
        Some(self.definition(name.name) != Definition::None)
    }

    /// Takes an expression from the front of `rest`, which ends in `End`. With `strict`, a name that is no
    /// macro is an error, and otherwise it is 0.
    pub(super) fn evaluate(&mut self, rest: &mut &[Lexeme], directive: &str, strict: bool) -> Option<i64> {
        let mut evaluator =
            Evaluator { rest, names: &self.ast.names, strict, depth: self.ast.options.limits.nesting };
        let result = evaluator.binary(1, true);
        *rest = evaluator.rest;
        match result {
            Ok(value) => return Some(value),
            Err(Fault::Expected(what, found)) => self.malformed(found, what, directive),
            Err(Fault::Other(at, message)) => {
                self.report(Report::new(
                    codes::BAD_CONDITION,
                    at.site,
                    format!("{message} in `{directive}`"),
                ));
            }
        }
        None
    }
}

enum Fault {
    Expected(&'static str, Lexeme),
    Other(Lexeme, String),
}

struct Evaluator<'l, 'n> {
    rest: &'l [Lexeme],
    names: &'n Interner,
    strict: bool,
    /// How much further operands may nest.
    depth: usize,
}

impl Evaluator<'_, '_> {
    fn take(&mut self) -> Lexeme {
        let first = self.rest[0];
        if first.class != Class::End {
            self.rest = &self.rest[1..];
        }
        first
    }

    /// An operand that `&&` or `||` passes over is not `live`: its value cannot be at fault.
    fn binary(&mut self, lowest: u8, live: bool) -> Result<i64, Fault> {
        use BinaryOp::*;
        let mut left = self.operand(live)?;
        while let Class::Binary(op) = self.rest[0].class
            && op.precedence() >= lowest
        {
            let operator = self.take();
            let passed_over = op == And && left == 0 || op == Or && left != 0;
            let right = self.binary(op.precedence() + 1, live && !passed_over)?;
            left = match op {
                Xor => return Err(Fault::Other(operator, "`^^` is not an operator".to_owned())),
                Divide | Remainder if right == 0 && live => {
                    return Err(Fault::Other(operator, "division by zero".to_owned()));
                }
                Divide => left.checked_div(right).unwrap_or(left),
                Remainder => left.checked_rem(right).unwrap_or(0),
                Multiply => left.wrapping_mul(right),
                Add => left.wrapping_add(right),
                Subtract => left.wrapping_sub(right),
                ShiftLeft => left.wrapping_shl(right as u32),
                ShiftRight => left.wrapping_shr(right as u32),
                BitAnd => left & right,
                BitXor => left ^ right,
                BitOr => left | right,
                Less => (left < right).into(),
                Greater => (left > right).into(),
                LessEqual => (left <= right).into(),
                GreaterEqual => (left >= right).into(),
                Equal => (left == right).into(),
                NotEqual => (left != right).into(),
                And => (left != 0 && right != 0).into(),
                Or => (left != 0 || right != 0).into(),
            };
        }
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Result<i64, Fault> {
        let first = self.take();
        self.depth = (self.depth.checked_sub(1))
            .ok_or_else(|| Fault::Other(first, "operands are nested too deeply".to_owned()))?;
        let text = &self.names[first.name];
        let value = deeper(|| match first.class {
            Class::Number => {
                let number = literal::number(text).map_err(|message| Fault::Other(first, message))?;
                Ok(number.value.as_integer().ok_or(Fault::Expected("an integer", first))? as i64)
            }
            Class::Word if self.strict && live => {
                Err(Fault::Other(first, format!("`{text}` is not defined")))
            }
            Class::Word => Ok(0),
            Class::Binary(BinaryOp::Add) => self.operand(live),
            Class::Binary(BinaryOp::Subtract) => self.operand(live).map(i64::wrapping_neg),
            Class::Unary(UnaryOp::Not) => self.operand(live).map(|value| (value == 0).into()),
            Class::Unary(UnaryOp::BitNot) => self.operand(live).map(|value| !value),
            Class::Mark(b'(') => {
                let value = self.binary(1, live)?;
                let close = self.take();
                if close.is(b')') { Ok(value) } else { Err(Fault::Expected("`)`", close)) }
            }
            _ => Err(Fault::Expected("an integer", first)),
        });
        self.depth += 1;
        value
    }
}
