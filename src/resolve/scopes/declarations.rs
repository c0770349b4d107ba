//! The walk over declarations: variables, specifiers, structs and blocks.

use smallvec::SmallVec;

use super::{Seen, Symbol, Walk};
use crate::ast::{
    BaseType, Dimension, ExprId, FnId, Identifier, QualifierKeyword, RecordId, SpecifierId, StmtId, StmtKind,
    SyntaxStmt, VarId, VariableFlags, WrittenQualifier,
};
use crate::language::LayoutKey;
use crate::resolve::leftovers::{Wanted, unknown_name};
use crate::resolve::resolver::Resolver;
use crate::resolve::types::{TypeTask, written_storage};
use crate::source::{Name, Origin};
use crate::support::deeper;
use crate::types::{QualifierFlags, Storage, Struct, StructId, SubroutineId};

impl Walk<'_, '_> {
    /// Declares ahead what a program file may use before it defines it.
    pub(super) fn hoist(&mut self, stmt: StmtId) {
        self.enter_module(stmt);
        if self.has_modules && self.modifiers_of(stmt).contains(crate::ast::Modifiers::OVERRIDE) {
            return;
        }
        let specifier = match self.cx.ast[stmt].kind {
            StmtKind::Function(function) => return self.declare_function(function),
            StmtKind::Declare(variable) if self.is_constant(variable) => {
                self.declare_variable(variable);
                self.cx.ast[variable].specifier
            }
            StmtKind::Declare(variable) => self.cx.ast[variable].specifier,
            StmtKind::Syntax(SyntaxStmt::Type(specifier)) => Some(specifier),
            _ => None,
        };
        if let Some(BaseType::Record(record)) = specifier.map(|specifier| self.cx.ast[specifier].base)
            && !self.cx.ast[record].is_block
            && self.cx.ast[record].id.is_none()
        {
            let id = self.new_struct(record);
            self.declare(self.cx.ast[record].name, Symbol::Struct(id), self.cx.ast[record].origin);
        }
    }

    pub(super) fn was_hoisted(&self) -> bool {
        self.hoisted && self.cx.scopes.depth == 0
    }

    pub(super) fn is_constant(&self, variable: VarId) -> bool {
        let constant = QualifierKeyword::Flag(QualifierFlags::CONST);
        self.cx.ast[variable].specifier.is_some_and(|specifier| self.cx.ast[specifier].has(constant))
    }

    /// Visits a declarator. Its name is not in scope yet, so `int k = k + 3;` reads an outer `k`.
    pub(super) fn variable(&mut self, variable: VarId, storage: Storage) {
        self.cx.ast[variable].qualifiers.storage = storage;
        if let Some(specifier) = self.cx.ast[variable].specifier {
            if self.specifier != Some(specifier) {
                self.specifier(specifier);
            }
            self.cx.ast[variable].qualifiers.storage = written_storage(self.cx, specifier, storage);
            self.cx.ast[variable].qualifiers.precision = self.precision_of(specifier);
            if self.hoisted && storage == Storage::Local && self.cx.ast[specifier].has(QualifierKeyword::Out)
            {
                self.cx.ast[variable].flags |= VariableFlags::DECLARED_IN_PLACE;
            }
        }
        self.dimensions(&self.cx.ast[variable].dimensions.clone());
        self.cx.ast[variable].initializer.into_iter().for_each(|initializer| self.expression(initializer));
        self.resolvers.variables.add_variable(variable);
        self.resolvers.types.queue(TypeTask::Variable(variable));
    }

    fn dimensions(&mut self, dimensions: &[Dimension]) {
        dimensions
            .iter()
            .filter_map(|dimension| dimension.size)
            .for_each(|size| self.syntax_expression(size));
    }

