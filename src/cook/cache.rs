//! What the last cook made for each job, and from what. Losing it costs only time.
//!
//! After a header, a line is a source's text as a JSON string, a trace as a JSON list, or a job: its key, the
//! number of its trace, and its files.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::index::Files;
use super::search::Reads;
use super::warnings::{Texts, Warnings};

pub(super) const FILE_NAME: &str = ".glkiln-cache";
const HEADER: &str = "glkiln cache 2";

/// What a job read and what it said.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Trace {
    pub reads: Reads,
    pub warnings: Warnings,
}

#[derive(Default)]
pub(super) struct Cache {
    /// Those that warnings point into.
    texts: Vec<Arc<str>>,
    pub traces: Vec<Arc<Trace>>,
    /// With a position in `traces`.
    pub jobs: FxHashMap<Digest, (u32, Files)>,
}

impl Cache {
    /// A cache that is missing, damaged or of another version is empty.
    pub fn load(folder: &Path) -> Cache {
        let read = || {
            let mut lines = BufReader::new(File::open(folder.join(FILE_NAME)).ok()?).lines();
            lines.next()?.ok().filter(|header| header == HEADER)?;
            let mut cache = Cache::default();
            for line in lines {
                cache.add(&line.ok()?)?;
            }
            Some(cache)
        };
        read().unwrap_or_default()
    }

    fn add(&mut self, line: &str) -> Option<()> {
        if line.starts_with('"') {
            self.texts.push(serde_json::from_str::<String>(line).ok()?.into());
            return Some(());
        } else if line.starts_with('[') {
            let (reads, warnings) = serde_json::from_str(line).ok()?;
            self.traces.push(Arc::new(Trace { reads, warnings: Warnings::restore(warnings, &self.texts)? }));
            return Some(());
        }
        let mut words = line.split(' ');
        let key = words.next()?.parse().ok()?;
        let trace = words.next()?.parse().ok().filter(|trace| (*trace as usize) < self.traces.len())?;
        let files: Files = words.map(str::parse).collect::<Result<_, _>>().ok()?;
        files.last().filter(|reflection| reflection.stage().is_none())?;
        self.jobs.insert(key, (trace, files));
        Some(())
    }
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    jobs: impl Iterator<Item = (Digest, &'a Trace, &'a Files)>,
) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    // Most jobs share their trace with others, so its address saves hashing it.
    let mut by_address = FxHashMap::<*const Trace, usize>::default();
    let mut by_content = FxHashMap::<&Trace, usize>::default();
    let mut texts = Texts::default();
    for (key, trace, files) in jobs {
        let count = by_content.len();
        let number = *by_address.entry(trace).or_insert_with(|| *by_content.entry(trace).or_insert(count));
        if number == count {
            let known = texts.len();
            let warnings = trace.warnings.store(&mut texts);
            for text in &texts[known..] {
                writeln!(out, "{}", serde_json::to_string(text)?)?;
            }
            writeln!(out, "{}", serde_json::to_string(&(&trace.reads, warnings))?)?;
        }
        write!(out, "{key} {number}")?;
        files.iter().try_for_each(|file| write!(out, " {file}"))?;
        writeln!(out)?;
    }
    Ok(())
}
