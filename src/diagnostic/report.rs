//! Diagnostics as passes make them.

use super::codes::Code;
use crate::source::Place;

/// One fault: what is wrong, where, the other places involved, and what to do.
#[derive(Clone, Debug)]
#[must_use]
pub(crate) struct Report {
    pub code: &'static Code,
    /// True for an error, and for a warning that the user has denied.
    pub is_error: bool,
    pub message: String,
    pub place: Place,
    /// Shown under the place.
    pub label: String,
    pub related: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    /// Text that would cure the fault if it stood at the place.
    pub replacement: Option<String>,
}

impl Report {
    pub fn new(code: &'static Code, place: impl Into<Place>, message: impl Into<String>) -> Report {
        Report {
            code,
            is_error: code.warning.is_none(),
            message: message.into(),
            place: place.into(),
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            replacement: None,
        }
    }

    pub fn label(mut self, label: impl Into<String>) -> Report {
        self.label = label.into();
        self
    }

    pub fn related(mut self, place: impl Into<Place>, label: impl Into<String>) -> Report {
        self.related.push((place.into(), label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Report {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Report {
        self.help.push(help.into());
        self
    }

    /// Offers `name` in place of the reported text, if there is one to offer.
    pub fn suggest(mut self, name: Option<&str>) -> Report {
        if let Some(name) = name {
            self.label = format!("did you mean `{name}`?");
            self.replacement = Some(name.to_owned());
        }
        self
    }
}

/// The reports of one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    list: Vec<Report>,
    errors: usize,
}

impl Reports {
    pub fn push(&mut self, report: Report) {
        self.errors += usize::from(report.is_error);
        self.list.push(report);
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn into_vec(self) -> Vec<Report> {
        self.list
    }
}

/// The candidate that `wrong` is most likely a misspelling of. Ties go to the first in the alphabet.
pub(crate) fn nearest_name<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let furthest = wrong.len() / 3;
    let lower = wrong.to_lowercase();
    (candidates.into_iter())
        .filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= furthest)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= furthest)
        .min()
        .map(|(_, name)| name)
}
