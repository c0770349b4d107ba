//! Locations, sets and bindings that the source left out.
//!
//! ```glsl
//! out vec3 normal;  uniform sampler2D albedo;                                            // before
//! layout(location = 0) out vec3 normal;  layout(set = 0, binding = 0) uniform sampler2D albedo;   // after
//! ```
//!
//! Each declaration takes the lowest free slot after the one before it. That happens before anything is
//! pruned, so variants that declare the same things agree, whatever they use.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::difference::types_agree;
use super::locations::Counting;
use super::matching::{LinkName, matched_varyings};
use crate::ast::{Ast, UnitId, VarId, VariableFlags};
use crate::diagnostic::Report;
use crate::language::LayoutKey;
use crate::support::Order;
use crate::target::{Ability, BindingBase, BindingKind, Target};
use crate::types::{Layout, Opaque, Storage, Type};

/// The numbers that a target needs and the source left out, the same in every stage.
#[derive(Default)]
pub(crate) struct Interface {
    /// The added keys of each variable, and which of them were chosen here.
    added: FxHashMap<VarId, (Layout, VariableFlags)>,
    /// The error for numbers that the caller cannot know of. It waits, since a refusal of the code matters more.
    pub unsafe_choice: Option<Report>,
}

impl Interface {
    /// For a tree that an earlier interface was applied to, it numbers only what has been declared since.
    pub fn new(ast: &Ast, target: Target, bases: &[BindingBase]) -> Interface {
        let mut interface = Interface::default();
        if !target.lacks(Ability::UnnumberedInterface) {
            return interface;
        }
        let (vulkan, mut producer) = (target.is_vulkan(), None);
        for unit in ast.unit_ids() {
            interface.locate_varyings(ast, producer, Some(unit), vulkan);
            producer = Some(unit);
        }
        interface.locate_varyings(ast, producer, None, vulkan);
        let uniforms: Vec<VarId> = (ast.unit_ids().flat_map(|unit| ast.globals(unit)))
            .filter(|it| matches!(ast[*it].qualifiers.storage, Storage::Uniform | Storage::Buffer))
            .filter(|it| ast.is_user_declared(*it))
            .collect();
        interface.bind_resources(ast, &uniforms, vulkan, bases);
        if !vulkan {
            interface.locate_uniforms(ast, &uniforms);
        }
        interface
    }

    /// Writes the numbers on what is left of the program. An output that nothing reads may have become private.
    pub fn apply(&self, ast: &mut Ast) {
        for (variable, (keys, flags)) in &self.added {
            if let Some(kept) =
                ast.variables.get_mut(*variable).filter(|it| it.qualifiers.storage.is_interface())
            {
                keys.iter().for_each(|(key, value)| kept.qualifiers.layout.set(key, value));
                kept.flags |= *flags;
            }
        }
    }

    pub(super) fn flags(&self, variable: VarId) -> VariableFlags {
        self.added.get(&variable).map_or(VariableFlags::empty(), |added| added.1)
    }

    fn get(&self, ast: &Ast, variable: VarId, key: LayoutKey) -> Option<u32> {
        self.added
            .get(&variable)
            .and_then(|added| added.0.get(key))
            .or(ast[variable].qualifiers.layout.get(key))
    }

    fn set(&mut self, variable: VarId, key: LayoutKey, value: u32) {
        let (keys, flags) = self.added.entry(variable).or_default();
        keys.set(key, value);
        *flags |= match key {
            LayoutKey::Location => VariableFlags::ASSIGNED_LOCATION,
            LayoutKey::Binding => VariableFlags::ASSIGNED_BINDING,
            _ => VariableFlags::empty(),
        };
    }

    fn first_slot(&self, ast: &Ast, variable: VarId) -> Option<(u32, u32)> {
        let get = |key| self.get(ast, variable, key);
        ast.first_slot(variable)
            .or_else(|| Some((get(LayoutKey::Location)?, get(LayoutKey::Component).unwrap_or(0))))
    }
}

/// Hands out runs of numbers in rising order, around those that are taken.
#[derive(Default)]
struct Allocator {
    taken: Vec<Range<u32>>,
    next: u32,
    is_sorted: bool,
}

impl Allocator {
    fn reserve(&mut self, first: u32, count: u32) {
        self.taken.push(first..first.saturating_add(count));
    }

    fn take(&mut self, count: u32) -> u32 {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.taken.order_by_key(|run| std::cmp::Reverse(run.start));
        }
        while let Some(run) = self.taken.pop_if(|run| run.start < self.next.saturating_add(count)) {
            self.next = self.next.max(run.end);
        }
        let first = self.next;
        self.next = first.saturating_add(count);
        first
    }
}

