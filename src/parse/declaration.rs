//! Builds declarations of variables, types and functions.

use smallvec::SmallVec;

use super::Builder;
use super::constructs::{Children, Construct, Rule};
use crate::ast::{
    BaseType, BlockId, Dimension, Function, Identifier, LayoutItem, Record, Specifier, SpecifierId, StmtKind,
    SyntaxStmt, VarId, Variable, WrittenQualifier,
};
use crate::language::{Extension, LayoutKey};
use crate::preprocess::{Meaning, kind};
use crate::source::Name;
use crate::types::Type;

impl<'a> Builder<'a> {
    pub(super) fn declaration(&mut self, construct: &Construct, block: BlockId) {
        let mut parts = self.children(construct);
        let specifier = self.specifier(construct.start(), &mut parts);
        if let Some(declarator) = self.plain_declarator(construct, &parts) {
            let variable = self.variable(specifier, Some(&declarator));
            self.push(block, StmtKind::Declare(variable), self.origin(construct));
            return;
        }
        let syntax = match parts.clone().next().map(|part| (part.rule, part)) {
            Some((Rule::declarator, _)) => return self.variables(construct, specifier, parts, block),
            Some((Rule::function, function)) => return self.function(construct, specifier, function, block),
            Some((Rule::block, interface)) => {
                return self.interface_block(construct, specifier, interface, block);
            }
            Some((Rule::requalified, names)) => {
                self.ast[specifier].requalified = self.names_in(names);
                SyntaxStmt::Requalify(specifier)
            }
            Some(_) => return,
            None if self.ast[specifier].base == BaseType::None => SyntaxStmt::Defaults(specifier),
            None => SyntaxStmt::Type(specifier),
        };
        self.push(block, StmtKind::Syntax(syntax), self.origin(construct));
    }

    /// The name in a `PLAIN_VARIABLE`. `rest` are the parts after the specifier.
    fn plain_declarator(&self, whole: &Construct, rest: &Children<'a>) -> Option<Construct> {
        let end = whole.end();
        (rest.clone().next().is_none() && self.kinds[..end].ends_with(&[kind::TYPE, kind::NAME, b';']))
            .then(|| Construct::plain(Rule::declarator, end - 2, end - 1))
    }

    pub(super) fn precision(&mut self, construct: &Construct, block: BlockId) {
        if self.kind(construct.start() + 1) == kind::PRECISION_QUALIFIER {
            let specifier = self.specifier(construct.start() + 1, &mut self.children(construct));
            self.push(block, StmtKind::Syntax(SyntaxStmt::Precision(specifier)), self.origin(construct));
        }
    }

    /// One statement for each declarator. Each ends where its declarator does, since what it declares is in
    /// scope from there on.
    fn variables(
        &mut self,
        construct: &Construct,
        specifier: SpecifierId,
        parts: Children<'a>,
        block: BlockId,
    ) {
        let mut first = Some(construct.start());
        for declarator in parts.filter(|part| part.rule == Rule::declarator) {
            let variable = self.variable(specifier, Some(declarator));
            let end = declarator.end() + usize::from(self.kind(declarator.end()) == b';');
            let origin = self.range(first.take().unwrap_or(declarator.start()), end);
            self.push(block, StmtKind::Declare(variable), origin);
        }
    }

    pub(super) fn variable(&mut self, specifier: SpecifierId, declarator: Option<&Construct>) -> VarId {
        let mut variable = Variable {
            specifier: Some(specifier),
            origin: self.ast[specifier].base_origin,
            ..Variable::default()
        };
        let mut initializer = None;
        if let Some(declarator) = declarator {
            let mut parts = self.children(declarator);
            Identifier { name: variable.name, origin: variable.origin } = self.identifier(declarator.start());
            variable.dimensions = self.dimensions(&mut parts);
            initializer = parts.next().map(|part| self.expression(part));
        }
        let variable = self.ast.variables.insert(variable);
        if initializer.is_some() {
            self.ast.set_initializer(variable, initializer);
        }
        variable
    }

    /// A member, a parameter or an instance of a block.
    fn uninitialized(&mut self, specifier: SpecifierId, declarator: Option<&Construct>, what: &str) -> VarId {
        let variable = self.variable(specifier, declarator);
        if let Some(initializer) = self.ast[variable].initializer {
            let token = (self.ast[initializer].origin.first - self.first) as usize;
            self.misplaced(token, &format!("{what} cannot have an initialiser"));
            self.ast.set_initializer(variable, None);
        }
        variable
    }

