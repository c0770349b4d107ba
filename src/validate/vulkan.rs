//! The rules that `GL_KHR_vulkan_glsl` adds.

use rustc_hash::FxHashMap;

use super::{Checker, Contents, Declaration};

use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{
    LOOSE_UNIFORM, MISSING_LOCATION, PUSH_CONSTANT, SPECIALIZATION_CONSTANT, SUBPASS_INPUT,
};
use crate::language::{Extension, Feature, LayoutKey, Stage};
use crate::source::Origin;
use crate::types::{Storage, Type};

const OTHER_DIALECT: &str = "if this is OpenGL's GLSL, pass `--dialect opengl`";

/// What a stage may have only one of.
#[derive(Default)]
pub(super) struct Seen {
    push_constants: Option<Origin>,
    constant_ids: FxHashMap<u32, Origin>,
    pub has_record: bool,
    /// The variables of special storage so far.
    pub special: Vec<crate::ast::VarId>,
}

impl Checker<'_> {
    pub fn check_loose_uniform(&mut self, declaration: &Declaration) {
        if declaration.contents.contains(Contents::TRANSPARENT) && !self.has(Feature::LooseUniforms) {
            let message =
                format!("in Vulkan GLSL, the uniform `{}` must be in a block", self.name_of(declaration.id));
            let report = Report::new(LOOSE_UNIFORM, declaration.variable.origin, message);
            self.report(report.label("only opaque types stand alone").help(OTHER_DIALECT));
        }
    }

    pub fn check_has_location(&mut self, declaration: &Declaration) {
        if self.is_strictly_vulkan()
            && !self.ast.options.assign_locations
            && self.ast.is_user_declared(declaration.id)
            && declaration.specifier.key_origin(LayoutKey::Location).is_none()
        {
            let message =
                format!("in Vulkan GLSL, `{}` needs a `location`", self.ast.interface_name(declaration.id));
            let report = Report::new(MISSING_LOCATION, declaration.variable.origin, message);
            self.report(report.help("add `layout(location = ...)`").help(OTHER_DIALECT));
        }
    }

    pub fn check_push_constants(&mut self, block: &Declaration) {
        let origin = block.key_origin(LayoutKey::PushConstant);
        for key in
            [LayoutKey::Binding, LayoutKey::Set].into_iter().filter(|key| block.written(*key).is_some())
        {
            self.error(
                PUSH_CONSTANT,
                block.key_origin(key),
                format!("a block of push constants has no `{}`", key.name()),
            );
        }
        if block.ty.is_array() {
            self.error(PUSH_CONSTANT, block.variable.origin, "a block of push constants cannot be an array");
        }
        if let Some(earlier) = self.vulkan.push_constants.replace(origin) {
            let report =
                Report::new(PUSH_CONSTANT, origin, "a stage can have only one block of push constants");
            self.report(report.related(earlier, "the first is here"));
        }
    }

    pub fn check_specialization_constant(&mut self, declaration: &Declaration) {
        let ast = self.ast;
        let (name, origin) = (self.name_of(declaration.id), declaration.key_origin(LayoutKey::ConstantId));
        let id = declaration.written(LayoutKey::ConstantId).unwrap_or(0);
        if !declaration.ty.is_scalar() {
            let message = format!(
                "a specialisation constant must be a scalar, and `{name}` is `{}`",
                ast.type_name(declaration.ty)
            );
            self.error(SPECIALIZATION_CONSTANT, declaration.variable.origin, message);
        } else if let Some(earlier) = self.vulkan.constant_ids.insert(id, declaration.variable.origin) {
            let report = Report::new(
                SPECIALIZATION_CONSTANT,
                origin,
                format!("two specialisation constants have the id {id}"),
            );
            self.report(report.related(earlier, "the first is here"));
        }
    }

    pub fn report_specialized_whole(&mut self, ty: Type, origin: Origin) {
        let message = format!(
            "`{}` has a specialised size, so it cannot be built, copied or compared whole",
            self.ast.type_name(ty)
        );
        self.report(
            Report::new(SPECIALIZATION_CONSTANT, origin, message).help("work on its elements in a loop"),
        );
    }

    pub fn check_subpass_input(&mut self, declaration: &Declaration) {
        let (name, origin) = (self.name_of(declaration.id), declaration.variable.origin);
        if self.stage != Stage::Fragment && !self.unit.program_file {
            self.error(
                SUBPASS_INPUT,
                origin,
                format!("the subpass input `{name}` belongs in a fragment stage"),
            );
        } else if declaration.storage == Storage::Uniform
            && declaration.specifier.key_origin(LayoutKey::InputAttachmentIndex).is_none()
            && !self.enabled(Extension::EXT_optional_input_attachment_index)
        {
            self.error(
                SUBPASS_INPUT,
                origin,
                format!("the subpass input `{name}` needs an `input_attachment_index`"),
            );
        }
    }
}
