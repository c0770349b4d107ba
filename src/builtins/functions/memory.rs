//! Images, atomics and barriers.

use Formal::{Dimensions, Handle, Place};

use super::notation::*;

const ATOMIC_UINT: Formal = Formal::Exact(Type::Opaque(Opaque::AtomicCounter));
const PIXELS: Scalars = TEXELS | I64 | U64;
const SHAPED: Shapes = D1 | D2 | D3 | CUBE | RECT | BUFFER | D1_ARRAY | D2_ARRAY | CUBE_ARRAY | MS | MS_ARRAY;

const ATOMICS: Availability = since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]);
const IMAGE_ATOMICS: Availability =
    since(420, 320).or(&[ARB_shader_image_load_store, OES_shader_image_atomic]);
const FLOAT_EXCHANGE: Availability =
    since(450, 320).or(&[ARB_ES3_1_compatibility, OES_shader_image_atomic, EXT_shader_atomic_float]);
const FLOAT_ATOMICS: Availability = with(&[EXT_shader_atomic_float]);
const FLOAT_ATOMICS_2: Availability = with(&[EXT_shader_atomic_float2]);

const fn images(set: Scalars) -> Domain {
    handles(HandleKind::Image, set, SHAPED)
}

pub(super) const ROWS: &[FunctionRow] = functions! {
    IMAGES, ALL => {
        ImageLoad: images(PIXELS), [Handle, Place] -> gvec(4);
        ImageStore: images(PIXELS), [Handle, Place, gvec(4)] -> void;
    }
    since(430, 310).or(&[ARB_shader_image_size]), ALL => { ImageSize: images(PIXELS), [Handle] -> Dimensions; }
    desktop(450).or(&[ARB_shader_texture_image_samples]), ALL => {
        ImageSamples: handles(HandleKind::Image, PIXELS, MS | MS_ARRAY), [Handle] -> int;
    }
    with(&[ARB_sparse_texture2]), ALL => {
        SparseImageLoad: handles(HandleKind::Image, PIXELS, SHAPED & !(D1 | D1_ARRAY | BUFFER)),
            [Handle, Place, gvec(4)] -> int;
    }

    IMAGE_ATOMICS, ALL => {
        ImageAtomicAdd, ImageAtomicMin, ImageAtomicMax, ImageAtomicAnd, ImageAtomicOr, ImageAtomicXor,
        ImageAtomicExchange: images(PIXELS & !F32), [Handle, Place, scalar] -> scalar;
        ImageAtomicCompSwap: images(PIXELS & !F32), [Handle, Place, scalar, scalar] -> scalar;
    }
    FLOAT_EXCHANGE, ALL => { ImageAtomicExchange: images(F32), [Handle, Place, scalar] -> scalar; }
    ATOMICS, ALL => {
        AtomicAdd, AtomicMin, AtomicMax, AtomicAnd, AtomicOr, AtomicXor, AtomicExchange:
            scalars(I32 | U32), [scalar, scalar] -> scalar;
        AtomicCompSwap: scalars(I32 | U32), [scalar, scalar, scalar] -> scalar;
    }
    with(&[EXT_shader_atomic_int64]), ALL => {
        AtomicAdd, AtomicMin, AtomicMax, AtomicAnd, AtomicOr, AtomicXor, AtomicExchange:
            scalars(I64 | U64), [scalar, scalar] -> scalar;
        AtomicCompSwap: scalars(I64 | U64), [scalar, scalar, scalar] -> scalar;
    }
    FLOAT_ATOMICS, ALL => {
        AtomicAdd, AtomicExchange: scalars(F32 | F64), [scalar, scalar] -> scalar;
        ImageAtomicAdd: images(F32), [Handle, Place, scalar] -> scalar;
    }
    FLOAT_ATOMICS_2, ALL => {
        AtomicAdd, AtomicExchange: scalars(F16), [scalar, scalar] -> scalar;
        AtomicMin, AtomicMax: scalars(FLOATS), [scalar, scalar] -> scalar;
        ImageAtomicMin, ImageAtomicMax: images(F32), [Handle, Place, scalar] -> scalar;
    }

    // The closing integers are the scope, the storage classes and the semantics.
    SCOPES, ALL => {
        AtomicAdd, AtomicMin, AtomicMax, AtomicAnd, AtomicOr, AtomicXor, AtomicExchange:
            scalars(I32 | U32 | I64 | U64), [scalar, scalar, int, int, int] -> scalar;
        AtomicCompSwap:
            scalars(I32 | U32 | I64 | U64), [scalar, scalar, scalar, int, int, int, int, int] -> scalar;
        AtomicLoad: scalars(I32 | U32 | I64 | U64), [scalar, int, int, int] -> scalar;
        AtomicStore: scalars(I32 | U32 | I64 | U64), [scalar, scalar, int, int, int] -> void;
        ImageAtomicAdd, ImageAtomicMin, ImageAtomicMax, ImageAtomicAnd, ImageAtomicOr, ImageAtomicXor,
        ImageAtomicExchange: images(PIXELS & !F32), [Handle, Place, scalar, int, int, int] -> scalar;
        ImageAtomicCompSwap:
            images(PIXELS & !F32), [Handle, Place, scalar, scalar, int, int, int, int, int] -> scalar;
        ImageAtomicLoad: images(PIXELS & !F32), [Handle, Place, int, int, int] -> scalar;
        ImageAtomicStore: images(PIXELS & !F32), [Handle, Place, scalar, int, int, int] -> void;
        ControlBarrier: ONE, [int, int, int, int] -> void;
        MemoryBarrier: ONE, [int, int, int] -> void;
    }
    FLOAT_ATOMICS, ALL => {
        AtomicAdd, AtomicExchange: scalars(F32 | F64), [scalar, scalar, int, int, int] -> scalar;
        AtomicLoad: scalars(F32 | F64), [scalar, int, int, int] -> scalar;
        AtomicStore: scalars(F32 | F64), [scalar, scalar, int, int, int] -> void;
        ImageAtomicAdd, ImageAtomicExchange: images(F32), [Handle, Place, scalar, int, int, int] -> scalar;
        ImageAtomicLoad: images(F32), [Handle, Place, int, int, int] -> scalar;
        ImageAtomicStore: images(F32), [Handle, Place, scalar, int, int, int] -> void;
    }
    FLOAT_ATOMICS_2, ALL => {
        AtomicAdd, AtomicExchange: scalars(F16), [scalar, scalar, int, int, int] -> scalar;
        AtomicMin, AtomicMax: scalars(FLOATS), [scalar, scalar, int, int, int] -> scalar;
        AtomicLoad: scalars(F16), [scalar, int, int, int] -> scalar;
        AtomicStore: scalars(F16), [scalar, scalar, int, int, int] -> void;
        ImageAtomicMin, ImageAtomicMax: images(F32), [Handle, Place, scalar, int, int, int] -> scalar;
    }

    COUNTERS, ALL => {
        AtomicCounter, AtomicCounterIncrement, AtomicCounterDecrement: ONE, [ATOMIC_UINT] -> uint;
    }
    desktop(460), ALL => {
        AtomicCounterAdd, AtomicCounterSubtract, AtomicCounterMin, AtomicCounterMax, AtomicCounterAnd,
        AtomicCounterOr, AtomicCounterXor, AtomicCounterExchange: ONE, [ATOMIC_UINT, uint] -> uint;
        AtomicCounterCompSwap: ONE, [ATOMIC_UINT, uint, uint] -> uint;
    }
    with(&[ARB_shader_atomic_counter_ops]), ALL => {
        AtomicCounterAdd "atomicCounterAddARB", AtomicCounterSubtract "atomicCounterSubtractARB",
        AtomicCounterMin "atomicCounterMinARB", AtomicCounterMax "atomicCounterMaxARB",
        AtomicCounterAnd "atomicCounterAndARB", AtomicCounterOr "atomicCounterOrARB",
        AtomicCounterXor "atomicCounterXorARB", AtomicCounterExchange "atomicCounterExchangeARB":
            ONE, [ATOMIC_UINT, uint] -> uint;
        AtomicCounterCompSwap "atomicCounterCompSwapARB": ONE, [ATOMIC_UINT, uint, uint] -> uint;
    }

    ALWAYS, union!(TC, GROUPS) => { Barrier: ONE, [] -> void; }
    since(420, 310).or(&[ARB_shader_image_load_store, ARB_compute_shader]), ALL => {
        MemoryBarrier: ONE, [] -> void;
    }
    COMPUTE, ALL => { MemoryBarrierAtomicCounter, MemoryBarrierBuffer, MemoryBarrierImage: ONE, [] -> void; }
    with(&[EXT_split_barrier]), GROUPS => {
        ControlBarrierArrive, ControlBarrierWait: ONE, [] -> void;
        ControlBarrierArrive, ControlBarrierWait: ONE, [int, int, int, int] -> void;
    }
    COMPUTE, GROUPS => { MemoryBarrierShared, GroupMemoryBarrier: ONE, [] -> void; }
    with(&[ARB_fragment_shader_interlock]), F => {
        BeginInvocationInterlock, EndInvocationInterlock: ONE, [] -> void;
    }
};
