//! Holds the final program to its target: enables the extensions that it needs, and refuses the rest.

mod code;
mod declarations;
mod extensions;
mod high_precision;
mod limits;
mod qualifiers;
mod stages;
mod webgpu_limits;

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::diagnostic::Report;
use crate::diagnostic::codes::{Code, legacy as codes};
use crate::language::{Availability, Extension, Extensions, Language};
use crate::target::Target;
pub(super) use high_precision::refuse_highp;
pub(super) use stages::refuse_stages;

pub(super) fn check(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut refused = FxHashSet::default();
    for unit in ast.unit_ids() {
        if to.lacks(Ability::GlslOperators) {
            qualifiers::refuse_qualifiers(ast, to, unit);
        }
        if to.lacks(Ability::TrustedBarriers) {
            webgpu_limits::check_limits(ast, to, unit);
        }
        if to.lacks(Ability::EveryFeature) {
            remove_unspellable(ast, to, unit);
            let vouched = ast[unit].requested_extensions;
            let mut checker = Checker::new(ast, to, unit, vouched, &mut refused);
            checker.stage();
            checker.code();
            let (language, requested) = (checker.language, checker.requested);
            (ast[unit].language, ast[unit].requested_extensions) = (language, requested);
        }
    }
    refuse_highp(ast, to, true);
    if !to.reports.has_errors() && !to.lacks(Ability::UnnumberedInterface) {
        limits::check_limits(ast, to);
    }
    Changes::empty()
}

/// At `-O0` a program may declare what it never uses. That is no reason to refuse it.
fn remove_unspellable(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId) {
    let (stage, vouched) = (ast[unit].stage, ast[unit].requested_extensions);
    let is_idle = |variable: &VarId| {
        let node = &ast[*variable];
        node.uses.is_empty()
            && !node.flags.contains(VariableFlags::KEEP)
            && !is_varying(stage, node.qualifiers.storage)
    };
    for variable in ast.globals(unit).filter(is_idle).collect::<Vec<VarId>>().into_iter().rev() {
        let mut refused = FxHashSet::default();
        let mut checker = Checker { is_silent: true, ..Checker::new(ast, to, unit, vouched, &mut refused) };
        checker.variable(variable);
        if !refused.is_empty() {
            remove_global(ast, unit, variable);
        }
    }
}

/// What would get a refused construct through.
#[derive(Clone, Copy)]
enum Remedy {
    Nothing,
    /// An option, and what it does.
    Option(&'static str, &'static str),
    Advice(&'static str),
}

struct Checker<'a, 'b> {
    ast: &'a Ast,
    to: &'a mut Converter<'b>,
    unit: UnitId,
    /// With the extensions that are needed so far, and those that they imply.
    language: Language,
    requested: Extensions,
    /// The extensions that the source enabled.
    vouched: Extensions,
    /// Each construct is reported once.
    refused: &'a mut FxHashSet<String>,
    is_silent: bool,
    /// The array and struct types that have been looked into.
    seen: FxHashSet<Type>,
}

impl<'a, 'b> Checker<'a, 'b> {
    fn new(
        ast: &'a Ast,
        to: &'a mut Converter<'b>,
        unit: UnitId,
        vouched: Extensions,
        refused: &'a mut FxHashSet<String>,
    ) -> Self {
        let (language, requested) = (to.language, Extensions::default());
        Checker {
            ast,
            to,
            unit,
            language,
            requested,
            vouched,
            refused,
            is_silent: false,
            seen: FxHashSet::default(),
        }
    }

    fn feature(&mut self, feature: Feature, origin: Origin) -> bool {
        self.feature_or(feature, origin, Remedy::Nothing)
    }

    fn feature_or(&mut self, feature: Feature, origin: Origin, remedy: Remedy) -> bool {
        self.need(feature.availability(), origin, remedy, || feature.description().to_owned())
    }

    fn need(
        &mut self,
        availability: &Availability,
        origin: Origin,
        remedy: Remedy,
        construct: impl FnOnce() -> String,
    ) -> bool {
        availability.allows(&self.language)
            || self.reach(&|it| availability.allows(it), availability.extensions, origin, remedy, construct)
    }

