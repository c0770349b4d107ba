//! Interned identifiers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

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
#[derive(Debug)]
pub(crate) struct Interner {
    text: String,
    ranges: Vec<(u32, u32)>,
    table: HashTable<Name>,
}

crate::support::clone_in_place!(Interner { text, ranges, table });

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
    #[inline]
    pub fn intern(&mut self, text: &str) -> Name {
        let hash = hash_of(text.as_bytes());
        self.find_hashed(hash, text).unwrap_or_else(|| self.add(hash, text))
    }

    /// The name for `text`, if the program has met it.
    pub fn find(&self, text: &str) -> Option<Name> {
        self.find_hashed(hash_of(text.as_bytes()), text)
    }

    #[inline]
    fn find_hashed(&self, hash: u64, text: &str) -> Option<Name> {
        let is_same = |name: &Name| bytes_of(&self.text, &self.ranges, *name) == text.as_bytes();
        self.table.find(hash, is_same).copied()
    }

    #[inline(never)]
    fn add(&mut self, hash: u64, new: &str) -> Name {
        let Interner { text, ranges, table } = self;
        let (name, start) = (Name(ranges.len() as u32), text.len() as u32);
        text.push_str(new);
        ranges.push((start, text.len() as u32));
        table.insert_unique(hash, name, |name| hash_of(bytes_of(text, ranges, *name)));
        name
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

/// Bytes need no check that they are cut between characters.
#[inline]
fn bytes_of<'a>(text: &'a str, ranges: &[(u32, u32)], name: Name) -> &'a [u8] {
    let (start, end) = ranges[name.index()];
    &text.as_bytes()[start as usize..end as usize]
}

#[inline]
fn hash_of(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
