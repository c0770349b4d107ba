#version 450
// Every rule of std140 and std430, with names that Rust, C or C++ reserve.
struct Light { vec3 direction; float type; vec2 cone[2]; };
layout(std140, binding = 3) uniform Scene {
    float exposure;
    vec3 eye;
    mat3 basis;
    layout(row_major) mat2x3 tall;
    float weights[3];
    bool self;
    Light lights[2];
    ivec2 grid[2][3];
    dvec2 wide;
    layout(offset = 480) uint auto;
} scene;
struct Particle { vec3 position; uint age; vec2 spin; };
layout(std430, binding = 5) buffer Particles { float counts[3]; Particle items[]; };

layout(local_size_x = 1) in;
void main() {
    items[0].age = scene.auto + uint(LEVEL) + uint(WIDE) + uint(SCALE);
}