    /// Enables one of `extensions` if that makes `has` true of the target, and otherwise refuses the construct.
    fn reach(
        &mut self,
        has: &dyn Fn(&Language) -> bool,
        extensions: &[Extension],
        origin: Origin,
        remedy: Remedy,
        construct: impl FnOnce() -> String,
    ) -> bool {
        let target = self.to.options.target;
        let helps = |it: &Extension| {
            extensions::exists_in(*it, target, &self.language) && has(&with_extension(self.language, *it))
        };
        let helpful = || extensions.iter().copied().filter(helps);
        if let Some(extension) =
            helpful().find(|it| extensions::is_permitted(*it, self.to.options, &self.language, self.vouched))
        {
            self.language = with_extension(self.language, extension);
            self.requested.insert(extension);
            return true;
        }
        let withheld = helpful().next();
        let construct = construct();
        let report = match (remedy, withheld) {
            (Remedy::Option(..), _) => self.refusal(codes::NEEDS_OPTION, origin, &construct),
            (_, Some(_)) => self.refusal(codes::NEEDS_EXTENSION, origin, &construct),
            _ => self.refusal(codes::NOT_IN_TARGET, origin, &construct),
        };
        let mut report = report.note(lowest_targets(target, has, extensions));
        if let Some(extension) = withheld {
            report =
                report.help(format!("if the device has `{}`, name it in `--extensions`", extension.name()));
        }
        self.report(construct, report, remedy);
        false
    }

    fn refusal(&self, code: &'static Code, origin: Origin, construct: &str) -> Report {
        let origin = if origin.is_none() {
            self.ast.main(self.unit).map_or(origin, |main| self.ast[main].origin)
        } else {
            origin
        };
        Report::new(code, origin, format!("{} cannot express {construct}", self.to.options.target))
    }

    /// Refuses a construct that only the targets of which `has` is true can express.
    fn refuse(
        &mut self,
        has: &dyn Fn(&Language) -> bool,
        origin: Origin,
        remedy: Remedy,
        construct: impl Into<String>,
    ) {
        self.reach(has, &[], origin, remedy, || construct.into());
    }

    fn report(&mut self, construct: String, report: Report, remedy: Remedy) {
        if self.refused.insert(construct) && !self.is_silent {
            self.to.reports.push(match remedy {
                Remedy::Nothing => report,
                Remedy::Option(option, effect) => report.help(format!("`{option}` {effect}")),
                Remedy::Advice(advice) => report.help(advice),
            });
        }
    }
}

fn with_extension(mut language: Language, extension: Extension) -> Language {
    language.extensions.extend(extension.implies().iter().chain([&extension]));
    language
}

/// Names the lowest desktop target and the lowest ES target that have something, the nearer family first.
fn lowest_targets(refusing: Target, has: &dyn Fn(&Language) -> bool, extensions: &[Extension]) -> String {
    let versioned = || {
        Target::all()
            .filter(|it| !it.is_webgl() && *it != refusing)
            .filter_map(|it| Some((it, Language::new(it.version()?))))
    };
    let is_es = refusing.version().is_some_and(|version| version.is_es());
    let lowest =
        |es: bool| versioned().find(|(_, language)| language.is_es() == es && has(language)).map(|it| it.0);
    let extended = versioned().find_map(|(target, language)| {
        let helps = |it: &&Extension| {
            extensions::exists_in(**it, target, &language) && has(&with_extension(language, **it))
        };
        Some((target, *extensions.iter().find(helps)?))
    });
    let nearest = match lowest(is_es) {
        Some(Target::Essl300) if refusing == Target::WebGl1 => Some(Target::WebGl2),
        other => other,
    };
    match (nearest, lowest(!is_es), extended) {
        (Some(first), Some(second), _) => format!("the lowest targets that have it are {first} and {second}"),
        (Some(only), None, _) | (None, Some(only), _) => format!("the lowest target that has it is {only}"),
        (None, None, Some((target, extension))) => {
            format!("the lowest target that has it is {target}, with `{}`", extension.name())
        }
        (None, None, None) => "no version of OpenGL's GLSL has it: compile to `source` or `spirv`".to_owned(),
    }
}
