//! What a name means where a unit has modules: whose declarations it sees, and which hide which.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::symbols::EntryId;
use super::{Seen, Symbol, Walk};
use crate::ast::{BaseType, FnId, Modifiers, ModuleId, StmtId, StmtKind, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::NOT_A_VALUE;
use crate::language::LayoutKey;
use crate::resolve::types::written_storage;
use crate::source::{Name, Origin};
use crate::support::Order;
use crate::types::Storage;

/// The state of the walk that only modules need.
#[derive(Default)]
pub(super) struct ModuleWalk {
    /// The first declaration of each interface name. Blocks have names of their own for each storage.
    interface: FxHashMap<(Name, Option<Storage>), VarId>,
    /// What `super` means in the `override const` of each variable.
    pub replaced: FxHashMap<VarId, VarId>,
}

impl Walk<'_, '_> {
    /// Makes the module of a statement at file scope the one that declares and looks up.
    pub(super) fn enter_module(&mut self, stmt: StmtId) {
        let Some(modules) = self.cx.modules() else { return };
        let is_private = self.modifiers_of(stmt).contains(Modifiers::PRIVATE);
        self.cx.scopes.owner = (modules.at(self.cx.ast[stmt].origin), is_private);
    }

    pub(super) fn modifiers_of(&self, stmt: StmtId) -> Modifiers {
        self.cx.ast.modifiers(match self.cx.ast[stmt].kind {
            StmtKind::Declare(variable) => self.cx.ast[variable].specifier,
            StmtKind::Function(function) => self.cx.ast[function].specifier,
            StmtKind::Syntax(syntax) => Some(syntax.specifier()),
            _ => None,
        })
    }

    /// The declarations at file scope that `name` may mean, hidden or not. It may be qualified.
    pub(super) fn visible_entries(&self, name: Name) -> SmallVec<[EntryId; 4]> {
        let (scopes, own) = (&self.cx.scopes, self.cx.scopes.owner.0);
        let Some(modules) = self.cx.modules() else { return SmallVec::new() };
        let (name, viewers): (_, SmallVec<[ModuleId; 1]>) = match self.cx.text(name).split_once("::") {
            Some((module, name)) => {
                let module = self.cx.ast.names.find(module);
                (
                    self.cx.ast.names.find(name),
                    modules.seen_from(own).filter(|it| Some(modules.name(*it)) == module).collect(),
                )
            }
            None => (Some(name), [own].into()),
        };
        let is_visible = |id: &EntryId| {
            let entry = &scopes[*id];
            let sees = |viewer: &ModuleId| *viewer == entry.module || modules.imports(*viewer, entry.module);
            entry.depth == 0 && (entry.module == own || !entry.is_private) && viewers.iter().any(sees)
        };
        scopes.chain(name.and_then(|name| scopes.lookup(name))).filter(is_visible).collect()
    }

    /// A module's own declaration hides those of the modules that it imports.
    pub(super) fn unhidden(&self, mut entries: SmallVec<[EntryId; 4]>) -> Seen {
        let scopes = &self.cx.scopes;
        // Of one module's, the latest stays first.
        entries.order_by_key(|id| std::cmp::Reverse(scopes[*id].module));
        let (Some(modules), Some(&first)) = (self.cx.modules(), entries.first()) else {
            return Seen::Nothing(scopes.latest);
        };
        let (module, symbol) = (scopes[first].module, scopes[first].symbol);
        let is_rival = |id: &EntryId| {
            scopes[*id].module != module
                && scopes[*id].symbol != symbol
                && !modules.imports(module, scopes[*id].module)
        };
        entries.into_iter().find(is_rival).map_or(Seen::Entry(first), |rival| Seen::Ambiguous(rival, first))
    }

    /// Reports a declaration that has a qualified name.
    pub(super) fn refuse_qualified(&mut self, name: Name, origin: Origin) {
        if self.has_modules && self.cx.text(name).contains(':') {
            let message = format!(
                "`{}` cannot be declared: only an `override` can name another module",
                self.cx.text(name)
            );
            self.cx.faults.push(Report::new(NOT_A_VALUE, origin, message));
        }
    }

    /// Whether the host or another stage knows a variable by its name.
    fn is_interface(&self, variable: VarId) -> bool {
        self.cx.ast[variable].specifier.is_some_and(|specifier| {
            written_storage(self.cx, specifier, Storage::Global).is_interface()
                && !self.declares_reference(specifier)
                || self.has_key(specifier, LayoutKey::ConstantId)
                    && !self.cx.ast[specifier].modifiers.intersects(Modifiers::REPLACEABLE)
        })
    }

    /// The declaration in another module that this one repeats, and that stands for both from now on.
    pub(super) fn first_twin(&mut self, variable: VarId) -> Option<VarId> {
        let ast = &*self.cx.ast;
        let specifier =
            ast[variable].specifier.filter(|_| self.cx.scopes.depth == 0 && self.is_interface(variable))?;
        let key = match ast[specifier].base {
            BaseType::Record(record) if ast[record].is_block => {
                (ast[record].name, Some(written_storage(self.cx, specifier, Storage::Global)))
            }
            _ => (ast[variable].name, None),
        };
        let first = *self.module_walk.interface.entry(key).or_insert(variable);
        if self.cx.modules()?.at(ast[first].origin) == self.cx.scopes.owner.0 {
            return None;
        }
        self.cx.modules_mut()?.twins.push((variable, first));
        Some(first)
    }

    /// The names that cannot be changed must differ in the whole stage, whoever sees whom.
    pub(super) fn check_fixed_names(&mut self) {
        let mut owners = FxHashMap::default();
        let mut faults = Vec::new();
        for entry in self.cx.scopes.at_file_scope() {
            let is_instance = |it: VarId| {
                self.cx.ast[it]
                    .specifier
                    .is_some_and(|it| matches!(self.cx.ast[it].base, BaseType::Record(_)))
            };
            let symbol = match entry.symbol {
                Symbol::Variable(variable) if self.is_interface(variable) && !is_instance(variable) => {
                    entry.symbol
                }
                Symbol::Member(..) => entry.symbol,
                Symbol::Block(_) => Symbol::Block(Storage::Global),
                _ => continue,
            };
            let (first, module, origin) =
                *owners.entry(entry.name).or_insert((symbol, entry.module, entry.origin));
            if first != symbol && module != entry.module {
                faults.push(
                    self.cx
                        .redefinition(entry.name, entry.origin, origin)
                        .note("the host knows it by its name, so no module has its own"),
                );
            }
        }
        self.cx.faults.extend(faults);
    }

    /// Leaves the name `main` to the one that hides the others.
    pub(super) fn choose_main(&mut self) {
        let scopes = &self.cx.scopes;
        let mains: SmallVec<[EntryId; 4]> = scopes.chain(scopes.lookup(Name::MAIN)).collect();
        let kept = match self.unhidden(mains.clone()) {
            Seen::Entry(entry) => scopes[entry].module,
            Seen::Ambiguous(first, second) => {
                return self.cx.faults.push(self.cx.redefinition(
                    Name::MAIN,
                    scopes[second].origin,
                    scopes[first].origin,
                ));
            }
            _ => return,
        };
        let hidden = mains.iter().map(|id| scopes[*id]).filter_map(|entry| match entry.symbol {
            Symbol::Function(function) if entry.module != kept => Some(function),
            _ => None,
        });
        hidden.collect::<Vec<FnId>>().into_iter().for_each(|function| self.cx.demote_main(function));
    }
}
