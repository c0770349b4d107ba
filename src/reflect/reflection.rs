//! The parts of a [`Reflection`]. `docs/reflection.md` describes their JSON form.
//!
//! Wherever there are two names, `name` is the one in the output and `source_name` the one in the source.
//! An `array` lists sizes, outermost first: it is empty for what is no array, and 0 is a run-time size.

use serde::{Deserialize, Serialize};

pub use crate::interface::{Purpose, Subroutine};
use crate::language::Stage;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Everything that a host needs to bind a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reflection {
    /// The version of this format: [`Reflection::VERSION`].
    pub version: u32,
    /// The name of the target.
    pub target: String,
    /// The shader model that HLSL must be compiled for, such as `5.1`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shader_model: Option<String>,
    /// The version that MSL must be compiled as, such as `2.4`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub msl_version: Option<String>,
    /// The stages, in pipeline order.
    pub stages: Vec<EntryPoint>,
    /// The inputs of the first stage.
    pub inputs: Vec<Varying>,
    /// The outputs of the last stage, and those that transform feedback captures.
    pub outputs: Vec<Varying>,
    /// The uniforms outside any block, other than textures and their like.
    pub uniforms: Vec<Uniform>,
    /// Uniform, storage and push constant blocks.
    pub blocks: Vec<Block>,
    /// Samplers, textures, images and the other uniforms of opaque types.
    pub resources: Vec<Resource>,
    /// The specialisation constants that are still open.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What ray-tracing and task shaders hand to each other, tile images, and heaps with members.
    #[serde(default, skip_serializing_if = "is_default")]
    pub special_variables: Vec<SpecialVariable>,
}

impl Reflection {
    /// It changes when a field is removed or changes its meaning, and not when one is added.
    pub const VERSION: u32 = 1;

    /// The text of the file that `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reflection holds only text and numbers") + "\n"
    }
}

/// One stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Which stage it is.
    pub stage: Stage,
    /// What tells it from the other shaders of its stage, in a ray-tracing program that has several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// What a mesh stage may emit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mesh: Option<MeshOutput>,
    /// The name of its function.
    pub entry_point: String,
    /// The extensions that its code needs. In WGSL they are its `enable` lines, and in HLSL options of DXC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extensions: Vec<String>,
    /// For a tessellation control stage in HLSL, how many vertices the host must put in a patch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patch_vertices: Option<u32>,
    /// The size of the work group of a compute, task or mesh stage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub workgroup_size: Option<[u32; 3]>,
    /// The specialisation constant, if any, that overrides each dimension of the work group.
    #[serde(default, skip_serializing_if = "is_default")]
    pub workgroup_size_ids: [Option<u32>; 3],
}

/// The bounds of what one work group of a mesh stage emits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MeshOutput {
    /// `points`, `lines` or `triangles`.
    pub primitive: String,
    /// The most vertices.
    pub max_vertices: u32,
    /// The most primitives.
    pub max_primitives: u32,
}

/// A global of a storage that only Vulkan has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SpecialVariable {
    /// Its name in the source.
    pub name: String,
    /// The index in `stages` of the shader that declares it.
    pub shader: u32,
    /// Its storage qualifier, such as `rayPayloadEXT`.
    pub storage: String,
    /// Its location, if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<u32>,
    /// Its GLSL type, without array sizes.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// For plain data, its size in bytes under the `scalar` rules, as a pipeline's interface counts it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<u32>,
    /// The members of a struct or block.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Field>,
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Varying {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source.
    pub source_name: String,
    /// The stage that declares it.
    pub stage: Stage,
    /// Its GLSL type, without array sizes.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Its type in the source, with array sizes, where that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_type: Option<String>,
    /// Its first location.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<u32>,
    /// Its first component within the location.
    #[serde(default, skip_serializing_if = "is_default")]
    pub component: Option<u32>,
    /// Its index, for dual-source blending.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u32>,
    /// Whether the code does not state the location, so that the host must set it by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub host_assigns: bool,
    /// Where transform feedback writes it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feedback: Option<Feedback>,
    /// What the host must supply, if the compiler added it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: Option<Purpose>,
    /// The members of a struct or block.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Field>,
}

