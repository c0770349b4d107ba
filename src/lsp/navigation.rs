//! Definition, references and rename.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use lsp_server::ErrorCode;
use lsp_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Location, PrepareRenameResponse, ReferenceParams,
    RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::analysis::{Analysis, Cursor};
use super::project::{Project, Shader};
use super::symbol::{Identity, Symbol};
use super::text::is_word_character;
use super::workspace::{Workspace, path_of};
use super::{Answer, Refusal};
use crate::ast::VariableFlags;
use crate::preprocess::is_reserved;
use crate::source::{FileId, SourceText, Span};

/// Places in files, by the file's name, with its text. They are in order and distinct.
#[derive(Default)]
struct Places(BTreeMap<Arc<str>, (Arc<str>, Ranges)>);

type Ranges = BTreeSet<(u32, u32)>;

impl Places {
    fn add(&mut self, analysis: &Analysis, span: Span) {
        let file = analysis.ast.sources.file(span.file);
        if !file.internal {
            let (_, ranges) =
                self.0.entry(file.name.clone()).or_insert_with(|| (file.text.clone(), BTreeSet::new()));
            ranges.insert((span.start, span.end));
        }
    }

    fn locations(&self, workspace: &Workspace) -> Vec<Location> {
        let mut locations = Vec::new();
        for (name, (text, ranges)) in &self.0 {
            let Some((uri, text)) = workspace.file(name, || text.clone()) else { continue };
            let ranges = ranges.iter().map(|(start, end)| text.range(*start as usize..*end as usize));
            locations.extend(ranges.map(|range| Location::new(uri.clone(), range)));
        }
        locations
    }
}

pub(super) fn definition(
    workspace: &mut Workspace,
    parameters: GotoDefinitionParams,
) -> Answer<Option<GotoDefinitionResponse>> {
    let cursor = workspace.cursor(&parameters.text_document_position_params)?;
    let analysis = &cursor.analysis;
    let mut places = Places::default();
    let is_under_cursor = |span: Span| {
        cursor.readings.contains(&span.file) && (span.start..=span.end).contains(&(cursor.offset as u32))
    };
    let line = cursor.text[..cursor.word.start].rsplit(['\n', ';']).next().unwrap_or_default();
    if cursor.word() == "super" || line.split_whitespace().any(|word| matches!(word, "virtual" | "override"))
    {
        let (path, project) =
            (path_of(&parameters.text_document_position_params.text_document.uri), workspace.project());
        for shader in project.importers(&path, &workspace.shaders(&path)?[0].include) {
            let other = project.analyze(&shader);
            let is_here = |span: Span| {
                (span.start as usize..span.end as usize) == cursor.word
                    && other.readings(&path).contains(&span.file)
            };
            super::modules::counterparts(&other, is_here)
                .into_iter()
                .for_each(|span| places.add(&other, span));
        }
    }
    if !places.0.is_empty() {
        return Ok(Some(places.locations(workspace).into()));
    }
    if let Some(symbol) = cursor.symbol() {
        declaration(analysis, symbol).into_iter().for_each(|span| places.add(analysis, span));
    } else if let Some(file) =
        analysis.ast.sources.files.iter().position(|file| file.included_at.is_some_and(is_under_cursor))
    {
        places.add(analysis, Span { file: FileId(file as u32), start: 0, end: 0 });
    } else {
        cursor.macros().for_each(|found| places.add(analysis, found.name));
    }
    Ok(Some(places.locations(workspace).into()))
}

/// Where the user declared a symbol. For a generated input, that is in an earlier stage.
fn declaration(analysis: &Analysis, symbol: Symbol) -> Option<Span> {
    let (ast, identity) = (&analysis.ast, analysis.identity(symbol)?);
    let is_written = |symbol: Symbol| match symbol {
        Symbol::Variable(variable) => {
            ast[variable].specifier.is_some() && !ast[variable].flags.contains(VariableFlags::GENERATED)
        }
        _ => true,
    };
    let same =
        analysis.occurrences().map(|(_, other)| other).filter(|other| other.name(ast) == symbol.name(ast));
    let mut candidates = std::iter::once(symbol).chain(same);
    let written = candidates
        .find(|other| is_written(*other) && analysis.identity(*other).as_ref() == Some(&identity))?;
    Some(analysis.span(written.origin(ast).first))
}

/// The name under the cursor, and the shaders that may use it.
struct Subject {
    cursor: Cursor,
    identity: Identity,
    shaders: Vec<Shader>,
}