    pub(super) fn specifier(&mut self, id: SpecifierId) {
        if !self.cx.ast[id].written.is_empty() {
            let values: SmallVec<[ExprId; 4]> =
                self.cx.ast[id].layout_items().filter_map(|item| item.value).collect();
            values.into_iter().for_each(|value| self.syntax_expression(value));
        }
        match self.cx.ast[id].base {
            BaseType::Named(name) => {
                let seen = self.lookup(name, |symbol| !matches!(symbol, Symbol::Block(_)));
                self.resolvers.types.add_type_name(id, seen);
            }
            BaseType::Record(record) => deeper(|| self.record(record, id)),
            BaseType::Generic(expr) => self.syntax_expression(expr),
            BaseType::None | BaseType::Builtin(_) => {}
        }
        self.dimensions(&self.cx.ast[id].dimensions.clone());
        self.specifier = Some(id);
        self.resolvers.types.queue(TypeTask::Specifier(id));
    }

    /// The definition of a struct or block.
    fn record(&mut self, record: RecordId, specifier: SpecifierId) {
        let (name, origin, is_block) =
            (self.cx.ast[record].name, self.cx.ast[record].origin, self.cx.ast[record].is_block);
        let (id, symbol) = match self.cx.ast[record].id {
            Some(hoisted) => (hoisted, None),
            None if is_block && self.declares_reference(specifier) => {
                let id = self.reference(name, origin);
                if self.cx.ast.records.values().any(|other| other.id == Some(id)) {
                    self.cx.faults.push(self.cx.redefinition(name, origin, self.cx.ast.types[id].origin));
                }
                (*self.cx.ast[record].id.insert(id), None)
            }
            None if is_block && !self.has_key(specifier, LayoutKey::BufferType) => {
                let storage = written_storage(self.cx, specifier, Storage::Global);
                (self.new_struct(record), Some(Symbol::Block(storage)))
            }
            None => {
                let id = self.new_struct(record);
                (id, Some(Symbol::Struct(id)))
            }
        };
        let members = self.cx.ast[record].members.clone();
        for (index, member) in members.iter().copied().enumerate() {
            self.variable(member, Storage::Local);
            if is_block {
                self.resolvers.types.add_block_member(member, specifier, index + 1 == members.len());
            }
            let (name, origin) = (self.cx.ast[member].name, self.cx.ast[member].origin);
            self.refuse_qualified(name, origin);
            if let Some(first) = self
                .resolvers
                .variables
                .add_member(id, name, index as u32)
                .and_then(|at| members.get(at as usize))
            {
                self.cx.faults.push(self.cx.redefinition(name, origin, self.cx.ast[*first].origin));
            }
        }
        symbol.into_iter().for_each(|symbol| self.declare(name, symbol, origin));

        self.resolvers.types.queue(TypeTask::Record(record));
    }

    fn new_struct(&mut self, record: RecordId) -> StructId {
        let (name, origin) = (self.cx.ast[record].name, self.cx.ast[record].origin);
        let builtin = self.cx.ast[record].is_block && self.cx.text(name).starts_with("gl_");
        let id = self.cx.ast.types.add_struct(Struct { name, origin, builtin, ..Struct::default() });
        *self.cx.ast[record].id.insert(id)
    }

    pub(super) fn declares_reference(&self, specifier: SpecifierId) -> bool {
        self.has_key(specifier, LayoutKey::BufferReference)
    }

    pub(super) fn has_key(&self, specifier: SpecifierId, key: LayoutKey) -> bool {
        self.cx.ast[specifier].layout_items().any(|item| item.key == Some(key))
    }

    /// The block type of a `buffer_reference`, which may be declared before it is defined.
    pub(super) fn reference(&mut self, name: Name, origin: Origin) -> StructId {
        if let Some(Symbol::Reference(id)) = self.cx.scopes.symbol(self.lookup(name, |_| true)) {
            return id;
        }
        let id = self.cx.ast.types.add_struct(Struct { name, origin, ..Struct::default() });
        self.declare(name, Symbol::Reference(id), origin);
        id
    }

