//! What a compiler keeps of the files that it has read: their lexemes, and where their skipped groups end.
//!
//! Lexemes are kept in *runs*, from one conditional directive to the next, as they come to be read. Each notes the
//! lexer's state before it, and is replayed only in that state, so a replay cannot differ from the text.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::lexer::Class;
use crate::source::{Interner, Name, SourceFile};
use crate::support::lock;

/// The lengths of the files that are kept. Reading a shorter one costs less than looking it up.
const LENGTHS: Range<usize> = 256..4 << 20;
/// Past this, all is forgotten. A compiler may be kept for ever, and given ever new files.
const MOST_BYTES: usize = 64 << 20;

/// A lexer's position, with whether it is at the start of a line and whether it is in a directive.
pub(super) type State = u32;

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub before: State,
    pub start: u32,
    pub end: u32,
    pub class: Class,
    /// Lexemes with one number have one text, and those with none have 0.
    pub word: u32,
}

#[derive(Clone, Default)]
struct Lexed {
    lexemes: Vec<Stored>,
    /// By the state in which each starts.
    runs: FxHashMap<State, Range<usize>>,
    /// By the position at which a group starts, that of the directive which ends it.
    groups: FxHashMap<usize, usize>,
    /// The highest number of a word.
    words: u32,
}

/// A file's text, and what has been recorded of it.
type Kept = (Arc<str>, Option<Arc<Lexed>>);

#[derive(Default)]
struct Files {
    by_name: FxHashMap<Arc<str>, Kept>,
    bytes: usize,
}

/// Each file that a compiler has read, for as long as its text stays the same.
#[derive(Default)]
pub(crate) struct LexedFiles(Mutex<Files>);

/// One reading of a file. It replays what is known, and records the rest.
pub(super) struct Tape {
    known: Arc<Lexed>,
    /// What is left of the run that is being replayed.
    playing: Range<usize>,
    /// By the number of a word, once this reading has met it.
    names: Vec<Name>,
    is_recording: bool,
    /// Their words are still the indices of this reading's names.
    recorded: Vec<Stored>,
    new_runs: Vec<(State, usize)>,
    new_groups: Vec<(usize, usize)>,
}

impl LexedFiles {
    /// Most sources are read only once, so one that is no include is recorded from its second reading on.
    pub(super) fn open(&self, file: &SourceFile) -> Option<Box<Tape>> {
        if file.internal || !LENGTHS.contains(&file.text.len()) {
            return None;
        }
        let mut files = lock(&self.0);
        if files.get(file).is_none() {
            files.add(file);
            file.included_at?;
        }
        let known = files.get(file)?.get_or_insert_default().clone();
        drop(files);
        let names = vec![Name::NONE; known.words as usize + 1];
        let (playing, is_recording, recorded, new_runs, new_groups) = Default::default();
        Some(Box::new(Tape { known, playing, names, is_recording, recorded, new_runs, new_groups }))
    }

    /// Adds what a reading has recorded.
    pub(super) fn close(&self, file: &SourceFile, tape: Tape) {
        let Tape { known, mut recorded, new_runs, new_groups, .. } = tape;
        if new_runs.is_empty() && new_groups.is_empty() {
            return;
        }
        // Unless another thread is reading the file, nothing need be copied.
        drop(known);
        let mut files = lock(&self.0);
        files.bytes += size_of_val(&*recorded) + size_of_val(&*new_runs) + size_of_val(&*new_groups);
        let Some(Some(lexed)) = files.get(file) else { return };
        let lexed = Arc::make_mut(lexed);
        let mut numbers = FxHashMap::default();
        for stored in recorded.iter_mut().filter(|stored| stored.word > 0) {
            let next = lexed.words + numbers.len() as u32 + 1;
            stored.word = *numbers.entry(stored.word).or_insert(next);
        }
        lexed.words += numbers.len() as u32;
        let ends = new_runs.iter().skip(1).map(|run| run.1).chain([recorded.len()]);
        let offset = lexed.lexemes.len();
        lexed.runs.extend(new_runs.iter().zip(ends).map(|(run, end)| (run.0, offset + run.1..offset + end)));
        lexed.lexemes.append(&mut recorded);
        lexed.groups.extend(new_groups);
    }
}

impl Files {
    fn get(&mut self, file: &SourceFile) -> Option<&mut Option<Arc<Lexed>>> {
        let (text, lexed) = self.by_name.get_mut(&file.name)?;
        (Arc::ptr_eq(text, &file.text) || *text == file.text).then_some(lexed)
    }

    fn add(&mut self, file: &SourceFile) {
        if self.bytes > MOST_BYTES {
            *self = Files::default();
        }
        self.bytes += file.text.len();
        self.by_name.insert(file.name.clone(), (file.text.clone(), None));
    }
}

impl Tape {
    pub fn start_run(&mut self, state: State) {
        let known = self.known.runs.get(&state).cloned();
        (self.is_recording, self.playing) = (known.is_none(), known.unwrap_or_default());
        if self.is_recording {
            self.new_runs.push((state, self.recorded.len()));
        }
    }

    pub fn end_run(&mut self) {
        (self.is_recording, self.playing) = (false, 0..0);
    }

    /// The lexeme that follows `state` in `text`, with its name, if that is known.
    #[inline]
    pub fn replay(&mut self, state: State, text: &str, names: &mut Interner) -> Option<(Stored, Name)> {
        let next = *self.known.lexemes[..self.playing.end]
            .get(self.playing.start)
            .filter(|it| it.before == state)?;
        self.playing.start += 1;
        let name = &mut self.names[next.word as usize];
        if name.is_none() && next.word > 0 {
            *name = names.intern(&text[next.start as usize..next.end as usize]);
        }
        Some((next, *name))
    }

    #[inline]
    pub fn record(&mut self, lexeme: Stored) {
        if self.is_recording {
            self.recorded.push(lexeme);
        }
    }

    pub fn end_of_group(&self, start: usize) -> Option<usize> {
        self.known.groups.get(&start).copied()
    }

    pub fn add_group(&mut self, start: usize, end: usize) {
        self.new_groups.push((start, end));
    }
}
