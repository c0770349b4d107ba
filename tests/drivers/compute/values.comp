#version 450
#include "expect.glsl"

struct Pair { int a; vec2 b; };
const int PRIMES[5] = int[](2, 3, 5, 7, 11);
int global = 4;
shared uint total;

void swap(inout int x, inout int y) { int kept = x; x = y; y = kept; }
void split(vec3 v, out vec2 low, out float high) { v.x += 1.0; low = v.xy; high = v.z; }
int alias(inout int x) { x += 10; return global; }
int pick(int list[3], int at) { list[0] = 100; return list[at]; }
Pair make(int a) { return Pair(a, vec2(a, a + 1)); }

void main() {
    int list[3] = int[](1, 2, 3), at = N(0);
    swap(list[at++], list[2]);
    EXPECT(list[0] * 100 + list[2] * 10 + at, 311);
    EXPECT(pick(list, N(0)) + list[0], 103);
    EXPECT(alias(global) * 100 + global, 414);

    vec4 v = vec4(F(1.0), 2.0, 3.0, 4.0);
    split(v.xyz, v.wy, v[N(2)]);
    EXPECT(dot(v, vec4(1000.0, 100.0, 10.0, 1.0)), 1232);
    v.zyx[N(0)] = 9.0;
    v.wx += vec2(1.0, 2.0);
    EXPECT(dot(v, vec4(1000.0, 100.0, 10.0, 1.0)), 3293);
    EXPECT((v + 1.0).zw[N(1)], 4);
    EXPECT(PRIMES[N(3)] + make(N(5)).b[N(1)], 13);
    EXPECT(make(N(1)) == Pair(1, vec2(1.0, 2.0)), 1);
    EXPECT((N(1) > 0 ? make(2) : make(3)).a, 2);

    mat2x3 m = mat2x3(F(1.0), vec3(2.0, 3.0, 4.0), ivec2(5, 6));
    EXPECT((m * vec2(1.0, 10.0)).y, 52);
    EXPECT((vec3(1.0, 10.0, 100.0) * m).y, 654);
    EXPECT(mat3(m)[2].z * 10.0 + mat3(m)[1].z, 16);
    EXPECT(vec4(m).w + mat2(F(3.0))[1].y + mat2(F(3.0))[1].x, 7);
    m++;
    EXPECT((12.0 / m)[0].y - (-m)[1].z, 11);
    EXPECT((transpose(m) * m)[1].x, 56);
    EXPECT(outerProduct(vec2(F(2.0), 3.0), vec3(4.0, 5.0, 6.0))[2].x, 12);
    EXPECT(inverse(mat2(F(1.0), 2.0, 3.0, 4.0))[1].x * 2.0, 3);

    EXPECT(N(2000000001) % N(1000), 1);
    EXPECT(N(-7) / N(2), -3);
    EXPECT(N(-8) >> 1, -4);
    EXPECT(uint(N(-8)) >> 28, 15);
    EXPECT(-uint(N(1)) == 0xffffffffu, 1);
    EXPECT((ivec2(N(1), 2) << 3u).y, 16);
    EXPECT(mod(F(-1.0), 4.0), 3);
    EXPECT(mix(vec2(F(1.0)), vec2(5.0), bvec2(false, true)).y + mix(vec2(F(0.0)), vec2(8.0), 0.25).x, 7);
    EXPECT(normalize(F(-3.0)) + reflect(F(2.0), 1.0), -3);
    EXPECT(int(isinf(intBitsToFloat(N(0x7f800000)))) + 2 * int(isnan(intBitsToFloat(N(0x7fc00000)))) + 4 * int(isnan(F(1.0))), 3);

    float whole;
    int exponent;
    EXPECT(modf(F(-2.25), whole) * 4.0 + whole * 10.0, -21);
    EXPECT(frexp(F(12.0), exponent) * 4.0 + float(exponent * 10), 43);
    uint carry, high, low;
    EXPECT(uaddCarry(uint(N(-1)), 3u, carry) * 10u + carry, 21);
    EXPECT(usubBorrow(uint(N(1)), 3u, carry) + carry, -1);
    umulExtended(uint(N(-1)), 5u, high, low);
    EXPECT(high * 10u - low, 45);
    imulExtended(N(-3), 0x40000000, exponent, at);
    EXPECT(exponent * 10 + (at >> 30), -9);
    EXPECT(bitCount(uint(N(-1))) * 100 + findMSB(uint(N(0))) + findLSB(N(8)) * 10, 3229);
    EXPECT(bitfieldExtract(N(0xf0), 4, 4) + int(bitfieldInsert(uint(N(0)), 3u, 2, 2)), 11);

    total = 5u;
    barrier();
    EXPECT(atomicCompSwap(total, 5u, 9u) * 100u + atomicCompSwap(total, 5u, 1u) * 10u + atomicMax(total, 2u), 599);

    // An `out` argument of a built-in may need a conversion.
    float power, carried, high_word, low_word;
    frexp(F(12.0), power);
    EXPECT(power, 4);
    uaddCarry(uint(N(-1)), 2u, carried);
    umulExtended(uint(N(-1)), 3u, high_word, low_word);
    EXPECT(carried * 10.0 + high_word, 12);
    total = 5u;
    EXPECT(atomicCompSwap(total, 4u, 9u) + atomicCompSwap(total, 5u, 7u) * 10u + total * 100u, 755);
}
