//! Finds rows by name or by operation. The indices are built when the crate is compiled.

use super::functions::{COUNT, rows};
use super::{FunctionRow, Op, Signature};
use crate::language::{Extensions, Language, Stage};
use crate::types::{Type, Types};

const NONE: u16 = u16::MAX;
const BUCKETS: usize = 2048;

static ROWS: [FunctionRow; COUNT] = rows();
static BY_NAME: Chains<BUCKETS> = Chains::new(true);
static BY_OP: Chains<{ Op::ALL.len() }> = Chains::new(false);

/// For each key, a linked list of rows, in the order of the table.
struct Chains<const KEYS: usize> {
    first: [u16; KEYS],
    next: [u16; COUNT],
}

const fn bucket(name: &str) -> usize {
    let (mut hash, mut index) = (0usize, 0);
    while index < name.len() {
        hash = (hash * 31 + name.as_bytes()[index] as usize) % BUCKETS;
        index += 1;
    }
    hash
}

impl<const KEYS: usize> Chains<KEYS> {
    const fn new(by_name: bool) -> Self {
        let mut chains = Chains { first: [NONE; KEYS], next: [NONE; COUNT] };
        let mut index = COUNT;
        while index > 0 {
            index -= 1;
            let key = if by_name { bucket(ROWS[index].name) } else { ROWS[index].op as usize };
            chains.next[index] = chains.first[key];
            chains.first[key] = index as u16;
        }
        chains
    }

    fn rows(&'static self, mut index: u16) -> impl Iterator<Item = &'static FunctionRow> + Clone {
        std::iter::from_fn(move || {
            let row = ROWS.get(usize::from(index))?;
            index = self.next[usize::from(index)];
            Some(row)
        })
    }
}

/// The rows with this name, in any version.
pub(crate) fn functions_named(name: &str) -> impl Iterator<Item = &'static FunctionRow> + Clone + use<> {
    let mut rows = BY_NAME.rows(BY_NAME.first[bucket(name)]);
    let first = rows.find(|row| row.name == name);
    first.into_iter().chain(rows.filter(move |row| first.is_some_and(|first| first.name == row.name)))
}

/// The rows for an operation, under all its names, the newest first.
pub(crate) fn functions_of(op: Op) -> impl Iterator<Item = &'static FunctionRow> + Clone {
    BY_OP.rows(BY_OP.first[op as usize])
}

pub(crate) fn all_functions() -> impl Iterator<Item = &'static FunctionRow> {
    ROWS.iter()
}

/// The overload of `op` that `language` would call for exactly these arguments. Its row has the spelling,
/// and needs no extension if any such row fits.
pub(crate) fn spelling(
    op: Op,
    arguments: &[Type],
    types: &Types,
    language: &Language,
    stage: Stage,
) -> Option<Signature> {
    let plain = Language { extensions: Extensions::default(), ..*language };
    let mut through_extension = None;
    for row in functions_of(op).filter(|row| row.stages.contains(stage) && row.availability.allows(language))
    {
        let found = row.exact(arguments, types).filter(|signature| signature.is_available(language));
        if found.is_some() && row.availability.allows(&plain) {
            return found;
        }
        through_extension = through_extension.or(found);
    }
    through_extension
}