    /// Reads the qualifiers and the type that start at `start`, and takes their constructs from `parts`.
    pub(super) fn specifier(&mut self, start: usize, parts: &mut Children<'a>) -> SpecifierId {
        let mut specifier =
            Specifier { modifiers: std::mem::take(&mut self.modifiers), ..Specifier::default() };
        let mut at = start;
        loop {
            if self.kind(at) == kind::INTRINSIC
                && let Some(intrinsic) = parts.take_if(Rule::intrinsic)
            {
                self.intrinsic_qualifier(intrinsic, &mut specifier);
                at = intrinsic.end();
                continue;
            }
            let (qualifier, end) = if self.kind(at) == kind::LAYOUT
                && let Some(layout) = parts.take_if(Rule::layout)
            {
                (WrittenQualifier::Layout(self.layout_items(layout)), layout.end())
            } else if self.kind(at) == kind::SUBROUTINE
                && let Some(list) = parts.take_if(Rule::subroutine).filter(|list| list.end() > at + 1)
            {
                (WrittenQualifier::Subroutine(self.names_in(list)), list.end())
            } else if let Some(Meaning::Qualifier(keyword)) = self.values.get(at).map(|token| token.meaning) {
                (WrittenQualifier::Keyword(keyword), at + 1)
            } else {
                break;
            };
            specifier.written.push((qualifier, self.range(at, end)));
            at = end;
        }
        let names_no_type = |part: &Construct| matches!(part.rule, Rule::block | Rule::requalified);
        let base = at;
        match (self.kind(at), self.values.get(at).map(|token| token.meaning)) {
            (_, Some(Meaning::Type(ty))) => (specifier.base, at) = (BaseType::Builtin(ty), at + 1),
            (_, Some(Meaning::Generic(family))) => {
                let end = parts.take_if(Rule::arguments).map_or(at + 1, Construct::end);
                (self.position, self.end) = (at + 1, end);
                (specifier.base, at) = (BaseType::Generic(self.generic_type(family, at)), end);
            }
            (b'{', _) if parts.clone().next().is_some_and(|part| part.rule == Rule::inner_block) => {
                return self.inner_block(specifier, start, parts);
            }
            (kind::NAME, _) if !parts.clone().next().is_some_and(names_no_type) => {
                (specifier.base, at) = (BaseType::Named(self.values[at].name), at + 1);
            }
            _ => {
                if let Some(structure) = parts.take_if(Rule::structure) {
                    let name = at + usize::from(self.kind(at + 1) == kind::NAME);
                    (specifier.base, at) = (self.record(structure, name), structure.end());
                }
            }
        }
        specifier.base_origin = self.range(if at == base { start } else { base }, at);
        specifier.dimensions = self.dimensions(parts);
        specifier.origin = self.range(start, at);
        if let Some(last) = specifier.dimensions.last() {
            specifier.origin = specifier.origin.to(last.origin);
        }
        self.ast.specifiers.insert(specifier)
    }

    /// `buffer { ... } lights;` in a heap is read as a named type before the heap, and a member of that type.
    fn inner_block(
        &mut self,
        mut specifier: Specifier,
        start: usize,
        parts: &mut Children<'a>,
    ) -> SpecifierId {
        let Some(body) = parts.next() else { return self.ast.specifiers.insert(specifier) };
        let (origin, base_origin) = (self.range(start, body.end()), self.origin(body));
        if !self.ast[self.unit].language.extensions.contains(Extension::EXT_structured_descriptor_heap) {
            self.misplaced(body.start(), "expected a type");
        }
        let name = self.ast.names.intern(&format!("Buffer_{}", body.start() + 1));
        if specifier.layout_items().all(|item| item.key != Some(LayoutKey::BufferReference)) {
            let key = LayoutKey::BufferType;
            let named = Identifier { name: self.ast.names.intern(key.name()), origin };
            let item = LayoutItem { name: named, key: Some(key), value: None };
            specifier.written.insert(0, (WrittenQualifier::Layout(vec![item]), origin));
        }
        let base = self.record(body, body.start());
        if let BaseType::Record(record) = base {
            (self.ast[record].name, self.ast[record].is_block) = (name, true);
        }
        let definition = self.ast.specifiers.insert(Specifier { base, base_origin, origin, ..specifier });
        let variable = self.variable(definition, None);
        self.push(self.ast[self.unit].root, StmtKind::Declare(variable), origin);
        self.ast.specifiers.insert(Specifier {
            base: BaseType::Named(name),
            base_origin,
            origin,
            ..Specifier::default()
        })
    }

