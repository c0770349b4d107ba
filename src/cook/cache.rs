//! What the last cook made for each job, and from what. Losing it costs only time.
//!
//! After a header, a line is either a JSON list of includes or a job: its key, the number of its list, and
//! its files.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::index::Files;
use super::search::Reads;

pub(super) const FILE_NAME: &str = ".glkiln-cache";
const HEADER: &str = "glkiln cache 1";

#[derive(Default)]
pub(super) struct Cache {
    pub reads: Vec<Arc<Reads>>,
    /// With a position in `reads`.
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
        if line.starts_with('[') {
            self.reads.push(Arc::new(serde_json::from_str(line).ok()?));
            return Some(());
        }
        let mut words = line.split(' ');
        let key = words.next()?.parse().ok()?;
        let reads = words.next()?.parse().ok().filter(|reads| (*reads as usize) < self.reads.len())?;
        let files: Files = words.map(str::parse).collect::<Result<_, _>>().ok()?;
        files.last().filter(|reflection| reflection.stage().is_none())?;
        self.jobs.insert(key, (reads, files));
        Some(())
    }
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    jobs: impl Iterator<Item = (Digest, &'a Reads, &'a Files)>,
) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    // Most jobs share their list with others, so its address saves hashing it.
    let mut by_address = FxHashMap::<*const Reads, usize>::default();
    let mut by_content = FxHashMap::<&Reads, usize>::default();
    for (key, reads, files) in jobs {
        let count = by_content.len();
        let number = *by_address.entry(reads).or_insert_with(|| *by_content.entry(reads).or_insert(count));
        if number == count {
            writeln!(out, "{}", serde_json::to_string(reads)?)?;
        }
        write!(out, "{key} {number}")?;
        files.iter().try_for_each(|file| write!(out, " {file}"))?;
        writeln!(out)?;
    }
    Ok(())
}
