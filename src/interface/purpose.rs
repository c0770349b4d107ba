//! What the compiler adds to an interface, and the host must fill.

use serde::{Deserialize, Serialize};

/// What the host must put in a uniform or input that the source did not declare as such.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// The fixed-function attribute or state that `source_name` names.
    FixedFunction,
    /// The height of the framebuffer, in pixels.
    FramebufferHeight,
    /// The first instance of the draw call.
    BaseInstance,
    /// The base vertex of the draw call.
    BaseVertex,
    /// The number of the draw among those of one multi-draw call, and otherwise 0.
    DrawIndex,
    /// How many samples the render targets have.
    SampleCount,
    /// The number of work groups in the dispatch, along one axis.
    WorkGroupCount {
        /// 0 for X, 1 for Y and 2 for Z.
        axis: u32,
    },
    /// The size of the buffer that is bound to a storage block, in bytes.
    BufferSize {
        /// The `source_name` of the block.
        block: String,
    },
    /// The size of a texture's base level, in texels.
    TextureSize {
        /// The `source_name` of the texture.
        texture: String,
    },
    /// The choice of a subroutine.
    Subroutine {
        /// The functions to choose from.
        functions: Vec<Subroutine>,
    },
}

/// A function that a subroutine uniform can select.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subroutine {
    /// The function's name.
    pub name: String,
    /// The value that selects it. Without one, the driver chooses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}
