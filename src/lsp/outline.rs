//! Document symbols.

use itertools::Itertools;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
    Uri,
};

use super::Answer;
use super::analysis::Analysis;
use super::client::Client;
use super::symbol::Symbol;
use super::text::Text;
use super::workspace::{Workspace, path_of};
use crate::ast::{BaseType, SpecifierId, StmtId, StmtKind};
use crate::source::{FileId, Origin};

pub(super) fn outline(
    workspace: &mut Workspace,
    parameters: DocumentSymbolParams,
) -> Answer<Option<DocumentSymbolResponse>> {
    let path = path_of(&parameters.text_document.uri);
    let analysis = workspace.analysis(&path)?;
    let client = workspace.client.clone();
    let outline = Outline {
        client: &client,
        readings: analysis.readings(&path).collect(),
        text: &workspace.document(&path)?.text,
        analysis: &analysis,
    };
    let statements = analysis.ast.units.iter().flat_map(|unit| analysis.ast.statements(unit.root));
    let symbols = statements.flat_map(|stmt| outline.statement(stmt)).flatten();
    // The stages of a program file share some of their text.
    let distinct = symbols.unique_by(|symbol| (symbol.name.clone(), symbol.selection_range.start));
    let sorted = distinct.sorted_by_key(|symbol| symbol.selection_range.start).collect_vec();
    Ok(Some(match client.nested_symbols {
        true => DocumentSymbolResponse::Nested(sorted),
        false => DocumentSymbolResponse::Flat(flatten(&sorted, None, &parameters.text_document.uri)),
    }))
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field, and no constructor")]
fn flatten(symbols: &[DocumentSymbol], container: Option<&str>, uri: &Uri) -> Vec<SymbolInformation> {
    let with_members = |symbol: &DocumentSymbol| {
        let own = SymbolInformation {
            name: symbol.name.clone(),
            kind: symbol.kind,
            location: Location::new(uri.clone(), symbol.range),
            container_name: container.map(str::to_owned),
            tags: None,
            deprecated: None,
        };
        std::iter::once(own).chain(flatten(
            symbol.children.as_deref().unwrap_or_default(),
            Some(&symbol.name),
            uri,
        ))
    };
    symbols.iter().flat_map(with_members).collect()
}

struct Outline<'a> {
    analysis: &'a Analysis,
    readings: Vec<FileId>,
    text: &'a Text,
    client: &'a Client,
}

impl Outline<'_> {
    fn statement(&self, stmt: StmtId) -> [Option<DocumentSymbol>; 2] {
        let (ast, whole) = (&self.analysis.ast, self.analysis.ast[stmt].origin);
        match ast[stmt].kind {
            StmtKind::Declare(variable) if ast[variable].specifier.is_some() => {
                let kind =
                    if ast[variable].value.is_some() { SymbolKind::CONSTANT } else { SymbolKind::VARIABLE };
                [self.record(ast[variable].specifier), self.symbol(Symbol::Variable(variable), kind, whole)]
            }
            StmtKind::Syntax(syntax) => [self.record(Some(syntax.specifier())), None],
            StmtKind::Function(function) if ast[function].definition.is_none() => {
                [self.symbol(Symbol::Function(function), SymbolKind::FUNCTION, whole), None]
            }
            _ => [None, None],
        }
    }

    fn record(&self, specifier: Option<SpecifierId>) -> Option<DocumentSymbol> {
        let ast = &self.analysis.ast;
        let specifier = &ast[specifier?];
        let BaseType::Record(record) = specifier.base else { return None };
        let id = ast[record].id?;
        let members = (0..).zip(&ast.types[id].members);
        let members = members.filter_map(|(index, member)| {
            self.symbol(Symbol::Member(id, index), SymbolKind::FIELD, member.origin)
        });
        let kind = if ast[record].is_block { SymbolKind::INTERFACE } else { SymbolKind::STRUCT };
        Some(DocumentSymbol {
            children: Some(members.collect()),
            ..self.symbol(Symbol::Struct(id), kind, specifier.origin)?
        })
    }

    #[expect(deprecated, reason = "the protocol's type has a deprecated field, and no constructor")]
    fn symbol(&self, symbol: Symbol, kind: SymbolKind, whole: Origin) -> Option<DocumentSymbol> {
        let ast = &self.analysis.ast;
        let span =
            |origin: Origin| ast.sources.span(origin).filter(|span| self.readings.contains(&span.file));
        let (name, whole) = (span(symbol.origin(ast)).filter(|_| !symbol.name(ast).is_none())?, span(whole)?);
        Some(DocumentSymbol {
            name: ast.names[symbol.name(ast)].to_owned(),
            detail: Some(self.analysis.declaration(symbol)),
            kind: self.client.symbol_kind(kind),
            range: self.text.range(whole.start.min(name.start) as usize..whole.end.max(name.end) as usize),
            selection_range: self.text.range(name.start as usize..name.end as usize),
            children: None,
            tags: None,
            deprecated: None,
        })
    }
}
