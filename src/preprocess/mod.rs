//! Text to tokens.
//!
//! The lexer gives *lexemes*, macros are expanded on those, and what is left is classified for the unit's
//! version into the parser's [`Tokens`]. Words, numbers and strings are interned as they are read, so all
//! that is known of one (the macro that it names, the token that it makes) is one [`Symbol`] in a `Vec`.

mod brackets;
mod classify;
mod condition;
mod define;
mod directive;
mod expand;
mod imports;
mod include;
mod keywords;
mod language;
mod lexed;
mod lexer;
mod literal;
mod module_words;
mod pragma;
#[cfg(feature = "cook")]
mod survey;
mod text;
mod token;
mod type_names;
mod units;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use classify::advise;
pub(crate) use keywords::{is_reserved, keyword_availability};
pub(crate) use lexed::LexedFiles;
#[cfg(feature = "cook")]
pub(crate) use survey::Survey;
pub(crate) use text::to_text;
#[cfg(feature = "cook")]
pub(crate) use text::transcribe;
pub(crate) use token::{Meaning, Token, Tokens, kind};

use self::condition::Conditional;
use self::define::{Definition, Macro};
use self::directive::LineCounter;
use self::lexer::{Class, Lexeme, Lexer, Spliced};
use self::module_words::ModuleWords;
use self::text::KeptDirective;
use self::units::Read;
use crate::ast::{Ast, Unit};
use crate::diagnostic::codes::preprocess as codes;
use crate::diagnostic::{Report, Reports};
use crate::language::{Extensions, Language, Stage, Version};
use crate::source::{FileId, Loader, Name, SourceFile, SourceText, Span, TokenSite};

/// One file to read. `Ast::options` has the rest.
pub(crate) struct Input<'a> {
    pub source: &'a SourceText,
    /// From the file's name or from the user. Without one, the file must say.
    pub stage: Option<Stage>,
    /// With no dialect in the options, read Vulkan GLSL where the version has it.
    pub prefer_vulkan: bool,
    /// A polyfill: no user macros, and marked internal in the source map.
    pub internal: bool,
    pub loader: &'a dyn Loader,
    pub lexed: &'a LexedFiles,
}

/// A unit whose root is still empty, and its tokens. The first is at `unit.origin.first`, and an empty
/// token for the end of the text is at `unit.origin.last`.
pub(crate) struct Preprocessed {
    pub unit: Unit,
    pub tokens: Tokens,
}

/// Reads a file into one unit, or into one for each stage of a program file, in pipeline order.
pub(crate) fn preprocess(ast: &mut Ast, input: &Input<'_>, reports: &mut Reports) -> Vec<Preprocessed> {
    let read = Preprocessor::run(ast, input, false).finish(reports);
    let has_words = |section: &Section| {
        let words = ModuleWords::find(section, &ast.names);
        words.has_imports() || words.has_modifiers()
    };
    if read.language.both_dialects && read.sections().any(has_words) {
        return imports::read_program(ast, input, read, reports);
    }
    read.into_units(ast, input, reports)
}

/// What a module takes from the program that imports it.
#[derive(Clone, Copy)]
struct Importer {
    place: Span,
    /// For a module with no `#version`.
    version: Version,
    /// How much has been read so far.
    source_bytes: usize,
}

/// What is known of one interned text.
#[derive(Clone, Copy, Debug, Default)]
struct Symbol {
    definition: Definition,
    /// `kind` and `meaning` hold while this equals the preprocessor's `epoch`.
    epoch: u32,
    kind: u8,
    meaning: Meaning,
}

/// What has been gathered for one unit. A stage of a program file starts with a copy of the shared text's.
#[derive(Clone, Debug, Default)]
struct Section {
    tokens: Tokens,
    sites: Vec<TokenSite>,
    /// The extensions that `#extension` has turned on and not off again.
    enabled: Extensions,
    requested: Extensions,
    /// By the index of the next token.
    extension_changes: Vec<(u32, Extensions)>,
    /// Whether `#line` may name a file.
    named_lines: bool,
    rectangles_disabled: bool,
    invariant_all: bool,
    vulkan_memory_model: bool,
    replicated_composites: bool,
    /// The files that have said `#pragma once`.
    once: FxHashSet<Arc<str>>,
    /// A count of tokens, and how many braces they leave open.
    open_braces: (usize, isize),
}

