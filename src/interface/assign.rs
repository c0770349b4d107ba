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

use crate::ast::{Ast, UnitId, VarId, VariableFlags};
use crate::diagnostic::Reports;
use crate::language::{LayoutKey, Stage};
use crate::link::checks::{check_overlaps, types_agree};
use crate::link::claims::Counting;
use crate::link::matching::{LinkName, matched_varyings};
use crate::target::Target;
use crate::types::{Opaque, Storage, Type};

/// Gives a location, set and binding to whatever needs one for `target`, the same in every stage. A second
/// run changes only what has been declared since the first.
pub(crate) fn assign_slots(ast: &mut Ast, target: Target, reports: &mut Reports) {
    if target.is_glsl() {
        return;
    }
    let vulkan = target.is_vulkan();
    let mut producer = None;
    for unit in ast.unit_ids() {
        if ast[unit].stage == Stage::Vertex && !ast[unit].language.is_vulkan() {
            // OpenGL's GLSL lets attributes share a location, and SPIR-V does not.
            check_overlaps(ast, unit, Storage::In, vulkan, reports);
        }
        locate_varyings(ast, producer, Some(unit), vulkan);
        producer = Some(unit);
    }
    locate_varyings(ast, producer, None, vulkan);

    let uniforms: Vec<VarId> = uniforms(ast).collect();
    bind_resources(ast, &uniforms, vulkan);
    if !vulkan {
        locate_uniforms(ast, &uniforms);
    }
}

fn uniforms(ast: &Ast) -> impl Iterator<Item = VarId> {
    (ast.unit_ids().flat_map(|unit| ast.globals(unit)))
        .filter(|it| matches!(ast[*it].qualifiers.storage, Storage::Uniform | Storage::Buffer))
        .filter(|it| ast.is_user_declared(*it))
}

/// Whether slots must be assigned before optimising: the bindings that Vulkan adds decide which unused uniforms stay.
pub(crate) fn slots_come_first(ast: &Ast, target: Target) -> bool {
    let is_placed = |uniform: VarId| {
        let layout = &ast[uniform].qualifiers.layout;
        layout.has(LayoutKey::PushConstant) || layout.has(LayoutKey::Binding)
    };
    target.is_vulkan() && !uniforms(ast).all(is_placed)
}

/// [`assign_slots`] for an optimised tree, which gets the slots of the `linked` one that it was made from.
pub(crate) fn assign_slots_as_in(ast: &mut Ast, linked: &Ast, target: Target, reports: &mut Reports) {
    if target.is_glsl() {
        return;
    }
    let mut whole = linked.clone();
    assign_slots(&mut whole, target, reports);
    for variable in whole.unit_ids().flat_map(|unit| whole.globals(unit)) {
        let assigned = &whole[variable];
        // An output that nothing reads may have become private.
        if let Some(kept) =
            ast.variables.get_mut(variable).filter(|kept| kept.qualifiers.storage.is_interface())
        {
            kept.qualifiers.layout.clone_from(&assigned.qualifiers.layout);
            kept.flags |=
                assigned.flags & (VariableFlags::ASSIGNED_LOCATION | VariableFlags::ASSIGNED_BINDING);
        }
    }
}

/// Hands out runs of numbers in rising order, around those that are taken.
#[derive(Default)]
struct Slots {
    taken: Vec<Range<u32>>,
    next: u32,
    is_sorted: bool,
}

impl Slots {
    fn reserve(&mut self, first: u32, count: u32) {
        self.taken.push(first..first.saturating_add(count));
    }

    fn take(&mut self, count: u32) -> u32 {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.taken.sort_by_key(|run| std::cmp::Reverse(run.start));
        }
        while let Some(run) = self.taken.pop_if(|run| run.start < self.next.saturating_add(count)) {
            self.next = self.next.max(run.end);
        }
        let first = self.next;
        self.next = first.saturating_add(count);
        first
    }
}

fn set_location(ast: &mut Ast, variable: VarId, location: u32) {
    ast[variable].qualifiers.layout.set(LayoutKey::Location, location);
    ast[variable].flags |= VariableFlags::ASSIGNED_LOCATION;
}

