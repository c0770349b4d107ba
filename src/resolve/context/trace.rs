//! `--trace-resolve`: what each resolver settled in each round.

use super::Context;
use crate::source::Origin;

/// How much of a node's source text a line shows.
const SHOWN_CHARACTERS: usize = 60;

/// Where the loop stands.
pub(in crate::resolve) struct Trace {
    is_on: bool,
    round: usize,
    resolver: &'static str,
    /// The turn whose heading was written last. One that settles nothing gets none.
    headed: (usize, &'static str),
}

impl Trace {
    pub fn new(is_on: bool) -> Trace {
        Trace { is_on, round: 0, resolver: "", headed: (0, "") }
    }

    pub fn next_round(&mut self) {
        self.round += 1;
    }

    pub fn start_turn(&mut self, resolver: &'static str) {
        self.resolver = resolver;
    }
}

impl Context<'_> {
    /// Notes what became of the source text at `origin`.
    #[inline]
    pub fn trace(&mut self, origin: Origin, outcome: impl FnOnce(&Self) -> String) {
        if self.trace.is_on {
            self.write_trace(origin, &outcome(self));
        }
    }

    #[cold]
    fn write_trace(&mut self, origin: Origin, outcome: &str) {
        let Some(span) = self.ast.sources.span(origin) else { return };
        let Trace { round, resolver, .. } = self.trace;
        if std::mem::replace(&mut self.trace.headed, (round, resolver)) != (round, resolver) {
            self.ast.trace += &format!("round {round}, {resolver}:\n");
        }
        let file = self.ast.sources.file(span.file).name.to_string();
        let (start, end, outcome_text) = (span.start, span.end, outcome.to_owned());
        let stage = self.ast[self.unit()].stage;
        self.ast.settled.push(crate::ast::Settled {
            stage,
            round,
            resolver,
            file,
            start,
            end,
            outcome: outcome_text,
        });
        let first_line = self.ast.sources.text(span).lines().next().unwrap_or("");
        let text: String = first_line.chars().take(SHOWN_CHARACTERS).collect();
        self.ast.trace += &format!("    {text}: {outcome}\n");
    }
}