impl Section {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn push(&mut self, kind: u8, token: Token, site: TokenSite) {
        self.tokens.kinds.push(kind);
        self.tokens.values.push(token);
        self.sites.push(site);
    }

    /// Says which extensions are on from the next token.
    fn set_extensions(&mut self, extensions: Extensions) {
        let position = self.sites.len() as u32;
        self.extension_changes.pop_if(|last| last.0 == position);
        if self.extension_changes.last().map(|last| last.1).unwrap_or_default() != extensions {
            self.extension_changes.push((position, extensions));
        }
    }
}

/// A stage of a program file. While it is the one being read, its section and symbols are the preprocessor's.
struct Begun {
    stage: Stage,
    label: Name,
    section: Section,
    symbols: Vec<Symbol>,
}

struct Preprocessor<'a> {
    ast: &'a mut Ast,
    input: &'a Input<'a>,
    reports: Vec<Report>,
    errors: usize,
    /// Set once a limit has been passed.
    stopped: bool,
    file: FileId,
    language: Language,
    has_version: bool,
    importer: Option<Importer>,
    /// From `#pragma shader_stage`.
    declared_stage: Option<(Stage, Span)>,

    section: Section,
    /// In a program file, what the text before the first stage came to.
    shared: Option<(Section, Vec<Symbol>)>,
    /// The stages begun so far. The last is being read.
    stages: Vec<Begun>,

    symbols: Vec<Symbol>,
    /// Advances whenever the language changes.
    epoch: u32,
    macros: Vec<Macro>,
    /// The bodies of all macros, end to end.
    bodies: Vec<Lexeme>,
    /// Lexemes to read before the lexer's, last first.
    pending: Vec<Lexeme>,
    macro_tokens: usize,
    /// How many macro calls are having their arguments read or expanded.
    open_calls: usize,

    /// The open `#if`s of the current file.
    conditionals: Vec<Conditional>,
    lines: LineCounter,
    /// Of the current file.
    identity: Arc<str>,
    include_depth: usize,
    source_bytes: usize,
    /// By the including file and the path as written.
    loaded: FxHashMap<(Arc<str>, String), SourceText>,
    /// Gathered only for [`to_text`].
    kept: Option<Vec<KeptDirective>>,
}

impl<'a> Preprocessor<'a> {
    fn run(ast: &'a mut Ast, input: &'a Input<'a>, keep_directives: bool) -> Preprocessor<'a> {
        // Being a program file changes how the text before the first stage is read. So guess, and in the
        // rare case that the guess was wrong, read the file again.
        let bytes = input.source.text.as_bytes();
        let guess = memchr::memchr_iter(b'#', bytes).any(|hash| bytes[hash..].starts_with(b"#pragma stage"));
        let files = ast.sources.files.len();
        let first = Preprocessor::read(ast, input, guess, keep_directives, None);
        let words = ModuleWords::find(&first.section, &first.ast.names);
        // A module that is checked by itself need import nothing.
        let is_module = words.has_modifiers() && Stage::from_file_name(&input.source.name).is_none();
        if guess == (!first.stages.is_empty() || words.has_imports() || is_module) {
            return first;
        }
        first.ast.sources.files.truncate(files);
        Preprocessor::read(first.ast, input, !guess, keep_directives, None)
    }

    fn read(
        ast: &'a mut Ast,
        input: &'a Input<'a>,
        program_file: bool,
        keep_directives: bool,
        importer: Option<Importer>,
    ) -> Preprocessor<'a> {
        let (file, gl_spirv) =
            (add_file(ast, input.source, importer.map(|it| it.place), input.internal), ast.options.gl_spirv);
        let expected = (input.source.text.len() / 3).min(1 << 16) + 2;
        let tokens = Tokens { kinds: Vec::with_capacity(expected), values: Vec::with_capacity(expected) };
        let mut this = Preprocessor {
            symbols: Vec::with_capacity(ast.names.len() + 128),
            ast,
            input,
            reports: Vec::new(),
            errors: 0,
            stopped: false,
            file,
            language: Language { both_dialects: program_file, gl_spirv, ..Language::default() },
            has_version: false,
            importer,
            declared_stage: None,
            section: Section { tokens, sites: Vec::with_capacity(expected), ..Section::default() },
            shared: None,
            stages: Vec::new(),
            epoch: 1,
            macros: Vec::new(),
            bodies: Vec::new(),
            pending: Vec::new(),
            macro_tokens: 0,
            open_calls: 0,
            conditionals: Vec::new(),
            lines: LineCounter::default(),
            identity: input.source.identity.clone(),
            include_depth: 0,
            source_bytes: importer.map_or(0, |importer| importer.source_bytes),
            loaded: FxHashMap::default(),
            kept: keep_directives.then(Vec::new),
        };
        if this.admit(input.source, Span { file, start: 0, end: 0 }) {
            let spliced = Spliced::new(&input.source.text);
            let mut lexer = Lexer::new(&spliced, file);
            this.choose_language(&mut lexer);
            this.define_from_options();
            this.read_file(&mut lexer);
        }
        this
    }