/// The interface between two stages, or between a stage and what lies outside the program.
fn locate_varyings(ast: &mut Ast, producer: Option<UnitId>, consumer: Option<UnitId>, vulkan: bool) {
    let side = |unit: Option<UnitId>, storage| {
        let ast = &*ast;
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
    let mut slots =
        Slots { taken: claims.into_iter().map(|claim| claim.locations).collect(), ..Slots::default() };
    let pairs = producer.zip(consumer).map(|(producer, consumer)| matched_varyings(ast, producer, consumer));
    let partners: FxHashMap<_, _> =
        pairs.into_iter().flatten().flat_map(|(output, input)| [(output, input), (input, output)]).collect();
    for (variable, counting) in varyings {
        if ast.first_slot(variable).is_none() {
            let shared = partners.get(&variable).and_then(|partner| ast.first_slot(*partner));
            let (location, component) =
                shared.unwrap_or_else(|| (slots.take(counting.count(ast, variable)), 0));
            set_location(ast, variable, location);
            if component > 0 {
                ast[variable].qualifiers.layout.set(LayoutKey::Component, component);
            }
        }
    }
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
        _ if qualifiers.layout.has(LayoutKey::PushConstant) => return None,
        Type::Opaque(Opaque::AtomicCounter) => return None,
        Type::Opaque(Opaque::Image(_)) => Space::ImageUnits,
        Type::Opaque(_) => Space::TextureUnits,
        _ if qualifiers.storage == Storage::Buffer => Space::StorageBuffers,
        _ => ast.types.block_of(ty).map(|_| Space::UniformBuffers)?,
    };
    if vulkan {
        return Some((Space::Set(qualifiers.layout.get(LayoutKey::Set).unwrap_or(0)), 1));
    }
    let arrays = std::iter::successors(Some(ty), |ty| ast.types.element(*ty)).filter(|ty| ty.is_array());
    Some((space, arrays.fold(1, |count: u32, ty| count.saturating_mul(ast.types.length(ty).unwrap_or(1)))))
}

fn bind_resources(ast: &mut Ast, uniforms: &[VarId], vulkan: bool) {
    let is_opengl_source = ast.units.iter().any(|unit| !unit.language.is_vulkan());
    let mut spaces: FxHashMap<Space, Slots> = FxHashMap::default();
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
        match layout
            .get(LayoutKey::Binding)
            .filter(|binding| written.insert((space, *binding)) || !must_be_free)
        {
            Some(binding) => {
                spaces.entry(space).or_default().reserve(binding, count);
                bound.entry((ast.link_name(variable), space)).or_insert(variable);
            }
            None => waiting.push((variable, space, count)),
        }
        if let Space::Set(set) = space {
            ast[variable].qualifiers.layout.inherit(LayoutKey::Set, set);
        }
    }
    for (variable, space, count) in waiting {
        let first = *bound.entry((ast.link_name(variable), space)).or_insert(variable);
        let is_same = first != variable && types_agree(ast, ast.type_of(first), ast.type_of(variable));
        let shared = ast[first].qualifiers.layout.get(LayoutKey::Binding).filter(|_| is_same);
        let binding = shared.unwrap_or_else(|| spaces.entry(space).or_default().take(count));
        if ast[variable].qualifiers.layout.get(LayoutKey::Binding) != Some(binding) {
            ast[variable].qualifiers.layout.set(LayoutKey::Binding, binding);
            ast[variable].flags |= VariableFlags::ASSIGNED_BINDING;
        }
    }
    if vulkan {
        bind_loose_uniforms(ast, uniforms, spaces.entry(Space::Set(0)).or_default());
    }
}

/// Vulkan takes plain uniforms in one block, which is made later. Each gets the binding that it will have.
fn bind_loose_uniforms(ast: &mut Ast, uniforms: &[VarId], slots: &mut Slots) {
    let mut binding = None;
    for &variable in uniforms {
        let ty = ast.type_of(variable);
        let is_data = |ty: Type| ty.scalar().is_some() || matches!(ty, Type::Subroutine(_));
        if ast.types.block_of(ty).is_none() && ast.types.contains(ty, &is_data) {
            let written = ast[variable].qualifiers.layout.get(LayoutKey::Binding);
            let binding = *binding.get_or_insert_with(|| written.unwrap_or_else(|| slots.take(1)));
            ast[variable].qualifiers.layout.set(LayoutKey::Binding, binding);
            ast[variable].flags |= VariableFlags::ASSIGNED_BINDING;
        }
    }
}

/// OpenGL finds the plain uniforms of a SPIR-V module by location alone.
fn locate_uniforms(ast: &mut Ast, uniforms: &[VarId]) {
    let is_plain = |variable: &VarId| {
        let ty = ast.type_of(*variable);
        ast.types.block_of(ty).is_none()
            && !matches!(ast.types.innermost(ty), Type::Opaque(Opaque::AtomicCounter) | Type::Subroutine(_))
    };
    let plain: Vec<VarId> = uniforms.iter().copied().filter(is_plain).collect();
    let count = |ast: &Ast, variable| ast.types.uniform_location_count(ast.type_of(variable));
    let (mut slots, mut located) = (Slots::default(), FxHashMap::default());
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
            set_location(ast, variable, location);
        }
    }
}
