#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#include "expect.glsl"
// Not in WGSL, which has no 16-bit integers.

void main() {
    int16_t negative = int16_t(N(-4));
    uint16_t high = uint16_t(N(0x8006));
    EXPECT(bitCount(negative), 14);
    EXPECT(bitCount(int16_t(-4)), 14);
    EXPECT(bitCount(u16vec2(high, 0)).x, 3);
    EXPECT(findLSB(negative), 2);
    EXPECT(findMSB(negative), 1);
    EXPECT(findMSB(high), 15);
    EXPECT(findLSB(high - high), -1);
    EXPECT(bitfieldReverse(negative), 16383);
    EXPECT(bitfieldReverse(int16_t(-4)), 16383);
    EXPECT(bitfieldReverse(high), 24577);
    EXPECT(bitfieldExtract(negative, 1, 3), -2);
    EXPECT(bitfieldExtract(high, 13, 3), 4);
    EXPECT(bitfieldInsert(high, uint16_t(1), 14, 2), 16390);
    EXPECT(bitfieldInsert(int16_t(0), int16_t(2), 14, 2), -32768);
}
