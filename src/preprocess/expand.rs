//! Macro expansion.
//!
//! An expansion is pushed on `pending` and read again from there. A `MacroEnd` lies under it, and until that
//! is reached the macro is active: its name is not expanded.

use std::ops::Range;

use smallvec::SmallVec;

use super::define::Definition;
use super::lexer::{Class, Lexeme, Lexer, Spliced};
use super::{Preprocessor, codes};
use crate::diagnostic::Report;
use crate::source::{Expansion, TokenSite};
use crate::support::deeper;

/// The arguments of one call, as ranges of one buffer.
#[derive(Default)]
struct Arguments {
    lexemes: Vec<Lexeme>,
    written: SmallVec<[Range<usize>; 4]>,
    /// Filled when first needed.
    expanded: SmallVec<[Option<Range<usize>>; 4]>,
}

impl Preprocessor<'_> {
    /// Emits all that the name of a macro comes to.
    #[inline(never)]
    pub(super) fn emit_expansion(&mut self, word: Lexeme, lexer: &mut Lexer<'_>) {
        self.pending.push(word);
        while let Some(mut lexeme) = self.pending.pop() {
            if lexeme.class == Class::MacroEnd {
                self.reactivate(lexeme);
            } else if lexeme.class != Class::End && !self.stopped && !self.expand(&mut lexeme, lexer) {
                self.emit(lexeme);
            }
        }
    }

    pub(super) fn next_expanded(&mut self, lexer: &mut Lexer<'_>) -> Lexeme {
        loop {
            let mut lexeme = self.next_unexpanded(lexer);
            if !self.expand(&mut lexeme, lexer) {
                return lexeme;
            }
        }
    }

    pub(super) fn next_unexpanded(&mut self, lexer: &mut Lexer<'_>) -> Lexeme {
        loop {
            let lexeme = match self.pending.pop() {
                Some(lexeme) => lexeme,
                None => lexer.next(&mut self.ast.names),
            };
            match lexeme.class {
                _ if self.stopped => return Lexeme { class: Class::End, ..lexeme },
                Class::MacroEnd => self.reactivate(lexeme),
                Class::Directive => self.directive(lexeme, lexer),
                _ => return lexeme,
            }
        }
    }

    fn reactivate(&mut self, end: Lexeme) {
        if let Definition::Macro(index) = self.definition(end.name) {
            self.macros[index as usize].active = false;
        }
    }

    /// Pushes the expansion of a macro and returns true, or leaves in `word` what stands for it.
    fn expand(&mut self, word: &mut Lexeme, lexer: &mut Lexer<'_>) -> bool {
        if word.class != Class::Word || word.frozen {
            return false;
        }
        let value = match self.definition(word.name) {
            Definition::Macro(index) => return self.expand_macro(word, index as usize, lexer),
            Definition::Predefined(value) => value.into(),
            Definition::Line => self.line_number(lexer),
            Definition::File => self.lines.source_string,
            Definition::Unsigned => {
                match self.next_unexpanded(lexer) {
                    next if &self.ast.names[next.name] == "int" => word.name = self.ast.names.intern("uint"),
                    next => self.pending.push(next),
                }
                return false;
            }
            Definition::None | Definition::Unknown => return false,
        };
        *word = Lexeme { class: Class::Number, name: self.ast.names.intern(&value.to_string()), ..*word };
        false
    }

    fn expand_macro(&mut self, word: &mut Lexeme, index: usize, lexer: &mut Lexer<'_>) -> bool {
        if self.macros[index].active {
            word.frozen = true;
            return false;
        }
        let mut call = word.site;
        let mut arguments = Arguments::default();
        if self.macros[index].parameters.is_some() {
            let is_call = match self.pending.iter().rfind(|lexeme| lexeme.class != Class::MacroEnd) {
                Some(next) => next.is(b'('),
                None => lexer.parenthesis_follows(),
            };
            if !is_call {
                return false;
            }
            let Some(close) = self.read_arguments(*word, index, &mut arguments, lexer) else { return true };
            if (close.expansion, close.span.file) == (call.expansion, call.span.file) {
                call.span.end = call.span.end.max(close.span.end);
            }
        }
        let start = self.pending.len();
        self.pending.push(Lexeme { class: Class::MacroEnd, ..*word });
        self.substitute(index, Expansion { name: word.name, call }, &mut arguments, lexer);
        if let Some(body @ [_, ..]) = self.pending.get_mut(start + 1..) {
            body[0].spaced = word.spaced;
            body.reverse();
        }
        self.macros[index].active = true;
        true
    }

    /// Reads `(a, b)`, and returns the place of the `)`.
    fn read_arguments(
        &mut self,
        name: Lexeme,
        index: usize,
        arguments: &mut Arguments,
        lexer: &mut Lexer<'_>,
    ) -> Option<TokenSite> {
        let (mut depth, mut start) = (0, 0);
        self.open_calls += 1;
        let last = loop {
            let mut lexeme = self.next_unexpanded(lexer);
            depth += i32::from(lexeme.is(b'('));
            match lexeme.class {
                Class::End => break lexeme,
                Class::Mark(b'(') if depth == 1 => continue,
                Class::Mark(b',' | b')') if depth == 1 => {
                    arguments.written.push(start..arguments.lexemes.len());
                    start = arguments.lexemes.len();
                    if lexeme.is(b')') {
                        break lexeme;
                    }
                    continue;
                }
                Class::Mark(b')') => depth -= 1,
                Class::Word => {
                    let definition = self.definition(lexeme.name);
                    lexeme.frozen |=
                        matches!(definition, Definition::Macro(at) if self.macros[at as usize].active);
                }
                _ => {}
            }
            arguments.lexemes.push(lexeme);
        };
        self.open_calls -= 1;
        let wanted = self.macros[index].parameters.as_ref().map_or(0, Vec::len);
        let given = if wanted == 0 && arguments.lexemes.is_empty() {
            arguments.written.len().max(1) - 1
        } else {
            arguments.written.len()
        };
        let message = if last.class == Class::End {
            self.pending.push(last);
            format!("the arguments of macro {} have no closing `)`", self.describe(name))
        } else if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            format!("macro {} takes {wanted} argument{plural}, and is given {given}", self.describe(name))
        } else {
            arguments.expanded.resize(given, None);
            return Some(last.site);
        };
        let report = Report::new(codes::MACRO_ARGUMENTS, name.site, message);
        self.report(report.related(self.macros[index].name, "defined here"));
        None
    }

    /// Pushes a macro's body, in reading order, with its arguments put in.
    fn substitute(
        &mut self,
        index: usize,
        expansion: Expansion,
        arguments: &mut Arguments,
        lexer: &mut Lexer<'_>,
    ) {
        let id = Some(self.ast.sources.add_expansion(expansion));
        let body = self.macros[index].body.clone();
        // Where the left operand of a `##` starts. It may be empty.
        let mut operand = self.pending.len();
        let mut pasting = false;
        let mut at = body.start;
        self.spend(1, expansion.call);
        while at < body.end && !self.stopped {
            let mut lexeme = self.bodies[at];
            lexeme.site.expansion = id;
            at += 1;
            let next = self.bodies[at..body.end].first().map(|next| next.class);
            let start = self.pending.len();
            match (lexeme.class, next) {
                (Class::Paste, _) => {
                    pasting = true;
                    continue;
                }
                (Class::Hash, Some(Class::Parameter(parameter))) => {
                    at += 1;
                    let written = &arguments.lexemes[arguments.written[usize::from(parameter)].clone()];
                    let string = self.stringify(written, lexeme);
                    self.pending.push(string);
                }
                (Class::Parameter(parameter), _) => {
                    let range = if pasting || next == Some(Class::Paste) {
                        arguments.written[usize::from(parameter)].clone()
                    } else {
                        self.expand_argument(arguments, parameter.into(), expansion.call, lexer)
                    };
                    self.pending.extend_from_slice(&arguments.lexemes[range]);
                    if let Some(first) = self.pending.get_mut(start) {
                        first.spaced = lexeme.spaced;
                    }
                }
                _ => self.pending.push(lexeme),
            }
            self.spend(self.pending.len().saturating_sub(start).max(1), expansion.call);
            if !std::mem::take(&mut pasting) {
                operand = start;
            } else if operand < start && start < self.pending.len() {
                let right = self.pending.remove(start);
                let site = TokenSite { expansion: id, ..lexeme.site };
                self.pending[start - 1] = self.paste(self.pending[start - 1], right, site);
            }
        }
    }

    fn expand_argument(
        &mut self,
        arguments: &mut Arguments,
        index: usize,
        call: TokenSite,
        lexer: &mut Lexer<'_>,
    ) -> Range<usize> {
        if let Some(range) = &arguments.expanded[index] {
            return range.clone();
        }
        let mut range = arguments.written[index].clone();
        let written = &arguments.lexemes[range.clone()];
        if written
            .iter()
            .any(|word| word.class == Class::Word && self.definition(word.name) != Definition::None)
        {
            let limit = self.ast.options.limits.nesting;
            if self.open_calls >= limit {
                let message = format!("macro calls are nested more than {limit} deep");
                self.stop(Report::new(codes::MACRO_LIMIT, self.ast.sources.outermost(call), message));
            }
            self.spend(written.len(), call);
            let floor = self.pending.len();
            self.pending.push(Lexeme { class: Class::End, ..written[0] });
            self.pending.extend(written.iter().rev());
            range.start = arguments.lexemes.len();
            self.open_calls += 1;
            deeper(|| self.expand_to_end(&mut arguments.lexemes, lexer));
            self.open_calls -= 1;
            self.pending.truncate(floor);
            range.end = arguments.lexemes.len();
        }
        arguments.expanded[index] = Some(range.clone());
        range
    }

    /// Expands all that is left of a directive's line or of an argument, and returns its end.
    pub(super) fn expand_to_end(&mut self, into: &mut Vec<Lexeme>, lexer: &mut Lexer<'_>) -> Lexeme {
        loop {
            match self.next_expanded(lexer) {
                end if end.class == Class::End => return end,
                lexeme => into.push(lexeme),
            }
        }
    }

    fn paste(&mut self, left: Lexeme, right: Lexeme, site: TokenSite) -> Lexeme {
        let text = [left.text(&self.ast.names), right.text(&self.ast.names)].concat();
        self.spend(text.len(), site);
        let spliced = Spliced::new(&text);
        let pasted = Lexer::new(&spliced, site.span.file).next(&mut self.ast.names);
        let is_token = !matches!(pasted.class, Class::End | Class::Directive);
        if is_token && (pasted.site.span.start, pasted.site.span.end as usize) == (0, text.len()) {
            return Lexeme { site, spaced: left.spaced, ..pasted };
        }
        let message =
            format!("pasting {} and {} does not give one token", self.describe(left), self.describe(right));
        self.report(Report::new(codes::BAD_PASTE, site, message));
        left
    }

    fn stringify(&mut self, argument: &[Lexeme], hash: Lexeme) -> Lexeme {
        let mut text = String::from('"');
        for (index, lexeme) in argument.iter().enumerate() {
            if lexeme.spaced && index > 0 {
                text.push(' ');
            }
            let spelling = lexeme.text(&self.ast.names).replace('\\', "\\\\").replace('"', "\\\"");
            self.spend(spelling.len(), hash.site);
            if self.stopped {
                break;
            }
            text.push_str(&spelling);
        }
        text.push('"');
        Lexeme { class: Class::String, name: self.ast.names.intern(&text), ..hash }
    }

    /// Counts work against the limit on macro expansion.
    #[inline]
    fn spend(&mut self, tokens: usize, call: TokenSite) {
        self.macro_tokens += tokens;
        let limit = self.ast.options.limits.macro_tokens;
        if self.macro_tokens > limit && !self.stopped {
            let message = format!("macros expand to more than {limit} tokens");
            self.stop(Report::new(codes::MACRO_LIMIT, self.ast.sources.outermost(call), message));
        }
    }
}
