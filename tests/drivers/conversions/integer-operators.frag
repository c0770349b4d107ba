// targets: essl100 glsl120
#version 450
in vec2 at;
out vec4 color;

void main() {
    int n = (int(at.y) * 16 + int(at.x)) * 97 - 12000;
    ivec3 v = ivec3(n, -n, n / 7);
    int slots[2] = int[](n, 5), i = 0;
    slots[i++] &= 0x3c;
    slots[i] <<= 3;
    color.r = float((n & 0x5a5) + (n | 12) + (n ^ 0x0f0) + (n & -16) + (0x71 & n) + (n & 0)) / 8.0;
    color.g = float((n >> 3) + (n << 2) + ~n + abs(n) % 13 + slots[0] + slots[1]) / 8.0;
    color.b = dot(vec3((v & ivec3(1, 6, -2)) + (v >> ivec3(0, 1, 5)) + (n | ivec3(1, 2, 4))), vec3(1.0, 2.0, 3.0)) / 8.0;
    ivec3 w = abs(v);
    w %= ivec3(3, 5, 7);
    color.a = dot(vec3(w + 1000 % (w + 1)), vec3(1.0, 10.0, 100.0));
}
