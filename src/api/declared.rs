//! What the front end finds in sources, without checking them. The cooker asks, to learn what its axes are, and
//! which of its variants have a stage in common.

use super::error::guarded;
use super::{Compiler, Source};
use crate::ast::Ast;
use crate::compiler::Run;
use crate::language::Stage;
use crate::source::Interner;
use crate::{link, preprocess};

/// What one source comes to after preprocessing.
pub(crate) struct Transcript {
    /// For each unit, a text that decides its code and whether it has errors.
    pub units: Vec<(Stage, String)>,
    /// For each name that was asked about, whether its value as a macro may have mattered.
    pub replaced: Vec<bool>,
    pub has_warnings: bool,
}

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
    /// `None` if the preprocessor finds an error.
    pub(crate) fn transcribe(&self, source: &Source, names: &[&str]) -> Option<Transcript> {
        let read = |ast: &mut Ast, run: &mut Run| {
            let units = preprocess::preprocess(ast, &self.input(source, false), &mut run.reports);
            let has_warnings = !run.conclude(ast)?.is_empty();
            let is_replaced =
                |name: &&str| ast.names.find(name).is_some_and(|it| ast.sources.has_replaced(it));
            let units = units.into_iter().map(|it| (it.unit.stage, preprocess::transcribe(ast, it)));
            Ok(Transcript {
                units: units.collect(),
                replaced: names.iter().map(is_replaced).collect(),
                has_warnings,
            })
        };
        guarded(&mut self.new_tree(), &mut Run::default(), read).ok()
    }

    pub(crate) fn declared(&self, sources: &[Source]) -> Declared {
        let Ok((ast, run)) = self.parse(sources, false) else { return Declared::default() };
        Declared {
            constants: link::declared_constants(&ast),
            has_errors: run.reports.has_errors(),
            words: ast.names.clone(),
        }
    }
}
