//! Runs the jobs of a cook: one parse for each set of macros, and one specialisation for each variant.
//! A job whose tokens another has had, in this cook or the last, is checked and then takes that one's files.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::axes::{Way, Ways};
use super::cache::{Cache, Done, Trace};
use super::digest::{Digest, FileName};
use super::index::Files;
use super::plan::ProgramPlan;
use super::search::{Reads, Recorder, lock};
use super::store::Store;
use super::tally::{JobId, Tally};
use super::warnings::Warnings;
use super::{CookError, Manifest, Progress, Shard};
use crate::api::{Compiler, Error, Output, Program};
use crate::diagnostic::codes::cook::AMBIGUOUS_AXIS;
use crate::diagnostic::{Diagnostic, Report};
use crate::target::Target;

/// One job. There may be millions, so it is small.
pub(super) struct Task {
    pub id: JobId,
    /// Of all that the result depends on, includes aside.
    pub key: Digest,
    /// Jobs that agree in this, and in their program, share a parse.
    parse: (u8, u32),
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

/// One try at reading the sources for some jobs.
struct Attempt {
    ways: Ways,
    /// What the earlier tries included, since they led to this one.
    reads: Reads,
    corrections: usize,
}

/// The sources, read with one set of macros.
struct Parsed<'a> {
    program: Program,
    ways: &'a Ways,
    tokens: Digest,
    trace: Arc<Trace>,
}

pub(super) struct Worker<'a> {
    manifest: &'a Manifest,
    store: &'a Store,
    progress: &'a (dyn Fn(Progress) + Sync),
    total: usize,
    finished: AtomicUsize,
    /// Most jobs read the same files and give the same warnings, so they share one record of that.
    traces: Mutex<FxHashSet<Arc<Trace>>>,
    /// The files for each [`Done::meaning`] that has been met.
    made: Mutex<FxHashMap<Digest, Files>>,
    pub shared: AtomicUsize,
    pub tally: Mutex<Tally>,
}

