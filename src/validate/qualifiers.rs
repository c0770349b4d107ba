//! Qualifiers as they were written: which go together, in what order, and on what.

use super::{Checker, Scope};
use crate::ast::{BaseType, QualifierKeyword as Keyword, Specifier, WrittenQualifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{CONFLICTING_QUALIFIERS, MISPLACED_QUALIFIER, QUALIFIER_ORDER};
use crate::language::{Extension, Feature, Ports, Stage};
use crate::source::Origin;
use crate::types::{Opaque, QualifierFlags as Flags, Storage, Type};

/// The kinds of qualifier. Old versions demand this order, as far as `Precision`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Precise,
    Invariant,
    Interpolation,
    Layout,
    Auxiliary,
    Const,
    Storage,
    Precision,
    Memory,
    PerPrimitive,
    /// How a `spirv_instruction` takes a parameter.
    Passing,
    NonUniform,
    Subroutine,
}

/// Each names the scope within which memory is coherent.
const COHERENCE: Flags = Flags::COHERENT
    .union(Flags::DEVICE_COHERENT)
    .union(Flags::QUEUE_FAMILY_COHERENT)
    .union(Flags::WORKGROUP_COHERENT)
    .union(Flags::SUBGROUP_COHERENT)
    .union(Flags::SHADER_CALL_COHERENT);

fn has_flag(qualifier: &WrittenQualifier, any: Flags) -> bool {
    matches!(qualifier, WrittenQualifier::Keyword(Keyword::Flag(flag)) if any.contains(*flag))
}

fn kind_of(qualifier: &WrittenQualifier) -> Kind {
    match qualifier {
        WrittenQualifier::Layout(_) => Kind::Layout,
        WrittenQualifier::Subroutine(_) => Kind::Subroutine,
        WrittenQualifier::Keyword(Keyword::Precision(_)) => Kind::Precision,
        WrittenQualifier::Keyword(Keyword::Flag(flag)) => match *flag {
            Flags::CONST => Kind::Const,
            Flags::INVARIANT => Kind::Invariant,
            Flags::PRECISE => Kind::Precise,
            Flags::NONUNIFORM => Kind::NonUniform,
            Flags::PER_PRIMITIVE => Kind::PerPrimitive,
            Flags::BY_REFERENCE | Flags::LITERAL => Kind::Passing,
            Flags::SUBROUTINE => Kind::Subroutine,
            flag if Flags::INTERPOLATION.contains(flag) => Kind::Interpolation,
            flag if Flags::AUXILIARY.contains(flag) => Kind::Auxiliary,
            _ => Kind::Memory,
        },
        WrittenQualifier::Keyword(_) => Kind::Storage,
    }
}

