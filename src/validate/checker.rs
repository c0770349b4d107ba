//! The state of the walk, and what the rules of every topic use.

use std::ops::Range;

use super::{Contents, feedback, opaque, redeclarations, stage, statements, vulkan};
use crate::ast::{Ast, Constness, ExprId, FnId, Specifier, SpecifierId, Unit, UnitId, VarId, Variable};
use crate::constant::evaluate;
use crate::diagnostic::codes::Code;
use crate::diagnostic::codes::declarations::{RESOURCE_LIMIT, UNAVAILABLE_FEATURE};
use crate::diagnostic::{Report, Reports};
use crate::language::{Availability, Extension, Feature, Language, LayoutKey, Stage, Version};
use crate::preprocess::advise;
use crate::source::Origin;
use crate::types::{Storage, Type};

/// Where a declaration stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Global,
    Local,
    Parameter,
    Result,
    StructMember,
    /// With the storage of the block.
    BlockMember(Storage),
}

/// A variable, parameter or member whose type is known.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub id: VarId,
    pub variable: &'a Variable,
    pub specifier: &'a Specifier,
    pub scope: Scope,
    /// For a member of a block, the block's.
    pub storage: Storage,
    pub ty: Type,
    /// `ty` without its array dimensions.
    pub element: Type,
    pub contents: Contents,
    pub is_block: bool,
}

impl Declaration<'_> {
    /// The value of a layout key that the declaration itself writes.
    pub fn written(&self, key: LayoutKey) -> Option<u32> {
        self.specifier.qualifiers.layout.get(key)
    }

    /// Where a layout key is written, or else the name.
    pub fn key_origin(&self, key: LayoutKey) -> Origin {
        self.specifier.key_origin(key).unwrap_or(self.variable.origin)
    }
}

impl Specifier {
    pub(super) fn key_origin(&self, key: LayoutKey) -> Option<Origin> {
        self.layout_items().filter(|item| item.key == Some(key)).last().map(|item| item.name.origin)
    }
}

pub(super) struct Checker<'a> {
    pub ast: &'a Ast,
    pub unit: &'a Unit,
    pub unit_id: UnitId,
    pub stage: Stage,
    /// In force at the statement being checked.
    pub language: Language,
    /// The positions at which `language` is in force.
    language_range: Range<u32>,
    /// The 8- and 16-bit types that `language` can store but not compute with.
    pub storage_only: Contents,
    reports: &'a mut Reports,
    /// How many of the errors are about a resource limit.
    past_limits: usize,

    /// The declarators of a declaration share a specifier, which is checked once. With whether it was sound.
    pub last_specifier: Option<(SpecifierId, bool)>,
    pub struct_contents: Vec<Option<Contents>>,
    /// Whether a call names a function that is not complete yet. Without one there is no recursion.
    pub calls_ahead: bool,
    pub subroutines: Vec<FnId>,
    /// The types that have been reported for having no precision.
    pub without_precision: Vec<Type>,
    pub flow: statements::Flow,
    pub layouts: stage::Layouts,
    pub per_vertex: redeclarations::PerVertexBlocks,
    pub feedback: feedback::Feedback,
    pub counters: opaque::Counters,
    pub vulkan: vulkan::Seen,
    /// The outputs that a fragment stage declares.
    pub fragment_outputs: Vec<VarId>,
}

