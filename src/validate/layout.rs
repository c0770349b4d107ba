//! Layout keys: each against its row of the table, and against the type that it qualifies.

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{ExprId, ExprKind, LayoutItem, Specifier};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::codes::declarations::{
    CONFLICTING_LAYOUT, LAYOUT_VALUE, MISPLACED_LAYOUT_KEY, MISSING_LAYOUT_KEY, UNKNOWN_LAYOUT_KEY,
};
use crate::diagnostic::{Report, nearest_name};
use crate::language::{Feature, LayoutKey, Sites, Stage, Stages};
use crate::source::Origin;
use crate::types::{Class, Opaque, QualifierFlags, Storage, Type};

/// The keys whose values a resource limits, with what to add to a value to get the amount that it needs.
const LIMITED: [(LayoutKey, &str, u64); 6] = [
    (LayoutKey::MaxPrimitives, "gl_MaxMeshOutputPrimitivesEXT", 0),
    (LayoutKey::Invocations, "gl_MaxGeometryShaderInvocations", 0),
    (LayoutKey::MaxVertices, "gl_MaxGeometryOutputVertices", 0),
    (LayoutKey::Vertices, "gl_MaxPatchVertices", 0),
    (LayoutKey::XfbBuffer, "gl_MaxTransformFeedbackBuffers", 1),
    (LayoutKey::Stream, "gl_MaxVertexStreams", 1),
];

const SITE_NAMES: [(Sites, &str); 25] = [
    (Sites::LOCATED, "a payload or a tile image"),
    (Sites::HEAP_BLOCK, "a heap"),
    (Sites::HEAP_MEMBER, "a member of a heap"),
    (Sites::IN_VARIABLE, "an input"),
    (Sites::IN_BLOCK, "an input block"),
    (Sites::IN_MEMBER, "a member of an input block"),
    (Sites::IN_DEFAULT, "`layout(...) in;`"),
    (Sites::OUT_VARIABLE, "an output"),
    (Sites::OUT_BLOCK, "an output block"),
    (Sites::OUT_MEMBER, "a member of an output block"),
    (Sites::OUT_DEFAULT, "`layout(...) out;`"),
    (Sites::UNIFORM_VARIABLE, "a uniform outside a block"),
    (Sites::UNIFORM_BLOCK, "a uniform block"),
    (Sites::UNIFORM_MEMBER, "a member of a uniform block"),
    (Sites::UNIFORM_DEFAULT, "`layout(...) uniform;`"),
    (Sites::BUFFER_BLOCK, "a storage block"),
    (Sites::BUFFER_MEMBER, "a member of a storage block"),
    (Sites::BUFFER_DEFAULT, "`layout(...) buffer;`"),
    (Sites::SHARED_BLOCK, "a `shared` block"),
    (Sites::SHARED_MEMBER, "a member of a `shared` block"),
    (Sites::SHARED_DEFAULT, "`layout(...) shared;`"),
    (Sites::CONSTANT, "a constant at file scope"),
    (Sites::SUBROUTINE, "a function"),
    (Sites::ALONE, "`layout(...);`"),
    (Sites::PRIVATE, "a plain variable, a parameter or a member of a struct"),
];

fn site_names(sites: Sites) -> impl Iterator<Item = &'static str> {
    SITE_NAMES.iter().filter(move |row| sites.contains(row.0)).map(|row| row.1)
}

/// The sites of a storage: variable, block, member and default.
pub(super) fn sites_of(storage: Storage) -> [Sites; 4] {
    match storage {
        Storage::In => [Sites::IN_VARIABLE, Sites::IN_BLOCK, Sites::IN_MEMBER, Sites::IN_DEFAULT],
        Storage::Out => [Sites::OUT_VARIABLE, Sites::OUT_BLOCK, Sites::OUT_MEMBER, Sites::OUT_DEFAULT],
        Storage::Uniform => {
            [Sites::UNIFORM_VARIABLE, Sites::UNIFORM_BLOCK, Sites::UNIFORM_MEMBER, Sites::UNIFORM_DEFAULT]
        }
        Storage::Buffer => [Sites::PRIVATE, Sites::BUFFER_BLOCK, Sites::BUFFER_MEMBER, Sites::BUFFER_DEFAULT],
        Storage::Shared => [Sites::PRIVATE, Sites::SHARED_BLOCK, Sites::SHARED_MEMBER, Sites::SHARED_DEFAULT],
        Storage::Special(class) if class.is_heap() => {
            [Sites::PRIVATE, Sites::HEAP_BLOCK, Sites::HEAP_MEMBER, Sites::PRIVATE]
        }
        Storage::Special(class) if class.row().locations.is_some() || class == Class::Intrinsic => {
            [Sites::LOCATED, Sites::LOCATED, Sites::PRIVATE, Sites::PRIVATE]
        }
        _ => [Sites::PRIVATE; 4],
    }
}

