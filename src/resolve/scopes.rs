//! Walks a unit in reading order: declares each name in its scope, notes what each use can see, and queues
//! every node for its resolver.

use super::symbols::{EntryId, Seen, Symbol};
use super::{Item, Resolution, Resolver};
use crate::ast::{
    BaseType, BlockId, Dimension, ExprId, ExprKind, FnId, LoopKind, Parent, QualifierKeyword, RecordId,
    SpecifierId, StmtId, StmtKind, SyntaxStmt, VarId, VariableFlags, WrittenQualifier, deeper,
};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::REDEFINITION;
use crate::language::{LayoutKey, Version};
use crate::source::{Name, Origin};
use crate::types::{QualifierFlags, Storage, Struct, StructId, SubroutineId};

use super::qualifiers::DefaultPrecisions;

struct Walk<'r, 'a> {
    r: &'r mut Resolution<'a>,
    precisions: DefaultPrecisions,
    function: Option<FnId>,
    /// The specifier that the previous declarator had, which the next may share.
    specifier: Option<SpecifierId>,
    /// In GLSL 1.10 a variable and a function can have one name.
    separate_functions: bool,
    /// In a program file, file scope's functions, structs and constants are declared before the walk.
    hoisted: bool,
}

impl Resolution<'_> {
    pub(super) fn declare_unit(&mut self) {
        let unit = &self.ast[self.unit()];
        let (root, hoisted) = (unit.root, unit.program_file);
        let separate_functions = unit.language.version == Version::desktop(110);
        let precisions = DefaultPrecisions::new(self.ast, unit);
        self.lookups.fallback_precision = precisions.fallback;
        self.symbols.reserve(self.ast.names.len());
        // A unit has about one expression for every two tokens, and one declaration for every ten.
        let tokens =
            (self.ast[self.unit()].origin.last.saturating_sub(self.ast[self.unit()].origin.first)) as usize;
        self.lookups.exprs.set_capacity(self.ast.exprs.len());
        self.lookups.variables.reserve(tokens / 8);
        self.work.reserve([tokens / 4, tokens / 3, tokens / 2, tokens / 8]);
        let mut walk =
            Walk { r: self, precisions, function: None, specifier: None, separate_functions, hoisted };
        if hoisted {
            walk.each_statement(root, Walk::hoist);
        }
        walk.each_statement(root, Walk::statement);
        self.work.push(Resolver::Type, Item::StageLayout(Storage::In));
        self.work.push(Resolver::Type, Item::StageLayout(Storage::Out));
    }

    pub(super) fn redefinition(&self, name: Name, origin: Origin, first: Origin) -> Report {
        Report::new(REDEFINITION, origin, format!("`{}` is defined twice", self.text(name)))
            .label("defined again here")
            .related(first, "first defined here")
    }
}

