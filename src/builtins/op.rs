//! What built-in functions do, apart from how versions spell them.

use super::{Lookup, Role};
use crate::language::{Extension, Language};
use crate::types::{Class, Direction, Opaque, Precision, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct OpFlags: u8 {
        /// With constant arguments it is a constant expression.
        const FOLDS = 1;
        /// It must run even if its result is unused, and keep its order with other effects. Writing an
        /// `out` argument is not counted here: see [`Op::direction`].
        const SIDE_EFFECTS = 1 << 1;
        /// Its result depends on memory that can change while the shader runs.
        const READS_MEMORY = 1 << 2;
        /// It takes derivatives, in the fragment stage.
        const DERIVATIVES = 1 << 3;
        /// Its result depends on which invocations run it, so it cannot move across control flow.
        const CONVERGENT = 1 << 4;
        const READS_TEXTURE = 1 << 5;
        /// No pattern describes its arguments: `FunctionResolver` has a rule for it.
        const OWN_RULE = 1 << 6;
        /// It ends the invocation.
        const TERMINATES = 1 << 7;
    }
}

/// Where the precision of a result comes from.
#[derive(Clone, Copy)]
enum PrecisionRule {
    Widest,
    First,
    FirstTwo,
    Low,
    Medium,
    High,
    Unqualified,
}

macro_rules! ops {
    ($([$($flag:ident)|*] $rule:ident { $($op:ident $name:literal,)* })*) => {
        /// What a built-in function does, whatever a version calls it. Named by its newest spelling, in
        /// PascalCase and without a vendor suffix: `texture2DLod`, `textureCubeLodEXT` and `textureLod` are
        /// all `TextureLod`. The shadow lookups that return a `vec4` are `Shadow`, `ShadowProj` and so on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Op {
            $($($op,)*)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$op,)*)*];

            /// Its newest spelling.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Op::$op => $name,)*)*
                }
            }

            pub fn flags(self) -> OpFlags {
                match self {
                    $($(Op::$op)|* => const { OpFlags::empty()$(.union(OpFlags::$flag))* },)*
                }
            }

            fn precision_rule(self) -> PrecisionRule {
                match self {
                    $($(Op::$op)|* => PrecisionRule::$rule,)*
                }
            }
        }
    };
}

