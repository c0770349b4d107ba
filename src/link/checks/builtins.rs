//! Built-in variables that units and stages share.

use BuiltinVariable::*;

use super::varyings::matched_qualifiers;
use super::{declarations, place_of, start_of};
use crate::ast::{Ast, UnitId, VarId};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::codes::link::{BUILTIN_MISMATCH, EXCLUSIVE_OUTPUTS, UNWRITTEN_OUTPUT};
use crate::diagnostic::codes::preprocess::REFUSED_EXTENSION;
use crate::diagnostic::{Report, Reports};
use crate::interface::difference::{Agreement, same, same_choice, same_flags, same_key};
use crate::language::{LayoutKey, Stage};
use crate::types::{QualifierFlags, Storage};

fn mismatch(ast: &Ast, agreement: Agreement, what: &str, here: VarId, there: VarId) -> Option<Report> {
    let difference = agreement.err()?;
    let message = format!("`{what}` must be declared in the same way wherever it is used");
    Some(difference.report(BUILTIN_MISMATCH, message, (place_of(ast, here), place_of(ast, there))))
}

/// A unit's redeclaration of `gl_PerVertex`, or else a built-in through which it uses that block.
fn per_vertex(ast: &Ast, unit: UnitId, storage: Storage) -> Option<VarId> {
    let has_storage = |variable: &VarId| ast[*variable].qualifiers.storage == storage;
    let is_part = |builtin: BuiltinVariable| builtin.is_per_vertex() || matches!(builtin, In | Out);
    let mut builtins = ast[unit].builtins.iter().copied().filter(has_storage);
    (ast.globals(unit).filter(has_storage).find(|global| is_redeclared_block(ast, *global)))
        .or_else(|| builtins.find(|variable| ast[*variable].builtin.is_some_and(is_part)))
        .filter(|_| (ast[unit].stage, storage) != (Stage::Fragment, Storage::In))
}

fn is_redeclared_block(ast: &Ast, variable: VarId) -> bool {
    ast[variable].declaration.is_some()
        && !ast.is_user_declared(variable)
        && !ast.block_members(variable).is_empty()
}

fn per_vertex_mismatch(ast: &Ast, here: Option<VarId>, there: Option<VarId>) -> Option<Report> {
    let members = |variable| {
        let names = ast.block_members(variable).iter().map(|member| &ast.names[member.name]);
        is_redeclared_block(ast, variable).then(|| names.collect::<Vec<_>>())
    };
    let agreement = same(members(here?), members(there?), |names| match names {
        Some(names) => format!("`{}`", names.join("`, `")),
        None => "no redeclaration".to_owned(),
    });
    mismatch(ast, agreement, "gl_PerVertex", here?, there?)
}

/// The units of one stage.
pub(super) fn check_redeclarations(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    for (index, &unit) in units.iter().enumerate() {
        let report = units[..index].iter().find_map(|&earlier| {
            let block = |storage| {
                per_vertex_mismatch(ast, per_vertex(ast, unit, storage), per_vertex(ast, earlier, storage))
            };
            let variable = |here: &VarId| {
                let builtin = ast[*here].builtin.filter(|it| ast.find_builtin(unit, *it) == Some(*here))?;
                let there = ast.find_builtin(earlier, builtin)?;
                mismatch(ast, redeclared_alike(ast, builtin, *here, there), builtin.name(), *here, there)
                    .or_else(|| declarations::overrun_of_either(ast, *here, there))
            };
            block(Storage::In)
                .or_else(|| block(Storage::Out))
                .or_else(|| ast[unit].builtins.iter().find_map(variable))
        });
        report.into_iter().for_each(|report| reports.push(report));
    }
}

fn redeclared_alike(ast: &Ast, builtin: BuiltinVariable, here: VarId, there: VarId) -> Agreement {
    let (own, other) = (&ast[here].qualifiers.layout, &ast[there].qualifiers.layout);
    let is_redeclared = |variable: VarId| ast[variable].declaration.is_some();
    let size = |variable| ast.types.length(ast.type_of(variable));
    match builtin {
        FragCoord => {
            let describe = |is: bool| if is { "a redeclaration" } else { "no redeclaration" }.to_owned();
            same(is_redeclared(here), is_redeclared(there), describe)?;
            same_key(own, other, LayoutKey::OriginUpperLeft)?;
            same_key(own, other, LayoutKey::PixelCenterInteger)
        }
        FragDepth if [here, there].into_iter().all(|it| is_redeclared(it) || ast.is_written(it)) => {
            same_choice(own, other, |key| key.is_depth() && key != LayoutKey::DepthAny, "`depth_any`")
        }
        _ => {
            size(here).zip(size(there)).map_or(Ok(()), |(a, b)| same(a, b, |size| format!("the size {size}")))
        }
    }
}