impl Subject {
    fn at(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Answer<Option<Subject>> {
        let cursor = workspace.cursor(at)?;
        let Some(symbol) = cursor.symbol() else { return Ok(None) };
        let Some((identity, home)) =
            cursor.analysis.identity(symbol).zip(declaration(&cursor.analysis, symbol))
        else {
            return Ok(None);
        };
        let home = Path::new(&*cursor.analysis.ast.sources.file(home.file).name);
        let mut shaders = workspace.shaders(&path_of(&at.text_document.uri))?.to_vec();
        shaders.extend(workspace.project().shaders_with(home));
        shaders.sort_by(|a, b| a.sources.cmp(&b.sources));
        shaders.dedup_by(|a, b| a.sources == b.sources && a.input == b.input);
        let last = |shader: &Shader| {
            let mut variant = shader.clone();
            variant.input = variant.last_variant.take()?;
            Some(variant)
        };
        shaders.extend(shaders.iter().filter_map(last).collect::<Vec<Shader>>());
        Ok(Some(Subject { cursor, identity, shaders }))
    }

    fn places(&self, project: &Project, with_declarations: bool) -> Places {
        let mut places = Places::default();
        for analysis in self.shaders.iter().map(|shader| project.analyze(shader)) {
            for (token, symbol) in analysis.occurrences() {
                if analysis.spelling(token) == self.cursor.word()
                    && analysis.identity(symbol).as_ref() == Some(&self.identity)
                    && (with_declarations
                        || Some(analysis.span(token)) != declaration_token(&analysis, symbol))
                {
                    places.add(&analysis, analysis.span(token));
                }
            }
        }
        places
    }
}

fn declaration_token(analysis: &Analysis, symbol: Symbol) -> Option<Span> {
    let generated =
        matches!(symbol, Symbol::Variable(variable) if analysis.ast[variable].specifier.is_none());
    (!generated).then(|| analysis.span(symbol.origin(&analysis.ast).first))
}

pub(super) fn references(
    workspace: &mut Workspace,
    parameters: ReferenceParams,
) -> Answer<Option<Vec<Location>>> {
    let subject = Subject::at(workspace, &parameters.text_document_position)?;
    let with_declarations = parameters.context.include_declaration;
    Ok(subject.map(|subject| subject.places(&workspace.project(), with_declarations).locations(workspace)))
}

fn refuse<T>(message: impl Into<String>) -> Answer<T> {
    Err(Refusal(ErrorCode::RequestFailed, message.into()))
}

fn renamable(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Answer<Subject> {
    match Subject::at(workspace, at)? {
        Some(subject) if subject.cursor.word() != "main" => Ok(subject),
        _ => refuse("only your own variables, functions, structs, blocks and members can be renamed"),
    }
}

pub(super) fn prepare_rename(
    workspace: &mut Workspace,
    at: TextDocumentPositionParams,
) -> Answer<Option<PrepareRenameResponse>> {
    let word = renamable(workspace, &at)?.cursor.word;
    Ok(Some(PrepareRenameResponse::Range(
        workspace.document(&path_of(&at.text_document.uri))?.text.range(word),
    )))
}

pub(super) fn rename(workspace: &mut Workspace, parameters: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let subject = renamable(workspace, &parameters.text_document_position)?;
    let name = parameters.new_name;
    if !name.starts_with(|first: char| !first.is_ascii_digit()) || !name.chars().all(is_word_character) {
        return refuse(format!("`{name}` is not a name"));
    }
    if name.starts_with("gl_")
        || subject.cursor.analysis.ast.units.iter().any(|unit| is_reserved(&name, &unit.language))
    {
        return refuse(format!("`{name}` is reserved"));
    }
    let project = workspace.project();
    let places = subject.places(&project, true);
    let mut renamed = workspace.project();
    for (file, (text, ranges)) in &places.0 {
        let mut text = text.to_string();
        ranges
            .iter()
            .rev()
            .for_each(|(start, end)| text.replace_range(*start as usize..*end as usize, &name));
        renamed.unsaved.insert(SourceText::new(file.clone(), text));
    }
    if subject
        .shaders
        .iter()
        .any(|shader| bindings(&project.analyze(shader)) != bindings(&renamed.analyze(shader)))
    {
        return refuse(format!(
            "`{name}` would clash with another name, or a macro uses this one for something else too"
        ));
    }
    let edits =
        places.locations(workspace).into_iter().map(|at| (at.uri, TextEdit::new(at.range, name.clone())));
    Ok(Some(WorkspaceEdit::new(edits.into_group_map())))
}

/// All that a rename must leave as it is: the errors, and the declaration that each name leads to.
fn bindings(analysis: &Analysis) -> (Vec<&'static str>, BTreeSet<(u32, u32)>) {
    let errors =
        analysis.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(|error| error.code);
    let names = analysis.occurrences().map(|(token, symbol)| (token, symbol.origin(&analysis.ast).first));
    (errors.collect(), names.collect())
}
