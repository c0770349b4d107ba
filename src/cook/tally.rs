//! Gathers the diagnostics of many jobs, so that each is shown once with the values that cause it.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::manifest::{Recipe, with_keys};
use crate::diagnostic::{Diagnostic, Location};
use crate::target::Limits;

/// How many programs are named under one diagnostic.
const PROGRAMS_SHOWN: usize = 5;

/// Positions in the plan. The order is that in which diagnostics are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId {
    pub program: u32,
    pub variant: u32,
    pub target: u8,
}

struct Seen {
    /// As the first job gave it, whichever thread came first.
    diagnostic: Diagnostic,
    first: (JobId, usize),
    jobs: Vec<JobId>,
}

#[derive(Default)]
pub(super) struct Tally {
    seen: FxHashMap<String, Seen>,
}

impl Tally {
    pub fn add(&mut self, diagnostics: &[Diagnostic], job: JobId) {
        for (position, diagnostic) in diagnostics.iter().enumerate() {
            let first = (job, position);
            let new = || Seen { diagnostic: diagnostic.clone(), first, jobs: Vec::new() };
            let seen = self.seen.entry(format!("{diagnostic:#}")).or_insert_with(new);
            if first < seen.first {
                (seen.diagnostic, seen.first) = (diagnostic.clone(), first);
            }
            seen.jobs.push(job);
        }
    }

    /// `planned` holds each program's recipe and its jobs. Paths are made to start from here.
    pub fn finish(self, planned: &[(&Recipe, Vec<JobId>)], folder: &Path) -> Vec<Diagnostic> {
        // Errors come last, where they are seen, but are the last to be cut.
        let mut all = self.seen.into_values().sorted_by_key(|seen| (!seen.diagnostic.is_error(), seen.first));
        let shown =
            all.by_ref().take(Limits::default().diagnostics).sorted_by_key(|seen| seen.diagnostic.is_error());
        let mut diagnostics: Vec<Diagnostic> = shown.map(|seen| seen.describe(planned, folder)).collect();
        if let Some(last) = diagnostics.last_mut().filter(|_| all.len() > 0) {
            last.notes.push(format!("{} more are not shown", all.len()));
        }
        diagnostics
    }
}

impl Seen {
    fn describe(mut self, planned: &[(&Recipe, Vec<JobId>)], folder: &Path) -> Diagnostic {
        self.jobs.sort();
        self.jobs.dedup();
        let mut diagnostic = self.diagnostic;
        diagnostic.help.iter_mut().for_each(|help| *help = with_keys(help));
        let mut programs = self.jobs.chunk_by(|a, b| a.program == b.program);
        for jobs in programs.by_ref().take(PROGRAMS_SHOWN) {
            let (recipe, all) = &planned[jobs[0].program as usize];
            diagnostic.notes.push(cause(recipe, jobs, all));
        }
        diagnostic.notes.extend(
            Some(programs.count()).filter(|more| *more > 0).map(|more| format!("and in {more} more")),
        );

        let related = diagnostic.related.iter_mut().map(|related| &mut related.location);
        let replaced = diagnostic.replacement.iter_mut().map(|replacement| &mut replacement.location);
        for location in
            diagnostic.location.iter_mut().chain(&mut diagnostic.included_from).chain(related).chain(replaced)
        {
            rebase(location, folder);
        }
        diagnostic
    }
}

fn rebase(location: &mut Location, folder: &Path) {
    let path = folder.join(&location.source);
    if path.is_file() {
        let name = path.to_string_lossy().into_owned();
        if location.file == location.source {
            location.file.clone_from(&name);
        }
        location.source = name;
    }
}

/// Says what `jobs` have in common that the rest of `all` lacks.
fn cause(recipe: &Recipe, jobs: &[JobId], all: &[JobId]) -> String {
    // The target is one more axis, after the others.
    let positions = |job: &JobId| recipe.variant(job.variant).positions().chain([usize::from(job.target)]);
    let spread = |jobs: &[JobId]| {
        let mut sets = vec![BTreeSet::new(); recipe.axes.len() + 1];
        for job in jobs {
            sets.iter_mut().zip(positions(job)).for_each(|(set, position)| _ = set.insert(position));
        }
        sets
    };
    let (ours, everyones) = (spread(jobs), spread(all));
    let variants = jobs.iter().map(|job| job.variant).dedup().count();
    let mut text = match (recipe.axes.is_empty(), variants) {
        (true, _) => format!("in program `{}`", recipe.name),
        (false, 1) => format!("in 1 variant of `{}`", recipe.name),
        (false, _) => format!("in {variants} variants of `{}`", recipe.name),
    };
    let narrowed = recipe
        .axes
        .iter()
        .zip(ours.iter().zip(&everyones))
        .filter(|(_, (ours, everyones))| ours != everyones);
    let conditions = narrowed
        .map(|(axis, (ours, _))| {
            format!("{} = {}", axis.name, ours.iter().map(|at| &axis.values[*at]).join(" or "))
        })
        .join(", ");
    if !conditions.is_empty() {
        text += &format!(", with {conditions}");
    }
    let targets = &ours[recipe.axes.len()];
    if targets.len() < recipe.targets.len() {
        text +=
            &format!(", for {}", targets.iter().map(|at| recipe.targets[*at].output.target).join(" and "));
    }
    let matching =
        all.iter().filter(|job| positions(job).zip(&ours).all(|(position, set)| set.contains(&position)));
    if matching.count() > jobs.len() {
        text += &format!(", such as {}", recipe.variant(jobs[0].variant));
    }
    text
}
