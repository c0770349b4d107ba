//! Pipeline stages.

use std::fmt;
use std::str::FromStr;

use super::UnknownName;

/// A programmable stage. Stages are ordered as the pipeline runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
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
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
}

impl Stage {
    pub(crate) const ALL: [Stage; 6] = [
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// The stage's file extension, without the dot.
    pub fn extension(self) -> &'static str {
        ["vert", "tesc", "tese", "geom", "frag", "comp"][self as usize]
    }

    /// The stage that a name such as `lit.vert` or `lit.vert.glsl` stands for.
    pub fn from_file_name(name: &str) -> Option<Stage> {
        let (_, extension) = name.strip_suffix(".glsl").unwrap_or(name).rsplit_once('.')?;
        Stage::ALL.into_iter().find(|stage| stage.extension() == extension)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            ["vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"];
        f.write_str(names[*self as usize])
    }
}

impl FromStr for Stage {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Stage, UnknownName> {
        Ok(match text.replace(['-', '_', ' '], "").as_str() {
            "vertex" | "vert" => Stage::Vertex,
            "tesscontrol" | "tessellationcontrol" | "tesc" => Stage::TessControl,
            "tessevaluation" | "tessellationevaluation" | "tesseval" | "tese" => Stage::TessEvaluation,
            "geometry" | "geom" => Stage::Geometry,
            "fragment" | "frag" => Stage::Fragment,
            "compute" | "comp" => Stage::Compute,
            _ => {
                let known = "vertex, tess_control, tess_evaluation, geometry, fragment or compute";
                return Err(UnknownName::new("stage", text, known));
            }
        })
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Stages: u8 {
        const VERTEX = 1;
        const TESS_CONTROL = 1 << 1;
        const TESS_EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
    }
}

impl Stages {
    pub const fn of(stage: Stage) -> Stages {
        Stages::from_bits_retain(1 << stage as u8)
    }

    pub fn has(self, stage: Stage) -> bool {
        self.contains(Stages::of(stage))
    }
}
