//! `--watch`: runs again when a file that the last run depends on changes.
//!
//! Folders are watched and not files, because many editors save by renaming a new file over the old.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use notify::{Event, RecursiveMode, Watcher};

use crate::Failure;

/// A save is often several writes. This much quiet ends it.
const QUIET: Duration = Duration::from_millis(40);
/// File times come from a coarser clock than ours.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// `run` returns the paths that it depends on, which need not exist. This returns only if watching fails.
pub(crate) fn watch(mut run: impl FnMut() -> Vec<PathBuf>) -> Result<(), Failure> {
    let cannot = |error: &dyn std::fmt::Display| Failure::usage(format!("cannot watch for changes: {error}"));
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(|error| cannot(&error))?;
    // It only grows, since a run that fails early does not know all that it depends on.
    let mut paths = BTreeSet::new();
    loop {
        let started = SystemTime::now() - CLOCK_SLACK;
        paths.extend(run());
        let entries: BTreeSet<PathBuf> = paths.iter().flat_map(|path| entries(path)).collect();
        // Watching a folder again is harmless, and is needed if it was deleted and made anew.
        for folder in entries.iter().filter_map(|entry| entry.parent()).collect::<BTreeSet<_>>() {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.exists() => return Err(cannot(&error)),
                _ => {}
            }
        }

        // Our own reading causes events too. When events are lost, anything may have changed.
        let moves_one = |path: &PathBuf| entries.iter().any(|entry| entry.starts_with(path));
        let matters = |event: notify::Result<Event>| match event {
            Ok(event) => event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(moves_one),
            Err(_) => true,
        };
        // A file that was saved during the run may have been in no watched folder yet.
        let during = started..SystemTime::now();
        let is_fresh = |path: &PathBuf| {
            fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|time| during.contains(&time))
        };
        if !paths.iter().any(is_fresh) {
            while !matters(events.recv().map_err(|error| cannot(&error))?) {}
        }
        loop {
            std::thread::sleep(QUIET);
            if events.try_iter().map(matters).filter(|matters| *matters).count() == 0 {
                break;
            }
        }
    }
}

/// The entries of existing folders whose change can change what `path` names: the path itself or the first
/// part of it that is missing, and the file that it leads to if it is a link.
fn entries(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entry = path
        .ancestors()
        .find_map(|part| Some(fs::canonicalize(crate::files::folder_of(part)).ok()?.join(part.file_name()?)));
    entry.into_iter().chain(fs::canonicalize(path).ok())
}
