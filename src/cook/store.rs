//! The output folder. It always holds one whole cook, whatever happens to the process.
//!
//! New files are written in a staging folder. They are named for their content, so moving them in harms
//! no reader. The index is then replaced by one rename, and only after that do stale files go. Every name
//! enters the list of owned files before it enters the folder, so the next cook can tidy up after a kill.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::digest::{Digest, FileName};
use super::error::AtPath;
use super::generate::MARK;
use super::manifest::Generate;
use super::{CookError, Index, Progress};
use crate::reflect::Reflection;
use crate::support::lock;

const LOCK: &str = ".glkiln-lock";
const STAGING: &str = ".glkiln-staging";
const OWNED: &str = ".glkiln-files";
const OWNED_HEADER: &str = "glkiln files 1";

/// Writes a file's content, as often as it is asked.
pub(super) type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

#[derive(Clone, Copy)]
struct Held {
    bytes: u64,
    staged: bool,
}

pub(super) struct Store {
    folder: PathBuf,
    staging: PathBuf,
    /// The files that are known to be sound, in the folder or in staging.
    held: Mutex<FxHashMap<FileName, Held>>,
    /// What earlier cooks wrote.
    owned: BTreeSet<FileName>,
    owned_sources: BTreeSet<String>,
    /// Whether the folder has a list of them.
    is_listed: bool,
    _lock: File,
}

/// What a commit did, and what the folder now holds.
#[derive(Default)]
pub(super) struct Committed {
    pub stages: usize,
    pub bytes: u64,
    pub removed: usize,
}

