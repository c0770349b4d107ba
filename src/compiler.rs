//! The pipeline.
//!
//! ```text
//! read       preprocess > parse
//! check      RESOLVE > generate interfaces > RESOLVE > validate > warn
//! link       specialise > check > merge units > match stages
//! interface  number the inputs, outputs and resources
//! translate  optimise > lower > optimise > name > reflect > emit
//! ```
//!
//! Every pass of `translate` is followed by RESOLVE, which types what the pass built.

#[cfg_attr(not(feature = "cook"), allow(dead_code))]
mod history;
mod run;

pub(crate) use history::History;
pub(crate) use run::Run;

use crate::ast::{Ast, Changes};
use crate::interface::registers::Registers;
use crate::interface::{Interface, Record};
use crate::link::{self, Settings};
use crate::optimize::Kept;
use crate::parse::{self, Input};
use crate::reflect::{self, Reflection};
use crate::rewrite::pass::Observer;
use crate::target::{Optimization, OutputOptions, Target};
use crate::{back, lower, names, optimize, resolve, validate};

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
                link::join_declarations(ast, unit, reports);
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
        for unit in ast.unit_ids() {
            run.has_read_text |= run.phase("warn", |reports| validate::warn(ast, unit, reports));
        }
    }
}

/// Makes one program of the parsed units, with these specialisation constants set.
pub(crate) fn link(ast: &mut Ast, settings: &Settings, run: &mut Run) -> Option<()> {
    run.phase("specialize", |_| link::specialize(ast, settings));
    check(ast, run);
    run.proceed()?;
    link::label_shaders(ast);
    ast.unit_ids().for_each(|unit| link::dissolve_modules(ast, unit));
    run.phase("link", |reports| link::checks::check_units(ast, reports));
    run.proceed()?;
    run.phase("link", |_| link::link_units(ast));
    run.phase("link", |reports| link::checks::check_stages(ast, reports));
    run.stages_may_meet("link", ast);
    run.proceed()
}

/// The code of each stage, and reflection if it was asked for.
pub(crate) type Translation = (Vec<Vec<u8>>, Option<Reflection>);

/// Numbers the interface of a linked program, before anything is pruned from it.
pub(crate) fn interface(linked: &Ast, options: &OutputOptions, run: &mut Run) -> Option<Interface> {
    optimize::check_kept(linked, options, &mut run.reports);
    let interface = run.phase("interface", |reports| Interface::checked(linked, options, reports));
    run.proceed().map(|()| interface)
}

/// It reads no target, so all that keep the same things share its result.
pub(crate) fn optimize(ast: &mut Ast, kept: &Kept, run: &mut Run) {
    run.passes(|passes, _| {
        passes.run(ast, "resolve", |_| Changes::all());
        optimize::optimize(ast, kept, |_| true, passes);
    });
}

/// Translates a linked program, optimised or not.
pub(crate) fn translate(
    ast: &mut Ast,
    interface: &Interface,
    options: &OutputOptions,
    run: &mut Run,
) -> Option<Translation> {
    if options.optimization == Optimization::Off {
        run.passes(|passes, _| passes.run(ast, "resolve", |_| Changes::all()));
    }
    interface.apply(ast);
    run.stages_may_meet("interface", ast);
    let was_opengl = ast.units.iter().all(|unit| !unit.language.is_vulkan());
    let mut record = Record::default();
    // What one stage comes to must not depend on whether another needed converting.
    let is_optimized = options.optimization == Optimization::On;
    let before = (is_optimized && ast.units.len() > 1).then(|| ast.fingerprints());
    let converted = run.passes(|passes, reports| lower::lower(ast, options, &mut record, passes, reports));
    run.proceed()?;
    if is_optimized && (converted || before.is_some()) {
        let both = before.map(|before| (before, ast.fingerprints()));
        let is_converted = |at: usize| both.as_ref().is_none_or(|(before, after)| before[at] != after[at]);
        run.passes(|passes, _| optimize::optimize(ast, &Kept::new(ast, options), is_converted, passes));
    }
    run.passes(|passes, reports| {
        if options.target.is_glsl() {
            passes.run(ast, "restore-precision", back::glsl::restore_precision);
        }
        lower::finish(ast, options, &mut record, passes, reports);
    });
    run.proceed()?;

    let names = run.phase("names", |_| names::choose_names(ast, options));
    let registers = Registers::new(ast, options, &mut run.reports);
    let describe = || reflect::reflect(ast, &names, &record, &registers, options);
    if reflect::may_lose(was_opengl, &names, &record, options) {
        run.phase("reflect", |reports| reflect::refuse_losses(ast, &describe(), options, reports));
    }
    let mut reflection = options.reflect.then(|| run.phase("reflect", |_| describe()));
    let job = back::Job { ast, names: &names, options, registers: &registers };
    let written = run.phase("emit", |reports| back::write(&job, reflection.as_mut(), reports));
    if let Some(history) = &mut run.history {
        history.is_numbered |=
            matches!(options.target, Target::Hlsl | Target::Msl) || options.preset.is_some();
        ast.unit_ids().zip(&written).for_each(|(unit, code)| history.tell(ast, unit, code.needed_version));
        history.note("emit", ast, &names);
    }
    let code = written.into_iter().map(|code| code.bytes).collect();
    run.proceed()?;
    interface.unsafe_choice.iter().for_each(|report| run.reports.push(report.clone()));
    Some((code, reflection))
}
