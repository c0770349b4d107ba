//! Which extension adds each capability, and the capabilities of 8- and 16-bit types.
//!
//! A device may be able to store a narrow type without being able to compute with it, so `Int8`, `Int16`
//! and `Float16` are declared only when such a value does more than be loaded, stored or converted.

use spirv::{Capability, StorageClass};

use super::writer::Writer;
use crate::types::{Scalar, Type};

/// For an extension that no version of SPIR-V includes.
pub(super) const NEVER_CORE: u32 = u32::MAX;

/// The extension, and the minor version from which it is not needed.
pub(super) fn extension_for(capability: Capability) -> Option<(&'static str, u32)> {
    use Capability::*;
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", 5)
        }
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        ShaderNonUniform
        | RuntimeDescriptorArray
        | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing
        | StorageTexelBufferArrayDynamicIndexing => ("SPV_EXT_descriptor_indexing", 5),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        DotProduct => ("SPV_KHR_integer_dot_product", 6),
        _ => {
            let name = match capability {
                ShaderViewportIndexLayerEXT => "SPV_EXT_shader_viewport_index_layer",
                SubgroupBallotKHR => "SPV_KHR_shader_ballot",
                SubgroupVoteKHR => "SPV_KHR_subgroup_vote",
                GroupNonUniformRotateKHR => "SPV_KHR_subgroup_rotate",
                QuadControlKHR => "SPV_KHR_quad_control",
                AtomicStorageOps => "SPV_KHR_shader_atomic_counter_ops",
                AtomicFloat16AddEXT => "SPV_EXT_shader_atomic_float16_add",
                AtomicFloat32AddEXT | AtomicFloat64AddEXT => "SPV_EXT_shader_atomic_float_add",
                AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
                    "SPV_EXT_shader_atomic_float_min_max"
                }
                SplitBarrierINTEL => "SPV_EXT_split_barrier",
                Int64ImageEXT => "SPV_EXT_shader_image_int64",
                SampleMaskPostDepthCoverage => "SPV_KHR_post_depth_coverage",
                StencilExportEXT => "SPV_EXT_shader_stencil_export",
                ShaderClockKHR => "SPV_KHR_shader_clock",
                FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
                FragmentDensityEXT => "SPV_EXT_fragment_invocation_density",
                FragmentShadingRateKHR => "SPV_KHR_fragment_shading_rate",
                FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
                    "SPV_EXT_fragment_shader_interlock"
                }
                ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
                    "SPV_KHR_compute_shader_derivatives"
                }
                WorkgroupMemoryExplicitLayoutKHR => "SPV_KHR_workgroup_memory_explicit_layout",
                RayQueryKHR => "SPV_KHR_ray_query",
                RayTracingKHR => "SPV_KHR_ray_tracing",
                RayCullMaskKHR => "SPV_KHR_ray_cull_mask",
                ShaderInvocationReorderEXT => "SPV_EXT_shader_invocation_reorder",
                MeshShadingEXT => "SPV_EXT_mesh_shader",
                ExpectAssumeKHR => "SPV_KHR_expect_assume",
                TileImageColorReadAccessEXT | TileImageDepthReadAccessEXT | TileImageStencilReadAccessEXT => {
                    "SPV_EXT_shader_tile_image"
                }
                BFloat16TypeKHR => "SPV_KHR_bfloat16",
                Float8EXT => "SPV_EXT_float8",
                LongVectorEXT => "SPV_EXT_long_vector",
                ReplicatedCompositesEXT => "SPV_EXT_replicated_composites",
                CooperativeMatrixKHR => "SPV_KHR_cooperative_matrix",
                CooperativeMatrixLayoutsARM => "SPV_ARM_cooperative_matrix_layouts",
                CooperativeMatrixTensorAddressingNV | CooperativeMatrixBlockLoadsNV => {
                    "SPV_NV_cooperative_matrix2"
                }
                TensorAddressingNV => "SPV_NV_tensor_addressing",
                DescriptorHeapEXT => "SPV_EXT_descriptor_heap",
                UntypedPointersKHR => "SPV_KHR_untyped_pointers",
                RayQueryPositionFetchKHR | RayTracingPositionFetchKHR => "SPV_KHR_ray_tracing_position_fetch",
                RayTracingOpacityMicromapEXT => "SPV_EXT_opacity_micromap",
                _ => return None,
            };
            (name, NEVER_CORE)
        }
    })
}

/// What computing with a narrow scalar needs.
pub(super) fn arithmetic_for(scalar: Scalar) -> Option<Capability> {
    match scalar {
        Scalar::Int8 | Scalar::Uint8 => Some(Capability::Int8),
        Scalar::Int16 | Scalar::Uint16 => Some(Capability::Int16),
        Scalar::Float16 => Some(Capability::Float16),
        _ => None,
    }
}

/// The narrow types that a module declares, and does not compute with so far.
#[derive(Default)]
pub(super) struct Narrow {
    declared: Vec<Scalar>,
    /// The widths that a storage capability lets the module declare.
    stored_bits: u32,
}

impl Narrow {
    pub fn declare(&mut self, scalar: Scalar) {
        self.declared.push(scalar);
    }
}

impl Writer<'_> {
    pub fn holds_bits(&self, ty: Type, bits: u32) -> bool {
        self.ast.types.contains(ty, &|part| part.component().is_some_and(|scalar| scalar.bits() == bits))
    }

    /// Notes that values of `ty`, which has been declared, are computed with.
    #[inline]
    pub fn compute_with(&mut self, ty: Type) {
        if !self.narrow.declared.is_empty() {
            let types = &self.ast.types;
            let held = |scalar: &mut Scalar| types.contains(ty, &|part| part.component() == Some(*scalar));
            for capability in self.narrow.declared.extract_if(.., held).filter_map(arithmetic_for) {
                self.module.require(capability);
            }
        }
    }

    /// Notes that `ty`, which has been declared, lies in memory of this class.
    pub fn store_in(&mut self, ty: Type, class: StorageClass, is_buffer: bool) {
        use Capability::*;
        let capabilities = match class {
            _ if is_buffer => [Some(StorageBuffer8BitAccess), Some(StorageBuffer16BitAccess)],
            StorageClass::Uniform => {
                [Some(UniformAndStorageBuffer8BitAccess), Some(UniformAndStorageBuffer16BitAccess)]
            }
            StorageClass::PushConstant => [Some(StoragePushConstant8), Some(StoragePushConstant16)],
            StorageClass::Input | StorageClass::Output => [None, Some(StorageInputOutput16)],
            StorageClass::Workgroup if self.ast.types.block_of(ty).is_some() => {
                self.compute_with(ty);
                [
                    Some(WorkgroupMemoryExplicitLayout8BitAccessKHR),
                    Some(WorkgroupMemoryExplicitLayout16BitAccessKHR),
                ]
            }
            _ => return self.compute_with(ty),
        };
        for (bits, capability) in [8, 16].into_iter().zip(capabilities) {
            if self.types.declares_bits(bits) && self.holds_bits(ty, bits) {
                self.narrow.stored_bits |= bits;
                match capability {
                    Some(capability) => self.module.require(capability),
                    None => self.refuse("an input or output of 8 bits", "widen it to 16 or 32 bits"),
                }
            }
        }
    }

    /// A narrow type that nothing stores still needs a capability to be declared.
    pub fn require_unstored_narrow_types(&mut self) {
        let unstored =
            self.narrow.declared.iter().filter(|scalar| self.narrow.stored_bits & scalar.bits() == 0);
        for capability in unstored.copied().filter_map(arithmetic_for) {
            self.module.require(capability);
        }
    }
}
