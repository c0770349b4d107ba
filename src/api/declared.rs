//! What the front end finds in sources, without checking them. The cooker asks, to learn what its axes are.

use super::{Compiler, Source};
use crate::link;
use crate::source::Interner;

#[derive(Default)]
pub(crate) struct Declared {
    /// The specialisation constants, as [`Program::constants`](super::Program::constants) names them.
    pub constants: Vec<String>,
    /// Whether the preprocessor or the parser refused something.
    pub has_errors: bool,
    words: Interner,
}

impl Declared {
    /// Whether the word was read, or made by `##`.
    pub fn has_met(&self, word: &str) -> bool {
        self.words.find(word).is_some()
    }
}

impl Compiler {
    pub(crate) fn declared(&self, sources: &[Source]) -> Declared {
        let Ok((ast, run)) = self.parse(sources, false) else { return Declared::default() };
        Declared {
            constants: link::declared_constants(&ast),
            has_errors: run.reports.has_errors(),
            words: ast.names,
        }
    }
}