    fn layout_items(&mut self, layout: &Construct) -> Vec<LayoutItem> {
        let (constructs, kinds) = (self.constructs, self.kinds);
        let build = |(at, value): (usize, Option<Construct>)| {
            let (name, value) = (self.identifier(at), value.map(|value| self.syntax_expression(&value)));
            LayoutItem { name, key: LayoutKey::from_name(&self.ast.names[name.name]), value }
        };
        if layout.children(constructs).next().is_none() {
            let keys = (layout.start()..layout.end()).filter(|at| kinds[*at] == kind::NAME);
            let value = |at: usize| {
                (kinds[at + 1] == b'=').then(|| Construct::plain(Rule::expression, at + 2, at + 3))
            };
            return keys.map(|at| (at, value(at))).map(build).collect();
        }
        let items = layout.children(constructs).filter(|item| item.rule == Rule::layout_item);
        items.map(|item| (item.start(), item.children(constructs).next().copied())).map(build).collect()
    }

    fn names_in(&self, construct: &Construct) -> Vec<Identifier> {
        let tokens = construct.start()..construct.end();
        tokens.filter(|token| self.kinds[*token] == kind::NAME).map(|token| self.identifier(token)).collect()
    }

    fn dimensions(&mut self, parts: &mut Children<'a>) -> Vec<Dimension> {
        let mut dimensions = Vec::new();
        while let Some(dimension) = parts.take_if(Rule::dimension) {
            let size =
                self.children(dimension).take_if(Rule::expression).map(|size| self.syntax_expression(size));
            dimensions.push(Dimension { size, origin: self.origin(dimension) });
        }
        dimensions
    }

    /// A struct or a block. `name` is the token of its name, or of `struct` if it has none.
    fn record(&mut self, construct: &Construct, name: usize) -> BaseType {
        let mut members = Vec::new();
        self.nested(construct.start(), |this| {
            for member in this.children(construct).filter(|part| part.rule == Rule::member) {
                let mut parts = this.children(member);
                let specifier = this.specifier(member.start(), &mut parts);
                let plain = this.plain_declarator(member, &parts);
                for declarator in plain.iter().chain(parts.filter(|part| part.rule == Rule::declarator)) {
                    members.push(this.uninitialized(specifier, Some(declarator), "a member"));
                }
            }
        });
        BaseType::Record(self.ast.records.insert(Record {
            name: if self.kinds[name] == kind::NAME { self.values[name].name } else { Name::NONE },
            origin: self.token(name),
            is_block: construct.rule == Rule::block,
            members,
            id: None,
        }))
    }

    fn interface_block(
        &mut self,
        whole: &Construct,
        specifier: SpecifierId,
        interface: &Construct,
        block: BlockId,
    ) {
        let instance = self.children(interface).find(|part| part.rule == Rule::declarator);
        let end = instance
            .map_or(interface.end() - usize::from(self.kinds[interface.end() - 1] == b';'), Construct::start);
        let (base, base_origin) =
            (self.record(interface, interface.start()), self.range(interface.start(), end));
        let written = &mut self.ast[specifier];
        (written.base, written.base_origin, written.origin) =
            (base, base_origin, written.origin.to(base_origin));
        let variable = self.uninitialized(specifier, instance, "an interface block");
        if instance.is_none() {
            self.ast[variable].origin = self.token(interface.start());
        }
        self.push(block, StmtKind::Declare(variable), self.origin(whole));
    }

    fn function(&mut self, whole: &Construct, specifier: SpecifierId, construct: &Construct, block: BlockId) {
        let Identifier { name, origin } = self.identifier(construct.start());
        let mut parameters = SmallVec::new();
        let mut body = None;
        for part in self.children(construct) {
            match part.rule {
                Rule::parameter if self.is_lone_void(part) => {}
                Rule::parameter => {
                    let mut parts = self.children(part);
                    let specifier = self.specifier(part.start(), &mut parts);
                    parameters.push(self.uninitialized(
                        specifier,
                        parts.take_if(Rule::declarator),
                        "a parameter",
                    ));
                }
                Rule::attributes => self.function_attributes(part),
                Rule::compound => body = Some(self.body(Some(part))),
                _ => {}
            }
        }
        let function = Function {
            name,
            origin,
            parameters,
            specifier: Some(specifier),
            inline: self.inline.take(),
            ..Function::default()
        };
        let function = self.ast.functions.insert(function);
        let stmt = self.push(block, StmtKind::Function(function), self.origin(whole));
        if let Some(body) = body {
            self.ast.set_body(function, body);
            if block != self.ast[self.unit].root {
                self.misplaced(
                    construct.start(),
                    "a function cannot be defined inside another: is a `}` missing above?",
                );
                self.nested_functions.push(stmt);
            }
        }
    }

    fn is_lone_void(&self, parameter: &Construct) -> bool {
        let at = parameter.start();
        self.values[at].meaning == Meaning::Type(Type::Void)
            && self.kinds[at - 1] == b'('
            && self.kind(at + 1) == b')'
    }
}
