#version 450
// Not in WGSL or MSL, where a size takes its default.
#include "expect.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint width = 1u; // Set to 4
layout(constant_id = 1) const int count = 2; // Set to 5

shared int cells[gl_WorkGroupSize.x * 2u];
layout(std430, binding = 1) readonly buffer Read { float first; float list[count + 1]; };

void main() {
    cells[gl_LocalInvocationIndex * 2u + 1u] = int(gl_LocalInvocationIndex);
    barrier();
    if (gl_LocalInvocationIndex != width - 1u) return;
    int local[count * 2];
    for (int i = 0; i < local.length(); i++) local[i] = i * i;
    EXPECT(cells.length(), 8);
    EXPECT(cells[N(3)] + cells[N(7)], 4);
    EXPECT(local[N(9)], 81);
    EXPECT(list[N(5)], 24);
}
