//! Hover: a name's type, qualifiers, constant value and place in its block.

use itertools::Itertools;
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use super::Answer;
use super::analysis::{Analysis, Cursor};
use super::symbol::Symbol;
use super::workspace::{Workspace, path_of};
use crate::ast::ExprKind;
use crate::types::memory::Rules;
use crate::types::{Storage, StructId, Type};

pub(super) fn hover(workspace: &mut Workspace, parameters: HoverParams) -> Answer<Option<Hover>> {
    let at = parameters.text_document_position_params;
    let cursor = workspace.cursor(&at)?;
    let (code, remark) = match cursor.symbol() {
        Some(symbol) => (code_of(&cursor.analysis, symbol), layout_of(&cursor.analysis, symbol)),
        None => (
            builtin_use(&cursor)
                .unwrap_or_else(|| cursor.macros().map(|found| found.text).unique().join("\n")),
            None,
        ),
    };
    let range = Some(workspace.document(&path_of(&at.text_document.uri))?.text.range(cursor.word.clone()));
    let remark = remark.unwrap_or_default();
    let (kind, value) = match workspace.client.markdown_hover {
        true => (MarkupKind::Markdown, format!("```glsl\n{code}\n```\n{remark}")),
        false => {
            (MarkupKind::PlainText, format!("{code}\n{}", remark.replace('`', "")).trim_end().to_owned())
        }
    };
    let contents = HoverContents::Markup(MarkupContent { kind, value });
    Ok((!code.is_empty()).then_some(Hover { contents, range }))
}

fn code_of(analysis: &Analysis, symbol: Symbol) -> String {
    let (ast, declaration) = (&analysis.ast, analysis.declaration(symbol));
    match symbol {
        Symbol::Variable(variable) => match ast[variable].value {
            Some(value) => format!("{declaration} = {}", analysis.constant(&ast[value])),
            None => declaration,
        },
        Symbol::Struct(id) => {
            let members =
                analysis.constructor(id).parameters.into_iter().map(|member| format!("    {member};\n"));
            format!("{declaration} {{\n{}}}", members.format(""))
        }
        Symbol::Member(..) | Symbol::Function(_) => declaration,
    }
}

/// The overload of a built-in function that a call chose, or the type of a swizzle.
fn builtin_use(cursor: &Cursor) -> Option<String> {
    let (analysis, ast) = (&cursor.analysis, &cursor.analysis.ast);
    let is_at = |token: u32| cursor.is_at(analysis.span(token));
    if let Some(header) = analysis.called_builtin(is_at) {
        return Some(header.to_string());
    }
    let swizzle = ast
        .exprs
        .values()
        .find(|expr| matches!(expr.kind, ExprKind::Swizzle(_)) && is_at(expr.origin.last))?;
    Some(format!("{} {}", ast.type_name(swizzle.ty?), cursor.word()))
}

/// Where a member lies in memory, or how large a block is.
fn layout_of(analysis: &Analysis, symbol: Symbol) -> Option<String> {
    let ast = &analysis.ast;
    match symbol {
        Symbol::Struct(id) => {
            Some(format!("{} bytes", ast.types.extent(Type::Struct(id), rules_of(analysis, id)?).size))
        }
        Symbol::Member(id, index) => {
            // A plain struct is laid out by the first block that holds it.
            let holds =
                |block: &StructId| ast.types.contains(Type::Struct(*block), &|ty| ty == Type::Struct(id));
            let mut blocks = (0..ast.types.struct_count() as u32).map(StructId).filter(holds);
            let (block, rules) = blocks.find_map(|block| Some((block, rules_of(analysis, block)?)))?;
            let placement = ast.types.placements(id, rules).into_iter().nth(index as usize)?;
            let name = |id: StructId| &ast.names[ast.types[id].name];
            let mut text =
                format!("Offset {} in `{}`, {} bytes", placement.offset, name(id), placement.extent.size);
            if let Some((element, _)) = ast.types.as_array(ast.types[id].members[index as usize].ty) {
                text += &format!(", stride {}", ast.types.array_stride(element, placement.rules));
            }
            Some(if block == id { text } else { format!("{text}, as `{}` holds it", name(block)) })
        }
        Symbol::Variable(_) | Symbol::Function(_) => None,
    }
}

/// `None` unless `id` is a block in memory.
fn rules_of(analysis: &Analysis, id: StructId) -> Option<Rules> {
    let block = analysis.ast.types[id].block.as_ref()?;
    let vulkan = analysis.ast.units.iter().any(|unit| unit.language.is_vulkan());
    matches!(block.storage, Storage::Uniform | Storage::Buffer).then(|| Rules::of(block, vulkan))
}
