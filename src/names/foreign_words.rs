//! The words that WGSL, HLSL and MSL keep for themselves, with the built-in functions that their writers call.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::interface::registers::BUFFER_SIZES;
use crate::target::Target;

const EVERYWHERE: &str = "main abs acos acosh all any asin asinh atan atan2 atanh auto bool break case catch ceil clamp class const
    const_cast continue cos cosh cross default delete determinant discard distance do dot dynamic_cast else enum exp exp2 explicit
    export extern false floor fma for friend fwidth goto if inline ldexp length log log2 max min mutable namespace new normalize
    operator pow protected public reflect refract register reinterpret_cast return round select sign sin sinh sizeof smoothstep
    sqrt static static_cast step struct switch tan tanh template this throw transpose true trunc try typedef typename union using
    virtual volatile while sampler array";

const WGSL: &str = "alias const_assert continuing diagnostic enable fn let loop override requires var NULL Self abstract active
    alignas alignof as asm asm_fragment async attribute await become binding_array cast co_await co_return co_yield coherent
    column_major common compile compile_fragment concept consteval constexpr constinit crate debugger decltype demote
    demote_to_helper extends external fallthrough filter final finally from fxgroup get groupshared highp impl implements import
    instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut nil noexcept noinline
    nointerpolation non_coherent noncoherent noperspective null nullptr of package packoffset partition pass patch pixelfragment
    precise precision premerge priv pub readonly ref regardless require resource restrict self set shared smooth snorm
    static_assert std subroutine super target thread_local trait type typeid typeof unless unorm unsafe unsized use varying wgsl
    where with writeonly yield f16 f32 f64 i32 i64 u32 u64 atomic ptr function private workgroup uniform storage read write
    read_write sampler_comparison bitcast arrayLength countOneBits degrees radians extractBits insertBits faceForward
    firstLeadingBit firstTrailingBit fract inverseSqrt mix reverseBits dpdx dpdy dpdxFine dpdyFine dpdxCoarse dpdyCoarse
    pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm unpack2x16float unpack2x16snorm unpack2x16unorm
    unpack4x8snorm unpack4x8unorm storageBarrier textureBarrier workgroupBarrier workgroupUniformLoad textureDimensions
    textureGather textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples textureSample
    textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore atomicAdd
    atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor subgroupAdd
    subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd
    subgroupExclusiveMul subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle
    subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor quadBroadcast quadSwapDiagonal quadSwapX quadSwapY
    texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d texture_depth_2d
    texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_storage_1d texture_storage_2d
    texture_storage_2d_array texture_storage_3d r32float r32sint r32uint rgba8unorm rgba16float rgba32float";

const HLSL: &str = "asm asm_fragment cbuffer centroid char column_major compile compile_fragment fxgroup globallycoherent
    groupshared in inout indices interface line lineadj linear long matrix nointerpolation noperspective NULL out packoffset pass
    payload pixelfragment point precise primitives private row_major sample shared short signed snorm stateblock stateblock_state
    string tbuffer technique technique10 technique11 texture triangle triangleadj uniform unorm unsigned vector vertexfragment
    vertices void center sampler_state sampler1D sampler2D sampler3D samplerCUBE texture1D texture2D texture3D textureCUBE Pass
    Technique Texture Sampler Matrix Vector String BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer
    DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch LineStream OutputPatch PixelShader
    PointStream RasterizerState RayDesc RayQuery RenderTargetView RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D
    RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture3D SamplerComparisonState SamplerState StructuredBuffer Texture1D
    Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer TextureCube TextureCubeArray
    TriangleStream VertexShader pixelshader vertexshader asdouble asfloat asfloat16 asint asint16 asuint asuint16 countbits ddx
    ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees f16tof32 f32tof16 faceforward firstbithigh firstbitlow frac lerp mad mul
    radians reversebits rsqrt and or abort clip dst errorf fmod frexp isfinite isinf isnan lit log10 modf noise printf rcp
    saturate sincos AllMemoryBarrier DeviceMemoryBarrier GroupMemoryBarrier NonUniformResourceIndex";

const MSL: &str = "alignas alignof and and_eq asm bitand bitor char16_t char32_t compl constexpr decltype noexcept not not_eq nullptr
    or or_eq private signed static_assert thread_local typeid typeof unsigned void wchar_t xor xor_eq kernel vertex fragment
    device constant thread threadgroup threadgroup_imageblock ray_data object_data metal access as_type atomic atomic_int
    atomic_uint atomic_float bias level gradient2d gradient3d gradientcube min_lod_clamp component mem_flags size_t ptrdiff_t
    matrix vec texture1d texture1d_array texture2d texture2d_array texture2d_ms texture2d_ms_array texture3d texturecube
    texturecube_array texture_buffer depth2d depth2d_array depthcube depthcube_array clz ctz dfdx dfdy discard_fragment
    extract_bits insert_bits faceforward fract mix popcount reverse_bits rint rsqrt threadgroup_barrier simdgroup_barrier assert
    main_ NULL NAN INFINITY MAXFLOAT HUGE_VALF FLT_MAX FLT_MIN FLT_EPSILON FLT_DIG INT_MAX INT_MIN UINT_MAX CHAR_BIT HALF_MAX
    M_PI_F M_E_F M_PI_H M_PI M_SQRT2_F M_LN2_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F saturate fast precise filter address coord
    isnan isinf isfinite signbit modf frexp fmod fabs fmin fmax powr log10 exp10 copysign rotate sincos mulhi hadd median3 min3
    max3 fdim divide length_squared distance_squared mesh ray visible function_constant compare_func border_color";

/// The stems of the names of scalars, vectors and matrices, such as `float` for `float4x4`.
const NUMBERS: &str = "bool char uchar short ushort int uint long ulong half float double dword bfloat min16float min10float min16int
    min12int min16uint int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t float16_t float32_t float64_t";

type Words = LazyLock<FxHashSet<&'static str>>;

static WORDS: [Words; 3] = [
    LazyLock::new(|| EVERYWHERE.split_whitespace().chain(WGSL.split_whitespace()).collect()),
    LazyLock::new(|| EVERYWHERE.split_whitespace().chain(HLSL.split_whitespace()).collect()),
    LazyLock::new(|| EVERYWHERE.split_whitespace().chain(MSL.split_whitespace()).collect()),
];

static STEMS: Words = LazyLock::new(|| NUMBERS.split_whitespace().collect());

/// `4`, `2x3` or nothing.
fn is_shape(text: &str) -> bool {
    matches!(text.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4'])
}

pub(super) fn is_foreign_word(text: &str, target: Target) -> bool {
    let is_number = |text: &str| {
        let stem = text.trim_end_matches(['1', '2', '3', '4', 'x']);
        is_shape(&text[stem.len()..]) && STEMS.contains(stem)
    };
    text.is_empty()
        || text.starts_with("gl_")
        || text.starts_with("__")
        || match target {
            Target::Wgsl => {
                let shape =
                    text.strip_prefix("vec").or(text.strip_prefix("mat")).filter(|rest| !rest.is_empty());
                text == "_"
                    || WORDS[0].contains(text)
                    || shape.is_some_and(|it| is_shape(it.trim_end_matches(['f', 'h', 'i', 'u'])))
            }
            Target::Hlsl => WORDS[1].contains(text) || is_number(text) || text.starts_with("SV_"),
            _ => {
                let is_the_compilers = text.starts_with('_')
                    && text[1..].starts_with(char::is_uppercase)
                    && text != BUFFER_SIZES;
                WORDS[2].contains(text) || is_the_compilers || is_number(text.trim_start_matches("packed_"))
            }
        }
}
