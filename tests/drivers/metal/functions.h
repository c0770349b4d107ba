// Functions of numbers, atomics, barriers and SIMD groups.
#pragma once
extern "C" void wait_for_threadgroup();

namespace metal {
#define OF_C(F) F(sin) F(cos) F(tan) F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(acosh) F(atanh) F(exp) F(exp2) \
    F(log) F(log2) F(sqrt) F(floor) F(ceil) F(trunc) F(rint) F(round)
#define FROM_C(name) inline float name(float x) { return __builtin_##name##f(x); } inline half name(half x) { return name(float(x)); }
OF_C(FROM_C)
#define ORDERED(T) \
    inline T min(T a, T b) { return b < a ? b : a; } \
    inline T max(T a, T b) { return a < b ? b : a; } \
    inline T clamp(T x, T low, T high) { return min(max(x, low), high); } \
    inline T abs(T x) { return x <= 0 ? T(0 - x) : x; } \
    inline T select(T a, T b, bool second) { return second ? b : a; }
#define REAL(T) ORDERED(T) \
    inline T pow(T a, T b) { return __builtin_powf(a, b); } \
    inline T powr(T a, T b) { return pow(a, b); } \
    inline T atan2(T y, T x) { return __builtin_atan2f(y, x); } \
    inline T fmod(T a, T b) { return __builtin_fmodf(a, b); } \
    inline T fma(T a, T b, T c) { return __builtin_fmaf(a, b, c); } \
    inline T ldexp(T x, int power) { return __builtin_ldexpf(x, power); } \
    inline T rsqrt(T x) { return 1 / sqrt(x); } \
    inline T fract(T x) { return x - floor(x); } \
    inline T sign(T x) { return (x > 0) - (x < 0); } \
    inline T saturate(T x) { return clamp(x, T(0), T(1)); } \
    inline T mix(T a, T b, T t) { return a + (b - a) * t; } \
    inline T step(T edge, T x) { return x < edge ? 0 : 1; } \
    inline T smoothstep(T low, T high, T x) { T t = saturate(T((x - low) / (high - low))); return t * t * (3 - 2 * t); } \
    inline bool isnan(T x) { return x != x; } \
    inline bool isinf(T x) { return __builtin_isinf(float(x)); } \
    T dfdx(T), dfdy(T), fwidth(T);
#define WHOLE(T) ORDERED(T) \
    inline T popcount(T x) { int n = 0; for (uint i = 0; i < 8 * sizeof(T); i++) n += x >> i & 1; return n; } \
    inline T reverse_bits(T x) { ulong r = 0; for (uint i = 0; i < 8 * sizeof(T); i++) r = r << 1 | (x >> i & 1); return r; } \
    inline T ctz(T x) { uint n = 0; while (n < 8 * sizeof(T) && !(x >> n & 1)) n++; return n; } \
    inline T clz(T x) { return ctz(reverse_bits(x)); } \
    inline T mulhi(T a, T b) { return __int128(a) * b >> 8 * sizeof(T); } \
    inline T extract_bits(T x, uint at, uint bits) { return bits ? T(ulong(x) << (8 * sizeof(T) - at - bits)) >> (8 * sizeof(T) - bits) : 0; } \
    inline T insert_bits(T x, T y, uint at, uint bits) { ulong mask = ((1ul << bits) - 1) << at; return (x & ~mask) | (ulong(y) << at & mask); }
REAL(float) REAL(half) WHOLE(char) WHOLE(uchar) WHOLE(short) WHOLE(ushort) WHOLE(int) WHOLE(uint) WHOLE(long) WHOLE(ulong)
inline bool select(bool a, bool b, bool second) { return second ? b : a; }
inline bool any(bool x) { return x; }
inline bool all(bool x) { return x; }
template <int N> bool any(vec<bool, N> v) { for (int i = 0; i < N; i++) if (v[i]) return true; return false; }
template <int N> bool all(vec<bool, N> v) { return !any(!v); }

#define ONE(f) friend V f(V a) { LANES(V, f(a[i])) }
#define TWO(f) friend V f(V a, V b) { LANES(V, f(a[i], b[i])) }
#define THREE(f) friend V f(V a, V b, V c) { LANES(V, f(a[i], b[i], c[i])) }
#define OF_ANY_VECTOR using V = vec<T, N>; using Flags = vec<bool, N>; ONE(abs) TWO(min) TWO(max) THREE(clamp) \
    friend V select(V a, V b, Flags second) { LANES(V, second[i] ? b[i] : a[i]) }
template <class T, int N> struct functions<T, N, false> {
    OF_ANY_VECTOR ONE(popcount) ONE(reverse_bits) ONE(ctz) ONE(clz) TWO(mulhi)
    friend V extract_bits(V x, uint at, uint bits) { LANES(V, extract_bits(x[i], at, bits)) }
    friend V insert_bits(V x, V y, uint at, uint bits) { LANES(V, insert_bits(x[i], y[i], at, bits)) }
};
template <class T, int N> struct functions<T, N, true> {
    OF_ANY_VECTOR OF_C(ONE) ONE(rsqrt) ONE(fract) ONE(sign) ONE(saturate) ONE(dfdx) ONE(dfdy) ONE(fwidth)
    TWO(pow) TWO(powr) TWO(atan2) TWO(fmod) TWO(step) THREE(fma) THREE(mix) THREE(smoothstep)
    friend V ldexp(V x, vec<int, N> power) { LANES(V, ldexp(x[i], power[i])) }
    friend Flags isnan(V x) { return x != x; }
    friend Flags isinf(V x) { LANES(Flags, isinf(x[i])) }
    friend T dot(V a, V b) { T sum = 0; for (int i = 0; i < N; i++) sum += a[i] * b[i]; return sum; }
    friend T length(V a) { return sqrt(dot(a, a)); }
    friend T distance(V a, V b) { return length(a - b); }
    friend V normalize(V a) { return a / length(a); }
    friend V cross(V a, V b) { static_assert(N == 3); return a.yzx * b.zxy - a.zxy * b.yzx; }
    friend V reflect(V in, V normal) { return in - 2 * dot(normal, in) * normal; }
    friend V faceforward(V normal, V in, V reference) { return dot(reference, in) < 0 ? normal : -normal; }
    friend V refract(V in, V normal, T eta) {
        T along = dot(normal, in), k = 1 - eta * eta * (1 - along * along);
        return k < 0 ? V(0) : eta * in - (eta * along + sqrt(k)) * normal;
    }
};

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m) {
    matrix<T, R, C> turned;
    for (int i = 0; i < C; i++) for (int j = 0; j < R; j++) turned[j][i] = m[i][j];
    return turned;
}
template <class T, int N> T determinant(matrix<T, N, N> m) {
    if constexpr (N == 2) return m[0][0] * m[1][1] - m[1][0] * m[0][1];
    else {
        T sum = 0;
        for (int column = 0; column < N; column++) {
            matrix<T, N - 1, N - 1> minor;
            for (int i = 0; i < N - 1; i++) for (int j = 1; j < N; j++) minor[i][j - 1] = m[i + (i >= column)][j];
            sum += (column % 2 ? -1 : 1) * m[column][0] * determinant(minor);
        }
        return sum;
    }
}

