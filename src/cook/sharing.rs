//! Gives a job the files of other jobs: those of one with the same tokens, or half each of two that fit together.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::CookError;
use super::cache::{Cache, Trace};
use super::digest::{Digest, FileName};
use super::index::Files;
use super::store::Store;
use crate::compiler::History;
use crate::reflect::Reflection;
use crate::support::lock;

/// Bounds the search for two halves that fit, and the memory that they take.
const MOST_PARTNERS: usize = 64;

/// What a job's files depend on: its options, its constants and some of its tokens.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub whole: Digest,
    /// For the stages before the fragment stage, and for that.
    pub halves: Option<[Digest; 2]>,
}

/// The result of a job.
#[derive(Clone)]
pub(super) struct Made {
    pub files: Files,
    /// Whether its sources are known to have no warnings, so that a job which takes the files need not check its own.
    pub is_quiet: bool,
    pub has_read_text: bool,
}

impl Made {
    pub fn new(files: Files, trace: &Trace) -> Made {
        Made { files, is_quiet: trace.warnings.0.is_empty(), has_read_text: trace.has_read_text }
    }
}

/// A job that was compiled, either half of which may serve another.
pub(super) struct Compiled {
    pub made: Made,
    pub history: History,
    pub reflection: Reflection,
}

/// Compiled jobs, by the key of one of their halves. Each has another kind of partner.
#[derive(Default)]
pub(super) struct Halves(Mutex<FxHashMap<Digest, Vec<Arc<Compiled>>>>);

impl Halves {
    fn get(&self, key: Digest) -> Vec<Arc<Compiled>> {
        lock(&self.0).get(&key).cloned().unwrap_or_default()
    }

    /// `serves` says whether a known job makes this one needless.
    fn add(&self, key: Digest, new: &Arc<Compiled>, serves: impl Fn(&History) -> bool) {
        let mut all = lock(&self.0);
        let known = all.entry(key).or_default();
        if !known.iter().any(|old| old.made.is_quiet >= new.made.is_quiet && serves(&old.history)) {
            known.insert(0, new.clone());
            known.truncate(MOST_PARTNERS);
        }
    }
}

/// Where a job looks for halves, and leaves its own.
#[derive(Clone, Copy)]
pub(super) struct Shelves<'a> {
    /// Absent if no other variant has the same earlier stages.
    pub fronts: Option<&'a Halves>,
    pub backs: &'a Halves,
}

pub(super) struct Sharing<'a> {
    store: &'a Store,
    wholes: Mutex<FxHashMap<Digest, Made>>,
    /// The reflection that two others come to.
    joined: Mutex<FxHashMap<[FileName; 2], FileName>>,
}

impl<'a> Sharing<'a> {
    /// It starts with what the last cook made, from texts that may have been edited since.
    pub fn new(store: &'a Store, last: Cache) -> Sharing<'a> {
        let wholes = last.jobs.into_values().filter(|done| store.holds(&done.files)).filter_map(|done| {
            let made = Made::new(done.files, &done.trace);
            Some((done.meaning?, Made { is_quiet: made.is_quiet && !made.has_read_text, ..made }))
        });
        Sharing { store, wholes: Mutex::new(wholes.collect()), joined: Mutex::default() }
    }

    pub fn find(&self, keys: Keys, shelves: Shelves<'_>) -> Result<Option<Made>, CookError> {
        if let Some(made) = lock(&self.wholes).get(&keys.whole) {
            return Ok(Some(made.clone()));
        }
        let Some(([front, back], fronts)) = keys.halves.zip(shelves.fronts) else { return Ok(None) };
        let backs = shelves.backs.get(back);
        for (front, back) in itertools::iproduct!(&fronts.get(front), &backs) {
            if History::fits(&front.history, &back.history)
                && let Some(made) = self.join(front, back)?
            {
                return Ok(Some(made));
            }
        }
        Ok(None)
    }

    /// A job's files are its stages in order, and then its reflection.
    fn join(&self, front: &Compiled, back: &Compiled) -> Result<Option<Made>, CookError> {
        let ([earlier @ .., _, first], [.., fragment, second]) =
            (&front.made.files[..], &back.made.files[..])
        else {
            return Ok(None);
        };
        let known = lock(&self.joined).get(&[*first, *second]).copied();
        let reflection = match known {
            Some(file) => file,
            None => {
                let Some(reflection) = Reflection::join(&front.reflection, &back.reflection) else {
                    return Ok(None);
                };
                let file = self.store.put_reflection(&reflection)?;
                lock(&self.joined).insert([*first, *second], file);
                file
            }
        };
        Ok(Some(Made {
            files: earlier.iter().copied().chain([*fragment, reflection]).collect(),
            is_quiet: front.made.is_quiet && back.made.is_quiet,
            has_read_text: front.made.has_read_text || back.made.has_read_text,
        }))
    }

    pub fn add_whole(&self, key: Digest, made: Made) {
        lock(&self.wholes).insert(key, made);
    }

    pub fn add_halves(&self, [front, back]: [Digest; 2], shelves: Shelves<'_>, job: Compiled) {
        if !job.history.is_entangled {
            let job = Arc::new(job);
            shelves.fronts.iter().for_each(|it| it.add(front, &job, |old| History::fits(old, &job.history)));
            shelves.backs.add(back, &job, |old| History::fits(&job.history, old));
        }
    }
}