impl<'a> Checker<'a> {
    pub fn new(ast: &'a Ast, unit_id: UnitId, reports: &'a mut Reports) -> Checker<'a> {
        let unit = &ast[unit_id];
        Checker {
            ast,
            unit,
            unit_id,
            stage: unit.stage,
            language: unit.language,
            language_range: 0..0,
            storage_only: Contents::empty(),
            reports,
            past_limits: 0,
            last_specifier: None,
            struct_contents: Vec::new(),
            calls_ahead: false,
            subroutines: Vec::new(),
            without_precision: Vec::new(),
            flow: Default::default(),
            layouts: Default::default(),
            per_vertex: Default::default(),
            feedback: Default::default(),
            counters: Default::default(),
            vulkan: Default::default(),
            fragment_outputs: Vec::new(),
        }
    }

    /// Follows the `#extension` directives up to a statement.
    #[inline]
    pub fn move_to(&mut self, origin: Origin) {
        if self.language_range.contains(&origin.first) || origin.is_none() {
            return;
        }
        let changes = &self.unit.extension_changes;
        let next = changes.partition_point(|change| change.0 <= origin.first);
        let start = next.checked_sub(1).map_or(0, |current| changes[current].0);
        self.language_range = start..changes.get(next).map_or(u32::MAX, |change| change.0);
        self.language = self.unit.language_at(origin);
        self.storage_only = self.types_without_arithmetic();
    }

    pub fn report(&mut self, report: Report) {
        self.reports.push(report);
    }

    pub fn error(&mut self, code: &'static Code, origin: Origin, message: impl Into<String>) {
        self.report(Report::new(code, origin, message));
    }

    /// Runs checks, and says whether they found nothing. Later checks that would only repeat them can then
    /// be left out. What is merely past a limit still makes sense, so that does not count.
    pub fn passes(&mut self, checks: impl FnOnce(&mut Self)) -> bool {
        let faults = |checker: &Self| checker.reports.error_count() - checker.past_limits;
        let before = faults(self);
        checks(self);
        faults(self) == before
    }

    pub fn has(&self, feature: Feature) -> bool {
        feature.is_in(&self.language)
    }

    pub fn enabled(&self, extension: Extension) -> bool {
        self.language.extensions.contains(extension)
    }

    /// Whether the version is at least `desktop`, or `es` for ES.
    pub fn since(&self, desktop: u16, es: u16) -> bool {
        self.language.version.number >= if self.language.is_es() { es } else { desktop }
    }

    /// GLSL 1.10 allows a few things that every other version forbids.
    pub fn is_first_version(&self) -> bool {
        self.language.version == Version::desktop(110)
    }

    /// Whether Vulkan's restrictions bind. A program file is held to those of neither dialect.
    pub fn is_strictly_vulkan(&self) -> bool {
        self.language.is_vulkan() && !self.language.both_dialects
    }

    pub fn is_strictly_opengl(&self) -> bool {
        !self.language.is_vulkan() && !self.language.both_dialects
    }

    /// Reports a feature that the language lacks, and says whether it has it.
    #[inline]
    pub fn require(&mut self, feature: Feature, origin: Origin) -> bool {
        let available = self.has(feature);
        if !available {
            self.report_unavailable(feature.description(), feature.availability(), origin);
        }
        available
    }

    #[cold]
    pub fn report_unavailable(&mut self, what: &str, availability: &Availability, origin: Origin) {
        let language = match (availability.fits_dialect(&self.language), self.language.is_vulkan()) {
            (true, _) => self.language.version.to_string(),
            (false, true) => "Vulkan GLSL".to_owned(),
            (false, false) => "OpenGL's GLSL".to_owned(),
        };
        let report = Report::new(UNAVAILABLE_FEATURE, origin, format!("{language} does not allow {what}"));
        self.report(self.advise(report, availability));
    }

    /// Adds the version, extension or flag that would allow what a report refuses.
    pub fn advise(&self, report: Report, availability: &Availability) -> Report {
        advise(report, availability, &self.language, self.unit.has_version)
    }

    /// The value of a resource limit, such as `gl_MaxPatchVertices`.
    pub fn limit(&self, constant: &str) -> i64 {
        self.ast.options.resources.get(constant).into()
    }

    /// Reports `what` if it needs more of a resource than the device has.
    pub fn check_limit(
        &mut self,
        needed: u64,
        constant: &str,
        origin: Origin,
        what: impl FnOnce() -> String,
    ) {
        let limit = self.limit(constant);
        if i128::from(needed) > limit.into() {
            self.past_limits += 1;
            let report =
                Report::new(RESOURCE_LIMIT, origin, format!("{} is past the device's limit", what()));
            self.report(report.label(format!("this needs {needed}, and `{constant}` is {limit}")));
        }
    }

    /// The value of an integer that no specialisation can change.
    pub fn integer(&self, expr: ExprId) -> Option<i128> {
        match self.ast.constant(expr) {
            Some(constant) => constant.as_integer(),
            None if self.ast[expr].constness == Constness::Constant => evaluate(self.ast, expr)?.as_integer(),
            None => None,
        }
    }

    /// What a message calls a variable: its name, or that of its block if it has none.
    pub fn name_of(&self, variable: VarId) -> &'a str {
        match self.ast[variable].name {
            name if name.is_none() => self.ast.interface_name(variable),
            name => &self.ast.names[name],
        }
    }

    /// The earliest use of a variable, if it stands before `origin`.
    pub fn use_before(&self, variable: VarId, origin: Origin) -> Option<Origin> {
        let first = self.ast.uses(variable).map(|expr| self.ast[expr].origin).min_by_key(|used| used.first);
        first.filter(|used| used.first < origin.first)
    }
}
