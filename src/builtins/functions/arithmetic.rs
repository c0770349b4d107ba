//! Functions of numbers, vectors and matrices.

use Scalar::{Double, Float, Float16, Int, Int8, Int16, Int64, Uint, Uint16, Uint64};

use super::notation::*;

const INTEGER_MATH: Availability = V130.or(&[EXT_gpu_shader4]);
const BIT_CASTS: Availability = since(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const BIT_FIELDS: Availability = since(400, 310).or(&[ARB_gpu_shader5]);
const INTEGER_MIX: Availability = since(450, 310).or(&[EXT_shader_integer_mix, ARB_ES3_1_compatibility]);
const INT16: Availability = with(&[EXT_shader_explicit_arithmetic_types_int16]);
const HALVES: Availability = with(&[EXT_shader_explicit_arithmetic_types_float16]);
const SIZED_INTEGERS: Availability = with(&[
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
]);

const UNSIGNED: Formal = Formal::Vector(Component::Unsigned, Extent::First);
const SUM: Formal = Formal::Vector(Component::Widened, Extent::Fixed(1));
const COLUMN: Formal = Formal::Vector(Component::Variable, Extent::Second);

pub(super) const ROWS: &[FunctionRow] = functions! {
    ALWAYS, ALL => {
        Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Exp, Log, Exp2, Log2:
            any(F32 | F16), [genType] -> genType;
        Atan, Pow: any(F32 | F16), [genType, genType] -> genType;
        Sqrt, Inversesqrt, Abs, Sign, Floor, Ceil, Fract, Normalize: any(FLOATS), [genType] -> genType;
        Mod, Min, Max, Step, Reflect: any(FLOATS), [genType, genType] -> genType;
        Mod, Min, Max: vectors(FLOATS), [genType, scalar] -> genType;
        Clamp, Mix, Smoothstep, Faceforward: any(FLOATS), [genType, genType, genType] -> genType;
        Clamp: vectors(FLOATS), [genType, scalar, scalar] -> genType;
        Mix: vectors(FLOATS), [genType, genType, scalar] -> genType;
        Step: vectors(FLOATS), [scalar, genType] -> genType;
        Smoothstep: vectors(FLOATS), [scalar, scalar, genType] -> genType;
        Length: any(FLOATS), [genType] -> scalar;
        Distance, Dot: any(FLOATS), [genType, genType] -> scalar;
        Cross: scalars(FLOATS), [gvec(3), gvec(3)] -> gvec(3);
        Refract: any(FLOATS), [genType, genType, scalar] -> genType;
        MatrixCompMult: MATRICES, [mat, mat] -> mat;
        LessThan, LessThanEqual, GreaterThan, GreaterThanEqual:
            vectors(NUMBERS), [genType, genType] -> genBType;
        Equal, NotEqual: vectors(NUMBERS | B), [genType, genType] -> genBType;
        Any, All: vectors(B), [genType] -> bool;
        Not: vectors(B), [genType] -> genType;

        // A version has these if it has their types.
        Fma: any(F64 | F16), [genType, genType, genType] -> genType;
        Frexp, Ldexp: any(F64 | F16), [genType, genIType] -> genType;
        Mix: any(INTEGERS & !(I32 | U32)), [genType, genType, genBType] -> genType;
        BitCount, FindLSB, FindMSB: any(I64 | U64), [genType] -> gen_of(Int64);
        BitCount, FindLSB, FindMSB: any(I16 | U16), [genType] -> gen_of(Int16);
        BitCount, FindLSB, FindMSB: any(I8 | U8), [genType] -> gen_of(Int8);
        BitfieldExtract: any(I8 | U8 | I16 | U16), [genType, int, int] -> genType;
        BitfieldInsert: any(I8 | U8 | I16 | U16), [genType, genType, int, int] -> genType;
        BitfieldReverse: any(I8 | U8 | I16 | U16), [genType] -> genType;
    }
    since(120, 300), ALL => {
        OuterProduct: MATRICES, [COLUMN, genType] -> mat;
        Transpose: MATRICES, [mat] -> Formal::Matrix(Extent::Second, Extent::First);
    }
    INTEGER_MATH, ALL => {
        Abs, Sign: any(SIGNED), [genType] -> genType;
        Min, Max: any(INTEGERS), [genType, genType] -> genType;
        Min, Max: vectors(INTEGERS), [genType, scalar] -> genType;
        Clamp: any(INTEGERS), [genType, genType, genType] -> genType;
        Clamp: vectors(INTEGERS), [genType, scalar, scalar] -> genType;
        Round: any(FLOATS), [genType] -> genType;
    }
    V130, ALL => {
        Sinh, Cosh, Tanh, Asinh, Acosh, Atanh: any(F32 | F16), [genType] -> genType;
        Trunc, RoundEven: any(FLOATS), [genType] -> genType;
        Modf: any(FLOATS), [genType, genType] -> genType;
        Mix: any(FLOATS), [genType, genType, genBType] -> genType;
        Isnan, Isinf: any(FLOATS), [genType] -> genBType;
    }
    SHADER4, ALL => { Trunc "truncate": any(F32), [genType] -> genType; }
    since(140, 300), ALL => { Inverse: SQUARES, [mat] -> mat; }
    since(150, 300), ALL => { Determinant: SQUARES, [mat] -> scalar; }
    INTEGER_MIX, ALL => { Mix: any(I32 | U32 | B), [genType, genType, genBType] -> genType; }
    since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]), ALL => {
        Fma: any(F32), [genType, genType, genType] -> genType;
    }
    BIT_FIELDS, ALL => {
        Frexp, Ldexp: any(F32), [genType, genIType] -> genType;
        UaddCarry, UsubBorrow: any(U32), [genType, genType, genType] -> genType;
        UmulExtended: any(U32), [genType, genType, genType, genType] -> void;
        ImulExtended: any(I32), [genType, genType, genType, genType] -> void;
        BitfieldExtract: any(I32 | U32), [genType, int, int] -> genType;
        BitfieldInsert: any(I32 | U32), [genType, genType, int, int] -> genType;
        BitfieldReverse: any(I32 | U32), [genType] -> genType;
        BitCount, FindLSB, FindMSB: any(I32 | U32), [genType] -> genIType;
    }
    BIT_CASTS, ALL => {
        FloatBitsToInt: any(F32), [genType] -> genIType;
        FloatBitsToUint: any(F32), [genType] -> gen_of(Uint);
        IntBitsToFloat: any(I32), [genType] -> gen_of(Float);
        UintBitsToFloat: any(U32), [genType] -> gen_of(Float);
    }
    since(400, 300).or(&[ARB_shading_language_packing, ARB_gpu_shader5]), ALL => {
        PackUnorm2x16: ONE, [vec2] -> uint;
        UnpackUnorm2x16: ONE, [uint] -> vec2;
    }
    since(420, 300).or(&[ARB_shading_language_packing]), ALL => {
        PackSnorm2x16, PackHalf2x16: ONE, [vec2] -> uint;
        UnpackSnorm2x16, UnpackHalf2x16: ONE, [uint] -> vec2;
    }
    since(400, 310).or(&[ARB_shading_language_packing, ARB_gpu_shader5]), ALL => {
        PackUnorm4x8, PackSnorm4x8: ONE, [vec4] -> uint;
        UnpackUnorm4x8, UnpackSnorm4x8: ONE, [uint] -> vec4;
    }
    desktop(400).or(&[ARB_gpu_shader_fp64]), ALL => {
        PackDouble2x32: ONE, [uvec2] -> vec(Double, 1);
        UnpackDouble2x32: ONE, [vec(Double, 1)] -> uvec2;
    }
    INT64, ALL => {
        DoubleBitsToInt64: any(F64), [genType] -> gen_of(Int64);
        DoubleBitsToUint64: any(F64), [genType] -> gen_of(Uint64);
        Int64BitsToDouble: any(I64), [genType] -> gen_of(Double);
        Uint64BitsToDouble: any(U64), [genType] -> gen_of(Double);
        PackInt2x32: ONE, [vec(Int, 2)] -> vec(Int64, 1);
        PackUint2x32: ONE, [uvec2] -> vec(Uint64, 1);
        UnpackInt2x32: ONE, [vec(Int64, 1)] -> vec(Int, 2);
        UnpackUint2x32: ONE, [vec(Uint64, 1)] -> uvec2;
    }
    HALVES, ALL => {
        Float16BitsToInt16, Float16BitsToInt16 "halfBitsToInt16": any(F16), [genType] -> gen_of(Int16);
        Float16BitsToUint16, Float16BitsToUint16 "halfBitsToUint16": any(F16), [genType] -> gen_of(Uint16);
        Int16BitsToFloat16, Int16BitsToFloat16 "int16BitsToHalf": any(I16), [genType] -> gen_of(Float16);
        Uint16BitsToFloat16, Uint16BitsToFloat16 "uint16BitsToHalf": any(U16), [genType] -> gen_of(Float16);
        PackFloat2x16: ONE, [vec(Float16, 2)] -> uint;
        UnpackFloat2x16: ONE, [uint] -> vec(Float16, 2);
    }
    INT16, ALL => {
        PackInt2x16: ONE, [vec(Int16, 2)] -> int;
        PackUint2x16: ONE, [vec(Uint16, 2)] -> uint;
        PackInt4x16: ONE, [vec(Int16, 4)] -> vec(Int64, 1);
        PackUint4x16: ONE, [vec(Uint16, 4)] -> vec(Uint64, 1);
        UnpackInt2x16: ONE, [int] -> vec(Int16, 2);
        UnpackUint2x16: ONE, [uint] -> vec(Uint16, 2);
        UnpackInt4x16: ONE, [vec(Int64, 1)] -> vec(Int16, 4);
        UnpackUint4x16: ONE, [vec(Uint64, 1)] -> vec(Uint16, 4);
    }
    SIZED_INTEGERS, ALL => {
        Pack16: scalars(I8 | U8), [gvec(2)] -> resized(16, 1);
        Pack32: scalars(I8 | U8), [gvec(4)] -> resized(32, 1);
        Pack32: scalars(I16 | U16), [gvec(2)] -> resized(32, 1);
        Pack64: scalars(I16 | U16), [gvec(4)] -> resized(64, 1);
        Pack64: scalars(I32 | U32), [gvec(2)] -> resized(64, 1);
        Unpack8: scalars(I16 | U16), [scalar] -> resized(8, 2);
        Unpack8: scalars(I32 | U32), [scalar] -> resized(8, 4);
        Unpack16: scalars(I32 | U32), [scalar] -> resized(16, 2);
        Unpack16: scalars(I64 | U64), [scalar] -> resized(16, 4);
        Unpack32: scalars(I64 | U64), [scalar] -> resized(32, 2);
    }
    with(&[EXT_integer_dot_product]), ALL => {
        IntegerDot: vectors(INTEGERS), [genType, genType] -> SUM;
        IntegerDot: vectors(SIGNED), [genType, UNSIGNED] -> SUM;
        IntegerDot: vectors(SIGNED), [UNSIGNED, genType] -> SUM;
        DotAccSat: vectors(INTEGERS), [genType, genType, SUM] -> SUM;
        DotAccSat: vectors(SIGNED), [genType, UNSIGNED, SUM] -> SUM;
        DotAccSat: vectors(SIGNED), [UNSIGNED, genType, SUM] -> SUM;
        DotPacked4x8: scalars(I32 | U32), [scalar, scalar] -> scalar;
        DotPacked4x8: ONE, [int, uint] -> int;
        DotPacked4x8: ONE, [uint, int] -> int;
        DotPacked4x8AccSat: scalars(I32 | U32), [scalar, scalar, scalar] -> scalar;
        DotPacked4x8AccSat: ONE, [int, uint, int] -> int;
        DotPacked4x8AccSat: ONE, [uint, int, int] -> int;
    }
    DESKTOP.only(OpenGl), ALL => {
        Noise1: any(F32), [genType] -> float;
        Noise2: any(F32), [genType] -> vec2;
        Noise3: any(F32), [genType] -> vec3;
        Noise4: any(F32), [genType] -> vec4;
    }
    FIXED_FUNCTION, V => { Ftransform: ONE, [] -> vec4; }
};
