//! Built-in variables. Each output is a variable of its own: only `gl_in` and `gl_out` are blocks.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as Opcode, StorageClass};

use super::module::{Id, Words};
use super::place::Binding;
use super::types::{Form, MemberPlace};
use super::varying::class_of;
use super::writer::Writer;
use crate::ast::VarId;
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::types::{Member, QualifierFlags, Qualifiers, Scalar, Storage, StructId, Type, Value};

const MASK: Type = Type::Vector(Scalar::Uint, 4);

fn translate(builtin: BuiltinVariable, vulkan: bool) -> Option<BuiltIn> {
    use BuiltinVariable::*;
    Some(match builtin {
        LaunchIDEXT => BuiltIn::LaunchIdKHR,
        LaunchSizeEXT => BuiltIn::LaunchSizeKHR,
        InstanceCustomIndexEXT => BuiltIn::InstanceCustomIndexKHR,
        GeometryIndexEXT => BuiltIn::RayGeometryIndexKHR,
        WorldRayOriginEXT => BuiltIn::WorldRayOriginKHR,
        WorldRayDirectionEXT => BuiltIn::WorldRayDirectionKHR,
        ObjectRayOriginEXT => BuiltIn::ObjectRayOriginKHR,
        ObjectRayDirectionEXT => BuiltIn::ObjectRayDirectionKHR,
        RayTminEXT => BuiltIn::RayTminKHR,
        RayTmaxEXT | HitTEXT => BuiltIn::RayTmaxKHR,
        IncomingRayFlagsEXT => BuiltIn::IncomingRayFlagsKHR,
        CullMaskEXT => BuiltIn::CullMaskKHR,
        HitKindEXT => BuiltIn::HitKindKHR,
        HitTriangleVertexPositionsEXT => BuiltIn::HitTriangleVertexPositionsKHR,
        ObjectToWorldEXT => BuiltIn::ObjectToWorldKHR,
        WorldToObjectEXT => BuiltIn::WorldToObjectKHR,
        PrimitivePointIndicesEXT => BuiltIn::PrimitivePointIndicesEXT,
        PrimitiveLineIndicesEXT => BuiltIn::PrimitiveLineIndicesEXT,
        PrimitiveTriangleIndicesEXT => BuiltIn::PrimitiveTriangleIndicesEXT,
        CullPrimitiveEXT => BuiltIn::CullPrimitiveEXT,
        VertexID | VertexIndex if vulkan => BuiltIn::VertexIndex,
        VertexID | VertexIndex => BuiltIn::VertexId,
        InstanceID | InstanceIDARB | InstanceIndex if vulkan => BuiltIn::InstanceIndex,
        InstanceID | InstanceIDARB | InstanceIndex => BuiltIn::InstanceId,
        BaseVertex | BaseVertexARB => BuiltIn::BaseVertex,
        BaseInstance | BaseInstanceARB => BuiltIn::BaseInstance,
        DrawID | DrawIDARB => BuiltIn::DrawIndex,
        Position => BuiltIn::Position,
        PointSize => BuiltIn::PointSize,
        ClipDistance => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        PatchVerticesIn => BuiltIn::PatchVertices,
        TessCoord => BuiltIn::TessCoord,
        TessLevelOuter => BuiltIn::TessLevelOuter,
        TessLevelInner => BuiltIn::TessLevelInner,
        InvocationID => BuiltIn::InvocationId,
        PrimitiveID | PrimitiveIDIn => BuiltIn::PrimitiveId,
        Layer => BuiltIn::Layer,
        ViewportIndex => BuiltIn::ViewportIndex,
        PrimitiveShadingRateEXT => BuiltIn::PrimitiveShadingRateKHR,
        FragCoord => BuiltIn::FragCoord,
        FrontFacing => BuiltIn::FrontFacing,
        PointCoord => BuiltIn::PointCoord,
        HelperInvocation => BuiltIn::HelperInvocation,
        SampleID => BuiltIn::SampleId,
        SamplePosition => BuiltIn::SamplePosition,
        SampleMask | SampleMaskIn => BuiltIn::SampleMask,
        FragDepth | FragDepthEXT => BuiltIn::FragDepth,
        FragStencilRefARB => BuiltIn::FragStencilRefEXT,
        BaryCoordEXT => BuiltIn::BaryCoordKHR,
        BaryCoordNoPerspEXT => BuiltIn::BaryCoordNoPerspKHR,
        ShadingRateEXT => BuiltIn::ShadingRateKHR,
        FragSizeEXT => BuiltIn::FragSizeEXT,
        FragInvocationCountEXT => BuiltIn::FragInvocationCountEXT,
        NumWorkGroups => BuiltIn::NumWorkgroups,
        WorkGroupID => BuiltIn::WorkgroupId,
        LocalInvocationID => BuiltIn::LocalInvocationId,
        GlobalInvocationID => BuiltIn::GlobalInvocationId,
        LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        ViewIndex | ViewID_OVR if vulkan => BuiltIn::ViewIndex,
        DeviceIndex if vulkan => BuiltIn::DeviceIndex,
        NumSubgroups => BuiltIn::NumSubgroups,
        SubgroupID => BuiltIn::SubgroupId,
        SubgroupSize | SubGroupSizeARB => BuiltIn::SubgroupSize,
        SubgroupInvocationID | SubGroupInvocationARB => BuiltIn::SubgroupLocalInvocationId,
        SubgroupEqMask | SubGroupEqMaskARB => BuiltIn::SubgroupEqMask,
        SubgroupGeMask | SubGroupGeMaskARB => BuiltIn::SubgroupGeMask,
        SubgroupGtMask | SubGroupGtMaskARB => BuiltIn::SubgroupGtMask,
        SubgroupLeMask | SubGroupLeMaskARB => BuiltIn::SubgroupLeMask,
        SubgroupLtMask | SubGroupLtMaskARB => BuiltIn::SubgroupLtMask,
        _ => return None,
    })
}