ops! {
    [FOLDS] Widest {
        Radians "radians", Degrees "degrees", Sin "sin", Cos "cos", Tan "tan", Asin "asin", Acos "acos",
        Atan "atan", Sinh "sinh", Cosh "cosh", Tanh "tanh", Asinh "asinh", Acosh "acosh", Atanh "atanh",
        Pow "pow", Exp "exp", Log "log", Exp2 "exp2", Log2 "log2", Sqrt "sqrt", Inversesqrt "inversesqrt",
        Abs "abs", Sign "sign", Floor "floor", Trunc "trunc", Round "round", RoundEven "roundEven",
        Ceil "ceil", Fract "fract", Mod "mod", Min "min", Max "max", Clamp "clamp", Mix "mix", Step "step",
        Smoothstep "smoothstep", Fma "fma", Length "length", Distance "distance", Dot "dot", Cross "cross",
        Normalize "normalize", Faceforward "faceforward", Reflect "reflect", Refract "refract",
        MatrixCompMult "matrixCompMult", OuterProduct "outerProduct", Transpose "transpose",
        Determinant "determinant", Inverse "inverse",
    }
    [FOLDS] Unqualified {
        Isnan "isnan", Isinf "isinf", LessThan "lessThan", LessThanEqual "lessThanEqual",
        GreaterThan "greaterThan", GreaterThanEqual "greaterThanEqual", Equal "equal", NotEqual "notEqual",
        Any "any", All "all", Not "not",
    }
    [FOLDS] High {
        FloatBitsToInt "floatBitsToInt", FloatBitsToUint "floatBitsToUint", IntBitsToFloat "intBitsToFloat",
        UintBitsToFloat "uintBitsToFloat", Ldexp "ldexp", BitfieldReverse "bitfieldReverse",
        PackUnorm2x16 "packUnorm2x16", PackSnorm2x16 "packSnorm2x16", PackUnorm4x8 "packUnorm4x8",
        PackSnorm4x8 "packSnorm4x8", PackHalf2x16 "packHalf2x16", UnpackUnorm2x16 "unpackUnorm2x16",
        UnpackSnorm2x16 "unpackSnorm2x16",
    }
    [FOLDS] Medium {
        UnpackUnorm4x8 "unpackUnorm4x8", UnpackSnorm4x8 "unpackSnorm4x8", UnpackHalf2x16 "unpackHalf2x16",
    }
    [FOLDS] Low {
        BitCount "bitCount", FindLSB "findLSB", FindMSB "findMSB",
    }
    [FOLDS] First {
        BitfieldExtract "bitfieldExtract",
    }
    [FOLDS] FirstTwo {
        BitfieldInsert "bitfieldInsert",
    }
    [FOLDS] Unqualified {
        PackDouble2x32 "packDouble2x32", UnpackDouble2x32 "unpackDouble2x32",
        DoubleBitsToInt64 "doubleBitsToInt64", DoubleBitsToUint64 "doubleBitsToUint64",
        Int64BitsToDouble "int64BitsToDouble", Uint64BitsToDouble "uint64BitsToDouble",
        Float16BitsToInt16 "float16BitsToInt16", Float16BitsToUint16 "float16BitsToUint16",
        Int16BitsToFloat16 "int16BitsToFloat16", Uint16BitsToFloat16 "uint16BitsToFloat16",
        PackInt2x32 "packInt2x32", PackUint2x32 "packUint2x32", UnpackInt2x32 "unpackInt2x32",
        UnpackUint2x32 "unpackUint2x32", PackFloat2x16 "packFloat2x16", UnpackFloat2x16 "unpackFloat2x16",
        PackInt2x16 "packInt2x16", PackUint2x16 "packUint2x16", PackInt4x16 "packInt4x16",
        PackUint4x16 "packUint4x16", UnpackInt2x16 "unpackInt2x16", UnpackUint2x16 "unpackUint2x16",
        UnpackInt4x16 "unpackInt4x16", UnpackUint4x16 "unpackUint4x16", Pack16 "pack16", Pack32 "pack32",
        Pack64 "pack64", Unpack8 "unpack8", Unpack16 "unpack16", Unpack32 "unpack32",
    }
    [] First {
        Modf "modf",
    }
    [] High {
        Frexp "frexp", UaddCarry "uaddCarry", UsubBorrow "usubBorrow", UmulExtended "umulExtended",
        ImulExtended "imulExtended", IntegerDot "dotEXT", DotAccSat "dotAccSatEXT",
        DotPacked4x8 "dotPacked4x8EXT", DotPacked4x8AccSat "dotPacked4x8AccSatEXT",
    }
    [] Widest {
        Ftransform "ftransform", Noise1 "noise1", Noise2 "noise2", Noise3 "noise3", Noise4 "noise4",
    }
    [FOLDS | DERIVATIVES] First {
        DFdx "dFdx", DFdy "dFdy", Fwidth "fwidth", DFdxFine "dFdxFine", DFdyFine "dFdyFine",
        FwidthFine "fwidthFine", DFdxCoarse "dFdxCoarse", DFdyCoarse "dFdyCoarse",
        FwidthCoarse "fwidthCoarse",
    }
    [] First {
        InterpolateAtCentroid "interpolateAtCentroid", InterpolateAtSample "interpolateAtSample",
        InterpolateAtOffset "interpolateAtOffset",
    }
    [READS_TEXTURE | DERIVATIVES] First {
        Texture "texture", TextureProj "textureProj", TextureOffset "textureOffset",
        TextureProjOffset "textureProjOffset", Shadow "shadow2D", ShadowProj "shadow2DProj",
        ShadowOffset "shadow2DOffset", ShadowProjOffset "shadow2DProjOffset", TextureClamp "textureClampARB",
        TextureOffsetClamp "textureOffsetClampARB",
    }
    [READS_TEXTURE] First {
        TextureLod "textureLod", TextureProjLod "textureProjLod", TextureLodOffset "textureLodOffset",
        TextureProjLodOffset "textureProjLodOffset", TextureGrad "textureGrad",
        TextureProjGrad "textureProjGrad", TextureGradOffset "textureGradOffset",
        TextureProjGradOffset "textureProjGradOffset", TexelFetch "texelFetch",
        TexelFetchOffset "texelFetchOffset", TextureGather "textureGather",
        TextureGatherOffset "textureGatherOffset", TextureGatherOffsets "textureGatherOffsets",
        ShadowLod "shadow2DLod", ShadowProjLod "shadow2DProjLod", ShadowLodOffset "shadow2DLodOffset",
        ShadowProjLodOffset "shadow2DProjLodOffset", ShadowGrad "shadow2DGradARB",
        ShadowProjGrad "shadow2DProjGradARB", ShadowGradOffset "shadow2DGradOffset",
        ShadowProjGradOffset "shadow2DProjGradOffset", TextureGradClamp "textureGradClampARB",
        TextureGradOffsetClamp "textureGradOffsetClampARB", SubpassLoad "subpassLoad",
    }
    [READS_TEXTURE | DERIVATIVES] High {
        SparseTexture "sparseTextureARB", SparseTextureOffset "sparseTextureOffsetARB",
        SparseTextureClamp "sparseTextureClampARB", SparseTextureOffsetClamp "sparseTextureOffsetClampARB",
    }
    [READS_TEXTURE] High {
        SparseTextureLod "sparseTextureLodARB", SparseTextureLodOffset "sparseTextureLodOffsetARB",
        SparseTextureGrad "sparseTextureGradARB", SparseTextureGradOffset "sparseTextureGradOffsetARB",
        SparseTextureGradClamp "sparseTextureGradClampARB",
        SparseTextureGradOffsetClamp "sparseTextureGradOffsetClampARB",
        SparseTexelFetch "sparseTexelFetchARB", SparseTexelFetchOffset "sparseTexelFetchOffsetARB",
        SparseTextureGather "sparseTextureGatherARB",
        SparseTextureGatherOffset "sparseTextureGatherOffsetARB",
        SparseTextureGatherOffsets "sparseTextureGatherOffsetsARB",
    }
    [] Unqualified {
        // No source can call it: it is what lowering makes of the variable.
        SamplePosition "gl_SamplePosition",
        SparseTexelsResident "sparseTexelsResidentARB",
    }
    [] High {
        TextureSize "textureSize", TextureQueryLevels "textureQueryLevels", TextureSamples "textureSamples",
        ImageSize "imageSize", ImageSamples "imageSamples",
    }
    [DERIVATIVES] High {
        TextureQueryLod "textureQueryLod",
    }
    [READS_MEMORY] First {
        ImageLoad "imageLoad",
    }
    [READS_MEMORY] High {
        SparseImageLoad "sparseImageLoadARB", AtomicCounter "atomicCounter",
    }
    [SIDE_EFFECTS] Unqualified {
        ImageStore "imageStore",
    }
    [SIDE_EFFECTS | READS_MEMORY] High {
        AtomicAdd "atomicAdd", AtomicMin "atomicMin", AtomicMax "atomicMax", AtomicAnd "atomicAnd",
        AtomicOr "atomicOr", AtomicXor "atomicXor", AtomicExchange "atomicExchange",
        AtomicCompSwap "atomicCompSwap", AtomicLoad "atomicLoad", AtomicStore "atomicStore",
        ImageAtomicAdd "imageAtomicAdd", ImageAtomicMin "imageAtomicMin", ImageAtomicMax "imageAtomicMax",
        ImageAtomicAnd "imageAtomicAnd", ImageAtomicOr "imageAtomicOr", ImageAtomicXor "imageAtomicXor",
        ImageAtomicExchange "imageAtomicExchange", ImageAtomicCompSwap "imageAtomicCompSwap",
        ImageAtomicLoad "imageAtomicLoad", ImageAtomicStore "imageAtomicStore",
        AtomicCounterIncrement "atomicCounterIncrement", AtomicCounterDecrement "atomicCounterDecrement",
        AtomicCounterSubtract "atomicCounterSubtract", AtomicCounterAdd "atomicCounterAdd",
        AtomicCounterMin "atomicCounterMin", AtomicCounterMax "atomicCounterMax",
        AtomicCounterAnd "atomicCounterAnd", AtomicCounterOr "atomicCounterOr",
        AtomicCounterXor "atomicCounterXor", AtomicCounterExchange "atomicCounterExchange",
        AtomicCounterCompSwap "atomicCounterCompSwap",
    }
    [SIDE_EFFECTS | READS_MEMORY] Unqualified {
        EmitVertex "EmitVertex", EndPrimitive "EndPrimitive", EmitStreamVertex "EmitStreamVertex",
        EndStreamPrimitive "EndStreamPrimitive", MemoryBarrier "memoryBarrier",
        MemoryBarrierAtomicCounter "memoryBarrierAtomicCounter", MemoryBarrierBuffer "memoryBarrierBuffer",
        MemoryBarrierShared "memoryBarrierShared", MemoryBarrierImage "memoryBarrierImage",
        GroupMemoryBarrier "groupMemoryBarrier", SubgroupMemoryBarrier "subgroupMemoryBarrier",
        SubgroupMemoryBarrierBuffer "subgroupMemoryBarrierBuffer",
        SubgroupMemoryBarrierShared "subgroupMemoryBarrierShared",
        SubgroupMemoryBarrierImage "subgroupMemoryBarrierImage",
    }
    [SIDE_EFFECTS | READS_MEMORY | CONVERGENT] Unqualified {
        Barrier "barrier", ControlBarrier "controlBarrier", ControlBarrierArrive "controlBarrierArrive",
        ControlBarrierWait "controlBarrierWait", SubgroupBarrier "subgroupBarrier",
        BeginInvocationInterlock "beginInvocationInterlockARB",
        EndInvocationInterlock "endInvocationInterlockARB",
    }
    [SIDE_EFFECTS] High {
        Clock "clockARB", Clock2x32 "clock2x32ARB", ClockRealtime "clockRealtimeEXT",
        ClockRealtime2x32 "clockRealtime2x32EXT",
    }
    [SIDE_EFFECTS] Unqualified {
        DebugPrintf "debugPrintfEXT",
    }
    [READS_MEMORY | CONVERGENT] Unqualified {
        HelperInvocation "helperInvocationEXT",
    }
    [CONVERGENT] Unqualified {
        AnyInvocation "anyInvocation", AllInvocations "allInvocations",
        AllInvocationsEqual "allInvocationsEqual", SubgroupElect "subgroupElect", SubgroupAll "subgroupAll",
        SubgroupAny "subgroupAny", SubgroupAllEqual "subgroupAllEqual",
        SubgroupInverseBallot "subgroupInverseBallot", SubgroupBallotBitExtract "subgroupBallotBitExtract",
        SubgroupQuadAll "subgroupQuadAll", SubgroupQuadAny "subgroupQuadAny",
    }
    [CONVERGENT] High {
        Ballot "ballotARB", SubgroupBallot "subgroupBallot", SubgroupBallotBitCount "subgroupBallotBitCount",
        SubgroupBallotInclusiveBitCount "subgroupBallotInclusiveBitCount",
        SubgroupBallotExclusiveBitCount "subgroupBallotExclusiveBitCount",
        SubgroupBallotFindLSB "subgroupBallotFindLSB", SubgroupBallotFindMSB "subgroupBallotFindMSB",
    }
    [CONVERGENT] First {
        ReadInvocation "readInvocationARB", ReadFirstInvocation "readFirstInvocationARB",
        SubgroupBroadcast "subgroupBroadcast", SubgroupBroadcastFirst "subgroupBroadcastFirst",
        SubgroupShuffle "subgroupShuffle", SubgroupShuffleXor "subgroupShuffleXor",
        SubgroupShuffleUp "subgroupShuffleUp", SubgroupShuffleDown "subgroupShuffleDown",
        SubgroupRotate "subgroupRotate", SubgroupClusteredRotate "subgroupClusteredRotate",
        SubgroupQuadBroadcast "subgroupQuadBroadcast",
        SubgroupQuadSwapHorizontal "subgroupQuadSwapHorizontal",
        SubgroupQuadSwapVertical "subgroupQuadSwapVertical",
        SubgroupQuadSwapDiagonal "subgroupQuadSwapDiagonal", SubgroupAdd "subgroupAdd",
        SubgroupMul "subgroupMul", SubgroupMin "subgroupMin", SubgroupMax "subgroupMax",
        SubgroupAnd "subgroupAnd", SubgroupOr "subgroupOr", SubgroupXor "subgroupXor",
        SubgroupInclusiveAdd "subgroupInclusiveAdd", SubgroupInclusiveMul "subgroupInclusiveMul",
        SubgroupInclusiveMin "subgroupInclusiveMin", SubgroupInclusiveMax "subgroupInclusiveMax",
        SubgroupInclusiveAnd "subgroupInclusiveAnd", SubgroupInclusiveOr "subgroupInclusiveOr",
        SubgroupInclusiveXor "subgroupInclusiveXor", SubgroupExclusiveAdd "subgroupExclusiveAdd",
        SubgroupExclusiveMul "subgroupExclusiveMul", SubgroupExclusiveMin "subgroupExclusiveMin",
        SubgroupExclusiveMax "subgroupExclusiveMax", SubgroupExclusiveAnd "subgroupExclusiveAnd",
        SubgroupExclusiveOr "subgroupExclusiveOr", SubgroupExclusiveXor "subgroupExclusiveXor",
        SubgroupClusteredAdd "subgroupClusteredAdd", SubgroupClusteredMul "subgroupClusteredMul",
        SubgroupClusteredMin "subgroupClusteredMin", SubgroupClusteredMax "subgroupClusteredMax",
        SubgroupClusteredAnd "subgroupClusteredAnd", SubgroupClusteredOr "subgroupClusteredOr",
        SubgroupClusteredXor "subgroupClusteredXor",
    }
    [] First {
        Nonuniform "nonuniformEXT",
    }
    [SIDE_EFFECTS | READS_MEMORY] Unqualified {
        RayQueryInitialize "rayQueryInitializeEXT", RayQueryProceed "rayQueryProceedEXT",
        RayQueryTerminate "rayQueryTerminateEXT",
        RayQueryGenerateIntersection "rayQueryGenerateIntersectionEXT",
        RayQueryConfirmIntersection "rayQueryConfirmIntersectionEXT",
    }
    [READS_MEMORY] Unqualified {
        RayQueryGetRayTMin "rayQueryGetRayTMinEXT", RayQueryGetRayFlags "rayQueryGetRayFlagsEXT",
        RayQueryGetWorldRayOrigin "rayQueryGetWorldRayOriginEXT",
        RayQueryGetWorldRayDirection "rayQueryGetWorldRayDirectionEXT",
        RayQueryGetIntersectionType "rayQueryGetIntersectionTypeEXT",
        RayQueryGetIntersectionT "rayQueryGetIntersectionTEXT",
        RayQueryGetIntersectionInstanceCustomIndex "rayQueryGetIntersectionInstanceCustomIndexEXT",
        RayQueryGetIntersectionInstanceId "rayQueryGetIntersectionInstanceIdEXT",
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffset
            "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT",
        RayQueryGetIntersectionGeometryIndex "rayQueryGetIntersectionGeometryIndexEXT",
        RayQueryGetIntersectionPrimitiveIndex "rayQueryGetIntersectionPrimitiveIndexEXT",
        RayQueryGetIntersectionBarycentrics "rayQueryGetIntersectionBarycentricsEXT",
        RayQueryGetIntersectionFrontFace "rayQueryGetIntersectionFrontFaceEXT",
        RayQueryGetIntersectionCandidateAABBOpaque "rayQueryGetIntersectionCandidateAABBOpaqueEXT",
        RayQueryGetIntersectionObjectRayDirection "rayQueryGetIntersectionObjectRayDirectionEXT",
        RayQueryGetIntersectionObjectRayOrigin "rayQueryGetIntersectionObjectRayOriginEXT",
        RayQueryGetIntersectionObjectToWorld "rayQueryGetIntersectionObjectToWorldEXT",
        RayQueryGetIntersectionWorldToObject "rayQueryGetIntersectionWorldToObjectEXT",
        RayQueryGetIntersectionTriangleVertexPositions "rayQueryGetIntersectionTriangleVertexPositionsEXT",
    }

    // From here on, only Vulkan has them.
    [SIDE_EFFECTS | READS_MEMORY] Unqualified {
        TraceRay "traceRayEXT", ReportIntersection "reportIntersectionEXT", ExecuteCallable "executeCallableEXT",
        HitObjectTraceRay "hitObjectTraceRayEXT", HitObjectRecordFromQuery "hitObjectRecordFromQueryEXT",
        HitObjectRecordMiss "hitObjectRecordMissEXT", HitObjectRecordEmpty "hitObjectRecordEmptyEXT",
        HitObjectExecuteShader "hitObjectExecuteShaderEXT", HitObjectGetAttributes "hitObjectGetAttributesEXT",
        HitObjectSetRecordIndex "hitObjectSetShaderBindingTableRecordIndexEXT",
        HitObjectReorderExecute "hitObjectReorderExecuteEXT",
        HitObjectTraceReorderExecute "hitObjectTraceReorderExecuteEXT", ReorderThread "reorderThreadEXT",
    }
    [READS_MEMORY] Unqualified {
        HitObjectIsEmpty "hitObjectIsEmptyEXT", HitObjectIsHit "hitObjectIsHitEXT",
        HitObjectIsMiss "hitObjectIsMissEXT", HitObjectGetRayTMin "hitObjectGetRayTMinEXT",
        HitObjectGetRayTMax "hitObjectGetRayTMaxEXT", HitObjectGetRayFlags "hitObjectGetRayFlagsEXT",
        HitObjectGetObjectRayOrigin "hitObjectGetObjectRayOriginEXT",
        HitObjectGetObjectRayDirection "hitObjectGetObjectRayDirectionEXT",
        HitObjectGetWorldRayOrigin "hitObjectGetWorldRayOriginEXT",
        HitObjectGetWorldRayDirection "hitObjectGetWorldRayDirectionEXT",
        HitObjectGetObjectToWorld "hitObjectGetObjectToWorldEXT",
        HitObjectGetWorldToObject "hitObjectGetWorldToObjectEXT",
        HitObjectGetInstanceCustomIndex "hitObjectGetInstanceCustomIndexEXT",
        HitObjectGetInstanceId "hitObjectGetInstanceIdEXT", HitObjectGetGeometryIndex "hitObjectGetGeometryIndexEXT",
        HitObjectGetPrimitiveIndex "hitObjectGetPrimitiveIndexEXT", HitObjectGetHitKind "hitObjectGetHitKindEXT",
        HitObjectGetRecordIndex "hitObjectGetShaderBindingTableRecordIndexEXT",
        HitObjectGetRecordHandle "hitObjectGetShaderRecordBufferHandleEXT",
        HitObjectGetVertexPositions "hitObjectGetIntersectionTriangleVertexPositionsEXT",
    }
    [SIDE_EFFECTS | READS_MEMORY | TERMINATES] Unqualified {
        // These two are statements in the source.
        IgnoreIntersection "ignoreIntersectionEXT", TerminateRay "terminateRayEXT",
    }
    [SIDE_EFFECTS | READS_MEMORY | CONVERGENT | TERMINATES] Unqualified { EmitMeshTasks "EmitMeshTasksEXT", }
    [SIDE_EFFECTS | READS_MEMORY | CONVERGENT] Unqualified { SetMeshOutputs "SetMeshOutputsEXT", }
    [SIDE_EFFECTS | READS_MEMORY | TERMINATES] Unqualified { Abort "abortEXT", }
    [SIDE_EFFECTS] Unqualified { Assume "assumeEXT", }
    [] First { Expect "expectEXT", }
    [READS_MEMORY] High {
        ColorAttachmentRead "colorAttachmentReadEXT", DepthAttachmentRead "depthAttachmentReadEXT",
        StencilAttachmentRead "stencilAttachmentReadEXT",
    }
    [] Unqualified {
        // Each has a name for each pair of types.
        SmallFloatBitsToInt "bfloat16BitsToIntEXT", SmallFloatBitsToUint "bfloat16BitsToUintEXT",
        BitsToBFloat16 "uintBitsToBFloat16EXT", BitsToE5m2 "uintBitsToFloate5m2EXT",
        BitsToE4m3 "uintBitsToFloate4m3EXT", BitsToUe8m0 "uintBitsToFloatue8m0EXT",
        BitsToMxint8 "uintBitsToFloatmxint8EXT", PackSmallFloats "packFloat2xfe2m1EXT",
        UnpackE2m1 "unpackFloat2xfe2m1EXT", UnpackE3m2 "unpackFloat4xfe3m2EXT", UnpackE2m3 "unpackFloat4xfe2m3EXT",
        ExtractE2m1 "bitcastExtractfe2m1EXT", ExtractE3m2 "bitcastExtractfe3m2EXT",
        ExtractE2m3 "bitcastExtractfe2m3EXT",
    }
    [OWN_RULE] Unqualified {
        SaturatedConvert "saturatedConvertEXT", CoopMatGetCoordinate "coopMatGetCoordinateEXT",
        CreateTensorLayout "createTensorLayoutNV", CreateTensorView "createTensorViewNV",
        SetTensorLayoutBlockSize "setTensorLayoutBlockSizeNV", SetTensorLayoutDimension "setTensorLayoutDimensionNV",
        SetTensorLayoutStride "setTensorLayoutStrideNV", SliceTensorLayout "sliceTensorLayoutNV",
        SetTensorLayoutClampValue "setTensorLayoutClampValueNV", SetTensorViewDimensions "setTensorViewDimensionsNV",
        SetTensorViewStride "setTensorViewStrideNV", SetTensorViewClip "setTensorViewClipNV",
    }
    [OWN_RULE | CONVERGENT] Unqualified {
        CoopMatMulAdd "coopMatMulAdd", CoopMatTranspose "coopMatTransposeNV", CoopMatReduce "coopMatReduceNV",
        CoopMatPerElement "coopMatPerElementNV",
    }
    [OWN_RULE | CONVERGENT | READS_MEMORY] Unqualified {
        CoopMatLoad "coopMatLoad", CoopMatLoadTensor "coopMatLoadTensorNV",
    }
    [OWN_RULE | CONVERGENT | READS_MEMORY | SIDE_EFFECTS] Unqualified {
        CoopMatStore "coopMatStore", CoopMatStoreTensor "coopMatStoreTensorNV",
        // A call of a `spirv_instruction`: see `Ast::instruction_of`.
        Instruction "spirv_instruction",
    }
    [OWN_RULE] Unqualified { PureInstruction "spirv_instruction", }
}