impl<'a> Checker<'a> {
    /// The qualifier's first word, as the source spells it.
    pub fn word_at(&self, origin: Origin) -> &'a str {
        let sources = &self.ast.sources;
        sources.tokens.get(origin.first as usize).map_or("", |token| sources.text(token.span))
    }

    pub fn check_qualifiers(&mut self, specifier: &Specifier, scope: Scope) {
        let is_sound = self.check_combination(specifier, scope)
            && self.passes(|checker| {
                for (qualifier, origin) in &specifier.written {
                    checker.check_qualifier(qualifier, *origin, specifier, scope);
                }
                for index in specifier.qualifiers.layout.intrinsics() {
                    checker.check_intrinsic_place(index, Some(scope), specifier.origin);
                }
            });
        if is_sound && specifier.layout_items().next().is_some() {
            self.check_layout(specifier, self.site(specifier, scope));
        }
    }

    /// Reports the first qualifier that does not go with, or after, an earlier one.
    pub fn check_combination(&mut self, specifier: &Specifier, scope: Scope) -> bool {
        let written = &specifier.written;
        // Only `layout` can repeat without an error, so keeping one of those keeps this list short.
        let mut earlier = smallvec::SmallVec::<[(Kind, &WrittenQualifier, Origin); 4]>::new();
        for (qualifier, origin) in written {
            let kind = kind_of(qualifier);
            for (other_kind, other, other_origin) in &earlier {
                let conflicts = match (*other_kind, kind) {
                    (Kind::Layout, Kind::Layout) if !self.require(Feature::SeveralLayouts, *origin) => {
                        return false;
                    }
                    (Kind::Layout, Kind::Layout) => continue,
                    (Kind::Memory, Kind::Memory) => {
                        *other == qualifier || has_flag(other, COHERENCE) && has_flag(qualifier, COHERENCE)
                    }
                    (Kind::Interpolation, Kind::Interpolation) => {
                        has_flag(other, Flags::PER_VERTEX) == has_flag(qualifier, Flags::PER_VERTEX)
                    }
                    (Kind::Storage, Kind::Storage) => !self.is_varying_out(other, qualifier),
                    (Kind::Const, Kind::Storage) | (Kind::Storage, Kind::Const) => {
                        scope != Scope::Parameter || !specifier.has(Keyword::In)
                    }
                    _ => *other_kind == kind,
                };
                let words = || (self.word_at(*other_origin), self.word_at(*origin));
                let report = if conflicts {
                    let message = match words() {
                        (first, second) if first == second => format!("`{first}` is written twice"),
                        (first, second) => format!("`{first}` and `{second}` cannot be combined"),
                    };
                    Report::new(CONFLICTING_QUALIFIERS, *origin, message)
                } else if self.is_out_of_order(*other_kind, kind) {
                    let (first, second) = words();
                    let message =
                        format!("in {}, `{second}` must come before `{first}`", self.language.version);
                    Report::new(QUALIFIER_ORDER, *origin, message).help("swap them")
                } else {
                    continue;
                };
                self.report(report.related(*other_origin, "the other qualifier"));
                return false;
            }
            if kind != Kind::Layout || earlier.iter().all(|other| other.0 != kind) {
                earlier.push((kind, qualifier, *origin));
            }
        }
        true
    }

    /// Whether `first` may not stand before `second`.
    fn is_out_of_order(&self, first: Kind, second: Kind) -> bool {
        let is_free = (first, second) == (Kind::Auxiliary, Kind::Interpolation)
            && self.enabled(Extension::EXT_gpu_shader4);
        first > second
            && first <= Kind::Precision
            && first != Kind::Layout
            && !is_free
            && !self.has(Feature::AnyQualifierOrder)
    }

    /// `varying out` declares a fragment output under `GL_EXT_gpu_shader4`.
    fn is_varying_out(&self, first: &WrittenQualifier, second: &WrittenQualifier) -> bool {
        self.enabled(Extension::EXT_gpu_shader4)
            && self.stage == Stage::Fragment
            && *first == WrittenQualifier::Keyword(Keyword::Varying)
            && *second == WrittenQualifier::Keyword(Keyword::Out)
    }

    pub fn is_block(&self, specifier: &Specifier) -> bool {
        matches!(specifier.base, BaseType::Record(record) if self.ast[record].is_block)
    }

    fn check_qualifier(
        &mut self,
        qualifier: &WrittenQualifier,
        origin: Origin,
        specifier: &Specifier,
        scope: Scope,
    ) {
        let is_block = self.is_block(specifier);
        let storage = match scope {
            Scope::BlockMember(storage) => storage,
            Scope::Global => specifier.qualifiers.storage,
            _ => Storage::Local,
        };
        let is_member = matches!(scope, Scope::StructMember | Scope::BlockMember(_));
        let rule = match (kind_of(qualifier), qualifier) {
            (Kind::Storage, WrittenQualifier::Keyword(keyword)) => {
                self.storage_rule(*keyword, origin, specifier, scope)
            }
            (Kind::Interpolation | Kind::Auxiliary, WrittenQualifier::Keyword(Keyword::Flag(flag))) => {
                self.interpolation_rule(*flag, storage, specifier)
            }
            (Kind::Memory, _)
                if scope == Scope::StructMember
                    && !self.has(Feature::BindlessHandles)
                    && !self.enabled(Extension::EXT_structured_descriptor_heap) =>
            {
                Some("only a precision qualifier may stand here")
            }
            (Kind::Memory, WrittenQualifier::Keyword(Keyword::Flag(flag))) => {
                self.memory_rule(*flag, storage, specifier)
            }
            (Kind::PerPrimitive, _) => (!matches!(
                (storage, self.stage),
                (Storage::Out, Stage::Mesh) | (Storage::In, Stage::Fragment)
            ))
            .then_some("it belongs on mesh outputs and fragment inputs"),
            (Kind::Passing, _) => (scope != Scope::Parameter).then_some("it belongs on parameters"),
            (Kind::Invariant, _) if is_block => Some("it belongs on the block's members"),
            (Kind::Invariant, _) => self.invariance_rule(storage),
            (Kind::Const, _) if is_member || is_block || scope == Scope::Result => {
                Some("only variables and parameters can be `const`")
            }
            (Kind::NonUniform, _)
                if is_member || !matches!(storage, Storage::Local | Storage::Global | Storage::In) =>
            {
                Some("it belongs on inputs, parameters, results and plain variables")
            }
            (Kind::Subroutine, _) if is_block || !matches!(scope, Scope::Global | Scope::Result) => {
                Some("it belongs on functions and uniforms")
            }
            (Kind::Precision, _) => return self.check_precision_qualifier(specifier, origin),
            (Kind::Layout, _) if specifier.has(Keyword::Attribute) || specifier.has(Keyword::Varying) => {
                let allowed =
                    [Extension::ARB_fragment_coord_conventions, Extension::EXT_separate_shader_objects];
                (!allowed.iter().any(|extension| self.enabled(*extension)))
                    .then_some("it needs `in` or `out`, not `attribute` or `varying`")
            }
            _ => None,
        };
        if let Some(rule) = rule {
            let word = self.word_at(origin);
            let message = match (kind_of(qualifier), scope) {
                (Kind::Storage, Scope::Global) => format!("`{word}` cannot stand here"),
                _ => format!("`{word}` cannot qualify {}", self.describe(specifier, scope)),
            };
            self.report(Report::new(MISPLACED_QUALIFIER, origin, message).label(rule));
        }
    }

    /// What a declaration declares, such as "a vertex input".
    fn describe(&self, specifier: &Specifier, scope: Scope) -> String {
        let noun = match (scope, specifier.qualifiers.storage) {
            (Scope::Local, _) => "a local variable",
            (Scope::Parameter, _) => "a parameter",
            (Scope::Result, _) => "a function's result",
            (Scope::StructMember, _) => "a member of a struct",
            (Scope::BlockMember(Storage::In), _) => "a member of an input block",
            (Scope::BlockMember(Storage::Out), _) => "a member of an output block",
            (Scope::BlockMember(Storage::Uniform), _) => "a member of a uniform block",
            (Scope::BlockMember(_), _) => "a member of this block",
            (Scope::Global, _) if self.is_block(specifier) => "this block",
            (Scope::Global, Storage::In) => return format!("an input of a {} stage", self.stage),
            (Scope::Global, Storage::Out) => return format!("an output of a {} stage", self.stage),
            (Scope::Global, Storage::Uniform) => "this uniform",
            (Scope::Global, _) => "a global variable",
        };
        noun.to_owned()
    }

    /// The rule, if any, that a storage qualifier breaks.
    fn storage_rule(
        &mut self,
        keyword: Keyword,
        origin: Origin,
        specifier: &Specifier,
        scope: Scope,
    ) -> Option<&'static str> {
        let is_block = self.is_block(specifier);
        let feature = match (scope, keyword) {
            (Scope::Parameter, Keyword::In | Keyword::Out | Keyword::InOut)
            | (Scope::BlockMember(Storage::In), Keyword::In)
            | (Scope::BlockMember(Storage::Out), Keyword::Out)
            | (Scope::BlockMember(Storage::Uniform), Keyword::Uniform)
            | (Scope::BlockMember(Storage::Buffer), Keyword::Buffer)
            | (Scope::BlockMember(Storage::Shared), Keyword::Shared)
            | (Scope::Global, Keyword::Uniform) => return None,
            (Scope::BlockMember(_), _) => {
                return Some("a member may only repeat the storage qualifier of its block");
            }
            (Scope::Local | Scope::Parameter, _) => return Some("it belongs at file scope"),
            (Scope::StructMember | Scope::Result, _) => {
                return Some("only a precision qualifier may stand here");
            }
            (_, Keyword::Attribute | Keyword::Varying | Keyword::InOut) if is_block => {
                return Some("a block is `in`, `out`, `uniform` or `buffer`");
            }
            (_, Keyword::Attribute) if self.stage != Stage::Vertex => {
                return Some("only a vertex stage has attributes");
            }
            (_, Keyword::Varying)
                if self.stage.row().inputs == Ports::Absent
                    || !matches!(self.stage, Stage::Vertex | Stage::Fragment)
                        && !self.language.is_compatibility() =>
            {
                return Some("write `in` or `out`");
            }
            (_, Keyword::Attribute | Keyword::Varying) => Feature::AttributeAndVarying,
            (_, Keyword::In | Keyword::Out) if self.stage.row().outputs == Ports::Absent => {
                return Some("this stage has no inputs or outputs but the built-in ones");
            }
            (_, Keyword::In) if self.stage.row().inputs == Ports::Absent => {
                return Some("this stage has no inputs but the built-in ones");
            }
            (_, Keyword::Special(class)) => {
                return (!class.row().stages.contains(self.stage))
                    .then_some("this stage has no such storage");
            }
            (_, Keyword::Out) if specifier.has(Keyword::Varying) => return None,
            (_, Keyword::In | Keyword::Out) => Feature::InOut,
            (_, Keyword::InOut) if self.stage == Stage::Fragment && self.since(130, 300) => {
                Feature::FramebufferFetch
            }
            (_, Keyword::InOut) => return Some("it belongs on parameters"),
            (_, Keyword::Buffer) => {
                return (!is_block).then_some("it belongs on a block: `buffer Name { ... };`");
            }
            (_, Keyword::Shared) => {
                return (!self.stage.row().has_workgroups)
                    .then_some("only a stage with work groups has shared variables");
            }
            (_, Keyword::Precision(_) | Keyword::Flag(_)) => return None,
        };
        self.require(feature, origin);
        None
    }

    fn interpolation_rule(
        &self,
        flag: Flags,
        storage: Storage,
        specifier: &Specifier,
    ) -> Option<&'static str> {
        let is_old_varying = specifier.has(Keyword::Varying) && !self.enabled(Extension::EXT_gpu_shader4);
        match (flag, storage, self.stage) {
            (Flags::PATCH, Storage::Out, Stage::TessControl)
            | (Flags::PATCH, Storage::In, Stage::TessEvaluation) => None,
            (Flags::PATCH, ..) => {
                Some("it belongs on tessellation control outputs and tessellation evaluation inputs")
            }
            (Flags::PER_VERTEX, Storage::In, Stage::Fragment) => None,
            (Flags::PER_VERTEX, ..) => Some("it belongs on fragment inputs"),
            (_, Storage::In, Stage::Vertex) | (_, Storage::Out, Stage::Fragment) => {
                Some("it is not interpolated")
            }
            (_, Storage::In | Storage::Out, _) if self.is_block(specifier) && self.stage != Stage::Mesh => {
                Some("it belongs on the block's members")
            }
            (_, Storage::In | Storage::Out, _) if is_old_varying && flag != Flags::CENTROID => {
                Some("it needs `in` or `out`, not `varying`")
            }
            (_, Storage::In | Storage::Out, _) => None,
            _ => Some("it belongs on inputs and outputs"),
        }
    }

    fn memory_rule(&self, flag: Flags, storage: Storage, specifier: &Specifier) -> Option<&'static str> {
        let is_memory = match specifier.ty.map(|ty| self.ast.types.innermost(ty)) {
            None | Some(Type::Opaque(Opaque::Image(_)) | Type::Reference(_)) => true,
            _ if storage == Storage::Shared => self.enabled(Extension::KHR_memory_scope_semantics),
            _ if matches!(storage, Storage::Special(_)) => true,
            _ => {
                storage == Storage::Buffer
                    || storage == Storage::Uniform
                        && ((Flags::NONPRIVATE | Flags::NONTEMPORAL).contains(flag)
                            || flag == Flags::READONLY
                                && self.language.is_vulkan()
                                && self.is_block(specifier))
            }
        };
        (!is_memory).then_some("it belongs on images, storage blocks and their members")
    }

    /// The rule, if any, that forbids `invariant` on a variable of this storage.
    pub fn invariance_rule(&self, storage: Storage) -> Option<&'static str> {
        let inputs_too = !self.since(430, 300);
        match storage {
            Storage::Out => None,
            Storage::In if inputs_too && self.stage != Stage::Vertex => None,
            _ if inputs_too => Some("only what passes out of a stage can be invariant"),
            _ => Some("only outputs can be invariant"),
        }
    }
}
