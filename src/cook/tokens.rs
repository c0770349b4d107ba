//! Finds what the stages of each set of macros come to, without parsing them.
//!
//! A source is preprocessed once for all the variants that agree on the axes whose values it used.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::axes::{Way, Ways};
use super::digest::Digest;
use super::plan::{ProgramPlan, TargetPlan};
use super::search::{Reads, Recorder};
use super::{Value, Variant};
use crate::api::{Source, Transcript};
use crate::language::Stage;
use crate::support::lock;

/// What one source came to.
struct Reading {
    /// With whether each is of the fragment stage.
    units: Vec<(bool, Digest)>,
    reads: Reads,
    has_warnings: bool,
}

/// The tokens of a whole program.
pub(super) struct Tokens {
    /// Of the stages before the fragment stage, if the program has both.
    pub front: Option<Digest>,
    /// Of the rest.
    pub back: Digest,
    readings: SmallVec<[Arc<Reading>; 2]>,
}

impl Tokens {
    pub fn reads(&self) -> impl Iterator<Item = &Reads> {
        self.readings.iter().map(|reading| &reading.reads)
    }

    pub fn has_warnings(&self) -> bool {
        self.readings.iter().any(|reading| reading.has_warnings)
    }
}

/// The readings of one source: by which axes each used, and then by their values.
type Readings = Vec<(Vec<bool>, FxHashMap<u32, Arc<Reading>>)>;

/// Reads a program's sources for one target, with the axes passed in one way.
pub(super) struct Tokenizer<'a> {
    plan: &'a ProgramPlan<'a>,
    target: &'a TargetPlan<'a>,
    ways: &'a Ways,
    sources: Vec<(Source, Mutex<Readings>)>,
}

impl<'a> Tokenizer<'a> {
    pub fn new(plan: &'a ProgramPlan<'a>, target: &'a TargetPlan<'a>, ways: &'a Ways) -> Tokenizer<'a> {
        let sources = plan.sources_for(target.settings).into_iter().map(|it| (it, Mutex::default()));
        Tokenizer { plan, target, ways, sources: sources.collect() }
    }

    /// `None` where a parse has something to refuse.
    pub fn tokens(&self, variant: Variant<'_>) -> Option<Tokens> {
        let readings = self.sources.iter().map(|(source, known)| self.reading(source, known, variant));
        let readings: SmallVec<[Arc<Reading>; 2]> = readings.collect::<Option<_>>()?;
        let units = || readings.iter().flat_map(|reading| &reading.units);
        let side = |is_fragment| Digest::of_parts(units().filter(|it| it.0 == is_fragment).map(|it| it.1));
        let (front, back) = match units().map(|unit| unit.0).all_equal() {
            true => (None, Digest::of_parts(units().map(|unit| unit.1))),
            false => (Some(side(false)), side(true)),
        };
        Some(Tokens { front, back, readings })
    }

    fn reading(
        &self,
        source: &Source,
        known: &Mutex<Readings>,
        variant: Variant<'_>,
    ) -> Option<Arc<Reading>> {
        let number = |used: &[bool]| variant.number_among(used.iter().copied());
        let found = lock(known).iter().find_map(|(used, readings)| readings.get(&number(used)).cloned());
        if found.is_some() {
            return found;
        }
        let (axes, recorder) = (&self.plan.recipe.axes, Recorder::new(&self.target.search, Reads::new()));
        let compiler = self.target.compiler(self.ways, variant).with_loader(recorder.clone());
        let names = axes.iter().map(|axis| &*axis.name).collect_vec();
        let Transcript { units, replaced: mut used, has_warnings } = compiler.transcribe(source, &names)?;
        if self.ways.0.iter().zip(&used).any(|(way, is_used)| *way == Way::Constant && *is_used) {
            return None;
        }
        // A macro's own text can be an error, even if nothing uses it.
        let may_be_wrong = |value: &Value| matches!(value, Value::Text(text) if text.contains('#'));
        used.iter_mut()
            .zip(axes)
            .for_each(|(is_used, axis)| *is_used |= axis.values.iter().any(may_be_wrong));
        let units =
            units.iter().map(|(stage, text)| (*stage == Stage::Fragment, Digest::of(text.as_bytes())));
        let reading = Arc::new(Reading { units: units.collect(), reads: recorder.take(), has_warnings });
        let mut known = lock(known);
        let at = known.iter().position(|it| it.0 == used).unwrap_or_else(|| {
            known.push((used.clone(), FxHashMap::default()));
            known.len() - 1
        });
        known[at].1.insert(number(&used), reading.clone());
        Some(reading)
    }
}
