//! Numbers again the varyings that we numbered, where they reach past the sixteen locations that WebGPU has.
//!
//! ```glsl
//! layout(location = 16) out vec2 uv;   layout(location = 17) out float fog;                  // before
//! layout(location = 0) out vec2 uv;    layout(location = 0, component = 2) out float fog;    // after
//! ```
//!
//! Those that nothing reads go first. Small ones share a location only if that is still not enough.

use crate::interface::matching::matched_varyings;
use crate::lower::prelude::*;
use crate::support::Order;

/// Built-in inputs such as `gl_FrontFacing` count against the limit too.
const LOCATIONS: u32 = 16;
const SHARE_ABOVE: u32 = LOCATIONS - 2;

pub(crate) fn pack_varyings(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let (producer, consumer) = (UnitId(0), UnitId(1));
    if ast.units.len() != 2
        || ast[consumer].stage != Stage::Fragment
        || ast[producer].stage != Stage::Vertex
        || to.options.separable
    {
        return Changes::empty();
    }
    let count = |ast: &Ast, variable: VarId| ast.types.location_count(ast.type_of(variable), false);
    let outputs: Vec<VarId> = ast.declared_with(producer, Storage::Out).collect();
    let end =
        |output: &VarId| ast.first_slot(*output).map_or(0, |slot| slot.0.saturating_add(count(ast, *output)));
    let is_ours = |it: VarId| ast[it].flags.contains(VariableFlags::ASSIGNED_LOCATION);
    if outputs.iter().map(end).max() <= Some(SHARE_ABOVE)
        || !outputs.iter().copied().chain(ast.declared_with(consumer, Storage::In)).all(is_ours)
    {
        return Changes::empty();
    }
    let mut pairs = matched_varyings(ast, producer, consumer);
    pairs.retain(|(_, input)| !ast[*input].uses.is_empty());
    for output in outputs.into_iter().filter(|output| pairs.iter().all(|pair| pair.0 != *output)) {
        make_private(ast, output);
    }
    for input in
        ast.declared_with(consumer, Storage::In).filter(|it| ast[*it].uses.is_empty()).collect::<Vec<VarId>>()
    {
        remove_global(ast, consumer, input);
    }
    let shares = pairs.iter().fold(0u32, |sum, pair| sum.saturating_add(count(ast, pair.0))) > SHARE_ABOVE;
    if shares {
        pairs.order_by_key(|pair| std::cmp::Reverse(ast.type_of(pair.0).width().unwrap_or(4)));
    }
    // Each location that has room, with its kind and the components that are taken.
    let (mut open, mut next): (Vec<(u32, _, u8)>, u32) = (Vec::new(), 0);
    for (output, input) in pairs {
        let ty = ast.type_of(output);
        let kind = (
            ty.scalar(),
            ast[input].qualifiers.flags & (QualifierFlags::INTERPOLATION | QualifierFlags::AUXILIARY),
        );
        let width = ty.width().filter(|_| shares).unwrap_or(4);
        let (location, component) = match open.iter_mut().find(|it| it.1 == kind && it.2 + width <= 4) {
            Some((location, _, taken)) => (*location, std::mem::replace(taken, *taken + width)),
            None => {
                open.push((next, kind, width));
                let after = next.saturating_add(count(ast, output));
                (std::mem::replace(&mut next, after), 0)
            }
        };
        for variable in [output, input] {
            ast[variable].qualifiers.layout.set(LayoutKey::Location, location);
            ast[variable].qualifiers.layout.set(LayoutKey::Component, component.into());
        }
    }
    Changes::VARIABLES
}
