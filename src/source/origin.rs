//! Where tokens and nodes come from.

use std::num::NonZeroU32;

use super::Name;

/// One reading of a file. A file that is included twice has two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpansionId(pub(super) NonZeroU32);

/// Where a token is spelled, and the use of a macro that carried it to where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TokenSite {
    pub span: Span,
    pub expansion: Option<ExpansionId>,
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    pub name: Name,
    pub call: TokenSite,
}

/// The tokens that a node was parsed from, as indices into the program's token table.
///
/// Tokens are numbered in reading order, so `first` is also the node's *position*: what is declared or
/// enabled at a lower position is visible to it. Token 0 stands for no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub first: u32,
    pub last: u32,
    /// The first token of the outermost call that this node was inlined into, or 0.
    pub inlined_at: u32,
}

impl Origin {
    pub const NONE: Origin = Origin::token(0);

    pub const fn token(index: u32) -> Origin {
        Origin::range(index, index)
    }

    pub const fn range(first: u32, last: u32) -> Origin {
        Origin { first, last, inlined_at: 0 }
    }

    /// From the start of this to the end of `end`.
    pub fn to(self, end: Origin) -> Origin {
        Origin { last: end.last, ..self }
    }

    pub fn is_none(self) -> bool {
        self.first == 0
    }

    pub fn contains(self, position: u32) -> bool {
        (self.first..=self.last).contains(&position)
    }
}

/// What a diagnostic points at: a node, or text that never became a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Node(Origin),
    Text(TokenSite),
}

impl From<Origin> for Place {
    fn from(origin: Origin) -> Place {
        Place::Node(origin)
    }
}

impl From<TokenSite> for Place {
    fn from(site: TokenSite) -> Place {
        Place::Text(site)
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        Place::Text(TokenSite { span, expansion: None })
    }
}
