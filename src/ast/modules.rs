//! The modules that a unit was joined from, and what each can see.

use std::sync::Arc;

use crate::source::{Name, Origin};

/// Modules are numbered so that each comes after those that it imports. The file that was given is the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub u32);

bitflags::bitflags! {
    /// The words that may start a declaration in a program file.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Modifiers: u8 {
        const VIRTUAL = 1;
        const OVERRIDE = 1 << 1;
        const PRIVATE = 1 << 2;
    }
}

impl Modifiers {
    pub const REPLACEABLE: Modifiers = Modifiers::VIRTUAL.union(Modifiers::OVERRIDE);
    pub const WORDS: [(&str, Modifiers); 3] =
        [("virtual", Modifiers::VIRTUAL), ("override", Modifiers::OVERRIDE), ("private", Modifiers::PRIVATE)];
}

/// Who imports whom. All the stages of a program share it.
#[derive(Debug, Default)]
pub(crate) struct ImportGraph {
    /// The last part of each module's path.
    names: Vec<Name>,
    /// For each module, a bit for each that it imports, directly or not.
    reach: Vec<Vec<u64>>,
}

impl ImportGraph {
    /// A text that is the same for equal graphs of different programs.
    #[cfg(feature = "cook")]
    pub fn describe(&self, names: &crate::source::Interner) -> String {
        format!("{:?}", self.names.iter().map(|name| &names[*name]).zip(&self.reach).collect::<Vec<_>>())
    }

    pub fn add(&mut self, name: Name, imports: &[ModuleId]) -> ModuleId {
        let id = self.names.len();
        let mut reach = vec![0; id.div_ceil(64)];
        for import in imports.iter().map(|import| import.0 as usize) {
            reach.iter_mut().zip(&self.reach[import]).for_each(|(own, theirs)| *own |= theirs);
            reach[import / 64] |= 1 << (import % 64);
        }
        self.names.push(name);
        self.reach.push(reach);
        ModuleId(id as u32)
    }
}

/// An `override`, and what it replaced. Each is the token of a declaration's name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Replacement {
    pub later: Origin,
    pub earlier: Origin,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Modules {
    pub graph: Arc<ImportGraph>,
    /// The position at which each run of tokens starts, with its module: all shared texts, then all sections.
    pub pieces: Vec<(u32, ModuleId)>,
    /// Set by resolution.
    pub replacements: Vec<Replacement>,
    /// Set by resolution: the name and the header of each `virtual` declaration.
    pub virtuals: Vec<(Origin, Origin)>,
    /// Set by resolution: the later and the first declaration of each interface name that two modules declare.
    pub twins: Vec<(super::VarId, super::VarId)>,
    /// Set by resolution: the name and the type of each `virtual const`.
    pub constants: Vec<(Name, crate::types::Type)>,
}

impl Modules {
    /// The module in whose text a node stands.
    pub fn at(&self, origin: Origin) -> ModuleId {
        let passed = self.pieces.partition_point(|(start, _)| *start <= origin.first);
        self.pieces[passed.saturating_sub(1)].1
    }

    pub fn name(&self, module: ModuleId) -> Name {
        self.graph.names[module.0 as usize]
    }

    /// Whether `module` imports `other`, directly or not.
    pub fn imports(&self, module: ModuleId, other: ModuleId) -> bool {
        let word = self.graph.reach[module.0 as usize].get(other.0 as usize / 64);
        word.is_some_and(|word| word >> (other.0 % 64) & 1 == 1)
    }

    /// `module`, and all that it imports.
    pub fn seen_from(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        (0..=module.0).map(ModuleId).filter(move |other| *other == module || self.imports(module, *other))
    }

    /// The names of the declarations that the one named at `origin` replaced, nearest first.
    pub fn replaced_by(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        let earlier = |later: &Origin| {
            let found = self.replacements.binary_search_by_key(&later.first, |it| it.later.first);
            found.ok().map(|at| self.replacements[at].earlier)
        };
        std::iter::successors(earlier(&origin), earlier).take(self.replacements.len())
    }
}

impl super::Ast {
    pub fn modifiers(&self, specifier: Option<super::SpecifierId>) -> Modifiers {
        specifier.map_or(Modifiers::empty(), |specifier| self[specifier].modifiers)
    }

    /// A name for what must give up its own: `pbr_helper`, for the `helper` of the module `pbr`.
    pub fn prefixed_name(&mut self, module: Name, name: Name) -> Name {
        let (module, name) = (self.names[module].trim_matches('_'), self.names[name].trim_start_matches('_'));
        let prefix = if module.starts_with(|first: char| first.is_ascii_alphabetic()) && module != "gl" {
            ""
        } else {
            "m"
        };
        let text = format!("{prefix}{module}_{name}").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        self.names.intern(&text)
    }
}
