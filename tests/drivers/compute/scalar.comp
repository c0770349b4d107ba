#version 450
#extension GL_EXT_scalar_block_layout : require
// Not in WGSL or MSL, which have no doubles.
#include "expect.glsl"

struct Odd { vec3 v; vec2 p; };

#define MEMBERS float a; vec3 b; vec3 c[2]; mat3 m; layout(row_major) mat2x3 r; Odd odd[2]; float after;

layout(scalar, binding = 1) readonly buffer Read { MEMBERS } s;
layout(scalar, binding = 2) buffer Written { MEMBERS } w; // 31 words
layout(std430, binding = 3) readonly buffer Wide { float a; double d; dvec3 v; float after; dmat2 m; } wide;

float upper_word(double value) { return uintBitsToFloat(unpackDouble2x32(value).y); }

void main() {
    EXPECT(s.b.x, 4);
    EXPECT(s.c[N(1)].z, 36);
    EXPECT(s.m[N(2)].x, 64);
    EXPECT(s.r[1].z, 96);
    EXPECT(s.odd[N(1)].p.y, 136);
    EXPECT(s.after, 140);
    w.c = s.c;
    w.m = s.m;
    w.r = s.r;
    w.odd = s.odd;

    EXPECT(upper_word(wide.d), 12);
    EXPECT(upper_word(wide.v.z), 52);
    EXPECT(wide.after, 56);
    EXPECT(upper_word(wide.m[1].x), 84);
}