impl Walk<'_, '_> {
    fn each_statement(&mut self, block: BlockId, visit: fn(&mut Self, StmtId)) {
        let mut next = self.r.ast[block].first;
        while let Some(stmt) = next {
            next = self.r.ast[stmt].next;
            visit(self, stmt);
        }
    }

    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.precisions.mark();
        self.r.symbols.enter();
        deeper(|| inside(self));
        self.r.symbols.leave();
        self.precisions.restore(outer);
    }

    fn block(&mut self, block: BlockId) {
        self.scope(|walk| walk.each_statement(block, Walk::statement));
    }

    fn was_hoisted(&self) -> bool {
        self.hoisted && self.r.symbols.depth == 0
    }

    fn hoist(&mut self, stmt: StmtId) {
        let specifier = match self.r.ast[stmt].kind {
            StmtKind::Function(function) => return self.declare_function(function),
            StmtKind::Declare(variable) if self.is_constant(variable) => {
                self.declare_variable(variable);
                self.r.ast[variable].specifier
            }
            StmtKind::Declare(variable) => self.r.ast[variable].specifier,
            StmtKind::Syntax(SyntaxStmt::Type(specifier)) => Some(specifier),
            _ => None,
        };
        if let Some(BaseType::Record(record)) = specifier.map(|specifier| self.r.ast[specifier].base)
            && !self.r.ast[record].is_block
            && self.r.ast[record].id.is_none()
        {
            let id = self.new_struct(record);
            self.declare(self.r.ast[record].name, Symbol::Struct(id), self.r.ast[record].origin);
        }
    }

    fn is_constant(&self, variable: VarId) -> bool {
        let constant = QualifierKeyword::Flag(QualifierFlags::CONST);
        self.r.ast[variable].specifier.is_some_and(|specifier| self.r.ast[specifier].has(constant))
    }

    fn statement(&mut self, stmt: StmtId) {
        let kind = self.r.ast[stmt].kind;
        if let (StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Return(Some(_)), Some(function)) =
            (kind, self.function)
        {
            self.r.statements.push((stmt, function));
        }
        match kind {
            StmtKind::Declare(variable) => {
                self.variable(
                    variable,
                    if self.function.is_some() { Storage::Local } else { Storage::Global },
                );
                if !(self.was_hoisted() && self.is_constant(variable)) {
                    self.declare_variable(variable);
                }
            }
            StmtKind::Function(function) => self.function(function),
            StmtKind::Syntax(syntax) => self.syntax(syntax),
            StmtKind::Loop(header) if header.kind == LoopKind::DoWhile => {
                self.block(header.body);
                kind.exprs().for_each(|expr| self.expression(expr));
            }
            // The header and the body share one scope.
            StmtKind::Loop(header) => self.scope(|walk| {
                header.init.into_iter().for_each(|init| walk.each_statement(init, Walk::statement));
                kind.exprs().for_each(|expr| walk.expression(expr));
                walk.each_statement(header.body, Walk::statement);
            }),
            _ => {
                kind.exprs().for_each(|expr| self.expression(expr));
                kind.blocks().for_each(|block| self.block(block));
            }
        }
    }

    fn syntax(&mut self, syntax: SyntaxStmt) {
        let id = syntax.specifier();
        self.specifier(id);
        match syntax {
            SyntaxStmt::Precision(_) => self.precisions.set(&self.r.ast[id]),
            SyntaxStmt::Requalify(_) => {
                for named in self.r.ast[id].requalified.clone() {
                    let variable = if self.declares_reference(id) {
                        self.reference(named.name, named.origin);
                        None
                    } else {
                        let seen = self.lookup_value(named.name, named.origin);
                        self.r.requalified_variable(named, seen)
                    };
                    self.r.ast[id].requalified_variables.push(variable);
                }
            }
            SyntaxStmt::Type(_) | SyntaxStmt::Defaults(_) => {}
        }
    }

    fn function(&mut self, function: FnId) {
        if let Some(specifier) = self.r.ast[function].specifier {
            self.specifier(specifier);
            self.r.ast[function].result_precision = self.precisions.of(&self.r.ast[specifier]);
            self.subroutine_list(function, specifier);
        }
        if !self.was_hoisted() {
            self.declare_function(function);
        }
        self.r.lookups.functions.push(function);
        self.r.work.push(Resolver::Function, Item::Signature(function));
        let outer = self.function.replace(function);
        self.scope(|walk| {
            for index in 0..walk.r.ast[function].parameters.len() {
                let parameter = walk.r.ast[function].parameters[index];
                walk.variable(parameter, Storage::Parameter(crate::types::Direction::In));
                walk.declare(
                    walk.r.ast[parameter].name,
                    Symbol::Variable(parameter),
                    walk.r.ast[parameter].origin,
                );
            }
            match walk.r.ast[function].body {
                Some(body) if walk.r.ast[walk.r.unit()].language.version == Version::es(100) => {
                    walk.block(body)
                }
                Some(body) => walk.each_statement(body, Walk::statement),
                None => {}
            }
        });
        self.function = outer;
    }

    fn subroutine_list(&mut self, function: FnId, specifier: SpecifierId) {
        let lists = self.r.ast[specifier].written.iter().filter_map(|(qualifier, _)| match qualifier {
            WrittenQualifier::Subroutine(names) => Some(names.clone()),
            _ => None,
        });
        for named in lists.flatten().collect::<Vec<_>>() {
            let seen = self.lookup(named.name, |_| true);
            match self.r.symbol(seen) {
                Some(Symbol::Subroutine(id)) => self.r.ast[function].implements.push(id),
                _ => self
                    .r
                    .faults
                    .push(self.r.unknown_name(named, seen, "subroutine type", |s| s.as_type().is_some())),
            }
        }
    }

    fn declare_function(&mut self, function: FnId) {
        let (name, origin) = (self.r.ast[function].name, self.r.ast[function].origin);
        let bare = QualifierKeyword::Flag(QualifierFlags::SUBROUTINE);
        if self.r.ast[function].specifier.is_some_and(|specifier| self.r.ast[specifier].has(bare)) {
            let id = SubroutineId(self.r.ast.subroutine_types.len() as u32, name);
            self.r.ast.subroutine_types.push(function);
            return self.declare(name, Symbol::Subroutine(id), origin);
        }
        let earlier = self.lookup_callee(name);
        if let Some(Symbol::Function(earlier)) = self.r.symbol(earlier) {
            self.r.lookups.overloads.insert(function, earlier);
        }
        self.declare(name, Symbol::Function(function), origin);
    }

    /// Visits a declarator. Its name is not in scope yet, so `int k = k + 3;` reads an outer `k`.
    fn variable(&mut self, variable: VarId, storage: Storage) {
        self.r.ast[variable].qualifiers.storage = storage;
        if let Some(specifier) = self.r.ast[variable].specifier {
            if self.specifier != Some(specifier) {
                self.specifier(specifier);
            }
            self.r.ast[variable].qualifiers.storage = self.r.written_storage(specifier, storage);
            self.r.ast[variable].qualifiers.precision = self.precisions.of(&self.r.ast[specifier]);
            if self.hoisted && storage == Storage::Local && self.r.ast[specifier].has(QualifierKeyword::Out) {
                self.r.ast[variable].flags |= VariableFlags::DECLARED_IN_PLACE;
            }
        }
        self.dimensions(&self.r.ast[variable].dimensions.clone());
        self.r.ast[variable].initializer.into_iter().for_each(|initializer| self.expression(initializer));
        self.r.lookups.variables.push(variable);
        self.r.work.push(Resolver::Type, Item::Variable(variable));
    }

    fn dimensions(&mut self, dimensions: &[Dimension]) {
        dimensions
            .iter()
            .filter_map(|dimension| dimension.size)
            .for_each(|size| self.syntax_expression(size));
    }

    fn syntax_expression(&mut self, expr: ExprId) {
        self.r.ast[expr].parent = Parent::Syntax;
        self.expression(expr);
    }

    fn specifier(&mut self, id: SpecifierId) {
        if !self.r.ast[id].written.is_empty() {
            let values: smallvec::SmallVec<[ExprId; 4]> =
                self.r.ast[id].layout_items().filter_map(|item| item.value).collect();
            values.into_iter().for_each(|value| self.syntax_expression(value));
        }
        match self.r.ast[id].base {
            BaseType::Named(name) => {
                let seen = self.lookup(name, |symbol| !matches!(symbol, Symbol::Block(_)));
                self.r.lookups.types.insert(id, seen);
            }
            BaseType::Record(record) => deeper(|| self.record(record, id)),
            BaseType::None | BaseType::Builtin(_) => {}
        }
        self.dimensions(&self.r.ast[id].dimensions.clone());
        self.specifier = Some(id);
        self.r.work.push(Resolver::Type, Item::Specifier(id));
    }

    fn declares_reference(&self, specifier: SpecifierId) -> bool {
        self.r.ast[specifier].layout_items().any(|item| item.key == Some(LayoutKey::BufferReference))
    }

    fn new_struct(&mut self, record: RecordId) -> StructId {
        let (name, origin) = (self.r.ast[record].name, self.r.ast[record].origin);
        let builtin = self.r.ast[record].is_block && self.r.text(name).starts_with("gl_");
        let id = self.r.ast.types.add_struct(Struct { name, origin, builtin, ..Struct::default() });
        *self.r.ast[record].id.insert(id)
    }

    /// The block type of a `buffer_reference`, which may be declared before it is defined.
    fn reference(&mut self, name: Name, origin: Origin) -> StructId {
        if let Some(Symbol::Reference(id)) = self.r.symbol(self.lookup(name, |_| true)) {
            return id;
        }
        let id = self.r.ast.types.add_struct(Struct { name, origin, ..Struct::default() });
        self.declare(name, Symbol::Reference(id), origin);
        id
    }

    fn record(&mut self, record: RecordId, specifier: SpecifierId) {
        let (name, origin, is_block) =
            (self.r.ast[record].name, self.r.ast[record].origin, self.r.ast[record].is_block);
        let (id, symbol) = match self.r.ast[record].id {
            Some(hoisted) => (hoisted, None),
            None if is_block && self.declares_reference(specifier) => {
                let id = self.reference(name, origin);
                if self.r.ast.records.values().any(|other| other.id == Some(id)) {
                    self.r.faults.push(self.r.redefinition(name, origin, self.r.ast.types[id].origin));
                }
                (*self.r.ast[record].id.insert(id), None)
            }
            None if is_block => {
                let storage = self.r.written_storage(specifier, Storage::Global);
                (self.new_struct(record), Some(Symbol::Block(storage)))
            }
            None => {
                let id = self.new_struct(record);
                (id, Some(Symbol::Struct(id)))
            }
        };
        let members = self.r.ast[record].members.clone();
        for (index, member) in members.iter().copied().enumerate() {
            self.variable(member, Storage::Local);
            if is_block {
                self.r.lookups.member_of.insert(member, (specifier, index + 1 == members.len()));
            }
            let (name, origin) = (self.r.ast[member].name, self.r.ast[member].origin);
            if let Some(first) =
                self.r.members.insert((id, name), index as u32).and_then(|at| members.get(at as usize))
            {
                self.r.faults.push(self.r.redefinition(name, origin, self.r.ast[*first].origin));
            }
        }
        symbol.into_iter().for_each(|symbol| self.declare(name, symbol, origin));
        self.r.lookups.types.insert(specifier, Seen::Nothing(None));
        self.r.work.push(Resolver::Type, Item::Record(record));
    }

    fn declare_variable(&mut self, variable: VarId) {
        let (name, origin) = (self.r.ast[variable].name, self.r.ast[variable].origin);
        if !name.is_none() {
            self.redeclare_builtin(variable);
            return self.declare(name, Symbol::Variable(variable), origin);
        }
        let Some(specifier) = self.r.ast[variable].specifier.filter(|id| !self.declares_reference(*id))
        else {
            return;
        };
        let BaseType::Record(record) = self.r.ast[specifier].base else { return };
        let builtin_block = self.r.ast[record].id.is_some_and(|id| self.r.ast.types[id].builtin);
        for (index, member) in self.r.ast[record].members.clone().into_iter().enumerate() {
            let symbol = match builtin_block && self.redeclare_builtin(member) {
                true => Symbol::Variable(member),
                false => Symbol::Member(variable, index as u32),
            };
            self.declare(self.r.ast[member].name, symbol, self.r.ast[member].origin);
        }
    }

    /// Makes a variable stand for the built-in of its name, if the stage has one.
    fn redeclare_builtin(&mut self, variable: VarId) -> bool {
        let (name, origin) = (self.r.ast[variable].name, self.r.ast[variable].origin);
        let Some(builtin) = self.available_builtin(name, origin).filter(|_| self.r.symbols.depth == 0) else {
            return false;
        };
        let unit = self.r.unit();
        self.r.ast[variable].redeclares = self.r.ast.find_builtin(unit, builtin);
        self.r.ast[variable].builtin = Some(builtin);
        self.r.ast[unit].builtins.push(variable);
        true
    }

    fn available_builtin(&self, name: Name, origin: Origin) -> Option<BuiltinVariable> {
        let text = self.r.text(name);
        let builtin = BuiltinVariable::from_name(Some(text).filter(|text| text.starts_with("gl_"))?)?;
        builtin
            .availability(self.r.ast[self.r.unit()].stage)?
            .allows(&self.r.language(origin))
            .then_some(builtin)
    }

    fn declare(&mut self, name: Name, symbol: Symbol, origin: Origin) {
        if name.is_none() {
            return;
        }
        let symbols = &self.r.symbols;
        let rival = (symbols.chain(symbols.lookup(name)).map(|id| symbols[id]))
            .take_while(|entry| entry.depth == symbols.depth)
            .find(|entry| match (entry.symbol, symbol) {
                (Symbol::Block(first), Symbol::Block(second)) => first == second,
                (Symbol::Function(_), other) | (other, Symbol::Function(_)) => {
                    !(self.separate_functions && other.is_value())
                }
                _ => true,
            });
        match rival.map(|rival| (rival.symbol, symbol, rival.origin)) {
            None | Some((Symbol::Function(_), Symbol::Function(_), _)) => {}
            Some((Symbol::Variable(first), Symbol::Variable(second), _))
                if self.may_redeclare(first, second) =>
            {
                self.r.ast[second].redeclares = Some(first);
            }
            Some((.., first)) => return self.r.faults.push(self.r.redefinition(name, origin, first)),
        }
        self.r.symbols.declare(name, symbol, origin);
    }

    fn may_redeclare(&self, first: VarId, second: VarId) -> bool {
        let ast = &*self.r.ast;
        let outermost = |variable: VarId| {
            let of_type = ast[variable].specifier.and_then(|specifier| ast[specifier].dimensions.first());
            ast[variable].dimensions.first().or(of_type)
        };
        let is_unsized = outermost(first).is_some_and(|dimension| dimension.size.is_none());
        ast[second].builtin.is_some()
            || is_unsized && ast[first].initializer.is_none() && outermost(second).is_some()
    }

    #[inline]
    fn lookup(&self, name: Name, wanted: impl Fn(Symbol) -> bool) -> Seen {
        let symbols = &self.r.symbols;
        let found: Option<EntryId> =
            symbols.chain(symbols.lookup(name)).find(|id| wanted(symbols[*id].symbol));
        found.map_or(Seen::Nothing(symbols.latest), Seen::Entry)
    }

    fn lookup_callee(&self, name: Name) -> Seen {
        self.lookup(name, |symbol| !(self.separate_functions && symbol.is_value()))
    }

    fn lookup_value(&mut self, name: Name, origin: Origin) -> Seen {
        let seen =
            self.lookup(name, |symbol| !(self.separate_functions && matches!(symbol, Symbol::Function(_))));
        let Seen::Nothing(_) = seen else { return seen };
        let builtin = self.available_builtin(name, origin).and_then(|builtin| self.r.use_builtin(builtin));
        builtin.map_or(seen, Seen::Builtin)
    }

    fn expression(&mut self, root: ExprId) {
        let mut next = Some(self.r.ast.first_leaf(root));
        while let Some(expr) = next {
            next = self.r.ast.next_in_post_order(expr, root);
            let seen = match self.r.ast[expr].kind {
                ExprKind::Constant(_) => continue,
                ExprKind::Name(name) => Some(self.lookup_value(name, self.r.ast[expr].origin)),
                ExprKind::NamedCall(name) => Some(self.lookup_callee(name)),
                _ => None,
            };
            if let Some(seen) = seen {
                self.r.lookups.exprs.insert(expr, seen);
            }
            self.r.queue_if_ready(expr);
        }
    }
}
