//! The inputs and outputs of a stage: the types that they may have, and those that exclude each other.

use super::{Checker, Contents, Declaration};
use crate::ast::{VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::EXCLUSIVE_OUTPUTS;
use crate::diagnostic::codes::declarations::{INTERFACE_TYPE, MISSING_FLAT, MISSING_LAYOUT_KEY};
use crate::language::{Extension, Feature, LayoutKey, Stage, Version};
use crate::source::Origin;
use crate::types::{QualifierFlags, Storage, Type};

const NOUNS: [(Contents, &str); 6] = [
    (Contents::REFERENCE, "a buffer reference"),
    (Contents::BOOL, "a `bool`"),
    (Contents::STRUCT, "a struct"),
    (Contents::MATRIX, "a matrix"),
    (Contents::WIDE, "a 64-bit number"),
    (Contents::HANDLE, "a sampler or image"),
];

impl Checker<'_> {
    /// An input or output that is not a block.
    pub fn check_stage_variable(&mut self, declaration: &Declaration) {
        if self.passes(|checker| checker.check_interface_type(declaration)) {
            self.check_is_flat(declaration.id, declaration.storage, declaration.contents);
            self.check_per_vertex_size(declaration);
            self.check_has_location(declaration);
        }
        if declaration.storage == Storage::Out {
            self.check_captured_output(declaration);
            if self.stage == Stage::Fragment {
                self.fragment_outputs.push(declaration.id);
                if declaration.variable.qualifiers.has(QualifierFlags::FETCH) {
                    self.check_fetch(declaration.id, declaration.variable.origin);
                }
            }
        }
    }

    /// Under the non-coherent extension alone, whatever reads the framebuffer must say that it is not coherent.
    pub fn check_fetch(&mut self, variable: VarId, origin: Origin) {
        if !self.ast[variable].qualifiers.layout.has(LayoutKey::Noncoherent)
            && !self.enabled(Extension::EXT_shader_framebuffer_fetch)
        {
            let report = Report::new(
                MISSING_LAYOUT_KEY,
                origin,
                format!("`{}` must be declared `layout(noncoherent)`", self.name_of(variable)),
            );
            self.report(report.help("or enable GL_EXT_shader_framebuffer_fetch"));
        }
    }

    fn check_interface_type(&mut self, declaration: &Declaration) {
        let Declaration { contents, ty, element, storage, .. } = *declaration;
        let (forbidden, gated): (_, &[_]) = match (self.stage, storage) {
            (Stage::Vertex, Storage::In) => (
                Contents::BOOL | Contents::STRUCT,
                &[
                    (Contents::INTEGER, Feature::IntegerAttributes),
                    (Contents::DOUBLE, Feature::DoubleAttributes),
                    (Contents::ARRAY, Feature::ArrayAttributes),
                ],
            ),
            (Stage::Fragment, Storage::Out) => (
                Contents::BOOL | Contents::STRUCT | Contents::MATRIX | Contents::WIDE | Contents::HANDLE,
                &[],
            ),
            _ => (
                Contents::BOOL,
                &[(Contents::INTEGER, Feature::IntegerVaryings), (Contents::STRUCT, Feature::StructVaryings)],
            ),
        };
        let mut fault = NOUNS
            .iter()
            .find(|row| contents.intersects((forbidden | Contents::REFERENCE) & row.0))
            .map(|row| row.1);
        if fault.is_none()
            && self.language.is_es()
            && matches!(self.stage, Stage::Vertex | Stage::Fragment)
            && !self.is_per_vertex(declaration.id)
        {
            fault = match element {
                _ if self.ast.types.dimensions(ty).nth(1).is_some() => Some("an array of arrays in GLSL ES"),
                Type::Struct(_) if ty.is_array() => Some("an array of structs in GLSL ES"),
                Type::Struct(id)
                    if self.member_contents(id).intersects(Contents::STRUCT | Contents::ARRAY) =>
                {
                    Some("a struct with an array or struct inside in GLSL ES")
                }
                _ => None,
            };
        }
        if let Some(noun) = fault {
            return self.report_interface_type(declaration.id, storage, noun);
        }
        for (_, feature) in gated.iter().filter(|row| contents.contains(row.0)) {
            self.require(*feature, declaration.variable.origin);
        }
    }

    fn report_interface_type(&mut self, variable: VarId, storage: Storage, noun: &str) {
        let what = if storage == Storage::In { "input" } else { "output" };
        let message = format!("a {} {what} cannot be or hold {noun}", self.stage);
        let label =
            format!("`{}` is `{}`", self.name_of(variable), self.ast.type_name(self.ast.type_of(variable)));
        self.report(Report::new(INTERFACE_TYPE, self.ast[variable].origin, message).label(label));
    }

    /// A member of an input or output block.
    pub fn check_stage_member(&mut self, block: &Declaration, member: VarId) {
        let contents = self.contents(self.ast.type_of(member));
        if contents.contains(Contents::BOOL) {
            self.report_interface_type(member, block.storage, "a `bool`");
        } else if !block.variable.qualifiers.has(QualifierFlags::PER_VERTEX) {
            self.check_is_flat(member, block.storage, contents);
        }
    }

    fn check_is_flat(&mut self, variable: VarId, storage: Storage, contents: Contents) {
        let is_interpolated = match (self.stage, storage) {
            (Stage::Fragment, Storage::In) => true,
            (Stage::Vertex, Storage::Out) => self.language.version == Version::es(300),
            _ => false,
        };
        let declared = &self.ast[variable];
        if is_interpolated
            && contents.intersects(Contents::INTEGER | Contents::DOUBLE | Contents::HANDLE)
            && !declared.qualifiers.has(QualifierFlags::FLAT | QualifierFlags::PER_VERTEX)
        {
            let report = Report::new(
                MISSING_FLAT,
                declared.origin,
                format!("`{}` must be `flat`", self.name_of(variable)),
            );
            self.report(report.label(format!(
                "`{}` cannot be interpolated",
                self.ast.type_name(self.ast.type_of(variable))
            )));
        }
    }

    /// What can be judged only once all outputs and their uses are known.
    pub fn check_outputs(&mut self) {
        use BuiltinVariable::{FragColor, FragData, SecondaryFragColorEXT, SecondaryFragDataEXT};
        if self.stage == Stage::Fragment {
            let color =
                self.written_builtin(FragColor).or_else(|| self.written_builtin(SecondaryFragColorEXT));
            let data = self.written_builtin(FragData).or_else(|| self.written_builtin(SecondaryFragDataEXT));
            let declared = self.fragment_outputs.iter().copied().find(|output| self.is_written(*output));
            self.check_exclusive([color, data, declared].into_iter().flatten());
        }
    }

    fn is_written(&self, variable: VarId) -> bool {
        self.ast[variable].flags.contains(VariableFlags::STATICALLY_WRITTEN)
    }

    fn written_builtin(&self, builtin: BuiltinVariable) -> Option<VarId> {
        self.unit
            .builtins
            .iter()
            .copied()
            .find(|id| self.ast[*id].builtin == Some(builtin) && self.is_written(*id))
    }

    fn check_exclusive(&mut self, mut written: impl Iterator<Item = VarId>) {
        let (Some(first), Some(second)) = (written.next(), written.next()) else { return };
        let ast = self.ast;
        let write = |id| {
            ast.uses(id).find(|used| ast.access(*used).writes()).map_or(Origin::NONE, |used| ast[used].origin)
        };
        let message =
            format!("a shader cannot write both `{}` and `{}`", self.name_of(first), self.name_of(second));
        self.report(
            Report::new(EXCLUSIVE_OUTPUTS, write(second), message)
                .related(write(first), "the other is written here"),
        );
    }
}