impl Interface {
    /// The interface between two stages, or between a stage and what lies outside the program.
    fn locate_varyings(
        &mut self,
        ast: &Ast,
        producer: Option<UnitId>,
        consumer: Option<UnitId>,
        vulkan: bool,
    ) {
        let side = |unit: Option<UnitId>, storage| {
            unit.into_iter().flat_map(move |unit| {
                let counting = Counting { stage: ast[unit].stage, vulkan };
                ast.declared_with(unit, storage).map(move |variable| (variable, counting))
            })
        };
        let varyings = || side(producer, Storage::Out).chain(side(consumer, Storage::In));
        if varyings().all(|(variable, _)| ast.first_slot(variable).is_some()) {
            return;
        }
        let varyings: Vec<_> = varyings().collect();
        let mut claims = Vec::new();
        varyings.iter().for_each(|(variable, counting)| counting.add_claims(ast, *variable, &mut claims));
        let mut slots = Allocator {
            taken: claims.into_iter().map(|claim| claim.locations).collect(),
            ..Allocator::default()
        };
        let pairs =
            producer.zip(consumer).map(|(producer, consumer)| matched_varyings(ast, producer, consumer));
        let partners: FxHashMap<_, _> = pairs
            .into_iter()
            .flatten()
            .flat_map(|(output, input)| [(output, input), (input, output)])
            .collect();
        for (variable, counting) in varyings {
            if ast.first_slot(variable).is_none() {
                let shared = partners.get(&variable).and_then(|partner| self.first_slot(ast, *partner));
                let (location, component) =
                    shared.unwrap_or_else(|| (slots.take(counting.count(ast, variable)), 0));
                self.set(variable, LayoutKey::Location, location);
                if component > 0 {
                    self.set(variable, LayoutKey::Component, component);
                }
            }
        }
    }
}

fn binding_base(ast: &Ast, variable: VarId, bases: &[BindingBase]) -> u32 {
    let kind = match ast.types.innermost(ast.type_of(variable)) {
        _ if bases.is_empty() => return 0,
        Type::Opaque(Opaque::Texture(_)) => BindingKind::Texture,
        Type::Opaque(Opaque::SamplerState { .. }) => BindingKind::Sampler,
        Type::Opaque(Opaque::Image(_)) => BindingKind::Image,
        Type::Opaque(_) => return 0,
        _ if ast[variable].qualifiers.storage == Storage::Buffer => BindingKind::StorageBuffer,
        _ => BindingKind::UniformBuffer,
    };
    let home = ast[variable].declaration.and_then(|stmt| ast[stmt].parent);
    let stage = ast.units.iter().find(|unit| Some(unit.root) == home).map(|unit| unit.stage);
    bases
        .iter()
        .rfind(|it| it.kind == kind && (it.stage.is_none() || it.stage == stage))
        .map_or(0, |it| it.base)
}

/// A range of binding numbers: one of Vulkan's sets, or one of OpenGL's kinds of binding point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Set(u32),
    UniformBuffers,
    StorageBuffers,
    TextureUnits,
    ImageUnits,
}

/// Where a resource is bound and how many numbers it takes there. Plain uniforms, push constants and atomic
/// counters have no such place.
fn binding_space(ast: &Ast, variable: VarId, vulkan: bool) -> Option<(Space, u32)> {
    let (ty, qualifiers) = (ast.type_of(variable), &ast[variable].qualifiers);
    let space = match ast.types.innermost(ty) {
        _ if !ast.takes_binding(variable) => return None,
        Type::Opaque(Opaque::AtomicCounter) => return None,
        Type::Opaque(Opaque::Image(_)) => Space::ImageUnits,
        Type::Opaque(_) | Type::Generic(..) => Space::TextureUnits,
        _ if qualifiers.storage == Storage::Buffer => Space::StorageBuffers,
        _ => ast.types.block_of(ty).map(|_| Space::UniformBuffers)?,
    };
    if vulkan {
        return Some((Space::Set(qualifiers.layout.get(LayoutKey::Set).unwrap_or(0)), 1));
    }
    let arrays = std::iter::successors(Some(ty), |ty| ast.types.element(*ty)).filter(|ty| ty.is_array());
    Some((space, arrays.fold(1, |count: u32, ty| count.saturating_mul(ast.types.length(ty).unwrap_or(1)))))
}

