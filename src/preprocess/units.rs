//! From what the preprocessor read of a file to units for the parser.

use super::{Begun, Input, Preprocessed, Section, brackets, classify, codes};
use crate::ast::{Ast, Block, Unit};
use crate::diagnostic::{Report, Reports};
use crate::language::{Extension, Extensions, Language, Stage};
use crate::source::{FileId, Name, Origin, Span, TokenSite};
use crate::support::Order;
use crate::types::Family;

/// One file, with its includes.
pub(super) struct Read {
    pub file: FileId,
    pub language: Language,
    pub has_version: bool,
    /// Whether a limit was passed.
    pub stopped: bool,
    pub source_bytes: usize,
    /// The stage of a file with no sections, if that is known.
    pub stage: Option<Stage>,
    /// The text before the first section, or all of it.
    pub shared: Section,
    /// Each starts with a copy of the shared text.
    pub stages: Vec<Begun>,
}

impl Read {
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.stages.iter().map(|begun| &begun.section).chain([&self.shared])
    }

    /// The units of a file that uses no modules.
    pub fn into_units(
        mut self,
        ast: &mut Ast,
        input: &Input<'_>,
        reports: &mut Reports,
    ) -> Vec<Preprocessed> {
        let mut stages = std::mem::take(&mut self.stages);
        match self.stage {
            _ if !stages.is_empty() => stages.order_by_key(|begun| begun.stage),
            Some(stage) => {
                let section = std::mem::take(&mut self.shared);
                stages.push(Begun { stage, label: Name::NONE, section, symbols: Vec::new() });
            }
            None if self.stopped => {}
            None => reports.push(self.unknown_stage(input)),
        }
        stages.into_iter().map(|begun| make_unit(ast, &self, begun)).collect()
    }

    pub fn unknown_stage(&self, input: &Input<'_>) -> Report {
        let start = Span { file: self.file, start: 0, end: 0 };
        let message = format!("the stage of `{}` is not known", input.source.name);
        let help = "end its name in `.vert`, `.frag`, `.comp` or the extension of another stage, pass `--stage`, \
                    or write `#pragma shader_stage(vertex)`";
        Report::new(codes::UNKNOWN_STAGE, start, message).help(help)
    }
}

pub(super) fn make_unit(
    ast: &mut Ast,
    read: &Read,
    Begun { stage, label, mut section, .. }: Begun,
) -> Preprocessed {
    if read.stopped {
        // What was read up to a limit is large, and not worth parsing.
        section = Section::default();
    }
    let first = ast.sources.tokens.len() as u32;
    let section_start = first + read.shared.sites.len() as u32;
    let sources = &mut ast.sources;
    let last = section
        .sites
        .last()
        .map_or(Span { file: read.file, start: 0, end: 0 }, |site| sources.outermost(*site));
    section.sites.push(TokenSite { span: Span { start: last.end, ..last }, expansion: None });
    std::sync::Arc::make_mut(&mut sources.tokens).extend_from_slice(&section.sites);
    let mut language = Language { extensions: Extensions::default(), ..read.language };
    for (position, extensions) in &mut section.extension_changes {
        *position += first;
        language.extensions = language.extensions.union(*extensions);
    }
    if language.extensions.contains(Extension::EXT_nonuniform_qualifier) {
        classify::find_nonuniform_calls(&mut section.tokens);
    }
    if Family::ALL.iter().any(|family| language.extensions.contains(family.extension())) {
        brackets::mark_arguments(&mut section.tokens);
    }
    let unit = Unit {
        extension_changes: section.extension_changes,
        requested_extensions: section.requested,
        has_version: read.has_version,
        program_file: language.both_dialects,
        section_start,
        invariant_all: section.invariant_all,
        vulkan_memory_model: section.vulkan_memory_model,
        replicated_composites: section.replicated_composites,
        label,
        origin: Origin::range(first, sources.tokens.len() as u32 - 1),
        ..Unit::new(stage, language, read.file, ast.blocks.insert(Block::default()))
    };
    Preprocessed { unit, tokens: section.tokens }
}
