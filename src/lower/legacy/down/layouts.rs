//! Moves the layout keys that the host can apply by name to reflection, and drops those that say nothing.
//!
//! ```glsl
//! layout(location = 1) in vec2 uv;                   // before
//! layout(binding = 3) uniform sampler2D albedo;
//!
//! in vec2 uv;                                        // after
//! uniform sampler2D albedo;
//! ```

use crate::language::Sites;
use crate::lower::prelude::*;

/// Where a variable's own layout stands, and where those of its members do.
pub(crate) fn sites_of(ast: &Ast, variable: VarId) -> (Sites, Sites) {
    let (plain, block, member) = match ast[variable].qualifiers.storage {
        Storage::In => (Sites::IN_VARIABLE, Sites::IN_BLOCK, Sites::IN_MEMBER),
        Storage::Out => (Sites::OUT_VARIABLE, Sites::OUT_BLOCK, Sites::OUT_MEMBER),
        Storage::Uniform => (Sites::UNIFORM_VARIABLE, Sites::UNIFORM_BLOCK, Sites::UNIFORM_MEMBER),
        Storage::Buffer => (Sites::BUFFER_BLOCK, Sites::BUFFER_BLOCK, Sites::BUFFER_MEMBER),
        Storage::Shared => (Sites::PRIVATE, Sites::SHARED_BLOCK, Sites::SHARED_MEMBER),
        _ => (Sites::PRIVATE, Sites::PRIVATE, Sites::PRIVATE),
    };
    (if ast.types.block_of(ast.type_of(variable)).is_some() { block } else { plain }, member)
}

pub(crate) fn move_layouts(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let stage = ast[unit].stage;
        let language = to.language;
        let has = |key: LayoutKey, site| key.availabilities(site, stage).any(|it| it.allows(&language));
        if ast[unit].input_layout.get(LayoutKey::Invocations) == Some(1)
            && !has(LayoutKey::Invocations, Sites::IN_DEFAULT)
        {
            ast[unit].input_layout.remove(LayoutKey::Invocations);
        }
        let early = LayoutKey::EarlyFragmentTests;
        if ast[unit].input_layout.has(early)
            && !has(early, Sites::IN_DEFAULT)
            && !can_tell_test_order(ast, unit)
        {
            ast[unit].input_layout.remove(early);
        }
        if stage == Stage::Fragment && to.language.is_es() {
            number_outputs(ast, unit);
        }
        for variable in ast.globals(unit).chain(ast[unit].builtins.iter().copied()).collect::<Vec<VarId>>() {
            let site = sites_of(ast, variable).0;
            let layout = ast[variable].qualifiers.layout.clone();
            for (key, value) in layout.iter().filter(|(key, _)| !has(*key, site)) {
                if !is_assigned(ast, variable, key) && host_applies(ast, to, variable, key) {
                    to.record.note(variable).unspelled.set(key, value);
                    edit_layout(ast, variable, |layout| _ = layout.remove(key));
                    any = true;
                }
            }
            let is_captured = layout.has(LayoutKey::XfbOffset)
                || ast
                    .block_members(variable)
                    .iter()
                    .any(|it| it.qualifiers.layout.has(LayoutKey::XfbOffset));
            let member_site = sites_of(ast, variable).1;
            edit_qualifiers(ast, variable, |qualifiers| {
                if qualifiers.layout.is_empty() {
                    return;
                }
                let old = qualifiers.layout.clone();
                let is_idle = |key| says_nothing(key, old.get(key), is_captured);
                qualifiers.layout.retain(|key| !is_idle(key) || has(key, site | member_site));
            });
        }
    }
    changed_if(any, Changes::LAYOUTS)
}

/// Whether the linker chose it, so that the text leaves it unsaid.
pub(crate) fn is_assigned(ast: &Ast, variable: VarId, key: LayoutKey) -> bool {
    ast[variable].flags.intersects(match key {
        LayoutKey::Location => VariableFlags::ASSIGNED_LOCATION,
        LayoutKey::Binding | LayoutKey::Set => VariableFlags::ASSIGNED_BINDING,
        _ => VariableFlags::empty(),
    })
}

fn host_applies(ast: &Ast, to: &Converter<'_>, variable: VarId, key: LayoutKey) -> bool {
    match key {
        LayoutKey::Location => true,
        LayoutKey::Index => !to.language.is_es(),
        LayoutKey::Binding => {
            ast.types.innermost(ast.type_of(variable)) != Type::Opaque(Opaque::AtomicCounter)
        }
        _ => false,
    }
}

/// Whether a key is a default, or has done its work.
fn says_nothing(key: LayoutKey, value: Option<u32>, is_captured: bool) -> bool {
    match key {
        LayoutKey::Stream | LayoutKey::Component | LayoutKey::Index => value == Some(0),
        LayoutKey::XfbBuffer => !is_captured,
        _ => key == LayoutKey::ConstantId,
    }
}

/// Whether a stage does anything that depends on whether the depth test comes before it.
pub(crate) fn can_tell_test_order(ast: &Ast, unit: UnitId) -> bool {
    use BuiltinVariable::{FragDepth, FragDepthEXT, SampleMask};
    let is_memory = |it: VarId| {
        ast[it].qualifiers.storage == Storage::Buffer
            || matches!(
                ast.types.innermost(ast.type_of(it)),
                Type::Opaque(Opaque::Image(_) | Opaque::AtomicCounter)
            )
    };
    let leaves = |stmt: StmtId| {
        matches!(ast[stmt].kind, StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation)
    };
    [FragDepth, FragDepthEXT, SampleMask]
        .iter()
        .filter_map(|it| ast.find_builtin(unit, *it))
        .any(|it| !ast[it].uses.is_empty())
        || ast.globals(unit).any(is_memory)
        || ast.all_statements(ast[unit].root).any(leaves)
}

/// ES demands a location on each fragment output once there are two.
fn number_outputs(ast: &mut Ast, unit: UnitId) {
    let outputs = fragment_outputs(ast, unit);
    for (output, location) in outputs.iter().filter(|_| outputs.len() > 1) {
        ast[*output].flags -= VariableFlags::ASSIGNED_LOCATION;
        ast[*output].qualifiers.layout.inherit(LayoutKey::Location, *location);
    }
}

/// The declared outputs of a fragment stage, each with its location. Those without one take the lowest free.
pub(super) fn fragment_outputs(ast: &Ast, unit: UnitId) -> Vec<(VarId, u32)> {
    let outputs = || {
        ast.globals(unit)
            .filter(|it| ast[*it].qualifiers.storage == Storage::Out && ast[*it].builtin.is_none())
    };
    let location = |output: VarId| ast[output].qualifiers.layout.get(LayoutKey::Location);
    let span =
        |output: VarId, first: u32| first..first.saturating_add(element_count(ast, ast.type_of(output)));
    let mut taken: Vec<_> = outputs().filter_map(|output| Some(span(output, location(output)?))).collect();
    let place = |output: VarId| {
        let first = location(output).unwrap_or_else(|| {
            let mut wanted = span(output, 0);
            while let Some(other) =
                taken.iter().find(|other| other.start < wanted.end && wanted.start < other.end)
            {
                wanted = span(output, other.end);
            }
            taken.push(wanted.clone());
            wanted.start
        });
        (output, first)
    };
    outputs().map(place).collect()
}
