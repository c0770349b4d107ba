//! The locations and components that inputs and outputs take.

use std::ops::Range;

use crate::ast::{Ast, VarId};
use crate::language::{LayoutKey, Stage};
use crate::source::{Name, Origin};
use crate::types::memory::location_components;
use crate::types::{QualifierFlags, Qualifiers, Scalar, Storage, Type, Types};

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
        let first = own.qualifiers.layout.get(LayoutKey::Location);
        let mut claim = |locations: Option<Range<u32>>, ty, qualifiers: &Qualifiers, name, origin| {
            let (Some(locations), element) = (locations, ast.types.innermost(ty)) else { return };
            claims.push(Claim {
                locations,
                components: component_bits(&ast.types, ty, qualifiers.layout.get(LayoutKey::Component)),
                index: qualifiers.layout.get(LayoutKey::Index).unwrap_or(0),
                scalar: element.scalar(),
                flags: own.qualifiers.flags | qualifiers.flags,
                name,
                origin,
            });
        };
        let (ty, members) = (ast.type_for_one_vertex(self.stage, variable), ast.block_members(variable));
        if members.iter().any(|member| member.qualifiers.layout.has(LayoutKey::Location)) {
            let stated =
                members.iter().map(|member| (member.ty, member.qualifiers.layout.get(LayoutKey::Location)));
            for (member, run) in members.iter().zip(member_locations(&ast.types, first, stated)) {
                claim(run, member.ty, &member.qualifiers, member.name, member.origin);
            }
        } else {
            let name = ast.types.block_of(ty).map_or(own.name, |id| ast.types[id].name);
            claim(
                first.map(|first| first..first.saturating_add(self.count(ast, variable))),
                ty,
                &own.qualifiers,
                name,
                own.origin,
            );
        }
    }
}

/// The locations of a block's members, from each one's type and its own `location`. One that has none follows
/// the member before it, or starts the block at `first`.
pub(crate) fn member_locations(
    types: &Types,
    first: Option<u32>,
    members: impl Iterator<Item = (Type, Option<u32>)>,
) -> impl Iterator<Item = Option<Range<u32>>> {
    members.scan(first, |next, (ty, own)| {
        let run = own.or(*next).map(|start| start..start.saturating_add(types.location_count(ty, false)));
        *next = run.as_ref().map(|run| run.end);
        Some(run)
    })
}

/// The components that each element of a `ty` takes, as bits. Those above the fourth are in a second location.
pub(crate) fn component_bits(types: &Types, ty: Type, component: Option<u32>) -> u32 {
    ((1 << location_components(types.innermost(ty))) - 1) << component.unwrap_or(0).min(3)
}
