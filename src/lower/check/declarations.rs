//! What the target must have for a stage, its variables and their types.

use super::{Checker, Remedy};
use crate::builtins::{type_is_available, type_requirements};
use crate::diagnostic::codes::legacy as codes;
use crate::language::Extension::{self, *};
use crate::language::{Availability, Language, Sites};
use crate::lower::legacy::across::plain_synonym;
use crate::lower::legacy::down::{can_pass, is_assigned, sites_of};
use crate::lower::prelude::*;
use crate::types::Direction;
use crate::types::memory::{Packing, Rules};

const UNSIGNED: Remedy = Remedy::Option("--unsigned-as-signed", "writes `uint` as `int`");
const SMOOTH: Remedy = Remedy::Option("--flat-as-smooth", "interpolates it like any other varying");

const DESKTOP: Availability = Availability::desktop(110);

/// The qualifiers that not every version has, `flat` aside.
const VERSIONED: &[(QualifierFlags, Feature)] = &[
    (QualifierFlags::NOPERSPECTIVE, Feature::NoPerspective),
    (QualifierFlags::CENTROID, Feature::Centroid),
    (QualifierFlags::SAMPLE, Feature::SampleInterpolation),
    (QualifierFlags::INVARIANT, Feature::Invariant),
    (QualifierFlags::PRECISE, Feature::Precise),
    (QualifierFlags::FETCH, Feature::FramebufferFetch),
];

/// The qualifiers that only an extension has.
const EXTENDED: &[(QualifierFlags, &str, &[Extension])] = &[
    (QualifierFlags::PER_VERTEX, "`pervertexEXT`", &[EXT_fragment_shader_barycentric]),
    (QualifierFlags::NONUNIFORM, "`nonuniformEXT`", &[EXT_nonuniform_qualifier]),
    (SCOPED, "a memory qualifier with a scope", &[KHR_memory_scope_semantics]),
];

const SCOPED: QualifierFlags = QualifierFlags::DEVICE_COHERENT
    .union(QualifierFlags::QUEUE_FAMILY_COHERENT)
    .union(QualifierFlags::WORKGROUP_COHERENT)
    .union(QualifierFlags::SUBGROUP_COHERENT)
    .union(QualifierFlags::NONPRIVATE);

/// How deep WebGL lets structs nest.
const WEBGL_NESTING: usize = 4;

/// The most that Chromium lets a variable take, as `std140` would lay it out.
const WEBGL_PRIVATE_BYTES: u32 = 1 << 16;

impl Checker<'_, '_> {
    pub(super) fn stage(&mut self) {
        let (ast, unit) = (self.ast, &self.ast[self.unit]);
        if unit.stage.row().feature.is_some_and(|feature| !self.feature(feature, Origin::NONE)) {
            // All else would follow from this.
            self.is_silent = true;
        }
        for (layout, site) in
            [(&unit.input_layout, Sites::IN_DEFAULT), (&unit.output_layout, Sites::OUT_DEFAULT)]
        {
            layout.iter().for_each(|(key, _)| self.layout_key(key, site, Origin::NONE));
        }
        if !unit.xfb_strides.is_empty() {
            self.layout_key(LayoutKey::XfbStride, Sites::OUT_DEFAULT, Origin::NONE);
        }
        if unit.invariant_all {
            self.feature(Feature::Invariant, Origin::NONE);
        }
        for &variable in unit.builtins.iter().filter(|it| ast[**it].declaration.is_none()) {
            self.variable(variable);
        }
    }

