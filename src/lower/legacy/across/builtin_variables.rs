//! Gives built-in variables the form that the target knows them by.
//!
//! ```glsl
//! gl_FragDepth = float(gl_VertexIndex + gl_MaxVaryingFloats);   // before
//! gl_FragDepthEXT = float(gl_VertexID + 128);                   // after
//! ```

use crate::interface::Purpose;
use crate::language::{Availability, Sites};
use crate::lower::prelude::*;

use BuiltinVariable::*;

/// Names for one thing, the one that needs no extension first.
const SYNONYMS: &[&[BuiltinVariable]] = &[
    &[FragDepth, FragDepthEXT],
    &[VertexID, VertexIndex],
    &[InstanceID, InstanceIDARB],
    &[BaseVertex, BaseVertexARB],
    &[BaseInstance, BaseInstanceARB],
    &[DrawID, DrawIDARB],
    &[BoundingBox, BoundingBoxEXT, BoundingBoxOES],
];

/// Where a draw call can start at an instance other than 0.
const BASE_INSTANCES: Availability = Availability::desktop(420);

/// Where stages that are linked apart must redeclare `gl_PerVertex`.
const SEPARATE_PROGRAMS: Availability = Availability::since(410, 320);

pub(crate) fn convert_builtin_variables(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let mut next = 0;
        // A conversion may remove the variable, and add others at the end.
        while let Some(&variable) = ast[unit].builtins.get(next) {
            any |= convert(ast, to, unit, variable);
            next += usize::from(ast.variables.contains_key(variable));
        }
        any |= trim_per_vertex(ast, to, unit);
    }
    changed_if(any, Changes::VARIABLES)
}

/// The name that a built-in has without an extension.
pub(crate) fn plain_synonym(builtin: BuiltinVariable) -> BuiltinVariable {
    SYNONYMS.iter().find(|synonyms| synonyms.contains(&builtin)).map_or(builtin, |synonyms| synonyms[0])
}

fn has(to: &Converter<'_>, stage: Stage, builtin: BuiltinVariable) -> bool {
    builtin.availability(stage).is_some_and(|availability| availability.allows(&to.language))
}

fn convert(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId, variable: VarId) -> bool {
    let (stage, Some(builtin)) = (ast[unit].stage, ast[variable].builtin) else { return false };
    // After early tests a depth has no effect, and ES forbids writing one.
    if builtin == FragDepth
        && to.language.is_es()
        && ast[unit].input_layout.has(LayoutKey::EarlyFragmentTests)
    {
        private_copy(ast, unit, variable, "depth");
        remove_global(ast, unit, variable);
        return true;
    }
    if has(to, stage, builtin) {
        return (builtin == FragCoord && center_pixels(ast, to, variable))
            | drop_idle_redeclaration(ast, to, variable);
    }
    if ast[variable].value.is_some() || builtin == InstanceIndex {
        for used in ast.uses(variable).collect::<Vec<ExprId>>() {
            match ast[variable].value {
                Some(value) => ast.set_kind(used, ExprKind::Constant(value)),
                None => add_base_instance(ast, to, unit, used),
            }
        }
    } else if let Some(synonyms) = SYNONYMS.iter().find(|synonyms| synonyms.contains(&builtin)) {
        let is_reachable = |it: &BuiltinVariable| {
            let availability = it.availability(stage).filter(|it| it.fits_dialect(&to.language));
            availability
                .is_some_and(|it| it.extensions.iter().any(|extension| extension.is_supported(&to.language)))
        };
        let plain = synonyms.iter().copied().find(|it| has(to, stage, *it));
        // An extension's own spelling is the one that every driver takes.
        let chosen = plain.or_else(|| synonyms.iter().copied().rfind(is_reachable)).unwrap_or(synonyms[0]);
        if chosen != builtin {
            let Some(new) = ast.builtin_variable(unit, chosen) else { return false };
            ast.redirect_uses(variable, new);
        }
    }
    let is_unused = ast[variable].uses.is_empty();
    if is_unused {
        remove_global(ast, unit, variable);
    }
    is_unused
}

/// Each version lets only some built-ins be redeclared, so a redeclaration stays only if it says something.
fn drop_idle_redeclaration(ast: &mut Ast, to: &Converter<'_>, variable: VarId) -> bool {
    let has = |key: LayoutKey| {
        key.availabilities(Sites::OUT_VARIABLE, Stage::Fragment).any(|it| it.allows(&to.language))
    };
    ast[variable]
        .qualifiers
        .layout
        .retain(|key| key != LayoutKey::ConstantId && (!key.is_depth() || has(key)));
    let node = &ast[variable];
    let says_something = !node.qualifiers.layout.is_empty()
        || node.qualifiers.has(QualifierFlags::INTERPOLATION | QualifierFlags::CENTROID)
        || matches!(node.builtin, Some(ClipDistance | CullDistance | TexCoord | In | Out | LastFragData));
    node.declaration.filter(|_| !says_something).map(|declaration| ast.delete_stmt(declaration)).is_some()
}

