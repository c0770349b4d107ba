// targets: essl300 glsl130
#version 450
in vec2 at;
out vec4 color;

float digest(uint x) { return float(x % 251u); }

void main() {
    uint cell = uint(at.y) * 16u + uint(at.x);
    uint a = cell * 0x9e3779b9u, b = (a ^ a >> 13) * 0x85ebca6bu;
    ivec2 s = ivec2(a >> (cell % 32u), ~(b >> (cell % 31u)));
    int offset = int(at.x), bits = int(at.y);
    color.r = digest(bitfieldExtract(a, offset, bits) + uint(bitfieldExtract(s, offset, bits).y) + bitfieldInsert(a, b, offset, bits));
    color.r += digest(bitfieldReverse(a) + uint(bitfieldReverse(s).y) + bitfieldExtract(a, 0, 32) + uint(bitfieldInsert(s, s.yx, 0, 32).x));
    color.g = dot(vec2(bitCount(s) + 40 * findLSB(s) + findMSB(s)), vec2(1.0, 0.5)) + float(findMSB(a) - findLSB(a << 9));
    uint carry, borrow, high, low;
    ivec2 upper, lower;
    umulExtended(a, b, high, low);
    imulExtended(s, ivec2(b, a), upper, lower);
    uint sum = uaddCarry(a, b, carry) + usubBorrow(b, a, borrow) * 3u;
    color.b = digest(sum + carry + 2u * borrow + high + 5u * low + uint(upper.x + 3 * upper.y + lower.x));
    vec4 v = vec4(at, at.yx - 3.3) * 0.137 - 1.1;
    color.a = digest(packUnorm2x16(v.xy) + packSnorm2x16(v.zw) + packUnorm4x8(v) + packSnorm4x8(v));
    color.a += dot(unpackUnorm4x8(a) + unpackSnorm4x8(b), v) + dot(unpackUnorm2x16(a) + unpackSnorm2x16(b), v.xy);
}
