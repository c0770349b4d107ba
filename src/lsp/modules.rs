//! What the editor knows of modules: their paths, their names, and what overrides what.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use lsp_types::{CompletionItem, CompletionItemKind as Kind};

use super::analysis::{Analysis, Cursor};
use super::completion::item;
use super::symbol::Symbol;
use crate::ast::{Ast, ExprKind, Modifiers, Modules, UnitId};
use crate::source::{Origin, Span};

/// The folders and modules that may follow, if `line` is an `import` so far.
pub(super) fn paths(line: &str, file: &Path, include: &[PathBuf]) -> Option<Vec<CompletionItem>> {
    let written = line.rsplit(';').next()?.trim_start().strip_prefix("import ")?.trim().replace('.', "/");
    let folders = file.parent().into_iter().chain(include.iter().map(PathBuf::as_path));
    let entries = folders
        .flat_map(|folder| fs::read_dir(folder.join(written.trim_start_matches('/'))))
        .flatten()
        .flatten();
    let offer = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let (name, kind) =
            if path.is_dir() { (name, Kind::FOLDER) } else { (name.strip_suffix(".glsl")?, Kind::MODULE) };
        (path != file && name.chars().all(super::text::is_word_character)).then(|| item(name, kind, None))
    };
    Some(
        entries
            .map(|entry| entry.path())
            .sorted()
            .filter_map(offer)
            .unique_by(|it| it.label.clone())
            .collect(),
    )
}

/// The header of each `virtual` declaration that can be seen after `token`.
pub(super) fn virtuals(analysis: &Analysis, unit: UnitId, cursor: &Cursor) -> Vec<CompletionItem> {
    let Some(modules) = &analysis.ast[unit].modules else { return Vec::new() };
    let is_elsewhere = |name: &Origin| !cursor.readings.contains(&analysis.span(name.first).file);
    let offer = |(name, header): &(Origin, Origin)| {
        let header = analysis.written(*header).to_owned();
        let kind = if header.ends_with(')') { Kind::FUNCTION } else { Kind::CONSTANT };
        CompletionItem {
            insert_text: Some(header.clone()),
            filter_text: Some(header.clone()),
            ..item(analysis.spelling(name.first), kind, Some(header))
        }
    };
    modules.virtuals.iter().filter(|(name, _)| is_elsewhere(name)).map(offer).collect()
}

/// Whether the file of `cursor` can name a symbol, after `qualifier::` if there is one.
pub(super) fn is_visible(cursor: &Cursor, unit: UnitId, qualifier: Option<&str>, symbol: Symbol) -> bool {
    let ast = &cursor.analysis.ast;
    let Some(modules) =
        ast[unit].modules.as_ref().filter(|_| ast[unit].origin.contains(symbol.origin(ast).first))
    else {
        return qualifier.is_none();
    };
    let (own, origin) = (module_of(cursor, modules), symbol.origin(ast));
    let home = modules.at(modules.replaced_by(origin).last().unwrap_or(origin));
    let is_seen = home == own || modules.imports(own, home) && !is_private(ast, symbol);
    is_seen && qualifier.is_none_or(|qualifier| qualifier == &ast.names[modules.name(home)])
}

/// The names of the modules that can stand before `::`.
pub(super) fn qualifiers(cursor: &Cursor, unit: UnitId) -> Vec<CompletionItem> {
    let ast = &cursor.analysis.ast;
    let Some(modules) = &ast[unit].modules else { return Vec::new() };
    let own = module_of(cursor, modules);
    modules
        .seen_from(own)
        .filter(|it| *it != own)
        .map(|it| item(&ast.names[modules.name(it)], Kind::MODULE, None))
        .collect()
}

fn module_of(cursor: &Cursor, modules: &Modules) -> crate::ast::ModuleId {
    let is_here = |(start, _): &&(u32, _)| cursor.readings.contains(&cursor.analysis.span(*start).file);
    // Of pieces that start at one token, all but the last are empty.
    let last = modules.pieces.iter().map(|piece| piece.1).max().unwrap_or_default();
    modules.pieces.iter().find(is_here).map_or(last, |(start, _)| modules.at(Origin::token(*start)))
}

fn is_private(ast: &Ast, symbol: Symbol) -> bool {
    let specifier = match symbol {
        Symbol::Variable(variable) => ast[variable].specifier,
        Symbol::Function(function) => ast[function].specifier,
        Symbol::Struct(id) => ast
            .specifiers
            .iter()
            .find(|(_, it)| it.base_origin.contains(ast.types[id].origin.first))
            .map(|it| it.0),
        Symbol::Member(..) => None,
    };
    ast.modifiers(specifier).contains(Modifiers::PRIVATE)
}

/// What the declaration whose name is at `place` replaces, or else what replaces it. `super` leads there too.
pub(super) fn counterparts(analysis: &Analysis, is_here: impl Fn(Span) -> bool) -> Vec<Span> {
    let ast = &analysis.ast;
    let is_at = |origin: Origin| is_here(analysis.span(origin.first));
    let all = || {
        ast.units.iter().filter_map(|unit| unit.modules.as_ref()).flat_map(|modules| &modules.replacements)
    };
    let supers = ast
        .exprs
        .values()
        .filter(|expr| is_at(expr.origin) && analysis.spelling(expr.origin.first) == "super");
    let called = supers.filter_map(|expr| match expr.kind {
        ExprKind::Call(function) => Some(ast[function].origin),
        ExprKind::Variable(variable) => Some(ast[variable].origin),
        _ => None,
    });
    let earlier = all().filter(|it| is_at(it.later)).map(|it| it.earlier);
    let later = all().filter(|it| is_at(it.earlier)).map(|it| it.later);
    earlier.chain(later).chain(called).map(|origin| analysis.span(origin.first)).collect()
}
