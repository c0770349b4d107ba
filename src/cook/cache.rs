//! What the last cook made for each job, and from what. Losing it costs only time.
//!
//! After a header, a line is a source's text as a JSON string, a trace as a JSON list, or a job: its key, its
//! [`Done::meaning`] or `-`, the number of its trace, and its files.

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
const HEADER: &str = "glkiln cache 4";

/// What a job read and what it said.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Trace {
    pub reads: Reads,
    pub warnings: Warnings,
    /// Whether an edit that changes no token could add to the warnings.
    pub has_read_text: bool,
}

/// A job that has succeeded.
#[derive(Clone)]
pub(super) struct Done {
    pub trace: Arc<Trace>,
    /// Of the tokens, the constants and the options. Any job with the same gives the same files. It is absent where
    /// places in the text matter too.
    pub meaning: Option<Digest>,
    pub files: Files,
}

#[derive(Default)]
pub(super) struct Cache {
    /// Those that warnings point into.
    texts: Vec<Arc<str>>,
    traces: Vec<Arc<Trace>>,
    pub jobs: FxHashMap<Digest, Done>,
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
            let (reads, warnings, has_read_text) = serde_json::from_str(line).ok()?;
            let warnings = Warnings::restore(warnings, &self.texts)?;
            self.traces.push(Arc::new(Trace { reads, warnings, has_read_text }));
            return Some(());
        }
        let mut words = line.split(' ');
        let key = words.next()?.parse().ok()?;
        let meaning = words.next()?.parse().ok();
        let trace = self.traces.get(words.next()?.parse::<usize>().ok()?)?.clone();
        let files: Files = words.map(str::parse).collect::<Result<_, _>>().ok()?;
        files.last().filter(|reflection| reflection.stage().is_none())?;
        self.jobs.insert(key, Done { trace, meaning, files });
        Some(())
    }
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    jobs: impl Iterator<Item = (Digest, Option<Digest>, &'a Trace, &'a Files)>,
) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    // Most jobs share their trace with others, so its address saves hashing it.
    let mut by_address = FxHashMap::<*const Trace, usize>::default();
    let mut by_content = FxHashMap::<&Trace, usize>::default();
    let mut texts = Texts::default();
    for (key, meaning, trace, files) in jobs {
        let count = by_content.len();
        let number = *by_address.entry(trace).or_insert_with(|| *by_content.entry(trace).or_insert(count));
        if number == count {
            let known = texts.len();
            let warnings = trace.warnings.store(&mut texts);
            for text in &texts[known..] {
                writeln!(out, "{}", serde_json::to_string(text)?)?;
            }
            writeln!(out, "{}", serde_json::to_string(&(&trace.reads, warnings, trace.has_read_text))?)?;
        }
        match meaning {
            Some(meaning) => write!(out, "{key} {meaning} {number}")?,
            None => write!(out, "{key} - {number}")?,
        }
        files.iter().try_for_each(|file| write!(out, " {file}"))?;
        writeln!(out)?;
    }
    Ok(())
}
