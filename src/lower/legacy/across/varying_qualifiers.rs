//! Makes the two ends of a varying agree, as older versions demand, and drops what the target takes for granted.
//!
//! ```glsl
//! invariant out vec3 tint;        // before
//! flat in vec3 tint;
//!
//! invariant flat out vec3 tint;   // after, in GLSL 3.30
//! invariant flat in vec3 tint;
//! ```
//!
//! The input decides how a value is interpolated.

use crate::interface::matching::matched_varyings;
use crate::language::Availability;
use crate::lower::prelude::*;

const INTERPOLATION: QualifierFlags =
    QualifierFlags::INTERPOLATION.union(QualifierFlags::CENTROID).union(QualifierFlags::SAMPLE);

/// Where an input is not `invariant`, whatever the output is.
const INVARIANT_OUTPUTS: Availability = Availability::since(420, 300);

pub(crate) fn agree_varying_qualifiers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let watched = INTERPOLATION | QualifierFlags::INVARIANT;
    let mut any = false;
    for unit in ast.unit_ids() {
        let stage = ast[unit].stage;
        if stage == Stage::Fragment && INVARIANT_OUTPUTS.allows(&to.language) {
            ast[unit].invariant_all = false;
        }
        if to.lacks(Ability::InvariantPragma) && std::mem::take(&mut ast[unit].invariant_all) {
            for variable in
                ast.globals(unit).chain(ast[unit].builtins.iter().copied()).collect::<Vec<VarId>>()
            {
                let qualifiers = &mut ast[variable].qualifiers;
                if qualifiers.storage == Storage::Out && stage != Stage::Fragment {
                    qualifiers.flags |= QualifierFlags::INVARIANT;
                }
            }
        }
        let is_marked = |variable: &VarId| {
            ast[*variable].qualifiers.has(watched)
                || ast.block_members(*variable).iter().any(|it| it.qualifiers.has(watched))
        };
        any |=
            ast.globals(unit).chain(ast[unit].builtins.iter().copied()).any(|variable| is_marked(&variable));
        flatten_integers(ast, to, unit);
    }
    if !any {
        return Changes::empty();
    }
    for (producer, consumer) in ast.unit_ids().zip(ast.unit_ids().skip(1)) {
        for (output, input) in matched_varyings(ast, producer, consumer) {
            agree(ast, output, input, ast[consumer].stage == Stage::Fragment);
        }
    }
    for unit in ast.unit_ids() {
        for variable in ast.globals(unit).chain(ast[unit].builtins.iter().copied()).collect::<Vec<VarId>>() {
            let mut dropped = QualifierFlags::empty();
            dropped.set(QualifierFlags::SMOOTH, to.lacks(Feature::Flat));
            dropped.set(QualifierFlags::FLAT, to.takes_flat_as_smooth());
            let is_input = ast[variable].qualifiers.storage == Storage::In;
            let needs_none = INVARIANT_OUTPUTS.allows(&to.language) || ast[variable].builtin.is_some();
            dropped.set(QualifierFlags::INVARIANT, is_input && needs_none);
            edit_qualifiers(ast, variable, |qualifiers| qualifiers.flags -= dropped);
        }
    }
    Changes::INTERFACE
}

/// Before GLSL 1.50, and in ES, an integer must be `flat` at the vertex stage's end too.
fn flatten_integers(ast: &mut Ast, to: &Converter<'_>, unit: UnitId) {
    if ast[unit].stage != Stage::Vertex
        || !(to.language.is_es() || to.lacks(Feature::IoBlocks))
        || to.takes_flat_as_smooth()
    {
        return;
    }
    let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
    for variable in ast.globals(unit).collect::<Vec<VarId>>() {
        let ty = ast.type_of(variable);
        if ast[variable].qualifiers.storage != Storage::Out || !ast.types.contains(ty, &is_integer) {
            continue;
        }
        let make_flat = |qualifiers: &mut Qualifiers| {
            qualifiers.flags = (qualifiers.flags - INTERPOLATION) | QualifierFlags::FLAT
        };
        let Some(block) = ast.types.block_of(ty) else {
            make_flat(&mut ast[variable].qualifiers);
            continue;
        };
        for index in 0..ast.types[block].members.len() {
            if ast.types.contains(ast.types[block].members[index].ty, &is_integer) {
                make_flat(&mut ast.types[block].members[index].qualifiers);
            }
        }
    }
}

fn agree(ast: &mut Ast, output: VarId, input: VarId, is_interpolated: bool) {
    let settle = |output: QualifierFlags, input: QualifierFlags| {
        // Only a fragment stage interpolates, so before it either end may speak.
        let decided = if is_interpolated || input.intersects(INTERPOLATION) { input } else { output };
        let shared = decided & INTERPOLATION | (output | input) & QualifierFlags::INVARIANT;
        ((output - INTERPOLATION) | shared, (input - INTERPOLATION) | shared)
    };
    (ast[output].qualifiers.flags, ast[input].qualifiers.flags) =
        settle(ast[output].qualifiers.flags, ast[input].qualifiers.flags);
    let [Some(from), Some(into)] = [output, input].map(|end| ast.types.block_of(ast.type_of(end))) else {
        return;
    };
    for index in 0..ast.types[from].members.len().min(ast.types[into].members.len()) {
        let [written, read] = [from, into].map(|block| ast.types[block].members[index].qualifiers.flags);
        (ast.types[from].members[index].qualifiers.flags, ast.types[into].members[index].qualifiers.flags) =
            settle(written, read);
    }
}
