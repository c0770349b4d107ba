//! What sources say in any branch of the preprocessor: the files that they include, and the names that they use.

use rustc_hash::FxHashSet;

use super::include::header_path;
use super::lexer::{Class, Lexer, Spliced};
use crate::source::{FileId, Include, Interner, Loader, Name, SourceText};

/// Ends a survey whose includes reach ever new names, through a link to their own folder.
const MOST_FILES: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Survey {
    /// The sources, then every file that they might include.
    pub files: Vec<SourceText>,
    interner: Interner,
    words: FxHashSet<Name>,
    /// The words whose value is used, and not only whether they are defined.
    valued: FxHashSet<Name>,
}

impl Survey {
    /// Each of `loaders` is asked for each include. One that cannot be loaded is the preprocessor's to report.
    pub fn new(sources: &[SourceText], loaders: &[&dyn Loader]) -> Survey {
        let mut survey = Survey { files: sources.to_vec(), ..Survey::default() };
        let mut seen: FxHashSet<_> = sources.iter().map(|file| file.name.clone()).collect();
        for next in 0..MOST_FILES {
            let Some(file) = survey.files.get(next).cloned() else { break };
            for written in survey.read(&file.text) {
                let (path, system) = header_path(&written);
                let include = Include { path: &path, from: &file.name, system, most_bytes: usize::MAX };
                let found = loaders.iter().flat_map(|loader| loader.load(&include));
                survey.files.extend(found.filter(|found| seen.insert(found.name.clone())));
            }
        }
        survey
    }

    /// Notes the words of a text, and returns its includes as they are written.
    pub fn read(&mut self, text: &str) -> Vec<String> {
        let spliced = Spliced::new(text);
        let mut lexer = Lexer::new(&spliced, FileId::default());
        let (mut includes, mut previous, mut only_tested) = (Vec::new(), Class::End, false);
        loop {
            let lexeme = lexer.next(&mut self.interner);
            match (lexeme.class, &self.interner[lexeme.name]) {
                (Class::End, _) => return includes,
                (Class::Word, "include") if previous == Class::Directive => {
                    includes.extend(lexer.header_name().map(|(written, _)| written.to_owned()));
                }
                (Class::Word, "import") => {
                    let rest = lexer.ahead().rest_of_line().split(';').next().unwrap_or_default();
                    includes.push(format!("\"{}.glsl\"", rest.replace([' ', '\t'], "").replace('.', "/")));
                }
                (Class::Word, "ifdef" | "ifndef" | "defined") => only_tested = true,
                (Class::Word, _) => {
                    self.words.insert(lexeme.name);
                    self.valued.extend((!std::mem::take(&mut only_tested)).then_some(lexeme.name));
                }
                _ => {}
            }
            previous = lexeme.class;
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        let mut words: Vec<&str> = self.words.iter().map(|word| &self.interner[*word]).collect();
        words.sort_unstable();
        words.into_iter()
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.interner.find(word).is_some_and(|word| self.words.contains(&word))
    }

    /// Whether the word stands only after `#ifdef`, `#ifndef` or `defined`.
    pub fn only_tests(&self, word: &str) -> bool {
        self.mentions(word) && self.interner.find(word).is_some_and(|word| !self.valued.contains(&word))
    }
}
