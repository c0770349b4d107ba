//! What one call of the library gathers on its way: reports, timings and dumps.

use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::History;
use crate::ast::{Ast, Changes};
use crate::diagnostic::{Diagnostic, Reports};
use crate::rewrite::pass::{Observer, Passes};
use crate::target::OutputOptions;
use crate::{back, names};

#[derive(Default)]
pub(crate) struct Run {
    pub reports: Reports,
    /// Set for a second check of the same sources, whose warnings have been given.
    pub quiet: bool,
    /// The pass and the file being worked on, for an internal error to name.
    pub pass: &'static str,
    pub file: Arc<str>,
    pub dump_after: Option<String>,
    pub dump: String,
    pub timings: Vec<(&'static str, Duration)>,
    /// When the current pass started, if passes are timed.
    pub started: Option<Instant>,
    pub changed: bool,
    /// Kept only for a cook.
    pub history: Option<History>,
    /// Whether a warning was held back for something in the text that is no token.
    pub has_read_text: bool,
}

impl Run {
    pub fn new(ast: &Ast) -> Run {
        let file = ast.sources.files.first().map(|file| file.name.clone()).unwrap_or_default();
        Run { file, started: ast.options.timings.then(Instant::now), ..Run::default() }
    }

    /// Runs a step that leaves the tree for later steps to verify.
    pub fn phase<T>(&mut self, name: &'static str, step: impl FnOnce(&mut Reports) -> T) -> T {
        self.start(name);
        let result = step(&mut self.reports);
        self.record_time(name);
        result
    }

    /// Runs passes over a linked tree, and says whether any changed it.
    pub fn passes<T>(&mut self, step: impl FnOnce(&mut Passes<'_>, &mut Reports) -> T) -> bool {
        let mut reports = std::mem::take(&mut self.reports);
        self.changed = false;
        step(&mut Passes { observer: self }, &mut reports);
        self.reports = reports;
        self.changed
    }

    /// `None` once there is an error.
    pub fn proceed(&self) -> Option<()> {
        (!self.reports.has_errors()).then_some(())
    }

    pub fn wants_warnings(&self, ast: &Ast) -> bool {
        let warnings = &ast.options.warnings;
        let is_silenced = warnings.allow_all && warnings.deny.is_empty();
        !(self.quiet || is_silenced || self.reports.has_errors())
    }

    /// What there is to say, each thing once and within the limit.
    pub fn take_diagnostics(&mut self, ast: &Ast) -> Vec<Diagnostic> {
        let mut reports = std::mem::take(&mut self.reports).into_vec();
        reports.retain_mut(|report| ast.options.warnings.apply(report));
        // The shared text of a program file is checked once for each stage.
        let mut seen = FxHashSet::default();
        reports.retain(|report| {
            let span = ast.sources.site(report.place).map(|site| ast.sources.outermost(site));
            let place = span.map(|span| (ast.sources.file(span.file).name.clone(), span.start));
            seen.insert((place, report.message.clone()))
        });
        let failed = reports.iter().any(|report| report.is_error);
        let limit = ast.options.limits.diagnostics.max(1);
        if reports.len() > limit {
            reports.retain(|report| report.is_error == failed);
            let more = reports.len().saturating_sub(limit);
            reports.truncate(limit);
            if let Some(last) = reports.last_mut().filter(|_| more > 0) {
                last.notes.push(format!("{more} more are not shown"));
            }
        }
        reports.iter().map(|report| Diagnostic::new(report, &ast.sources, &ast.names)).collect()
    }

    fn record_time(&mut self, pass: &'static str) {
        let Some(started) = self.started else { return };
        match self.timings.iter_mut().find(|timing| timing.0 == pass) {
            Some(timing) => timing.1 += started.elapsed(),
            None => self.timings.push((pass, started.elapsed())),
        }
    }
}

impl Observer for Run {
    fn stages_may_meet(&mut self, step: &'static str, ast: &Ast) {
        if let Some(history) = &mut self.history {
            history.note(step, ast, &names::Names::default());
        }
    }

    fn start(&mut self, pass: &'static str) {
        self.pass = pass;
        self.started = self.started.map(|_| Instant::now());
    }

    fn finish(&mut self, pass: &'static str, ast: &Ast, changes: Changes) {
        self.record_time(pass);
        self.changed |= !Changes::LAYOUTS.contains(changes);
        if self.dump_after.as_deref() == Some(pass) && !changes.is_empty() {
            let options = OutputOptions::default();
            let names = names::choose_names(ast, &options);
            for unit in ast.unit_ids() {
                let text = back::glsl::emit(ast, unit, &names, &options);
                let _ = write!(self.dump, "// {} stage, after {pass}\n{text}\n", ast[unit].stage);
            }
        }
    }
}