/// `gl_InstanceIndex` counts from the first instance of the draw, and `gl_InstanceID` from 0.
fn add_base_instance(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId, used: ExprId) {
    let Some(id) = ast.builtin_variable(unit, InstanceID) else { return };
    ast.set_kind(used, ExprKind::Variable(id));
    if !BASE_INSTANCES.allows(&to.language) {
        return;
    }
    let is_base = |global: &VarId| {
        to.record.get(*global).is_some_and(|note| note.purpose == Some(Purpose::BaseInstance))
    };
    let known = ast.globals(unit).find(is_base);
    let base = match known
        .or_else(|| has(to, Stage::Vertex, BaseInstance).then(|| ast.builtin_variable(unit, BaseInstance))?)
    {
        Some(base) => read(ast, base),
        None => to.add_uniform(ast, unit, "base_instance", Type::INT, Purpose::BaseInstance),
    };
    ast.wrap_expr(used, |ast, id| ast.binary(BinaryOp::Add, id, base));
}

/// `pixel_center_integer` is half a pixel less than the default.
fn center_pixels(ast: &mut Ast, to: &Converter<'_>, coordinate: VarId) -> bool {
    let key = LayoutKey::PixelCenterInteger;
    if !ast[coordinate].qualifiers.layout.has(key)
        || key.availabilities(Sites::IN_VARIABLE, Stage::Fragment).any(|it| it.allows(&to.language))
    {
        return false;
    }
    ast[coordinate].qualifiers.layout.remove(key);
    for used in ast.uses(coordinate).collect::<Vec<ExprId>>() {
        let parts = [0.5, 0.5, 0.0, 0.0].map(|part| float(ast, part));
        let offset = ast.construct(Type::VEC4, &parts);
        ast.wrap_expr(used, |ast, used| ast.binary(BinaryOp::Subtract, used, offset));
    }
    true
}

/// Leaves in `gl_PerVertex` only the members that the target has, and removes its redeclaration where the
/// target takes none.
fn trim_per_vertex(ast: &mut Ast, to: &Converter<'_>, unit: UnitId) -> bool {
    let is_block =
        |variable: &VarId| ast.types.block_of(ast.type_of(*variable)).is_some_and(|id| ast.types[id].builtin);
    let blocks: Vec<VarId> = ast.globals(unit).filter(is_block).collect();
    let stage = match ast[unit].stage {
        Stage::TessControl => Stage::TessEvaluation,
        Stage::Fragment => Stage::Geometry,
        other => other,
    };
    for &variable in &blocks {
        let Some(block) = ast.types.block_of(ast.type_of(variable)) else { continue };
        let has_feedback =
            ast.block_members(variable).iter().any(|it| it.qualifiers.layout.has(LayoutKey::XfbOffset));
        if !SEPARATE_PROGRAMS.allows(&to.language) && !has_feedback || ast[unit].stage == Stage::Fragment {
            move_to_variables(ast, unit, variable);
            continue;
        }
        let fields: Vec<(ExprId, u32)> = (ast.uses(variable))
            .filter_map(|used| ast.parent_expr(ast.parent_expr(used)?))
            .filter_map(|field| {
                if let ExprKind::Field(index) = ast[field].kind { Some((field, index)) } else { None }
            })
            .collect();
        let keeps = |(index, member): (u32, &crate::types::Member)| {
            let builtin = BuiltinVariable::from_name(&ast.names[member.name]);
            let is_used = |builtin| ast.used_builtin(unit, builtin).is_some();
            builtin.is_some_and(|it| has(to, stage, it) || is_used(it))
                || fields.iter().any(|field| field.1 == index)
        };
        let kept: Vec<bool> = (0..).zip(&ast.types[block].members).map(keeps).collect();
        for (field, index) in fields {
            ast.set_kind(
                field,
                ExprKind::Field(kept[..index as usize].iter().filter(|kept| **kept).count() as u32),
            );
        }
        let mut flags = kept.iter();
        ast.types[block].members.retain(|_| flags.next() == Some(&true));
        if !kept.contains(&true) {
            move_to_variables(ast, unit, variable);
        }
    }
    !blocks.is_empty()
}

/// Removes the redeclaration of a block. Its members' own redeclarations say what it said of them.
fn move_to_variables(ast: &mut Ast, unit: UnitId, block: VarId) {
    let Some(declaration) = ast[block].declaration else { return };
    for member in ast.block_members(block).to_vec() {
        let builtin =
            BuiltinVariable::from_name(&ast.names[member.name]).and_then(|it| ast.find_builtin(unit, it));
        let Some(variable) = builtin.filter(|_| ast[block].builtin.is_none()) else { continue };
        ast[variable].qualifiers.flags |= member.qualifiers.flags;
        if member.ty.is_array() && ast[variable].declaration.is_none() && !ast[variable].uses.is_empty() {
            let own = ast.declare(variable, None);
            ast.insert_before(declaration, own);
        }
    }
    ast.delete_stmt(declaration);
}