impl Op {
    fn is_between(self, first: Op, last: Op) -> bool {
        (first as u16..=last as u16).contains(&(self as u16))
    }

    /// `atomicAdd` and its like, which work on buffer or shared memory.
    pub fn is_memory_atomic(self) -> bool {
        self.is_between(Op::AtomicAdd, Op::AtomicStore)
    }

    pub fn is_image_atomic(self) -> bool {
        self.is_between(Op::ImageAtomicAdd, Op::ImageAtomicStore)
    }

    /// For an atomic on memory or on an image: its place from `Add` to `Store`, and how many values it takes.
    pub fn atomic_form(self) -> (usize, usize) {
        let number =
            self as usize - if self.is_image_atomic() { Op::ImageAtomicAdd } else { Op::AtomicAdd } as usize;
        (number, [1, 1, 1, 1, 1, 1, 1, 2, 0, 1][number])
    }

    /// Whether it gives the same bits another type, as `floatBitsToInt` and `packDouble2x32` do.
    pub fn is_bit_cast(self) -> bool {
        self.is_between(Op::FloatBitsToInt, Op::UintBitsToFloat)
            || self.is_between(Op::PackDouble2x32, Op::Unpack32)
    }

    /// Whether it passes values of any type within a subgroup.
    pub fn is_subgroup(self) -> bool {
        self == Op::SubgroupAllEqual || self.is_between(Op::SubgroupBroadcast, Op::SubgroupClusteredXor)
    }

