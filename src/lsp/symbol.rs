//! What each name in the text stands for.

use std::sync::Arc;

use super::analysis::{Analysis, Cursor, MacroText};
use crate::ast::{Ast, BaseType, ExprKind, FnId, VarId};
use crate::language::Stage;
use crate::source::{Name, Origin, Span};
use crate::types::{Storage, StructId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Variable(VarId),
    Member(StructId, u32),
    Function(FnId),
    /// A struct or an interface block.
    Struct(StructId),
}

/// What makes two symbols one, in different stages and in different shaders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Identity {
    /// The file and the offset of its name in its first declaration.
    Declared(Arc<str>, u32),
    /// Something that stages match by name, with the name of its block if it is a member of one.
    Interface { block: String, name: String },
}

impl Symbol {
    pub fn name(self, ast: &Ast) -> Name {
        self.declared_as(ast).0
    }

    /// Its name's token, in the definition where there is one. It is `NONE` for a built-in.
    pub fn origin(self, ast: &Ast) -> Origin {
        self.declared_as(ast).1
    }

    fn declared_as(self, ast: &Ast) -> (Name, Origin) {
        match self {
            Symbol::Variable(variable) => {
                let first = &ast[first_declaration(ast, variable)];
                (first.name, first.origin)
            }
            Symbol::Member(id, index) => {
                let member = &ast.types[id].members[index as usize];
                (member.name, member.origin)
            }
            Symbol::Function(function) => {
                let first = ast[function].redeclares.unwrap_or(function);
                let best = &ast[ast[function]
                    .definition
                    .or(ast[first].definition)
                    .unwrap_or(if ast[function].body.is_some() { function } else { first })];
                (best.name, best.origin)
            }
            Symbol::Struct(id) => (ast.types[id].name, ast.types[id].origin),
        }
    }
}

fn first_declaration(ast: &Ast, variable: VarId) -> VarId {
    std::iter::successors(Some(variable), |later| ast[*later].redeclares).last().unwrap_or(variable)
}

/// The struct or block that a value of type `ty` has the members of.
pub(super) fn struct_of(ty: Type) -> Option<StructId> {
    match ty {
        Type::Struct(id) | Type::Reference(id) => Some(id),
        _ => None,
    }
}

impl Analysis {
    /// Each token that spells a symbol's name, in declarations and in uses.
    pub fn occurrences(&self) -> impl Iterator<Item = (u32, Symbol)> {
        let ast = &self.ast;
        let named_type = move |ty: Option<Type>| struct_of(ast.types.innermost(ty?)).map(Symbol::Struct);
        let uses = ast.exprs.values().filter_map(move |expr| match expr.kind {
            ExprKind::Variable(variable) => Some((expr.origin.last, Symbol::Variable(variable))),
            ExprKind::Field(index) => {
                Some((expr.origin.last, Symbol::Member(struct_of(ast.ty(expr.operands[0]))?, index)))
            }
            ExprKind::Call(function) => Some((expr.origin.first, Symbol::Function(function))),
            ExprKind::Construct(ty) => Some((expr.origin.first, named_type(Some(ty))?)),
            _ => None,
        });
        let types = ast.specifiers.values().filter(|specifier| matches!(specifier.base, BaseType::Named(_)));
        let types =
            types.filter_map(move |specifier| Some((specifier.base_origin.first, named_type(specifier.ty)?)));
        let requalified = ast.specifiers.values().flat_map(|specifier| {
            let pairs = specifier.requalified.iter().zip(&specifier.requalified_variables);
            pairs.filter_map(|(name, variable)| Some((name.origin.first, Symbol::Variable((*variable)?))))
        });
        let records =
            ast.records.values().filter_map(|record| Some((record, record.id?))).flat_map(|(record, id)| {
                let members = (0..).zip(&ast.types[id].members);
                let members =
                    members.map(move |(index, member)| (member.origin.first, Symbol::Member(id, index)));
                members.chain([(record.origin.first, Symbol::Struct(id))])
            });
        let declared =
            ast.variables.iter().filter(|(_, variable)| variable.declaration.is_some()).map(|(id, _)| id);
        let parameters = ast.functions.values().flat_map(|function| function.parameters.iter().copied());
        let variables = declared.chain(parameters).map(|id| (ast[id].origin.first, Symbol::Variable(id)));
        let functions =
            ast.functions.iter().map(|(id, function)| (function.origin.first, Symbol::Function(id)));
        // The resolver's own nodes borrow the places of others, and a pasted name is spelled nowhere.
        (records.chain(variables).chain(functions).chain(uses).chain(types).chain(requalified))
            .filter(|(token, symbol)| *token != 0 && self.spelling(*token) == &ast.names[symbol.name(ast)])
    }

    /// `None` for what the user has not declared.
    pub fn identity(&self, symbol: Symbol) -> Option<Identity> {
        let ast = &self.ast;
        let (name, origin) = symbol.declared_as(ast);
        let interface = |block: Name| Identity::Interface {
            block: ast.names[block].into(),
            name: ast.names[name].into(),
        };
        match symbol {
            _ if ast.names[name].starts_with("gl_") => None,
            Symbol::Member(id, _) if ast.types[id].builtin => None,
            Symbol::Variable(variable) if self.is_matched_by_name(variable) => Some(interface(Name::NONE)),
            Symbol::Member(id, _) if ast.types[id].block.is_some() => Some(interface(ast.types[id].name)),
            Symbol::Struct(id) if ast.types[id].block.is_some() => Some(interface(name)),
            _ if origin.is_none() => None,
            _ => {
                // An override and its `virtual` are renamed together.
                let modules = ast.units.iter().filter_map(|unit| unit.modules.as_ref());
                let origin = modules.flat_map(|modules| modules.replaced_by(origin)).last().unwrap_or(origin);
                let Span { file, start, .. } = self.span(origin.first);
                Some(Identity::Declared(ast.sources.file(file).name.clone(), start))
            }
        }
    }

    fn is_matched_by_name(&self, variable: VarId) -> bool {
        let ast = &self.ast;
        let (storage, position) = (ast[variable].qualifiers.storage, ast[variable].origin.first);
        let in_fragment =
            || ast.units.iter().any(|unit| unit.stage == Stage::Fragment && unit.origin.contains(position));
        storage.is_interface()
            && ast.types.block_of(ast.type_of(variable)).is_none()
            && !(storage == Storage::Out && in_fragment())
    }
}

impl Cursor {
    /// The symbol whose name the cursor is on.
    pub fn symbol(&self) -> Option<Symbol> {
        self.analysis
            .occurrences()
            .find(|(token, _)| self.is_at(self.analysis.span(*token)))
            .map(|found| found.1)
    }

    /// The `#define`s of the word that the cursor is on.
    pub fn macros(&self) -> impl Iterator<Item = MacroText<'_>> {
        let is_named =
            |name: Span| !self.word.is_empty() && self.analysis.ast.sources.text(name) == self.word();
        self.analysis.macros().filter(move |found| is_named(found.name))
    }
}
