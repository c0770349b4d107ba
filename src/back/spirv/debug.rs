//! Names, source text and lines.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op as Opcode, SourceLanguage};

use super::module::{Id, MAX_WORDS};
use super::writer::Writer;
use crate::source::{FileId, LineTable, SourceMap, Span};
use crate::target::OutputOptions;

/// The most bytes of text that fit in `OpSource`, beside its other operands.
const TEXT_BYTES: usize = (MAX_WORDS - 5) * 4;

/// A text in pieces that each fit in an instruction.
pub(super) fn text_pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = (1..=rest.len().min(TEXT_BYTES)).rfind(|end| rest.is_char_boundary(*end))?;
        let piece;
        (piece, rest) = rest.split_at(end);
        Some(piece)
    })
}

pub(super) struct Lines {
    enabled: bool,
    /// The file and line that the last `OpLine` of this block gave.
    pub last: (u32, u32),
    /// The `OpString` of each file, and of each name that `#line` gives.
    files: FxHashMap<String, Id>,
    /// The files whose text the module holds.
    held: FxHashSet<Arc<str>>,
    table: LineTable,
}

impl Lines {
    pub fn new(options: &OutputOptions) -> Lines {
        let enabled = options.debug_info && !options.strip && !options.spirv.debug_instructions;
        Lines {
            enabled,
            last: (0, 0),
            files: FxHashMap::default(),
            held: FxHashSet::default(),
            table: LineTable::default(),
        }
    }

    /// The line and column of a place in its own file.
    pub fn physical(&mut self, sources: &SourceMap, span: Span) -> (u32, u32) {
        self.table.position(sources, span)
    }

    /// A line lasts only to the end of its block.
    pub fn forget(&mut self) {
        self.last = (0, 0);
    }
}

impl Writer<'_> {
    pub fn name(&mut self, id: Id, name: &str) {
        if !self.options.strip {
            self.module.names.push_text(Opcode::Name, &[id], name, &[]);
        }
    }

    pub fn name_member(&mut self, id: Id, member: u32, name: &str) {
        if !self.options.strip {
            self.module.names.push_text(Opcode::MemberName, &[id, member], name, &[]);
        }
    }

    /// An `OpString`. It ends at a NUL, as a consumer would read it.
    pub fn string(&mut self, text: &str) -> Id {
        let id = self.module.id();
        self.module.sources.push_text(Opcode::String, &[id], text.split('\0').next().unwrap_or(""), &[]);
        id
    }

    /// Says what language the module came from, and with `-g` holds the text of the stage's file.
    pub fn write_source(&mut self) {
        if self.lines.enabled {
            self.source_file(self.ast[self.unit].file);
        } else if !self.options.strip {
            let language = self.source_language();
            self.module.sources.push(Opcode::Source, &language);
        }
    }

    fn source_language(&self) -> [u32; 2] {
        let version = self.ast[self.unit].language.version;
        let language = if version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        [language as u32, version.number.into()]
    }

    fn file_name(&mut self, name: &str) -> Id {
        self.lines.files.get(name).copied().unwrap_or_else(|| {
            let id = self.string(name);
            self.lines.files.insert(name.to_owned(), id);
            id
        })
    }

    /// Puts the text of a file in the module, once.
    fn source_file(&mut self, file: FileId) {
        let source = self.ast.sources.file(file);
        if self.lines.held.insert(source.name.clone()) {
            let name = self.file_name(&source.name);
            let [language, version] = self.source_language();
            let text = source.text.replace('\0', " ");
            let mut pieces = text_pieces(&text);
            self.module.sources.push_text(
                Opcode::Source,
                &[language, version, name],
                pieces.next().unwrap_or(""),
                &[],
            );
            pieces.for_each(|piece| self.module.sources.push_text(Opcode::SourceContinued, &[], piece, &[]));
        }
    }

    /// Writes an `OpLine` for the next instruction, if it is on another line than the last.
    #[inline]
    pub fn mark_line(&mut self) {
        if self.debugger.is_some() {
            self.debug_line();
        } else if self.lines.enabled
            && let Some([file, line, column]) = self.line_operands()
            && std::mem::replace(&mut self.lines.last, (file, line)) != (file, line)
        {
            self.body.code.push(Opcode::Line, &[file, line, column]);
        }
    }

    /// Files and lines obey `#line`.
    fn line_operands(&mut self) -> Option<[u32; 3]> {
        let (sources, span) = (&self.ast.sources, self.ast.sources.users_span(self.origin)?);
        self.source_file(span.file);
        let at = self.lines.table.locate(sources, span);
        Some([self.file_name(at.name), at.line, at.column])
    }
}
