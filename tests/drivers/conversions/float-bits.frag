// targets: glsl330
#version 450
in vec2 at;
out vec4 color;

void main() {
    uint cell = uint(at.y) * 16u + uint(at.x);
    uint field = (cell * 0x9e37u & 0xffffu) % 0x7c00u | cell << 15 & 0x8000u;
    vec2 pair = unpackHalf2x16(field | cell << 16);
    uint again = packHalf2x16(pair);
    ivec2 exponent;
    vec2 fraction = frexp(pair, exponent);
    color = vec4(again % 1009u, pair.y * 1e6, fraction.x + fraction.y, exponent.x * 100 + exponent.y);
}