/// `gl_EnableOpacityMicromapEXT` becomes a specialisation constant only after its uses have been folded.
pub(super) fn check_micromap_mode(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let open =
        ast.find_builtin(unit, EnableOpacityMicromapEXT).filter(|it| !ast[*it].qualifiers.layout.is_empty());
    if let Some(read) = open.and_then(|variable| ast.uses(variable).next()) {
        let message =
            "glkiln does not compile a shader that reads a specialised `gl_EnableOpacityMicromapEXT`";
        reports.push(Report::new(REFUSED_EXTENSION, ast[read].origin, message));
    }
}

/// Outputs of one linked stage that exclude each other.
pub(super) fn check_outputs(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let written = |builtin| ast.find_builtin(unit, builtin).filter(|variable| ast.is_written(*variable));
    let pair = if ast[unit].stage == Stage::Fragment {
        let (colour, data) = (written(FragColor), written(FragData));
        let declared = |_| ast.declared_with(unit, Storage::Out).find(|output| ast.is_written(*output));
        colour.zip(data).or_else(|| colour.or(data).zip(colour.or(data).and_then(declared)))
    } else {
        written(ClipVertex)
            .and_then(|vertex| Some((vertex, written(ClipDistance).or_else(|| written(CullDistance))?)))
    };
    if let Some((first, second)) = pair {
        let (one, other) = (ast.interface_name(first), ast.interface_name(second));
        let message = format!("the {} stage writes both `{one}` and `{other}`", ast[unit].stage);
        let report = Report::new(EXCLUSIVE_OUTPUTS, place_of(ast, second), message);
        reports.push(report.related(place_of(ast, first), "the other one").help("keep one of the two"));
    }
}

/// Two neighbouring stages.
pub(super) fn check_interface(ast: &Ast, producer: UnitId, consumer: UnitId, reports: &mut Reports) {
    let language = &ast[consumer].language;
    if language.is_vulkan() {
        return;
    }
    let report = if ast[consumer].stage != Stage::Fragment {
        per_vertex_mismatch(
            ast,
            per_vertex(ast, consumer, Storage::In),
            per_vertex(ast, producer, Storage::Out),
        )
    } else if language.version.number == 100 {
        invariance_mismatch(ast, producer, consumer)
    } else {
        colour_mismatch(ast, producer, consumer).or_else(|| missing_position(ast, producer))
    };
    report.into_iter().for_each(|report| reports.push(report));
}

/// In ES 1.00 a built-in input is invariant only if the output that it comes from is.
fn invariance_mismatch(ast: &Ast, producer: UnitId, consumer: UnitId) -> Option<Report> {
    let invariant = |unit, builtin| {
        ast.find_builtin(unit, builtin).filter(|it| ast[*it].qualifiers.has(QualifierFlags::INVARIANT))
    };
    [(FragCoord, Position), (PointCoord, PointSize)].into_iter().find_map(|(input, output)| {
        let variable = invariant(consumer, input).filter(|_| invariant(producer, output).is_none())?;
        let place =
            if ast[variable].uses.is_empty() { start_of(ast, consumer) } else { place_of(ast, variable) };
        let message = format!("`{}` is invariant, but `{}` is not", input.name(), output.name());
        let help = format!("add `invariant {};` to the vertex stage", output.name());
        (!ast[producer].invariant_all).then(|| Report::new(BUILTIN_MISMATCH, place, message).help(help))
    })
}

/// Here `smooth` is not the same as no qualifier, which leaves the choice to `glShadeModel`.
fn colour_mismatch(ast: &Ast, producer: UnitId, consumer: UnitId) -> Option<Report> {
    let sources = [
        (Color, FrontColor),
        (Color, BackColor),
        (SecondaryColor, FrontSecondaryColor),
        (SecondaryColor, BackSecondaryColor),
    ];
    sources.into_iter().find_map(|(input, output)| {
        let here = ast.used_builtin(consumer, input)?;
        let there = ast.find_builtin(producer, output).filter(|it| ast.is_written(*it))?;
        let must_match = matched_qualifiers(ast, producer, consumer).contains(QualifierFlags::FLAT);
        let asked = if must_match { QualifierFlags::INTERPOLATION } else { QualifierFlags::empty() };
        let difference = same_flags(ast[here].qualifiers.flags, ast[there].qualifiers.flags, asked).err()?;
        let message = format!("`{}` and `{}` are interpolated differently", input.name(), output.name());
        Some(difference.report(BUILTIN_MISMATCH, message, (place_of(ast, here), place_of(ast, there))))
    })
}

/// Before GLSL 1.40 the vertex stage must write the position.
fn missing_position(ast: &Ast, unit: UnitId) -> Option<Report> {
    let version = ast[unit].language.version;
    if version.is_es()
        || version.number >= 140
        || ast.find_builtin(unit, Position).is_some_and(|it| ast.is_written(it))
    {
        return None;
    }
    let message = format!("the vertex stage never writes `gl_Position`, which {version} requires");
    Some(Report::new(UNWRITTEN_OUTPUT, ast[ast.main(unit)?].origin, message))
}