    fn read_file(&mut self, lexer: &mut Lexer<'_>) {
        let most_tokens = self.most_tokens();
        lexer.tape = self.input.lexed.open(self.ast.sources.file(lexer.file));
        lexer.start_run();
        while !self.stopped {
            // Most lexemes go straight from the lexer to the parser.
            let lexeme = lexer.next(&mut self.ast.names);
            match lexeme.class {
                _ if self.section.sites.len() > most_tokens => self.too_many_tokens(lexeme.site.span),
                Class::End => break,
                Class::Directive => self.directive(lexeme, lexer),
                Class::Word if self.definition(lexeme.name) != Definition::None => {
                    self.emit_expansion(lexeme, lexer)
                }
                _ => self.emit(lexeme),
            }
        }
        if let Some(tape) = lexer.tape.take() {
            self.input.lexed.close(self.ast.sources.file(lexer.file), *tape);
        }
        if let Some(comment) = lexer.open_comment {
            let report = Report::new(codes::UNCLOSED_COMMENT, comment, "this comment is never closed");
            self.report(report.help("end it with `*/`"));
        }
        self.close_conditionals();
    }

    fn finish(mut self, reports: &mut Reports) -> Read {
        self.reports.drain(..).for_each(|report| reports.push(report));
        let stage = self.stage();
        let Preprocessor {
            file,
            language,
            has_version,
            stopped,
            source_bytes,
            mut section,
            mut stages,
            shared,
            ..
        } = self;
        if let Some((open, (shared, _))) = stages.last_mut().zip(shared) {
            open.section = std::mem::replace(&mut section, shared);
        }
        stages.iter_mut().for_each(|begun| begun.symbols = Vec::new());
        Read { file, language, has_version, stopped, source_bytes, stage, shared: section, stages }
    }

    /// How many tokens stand before the first stage of a program file.
    fn shared_tokens(&self) -> usize {
        self.shared.as_ref().map_or(0, |(section, _)| section.sites.len())
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn symbol(&mut self, name: Name) -> &mut Symbol {
        if name.index() >= self.symbols.len() {
            self.add_symbols();
        }
        &mut self.symbols[name.index()]
    }

    #[cold]
    fn add_symbols(&mut self) {
        self.symbols.resize(self.ast.names.len() + 40, Symbol::default());
    }

    #[cold]
    fn report(&mut self, report: Report) {
        let limit = self.ast.options.limits.diagnostics;
        if !self.stopped && (report.is_error || !self.has_enough_reports()) {
            self.errors += usize::from(report.is_error);
            self.stopped = self.errors > limit;
            self.reports.push(report);
        }
    }

    fn has_enough_reports(&self) -> bool {
        self.reports.len() > self.ast.options.limits.diagnostics
    }

    /// Reports a limit that has been passed, and ends the reading.
    #[cold]
    fn stop(&mut self, report: Report) {
        self.report(report);
        self.stopped = true;
    }

    /// A lexeme for a message.
    fn describe(&self, lexeme: Lexeme) -> String {
        match lexeme.class {
            Class::End => "the end of the line".to_owned(),
            _ => format!("`{}`", lexeme.text(&self.ast.names)),
        }
    }
}

fn add_file(ast: &mut Ast, source: &SourceText, included_at: Option<Span>, internal: bool) -> FileId {
    let (name, text) = (source.name.clone(), source.text.clone());
    ast.sources.add_file(SourceFile { name, text, included_at, line_directives: Vec::new(), internal })
}
