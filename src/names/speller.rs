//! Which spellings the target allows, which are taken, and how new ones are made.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::foreign_words::is_foreign_word;
use super::{Holder, Names};
use crate::ast::Ast;
use crate::builtins::{FunctionRow, OpFlags, functions_named};
use crate::language::{Extension, Language, Stages};
use crate::preprocess::{is_reserved, keyword_availability};
use crate::source::Name;
use crate::target::{OutputOptions, Target};

const RESERVED_PREFIXES: [&str; 3] = ["gl_", "webgl_", "_webgl_"];
const MACROS: [&str; 6] = [
    "GL_ES",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_core_profile",
    "GL_compatibility_profile",
    "GL_es_profile",
    "GL_SPIRV",
];

/// Whether glslang, Mesa or ANGLE takes a word for a keyword in a version whose specification does not.
fn is_over_reserved(text: &str, language: &Language) -> bool {
    match text {
        "active" | "case" | "common" | "filter" | "partition" => true,
        "row_major" | "shared" => language.version.number >= 140,
        "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" | "nonprivate" => {
            true
        }
        // Names of types, and the qualifiers of extensions.
        _ => {
            let is_compound =
                text.bytes().any(|byte| !byte.is_ascii_lowercase()) || text.ends_with("coherent");
            is_compound && keyword_availability(text).is_some()
        }
    }
}

/// What a spelling is used for so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Claims {
    /// The stages that declare it at file scope.
    pub file_scope: Stages,
    /// Those of them in which it names blocks, of which several may share it.
    pub blocks: Stages,
    /// Those in which it names functions that may be overloaded.
    pub functions: Stages,
    /// Those in which a type may be spelled with it, so that no local may hide it.
    pub in_types: Stages,
    /// Those in which something wishes for it, as far as the rank that is choosing may know.
    pub wished: Stages,
    /// Those in which any local has it.
    pub locals: Stages,
    /// Whether a local that is in scope has it.
    pub local: bool,
    /// Whether the target allows it, once that has been asked.
    legal: Option<bool>,
}

pub(super) struct Speller<'a> {
    pub ast: &'a Ast,
    pub options: &'a OutputOptions,
    pub names: Names,
    languages: SmallVec<[Language; 2]>,
    /// Whether [`Claims::wished`] has the locals.
    knows_locals: bool,
    /// The last suffix given to each stem, so that many copies of one name take linear time.
    suffixes: FxHashMap<(Name, Stages), u32>,
    /// `a`, `b`, ..., without those that the target reserves, and how many have been tried.
    short: (Vec<Name>, usize),
}

