//! Functions that only Vulkan has: ray tracing, mesh stages, small floats and cooperative matrices.

use Scalar::{BFloat16, E2m1, E2m3, E3m2, E4m3, E5m2, Int8, Int16, Mxint8, Ue8m0, Uint, Uint8, Uint16};

use super::notation::*;

const fn opaque(opaque: Opaque) -> Formal {
    Formal::Exact(Type::Opaque(opaque))
}

const fn long(of: Scalar, length: u32) -> Formal {
    Formal::Exact(Type::long_vector(of, length))
}

const SCENE: Formal = opaque(Opaque::AccelerationStructure);
const HIT: Formal = opaque(Opaque::HitObject);
const FLOATS_TILE: Formal = opaque(Opaque::Attachment(Scalar::Float));
const INTS_TILE: Formal = opaque(Opaque::Attachment(Scalar::Int));
const UINTS_TILE: Formal = opaque(Opaque::Attachment(Uint));
const REORDER: Availability = with(&[EXT_shader_invocation_reorder]);
const ANY: Formal = Formal::Anything;
const MORE: Formal = Formal::Rest;

pub(super) const ROWS: &[FunctionRow] = functions! {
    RAY_TRACING, TRACERS => {
        TraceRay: ONE, [SCENE, uint, uint, uint, uint, uint, vec3, float, vec3, float, int] -> void;
    }
    RAY_TRACING, RINT => { ReportIntersection: ONE, [float, uint] -> bool; }
    RAY_TRACING, CALLERS => { ExecuteCallable: ONE, [uint, int] -> void; }
    RAY_TRACING, AHIT => { IgnoreIntersection, TerminateRay: ONE, [] -> void; }
    REORDER, TRACERS => {
        HitObjectTraceRay: ONE, [HIT, SCENE, uint, uint, uint, uint, uint, vec3, float, vec3, float, int] -> void;
        HitObjectRecordFromQuery: ONE, [HIT, opaque(Opaque::RayQuery), uint, int] -> void;
        HitObjectRecordFromQuery: ONE, [HIT, opaque(Opaque::RayQuery), uint, int, uint] -> void;
        HitObjectRecordMiss: ONE, [HIT, uint, uint, vec3, float, vec3, float] -> void;
        HitObjectRecordEmpty: ONE, [HIT] -> void;
        HitObjectExecuteShader, HitObjectGetAttributes: ONE, [HIT, int] -> void;
        HitObjectSetRecordIndex: ONE, [HIT, uint] -> void;
        HitObjectIsEmpty, HitObjectIsHit, HitObjectIsMiss: ONE, [HIT] -> bool;
        HitObjectGetRayTMin, HitObjectGetRayTMax: ONE, [HIT] -> float;
        HitObjectGetRayFlags, HitObjectGetHitKind, HitObjectGetRecordIndex: ONE, [HIT] -> uint;
        HitObjectGetObjectRayOrigin, HitObjectGetObjectRayDirection, HitObjectGetWorldRayOrigin,
            HitObjectGetWorldRayDirection: ONE, [HIT] -> vec3;
        HitObjectGetObjectToWorld, HitObjectGetWorldToObject: ONE, [HIT] -> Formal::Exact(MAT4X3);
        HitObjectGetInstanceCustomIndex, HitObjectGetInstanceId, HitObjectGetGeometryIndex,
            HitObjectGetPrimitiveIndex: ONE, [HIT] -> int;
        HitObjectGetRecordHandle: ONE, [HIT] -> uvec2;
        HitObjectGetVertexPositions: ONE, [HIT, Formal::Array(VEC3, 3)] -> void;
    }
    REORDER, RGEN => {
        ReorderThread: ONE, [uint, uint] -> void;
        ReorderThread: ONE, [HIT] -> void;
        ReorderThread: ONE, [HIT, uint, uint] -> void;
        HitObjectReorderExecute: ONE, [HIT, int] -> void;
        HitObjectReorderExecute: ONE, [HIT, uint, uint, int] -> void;
        HitObjectTraceReorderExecute: ONE,
            [HIT, SCENE, uint, uint, uint, uint, uint, vec3, float, vec3, float, int] -> void;
        HitObjectTraceReorderExecute: ONE,
            [HIT, SCENE, uint, uint, uint, uint, uint, vec3, float, vec3, float, uint, uint, int] -> void;
    }

    MESHES, TASK => { EmitMeshTasks: ONE, [uint, uint, uint] -> void; }
    MESHES, MESH => { SetMeshOutputs: ONE, [uint, uint] -> void; }

    with(&[EXT_abort]), ALL => {
        Abort: ONE, [] -> void;
        Abort: ONE, [Formal::Exact(Type::String), MORE] -> void;
    }
    with(&[EXT_expect_assume]), ALL => {
        Assume: ONE, [bool] -> void;
        Expect: any(INTEGERS | B), [genType, genType] -> genType;
    }
    with(&[EXT_shader_tile_image]), F => {
        ColorAttachmentRead: ONE, [FLOATS_TILE] -> vec4;
        ColorAttachmentRead: ONE, [FLOATS_TILE, int] -> vec4;
        ColorAttachmentRead: ONE, [INTS_TILE] -> vec(Scalar::Int, 4);
        ColorAttachmentRead: ONE, [INTS_TILE, int] -> vec(Scalar::Int, 4);
        ColorAttachmentRead: ONE, [UINTS_TILE] -> uvec4;
        ColorAttachmentRead: ONE, [UINTS_TILE, int] -> uvec4;
        DepthAttachmentRead: ONE, [] -> float;
        DepthAttachmentRead: ONE, [int] -> float;
        StencilAttachmentRead: ONE, [] -> uint;
        StencilAttachmentRead: ONE, [int] -> uint;
    }

    with(&[EXT_bfloat16]), ALL => {
        Dot: vectors(only(BFloat16)), [genType, genType] -> scalar;
        SmallFloatBitsToInt: any(only(BFloat16)), [genType] -> gen_of(Int16);
        SmallFloatBitsToUint: any(only(BFloat16)), [genType] -> gen_of(Uint16);
        BitsToBFloat16 "intBitsToBFloat16EXT": any(I16), [genType] -> gen_of(BFloat16);
        BitsToBFloat16: any(U16), [genType] -> gen_of(BFloat16);
    }
    with(&[EXT_float_e5m2]), ALL => {
        SmallFloatBitsToInt "floate5m2BitsToIntEXT": any(only(E5m2)), [genType] -> gen_of(Int8);
        SmallFloatBitsToUint "floate5m2BitsToUintEXT": any(only(E5m2)), [genType] -> gen_of(Uint8);
        BitsToE5m2 "intBitsToFloate5m2EXT": any(I8), [genType] -> gen_of(E5m2);
        BitsToE5m2: any(U8), [genType] -> gen_of(E5m2);
    }
    with(&[EXT_float_e4m3]), ALL => {
        SmallFloatBitsToInt "floate4m3BitsToIntEXT": any(only(E4m3)), [genType] -> gen_of(Int8);
        SmallFloatBitsToUint "floate4m3BitsToUintEXT": any(only(E4m3)), [genType] -> gen_of(Uint8);
        BitsToE4m3 "intBitsToFloate4m3EXT": any(I8), [genType] -> gen_of(E4m3);
        BitsToE4m3: any(U8), [genType] -> gen_of(E4m3);
    }
    with(&[EXT_float_e5m2, EXT_float_e4m3]), ALL => { SaturatedConvert: ONE, [ANY, MORE] -> void; }
    with(&[EXT_float_ue8m0]), ALL => {
        SmallFloatBitsToInt "floatue8m0BitsToIntEXT": any(only(Ue8m0)), [genType] -> gen_of(Int8);
        SmallFloatBitsToUint "floatue8m0BitsToUintEXT": any(only(Ue8m0)), [genType] -> gen_of(Uint8);
        BitsToUe8m0 "intBitsToFloatue8m0EXT": any(I8), [genType] -> gen_of(Ue8m0);
        BitsToUe8m0: any(U8), [genType] -> gen_of(Ue8m0);
    }
    with(&[EXT_float_mxint8]), ALL => {
        SmallFloatBitsToInt "floatmxint8BitsToIntEXT": any(only(Mxint8)), [genType] -> gen_of(Int8);
        SmallFloatBitsToUint "floatmxint8BitsToUintEXT": any(only(Mxint8)), [genType] -> gen_of(Uint8);
        BitsToMxint8 "intBitsToFloatmxint8EXT": any(I8), [genType] -> gen_of(Mxint8);
        BitsToMxint8: any(U8), [genType] -> gen_of(Mxint8);
    }
    with(&[EXT_float_e2m1]), ALL => {
        PackSmallFloats: ONE, [vec(E2m1, 2)] -> vec(Uint8, 1);
        PackSmallFloats "packFloat4xfe2m1EXT": ONE, [vec(E2m1, 4)] -> vec(Uint16, 1);
        PackSmallFloats "packFloat8xfe2m1EXT": ONE, [long(E2m1, 8)] -> uint;
        PackSmallFloats "packFloat16xfe2m1EXT": ONE, [long(E2m1, 16)] -> uvec2;
        UnpackE2m1: ONE, [vec(Uint8, 1)] -> vec(E2m1, 2);
        UnpackE2m1 "unpackFloat4xfe2m1EXT": ONE, [vec(Uint16, 1)] -> vec(E2m1, 4);
        UnpackE2m1 "unpackFloat8xfe2m1EXT": ONE, [uint] -> long(E2m1, 8);
        UnpackE2m1 "unpackFloat16xfe2m1EXT": ONE, [uvec2] -> long(E2m1, 16);
        ExtractE2m1: any(U8), [genType, uint] -> gen_of(E2m1);
    }
    with(&[EXT_float_e3m2]), ALL => {
        PackSmallFloats "packFloat4xfe3m2EXT": ONE, [vec(E3m2, 4)] -> vec(Uint8, 3);
        PackSmallFloats "packFloat8xfe3m2EXT": ONE, [long(E3m2, 8)] -> vec(Uint16, 3);
        PackSmallFloats "packFloat16xfe3m2EXT": ONE, [long(E3m2, 16)] -> vec(Uint, 3);
        UnpackE3m2: ONE, [vec(Uint8, 3)] -> vec(E3m2, 4);
        UnpackE3m2 "unpackFloat8xfe3m2EXT": ONE, [vec(Uint16, 3)] -> long(E3m2, 8);
        UnpackE3m2 "unpackFloat16xfe3m2EXT": ONE, [vec(Uint, 3)] -> long(E3m2, 16);
        ExtractE3m2: any(U8), [genType, uint] -> gen_of(E3m2);
    }
    with(&[EXT_float_e2m3]), ALL => {
        PackSmallFloats "packFloat4xfe2m3EXT": ONE, [vec(E2m3, 4)] -> vec(Uint8, 3);
        PackSmallFloats "packFloat8xfe2m3EXT": ONE, [long(E2m3, 8)] -> vec(Uint16, 3);
        PackSmallFloats "packFloat16xfe2m3EXT": ONE, [long(E2m3, 16)] -> vec(Uint, 3);
        UnpackE2m3: ONE, [vec(Uint8, 3)] -> vec(E2m3, 4);
        UnpackE2m3 "unpackFloat8xfe2m3EXT": ONE, [vec(Uint16, 3)] -> long(E2m3, 8);
        UnpackE2m3 "unpackFloat16xfe2m3EXT": ONE, [vec(Uint, 3)] -> long(E2m3, 16);
        ExtractE2m3: any(U8), [genType, uint] -> gen_of(E2m3);
    }

    COOPERATIVE, ALL => { CoopMatLoad, CoopMatStore, CoopMatMulAdd: ONE, [ANY, MORE] -> void; }
    COOPERATIVE_NV, ALL => {
        CoopMatLoadTensor, CoopMatStoreTensor, CoopMatTranspose, CoopMatReduce, CoopMatPerElement,
            CreateTensorLayout, CreateTensorView, SetTensorLayoutBlockSize, SetTensorLayoutDimension,
            SetTensorLayoutStride, SliceTensorLayout, SetTensorLayoutClampValue, SetTensorViewDimensions,
            SetTensorViewStride, SetTensorViewClip: ONE, [ANY, MORE] -> void;
    }
    COOPERATIVE_EXT, ALL => {
        CoopMatTranspose "coopMatTransposeEXT", CoopMatReduce "coopMatReduceEXT",
            CoopMatPerElement "coopMatPerElementEXT", CoopMatGetCoordinate: ONE, [ANY, MORE] -> void;
    }
    with(&[EXT_spirv_intrinsics]), ALL => { Instruction, PureInstruction: ONE, [ANY, MORE] -> void; }
};
