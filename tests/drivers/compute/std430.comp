#version 450
#include "expect.glsl"

struct Small { float x; };
struct Mixed { vec3 v; float f; mat2 m; Small s[2]; vec2 tail; };

#define MEMBERS \
    float a; vec2 b; vec3 c; float d; float floats[3]; vec2 pairs[2]; mat2 m2; mat3 m3; vec3 triples[2]; \
    Small small; float after; Mixed mixed[2]; float many[65];

layout(std430, binding = 1) readonly buffer Read { MEMBERS vec3 rest[]; } r;
layout(std430, binding = 2) buffer Written { MEMBERS } w; // 90 words
layout(std430, binding = 3) buffer Flags { bool first; bvec2 both; bool each[2]; } flags;

void main() {
    EXPECT(r.b.x, 8);
    EXPECT(r.d, 28);
    EXPECT(r.floats[N(2)], 40);
    EXPECT(r.pairs[1].y, 60);
    EXPECT(r.m2[1].x, 72);
    EXPECT(r.m3[N(2)].y, 116);
    EXPECT(r.triples[1].z, 152);
    EXPECT(r.small.x, 160);
    EXPECT(r.after, 164);
    EXPECT(r.mixed[1].m[1].y, 252);
    EXPECT(r.mixed[N(1)].tail.x, 264);
    EXPECT(r.rest[N(2)].y, 580);
    EXPECT(r.rest.length(), 222);

    float many[65] = r.many;
    EXPECT(many[N(64)], 528);
    EXPECT(many == r.many, 1);
    w.many = many;
    many[N(63)] = 0.0;
    EXPECT(many != r.many, 1);

    w.triples = r.triples;
    w.m2 = r.m2;
    w.mixed[N(0)] = r.mixed[0];
    w.floats = r.floats;

    // Any word but zero is true.
    EXPECT(flags.first, 0);
    EXPECT(all(flags.both), 1);
    flags.both.y = false;
    flags.each = bool[2](flags.both.y, flags.both.x);
    EXPECT(int(flags.each[N(0)]) + 2 * int(flags.each[N(1)]), 2);
}
