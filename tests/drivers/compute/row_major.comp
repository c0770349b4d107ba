#version 450
#include "expect.glsl"

struct Holder { mat2x3 m; };

#define MEMBERS mat2x3 tall; layout(column_major) mat2x3 kept; mat4x2 wide[2]; Holder held; mat2 square;

layout(std140, row_major, binding = 1) uniform Read { MEMBERS } u;
layout(std430, row_major, binding = 2) readonly buffer Tight { MEMBERS } t;
layout(std430, row_major, binding = 3) buffer Written { MEMBERS } w; // 22 words

void main() {
    EXPECT(u.tall[1][2], 36);
    EXPECT(u.tall[N(1)].y, 20);
    EXPECT(u.tall[0][N(2)], 32);
    EXPECT(u.kept[1][2], 72);
    EXPECT(u.wide[N(1)][3][1], 140);
    EXPECT(u.held.m[1].z, 180);
    EXPECT(u.square[1].x, 196);
    EXPECT((u.tall * vec2(1.0, 10.0)).z, 392);
    EXPECT(dot(u.tall[N(1)], vec3(1.0, 10.0, 100.0)), 3804);

    EXPECT(t.tall[1][2], 20);
    EXPECT(t.kept[1][2], 56);
    EXPECT(t.wide[1][N(2)].y, 120);
    EXPECT(t.square[N(0)].y, 160);
    Holder copy = t.held;
    EXPECT(copy.m[0].z, 144);

    w.tall = t.tall;
    w.wide[N(1)][N(2)] = vec2(104.0, 120.0);
    w.wide[0][1].yx = vec2(84.0, 68.0);
    w.kept[N(0)] = t.kept[0];
    w.held = copy;
    w.square[1] = vec2(156.0, 164.0);
    w.square[N(0)][N(1)] = 160.0;
}
