//! The type that starts a declaration: built in, named, or a struct or block that is defined on the spot.

use super::TypeResolver;
use super::qualifiers::written_qualifiers;
use crate::ast::{Ast, BaseType, Dimension, Identifier, RecordId, SpecifierId};
use crate::builtins;
use crate::resolve::context::{Context, Extent};
use crate::resolve::leftovers::{Wanted, unknown_name};
use crate::resolve::resolver::{Fact, Stop};
use crate::resolve::scopes::Symbol;
use crate::types::{Member, Type};

impl TypeResolver {
    pub(super) fn settle_specifier(&self, cx: &mut Context<'_>, id: SpecifierId) -> Result<(), Stop> {
        cx.ast[id].qualifiers = written_qualifiers(cx, id)?;
        let base = match cx.ast[id].base {
            BaseType::None => Type::Void,
            BaseType::Builtin(ty) => ty,
            BaseType::Generic(expr) => cx.ast[expr].ty.ok_or(Stop::Wait(Fact::Expr(expr)))?,
            BaseType::Named(name) => {
                self.named_type(cx, id, Identifier { name, origin: cx.ast[id].base_origin })?
            }
            BaseType::Record(record) => Type::Struct(cx.ast[record].id.ok_or(Stop::Silent)?),
        };
        if let Type::Struct(definition) = base {
            cx.need_members(definition)?;
        }
        if let (BaseType::Record(record), Type::Struct(definition)) = (cx.ast[id].base, base)
            && cx.ast[record].is_block
        {
            cx.ast.types[definition].block = Some(cx.ast[id].qualifiers.clone());
        }
        cx.ast[id].ty = Some(with_dimensions(cx, base, &cx.ast[id].dimensions.clone())?);
        cx.agenda.wake(Fact::Specifier(id));
        Ok(())
    }

    /// A type of the user's, or else a built-in struct such as `gl_LightSourceParameters`.
    fn named_type(
        &self,
        cx: &mut Context<'_>,
        specifier: SpecifierId,
        named: Identifier,
    ) -> Result<Type, Stop> {
        let seen = self.type_names[&specifier];
        if let Some(ty) = cx.scopes.symbol(seen).and_then(Symbol::as_type) {
            return Ok(ty);
        }
        let (text, language) = (cx.text(named.name).to_owned(), cx.language(named.origin));
        let Ast { types, names, .. } = &mut *cx.ast;
        builtins::struct_named(&text, &language, types, names)
            .ok_or_else(|| unknown_name(cx, named, seen, Wanted::Type).into())
    }

    /// Gives a struct or block its members, once they all have types.
    pub(super) fn settle_record(&mut self, cx: &mut Context<'_>, record: RecordId) -> Result<(), Stop> {
        let id = cx.ast[record].id.ok_or(Stop::Silent)?;
        // From the last, which is likeliest to settle last, so that a long struct is not read once a member.
        let members = cx.ast[record].members.iter().rev().map(|member| {
            let variable = &cx.ast[*member];
            let qualifiers = variable.qualifiers.clone();
            Ok(Member {
                name: variable.name,
                ty: cx.need_type(*member)?,
                qualifiers,
                origin: variable.origin,
            })
        });
        let mut members = members.collect::<Result<Vec<Member>, Stop>>()?;
        members.reverse();
        cx.trace(cx.ast[record].origin, |_| format!("{} members", members.len()));
        if members.is_empty() {
            return Err(Stop::Silent);
        }
        let inner = members.iter().map(|member| self.extent(cx, member.ty));
        let extent = inner.fold(Extent { depth: 1, members: 0 }, |outer, inner| Extent {
            depth: outer.depth.max(inner.depth + 1),
            members: outer.members + inner.members + 1,
        });
        cx.require_within_limits(extent, cx.ast[record].origin)?;
        self.extents.insert(id, extent);
        cx.ast.types[id].members = members;
        cx.agenda.wake(Fact::Struct(id));
        Ok(())
    }

    fn extent(&self, cx: &Context<'_>, ty: Type) -> Extent {
        let element = match cx.ast.types.innermost(ty) {
            Type::Struct(id) => self.extents.get(&id).copied().unwrap_or_default(),
            _ => Extent::default(),
        };
        Extent { depth: element.depth + cx.ast.types.dimensions(ty).count(), ..element }
    }
}

/// An array of `element`, with the first of `dimensions` outermost.
pub(super) fn with_dimensions(
    cx: &mut Context<'_>,
    element: Type,
    dimensions: &[Dimension],
) -> Result<Type, Stop> {
    if let Some(last) = dimensions.last() {
        cx.require_within_limits(Extent { depth: dimensions.len(), members: 0 }, last.origin)?;
    }
    dimensions.iter().rev().try_fold(element, |element, dimension| {
        let size = cx.array_size(dimension.size)?;
        Ok(cx.ast.types.array(element, size))
    })
}
