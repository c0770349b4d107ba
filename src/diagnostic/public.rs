//! Diagnostics as the library's users see them.

use std::iter::successors;

use super::{Location, Report};
use crate::source::{Interner, Origin, Place, SourceMap, Span, TokenSite};

/// How many of the macros around a place are shown.
const MACROS_SHOWN: usize = 4;

/// Whether a diagnostic stops the compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The compile goes on.
    Warning,
    /// The compile fails. A warning that has been denied is an error.
    Error,
}

/// An error or a warning. It holds the text that it points at, so it outlives the compiler.
///
/// `{}` prints it with the lines of source, and `{:#}` on one line. See also [`Diagnostic::render`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compile.
    pub severity: Severity,
    /// The stable code, such as `E0312`, which [`explain`](crate::explain) takes.
    pub code: &'static str,
    /// For a warning, the name by which it is allowed or denied.
    pub warning: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where. Inside a macro this is the macro's use, and `related` leads to its body.
    pub location: Option<Location>,
    /// What to show under the location. It may be empty.
    pub label: String,
    /// The `#include` directives that led to the location, innermost first.
    pub included_from: Vec<Location>,
    /// The other places involved.
    pub related: Vec<Related>,
    /// Facts that bear on the fault.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Vec<String>,
    /// An edit that is likely to cure the fault.
    pub replacement: Option<Replacement>,
}

/// Another place that a [`Diagnostic`] involves.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Where.
    pub location: Location,
    /// Its part in the fault, such as "declared here".
    pub label: String,
}

/// An edit that a [`Diagnostic`] suggests.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Replacement {
    /// The text to replace.
    pub location: Location,
    /// What to put there.
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(report: &Report, sources: &SourceMap, names: &Interner) -> Diagnostic {
        let locate = |span| Location::new(sources, span);
        let shown = shown_span(sources, report.place);
        let spelled = sources.site(report.place);

        let (mut related, mut notes) = (Vec::new(), report.notes.clone());
        let mut site = spelled;
        while let Some(TokenSite { span, expansion: Some(id) }) = site
            && Some(span) != shown
            && related.len() < MACROS_SHOWN
        {
            let expansion = sources.expansion(id);
            if is_users(sources, span) {
                let label = format!("in the macro `{}`", &names[expansion.name]);
                related.push(Related { location: locate(span), label });
            } else {
                notes.push(format!("`{}` is a macro that the options define", &names[expansion.name]));
            }
            site = Some(expansion.call);
        }
        if let Some(call) = inlined_call(sources, report.place).filter(|call| Some(*call) != shown) {
            related.push(Related { location: locate(call), label: "reached through this call".to_owned() });
        }
        related.extend(report.related.iter().filter_map(|(place, label)| {
            Some(Related { location: locate(shown_span(sources, *place)?), label: label.clone() })
        }));

        let includer = |span: &Span| sources.file(span.file).included_at;
        let editable = spelled.map(|site| site.span).filter(|span| is_users(sources, *span));
        Diagnostic {
            severity: if report.is_error { Severity::Error } else { Severity::Warning },
            code: report.code.id,
            warning: report.code.warning,
            message: report.message.clone(),
            location: shown.map(locate),
            label: report.label.clone(),
            included_from: successors(shown, includer).skip(1).map(locate).collect(),
            related,
            notes,
            help: report.help.clone(),
            replacement: (editable.zip(report.replacement.clone()))
                .map(|(span, text)| Replacement { location: locate(span), text }),
        }
    }

    /// Whether it stops the compile.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

fn is_users(sources: &SourceMap, span: Span) -> bool {
    !sources.file(span.file).internal
}

fn inlined_call(sources: &SourceMap, place: Place) -> Option<Span> {
    match place {
        Place::Node(origin) => sources.span(Origin::token(origin.inlined_at)),
        Place::Text(_) => None,
    }
}

/// The user's own text for a place: a macro's argument or else its use, and the call for a polyfill.
fn shown_span(sources: &SourceMap, place: Place) -> Option<Span> {
    let span = sources.site(place).map(|site| {
        let call = sources.outermost(site);
        // A macro is defined before its use, so what is spelled after the use's start is an argument.
        let is_argument = site.span.file == call.file && site.span.start >= call.start;
        if is_argument { site.span } else { call }
    });
    span.filter(|span| is_users(sources, *span)).or_else(|| inlined_call(sources, place)).or(span)
}
