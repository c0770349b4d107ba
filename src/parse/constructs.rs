//! Runs the grammar, and lays out what it matched as a flat tree.

use pest::{Parser, Token};

use super::errors::expectation;

pub(super) use self::generated::Rule;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/glsl.pest"]
    pub(super) struct Grammar;
}

/// Stack for one level of nesting in the grammar, with room to spare in a build that is not optimised.
const STACK_PER_LEVEL: usize = 32 << 10;

/// One match of a rule. Its descendants follow it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Construct {
    pub rule: Rule,
    start: u32,
    end: u32,
    /// The indices of its descendants.
    inner: (u32, u32),
}

impl Construct {
    /// A match that one of the grammar's `PLAIN_` rules has taken in, and left no construct for.
    pub fn plain(rule: Rule, start: usize, end: usize) -> Construct {
        Construct { rule, start: start as u32, end: end as u32, inner: (0, 0) }
    }

    /// Its first token.
    pub fn start(&self) -> usize {
        self.start as usize
    }

    /// The token after its last.
    pub fn end(&self) -> usize {
        self.end as usize
    }

    pub fn children<'a>(&self, all: &'a [Construct]) -> Children<'a> {
        Children { all, next: self.inner.0, end: self.inner.1 }
    }
}

#[derive(Clone)]
pub(super) struct Children<'a> {
    all: &'a [Construct],
    next: u32,
    end: u32,
}

impl<'a> Children<'a> {
    /// The next child, if it matched `rule`.
    pub fn take_if(&mut self, rule: Rule) -> Option<&'a Construct> {
        (self.next < self.end && self.all[self.next as usize].rule == rule).then(|| self.next())?
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = &'a Construct;

    fn next(&mut self) -> Option<&'a Construct> {
        let child = self.all[..self.end as usize].get(self.next as usize)?;
        self.next = child.inner.1;
        Some(child)
    }
}

/// A syntax error: the indices of an error rule's match, and of the construct that it stands in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub at: usize,
    pub within: usize,
}

pub(super) struct Found {
    /// The first is the unit.
    pub constructs: Vec<Construct>,
    pub faults: Vec<Fault>,
}

/// Parses a unit. The grammar matches every input, so this fails only for one that nests far past `limit`.
pub(super) fn find(kinds: &[u8], limit: usize) -> Option<Found> {
    let text = str::from_utf8(kinds).ok()?;
    let run = || generated::Grammar::parse(Rule::unit, text).ok();
    let stack = (limit.min(kinds.len()) + 8) * STACK_PER_LEVEL;
    let events = run().or_else(|| stacker::grow(stack, run))?.tokens();
    let mut found = Found { constructs: Vec::with_capacity(events.len() / 2), faults: Vec::new() };
    let mut open: Vec<usize> = Vec::with_capacity(16);
    for event in events {
        let index = found.constructs.len();
        match event {
            Token::Start { rule, pos } => {
                if expectation(rule).is_some() {
                    let is_named = |at: &&usize| {
                        !matches!(found.constructs[**at].rule, Rule::expression | Rule::expressions)
                    };
                    found.faults.push(Fault { at: index, within: *open.iter().rfind(is_named)? });
                }
                found.constructs.push(Construct {
                    rule,
                    start: pos.pos() as u32,
                    end: 0,
                    inner: (index as u32 + 1, 0),
                });
                open.push(index);
            }
            Token::End { pos, .. } => {
                let construct = &mut found.constructs[open.pop()?];
                (construct.end, construct.inner.1) = (pos.pos() as u32, index as u32);
            }
        }
    }
    Some(found)
}

/// The first token at which brackets nest past `limit`, or else where they nest deepest.
pub(super) fn deepest(kinds: &[u8], limit: usize) -> usize {
    let depths = kinds.iter().scan(0usize, |depth, kind| {
        *depth = (*depth + usize::from(b"([{".contains(kind))).saturating_sub(b")]}".contains(kind).into());
        Some((*depth).min(limit + 1))
    });
    depths.enumerate().min_by_key(|(_, depth)| std::cmp::Reverse(*depth)).map_or(0, |(token, _)| token)
}