    pub fn is_ray_query(self) -> bool {
        self.is_between(Op::RayQueryInitialize, Op::RayQueryGetIntersectionTriangleVertexPositions)
    }

    pub fn is_vulkan_only(self) -> bool {
        self as u16 >= Op::TraceRay as u16
    }

    /// Whether it gives the bits of small floats another type, or the other way round.
    pub fn is_small_float_cast(self) -> bool {
        self.is_between(Op::SmallFloatBitsToInt, Op::UnpackE2m3)
    }

    /// Whether argument 1 is the array in memory that a cooperative matrix is moved from or to.
    pub fn moves_matrix(self) -> bool {
        self.is_between(Op::CoopMatLoad, Op::CoopMatStoreTensor)
    }

    /// Which of `count` arguments names a variable by its location, and that variable's class.
    pub fn located_argument(self, count: usize) -> Option<(usize, Class)> {
        let class = match self {
            Op::HitObjectRecordFromQuery => return Some((3, Class::HitObjectAttribute)),
            Op::HitObjectGetAttributes => Class::HitObjectAttribute,
            Op::ExecuteCallable => Class::CallableData,
            Op::TraceRay
            | Op::HitObjectTraceRay
            | Op::HitObjectExecuteShader
            | Op::HitObjectReorderExecute
            | Op::HitObjectTraceReorderExecute => Class::RayPayload,
            _ => return None,
        };
        Some((count - 1, class))
    }

