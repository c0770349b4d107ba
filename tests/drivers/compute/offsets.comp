#version 450
#include "expect.glsl"

layout(std140, binding = 1) uniform Placed {
    layout(offset = 8) float a;
    layout(align = 32) vec2 b;
    float c;
    layout(offset = 80, align = 64) float d[2];
    layout(offset = 1024) vec3 far;
} placed;

layout(std430, align = 16, binding = 2) readonly buffer Aligned { float a; float b; layout(align = 4) float c; float d[2]; } aligned;

layout(std430, binding = 3) buffer Written { layout(offset = 64) float late; layout(offset = 16) vec2 early; }; // 3 words

layout(push_constant) uniform Pushed { float a; float list[3]; layout(offset = 32) mat2 m; } pushed;

void main() {
    EXPECT(placed.a, 8);
    EXPECT(placed.b.y, 36);
    EXPECT(placed.c, 40);
    EXPECT(placed.d[N(1)], 144);
    EXPECT(placed.far.z, 1032);
    EXPECT(aligned.b, 16);
    EXPECT(aligned.c, 20);
    EXPECT(aligned.d[N(1)], 36);
    EXPECT(pushed.list[N(2)], 12);
    EXPECT(pushed.m[1].y, 44);
    late = 64.0;
    early = vec2(16.0, 20.0);
}
