//! Gives one name to the two ends of a varying that met by location, where the target has no such locations.
//!
//! ```glsl
//! layout(location = 2) out float brightness;   // before
//! layout(location = 2) in float shade;
//!
//! out float brightness;                        // after
//! in float brightness;
//! ```

use rustc_hash::FxHashSet;

use super::blocks::flattens_varying;
use crate::diagnostic::Report;
use crate::diagnostic::codes::legacy::NOT_IN_TARGET;
use crate::interface::matching::matched_varyings;
use crate::language::Sites;
use crate::lower::prelude::*;
use crate::source::Name;

pub(crate) fn match_varyings_by_name(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let varyings = find_globals(ast, |unit, it| {
        it.builtin.is_none() && is_varying(ast[unit].stage, it.qualifiers.storage)
    });
    let has =
        |key: LayoutKey, site| key.availabilities(site, Stage::Fragment).any(|it| it.allows(&to.language));
    let is_unspelled = |&(_, variable): &(UnitId, VarId)| {
        let (layout, members) = (&ast[variable].qualifiers.layout, ast.block_members(variable));
        let is_written = layout.has(LayoutKey::Location)
            && !ast[variable].flags.contains(VariableFlags::ASSIGNED_LOCATION);
        let places_members = members.iter().any(|member| member.qualifiers.layout.has(LayoutKey::Location));
        let splits = flattens_varying(ast, to, variable);
        // Blocks got their locations when their members did.
        let site = if members.is_empty() { Sites::IN_VARIABLE } else { Sites::IN_MEMBER };
        (is_written || places_members) && (splits || !has(LayoutKey::Location, site))
            || layout.has(LayoutKey::Component) && !has(LayoutKey::Component, Sites::IN_VARIABLE)
    };
    let Some(&(_, first)) = varyings.iter().find(|it| is_unspelled(it)) else { return Changes::empty() };
    if to.options.separable {
        let (target, name) = (to.options.target, ast.interface_name(first));
        let message =
            format!("{target} cannot express the `location` of `{name}`, by which separable stages meet");
        let report = Report::new(NOT_IN_TARGET, ast[first].origin, message)
            .note("the lowest targets that have it are glsl410 and essl310")
            .help("compile the stages together without `--separable`, or match them by name");
        to.reports.push(report);
    }
    let mut changes = Changes::LAYOUTS;
    for (producer, consumer) in ast.unit_ids().zip(ast.unit_ids().skip(1)) {
        let pairs = matched_varyings(ast, producer, consumer);
        let matched: FxHashSet<VarId> = pairs.iter().map(|pair| pair.1).collect();
        let outputs =
            varyings.iter().filter(|it| it.0 == producer && ast[it.1].qualifiers.storage == Storage::Out);
        let names: FxHashSet<Name> = outputs.map(|it| ast[it.1].name).collect();
        for &(_, input) in varyings.iter().filter(|it| it.0 == consumer && !matched.contains(&it.1)) {
            // It met nothing, and must not start to.
            if ast[input].qualifiers.storage == Storage::In
                && names.contains(&ast[input].name)
                && ast.block_members(input).is_empty()
            {
                let wish = format!("{}_unmatched", ast.interface_name(input));
                ast[input].name = to.interface_name(ast, &wish, &wish);
            }
        }
        for (output, input) in pairs {
            rename(ast, to, consumer, output, input);
            changes |= widen(ast, output, input);
        }
    }
    for (_, variable) in varyings {
        let is_written = !ast[variable].flags.contains(VariableFlags::ASSIGNED_LOCATION);
        if let Some(location) =
            ast[variable].qualifiers.layout.get(LayoutKey::Location).filter(|_| is_written)
        {
            to.record.note(variable).unspelled.set(LayoutKey::Location, location);
        }
        edit_qualifiers(ast, variable, |it| {
            it.layout.retain(|key| !matches!(key, LayoutKey::Location | LayoutKey::Component))
        });
    }
    changes
}

fn rename(ast: &mut Ast, to: &mut Converter<'_>, consumer: UnitId, output: VarId, input: VarId) {
    let [written, read] = [output, input].map(|end| ast.types.innermost(ast.type_of(end)));
    let is_block = !ast.block_members(input).is_empty();
    if !is_block && !ast[output].name.is_none() {
        let name = ast[output].name;
        // The consumer may have an output of that name.
        let clashes = ast.globals(consumer).any(|it| {
            ast[it].name == name
                && ast[it].qualifiers.storage != Storage::In
                && ast[it].qualifiers.storage.is_interface()
        });
        if clashes {
            let wish = format!("{}_{}", &ast.names[name], ast[consumer].stage.extension());
            ast[output].name = to.interface_name(ast, &wish, &wish);
        }
        ast[input].name = ast[output].name;
    }
    adopt_names(ast, written, read);
}

/// Vulkan lets an input take the first components of an output.
fn widen(ast: &mut Ast, output: VarId, input: VarId) -> Changes {
    let [written, read] = [output, input].map(|end| ast.types.innermost(ast.type_of(end)));
    if let (Some(wide), Some(narrow)) = (written.width(), read.width())
        && narrow < wide
    {
        let depth = ast.types.dimensions(ast.type_of(input)).count();
        for used in ast.uses(input).collect::<Vec<ExprId>>() {
            let value = (0..depth).try_fold(used, |inner, _| {
                ast.parent_expr(inner).filter(|it| ast[*it].kind == ExprKind::Index)
            });
            if let Some(value) = value {
                ast.wrap_expr(value, |ast, value| ast.swizzle(value, &[0, 1, 2][..narrow.into()]));
            }
        }
        let ty = with_innermost(ast, ast.type_of(input), written);
        ast.retype_variable(input, ty);
        return Changes::INTERFACE;
    }
    Changes::empty()
}

/// Structs and blocks that meet by name must also agree in their own names and those of their members.
fn adopt_names(ast: &mut Ast, from: Type, into: Type) {
    let (Type::Struct(from), Type::Struct(into)) = (ast.types.innermost(from), ast.types.innermost(into))
    else {
        return;
    };
    if from == into || ast.types[from].members.len() != ast.types[into].members.len() {
        return;
    }
    ast.types[into].name = ast.types[from].name;
    for index in 0..ast.types[from].members.len() {
        ast.types[into].members[index].name = ast.types[from].members[index].name;
        adopt_names(ast, ast.types[from].members[index].ty, ast.types[into].members[index].ty);
    }
}
