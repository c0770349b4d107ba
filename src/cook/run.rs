//! One cook, from manifest to committed output.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use itertools::Itertools;
use rayon::prelude::*;

use super::cache::{self, Cache, Trace};
use super::digest::Digest;
use super::index::{Cooked, Row, ShardHeader};
use super::jobs::{Task, tasks};
use super::plan::{Plan, ProgramPlan};
use super::store::{Committed, Store};
use super::worker::Worker;
use super::{CookError, Index, Manifest, Shard, generate};
use crate::diagnostic::Diagnostic;
use crate::support::lock;

/// How a cook is run. None of it changes the bytes of a variant.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CookOptions {
    /// How many threads compile. Without a number, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Cooks only this part. [`merge`](super::merge) joins the parts.
    pub shard: Option<Shard>,
}

/// How far a cook has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// Another cook has the output folder, and this one waits for it.
    Waiting,
    /// Jobs have ended. Threads may report out of order.
    Compiled {
        /// How many so far.
        done: usize,
        /// How many were not up to date.
        total: usize,
    },
}

/// What a cook did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The variants in the index, over all programs.
    pub variants: usize,
    /// The jobs in the index: one for each variant and target.
    pub jobs: usize,
    /// The jobs that were not up to date.
    pub compiled: usize,
    /// Those of them that took the output of other jobs, of this cook or the last, whose tokens were the same. With
    /// several threads the number may vary.
    pub shared: usize,
    /// The distinct stages in the output.
    pub outputs: usize,
    /// Their total size.
    pub bytes: u64,
    /// The stale files that were removed.
    pub removed: usize,
    /// The programs with errors. Each keeps the output of its last good cook, if it had one.
    pub failed: Vec<String>,
    /// The warnings and errors of all jobs, each once. Those of jobs that were up to date are remembered.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the output depends on, the manifest first.
    pub inputs: Vec<PathBuf>,
    /// The other paths at which includes are sought. A file that appears there may change the output.
    pub candidates: Vec<PathBuf>,
}

impl Summary {
    pub(super) fn new(index: &Index, committed: &Committed) -> Summary {
        let rows = || index.programs.iter().map(|program| &program.rows);
        Summary {
            variants: rows().map(|rows| rows.iter().map(|row| row.variant).dedup().count()).sum(),
            jobs: rows().map(Vec::len).sum(),
            outputs: committed.stages,
            bytes: committed.bytes,
            removed: committed.removed,
            ..Summary::default()
        }
    }
}

