//! The symbol table.
//!
//! Entries are never removed. Each links to the entry that it hides and to the one declared before it, so
//! one number records what a name meant, or all that was visible, at any point of the unit.

use rustc_hash::FxHashMap;

use crate::ast::{ExprId, FnId, SpecifierId, VarId};
use crate::source::{Name, Origin};
use crate::types::{Precision, Storage, StructId, SubroutineId, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Symbol {
    Variable(VarId),
    /// A member of a block that has no instance name.
    Member(VarId, u32),
    Function(FnId),
    Struct(StructId),
    Reference(StructId),
    Subroutine(SubroutineId),
    /// The name of an interface block, which only reserves the name.
    Block(Storage),
}

impl Symbol {
    pub fn as_type(self) -> Option<Type> {
        match self {
            Symbol::Struct(id) => Some(Type::Struct(id)),
            Symbol::Reference(id) => Some(Type::Reference(id)),
            Symbol::Subroutine(id) => Some(Type::Subroutine(id)),
            _ => None,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Symbol::Variable(_) | Symbol::Member(..))
    }

    pub fn description(self) -> &'static str {
        match self {
            Symbol::Variable(_) | Symbol::Member(..) => "a variable",
            Symbol::Function(_) => "a function",
            Symbol::Block(_) => "the name of a block",
            _ => "a type",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EntryId(u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub name: Name,
    pub symbol: Symbol,
    pub origin: Origin,
    /// How many scopes lie around it. File scope is 0.
    pub depth: u32,
    hides: Option<EntryId>,
    previous: Option<EntryId>,
}

#[derive(Default)]
pub(super) struct Symbols {
    entries: Vec<Entry>,
    /// By name: the entry that is visible now.
    visible: Vec<Option<EntryId>>,
    pub latest: Option<EntryId>,
    pub depth: u32,
}

impl Symbols {
    pub fn reserve(&mut self, names: usize) {
        self.visible.resize(names, None);
        self.entries.reserve(names);
    }

    pub fn declare(&mut self, name: Name, symbol: Symbol, origin: Origin) -> EntryId {
        let id = EntryId(self.entries.len() as u32);
        let hides = self.visible[name.index()].replace(id);
        self.entries.push(Entry {
            name,
            symbol,
            origin,
            depth: self.depth,
            hides,
            previous: self.latest.replace(id),
        });
        id
    }

    pub fn enter(&mut self) {
        self.depth += 1;
    }

    pub fn leave(&mut self) {
        while let Some(entry) = self.latest.map(|id| self[id]).filter(|entry| entry.depth == self.depth) {
            self.visible[entry.name.index()] = entry.hides;
            self.latest = entry.previous;
        }
        self.depth -= 1;
    }

    #[inline]
    pub fn lookup(&self, name: Name) -> Option<EntryId> {
        self.visible.get(name.index()).copied().flatten()
    }

    /// An entry and those that it hides or overloads, innermost first.
    pub fn chain(&self, from: Option<EntryId>) -> impl Iterator<Item = EntryId> {
        std::iter::successors(from, |id| self[*id].hides)
    }

    /// All that was in scope when `latest` was the latest entry.
    pub fn in_scope(&self, latest: Option<EntryId>) -> impl Iterator<Item = &Entry> {
        std::iter::successors(latest, |id| self[*id].previous).map(|id| &self[id])
    }
}

impl std::ops::Index<EntryId> for Symbols {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

/// What a name in the source could see.
#[derive(Clone, Copy, Debug)]
pub(super) enum Seen {
    Entry(EntryId),
    Builtin(VarId),
    /// No declaration of the user's. It holds the latest entry, for suggestions.
    Nothing(Option<EntryId>),
}

/// What the walk over the scopes leaves for the resolvers.
#[derive(Default)]
pub(super) struct Lookups {
    pub exprs: slotmap::SecondaryMap<ExprId, Seen>,
    pub types: FxHashMap<SpecifierId, Seen>,
    /// The overload declared before each function that has one.
    pub overloads: FxHashMap<FnId, FnId>,
    /// The declared types of built-ins that wait for the stage's layout.
    pub builtin_types: FxHashMap<VarId, Type>,
    /// The block that each member belongs to, and whether it is the last.
    pub member_of: FxHashMap<VarId, (SpecifierId, bool)>,
    /// How deep each struct nests, and how many members it has at all depths.
    pub extents: FxHashMap<StructId, (usize, usize)>,
    /// The precision of a built-in variable that has none of its own.
    pub fallback_precision: Option<Precision>,
    /// The names that no declaration settles.
    pub unbound: Vec<ExprId>,
    /// The unit's variables and functions, in order.
    pub variables: Vec<VarId>,
    pub functions: Vec<FnId>,
    /// Which of the stage's layouts, `in` and `out`, have settled.
    pub stage_layouts: [bool; 2],
}
