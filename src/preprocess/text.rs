//! Prints preprocessed text.

use super::token::Meaning;
use super::{Input, Preprocessor, Section};
use crate::ast::{Ast, BinaryOp};
use crate::diagnostic::Reports;
use crate::source::TokenSite;

/// The file with its includes read, its macros expanded and its comments gone. `#version`, `#extension`
/// and `#pragma` lines remain, so the text compiles as the file does.
pub(crate) fn to_text(ast: &mut Ast, input: &Input<'_>, reports: &mut Reports) -> String {
    let mut done = Preprocessor::run(ast, input, true);
    done.reports.drain(..).for_each(|report| reports.push(report));
    let shared = done.shared_tokens();
    let finished = done.stages.iter().take(done.stages.len().saturating_sub(1)).map(|stage| &stage.2);
    let mut directives = done.kept.iter().flatten().peekable();
    let mut text = String::new();
    for (number, section) in finished.chain([&done.section]).enumerate() {
        for index in shared * number.min(1)..=section.sites.len() {
            while let Some(kept) = directives.next_if(|kept| kept.section <= number && kept.token <= index) {
                end_line(&mut text);
                text.extend([&kept.text, "\n"]);
            }
            if index < section.sites.len() {
                write_token(&mut text, done.ast, section, index);
            }
        }
    }
    end_line(&mut text);
    text
}

/// A directive that a compiler must still see, and the token that it stands before.
#[derive(Debug)]
pub(super) struct KeptDirective {
    pub section: usize,
    pub token: usize,
    pub text: String,
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

fn write_token(text: &mut String, ast: &Ast, section: &Section, index: usize) {
    let site = section.sites[index];
    let place = ast.sources.outermost(site);
    let before = &ast.sources.file(place.file).text[..place.start as usize];
    let unindented = before.trim_end_matches([' ', '\t']);
    let previous = section.sites[..index].last().copied().unwrap_or(site);
    let touches = |previous: TokenSite| {
        (previous.expansion, previous.span.file, previous.span.end)
            == (site.expansion, site.span.file, site.span.start)
    };
    let starts_line = unindented.is_empty() || unindented.ends_with(['\n', '\r']);
    let last = ast.sources.outermost(previous);
    if text.is_empty()
        || text.ends_with('\n')
        || starts_line && (last.file != place.file || last.end <= place.start)
    {
        end_line(text);
        text.push_str(if starts_line { &before[unindented.len()..] } else { "" });
    } else if !touches(previous)
        && !text.ends_with(['(', '['])
        && !b",;)]".contains(&section.tokens.kinds[index])
    {
        text.push(' ');
    }
    let token = section.tokens.values[index];
    match token.meaning {
        Meaning::Binary(op) => text.push_str(op.symbol()),
        Meaning::Unary(op) => text.push_str(op.symbol()),
        Meaning::Assign(op) => text.extend([op.map_or("", BinaryOp::symbol), "="]),
        _ if token.name.is_none() => text.push(section.tokens.kinds[index].into()),
        _ => text.push_str(&ast.names[token.name]),
    }
}