/// A place in a transform feedback buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Feedback {
    /// The buffer's index.
    pub buffer: u32,
    /// Bytes from the start of a vertex.
    pub offset: u32,
    /// Bytes between vertices, where the source states it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stride: Option<u32>,
}

/// A uniform outside any block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Uniform {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source: `Block.member` for a member of a flattened block.
    pub source_name: String,
    /// The stages that declare it.
    pub stages: Vec<Stage>,
    /// Its GLSL type, without array sizes.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Its type in the source, with array sizes, where that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_type: Option<String>,
    /// Its location, where the code states it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<u32>,
    /// The location that the source gave it, where the code cannot state it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_location: Option<u32>,
    /// The flattened block that it was a member of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub block: Option<String>,
    /// Every scalar of its initialiser, matrices by column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Vec<Number>,
    /// Whether the code does not state the default, so that the host must set it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub host_assigns: bool,
    /// What the host must supply, if the compiler added it or it selects a subroutine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: Option<Purpose>,
    /// The members of a struct.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Field>,
}

/// A member of a struct that has no layout in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Field {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source.
    pub source_name: String,
    /// Its GLSL type, without array sizes.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Its own members.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Field>,
}

/// One scalar of a default value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An integer of either sign.
    Integer(i64),
    /// A `uint64_t` too large for [`Number::Integer`].
    Large(u64),
    /// A floating-point number.
    Float(f64),
}

/// Where a block or a resource is bound.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Slot {
    /// Vulkan's descriptor set, WGSL's group or HLSL's register space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: Option<u32>,
    /// Vulkan's or WGSL's binding, or OpenGL's binding point or unit. Without one, the host chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub binding: Option<u32>,
    /// Whether the code does not state the binding, so that the host must set it by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub host_assigns: bool,
    /// Whether it is an array over a descriptor heap, and so has no binding.
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptor_heap: bool,
    /// HLSL's register, such as `t0`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub register: Option<String>,
    /// The space of that register, where it is not `set`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub space: Option<u32>,
    /// The index in Metal's table of buffers, textures or samplers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub metal_index: Option<u32>,
    /// The set in the source, where the output's differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_set: Option<u32>,
    /// The binding in the source, where the output's differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_binding: Option<u32>,
}

/// An interface block that the host fills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Block {
    /// The block's name in the output, not that of its instance.
    pub name: String,
    /// The block's name in the source.
    pub source_name: String,
    /// The name of its instance in the output, if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instance: Option<String>,
    /// The stages that declare it.
    pub stages: Vec<Stage>,
    /// How it is bound.
    pub kind: BlockKind,
    /// The rules that place its members.
    pub packing: Packing,
    /// Its array sizes. Each element takes a binding of its own in OpenGL.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Where it is bound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: Slot,
    /// Its size in bytes, with no elements in an array of run-time size.
    pub size: u32,
    /// Whether it is not in the output: its members are among the uniforms, which name it as their `block`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flattened: bool,
    /// Whether it is not in the source: its members were loose uniforms.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gathered: bool,
    /// What the code may do with a storage block.
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: Option<Access>,
    /// Its members, in order of declaration.
    pub members: Vec<Member>,
}

/// How a block is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlockKind {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Storage,
    /// Vulkan's push constants.
    PushConstant,
    /// The data of a shader's entry in the shader binding table.
    ShaderRecord,
}

/// The rules that place a block's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Packing {
    /// `std140`
    Std140,
    /// `std430`
    Std430,
    /// `scalar`
    Scalar,
    /// `shared`: the driver decides. The offsets given are those of `std140`.
    Shared,
    /// `packed`: the driver decides. The offsets given are those of `std140`.
    Packed,
}

/// What the memory qualifiers of a storage block or an image allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    /// `readonly`
    Read,
    /// `writeonly`
    Write,
    /// Neither.
    ReadWrite,
}