impl Store {
    /// Waits for any other cook of this folder.
    pub fn open(folder: &Path, progress: &dyn Fn(Progress)) -> Result<Store, CookError> {
        if folder.is_file() {
            return Err(io::ErrorKind::NotADirectory).at(folder);
        }
        fs::create_dir_all(folder).at(folder)?;
        let path = folder.join(LOCK);
        // Windows does not lock a file that is open only for appending.
        let lock = File::options().create(true).write(true).truncate(false).open(&path).at(&path)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                progress(Progress::Waiting);
                lock.lock().at(&path)?;
            }
            result => result.at(&path)?,
        }
        let staging = folder.join(STAGING);
        absent_is_fine(fs::remove_dir_all(&staging)).at(&staging)?;
        let mut store = Store {
            folder: folder.to_owned(),
            staging,
            held: Mutex::default(),
            owned: BTreeSet::new(),
            owned_sources: BTreeSet::new(),
            is_listed: false,
            _lock: lock,
        };
        store.read_owned()?;
        for file in &store.owned {
            if let Some(held) = store.examine(*file)? {
                store.held().insert(*file, held);
            }
        }
        fs::create_dir(&store.staging).at(&store.staging)?;
        Ok(store)
    }

    /// Without a list, as when a cook was copied without its dot-files, the index says what is ours.
    fn read_owned(&mut self) -> Result<(), CookError> {
        let path = self.folder.join(OWNED);
        let list = fs::read_to_string(&path).unwrap_or_default();
        if let Some(names) = list.strip_prefix(OWNED_HEADER) {
            self.owned = names.lines().flat_map(str::parse).collect();
            let is_source =
                |name: &&str| [".rs", ".h", ".c"].iter().any(|end| Generate::is_file_name(name, end));
            self.owned_sources = names.lines().filter(is_source).map(str::to_owned).collect();
            self.is_listed = true;
        } else if self.folder.join(Index::FILE_NAME).exists() {
            let index = Index::load(&self.folder).map_err(|_| self.not_ours(Index::FILE_NAME))?;
            self.owned = index.files().collect();
        }
        Ok(())
    }

    /// Whether the file is in the folder with the content that it is named for. Its time proves nothing, since
    /// copying and unpacking set it.
    fn examine(&self, file: FileName) -> Result<Option<Held>, CookError> {
        let path = self.folder.join(file.to_string());
        let Some(found) = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file) else {
            return Ok(None);
        };
        // One that cannot be read now is not thereby damaged, and must stay on the list.
        let is_sound = digest_of(&path).at(&path)? == file.digest;
        Ok(is_sound.then_some(Held { bytes: found.len(), staged: false }))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn held(&self) -> MutexGuard<'_, FxHashMap<FileName, Held>> {
        lock(&self.held)
    }

    pub fn holds(&self, files: &[FileName]) -> bool {
        let held = self.held();
        files.iter().all(|file| held.contains_key(file))
    }

    /// Stages a file, unless it is already held. `file` must be named for `bytes`.
    pub fn put(&self, file: FileName, bytes: &[u8]) -> Result<FileName, CookError> {
        let mut is_new = false;
        self.held().entry(file).or_insert_with(|| {
            is_new = true;
            Held { bytes: bytes.len() as u64, staged: true }
        });
        if is_new {
            let name = file.to_string();
            fs::write(self.staging.join(&name), bytes).at(&self.folder.join(name))?;
        }
        Ok(file)
    }

    pub fn put_reflection(&self, reflection: &Reflection) -> Result<FileName, CookError> {
        let json = reflection.to_json().into_bytes();
        self.put(FileName::reflection(Digest::of(&json)), &json)
    }

    pub fn read(&self, file: FileName) -> io::Result<Vec<u8>> {
        let staged = self.held().get(&file).is_some_and(|held| held.staged);
        fs::read(if staged { &self.staging } else { &self.folder }.join(file.to_string()))
    }

    /// Makes `index` the folder's cook. `sources` is generated code, and `state` the cooker's own dot-files.
    pub fn commit(
        &self,
        index: &Index,
        sources: &[(String, Content<'_>)],
        state: &[(&str, Content<'_>)],
    ) -> Result<Committed, CookError> {
        if let Some((name, _)) = sources.iter().find(|(name, _)| self.is_generated(name) == Some(false)) {
            return Err(self.not_ours(name));
        }
        // Everything that takes space comes first, so that a full disk changes nothing.
        let write_index = |out: &mut dyn Write| index.write(out);
        let named = sources.iter().map(|(name, content)| (&**name, *content));
        let mut changed = Vec::new();
        for (name, content) in
            named.chain(state.iter().copied()).chain([(Index::FILE_NAME, &write_index as _)])
        {
            if self.stage_if_changed(name, content)? {
                changed.push(name);
            }
        }
        let files: BTreeSet<FileName> = index.files().collect();
        let sources: BTreeSet<String> = sources.iter().map(|(name, _)| name.clone()).collect();
        let held = self.held();
        // A damaged file that was not made again is no longer ours to remove.
        let is_held = |file: &&FileName| held.contains_key(file);
        let is_staged = |file: &&FileName| held.get(file).is_some_and(|held| held.staged);
        let final_list = |out: &mut dyn Write| write_list(out, files.iter().filter(is_held), sources.iter());
        let mut committed = Committed::default();
        if files.iter().any(|file| is_staged(&file))
            || files != self.owned
            || sources != self.owned_sources
            || !self.is_listed
        {
            let both = |out: &mut dyn Write| {
                write_list(out, files.union(&self.owned), sources.union(&self.owned_sources))
            };
            self.stage(OWNED, &both)?;
            self.move_in(OWNED)?;
            self.stage(OWNED, &final_list)?;
        }

        for file in files.iter().filter(is_staged) {
            self.move_in(&file.to_string())?;
        }
        for name in changed {
            self.move_in(name)?;
        }
        let stale = self.owned.difference(&files).filter(is_held).map(FileName::to_string);
        // Where names ignore case, the old `Shaders.h` is the new `shaders.h`.
        let real = |name: &String| fs::canonicalize(self.folder.join(name)).ok();
        let stale_sources = self.owned_sources.difference(&sources).filter(|name| {
            self.is_generated(name) == Some(true) && sources.iter().all(|source| real(source) != real(name))
        });
        let mut is_tidy = true;
        for name in stale.chain(stale_sources.cloned()) {
            let path = self.folder.join(name);
            match absent_is_fine(fs::remove_file(&path)) {
                Ok(()) => committed.removed += 1,
                // A running game holds it. It stays on the list, for a later cook to remove.
                Err(error) if is_held_open(&error) => is_tidy = false,
                Err(error) => return Err(error).at(&path),
            }
        }
        if is_tidy {
            absent_is_fine(fs::rename(self.staging.join(OWNED), self.folder.join(OWNED)))
                .at(&self.folder.join(OWNED))?;
        }

        for held in files.iter().filter(|file| file.stage().is_some()).filter_map(|file| held.get(file)) {
            committed.stages += 1;
            committed.bytes += held.bytes;
        }
        Ok(committed)
    }

    fn stage(&self, name: &str, content: Content<'_>) -> Result<(), CookError> {
        let write = || {
            let mut out = BufWriter::new(File::create(self.staging.join(name))?);
            content(&mut out)?;
            out.flush()
        };
        write().at(&self.folder.join(name))
    }

    /// An unchanged file keeps its time, so that builds which depend on it have nothing to do.
    fn stage_if_changed(&self, name: &str, content: Content<'_>) -> Result<bool, CookError> {
        let path = self.folder.join(name);
        if let Ok(old) = digest_of(&path) {
            let mut hasher = BufWriter::with_capacity(1 << 16, blake3::Hasher::new());
            content(&mut hasher).and_then(|()| hasher.flush()).at(&path)?;
            if old == hasher.get_ref().finalize().into() {
                return Ok(false);
            }
        }
        self.stage(name, content).map(|()| true)
    }

    fn move_in(&self, name: &str) -> Result<(), CookError> {
        let path = self.folder.join(name);
        let rename = || fs::rename(self.staging.join(name), &path);
        // A virus scanner, or a game that reloads the index, holds a file for a moment.
        let mut result = rename();
        for pause in (0..10).map(|round| Duration::from_millis(2 << round)) {
            if result.as_ref().is_err_and(is_held_open) {
                std::thread::sleep(pause);
                result = rename();
            }
        }
        result.at(&path)
    }

    /// Whether the file starts as generated code does, if it exists.
    fn is_generated(&self, name: &str) -> Option<bool> {
        let file = File::open(self.folder.join(name)).ok()?;
        Some(
            io::BufReader::new(file)
                .lines()
                .next()
                .is_some_and(|line| line.is_ok_and(|line| line.contains(MARK))),
        )
    }

    fn not_ours(&self, name: &str) -> CookError {
        let path = self.folder.join(name);
        CookError::Refused(format!(
            "{} was not written by a cook: move it, or choose another folder",
            path.display()
        ))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // What cannot be removed now is removed, or reported, by the next cook.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

fn write_list<'a>(
    out: &mut dyn Write,
    mut files: impl Iterator<Item = &'a FileName>,
    mut sources: impl Iterator<Item = &'a String>,
) -> io::Result<()> {
    writeln!(out, "{OWNED_HEADER}")?;
    files.try_for_each(|file| writeln!(out, "{file}"))?;
    sources.try_for_each(|name| writeln!(out, "{name}"))
}

fn digest_of(path: &Path) -> io::Result<Digest> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().into())
}

/// Windows neither replaces nor removes a file that another program has open, unless that one allowed it.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

fn absent_is_fine(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