    /// The direction of argument `index` in a call with `count` arguments, of which the first is a `first`.
    pub fn direction(self, index: usize, count: usize, first: Type) -> Direction {
        let is_out = match self {
            Op::Modf | Op::Frexp => index == 1,
            Op::UaddCarry | Op::UsubBorrow | Op::UmulExtended | Op::ImulExtended => index >= 2,
            Op::SparseImageLoad
            | Op::RayQueryGetIntersectionTriangleVertexPositions
            | Op::HitObjectGetVertexPositions => index + 1 == count,
            Op::CoopMatLoadTensor if index == 0 => return Direction::InOut,
            Op::CoopMatStore | Op::CoopMatStoreTensor => index == 1,
            Op::SaturatedConvert
            | Op::CoopMatLoad
            | Op::CoopMatTranspose
            | Op::CoopMatReduce
            | Op::CoopMatPerElement => index == 0,
            Op::AtomicLoad => false,
            Op::AtomicStore => index == 0,
            _ if self.is_memory_atomic() && index == 0 => return Direction::InOut,
            _ if self.is_between(Op::SparseTexture, Op::SparseTextureGatherOffsets) => {
                self.role(index, first) == Some(Role::Texel)
            }
            _ => false,
        };
        if is_out { Direction::Out } else { Direction::In }
    }

