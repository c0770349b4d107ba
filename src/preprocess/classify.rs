//! Makes the parser's tokens from lexemes, by the rules of the language in force.

use super::keywords::{Keyword, keyword, keyword_availability};
use super::lexer::{Class, Lexeme};
use super::token::{Meaning, Token, Tokens, kind};
use super::{Preprocessor, codes, literal};
use crate::ast::{BinaryOp, QualifierKeyword, UnaryOp};
use crate::diagnostic::Report;
use crate::language::{Availability, Extension, Language};
use crate::types::{Constant, QualifierFlags};

/// The longest identifier that GLSL ES 3.00 and later allow.
const LONGEST_ES_NAME: usize = 1024;

impl Preprocessor<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn emit(&mut self, lexeme: Lexeme) {
        let (kind, meaning) = match lexeme.class {
            Class::Word | Class::Number | Class::String => {
                let epoch = self.epoch;
                let symbol = self.symbol(lexeme.name);
                if symbol.epoch == epoch { (symbol.kind, symbol.meaning) } else { self.classify(lexeme) }
            }
            Class::Mark(mark) => (mark, Meaning::None),
            Class::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)) => (kind::SIGN, Meaning::Binary(op)),
            Class::Binary(op) => (kind::OPERATOR, Meaning::Binary(op)),
            Class::Assign(None) => (b'=', Meaning::Assign(None)),
            Class::Assign(op) => (kind::OPERATOR, Meaning::Assign(op)),
            Class::Unary(op @ (UnaryOp::Not | UnaryOp::BitNot)) => (kind::NOT, Meaning::Unary(op)),
            Class::Unary(op) => (kind::STEP, Meaning::Unary(op)),
            _ => return self.reject(lexeme),
        };
        self.section.push(kind, Token { name: lexeme.name, meaning }, lexeme.site);
    }

    /// Classifies a text that is new in this language, and remembers the answer.
    #[inline(never)]
    fn classify(&mut self, lexeme: Lexeme) -> (u8, Meaning) {
        let text = &self.ast.names[lexeme.name];
        let (kind, meaning) = match lexeme.class {
            Class::Number => (kind::LITERAL, self.number(lexeme)),
            Class::String => {
                let unescaped = literal::unescape(text);
                (kind::LITERAL, Meaning::String(self.ast.names.intern(&unescaped)))
            }
            _ => match keyword(text) {
                Some(word) if word.availability.allows(&self.language) => match word.kind {
                    kind::LITERAL => {
                        let value = Constant::bool(text == "true");
                        (kind::LITERAL, Meaning::Constant(self.ast.add_constant(value)))
                    }
                    _ => (word.kind, word.meaning),
                },
                Some(word) if word.reserved.allows(&self.language) => {
                    if self.is_key(lexeme) {
                        return (kind::NAME, Meaning::None);
                    }
                    if self.names_module(lexeme) {
                        return (kind::NAME, Meaning::None);
                    }
                    let is_rectangle = word.availability.extensions == [Extension::ARB_texture_rectangle];
                    if !(is_rectangle && self.enable_rectangles()) {
                        self.reserved_word(lexeme, word);
                    }
                    (word.kind, word.meaning)
                }
                _ => {
                    if text.len() > LONGEST_ES_NAME && Availability::es(300).allows(&self.language) {
                        let message = format!("this name is longer than {LONGEST_ES_NAME} characters");
                        self.report(Report::new(codes::LONG_NAME, lexeme.site, message));
                    }
                    (kind::NAME, Meaning::None)
                }
            },
        };
        let epoch = self.epoch;
        let symbol = self.symbol(lexeme.name);
        (symbol.epoch, symbol.kind, symbol.meaning) = (epoch, kind, meaning);
        (kind, meaning)
    }

    fn number(&mut self, lexeme: Lexeme) -> Meaning {
        let (constant, fault) = match literal::number(&self.ast.names[lexeme.name]) {
            Ok(number) => {
                let fault = (!number.availability.allows(&self.language)).then(|| {
                    let message = format!("{} has no suffix `{}`", self.language.version, number.suffix);
                    self.advise(Report::new(codes::LITERAL_SUFFIX, lexeme.site, message), number.availability)
                });
                (Constant::scalar(number.scalar, number.value), fault)
            }
            Err(message) => (Constant::int(0), Some(Report::new(codes::BAD_NUMBER, lexeme.site, message))),
        };
        if let Some(report) = fault {
            self.report(report);
        }
        Meaning::Constant(self.ast.add_constant(constant))
    }

    /// Whether a reserved word is also a layout key or an attribute, and stands where one does.
    fn is_key(&self, lexeme: Lexeme) -> bool {
        let kinds = &self.section.tokens.kinds;
        let opener: &[u8] = match &self.ast.names[lexeme.name] {
            "packed" | "row_major" => &[kind::LAYOUT, b'('],
            "inline" | "noinline" => b"[[",
            _ => return false,
        };
        let before = kinds.windows(2).rev().take(256);
        (kinds.ends_with(opener) || kinds.ends_with(b","))
            && before.take_while(|pair| !b";{".contains(&pair[1])).any(|pair| pair == opener)
    }

    #[cold]
    fn reserved_word(&mut self, lexeme: Lexeme, word: Keyword) {
        let text = &self.ast.names[lexeme.name];
        let message = format!("`{text}` is a reserved word in {}", self.language.version);
        let report = Report::new(codes::RESERVED_WORD, lexeme.site, message);
        let stands_as_name = self.section.tokens.kinds.last() == Some(&kind::TYPE);
        let report = match keyword_availability(text) {
            Some(_) if !stands_as_name => self.advise(report, word.availability),
            _ => report.help("choose another name"),
        };
        self.report(report);
    }

    fn advise(&self, report: Report, availability: &Availability) -> Report {
        advise(report, availability, &self.language, self.has_version)
    }

    #[cold]
    fn reject(&mut self, lexeme: Lexeme) {
        let text = lexeme.text(&self.ast.names);
        let first = text.chars().next().unwrap_or_default();
        let message = match first {
            '"' => "this string is not closed on its line".to_owned(),
            '#' => format!("`{text}` can only start a directive, at the start of a line"),
            '\\' => "`\\` can only continue a line, as its last character".to_owned(),
            char::REPLACEMENT_CHARACTER => "bytes that are not UTF-8 are allowed only in comments".to_owned(),
            '!'..='~' => format!("`{first}` is not a character of GLSL"),
            _ => format!("U+{:04X} is allowed only in comments", u32::from(first)),
        };
        self.report(Report::new(codes::BAD_CHARACTER, lexeme.site, message));
    }
}

/// `nonuniformEXT` is a qualifier, except before `(`, where it names a function.
pub(super) fn find_nonuniform_calls(tokens: &mut Tokens) {
    for next in 1..tokens.kinds.len() {
        let meaning = &mut tokens.values[next - 1].meaning;
        if tokens.kinds[next] == b'('
            && *meaning == Meaning::Qualifier(QualifierKeyword::Flag(QualifierFlags::NONUNIFORM))
        {
            (tokens.kinds[next - 1], *meaning) = (kind::NAME, Meaning::None);
        }
    }
}

/// Adds to a report how to get something that `language` lacks.
pub(crate) fn advise(
    report: Report,
    availability: &Availability,
    language: &Language,
    has_version: bool,
) -> Report {
    let report = report.help(availability.advice(language));
    let cure = match availability.first_version(true) {
        _ if has_version || !availability.fits_dialect(language) => return report,
        Some(es) if es.number == 100 => "`--default-version 100` reads it as WebGL 1 does",
        _ => "`--default-version` names another",
    };
    report.note(format!("the file has no `#version`, so it is {}: {cure}", language.version))
}
