//! Which output feeds which input.

use rustc_hash::FxHashMap;

use crate::ast::{Ast, UnitId, VarId};
use crate::language::{LayoutKey, Stage};
use crate::source::Name;
use crate::types::{Member, QualifierFlags, Storage, Type};

/// The outputs of `producer` that meet inputs of `consumer`, by location or else by name, as
/// (output, input). Built-ins are left out.
pub(crate) fn matched_varyings(ast: &Ast, producer: UnitId, consumer: UnitId) -> Vec<(VarId, VarId)> {
    let (mut by_slot, mut by_name) = (FxHashMap::default(), FxHashMap::default());
    for output in ast.declared_with(producer, Storage::Out) {
        by_slot.extend(ast.first_slot(output).map(|slot| (slot, output)));
        by_name.insert(ast.link_name(output), output);
    }
    let output_for = |input| {
        let named = || by_name.get(&ast.link_name(input)).copied();
        match ast.first_slot(input) {
            Some(slot) => {
                by_slot.get(&slot).copied().or_else(|| named().filter(|it| ast.first_slot(*it).is_none()))
            }
            None => named(),
        }
    };
    ast.declared_with(consumer, Storage::In).filter_map(|input| Some((output_for(input)?, input))).collect()
}

/// What makes two declarations in different units the same thing. Blocks have a name space for each storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkName {
    Variable(Name),
    /// With whether it is a storage block.
    Block(Name, bool),
}

impl Ast {
    pub fn link_name(&self, variable: VarId) -> LinkName {
        match self.types.block_of(self.type_of(variable)) {
            Some(id) => {
                LinkName::Block(self.types[id].name, self[variable].qualifiers.storage == Storage::Buffer)
            }
            None => LinkName::Variable(self[variable].name),
        }
    }

    /// Whether a declaration is the shader's own, and not that of a built-in variable or block.
    pub fn is_user_declared(&self, variable: VarId) -> bool {
        self[variable].builtin.is_none()
            && (self.intrinsics.is_empty() || !self.is_intrinsic_builtin(variable))
            && self.types.block_of(self.type_of(variable)).is_none_or(|id| !self.types[id].builtin)
    }

    fn is_intrinsic_builtin(&self, variable: VarId) -> bool {
        self.decorates_as_builtin(&self[variable].qualifiers.layout)
            || self
                .block_members(variable)
                .iter()
                .any(|member| self.decorates_as_builtin(&member.qualifiers.layout))
    }

    /// Whether the host binds it to a set and binding, and not by other means.
    pub fn takes_binding(&self, variable: VarId) -> bool {
        let unbound = [LayoutKey::PushConstant, LayoutKey::ShaderRecord, LayoutKey::DescriptorHeap];
        !unbound.into_iter().any(|key| self[variable].qualifiers.layout.has(key))
    }

    /// A unit's own globals of one storage, in order.
    pub fn declared_with(&self, unit: UnitId, storage: Storage) -> impl Iterator<Item = VarId> {
        self.globals(unit)
            .filter(move |it| self[*it].qualifiers.storage == storage && self.is_user_declared(*it))
    }

    /// The members of the block that a variable is, or is an array of.
    pub fn block_members(&self, variable: VarId) -> &[Member] {
        self.types.block_of(self.type_of(variable)).map_or(&[], |id| &self.types[id].members)
    }

    /// The location and component at which an input or output starts.
    pub fn first_slot(&self, variable: VarId) -> Option<(u32, u32)> {
        let own = &self[variable].qualifiers.layout;
        let first = self.block_members(variable).first().map_or(own, |member| &member.qualifiers.layout);
        let location = first.get(LayoutKey::Location).or(own.get(LayoutKey::Location))?;
        Some((location, first.get(LayoutKey::Component).unwrap_or(0)))
    }

    /// Whether an input or output belongs to a whole patch.
    pub fn is_patch(&self, variable: VarId) -> bool {
        let members = self.block_members(variable);
        self[variable].qualifiers.has(QualifierFlags::PATCH)
            || !members.is_empty()
                && members.iter().all(|member| member.qualifiers.has(QualifierFlags::PATCH))
    }

    /// The type of an input or output, without the dimension that has an element for each vertex.
    pub fn type_for_one_vertex(&self, stage: Stage, variable: VarId) -> Type {
        let (ty, is_arrayed) =
            (self.type_of(variable), self.is_per_vertex(variable, stage) && !self.is_patch(variable));
        self.types.as_array(ty).filter(|_| is_arrayed).map_or(ty, |(element, _)| element)
    }
}