    /// Brings a variable into scope or, for a block with no instance name, its members.
    pub(super) fn declare_variable(&mut self, variable: VarId) {
        let (name, origin) = (self.cx.ast[variable].name, self.cx.ast[variable].origin);
        let twin = if self.has_modules { self.first_twin(variable) } else { None };
        let variable = twin.unwrap_or(variable);
        if !name.is_none() {
            if twin.is_none() {
                self.redeclare_builtin(variable);
            }
            return self.declare(name, Symbol::Variable(variable), origin);
        }
        let is_type =
            |id: &SpecifierId| self.declares_reference(*id) || self.has_key(*id, LayoutKey::BufferType);
        let Some(specifier) = self.cx.ast[variable].specifier.filter(|id| !is_type(id)) else {
            return;
        };
        let BaseType::Record(record) = self.cx.ast[specifier].base else { return };
        let builtin_block = self.cx.ast[record].id.is_some_and(|id| self.cx.ast.types[id].builtin);
        for (index, member) in self.cx.ast[record].members.clone().into_iter().enumerate() {
            let symbol = match builtin_block && (twin.is_some() || self.redeclare_builtin(member)) {
                true => Symbol::Variable(member),
                false => Symbol::Member(variable, index as u32),
            };
            self.declare(self.cx.ast[member].name, symbol, self.cx.ast[member].origin);
        }
    }

    /// Brings into scope a function, or the subroutine type that its prototype declares.
    pub(super) fn declare_function(&mut self, function: FnId) {
        let (name, origin) = (self.cx.ast[function].name, self.cx.ast[function].origin);
        let bare = QualifierKeyword::Flag(QualifierFlags::SUBROUTINE);
        if self.cx.ast[function].specifier.is_some_and(|specifier| self.cx.ast[specifier].has(bare)) {
            let id = SubroutineId(self.cx.ast.subroutine_types.len() as u32, name);
            self.cx.ast.subroutine_types.push(function);
            return self.declare(name, Symbol::Subroutine(id), origin);
        }
        let earlier = self.lookup_callee(name);
        if let Seen::Entry(entry) = earlier
            && let Symbol::Function(earlier) = self.cx.scopes[entry].symbol
            && self.cx.scopes[entry].module == self.cx.scopes.owner.0
        {
            self.resolvers.functions.add_overload(function, earlier);
        }
        self.declare(name, Symbol::Function(function), origin);
    }

    /// The types in `subroutine(A, B)`.
    pub(super) fn subroutine_list(&mut self, function: FnId, specifier: SpecifierId) {
        let lists = self.cx.ast[specifier].written.iter().filter_map(|(qualifier, _)| match qualifier {
            WrittenQualifier::Subroutine(names) => Some(names.clone()),
            _ => None,
        });
        for named in lists.flatten().collect::<Vec<_>>() {
            let seen = self.lookup(named.name, |_| true);
            match self.cx.scopes.symbol(seen) {
                Some(Symbol::Subroutine(id)) => self.cx.ast[function].implements.push(id),
                _ => self.cx.faults.push(unknown_name(self.cx, named, seen, Wanted::SubroutineType)),
            }
        }
    }

    /// The variable that a name in `invariant name;` stands for.
    pub(super) fn requalified_variable(&mut self, named: Identifier, seen: Seen) -> Option<VarId> {
        match self.cx.scopes.symbol(seen) {
            Some(Symbol::Variable(variable)) => Some(variable),
            Some(Symbol::Member(block, index)) => {
                let BaseType::Record(record) = self.cx.ast[self.cx.ast[block].specifier?].base else {
                    return None;
                };
                Some(self.cx.ast[record].members[index as usize])
            }
            _ => {
                self.cx.faults.push(unknown_name(self.cx, named, seen, Wanted::Variable));
                None
            }
        }
    }
}
