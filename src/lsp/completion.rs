//! Completion of names in scope, members, swizzles, layout keys and built-ins.

use itertools::Itertools;
use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionParams, CompletionResponse};

use super::Answer;
use super::analysis::{Analysis, Cursor};
use super::modules;
use super::symbol::{Symbol, struct_of};
use super::text::word_around;
use super::workspace::{Workspace, path_of};
use crate::ast::{Ast, BaseType, BlockId, ExprKind, SpecifierId, StmtKind, Swizzle, UnitId, VarId};
use crate::builtins::{BuiltinVariable, all_functions};
use crate::language::{Feature, Language, LayoutKey, Stage};
use crate::preprocess::keyword_availability;
use crate::source::Origin;
use crate::types::{Storage, StructId, Type};

/// The keywords that are long or common enough to be worth offering.
const KEYWORDS: &str = "attribute break buffer case centroid const continue default discard else false flat \
    for highp inout invariant layout lowp mediump noperspective out precise precision readonly return shared \
    struct switch true uniform varying void while writeonly bool int uint float double vec2 vec3 vec4 ivec2 \
    ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler sampler2D sampler3D samplerCube \
    sampler2DArray sampler2DShadow samplerCubeShadow isampler2D usampler2D texture2D image2D image3D \
    rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT accelerationStructureEXT \
    rayQueryEXT hitObjectEXT taskPayloadSharedEXT perprimitiveEXT tileImageEXT attachmentEXT coopmat vector \
    tensorLayoutNV tensorViewNV float16_t bfloat16_t floate4m3_t floate5m2_t spirv_instruction spirv_type \
    spirv_decorate spirv_execution_mode spirv_storage_class spirv_by_reference spirv_literal";

pub(super) fn complete(
    workspace: &mut Workspace,
    parameters: CompletionParams,
) -> Answer<Option<CompletionResponse>> {
    let cursor = workspace.cursor(&parameters.text_document_position)?;
    let before = &cursor.text[..cursor.word.start];
    let line = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
    let path = path_of(&parameters.text_document_position.text_document.uri);
    if let Some(paths) = modules::paths(line, &path, &workspace.shaders(&path)?[0].include) {
        return Ok(Some(paths.into()));
    }
    let Some((unit, token)) = cursor.preceding().filter(|_| !line.contains("//")) else { return Ok(None) };
    let (analysis, language) = (&cursor.analysis, cursor.language(unit, token));
    let stage = analysis.ast[unit].stage;
    let in_layout = || {
        cursor.open_parenthesis(unit, token).is_some_and(|(open, _)| analysis.spelling(open - 1) == "layout")
    };
    let qualifier = before.strip_suffix("::").map(|before| &before[word_around(before, before.len())]);
    let visible = || {
        let symbols = in_scope(&analysis.ast, unit, token).into_iter().rev();
        let symbols = symbols.filter(|it| {
            !it.name(&analysis.ast).is_none() && modules::is_visible(&cursor, unit, qualifier, *it)
        });
        symbols.unique_by(|symbol| symbol.name(&analysis.ast)).map(|symbol| symbol_item(analysis, symbol))
    };
    let mut items = match analysis.spelling(token) {
        _ if qualifier.is_some() => visible().collect(),
        _ if before.ends_with(':') => Vec::new(),
        _ if line.trim() == "override" => modules::virtuals(analysis, unit, &cursor),
        "." => members(&cursor, token, &language),
        // The point of a number, or one in a directive or a comment.
        _ if before.ends_with('.') => Vec::new(),
        "(" | "," if in_layout() => layout_keys(stage, &language),
        _ => names(analysis, visible().chain(modules::qualifiers(&cursor, unit)), stage, &language),
    };
    items
        .iter_mut()
        .for_each(|item| item.kind = item.kind.map(|kind| workspace.client.completion_kind(kind)));
    Ok(Some(items.into()))
}

pub(super) fn item(label: &str, kind: Kind, detail: Option<String>) -> CompletionItem {
    CompletionItem { label: label.to_owned(), kind: Some(kind), detail, ..CompletionItem::default() }
}

fn symbol_item(analysis: &Analysis, symbol: Symbol) -> CompletionItem {
    let kind = match symbol {
        Symbol::Variable(variable) if analysis.ast[variable].value.is_some() => Kind::CONSTANT,
        Symbol::Variable(_) => Kind::VARIABLE,
        Symbol::Member(..) => Kind::FIELD,
        Symbol::Function(_) => Kind::FUNCTION,
        Symbol::Struct(_) => Kind::STRUCT,
    };
    item(&analysis.ast.names[symbol.name(&analysis.ast)], kind, Some(analysis.declaration(symbol)))
}

fn member_symbols(ast: &Ast, ty: Type) -> impl Iterator<Item = Symbol> {
    let members =
        |id: StructId| (0..ast.types[id].members.len() as u32).map(move |index| Symbol::Member(id, index));
    struct_of(ty).into_iter().flat_map(members)
}

