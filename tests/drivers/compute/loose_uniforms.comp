#version 450
// Arguments: --dialect opengl --keep unused
layout(std430, binding = 0) buffer Results { int results[]; };
#define EXPECT(found, known) results[__LINE__] = int(found)

layout(local_size_x = 1) in;
struct Light { vec3 color; float range; };
uniform float scale;
uniform vec2 unused;
uniform mat2 turn;
uniform Light lights[2];
uniform bool enabled;
layout(binding = 1, offset = 4) uniform atomic_uint counters[2];

uint bump(atomic_uint counter) { return atomicCounterIncrement(counter); }

void main() {
    EXPECT(scale, 0);
    EXPECT(turn[1].y, 36);
    EXPECT(lights[results[0] + 1].range, 76);
    EXPECT(enabled, 1);
    EXPECT(uintBitsToFloat(bump(counters[results[0] + 1])), 8);
    EXPECT(atomicCounter(counters[1]) - floatBitsToUint(8.0), 1);
    EXPECT(floatBitsToUint(4.0) - atomicCounterDecrement(counters[0]), 1);
}
