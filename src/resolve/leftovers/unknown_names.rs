//! Says why a name means nothing where it stands, and what may have been meant.

use std::fmt;

use crate::ast::Identifier;
use crate::builtins::{self, BuiltinVariable};
use crate::diagnostic::codes::resolve::{NOT_A_VALUE, UNAVAILABLE_BUILTIN, UNKNOWN_NAME};
use crate::diagnostic::{Report, nearest_name};
use crate::language::{Availability, Language};
use crate::preprocess::{advise, keyword_availability};
use crate::resolve::Context;
use crate::resolve::scopes::{Seen, Symbol};

/// Enough declarations to search for a suggestion, and a bound on the time that many errors can take.
const SEARCHED: usize = 4096;

/// What the place of a name needs it to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::resolve) enum Wanted {
    Variable,
    /// Or a type, to construct.
    Function,
    Type,
    SubroutineType,
}

impl Wanted {
    fn fits(self, symbol: Symbol) -> bool {
        match self {
            Wanted::Variable => symbol.is_value(),
            Wanted::Function => !symbol.is_value(),
            Wanted::Type | Wanted::SubroutineType => symbol.as_type().is_some(),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Wanted::Variable => "variable",
            Wanted::Function => "function",
            Wanted::Type => "type",
            Wanted::SubroutineType => "subroutine type",
        })
    }
}

/// Explains why a name is not what its place needs.
#[cold]
pub(in crate::resolve) fn unknown_name(
    cx: &Context<'_>,
    named: Identifier,
    seen: Seen,
    wanted: Wanted,
) -> Report {
    let (text, language) = (cx.text(named.name), cx.language(named.origin));
    let latest = match seen {
        Seen::Entry(entry) => {
            let message = format!("`{text}` is {}, not a {wanted}", cx.scopes[entry].symbol.description());
            return Report::new(NOT_A_VALUE, named.origin, message)
                .related(cx.scopes[entry].origin, "declared here");
        }
        Seen::Nothing(latest) => latest,
        Seen::Builtin(_) => None,
        Seen::Ambiguous(first, second) => return super::ambiguous_name(cx, named, [first, second]),
    };
    if let Some(report) = super::modules::out_of_sight(cx, named) {
        return report;
    }
    if wanted != Wanted::Variable && BuiltinVariable::from_name(text).is_some() {
        return Report::new(NOT_A_VALUE, named.origin, format!("`{text}` is a variable, not a {wanted}"));
    }
    if let Some(report) = unavailable(cx, named, wanted, &language) {
        return report;
    }
    let stage = cx.ast[cx.unit()].stage;

    let declared = cx
        .scopes
        .in_scope(latest)
        .take(SEARCHED)
        .filter(|entry| wanted.fits(entry.symbol))
        .map(|entry| cx.text(entry.name));
    let variables = BuiltinVariable::all()
        .filter(|builtin| {
            wanted == Wanted::Variable
                && builtin.availability(stage).is_some_and(|found| found.allows(&language))
        })
        .map(|builtin| builtin.name());
    let functions = builtins::all_functions()
        .filter(|row| wanted == Wanted::Function && row.availability.allows(&language));
    let near = nearest_name(
        text,
        declared.chain(variables.chain(functions.map(|row| row.name)).map(|name| -> &str { name })),
    );
    let report =
        Report::new(UNKNOWN_NAME, named.origin, format!("there is no {wanted} `{text}` here")).suggest(near);
    match cx.scopes.lookup(named.name).map(|entry| cx.scopes[entry]) {
        Some(later) if later.depth == 0 && later.origin.first > named.origin.first => {
            report.related(later.origin, "it is declared later, here").help("declare it before its first use")
        }
        _ => report,
    }
}

/// The report for a built-in or a type that another version or stage has.
fn unavailable(cx: &Context<'_>, named: Identifier, wanted: Wanted, language: &Language) -> Option<Report> {
    let (text, stage) = (cx.text(named.name), cx.ast[cx.unit()].stage);
    let mut rows = builtins::functions_named(text).filter(|_| wanted == Wanted::Function).peekable();
    let in_stage: Vec<&Availability> = match BuiltinVariable::from_name(text) {
        Some(builtin) => builtin.availability(stage).into_iter().collect(),
        None if rows.peek().is_some() => {
            rows.filter(|row| row.stages.contains(stage)).map(|row| &row.availability).collect()
        }
        None => vec![keyword_availability(text).filter(|keyword| !keyword.allows(language))?],
    };
    let report = |place: String| {
        Report::new(UNAVAILABLE_BUILTIN, named.origin, format!("`{text}` is not available in {place}"))
    };
    let nearest = in_stage
        .iter()
        .min_by_key(|found| found.first_version(language.is_es()).map_or(u16::MAX, |first| first.number));
    Some(match nearest {
        Some(availability) => advise(
            report(language.version.to_string()),
            availability,
            language,
            cx.ast[cx.unit()].has_version,
        ),
        None => report(format!("the {stage} stage")),
    })
}