#define PACKING(form, N, Lane, low, scale) \
    inline uint pack_float_to_##form(float##N v) { return as_type<uint>(Lane##N(rint(clamp(v, low, 1.0f) * scale))); } \
    inline float##N unpack_##form##_to_float(uint bits) { return max(float##N(as_type<Lane##N>(bits)) / scale, low); }
PACKING(unorm4x8, 4, uchar, 0.0f, 255.0f) PACKING(snorm4x8, 4, char, -1.0f, 127.0f)
PACKING(unorm2x16, 2, ushort, 0.0f, 65535.0f) PACKING(snorm2x16, 2, short, -1.0f, 32767.0f)

enum memory_order { memory_order_relaxed, memory_order_seq_cst };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
inline mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
inline void threadgroup_barrier(mem_flags) { wait_for_threadgroup(); }
inline void simdgroup_barrier(mem_flags) {}
inline void atomic_thread_fence(mem_flags, memory_order, thread_scope = thread_scope_device) {}
void discard_fragment();
bool simd_is_helper_thread();
float2 get_sample_position(uint);

template <class T> struct atomic { T value; };
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_float = atomic<float>;
#define FETCH(name, T, next) \
    inline T atomic_##name##_explicit(volatile atomic<T> *at, T x, memory_order) { T old = at->value; at->value = next; return old; }
