//! Which stages and languages can make one program.

use itertools::Itertools;

use super::start_of;
use crate::ast::{Ast, UnitId};
use crate::diagnostic::codes::link::{LANGUAGE_MIX, STAGE_SET};
use crate::diagnostic::{Report, Reports};
use crate::language::{ProgramKind, Stage, Stages, Version};

pub(super) fn check_languages(ast: &Ast, reports: &mut Reports) {
    let family = |version: Version| (version.is_es(), version.number == 100);
    let clash = ast.unit_ids().find_map(|unit| {
        // Vulkan takes each stage as a module of its own.
        let is_linked =
            |other: &UnitId| !ast[unit].language.is_vulkan() || ast[*other].stage == ast[unit].stage;
        let first = ast.unit_ids().find(is_linked)?;
        (family(ast[first].language.version) != family(ast[unit].language.version)).then_some((first, unit))
    });
    if let Some((first, unit)) = clash {
        let (earlier, version) = (ast[first].language.version, ast[unit].language.version);
        let report = Report::new(
            LANGUAGE_MIX,
            start_of(ast, unit),
            format!("{version} cannot be linked with {earlier}"),
        )
        .related(start_of(ast, first), format!("this file is {earlier}"));
        reports.push(if ast[first].has_version && ast[unit].has_version {
            report.help("give the files the same `#version`")
        } else {
            report.help("add a `#version` to the file that has none, or pass `--default-version`")
        });
    }
}

pub(super) fn check_stage_set(ast: &Ast, reports: &mut Reports) {
    let unit_of = |stage| ast.unit_of(stage);
    let stages: Stages = ast.units.iter().map(|unit| unit.stage).collect();
    if stages.len() == 1 {
        return;
    }
    if ProgramKind::of(stages).is_none() {
        let clash = |pair: &(UnitId, UnitId)| {
            ast[pair.0].stage.row().kinds.is_disjoint(ast[pair.1].stage.row().kinds)
        };
        let pairs = ast.unit_ids().cartesian_product(ast.unit_ids()).filter(clash);
        let (unit, other) = pairs.max_by_key(|pair| ast[pair.0].stage).expect("some two stages do not fit");
        let message =
            format!("a {} stage cannot be in one program with a {} stage", ast[unit].stage, ast[other].stage);
        return reports
            .push(Report::new(STAGE_SET, start_of(ast, unit), message).help("compile it by itself"));
    }
    let is_strict = ast.units[0].language.is_es() || ast.units[0].language.is_vulkan();
    let needs = stages.iter().flat_map(|stage| stage.row().needs.iter().map(move |needed| (stage, *needed)));
    // Only desktop OpenGL has default tessellation levels.
    let lack = (needs.chain(is_strict.then_some((Stage::TessEvaluation, Stage::TessControl))))
        .filter(|(_, needed)| !stages.contains(*needed))
        .find_map(|(stage, needed)| Some((unit_of(stage)?, needed)));
    if let Some((unit, needed)) = lack {
        let message = format!("a program with a {} stage needs a {needed} stage", ast[unit].stage);
        let help = format!("add a `.{}` file, or compile each stage by itself", needed.extension());
        reports.push(Report::new(STAGE_SET, start_of(ast, unit), message).help(help));
    }
}
