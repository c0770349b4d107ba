// Scalars, vectors, matrices and arrays.
#pragma once
#ifdef __OPENCL_CPP_VERSION__
#define device __attribute__((opencl_global_device))
#define threadgroup __local
#define half _Float16
#define read_write read_write_
#define atomic_int atomic_int_
#define atomic_uint atomic_uint_
#define atomic_float atomic_float_
#else
#define device
#define threadgroup
typedef _Float16 half;
#endif
typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;

namespace metal {
template <bool B, class T = int> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = int> using only = typename enable_if<B, T>::type;
template <class T> using same = only<sizeof(T) != 0, T>;

template <class T, int N> struct vec;
template <class V> struct packed;
template <class T> struct shape { enum { width = __is_arithmetic(T) ? 1 : 100 }; using scalar = T; };
template <class T, int N> struct shape<vec<T, N>> { enum { width = N }; using scalar = T; };
template <class V> struct shape<packed<V>> : shape<V> {};

#define LANES(result, value) result r; for (int i = 0; i < N; i++) r.lanes[i] = value; return r;
// A swizzle is a property, so no reference can bind to it. Only a variable's can be assigned.
#define SWIZZLE(xyzw, rgba, R, ...) \
    R get_##xyzw() const { return pick<R, __VA_ARGS__>(); } \
    R put_##xyzw(R value) & { place<__VA_ARGS__>(value); return value; } \
    __declspec(property(get = get_##xyzw, put = put_##xyzw)) R xyzw; \
    __declspec(property(get = get_##xyzw, put = put_##xyzw)) R rgba;
#define FOUR(p, q, ...) SWIZZLE(p##x, q##r, V4, __VA_ARGS__, 0) SWIZZLE(p##y, q##g, V4, __VA_ARGS__, 1) \
    SWIZZLE(p##z, q##b, V4, __VA_ARGS__, 2) SWIZZLE(p##w, q##a, V4, __VA_ARGS__, 3)
#define THIRD(p, q, ...) SWIZZLE(p, q, V3, __VA_ARGS__) FOUR(p, q, __VA_ARGS__)
#define SECOND(p, q, ...) SWIZZLE(p, q, V2, __VA_ARGS__) THIRD(p##x, q##r, __VA_ARGS__, 0) \
    THIRD(p##y, q##g, __VA_ARGS__, 1) THIRD(p##z, q##b, __VA_ARGS__, 2) THIRD(p##w, q##a, __VA_ARGS__, 3)
#define FIRST(p, q, i) SWIZZLE(p, q, T, i) SECOND(p##x, q##r, i, 0) SECOND(p##y, q##g, i, 1) \
    SECOND(p##z, q##b, i, 2) SECOND(p##w, q##a, i, 3)

template <class T, int N> struct components {
    using V2 = vec<T, 2>;
    using V3 = vec<T, 3>;
    using V4 = vec<T, 4>;
    T lanes[N];
    template <class R, int... I> R pick() const {
        static_assert(((I < N) && ...), "no such component");
        return R(lanes[I]...);
    }
    template <int... I, class R> void place(R value) {
        static_assert(((I < N) && ...) && ((1 << I) + ...) == ((1 << I) | ...), "not a swizzle to assign to");
        int next = 0;
        if constexpr (sizeof...(I) == 1) ((lanes[I] = value), ...); else ((lanes[I] = value.lanes[next++]), ...);
    }
    FIRST(x, r, 0) FIRST(y, g, 1) FIRST(z, b, 2) FIRST(w, a, 3)
    T operator[](long i) const & { return lanes[i]; }
    T operator[](long i) && { return lanes[i]; }
    T &operator[](long i) & { return lanes[i]; }
};

// Operators and functions are friends and no templates, so a scalar or a packed vector converts, as in Metal.
template <class T, int N, bool = __is_floating_point(T)> struct functions;
#define ARITHMETIC(op) friend vec operator op(vec a, vec b) { LANES(vec, T(a.lanes[i] op b.lanes[i])) } \
    friend vec operator op##=(vec &a, vec b) { return a = a op b; } \
    friend vec operator op##=(packed<vec> &a, vec b) { return a = vec(a) op b; }
#define COMPARISON(op) friend B operator op(vec a, vec b) { LANES(B, a.lanes[i] op b.lanes[i]) }

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : components<T, N>, functions<T, N> {
    using B = vec<bool, N>;
    vec() = default;
    template <class A, only<__is_arithmetic(A)> = 0> vec(A all) { for (int i = 0; i < N; i++) this->lanes[i] = T(all); }
    template <class U> explicit vec(components<U, N> other) { for (int i = 0; i < N; i++) this->lanes[i] = T(other.lanes[i]); }
    // A vector among several arguments has the result's scalars.
    template <class... A, only<(sizeof...(A) > 1) && (0 + ... + shape<A>::width) == N> = 0> vec(A... parts) {
        int next = 0;
        (append(next, parts), ...);
    }
    template <class A> void append(int &next, A part) {
        if constexpr (shape<A>::width == 1) this->lanes[next++] = T(part);
        else {
            static_assert(__is_same(typename shape<A>::scalar, T), "a part must be converted first");
            for (int i = 0; i < shape<A>::width; i++) this->lanes[next++] = part.lanes[i];
        }
    }
    ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/) ARITHMETIC(%) ARITHMETIC(&) ARITHMETIC(|) ARITHMETIC(^)
    ARITHMETIC(<<) ARITHMETIC(>>)
    COMPARISON(<) COMPARISON(>) COMPARISON(<=) COMPARISON(>=) COMPARISON(==) COMPARISON(!=) COMPARISON(&&) COMPARISON(||)
    friend vec operator+(vec a) { return a; }
    friend vec operator-(vec a) { LANES(vec, -a.lanes[i]) }
    friend vec operator~(vec a) { LANES(vec, ~a.lanes[i]) }
    friend B operator!(vec a) { LANES(B, !a.lanes[i]) }
    friend vec operator++(vec &a) { return a += 1; }
    friend vec operator--(vec &a) { return a -= 1; }
    friend vec operator++(vec &a, int) { vec old = a; a += 1; return old; }
    friend vec operator--(vec &a, int) { vec old = a; a -= 1; return old; }
};

template <class T, int N> struct packed<vec<T, N>> : components<T, N> {
    packed() = default;
    packed(vec<T, N> value) : components<T, N>(value) {}
    template <class... A, only<(__is_arithmetic(A) && ...)> = 0> explicit packed(A... parts) : packed(vec<T, N>(parts...)) {}
    operator vec<T, N>() const { using V = vec<T, N>; LANES(V, this->lanes[i]) }
};

template <class T, int N, int R> struct matrix {
    using Column = vec<T, R>;
    using Row = vec<T, N>;
    Column lanes[N];
    matrix() = default;
    explicit matrix(T diagonal) { for (int i = 0; i < N; i++) for (int j = 0; j < R; j++) lanes[i][j] = i == j ? diagonal : T(0); }
    template <class U> explicit matrix(matrix<U, N, R> other) { for (int i = 0; i < N; i++) lanes[i] = Column(other[i]); }
    template <class... A, only<sizeof...(A) == N && ((shape<A>::width == R) && ...)> = 0> matrix(A... columns) : lanes{columns...} {}
    template <class... A, only<sizeof...(A) == N * R && (__is_arithmetic(A) && ...)> = 0> matrix(A... scalars) {
        T all[] = {T(scalars)...};
        for (int i = 0; i < N * R; i++) lanes[i / R][i % R] = all[i];
    }
    Column operator[](long i) && { return lanes[i]; }
    Column &operator[](long i) & { return lanes[i]; }
    const Column &operator[](long i) const & { return lanes[i]; }
    friend matrix operator+(matrix a, matrix b) { LANES(matrix, a[i] + b[i]) }
    friend matrix operator-(matrix a, matrix b) { LANES(matrix, a[i] - b[i]) }
    template <class S, only<__is_arithmetic(S)> = 0> friend matrix operator*(matrix a, S b) { LANES(matrix, a[i] * b) }
    template <class S, only<__is_arithmetic(S)> = 0> friend matrix operator*(S a, matrix b) { return b * a; }
    friend Row operator*(Column v, matrix m) { LANES(Row, dot(v, m[i])) }
    friend Column operator*(matrix m, Row v) { Column sum = m[0] * v[0]; for (int i = 1; i < N; i++) sum += m[i] * v[i]; return sum; }
    template <int K> friend matrix<T, K, R> operator*(matrix a, matrix<T, K, N> b) {
        matrix<T, K, R> product;
        for (int i = 0; i < K; i++) product[i] = a * b[i];
        return product;
    }
    friend matrix operator+=(matrix &a, matrix b) { return a = a + b; }
    friend matrix operator-=(matrix &a, matrix b) { return a = a - b; }
    template <class B> friend matrix operator*=(matrix &a, B b) { return a = a * b; }
    friend Row operator*=(Row &v, matrix m) { return v = v * m; }
};

template <class T, size_t N> struct array {
    T elements[N];
    T &operator[](size_t i) { return elements[i]; }
    const T &operator[](size_t i) const { return elements[i]; }
};

template <class T, class A> T as_type(A value) {
    static_assert(sizeof(T) == sizeof(A), "the sizes differ");
    T result;
    for (size_t i = 0; i < sizeof(T); i++) reinterpret_cast<char *>(&result)[i] = reinterpret_cast<const char *>(&value)[i];
    return result;
}
}
using metal::as_type;

#define VECTOR(name, T, N) using name##N = metal::vec<T, N>; using packed_##name##N = metal::packed<name##N>;
#define VECTORS(name, T) VECTOR(name, T, 2) VECTOR(name, T, 3) VECTOR(name, T, 4)
#define MATRIX(C, R) using float##C##x##R = metal::matrix<float, C, R>; using half##C##x##R = metal::matrix<half, C, R>;
#define MATRICES(C) MATRIX(C, 2) MATRIX(C, 3) MATRIX(C, 4)
VECTORS(bool, bool) VECTORS(char, char) VECTORS(uchar, uchar) VECTORS(short, short) VECTORS(ushort, ushort) VECTORS(int, int)
VECTORS(uint, uint) VECTORS(long, long) VECTORS(ulong, ulong) VECTORS(float, float) MATRICES(2) MATRICES(3) MATRICES(4)
using half2 = metal::vec<half, 2>;
using half3 = metal::vec<half, 3>;
using half4 = metal::vec<half, 4>;
using packed_half2 = metal::packed<half2>;
using packed_half3 = metal::packed<half3>;
using packed_half4 = metal::packed<half4>;
