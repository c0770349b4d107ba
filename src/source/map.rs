//! The table from origins back to text.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::{Expansion, ExpansionId, FileId, Name, Origin, Place, Span, TokenSite};

/// A `#line` directive: the line that starts at byte `offset` is called `line`, of file `name`.
#[derive(Clone, Debug)]
pub(crate) struct LineDirective {
    pub offset: u32,
    pub line: u32,
    pub name: Option<Arc<str>>,
    /// What `__FILE__` is from here on.
    pub source_string: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The `#include` that brought the file in.
    pub included_at: Option<Span>,
    /// In order of offset.
    pub line_directives: Vec<LineDirective>,
    /// Text that is not a file of the user's: a polyfill, or a `-D` value.
    pub internal: bool,
}

#[derive(Debug)]
pub(crate) struct SourceMap {
    pub files: Vec<SourceFile>,
    /// Every token that reached the parser, for all units. [`Origin`] indexes this. Copies of a tree share it.
    pub tokens: Arc<Vec<TokenSite>>,
    expansions: Vec<Expansion>,
    /// The names that were no macros and that an `#if` took as 0, and the macros that were defined again.
    pub consulted: Vec<Name>,
}

crate::support::clone_in_place!(SourceMap { files, tokens, expansions, consulted });

impl Default for SourceMap {
    fn default() -> Self {
        SourceMap {
            files: Vec::new(),
            tokens: Arc::new(vec![TokenSite::default()]),
            expansions: Vec::new(),
            consulted: Vec::new(),
        }
    }
}

impl SourceMap {
    pub fn add_file(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        let id = ExpansionId(NonZeroU32::MIN.saturating_add(self.expansions.len() as u32));
        self.expansions.push(expansion);
        id
    }

    pub fn expansion(&self, id: ExpansionId) -> Expansion {
        self.expansions[id.0.get() as usize - 1]
    }

    /// Whether the name's value as a macro, or its having none, may have mattered to the preprocessor.
    #[cfg(feature = "cook")]
    pub fn has_replaced(&self, name: Name) -> bool {
        self.consulted.contains(&name) || self.expansions.iter().any(|expansion| expansion.name == name)
    }

    /// The text that the user wrote to get this token: the outermost macro use, or the token itself.
    pub fn outermost(&self, mut site: TokenSite) -> Span {
        while let Some(id) = site.expansion {
            site = self.expansion(id).call;
        }
        site.span
    }

    /// Where a place is spelled. It lies inside a macro only if all of it does.
    pub fn site(&self, place: Place) -> Option<TokenSite> {
        let origin = match place {
            Place::Text(site) => return Some(site),
            Place::Node(origin) if origin.is_none() => return None,
            Place::Node(origin) => origin,
        };
        let first = *self.tokens.get(origin.first as usize)?;
        let last = self.tokens.get(origin.last as usize).copied().unwrap_or(first);
        let (start, end, expansion) = if first.expansion == last.expansion {
            (first.span, last.span, first.expansion)
        } else {
            (self.outermost(first), self.outermost(last), None)
        };
        let in_order = start.file == end.file && start.start <= end.end;
        Some(TokenSite { span: if in_order { Span { end: end.end, ..start } } else { start }, expansion })
    }

    /// Where a node stands in the user's text, outside any macro.
    pub fn span(&self, origin: Origin) -> Option<Span> {
        self.site(origin.into()).map(|site| self.outermost(site))
    }

    /// A polyfill is not the user's text, so its code counts as the call that it was inlined into.
    pub fn users_span(&self, origin: Origin) -> Option<Span> {
        let spans = [origin, Origin::token(origin.inlined_at)].into_iter().filter_map(|it| self.span(it));
        spans.into_iter().find(|span| !self.file(span.file).internal)
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.start as usize..span.end as usize).unwrap_or("")
    }
}
