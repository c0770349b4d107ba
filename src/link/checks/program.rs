//! Which stages and languages can make one program.

use super::start_of;
use crate::ast::{Ast, UnitId};
use crate::diagnostic::codes::link::{LANGUAGE_MIX, STAGE_SET};
use crate::diagnostic::{Report, Reports};
use crate::language::{Stage, Version};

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
    let unit_of = |stage| ast.unit_ids().find(|unit| ast[*unit].stage == stage);
    if ast.units.iter().all(|unit| unit.stage == ast.units[0].stage) {
        return;
    }
    if let Some(compute) = unit_of(Stage::Compute) {
        let message = "a compute stage cannot be in one program with other stages";
        return reports
            .push(Report::new(STAGE_SET, start_of(ast, compute), message).help("compile it by itself"));
    }
    let is_strict = ast.units[0].language.is_es() || ast.units[0].language.is_vulkan();
    let needs = [
        (Stage::TessControl, Stage::Vertex, true),
        (Stage::TessEvaluation, Stage::Vertex, true),
        (Stage::Geometry, Stage::Vertex, true),
        (Stage::TessControl, Stage::TessEvaluation, true),
        (Stage::TessEvaluation, Stage::TessControl, is_strict),
    ];
    let lack = needs.into_iter().find_map(|(stage, needed, applies)| {
        unit_of(stage).filter(|_| applies && unit_of(needed).is_none()).map(|unit| (unit, needed))
    });
    if let Some((unit, needed)) = lack {
        let message = format!("a program with a {} stage needs a {needed} stage", ast[unit].stage);
        let help = format!("add a `.{}` file, or compile each stage by itself", needed.extension());
        reports.push(Report::new(STAGE_SET, start_of(ast, unit), message).help(help));
    }
}
