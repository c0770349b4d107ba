//! Declarations of samplers, images and atomic counters.

use std::collections::BTreeMap;

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{Specifier, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{
    COUNTER_OFFSET, IMAGE_FORMAT, MISPLACED_OPAQUE, MISSING_LAYOUT_KEY,
};
use crate::language::{Feature, LayoutKey};
use crate::types::{ArraySize, Class, Direction, Image, Opaque, QualifierFlags, Storage, Type};

const COUNTER_BYTES: u64 = 4;

#[derive(Default)]
pub(super) struct Counters {
    /// For each binding, where the next counter goes.
    next: BTreeMap<u32, u64>,
    /// From a binding and a first byte, to the byte after the last.
    taken: BTreeMap<(u32, u64), (u64, VarId)>,
}

impl Checker<'_> {
    /// Whether there is something among `contents` that is no value.
    pub fn holds_opaque(&self, contents: Contents) -> bool {
        contents.intersects(Contents::OPAQUE)
            && (contents.intersects(Contents::OPAQUE - Contents::HANDLE)
                || !self.has(Feature::BindlessHandles))
    }

    pub fn check_opaque_declaration(&mut self, declaration: &Declaration) {
        let Declaration { variable, contents, scope, storage, element, .. } = *declaration;
        let rule = match (scope, storage) {
            _ if !self.holds_opaque(contents) => None,
            (_, Storage::Special(class)) if class.is_heap() && !contents.contains(Contents::RAY_QUERY) => {
                let is_sampler = matches!(element, Type::Opaque(Opaque::SamplerState { .. }));
                let is_misplaced = element.is_opaque() && is_sampler != (class == Class::SamplerHeap);
                (is_misplaced || contents.contains(Contents::SAMPLER))
                    .then_some("samplers belong in a `samplerheap`, and other resources in a `resourceheap`")
            }
            (Scope::Global, Storage::Special(Class::TileImage | Class::Intrinsic)) => None,
            (Scope::Global, _) if matches!(element, Type::Opaque(Opaque::Attachment(_))) => {
                Some("an attachment must be `tileImageEXT`")
            }
            (Scope::BlockMember(_), _) => Some("a block cannot hold an opaque type"),
            (Scope::StructMember, _) if contents.contains(Contents::RAY_QUERY) => {
                Some("a struct cannot hold a ray query or a hit object")
            }
            (Scope::StructMember, _) => {
                contents.contains(Contents::COUNTER).then_some("a struct cannot hold an atomic counter")
            }
            (_, Storage::Local | Storage::Global | Storage::Parameter(Direction::In))
                if contents & Contents::OPAQUE == Contents::RAY_QUERY =>
            {
                None
            }
            _ if contents.contains(Contents::RAY_QUERY) => {
                Some("a ray query or a hit object takes no storage qualifier")
            }
            (_, Storage::Uniform | Storage::Parameter(Direction::In)) => None,
            (Scope::Parameter, _) => Some("an opaque type cannot be an `out` or `inout` parameter"),
            _ => Some("an opaque type must be a uniform or a parameter"),
        };
        if let Some(rule) = rule {
            let is = if element.is_opaque() { "is" } else { "holds an opaque type, in" };
            let label =
                format!("`{}` {is} `{}`", self.name_of(declaration.id), self.ast.type_name(declaration.ty));
            return self.report(Report::new(MISPLACED_OPAQUE, variable.origin, rule).label(label));
        }
        match element {
            Type::Opaque(Opaque::Image(image)) => {
                self.check_image_format(declaration, image);
                self.check_binding(declaration, "gl_MaxImageUnits");
            }
            Type::Opaque(Opaque::AtomicCounter)
                if self.require(Feature::AtomicCounters, variable.origin) && storage == Storage::Uniform =>
            {
                self.place_counter(declaration);
            }
            Type::Opaque(Opaque::SubpassInput { .. }) => self.check_subpass_input(declaration),
            Type::Opaque(Opaque::Sampler(_)) => {
                self.check_binding(declaration, "gl_MaxCombinedTextureImageUnits")
            }
            _ => {}
        }
    }

    /// In OpenGL, each element of an array takes the next of a limited number of bindings.
    pub fn check_binding(&mut self, declaration: &Declaration, limit: &str) {
        let Some(binding) = declaration.written(LayoutKey::Binding).filter(|_| self.is_strictly_opengl())
        else {
            return;
        };
        let count = self.ast.types.dimensions(declaration.ty).fold(1u64, |count, size| match size {
            ArraySize::Known(size) => count.saturating_mul(size.into()),
            _ => count,
        });
        let name = self.name_of(declaration.id);
        self.check_limit(
            count.saturating_add(binding.into()),
            limit,
            declaration.key_origin(LayoutKey::Binding),
            || format!("the binding of `{name}`"),
        );
    }

    fn check_image_format(&mut self, declaration: &Declaration, image: Image) {
        let qualifiers = &declaration.specifier.qualifiers;
        let (name, origin) = (self.name_of(declaration.id), declaration.variable.origin);
        let is_uniform = declaration.scope == Scope::Global && declaration.storage == Storage::Uniform;
        let is_es = self.language.is_es();
        match qualifiers.layout.format() {
            Some(format) if format.format_prefix() != Some(image.scalar.prefix()) => {
                let message = format!(
                    "the format `{}` does not fit `{}`",
                    format.name(),
                    self.ast.type_name(declaration.element)
                );
                let label = format!("it is for `{}image` types", format.format_prefix().unwrap_or_default());
                self.report(Report::new(IMAGE_FORMAT, declaration.key_origin(format), message).label(label));
            }
            Some(format) if format.is_one_word() => {}
            Some(format)
                if is_es && !qualifiers.has(QualifierFlags::READONLY | QualifierFlags::WRITEONLY) =>
            {
                let message =
                    format!("in GLSL ES, an `{}` image must be `readonly` or `writeonly`", format.name());
                self.error(IMAGE_FORMAT, origin, message);
            }
            None if is_uniform && !self.has(Feature::UnformattedImageLoads) => {
                let always_needs_one = is_es && self.is_strictly_opengl();
                if always_needs_one || !qualifiers.has(QualifierFlags::WRITEONLY) {
                    let report =
                        Report::new(IMAGE_FORMAT, origin, format!("the image `{name}` needs a format"));
                    let other_cure = if always_needs_one { "" } else { ", or make it `writeonly`" };
                    self.report(report.help(format!(
                        "add one such as `layout(rgba8{})`{other_cure}",
                        match image.scalar.prefix() {
                            "" => "",
                            "i" => "i",
                            _ => "ui",
                        }
                    )));
                }
            }
            _ => {}
        }
    }

    /// `layout(binding = 0, offset = 4) uniform atomic_uint;`
    pub fn set_counter_offset(&mut self, specifier: &Specifier) {
        let layout = &specifier.qualifiers.layout;
        if let (Some(binding), Some(offset)) = (layout.get(LayoutKey::Binding), layout.get(LayoutKey::Offset))
        {
            self.counters.next.insert(binding, offset.into());
        }
    }

    fn place_counter(&mut self, declaration: &Declaration) {
        let (name, origin) = (self.name_of(declaration.id), declaration.variable.origin);
        let Some(binding) = declaration.written(LayoutKey::Binding) else {
            if !self.unit.program_file && declaration.specifier.key_origin(LayoutKey::Binding).is_none() {
                self.error(
                    MISSING_LAYOUT_KEY,
                    origin,
                    format!("the atomic counter `{name}` needs a `binding`"),
                );
            }
            return;
        };
        self.check_limit(
            u64::from(binding) + 1,
            "gl_MaxAtomicCounterBindings",
            declaration.key_origin(LayoutKey::Binding),
            || format!("the binding of `{name}`"),
        );
        let next = self.counters.next.entry(binding).or_default();
        let start = declaration.written(LayoutKey::Offset).map_or(*next, u64::from);
        let end = start.saturating_add(
            (self.ast.types.component_count(declaration.ty) as u64).saturating_mul(COUNTER_BYTES),
        );
        *next = end;
        let before =
            self.counters.taken.range((binding, 0)..(binding, end)).next_back().map(|entry| *entry.1);
        if !start.is_multiple_of(COUNTER_BYTES) {
            self.error(
                COUNTER_OFFSET,
                origin,
                format!("the offset of `{name}` must be a multiple of 4, and is {start}"),
            );
        } else if let Some((_, other)) = before.filter(|other| other.0 > start) {
            let message = format!(
                "the atomic counters `{}` and `{name}` overlap in binding {binding}",
                self.name_of(other)
            );
            self.report(
                Report::new(COUNTER_OFFSET, origin, message)
                    .related(self.ast[other].origin, "the other counter"),
            );
        } else {
            self.check_limit(end, "gl_MaxAtomicCounterBufferSize", origin, || {
                format!("the offset of `{name}`")
            });
            self.counters.taken.insert((binding, start), (end, declaration.id));
        }
    }
}
