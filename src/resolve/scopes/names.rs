//! Which declarations may share a name, and which of them a use sees.

use super::{Seen, Symbol, Walk};
use crate::ast::VarId;
use crate::builtins::BuiltinVariable;
use crate::source::{Name, Origin};
use crate::types::{Precision, Type};

impl Walk<'_, '_> {
    /// Adds a name to the innermost scope, unless that holds a rival.
    pub(super) fn declare(&mut self, name: Name, symbol: Symbol, origin: Origin) {
        if name.is_none() {
            return;
        }
        self.refuse_qualified(name, origin);
        let scopes = &self.cx.scopes;
        let rival = (scopes.chain(scopes.lookup(name)).map(|id| scopes[id]))
            .take_while(|entry| entry.depth == scopes.depth)
            .filter(|entry| entry.module == scopes.owner.0)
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
                self.cx.ast[second].redeclares = Some(first);
            }
            Some((.., first)) => return self.cx.faults.push(self.cx.redefinition(name, origin, first)),
        }
        self.cx.scopes.declare(name, symbol, origin);
    }

    /// A built-in may be declared again, and so may an array with no size, to give it one.
    fn may_redeclare(&self, first: VarId, second: VarId) -> bool {
        let ast = &*self.cx.ast;
        let outermost = |variable: VarId| {
            let of_type = ast[variable].specifier.and_then(|specifier| ast[specifier].dimensions.first());
            ast[variable].dimensions.first().or(of_type)
        };
        let is_unsized = outermost(first).is_some_and(|dimension| dimension.size.is_none());
        ast[second].builtin.is_some()
            || is_unsized && ast[first].initializer.is_none() && outermost(second).is_some()
    }

    /// Makes a variable stand for the built-in of its name, if the stage has one.
    pub(super) fn redeclare_builtin(&mut self, variable: VarId) -> bool {
        let (name, origin) = (self.cx.ast[variable].name, self.cx.ast[variable].origin);
        let Some(builtin) = self.available_builtin(name, origin).filter(|_| self.cx.scopes.depth == 0) else {
            return false;
        };
        let unit = self.cx.unit();
        self.cx.ast[variable].redeclares = self.cx.ast.find_builtin(unit, builtin);
        self.cx.ast[variable].builtin = Some(builtin);
        self.cx.ast[unit].builtins.push(variable);
        true
    }

    /// The innermost declaration of a name that is `wanted`.
    #[inline]
    pub(super) fn lookup(&self, name: Name, wanted: impl Fn(Symbol) -> bool) -> Seen {
        let scopes = &self.cx.scopes;
        let found = scopes.chain(scopes.lookup(name)).find(|id| wanted(scopes[*id].symbol));
        if self.has_modules && found.is_none_or(|id| scopes[id].depth == 0) {
            return self.unhidden(
                self.visible_entries(name).into_iter().filter(|id| wanted(scopes[*id].symbol)).collect(),
            );
        }
        found.map_or(Seen::Nothing(scopes.latest), Seen::Entry)
    }

    pub(super) fn lookup_callee(&self, name: Name) -> Seen {
        self.lookup(name, |symbol| !(self.separate_functions && symbol.is_value()))
    }

    pub(super) fn lookup_value(&mut self, name: Name, origin: Origin) -> Seen {
        let seen =
            self.lookup(name, |symbol| !(self.separate_functions && matches!(symbol, Symbol::Function(_))));
        let Seen::Nothing(_) = seen else { return seen };
        let builtin = self.available_builtin(name, origin).and_then(|builtin| self.use_builtin(builtin));
        builtin.map_or(seen, Seen::Builtin)
    }

    fn available_builtin(&self, name: Name, origin: Origin) -> Option<BuiltinVariable> {
        let text = self.cx.text(name);
        let builtin = BuiltinVariable::from_name(Some(text).filter(|text| text.starts_with("gl_"))?)?;
        builtin
            .availability(self.cx.ast[self.cx.unit()].stage)?
            .allows(&self.cx.language(origin))
            .then_some(builtin)
    }

    /// The unit's variable for a built-in, which its first use makes.
    fn use_builtin(&mut self, builtin: BuiltinVariable) -> Option<VarId> {
        let unit = self.cx.unit();
        self.cx.ast.find_builtin(unit, builtin).or_else(|| {
            let variable = self.cx.ast.builtin_variable(unit, builtin)?;
            if let Some(precision) = self.precisions.fallback {
                self.give_precision(variable, precision);
            }
            self.resolvers.variables.add_variable(variable);
            self.resolvers.types.add_builtin(self.cx, variable);
            Some(variable)
        })
    }

    fn give_precision(&mut self, builtin: VarId, precision: Precision) {
        let ty = self.cx.ast.type_of(builtin);
        if let Type::Struct(id) = self.cx.ast.types.innermost(ty) {
            self.cx.ast.types[id]
                .members
                .iter_mut()
                .for_each(|member| member.qualifiers.precision = Some(precision));
        } else if self.cx.has_precision(ty) {
            self.cx.ast[builtin].qualifiers.precision = Some(precision);
        }
    }
}
