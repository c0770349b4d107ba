//! Runs the jobs of a cook: one parse for each set of macros, and one specialisation for each variant.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use super::digest::{Digest, FileName};
use super::index::Files;
use super::plan::ProgramPlan;
use super::search::{Reads, Recorder, lock};
use super::store::Store;
use super::tally::{JobId, Tally};
use super::{CookError, Manifest, Progress, Shard};
use crate::api::{Compiler, Output, Program, Source};
use crate::diagnostic::{Diagnostic, Report};
use crate::target::Target;

/// One job. There may be millions, so it is small.
pub(super) struct Slot {
    pub id: JobId,
    /// Of all that the result depends on, includes aside.
    pub key: Digest,
    /// Jobs that agree in this, and in their program, share a parse.
    parse: (u8, u32),
    /// `None` until it has succeeded.
    pub done: Option<(Arc<Reads>, Files)>,
}

/// A program's jobs, with the results that the last cook left for them.
pub(super) fn slots(
    number: usize,
    plan: &ProgramPlan<'_>,
    shard: Option<Shard>,
    cache: &Cache,
    store: &Store,
) -> Vec<Slot> {
    let mut unchanged = FxHashMap::default();
    let mut slots = Vec::new();
    for variant in plan.recipe.variants_in(shard) {
        let (values, macro_set) = (plan.variant_digest(variant), plan.macro_set(variant));
        for (position, target) in plan.targets.iter().enumerate() {
            let key = Digest::of_parts([target.digest, values]);
            let done = cache.jobs.get(&key).and_then(|(list, files)| {
                let reads = &cache.reads[*list as usize];
                let unchanged = unchanged
                    .entry((target.reader, *list))
                    .or_insert_with(|| target.search.still_gives(reads));
                (*unchanged && store.holds(files)).then(|| (reads.clone(), files.clone()))
            });
            let id = JobId { program: number as u32, variant: variant.number, target: position as u8 };
            slots.push(Slot { id, key, parse: (target.reader as u8, macro_set), done });
        }
    }
    slots.shrink_to_fit();
    slots
}

pub(super) struct Worker<'a> {
    manifest: &'a Manifest,
    store: &'a Store,
    progress: &'a (dyn Fn(Progress) + Sync),
    total: usize,
    finished: AtomicUsize,
    /// Most parses read the same files, and share one list.
    reads: Mutex<FxHashSet<Arc<Reads>>>,
    pub tally: Mutex<Tally>,
}

impl<'a> Worker<'a> {
    pub fn new(
        manifest: &'a Manifest,
        store: &'a Store,
        progress: &'a (dyn Fn(Progress) + Sync),
        total: usize,
    ) -> Worker<'a> {
        Worker {
            manifest,
            store,
            progress,
            total,
            finished: 0.into(),
            reads: Mutex::default(),
            tally: Mutex::default(),
        }
    }

    /// Runs the jobs that are not done, and leaves them in another order.
    pub fn run(&self, plan: &ProgramPlan<'_>, slots: &mut [Slot]) -> Result<(), CookError> {
        slots.sort_unstable_by_key(|slot| (slot.done.is_some(), slot.parse, slot.id));
        let pending = slots.partition_point(|slot| slot.done.is_none());
        slots[..pending]
            .par_chunk_by_mut(|a, b| a.parse == b.parse)
            .try_for_each(|slots| self.parse(plan, slots))
    }

    fn parse(&self, plan: &ProgramPlan<'_>, slots: &mut [Slot]) -> Result<(), CookError> {
        let target = &plan.targets[usize::from(slots[0].id.target)];
        let options = plan.input_options(target.settings, plan.recipe.variant(slots[0].id.variant));
        let recorder = Arc::new(Recorder { search: target.search.clone(), reads: Mutex::default() });
        let staged = |text: &crate::SourceText| {
            target.settings.stage.into_iter().fold(text.clone().into(), Source::with_stage)
        };
        let sources: Vec<Source> = plan.sources.iter().map(staged).collect();
        let program = match Compiler::new(options).with_loader(recorder.clone()).load(&sources) {
            Ok(program) => program,
            Err(error) => {
                self.finish(slots, error.diagnostics());
                return Ok(());
            }
        };
        let reads = self.share(std::mem::take(&mut lock(&recorder.reads)));
        let variants = slots.par_chunk_by_mut(|a, b| a.id.variant == b.id.variant);
        variants.try_for_each(|slots| self.specialize(plan, &program, &reads, slots))
    }

    fn specialize(
        &self,
        plan: &ProgramPlan<'_>,
        open: &Program,
        reads: &Arc<Reads>,
        slots: &mut [Slot],
    ) -> Result<(), CookError> {
        let settings = |slot: &Slot| plan.targets[usize::from(slot.id.target)].settings;
        let fixed = settings(&slots[0]).spec.iter().map(|(name, value)| (&**name, value.clone()));
        let fixed = fixed.filter(|(name, _)| plan.recipe.axes.iter().all(|axis| axis.name != *name));
        // These macros may have left a constant's declaration out.
        let varied = plan.constants(plan.recipe.variant(slots[0].id.variant));
        let varied = varied.filter(|(name, _)| open.constants().any(|(known, _)| known == *name));
        let values: Vec<_> = fixed.chain(varied).collect();
        let refused = values.iter().filter_map(|(name, value)| {
            let report = open.refusal_of(name, value)?;
            Some(Report { place: plan.recipe.place_of(name, value)?.into(), ..*report })
        });
        if let refused @ [_, ..] = &refused.collect::<Vec<_>>()[..] {
            self.finish(slots, &self.manifest.diagnose(refused));
            return Ok(());
        }
        let specialized = match (!values.is_empty()).then(|| open.specialize(values)).transpose() {
            Ok(program) => program,
            Err(error) => {
                self.finish(slots, error.diagnostics());
                return Ok(());
            }
        };
        for slot in slots {
            let options = &settings(slot).output;
            match specialized.as_ref().unwrap_or(open).compile(options) {
                Ok(output) => {
                    slot.done = Some((reads.clone(), self.save(&output, options.target)?));
                    self.finish(std::slice::from_ref(slot), output.warnings());
                }
                Err(error) => self.finish(std::slice::from_ref(slot), error.diagnostics()),
            }
        }
        Ok(())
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

    fn share(&self, reads: Reads) -> Arc<Reads> {
        let mut known = lock(&self.reads);
        let reads = known.get(&reads).cloned().unwrap_or_else(|| Arc::new(reads));
        known.insert(reads.clone());
        reads
    }

    fn finish(&self, slots: &[Slot], diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            let mut tally = lock(&self.tally);
            slots.iter().for_each(|slot| tally.add(diagnostics, slot.id));
        }
        let done = self.finished.fetch_add(slots.len(), Ordering::Relaxed) + slots.len();
        (self.progress)(Progress::Compiled { done, total: self.total });
    }
}
