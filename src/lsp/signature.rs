//! Signature help.

use itertools::Itertools;
use lsp_types::{
    ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams, SignatureInformation,
};

use super::Answer;
use super::analysis::Cursor;
use super::client::Client;
use super::describe::Header;
use super::workspace::Workspace;
use crate::ast::{ExprKind, UnitId};
use crate::source::{Name, Origin};

pub(super) fn help(
    workspace: &mut Workspace,
    parameters: SignatureHelpParams,
) -> Answer<Option<SignatureHelp>> {
    let cursor = workspace.cursor(&parameters.text_document_position_params)?;
    let Some((unit, mut token)) = cursor.preceding() else { return Ok(None) };
    // Parentheses that only group, and constructors of built-in types, are passed over.
    while let Some((open, argument)) = cursor.open_parenthesis(unit, token) {
        token = open - 1;
        let headers = overloads(&cursor, unit, token);
        if !headers.is_empty() {
            let fits = |header: &Header| header.parameters.len() > argument as usize;
            let chosen = chosen_overload(&cursor, token);
            let active =
                (headers.iter().position(|header| fits(header) && Some(header.to_string()) == chosen))
                    .or_else(|| headers.iter().position(fits));
            return Ok(Some(SignatureHelp {
                active_signature: Some(active.unwrap_or(0) as u32),
                active_parameter: Some(argument),
                signatures: headers.iter().map(|header| information(header, &workspace.client)).collect(),
            }));
        }
    }
    Ok(None)
}

fn overloads(cursor: &Cursor, unit: UnitId, callee: u32) -> Vec<Header> {
    let (analysis, ast) = (&cursor.analysis, &cursor.analysis.ast);
    let text = analysis.spelling(callee);
    let matches =
        |name: Name, origin: Origin| &ast.names[name] == text && ast[unit].origin.contains(origin.first);
    let functions = ast.functions.iter().filter(|(_, function)| matches(function.name, function.origin));
    let functions =
        functions.filter(|(_, function)| function.definition.is_none()).map(|(id, _)| analysis.header(id));
    let structs =
        ast.records.values().filter(|record| matches(record.name, record.origin) && !record.is_block);
    (functions.chain(structs.filter_map(|record| Some(analysis.constructor(record.id?)))))
        .chain(analysis.builtin_headers(text, ast[unit].stage, &cursor.language(unit, callee)))
        .unique_by(Header::to_string)
        .collect()
}

/// The header of the function that a finished call resolved to.
fn chosen_overload(cursor: &Cursor, callee: u32) -> Option<String> {
    let analysis = &cursor.analysis;
    let user = analysis.ast.exprs.values().find_map(|expr| match expr.kind {
        ExprKind::Call(function) if expr.origin.first == callee => Some(analysis.header(function)),
        _ => None,
    });
    user.or_else(|| analysis.called_builtin(|token| token == callee)).map(|header| header.to_string())
}

/// Parameters are given by offset where the editor takes that, since two may have the same text.
fn information(header: &Header, client: &Client) -> SignatureInformation {
    let length = |text: &str| text.encode_utf16().count() as u32;
    let mut start = length(&header.start) + 1;
    let parameters = header.parameters.iter().map(|parameter| {
        let range = [start, start + length(parameter)];
        start = range[1] + 2;
        let label = match client.parameter_offsets {
            true => ParameterLabel::LabelOffsets(range),
            false => ParameterLabel::Simple(parameter.clone()),
        };
        ParameterInformation { label, documentation: None }
    });
    let parameters = Some(parameters.collect());
    SignatureInformation {
        label: header.to_string(),
        parameters,
        documentation: None,
        active_parameter: None,
    }
}
