// Packing functions, for targets that have 32-bit integers. polyfill.rs explains the sections.

//# packUnorm2x16
uint pack_unorm_2x16(vec2 v) {
    uvec2 fields = uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0));
    return fields.x | fields.y << 16;
}

//# packSnorm2x16
uint pack_snorm_2x16(vec2 v) {
    uvec2 fields = uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0))) & 0xffffu;
    return fields.x | fields.y << 16;
}

//# packUnorm4x8
uint pack_unorm_4x8(vec4 v) {
    uvec4 fields = uvec4(roundEven(clamp(v, 0.0, 1.0) * 255.0));
    return fields.x | fields.y << 8 | fields.z << 16 | fields.w << 24;
}

//# packSnorm4x8
uint pack_snorm_4x8(vec4 v) {
    uvec4 fields = uvec4(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0))) & 0xffu;
    return fields.x | fields.y << 8 | fields.z << 16 | fields.w << 24;
}

//# unpackUnorm2x16
vec2 unpack_unorm_2x16(uint bits) { return vec2(bits & 0xffffu, bits >> 16) / 65535.0; }

//# unpackSnorm2x16
vec2 unpack_snorm_2x16(uint bits) { return max(vec2(ivec2(bits << 16, bits) >> 16) / 32767.0, -1.0); }

//# unpackUnorm4x8
vec4 unpack_unorm_4x8(uint bits) { return vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 0xffu) / 255.0; }

//# unpackSnorm4x8
vec4 unpack_snorm_4x8(uint bits) {
    return max(vec4(ivec4(bits << 24, bits << 16, bits << 8, bits) >> 24) / 127.0, -1.0);
}

//# packHalf2x16
// Rounds to the nearest, and ties to even.
uint to_half(float x) {
    uint bits = floatBitsToUint(x);
    uint magnitude = bits & 0x7fffffffu;
    uint field;
    if (magnitude > 0x7f800000u)
        field = 0x7e00u;
    else if (magnitude < 0x38800000u)
        field = uint(roundEven(abs(x) * 16777216.0));
    else
        field = min(magnitude - 0x38000000u + 0xfffu + (magnitude >> 13 & 1u) >> 13, 0x7c00u);
    return bits >> 16 & 0x8000u | field;
}
uint pack_half_2x16(vec2 v) { return to_half(v.x) | to_half(v.y) << 16; }

//# unpackHalf2x16
float from_half(uint field) {
    uint magnitude = field & 0x7fffu;
    uint bits = (magnitude << 13) + (magnitude < 0x7c00u ? 0x38000000u : 0x70000000u);
    if (magnitude < 0x400u)
        bits = floatBitsToUint(float(magnitude) / 16777216.0);
    return uintBitsToFloat(bits | (field & 0x8000u) << 16);
}
vec2 unpack_half_2x16(uint bits) { return vec2(from_half(bits), from_half(bits >> 16)); }
