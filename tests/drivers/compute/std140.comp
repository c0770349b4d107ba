#version 450
#include "expect.glsl"

struct Small { float x; };
struct Mixed { vec3 v; float f; mat2 m; Small s[2]; vec2 tail; };

#define MEMBERS \
    float a; vec2 b; vec3 c; float d; float floats[3]; vec2 pairs[2]; mat2 m2; mat3 m3; mat3x2 wide[2]; \
    Small small; float after; Mixed mixed[2]; float grid[2][2]; vec4 last;

layout(std140, binding = 1) uniform Read { MEMBERS } u;
layout(std140, binding = 2) buffer Written { MEMBERS } w; // 42 words

void main() {
    EXPECT(u.a, 0);
    EXPECT(u.b.y, 12);
    EXPECT(u.c.z, 24);
    EXPECT(u.d, 28);
    EXPECT(u.floats[N(2)], 64);
    EXPECT(u.pairs[1].y, 100);
    EXPECT(u.m2[1].y, 132);
    EXPECT(u.m2[N(1)][N(0)], 128);
    EXPECT((u.m2 * vec2(1.0, 2.0)).y, 380);
    EXPECT(u.m3[2].z, 184);
    EXPECT(u.wide[N(1)][2].y, 276);
    EXPECT(u.small.x, 288);
    EXPECT(u.after, 304);
    EXPECT(u.mixed[0].f, 332);
    EXPECT(u.mixed[N(1)].m[1].x, 448);
    EXPECT(u.mixed[1].s[1].x, 480);
    EXPECT(u.grid[1][N(1)], 560);
    EXPECT(u.last.w, 588);

    Mixed copy = u.mixed[N(1)];
    EXPECT(copy.tail.y, 500);
    EXPECT(copy.s[N(0)].x, 464);
    EXPECT(copy == u.mixed[1], 1);
    EXPECT(copy == u.mixed[0], 0);

    w.b.y = 12.0;
    w.c.zx = vec2(24.0, 16.0);
    w.floats = u.floats;
    w.pairs[N(1)] = vec2(96.0, 100.0);
    w.m2 = u.m2;
    w.m3[N(1)].y = 164.0;
    w.wide = u.wide;
    w.after = 304.0;
    w.mixed[1] = copy;
    w.grid = u.grid;
}
