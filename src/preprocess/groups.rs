//! Remembers where skipped groups end, so that a file's other variants pass over them without reading them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::source::SourceFile;

/// Reading a shorter file costs less than looking it up.
const SHORTEST: usize = 2048;
/// Past this many bytes of text, all is forgotten. A compiler may be kept for ever, and given ever new files.
const MOST_BYTES: usize = 64 << 20;

/// By the offset at which a group starts, that of the directive which ends it.
#[derive(Default)]
pub(super) struct Groups(Mutex<FxHashMap<usize, usize>>);

#[derive(Default)]
struct Files {
    by_name: FxHashMap<Arc<str>, (Arc<str>, Arc<Groups>)>,
    bytes: usize,
}

/// The groups of each file that a compiler has read, for as long as its text stays the same.
#[derive(Default)]
pub(crate) struct GroupIndex(Mutex<Files>);

impl GroupIndex {
    pub(super) fn of(&self, file: &SourceFile) -> Option<Arc<Groups>> {
        if file.text.len() < SHORTEST {
            return None;
        }
        let mut files = lock(&self.0);
        if let Some((_, groups)) = files.by_name.get(&file.name).filter(|known| known.0 == file.text) {
            return Some(groups.clone());
        }
        if files.bytes > MOST_BYTES {
            *files = Files::default();
        }
        let groups = Arc::<Groups>::default();
        files.bytes += file.text.len();
        files.by_name.insert(file.name.clone(), (file.text.clone(), groups.clone()));
        Some(groups)
    }
}

impl Groups {
    pub fn end_of(&self, start: usize) -> Option<usize> {
        lock(&self.0).get(&start).copied()
    }

    pub fn insert(&self, start: usize, end: usize) {
        lock(&self.0).insert(start, end);
    }
}

/// What we guard is never left half changed, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
