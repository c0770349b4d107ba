//! Words the syntax errors that the grammar found.

use super::constructs::{Construct, Fault, Rule};
use super::{Builder, codes};
use crate::diagnostic::Report;
use crate::preprocess::{advise, keyword_availability, kind};
use crate::source::Span;

/// For an error rule, what should have stood there.
#[inline]
pub(super) fn expectation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::stray => "",
        Rule::missing_body => "`{` or `;`",
        Rule::missing_brace => "`}`",
        Rule::missing_bracket => "`]`",
        Rule::missing_close => "`)`",
        Rule::missing_colon => "`:`",
        Rule::missing_expression => "an expression",
        Rule::missing_field => "a member or a swizzle after `.`",
        Rule::missing_key => "a key",
        Rule::missing_member => "a member",
        Rule::missing_name => "a name",
        Rule::missing_open => "`(`",
        Rule::missing_open_brace => "`{`",
        Rule::missing_parameter => "the type of a parameter",
        Rule::missing_precision => "`lowp`, `mediump` or `highp`",
        Rule::missing_semicolon => "`;`",
        Rule::missing_statement => "a statement",
        Rule::missing_type => "a type",
        Rule::missing_while => "`while`",
        _ => return None,
    })
}

fn construct_name(rule: Rule) -> &'static str {
    match rule {
        Rule::declaration | Rule::declarator => "this declaration",
        Rule::dimension => "this array size",
        Rule::precision => "this `precision` statement",
        Rule::initializer_list => "this initialiser list",
        Rule::layout | Rule::layout_item => "this `layout` qualifier",
        Rule::subroutine => "this `subroutine` qualifier",
        Rule::structure => "this struct",
        Rule::intrinsic | Rule::arguments => "these arguments",
        Rule::block => "this interface block",
        Rule::member => "this member",
        Rule::function | Rule::parameter => "this function's header",
        Rule::compound => "this block",
        Rule::if_stmt => "this `if` statement",
        Rule::switch_stmt => "this `switch` statement",
        Rule::case_label => "this label",
        Rule::for_stmt => "this `for` loop",
        Rule::while_stmt => "this `while` loop",
        Rule::do_stmt => "this `do` loop",
        Rule::condition => "this loop's condition",
        Rule::return_stmt => "this `return` statement",
        Rule::attributes | Rule::attribute => "these attributes",
        _ => "this statement",
    }
}

