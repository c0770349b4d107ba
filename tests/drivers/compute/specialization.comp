#version 450
#include "expect.glsl"

layout(constant_id = 0) const int count = 1; // Set to 6
layout(constant_id = 1) const bool enabled = false; // Set to 1
layout(constant_id = 2) const float scale = 1.0; // Set to 2.5
layout(constant_id = 3) const uint mask = 3u;

const int twice = count * 2 + int(mask & 1u);
const ivec2 both = ivec2(count, twice);
const uint chosen = enabled && count > 2 ? uint(both.y) : 0u;
int start = twice - 3;

void main() {
    const int local = -count;
    EXPECT(twice, 13);
    EXPECT(both.yx[N(1)], 6);
    EXPECT(chosen, 13);
    EXPECT(start + local, 4);
    EXPECT(scale * 2.0, 5);
}
