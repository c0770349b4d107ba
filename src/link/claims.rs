//! The locations and components that inputs and outputs take.

use std::ops::Range;

use crate::ast::{Ast, VarId};
use crate::language::{LayoutKey, Stage};
use crate::source::{Name, Origin};
use crate::types::memory::location_components;
use crate::types::{QualifierFlags, Qualifiers, Scalar, Storage, Type};

/// A run of locations, taken by one variable or one member of a block.
pub(crate) struct Claim {
    pub locations: Range<u32>,
    /// As bits, for the first location of each element and, above those, for the second of a wide one.
    components: u32,
    /// For a fragment output, its input to the blend equation.
    pub index: u32,
    pub scalar: Option<Scalar>,
    pub flags: QualifierFlags,
    pub name: Name,
    pub origin: Origin,
}

impl Claim {
    /// The components that it takes of one of its locations, as bits.
    pub fn components_at(&self, location: u32) -> u32 {
        let is_second = self.components > 0xf && (location - self.locations.start) % 2 == 1;
        if is_second { self.components >> 4 } else { self.components & 0xf }
    }
}

/// Whose rules count the locations.
#[derive(Clone, Copy)]
pub(crate) struct Counting {
    pub stage: Stage,
    pub vulkan: bool,
}

impl Counting {
    fn count_type(self, ast: &Ast, variable: VarId, ty: Type) -> u32 {
        let is_attribute = self.stage == Stage::Vertex && ast[variable].qualifiers.storage == Storage::In;
        ast.types.location_count(ty, is_attribute && !self.vulkan)
    }

    pub fn count(self, ast: &Ast, variable: VarId) -> u32 {
        self.count_type(ast, variable, ast.type_for_one_vertex(self.stage, variable))
    }

    /// Adds what a variable takes, which is nothing if it has no location.
    pub fn add_claims(self, ast: &Ast, variable: VarId, claims: &mut Vec<Claim>) {
        let own = &ast[variable];
        let mut next = own.qualifiers.layout.get(LayoutKey::Location);
        let mut claim = |ty, qualifiers: &Qualifiers, name, origin| {
            let Some(first) = qualifiers.layout.get(LayoutKey::Location).or(next) else { return };
            let end = first.saturating_add(self.count_type(ast, variable, ty));
            let element = ast.types.innermost(ty);
            let start = qualifiers.layout.get(LayoutKey::Component).unwrap_or(0).min(3);
            next = Some(end);
            claims.push(Claim {
                locations: first..end,
                components: ((1 << location_components(element)) - 1) << start,
                index: qualifiers.layout.get(LayoutKey::Index).unwrap_or(0),
                scalar: element.scalar(),
                flags: own.qualifiers.flags | qualifiers.flags,
                name,
                origin,
            });
        };
        let (ty, members) = (ast.type_for_one_vertex(self.stage, variable), ast.block_members(variable));
        if members.iter().any(|member| member.qualifiers.layout.has(LayoutKey::Location)) {
            members
                .iter()
                .for_each(|member| claim(member.ty, &member.qualifiers, member.name, member.origin));
        } else {
            let name = ast.types.block_of(ty).map_or(own.name, |id| ast.types[id].name);
            claim(ty, &own.qualifiers, name, own.origin);
        }
    }
}