impl Builder<'_> {
    pub(super) fn report_nesting(&mut self, token: usize) {
        if !std::mem::replace(&mut self.too_deep, true) {
            let message = format!("this is nested more than {} deep", self.ast.options.limits.nesting);
            self.report(token, Report::new(codes::NESTING_LIMIT, self.token(token), message));
        }
    }

    /// Reports each fault, except those that may only follow from the one before.
    pub(super) fn report_faults(&mut self, faults: &[Fault]) {
        let mut previous: Option<usize> = None;
        // The tokens before this were passed over in a stray block.
        let mut passed = 0;
        for fault in faults {
            let (at, within) = (&self.constructs[fault.at], &self.constructs[fault.within]);
            let token = at.start();
            let follows = token < passed
                || previous.is_some_and(|previous| !self.is_past(previous, token))
                || token == self.kinds.len() && self.error_count > 0;
            if self.error_count > self.ast.options.limits.diagnostics {
                return;
            } else if !follows {
                let report = self.foreign_keyword(token).unwrap_or_else(|| self.unexpected(at, within));
                self.report(token, report);
            }
            previous = Some(token);
            passed = passed.max(at.end());
        }
    }

    /// Whether the parser has found its feet again between an error at `earlier` and one at `token`.
    fn is_past(&self, earlier: usize, token: usize) -> bool {
        let boundary = (earlier..token).find(|between| b";{}".contains(&self.kinds[*between]));
        boundary.is_some() && token > earlier + 1 && self.lines_differ(earlier, token)
    }

    fn lines_differ(&self, earlier: usize, later: usize) -> bool {
        let (from, to) = (self.place(earlier), self.place(later));
        from.file != to.file || self.ast.sources.text(Span { end: to.start, ..from }).contains(['\n', '\r'])
    }

    fn place(&self, token: usize) -> Span {
        self.ast.sources.span(self.token(token)).unwrap_or_default()
    }

    /// The error, if its cause is a word that is a keyword in another version or dialect.
    fn foreign_keyword(&self, token: usize) -> Option<Report> {
        let start =
            self.kinds[..token].iter().rposition(|kind| b";{}".contains(kind)).map_or(0, |end| end + 1);
        // As a name it would follow a type, a `.` or an operator.
        let stands_as_keyword = |at: &usize| {
            self.kinds[*at] == kind::NAME
                && (*at == start || matches!(self.kinds[at - 1], kind::QUALIFIER | b')' | b'(' | b','))
                && matches!(
                    self.kind(at + 1),
                    b'(' | kind::NAME
                        | kind::TYPE
                        | kind::QUALIFIER
                        | kind::PRECISION_QUALIFIER
                        | kind::LAYOUT
                )
        };
        (start..token).filter(stands_as_keyword).find_map(|at| {
            let text = &self.ast.names[self.values[at].name];
            let availability = keyword_availability(text)
                .filter(|_| self.kind(at + 1) != b'(' || matches!(text, "layout" | "subroutine"))?;
            let unit = &self.ast[self.unit];
            let language = unit.language_at(self.token(at));
            let message = format!("`{text}` is not a keyword in {}", language.version);
            let report = Report::new(codes::FOREIGN_KEYWORD, self.token(at), message);
            Some(advise(report, availability, &language, unit.has_version))
        })
    }

    fn unexpected(&self, at: &Construct, within: &Construct) -> Report {
        let token = at.start();
        let found = match self.values.get(token) {
            None => "the end of the file".to_owned(),
            Some(value) if value.name.is_none() => {
                format!(
                    "`{}`",
                    self.ast.sources.text(self.ast.sources.tokens[self.first as usize + token].span)
                )
            }
            Some(value) if [kind::NAME, kind::LITERAL].contains(&self.kinds[token]) => {
                format!("`{}`", &self.ast.names[value.name])
            }
            Some(value) => format!("the keyword `{}`", &self.ast.names[value.name]),
        };
        let before = &self.kinds[..token];
        let after_struct = at.rule == Rule::missing_name && before.ends_with(b"}");
        let expected = match (at.rule, within.rule) {
            _ if after_struct => "`;` or a name",
            (Rule::stray, Rule::unit) => "a declaration or a function",
            (Rule::stray, Rule::compound) => "a statement",
            (Rule::stray, _) => "a member",
            (rule, _) => expectation(rule).unwrap_or_default(),
        };
        let message = match within.rule {
            Rule::unit => format!("expected {expected}, found {found}"),
            rule => format!("expected {expected} in {}, found {found}", construct_name(rule)),
        };
        let mut report =
            Report::new(codes::SYNTAX, self.token(token), message).label(format!("expected {expected}"));
        if before.ends_with(&[b'(', kind::TYPE, b')']) && at.rule != Rule::missing_body {
            let ty = &self.ast.names[self.values[token - 2].name];
            report = report.help(format!("GLSL has no casts: write `{ty}(value)`"));
        } else if at.rule == Rule::missing_name && self.kind(token) == b'(' && within.start() + 1 == token {
            report = report.help("a function needs a result type before its name, such as `void`");
        }
        let closer = match at.rule {
            _ if after_struct => ";",
            Rule::missing_semicolon => ";",
            Rule::missing_close => ")",
            Rule::missing_bracket => "]",
            Rule::missing_brace => "}",
            _ => "",
        };
        // What is missing at the end of a line is shown there, and not at the start of the next.
        if at.rule != Rule::stray
            && token > 0
            && (token == self.kinds.len() || self.lines_differ(token - 1, token))
        {
            let last = self.place(token - 1);
            report.place = Span { start: last.end, ..last }.into();
            report.replacement = (!closer.is_empty()).then(|| closer.to_owned());
        }
        match self.opener(token, closer) {
            Some(opener) => report.related(self.token(opener), "opened here"),
            None => report,
        }
    }

    /// The bracket that `closer`, put before `token`, would close.
    fn opener(&self, token: usize, closer: &str) -> Option<usize> {
        let (open, close) = [(b'(', b')'), (b'[', b']'), (b'{', b'}')]
            .into_iter()
            .find(|pair| closer.as_bytes() == [pair.1])?;
        let mut depth = 1;
        self.kinds[..token].iter().rposition(|kind| {
            depth += i32::from(*kind == close) - i32::from(*kind == open);
            depth == 0
        })
    }
}