impl Checker<'_> {
    pub fn site(&self, specifier: &Specifier, scope: Scope) -> Sites {
        match scope {
            Scope::Global if specifier.qualifiers.has(QualifierFlags::CONST) => Sites::CONSTANT,
            Scope::Global => sites_of(specifier.qualifiers.storage)[usize::from(self.is_block(specifier))],
            Scope::BlockMember(storage) => sites_of(storage)[2],
            Scope::Result => Sites::SUBROUTINE,
            Scope::Local | Scope::Parameter | Scope::StructMember => Sites::PRIVATE,
        }
    }

    pub fn check_layout(&mut self, specifier: &Specifier, site: Sites) {
        let may_repeat = self.has(Feature::RepeatedLayoutKeys);
        let mut earlier = smallvec::SmallVec::<[(LayoutKey, Origin); 4]>::new();
        for item in specifier.layout_items() {
            let origin = item.name.origin;
            if item.key == Some(LayoutKey::Intrinsic) {
                continue;
            }
            // OpenGL has one set, and shaders that serve both APIs name it.
            if item.key == Some(LayoutKey::Set)
                && item.value.and_then(|value| self.integer(value)) == Some(0)
                && LayoutKey::Set.availabilities(site, self.stage).next().is_some()
            {
                continue;
            }
            // A format on something that is no image is reported with the declarator, wherever it stands.
            if item.key.is_some_and(LayoutKey::is_format)
                && specifier.ty.is_some_and(|ty| ty.scalar().is_some())
                && site != Sites::SUBROUTINE
            {
                continue;
            }
            let Some(key) = self.known_key(item).filter(|key| self.check_placement(*key, site, origin))
            else {
                continue;
            };
            self.check_layout_value(key, item);
            // For these, the last has won in every version.
            if may_repeat && !key.is_interlock()
                || key.is_packing()
                || key.is_matrix_order()
                || matches!(key, LayoutKey::Binding | LayoutKey::Offset)
            {
                continue;
            }
            match earlier.iter().find(|other| other.0.displaces(key)) {
                Some(&(other, other_origin)) => {
                    let message = match other == key {
                        true => format!("`{}` is written twice", key.name()),
                        false => format!("`{}` and `{}` cannot be combined", other.name(), key.name()),
                    };
                    self.report(
                        Report::new(CONFLICTING_LAYOUT, origin, message)
                            .related(other_origin, "the other key"),
                    );
                }
                None => earlier.push((key, origin)),
            }
        }
        let layout = &specifier.qualifiers.layout;
        if site.intersects(Sites::UNIFORM_BLOCK | Sites::UNIFORM_DEFAULT)
            && !layout.has(LayoutKey::PushConstant)
            && let Some(origin) =
                specifier.key_origin(LayoutKey::Std430).filter(|_| layout.has(LayoutKey::Std430))
            && LayoutKey::Std430.availabilities(site, self.stage).any(|place| place.allows(&self.language))
        {
            self.require(Feature::UniformStd430, origin);
        }
    }

    fn known_key(&mut self, item: &LayoutItem) -> Option<LayoutKey> {
        let name = &self.ast.names[item.name.name];
        let key = item
            .key
            .filter(|key| key.name() == name || !(self.language.is_es() && self.is_strictly_opengl()));
        if key.is_none() {
            let nearest = nearest_name(name, LayoutKey::ALL.iter().map(|key| key.name()));
            self.report(
                Report::new(UNKNOWN_LAYOUT_KEY, item.name.origin, format!("there is no layout key `{name}`"))
                    .suggest(nearest),
            );
        }
        key
    }

    fn check_placement(&mut self, key: LayoutKey, site: Sites, origin: Origin) -> bool {
        let mut availabilities = key.availabilities(site, self.stage);
        if availabilities.clone().any(|availability| availability.allows(&self.language)) {
            return true;
        }
        let (name, here) = (key.name(), site_names(site).next().unwrap_or_default());
        if let Some(availability) = availabilities.next() {
            self.report_unavailable(&format!("`{name}` on {here}"), availability, origin);
            return false;
        }
        let placements = key.placements().iter();
        let sites: Sites = placements
            .clone()
            .filter(|place| place.stages.contains(self.stage))
            .map(|place| place.sites)
            .collect();
        let report = if sites.is_empty() {
            let stages: Stages = placements.map(|place| place.stages).sum();
            let stages = itertools::join(stages, " or ");
            Report::new(
                MISPLACED_LAYOUT_KEY,
                origin,
                format!("`{name}` has no meaning in a {} stage", self.stage),
            )
            .label(format!("it belongs in a {stages} stage"))
        } else {
            Report::new(
                MISPLACED_LAYOUT_KEY,
                origin,
                format!("`{name}` cannot stand on {here} in a {} stage", self.stage),
            )
            .help(format!("it belongs on {}", itertools::join(site_names(sites), ", or ")))
        };
        self.report(report);
        false
    }

    fn check_layout_value(&mut self, key: LayoutKey, item: &LayoutItem) {
        let (name, origin) = (key.name(), item.name.origin);
        let (range, expr) = match (key.values(), item.value) {
            (Some(range), Some(expr)) => (range, expr),
            (Some(_), None) => {
                return self.error(LAYOUT_VALUE, origin, format!("`{name}` needs a value: `{name} = ...`"));
            }
            (None, Some(_)) => return self.error(LAYOUT_VALUE, origin, format!("`{name}` takes no value")),
            (None, None) => return,
        };
        let origin = self.ast[expr].origin;
        self.check_expression(expr);
        if key == LayoutKey::HeapOffset {
            return;
        }
        // Resolution reports a value that is negative, or no constant integer.
        let Some(value) = self.integer(expr).and_then(|value| u64::try_from(value).ok()) else { return };
        if !self.is_literal(expr) {
            self.require(Feature::LayoutExpressions, origin);
        }
        let (least, most) = (u64::from(*range.start()), u64::from(*range.end()));
        if !(least..=most).contains(&value) {
            let bound = if value < least { format!("at least {least}") } else { format!("at most {most}") };
            self.error(LAYOUT_VALUE, origin, format!("`{name}` must be {bound}, and this is {value}"));
        } else if matches!(
            key,
            LayoutKey::Align | LayoutKey::BufferReferenceAlign | LayoutKey::DescriptorStride
        ) && !value.is_power_of_two()
        {
            self.error(LAYOUT_VALUE, origin, format!("`{name}` must be a power of two, and this is {value}"));
        } else if let Some((_, limit, extra)) = LIMITED.iter().find(|row| row.0 == key) {
            let is_mesh = key == LayoutKey::MaxVertices && self.stage == Stage::Mesh;
            let limit = if is_mesh { "gl_MaxMeshOutputVerticesEXT" } else { limit };
            self.check_limit(value + extra, limit, origin, || format!("`{name} = {value}`"));
        }
    }

    fn is_literal(&self, expr: ExprId) -> bool {
        let expr = &self.ast[expr];
        matches!(expr.kind, ExprKind::Constant(_)) && expr.origin.first == expr.origin.last
    }

    pub fn check_layout_fits_type(&mut self, declaration: &Declaration) {
        let Declaration { element, contents, is_block, scope, .. } = *declaration;
        let builtin = declaration.variable.builtin;
        for (key, value) in declaration.specifier.qualifiers.layout.iter() {
            let (fits, owner) = match key {
                LayoutKey::Binding | LayoutKey::Set => {
                    (is_block || element.is_handle() || key == LayoutKey::Set, "blocks and opaque uniforms")
                }
                LayoutKey::Offset if scope == Scope::Global => {
                    (contents.contains(Contents::COUNTER), "atomic counters and members of blocks")
                }
                LayoutKey::InputAttachmentIndex => {
                    (matches!(element, Type::Opaque(Opaque::SubpassInput { .. })), "subpass inputs")
                }
                LayoutKey::BindlessSampler | LayoutKey::BoundSampler => {
                    (contents.contains(Contents::SAMPLER), "samplers")
                }
                LayoutKey::BindlessImage | LayoutKey::BoundImage => {
                    (contents.contains(Contents::IMAGE), "images")
                }
                LayoutKey::OriginUpperLeft | LayoutKey::PixelCenterInteger => {
                    (builtin == Some(BuiltinVariable::FragCoord), "`gl_FragCoord`")
                }
                LayoutKey::Noncoherent => (
                    builtin.is_some() || declaration.variable.qualifiers.has(QualifierFlags::FETCH),
                    "`inout` fragment outputs",
                ),
                LayoutKey::Location
                    if declaration.storage == Storage::Uniform && !contents.contains(Contents::COUNTER) =>
                {
                    self.check_uniform_location(declaration, value);
                    continue;
                }
                LayoutKey::Location | LayoutKey::Component => (
                    builtin.is_none() && !contents.contains(Contents::COUNTER),
                    "the shader's own inputs, outputs and uniforms",
                ),
                LayoutKey::Index => {
                    self.check_key_needs(declaration, key, LayoutKey::Location);
                    if value > 1 {
                        self.error(
                            LAYOUT_VALUE,
                            declaration.key_origin(key),
                            format!("the `index` of an output must be 0 or 1, and this is {value}"),
                        );
                    }
                    continue;
                }
                LayoutKey::BufferReferenceAlign => {
                    self.check_key_needs(declaration, key, LayoutKey::BufferReference);
                    continue;
                }
                key if key.is_depth() => (builtin == Some(BuiltinVariable::FragDepth), "`gl_FragDepth`"),
                key if key.is_format() => (matches!(element, Type::Opaque(Opaque::Image(_))), "images"),
                _ => continue,
            };
            if !fits {
                let message = format!("`{}` cannot stand on `{}`", key.name(), self.name_of(declaration.id));
                self.report(
                    Report::new(MISPLACED_LAYOUT_KEY, declaration.key_origin(key), message)
                        .label(format!("it belongs on {owner}")),
                );
            }
        }
    }

    pub fn check_key_needs(&mut self, declaration: &Declaration, key: LayoutKey, needed: LayoutKey) {
        if declaration.written(needed).is_none() {
            let message = format!("`{}` needs `{}` beside it", key.name(), needed.name());
            self.error(MISSING_LAYOUT_KEY, declaration.key_origin(key), message);
        }
    }
}
