//! What ray-tracing, mesh and tile shaders call, and the other built-ins of Vulkan that are one instruction.

use spirv::{Capability, Decoration, Op as Opcode};

use super::super::module::{Code, Id, Words, text_words};
use super::super::place::Binding;
use super::super::types::Form;
use super::super::writer::Writer;
use super::Call;
use crate::ast::{ExprKind, VarId};
use crate::builtins::Op;
use crate::types::memory::{Packing, Rules};
use crate::types::{Class, Opaque, Scalar, Storage, Type};

const ABORT: Code = Code(5121);
const CONSTANT_DATA: Code = Code(5147);
const BITCAST_EXTRACT: Code = Code(4195);
const UTF_ENCODED: u32 = 5145;

/// The instruction that takes a call's arguments in their order, and its capability.
fn instruction_of(call: Call<'_>) -> (Opcode, Capability) {
    macro_rules! instructions {
        ($($capability:ident { $($op:ident $opcode:ident)* })*) => {
            match call.op {
                Op::ReorderThread if !call.first.is_opaque() => {
                    (Opcode::ReorderThreadWithHintEXT, Capability::ShaderInvocationReorderEXT)
                }
                $($(Op::$op => (Opcode::$opcode, Capability::$capability),)*)*
                _ => (Opcode::Bitcast, Capability::Shader),
            }
        };
    }
    instructions! {
        RayTracingKHR { TraceRay TraceRayKHR ReportIntersection ReportIntersectionKHR ExecuteCallable ExecuteCallableKHR }
        MeshShadingEXT { SetMeshOutputs SetMeshOutputsEXT }
        ExpectAssumeKHR { Assume AssumeTrueKHR Expect ExpectKHR }
        TileImageColorReadAccessEXT { ColorAttachmentRead ColorAttachmentReadEXT }
        TileImageDepthReadAccessEXT { DepthAttachmentRead DepthAttachmentReadEXT }
        TileImageStencilReadAccessEXT { StencilAttachmentRead StencilAttachmentReadEXT }
        ShaderInvocationReorderEXT {
            HitObjectTraceRay HitObjectTraceRayEXT
            HitObjectRecordFromQuery HitObjectRecordFromQueryEXT
            HitObjectRecordMiss HitObjectRecordMissEXT
            HitObjectRecordEmpty HitObjectRecordEmptyEXT
            HitObjectExecuteShader HitObjectExecuteShaderEXT
            HitObjectGetAttributes HitObjectGetAttributesEXT
            HitObjectSetRecordIndex HitObjectSetShaderBindingTableRecordIndexEXT
            HitObjectReorderExecute HitObjectReorderExecuteShaderEXT
            HitObjectTraceReorderExecute HitObjectTraceReorderExecuteEXT
            ReorderThread ReorderThreadWithHitObjectEXT
            HitObjectIsEmpty HitObjectIsEmptyEXT
            HitObjectIsHit HitObjectIsHitEXT
            HitObjectIsMiss HitObjectIsMissEXT
            HitObjectGetRayTMin HitObjectGetRayTMinEXT
            HitObjectGetRayTMax HitObjectGetRayTMaxEXT
            HitObjectGetRayFlags HitObjectGetRayFlagsEXT
            HitObjectGetObjectRayOrigin HitObjectGetObjectRayOriginEXT
            HitObjectGetObjectRayDirection HitObjectGetObjectRayDirectionEXT
            HitObjectGetWorldRayOrigin HitObjectGetWorldRayOriginEXT
            HitObjectGetWorldRayDirection HitObjectGetWorldRayDirectionEXT
            HitObjectGetObjectToWorld HitObjectGetObjectToWorldEXT
            HitObjectGetWorldToObject HitObjectGetWorldToObjectEXT
            HitObjectGetInstanceCustomIndex HitObjectGetInstanceCustomIndexEXT
            HitObjectGetInstanceId HitObjectGetInstanceIdEXT
            HitObjectGetGeometryIndex HitObjectGetGeometryIndexEXT
            HitObjectGetPrimitiveIndex HitObjectGetPrimitiveIndexEXT
            HitObjectGetHitKind HitObjectGetHitKindEXT
            HitObjectGetRecordIndex HitObjectGetShaderBindingTableRecordIndexEXT
            HitObjectGetRecordHandle HitObjectGetShaderRecordBufferHandleEXT
            HitObjectGetVertexPositions HitObjectGetIntersectionTriangleVertexPositionsEXT
        }
    }
}

