//! The stages, one row each, and the kinds of program that they make.

use std::fmt;
use std::str::FromStr;

use enumset::{EnumSet, EnumSetType, enum_set};
use itertools::Itertools;
use spirv::{Capability, ExecutionModel};

use super::{Feature, UnknownName};

/// A programmable stage. Stages are ordered as the pipeline runs them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumSetType,
    serde::Serialize,
    serde::Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[enumset(no_super_impls, no_ops, repr = "u16")]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessControl,
    /// `.tese`
    TessEvaluation,
    /// `.geom`
    Geometry,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
}

pub(crate) type Stages = EnumSet<Stage>;

/// The pipeline that a program's stages make together.
#[derive(Debug, EnumSetType)]
pub(crate) enum ProgramKind {
    Graphics,
    Mesh,
    Compute,
    RayTracing,
}

/// What a stage's own `in` or `out` variables are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ports {
    /// It may declare none.
    Absent,
    /// The host binds them: vertex attributes, and fragment outputs.
    Host,
    /// They pass between stages, one value at a time.
    Varying,
    /// They pass between stages, as arrays with an element for each vertex.
    Arrayed,
}

/// All that sets a stage apart. Built-ins and layout keys name their stages in their own tables.
pub(crate) struct StageRow {
    stage: Stage,
    /// In `--stage`, `#pragma stage`, reflection and generated code.
    pub name: &'static str,
    extension: &'static str,
    /// In messages.
    noun: &'static str,
    /// Other tools' names for it, with no `_` or `-`.
    aliases: &'static [&'static str],
    /// The programs that it can be part of.
    pub kinds: EnumSet<ProgramKind>,
    /// The stages that must be in a program with it.
    pub needs: &'static [Stage],
    /// What a language must have for it to exist.
    pub feature: Option<Feature>,
    pub inputs: Ports,
    pub outputs: Ports,
    /// Whether it runs in workgroups, which have a size and `shared` variables.
    pub has_workgroups: bool,
    /// Whether it can be the last stage before the rasteriser.
    pub feeds_rasterizer: bool,
    pub model: ExecutionModel,
    pub capability: Capability,
}

/// What a row has unless it says otherwise.
const PLAIN: StageRow = StageRow {
    stage: Stage::Vertex,
    name: "",
    extension: "",
    noun: "",
    aliases: &[],
    kinds: enum_set!(ProgramKind::Graphics),
    needs: &[],
    feature: None,
    inputs: Ports::Absent,
    outputs: Ports::Absent,
    has_workgroups: false,
    feeds_rasterizer: false,
    model: ExecutionModel::Vertex,
    capability: Capability::Shader,
};

const MESH: StageRow = StageRow {
    kinds: enum_set!(ProgramKind::Mesh),
    feature: Some(Feature::MeshStage),
    has_workgroups: true,
    capability: Capability::MeshShadingEXT,
    ..PLAIN
};

const RAY: StageRow = StageRow {
    kinds: enum_set!(ProgramKind::RayTracing),
    feature: Some(Feature::RayStage),
    capability: Capability::RayTracingKHR,
    ..PLAIN
};