impl Manifest {
    /// Brings `folder` up to date, making it if need be. Errors in shaders are in the summary.
    ///
    /// ```no_run
    /// use glkiln::cook::{CookOptions, Manifest};
    ///
    /// let summary = Manifest::load("shaders/kiln.toml")?.cook("cooked", &CookOptions::default(), |_| {})?;
    /// summary.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    /// assert!(summary.failed.is_empty());
    /// # Ok::<(), glkiln::cook::CookError>(())
    /// ```
    pub fn cook(
        &self,
        folder: impl AsRef<Path>,
        options: &CookOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Summary, CookError> {
        // Sources are read only once the folder is ours, or an older text could overwrite a newer.
        let store = Store::open(folder.as_ref(), &progress)?;
        let (plan, mut diagnostics) = Plan::new(self)?;
        let cache = Cache::load(store.folder());
        let programs = plan.programs.iter().enumerate();
        let mut tasks = programs
            .map(|(number, program)| tasks(number, program, options.shard, &cache, &store))
            .collect_vec();

        let compiled = tasks.iter().flatten().filter(|task| task.done.is_none()).count();
        let last = if compiled > 0 { cache } else { Cache::default() };
        let worker = Worker::new(self, &store, last, &progress, compiled);
        for (trace, job) in
            tasks.iter().flatten().filter_map(|task| Some((&task.done.as_ref()?.trace, task.id)))
        {
            lock(&worker.tally).add(&trace.warnings.0, job);
        }
        if compiled > 0 {
            let threads = options.threads.map_or(0, |threads| threads.get().min(compiled));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let pool = pool.map_err(|error| CookError::Refused(format!("cannot start threads: {error}")))?;
            let programs = plan.programs.par_iter().zip(&mut tasks);
            pool.install(|| programs.try_for_each(|(program, tasks)| worker.run(program, tasks)))?;
        }
        let jobs = tasks.iter().map(|tasks| tasks.iter().map(|task| task.id).collect_vec());
        let jobs = plan.programs.iter().map(|program| program.recipe).zip(jobs).collect_vec();
        diagnostics.extend(std::mem::take(&mut *lock(&worker.tally)).finish(&jobs, self.folder()));
        let shared = worker.shared.load(Ordering::Relaxed);
        drop((jobs, worker));

        let (inputs, candidates) = plan.paths();
        Ok(Summary {
            compiled,
            shared,
            diagnostics,
            inputs,
            candidates,
            ..commit(&plan, tasks, options.shard, &store)?
        })
    }
}

/// What the cache keeps beside each row of a program.
type Stamps = Vec<(Digest, Option<Digest>, Arc<Trace>)>;

/// A program is replaced as a whole or not at all, so that its variants always belong together.
fn commit(
    plan: &Plan<'_>,
    tasks: Vec<Vec<Task>>,
    shard: Option<Shard>,
    store: &Store,
) -> Result<Summary, CookError> {
    let mut index = Index::default();
    let mut stamps: Vec<Stamps> = Vec::new();
    let mut failed = Vec::new();
    let mut last_cook = None;
    for (program, tasks) in plan.programs.iter().zip(tasks) {
        let name = &program.recipe.name;
        let kept = finished(program, tasks).or_else(|| {
            failed.push(name.clone());
            let last_cook = last_cook.get_or_insert_with(|| Index::load(store.folder()).unwrap_or_default());
            let kept =
                last_cook.program(name).filter(|kept| kept.rows.iter().all(|row| store.holds(&row.files)));
            Some((kept?.clone(), Stamps::new()))
        });
        if let Some((cooked, own)) = kept {
            index.programs.push(cooked);
            stamps.push(own);
        }
    }

    let mut generate = plan.manifest.generate.clone();
    if let Some(shard) = shard {
        // Code for a part would be of no use, so the merge generates it.
        let generate = std::mem::take(&mut generate);
        index.shard =
            Some(ShardHeader { shard, inputs: plan.digest(), complete: failed.is_empty(), generate });
    }
    let write_cache = |out: &mut dyn Write| {
        let jobs =
            index.programs.iter().zip(&stamps).flat_map(|(program, stamps)| program.rows.iter().zip(stamps));
        cache::write(out, jobs.map(|(row, (key, meaning, trace))| (*key, *meaning, &**trace, &row.files)))
    };
    let committed = generate::commit(store, &index, &generate, &[(cache::FILE_NAME, &write_cache)])?;
    Ok(Summary { failed, ..Summary::new(&index, &committed) })
}

/// `None` if any job failed.
fn finished(program: &ProgramPlan<'_>, mut tasks: Vec<Task>) -> Option<(Cooked, Stamps)> {
    let target = |task: &Task| program.targets[usize::from(task.id.target)].settings.output.target;
    tasks.sort_unstable_by_key(|task| (task.id.variant, target(task)));
    let stamp = |task: &Task| task.done.as_ref().map(|done| (task.key, done.meaning, done.trace.clone()));
    let stamps = tasks.iter().map(stamp).collect::<Option<_>>()?;
    let row =
        |task: Task| Some(Row { variant: task.id.variant, target: target(&task), files: task.done?.files });
    let rows = tasks.into_iter().map(row).collect::<Option<_>>()?;
    Some((Cooked { name: program.recipe.name.clone(), axes: program.recipe.axes.clone(), rows }, stamps))
}