fn members(cursor: &Cursor, dot: u32, language: &Language) -> Vec<CompletionItem> {
    let ast = &cursor.analysis.ast;
    let selection = ast.exprs.values().find(|expr| match expr.kind {
        ExprKind::Member(name) if name.is_none() => expr.origin.last == dot,
        ExprKind::Member(_) | ExprKind::Field(_) | ExprKind::Swizzle(_) => expr.origin.last == dot + 1,
        ExprKind::Length => expr.origin.last == dot + 3,
        _ => false,
    });
    let Some(ty) = selection.and_then(|selection| ast[selection.operands[0]].ty) else { return Vec::new() };
    let mut items: Vec<CompletionItem> =
        member_symbols(ast, ty).map(|member| symbol_item(&cursor.analysis, member)).collect();
    if let Type::Vector(scalar, size) = ty {
        let typed = &cursor.text[cursor.word.start..cursor.offset];
        for letters in Swizzle::ALPHABETS.map(|alphabet| &alphabet[..size.into()]) {
            let single = letters.chars().map(String::from);
            let leading = (2..=letters.len()).map(|length| letters[..length].to_owned());
            let extends = typed.len() < 4 && typed.chars().all(|letter| letters.contains(letter));
            let extended = letters.chars().filter(|_| extends).map(|letter| format!("{typed}{letter}"));
            items.extend(single.chain(leading).chain(extended).unique().map(|swizzle| {
                item(&swizzle, Kind::PROPERTY, Some(ast.type_name(Type::vector(scalar, swizzle.len() as u8))))
            }));
        }
    }
    if ty.is_array() && Feature::ArrayLength.is_in(language) {
        items.push(item("length()", Kind::METHOD, Some("int".to_owned())));
    }
    items
}

fn layout_keys(stage: Stage, language: &Language) -> Vec<CompletionItem> {
    let keys = LayoutKey::ALL.iter().filter(|key| {
        key.placements()
            .iter()
            .any(|placement| placement.stages.contains(stage) && placement.availability.allows(language))
    });
    let key_item = |key: &LayoutKey| CompletionItem {
        insert_text: key.takes_value().then(|| format!("{} = ", key.name())),
        ..item(key.name(), Kind::PROPERTY, None)
    };
    keys.map(key_item).collect()
}

fn names(
    analysis: &Analysis,
    declared: impl Iterator<Item = CompletionItem>,
    stage: Stage,
    language: &Language,
) -> Vec<CompletionItem> {
    let ast = &analysis.ast;
    let macros = analysis
        .macros()
        .map(|found| item(ast.sources.text(found.name), Kind::CONSTANT, Some(found.text.to_owned())));
    let variables = BuiltinVariable::all()
        .filter(|builtin| builtin.availability(stage).is_some_and(|has| has.allows(language)));
    let functions =
        all_functions().filter(|row| row.stages.contains(stage) && row.availability.allows(language));
    let keywords =
        KEYWORDS.split(' ').filter(|word| keyword_availability(word).is_some_and(|has| has.allows(language)));
    (declared.chain(macros))
        .chain(variables.map(|builtin| item(builtin.name(), Kind::VARIABLE, None)))
        .chain(functions.map(|row| row.name).dedup().map(|name| item(name, Kind::FUNCTION, None)))
        .chain(keywords.map(|word| item(word, Kind::KEYWORD, None)))
        .unique_by(|item| item.label.clone())
        .collect()
}

/// What can be named after `token`, outermost first.
fn in_scope(ast: &Ast, unit: UnitId, token: u32) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let program_file = ast[unit].program_file;
    // In a program file, the inputs and outputs of earlier stages arrive by name.
    for earlier in ast
        .units
        .iter()
        .filter(|other| program_file && other.file == ast[unit].file && other.stage.can_feed(ast[unit].stage))
    {
        for (id, variable) in &ast.variables {
            let is_passed = matches!(variable.qualifiers.storage, Storage::In | Storage::Out);
            if is_passed && variable.declaration.is_some() && earlier.origin.contains(variable.origin.first) {
                add_variable(ast, id, &mut symbols);
            }
        }
    }
    // A construct that is unfinished is still open after its last token.
    let is_unfinished = || !matches!(ast.sources.text(ast.sources.tokens[token as usize].span), "}" | ";");
    let is_inside = |origin: Origin| origin.contains(token) && (token < origin.last || is_unfinished());
    let mut blocks = vec![ast[unit].root];
    while let Some(block) = blocks.pop() {
        let any_order = program_file && block == ast[unit].root;
        for stmt in ast.statements(block).filter(|stmt| any_order || ast[*stmt].origin.first <= token) {
            let is_open = is_inside(ast[stmt].origin);
            match ast[stmt].kind {
                StmtKind::Declare(variable) => add_variable(ast, variable, &mut symbols),
                StmtKind::Syntax(syntax) => symbols.extend(defined_struct(ast, Some(syntax.specifier()))),
                StmtKind::Function(function) => {
                    symbols.push(Symbol::Function(function));
                    symbols.extend(
                        ast[function].parameters.iter().filter(|_| is_open).map(|id| Symbol::Variable(*id)),
                    );
                }
                _ => {}
            }
            if is_open {
                let inner = ast
                    .inner_blocks(stmt)
                    .filter(|inner| ast[*inner].origin.is_none() || is_inside(ast[*inner].origin));
                blocks.extend(inner.collect::<Vec<BlockId>>().into_iter().rev());
            }
        }
    }
    symbols
}

fn add_variable(ast: &Ast, variable: VarId, symbols: &mut Vec<Symbol>) {
    symbols.extend(defined_struct(ast, ast[variable].specifier));
    if ast[variable].name.is_none() {
        symbols.extend(member_symbols(ast, ast.type_of(variable)));
    }
    symbols.push(Symbol::Variable(variable));
}

fn defined_struct(ast: &Ast, specifier: Option<SpecifierId>) -> Option<Symbol> {
    match ast[specifier?].base {
        BaseType::Record(record) if !ast[record].is_block => ast[record].id.map(Symbol::Struct),
        _ => None,
    }
}