impl Writer<'_> {
    pub(super) fn pipeline(&mut self, call: Call<'_>) -> Id {
        let (ast, Call { op, mut arguments, result, .. }) = (self.ast, call);
        if matches!(op, Op::ExtractE2m1 | Op::ExtractE3m2 | Op::ExtractE2m3) {
            self.require_bitcast_extract();
            let (operands, type_id) = (self.values(arguments), self.ty(result));
            return self.op_as(BITCAST_EXTRACT, type_id, &operands);
        }
        let (opcode, capability) = instruction_of(call);
        self.module.require(capability);
        let output = (op == Op::HitObjectGetVertexPositions).then(|| arguments.split_off_last()).flatten();
        let located = op.located_argument(arguments.len());
        let mut operands = Words::new();
        for (index, argument) in arguments.iter().copied().enumerate() {
            operands.push(match (located, ast.ty(argument)) {
                (Some((at, class)), _) if at == index => {
                    let location = self.folded_integer(argument).unwrap_or(0) as u32;
                    self.variable_pointer(ast.located_variable(self.unit, class, location)).unwrap_or(0)
                }
                (_, Type::Opaque(opaque)) if opaque.is_private() => {
                    let mut place = self.place(argument);
                    self.pointer(&mut place)
                }
                _ => self.value(argument),
            });
        }
        // GLSL has the hint and its width before the payload, and SPIR-V after.
        if let (Op::HitObjectReorderExecute, 4) | (Op::HitObjectTraceReorderExecute, 14) =
            (op, operands.len())
        {
            let start = operands.len() - 3;
            operands[start..].rotate_right(1);
        }
        if call.arguments.iter().any(|it| ast.ty(*it) == Type::Opaque(Opaque::AccelerationStructure)) {
            self.require_ray_flags();
        }
        match output {
            Some(output) => {
                self.module.require(Capability::RayTracingPositionFetchKHR);
                let positions = self.op(opcode, ast.ty(*output), &operands);
                self.give(*output, positions, ast.ty(*output));
                0
            }
            None if result == Type::Void => self.effect(opcode, &operands),
            None => self.op(opcode, result, &operands),
        }
    }

    fn variable_pointer(&mut self, variable: Option<VarId>) -> Option<Id> {
        if let Binding::Pointer(pointer, ..) = self.binding(variable?) { Some(pointer) } else { None }
    }

    /// A call that ends its block. Unless it is a whole statement, the rest of its expression needs another.
    pub(super) fn terminate(&mut self, call: Call<'_>, is_statement: bool) -> Id {
        let ast = self.ast;
        let (opcode, operands): (Code, Words) = match call.op {
            Op::IgnoreIntersection => (Opcode::IgnoreIntersectionKHR.into(), Words::new()),
            Op::TerminateRay => (Opcode::TerminateRayKHR.into(), Words::new()),
            Op::EmitMeshTasks => {
                let mut operands = self.values(call.arguments);
                let payload = ast.declared_with(self.unit, Storage::Special(Class::TaskPayload)).next();
                operands.extend(self.variable_pointer(payload));
                (Opcode::EmitMeshTasksEXT.into(), operands)
            }
            _ => (ABORT, self.abort_message(call)),
        };
        self.mark_line();
        self.end_block(opcode, &operands);
        if !is_statement {
            let unreached = self.module.id();
            self.start_block(unreached);
        }
        0
    }

    /// The type that lays the message out for the host, and the message: its text, then the other arguments.
    fn abort_message(&mut self, call: Call<'_>) -> Words {
        let ast = self.ast;
        self.module.require_number(5120, ["SPV_KHR_abort"]);
        self.module.require_number(5146, ["SPV_KHR_constant_data"]);
        let text = match call.arguments.first().map(|first| ast[*first].kind) {
            Some(ExprKind::String(text)) => &ast.names[text],
            _ => "",
        };
        let data: Words = text_words(text).collect();
        let (character, mut end) = (self.ty(Type::Scalar(Scalar::Int8)), 4 * data.len() as u32);
        self.compute_with(Type::Scalar(Scalar::Int8));
        let length = self.uint(end);
        let [plain_text, laid_out_text] = [(); 2].map(|()| {
            let array = self.module.global(Opcode::TypeArray, 0, &[character, length]);
            self.module.decorations.push(Opcode::Decorate, &[array, UTF_ENCODED]);
            array
        });
        self.module.decorate(laid_out_text, Decoration::ArrayStride, &[1]);
        let mut values = vec![self.module.global(CONSTANT_DATA, plain_text, &data)];
        let (mut plain, mut laid_out, message) = (vec![plain_text], vec![laid_out_text], self.module.id());
        let rules = Rules { packing: Packing::Scalar, row_major: false };
        self.decorate_placement(message, 0, Type::Void, 0, rules);
        for (index, argument) in (1..).zip(call.arguments.iter().skip(1)) {
            let (ty, value) = (ast.ty(*argument), self.value(*argument));
            let held = if ty.scalar() == Some(Scalar::Bool) { ty.with_scalar(Scalar::Uint) } else { ty };
            values.push(held.scalar().map_or(value, |scalar| self.convert(value, ty, scalar)));
            plain.push(self.ty(held));
            laid_out.push(self.ty_as(held, Form::Memory(rules)));
            let extent = ast.types.extent(held, rules);
            let offset = end.next_multiple_of(extent.alignment.max(1));
            self.decorate_placement(message, index, held, offset, rules);
            end = offset.saturating_add(extent.size);
        }
        self.module.globals.push_parts(Opcode::TypeStruct, &[message], &laid_out);
        let value_type = self.module.global(Opcode::TypeStruct, 0, &plain);
        Words::from_slice(&[message, self.op_as(Opcode::CompositeConstruct, value_type, &values)])
    }
}
