//! The jobs of a cook, and which of them are up to date.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shard;
use super::cache::{Cache, Done};
use super::digest::Digest;
use super::plan::ProgramPlan;
use super::store::Store;
use super::tally::JobId;

/// One job. There may be millions, so it is small.
pub(super) struct Task {
    pub id: JobId,
    /// Of all that the result depends on, includes aside.
    pub key: Digest,
    /// Jobs that agree in this, and in their program, share a parse.
    pub parse: (u8, u32),
    /// `None` until it has succeeded.
    pub done: Option<Done>,
}

/// A program's jobs, with the results that the last cook left for them.
pub(super) fn tasks(
    number: usize,
    plan: &ProgramPlan<'_>,
    shard: Option<Shard>,
    cache: &Cache,
    store: &Store,
) -> Vec<Task> {
    let mut unchanged = FxHashMap::default();
    let mut tasks = Vec::new();
    for variant in plan.recipe.variants_in(shard) {
        let values = Digest::of(variant.to_string().as_bytes());
        for (position, target) in plan.targets.iter().enumerate() {
            let key = Digest::of_parts([target.digest, values]);
            let done = cache.jobs.get(&key).filter(|Done { trace, files, .. }| {
                let unchanged = unchanged
                    .entry((target.reader, Arc::as_ptr(trace)))
                    .or_insert_with(|| target.search.still_gives(&trace.reads));
                *unchanged && store.holds(files)
            });
            let done = done.cloned();
            let id = JobId { program: number as u32, variant: variant.number, target: position as u8 };
            tasks.push(Task { id, key, parse: (target.reader as u8, target.ways.macro_set(variant)), done });
        }
    }
    tasks.shrink_to_fit();
    tasks
}
