//! Says why a name means nothing, or two things, among modules.

use crate::ast::Identifier;
use crate::diagnostic::codes::resolve::{AMBIGUOUS_NAME, BAD_OVERRIDE, UNKNOWN_NAME};
use crate::diagnostic::{Report, nearest_name};
use crate::resolve::Context;
use crate::resolve::scopes::EntryId;

pub(in crate::resolve) fn ambiguous_name(
    cx: &Context<'_>,
    named: Identifier,
    entries: [EntryId; 2],
) -> Report {
    let text = cx.text(cx.scopes[entries[0]].name);
    let [first, second] =
        entries.map(|id| cx.modules().map_or("", |all| cx.text(all.name(cx.scopes[id].module))));
    let message = format!("`{text}` is declared in both `{first}` and `{second}`");
    let report = Report::new(AMBIGUOUS_NAME, named.origin, message);
    let report =
        entries.iter().fold(report, |report, id| report.related(cx.scopes[*id].origin, "declared here"));
    match first == second {
        true => report.help("their paths end alike, so rename one of the two files"),
        false => report.help(format!("write `{first}::{text}` or `{second}::{text}`")),
    }
}

/// The report for a name that some module has, or for one that names a module.
pub(super) fn out_of_sight(cx: &Context<'_>, named: Identifier) -> Option<Report> {
    let (modules, text) = (cx.modules()?, cx.text(named.name));
    let (qualifier, plain) =
        text.split_once("::").map_or((None, text), |(module, name)| (Some(module), name));
    let own = modules.at(named.origin);
    let seen = || modules.seen_from(own).map(|module| cx.text(modules.name(module)));
    let report = |message: String| Report::new(UNKNOWN_NAME, named.origin, message);
    if let Some(qualifier) = qualifier.filter(|qualifier| seen().all(|name| name != *qualifier)) {
        let mut report = report(format!("no module `{qualifier}` is imported here"));
        report
            .help
            .extend(nearest_name(qualifier, seen()).map(|near| format!("did you mean `{near}::{plain}`?")));
        return Some(report);
    }
    let entries = cx.scopes.chain(cx.ast.names.find(plain).and_then(|name| cx.scopes.lookup(name)));
    let foreign = entries.map(|id| cx.scopes[id]).filter(|entry| entry.module != own);
    match foreign
        .map(|entry| (entry, cx.text(modules.name(entry.module))))
        .find(|(_, home)| qualifier.is_none_or(|it| it == *home))
    {
        Some((entry, home)) if entry.is_private => {
            Some(report(format!("`{plain}` is private to `{home}`")).related(entry.origin, "declared here"))
        }
        Some((entry, home)) if !modules.imports(own, entry.module) => {
            let report = report(format!("`{plain}` belongs to `{home}`, which is not imported here"));
            Some(
                report
                    .related(entry.origin, "declared here")
                    .help("import that module, or declare it `virtual` here and override it there"),
            )
        }
        _ => qualifier.map(|qualifier| report(format!("the module `{qualifier}` has no `{plain}`"))),
    }
}

/// The report for an `override` whose name nothing has.
pub(in crate::resolve) fn nothing_to_override(cx: &Context<'_>, named: Identifier) -> Report {
    let text = cx.text(named.name);
    let report =
        Report::new(BAD_OVERRIDE, named.origin, format!("there is no `virtual` `{text}` to override"));
    if let Some(hidden) = out_of_sight(cx, named) {
        return Report { related: hidden.related, ..report.note(hidden.message) };
    }
    let spelling = |origin| {
        cx.ast
            .sources
            .site(crate::source::Place::Node(origin))
            .map_or("", |site| cx.ast.sources.text(site.span))
    };
    let virtuals = || {
        cx.modules()
            .into_iter()
            .flat_map(|modules| &modules.virtuals)
            .map(|(name, _)| (spelling(*name), *name))
    };
    let near = nearest_name(text, virtuals().map(|(name, _)| name));
    match virtuals().find(|(name, _)| Some(*name) == near) {
        Some((_, origin)) => report.related(origin, "this is the nearest").suggest(near),
        None => report.help("only what is declared `virtual` can be overridden"),
    }
}
