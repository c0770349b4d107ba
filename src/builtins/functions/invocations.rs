//! Functions that see other invocations or the pipeline: derivatives, primitives, subgroups and rays.

use super::notation::*;

const QUERY: Formal = Formal::Exact(Type::Opaque(Opaque::RayQuery));
const SCENE: Formal = Formal::Exact(Type::Opaque(Opaque::AccelerationStructure));
const UINT64_T: Formal = Formal::Exact(UINT64);

const INTERPOLATION: Availability =
    since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
const VALUES: Domain = any(NUMBERS | B);

pub(super) const ROWS: &[FunctionRow] = functions! {
    since(110, 300).or(&[OES_standard_derivatives]), F => {
        DFdx, DFdy, Fwidth: any(F32 | F16), [genType] -> genType;
    }
    desktop(450).or(&[ARB_derivative_control]), F => {
        DFdxFine, DFdyFine, FwidthFine, DFdxCoarse, DFdyCoarse, FwidthCoarse:
            any(F32 | F16), [genType] -> genType;
    }
    with(&[KHR_compute_shader_derivatives]), GROUPS => {
        DFdx, DFdy, Fwidth, DFdxFine, DFdyFine, FwidthFine, DFdxCoarse, DFdyCoarse, FwidthCoarse:
            any(F32 | F16), [genType] -> genType;
    }
    INTERPOLATION, F => {
        InterpolateAtCentroid: any(F32 | F16), [genType] -> genType;
        InterpolateAtSample: any(F32 | F16), [genType, int] -> genType;
        InterpolateAtOffset: any(F32 | F16), [genType, gvec(2)] -> genType;
    }
    with(&[EXT_demote_to_helper_invocation]), F => { HelperInvocation: ONE, [] -> bool; }

    with(&[]), F => { SamplePosition: ONE, [int] -> vec2; }
    ALWAYS, G => { EmitVertex, EndPrimitive: ONE, [] -> void; }
    desktop(400).or(&[ARB_gpu_shader5]), G => { EmitStreamVertex, EndStreamPrimitive: ONE, [int] -> void; }

    with(&[EXT_nonuniform_qualifier]), ALL => { Nonuniform: ONE, [Formal::Anything] -> Formal::Anything; }
    with(&[EXT_debug_printf]), ALL => { DebugPrintf: ONE, [Formal::Exact(Type::String), Formal::Rest] -> void; }
    with(&[ARB_shader_clock]), ALL => {
        Clock: ONE, [] -> UINT64_T;
        Clock2x32: ONE, [] -> uvec2;
    }
    with(&[EXT_shader_realtime_clock]), ALL => {
        ClockRealtime: ONE, [] -> UINT64_T;
        ClockRealtime2x32: ONE, [] -> uvec2;
    }

    desktop(460), ALL => { AnyInvocation, AllInvocations, AllInvocationsEqual: ONE, [bool] -> bool; }
    with(&[ARB_shader_group_vote]), ALL => {
        AnyInvocation "anyInvocationARB", AllInvocations "allInvocationsARB",
        AllInvocationsEqual "allInvocationsEqualARB": ONE, [bool] -> bool;
    }
    with(&[ARB_shader_ballot]), ALL => {
        Ballot: ONE, [bool] -> UINT64_T;
        ReadInvocation: any(TEXELS), [genType, uint] -> genType;
        ReadFirstInvocation: any(TEXELS), [genType] -> genType;
    }

    with(&[KHR_shader_subgroup_basic]), ALL => {
        SubgroupBarrier, SubgroupMemoryBarrier, SubgroupMemoryBarrierBuffer, SubgroupMemoryBarrierImage:
            ONE, [] -> void;
        SubgroupElect: ONE, [] -> bool;
    }
    with(&[KHR_shader_subgroup_basic]), GROUPS => { SubgroupMemoryBarrierShared: ONE, [] -> void; }
    with(&[KHR_shader_subgroup_vote]), ALL => {
        SubgroupAll, SubgroupAny: ONE, [bool] -> bool;
        SubgroupAllEqual: VALUES, [genType] -> bool;
    }
    with(&[KHR_shader_subgroup_ballot]), ALL => {
        SubgroupBroadcast: VALUES, [genType, uint] -> genType;
        SubgroupBroadcastFirst: VALUES, [genType] -> genType;
        SubgroupBallot: ONE, [bool] -> uvec4;
        SubgroupInverseBallot: ONE, [uvec4] -> bool;
        SubgroupBallotBitExtract: ONE, [uvec4, uint] -> bool;
        SubgroupBallotBitCount, SubgroupBallotInclusiveBitCount, SubgroupBallotExclusiveBitCount,
        SubgroupBallotFindLSB, SubgroupBallotFindMSB: ONE, [uvec4] -> uint;
    }
    with(&[KHR_shader_subgroup_shuffle]), ALL => {
        SubgroupShuffle, SubgroupShuffleXor: VALUES, [genType, uint] -> genType;
    }
    with(&[KHR_shader_subgroup_shuffle_relative]), ALL => {
        SubgroupShuffleUp, SubgroupShuffleDown: VALUES, [genType, uint] -> genType;
    }
    with(&[KHR_shader_subgroup_rotate]), ALL => {
        SubgroupRotate: VALUES, [genType, uint] -> genType;
        SubgroupClusteredRotate: VALUES, [genType, uint, uint] -> genType;
    }
    with(&[KHR_shader_subgroup_arithmetic]), ALL => {
        SubgroupAdd, SubgroupMul, SubgroupMin, SubgroupMax, SubgroupInclusiveAdd, SubgroupInclusiveMul,
        SubgroupInclusiveMin, SubgroupInclusiveMax, SubgroupExclusiveAdd, SubgroupExclusiveMul,
        SubgroupExclusiveMin, SubgroupExclusiveMax: any(NUMBERS), [genType] -> genType;
        SubgroupAnd, SubgroupOr, SubgroupXor, SubgroupInclusiveAnd, SubgroupInclusiveOr, SubgroupInclusiveXor,
        SubgroupExclusiveAnd, SubgroupExclusiveOr, SubgroupExclusiveXor:
        any(INTEGERS | B), [genType] -> genType;
    }
    with(&[KHR_shader_subgroup_clustered]), ALL => {
        SubgroupClusteredAdd, SubgroupClusteredMul, SubgroupClusteredMin, SubgroupClusteredMax:
        any(NUMBERS), [genType, uint] -> genType;
        SubgroupClusteredAnd, SubgroupClusteredOr, SubgroupClusteredXor:
        any(INTEGERS | B), [genType, uint] -> genType;
    }
    with(&[KHR_shader_subgroup_quad]), ALL => {
        SubgroupQuadBroadcast: VALUES, [genType, uint] -> genType;
        SubgroupQuadSwapHorizontal, SubgroupQuadSwapVertical, SubgroupQuadSwapDiagonal:
        VALUES, [genType] -> genType;
    }
    with(&[EXT_shader_quad_control]), ALL => { SubgroupQuadAll, SubgroupQuadAny: ONE, [bool] -> bool; }

    RAY_QUERY, ALL => {
        RayQueryInitialize: ONE, [QUERY, SCENE, uint, uint, vec3, float, vec3, float] -> void;
        RayQueryTerminate, RayQueryConfirmIntersection: ONE, [QUERY] -> void;
        RayQueryGenerateIntersection: ONE, [QUERY, float] -> void;
        RayQueryProceed, RayQueryGetIntersectionCandidateAABBOpaque: ONE, [QUERY] -> bool;
        RayQueryGetRayTMin: ONE, [QUERY] -> float;
        RayQueryGetRayFlags: ONE, [QUERY] -> uint;
        RayQueryGetWorldRayOrigin, RayQueryGetWorldRayDirection: ONE, [QUERY] -> vec3;
        RayQueryGetIntersectionType, RayQueryGetIntersectionInstanceShaderBindingTableRecordOffset:
        ONE, [QUERY, bool] -> uint;
        RayQueryGetIntersectionT: ONE, [QUERY, bool] -> float;
        RayQueryGetIntersectionInstanceCustomIndex, RayQueryGetIntersectionInstanceId,
        RayQueryGetIntersectionGeometryIndex, RayQueryGetIntersectionPrimitiveIndex:
        ONE, [QUERY, bool] -> int;
        RayQueryGetIntersectionBarycentrics: ONE, [QUERY, bool] -> vec2;
        RayQueryGetIntersectionFrontFace: ONE, [QUERY, bool] -> bool;
        RayQueryGetIntersectionObjectRayDirection, RayQueryGetIntersectionObjectRayOrigin:
        ONE, [QUERY, bool] -> vec3;
        RayQueryGetIntersectionObjectToWorld, RayQueryGetIntersectionWorldToObject:
        ONE, [QUERY, bool] -> Formal::Exact(MAT4X3);
    }
    with(&[EXT_ray_tracing_position_fetch]), ALL => {
        RayQueryGetIntersectionTriangleVertexPositions: ONE, [QUERY, bool, Formal::Array(VEC3, 3)] -> void;
    }
};
