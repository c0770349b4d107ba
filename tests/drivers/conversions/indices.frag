// targets: essl100 essl300 glsl330
#version 450
in vec2 at;
out vec4 color;

uniform sampler2D maps[2];
struct Row { float cells[6]; vec2 pair; };
int cursor;

float bump(inout float cell) { cursor++; return cell += 2.0; }

void main() {
    int x = int(at.x), y = int(at.y);
    Row rows[3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 6; j++) rows[i].cells[j] = float(i * 6 + j);
        rows[i].pair = vec2(i, -i);
    }
    cursor = x % 5;
    color.r = bump(rows[y % 3].cells[cursor]) + rows[x % 3].cells[cursor];
    rows[x % 3].pair[y % 2] *= 3.0;
    rows[y % 3].cells[cursor++]++;
    mat3 m = mat3(at.x);
    m[y % 3][x % 3] = 7.0;
    color.g = x > 3 && rows[y % 3].cells[x % 6] > 8.0 ? m[x % 3][y % 3] : vec4(1.0, 2.0, 3.0, 4.0)[y % 4];
    color.b = float[](4.0, 3.0, 2.0, 1.0, 0.5)[x % 5] + rows[1].pair.y + rows[2].cells[3] + (rows[0].cells[y % 6] = 0.5);
    color.a = float(cursor) + dot(rows[0].pair + rows[1].pair, vec2(1.0, 2.0));
    for (int i = 0; i < 2; i++) color += texture(maps[i], at / 16.0);
}
