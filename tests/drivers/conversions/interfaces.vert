#version 450
struct Leaf { float weight; vec2 taps[2]; };
in vec2 corner;
layout(location = 0) out Surface { vec2 at; Leaf leaf; } surface;
layout(location = 4) out float grid[2][2];
layout(location = 8) flat out ivec2 ids;
layout(location = 9, component = 2) out vec2 packed_in;

void main() {
    surface.at = (corner + 1.0) * 8.0;
    surface.leaf = Leaf(corner.x, vec2[](corner, corner.yx));
    grid = float[][](float[](1.0, corner.x), float[](corner.y, 4.0));
    ids = ivec2(7, -3);
    packed_in = corner * 3.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    if (corner.x > 0.0) return;
    surface.leaf.weight += 1.0;
}
