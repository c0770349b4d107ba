//! The compiler's diagnostics for one document, and the quick fixes that they suggest.

use std::path::Path;

use itertools::Itertools;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, DiagnosticRelatedInformation,
    DiagnosticSeverity, NumberOrString, TextEdit, WorkspaceEdit,
};

use super::Answer;
use super::project::is_manifest;
use super::workspace::{Workspace, path_of};
use crate::diagnostic::{Diagnostic, Location};

#[derive(Clone)]
pub(super) struct Finding {
    pub diagnostic: lsp_types::Diagnostic,
    /// A place, and the text to put there.
    fix: Option<(lsp_types::Location, String)>,
}

pub(super) fn findings(workspace: &mut Workspace, path: &Path) -> Answer<Vec<Finding>> {
    let project = workspace.project();
    let mut found = project.manifest(path).err().unwrap_or_default();
    if !is_manifest(path) {
        let (analysis, shaders) = (workspace.analysis(path)?, workspace.shaders(path)?);
        // A manifest's error is shown once in the shader, whose include folders and macros it takes away.
        found.truncate(1);
        found.extend_from_slice(&analysis.diagnostics);
        if !found.iter().any(Diagnostic::is_error) {
            let own = shaders
                .iter()
                .enumerate()
                .filter(|(index, shader)| *index == 0 || shader.sources.iter().any(|source| source == path));
            let cooked = own.filter(|(_, shader)| !shader.outputs.is_empty());
            found.extend(cooked.flat_map(|(_, shader)| project.target_diagnostics(shader)));
        }
    }
    let findings = found.iter().filter_map(|diagnostic| finding(workspace, path, diagnostic));
    Ok(findings.unique_by(|finding| (finding.diagnostic.range, finding.diagnostic.message.clone())).collect())
}

fn locate(workspace: &Workspace, location: &Location) -> Option<lsp_types::Location> {
    let (uri, text) = workspace.file(&location.source, || location.source_text().into())?;
    Some(lsp_types::Location::new(uri, text.range(location.bytes.clone())))
}

/// A diagnostic as the document at `path` shows it. An error in another file is shown at the `#include`
/// that leads there, or else at a place in this file that it involves.
fn finding(workspace: &Workspace, path: &Path, found: &Diagnostic) -> Option<Finding> {
    let is_here = |location: &&Location| Path::new(&location.source) == path;
    let elsewhere = found.location.as_ref().filter(|location| !is_here(location));
    let leading_here =
        found.included_from.iter().chain(found.related.iter().map(|related| &related.location));
    let range = match found.location.iter().chain(leading_here.filter(|_| found.is_error())).find(is_here) {
        Some(location) => locate(workspace, location)?.range,
        None if elsewhere.is_none_or(|location| is_manifest(Path::new(&location.source))) => {
            Default::default()
        }
        None => return None,
    };
    let headline = match elsewhere.and_then(|location| Path::new(&location.source).file_name()) {
        Some(name) => format!("in `{}`: {}", name.display(), found.message),
        None => found.message.clone(),
    };
    let label = Some(&found.label).filter(|label| !found.message.contains(*label));
    let related = elsewhere.map(|location| (location, "the error is here")).into_iter();
    let related =
        related.chain(found.related.iter().map(|related| (&related.location, related.label.as_str())));
    let related = related.filter_map(|(location, label)| {
        Some(DiagnosticRelatedInformation {
            location: locate(workspace, location)?,
            message: label.to_owned(),
        })
    });
    let diagnostic = lsp_types::Diagnostic {
        range,
        severity: Some(if found.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: Some(NumberOrString::String(found.code.to_owned())),
        source: Some("glkiln".to_owned()),
        message: [&headline].into_iter().chain(label).chain(&found.notes).chain(&found.help).join("\n"),
        related_information: workspace.client.related_information.then(|| related.collect()),
        ..lsp_types::Diagnostic::default()
    };
    let fix = found
        .replacement
        .as_ref()
        .and_then(|fix| Some((locate(workspace, &fix.location)?, fix.text.clone())));
    Some(Finding { diagnostic, fix })
}

pub(super) fn quick_fixes(
    workspace: &mut Workspace,
    parameters: CodeActionParams,
) -> Answer<Option<CodeActionResponse>> {
    let path = path_of(&parameters.text_document.uri);
    let is_wanted =
        |kinds: &Vec<_>| kinds.contains(&CodeActionKind::QUICKFIX) || kinds.contains(&CodeActionKind::EMPTY);
    if !workspace.client.code_actions || !parameters.context.only.as_ref().is_none_or(is_wanted) {
        return Ok(None);
    }
    let is_preferred = workspace.client.preferred_actions.then_some(true);
    let known = workspace.document(&path)?.findings.clone();
    let lines = parameters.range.start.line..=parameters.range.end.line;
    let action = |Finding { diagnostic, fix }| {
        let (lsp_types::Location { uri, range }, text) = fix?;
        let touches =
            diagnostic.range.start.line <= *lines.end() && *lines.start() <= diagnostic.range.end.line;
        touches.then(|| CodeAction {
            title: format!("{} `{text}`", if range.start == range.end { "Insert" } else { "Change to" }),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new([(uri, vec![TextEdit::new(range, text)])].into())),
            is_preferred,
            ..CodeAction::default()
        })
    };
    let findings = known.map_or_else(|| findings(workspace, &path), Ok)?;
    Ok(Some(findings.into_iter().filter_map(action).map(Into::into).collect()))
}
