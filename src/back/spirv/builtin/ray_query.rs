//! Ray queries.

use spirv::{Capability, Op as Opcode};

use super::super::module::{Id, Words};
use super::super::writer::Writer;
use super::Call;
use crate::builtins::Op;
use crate::language::Extension;
use crate::types::{Scalar, Type};

fn opcode_of(op: Op) -> Option<Opcode> {
    macro_rules! queries {
        ($($op:ident $opcode:ident)*) => {
            match op {
                $(Op::$op => Some(Opcode::$opcode),)*
                _ => None,
            }
        };
    }
    queries! {
        RayQueryInitialize RayQueryInitializeKHR
        RayQueryProceed RayQueryProceedKHR
        RayQueryTerminate RayQueryTerminateKHR
        RayQueryGenerateIntersection RayQueryGenerateIntersectionKHR
        RayQueryConfirmIntersection RayQueryConfirmIntersectionKHR
        RayQueryGetRayTMin RayQueryGetRayTMinKHR
        RayQueryGetRayFlags RayQueryGetRayFlagsKHR
        RayQueryGetWorldRayOrigin RayQueryGetWorldRayOriginKHR
        RayQueryGetWorldRayDirection RayQueryGetWorldRayDirectionKHR
        RayQueryGetIntersectionType RayQueryGetIntersectionTypeKHR
        RayQueryGetIntersectionT RayQueryGetIntersectionTKHR
        RayQueryGetIntersectionInstanceCustomIndex RayQueryGetIntersectionInstanceCustomIndexKHR
        RayQueryGetIntersectionInstanceId RayQueryGetIntersectionInstanceIdKHR
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffset
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        RayQueryGetIntersectionGeometryIndex RayQueryGetIntersectionGeometryIndexKHR
        RayQueryGetIntersectionPrimitiveIndex RayQueryGetIntersectionPrimitiveIndexKHR
        RayQueryGetIntersectionBarycentrics RayQueryGetIntersectionBarycentricsKHR
        RayQueryGetIntersectionFrontFace RayQueryGetIntersectionFrontFaceKHR
        RayQueryGetIntersectionCandidateAABBOpaque RayQueryGetIntersectionCandidateAABBOpaqueKHR
        RayQueryGetIntersectionObjectRayDirection RayQueryGetIntersectionObjectRayDirectionKHR
        RayQueryGetIntersectionObjectRayOrigin RayQueryGetIntersectionObjectRayOriginKHR
        RayQueryGetIntersectionObjectToWorld RayQueryGetIntersectionObjectToWorldKHR
        RayQueryGetIntersectionWorldToObject RayQueryGetIntersectionWorldToObjectKHR
        RayQueryGetIntersectionTriangleVertexPositions RayQueryGetIntersectionTriangleVertexPositionsKHR
    }
}

impl Writer<'_> {
    /// Flags are values, so only the extension that names them shows which may be set.
    pub(super) fn require_ray_flags(&mut self) {
        let extensions = self.ast[self.unit].language.extensions;
        let flags = [
            (Extension::EXT_ray_flags_primitive_culling, Capability::RayTraversalPrimitiveCullingKHR),
            (Extension::EXT_opacity_micromap, Capability::RayTracingOpacityMicromapEXT),
        ];
        flags.into_iter().filter(|row| extensions.contains(row.0)).for_each(|row| self.module.require(row.1));
    }

    pub(super) fn ray_query(&mut self, call: Call<'_>) -> Option<Id> {
        let (ast, opcode) = (self.ast, opcode_of(call.op)?);
        let (mut inputs, mut output) = (&call.arguments[1..], None);
        if call.op == Op::RayQueryGetIntersectionTriangleVertexPositions {
            self.module.require(Capability::RayQueryPositionFetchKHR);
            (inputs, output) = (&inputs[..1], inputs.get(1).copied());
        }
        if call.op == Op::RayQueryInitialize {
            self.require_ray_flags();
        }
        let mut query = self.place(call.arguments[0]);
        let mut operands = Words::from_slice(&[self.pointer(&mut query)]);
        for input in inputs {
            operands.push(match self.folded(*input).and_then(|constant| constant.as_bool()) {
                Some(committed) => self.int(committed.into()),
                None if ast.ty(*input) == Type::BOOL => {
                    let committed = self.constant_or_value(*input);
                    self.specializing = true;
                    let committed = self.convert(committed, Type::BOOL, Scalar::Int);
                    self.specializing = false;
                    committed
                }
                None => self.value(*input),
            });
        }
        Some(match output {
            Some(output) => {
                let positions = self.op(opcode, ast.ty(output), &operands);
                self.give(output, positions, ast.ty(output));
                0
            }
            None if call.result == Type::Void => self.effect(opcode, &operands),
            None => self.op(opcode, call.result, &operands),
        })
    }
}
