//! `#pragma`, and with it the sections of a program file.

use std::mem::{replace, take};

use super::lexer::{Class, Lexeme, Lexer};
use super::{Begun, Preprocessor, codes};
use crate::diagnostic::Report;
use crate::language::{Availability, Stage};
use crate::source::{Name, Span};

impl Preprocessor<'_> {
    /// A pragma that is not known is ignored, as the specification asks.
    pub(super) fn pragma(&mut self, span: Span, lexer: &mut Lexer<'_>) {
        let start = lexer.ahead();
        let lexemes: Vec<Lexeme> = std::iter::repeat_with(|| lexer.next(&mut self.ast.names))
            .take_while(|lexeme| lexeme.class != Class::End)
            .take(8)
            .collect();
        let texts: Vec<String> =
            lexemes.iter().map(|lexeme| lexeme.text(&self.ast.names).into_owned()).collect();
        let span = Span { end: lexemes.last().map_or(span.end, |last| last.site.span.end), ..span };
        match *texts.iter().map(String::as_str).collect::<Vec<&str>>() {
            ["once"] => {
                self.section.once.insert(self.identity.clone());
                return;
            }
            ["stage", "(", name, ")"] | ["stage", name] => self.begin_stage(name, Name::NONE, span),
            ["stage", "(", name, ",", _, ")"] if lexemes[4].class == Class::Word => {
                self.begin_stage(name, lexemes[4].name, span)
            }
            ["shader_stage", "(", name, ")"] => self.declare_stage(name, span),
            [pragma @ ("stage" | "shader_stage"), ..] => {
                let message = format!("expected one stage, as in `#pragma {pragma}(vertex)`");
                self.report(Report::new(codes::BAD_PRAGMA, span, message));
            }
            ["STDGL", "invariant", "(", "all", ")"] => {
                let stage = self.stages.last().map(|open| open.stage).or(self.stage());
                if stage == Some(Stage::Fragment) && Availability::es(300).allows(&self.language) {
                    let message = format!(
                        "in {}, a fragment shader cannot make all outputs invariant",
                        self.language.version
                    );
                    self.report(Report::new(codes::BAD_PRAGMA, span, message));
                }
                self.section.invariant_all = true;
            }
            ["use_vulkan_memory_model"] => self.section.vulkan_memory_model = true,
            ["use_replicated_composites"] => self.section.replicated_composites = true,
            [pragma @ ("optimize" | "debug"), "(", "on" | "off", ")"] => {
                self.require_file_scope(pragma, span)
            }
            _ => {}
        }
        self.keep("#pragma", &start);
    }

    /// The stage of a file that is not a program file. The user's word outranks the file's own, and that
    /// outranks its name.
    pub(super) fn stage(&self) -> Option<Stage> {
        match self.declared_stage {
            Some((declared, _)) if self.input.stage == Stage::from_file_name(&self.input.source.name) => {
                Some(declared)
            }
            declared => self.input.stage.or(declared.map(|declared| declared.0)),
        }
    }

    fn stage_named(&mut self, name: &str, span: Span) -> Option<Stage> {
        name.parse::<Stage>()
            .map_err(|error| self.report(Report::new(codes::BAD_PRAGMA, span, error.to_string())))
            .ok()
    }

    fn declare_stage(&mut self, name: &str, span: Span) {
        let Some(stage) = self.stage_named(name, span) else { return };
        let (earlier, at) = *self.declared_stage.get_or_insert((stage, span));
        if earlier != stage {
            let report =
                Report::new(codes::BAD_PRAGMA, span, format!("this file is already a {earlier} shader"));
            self.report(
                report.related(at, "said here").help("several stages in one file start with `#pragma stage`"),
            );
        }
    }

    fn begin_stage(&mut self, name: &str, label: Name, span: Span) {
        let Some(stage) = self.stage_named(name, span) else { return };
        if !label.is_none() && !stage.traces_rays() {
            let message = format!("a program has one {stage} shader, so it takes no name");
            self.report(
                Report::new(codes::BAD_PRAGMA, span, message).note("only ray-tracing stages have several"),
            );
        }
        self.require_file_scope("stage", span);
        if self.stages.last().is_some_and(|open| (open.stage, open.label) == (stage, label)) {
            return;
        }
        let (section, symbols) =
            self.shared.get_or_insert_with(|| (self.section.clone(), self.symbols.clone()));
        // A stage that is named again goes on where it stopped, with its own macros and extensions.
        let mut next = match self.stages.iter().position(|begun| (begun.stage, begun.label) == (stage, label))
        {
            Some(position) => self.stages.remove(position),
            None => Begun { stage, label, section: section.clone(), symbols: symbols.clone() },
        };
        let left = (
            replace(&mut self.section, take(&mut next.section)),
            replace(&mut self.symbols, take(&mut next.symbols)),
        );
        if let Some(open) = self.stages.last_mut() {
            (open.section, open.symbols) = left;
        }
        self.language.extensions =
            self.section.extension_changes.last().map(|last| last.1).unwrap_or_default();
        self.epoch += 1;
        self.stages.push(next);
    }

    fn require_file_scope(&mut self, pragma: &str, span: Span) {
        let (counted, depth) = &mut self.section.open_braces;
        let kinds = &self.section.tokens.kinds;
        for kind in &kinds[replace(counted, kinds.len())..] {
            *depth += isize::from(*kind == b'{') - isize::from(*kind == b'}');
        }
        if *depth > 0 {
            self.report(Report::new(
                codes::BAD_PRAGMA,
                span,
                format!("`#pragma {pragma}` cannot stand inside braces"),
            ));
        }
    }
}
