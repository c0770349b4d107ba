// targets: essl100 glsl110 glsl140 glsl330 essl300 essl310 essl320; --flat-as-smooth
#version 450
struct Leaf { float weight; vec2 taps[2]; };
layout(location = 0) in Surface { vec2 at; Leaf leaf; } given;
layout(location = 4) in float cells[2][2];
layout(location = 8) flat in ivec2 numbers;
layout(location = 9, component = 2) in vec2 grid;
out vec4 color;

void main() {
    color = vec4(given.at + grid, given.leaf.weight + given.leaf.taps[1].x, cells[0][1] + 2.0 * cells[1][0] + float(numbers.x * numbers.y));
    color.a *= 2.0;
}