#[rustfmt::skip]
static ROWS: [StageRow; Stage::COUNT] = [
    StageRow {
        stage: Stage::Vertex, name: "vertex", extension: "vert", noun: "vertex",
        inputs: Ports::Host, outputs: Ports::Varying, feeds_rasterizer: true,
        model: ExecutionModel::Vertex, ..PLAIN
    },
    StageRow {
        stage: Stage::TessControl, name: "tess_control", extension: "tesc", noun: "tessellation control",
        feature: Some(Feature::TessellationStage), needs: &[Stage::Vertex, Stage::TessEvaluation],
        inputs: Ports::Arrayed, outputs: Ports::Arrayed,
        model: ExecutionModel::TessellationControl, capability: Capability::Tessellation, ..PLAIN
    },
    StageRow {
        stage: Stage::TessEvaluation, name: "tess_evaluation", extension: "tese", noun: "tessellation evaluation",
        aliases: &["tesseval"], feature: Some(Feature::TessellationStage), needs: &[Stage::Vertex],
        inputs: Ports::Arrayed, outputs: Ports::Varying, feeds_rasterizer: true,
        model: ExecutionModel::TessellationEvaluation, capability: Capability::Tessellation, ..PLAIN
    },
    StageRow {
        stage: Stage::Geometry, name: "geometry", extension: "geom", noun: "geometry",
        feature: Some(Feature::GeometryStage), needs: &[Stage::Vertex],
        inputs: Ports::Arrayed, outputs: Ports::Varying, feeds_rasterizer: true,
        model: ExecutionModel::Geometry, capability: Capability::Geometry, ..PLAIN
    },
    StageRow {
        stage: Stage::Task, name: "task", extension: "task", noun: "task",
        needs: &[Stage::Mesh], model: ExecutionModel::TaskEXT, ..MESH
    },
    StageRow {
        stage: Stage::Mesh, name: "mesh", extension: "mesh", noun: "mesh",
        outputs: Ports::Arrayed, feeds_rasterizer: true, model: ExecutionModel::MeshEXT, ..MESH
    },
    StageRow {
        stage: Stage::Fragment, name: "fragment", extension: "frag", noun: "fragment",
        kinds: enum_set!(ProgramKind::Graphics | ProgramKind::Mesh),
        inputs: Ports::Varying, outputs: Ports::Host,
        model: ExecutionModel::Fragment, ..PLAIN
    },
    StageRow {
        stage: Stage::Compute, name: "compute", extension: "comp", noun: "compute",
        kinds: enum_set!(ProgramKind::Compute), feature: Some(Feature::ComputeStage), has_workgroups: true,
        model: ExecutionModel::GLCompute, ..PLAIN
    },
    StageRow {
        stage: Stage::RayGeneration, name: "ray_generation", extension: "rgen", noun: "ray generation",
        aliases: &["raygen"], model: ExecutionModel::RayGenerationKHR, ..RAY
    },
    StageRow {
        stage: Stage::Intersection, name: "intersection", extension: "rint", noun: "intersection",
        aliases: &["intersect"], model: ExecutionModel::IntersectionKHR, ..RAY
    },
    StageRow {
        stage: Stage::AnyHit, name: "any_hit", extension: "rahit", noun: "any-hit",
        model: ExecutionModel::AnyHitKHR, ..RAY
    },
    StageRow {
        stage: Stage::ClosestHit, name: "closest_hit", extension: "rchit", noun: "closest-hit",
        aliases: &["closest"], model: ExecutionModel::ClosestHitKHR, ..RAY
    },
    StageRow {
        stage: Stage::Miss, name: "miss", extension: "rmiss", noun: "miss",
        model: ExecutionModel::MissKHR, ..RAY
    },
    StageRow {
        stage: Stage::Callable, name: "callable", extension: "rcall", noun: "callable",
        model: ExecutionModel::CallableKHR, ..RAY
    },
];

impl Stage {
    pub(crate) const COUNT: usize = Stages::variant_count() as usize;

    /// Every stage, in order.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Stage> {
        ROWS.iter().map(|row| row.stage)
    }

    pub(crate) fn row(self) -> &'static StageRow {
        &ROWS[self as usize]
    }

    /// The stage's file extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.row().extension
    }

    /// The stage that a name such as `lit.vert` or `lit.vert.glsl` stands for, in either case.
    pub fn from_file_name(name: &str) -> Option<Stage> {
        let name = name.to_ascii_lowercase();
        let (_, extension) = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?;
        Stage::all().find(|stage| stage.extension() == extension)
    }

    /// Its name in options, reflection and the index, such as `tess_control`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn traces_rays(self) -> bool {
        self.row().kinds.contains(ProgramKind::RayTracing)
    }

    /// Whether only Vulkan has it.
    pub(crate) fn needs_vulkan(self) -> bool {
        self.row().kinds.is_disjoint(ProgramKind::Graphics | ProgramKind::Compute)
    }

    /// Whether its outputs can become the inputs of `later`.
    pub(crate) fn can_feed(self, later: Stage) -> bool {
        let (from, to) = (self.row(), later.row());
        self < later
            && from.outputs.are_varyings()
            && to.inputs.are_varyings()
            && !from.kinds.is_disjoint(to.kinds)
    }
}

impl Ports {
    pub fn are_varyings(self) -> bool {
        matches!(self, Ports::Varying | Ports::Arrayed)
    }
}

impl ProgramKind {
    /// The kind of program that these stages make, if they can be in one.
    pub fn of(stages: Stages) -> Option<ProgramKind> {
        stages.iter().fold(EnumSet::all(), |kinds, stage| kinds & stage.row().kinds).iter().next()
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().noun)
    }
}

impl FromStr for Stage {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Stage, UnknownName> {
        let letters = |name: &str| name.replace(['-', '_', ' '], "");
        let wanted = letters(text);
        let is_named = |row: &&StageRow| {
            [row.name, row.extension, row.noun].iter().chain(row.aliases).any(|name| letters(name) == wanted)
        };
        ROWS.iter().find(is_named).map(|row| row.stage).ok_or_else(|| {
            let [others @ .., last] = &ROWS;
            let known = format!("{} or {}", others.iter().map(|row| row.name).format(", "), last.name);
            UnknownName::new("stage", text, &known)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_at_its_stage_and_has_its_serialised_name() {
        assert!(Stage::all().eq(Stages::all()));
        for stage in Stage::all() {
            assert_eq!(serde_json::to_value(stage).unwrap(), stage.row().name);
            assert_eq!(stage.row().name.parse(), Ok(stage));
            assert_eq!(stage.extension().parse(), Ok(stage));
        }
    }
}
