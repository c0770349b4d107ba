//! Legal, readable spellings for a target.
//!
//! ```glsl
//! uniform sampler2D texture; float t; { float t; }       // the names that the tree wishes for
//! uniform sampler2D texture_1; float t; { float t_1; }   // GLSL 3.30, where `texture` is a function
//! ```
//!
//! A name stays as it is unless the target reserves it, or it would hide or be hidden by another. What the
//! host or another stage knows by name chooses first, and is spelled alike in every stage. Nothing that is
//! private to one stage changes a spelling in another.

mod file_scope;
mod foreign_words;
mod locals;
mod speller;

use rustc_hash::FxHashMap;

use crate::ast::{Ast, FnId, VarId};
use crate::language::Stage;
use crate::source::{Interner, Name};
use crate::target::{OutputOptions, Target};
use crate::types::{StructId, SubroutineId};
use speller::{Claims, Speller};

/// Something that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Holder {
    Variable(VarId),
    Function(FnId),
    Struct(StructId),
    Member(StructId, u32),
    SubroutineType(SubroutineId),
}

impl Holder {
    #[inline]
    fn wish(self, ast: &Ast) -> Name {
        match self {
            Holder::Variable(variable) => ast[variable].name,
            Holder::Function(function) => ast[function].name,
            Holder::Struct(id) => ast.types[id].name,
            Holder::Member(id, index) => ast.types[id].members[index as usize].name,
            Holder::SubroutineType(id) => id.1,
        }
    }
}

/// The spelling of every variable, function, struct and member of a program.
#[derive(Default)]
pub(crate) struct Names {
    /// Only those that did not get their wish.
    renamed: FxHashMap<Holder, Name>,
    /// The program's names and the new ones, once there are new ones.
    text: Option<Interner>,
    /// By name.
    claims: Vec<Claims>,
    /// Whether what one stage declares has changed a spelling in another. See `Ast::is_entangled`.
    pub is_entangled: bool,
}

impl Names {
    /// Whether a writer must not use this name for something of its own.
    pub fn is_taken(&self, ast: &Ast, text: &str, stage: Stage, target: Target) -> bool {
        let claims = self.interner(ast).find(text).map(|name| self.claims[name.index()]);
        claims.is_some_and(|claims| (claims.file_scope | claims.locals).contains(stage))
            || foreign_words::is_foreign_word(text, target)
    }

    pub fn all_got_their_wish(&self) -> bool {
        self.renamed.is_empty()
    }

    /// Empty for a block with no instance name.
    pub fn variable<'a>(&'a self, ast: &'a Ast, variable: VarId) -> &'a str {
        self.spell(ast, Holder::Variable(variable))
    }

    pub fn function<'a>(&'a self, ast: &'a Ast, function: FnId) -> &'a str {
        self.spell(ast, Holder::Function(function))
    }

    /// The name of a struct or of an interface block.
    pub fn structure<'a>(&'a self, ast: &'a Ast, id: StructId) -> &'a str {
        self.spell(ast, Holder::Struct(id))
    }

    pub fn member<'a>(&'a self, ast: &'a Ast, id: StructId, index: usize) -> &'a str {
        self.spell(ast, Holder::Member(id, index as u32))
    }

    pub fn subroutine_type<'a>(&'a self, ast: &'a Ast, id: SubroutineId) -> &'a str {
        self.spell(ast, Holder::SubroutineType(id))
    }

    #[inline]
    fn spell<'a>(&'a self, ast: &'a Ast, holder: Holder) -> &'a str {
        &self.interner(ast)[self.name(ast, holder)]
    }

    #[inline]
    fn name(&self, ast: &Ast, holder: Holder) -> Name {
        self.renamed.get(&holder).copied().unwrap_or_else(|| holder.wish(ast))
    }

    fn interner<'a>(&'a self, ast: &'a Ast) -> &'a Interner {
        self.text.as_ref().unwrap_or(&ast.names)
    }
}

/// Spells a linked program. SPIR-V refers to nothing by name, so there every name gets its wish.
pub(crate) fn choose_names(ast: &Ast, options: &OutputOptions) -> Names {
    if matches!(options.target, Target::Spirv | Target::SpirvGl) {
        return Names::default();
    }
    let mut speller = Speller::new(ast, options);
    file_scope::name_file_scope(&mut speller);
    for unit in ast.unit_ids() {
        locals::name_locals(&mut speller, unit);
    }
    speller.names
}
