//! Runs the jobs of a cook: one parse for each set of macros, and one specialisation for each variant.
//!
//! Every set of macros is preprocessed first. Those with the same fragment stage then run together, so that each
//! can take that stage from the first, and its other stages from any job that has had them.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::axes::{Way, Ways};
use super::cache::{Cache, Done, Trace};
use super::digest::{Digest, FileName};
use super::index::Files;
use super::jobs::Task;
use super::plan::{ProgramPlan, TargetPlan};
use super::search::{Reads, Recorder};
use super::sharing::{Compiled, Halves, Keys, Made, Sharing, Shelves};
use super::store::Store;
use super::tally::Tally;
use super::tokens::{Tokenizer, Tokens};
use super::warnings::Warnings;
use super::{CookError, Manifest, Progress};
use crate::api::{Output, Program};
use crate::diagnostic::codes::cook::AMBIGUOUS_AXIS;
use crate::diagnostic::{Diagnostic, Report};
use crate::support::lock;

/// One try at reading the sources for some jobs, whose targets all read them alike.
struct Attempt<'a> {
    plan: &'a ProgramPlan<'a>,
    reader: &'a TargetPlan<'a>,
    ways: Ways,
    /// What the earlier tries included, since they led to this one.
    reads: Reads,
    corrections: usize,
}

/// The jobs that have one set of macros.
struct Batch<'a> {
    attempt: &'a Attempt<'a>,
    tokens: Option<&'a Tokens>,
    shelves: Shelves<'a>,
}

impl Batch<'_> {
    fn target(&self, task: &Task) -> &TargetPlan<'_> {
        &self.attempt.plan.targets[usize::from(task.id.target)]
    }

    /// The names and values of the job's specialisation constants.
    fn constants(&self, task: &Task) -> Vec<(&str, String)> {
        let Attempt { plan, reader, ways, .. } = self.attempt;
        let fixed = reader.settings.spec.iter().map(|(name, value)| (&**name, value.clone()));
        let fixed = fixed.filter(|(name, _)| plan.recipe.axes.iter().all(|axis| axis.name != *name));
        fixed.chain(ways.constants(plan.recipe.variant(task.id.variant))).collect()
    }

    /// `None` where the files depend on more than tokens.
    fn keys(&self, task: &Task) -> Option<Keys> {
        let (target, constants) = (self.target(task), self.constants(task));
        let options = &target.settings.output;
        let Tokens { front, back, .. } =
            *self.tokens.filter(|_| !options.debug_info && !options.line_directives)?;
        let constants = Digest::of_parts(constants.iter().flat_map(|(name, value)| [name, &**value]));
        let key =
            |front, back| Digest::of([target.options, constants, front, back].map(|it| it.0).as_flattened());
        let none = Digest::default();
        let halves = front.map(|front| [key(front, none), key(none, back)]);
        Some(Keys { whole: key(front.unwrap_or(none), back), halves })
    }
}

pub(super) struct Worker<'a> {
    manifest: &'a Manifest,
    store: &'a Store,
    progress: &'a (dyn Fn(Progress) + Sync),
    total: usize,
    finished: AtomicUsize,
    /// Most jobs read the same files and give the same warnings, so they share one record of that.
    traces: Mutex<FxHashSet<Arc<Trace>>>,
    sharing: Sharing<'a>,
    pub shared: AtomicUsize,
    pub tally: Mutex<Tally>,
}

