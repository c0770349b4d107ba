//! Diagnostics as text.

use std::fmt::{self, Write};
use std::str::FromStr;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;

use super::codes::preprocess::{IGNORED_EXTENSION, REFUSED_EXTENSION, REQUIRED_EXTENSION};
use super::{Diagnostic, Location};

/// The version of [`MessageFormat::Json`].
const JSON_VERSION: u32 = 1;
/// How many `#include` directives are named under a diagnostic.
const INCLUDES_SHOWN: usize = 4;

/// How a [`Diagnostic`] is written. It parses from `human`, `short` or `json`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MessageFormat {
    /// With the lines of source, marked.
    #[default]
    Human,
    /// One line, as IDEs parse it: `file:line:column: error[CODE]: message`.
    Short,
    /// One line of JSON: the diagnostic's fields, `version`, and the human form as `rendered`.
    Json,
    /// As [`MessageFormat::Short`], with the words that builds look for in glslc's messages.
    Glslc,
    /// One line, as glslang has it: `ERROR: file:line: message`.
    Glslang,
}

impl FromStr for MessageFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<MessageFormat, String> {
        match text {
            "human" => Ok(MessageFormat::Human),
            "short" => Ok(MessageFormat::Short),
            "json" => Ok(MessageFormat::Json),
            _ => Err(format!("unknown message format `{text}`: expected human, short or json")),
        }
    }
}

/// A place to mark, with its label.
type Mark<'a> = (AnnotationKind, &'a Location, &'a str);

impl Diagnostic {
    /// The diagnostic as text, with no final line break. `color` adds ANSI styles to the human form.
    pub fn render(&self, format: MessageFormat, color: bool) -> String {
        match format {
            MessageFormat::Human => self.human(color),
            MessageFormat::Short => self.short(&self.message),
            MessageFormat::Glslc => self.short(&self.message_of_glslang()),
            MessageFormat::Glslang => self.glslang(),
            MessageFormat::Json => self.json(),
        }
    }

    /// The short form, with the line of each place and the notes.
    fn excerpts(&self) -> String {
        const AROUND: usize = 100;
        let mut text = self.short(&self.message);
        let related = self.related.iter().map(|other| (&other.location, &other.label));
        for (at, label) in self.location.iter().map(|at| (at, &self.label)).chain(related) {
            let (before, after) = at.source_text().split_at_checked(at.bytes.start).unwrap_or_default();
            let is_on_line = |it: &char| !matches!(it, '\n' | '\r');
            let lead = before.chars().rev().take_while(is_on_line).take(AROUND);
            let (columns, bytes) =
                lead.fold((0, 0), |(columns, bytes), it| (columns + 1, bytes + it.len_utf8()));
            let line: String = before[before.len() - bytes..]
                .chars()
                .chain(after.chars().take_while(is_on_line).take(AROUND))
                .collect();
            let line = printable(&line.replace('\t', " "), false);
            let _ = write!(text, "\n --> {at}\n  | {line}\n  | {:columns$}^ {}", "", printable(label, false));
        }
        for note in &self.notes {
            let _ = write!(text, "\n  = note: {}", printable(note, true));
        }
        text
    }