impl Interface {
    fn bind_resources(&mut self, ast: &Ast, uniforms: &[VarId], vulkan: bool, bases: &[BindingBase]) {
        let is_opengl_source = ast.units.iter().any(|unit| !unit.language.is_vulkan());
        let mut spaces: FxHashMap<Space, Allocator> = FxHashMap::default();
        let mut bound: FxHashMap<(LinkName, Space), VarId> = FxHashMap::default();
        let mut written = FxHashSet::default();
        let mut waiting = Vec::new();
        for &variable in uniforms {
            let layout = &ast[variable].qualifiers.layout;
            let Some((space, count)) = binding_space(ast, variable, vulkan) else {
                let is_assigned = ast[variable].flags.contains(VariableFlags::ASSIGNED_BINDING);
                if let Some(binding) = layout.get(LayoutKey::Binding).filter(|_| is_assigned) {
                    spaces.entry(Space::Set(0)).or_default().reserve(binding, 1);
                }
                continue;
            };
            // OpenGL numbers each kind of resource apart, so in one set a number may already be another's.
            let must_be_free = vulkan && is_opengl_source && !layout.has(LayoutKey::Set);
            let base = binding_base(ast, variable, bases);
            match layout
                .get(LayoutKey::Binding)
                .map(|binding| binding.saturating_add(base))
                .filter(|binding| written.insert((space, *binding)) || !must_be_free)
            {
                Some(binding) => {
                    if base > 0 {
                        self.added.entry(variable).or_default().0.set(LayoutKey::Binding, binding);
                    }
                    spaces.entry(space).or_default().reserve(binding, count);
                    bound.entry((ast.link_name(variable), space)).or_insert(variable);
                }
                None => waiting.push((variable, space, count)),
            }
            if matches!(space, Space::Set(_)) && !layout.has(LayoutKey::Set) {
                self.set(variable, LayoutKey::Set, 0);
            }
        }
        for (variable, space, count) in waiting {
            let first = *bound.entry((ast.link_name(variable), space)).or_insert(variable);
            let is_same = first != variable && types_agree(ast, ast.type_of(first), ast.type_of(variable));
            let shared = self.get(ast, first, LayoutKey::Binding).filter(|_| is_same);
            let binding = shared.unwrap_or_else(|| match bases {
                [] => spaces.entry(space).or_default().take(count),
                _ => (binding_base(ast, variable, bases)..=u32::MAX)
                    .find(|it| written.insert((space, *it)))
                    .unwrap_or(0),
            });
            if ast[variable].qualifiers.layout.get(LayoutKey::Binding) != Some(binding) {
                self.set(variable, LayoutKey::Binding, binding);
            }
        }
        if vulkan {
            self.bind_loose_uniforms(ast, uniforms, spaces.entry(Space::Set(0)).or_default());
        }
    }

    /// Vulkan takes plain uniforms in one block, which is made later. Each gets the binding that it will have.
    fn bind_loose_uniforms(&mut self, ast: &Ast, uniforms: &[VarId], slots: &mut Allocator) {
        let mut binding = None;
        for &variable in uniforms {
            let ty = ast.type_of(variable);
            let is_data = |ty: Type| ty.scalar().is_some() || matches!(ty, Type::Subroutine(_));
            if ast.types.block_of(ty).is_none() && ast.types.contains(ty, &is_data) {
                let written = ast[variable].qualifiers.layout.get(LayoutKey::Binding);
                let binding = *binding.get_or_insert_with(|| written.unwrap_or_else(|| slots.take(1)));
                self.set(variable, LayoutKey::Binding, binding);
            }
        }
    }

    /// OpenGL finds the plain uniforms of a SPIR-V module by location alone.
    fn locate_uniforms(&mut self, ast: &Ast, uniforms: &[VarId]) {
        let is_plain = |variable: &VarId| {
            let ty = ast.type_of(*variable);
            ast.types.block_of(ty).is_none()
                && !matches!(
                    ast.types.innermost(ty),
                    Type::Opaque(Opaque::AtomicCounter) | Type::Subroutine(_)
                )
        };
        let plain: Vec<VarId> = uniforms.iter().copied().filter(is_plain).collect();
        let count = |ast: &Ast, variable| ast.types.uniform_location_count(ast.type_of(variable));
        let (mut slots, mut located) = (Allocator::default(), FxHashMap::default());
        for &variable in &plain {
            if let Some(location) = ast[variable].qualifiers.layout.get(LayoutKey::Location) {
                slots.reserve(location, count(ast, variable));
                located.insert(ast[variable].name, location);
            }
        }
        for variable in plain {
            if !ast[variable].qualifiers.layout.has(LayoutKey::Location) {
                let location = if ast[variable].flags.contains(VariableFlags::OWN_NAME) {
                    slots.take(count(ast, variable))
                } else {
                    *located.entry(ast[variable].name).or_insert_with(|| slots.take(count(ast, variable)))
                };
                self.set(variable, LayoutKey::Location, location);
            }
        }
    }
}
