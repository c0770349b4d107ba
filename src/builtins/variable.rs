//! What a row of the table of variables holds, and how it becomes a declaration.

use super::BuiltinVariable;
use super::state::StateStruct;
use super::variables::ROWS;
use crate::language::{Availability, Extension, Language, Resources, Stage, Stages};
use crate::source::{Interner, Origin};
use crate::types::{
    ArraySize, Constant, Member, Precision, QualifierFlags, Qualifiers, Scalar, Storage, Struct, Type, Types,
    Value,
};

/// The length of a built-in array.
#[derive(Clone, Copy)]
pub(super) enum Size {
    Implicit,
    Fixed(u32),
    /// The name of a resource limit.
    Limit(&'static str),
    /// As many words as hold one bit for each of what a resource limit counts.
    Bits(&'static str),
}

#[derive(Clone, Copy)]
enum Content {
    Plain(Type),
    State(&'static StateStruct),
    PerVertex,
    Block(&'static MeshBlock),
    Limit(Type),
    Constant(Type, u32),
}

/// The name and members of a block of a mesh stage. The members are outputs of a geometry stage too.
pub(crate) struct MeshBlock(pub &'static str, pub &'static [BuiltinVariable]);

pub(super) const MESH_VERTEX: MeshBlock = {
    use BuiltinVariable::*;
    MeshBlock("gl_MeshPerVertexEXT", &[Position, PointSize, ClipDistance, CullDistance])
};

pub(super) const MESH_PRIMITIVE: MeshBlock = {
    use BuiltinVariable::*;
    MeshBlock(
        "gl_MeshPerPrimitiveEXT",
        &[PrimitiveID, Layer, ViewportIndex, CullPrimitiveEXT, PrimitiveShadingRateEXT],
    )
};

/// A variable's type and qualifiers.
#[derive(Clone, Copy)]
pub(super) struct Form {
    content: Content,
    size: Option<Size>,
    /// In ES 1.00, and in later versions of ES.
    precision: (Precision, Precision),
    flags: QualifierFlags,
}

const fn form(content: Content, size: Option<Size>) -> Form {
    Form { content, size, precision: (Precision::High, Precision::High), flags: QualifierFlags::empty() }
}

pub(super) const fn plain(ty: Type) -> Form {
    form(Content::Plain(ty), None)
}

pub(super) const fn array(element: Type, size: Size) -> Form {
    form(Content::Plain(element), Some(size))
}

pub(super) const fn state(definition: &'static StateStruct, size: Option<Size>) -> Form {
    form(Content::State(definition), size)
}

pub(super) const fn per_vertex() -> Form {
    form(Content::PerVertex, Some(Size::Implicit))
}

pub(super) const fn block(definition: &'static MeshBlock) -> Form {
    form(Content::Block(definition), Some(Size::Implicit))
}

pub(super) const fn limit(ty: Type) -> Form {
    Form { flags: QualifierFlags::CONST, ..form(Content::Limit(ty), None) }
}

pub(super) const fn constant(ty: Type, value: u32) -> Form {
    Form { flags: QualifierFlags::CONST, ..form(Content::Constant(ty, value), None) }
}

impl Form {
    pub const fn low(self) -> Form {
        Form { precision: (Precision::Low, Precision::Low), ..self }
    }

    pub const fn medium(self) -> Form {
        Form { precision: (Precision::Medium, Precision::Medium), ..self }
    }

    pub const fn medium_in_es100(self) -> Form {
        Form { precision: (Precision::Medium, Precision::High), ..self }
    }

    pub const fn per_primitive(self) -> Form {
        Form { flags: QualifierFlags::PER_PRIMITIVE, ..self }
    }

    pub const fn patch(self) -> Form {
        Form { flags: QualifierFlags::PATCH, ..self }
    }
}

/// Stages that have a variable with one storage and one availability.
pub(super) struct Home {
    stages: Stages,
    storage: Storage,
    availability: Availability,
}

pub(super) const fn input(stages: Stages, availability: Availability) -> Home {
    Home { stages, storage: Storage::In, availability }
}

pub(super) const fn output(stages: Stages, availability: Availability) -> Home {
    Home { stages, storage: Storage::Out, availability }
}

pub(super) const fn global(stages: Stages, availability: Availability) -> Home {
    Home { stages, storage: Storage::Global, availability }
}

pub(super) const fn uniform(availability: Availability) -> Home {
    Home { stages: Stages::all(), storage: Storage::Uniform, availability }
}

/// A built-in variable as one stage of one language has it.
pub(crate) struct Instance {
    /// `gl_TexCoord`, `gl_ClipDistance`, `gl_in` and their like have implicit sizes.
    pub ty: Type,
    /// `In`, `Out`, `Uniform`, or `Global` with `CONST`.
    pub qualifiers: Qualifiers,
    pub value: Option<Constant>,
}

impl BuiltinVariable {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    pub fn all() -> impl Iterator<Item = BuiltinVariable> {
        ROWS.iter().map(|row| row.0)
    }

    /// Whether `gl_PerVertex` has it as a member, in some version.
    pub fn is_per_vertex(self) -> bool {
        (Self::Position as usize..=Self::FogFragCoord as usize).contains(&(self as usize))
    }

    /// For `gl_MeshVerticesEXT` and `gl_MeshPrimitivesEXT`, what they hold.
    pub fn mesh_block(self) -> Option<&'static MeshBlock> {
        if let Content::Block(block) = ROWS[self as usize].2.content { Some(block) } else { None }
    }

    /// Whether a call of another shader, or a reported intersection, can change it.
    fn changes_in(self, stage: Stage) -> bool {
        let of_subgroup =
            (Self::SubgroupSize as usize..=Self::SubGroupLtMaskARB as usize).contains(&(self as usize));
        of_subgroup && stage.traces_rays() || self == Self::RayTmaxEXT && stage == Stage::Intersection
    }

    fn home(self, stage: Stage) -> Option<&'static Home> {
        ROWS[self as usize].3.iter().find(|home| home.stages.contains(stage))
    }

    /// Where a stage has it, and `None` if that stage never does.
    pub fn availability(self, stage: Stage) -> Option<&'static Availability> {
        self.home(stage).map(|home| &home.availability)
    }

    /// Its declaration, whether or not `language` allows it. `None` if the stage never has it.
    pub fn instantiate(
        self,
        stage: Stage,
        language: &Language,
        resources: &Resources,
        types: &mut Types,
        names: &mut Interner,
    ) -> Option<Instance> {
        let form = &ROWS[self as usize].2;
        let mut qualifiers = Qualifiers { flags: form.flags, ..Qualifiers::new(self.home(stage)?.storage) };
        qualifiers.flags.set(QualifierFlags::VOLATILE, self.changes_in(stage));
        let element = match form.content {
            Content::Plain(ty) | Content::Limit(ty) | Content::Constant(ty, _) => ty,
            Content::State(definition) => definition.intern(language, types, names),
            Content::PerVertex => {
                // Tessellation control has these only as members, and on the terms on which evaluation has them.
                let stage = if stage == Stage::TessControl { Stage::TessEvaluation } else { stage };
                let members = BuiltinVariable::all().filter(|member| member.is_per_vertex());
                let members =
                    members.filter(|it| it.availability(stage).is_some_and(|it| it.allows(language)));
                let members =
                    instantiate_members(members, &qualifiers, stage, language, resources, types, names);
                builtin_block("gl_PerVertex", members, &qualifiers, types, names)
            }
            Content::Block(MeshBlock(name, members)) => {
                let has_rate = language.extensions.contains(Extension::EXT_fragment_shading_rate);
                let members =
                    members.iter().copied().filter(|it| has_rate || *it != Self::PrimitiveShadingRateEXT);
                let members = instantiate_members(
                    members,
                    &qualifiers,
                    Stage::Geometry,
                    language,
                    resources,
                    types,
                    names,
                );
                builtin_block(name, members, &qualifiers, types, names)
            }
        };
        if language.is_es() && element.scalar().is_some_and(|scalar| scalar != Scalar::Bool) {
            qualifiers.precision =
                Some(if language.version.number == 100 { form.precision.0 } else { form.precision.1 });
        }
        let limit = |name: &str| resources.get(name);
        let ty = match form.size {
            None => element,
            Some(Size::Implicit) => types.array(element, ArraySize::Implicit),
            Some(Size::Fixed(size)) => types.array(element, ArraySize::Known(size)),
            Some(Size::Limit(name)) => types.array(element, ArraySize::Known(limit(name).max(1) as u32)),
            Some(Size::Bits(name)) => {
                types.array(element, ArraySize::Known((limit(name).max(1) as u32).div_ceil(32)))
            }
        };
        let value = match form.content {
            Content::Limit(Type::INT) => Some(Constant::int(limit(self.name()))),
            Content::Limit(_) => {
                let axes =
                    ['X', 'Y', 'Z'].map(|axis| Value::Int(limit(&format!("{}{axis}", self.name())).into()));
                Some(Constant { ty, components: axes.into_iter().collect() })
            }
            Content::Constant(_, value) => {
                let value = Value::Uint(value.into()).convert(ty.scalar()?);
                Some(Constant { ty, components: smallvec::smallvec![value; ty.width()?.into()] })
            }
            _ => None,
        };
        Some(Instance { ty, qualifiers, value })
    }
}

fn instantiate_members(
    members: impl Iterator<Item = BuiltinVariable>,
    block: &Qualifiers,
    stage: Stage,
    language: &Language,
    resources: &Resources,
    types: &mut Types,
    names: &mut Interner,
) -> Vec<Member> {
    let instantiate = |member: BuiltinVariable| {
        let Instance { ty, qualifiers, .. } = member.instantiate(stage, language, resources, types, names)?;
        let qualifiers = Qualifiers { storage: block.storage, ..qualifiers };
        Some(Member { name: names.intern(member.name()), ty, qualifiers, origin: Origin::NONE })
    };
    members.filter_map(instantiate).collect()
}

fn builtin_block(
    name: &str,
    members: Vec<Member>,
    block: &Qualifiers,
    types: &mut Types,
    names: &mut Interner,
) -> Type {
    let (name, block) = (names.intern(name), Some(block.clone()));
    Type::Struct(types.add_struct(Struct { name, members, block, builtin: true, origin: Origin::NONE }))
}