/// A member of a block, or of a struct within one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Member {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source.
    pub source_name: String,
    /// Its GLSL type without array sizes. For a struct or a buffer reference, that type's name.
    #[serde(rename = "type")]
    pub ty: String,
    /// The type of its components, such as `float` or `uint16_t`. A struct has none, a `bool` takes four
    /// bytes, and a buffer reference is a `uint64_t`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scalar: Option<String>,
    /// The columns of a matrix, and otherwise 1.
    pub columns: u32,
    /// The rows of a matrix or the components of a vector, and otherwise 1.
    pub rows: u32,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Bytes from the start of the block or struct that holds it.
    pub offset: u32,
    /// Its size in bytes, with all its elements. It is 0 for an array of run-time size.
    pub size: u32,
    /// Bytes between elements, for each of the array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array_strides: Vec<u32>,
    /// Bytes between the columns of a matrix, or between its rows if it is `row_major`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub row_major: bool,
    /// In a gathered block, every scalar of the uniform's initialiser, matrices by column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Vec<Number>,
    /// In a gathered block, what the host must supply if the compiler added the uniform.
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: Option<Purpose>,
    /// The members of a struct.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Member>,
}

/// A uniform of an opaque type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Resource {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source. For a sampler that was combined, that of the texture.
    pub source_name: String,
    /// The stages that declare it.
    pub stages: Vec<Stage>,
    /// What the host binds to it.
    pub kind: ResourceKind,
    /// Its GLSL type, without array sizes.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its array sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array: Vec<u32>,
    /// Its type in the source, with array sizes, where that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_type: Option<String>,
    /// Where it is bound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: Slot,
    /// For WGSL, its entry in a bind group layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub webgpu: Option<BindingLayout>,
    /// Its uniform location, where the code states it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<u32>,
    /// The separate texture that it was combined from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub texture: Option<Part>,
    /// The separate sampler state that it was combined from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sampler: Option<Part>,
    /// An image's format, such as `rgba8`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    /// What the code may do with an image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: Option<Access>,
    /// The input attachment that it reads, or read in the source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_attachment_index: Option<u32>,
    /// An atomic counter's offset in its buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Option<u32>,
}

/// What `createBindGroupLayout` must be told of a [`Resource`], in WebGPU's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BindingLayout {
    /// The `viewDimension` of a texture or an image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub view_dimension: Option<String>,
    /// The `sampleType` of a texture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sample_type: Option<String>,
    /// Whether a texture is multisampled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub multisampled: bool,
    /// The `type` of a sampler.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sampler_type: Option<String>,
    /// The `format` of an image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
}

/// What the host binds to a [`Resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ResourceKind {
    /// A texture with its sampling state: `sampler2D`.
    CombinedSampler,
    /// `texture2D`
    Texture,
    /// `sampler`
    Sampler,
    /// `image2D`
    Image,
    /// `subpassInput`
    SubpassInput,
    /// `atomic_uint`
    AtomicCounter,
    /// `accelerationStructureEXT`
    AccelerationStructure,
}

/// A separate texture or sampler state of the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Part {
    /// Its name in the source.
    pub source_name: String,
    /// Its descriptor set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: Option<u32>,
    /// Its binding.
    #[serde(default, skip_serializing_if = "is_default")]
    pub binding: Option<u32>,
}

/// A constant that the host may set when it creates a pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its name in the output.
    pub name: String,
    /// Its name in the source.
    pub source_name: String,
    /// Its `constant_id`.
    pub id: u32,
    /// Its GLSL type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its value when the host sets none.
    pub default: Number,
}

#[cfg(test)]
mod tests {
    /// `UPDATE_SCHEMA=1` writes the file.
    #[test]
    fn the_published_schema_is_that_of_these_types() {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(super::Reflection)).unwrap() + "\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reflection.schema.json");
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, &schema).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap().replace('\r', "") == schema,
            "run with UPDATE_SCHEMA=1"
        );
    }
}