    pub(super) fn variable(&mut self, variable: VarId) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        let (ty, storage, stage) = (ast.type_of(variable), node.qualifiers.storage, ast[self.unit].stage);
        let origin = if node.origin.is_none() {
            ast.uses(variable).next().map_or(Origin::NONE, |it| ast[it].origin)
        } else {
            node.origin
        };
        let block = ast.types.block_of(ty);
        if let Some(builtin) = node.builtin {
            self.builtin(builtin, stage, origin);
        } else if block.is_some_and(|block| ast.types[block].builtin) {
            for member in ast.block_members(variable) {
                self.per_vertex_member(member.name, origin);
            }
        } else {
            let has_kind = match storage {
                Storage::In | Storage::Out => self.input_or_output(variable, origin),
                Storage::Uniform if block.is_some() => self.feature(Feature::UniformBlocks, origin),
                Storage::Buffer => self.feature(Feature::StorageBlocks, origin),
                Storage::Shared if block.is_some() => self.feature(Feature::SharedBlocks, origin),
                _ => true,
            };
            if !has_kind || !self.ty(ty, origin) {
                return;
            }
            self.resource(variable, origin);
            self.private_size(variable, origin);
        }
        self.qualifiers(node.qualifiers.flags, origin);
        if !storage.is_interface() {
            return;
        }
        let (site, member_site) = sites_of(ast, variable);
        for (key, _) in node.qualifiers.layout.iter().filter(|(key, _)| !is_assigned(ast, variable, *key)) {
            self.layout_key(key, site, origin);
        }
        if storage == Storage::Uniform && node.qualifiers.layout.has(LayoutKey::Std430) {
            self.feature(Feature::UniformStd430, origin);
        }
        for member in ast.block_members(variable) {
            self.qualifiers(member.qualifiers.flags, member.origin);
            member
                .qualifiers
                .layout
                .iter()
                .for_each(|(key, _)| self.layout_key(key, member_site, member.origin));
        }
    }

    fn builtin(&mut self, builtin: BuiltinVariable, stage: Stage, origin: Origin) {
        let availability = builtin.availability(stage).unwrap_or(&Availability::NOWHERE);
        if !availability.allows(&self.language) {
            let plain = plain_synonym(builtin);
            let has = |language: &Language| {
                availability.allows(language)
                    || plain.availability(stage).is_some_and(|it| it.allows(language))
            };
            let construct = || format!("`{}` in a {stage} stage", plain.name());
            self.reach(&has, availability.extensions, origin, Remedy::Nothing, construct);
        }
    }

    /// The control stage has these only as members, on the terms on which evaluation has them.
    pub(super) fn per_vertex_member(&mut self, name: crate::source::Name, origin: Origin) {
        let stage = self.ast[self.unit].stage;
        let stage = if stage == Stage::TessControl { Stage::TessEvaluation } else { stage };
        if let Some(builtin) = BuiltinVariable::from_name(&self.ast.names[name]) {
            self.builtin(builtin, stage, origin);
        }
    }

    fn input_or_output(&mut self, variable: VarId, origin: Origin) -> bool {
        let (ast, stage) = (self.ast, self.ast[self.unit].stage);
        let (ty, storage) = (ast.type_for_one_vertex(stage, variable), ast[variable].qualifiers.storage);
        let holds = |test: fn(Scalar) -> bool| ast.types.contains(ty, &|ty| ty.scalar().is_some_and(test));
        if (stage, storage) == (Stage::Fragment, Storage::Out) {
            let construct = || {
                format!("the output `{}`, which no `gl_FragData` can stand for", ast.interface_name(variable))
            };
            return self.need(Feature::FragmentOutputs.availability(), origin, Remedy::Nothing, construct);
        }
        if !is_varying(stage, storage) {
            return (!holds(|it| it == Scalar::Double) || self.feature(Feature::DoubleAttributes, origin))
                && (!ty.is_array() || self.feature(Feature::ArrayAttributes, origin));
        }
        let members = ast.block_members(variable);
        let passes = |ty: Type| {
            can_pass(ast, self.to, false, ty) || self.language.extensions.contains(ARB_arrays_of_arrays)
        };
        if !(if members.is_empty() { passes(ty) } else { members.iter().all(|member| passes(member.ty)) }) {
            let construct = format!("a varying of type `{}`", ast.type_name(ty));
            self.refuse(
                &|language| !language.is_es() && Feature::ArraysOfArrays.is_in(language),
                origin,
                Remedy::Nothing,
                construct,
            );
            return false;
        }
        (members.is_empty() || self.feature(Feature::IoBlocks, origin))
            && (!holds(|it| it == Scalar::Int) || self.feature_or(Feature::IntegerVaryings, origin, SMOOTH))
    }

    fn private_size(&mut self, variable: VarId, origin: Origin) {
        let (ast, ty) = (self.ast, self.ast.type_of(variable));
        let is_private = !matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer);
        let rules = Rules { packing: Packing::Std140, row_major: false };
        if self.to.lacks(Ability::LargeVariables)
            && is_private
            && ty.scalar().is_none()
            && ast.types.extent(ty, rules).size > WEBGL_PRIVATE_BYTES
        {
            self.beyond_webgl(format!("a variable of more than {WEBGL_PRIVATE_BYTES} bytes"), origin);
        }
    }

    pub(super) fn beyond_webgl(&mut self, construct: String, origin: Origin) {
        let report = self.refusal(codes::NOT_IN_TARGET, origin, &construct).note("only WebGL has this limit");
        self.report(construct, report, Remedy::Nothing);
    }

    /// What ES and WebGL demand of uniforms, and desktop GLSL does not.
    fn resource(&mut self, variable: VarId, origin: Origin) {
        let (ast, qualifiers) = (self.ast, &self.ast[variable].qualifiers);
        let ty = ast.type_of(variable);
        if qualifiers.storage.is_interface()
            && ast.types.dimensions(ty).any(|size| size == ArraySize::Runtime)
        {
            self.feature(Feature::RuntimeDescriptorArrays, origin);
        }
        let is_block = ast.types.block_of(ty).is_some();
        let is_bound =
            !is_block && matches!(qualifiers.storage, Storage::Uniform | Storage::Parameter(Direction::In));
        if !is_bound
            && ast.types.contains(ty, &|ty| matches!(ty, Type::Opaque(Opaque::Sampler(_) | Opaque::Image(_))))
        {
            self.feature(Feature::BindlessHandles, origin);
        }
        if is_block && self.language.is_es() && ast.types.dimensions(ty).count() > 1 {
            let has = |language: &Language| !language.is_es() && Feature::ArraysOfArrays.is_in(language);
            self.refuse(&has, origin, Remedy::Nothing, "an array of arrays of blocks");
        }
        if !matches!(ast.types.innermost(ty), Type::Opaque(Opaque::Image(_)))
            || qualifiers.storage != Storage::Uniform
        {
            return;
        }
        let format = qualifiers.layout.format();
        let is_one_way = qualifiers.has(QualifierFlags::READONLY | QualifierFlags::WRITEONLY);
        let images =
            |language: &Language| !language.is_es() && type_is_available(ast.types.innermost(ty), language);
        match format {
            None if self.language.is_es() => {
                self.refuse(&images, origin, Remedy::Nothing, "an image with no format")
            }
            None if !qualifiers.has(QualifierFlags::WRITEONLY) => {
                _ = self.feature(Feature::UnformattedImageLoads, origin)
            }
            Some(LayoutKey::R32f | LayoutKey::R32i | LayoutKey::R32ui) | None => {}
            Some(_) if is_one_way || DESKTOP.allows(&self.language) => {}
            Some(_) => {
                let advice = Remedy::Advice("declare it `readonly` or `writeonly`");
                self.refuse(
                    &images,
                    origin,
                    advice,
                    "an image of several channels that is both read and written",
                );
            }
        }
    }

    pub(super) fn qualifiers(&mut self, flags: QualifierFlags, origin: Origin) {
        if flags.contains(QualifierFlags::FLAT) {
            self.need(Feature::Flat.availability(), origin, SMOOTH, || "`flat`".to_owned());
        }
        for (_, feature) in VERSIONED.iter().filter(|it| flags.intersects(it.0)) {
            self.feature(*feature, origin);
        }
        for (_, construct, extensions) in EXTENDED.iter().filter(|it| flags.intersects(it.0)) {
            self.need(&Availability::with(extensions), origin, Remedy::Nothing, || (*construct).to_owned());
        }
    }

    fn layout_key(&mut self, key: LayoutKey, site: Sites, origin: Origin) {
        let places = key.availabilities(site, self.ast[self.unit].stage);
        let has = |language: &Language| places.clone().any(|it| it.allows(language));
        if !has(&self.language) {
            let extensions: Vec<Extension> = places.clone().flat_map(|it| it.extensions).copied().collect();
            self.reach(&has, &extensions, origin, Remedy::Nothing, || format!("`layout({})`", key.name()));
        }
    }

    pub(super) fn ty(&mut self, ty: Type, origin: Origin) -> bool {
        let ast = self.ast;
        match ty {
            Type::Void | Type::FLOAT | Type::Vector(Scalar::Float, _) => true,
            Type::Array(_) | Type::Struct(_) if !self.seen.insert(ty) => true,
            Type::Array(id) => {
                let element = ast.types[id].0;
                (!element.is_array() || self.feature(Feature::ArraysOfArrays, origin))
                    && self.ty(element, origin)
            }
            Type::Struct(id) if ast.types[id].builtin => true,
            Type::Struct(id) => {
                if self.to.lacks(Ability::DeepStructs) && nests_deeper(ast, ty, WEBGL_NESTING) {
                    self.beyond_webgl(
                        format!("structs and blocks that are nested more than {WEBGL_NESTING} deep"),
                        origin,
                    );
                }
                let place = |member: &crate::types::Member| {
                    if member.origin.is_none() { origin } else { member.origin }
                };
                ast.types[id]
                    .members
                    .iter()
                    .all(|member| crate::support::deeper(|| self.ty(member.ty, place(member))))
            }
            Type::Reference(_) => {
                self.need(&Availability::with(&[EXT_buffer_reference]), origin, Remedy::Nothing, || {
                    "a buffer reference".to_owned()
                })
            }
            Type::Subroutine(_) => self.feature(Feature::Subroutines, origin),
            _ => {
                let is_unsigned =
                    ty.scalar() == Some(Scalar::Uint) && !self.to.options.approximations.unsigned_as_signed;
                let remedy = if is_unsigned { UNSIGNED } else { Remedy::Nothing };
                let construct = || match ty.scalar() {
                    Some(scalar) if scalar != Scalar::Float => format!("the type `{}`", scalar.name()),
                    _ => format!("the type `{}`", ast.type_name(ty)),
                };
                type_requirements(ty).all(|requirement| self.need(requirement, origin, remedy, construct))
            }
        }
    }
}

fn nests_deeper(ast: &Ast, ty: Type, levels: usize) -> bool {
    let Type::Struct(id) = ast.types.innermost(ty) else { return false };
    // Browsers count a block as a level too.
    let inner = levels.checked_sub(1);
    inner.is_none_or(|inner| ast.types[id].members.iter().any(|member| nests_deeper(ast, member.ty, inner)))
}
