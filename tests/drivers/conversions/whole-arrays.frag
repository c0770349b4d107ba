// targets: essl100 webgl1 glsl110 glsl120 essl300 webgl2
#version 450
in vec2 at;
out vec4 color;

struct Spline { vec2 points[2]; float tension; };
const Spline FLAT = { { vec2(1.0), vec2(2.0) }, 0.5 };
const float TAPS[6] = { 1.0, 2.0, 3.0, 4.0, 5.0, 6.0 };
const float THIRD = TAPS[2];
float scaled = THIRD * at.x;
float history[2] = float[](0.5, 0.25);

float[2] swapped(float pair[2]) {
    if (pair[0] == 3.0) return pair;
    return float[](pair[1], pair[0]);
}

Spline bend(float by) { return Spline(vec2[](vec2(by), FLAT.points[1]), by); }

float rotate(inout float pair[2], float by) {
    pair = float[](pair[1] + by, pair[0]);
    return pair[0];
}

void main() {
    vec2 cell = floor(at);
    float a[2] = float[](cell.x, cell.y), b[2], copy[6] = TAPS;
    a = float[](a[1], a[0] + 1.0);
    history = b = swapped(a);
    copy[3] = cell.x;
    scaled += rotate(a, rotate(history, 1.0));
    Spline spline = cell.y > 7.0 ? bend(cell.x) : FLAT;
    float grid[2][3] = { { 1.0, cell.x, 3.0 }, { cell.y, 5.0, 6.0 } };
    float cube[2][2][3] = { grid, { grid[1], float[](7.0, 8.0, 9.0) } };
    cube[1][1] = grid[0];
    color.r = a[0] + 2.0 * a[1] + 3.0 * b[0] + 5.0 * history[1] + swapped(swapped(a))[0] + scaled;
    color.g = float(copy == TAPS) + 2.0 * float(a != b) + 4.0 * float(cell.x > 2.0 && swapped(a) == b) + 8.0 * float(spline == FLAT);
    color.b = spline.points[0].x + spline.tension + float(copy.length() + spline.points.length());
    color.a = cube[int(cell.x) % 2][1][int(cell.y) % 3] + float(cube[0] == grid) + cell.x.xx.y;
}
