#version 450
// The engine's side of every material: both stages, and what a material may replace.
import lighting;
#include "scene.glsl"

virtual const int lamps = 3;
virtual const float roughness = 0.6;
virtual const float metallic = 0.0;
virtual vec3 base_color() { return vec3(0.5); }
virtual vec3 glow() { return vec3(0.0); }

private vec4 finish(vec3 radiance) {
    return vec4(linear_to_srgb(saturate(radiance)), 1.0);
}

#pragma stage(vertex)
in vec3 position;
in vec3 normal;
in vec2 uv;

void main() {
    out vec3 world = (model * vec4(position, 1.0)).xyz;
    out vec3 world_normal = normal_matrix * normal;
    gl_Position = view_projection * vec4(world, 1.0);
}

#pragma stage(fragment)
out vec4 color;

void main() {
    Surface surface = make_surface(normalize(world_normal), base_color(), metallic, roughness);
    color = finish(lighting::shade(surface, world, normalize(eye - world), lamps) + glow());
}
