//! Tokens to tree, through pest.
//!
//! `grammar/glsl.pest` finds the constructs and the syntax errors in a string of one character for each
//! token. The [`Builder`] walks those constructs, and reads names, types and operators from the tokens' side
//! table.

mod constructs;
mod declaration;
mod errors;
mod expression;
mod intrinsics;
mod statement;

use self::constructs::{Children, Construct, Rule};
use crate::ast::{Ast, Identifier, Modifiers, StmtId, UnitId};
use crate::diagnostic::codes::parse as codes;
use crate::diagnostic::{Report, Reports};
pub(crate) use crate::preprocess::Input;
use crate::preprocess::{Meaning, Preprocessed, Token, Tokens, preprocess};
use crate::source::Origin;
use crate::support::{Order, deeper};

/// Preprocesses and parses a file, and adds its units to the tree: one, or one for each stage of a
/// program file. Broken input still gives what could be parsed.
pub(crate) fn parse(ast: &mut Ast, input: &Input<'_>, reports: &mut Reports) -> Vec<UnitId> {
    let errors = reports.error_count();
    let units = preprocess(ast, input, reports);
    // An error in preprocessing loses tokens, and the syntax errors that this causes would mislead.
    let quiet = reports.error_count() > errors;

    let add_unit = |(index, Preprocessed { unit, tokens })| {
        let first = unit.origin.first;
        // The errors in shared text are those of the first stage.
        let repeated = if index == 0 { 0 } else { (unit.section_start - first) as usize };
        let id = UnitId(ast.units.len() as u32);
        ast.units.push(unit);
        for (position, report) in build(ast, id, &tokens, first) {
            if !quiet && position >= repeated {
                reports.push(report);
            }
        }
        id
    };
    units.into_iter().enumerate().map(add_unit).collect()
}

/// Fills a unit's root, and returns the errors in order, each with the index of its token.
fn build(ast: &mut Ast, unit: UnitId, tokens: &Tokens, first: u32) -> Vec<(usize, Report)> {
    let limit = ast.options.limits.nesting;
    let found = constructs::find(&tokens.kinds, limit);
    ast.reserve(tokens.kinds.len());
    let mut builder = Builder {
        ast,
        unit,
        kinds: &tokens.kinds,
        values: &tokens.values,
        first,
        constructs: found.as_ref().map_or(&[], |found| &found.constructs),
        position: 0,
        end: 0,
        depth_left: limit,
        too_deep: false,
        nested_functions: Vec::new(),
        inline: None,
        modifiers: Modifiers::empty(),
        reports: Vec::new(),
        error_count: 0,
    };
    match &found {
        Some(found) => {
            builder.unit();
            builder.report_faults(&found.faults);
        }
        None => builder.report_nesting(constructs::deepest(&tokens.kinds, limit)),
    }
    builder.reports.order_by_key(|(token, _)| *token);
    builder.reports
}

struct Builder<'a> {
    ast: &'a mut Ast,
    unit: UnitId,
    kinds: &'a [u8],
    values: &'a [Token],
    /// The program-wide position of token 0.
    first: u32,
    constructs: &'a [Construct],
    /// The next token of the expression that is being built, and its end.
    position: usize,
    end: usize,
    depth_left: usize,
    too_deep: bool,
    /// Functions defined inside the current one, to be put after it.
    nested_functions: Vec<StmtId>,
    /// What the attributes of the function that is being built say about inlining.
    inline: Option<bool>,
    /// Those that stand before the next declaration.
    modifiers: Modifiers,
    reports: Vec<(usize, Report)>,
    error_count: usize,
}

impl<'a> Builder<'a> {
    fn unit(&mut self) {
        let root = self.ast[self.unit].root;
        for construct in self.children(&self.constructs[0]) {
            if construct.rule == Rule::attributes {
                self.function_attributes(construct);
            } else if let (Rule::modifier, Some(Meaning::Modifier(modifier))) =
                (construct.rule, self.values.get(construct.start()).map(|it| it.meaning))
            {
                self.modifiers |= modifier;
            } else if matches!(construct.rule, Rule::declaration | Rule::precision) {
                self.statement(construct, root);
                self.inline = None;
                for function in std::mem::take(&mut self.nested_functions) {
                    self.ast.append(root, function);
                }
            }
        }
    }

    fn children(&self, parent: &Construct) -> Children<'a> {
        parent.children(self.constructs)
    }

    /// Builds something one level further in, unless that is past the limit.
    #[inline]
    fn nested<R>(&mut self, token: usize, build: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if self.depth_left == 0 {
            self.report_nesting(token);
            self.position = self.end;
            return None;
        }
        self.depth_left -= 1;
        let built = deeper(|| build(self));
        self.depth_left += 1;
        Some(built)
    }

    fn kind(&self, token: usize) -> u8 {
        self.kinds.get(token).copied().unwrap_or(0)
    }

    /// The tokens from `start` up to `end`, and at least one.
    fn range(&self, start: usize, end: usize) -> Origin {
        Origin::range(self.first + start as u32, self.first + end.saturating_sub(1).max(start) as u32)
    }

    fn origin(&self, construct: &Construct) -> Origin {
        self.range(construct.start(), construct.end())
    }

    fn token(&self, token: usize) -> Origin {
        Origin::token(self.first + token as u32)
    }

    fn identifier(&self, token: usize) -> Identifier {
        Identifier { name: self.values[token].name, origin: self.token(token) }
    }

    /// Reports something that the grammar lets through for the sake of a better message.
    #[cold]
    fn misplaced(&mut self, token: usize, message: &str) {
        self.report(token, Report::new(codes::MISPLACED, self.token(token), message));
    }

    /// Warnings past the limit are dropped, so that they cannot crowd out an error.
    fn report(&mut self, token: usize, report: Report) {
        let count = if report.is_error { self.error_count } else { self.reports.len() };
        if count <= self.ast.options.limits.diagnostics {
            self.error_count += usize::from(report.is_error);
            self.reports.push((token, report));
        }
    }
}
