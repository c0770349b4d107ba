//! Interned identifiers.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned piece of text. Names are numbered densely, so a `Vec` can stand in for a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Name(u32);

impl Name {
    /// The empty text: the name of an anonymous struct, block instance or parameter.
    pub const NONE: Name = Name(0);
    pub const MAIN: Name = Name(1);

    pub fn is_none(self) -> bool {
        self == Name::NONE
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All the names of one program, in one buffer so that cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Interner {
    text: String,
    ranges: Vec<(u32, u32)>,
    table: HashTable<Name>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner {
            text: String::with_capacity(1024),
            ranges: Vec::with_capacity(128),
            table: HashTable::with_capacity(112),
        };
        interner.intern("");
        interner.intern("main");
        interner
    }
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> Name {
        let hash = FxBuildHasher.hash_one(text);
        if let Some(name) = self.table.find(hash, |name| &self[*name] == text) {
            return *name;
        }
        let name = Name(self.ranges.len() as u32);
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.ranges.push((start, self.text.len() as u32));
        let Interner { text, ranges, table } = self;
        table.insert_unique(hash, name, |name| {
            let (start, end) = ranges[name.index()];
            FxBuildHasher.hash_one(&text[start as usize..end as usize])
        });
        name
    }

    /// The name for `text`, if the program has met it.
    pub fn find(&self, text: &str) -> Option<Name> {
        self.table.find(FxBuildHasher.hash_one(text), |name| &self[*name] == text).copied()
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }
}

impl std::ops::Index<Name> for Interner {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        let (start, end) = self.ranges[name.index()];
        &self.text[start as usize..end as usize]
    }
}