impl<'a> Speller<'a> {
    pub fn new(ast: &'a Ast, options: &'a OutputOptions) -> Speller<'a> {
        let mut languages: SmallVec<[Language; 2]> = ast.units.iter().map(|unit| unit.language).collect();
        languages.dedup();
        Speller {
            ast,
            options,
            names: Names { claims: vec![Claims::default(); ast.names.len()], ..Names::default() },
            languages,
            knows_locals: false,
            suffixes: FxHashMap::default(),
            short: (Vec::new(), 0),
        }
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names.interner(self.ast)[name]
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let interner = self.names.text.get_or_insert_with(|| self.ast.names.clone());
        let name = interner.intern(text);
        self.names.claims.resize(interner.len(), Claims::default());
        name
    }

    pub fn claims(&mut self, name: Name) -> &mut Claims {
        &mut self.names.claims[name.index()]
    }

    pub fn give(&mut self, holder: Holder, name: Name) {
        if name != holder.wish(self.ast) {
            self.names.renamed.insert(holder, name);
        }
    }

    /// Whether the target lets a shader declare this name at all.
    pub fn is_legal(&mut self, name: Name) -> bool {
        let legal = self.names.claims[name.index()].legal.unwrap_or_else(|| self.allows(self.text(name)));
        *self.claims(name).legal.insert(legal)
    }

    fn allows(&self, text: &str) -> bool {
        if !self.options.target.is_glsl() {
            return !is_foreign_word(text, self.options.target);
        }
        let strict = self.options.target.is_webgl();
        let prefixes = &RESERVED_PREFIXES[..if strict { 3 } else { 1 }];
        let bad_in = |language: &Language| {
            is_reserved(text, language)
                || self.options.target != Target::Source && is_over_reserved(text, language)
                || language.is_vulkan() && text == "VULKAN"
                || (strict || language.version.number == 100) && text.contains("__")
        };
        let mut instructions =
            self.ast.intrinsics.iter().filter_map(|intrinsic| intrinsic.prototype.as_ref());
        !(text.is_empty()
            || instructions.any(|prototype| self.ast.names[prototype.name] == *text)
            || text.len() > self.longest()
            || prefixes.iter().any(|prefix| text.starts_with(prefix))
            || text.starts_with("GL_") && (MACROS.contains(&text) || Extension::from_name(text).is_some())
            || self.languages.iter().any(bad_in))
    }

    fn longest(&self) -> usize {
        if self.options.target == Target::WebGl1 { 256 } else { 1024 }
    }

    /// The built-in functions with this name that the output may call.
    pub fn builtin_functions(&self, name: Name) -> impl Iterator<Item = &'static FunctionRow> {
        functions_named(self.text(name))
            .filter(|row| self.languages.iter().any(|language| row.availability.allows(language)))
    }

    /// Whether a compiler for the target may know a built-in function of this name. They keep those that a
    /// version has removed, and know many of extensions and of later versions, though not plain mathematics.
    pub fn may_be_builtin(&self, name: Name) -> bool {
        self.options.target.is_glsl()
            && functions_named(self.text(name)).any(|row| {
                let leaks = self.options.target != Target::Source && !row.op.flags().contains(OpFlags::FOLDS);
                self.languages.iter().any(|language| {
                    let first = row.availability.first_version(language.is_es());
                    first.is_some_and(|first| leaks || first.number <= language.version.number)
                        || row
                            .availability
                            .extensions
                            .iter()
                            .any(|extension| leaks || extension.is_supported(language))
                })
            })
    }

    /// From ES 3.00 on, the built-in functions share the file's scope.
    pub fn may_hide_builtins(&self) -> bool {
        self.options.target.is_glsl()
            && !self.languages.iter().any(|language| language.is_es() && language.version.number >= 300)
    }

    /// [`Speller::variation`] for what the host does not see, which leaves the locals their wishes too.
    pub fn private_variation(&mut self, wish: Name, stages: Stages) -> Name {
        let ast = self.ast;
        if !std::mem::replace(&mut self.knows_locals, true) {
            for unit in &ast.units {
                ast.all_declared(unit.root).for_each(|it| self.claims(ast[it].name).wished |= unit.stage);
            }
        }
        self.variation(wish, stages)
    }

    /// A legal name like `wish` that is free in `stages`, and that nothing there wishes for.
    pub fn variation(&mut self, wish: Name, stages: Stages) -> Name {
        let stem = stem(self.text(wish), self.longest() - 12, self.options.target.is_glsl()).into_owned();
        let key = self.intern(&stem);
        let separator = if stem.ends_with('_') { "" } else { "_" };
        let mut suffix = self.suffixes.get(&(key, stages)).copied().unwrap_or(0);
        let mut name = key;
        while name == wish || !self.is_plain(name) || !self.is_unwanted(name, stages) {
            suffix += 1;
            name = self.intern(&format!("{stem}{separator}{suffix}"));
        }
        self.suffixes.insert((key, stages), suffix);
        name
    }

    /// Lets the next function number its copies from 1 again.
    pub fn forget_suffixes(&mut self) {
        if !self.suffixes.is_empty() {
            self.suffixes = FxHashMap::default();
        }
    }

    /// The first short name from `cursor` on that is free in `stages`. The cursor moves past it.
    pub fn short_name(&mut self, cursor: &mut usize, stages: Stages) -> Name {
        loop {
            while self.short.0.len() <= *cursor {
                let name = self.intern(&letters(self.short.1));
                self.short.1 += 1;
                if name != Name::MAIN && self.is_plain(name) {
                    self.short.0.push(name);
                }
            }
            let name = self.short.0[*cursor];
            *cursor += 1;
            if self.is_free(name, stages) {
                return name;
            }
            self.names.is_entangled |= stages.len() > 1;
        }
    }

    fn is_unwanted(&mut self, name: Name, stages: Stages) -> bool {
        let is_unwanted = self.is_free(name, stages) && self.claims(name).wished.is_disjoint(stages);
        self.names.is_entangled |= !is_unwanted && stages.len() > 1;
        is_unwanted
    }

    pub fn is_free(&self, name: Name, stages: Stages) -> bool {
        let claims = self.names.claims[name.index()];
        !claims.local && claims.file_scope.is_disjoint(stages)
    }

    /// Whether it is legal, and no built-in function's.
    fn is_plain(&mut self, name: Name) -> bool {
        self.is_legal(name) && !self.may_be_builtin(name)
    }
}

/// `text` without what no suffix can cure.
fn stem(text: &str, longest: usize, is_glsl: bool) -> Cow<'_, str> {
    let mut stem = Cow::Borrowed(if text.is_empty() { "unnamed" } else { text });
    if !is_glsl && (text.starts_with('_') || text.starts_with("SV_")) {
        stem = format!("kiln_{}", text.trim_start_matches('_')).into();
    }
    while stem.contains("__") {
        stem = stem.replace("__", "_").into();
    }
    // `webgl` would become `webgl_1`.
    let prefix = RESERVED_PREFIXES
        .iter()
        .find(|prefix| stem.starts_with(*prefix) || stem == prefix[..prefix.len() - 1]);
    if let Some(prefix) = prefix {
        stem = format!("kiln_{}", stem.get(prefix.len()..).unwrap_or("")).into();
    }
    if stem.len() > longest {
        stem = stem.chars().take(longest).collect::<String>().into();
    }
    stem
}

/// `a` to `Z`, then `aa` and on.
fn letters(mut index: usize) -> String {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut text = String::new();
    loop {
        text.push(char::from(ALPHABET[index % ALPHABET.len()]));
        match (index / ALPHABET.len()).checked_sub(1) {
            Some(rest) => index = rest,
            None => return text,
        }
    }
}
