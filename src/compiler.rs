//! The pipeline.
//!
//! ```text
//! read       preprocess > parse
//! check      RESOLVE > generate interfaces > RESOLVE > validate > warn
//! link       specialise > check > merge units > match stages
//! translate  assign slots > optimise > lower > optimise > name > reflect > emit
//! ```
//!
//! Every pass of `translate` is followed by RESOLVE, which types what the pass built.

mod run;

pub(crate) use run::Run;

use crate::ast::{Ast, Changes};
use crate::link::{self, Settings};
use crate::parse::{self, Input};
use crate::reflect::{self, Record, Reflection};
use crate::target::{Optimization, OutputOptions};
use crate::{back, interface, lower, names, optimize, resolve, validate};

/// Adds a file's units to the tree.
pub(crate) fn read(ast: &mut Ast, input: &Input<'_>, run: &mut Run) {
    run.file = input.source.name.clone();
    run.phase("parse", |reports| parse::parse(ast, input, reports));
}

/// Resolves and validates each unit by itself.
pub(crate) fn check(ast: &mut Ast, run: &mut Run) {
    // What a syntax error skipped may have declared anything, so later errors could merely follow from it.
    let syntax_errors = run.reports.has_errors().then(|| run.reports.clone());
    for unit in ast.unit_ids() {
        run.file = ast.sources.file(ast[unit].file).name.clone();
        let program_file = ast[unit].program_file;
        run.phase("resolve", |reports| {
            let mut resolution = resolve::Resolution::start(ast, unit);
            if program_file {
                link::generate_interface(&mut resolution);
            }
            resolution.finish(reports);
            if program_file {
                link::complete_stage(ast, unit);
            }
        });
    }
    if let Some(syntax_errors) = syntax_errors {
        run.reports = syntax_errors;
        return;
    }
    for unit in ast.unit_ids() {
        run.phase("validate", |reports| validate::validate(ast, unit, reports));
    }
    if run.wants_warnings(ast) {
        ast.unit_ids().for_each(|unit| run.phase("warn", |reports| validate::warn(ast, unit, reports)));
    }
}

/// Makes one program of the parsed units, with these specialisation constants set.
pub(crate) fn link(ast: &mut Ast, settings: &Settings, run: &mut Run) -> Option<()> {
    run.phase("specialize", |_| link::specialize(ast, settings));
    check(ast, run);
    run.proceed()?;
    run.phase("link", |reports| link::checks::check_units(ast, reports));
    run.proceed()?;
    run.phase("link", |_| link::link_units(ast));
    run.phase("link", |reports| link::checks::check_stages(ast, reports));
    run.proceed()
}

/// The code of each stage, and reflection if it was asked for.
pub(crate) type Translation = (Vec<Vec<u8>>, Option<Reflection>);

/// Translates a linked program.
pub(crate) fn translate(ast: &mut Ast, options: &OutputOptions, run: &mut Run) -> Option<Translation> {
    run.passes(|passes, _| passes.run(ast, "resolve", |_| Changes::all()));
    optimize::check_kept(ast, options, &mut run.reports);
    run.phase("assign-slots", |reports| interface::assign_slots(ast, options.target, reports));
    run.proceed()?;
    if options.optimization == Optimization::On {
        optimize(ast, options, run);
    }
    convert_and_emit(ast, options, run)
}

/// Of the options it reads only `keep` and `separable`, so targets can share its result.
pub(crate) fn optimize(ast: &mut Ast, options: &OutputOptions, run: &mut Run) {
    run.passes(|passes, _| optimize::optimize(ast, options, passes));
}

/// [`translate`] of `linked`, given what [`optimize()`] made of it.
pub(crate) fn translate_optimized(
    ast: &mut Ast,
    linked: &Ast,
    options: &OutputOptions,
    run: &mut Run,
) -> Option<Translation> {
    optimize::check_kept(linked, options, &mut run.reports);
    run.phase("assign-slots", |reports| interface::assign_slots_as_in(ast, linked, options.target, reports));
    run.proceed()?;
    convert_and_emit(ast, options, run)
}

fn convert_and_emit(ast: &mut Ast, options: &OutputOptions, run: &mut Run) -> Option<Translation> {
    let mut record = Record::default();
    let converted = run.passes(|passes, reports| lower::lower(ast, options, &mut record, passes, reports));
    run.proceed()?;
    if converted && options.optimization == Optimization::On {
        optimize(ast, options, run);
    }
    run.passes(|passes, reports| {
        if options.target.is_glsl() {
            passes.run(ast, "restore-precision", back::glsl::restore_precision);
        }
        lower::finish(ast, options, &mut record, passes, reports);
    });
    run.proceed()?;

    let names = run.phase("names", |_| names::choose_names(ast, options));
    let mut reflection =
        options.reflect.then(|| run.phase("reflect", |_| reflect::reflect(ast, &names, &record, options)));
    let code = run.phase("emit", |reports| back::write(ast, &names, options, reflection.as_mut(), reports));
    Some((code, reflection))
}