#define ATOMIC(T, Wrapping) FETCH(fetch_add, T, Wrapping(old) + x) FETCH(fetch_sub, T, Wrapping(old) - x) FETCH(exchange, T, x) \
    inline T atomic_load_explicit(const volatile atomic<T> *at, memory_order) { return at->value; } \
    inline void atomic_store_explicit(volatile atomic<T> *at, T x, memory_order) { at->value = x; } \
    inline bool atomic_compare_exchange_weak_explicit(volatile atomic<T> *at, T *expected, T x, memory_order, memory_order) { \
        if (at->value == *expected) return at->value = x, true; \
        return *expected = at->value, false; \
    }
#define WHOLE_ATOMIC(T) ATOMIC(T, uint) FETCH(fetch_min, T, min(old, x)) FETCH(fetch_max, T, max(old, x)) \
    FETCH(fetch_and, T, old & x) FETCH(fetch_or, T, old | x) FETCH(fetch_xor, T, old ^ x)
WHOLE_ATOMIC(int) WHOLE_ATOMIC(uint) ATOMIC(float, float)

// These take no `bool` and nothing of 64 bits.
template <class T, class S = typename shape<T>::scalar> using lane = only<!__is_same(S, bool) && sizeof(S) < 8, T>;
#define ALONE(f, ...) template <class T> lane<T> f(T x, ##__VA_ARGS__) { return x; }
ALONE(simd_sum) ALONE(simd_product) ALONE(simd_min) ALONE(simd_max) ALONE(simd_and) ALONE(simd_or) ALONE(simd_xor)
ALONE(simd_prefix_inclusive_sum) ALONE(simd_prefix_inclusive_product) ALONE(simd_broadcast_first) ALONE(simd_broadcast, ushort)
ALONE(simd_shuffle, ushort) ALONE(simd_shuffle_xor, ushort) ALONE(simd_shuffle_up, ushort) ALONE(simd_shuffle_down, ushort)
ALONE(quad_broadcast, ushort) ALONE(quad_shuffle, ushort) ALONE(quad_shuffle_xor, ushort)
template <class T> lane<T> simd_prefix_exclusive_sum(T) { return T(0); }
template <class T> lane<T> simd_prefix_exclusive_product(T) { return T(1); }
struct simd_vote {
    using vote_t = ulong;
    vote_t bits;
    explicit operator vote_t() const { return bits; }
};
inline simd_vote simd_ballot(bool x) { return {x}; }
inline bool simd_is_first() { return true; }
inline bool simd_all(bool x) { return x; }
inline bool simd_any(bool x) { return x; }
inline bool quad_all(bool x) { return x; }
inline bool quad_any(bool x) { return x; }

#define FORWARD(f) \
    template <class... A> auto forward_##f(A... arguments) { return f(arguments...); } \
    namespace fast { template <class... A> auto f(A... arguments) { return forward_##f(arguments...); } } \
    namespace precise { using fast::f; }
FORWARD(min) FORWARD(max) FORWARD(clamp) FORWARD(normalize) FORWARD(atan2) FORWARD(powr) FORWARD(tanh) FORWARD(sinh) FORWARD(cosh)
}
#define is_function_constant_defined(name) name##_is_defined
