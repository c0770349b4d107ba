//! Each input that a stage reads has an output before it, of the same type.

use rustc_hash::FxHashMap;

use super::place_of;
use crate::ast::{Ast, UnitId, VarId};
use crate::diagnostic::codes::declarations::INTERFACE_TYPE;
use crate::diagnostic::codes::link::{INTERFACE_MISMATCH, STREAM, UNMATCHED_INPUT, UNWRITTEN_OUTPUT};
use crate::diagnostic::{Report, Reports, nearest_name};
use crate::interface::difference::{Agreement, Comparison, differ, same, same_flags, same_key};
use crate::interface::matching::matched_varyings;
use crate::language::{Availability, Language, LayoutKey};
use crate::types::{QualifierFlags, Storage, Type};

/// Qualifiers, and the versions from which an output and its input may differ in them.
const RELAXED: [(QualifierFlags, Availability); 4] = [
    (QualifierFlags::FLAT, Availability::desktop(440)),
    (QualifierFlags::NOPERSPECTIVE, Availability::desktop(440)),
    (QualifierFlags::SAMPLE, Availability::since(430, 310)),
    (QualifierFlags::INVARIANT, Availability::since(420, 300)),
];

/// The qualifiers that an output and its input must share.
pub(super) fn matched_qualifiers(ast: &Ast, producer: UnitId, consumer: UnitId) -> QualifierFlags {
    let is_relaxed = |from: &Availability| {
        let allows = |language: &Language| language.is_vulkan() || from.allows(language);
        allows(&ast[producer].language) || allows(&ast[consumer].language)
    };
    let asked = RELAXED.iter().filter(|(_, from)| !is_relaxed(from)).map(|(flag, _)| *flag).collect();
    if ast[producer].invariant_all { asked - QualifierFlags::INVARIANT } else { asked }
}

pub(super) fn check_interface(ast: &Ast, producer: UnitId, consumer: UnitId, reports: &mut Reports) {
    let (before, stage) = (ast[producer].stage, ast[consumer].stage);
    let feeds: FxHashMap<VarId, VarId> = matched_varyings(ast, producer, consumer)
        .into_iter()
        .map(|(output, input)| (input, output))
        .collect();
    let mut comparison = Comparison::new(ast);
    for input in ast.declared_with(consumer, Storage::In) {
        let (name, is_read) = (ast.interface_name(input), !ast[input].uses.is_empty());
        let Some(&output) = feeds.get(&input) else {
            if is_read {
                reports.push(unmatched(ast, producer, input));
            }
            continue;
        };
        let (here, there) = (place_of(ast, input), place_of(ast, output));
        let version = ast[producer].language.version;
        let stream = ast[output].qualifiers.layout.get(LayoutKey::Stream).unwrap_or(0);
        if let Err(difference) = agree(ast, &mut comparison, (producer, output), (consumer, input)) {
            let message = format!("the {stage} input `{name}` does not match the {before} output");
            reports.push(difference.report(INTERFACE_MISMATCH, message, (here, there)));
        } else if stream != 0 {
            let report =
                Report::new(STREAM, here, format!("`{name}` is in stream {stream}, which is not rasterised"));
            reports.push(
                report.related(there, "declared here").note("only stream 0 reaches the fragment stage"),
            );
        } else if is_read && !version.is_es() && version.number <= 120 && !ast.is_written(output) {
            let message = format!("the {stage} stage reads `{name}`, which the {before} stage never writes");
            reports.push(Report::new(UNWRITTEN_OUTPUT, here, message).related(there, "declared here"));
        }
    }
}

/// ES allows a `patch` variable no more shape than a vertex stage's output.
pub(super) fn check_patch_types(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    let is_patch =
        |it: &VarId| ast[*it].qualifiers.has(QualifierFlags::PATCH) && ast.block_members(*it).is_empty();
    for variable in ast.globals(unit).filter(|_| ast[unit].language.is_es()).filter(is_patch) {
        let ty = ast.type_of(variable);
        let Type::Struct(id) = ast.types.innermost(ty) else { continue };
        let what = match ast.types[id].members.iter().any(|member| member.ty.is_array()) {
            _ if ty.is_array() => "an array of structs",
            true => "a struct with an array inside",
            false => continue,
        };
        let message = format!("in GLSL ES, a `patch` variable cannot be {what}");
        reports.push(
            Report::new(INTERFACE_TYPE, place_of(ast, variable), message).help("put it in a `patch` block"),
        );
    }
}

fn unmatched(ast: &Ast, producer: UnitId, input: VarId) -> Report {
    let (before, name) = (ast[producer].stage, ast.interface_name(input));
    let outputs = || ast.declared_with(producer, Storage::Out);
    let Some((location, component)) = ast.first_slot(input) else {
        let report = Report::new(
            UNMATCHED_INPUT,
            place_of(ast, input),
            format!("the {before} stage has no output `{name}`"),
        );
        return match nearest_name(name, outputs().map(|output| ast.interface_name(output))) {
            Some(near) => report.help(format!("it has one named `{near}`")),
            None => report.help(format!("declare and write it in the {before} stage")),
        };
    };
    let slot = |(location, component)| match component {
        0 => format!("location {location}"),
        _ => format!("location {location}, component {component}"),
    };
    let message = format!(
        "no output of the {before} stage starts at {}, where `{name}` does",
        slot((location, component))
    );
    let report = Report::new(UNMATCHED_INPUT, place_of(ast, input), message);
    let namesake = outputs().find(|output| ast.interface_name(*output) == name);
    match namesake.and_then(|output| Some((output, ast.first_slot(output)?))) {
        Some((output, start)) => {
            report.related(place_of(ast, output), format!("this starts at {}", slot(start)))
        }
        None => report,
    }
}

fn agree(
    ast: &Ast,
    comparison: &mut Comparison,
    (producer, output): (UnitId, VarId),
    (consumer, input): (UnitId, VarId),
) -> Agreement {
    let describe = |is_patch| if is_patch { "`patch`" } else { "no `patch`" }.to_owned();
    same(ast.is_patch(input), ast.is_patch(output), describe)?;
    let [here, there] = [input, output].map(|it| ast.is_per_primitive(it, ast.type_of(it)));
    same(here, there, |is_so| if is_so { "`perprimitiveEXT`" } else { "no `perprimitiveEXT`" }.to_owned())?;
    if ast.first_slot(input).is_some() && ast.first_slot(output).is_none() && !ast[consumer].program_file {
        return differ("a `location`", "none");
    }
    let asked = matched_qualifiers(ast, producer, consumer);
    let (own, other) = (ast[input].qualifiers.flags, ast[output].qualifiers.flags);
    let ty = |unit: UnitId, variable| ast.type_for_one_vertex(ast[unit].stage, variable);
    comparison.by_name = ast.first_slot(input).is_none();
    comparison.types(ty(consumer, input), ty(producer, output), &|here, there, _| {
        same_flags(own | here.flags, other | there.flags, asked - QualifierFlags::INVARIANT)?;
        same_key(&here.layout, &there.layout, LayoutKey::Location)?;
        same_key(&here.layout, &there.layout, LayoutKey::Component)
    })?;
    if ast.block_members(input).is_empty() { same_flags(own, other, asked) } else { Ok(()) }
}