impl<'a> Worker<'a> {
    pub fn new(
        manifest: &'a Manifest,
        store: &'a Store,
        cache: Cache,
        progress: &'a (dyn Fn(Progress) + Sync),
        total: usize,
    ) -> Worker<'a> {
        let last = cache.jobs.into_values().filter(|done| total > 0 && store.holds(&done.files));
        Worker {
            manifest,
            store,
            progress,
            total,
            finished: 0.into(),
            traces: Mutex::default(),
            made: Mutex::new(last.filter_map(|done| Some((done.meaning?, done.files))).collect()),
            shared: 0.into(),
            tally: Mutex::default(),
        }
    }

    /// Runs the jobs that are not done, and leaves them in another order.
    pub fn run(&self, plan: &ProgramPlan<'_>, tasks: &mut [Task]) -> Result<(), CookError> {
        tasks.sort_unstable_by_key(|task| (task.done.is_some(), task.parse, task.id));
        let pending = tasks.partition_point(|task| task.done.is_none());
        tasks[..pending].par_chunk_by_mut(|a, b| a.parse == b.parse).try_for_each(|tasks| {
            let ways = &plan.targets[usize::from(tasks[0].id.target)].ways;
            self.parse(plan, &Attempt { ways: ways.clone(), reads: Vec::new(), corrections: 0 }, tasks)
        })
    }

    fn parse(&self, plan: &ProgramPlan<'_>, attempt: &Attempt, tasks: &mut [Task]) -> Result<(), CookError> {
        let (target, ways) = (&plan.targets[usize::from(tasks[0].id.target)], &attempt.ways);
        let variant = plan.recipe.variant(tasks[0].id.variant);
        let recorder =
            Arc::new(Recorder { search: target.search.clone(), reads: Mutex::new(attempt.reads.clone()) });
        let compiler = |ways: &Ways| {
            Compiler::new(ways.input_options(target.settings, variant)).with_loader(recorder.clone())
        };
        let sources = plan.sources_for(target.settings);
        let loaded = compiler(ways).load_transcribed(&sources);

        let found = match &loaded {
            _ if ways.0.is_empty() => ways.clone(),
            Ok((program, _)) => {
                Ways::given(variant, &program.settable().map(str::to_owned).collect::<Vec<_>>())
            }
            Err(_) => {
                let declared = compiler(ways).declared(&sources);
                let mut found = Ways::given(variant, &declared.constants);
                // A macro garbles the declaration of a constant of its name, so each is left out in turn.
                for axis in
                    (0..ways.0.len()).filter(|axis| declared.has_errors && ways.0[*axis] == Way::Macro)
                {
                    let without = compiler(&ways.with(axis, Way::Constant)).declared(&sources);
                    found.0[axis] = Ways::given(variant, &without.constants).0[axis];
                }
                found
            }
        };
        let reads = std::mem::take(&mut *lock(&recorder.reads));
        // Only axes that hide each other's declarations could go on for longer.
        if found != *ways && attempt.corrections < 2 * ways.0.len() {
            let next = Attempt { ways: found, reads, corrections: attempt.corrections + 1 };
            tasks
                .iter_mut()
                .for_each(|task| task.parse.1 = next.ways.macro_set(plan.recipe.variant(task.id.variant)));
            tasks.sort_unstable_by_key(|task| (task.parse, task.id));
            let parses = tasks.par_chunk_by_mut(|a, b| a.parse == b.parse);
            return parses.try_for_each(|tasks| self.parse(plan, &next, tasks));
        }

        let (program, tokens) = match loaded {
            Ok((program, transcript)) => (program, Digest::of(transcript.as_bytes())),
            Err(error) => {
                self.finish(tasks, error.diagnostics());
                return Ok(());
            }
        };
        let is_both = |axis: &usize| match ways.0[*axis] {
            Way::Constant => program.has_replaced(&plan.recipe.axes[*axis].name),
            Way::Macro => found.0[*axis] == Way::Constant,
        };
        if let Some(axis) = (0..ways.0.len()).find(is_both) {
            let message = format!(
                "`{}` is a specialisation constant, and the preprocessor uses it too",
                plan.recipe.axes[axis].name
            );
            let report = Report::new(AMBIGUOUS_AXIS, plan.recipe.axis_spans[axis], message).help(
                "the axis can set only one of the two: test the constant with `if`, or rename the macro",
            );
            self.finish(tasks, &self.manifest.diagnose(&[report]));
            return Ok(());
        }
        let trace = self.share(Trace { reads, warnings: Warnings(program.warnings().to_vec()) });
        let parsed = Parsed { program, ways, tokens, trace };
        let variants = tasks.par_chunk_by_mut(|a, b| a.id.variant == b.id.variant);
        variants.try_for_each(|tasks| self.specialize(plan, &parsed, tasks))
    }

    fn specialize(
        &self,
        plan: &ProgramPlan<'_>,
        Parsed { program: open, ways, tokens, trace }: &Parsed<'_>,
        tasks: &mut [Task],
    ) -> Result<(), CookError> {
        let settings = |task: &Task| plan.targets[usize::from(task.id.target)].settings;
        let fixed = settings(&tasks[0]).spec.iter().map(|(name, value)| (&**name, value.clone()));
        let fixed = fixed.filter(|(name, _)| plan.recipe.axes.iter().all(|axis| axis.name != *name));
        let values: Vec<_> = fixed.chain(ways.constants(plan.recipe.variant(tasks[0].id.variant))).collect();
        let refused = values.iter().filter_map(|(name, value)| {
            let report = open.refusal_of(name, value)?;
            Some(Report { place: plan.recipe.place_of(name, value)?.into(), ..*report })
        });
        if let refused @ [_, ..] = &refused.collect::<Vec<_>>()[..] {
            self.finish(tasks, &self.manifest.diagnose(refused));
            return Ok(());
        }
        let constants = Digest::of_parts(values.iter().flat_map(|(name, value)| [name, &**value]));
        let specialized = LazyCell::new(|| {
            (!values.is_empty()).then(|| open.specialize(values.iter().cloned())).transpose()
        });
        for task in tasks {
            let target = &plan.targets[usize::from(task.id.target)];
            let options = &target.settings.output;
            let meaning = Some(Digest::of_parts([target.options, *tokens, constants]))
                .filter(|_| !options.debug_info && !options.line_directives);
            let known = meaning.and_then(|meaning| lock(&self.made).get(&meaning).cloned());
            let compile =
                || specialized.as_ref().map_err(Error::clone)?.as_ref().unwrap_or(open).compile(options);
            let done = match known.ok_or_else(compile) {
                Ok(files) => {
                    self.shared.fetch_add(1, Ordering::Relaxed);
                    Done { trace: trace.clone(), meaning, files }
                }
                Err(Ok(output)) => self.keep(&output, options.target, trace, meaning)?,
                Err(Err(error)) => {
                    self.finish(std::slice::from_ref(task), error.diagnostics());
                    continue;
                }
            };
            self.finish(std::slice::from_ref(task), &done.trace.warnings.0);
            task.done = Some(done);
        }
        Ok(())
    }

    /// `trace` is that of reading the sources.
    fn keep(
        &self,
        output: &Output,
        target: Target,
        trace: &Arc<Trace>,
        meaning: Option<Digest>,
    ) -> Result<Done, CookError> {
        let files = self.save(output, target)?;
        // A warning about the target has a place, which another job would have to find again.
        if output.warnings().len() > trace.warnings.0.len() {
            let trace = Trace { reads: trace.reads.clone(), warnings: Warnings(output.warnings().to_vec()) };
            return Ok(Done { trace: self.share(trace), meaning: None, files });
        }
        lock(&self.made).extend(meaning.map(|meaning| (meaning, files.clone())));
        Ok(Done { trace: trace.clone(), meaning, files })
    }

    fn save(&self, output: &Output, target: Target) -> Result<Files, CookError> {
        let shaders = output.shaders().iter().map(|shader| {
            self.store.put(FileName::code(Digest::of(shader.bytes()), shader.stage(), target), shader.bytes())
        });
        let reflection = output.reflection().into_iter().map(|reflection| {
            let json = reflection.to_json().into_bytes();
            self.store.put(FileName::reflection(Digest::of(&json)), &json)
        });
        shaders.chain(reflection).collect()
    }

    fn share(&self, trace: Trace) -> Arc<Trace> {
        let mut known = lock(&self.traces);
        let trace = known.get(&trace).cloned().unwrap_or_else(|| Arc::new(trace));
        known.insert(trace.clone());
        trace
    }

    fn finish(&self, tasks: &[Task], diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            let mut tally = lock(&self.tally);
            tasks.iter().for_each(|task| tally.add(diagnostics, task.id));
        }
        let done = self.finished.fetch_add(tasks.len(), Ordering::Relaxed) + tasks.len();
        (self.progress)(Progress::Compiled { done, total: self.total });
    }
}