    fn human(&self, color: bool) -> String {
        // The renderer would be a thirtieth of the npm package.
        if cfg!(target_family = "wasm") {
            return self.excerpts();
        }
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let primary = self.location.iter().map(|location| (AnnotationKind::Primary, location, &*self.label));
        let related =
            self.related.iter().map(|other| (AnnotationKind::Context, &other.location, &*other.label));
        let mut runs: Vec<Vec<Mark<'_>>> = Vec::new();
        for mark in primary.chain(related) {
            match runs.iter_mut().find(|run| run[0].1.shares_numbering(mark.1)) {
                Some(run) => run.push(mark),
                None => runs.push(vec![mark]),
            }
        }

        let label = Some(&self.label).filter(|label| self.location.is_none() && !label.is_empty());
        let includes = self.included_from.iter().take(INCLUDES_SHOWN).map(|at| {
            // The place of an include is its path in quotes or brackets.
            let is_include =
                at.source_text().get(at.bytes.clone()).is_none_or(|path| path.starts_with(['"', '<']));
            format!("{} from {at}", if is_include { "included" } else { "imported" })
        });
        let name = self.warning.map(|name| format!("`--allow {name}` silences this"));
        let notes = includes.chain(self.notes.iter().cloned()).chain(name);
        let group = Group::with_title(level.primary_title(&self.message).id(self.code))
            .elements(runs.iter().map(|run| snippet(run)))
            .elements(notes.map(|note| Level::NOTE.message(printable(&note, true))))
            .elements(
                label.into_iter().chain(&self.help).map(|help| Level::HELP.message(printable(help, true))),
            );
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// A build asks whether its compiler has an extension by looking for these words.
    fn message_of_glslang(&self) -> String {
        let is_about_extension = [REQUIRED_EXTENSION, REFUSED_EXTENSION, IGNORED_EXTENSION]
            .iter()
            .any(|code| code.id == self.code);
        match self.message.split('`').nth(1) {
            Some(name) if is_about_extension => format!("'#extension' : extension not supported: {name}"),
            _ => self.message.clone(),
        }
    }

    fn glslang(&self) -> String {
        let severity = if self.is_error() { "ERROR" } else { "WARNING" };
        let place =
            self.location.as_ref().map_or_else(String::new, |at| format!("{}:{}: ", at.file, at.line));
        let message = self.message_of_glslang();
        // Editors parse `'token' : message`.
        let token = if message.starts_with('\'') { "" } else { "'' : " };
        printable(&format!("{severity}: {place}{token}{} [{}]", self.with_advice(&message), self.code), false)
    }

    fn with_advice(&self, message: &str) -> String {
        let mut line = message.to_owned();
        if !message.starts_with(&self.label) {
            let _ = write!(line, ": {}", self.label);
        }
        for help in &self.help {
            let _ = write!(line, "; help: {help}");
        }
        line
    }

    fn short(&self, message: &str) -> String {
        let mut line = self.location.as_ref().map_or_else(String::new, |location| format!("{location}: "));
        let severity = if self.is_error() { "error" } else { "warning" };
        let _ = write!(line, "{severity}[{}]: {}", self.code, self.with_advice(message));
        if let Some(name) = self.warning {
            let _ = write!(line, " [{name}]");
        }
        printable(&line, false)
    }

    fn json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Line<'a> {
            version: u32,
            #[serde(flatten)]
            diagnostic: &'a Diagnostic,
            rendered: String,
        }
        let line = Line { version: JSON_VERSION, diagnostic: self, rendered: self.human(false) };
        serde_json::to_string(&line).expect("a diagnostic holds only text and numbers")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if f.alternate() { self.short(&self.message) } else { self.human(false) })
    }
}

/// The lines from the first mark to the last. The renderer folds those between.
fn snippet<'a>(marks: &[Mark<'a>]) -> Snippet<'a, Annotation<'a>> {
    let locations = || marks.iter().map(|mark| mark.1);
    let first = locations().min_by_key(|location| location.bytes.start).unwrap_or(marks[0].1);
    let start = first.lines().start;
    let end = locations().map(|location| location.lines().end).max().unwrap_or(start);
    // The renderer does not know a lone CR as a line break. Lengths are kept, so the marks stay in place.
    let lines = first.source_text()[start..end].split("\r\n");
    let mut text = lines.map(|line| line.replace('\r', "\n")).join("\r\n");
    text.push('\n');
    let annotations = marks.iter().map(|&(kind, location, label)| {
        let bytes = location.bytes.start - start..location.bytes.end - start;
        kind.span(bytes).label(Some(label).filter(|label| !label.is_empty()))
    });
    Snippet::source(text).path(&*first.file).line_start(first.line as usize).annotations(annotations)
}

/// Keeps a shader's control characters from reaching the terminal, or from breaking a one-line form.
fn printable(text: &str, multiline: bool) -> String {
    text.replace(|c: char| c.is_control() && !(multiline && c == '\n'), " ")
}
