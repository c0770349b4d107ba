// Textures and samplers. Only those of two dimensions and one layer can run.
#pragma once
namespace metal {
enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
struct sampler {};
struct bias { explicit bias(float) {} };
struct level { explicit level(float) {} };
struct min_lod_clamp { explicit min_lod_clamp(float) {} };
struct gradient2d { gradient2d(float2, float2) {} };
struct gradient3d { gradient3d(float3, float3) {} };
struct gradientcube { gradientcube(float3, float3) {} };

#define IF_ACCESS(test) template <access B = A, only<test> = 0>
#define SAMPLED IF_ACCESS(B == access::sample)
#define READ IF_ACCESS(B != access::write)
#define WRITTEN IF_ACCESS(B == access::write || B == access::read_write)
#define ATOMICALLY IF_ACCESS(B == access::read_write && !__is_floating_point(T))
#define TEXTURE(name) template <class T, access A = access::sample> struct name
#define OPEN(...) __VA_ARGS__
// `at` and `last` are lists in parentheses, and `last` starts with its comma.
#define FILTER(R, f, at, Gradient, last) \
    SAMPLED R f(sampler, OPEN at OPEN last) const; \
    SAMPLED R f(sampler, OPEN at, bias OPEN last) const; \
    SAMPLED R f(sampler, OPEN at, Gradient OPEN last) const; \
    SAMPLED R f(sampler, OPEN at, min_lod_clamp OPEN last) const; \
    SAMPLED R f(sampler, OPEN at, bias, min_lod_clamp OPEN last) const; \
    SAMPLED R f(sampler, OPEN at, Gradient, min_lod_clamp OPEN last) const;
#define LEVEL(R, f, at, last) SAMPLED R f(sampler, OPEN at, level OPEN last) const;
#define SAMPLE(R, f, at, Gradient, last) FILTER(R, f, at, Gradient, last) LEVEL(R, f, at, last)
#define LODS(At) float calculate_clamped_lod(sampler, At) const, calculate_unclamped_lod(sampler, At) const;
#define TEXEL_ATOMIC(f, ...) ATOMICALLY Texel atomic_##f(__VA_ARGS__, Texel) const;
#define ATOMICS(...) TEXEL_ATOMIC(fetch_add, __VA_ARGS__) TEXEL_ATOMIC(fetch_min, __VA_ARGS__) TEXEL_ATOMIC(fetch_max, __VA_ARGS__) \
    TEXEL_ATOMIC(fetch_and, __VA_ARGS__) TEXEL_ATOMIC(fetch_or, __VA_ARGS__) TEXEL_ATOMIC(fetch_xor, __VA_ARGS__) \
    TEXEL_ATOMIC(exchange, __VA_ARGS__) \
    ATOMICALLY Texel atomic_load(__VA_ARGS__) const; \
    ATOMICALLY void atomic_store(__VA_ARGS__, Texel) const; \
    ATOMICALLY bool atomic_compare_exchange_weak(__VA_ARGS__, Texel *, Texel) const; \
    IF_ACCESS(B == access::read_write) void fence() {}
#define TEXELS(...) using Texel = vec<T, 4>; ATOMICS(__VA_ARGS__) \
    READ Texel read(__VA_ARGS__, uint = 0) const; \
    WRITTEN void write(Texel, __VA_ARGS__, uint = 0) const;
#define LINE uint get_width(uint = 0) const, get_num_mip_levels() const;
#define AREA LINE uint get_height(uint = 0) const;
#define LAYERS uint get_array_size() const;
#define SAMPLES uint get_width() const, get_height() const, get_num_samples() const;
#define OFFSET (, int2 = 0)

TEXTURE(texture2d) {
    using Texel = vec<T, 4>;
    Texel *texels;
    uint side;
    uint get_width(uint = 0) const { return side; }
    uint get_height(uint = 0) const { return side; }
    uint get_num_mip_levels() const { return 1; }
    READ Texel read(uint2 at, uint = 0) const { return texels[at.y * side + at.x]; }
    WRITTEN void write(Texel value, uint2 at, uint = 0) const { texels[at.y * side + at.x] = value; }
    // Linear, and clamped to the edge.
    SAMPLED Texel sample(sampler, float2 at, level, int2 offset = 0) const {
        float2 place = at * float(side) - 0.5f, part = fract(place);
        Texel sum = 0;
        for (int i = 0; i < 4; i++) {
            int2 corner(i % 2, i / 2);
            float2 weight = select(1.0f - part, part, corner == 1);
            sum += read(uint2(clamp(int2(floor(place)) + corner + offset, 0, int(side) - 1))) * (weight.x * weight.y);
        }
        return sum;
    }
    FILTER(Texel, sample, (float2), gradient2d, OFFSET) LODS(float2) ATOMICS(uint2)
    SAMPLED Texel gather(sampler, float2, int2 = 0, component = component::x) const;
};
TEXTURE(texture1d) { TEXELS(uint) LINE SAMPLED Texel sample(sampler, float) const; };
TEXTURE(texture1d_array) { TEXELS(uint, uint) LINE LAYERS SAMPLED Texel sample(sampler, float, uint) const; };
TEXTURE(texture_buffer) { TEXELS(uint) uint get_width() const; };
TEXTURE(texture2d_array) {
    TEXELS(uint2, uint) AREA LAYERS LODS(float2) SAMPLE(Texel, sample, (float2, uint), gradient2d, OFFSET)
    SAMPLED Texel gather(sampler, float2, uint, int2 = 0, component = component::x) const;
};
TEXTURE(texture3d) {
    TEXELS(uint3) AREA LODS(float3) SAMPLE(Texel, sample, (float3), gradient3d, (, int3 = 0))
    uint get_depth(uint = 0) const;
};
TEXTURE(texturecube) {
    TEXELS(uint2, uint) AREA LODS(float3) SAMPLE(Texel, sample, (float3), gradientcube, ())
    SAMPLED Texel gather(sampler, float3, component = component::x) const;
};
TEXTURE(texturecube_array) {
    TEXELS(uint2, uint, uint) AREA LAYERS LODS(float3) SAMPLE(Texel, sample, (float3, uint), gradientcube, ())
    SAMPLED Texel gather(sampler, float3, uint, component = component::x) const;
};
TEXTURE(texture2d_ms) { SAMPLES vec<T, 4> read(uint2, uint) const; };
TEXTURE(texture2d_ms_array) { SAMPLES LAYERS vec<T, 4> read(uint2, uint, uint) const; };

#define DEPTHS(at, Gradient, last) AREA SAMPLE(T, sample, at, Gradient, last) SAMPLE(T, sample_compare, (OPEN at, float), Gradient, last) \
    vec<T, 4> gather(sampler, OPEN at OPEN last) const, gather_compare(sampler, OPEN at, float OPEN last) const;
TEXTURE(depth2d) { DEPTHS((float2), gradient2d, OFFSET) LODS(float2) T read(uint2, uint = 0) const; };
TEXTURE(depth2d_array) { DEPTHS((float2, uint), gradient2d, OFFSET) LODS(float2) LAYERS T read(uint2, uint, uint = 0) const; };
TEXTURE(depthcube) { DEPTHS((float3), gradientcube, ()) LODS(float3) };
TEXTURE(depthcube_array) { DEPTHS((float3, uint), gradientcube, ()) LODS(float3) LAYERS };
}
