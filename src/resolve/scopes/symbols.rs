//! The symbol table.
//!
//! Entries are never removed. Each links to the entry that it hides and to the one declared before it, so
//! one number records what a name meant, or all that was visible, at any point of the unit.

use slotmap::SecondaryMap;

use crate::ast::{Ast, ExprId, FnId, ModuleId, VarId};
use crate::source::{Name, Origin};
use crate::types::{Storage, StructId, SubroutineId, Type};

/// What a name can stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::resolve) enum Symbol {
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

/// An entry of [`Scopes`], numbered in the order of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::resolve) struct EntryId(u32);

/// One declaration of a name.
#[derive(Clone, Copy, Debug)]
pub(in crate::resolve) struct Entry {
    pub name: Name,
    pub symbol: Symbol,
    pub origin: Origin,
    /// How many scopes lie around it. File scope is 0.
    pub depth: u32,
    pub module: ModuleId,
    pub is_private: bool,
    hides: Option<EntryId>,
    previous: Option<EntryId>,
}

/// Every declaration of a unit, and what each use could see. Only the walk writes it.
#[derive(Default)]
pub(in crate::resolve) struct Scopes {
    entries: Vec<Entry>,
    /// By name: the entry that is visible now.
    visible: Vec<Option<EntryId>>,
    pub(super) latest: Option<EntryId>,
    pub(super) depth: u32,
    /// The module whose text the walk is in, and whether the declaration there is `private`.
    pub(super) owner: (ModuleId, bool),
    /// `None` for what passes have built, since even an empty map allocates.
    uses: Option<SecondaryMap<ExprId, Seen>>,
}

impl Scopes {
    pub(super) fn with_room_for(ast: &Ast) -> Scopes {
        Scopes {
            entries: Vec::with_capacity(ast.names.len()),
            visible: vec![None; ast.names.len()],
            uses: Some(SecondaryMap::with_capacity(ast.exprs.len())),
            ..Scopes::default()
        }
    }

    #[inline]
    pub(super) fn note_use(&mut self, expr: ExprId, seen: Seen) {
        self.uses.get_or_insert_default().insert(expr, seen);
    }

    /// What the name of a `Name` or `NamedCall` could see.
    #[inline]
    pub fn seen_by(&self, expr: ExprId) -> Seen {
        self.uses.as_ref().expect("only a unit has names")[expr]
    }

    #[inline]
    pub fn symbol(&self, seen: Seen) -> Option<Symbol> {
        match seen {
            Seen::Entry(entry) => Some(self[entry].symbol),
            Seen::Builtin(variable) => Some(Symbol::Variable(variable)),
            Seen::Nothing(_) | Seen::Ambiguous(..) => None,
        }
    }

    pub(super) fn declare(&mut self, name: Name, symbol: Symbol, origin: Origin) -> EntryId {
        let id = EntryId(self.entries.len() as u32);
        let hides = self.visible[name.index()].replace(id);
        self.entries.push(Entry {
            name,
            symbol,
            origin,
            depth: self.depth,
            module: self.owner.0,
            is_private: self.owner.1,
            hides,
            previous: self.latest.replace(id),
        });
        id
    }

    /// Makes all who see an entry see an override in its place.
    pub(super) fn replace(&mut self, entry: EntryId, symbol: Symbol) {
        self.entries[entry.0 as usize].symbol = symbol;
    }

    pub(super) fn at_file_scope(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.depth == 0)
    }

    pub(super) fn enter(&mut self) {
        self.depth += 1;
    }

    pub(super) fn leave(&mut self) {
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

impl std::ops::Index<EntryId> for Scopes {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

/// What a name in the source could see.
#[derive(Clone, Copy, Debug)]
pub(in crate::resolve) enum Seen {
    Entry(EntryId),
    Builtin(VarId),
    /// Two imported modules declare it.
    Ambiguous(EntryId, EntryId),
    /// No declaration of the user's. It holds the latest entry, for suggestions.
    Nothing(Option<EntryId>),
}
