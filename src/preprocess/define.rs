//! `#define`, `#undef`, the predefined macros and those of `-D`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::{Class, Lexeme, Lexer, Spliced};
use super::{Preprocessor, add_file, codes};
use crate::diagnostic::Report;
use crate::language::{Extension, Profile};
use crate::source::{Name, SourceText, Span};

/// What a word stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Definition {
    /// Not looked up among the predefined macros yet.
    #[default]
    Unknown,
    None,
    /// An index into the preprocessor's macros.
    Macro(u32),
    Predefined(u16),
    Line,
    File,
    /// The first word of `unsigned int`, which is how `GL_EXT_gpu_shader4` spells `uint`.
    Unsigned,
}

#[derive(Clone, Debug)]
pub(super) struct Macro {
    pub name: Span,
    /// `None` for an object-like macro.
    pub parameters: Option<Vec<Name>>,
    /// In the preprocessor's bodies.
    pub body: Range<usize>,
    /// Whether its expansion is being read.
    pub active: bool,
}

impl Preprocessor<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn definition(&mut self, name: Name) -> Definition {
        match self.symbol(name).definition {
            Definition::Unknown => self.first_definition(name),
            known => known,
        }
    }

    #[inline(never)]
    fn first_definition(&mut self, name: Name) -> Definition {
        let definition = self.predefined(&self.ast.names[name]);
        self.symbol(name).definition = definition;
        definition
    }

    fn predefined(&self, text: &str) -> Definition {
        if !matches!(text.as_bytes().first(), Some(b'G' | b'_' | b'V')) {
            return Definition::None;
        }
        let version = self.language.version;
        let defined = match text {
            "__LINE__" => return Definition::Line,
            "__FILE__" => return Definition::File,
            "__VERSION__" => return Definition::Predefined(version.number),
            "VULKAN" if self.language.is_vulkan() => return Definition::Predefined(100),
            "GL_SPIRV" if self.language.gl_spirv && !self.language.is_vulkan() => {
                return Definition::Predefined(100);
            }
            "GL_ES" => version.is_es(),
            "GL_core_profile" => !version.is_es() && version.number >= 150,
            "GL_compatibility_profile" => version.profile == Profile::Compatibility && version.number >= 150,
            "GL_FRAGMENT_PRECISION_HIGH" => {
                (version.is_es() || version.number >= 130) && !self.ast.options.no_highp
            }
            _ => Extension::from_name(text).is_some_and(|extension| extension.is_supported(&self.language)),
        };
        if defined { Definition::Predefined(1) } else { Definition::None }
    }

    pub(super) fn define_from_options(&mut self) {
        if self.input.internal || self.ast.options.defines.is_empty() {
            return;
        }
        for (name, value) in &self.ast.options.clone().defines {
            let source =
                SourceText::new("<command line>", format!("{name} {value}").replace(['\n', '\r'], " "));
            let spliced = Spliced::new(&source.text);
            let mut lexer = Lexer::new(&spliced, add_file(self.ast, &source, None, true));
            if let Some(name) = self.macro_name(&mut lexer, "-D") {
                // Of two values for one name, the later holds.
                self.symbol(name.name).definition = Definition::None;
                self.define_as(name, &mut lexer);
            }
        }
    }

    pub(super) fn define(&mut self, lexer: &mut Lexer<'_>) {
        if let Some(name) = self.changeable_name(lexer, "#define") {
            self.define_as(name, lexer);
        }
    }

    pub(super) fn undefine(&mut self, lexer: &mut Lexer<'_>) {
        if let Some(name) = self.changeable_name(lexer, "#undef") {
            self.symbol(name.name).definition = Definition::None;
            self.expect_line_end(lexer, "#undef");
        }
    }

    pub(super) fn macro_name(&mut self, lexer: &mut Lexer<'_>, directive: &str) -> Option<Lexeme> {
        let name = lexer.next(&mut self.ast.names);
        if name.class != Class::Word {
            self.malformed(name, "the name of a macro", directive);
            return None;
        }
        Some(name)
    }

    fn changeable_name(&mut self, lexer: &mut Lexer<'_>, directive: &str) -> Option<Lexeme> {
        let name = self.macro_name(lexer, directive)?;
        let reason = match &self.ast.names[name.name] {
            "__LINE__" | "__FILE__" | "__VERSION__" => "it is predefined",
            "defined" => "it is an operator",
            text if text.starts_with("GL_") => "names that start with `GL_` are reserved",
            _ => return Some(name),
        };
        let message = format!("`{directive}` cannot change {}: {reason}", self.describe(name));
        self.report(Report::new(codes::RESERVED_MACRO, name.site, message));
        None
    }

    fn define_as(&mut self, name: Lexeme, lexer: &mut Lexer<'_>) {
        let mut lexeme = lexer.next(&mut self.ast.names);
        let (mut parameters, mut indices) = (None, FxHashMap::default());
        if lexeme.is(b'(') && !lexeme.spaced {
            let Some(list) = self.parameters(lexer, &mut indices) else { return };
            parameters = Some(list);
            lexeme = lexer.next(&mut self.ast.names);
        }
        let start = self.bodies.len();
        lexeme.spaced = false;
        while lexeme.class != Class::End {
            if let Some(index) = indices.get(&lexeme.name) {
                lexeme.class = Class::Parameter(*index);
            }
            self.bodies.push(lexeme);
            lexeme = lexer.next(&mut self.ast.names);
        }
        let new = Macro { name: name.site.span, parameters, body: start..self.bodies.len(), active: false };
        if let Some(report) = self.misplaced_operator(&new) {
            return self.report(report);
        }
        match self.definition(name.name) {
            Definition::Macro(old) => self.check_redefinition(name, old, &new),
            _ => {
                self.symbol(name.name).definition = Definition::Macro(self.macros.len() as u32);
                self.macros.push(new);
            }
        }
    }

    fn parameters(&mut self, lexer: &mut Lexer<'_>, indices: &mut FxHashMap<Name, u16>) -> Option<Vec<Name>> {
        let mut names = Vec::new();
        loop {
            let name = lexer.next(&mut self.ast.names);
            if name.is(b')') && names.is_empty() {
                return Some(names);
            }
            let index = u16::try_from(names.len()).ok().filter(|_| name.class == Class::Word);
            if index.is_none_or(|index| indices.insert(name.name, index).is_some()) {
                self.malformed(name, "a new name for a parameter", "#define");
                return None;
            }
            names.push(name.name);
            match lexer.next(&mut self.ast.names) {
                close if close.is(b')') => return Some(names),
                comma if comma.is(b',') => {}
                other => {
                    self.malformed(other, "`,` or `)`", "#define");
                    return None;
                }
            }
        }
    }

    fn misplaced_operator(&self, new: &Macro) -> Option<Report> {
        let body = &self.bodies[new.body.clone()];
        if let Some(paste) = [body.first()?, body.last()?].into_iter().find(|end| end.class == Class::Paste) {
            return Some(Report::new(codes::BAD_PASTE, paste.site, "`##` needs a token on each side"));
        }
        let has_strings = self.language.extensions.contains(Extension::EXT_debug_printf);
        let hash = body
            .iter()
            .find(|lexeme| lexeme.class == Class::Hash && new.parameters.is_some() && !has_strings)?;
        let report =
            Report::new(codes::BAD_PASTE, hash.site, "`#` cannot make a string, since GLSL has none");
        Some(report.help("strings come with `#extension GL_EXT_debug_printf : enable`"))
    }

    fn check_redefinition(&mut self, name: Lexeme, old: u32, new: &Macro) {
        self.ast.sources.consulted.push(name.name);
        let old = &self.macros[old as usize];
        let spelling =
            |of: &Macro| self.bodies[of.body.clone()].iter().map(|at| (at.class, at.name, at.spaced));
        if old.parameters == new.parameters && spelling(old).eq(spelling(new)) {
            return;
        }
        let text = &self.ast.names[name.name];
        let report = Report::new(
            codes::MACRO_REDEFINED,
            name.site,
            format!("macro `{text}` is defined again, differently"),
        );
        self.report(if self.ast.sources.file(old.name.file).internal {
            report.help(format!("`-D` or the manifest defines it: put this one inside `#ifndef {text}`"))
        } else {
            report.related(old.name, "first defined here").help(format!("write `#undef {text}` first"))
        });
    }
}
