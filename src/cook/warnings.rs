//! A job's warnings as the cache keeps them, so that they are shown again without compiling it.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Location, Related, Replacement, Severity, explain};

#[derive(Default, PartialEq, Eq)]
pub(super) struct Warnings(pub Vec<Diagnostic>);

impl Hash for Warnings {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let line = |warning: &Diagnostic| warning.location.as_ref().map(|location| location.line);
        self.0.iter().for_each(|warning| (&warning.message, line(warning)).hash(hasher));
    }
}

/// The sources that stored warnings point into, each once.
pub(super) type Texts<'a> = IndexSet<&'a str, rustc_hash::FxBuildHasher>;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    code: String,
    message: String,
    location: Option<Place>,
    label: String,
    included_from: Vec<Place>,
    related: Vec<(Place, String)>,
    notes: Vec<String>,
    help: Vec<String>,
    replacement: Option<(Place, String)>,
}

/// A [`Location`], with the number of its text.
#[derive(Serialize, Deserialize)]
struct Place {
    file: String,
    source: String,
    lines_and_columns: [u32; 4],
    bytes: Range<usize>,
    text: usize,
    numbered_from: usize,
}

impl Warnings {
    pub fn store<'a>(&'a self, texts: &mut Texts<'a>) -> Vec<Stored> {
        let mut place = |at: &'a Location| Place {
            file: at.file.clone(),
            source: at.source.clone(),
            lines_and_columns: [at.line, at.column, at.end_line, at.end_column],
            bytes: at.bytes.clone(),
            text: texts.insert_full(at.source_text()).0,
            numbered_from: at.numbered_from,
        };
        let store = |warning: &'a Diagnostic| Stored {
            code: warning.code.to_owned(),
            message: warning.message.clone(),
            location: warning.location.as_ref().map(&mut place),
            label: warning.label.clone(),
            included_from: warning.included_from.iter().map(&mut place).collect(),
            related: warning.related.iter().map(|it| (place(&it.location), it.label.clone())).collect(),
            notes: warning.notes.clone(),
            help: warning.help.clone(),
            replacement: warning.replacement.as_ref().map(|it| (place(&it.location), it.text.clone())),
        };
        self.0.iter().map(store).collect()
    }

    /// `None` if the cache is damaged.
    pub fn restore(stored: Vec<Stored>, texts: &[Arc<str>]) -> Option<Warnings> {
        let locate = |Place { file, source, lines_and_columns, bytes, text, numbered_from }| {
            let text = texts.get(text).filter(|text| text.get(bytes.clone()).is_some())?.clone();
            let [line, column, end_line, end_column] = lines_and_columns;
            Some(Location { file, line, column, end_line, end_column, source, bytes, text, numbered_from })
        };
        let related = |(place, label)| Some(Related { location: locate(place)?, label });
        let replacement = |(place, text)| Some(Replacement { location: locate(place)?, text });
        let restore = |stored: Stored| {
            let code = explain(&stored.code)?;
            Some(Diagnostic {
                severity: Severity::Warning,
                code: code.code(),
                warning: code.warning(),
                message: stored.message,
                location: stored.location.and_then(locate),
                label: stored.label,
                included_from: stored.included_from.into_iter().map(locate).collect::<Option<_>>()?,
                related: stored.related.into_iter().map(related).collect::<Option<_>>()?,
                notes: stored.notes,
                help: stored.help,
                replacement: stored.replacement.and_then(replacement),
            })
        };
        stored.into_iter().map(restore).collect::<Option<_>>().map(Warnings)
    }
}
