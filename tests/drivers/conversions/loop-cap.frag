// targets: essl100; --loop-cap 16
#version 450
in vec2 at;
out vec4 color;

void main() {
    int x = int(at.x), y = int(at.y), n = 0;
    color = vec4(0.0);
    for (int i = 0; i <= x; i++) color.r += float(i);
    for (int i = y; i > 0; i--) { if (i == x) continue; color.g += float(i); }
    while (n++ < y) color.b += 1.0;
    do color.a += 1.0; while (--x > 0);
    color.a += float(n * 20 + x);
}