    /// What argument `index` of a texture lookup through a `first` is for.
    pub fn role(self, index: usize, first: Type) -> Option<Role> {
        let Type::Opaque(Opaque::Sampler(image) | Opaque::Texture(image)) = first else { return None };
        self.lookup()?.roles(image).get(index).copied()
    }

    /// Whether argument `index` must stay the variable that it names, as for atomics and `interpolateAt*`.
    pub fn needs_variable(self, index: usize) -> bool {
        if self.is_vulkan_only() {
            let takes_all = matches!(self, Op::CreateTensorLayout | Op::CreateTensorView);
            return takes_all || self >= Op::Instruction || self.moves_matrix() && index == 1;
        }
        index == 0
            && (self.is_memory_atomic()
                || self.is_ray_query()
                || self.is_between(Op::InterpolateAtCentroid, Op::InterpolateAtOffset))
    }

    /// Whether argument `index` must be a constant expression in `language`, as a texel offset must.
    pub fn needs_constant(self, index: usize, arguments: &[Type], language: &Language) -> bool {
        use Extension::*;
        let enabled = |any: &[Extension]| any.iter().any(|one| language.extensions.contains(*one));
        // The scope, storage and semantics of `GL_KHR_memory_scope_semantics` close the list.
        let from_end = arguments.len().saturating_sub(index);
        let scoped = |plain: usize, added: usize| arguments.len() == plain + added && from_end <= added;
        let multisampled =
            matches!(arguments.first(), Some(Type::Opaque(Opaque::Image(image))) if image.multisampled);
        let place = if self.is_image_atomic() { 2 + usize::from(multisampled) } else { 1 };
        match self {
            Op::EmitStreamVertex | Op::EndStreamPrimitive | Op::MemoryBarrier => true,
            Op::ControlBarrier | Op::ControlBarrierArrive | Op::ControlBarrierWait => true,
            Op::SubgroupClusteredRotate | Op::CoopMatReduce => index == 2,
            Op::CoopMatLoad | Op::CoopMatStore => index == 4,
            Op::CoopMatMulAdd => index == 3,
            _ if self.is_vulkan_only() => {
                self.located_argument(arguments.len()).is_some_and(|it| it.0 == index)
            }
            Op::AtomicLoad | Op::ImageAtomicLoad => scoped(place, 3),
            Op::AtomicCompSwap | Op::ImageAtomicCompSwap => scoped(place + 2, 5),
            _ if self.is_memory_atomic() || self.is_image_atomic() => scoped(place + 1, 3),
            _ if self.is_between(Op::SubgroupClusteredAdd, Op::SubgroupClusteredXor) => index == 1,
            _ if self.is_ray_query() => {
                index == 1 && !matches!(self, Op::RayQueryInitialize | Op::RayQueryGenerateIntersection)
            }
            _ => match arguments.first().and_then(|first| self.role(index, *first)) {
                Some(Role::Offsets | Role::Component) => true,
                Some(Role::Offset) if self.lookup().is_some_and(|lookup| lookup.contains(Lookup::GATHER)) => {
                    language.version.number < if language.is_es() { 320 } else { 400 }
                        && !enabled(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5])
                }
                Some(Role::Offset) => !enabled(&[EXT_texture_offset_non_const]),
                _ => false,
            },
        }
    }

    /// The precision of a call's result, from those of its arguments.
    pub fn result_precision(self, arguments: &[Option<Precision>]) -> Option<Precision> {
        let widest = |count: usize| arguments.iter().take(count).copied().max().flatten();
        match self.precision_rule() {
            PrecisionRule::Widest => widest(arguments.len()),
            PrecisionRule::First => widest(1),
            PrecisionRule::FirstTwo => widest(2),
            PrecisionRule::Low => Some(Precision::Low),
            PrecisionRule::Medium => Some(Precision::Medium),
            PrecisionRule::High => Some(Precision::High),
            PrecisionRule::Unqualified => None,
        }
    }
}