impl Writer<'_> {
    /// Declares what using a built-in variable needs.
    fn use_builtin(&mut self, builtin: BuiltinVariable) {
        use BuiltinVariable::*;
        let is_early = matches!(self.stage, Stage::Vertex | Stage::TessControl | Stage::TessEvaluation);
        let capability = match builtin {
            PointSize | Layer | ViewportIndex if self.stage == Stage::Mesh => return,
            CullMaskEXT => Capability::RayCullMaskKHR,
            HitTriangleVertexPositionsEXT => Capability::RayTracingPositionFetchKHR,
            PointSize if self.stage == Stage::Geometry => Capability::GeometryPointSize,
            PointSize if self.stage != Stage::Vertex => Capability::TessellationPointSize,
            ClipDistance => Capability::ClipDistance,
            CullDistance => Capability::CullDistance,
            BaseVertex | BaseVertexARB | BaseInstance | BaseInstanceARB | DrawID | DrawIDARB => {
                Capability::DrawParameters
            }
            Layer | ViewportIndex if is_early && self.module.minor < 5 => {
                Capability::ShaderViewportIndexLayerEXT
            }
            Layer if is_early => Capability::ShaderLayer,
            ViewportIndex if is_early => Capability::ShaderViewportIndex,
            ViewportIndex => Capability::MultiViewport,
            Layer | PrimitiveID if self.stage == Stage::Fragment => Capability::Geometry,
            SampleID | SamplePosition => Capability::SampleRateShading,
            PrimitiveShadingRateEXT | ShadingRateEXT => Capability::FragmentShadingRateKHR,
            FragSizeEXT | FragInvocationCountEXT => Capability::FragmentDensityEXT,
            FragStencilRefARB => Capability::StencilExportEXT,
            BaryCoordEXT | BaryCoordNoPerspEXT => Capability::FragmentBarycentricKHR,
            ViewIndex | ViewID_OVR => Capability::MultiView,
            DeviceIndex => Capability::DeviceGroup,
            SubGroupSizeARB
            | SubGroupInvocationARB
            | SubGroupEqMaskARB
            | SubGroupGeMaskARB
            | SubGroupGtMaskARB
            | SubGroupLeMaskARB
            | SubGroupLtMaskARB => Capability::SubgroupBallotKHR,
            NumSubgroups | SubgroupID | SubgroupSize | SubgroupInvocationID => {
                return self.require_subgroups(Capability::GroupNonUniform, builtin.name());
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                return self.require_subgroups(Capability::GroupNonUniformBallot, builtin.name());
            }
            _ => return,
        };
        self.module.require(capability);
    }

    fn refuse_builtin(&mut self, name: &str) {
        self.refuse(&format!("`{name}`"), "a GLSL target has it");
    }

    pub fn declare_builtin(&mut self, id: VarId, builtin: BuiltinVariable) -> Binding {
        use BuiltinVariable::*;
        let ast = self.ast;
        let (qualifiers, ty) = (&ast[id].qualifiers, ast.type_of(id));
        let class = class_of(qualifiers.storage);
        match (builtin, ast[id].value) {
            (WorkGroupSize, _) => return Binding::Value(self.workgroup_size()),
            (_, Some(value)) => return Binding::Value(self.constant(&ast[value])),
            // The bounding box is only a hint, which SPIR-V cannot give.
            (BoundingBox | BoundingBoxEXT | BoundingBoxOES, _) => {
                let pointer = self.global_variable(ty, Form::Plain, StorageClass::Private, None);
                self.name(pointer, builtin.name());
                return Binding::Pointer(pointer, StorageClass::Private, Form::Plain);
            }
            (In | Out | MeshVerticesEXT | MeshPrimitivesEXT, _) => {
                let pointer = self.global_variable(ty, Form::Plain, class, None);
                self.name(pointer, builtin.name());
                return Binding::Pointer(pointer, class, Form::Plain);
            }
            (FragDepth | FragDepthEXT, _) => self.depth_modes(&qualifiers.layout),
            (FragStencilRefARB, _) => self.mode(ExecutionMode::StencilRefReplacingEXT, &[]),
            _ => {}
        }
        Binding::Pointer(self.builtin_pointer(builtin, ty, qualifiers), class, Form::Plain)
    }

    /// The variable for a built-in. Two spellings of one share it.
    pub fn builtin_pointer(&mut self, builtin: BuiltinVariable, ty: Type, qualifiers: &Qualifiers) -> Id {
        self.use_builtin(builtin);
        // A hit names its instance as OpenGL's vertex does.
        let is_hit_instance = builtin == BuiltinVariable::InstanceID && self.stage.traces_rays();
        let Some(translated) = translate(builtin, self.vulkan && !is_hit_instance) else {
            self.refuse_builtin(builtin.name());
            return 0;
        };
        let class = class_of(qualifiers.storage);
        let key = (translated as u32, class as u32);
        if let Some((_, pointer)) = self.builtins.iter().find(|known| known.0 == key) {
            return *pointer;
        }
        let pointer = self.global_variable(ty, Form::Plain, class, None);
        self.builtins.push((key, pointer));
        self.name(pointer, builtin.name());
        self.module.decorate(pointer, Decoration::BuiltIn, &[translated as u32]);
        let mut flags =
            qualifiers.flags.difference(QualifierFlags::INTERPOLATION | QualifierFlags::PER_PRIMITIVE);
        if class == StorageClass::Output
            && let Some((block, index)) = self.redeclared_member(builtin)
        {
            let definition = &self.ast.types[block];
            let layout = definition.block.as_ref().map_or(&qualifiers.layout, |block| &block.layout);
            flags |= definition.members[index].qualifiers.flags & QualifierFlags::INVARIANT;
            self.decorate_feedback(pointer, layout, self.feedback_offsets(block, layout)[index]);
        } else {
            self.decorate_feedback(pointer, &qualifiers.layout, qualifiers.layout.get(LayoutKey::XfbOffset));
        }
        self.decorate_interpolation(pointer, None, qualifiers.storage, ty, flags);
        // Since SPIR-V 1.6 `demote` may change it.
        let is_helper = translated == BuiltIn::HelperInvocation && self.module.minor >= 6;
        if (is_helper || qualifiers.has(QualifierFlags::VOLATILE)) && !self.memory_model {
            self.module.decorate(pointer, Decoration::Volatile, &[]);
        }
        pointer
    }

    /// Where a redeclared `out gl_PerVertex` has this built-in.
    fn redeclared_member(&self, builtin: BuiltinVariable) -> Option<(StructId, usize)> {
        let ast = self.ast;
        let mut outputs =
            ast.globals(self.unit).filter(|variable| ast[*variable].qualifiers.storage == Storage::Out);
        let block = outputs.find_map(|output| {
            ast.types.block_of(ast.type_of(output)).filter(|block| ast.types[*block].builtin)
        })?;
        Some((
            block,
            ast.types[block].members.iter().position(|member| ast.names[member.name] == *builtin.name())?,
        ))
    }

    /// The value of a built-in that the target defines otherwise than GLSL does.
    pub fn computed_builtin(&mut self, id: VarId, builtin: BuiltinVariable) -> Option<Id> {
        use BuiltinVariable::*;
        let (ty, qualifiers) = (self.ast.type_of(id), &self.ast[id].qualifiers);
        let read = |writer: &mut Self, builtin, ty| {
            let pointer = writer.builtin_pointer(builtin, ty, qualifiers);
            writer.op(Opcode::Load, ty, &[pointer])
        };
        Some(match builtin {
            InstanceID if self.stage.traces_rays() => return None,
            ObjectToWorld3x4EXT | WorldToObject3x4EXT => {
                let source = if builtin == ObjectToWorld3x4EXT { ObjectToWorldEXT } else { WorldToObjectEXT };
                let matrix = read(self, source, Type::Matrix(Scalar::Float, 4, 3));
                self.op(Opcode::Transpose, ty, &[matrix])
            }
            // Vulkan counts instances from the draw's first, and OpenGL from 0.
            InstanceID | InstanceIDARB | InstanceIndex if self.vulkan != (builtin == InstanceIndex) => {
                let operands = [read(self, builtin, ty), read(self, BaseInstance, ty)];
                self.op(if self.vulkan { Opcode::ISub } else { Opcode::IAdd }, ty, &operands)
            }
            FragCoord if self.vulkan && qualifiers.layout.has(LayoutKey::PixelCenterInteger) => {
                let (half, zero) = (self.filled(Type::FLOAT, Value::Float(0.5)), self.zero(Type::FLOAT));
                let type_id = self.ty(ty);
                let shift = self.module.intern(Opcode::ConstantComposite, type_id, &[half, half, zero, zero]);
                let center = read(self, builtin, ty);
                self.op(Opcode::FSub, ty, &[center, shift])
            }
            SubGroupEqMaskARB | SubGroupGeMaskARB | SubGroupGtMaskARB | SubGroupLeMaskARB
            | SubGroupLtMaskARB => {
                let mask = read(self, builtin, MASK);
                self.mask_bits(mask)
            }
            HelperInvocation if self.module.minor >= 6 && self.memory_model => {
                let pointer = self.builtin_pointer(builtin, ty, qualifiers);
                self.op(Opcode::Load, ty, &[pointer, spirv::MemoryAccess::VOLATILE.bits()])
            }
            _ => return None,
        })
    }

    /// The first 64 bits of a ballot, as `GL_ARB_shader_ballot` has it.
    pub fn mask_bits(&mut self, mask: Id) -> Id {
        let low = self.shuffle(mask, MASK, &[0, 1]);
        self.op(Opcode::Bitcast, Type::Scalar(Scalar::Uint64), &[low])
    }

    /// The members of `gl_in` or `gl_out` that SPIR-V has.
    pub fn builtin_members(&mut self, id: StructId, struct_id: Id, members: &mut Words) -> Vec<MemberPlace> {
        let ast = self.ast;
        let declare = |member: &Member| {
            let (name, index) = (&ast.names[member.name], members.len() as u32);
            if let Some(builtin) =
                BuiltinVariable::from_name(name).and_then(|builtin| translate(builtin, self.vulkan))
            {
                members.push(self.ty(member.ty));
                self.name_member(struct_id, index, name);
                self.module.decorate_part(struct_id, Some(index), Decoration::BuiltIn, &[builtin as u32]);
                if member.qualifiers.storage == Storage::Out {
                    let mut flags = member.qualifiers.flags & QualifierFlags::INVARIANT;
                    flags.set(
                        QualifierFlags::PER_PRIMITIVE,
                        &ast.names[ast.types[id].name] == "gl_MeshPerPrimitiveEXT",
                    );
                    if builtin == BuiltIn::PrimitiveShadingRateKHR {
                        self.module.require(Capability::FragmentShadingRateKHR);
                    }
                    self.decorate_interpolation(struct_id, Some(index), Storage::Out, member.ty, flags);
                }
            }
            MemberPlace { index, offset: 0 }
        };
        ast.types[id].members.iter().map(declare).collect()
    }

    pub fn use_builtin_member(&mut self, member: &Member) {
        let name = &self.ast.names[member.name];
        match BuiltinVariable::from_name(name) {
            Some(builtin) if translate(builtin, self.vulkan).is_none() => self.refuse_builtin(name),
            Some(builtin) => self.use_builtin(builtin),
            None => {}
        }
    }
}