impl<'a> Worker<'a> {
    pub fn new(
        manifest: &'a Manifest,
        store: &'a Store,
        last: Cache,
        progress: &'a (dyn Fn(Progress) + Sync),
        total: usize,
    ) -> Worker<'a> {
        Worker {
            manifest,
            store,
            progress,
            total,
            finished: 0.into(),
            traces: Mutex::default(),
            sharing: Sharing::new(store, last),
            shared: 0.into(),
            tally: Mutex::default(),
        }
    }

    /// Runs the jobs that are not done, and leaves them in another order.
    pub fn run(&self, plan: &ProgramPlan<'_>, tasks: &mut [Task]) -> Result<(), CookError> {
        tasks.sort_unstable_by_key(|task| (task.done.is_some(), task.parse, task.id));
        let pending = tasks.partition_point(|task| task.done.is_none());
        tasks[..pending].par_chunk_by_mut(|a, b| a.parse.0 == b.parse.0).try_for_each(|tasks| {
            let reader = &plan.targets[usize::from(tasks[0].id.target)];
            let ways = reader.ways.clone();
            self.attempt(&Attempt { plan, reader, ways, reads: Vec::new(), corrections: 0 }, tasks)
        })
    }

    fn attempt(&self, attempt: &Attempt<'_>, tasks: &mut [Task]) -> Result<(), CookError> {
        let Attempt { plan, reader, ways, .. } = attempt;
        let tokenizer = Tokenizer::new(plan, reader, ways);
        let sets = tasks.par_chunk_by_mut(|a, b| a.parse == b.parse);
        let mut sets: Vec<_> =
            sets.map(|tasks| (tokenizer.tokens(plan.recipe.variant(tasks[0].id.variant)), tasks)).collect();
        drop(tokenizer);
        let back = |tokens: &Option<Tokens>| tokens.as_ref().map(|tokens| tokens.back);
        sets.sort_by_key(|set| back(&set.0));
        // A job can be put together only if both of its halves recur.
        let backs_recur = sets.iter().tuple_windows().any(|(a, b)| back(&a.0) == back(&b.0));
        let fronts = sets.iter().filter(|_| backs_recur).filter_map(|set| set.0.as_ref()?.front);
        let repeated: FxHashSet<Digest> = fronts.duplicates().collect();

        let fronts = Halves::default();
        let run_group = |group: &mut [(Option<Tokens>, &mut [Task])]| {
            let backs = Halves::default();
            let run_set = |(tokens, tasks): &mut (Option<Tokens>, &mut [Task])| {
                let is_repeated =
                    tokens.as_ref().and_then(|it| it.front).is_some_and(|it| repeated.contains(&it));
                let shelves = Shelves { fronts: is_repeated.then_some(&fronts), backs: &backs };
                self.batch(&Batch { attempt, tokens: tokens.as_ref(), shelves }, tasks)
            };
            // The first runs alone, so that the others find what it leaves.
            let (first, rest) = group.split_at_mut(1);
            first.iter_mut().try_for_each(run_set)?;
            rest.par_iter_mut().try_for_each(run_set)
        };
        let mut groups = sets.chunk_by_mut(|a, b| back(&a.0) == back(&b.0)).collect_vec();
        if !repeated.is_empty() {
            groups.pop().into_iter().try_for_each(run_group)?;
        }
        groups.into_par_iter().try_for_each(run_group)
    }

    fn batch(&self, batch: &Batch<'_>, tasks: &mut [Task]) -> Result<(), CookError> {
        if self.take_unparsed(batch, tasks)? {
            return Ok(());
        }
        let Some((program, trace)) = self.load(batch, tasks)? else { return Ok(()) };
        let variants = tasks.par_chunk_by_mut(|a, b| a.id.variant == b.id.variant);
        variants.try_for_each(|tasks| self.specialize(batch, &program, &trace, tasks))
    }

    /// Finishes the jobs with the files of others, if all can be, and none of those had a warning.
    fn take_unparsed(&self, batch: &Batch<'_>, tasks: &mut [Task]) -> Result<bool, CookError> {
        let Some(tokens) = batch.tokens.filter(|tokens| !tokens.has_warnings()) else { return Ok(false) };
        let mut found = Vec::new();
        for task in &*tasks {
            let Some(keys) = batch.keys(task) else { return Ok(false) };
            match self.sharing.find(keys, batch.shelves)? {
                Some(made) if made.is_quiet => found.push((keys.whole, made)),
                _ => return Ok(false),
            }
        }
        let trace = self.share(Trace {
            reads: [&batch.attempt.reads].into_iter().chain(tokens.reads()).flatten().cloned().collect(),
            warnings: Warnings::default(),
            has_read_text: found.iter().any(|(_, made)| made.has_read_text),
        });
        for (task, (meaning, made)) in tasks.iter_mut().zip(found) {
            task.done = Some(Done { trace: trace.clone(), meaning: Some(meaning), files: made.files });
        }
        self.shared.fetch_add(tasks.len(), Ordering::Relaxed);
        self.finish(tasks, &[]);
        Ok(true)
    }

    /// `None` once the jobs have ended: with errors, or in another attempt that passes some axis in the other way.
    fn load(
        &self,
        batch: &Batch<'_>,
        tasks: &mut [Task],
    ) -> Result<Option<(Program, Arc<Trace>)>, CookError> {
        let &Attempt { plan, reader, ref ways, ref reads, corrections } = batch.attempt;
        let variant = plan.recipe.variant(tasks[0].id.variant);
        let recorder = Recorder::new(&reader.search, reads.clone());
        let compiler = |ways: &Ways| reader.compiler(ways, variant).with_loader(recorder.clone());
        let sources = plan.sources_for(reader.settings);
        let loaded = match batch.shelves.fronts {
            Some(_) => compiler(ways).load_with_history(&sources),
            None => compiler(ways).load(&sources),
        };
        let found = match &loaded {
            _ if ways.0.is_empty() => ways.clone(),
            Ok(program) => Ways::given(variant, &program.settable().map(str::to_owned).collect_vec()),
            Err(_) => ways.declared(variant, |ways| compiler(ways).declared(&sources)),
        };
        let reads = recorder.take();
        // Only axes that hide each other's declarations could go on for longer.
        if found != *ways && corrections < 2 * ways.0.len() {
            tasks
                .iter_mut()
                .for_each(|task| task.parse.1 = found.macro_set(plan.recipe.variant(task.id.variant)));
            tasks.sort_unstable_by_key(|task| (task.parse, task.id));
            let next = Attempt { plan, reader, ways: found, reads, corrections: corrections + 1 };
            return self.attempt(&next, tasks).map(|()| None);
        }
        let Ok(program) = loaded.inspect_err(|error| self.finish(tasks, error.diagnostics())) else {
            return Ok(None);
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
            return Ok(None);
        }
        let (warnings, has_read_text) = (Warnings(program.warnings().to_vec()), program.has_read_text());
        Ok(Some((program, self.share(Trace { reads, warnings, has_read_text }))))
    }

    /// Runs the jobs of one variant. `trace` is that of reading the sources.
    fn specialize(
        &self,
        batch: &Batch<'_>,
        open: &Program,
        trace: &Arc<Trace>,
        tasks: &mut [Task],
    ) -> Result<(), CookError> {
        let values = batch.constants(&tasks[0]);
        let refused = values.iter().filter_map(|(name, value)| {
            let report = open.refusal_of(name, value)?;
            Some(Report { place: batch.attempt.plan.recipe.place_of(name, value)?.into(), ..*report })
        });
        if let refused @ [_, ..] = &refused.collect_vec()[..] {
            self.finish(tasks, &self.manifest.diagnose(refused));
            return Ok(());
        }
        let specialized = LazyCell::new(|| open.specialize(values.iter().cloned()));
        for task in tasks {
            let keys = batch.keys(task);
            let known = keys.map_or(Ok(None), |keys| self.sharing.find(keys, batch.shelves))?;
            if let Some(Made { files, .. }) = known {
                self.shared.fetch_add(1, Ordering::Relaxed);
                task.done = Some(Done { trace: trace.clone(), meaning: keys.map(|keys| keys.whole), files });
            } else {
                let program =
                    if values.is_empty() { Ok(open) } else { specialized.as_ref().map_err(Clone::clone) };
                match program.and_then(|program| program.compile(&batch.target(task).settings.output)) {
                    Ok(output) => task.done = Some(self.keep(output, trace, keys, batch.shelves)?),
                    Err(error) => self.finish(std::slice::from_ref(task), error.diagnostics()),
                }
            }
            task.done.iter().for_each(|done| self.finish(std::slice::from_ref(task), &done.trace.warnings.0));
        }
        Ok(())
    }

    fn keep(
        &self,
        Output { shaders, reflection, warnings, history, .. }: Output,
        trace: &Arc<Trace>,
        keys: Option<Keys>,
        shelves: Shelves<'_>,
    ) -> Result<Done, CookError> {
        let stages = shaders.iter().map(|shader| {
            self.store
                .put(FileName::code(Digest::of(&shader.code), shader.stage, shader.target), &shader.code)
        });
        let files: Files =
            stages.chain(reflection.iter().map(|it| self.store.put_reflection(it))).try_collect()?;
        // A warning about the target has a place, which another job would have to find again.
        if warnings.len() > trace.warnings.0.len() {
            let trace = Trace { reads: trace.reads.clone(), warnings: Warnings(warnings), ..**trace };
            return Ok(Done { trace: self.share(trace), meaning: None, files });
        }
        if let Some(keys) = keys {
            let made = Made::new(files.clone(), trace);
            self.sharing.add_whole(keys.whole, made.clone());
            if let (Some(halves), Some(history), Some(reflection)) = (keys.halves, history, reflection) {
                self.sharing.add_halves(halves, shelves, Compiled { made, history, reflection });
            }
        }
        Ok(Done { trace: trace.clone(), meaning: keys.map(|keys| keys.whole), files })
    }

    fn share(&self, trace: Trace) -> Arc<Trace> {
        let mut known = lock(&self.traces);
        known.get(&trace).cloned().unwrap_or_else(|| {
            let trace = Arc::new(trace);
            known.insert(trace.clone());
            trace
        })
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
